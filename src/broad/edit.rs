//! Adding, moving and removing a grid's entries, each in constant time.

use alloc::vec::Vec;

use super::Disc;
use super::block::{Block, Entry, Fill, LANES, NONE, SIZE_BITS, SIZE_MASK};
use super::cells::{CELL_BITS, Cells, Window, pack, unpack};
use super::grid::Grid;
use super::regions::Node;
use crate::math::Vec2;

/// Where an entry is.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(super) struct Spot {
    pub(super) cell: u64,
    /// Its block times eight, plus its lane.
    pub(super) lane: u32,
}

impl Spot {
    #[inline]
    fn split(self) -> (usize, usize) {
        (self.lane as usize / LANES, self.lane as usize % LANES)
    }
}

impl Grid {
    /// Shrinks the extent, the tiles and the regions to the cells in use.
    pub(super) fn tighten(&mut self, cell_of: impl Fn(u32) -> u64, windows: &mut Vec<Window>) {
        let mut regions = core::mem::take(&mut self.regions);
        regions.retain(self.entries().map(|entry| unpack(cell_of(entry.key()))), windows);
        self.tiles.clear();
        regions.windows().for_each(|window| self.tiles.set_window(window));
        (self.extent, self.regions) = (regions.root().map_or(Cells::EMPTY, Node::cells), regions);
        self.measure_ground();
        let is_dense = self.tiles.count() as i64 >= self.extent.count() / 4 * 3;
        self.dense = if is_dense { self.extent } else { Cells::EMPTY };
    }

    /// The label for a key and a disc, which the reach, the slack and the grain then allow for.
    #[inline]
    fn admit(&mut self, key: u32, disc: Disc) -> u32 {
        let steps = self.steps(disc.radius);
        self.slack = self.slack.max(steps - self.steps(disc.radius - disc.slack));
        if steps >= self.reach {
            self.reach = steps + 1;
            self.measure_ground();
        }
        while steps >= self.grain << SIZE_BITS {
            self.double_grain();
        }
        key << SIZE_BITS | (steps >> self.grain.trailing_zeros()) as u32
    }

    #[cold]
    fn double_grain(&mut self) {
        self.grain *= 2;
        for label in self.blocks.iter_mut().flat_map(|block| &mut block.labels) {
            *label = *label & !SIZE_MASK | (*label & SIZE_MASK) >> 1;
        }
    }

    /// A point's cell, and its coordinates as an entry has them.
    #[inline]
    fn address(&self, point: Vec2) -> (u64, [i16; 2]) {
        let [x, y] = self.locate(point);
        (pack([x >> CELL_BITS, y >> CELL_BITS]), [x as i16, y as i16])
    }

    pub(super) fn insert(&mut self, key: u32, disc: Disc) -> Spot {
        let (label, (cell, centre)) = (self.admit(key, disc), self.address(disc.centre));
        self.put(cell, Entry { centre, label })
    }

    #[inline]
    pub(super) fn resize(&mut self, key: u32, spot: Spot, disc: Disc) {
        let (label, (block, lane)) = (self.admit(key, disc), spot.split());
        self.blocks[block].labels[lane] = label;
    }

    /// Moves an entry, and gives its cell. If that is a new one, a transfer must follow.
    #[inline]
    pub(super) fn nudge(&mut self, spot: Spot, centre: Vec2) -> u64 {
        let ((cell, centre), (block, lane)) = (self.address(centre), spot.split());
        self.blocks[block].centres[lane] = centre;
        cell
    }

    /// Moves an entry to another cell. Gives its new spot, and the key of the entry that takes
    /// its old lane.
    pub(super) fn transfer(&mut self, spot: Spot, cell: u64) -> (Spot, u32) {
        let (block, lane) = spot.split();
        let entry = self.blocks[block].get(lane);
        let filler = self.remove(spot);
        (self.put(cell, entry), filler)
    }

    pub(super) fn put(&mut self, cell: u64, entry: Entry) -> Spot {
        if !self.extent.contains(unpack(cell)) {
            self.extent.include(unpack(cell));
            self.measure_ground();
        }
        self.regions.set(unpack(cell));
        self.tiles.set(unpack(cell));
        self.len += 1;
        let first = self.bucket(unpack(cell));
        let mut block = self.last_filled(first);
        if self.fills[block].len() == LANES {
            block = self.spill(first);
        }
        let fill = self.fills[block];
        self.fills[block] = Fill::new(fill.len() + 1, fill.next());
        self.blocks[block].set(fill.len(), entry);
        Spot { cell, lane: (block * LANES + fill.len()) as u32 }
    }

    /// The block of a bucket that can have room.
    fn last_filled(&self, first: usize) -> usize {
        let second = self.fills[first].next();
        if second == NONE { first } else { second }
    }

    /// Gives a full bucket a new second block.
    fn spill(&mut self, first: usize) -> usize {
        if self.free == NONE {
            // Doubling would leave half of the largest array unused.
            if self.blocks.len() == self.blocks.capacity() {
                self.reserve(self.blocks.len() / 8);
            }
            self.free = self.blocks.len();
            self.blocks.push(Block::default());
            self.fills.push(Fill::default());
        }
        let added = self.free;
        self.free = self.fills[added].next();
        self.fills[added] = Fill::new(0, self.fills[first].next());
        self.fills[first] = Fill::new(LANES, added);
        self.spilled += 1;
        added
    }

    /// Removes an entry. Gives the key of the entry that takes its lane, which may be its own.
    pub(super) fn remove(&mut self, spot: Spot) -> u32 {
        let ((block, lane), first) = (spot.split(), self.bucket(unpack(spot.cell)));
        let donor = self.last_filled(first);
        let (last, next) = (self.fills[donor].len() - 1, self.fills[donor].next());
        let filler = self.blocks[donor].get(last);
        self.blocks[block].set(lane, filler);
        self.fills[donor] = Fill::new(last, next);
        self.len -= 1;
        if last == 0 && donor != first {
            self.fills[first] = Fill::new(LANES, next);
            self.fills[donor] = Fill::new(0, core::mem::replace(&mut self.free, donor));
            self.spilled -= 1;
        }
        filler.key()
    }
}
