//! From a unit's id to its slot.

use alloc::vec::Vec;

use hashbrown::HashTable;

use crate::id::UnitId;
use crate::world::{Hot, Slot};

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Lookup {
    table: HashTable<Slot>,
    /// By the low bits of an id, a slot to try first. Games number their units from a counter or
    /// an entity index, so this is nearly always right, and it is read in order when they are.
    guesses: Vec<Slot>,
}

#[inline]
fn hash(id: UnitId) -> u64 {
    crate::broad::hash(id.get())
}

impl Lookup {
    #[inline]
    fn guess_at(&self, id: UnitId) -> usize {
        id.get() as usize & self.guesses.len().wrapping_sub(1)
    }

    #[inline]
    pub(in crate::world) fn find(&self, id: UnitId, units: &[Hot]) -> Option<Slot> {
        let guess = *self.guesses.get(self.guess_at(id))?;
        if units.get(guess as usize).is_some_and(|hot| hot.id == id) {
            Some(guess)
        } else {
            self.search(id, units)
        }
    }

    #[inline(never)]
    fn search(&self, id: UnitId, units: &[Hot]) -> Option<Slot> {
        self.table.find(hash(id), |&slot| units[slot as usize].id == id).copied()
    }

    pub(in crate::world) fn insert(&mut self, slot: Slot, units: &[Hot]) {
        let id = |slot: Slot| units[slot as usize].id;
        self.table.insert_unique(hash(id(slot)), slot, |&other| hash(id(other)));
        if self.guesses.len() < 4 * self.table.len() {
            self.guesses.resize((2 * self.guesses.len()).max(16), 0);
            for &other in &self.table {
                let at = self.guess_at(id(other));
                self.guesses[at] = other;
            }
        }
        let at = self.guess_at(id(slot));
        self.guesses[at] = slot;
    }

    /// A guess can stay, since it is checked before it is believed.
    pub(in crate::world) fn remove(&mut self, slot: Slot, units: &[Hot]) {
        if let Ok(entry) =
            self.table.find_entry(hash(units[slot as usize].id), |&other| other == slot)
        {
            entry.remove();
        }
    }
}
