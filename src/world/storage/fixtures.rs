//! Second entries for the round units that look like walls, so that a search for the tags of
//! trees or towers skips the soldiers of the same faction unseen.

use super::slot_set::SlotSet;
use crate::broad::{Disc, Index, TagCounts, TagTest};
use crate::math::Vec2;
use crate::world::{Cold, Slot, Stops, Tags};

/// A fixture is a round wall, or unit with tags, that has not moved, and has nothing that would move it.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Fixtures {
    pub(in crate::world) index: Index,
    slots: SlotSet,
    /// The tags of the round units that are no fixtures.
    others: TagCounts,
}

impl Fixtures {
    pub(in crate::world) fn insert(&mut self, slot: Slot, cold: &Cold, disc: Disc) {
        let is_marked = cold.tags != Tags::NONE || cold.wall != Stops::NONE;
        if !is_marked || cold.velocity != Vec2::ZERO || cold.is_mover() {
            return self.others.add(cold.faction.group(), cold.traits());
        }
        self.slots.set(slot, true);
        self.index.insert(slot, cold.faction.group(), cold.traits(), disc);
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot, cold: &Cold) {
        if !self.contains(slot) {
            return self.others.remove(cold.faction.group(), cold.traits());
        }
        self.slots.set(slot, false);
        self.index.remove(slot, cold.traits());
    }

    #[inline]
    pub(in crate::world) fn contains(&self, slot: Slot) -> bool {
        self.slots.contains(slot)
    }

    /// For a fixture that moves after all.
    #[cold]
    pub(in crate::world) fn release(&mut self, slot: Slot, cold: &Cold) {
        self.remove(slot, cold);
        self.others.add(cold.faction.group(), cold.traits());
    }

    /// Those of some factions in which only fixtures can pass a test.
    #[inline]
    pub(in crate::world) fn sufficient(&self, factions: u64, test: TagTest) -> u64 {
        factions & !self.others.select(factions, test)
    }
}
