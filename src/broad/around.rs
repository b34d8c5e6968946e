//! The two by two cells around a point, which most often hold the entry nearest to it.

use wide::i16x8;

use super::block::{Block, Fill, LANES, NONE, SQUARE_BITS, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::grid::Grid;
use super::only_one;
use crate::math::{Fx, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    /// In steps.
    centre: [i64; 2],
    /// Each cell's first block.
    pub(super) blocks: [(&'a Block, Fill); 4],
}

/// The entries that are nearest to the centre. Squares are of steps.
pub(super) struct Front {
    /// Eight bits for each block.
    pub(super) lanes: u32,
    /// No entry's square is below this,
    pub(super) least: i64,
    /// and none but those of the lanes is below this.
    pub(super) cut: i64,
}

impl<'a> Around<'a> {
    #[inline(always)]
    pub(super) fn cells(centre: [i64; 2]) -> Cells {
        let low = centre.map(|at| (at - CELL_STEPS / 2) >> CELL_BITS);
        Cells { low, high: low.map(|at| at + 1) }
    }

    #[inline(always)]
    pub(super) fn new(grid: &'a Grid, centre: [i64; 2]) -> Self {
        let [x, y] = Self::cells(centre).low;
        let first = |cell: [i64; 2]| grid.block(grid.bucket(cell));
        let blocks = [first([x, y]), first([x + 1, y]), first([x, y + 1]), first([x + 1, y + 1])];
        Self { centre, blocks }
    }

    /// Whether any cell has more than its first block.
    #[inline(always)]
    pub(super) fn has_more(&self) -> bool {
        self.blocks.iter().fold(NONE, |more, (_, fill)| more | fill.next()) != NONE
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.iter().fold(0, |any, (_, fill)| any | fill.len()) == 0
    }

    /// The steps from the centre to the nearest edge of the four cells: at least half a cell.
    #[inline(always)]
    pub(super) fn inset(&self) -> i64 {
        let [x, y] = self.centre.map(|at| at & (CELL_STEPS - 1));
        let to_edge = |at: i64| at.max(CELL_STEPS - 1 - at);
        to_edge(x).min(to_edge(y))
    }

    /// The nearest entry, and all whose squares are less than a part in `2^spread` above its own.
    /// A spread of up to 6 takes in every entry that only rounding can have put behind it.
    #[inline(always)]
    pub(super) fn front(&self, spread: u32) -> Front {
        let [x, y] = self.centre;
        let ([a, b, c, d], centre) = (self.blocks, pairs(x, y));
        let squares = [
            a.0.squares(a.1, centre),
            b.0.squares(b.1, centre),
            c.0.squares(c.1, centre),
            d.0.squares(d.1, centre),
        ];
        let least = squares[0].min(squares[1]).min(squares[2].min(squares[3])).reduce_min();
        // Two distances are each off by under √2 steps, which adds 1.42√least + 2 to a square here.
        let cut = (i32::from(least) + i32::from(least >> spread) + 36).min(i16::MAX.into()) as i16;
        let near = |i: usize| i16x8::splat(cut).simd_gt(squares[i]).to_bitmask() << (i * LANES);
        Front {
            lanes: near(0) | near(1) | near(2) | near(3),
            least: i64::from(least) << SQUARE_BITS,
            cut: i64::from(cut) << SQUARE_BITS,
        }
    }
}

impl Grid {
    /// See [`Index::closest`](super::Index::closest).
    #[inline(always)]
    pub(super) fn closest(&self, point: Vec2) -> Option<(u32, Fx)> {
        let around = Around::new(self, self.locate(point));
        if around.is_empty() | around.has_more() {
            return None;
        }
        let Front { lanes, cut, .. } = around.front(6);
        let at = only_one(lanes.into()).filter(|_| cut <= around.inset().pow(2))?;
        Some((around.blocks[at / LANES % 4].0.get(at % LANES).key(), self.cell_size))
    }
}
