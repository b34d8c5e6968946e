//! The half-planes that a member's motion must keep to. Standing still is within them all.

use alloc::vec::Vec;

use super::link::{Kind, Link};
use super::member::{NONE, Role};
use super::xy::{ONE, Xy, scaled};
use super::{Body, Crowd};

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
    /// The places that have any.
    fenced: Vec<u32>,
}

impl Fences {
    pub(super) fn reset(&mut self, members: usize) {
        self.all.clear();
        self.fenced.clear();
        self.fenced.reserve(members);
        self.firsts.clear();
        self.firsts.resize(members, NONE);
    }

    #[inline]
    pub(super) fn add(&mut self, place: u32, fence: Fence) {
        let next = core::mem::replace(&mut self.firsts[place as usize], self.all.len() as u32);
        self.all.push((fence, next));
        if next == NONE {
            self.fenced.push(place);
        }
    }

    /// The places of the members that have any.
    pub(super) fn fenced(&self) -> impl Iterator<Item = usize> {
        self.fenced.iter().map(|&place| place as usize)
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

impl Crowd {
    /// Whether a link keeps its ends apart.
    #[inline]
    pub(super) fn is_fenced(&self, link: &Link) -> bool {
        let is_piled = || {
            link.ends
                .iter()
                .any(|&at| self.bodies[at as usize].is_piled(&self.members[at as usize]))
        };
        link.kind != Kind::Apart && !(link.kind == Kind::Soft && is_piled())
    }

    /// How far each end of a link comes towards the other.
    #[inline]
    pub(super) fn approaches(&self, link: &Link) -> [i64; 2] {
        let motion = |end: usize| self.bodies[link.ends[end] as usize].motion;
        [-link.normal().dot(motion(0)), -(-link.normal()).dot(motion(1))]
    }

    /// Gives a link's ends their halves of it, if they need them. Knockbacks come later.
    pub(super) fn fence(&mut self, index: usize, is_needed: impl Fn(&Body) -> bool) {
        let link = &self.links[index];
        let ((gap, give), approaches) = (link.leeway(&self.members), self.approaches(link));
        for (end, place) in link.ends.into_iter().enumerate() {
            if is_needed(&self.bodies[place as usize])
                && self.members[place as usize].role != Role::Knocked
            {
                let room = part_of(gap, approaches[end], approaches[1 - end]);
                self.fences.add(place, Fence { normal: link.normal_to(end), room, give });
            }
        }
    }

    /// A motion that stays as it is needs no fences that it is within, and most do.
    #[inline(never)]
    pub(super) fn fence_cores(&mut self) {
        let (bodies, pushing, mut count) =
            (&mut self.bodies[..self.placed], &mut self.pushing[..], 0);
        for body in &mut *bodies {
            body.minds_cores = body.is_near_wall & (body.motion != body.free);
        }
        for place in self.fences.fenced() {
            bodies[place].minds_cores |= self.fences.is_beyond(place, bodies[place].motion);
        }
        // Few links are too near, so they are listed first, without a branch.
        for (index, link) in (0..).zip(&self.links) {
            let (normal, [a, b]) = (link.normal(), link.ends.map(|place| place as usize));
            let (first, second) = (-normal.dot(bodies[a].motion), -(-normal).dot(bodies[b].motion));
            pushing[count].0 = index;
            count += usize::from(first.max(0) + second.max(0) > link.gap_of_cores());
        }
        for &(index, _) in &pushing[..core::mem::take(&mut count)] {
            let ends = self.links[index as usize].ends;
            ends.into_iter().for_each(|place| bodies[place as usize].minds_cores = true);
        }
        for (index, link) in (0..).zip(&self.links) {
            let minds = |end: usize| bodies[link.ends[end] as usize].minds_cores;
            pushing[count].0 = index;
            count += usize::from(minds(0) | minds(1));
        }
        for at in 0..count {
            let index = self.pushing[at].0 as usize;
            if self.links[index].kind == Kind::Soft && self.is_fenced(&self.links[index]) {
                self.fence(index, |body| body.minds_cores);
            }
        }
    }
}
