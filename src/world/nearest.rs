//! The nearest units to a point.

use super::hits::{signed_root, signed_square};
use super::{Hits, Reason, Screen, Slot, TargetRadius, World};
use crate::broad::Probe;
use crate::math::{Fx, Vec2};
use crate::narrow::Target;
use crate::shape::Hull;

/// A nearest query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<'a> {
    pub(crate) origin: Vec2,
    pub(crate) range: Fx,
    pub(crate) min_range: Option<Fx>,
    pub(crate) screen: Screen<'a>,
    pub(crate) rule: TargetRadius,
}

impl Nearest<'_> {
    /// Adds the hits to a buffer that has been begun. `is_wanted` is asked about each candidate.
    #[inline]
    pub(crate) fn run(
        &self,
        world: &World,
        hits: &mut Hits,
        mut is_wanted: impl FnMut(Slot) -> bool,
    ) {
        let (store, factions) = (&world.store, self.screen.factions);
        let mut range = self.range + world.tolerance;
        store.each_index(factions, self.rule, |index, radius| {
            let probe = Probe { centre: self.origin, radius, sized: self.rule.has_body() };
            index.nearest(factions, &probe, &mut range, |slot, range| {
                if !is_wanted(slot) || self.screen.rejects(world, slot).is_some() {
                    return;
                }
                let (square, at_most) = self.measure(world, slot);
                if self.out_of_range(world, square).is_none()
                    && let Some(last) = hits.offer(square, store.hot[slot as usize].id, slot)
                {
                    *range = (*range).min(if last.slot == slot {
                        at_most
                    } else {
                        signed_root(last.key)
                    });
                }
            });
        });
    }

    /// The signed square of a unit's distance, and a cheap upper bound on that distance. The
    /// square is exact for a point; for a body it is that of the distance once rounded up.
    #[inline]
    pub(super) fn measure(&self, world: &World, slot: Slot) -> (i128, Fx) {
        let at = world.store.hot[slot as usize].position - self.origin;
        let measure = |hull: Hull<'_>| match *hull.points {
            [point] if hull.radius == Fx::ZERO => {
                ((at + point).wide_square(), (at + point).length_bound())
            }
            _ => {
                let distance = Target { hull, at }.distance();
                (signed_square(distance), distance)
            }
        };
        if self.rule == TargetRadius::Center {
            return measure(Hull::circle(Fx::ZERO));
        }
        let (first, second) = world.store.seen_as(slot, self.rule);
        second.map(measure).into_iter().fold(measure(first), Ord::min)
    }

    #[inline]
    pub(super) fn out_of_range(&self, world: &World, square: i128) -> Option<Reason> {
        if square > (self.range + world.tolerance).wide_square() {
            return Some(Reason::TooFar);
        }
        self.min_range
            .filter(|&min| square < signed_square(min - world.tolerance))
            .map(|_| Reason::TooNear)
    }
}
