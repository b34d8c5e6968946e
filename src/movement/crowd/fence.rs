//! The half-planes that a member's motion must keep to. Standing still is within them all.

use alloc::vec::Vec;

use super::body::Contacts;
use super::link::{Kind, Link};
use super::member::{NONE, Role};
use super::picks::{BATCH, Places, bits};
use super::solver::Solver;
use super::xy::{ONE, Xy, scaled};
use crate::broad::ones;

/// Allows the motions `m` with `normal · m ≥ -room`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    pub(super) normal: Xy,
    pub(super) room: i64,
    /// How far rounding or a wall may take a motion beyond it.
    pub(super) give: i64,
}

impl Fence {
    /// How far a motion goes beyond it.
    #[inline]
    pub(super) fn excess(&self, motion: Xy) -> i64 {
        -self.normal.dot(motion) - self.room
    }
}

/// How far rounding may take a point that is found for a motion beyond a fence.
#[inline]
fn slip(motion: Xy) -> i64 {
    8 + ((motion.x.abs() + motion.y.abs()) >> 26)
}

/// One's part of a gap, by how far it and the other want to come.
#[inline]
pub(super) fn part_of(gap: i64, own: i64, other: i64) -> i64 {
    let (own, other) = (own.max(0), other.max(0));
    if own + other > gap { scaled(gap, own, own + other) } else { own + (gap - own - other) / 2 }
}

/// The fences of all members, as lists. No result depends on their order.
#[derive(Clone, Debug, Default)]
pub(super) struct Fences {
    /// Each with the index of its member's next.
    all: Vec<(Fence, u32)>,
    /// By place.
    firsts: Vec<u32>,
    /// Those that have any.
    pub(super) fenced: Places,
}

impl Fences {
    pub(super) fn reset(&mut self, members: usize) {
        self.all.clear();
        self.fenced.reset(members);
        self.firsts.clear();
        self.firsts.resize(members, NONE);
    }

    #[inline]
    pub(super) fn add(&mut self, place: u32, fence: Fence) {
        let next = core::mem::replace(&mut self.firsts[place as usize], self.all.len() as u32);
        self.all.push((fence, next));
        self.fenced.insert(place as usize);
    }

    #[inline]
    fn of(&self, place: usize) -> impl Iterator<Item = &Fence> {
        let mut at = self.firsts[place];
        core::iter::from_fn(move || {
            let (fence, next) = self.all.get(at as usize)?;
            at = *next;
            Some(fence)
        })
    }

    #[inline]
    pub(super) fn is_beyond(&self, place: usize, motion: Xy) -> bool {
        self.of(place).any(|fence| fence.excess(motion) > 0)
    }

    /// The nearest motion to `want` within a member's fences.
    #[inline]
    pub(super) fn nearest(&self, place: usize, want: Xy) -> Xy {
        let (mut beyond, mut last) = (0, want);
        for fence in self.of(place) {
            let excess = fence.excess(want);
            if excess > 0 {
                (beyond, last) = (beyond + 1, want + fence.normal.times(excess));
            }
        }
        // Most often there is one, and its foot is within the others.
        let is_within = || self.of(place).all(|fence| fence.excess(last) <= slip(want));
        if beyond == 0 || beyond == 1 && is_within() { last } else { self.solve(place, want) }
    }

    /// It lies on one of the fences that `want` is beyond.
    #[inline(never)]
    fn solve(&self, place: usize, want: Xy) -> Xy {
        let (size, rounding) = (want.x.abs() + want.y.abs(), slip(want));
        let on_fence = |fence: &Fence| {
            let (foot, along) =
                (want + fence.normal.times(fence.excess(want)), fence.normal.right());
            let (mut least, mut most) = (0, 0);
            for other in self.of(place).filter(|other| other.excess(foot) > rounding) {
                let (excess, slope) = (other.excess(foot), other.normal.dot(along));
                if i128::from(excess) * i128::from(ONE) > i128::from(size) * i128::from(slope.abs())
                {
                    return None;
                }
                let shift = scaled(excess, ONE, slope);
                (least, most) = (least.min(shift), most.max(shift));
            }
            let point = foot + along.times(least + most);
            let holds = || self.of(place).all(|other| other.excess(point) <= rounding);
            ((least, most) == (0, 0) || holds()).then_some(point)
        };
        let points = self.of(place).filter(|fence| fence.excess(want) > 0).filter_map(on_fence);
        let rank = |&point: &Xy| {
            ((point - want).square(), point.wide_dot(want), point.wide_dot(want.right()))
        };
        points.min_by_key(rank).unwrap_or(Xy::ZERO)
    }

