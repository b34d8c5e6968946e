//! The rounds in which allies push each other.

use super::xy::{ONE, Xy, scaled, times};
use super::{Body, Crowd};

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

impl Crowd {
    pub(super) fn push(&mut self) {
        self.pushes.resize(self.placed, Push::default());
        self.places.resize(self.placed + 1, 0);
        for _ in 0..ROUNDS {
            let pushed = self.sum_pushes();
            for &place in &self.places[..pushed] {
                let place = place as usize;
                let (member, body) = (&self.members[place], &mut self.bodies[place]);
                let Push { by, shares, drive } = core::mem::take(&mut self.pushes[place]);
                // Whole shares would overshoot, and a packed crowd would shiver.
                let load = shares / 4 * 3;
                let by = if load > ONE { by.times(scaled(ONE, ONE, load)) } else { by };
                let [x, y] = [by.x, by.y].map(|part| part.clamp(-1 << 58, 1 << 58));
                body.drive = body.drive.max(drive);
                body.motion = self
                    .fences
                    .nearest(place, (body.motion + Xy { x, y }).capped(body.pace(member)));
            }
        }
    }

    /// Lists the places of those that are pushed, and gives their number.
    fn sum_pushes(&mut self) -> usize {
        let mut pushed = 0;
        for &index in &self.springs {
            let link = &mut self.links[index as usize];
            let bodies: [&Body; 2] = link.ends.map(|place| &self.bodies[place as usize]);
            let depth = -link.gap - link.normal.dot(bodies[0].motion - bodies[1].motion);
            if depth <= link.slop {
                continue;
            }
            link.has_pushed = true;
            for end in (0..2).filter(|&end| link.shares[end] > 0) {
                let push = &mut self.pushes[link.ends[end] as usize];
                self.places[pushed] = link.ends[end];
                pushed += usize::from(push.shares == 0);
                // Only sums of over 2^31 units wrap, and fences hold whatever comes of that.
                let [x, y] = link.steps[end].map(|step| times(depth, step.into()));
                push.by = Xy { x: push.by.x.wrapping_add(x), y: push.by.y.wrapping_add(y) };
                push.shares += i64::from(link.shares[end]);
                push.drive = push.drive.max(bodies[1 - end].drive);
            }
        }
        pushed
    }
}
