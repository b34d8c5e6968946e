//! A set of slots, a bit each.

use alloc::vec::Vec;

use crate::broad::ones;
use crate::world::Slot;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct SlotSet {
    words: Vec<u64>,
}

impl SlotSet {
    pub(in crate::world) fn set(&mut self, slot: Slot, is_member: bool) {
        let (word, bit) = (slot as usize / 64, slot % 64);
        if is_member && self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        if let Some(word) = self.words.get_mut(word) {
            *word = *word & !(1 << bit) | u64::from(is_member) << bit;
        }
    }

    #[inline]
    pub(in crate::world) fn contains(&self, slot: Slot) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    /// In ascending order.
    pub(in crate::world) fn iter(&self) -> impl Iterator<Item = Slot> + Clone {
        let words = self.words.iter().enumerate();
        words.flat_map(|(i, &word)| ones(word).map(move |bit| (i * 64 + bit) as Slot))
    }
}
