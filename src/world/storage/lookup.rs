//! From a unit's id to its slot.

use alloc::vec::Vec;

use hashbrown::HashTable;

use crate::id::UnitId;
use crate::prefetch::{prefetch, prefetch_at};
use crate::world::{Hot, Slot, World};

/// In place of a guess.
const FREE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Lookup {
    table: HashTable<Slot>,
    /// By the low bits of an id, two slots to try first, each below its id's [`tag`]. Games number
    /// their units from a counter or an entity index, so one is nearly always right, and they are
    /// read in order when the ids are.
    guesses: Vec<[u32; 2]>,
}

/// Some bits of an id, above those of any slot.
#[inline]
fn tag(id: UnitId) -> u32 {
    (id.get() as u32).wrapping_mul(0x9e37_79b9) & !(World::MAX_UNITS as u32 - 1)
}

#[inline]
fn hash(id: UnitId) -> u64 {
    crate::broad::hash(id.get())
}

impl Lookup {
    #[inline]
    fn guesses_at(&self, id: UnitId) -> usize {
        id.get() as usize & self.guesses.len().wrapping_sub(1)
    }

    /// Most likely the slot of a unit. It may be out of range.
    #[inline]
    pub(in crate::world) fn guess(&self, id: UnitId) -> Option<Slot> {
        let [first, second] = self.guesses.get(self.guesses_at(id))?;
        Some((first ^ tag(id)).min(second ^ tag(id)))
    }

    #[inline]
    pub(in crate::world) fn prefetch(&self, id: UnitId) {
        prefetch_at(&self.guesses, self.guesses_at(id));
    }

    pub(in crate::world) fn prefetch_for(&self, look_ups: usize, units: &[Hot]) {
        prefetch(&self.guesses, look_ups, |pair| pair[0].into());
        prefetch(units, look_ups, |hot| hot.id.get());
    }

    #[inline]
    pub(in crate::world) fn find(&self, id: UnitId, units: &[Hot]) -> Option<Slot> {
        let guess = self.guess(id)?;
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
        if 2 * self.table.len() <= self.guesses.len() {
            return self.replace_guess(id(slot), None, Some(slot));
        }
        self.guesses.clear();
        self.guesses.resize((2 * self.table.len()).next_power_of_two(), [FREE; 2]);
        let table = core::mem::take(&mut self.table);
        table.iter().for_each(|&slot| self.replace_guess(id(slot), None, Some(slot)));
        self.table = table;
    }

    /// Does nothing unless one is the old slot, or without that is free.
    fn replace_guess(&mut self, id: UnitId, old: Option<Slot>, new: Option<Slot>) {
        let (at, [old, new]) =
            (self.guesses_at(id), [old, new].map(|slot| slot.map_or(FREE, |slot| tag(id) | slot)));
        if let Some(guess) = self.guesses[at].iter_mut().find(|guess| **guess == old) {
            *guess = new;
        }
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot, units: &[Hot]) {
        self.replace_guess(units[slot as usize].id, Some(slot), None);
        if let Ok(entry) =
            self.table.find_entry(hash(units[slot as usize].id), |&other| other == slot)
        {
            entry.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use crate::math::Rng;
    use crate::{Unit, UnitId, World};

    #[test]
    fn it_finds_the_units_whose_ids_share_their_low_bits() {
        for shift in [0, 3, 9, 26, 32, 55] {
            let (mut rng, mut world, mut ids) = (Rng::new(1), World::new(), BTreeSet::new());
            for _ in 0..3000 {
                let id = UnitId::new((rng.int(0..=300) << shift | rng.int(0..=1)) as u64);
                let user = world.unit(id).map(|unit| unit.user());
                assert_eq!(user, ids.contains(&id).then_some(id.get()));
                if ids.insert(id) {
                    world.insert(id, Unit::point().with_user(id.get())).unwrap();
                } else if ids.remove(&id) {
                    world.remove(id).unwrap();
                }
            }
        }
    }
}
