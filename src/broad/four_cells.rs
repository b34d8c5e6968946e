//! The two by two cells around a point, which most often hold the entry nearest to it.

use wide::i16x8;

use super::block::{Block, Fill, LANES, NONE, SQUARE_BITS, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::grid::Grid;

#[derive(Clone, Copy)]
pub(super) struct FourCells<'a> {
    /// In steps.
    centre: [i64; 2],
    /// Each cell's first block.
    pub(super) blocks: [(&'a Block, Fill); 4],
}

/// The squared distances of the entries in those blocks that have not been taken yet.
pub(super) struct Queue([i16x8; 4]);

impl<'a> FourCells<'a> {
    #[inline]
    pub(super) fn cells(centre: [i64; 2]) -> Cells {
        let low = centre.map(|at| (at - CELL_STEPS / 2) >> CELL_BITS);
        Cells { low, high: low.map(|at| at + 1) }
    }

    #[inline]
    pub(super) fn new(grid: &'a Grid, centre: [i64; 2]) -> Self {
        let [x, y] = Self::cells(centre).low;
        let first = |cell: [i64; 2]| grid.block(grid.bucket(cell));
        let blocks = [first([x, y]), first([x + 1, y]), first([x, y + 1]), first([x + 1, y + 1])];
        Self { centre, blocks }
    }

    /// Whether any cell has more than its first block.
    #[inline]
    pub(super) fn has_more(&self) -> bool {
        self.blocks.iter().fold(NONE, |more, (_, fill)| more | fill.next()) != NONE
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.iter().fold(0, |any, (_, fill)| any | fill.len()) == 0
    }

    /// The steps from the centre to the nearest edge of the four cells: at least half a cell.
    #[inline]
    pub(super) fn inset(&self) -> i64 {
        let [x, y] = self.centre.map(|at| at & (CELL_STEPS - 1));
        let to_edge = |at: i64| at.max(CELL_STEPS - 1 - at);
        to_edge(x).min(to_edge(y))
    }

    #[inline]
    pub(super) fn queue(&self) -> Queue {
        let ([a, b, c, d], centre) = (self.blocks, pairs(self.centre[0], self.centre[1]));
        let squares = |(block, fill): (&Block, Fill)| block.squares(fill, centre);
        Queue([squares(a), squares(b), squares(c), squares(d)])
    }

    /// The key in one of the lanes that a [`Queue`] gives.
    #[inline]
    pub(super) fn key(&self, lane: usize) -> u32 {
        self.blocks[lane / LANES % 4].0.get(lane % LANES).key()
    }
}

impl Queue {
    /// Takes out the nearest entries, if they are within `width` steps. Gives their lanes, eight
    /// bits for each block.
    #[inline]
    pub(super) fn take(&mut self, width: i64) -> u32 {
        // No entry of the four cells is this far away, and the square of this is below i16::MAX.
        const BEYOND: i64 = 5 * CELL_STEPS / 2;
        let [a, b, c, d] = self.0;
        let least = a.min(b).min(c.min(d)).reduce_min();
        if i64::from(least) > width.min(BEYOND).pow(2) >> SQUARE_BITS {
            return 0;
        }
        let mut lanes = 0;
        for (i, squares) in self.0.iter_mut().enumerate() {
            let is_least = squares.simd_eq(i16x8::splat(least));
            lanes |= is_least.to_bitmask() << (i * LANES);
            *squares |= is_least & i16x8::splat(i16::MAX);
        }
        lanes
    }
}
