//! The rounds in which allies push each other.

use super::Crowd;
use super::link::Link;
use super::neighbours::Pair;
use super::xy::{ONE, Xy, scaled, times};

/// Each round carries pressure one unit farther through a crowd.
pub(super) const ROUNDS: usize = 4;

/// What every round reads of a link that can push.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    pub(super) link: u32,
    pub(super) ends: Pair,
    normal: [i32; 2],
    /// It pushes while the two motions part its ends by less than this.
    rest: i64,
    pub(super) gap_of_cores: i64,
}

impl Spring {
    #[inline]
    pub(super) fn new(link: &Link, index: usize) -> Self {
        let normal = [link.normal.x as i32, link.normal.y as i32];
        let (rest, gap_of_cores) = (-link.gap - link.slop, link.gap_of_cores());
        Self { link: index as u32, ends: link.ends, normal, rest, gap_of_cores }
    }

    #[inline]
    pub(super) fn normal(&self) -> Xy {
        Xy { x: self.normal[0].into(), y: self.normal[1].into() }
    }
}

/// What one round does to a member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Push {
    by: Xy,
    shares: i64,
    /// The greatest of its pushers'.
    drive: i64,
}

impl Crowd {
    #[inline(never)]
    pub(super) fn push(&mut self) {
        self.pushes.resize(self.placed, Push::default());
        self.places.resize(self.placed + 1, 0);
        self.pushing.resize(self.springs.len(), (0, 0));
        for _ in 0..ROUNDS {
            let pushed = self.sum_pushes();
            for &place in &self.places[..pushed] {
                let place = place as usize;
                let (member, body) = (&self.members[place], &mut self.bodies[place]);
                let Push { by, shares, drive } = core::mem::take(&mut self.pushes[place]);
                // Whole shares would overshoot, and a packed crowd would shiver.
                let load = shares / 4 * 3;
                let by = if load > ONE { by.times(scaled(ONE, ONE, load)) } else { by };
                let (x, y) = (by.x.clamp(-1 << 58, 1 << 58), by.y.clamp(-1 << 58, 1 << 58));
                body.drive = body.drive.max(drive);
                body.motion = self
                    .fences
                    .nearest(place, (body.motion + Xy { x, y }).capped(body.pace(member)));
            }
        }
    }

    /// Lists the places of those that are pushed, and gives their number.
    fn sum_pushes(&mut self) -> usize {
        // Which links push is hard to guess, so they are listed first, without a branch.
        let mut count = 0;
        for spring in &self.springs {
            let motion = |end: usize| self.bodies[spring.ends[end] as usize].motion;
            let parted = spring.normal().dot(motion(0) - motion(1));
            self.pushing[count] = (spring.link, parted);
            count += usize::from(parted < spring.rest);
        }
        let mut pushed = 0;
        for &(index, parted) in &self.pushing[..count] {
            let link = &mut self.links[index as usize];
            let depth = -link.gap - parted;
            link.has_pushed = true;
            for end in 0..2 {
                let (place, share, [x, y]) = (link.ends[end], link.shares[end], link.strides[end]);
                if share == 0 {
                    continue;
                }
                let Push { by, shares, drive } = &mut self.pushes[place as usize];
                self.places[pushed] = place;
                pushed += usize::from(*shares == 0);
                // Only sums of over 2^31 units wrap, and fences hold whatever comes of that.
                by.x = by.x.wrapping_add(times(depth, x.into()));
                by.y = by.y.wrapping_add(times(depth, y.into()));
                *shares += i64::from(share);
                *drive = self.bodies[link.ends[1 - end] as usize].drive.max(*drive);
            }
        }
        pushed
    }
}
