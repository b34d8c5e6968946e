//! The rounds in which allies push each other.

use alloc::vec::Vec;
use core::hint::select_unpredictable as choose;

use super::body::{Body, Contacts};
use super::neighbours::Pair;
use super::picks::{BATCH, batches, bits};
use super::shares::{self, Share};
use super::solver::Solver;
use super::xy::{ONE, Xy, times};
use crate::broad::ones;
use crate::movement::Gait;

/// Each round carries pressure one unit farther through a crowd.
pub(super) const ROUNDS: usize = 4;

/// Of a push, on each axis.
const MOST: i64 = 1 << 58;

/// A link that has pushed, as under half ever do. It most often goes on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    ends: Pair,
    normal: [i32; 2],
    gap: i64,
    rest: i64,
    pub(super) shares: [Share; 2],
}

/// What one round does to a member.
#[derive(Clone, Copy, Debug, Default)]
struct Push {
    by: Xy,
    shares: i64,
    /// The greatest of its own and its pushers', in any round.
    drive: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rounds {
    pub(super) springs: Vec<Spring>,
    /// The indexes of the links that begin to push: those with an end that moves, and the others.
    new: [Vec<u32>; 2],
    /// By place.
    pushes: Vec<Push>,
}

impl Push {
    /// `part` is that of the share, or 0 with a depth of 0.
    #[inline(always)]
    fn add(&mut self, depth: i64, share: &Share, part: i64, drive: i64) {
        // Only sums of over 2^31 units wrap, and fences hold whatever comes of that.
        self.by.x = self.by.x.wrapping_add(times(depth, share.stride[0].into()));
        self.by.y = self.by.y.wrapping_add(times(depth, share.stride[1].into()));
        self.shares += part;
        // The compiler would make a branch of `max`.
        let drive = choose(part != 0, drive, 0);
        self.drive = choose(self.drive.wrapping_sub(drive) < 0, drive, self.drive);
    }

    #[inline(always)]
    fn motion(self) -> Xy {
        // Whole shares would overshoot, and a packed crowd would shiver.
        let load = (self.shares >> 2) * 3;
        let by = if load > ONE { self.by.times(ONE * ONE / load) } else { self.by };
        let fits =
            by.x.wrapping_add(MOST) as u64 | by.y.wrapping_add(MOST) as u64 <= 2 * MOST as u64;
        if fits { by } else { Xy { x: by.x.clamp(-MOST, MOST), y: by.y.clamp(-MOST, MOST) } }
    }
}

impl Solver {
    #[inline(never)]
    pub(super) fn push(&mut self, gaits: &[Gait]) {
        let (scale, bodies) = (self.scale, &self.bodies[..self.placed]);
        self.rough_motions.clear();
        self.rough_motions.extend(bodies.iter().map(|body| scale.motion(body.motion)));
        self.rough_links.clear();
        self.rough_links.extend(self.links.iter().map(|link| scale.link(link)));
        let Rounds { springs, new, pushes, .. } = &mut self.rounds;
        pushes.clear();
        pushes.extend(bodies.iter().map(|body| Push { drive: body.drive, ..Push::default() }));
        springs.clear();
        springs.reserve(self.links.capacity());
        new.iter_mut().for_each(|new| new.reserve(self.links.capacity()));
        for _ in 0..ROUNDS {
            self.find_springs();
            self.add_springs(gaits);
            if self.rounds.springs.is_empty() {
                break;
            }
            self.rounds.sum(&self.bodies[..self.placed]);
            self.apply_pushes();
        }
    }

    #[inline(never)]
    fn find_springs(&mut self) {
        let (bodies, motions) = (&self.bodies[..], &self.rough_motions[..]);
        for (batch, first) in self.rough_links.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            for at in ones(bits(batch.iter().map(|link| link.may_push(motions)))) {
                let [own, other] = batch[at].ends.map(|place| &bodies[place as usize]);
                let link = &self.links[first + at];
                if link.normal().dot(own.motion - other.motion) < link.rest {
                    let stand = own.contacts.shared_with(other.contacts).has(Contacts::STANDS);
                    self.rounds.new[usize::from(stand)].push((first + at) as u32);
                    batch[at].slacken();
                }
            }
        }
    }

    #[inline(never)]
    fn add_springs(&mut self, gaits: &[Gait]) {
        let (members, bodies) = (&self.members[..self.placed], &self.bodies[..self.placed]);
        let Rounds { springs, new, .. } = &mut self.rounds;
        for new in new {
            let first = springs.len() as u32;
            springs.extend((first..).zip(new.drain(..)).map(|(spring, index)| {
                let link = &mut self.links[index as usize];
                link.spring = spring;
                let [a, b] = link.places();
                let (ends, bodies) = ([&members[a], &members[b]], [&bodies[a], &bodies[b]]);
                let shares = shares::of_link(link, ends, bodies, (&self.walkers, gaits));
                Spring {
                    ends: link.ends,
                    normal: link.normal,
                    gap: link.gap,
                    rest: link.rest,
                    shares,
                }
            }));
        }
    }

    #[inline(never)]
    fn apply_pushes(&mut self) {
        let scale = self.scale;
        for (first, bodies) in batches(&mut self.bodies[..self.placed]) {
            let pushes = &mut self.rounds.pushes[first..][..bodies.len()];
            let rough = &mut self.rough_motions[first..][..bodies.len()];
            let (pushed, mut too_fast) = (bits(pushes.iter().map(|push| push.shares != 0)), 0);
            for at in ones(pushed) {
                let (body, push) = (&mut bodies[at], &mut pushes[at]);
                (body.motion, body.drive) = (body.motion + push.motion(), push.drive);
                too_fast |= u64::from(body.motion.is_longer(body.pace())) << at;
                (push.by, push.shares, rough[at]) = (Xy::ZERO, 0, scale.motion(body.motion));
            }
            for at in ones(too_fast) {
                bodies[at].motion = bodies[at].motion.with_length(bodies[at].pace());
                rough[at] = scale.motion(bodies[at].motion);
            }
            for at in ones(pushed & self.fences.fenced.batch(first)) {
                bodies[at].motion = self.fences.nearest(first + at, bodies[at].motion);
                rough[at] = scale.motion(bodies[at].motion);
            }
        }
    }
}

impl Rounds {
    #[inline(never)]
    fn sum(&mut self, bodies: &[Body]) {
        let pushes = &mut self.pushes[..bodies.len()];
        for spring in &self.springs {
            let [a, b] = spring.ends.map(|place| place as usize);
            let parted = Xy::from(spring.normal).dot(bodies[a].motion - bodies[b].motion);
            let mask = choose(parted < spring.rest, -1, 0);
            let (depth, [own, other]) = ((-spring.gap - parted) & mask, &spring.shares);
            pushes[a].add(depth, own, i64::from(own.part) & mask, bodies[b].drive);
            pushes[b].add(depth, other, i64::from(other.part) & mask, bodies[a].drive);
        }
    }
}
