//! The rounds in which allies push each other.

use super::link::Link;
use super::member::NONE;
use super::shares;
use super::xy::{ONE, Xy, scaled, times};
use super::{Body, Crowd};
use crate::broad::ones;
use crate::movement::Gait;

/// Each round carries pressure one unit farther through a crowd.
pub(super) const ROUNDS: usize = 4;

/// What one round does to a member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Push {
    by: Xy,
    shares: i64,
    /// The greatest of its pushers'.
    drive: i64,
}

/// Lists the links that push, each with its depth, and gives their number. Which do is hard to
/// guess, so it takes no branch.
#[inline(never)]
fn list_pushing(links: &[Link], bodies: &[Body], pushing: &mut [(u32, i64)]) -> usize {
    let mut count = 0;
    for (index, link) in (0..).zip(links) {
        let motion = |end: usize| bodies[link.ends[end] as usize].motion;
        let parted = link.normal().dot(motion(0) - motion(1));
        pushing[count] = (index, -link.gap - parted);
        count += usize::from(parted < link.rest);
    }
    count
}

impl Crowd {
    #[inline(never)]
    pub(super) fn push(&mut self, gaits: &[Gait]) {
        self.pushes.resize(self.placed, Push::default());
        self.pushed.resize(self.placed.div_ceil(64), 0);
        self.pushing.resize(self.links.len(), (0, 0));
        self.shares.clear();
        self.shares.reserve(self.links.capacity());
        for _ in 0..ROUNDS {
            let count = list_pushing(&self.links, &self.bodies, &mut self.pushing);
            if count == 0 {
                break;
            }
            self.sum_pushes(count, gaits);
            self.apply_pushes();
        }
    }

    #[inline(never)]
    fn sum_pushes(&mut self, count: usize, gaits: &[Gait]) {
        let (members, bodies) = (&self.members[..self.placed], &self.bodies[..self.placed]);
        let (pushes, pushed) = (&mut self.pushes[..self.placed], &mut self.pushed[..]);
        let links = &mut self.links[..];
        for &(index, depth) in &self.pushing[..count] {
            let link = &mut links[index as usize];
            let [a, b] = link.ends.map(|place| place as usize);
            if link.shares == NONE {
                link.shares = self.shares.len() as u32;
                let ends = ([&members[a], &members[b]], [&bodies[a], &bodies[b]]);
                self.shares.push(shares::of_link(link, ends.0, ends.1, (&self.walkers, gaits)));
            }
            let mut add = |place: usize, pusher: usize, share: shares::Share| {
                if share.part == 0 {
                    return;
                }
                let Push { by, shares, drive } = &mut pushes[place];
                pushed[place / 64] |= 1 << (place % 64);
                // Only sums of over 2^31 units wrap, and fences hold whatever comes of that.
                by.x = by.x.wrapping_add(times(depth, share.stride[0].into()));
                by.y = by.y.wrapping_add(times(depth, share.stride[1].into()));
                *shares += i64::from(share.part);
                *drive = bodies[pusher].drive.max(*drive);
            };
            let [first, second] = self.shares[link.shares as usize];
            add(a, b, first);
            add(b, a, second);
        }
    }

    #[inline(never)]
    fn apply_pushes(&mut self) {
        let (members, bodies) = (&self.members[..self.placed], &mut self.bodies[..self.placed]);
        let pushes = &mut self.pushes[..self.placed];
        let words = self.pushed.iter_mut().map(core::mem::take).enumerate();
        words.flat_map(|(at, word)| ones(word).map(move |bit| 64 * at + bit)).for_each(|place| {
            let (member, body) = (&members[place], &mut bodies[place]);
            let Push { by, shares, drive } = core::mem::take(&mut pushes[place]);
            // Whole shares would overshoot, and a packed crowd would shiver.
            let load = shares / 4 * 3;
            let by = if load > ONE { by.times(scaled(ONE, ONE, load)) } else { by };
            let (x, y) = (by.x.clamp(-1 << 58, 1 << 58), by.y.clamp(-1 << 58, 1 << 58));
            body.drive = body.drive.max(drive);
            let motion = (body.motion + Xy { x, y }).capped(body.pace(member));
            body.motion = self.fences.nearest(place, motion);
        });
    }
}
