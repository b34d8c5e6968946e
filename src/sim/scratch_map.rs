//! A map from a few numbers that keeps its room when it is cleared. Nothing iterates over it, so
//! its order cannot reach a result.

use hashbrown::HashTable;

#[derive(Clone, Debug, Default)]
pub(super) struct ScratchMap<V>(HashTable<([u64; 3], V)>);

// Folded, since the table uses both the lowest and the highest bits.
#[inline]
pub(super) fn hash(key: [u64; 3]) -> u64 {
    key.into_iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

impl<V> ScratchMap<V> {
    #[inline]
    pub(super) fn get(&self, key: [u64; 3]) -> Option<&V> {
        self.0.find(hash(key), |entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// The key's value, which is this one if it had none.
    pub(super) fn or_insert(&mut self, key: [u64; 3], value: V) -> &mut V {
        let entry = self.0.entry(hash(key), |entry| entry.0 == key, |entry| hash(entry.0));
        &mut entry.or_insert((key, value)).into_mut().1
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl ScratchMap<usize> {
    /// Lowers a key's count by one, and removes the key at zero.
    pub(super) fn count_down(&mut self, key: [u64; 3]) {
        if let Ok(mut entry) = self.0.find_entry(hash(key), |entry| entry.0 == key) {
            entry.get_mut().1 -= 1;
            if entry.get().1 == 0 {
                entry.remove();
            }
        }
    }
}
