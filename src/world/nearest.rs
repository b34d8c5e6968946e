//! The nearest units to a point.

use super::hits::{signed_root, signed_square};
use super::{Hits, Moment, Reason, Sieve, Sizing, Slot};
use crate::broad::{Batch, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::Target;
use crate::shape::Hull;

/// A nearest query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<'a> {
    pub(super) origin: Vec2,
    /// The body at the origin that distances are measured from, if not a point.
    pub(super) from: Option<Hull<'a>>,
    pub(super) range: Fx,
    pub(super) min_range: Option<Fx>,
    pub(super) sieve: Sieve<'a>,
    pub(super) rule: Sizing,
}

impl<'a> Nearest<'a> {
    #[inline]
    pub(crate) const fn new(origin: Vec2, range: Fx, sieve: Sieve<'a>, rule: Sizing) -> Self {
        Self { origin, from: None, range, min_range: None, sieve, rule }
    }

    /// Adds the hits to a buffer that has been begun. `is_wanted` is asked last, and only about
    /// units that could be among them.
    #[inline]
    pub(crate) fn run(
        &self,
        moment: impl Into<Moment<'a>>,
        hits: &mut Hits,
        is_wanted: impl FnMut(Slot) -> bool,
    ) {
        self.search(&moment.into(), hits, is_wanted, |_| ());
    }

    /// `trace` is told how many candidates there are.
    #[inline(never)]
    pub(super) fn search(
        &self,
        moment: &Moment<'_>,
        hits: &mut Hits,
        mut is_wanted: impl FnMut(Slot) -> bool,
        mut trace: impl FnMut(usize),
    ) {
        let world = moment.world;
        let mut range = self.range + world.tolerance;
        let mut test = |batch: &Batch<'_>, range: &mut Fx| {
            trace(batch.count());
            for slot in batch.keys() {
                let hot = &world.store.hot[slot as usize];
                if !self.sieve.passes(world, slot, hot) {
                    continue;
                }
                let square = self.measure(*moment, slot);
                if square <= signed_square(*range)
                    && self.out_of_range(world.tolerance, square).is_none()
                    && is_wanted(slot)
                    && let Some((last, _)) = hits.offer(square, hot.id, slot)
                {
                    *range = (*range).min(signed_root(last));
                }
            }
        };
        let reach = self.from.map_or(Fx::ZERO, |hull| hull.reach_from(Vec2::ZERO));
        let sized = self.rule.has_body || !moment.is_now();
        world.store.each_index(self.sieve.factions, self.rule, |index, circle, _| {
            let probe = Probe { centre: self.origin, radius: circle + reach, sized };
            index.nearest(self.sieve.groups_in(index), &probe, &mut range, &mut test);
        });
    }

    /// The signed square of a unit's distance. It is exact between two points, and otherwise that
    /// of the distance once rounded up.
    pub(super) fn measure(&self, moment: Moment<'_>, slot: Slot) -> i128 {
        let at = moment.position(slot) - self.origin;
        let from = self.from.unwrap_or(Hull::circle(Fx::ZERO));
        let measure = |hull: Hull<'_>| match (from.points, hull.points) {
            (&[own], &[point]) if from.radius + hull.radius == Fx::ZERO => {
                (at + point - own).wide_square()
            }
            _ => signed_square(Target { hull, at }.gap_from(from)),
        };
        let (first, second) = moment.world.seen_as(slot, self.rule);
        second.map(measure).into_iter().fold(measure(first), Ord::min)
    }

    #[inline(always)]
    pub(super) fn out_of_range(&self, tolerance: Fx, square: i128) -> Option<Reason> {
        if square > (self.range + tolerance).wide_square() {
            return Some(Reason::TooFar);
        }
        self.min_range
            .filter(|&min| square < signed_square(min - tolerance))
            .map(|_| Reason::TooNear)
    }
}
