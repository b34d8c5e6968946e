//! The search for entries that touch a circle.

use wide::i16x8;

use super::block::{Block, Circle, LANES, pairs};
use super::grid::{Cells, Grid};
use super::{Probe, ones};
use crate::shape::Bounds;

/// Steps added to a radius: one for its own rounding, and over √2 for that of two centres.
pub(super) const MARGIN: i64 = 3;
/// The widest search, in steps, whose offsets and squares fit the 16-bit test. A wider one takes
/// whole cells, which are then small beside it.
pub(super) const WIDEST: i64 = 22_000;

impl Circle {
    #[inline]
    pub(super) fn new([x, y]: [i64; 2], radius: i64, sized: bool) -> Self {
        Self {
            centre: pairs(x, y),
            radius: pairs(radius, 0),
            sized: i16x8::splat(-i16::from(sized)),
        }
    }
}

/// The chosen lanes of up to eight blocks. One loop over them all ends with one mispredicted
/// branch, where a loop for each block would have eight.
pub(super) struct Batch<'a> {
    blocks: [&'a Block; 8],
    lanes: u64,
    len: usize,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn new(grid: &'a Grid) -> Self {
        Self { blocks: [&grid.blocks[0]; 8], lanes: 0, len: 0 }
    }

    #[inline]
    pub(super) fn push(&mut self, block: &'a Block, lanes: u32, visit: impl FnMut(u32)) {
        self.blocks[self.len % 8] = block;
        self.lanes |= u64::from(lanes) << (self.len * LANES);
        self.len += usize::from(lanes != 0);
        if self.len == 8 {
            self.flush(visit);
        }
    }

    #[inline]
    pub(super) fn flush(&mut self, mut visit: impl FnMut(u32)) {
        for at in ones(self.lanes) {
            visit(self.blocks[at / LANES % 8].keys[at % LANES]);
        }
        (self.lanes, self.len) = (0, 0);
    }
}

impl Grid {
    #[inline]
    pub(super) fn within(&self, probe: &Probe, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        let (centre, radius, reach) =
            (self.locate(probe.centre), self.steps(probe.radius) + MARGIN, self.reach(probe));
        let cells = Cells::covering(self.locate(bounds.min()), self.locate(bounds.max()), reach)
            .and(self.extent);
        let circle = Circle::new(centre, radius, probe.sized);
        // A wrapped offset belongs to an entry beyond the circle, so it can only add a candidate.
        let everything = if radius + reach > WIDEST { u32::MAX } else { 0 };
        let mut batch = Batch::new(self);
        self.blocks_in(cells, |block| {
            batch.push(block, block.touching(&circle) | everything & block.used(), &mut *visit);
        });
        batch.flush(visit);
    }
}