    /// The part of a motion that is within the give of all a member's fences.
    #[inline]
    pub(super) fn cut(&self, place: usize, motion: Xy) -> Xy {
        let beyond = self.of(place).filter(|fence| fence.excess(motion) > fence.give);
        let part =
            |fence: &Fence| scaled(ONE, fence.room + fence.give, fence.room + fence.excess(motion));
        beyond.map(part).min().map_or(motion, |part| motion.times(part))
    }
}

impl Solver {
    /// Whether a link keeps its ends apart.
    #[inline]
    pub(super) fn is_fenced(&self, link: &Link) -> bool {
        let [own, other] = link.places().map(|place| self.contacts[place].has(Contacts::PILED));
        link.kind != Kind::Apart && !(link.kind == Kind::Soft && own | other)
    }

    /// How far each end of a link comes towards the other.
    #[inline]
    pub(super) fn approaches(&self, link: &Link) -> [i64; 2] {
        let motion = |end: usize| self.bodies[link.places()[end]].motion;
        [-link.normal().dot(motion(0)), -(-link.normal()).dot(motion(1))]
    }

    /// Gives one end of a link its half of it. Knockbacks come later.
    #[inline(always)]
    pub(super) fn fence(&mut self, index: usize, end: usize) {
        let link = &self.links[index];
        if self.members[link.places()[end]].role != Role::Knocked {
            let ((gap, give), approaches) = (link.leeway(&self.members), self.approaches(link));
            let room = part_of(gap, approaches[end], approaches[1 - end]);
            self.fences.add(link.ends[end], Fence { normal: link.normal_to(end), room, give });
        }
    }

    /// A motion that stays as it is needs no fences that it is within, and most do.
    #[inline(never)]
    pub(super) fn fence_cores(&mut self) {
        self.find_wary();
        for first in (0..self.links.len()).step_by(BATCH / 2) {
            let batch = &self.rough_links[first..self.links.len().min(first + BATCH / 2)];
            let wary = batch.iter().fold(0, |bits: u64, link| {
                let [own, other] = link.ends.map(|place| self.wary.contains(place as usize));
                4 * bits + 2 * u64::from(own) + u64::from(other)
            });
            for at in ones(wary.reverse_bits() >> (BATCH - 2 * batch.len())) {
                let link = &self.links[first + at / 2];
                if link.kind == Kind::Soft && self.is_fenced(link) {
                    self.fence(first + at / 2, at % 2);
                }
            }
        }
    }

    #[inline(never)]
    fn find_wary(&mut self) {
        let Self { wary, bodies, fences, .. } = self;
        wary.reset(bodies.len());
        for place in self.walled.iter().map(|walled| walled.place as usize) {
            wary.insert_if(place, !(bodies[place].motion - bodies[place].free).is_zero());
        }
        for place in fences.fenced.iter() {
            wary.insert_if(place, fences.is_beyond(place, bodies[place].motion));
        }
        for batch in self.rough_links.chunks(BATCH) {
            let near = bits(batch.iter().map(|link| link.may_reach_cores(&self.rough_motions)));
            for link in ones(near).map(|at| &batch[at]) {
                let ends = link.ends.into_iter().zip(link.may_approach(&self.rough_motions));
                ends.for_each(|(place, approaches)| wary.insert_if(place as usize, approaches));
            }
        }
    }
}
