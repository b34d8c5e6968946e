//! Which units have changed. It affects no result.
//!
//! Slots come in pages, each with the position of its last change. Two pages with the same one hold
//! the same units, so a save, a restore and a checksum can pass over them. A ring of the latest ids
//! spares a recorder from comparing all units before each query.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::Slot;
use crate::id::UnitId;

const PAGE_SLOTS: usize = 64;
/// When the ring overflows, comparing every unit costs at most so many for each change.
const UNITS_PER_ENTRY: usize = 16;

/// A moment in the life of one world. No change is ever at the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JournalPosition {
    world: usize,
    changes: u64,
}

impl JournalPosition {
    pub(crate) const fn is_after(self, other: Self) -> bool {
        self.world == other.world && self.changes > other.changes
    }
}

/// The slots of a page, among so many.
#[inline]
pub(crate) fn page_slots(page: usize, len: usize) -> Range<usize> {
    len.min(page * PAGE_SLOTS)..len.min((page + 1) * PAGE_SLOTS)
}

#[derive(Debug)]
pub(crate) struct Journal {
    now: JournalPosition,
    /// At least one for each page in use.
    pub(crate) pages: Vec<JournalPosition>,
    /// The ids of the latest changes. Its length is 0 or a power of two.
    ring: Vec<UnitId>,
}

impl Journal {
    fn new(pages: Vec<JournalPosition>, ring: Vec<UnitId>) -> Self {
        static WORLDS: AtomicUsize = AtomicUsize::new(0);
        let world = WORLDS.fetch_add(1, Ordering::Relaxed);
        Self { now: JournalPosition { world, changes: 0 }, pages, ring }
    }

    #[inline]
    fn index(&self, change: u64) -> usize {
        change as usize & self.ring.len().wrapping_sub(1)
    }

    /// The unit in a slot was added, removed or changed.
    #[inline]
    pub(crate) fn note(&mut self, slot: Slot, id: UnitId) {
        let index = self.index(self.now.changes);
        if let Some(entry) = self.ring.get_mut(index) {
            *entry = id;
        }
        self.now.changes += 1;
        self.note_page(slot);
    }

    /// Any unit may change. Each that does must have its [page noted](Self::note_page).
    pub(crate) fn note_all(&mut self) {
        self.now.changes += self.ring.len() as u64 + 1;
    }

    #[inline]
    pub(crate) fn note_page(&mut self, slot: Slot) {
        self.pages[slot as usize / PAGE_SLOTS] = self.now;
    }

    /// Makes room for one more than so many units.
    pub(crate) fn fit(&mut self, units: usize) {
        self.pages.resize(units / PAGE_SLOTS + 1, JournalPosition::default());
        if self.ring.len() < units / UNITS_PER_ENTRY {
            self.ring.resize((units / UNITS_PER_ENTRY).next_power_of_two(), UnitId::new(0));
            self.note_all();
        }
    }

    pub(crate) const fn position(&self) -> JournalPosition {
        self.now
    }

    /// The units that may have changed since then, with repeats. `None` if any may have.
    #[cfg(feature = "replay")]
    pub(crate) fn since(&self, then: JournalPosition) -> Option<impl Iterator<Item = UnitId>> {
        let is_known = then.world == self.now.world
            && self.now.changes - then.changes <= self.ring.len() as u64;
        is_known
            .then(|| (then.changes..self.now.changes).map(|change| self.ring[self.index(change)]))
    }
}

impl Default for Journal {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

/// A copy has a history of its own from here on.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::new(self.pages.clone(), self.ring.clone())
    }
}
