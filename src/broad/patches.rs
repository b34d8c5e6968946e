//! A fine map of the ground that walls cover, which tells in a few steps that a small area has none.

use alloc::vec::Vec;

use wide::u16x8;

use super::cells::Cells;
use crate::prefetch::prefetch_at;

/// By their number less one, so many rows.
const ROWS: [[u16; 8]; 8] = {
    let (mut rows, mut at) = ([[0; 8]; 8], 0);
    while at < 64 {
        rows[at / 8][at % 8] = if at % 8 <= at / 8 { u16::MAX } else { 0 };
        at += 1;
    }
    rows
};

/// A bit for each patch. A word has sixteen of a row, from a multiple of eight on, so each is in two
/// and any eight are in one. The next word has those above. The map wraps around.
#[derive(Clone, Debug, Default)]
pub(super) struct Patches {
    /// The first eight come again at the end.
    words: Vec<u16>,
    /// The others, a power of two, less one.
    mask: usize,
    /// How many words on the eight patches to the right are.
    stride: i64,
}

impl Patches {
    /// Clears it, and gives it so many squares of eight by eight: a power of two.
    pub(super) fn reset(&mut self, squares: usize) {
        (self.mask, self.stride) = (8 * squares - 1, 8 * (squares.isqrt() as i64 | 5));
        self.words.clear();
        self.words.resize(8 * squares + 8, 0);
    }

    #[inline(always)]
    fn word_of(&self, [x, y]: [i64; 2]) -> usize {
        ((x >> 3) * self.stride + y) as usize & self.mask
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, patch: [i64; 2]) {
        prefetch_at(&self.words, self.word_of(patch));
    }

    pub(super) fn cover(&mut self, patches: Cells) {
        let [low, high] = [patches.low, patches.high].map(|corner| corner.map(|at| at >> 3));
        Cells { low, high }.iter().for_each(|square| self.cover_in(square, patches));
    }

    /// Covers those of some patches that lie in one square of eight by eight.
    fn cover_in(&mut self, square: [i64; 2], patches: Cells) {
        let corner @ [x, y] = square.map(|at| at << 3);
        let rows = patches.mask_from(corner).to_le_bytes();
        for (first, shift) in [(self.word_of(corner), 0), (self.word_of([x - 8, y]), 8)] {
            for first in [first].into_iter().chain((first == 0).then_some(self.mask + 1)) {
                let words = self.words[first..].iter_mut();
                words.zip(rows).for_each(|(word, row)| *word |= u16::from(row) << shift);
            }
        }
    }

    /// True only if none of some patches is covered. They must fit a window.
    #[inline(always)]
    pub(super) fn are_open(&self, patches: Cells) -> bool {
        let Cells { low, high } = patches;
        let rows = self.words.get(self.word_of(low)..).and_then(<[u16]>::first_chunk);
        rows.is_some_and(|&rows| {
            let columns = ((2 << (high[0] - low[0])) - 1) << (low[0] & 7);
            let wanted = u16x8::from(ROWS[(high[1] - low[1]) as usize % 8]) & u16x8::splat(columns);
            u16x8::from(rows) & wanted == u16x8::ZERO
        })
    }
}
