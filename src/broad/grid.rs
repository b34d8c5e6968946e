//! One grid of centres: how points map to cells and cells to buckets, and how those are read.
//!
//! The buckets tile the plane like bricks, so cells that share one lie far apart. A search reads a
//! cell's bucket with no lookup, and the vector test drops what belongs to the other cells.

use alloc::vec::Vec;

use super::block::{Block, Circle, Entry, Fill, NONE};
use super::cells::{CELL_BITS, Cells, Tiles, Window};
use super::regions::Regions;
use super::{Probe, ones};
use crate::math::{Fx, Vec2, wide_product};
use crate::shape::Bounds;

/// Cells of 2^-5 and more number four times the valid range within 32 bits.
pub(super) const SMALLEST_CELL: i64 = 1 << 27;
/// With this many, the cells of a window never share a bucket.
const FEWEST_BUCKETS: usize = 128;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub(crate) cell_size: Fx,
    /// Steps per ULP, times 2^64.
    scale: i64,
    /// At least the largest radius, in steps.
    pub(super) reach: i64,
    /// At least the largest [slack](super::Disc::slack), in steps.
    pub(super) slack: i64,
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
    pub(super) regions: Regions,
    /// At least the cells in use,
    pub(super) extent: Cells,
    /// and the ground that their entries can cover.
    pub(super) ground: Option<Bounds>,
    /// The extent, if most of it is in use, or else no cells. A search there reads no tiles.
    pub(super) dense: Cells,
    /// The first of a chain of blocks that no bucket uses.
    pub(super) free: usize,
    /// The blocks in use that are not a bucket's first.
    pub(super) spilled: usize,
    pub(super) len: usize,
}

fn buckets_for(len: usize) -> usize {
    (len * 3 / 5).next_power_of_two().max(FEWEST_BUCKETS)
}

impl Grid {
    /// Empties the grid, and gives it cells of about this many ULP and buckets for `len` entries.
    pub(super) fn reset(&mut self, cell_size: i64, len: usize) {
        self.cell_size = Fx::from_bits(cell_size.max(SMALLEST_CELL));
        self.scale = (u64::MAX / (self.cell_size.to_bits() >> CELL_BITS) as u64) as i64;
        (self.reach, self.slack, self.grain) = (0, 0, 2);
        self.clear(len);
    }

