//! From a unit's id to its slot.

use alloc::vec::Vec;
use core::mem::{replace, take};

use hashbrown::HashTable;

use crate::id::UnitId;
use crate::prefetch::prefetch_at;
use crate::world::{Hot, Slot, World};

/// In place of a guess.
const FREE: u32 = u32::MAX;
const SLOT_BITS: u32 = World::MAX_UNITS as u32 - 1;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Lookup {
    len: usize,
    /// The slots for which `guesses` has no room.
    others: HashTable<Slot>,
    /// By the low bits of an id, two slots, each below its id's [`tag`]. Games number their units
    /// from a counter or an entity index, so nearly all are here, and they are read in order when the
    /// ids are.
    guesses: Vec<[u32; 2]>,
}

/// Some bits of an id, above those of any slot.
#[inline]
fn tag(id: UnitId) -> u32 {
    (id.get() as u32).wrapping_mul(0x9e37_79b9) & !SLOT_BITS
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
        let is_its = |&slot: &Slot| units.get(slot as usize).is_some_and(|hot| hot.id == id);
        let guessed =
            self.guesses[self.guesses_at(id)].into_iter().map(|guess| guess ^ tag(id)).find(is_its);
        guessed.or_else(|| self.others.find(hash(id), is_its).copied())
    }

    pub(in crate::world) fn insert(&mut self, slot: Slot, units: &[Hot]) {
        self.len += 1;
        if 2 * self.len > self.guesses.len() {
            let room = alloc::vec![[FREE; 2]; (2 * self.len).next_power_of_two()];
            let guesses = replace(&mut self.guesses, room).into_iter().flatten();
            let slots = guesses.filter(|&guess| guess != FREE).map(|guess| guess & SLOT_BITS);
            slots.chain(take(&mut self.others)).for_each(|slot| self.put(slot, units));
        }
        self.put(slot, units);
    }

    fn put(&mut self, slot: Slot, units: &[Hot]) {
        let id = |slot: Slot| units[slot as usize].id;
        if !self.replace_guess(id(slot), FREE, tag(id(slot)) | slot) {
            self.others.insert_unique(hash(id(slot)), slot, |&other| hash(id(other)));
        }
    }

    /// Says whether there was such a guess. The very last slot can look [`FREE`], and then has none.
    fn replace_guess(&mut self, id: UnitId, old: u32, new: u32) -> bool {
        let at = self.guesses_at(id);
        let found = self.guesses[at].iter_mut().find(|guess| **guess == old && old != new);
        found.map(|guess| *guess = new).is_some()
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot, units: &[Hot]) {
        let id = units[slot as usize].id;
        self.len -= 1;
        if !self.replace_guess(id, tag(id) | slot, FREE)
            && let Ok(entry) = self.others.find_entry(hash(id), |&other| other == slot)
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
