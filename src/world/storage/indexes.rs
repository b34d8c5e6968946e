//! The entries that stand for each unit in the spatial indexes.

use alloc::vec::Vec;

use super::slot_set::SlotSet;
use super::turned_bodies::{Turned, TurnedBodies};
use crate::broad::{Disc, Footprint, Index, Kind, Outline, ones};
use crate::math::{Fx, Vec2};
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;
use crate::world::{Slot, Stops, UnitRef, Units};

/// An entry's radius includes a slack, so searches find a unit anywhere on its way.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Indexes {
    /// The round bodies that are no walls.
    pub(in crate::world) round: Index,
    /// The ground that the others cover, for short searches.
    pub(in crate::world) footprint: Footprint,
    /// For long searches, the circles around those. A wall may lie far from its position,
    pub(in crate::world) hulls: Index,
    /// so their positions have entries of their own.
    pub(in crate::world) anchors: Index,
    /// Their slots.
    shaped: SlotSet,
    discs: Discs,
    /// How many walls stop units, shots and sight.
    walls: [u32; 3],
}

/// What an entry's circle follows from, besides its unit's position and radius.
#[derive(Clone, Debug, Default)]
struct Discs {
    /// By slot: at least the unit's speed, and after an advance the length of its motion.
    slacks: Vec<Fx>,
    turned: TurnedBodies,
}

impl Discs {
    #[inline]
    fn at_position(&self, slot: Slot, unit: UnitRef<'_>) -> Disc {
        let slack = self.slacks[slot as usize];
        Disc { centre: unit.position(), radius: unit.radius() + slack, slack }
    }

    fn around_hull(&self, slot: Slot, unit: UnitRef<'_>) -> Disc {
        let (circle, slack) = (self.turned.get(slot).circle, self.slacks[slot as usize]);
        Disc { centre: unit.position() + circle.centre, radius: slack + circle.radius, slack }
    }

    #[inline(always)]
    fn hull_bounds(&self, slot: Slot, unit: UnitRef<'_>) -> Bounds {
        self.turned.get(slot).bounds.moved(unit.position()).padded(self.slacks[slot as usize])
    }

    fn outline(&self, slot: Slot, unit: UnitRef<'_>) -> Outline {
        let kind = Kind { group: unit.faction().group(), stops: unit.wall().to_bits() };
        Outline { key: slot, kind, bounds: self.hull_bounds(slot, unit) }
    }
}

impl Indexes {
    /// Slots must first come in order.
    pub(in crate::world) fn insert(&mut self, slot: Slot, unit: UnitRef<'_>) {
        let (group, traits, discs) = (unit.faction().group(), unit.traits(), &mut self.discs);
        discs.slacks.resize(discs.slacks.len().max(slot as usize + 1), Fx::ZERO);
        discs.slacks[slot as usize] = unit.velocity().length_bound();
        let disc = discs.at_position(slot, unit);
        if unit.is_disc() {
            return self.round.insert(slot, group, traits, disc);
        }
        ones(unit.wall().to_bits().into()).for_each(|stop| self.walls[stop] += 1);
        discs.turned.insert(slot, unit.to_unit().shape().turned(unit.facing()));
        self.anchors.insert(slot, group, traits, disc);
        self.hulls.insert(slot, group, traits, discs.around_hull(slot, unit));
        self.shaped.set(slot, true);
        self.footprint.add(discs.outline(slot, unit));
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot, unit: UnitRef<'_>) {
        if unit.is_disc() {
            return self.round.remove(slot, unit.traits());
        }
        ones(unit.wall().to_bits().into()).for_each(|stop| self.walls[stop] -= 1);
        self.anchors.remove(slot, unit.traits());
        self.hulls.remove(slot, unit.traits());
        self.shaped.set(slot, false);
        self.discs.turned.remove(slot);
    }

    /// Follows a unit's position, and nothing else. The caller passes the position, since reading it
    /// back from the unit would wait for the write.
    #[inline(always)]
    pub(in crate::world) fn follow(&mut self, slot: Slot, unit: UnitRef<'_>, position: Vec2) {
        if unit.is_disc() {
            self.round.set_centre(slot, position);
        } else {
            self.refresh(slot, unit, self.slack(slot));
        }
    }

    /// Follows a unit's position, and a disc's radius, and gives it a new slack.
    pub(in crate::world) fn refresh(&mut self, slot: Slot, unit: UnitRef<'_>, slack: Fx) {
        self.discs.slacks[slot as usize] = slack;
        if unit.is_disc() {
            return self.round.set_disc(slot, self.discs.at_position(slot, unit));
        }
        self.anchors.set_disc(slot, self.discs.at_position(slot, unit));
        self.hulls.set_disc(slot, self.discs.around_hull(slot, unit));
        self.footprint.add(self.discs.outline(slot, unit));
    }

    /// Whether a key of the footprint, which may be out of date, is still that of such a body.
    #[inline]
    pub(in crate::world) fn is_shaped(&self, slot: Slot) -> bool {
        self.shaped.contains(slot)
    }

    /// Whether any wall, living or dead, stops this one thing.
    #[inline]
    pub(in crate::world) fn has_walls(&self, stop: Stops) -> bool {
        self.walls.get(stop.to_bits().trailing_zeros() as usize).is_some_and(|&count| count > 0)
    }

    /// The bounds of a body that is no disc, anywhere on its way.
    #[inline]
    pub(in crate::world) fn hull_bounds(&self, slot: Slot, unit: UnitRef<'_>) -> Bounds {
        self.discs.hull_bounds(slot, unit)
    }

    #[inline]
    pub(in crate::world) fn slack(&self, slot: Slot) -> Fx {
        self.discs.slacks[slot as usize]
    }

    #[inline]
    pub(in crate::world) fn slacks(&self, slots: core::ops::Range<usize>) -> &[Fx] {
        &self.discs.slacks[slots]
    }

    #[inline]
    pub(in crate::world) fn prefetch_slack(&self, slot: Slot) {
        prefetch_at(&self.discs.slacks, slot as usize);
    }

    #[inline]
    pub(in crate::world) fn turned(&self, slot: Slot) -> &Turned {
        self.discs.turned.get(slot)
    }

    #[inline]
    pub(in crate::world) fn is_due(&self) -> bool {
        self.round.is_due() | self.anchors.is_due() | self.hulls.is_due() | self.footprint.is_due()
    }

    #[cold]
    pub(in crate::world) fn tune(&mut self, units: &Units, cell_size: Option<Fx>) {
        let discs = &self.discs;
        for index in [&mut self.round, &mut self.anchors] {
            index.tune(&|slot| discs.at_position(slot, units.get(slot)), cell_size);
        }
        self.hulls.tune(&|slot| discs.around_hull(slot, units.get(slot)), cell_size);
        if self.footprint.is_due() {
            let outlines = self.shaped.iter().map(|slot| discs.outline(slot, units.get(slot)));
            self.footprint.redraw(outlines, units.len() / 256);
        }
    }
}