    /// Empties the grid, keeping its memory, and gives it buckets for `len` entries.
    pub(super) fn clear(&mut self, len: usize) {
        let buckets = buckets_for(len);
        // Near the root, so that the bricks are square. With these low bits, a row, a column and
        // a diagonal each spread over a quarter of the buckets or more.
        (self.mask, self.stride) = (buckets - 1, (buckets.isqrt() & !7 | 5) as i64);
        (self.extent, self.free, self.spilled, self.len) = (Cells::EMPTY, NONE, 0, 0);
        self.dense = Cells::EMPTY;
        self.tiles.reset(buckets);
        self.regions.clear();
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

    /// Whether it has about the buckets that it would be given now.
    pub(super) fn is_well_sized(&self) -> bool {
        (buckets_for(self.len * 7 / 8)..=buckets_for(self.len * 2)).contains(&(self.mask + 1))
    }

    /// Must follow each change of the extent or the reach.
    #[cold]
    pub(super) fn measure_ground(&mut self) {
        // The inverse of `steps`, with a cell to spare for rounding: 42 + 64 bits.
        let length = |cell: i64, reach: i64| {
            let steps = i128::from((cell << CELL_BITS) + reach);
            Fx::from_bits(((steps << 64) / i128::from(self.scale)).clamp(-1 << 62, 1 << 62) as i64)
        };
        let [left, bottom] = self.extent.low.map(|at| length(at - 1, -self.reach));
        let [right, top] = self.extent.high.map(|at| length(at + 2, self.reach));
        self.ground = Some(Bounds::between(Vec2::new(left, bottom), Vec2::new(right, top)));
    }

    /// A length in steps, rounded down: 63 + 46 bits, less 64.
    #[inline]
    pub(super) fn steps(&self, length: Fx) -> i64 {
        (wide_product(length.to_bits(), self.scale) >> 64) as i64
    }

    #[inline]
    pub(super) fn locate(&self, point: Vec2) -> [i64; 2] {
        [self.steps(point.x), self.steps(point.y)]
    }

    /// How much farther than its radius a probe must look, in steps, to find every centre.
    #[inline]
    pub(super) fn reach(&self, probe: &Probe) -> i64 {
        self.reach & -i64::from(probe.sized)
    }

    /// The grain, or zero for a probe that takes entries as points.
    #[inline]
    pub(super) fn grain(&self, probe: &Probe) -> i64 {
        self.grain & -i64::from(probe.sized)
    }

    /// The number of the first block of a cell's bucket.
    #[inline]
    pub(super) fn bucket(&self, [x, y]: [i64; 2]) -> usize {
        (x + y * self.stride) as usize & self.mask
    }

    /// The buckets of some cells of the window at a corner.
    #[inline]
    pub(super) fn buckets(&self, corner: [i64; 2], cells: u64) -> impl Iterator<Item = usize> {
        let corner = self.bucket(corner);
        ones(cells).map(move |at| (corner + at % 8 + at / 8 * self.stride as usize) & self.mask)
    }

    #[inline]
    pub(super) fn block(&self, number: usize) -> (&Block, Fill) {
        // The slice lets one bounds check serve both.
        (&self.blocks[..self.fills.len()][number], self.fills[number])
    }

    /// The first block of a cell's bucket. Several of these share their bounds checks.
    #[inline(always)]
    pub(super) fn first_block(&self, cell: [i64; 2]) -> (&Block, Fill) {
        let bucket = self.bucket(cell);
        (&self.blocks[..=self.mask][bucket], self.fills[..=self.mask][bucket])
    }

    /// Visits a block and those that come after it, while `visit` says to go on. So does this.
    #[inline]
    pub(super) fn chain<'a>(
        &'a self,
        mut number: usize,
        mut visit: impl FnMut(&'a Block, Fill) -> bool,
    ) -> bool {
        loop {
            let (block, fill) = self.block(number);
            if !visit(block, fill) {
                return false;
            }
            number = fill.next();
            if number == NONE {
                return true;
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

    /// Visits at least the entries of some cells, as lanes of blocks, like [`chain`](Self::chain).
    /// `used` is what [`used_in`](Self::used_in) gave for them.
    #[inline(always)]
    pub(super) fn lanes_in<'a>(
        &'a self,
        cells: &Cells,
        used: Option<u64>,
        mut visit: impl FnMut(&'a Block, u32) -> bool,
    ) -> bool {
        let Some(used) = used else {
            return self.lanes_in_many(cells.and(self.extent), &mut visit);
        };
        self.lanes_in_window(Window { low: cells.low, used }, &mut visit)
    }

    #[inline(always)]
    fn lanes_in_window<'a>(
        &'a self,
        Window { low, used }: Window,
        visit: &mut impl FnMut(&'a Block, u32) -> bool,
    ) -> bool {
        for bucket in self.buckets(low, used) {
            if !self.chain(bucket, |block, fill| visit(block, fill.used())) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn lanes_in_many<'a>(
        &'a self,
        cells: Cells,
        mut visit: impl FnMut(&'a Block, u32) -> bool,
    ) -> bool {
        if cells == self.extent {
            return self.filled().all(|(block, fill)| visit(block, fill.used()));
        }
        let [width, height] = [0, 1].map(|axis| cells.high[axis] - cells.low[axis]);
        // A few windows, in which no two cells share a bucket.
        if (0..self.stride.min(32)).contains(&width)
            && (0..32).contains(&height)
            && width + height * self.stride <= self.mask as i64
        {
            return self.tiles.each_window(cells, self.tiles.window_of(cells), |window| {
                self.lanes_in_window(window, &mut visit)
            });
        }
        self.regions.each_in(cells, &mut |cell| {
            let own = Circle::around_cell(cell);
            self.chain(self.bucket(cell), |block, fill| {
                visit(block, fill.used() & block.touching(&own))
            })
        })
    }

    /// If some cells fit a window: at least those in use, at their row times eight plus column.
    #[inline(always)]
    pub(super) fn used_in(&self, cells: Cells) -> Option<u64> {
        if !cells.fits_window() {
            None
        } else if self.dense.contains(cells.low) {
            Some(cells.window_mask())
        } else {
            Some(self.tiles.window_of(cells))
        }
    }
}
