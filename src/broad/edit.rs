//! Adding, moving and removing a grid's entries, each in constant time.

use alloc::vec;

use super::Disc;
use super::block::{Header, LANES, Lanes, NONE};
use super::cells::{CELL_BITS, Cells, Tiles, pack, unpack};
use super::grid::Grid;
use crate::math::{Fx, Vec2};

/// Where an entry is: its block times eight, plus its lane.
pub(super) type Spot = u32;

#[inline(always)]
fn split(spot: Spot) -> (usize, usize) {
    (spot as usize / LANES, spot as usize % LANES)
}

impl Grid {
    /// Shrinks the extent and the tiles to the cells in use.
    pub(super) fn tighten(&mut self) {
        self.extent = Cells::EMPTY;
        self.tiles.clear();
        for header in self.headers.iter().filter(|header| header.len() > 0) {
            self.extent.include(unpack(header.cell));
            self.tiles.set(unpack(header.cell));
        }
    }

    /// A radius in steps, rounded up. If it is cut short, the reach keeps searches from using it.
    #[inline]
    fn admit(&mut self, radius: Fx) -> u16 {
        let steps = self.steps(radius) + 1;
        self.reach = self.reach.max(steps);
        steps as u16
    }

    pub(super) fn insert(&mut self, key: u32, disc: Disc) -> Spot {
        let radius = self.admit(disc.radius);
        self.place(key, disc.centre, radius)
    }

    #[inline]
    pub(super) fn resize(&mut self, spot: Spot, radius: Fx) {
        let (radius, (block, lane)) = (self.admit(radius), split(spot));
        self.headers[block].radii[lane] = radius;
    }

    /// Moves an entry if it stays in its cell, and says whether it did.
    #[inline(always)]
    pub(super) fn nudge(&mut self, spot: Spot, centre: Vec2) -> bool {
        let ([x, y], (block, lane)) = (self.locate(centre), split(spot));
        self.lanes[block].centres[lane] = [x as i16, y as i16];
        self.headers[block].cell == pack([x >> CELL_BITS, y >> CELL_BITS])
    }

    /// Moves an entry to another cell. Gives its new spot, and the key of the entry that takes
    /// its old one.
    pub(super) fn transfer(&mut self, spot: Spot, centre: Vec2) -> (Spot, u32) {
        let (block, lane) = split(spot);
        let (key, radius) = (self.lanes[block].keys[lane], self.headers[block].radii[lane]);
        let filler = self.remove(spot);
        (self.place(key, centre, radius), filler)
    }

    fn place(&mut self, key: u32, centre: Vec2, radius: u16) -> Spot {
        let at = self.locate(centre);
        let block = self.block_with_room(at.map(|steps| steps >> CELL_BITS)) as usize;
        let (header, lanes) = (&mut self.headers[block], &mut self.lanes[block]);
        let lane = header.len();
        (lanes.centres[lane], lanes.keys[lane]) = (at.map(|steps| steps as i16), key);
        header.radii[lane] = radius;
        header.set(lane + 1, header.more());
        (block * LANES + lane) as Spot
    }

    /// The block of a cell that can have room.
    fn last_filled(&self, first: u32) -> u32 {
        let second = self.headers[first as usize].more();
        if second == NONE { first } else { second }
    }

    fn block_with_room(&mut self, cell: [i64; 2]) -> u32 {
        let first = self.find(pack(cell));
        if first == NONE {
            return self.add_cell(cell);
        }
        let last = self.last_filled(first);
        if self.headers[last as usize].len() < LANES {
            return last;
        }
        let added =
            self.allocate(Header::new(pack(cell), NONE, self.headers[first as usize].more()));
        self.headers[first as usize].set(LANES, added);
        added
    }

    fn add_cell(&mut self, cell: [i64; 2]) -> u32 {
        self.cells_used += 1;
        if 2 * self.cells_used > self.heads.len() {
            self.rehash();
        }
        self.extent.include(cell);
        self.tiles.set(cell);
        let added = self.allocate(Header::new(pack(cell), NONE, NONE));
        self.link(added);
        added
    }

    /// Puts a cell's first block at the head of its hash chain, and gives its old successor.
    fn link(&mut self, first: u32) -> u32 {
        let hash = self.hash(self.headers[first as usize].cell);
        let next = core::mem::replace(&mut self.heads[hash], first);
        core::mem::replace(&mut self.headers[first as usize].next, next)
    }

    fn rehash(&mut self) {
        let len = 2 * self.heads.len();
        self.hash_shift -= 1;
        self.tiles = Tiles::new(len / 4);
        self.tighten();
        for mut first in core::mem::replace(&mut self.heads, vec![NONE; len]) {
            while first != NONE {
                first = self.link(first);
            }
        }
    }

    fn allocate(&mut self, header: Header) -> u32 {
        self.blocks_used += 1;
        if self.free == NONE {
            self.headers.push(header);
            self.lanes.push(Lanes::default());
            return self.headers.len() as u32 - 1;
        }
        let number = self.free;
        self.free = core::mem::replace(&mut self.headers[number as usize], header).next;
        number
    }

    /// Removes an entry. Gives the key of the entry that takes its spot, which may be its own.
    pub(super) fn remove(&mut self, spot: Spot) -> u32 {
        let (block, lane) = split(spot);
        let first = self.find(self.headers[block].cell);
        let donor = self.last_filled(first) as usize;
        let header = &mut self.headers[donor];
        let last = header.len() - 1;
        header.set(last, header.more());
        self.headers[block].radii[lane] = self.headers[donor].radii[last];
        self.lanes[block].centres[lane] = self.lanes[donor].centres[last];
        self.lanes[block].keys[lane] = self.lanes[donor].keys[last];
        if last == 0 {
            self.release(first, donor as u32);
        }
        self.lanes[block].keys[lane]
    }

    fn release(&mut self, first: u32, empty: u32) {
        let old =
            core::mem::replace(&mut self.headers[empty as usize], Header::new(0, self.free, NONE));
        self.free = empty;
        self.blocks_used -= 1;
        if empty != first {
            return self.headers[first as usize].set(LANES, old.more());
        }
        self.cells_used -= 1;
        let hash = self.hash(old.cell);
        let mut link = &mut self.heads[hash];
        while *link != empty {
            let at = *link as usize;
            link = &mut self.headers[at].next;
        }
        *link = old.next;
    }
}
