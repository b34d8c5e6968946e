//! The cells in use as a short list of rectangles, where they lie in a few camps that each fit an
//! [area](super::distant). A search then needs no tree to find the nearest, and no camp is split.

use alloc::vec::Vec;

use super::cells::Cells;

/// A power of two.
pub(super) const MOST_CAMPS: usize = 16;
/// Cells that are at most so far apart on each axis are in one camp, so all of a region's are.
const NEAR: i64 = 7;

#[derive(Clone, Debug, Default)]
pub(super) struct Camps {
    list: Vec<Cells>,
    /// Whether they were too many or too wide.
    has_failed: bool,
}

impl Camps {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.list.reserve_exact(MOST_CAMPS);
        self.has_failed = false;
    }

    #[inline]
    pub(super) fn all(&self) -> Option<&[Cells]> {
        (!self.has_failed).then_some(&self.list)
    }

    /// Widens a camp or adds one, and merges any that it then comes near.
    #[inline]
    pub(super) fn include(&mut self, cell: [i64; 2]) {
        if self.has_failed || self.list.iter().any(|camp| camp.contains(cell)) {
            return;
        }
        let mut new = Cells { low: cell, high: cell };
        while let Some(near) = self.list.iter().position(|&camp| are_near(camp, new)) {
            let Cells { low, high } = self.list.swap_remove(near);
            new.include(low);
            new.include(high);
        }
        self.has_failed = self.list.len() == MOST_CAMPS || !new.fits_area();
        if !self.has_failed {
            self.list.push(new);
        }
    }
}

#[inline]
fn are_near(a: Cells, b: Cells) -> bool {
    let Cells { low, high } = a.and(b);
    (low[0] - high[0]).max(low[1] - high[1]) <= NEAR
}
