//! Sorting hits. Most queries find a handful, where a comparison sort spends its time on
//! mispredicted branches; counting each one's rank with vector instructions has none.

use alloc::vec::Vec;

use wide::i32x4;

use super::hits::Found;

const MOST_BY_RANK: usize = 48;

/// Sorts two or more hits by `key` and then id, and drops any unit that is there twice.
#[inline(always)]
pub(super) fn sort(
    found: &mut Vec<Found>,
    spare: &mut Vec<Found>,
    key: impl Fn(&Found) -> i128 + Copy,
) {
    // All at once, so that a buffer which has sorted anything never needs more.
    spare.resize(MOST_BY_RANK, found[0]);
    let is_done = match found.len() {
        3..=16 => by_rank::<4>(found, spare, key),
        17..=MOST_BY_RANK => by_rank::<{ MOST_BY_RANK / 4 }>(found, spare, key),
        _ => false,
    };
    if !is_done {
        found.sort_unstable_by_key(|found| (key(found), found.id));
        found.dedup_by_key(|found| found.id);
    }
}

/// Sorts by the leading 30 bits of the keys, if those all differ, and says whether it did.
#[inline(always)]
fn by_rank<const VECTORS: usize>(
    found: &mut [Found],
    spare: &mut [Found],
    key: impl Fn(&Found) -> i128,
) -> bool {
    let all_bits = found.iter().fold(0, |bits, found| bits | key(found).unsigned_abs());
    let dropped = (128 - all_bits.leading_zeros()).saturating_sub(30);
    let mut leading = [[0; 4]; VECTORS];
    for (leading, found) in leading.as_flattened_mut().iter_mut().zip(found.iter()) {
        *leading = (key(found) >> dropped) as i32;
    }
    let (vectors, mut ranks) = (leading.map(i32x4::from), [i32x4::ZERO; VECTORS]);
    for &other in &leading.as_flattened()[..found.len()] {
        for (rank, vector) in ranks.iter_mut().zip(vectors) {
            *rank -= vector.simd_gt(i32x4::splat(other));
        }
    }
    let mut taken = 0_u64;
    for (&rank, found) in ranks.map(i32x4::to_array).as_flattened().iter().zip(found.iter()) {
        spare[rank as usize] = *found;
        taken |= 1 << rank;
    }
    let len = found.len();
    let all_differ = taken == (1 << len) - 1;
    if all_differ {
        found.copy_from_slice(&spare[..len]);
    }
    all_differ
}
