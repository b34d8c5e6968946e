//! One hashed grid of centres, in which an entry is added, moved or removed in constant time.

use alloc::vec;
use alloc::vec::Vec;

use super::block::{Block, LANES, Lane, NONE};
use super::cells::{CELL_BITS, Cells, Tiles, pack, spread, unpack};
use super::{Disc, Probe, ones};
use crate::math::{Fx, Vec2};

/// Cells of 2^-5 and more number four times the valid range within 32 bits.
pub(super) const SMALLEST_CELL: i64 = 1 << 27;

/// Where an entry is: its block times eight, plus its lane.
pub(super) type Spot = u32;

#[inline]
fn split(spot: Spot) -> (usize, usize) {
    (spot as usize / LANES, spot as usize % LANES)
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// Steps per ULP, times 2^64.
    scale: i64,
    /// At least the largest radius, in steps.
    reach: i64,
    /// At least the cells in use.
    pub(super) extent: Cells,
    tiles: Tiles,
    /// By hash, the first block of a cell. A power of two, and at most a quarter full.
    heads: Vec<u32>,
    hash_shift: u32,
    pub(super) blocks: Vec<Block>,
    free: u32,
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
            blocks: vec![Block::default()],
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
        self.blocks.truncate(1);
    }

    /// A length in steps, rounded down: 60 + 46 bits, less 64.
    #[inline(always)]
    pub(super) fn steps(&self, length: Fx) -> i64 {
        ((length.wide() * i128::from(self.scale)) >> 64) as i64
    }

    #[inline(always)]
    pub(super) fn locate(&self, point: Vec2) -> [i64; 2] {
        [self.steps(point.x), self.steps(point.y)]
    }

    /// How much farther than its radius a probe must look, in steps, to find every centre.
    #[inline]
    pub(super) fn reach(&self, probe: &Probe) -> i64 {
        if probe.sized { self.reach } else { 0 }
    }

    #[inline(always)]
    fn hash(&self, cell: u64) -> usize {
        (spread(cell) >> self.hash_shift) as usize
    }

    #[inline(always)]
    fn find(&self, cell: u64) -> (u32, &Block) {
        let mut at = self.heads[self.hash(cell)];
        loop {
            let block = &self.blocks[at as usize];
            // One branch, rarely taken, whether the cell is there or not.
            if core::hint::select_unpredictable(at == NONE, cell, block.cell) == cell {
                return (at, block);
            }
            at = block.next;
        }
    }

    /// The first block of a cell, which is the empty block if the cell has no entries.
    #[inline(always)]
    pub(super) fn first(&self, cell: [i64; 2]) -> &Block {
        self.find(pack(cell)).1
    }

    /// Whether testing every block is less work than finding the right ones.
    #[inline(always)]
    pub(super) fn is_tiny(&self) -> bool {
        self.blocks.len() <= 4
    }

    /// Whether a scan of the blocks is less work than a look at each part of these cells.
    #[inline(always)]
    pub(super) fn takes_scan(&self, cells: Cells) -> bool {
        cells.windows() > self.blocks.len() as u64 / 4
    }

    /// Visits the blocks of some cells.
    #[inline(always)]
    pub(super) fn blocks_in<'a>(&'a self, cells: Cells, mut visit: impl FnMut(&'a Block)) {
        let cells = cells.and(self.extent);
        if cells.is_empty() {
            return;
        }
        let is_one_window = (cells.high[0] - cells.low[0]) | (cells.high[1] - cells.low[1]) < 8;
        if !is_one_window && self.takes_scan(cells) {
            return self
                .blocks
                .iter()
                .filter(|block| cells.contains(unpack(block.cell)))
                .for_each(visit);
        }
        let mut corner = cells.low;
        loop {
            for at in ones(self.tiles.window(corner) & cells.window_mask(corner)) {
                let mut block =
                    self.find(pack(corner).wrapping_add(pack([at as i64 % 8, at as i64 / 8]))).1;
                loop {
                    visit(block);
                    if block.more == NONE {
                        break;
                    }
                    block = &self.blocks[block.more as usize];
                }
            }
            corner = if corner[0] + 8 <= cells.high[0] {
                [corner[0] + 8, corner[1]]
            } else {
                [cells.low[0], corner[1] + 8]
            };
            if corner[1] > cells.high[1] {
                return;
            }
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().flat_map(|block| &block.keys[..block.len.into()]).copied()
    }

    /// Shrinks the extent and the tiles to the cells in use.
    pub(super) fn tighten(&mut self) {
        self.extent = Cells::EMPTY;
        self.tiles.clear();
        for block in self.blocks.iter().filter(|block| block.len > 0) {
            self.extent.include(unpack(block.cell));
            self.tiles.set(unpack(block.cell));
        }
    }

    /// A radius in steps, rounded up. If it saturates, the reach keeps searches from using it.
    #[inline]
    fn admit(&mut self, radius: Fx) -> i16 {
        let steps = self.steps(radius) + 1;
        self.reach = self.reach.max(steps);
        steps.min(i16::MAX.into()) as i16
    }

    pub(super) fn insert(&mut self, key: u32, disc: Disc) -> Spot {
        let radius = self.admit(disc.radius);
        self.place(key, disc.centre, radius)
    }

    #[inline]
    pub(super) fn resize(&mut self, spot: Spot, radius: Fx) {
        let (radius, (block, lane)) = (self.admit(radius), split(spot));
        self.blocks[block].set_radius(lane, radius);
    }

    /// Moves an entry if it stays in its cell, and says whether it did.
    #[inline]
    pub(super) fn nudge(&mut self, spot: Spot, centre: Vec2) -> bool {
        let (at, (block, lane)) = (self.locate(centre), split(spot));
        let block = &mut self.blocks[block];
        block.set_centre(lane, at.map(|steps| steps as i16));
        block.cell == pack(at.map(|steps| steps >> CELL_BITS))
    }

    /// Moves an entry to another cell. Gives its new spot, and the key of the entry that takes its old one.
    pub(super) fn transfer(&mut self, spot: Spot, centre: Vec2) -> (Spot, u32) {
        let (block, lane) = split(spot);
        let Lane { key, radius, .. } = self.blocks[block].lane(lane);
        let filler = self.remove(spot);
        (self.place(key, centre, radius), filler)
    }

    fn place(&mut self, key: u32, centre: Vec2, radius: i16) -> Spot {
        let at = self.locate(centre);
        let cell = at.map(|steps| steps >> CELL_BITS);
        let number = self.block_with_room(cell);
        let block = &mut self.blocks[number as usize];
        let lane = block.len;
        block.set(lane.into(), Lane { centre: at.map(|steps| steps as i16), radius, key });
        block.len += 1;
        number * LANES as u32 + u32::from(lane)
    }

    /// The block of a cell that can have room.
    fn last_filled(&self, first: u32) -> u32 {
        let second = self.blocks[first as usize].more;
        if second == NONE { first } else { second }
    }

    fn block_with_room(&mut self, cell: [i64; 2]) -> u32 {
        let first = self.find(pack(cell)).0;
        if first == NONE {
            return self.add_cell(cell);
        }
        let last = self.last_filled(first);
        if usize::from(self.blocks[last as usize].len) < LANES {
            return last;
        }
        let more = self.blocks[first as usize].more;
        let added = self.allocate(Block { cell: pack(cell), more, ..Block::default() });
        self.blocks[first as usize].more = added;
        added
    }

    fn add_cell(&mut self, cell: [i64; 2]) -> u32 {
        self.cells_used += 1;
        if 4 * self.cells_used > self.heads.len() {
            self.rehash();
        }
        self.extent.include(cell);
        self.tiles.set(cell);
        let added = self.allocate(Block { cell: pack(cell), is_first: true, ..Block::default() });
        self.link(added);
        added
    }

    fn link(&mut self, first: u32) {
        let hash = self.hash(self.blocks[first as usize].cell);
        self.blocks[first as usize].next = core::mem::replace(&mut self.heads[hash], first);
    }

    fn rehash(&mut self) {
        self.heads = vec![NONE; 2 * self.heads.len()];
        self.hash_shift -= 1;
        self.tiles = Tiles::new(self.heads.len() / 4);
        self.tighten();
        for number in 1..self.blocks.len() {
            if self.blocks[number].is_first {
                self.link(number as u32);
            }
        }
    }

    fn allocate(&mut self, block: Block) -> u32 {
        self.blocks_used += 1;
        if self.free == NONE {
            self.blocks.push(block);
            return self.blocks.len() as u32 - 1;
        }
        let number = self.free;
        self.free = core::mem::replace(&mut self.blocks[number as usize], block).next;
        number
    }

    /// Removes an entry. Gives the key of the entry that takes its spot, which may be its own.
    pub(super) fn remove(&mut self, spot: Spot) -> u32 {
        let (block, lane) = split(spot);
        let first = self.find(self.blocks[block].cell).0;
        let last = self.last_filled(first);
        let donor = &mut self.blocks[last as usize];
        donor.len -= 1;
        let (filler, emptied) = (donor.lane(donor.len.into()), donor.len == 0);
        self.blocks[block].set(lane, filler);
        if emptied {
            self.release(first, last);
        }
        filler.key
    }

    fn release(&mut self, first: u32, empty: u32) {
        let freed = Block { next: self.free, ..Block::default() };
        let Block { cell, next, more, .. } =
            core::mem::replace(&mut self.blocks[empty as usize], freed);
        self.free = empty;
        self.blocks_used -= 1;
        if empty != first {
            self.blocks[first as usize].more = more;
            return;
        }
        self.cells_used -= 1;
        let hash = self.hash(cell);
        let mut at = self.heads[hash];
        if at == empty {
            self.heads[hash] = next;
            return;
        }
        while self.blocks[at as usize].next != empty {
            at = self.blocks[at as usize].next;
        }
        self.blocks[at as usize].next = next;
    }
}
