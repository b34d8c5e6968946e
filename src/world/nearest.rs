//! The nearest units to a point.

use super::hits::{signed_root, signed_square};
use super::{Hits, Reason, Sieve, Sizing, Slot, World};
use crate::broad::{Batch, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::Target;
use crate::shape::Hull;

/// A nearest query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<'a> {
    pub(crate) origin: Vec2,
    pub(crate) range: Fx,
    pub(crate) min_range: Option<Fx>,
    pub(crate) sieve: Sieve<'a>,
    pub(crate) rule: Sizing,
}

impl Nearest<'_> {
    /// Adds the hits to a buffer that has been begun. `is_wanted` is asked about each candidate.
    #[inline(always)]
    pub(crate) fn run(
        &self,
        world: &World,
        hits: &mut Hits,
        mut is_wanted: impl FnMut(Slot) -> bool,
    ) {
        if self.rule.is_centre()
            && hits.wants_only_the_first()
            && let Some((slot, within)) = world.store.closest(self.sieve.factions, self.origin)
            && let hot = &world.store.hot[slot as usize]
            && let square = (hot.position - self.origin).wide_square()
            && square <= within.wide_square()
            && is_wanted(slot)
            && self.sieve.passes(world, slot, hot)
        {
            match self.out_of_range(world, square) {
                None => return hits.push(square, hot.id, slot),
                Some(Reason::TooFar) => return,
                Some(_) => (),
            }
        }
        self.search(world, hits, is_wanted);
    }

    #[inline(never)]
    fn search(&self, world: &World, hits: &mut Hits, mut is_wanted: impl FnMut(Slot) -> bool) {
        let (store, factions) = (&world.store, self.sieve.factions);
        let mut range = self.range + world.tolerance;
        let mut test = inlined(
            #[inline(always)]
            |batch, range| {
                for slot in batch.keys() {
                    let hot = &store.hot[slot as usize];
                    if !is_wanted(slot) || !self.sieve.passes(world, slot, hot) {
                        continue;
                    }
                    let (square, at_most) = self.measure(world, slot);
                    if self.out_of_range(world, square).is_none()
                        && let Some((last, last_slot)) = hits.offer(square, hot.id, slot)
                    {
                        *range = (*range).min(if last_slot == slot {
                            at_most
                        } else {
                            signed_root(last)
                        });
                    }
                }
            },
        );
        store.each_index(
            factions,
            self.rule,
            #[inline(always)]
            |index, radius, _| {
                let probe = Probe { centre: self.origin, radius, sized: self.rule.has_body };
                index.nearest(factions, &probe, &mut range, &mut test);
            },
        );
    }

    /// The signed square of a unit's distance, and a cheap upper bound on that distance. The
    /// square is exact for a point; for a body it is that of the distance once rounded up.
    #[inline(always)]
    pub(super) fn measure(&self, world: &World, slot: Slot) -> (i128, Fx) {
        let hot = &world.store.hot[slot as usize];
        let at = hot.position - self.origin;
        if self.rule.is_centre() { to_point(at) } else { self.measure_body(world, slot, at) }
    }

    #[inline(never)]
    fn measure_body(&self, world: &World, slot: Slot, at: Vec2) -> (i128, Fx) {
        let measure = |hull: Hull<'_>| match *hull.points {
            [point] if hull.radius == Fx::ZERO => to_point(at + point),
            _ => {
                let distance = Target { hull, at }.distance();
                (signed_square(distance), distance)
            }
        };
        let (first, second) = world.store.seen_as(slot, self.rule);
        second.map(measure).into_iter().fold(measure(first), Ord::min)
    }

    #[inline(always)]
    pub(super) fn out_of_range(&self, world: &World, square: i128) -> Option<Reason> {
        if square > (self.range + world.tolerance).wide_square() {
            return Some(Reason::TooFar);
        }
        self.min_range
            .filter(|&min| square < signed_square(min - world.tolerance))
            .map(|_| Reason::TooNear)
    }
}

#[inline(always)]
fn to_point(at: Vec2) -> (i128, Fx) {
    (at.wide_square(), at.length_bound())
}

/// A closure can have an attribute only where it is an argument.
#[inline(always)]
fn inlined<F: FnMut(&Batch<'_>, &mut Fx)>(visit: F) -> F {
    visit
}
