//! Motions and normals in a few bits, both parts in one word, so that a single product gives their
//! dot product. It tells that most links have nothing to do, and exact code sees to the rest.

use super::link::Link;
use super::neighbours::Pair;
use super::xy::{BITS, Xy};

/// Every range is below 2^12 steps, and no fence makes a motion 2.5 times as long as its range.
const RANGE_BITS: u32 = 12;
const NORMAL_BITS: u32 = 14;
/// In steps, more than a rough dot product is off against a rough length: √2 for the motions, 2 for
/// the normal, and 1 for each of three roundings.
const ERROR: i32 = 8;

/// The logarithm of a step, in ULP.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale(u32);

/// In steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RoughMotion(i64);

#[derive(Clone, Copy, Debug, Default)]
struct RoughNormal(i64);

/// A settled link, small enough that all of them stay in the cache from round to round.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoughLink {
    pub(super) ends: Pair,
    normal: RoughNormal,
    /// In steps. If its ends part by at least this, it does not push.
    slack_from: i32,
    /// They may close in by so much without a fence for their cores.
    clearance: i32,
}

impl Scale {
    pub(super) fn new(longest_range: i64) -> Self {
        Self((i64::BITS - longest_range.leading_zeros()).saturating_sub(RANGE_BITS))
    }

    #[inline(always)]
    pub(super) fn motion(self, motion: Xy) -> RoughMotion {
        RoughMotion(((motion.x >> self.0) << 32).wrapping_add(motion.y >> self.0))
    }

    /// No gap or depth is ten times the greater range of its ends.
    #[inline(always)]
    fn length(self, length: i64) -> i32 {
        (length >> self.0) as i32
    }

    #[inline(always)]
    pub(super) fn link(self, link: &Link) -> RoughLink {
        RoughLink {
            ends: link.ends,
            normal: RoughNormal::new(link.normal()),
            slack_from: if link.can_push() { self.length(link.rest) + ERROR } else { i32::MIN },
            clearance: self.length(link.gap_of_cores()) - 2 * ERROR,
        }
    }
}

impl RoughNormal {
    #[inline(always)]
    fn new(normal: Xy) -> Self {
        const DROPPED: u32 = BITS - NORMAL_BITS;
        Self(((normal.y >> DROPPED) << 32) + (normal.x >> DROPPED))
    }

    /// The parts are crossed, so the high half of the product has both terms.
    #[inline(always)]
    fn dot(self, motion: i64) -> i32 {
        (self.0.wrapping_mul(motion) >> (32 + NORMAL_BITS)) as i32
    }
}

impl RoughLink {
    #[inline(always)]
    pub(super) fn may_push(&self, motions: &[RoughMotion]) -> bool {
        let [own, other] = self.ends.map(|place| motions[place as usize].0);
        self.normal.dot(own - other) < self.slack_from
    }

    /// From now on it [may not push](Self::may_push).
    #[inline(always)]
    pub(super) fn slacken(&mut self) {
        self.slack_from = i32::MIN;
    }

    /// How far each end comes towards the other.
    #[inline(always)]
    fn approaches(&self, motions: &[RoughMotion]) -> [i32; 2] {
        let [own, other] = self.ends.map(|place| self.normal.dot(motions[place as usize].0));
        [-own, other]
    }

    /// False only if its ends, as allies, keep within the fences of their cores.
    #[inline(always)]
    pub(super) fn may_reach_cores(&self, motions: &[RoughMotion]) -> bool {
        let [own, other] = self.approaches(motions);
        // One that backs away gives the other no room. The compiler would make branches of `max`.
        let left = self.clearance - own;
        self.clearance | left | (self.clearance - other) | (left - other) < 0
    }

    /// For each end, false only if it backs away.
    #[inline(always)]
    pub(super) fn may_approach(&self, motions: &[RoughMotion]) -> [bool; 2] {
        self.approaches(motions).map(|approach| approach > -ERROR)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn a_dot_product_is_within_the_error_at_any_scale() {
        let mut rng = Rng::new(1);
        for case in 0..200_000 {
            let range = (2_i64 << (case % 57)) - 1;
            let mut way = || {
                let most = 1 << rng.int(0..=20);
                Xy { x: rng.int(-most..=most), y: rng.int(-most..=most) }.unit()
            };
            let (scale, normal, length) = (Scale::new(range), way(), range / 2 * 5);
            let [a, b] = match case % 3 {
                0 => [normal.times(length), -normal.times(length)],
                _ => [way().times(length), way().times(length >> (case % 5))],
            };
            let rough = RoughNormal::new(normal).dot(scale.motion(a).0 - scale.motion(b).0);
            assert!((rough - scale.length(normal.dot(a - b))).abs() < ERROR, "{a:?} {b:?}");
        }
    }
}
