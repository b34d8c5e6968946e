//! The half-planes that a member's motion must keep to. Standing still is within them all.

use alloc::vec::Vec;

use super::member::NONE;
use super::xy::{ONE, Xy, scaled};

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
}

impl Fences {
    pub(super) fn reset(&mut self, members: usize) {
        self.all.clear();
        self.firsts.clear();
        self.firsts.resize(members, NONE);
    }

    #[inline]
    pub(super) fn add(&mut self, place: u32, fence: Fence) {
        let next = core::mem::replace(&mut self.firsts[place as usize], self.all.len() as u32);
        self.all.push((fence, next));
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

    /// The nearest motion to `want` within a member's fences.
    #[inline]
    pub(super) fn nearest(&self, place: usize, want: Xy) -> Xy {
        if self.is_beyond(place, want) { self.solve(place, want) } else { want }
    }

    #[inline]
    pub(super) fn is_beyond(&self, place: usize, motion: Xy) -> bool {
        self.of(place).any(|fence| fence.excess(motion) > 0)
    }

    /// It lies on one of the fences that `want` is beyond.
    #[inline(never)]
    fn solve(&self, place: usize, want: Xy) -> Xy {
        let size = want.x.abs() + want.y.abs();
        let rounding = 8 + (size >> 26);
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
