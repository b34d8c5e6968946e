//! Picking some members or links out of many, 64 at a time.
//!
//! Which ones a step concerns is as good as random, and a wrong guess of the processor costs more
//! than most tests. So the tests make bits, without a branch, and a loop takes the bits that are set.

use alloc::vec::Vec;

use wide::bytemuck::cast_ref;
use wide::i8x16;

use crate::broad::ones;

pub(super) const BATCH: usize = 64;

/// A bit for each of 1 to 64 tests. They are made in order, which the processor reads ahead for.
#[inline(always)]
pub(super) fn bits(tests: impl ExactSizeIterator<Item = bool>) -> u64 {
    let spare = BATCH - tests.len();
    tests.fold(0, |bits: u64, is_set| 2 * bits + u64::from(is_set)).reverse_bits() >> spare
}

/// A list in batches, each with the index of its start.
#[inline(always)]
pub(super) fn batches<T>(items: &mut [T]) -> impl Iterator<Item = (usize, &mut [T])> {
    items.chunks_mut(BATCH).enumerate().map(|(number, batch)| (number * BATCH, batch))
}

/// A set of places, as a byte for each, which is quicker to set than a bit.
#[derive(Clone, Debug, Default)]
pub(super) struct Places(Vec<[i8; BATCH]>);

impl Places {
    /// Makes it empty, for so many members.
    pub(super) fn reset(&mut self, members: usize) {
        self.0.clear();
        self.0.resize(members.div_ceil(BATCH), [0; BATCH]);
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, place: usize) {
        self.0.as_flattened_mut()[place] = 1;
    }

    #[inline(always)]
    pub(super) fn insert_if(&mut self, place: usize, is_in: bool) {
        self.0.as_flattened_mut()[place] |= i8::from(is_in);
    }

    #[inline(always)]
    pub(super) fn contains(&self, place: usize) -> bool {
        self.0.as_flattened()[place] != 0
    }

    /// A bit for each place of the batch that starts at `first`.
    #[inline(always)]
    pub(super) fn batch(&self, first: usize) -> u64 {
        let parts = cast_ref::<_, [[i8; 16]; 4]>(&self.0[first / BATCH]).iter();
        parts.rfold(0, |bits, &part| {
            bits << 16 | u64::from(i8x16::from(part).simd_gt(i8x16::ZERO).to_bitmask())
        })
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        let firsts = (0..self.0.len()).map(|number| number * BATCH);
        firsts.flat_map(|first| ones(self.batch(first)).map(move |at| first + at))
    }
}
