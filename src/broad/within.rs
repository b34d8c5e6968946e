//! The search for entries that touch a circle or a rectangle.

use alloc::vec::Vec;

use super::block::{Circle, LANES, Rectangle, SIZE_BITS};
use super::cells::Cells;
use super::grid::Grid;
use super::{Batch, Probe};
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;

/// Steps added to a radius: one for its own rounding, and over √2 for that of two centres.
pub(super) const MARGIN: i64 = 3;
/// The widest search, in steps, whose offsets and squares fit the 16-bit test. A wider one takes
/// whole buckets, which are then small beside it.
pub(super) const WIDEST: i64 = 22_000;

impl Grid {
    #[inline]
    pub(super) fn prefetch(&self, bounds: Bounds) {
        let cells =
            Cells::covering(self.locate(bounds.min()), self.locate(bounds.max()), self.reach);
        for bucket in self.buckets(cells.low, self.used_in(cells).unwrap_or(0)) {
            prefetch_at(&self.blocks, bucket);
            prefetch_at(&self.fills, bucket);
        }
    }

    /// See [`Index::list`](super::Index::list). It is for long lists, and has no branch on an entry.
    pub(super) fn list(&self, bounds: Bounds, most: usize, keys: &mut Vec<u32>) -> bool {
        let (low, high) = (self.locate(bounds.min()), self.locate(bounds.max()));
        let (cells, area) =
            (Cells::covering(low, high, self.reach), Rectangle::new(low, high, self.reach));
        self.lanes_in(
            &cells,
            self.used_in(cells),
            #[inline(always)]
            |block, lanes| {
                let (lanes, first) = (block.inside(&area) & lanes, keys.len());
                keys.extend([0; LANES]);
                let (room, mut len) = (&mut keys[first..][..LANES], 0);
                for (lane, label) in block.labels.into_iter().enumerate() {
                    room[len % LANES] = label >> SIZE_BITS;
                    len += lanes as usize >> lane & 1;
                }
                keys.truncate(first + len);
                first + len <= most
            },
        )
    }

    #[inline(always)]
    pub(crate) fn within(
        &self,
        probe: &Probe,
        bounds: &Bounds,
        visit: &mut dyn FnMut(&Batch<'_>) -> bool,
    ) -> bool {
        let (radius, reach) = (self.steps(probe.radius) + MARGIN, self.reach(probe));
        let cells = Cells::covering(self.locate(bounds.min()), self.locate(bounds.max()), reach);
        let used = self.used_in(cells);
        if used == Some(0) {
            return true;
        }
        let circle = Circle::new(self.locate(probe.centre), radius, self.grain(probe));
        let everything = if radius + reach > WIDEST { u32::MAX } else { 0 };
        let mut batch = Batch::new();
        let goes_on = self.lanes_in(&cells, used, |block, lanes| {
            batch.push(block, (block.touching(&circle) | everything) & lanes, |full| visit(full))
        });
        goes_on && batch.flush(|rest| visit(rest))
    }
}
