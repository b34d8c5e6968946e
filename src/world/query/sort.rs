//! Sorting hits. Most queries find a handful, where a comparison sort spends its time on
//! mispredicted branches; counting each one's rank with vector instructions has none.

use alloc::vec::Vec;

use wide::i32x4;

use crate::id::UnitId;
use crate::world::Slot;

/// A hit, as it is sorted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    /// A signed square of a distance, or a sweep's time.
    pub(crate) key: i128,
    pub(crate) id: UnitId,
    pub(crate) slot: Slot,
    /// For a sweep, the index of its details.
    pub(in crate::world) detail: u32,
}

impl Found {
    /// For a sweep, that of its contact.
    #[inline]
    pub(crate) fn time(&self) -> crate::math::Fx {
        crate::math::Fx::from_wide(self.key)
    }
}

/// Room for sorting.
#[derive(Clone, Default)]
pub(in crate::world) struct Spare {
    found: Vec<Found>,
    /// For each hit, the leading bits of its key above its index.
    words: Vec<u64>,
}

const MOST_BY_RANK: usize = 60;

/// Sorts two or more hits by `key` and then id, and drops any unit that is there twice. It may
/// drop those after the first `wanted` too.
#[inline]
pub(in crate::world) fn sort(
    found: &mut Vec<Found>,
    spare: &mut Spare,
    wanted: usize,
    key: impl Fn(&Found) -> i128 + Copy,
) {
    // All at once, so that it grows only when the hits have.
    if spare.found.len() < found.capacity() {
        let room = found.capacity().max(MOST_BY_RANK);
        spare.found.resize(room, found[0]);
        spare.words.resize(room, 0);
    }
    let is_done = match found.len() {
        2..=16 => by_rank::<4>(found, &mut spare.found, key),
        17..=32 => by_rank::<8>(found, &mut spare.found, key),
        33..=MOST_BY_RANK => by_rank::<{ MOST_BY_RANK / 4 }>(found, &mut spare.found, key),
        _ => false,
    };
    if is_done {
        return;
    }
    let order = |found: &Found| (key(found), found.id);
    if wanted < found.len() / 2 {
        let (first, ..) = found.select_nth_unstable_by_key(wanted, order);
        first.sort_unstable_by_key(order);
        if first.windows(2).all(|pair| pair[0].id != pair[1].id) {
            return found.truncate(wanted);
        }
    }
    by_words(found, spare, key);
    found.dedup_by_key(|found| found.id);
}

/// Sorts words that stand for the hits, which compare and move far faster, and then any ties.
fn by_words(found: &mut [Found], spare: &mut Spare, key: impl Fn(&Found) -> i128) {
    let (len, first) = (found.len(), key(&found[0]));
    let varied = found.iter().fold(0, |varied, found| varied | key(found) ^ first);
    let (dropped, words) = (96_u32.saturating_sub(varied.leading_zeros()), &mut spare.words[..len]);
    for ((word, found), index) in words.iter_mut().zip(found.iter()).zip(0..) {
        // With its sign flipped, a key's bits are in its order.
        *word = (((key(found) ^ i128::MIN) >> dropped) as u64) << 32 | index;
    }
    words.sort_unstable();
    spare.found[..len].copy_from_slice(found);
    for (found, &word) in found.iter_mut().zip(words.iter()) {
        *found = spare.found[word as u32 as usize];
    }
    let ties = found.chunk_by_mut(|a, b| (key(a) ^ key(b)) >> dropped == 0);
    for tied in ties.filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|found| (key(found), found.id));
    }
}

/// Sorts by the first 31 bits in which the keys vary, if that parts them all, and says whether it did.
#[inline]
fn by_rank<const VECTORS: usize>(
    found: &mut [Found],
    spare: &mut [Found],
    key: impl Fn(&Found) -> i128,
) -> bool {
    let spare = &mut spare[..found.len()];
    let (first, mut parts) = (key(&found[0]), [[i32::MAX; 4]; VECTORS]);
    let mut take_parts = |dropped: u32| {
        let mut varied = 0;
        for ((part, found), copy) in
            parts.as_flattened_mut().iter_mut().zip(&*found).zip(&mut *spare)
        {
            let key = key(found);
            *copy = *found;
            // With its sign flipped, a key's bits are in its order.
            *part = ((key ^ i128::MIN) >> dropped) as i32 & i32::MAX;
            varied |= key ^ first;
        }
        varied
    };
    let varied = take_parts(0);
    if varied >> 31 != 0 {
        take_parts(97 - varied.leading_zeros());
    }
    let (vectors, mut taken) = (parts.map(i32x4::from), 0_u64);
    for (&part, copy) in parts.as_flattened().iter().zip(&*spare) {
        let below = vectors.map(|vector| i32x4::splat(part).simd_gt(vector));
        let rank = below.into_iter().fold(i32x4::ZERO, |sum, is| sum - is).reduce_add() as usize;
        found[rank] = *copy;
        taken |= 1 << rank;
    }
    let all_differ = taken == (1 << found.len()) - 1;
    if !all_differ {
        found.copy_from_slice(spare);
    }
    all_differ
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn the_first_hits_are_in_order_and_distinct_however_many_are_wanted() {
        let mut rng = Rng::new(1);
        for case in 0..600 {
            let (len, wanted) = (rng.int(2..=200), rng.int(0..=40) as usize);
            let hit = |id: i64| Found {
                key: (i128::from(id * 7919 % 101 - 50) << (case % 110)) + i128::from(id % 3),
                id: UnitId::new(id as u64),
                slot: 0,
                detail: 0,
            };
            let mut found: Vec<_> = (0..len).map(|_| hit(rng.int(0..=50 << (case % 9)))).collect();
            let all: BTreeSet<_> = found.iter().map(|found| (found.key, found.id)).collect();
            sort(&mut found, &mut Spare::default(), wanted, |found| found.key);
            let first = found.iter().take(wanted).map(|found| (found.key, found.id));
            assert!(first.eq(all.into_iter().take(wanted)));
        }
    }
}
