//! The list of units that overlap each other.

use alloc::vec::Vec;

use super::body::MovingBody;
use crate::accessors::getters;
use crate::id::UnitId;
use crate::narrow::Separation;
use crate::world::{Among, Tags, UnitRef, World};

getters! {
    /// Two units that overlap. See [`World::overlapping_pairs`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Overlap {
        /// The first unit and the second.
        units: [UnitId; 2],
        /// Their gap, with the point on the second and the normal along which the first moves away.
        separation: Separation,
    }
}

impl World {
    /// Replaces `pairs` with the living units that share a height and overlap, as a query would count
    /// it: touching is enough. The first of a pair has one of the tags `first`, and the second one of
    /// `second`; [`Tags::NONE`] asks for none.
    ///
    /// Each pair comes once, with the lower id first if both ways fit. They are sorted by their ids.
    pub fn overlapping_pairs(&self, first: Tags, second: Tags, pairs: &mut Vec<Overlap>) {
        let has = |unit: UnitRef<'_>, tags| tags == Tags::NONE || unit.tags().intersects(tags);
        let fits = |a, b| has(a, first) && has(b, second);
        pairs.clear();
        for slot in self.slots() {
            let unit = self.get(slot);
            if !unit.is_alive() || !has(unit, first) {
                continue;
            }
            let (body, bounds) = (MovingBody::of(self, slot), self.body_bounds(slot));
            self.each_in(Among::tagged(second), bounds, |candidate| {
                let other = self.get(candidate);
                if other.is_alive()
                    && other.height().overlaps(unit.height())
                    && (unit.id() < other.id() || !fits(other, unit))
                    && bounds.padded(self.tolerance).overlaps(self.body_bounds(candidate))
                {
                    let separation = body.separation(unit.position(), self, candidate);
                    if separation.gap <= self.tolerance {
                        pairs.push(Overlap { units: [unit.id(), other.id()], separation });
                    }
                }
            });
        }
        pairs.sort_unstable_by_key(Overlap::units);
        pairs.dedup();
    }
}
