//! One hashed grid of centres: how points map to it, and how its cells are looked up.

use alloc::vec;
use alloc::vec::Vec;

use super::block::{Block, Header, Lanes, NONE};
use super::cells::{CELL_BITS, Cells, Tiles, pack, spread, unpack};
use super::{Probe, ones};
use crate::math::{Fx, Vec2};

/// Cells of 2^-5 and more number four times the valid range within 32 bits.
pub(super) const SMALLEST_CELL: i64 = 1 << 27;

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// Steps per ULP, times 2^64.
    scale: i64,
    /// At least the largest radius, in steps.
    pub(super) reach: i64,
    /// At least the cells in use.
    pub(super) extent: Cells,
    pub(super) tiles: Tiles,
    /// By hash, the first block of a cell. A power of two, and at most half full.
    pub(super) heads: Vec<u32>,
    pub(super) hash_shift: u32,
    pub(super) headers: Vec<Header>,
    pub(super) lanes: Vec<Lanes>,
    pub(super) free: u32,
    pub(super) cells_used: usize,
    pub(super) blocks_used: usize,
}

impl Grid {
    pub(super) fn new() -> Self {
        Self {
            scale: 0,
            reach: 0,
            extent: Cells::EMPTY,
            tiles: Tiles::new(4),
            heads: vec![NONE; 16],
            hash_shift: 60,
            headers: vec![Header::default()],
            lanes: vec![Lanes::default()],
            free: NONE,
            cells_used: 0,
            blocks_used: 0,
        }
    }

    /// Empties the grid, keeping its memory, and gives it cells of about this many ULP.
    pub(super) fn reset(&mut self, cell_size: i64) {
        self.scale = (u64::MAX / (cell_size.max(SMALLEST_CELL) >> CELL_BITS) as u64) as i64;
        (self.reach, self.extent, self.free) = (0, Cells::EMPTY, NONE);
        (self.cells_used, self.blocks_used) = (0, 0);
        self.heads.fill(NONE);
        self.tiles.clear();
        self.headers.truncate(1);
        self.lanes.truncate(1);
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

    #[inline(always)]
    pub(super) fn hash(&self, cell: u64) -> usize {
        (spread(cell) >> self.hash_shift) as usize
    }

    #[inline(always)]
    pub(super) fn block(&self, number: u32) -> Block<'_> {
        // The slice lets one bounds check serve both.
        Block {
            header: &self.headers[number as usize],
            lanes: &self.lanes[..self.headers.len()][number as usize],
        }
    }

    /// The blocks that have entries.
    #[inline]
    pub(super) fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let blocks =
            self.headers.iter().zip(&self.lanes).map(|(header, lanes)| Block { header, lanes });
        blocks.filter(|block| block.header.len() > 0)
    }

    /// The first block of a cell, which is the empty block if the cell has no entries.
    #[inline(always)]
    pub(super) fn find(&self, cell: u64) -> u32 {
        let mut at = self.heads[self.hash(cell)];
        while self.headers[at as usize].cell != cell && at != NONE {
            at = self.headers[at as usize].next;
        }
        at
    }

    /// Whether testing every block is less work than finding the right ones.
    #[inline(always)]
    pub(super) fn is_tiny(&self) -> bool {
        self.headers.len() <= 4
    }

    /// Whether a scan of the blocks is less work than a look at each part of these cells.
    #[inline(always)]
    pub(super) fn takes_scan(&self, cells: Cells) -> bool {
        cells.windows() > self.headers.len() as u64 / 4
    }

    /// Visits the blocks of some cells.
    #[inline(always)]
    pub(super) fn blocks_in<'a>(&'a self, cells: Cells, mut visit: impl FnMut(Block<'a>)) {
        if ((cells.high[0] - cells.low[0]) | (cells.high[1] - cells.low[1])) as u64 >= 8 {
            return self.blocks_in_many(cells.and(self.extent), &mut visit);
        }
        self.blocks_in_window(cells, visit);
    }

    /// Visits the blocks of some cells, up to eight by eight from their low corner.
    #[inline(always)]
    fn blocks_in_window<'a>(&'a self, cells: Cells, mut visit: impl FnMut(Block<'a>)) {
        let corner = pack(cells.low);
        for at in ones(self.tiles.window(cells.low) & cells.window_mask()) {
            let mut number = self.find(corner.wrapping_add(pack([at as i64 % 8, at as i64 / 8])));
            while number != NONE {
                let block = self.block(number);
                visit(block);
                number = block.header.more();
            }
        }
    }

    #[inline(never)]
    fn blocks_in_many<'a>(&'a self, cells: Cells, mut visit: impl FnMut(Block<'a>)) {
        if cells.is_empty() {
            return;
        }
        if self.takes_scan(cells) {
            return self
                .blocks()
                .filter(|block| cells.contains(unpack(block.header.cell)))
                .for_each(visit);
        }
        for y in (cells.low[1]..cells.high[1] + 1).step_by(8) {
            for x in (cells.low[0]..cells.high[0] + 1).step_by(8) {
                self.blocks_in_window(Cells { low: [x, y], ..cells }, &mut visit);
            }
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = u32> {
        self.blocks().flat_map(|block| &block.lanes.keys[..block.header.len()]).copied()
    }
}
