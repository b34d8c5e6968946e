//! Which units changed lately, so that a recorder need not compare them all before each query.
//! It affects no result, and without the feature `replay` it is empty.

#[cfg(feature = "replay")]
pub(crate) use ring::{Journal, JournalPosition};

#[cfg(not(feature = "replay"))]
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {}

#[cfg(not(feature = "replay"))]
impl Journal {
    #[inline]
    pub(crate) fn note(&mut self, _: crate::id::UnitId) {}

    pub(crate) fn note_all(&mut self) {}

    pub(crate) fn fit(&mut self, _: usize) {}
}

#[cfg(feature = "replay")]
mod ring {
    use alloc::vec::Vec;
    use core::sync::atomic::{AtomicUsize, Ordering};

    use crate::id::UnitId;

    /// When the ring overflows, comparing every unit costs at most so many for each change.
    const UNITS_PER_ENTRY: usize = 16;

    /// A moment in the life of one world.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct JournalPosition {
        world: usize,
        changes: u64,
    }

    #[derive(Debug)]
    pub(crate) struct Journal {
        now: JournalPosition,
        /// The ids of the latest changes. Its length is 0 or a power of two.
        ring: Vec<UnitId>,
    }

    impl Journal {
        fn with_ring(ring: Vec<UnitId>) -> Self {
            static WORLDS: AtomicUsize = AtomicUsize::new(0);
            let world = WORLDS.fetch_add(1, Ordering::Relaxed);
            Self { now: JournalPosition { world, changes: 0 }, ring }
        }

        #[inline]
        fn index(&self, change: u64) -> usize {
            change as usize & self.ring.len().wrapping_sub(1)
        }

        /// A unit was added, removed or changed.
        #[inline]
        pub(crate) fn note(&mut self, id: UnitId) {
            let index = self.index(self.now.changes);
            if let Some(entry) = self.ring.get_mut(index) {
                *entry = id;
            }
            self.now.changes += 1;
        }

        /// Any unit may have changed.
        pub(crate) fn note_all(&mut self) {
            self.now.changes += self.ring.len() as u64 + 1;
        }

        /// Grows with a world of so many units.
        pub(crate) fn fit(&mut self, units: usize) {
            if self.ring.len() < units / UNITS_PER_ENTRY {
                self.ring.resize((units / UNITS_PER_ENTRY).next_power_of_two(), UnitId::new(0));
                self.note_all();
            }
        }

        pub(crate) fn position(&self) -> JournalPosition {
            self.now
        }

        /// The units that may have changed since then, with repeats. `None` if any may have.
        pub(crate) fn since(&self, then: JournalPosition) -> Option<impl Iterator<Item = UnitId>> {
            let is_known = then.world == self.now.world
                && self.now.changes - then.changes <= self.ring.len() as u64;
            is_known.then(|| {
                (then.changes..self.now.changes).map(|change| self.ring[self.index(change)])
            })
        }
    }

    impl Default for Journal {
        fn default() -> Self {
            Self::with_ring(Vec::new())
        }
    }

    /// A copy has a history of its own.
    impl Clone for Journal {
        fn clone(&self) -> Self {
            Self::with_ring(self.ring.clone())
        }
    }
}
