//! The entries that stand for each unit in the spatial indexes.

use alloc::vec::Vec;

use super::fixtures::Fixtures;
use super::slot_set::SlotSet;
use super::turned_bodies::{Turned, TurnedBodies};
use crate::broad::{Disc, Footprint, Index, ones};
use crate::math::Fx;
use crate::shape::Bounds;
use crate::world::{Cold, Hot, Slot, Stops, Tags};

/// An entry's radius includes a slack, so searches find a unit anywhere on its way.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Indexes {
    /// The round bodies.
    pub(in crate::world) round: Index,
    pub(in crate::world) fixtures: Fixtures,
    /// The circles around the other bodies. A wall may lie far from its position,
    pub(in crate::world) hulls: Index,
    /// so their positions have entries of their own.
    pub(in crate::world) anchors: Index,
    /// The slots of those bodies, and the ground that they cover.
    shaped: SlotSet,
    pub(in crate::world) footprint: Footprint,
    discs: Discs,
    /// By slot. Searches read them here, where they take up a tenth of the cache.
    tags: Vec<Tags>,
    /// How many walls stop units, shots and sight.
    walls: [u32; 3],
}

/// What an entry's circle follows from, besides its unit's hot record.
#[derive(Clone, Debug, Default)]
struct Discs {
    /// By slot: at least the unit's speed, and after an advance the length of its motion.
    slacks: Vec<Fx>,
    turned: TurnedBodies,
}

impl Discs {
    #[inline]
    fn at_position(&self, slot: Slot, hot: &Hot) -> Disc {
        Disc { centre: hot.position, radius: hot.radius() + self.slacks[slot as usize] }
    }

    fn around_hull(&self, slot: Slot, hot: &Hot) -> Disc {
        let (position, circle) = (self.at_position(slot, hot), self.turned.get(slot).circle);
        Disc { centre: position.centre + circle.centre, radius: position.radius + circle.radius }
    }

    #[inline(always)]
    fn hull_bounds(&self, slot: Slot, hot: &Hot) -> Bounds {
        self.turned.get(slot).bounds.moved(hot.position).padded(self.slacks[slot as usize])
    }
}

/// Sets an item, or adds the next.
fn put<T>(items: &mut Vec<T>, slot: Slot, item: T) {
    match items.get_mut(slot as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

impl Indexes {
    /// Slots must first come in order.
    pub(in crate::world) fn insert(&mut self, slot: Slot, hot: &Hot, cold: &Cold) {
        let (group, tags, discs) = (cold.faction.group(), cold.traits(), &mut self.discs);
        put(&mut discs.slacks, slot, cold.velocity.length_bound());
        put(&mut self.tags, slot, cold.tags);
        ones(cold.wall.to_bits().into()).for_each(|stop| self.walls[stop] += 1);
        let disc = discs.at_position(slot, hot);
        let Some(shape) = &cold.shape else {
            self.fixtures.insert(slot, cold, disc);
            return self.round.insert(slot, group, tags, disc);
        };
        discs.turned.insert(slot, shape.turned(cold.facing));
        self.anchors.insert(slot, group, tags, disc);
        self.hulls.insert(slot, group, tags, discs.around_hull(slot, hot));
        self.shaped.set(slot, true);
        self.footprint.add(slot, group, discs.hull_bounds(slot, hot));
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot, cold: &Cold) {
        let tags = cold.traits();
        ones(cold.wall.to_bits().into()).for_each(|stop| self.walls[stop] -= 1);
        if cold.shape.is_none() {
            self.fixtures.remove(slot, cold);
            return self.round.remove(slot, tags);
        }
        self.anchors.remove(slot, tags);
        self.hulls.remove(slot, tags);
        self.shaped.set(slot, false);
        self.discs.turned.remove(slot);
    }

    /// Follows a unit's position, and nothing else. `cold` is by slot, and seldom read.
    #[inline]
    pub(in crate::world) fn follow(&mut self, slot: Slot, hot: &Hot, cold: &[Cold]) {
        if hot.is_round() && !self.fixtures.contains(slot) {
            self.round.set_centre(slot, hot.position);
        } else {
            self.refresh(slot, hot, cold, self.slack(slot));
        }
    }

    /// Follows a unit's position and radius, and gives it a new slack.
    pub(in crate::world) fn refresh(&mut self, slot: Slot, hot: &Hot, cold: &[Cold], slack: Fx) {
        self.discs.slacks[slot as usize] = slack;
        if self.fixtures.contains(slot) {
            self.fixtures.release(slot, &cold[slot as usize]);
        }
        if hot.is_round() {
            return self.round.set_disc(slot, self.discs.at_position(slot, hot));
        }
        self.anchors.set_disc(slot, self.discs.at_position(slot, hot));
        self.hulls.set_disc(slot, self.discs.around_hull(slot, hot));
        let group = cold[slot as usize].faction.group();
        self.footprint.add(slot, group, self.discs.hull_bounds(slot, hot));
    }

    #[inline]
    pub(in crate::world) fn tags(&self, slot: Slot) -> Tags {
        self.tags[slot as usize]
    }

    /// Whether any wall, living or dead, stops this one thing.
    #[inline]
    pub(in crate::world) fn has_walls(&self, stop: Stops) -> bool {
        self.walls.get(stop.to_bits().trailing_zeros() as usize).is_some_and(|&count| count > 0)
    }

    /// The bounds of a body that is not round, anywhere on its way.
    #[inline]
    pub(in crate::world) fn hull_bounds(&self, slot: Slot, hot: &Hot) -> Bounds {
        self.discs.hull_bounds(slot, hot)
    }

    #[inline]
    pub(in crate::world) fn slack(&self, slot: Slot) -> Fx {
        self.discs.slacks[slot as usize]
    }

    #[inline]
    pub(in crate::world) fn turned(&self, slot: Slot) -> &Turned {
        self.discs.turned.get(slot)
    }

    #[inline]
    pub(in crate::world) fn is_due(&self) -> bool {
        self.round.is_due()
            | self.fixtures.index.is_due()
            | self.anchors.is_due()
            | self.hulls.is_due()
            | self.footprint.is_due()
    }

    #[cold]
    pub(in crate::world) fn tune(&mut self, units: &[Hot], cold: &[Cold], cell_size: Option<Fx>) {
        let discs = &self.discs;
        for index in [&mut self.round, &mut self.fixtures.index, &mut self.anchors] {
            index.tune(&|slot| discs.at_position(slot, &units[slot as usize]), cell_size);
        }
        self.hulls.tune(&|slot| discs.around_hull(slot, &units[slot as usize]), cell_size);
        if self.footprint.is_due() {
            let entry = |slot: Slot| {
                let bounds = discs.hull_bounds(slot, &units[slot as usize]);
                (slot, cold[slot as usize].faction.group(), bounds)
            };
            self.footprint.redraw(self.shaped.iter().map(entry), units.len() / 256);
        }
    }
}
