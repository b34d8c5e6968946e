//! The half-planes that each soldier's motion must keep to.

use crate::engine::single::Vec2;

const NONE: u32 = u32::MAX;
const ROUNDING: f32 = 1e-6;

/// Allows the motions `m` with `normal · m ≥ -room`.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    pub normal: Vec2,
    pub room: f32,
    /// How far a wall may take a motion beyond it.
    pub give: f32,
}

impl Fence {
    fn excess(&self, motion: Vec2) -> f32 {
        -self.normal.dot(motion) - self.room
    }
}

#[derive(Default)]
pub(super) struct Fences {
    /// Each with the index of its soldier's next.
    all: Vec<(Fence, u32)>,
    /// By seat.
    firsts: Vec<u32>,
}

impl Fences {
    pub fn reset(&mut self, seats: usize) {
        self.all.clear();
        self.firsts.clear();
        self.firsts.resize(seats, NONE);
    }

    pub fn add(&mut self, seat: usize, fence: Fence) {
        let next = std::mem::replace(&mut self.firsts[seat], self.all.len() as u32);
        self.all.push((fence, next));
    }

    fn of(&self, seat: usize) -> impl Iterator<Item = &Fence> {
        let mut at = self.firsts[seat];
        std::iter::from_fn(move || {
            let (fence, next) = self.all.get(at as usize)?;
            at = *next;
            Some(fence)
        })
    }

    pub fn is_beyond(&self, seat: usize, motion: Vec2) -> bool {
        self.of(seat).any(|fence| fence.excess(motion) > 0.0)
    }

    /// The nearest motion to `want` within a soldier's fences.
    #[inline]
    pub fn nearest(&self, seat: usize, want: Vec2) -> Vec2 {
        if self.is_beyond(seat, want) { self.solve(seat, want) } else { want }
    }

    /// Takes the fences one by one, and moves the point onto each that it is beyond.
    fn solve(&self, seat: usize, want: Vec2) -> Vec2 {
        let mut point = want;
        for (before, fence) in self.of(seat).enumerate() {
            if fence.excess(point) > 0.0 {
                let (foot, along) = (want + fence.normal * fence.excess(want), fence.normal.perp());
                let (mut least, mut most) = (0.0_f32, 0.0_f32);
                for other in self.of(seat).take(before) {
                    let (excess, slope) = (other.excess(foot), other.normal.dot(along));
                    if excess > ROUNDING && slope.abs() > ROUNDING {
                        (least, most) = (least.min(excess / slope), most.max(excess / slope));
                    }
                }
                point = foot + along * (least + most);
            }
        }
        point
    }

    /// The part of a motion that is within the give of all a soldier's fences.
    pub fn cut(&self, seat: usize, motion: Vec2) -> Vec2 {
        let beyond = self.of(seat).filter(|fence| fence.excess(motion) > fence.give);
        let part = |fence: &Fence| (fence.room + fence.give) / (fence.room + fence.excess(motion));
        motion * beyond.map(part).fold(1.0, f32::min)
    }
}
