//! One grid of centres: how points map to cells and cells to buckets, and how those are read.
//!
//! The buckets tile the plane like bricks, so cells that share one lie far apart. A search reads a
//! cell's bucket with no lookup, and the vector test drops what belongs to the other cells.

use alloc::vec::Vec;

use super::block::{Block, Entry, Fill, NONE};
use super::cells::{CELL_BITS, Cells, Tiles};
use super::{Probe, ones};
use crate::math::{Fx, Vec2};

/// Cells of 2^-5 and more number four times the valid range within 32 bits.
pub(super) const SMALLEST_CELL: i64 = 1 << 27;
/// With this many, the cells of a window never share a bucket.
const FEWEST_BUCKETS: usize = 128;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub(super) cell_size: Fx,
    /// Steps per ULP, times 2^64.
    scale: i64,
    /// At least the largest radius, in steps.
    pub(super) reach: i64,
    /// The steps that an entry's size counts in: a power of two.
    pub(super) grain: i64,
    /// The buckets, a power of two, less one.
    mask: usize,
    /// How many buckets on the cell above is.
    stride: i64,
    /// Each bucket's first block, and then the blocks that full buckets go on in. Only the second
    /// block of a bucket, or its only one, has room.
    pub(super) blocks: Vec<Block>,
    pub(super) fills: Vec<Fill>,
    pub(super) tiles: Tiles,
    /// At least the cells in use.
    pub(super) extent: Cells,
    /// The first of a chain of blocks that no bucket uses.
    pub(super) free: usize,
    /// The blocks in use that are not a bucket's first.
    pub(super) spilled: usize,
    pub(super) len: usize,
}

impl Grid {
    /// Empties the grid, and gives it cells of about this many ULP and buckets for `len` entries.
    pub(super) fn reset(&mut self, cell_size: i64, len: usize) {
        self.cell_size = Fx::from_bits(cell_size.max(SMALLEST_CELL));
        self.scale = (u64::MAX / (self.cell_size.to_bits() >> CELL_BITS) as u64) as i64;
        (self.reach, self.grain) = (0, 2);
        self.clear(len);
    }

    /// Empties the grid, keeping its memory, and gives it buckets for `len` entries.
    pub(super) fn clear(&mut self, len: usize) {
        let buckets = (len * 2 / 5).next_power_of_two().max(FEWEST_BUCKETS);
        // Near the root, so that the bricks are square. With these low bits, a row, a column and
        // a diagonal each spread over a quarter of the buckets or more.
        (self.mask, self.stride) = (buckets - 1, (buckets.isqrt() & !7 | 5) as i64);
        (self.extent, self.free, self.spilled, self.len) = (Cells::EMPTY, NONE, 0, 0);
        self.tiles.reset(buckets);
        self.blocks.clear();
        self.fills.clear();
        self.reserve(buckets + buckets / 16);
        self.blocks.resize(buckets, Block::default());
        self.fills.resize(buckets, Fill::default());
    }

    pub(super) fn reserve(&mut self, blocks: usize) {
        self.blocks.reserve_exact(blocks);
        self.fills.reserve_exact(blocks);
    }

    /// Whether it needs more buckets.
    #[inline]
    pub(super) fn is_crowded(&self) -> bool {
        self.len > 4 * self.mask
    }

    /// A length in steps, rounded down: 63 + 46 bits, less 64.
    #[inline(always)]
    pub(super) fn steps(&self, length: Fx) -> i64 {
        ((length.wide() * i128::from(self.scale)) >> 64) as i64
    }

    #[inline(always)]
    pub(super) fn locate(&self, point: Vec2) -> [i64; 2] {
        [self.steps(point.x), self.steps(point.y)]
    }

    /// How much farther than its radius a probe must look, in steps, to find every centre.
    #[inline(always)]
    pub(super) fn reach(&self, probe: &Probe) -> i64 {
        self.reach & -i64::from(probe.sized)
    }

    /// The grain, or zero for a probe that takes entries as points.
    #[inline(always)]
    pub(super) fn grain(&self, probe: &Probe) -> i64 {
        self.grain & -i64::from(probe.sized)
    }

    /// The number of the first block of a cell's bucket.
    #[inline(always)]
    pub(super) fn bucket(&self, [x, y]: [i64; 2]) -> usize {
        (x + y * self.stride) as usize & self.mask
    }

    #[inline(always)]
    pub(super) fn block(&self, number: usize) -> (&Block, Fill) {
        // The slice lets one bounds check serve both.
        (&self.blocks[..self.fills.len()][number], self.fills[number])
    }

    /// Visits a block and those that come after it.
    #[inline(always)]
    pub(super) fn chain<'a>(&'a self, mut number: usize, mut visit: impl FnMut(&'a Block, Fill)) {
        loop {
            let (block, fill) = self.block(number);
            visit(block, fill);
            number = fill.next();
            if number == NONE {
                return;
            }
        }
    }

    /// The blocks that have entries.
    #[inline]
    pub(super) fn filled(&self) -> impl Iterator<Item = (&Block, Fill)> {
        self.blocks.iter().zip(self.fills.iter().copied()).filter(|(_, fill)| fill.len() > 0)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.filled().flat_map(|(block, fill)| (0..fill.len()).map(|lane| block.get(lane)))
    }

    /// Whether a scan of the blocks is less work than a look at each part of these cells.
    #[inline(always)]
    pub(super) fn takes_scan(&self, cells: Cells) -> bool {
        cells.windows() > self.len as u64 / 8 + 4
    }

    /// Visits at least the blocks of some cells.
    #[inline(always)]
    pub(super) fn blocks_in<'a>(&'a self, cells: Cells, mut visit: impl FnMut(&'a Block, Fill)) {
        if ((cells.high[0] - cells.low[0]) | (cells.high[1] - cells.low[1])) as u64 >= 8 {
            return self.blocks_in_many(cells.and(self.extent), &mut visit);
        }
        let corner = self.bucket(cells.low);
        for at in self.used_in_window(cells) {
            self.chain((corner + at % 8 + at / 8 * self.stride as usize) & self.mask, &mut visit);
        }
    }

    #[inline(never)]
    fn blocks_in_many<'a>(&'a self, cells: Cells, mut visit: impl FnMut(&'a Block, Fill)) {
        if self.takes_scan(cells) {
            return self.filled().for_each(|(block, fill)| visit(block, fill));
        }
        self.used_in(cells, |cell| self.chain(self.bucket(cell), &mut visit));
    }

    /// Visits at least those of some cells that are in use.
    #[inline(always)]
    pub(super) fn used_in(&self, cells: Cells, mut visit: impl FnMut([i64; 2])) {
        if cells.is_empty() {
            return;
        }
        for y in (cells.low[1]..cells.high[1] + 1).step_by(8) {
            for x in (cells.low[0]..cells.high[0] + 1).step_by(8) {
                for at in self.used_in_window(Cells { low: [x, y], ..cells }) {
                    visit([x + at as i64 % 8, y + at as i64 / 8]);
                }
            }
        }
    }

    /// The same for up to eight by eight cells from the low corner, as row times eight plus column.
    #[inline(always)]
    fn used_in_window(&self, cells: Cells) -> impl Iterator<Item = usize> {
        ones(self.tiles.window(cells.low) & cells.window_mask())
    }
}
