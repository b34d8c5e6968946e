//! The candidates that a search hands over.

use super::block::{Block, LANES, SIZE_BITS};

/// The chosen lanes of up to eight blocks, as an iterator over their keys. One loop over them all
/// ends with one mispredicted branch, where a loop for each block would have eight.
pub(crate) struct Batch<'a> {
    labels: [&'a [u32; LANES]; 8],
    lanes: u64,
    len: usize,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) const fn new() -> Self {
        Self { labels: [&[0; LANES]; 8], lanes: 0, len: 0 }
    }

    /// Adds a block's lanes, and hands the batch over if that fills it. `visit` says whether the
    /// search goes on, and so does this.
    #[inline]
    pub(super) fn push(
        &mut self,
        block: &'a Block,
        lanes: u32,
        visit: impl FnOnce(&Self) -> bool,
    ) -> bool {
        self.labels[self.len % 8] = &block.labels;
        self.lanes |= u64::from(lanes) << (self.len * LANES % 64);
        self.len += usize::from(lanes != 0);
        self.len < 8 || self.flush(visit)
    }

    #[inline]
    pub(super) fn flush(&mut self, visit: impl FnOnce(&Self) -> bool) -> bool {
        let goes_on = self.lanes == 0 || visit(self);
        (self.lanes, self.len) = (0, 0);
        goes_on
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.lanes.count_ones() as usize
    }

    #[inline]
    pub(crate) fn keys(&self) -> impl Iterator<Item = u32> {
        super::ones(self.lanes).map(|at| self.labels[at / LANES % 8][at % LANES] >> SIZE_BITS)
    }
}

/// Up to eight keys, as one batch.
#[derive(Default)]
pub(crate) struct ShortList {
    labels: [u32; LANES],
    len: usize,
}

impl ShortList {
    /// Says whether there was room.
    #[inline]
    pub(crate) fn push(&mut self, key: u32) -> bool {
        let Some(label) = self.labels.get_mut(self.len) else { return false };
        (*label, self.len) = (key << SIZE_BITS, self.len + 1);
        true
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch { labels: [&self.labels; 8], lanes: (1 << self.len) - 1, len: 1 }
    }
}
