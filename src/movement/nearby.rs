//! The walls near each part of the map, looked up once in a tick for all the units there.

use alloc::vec::Vec;
use core::ops::Range;

use super::old::walls::Wall;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{Tags, World};

/// With more walls than this around a block, its units search for themselves.
const MAX_WALLS: usize = 256;

/// A square of the map, and what is sought there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    /// In sizes from the origin.
    corner: [i64; 2],
    /// The logarithm of its size in ULP.
    size_bits: u32,
    tags: Tags,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nearby {
    /// By hash, the latest block and its range of `walls`, unless they are too many.
    table: Vec<Option<(Block, Option<Range<usize>>)>>,
    walls: Vec<Wall>,
    /// Those that reach less far share the blocks of those that reach this far.
    least_reach: Fx,
}

impl Nearby {
    /// Forgets all, and makes ready for so many units.
    pub(super) fn reset(&mut self, units: usize, least_reach: Fx) {
        self.least_reach = least_reach;
        self.table.clear();
        self.table.resize((units / 4).next_power_of_two(), None);
        self.walls.clear();
    }

    /// At least the units with any of the tags that are within `reach` of a point, on each axis.
    /// `None` if they are too many.
    #[inline]
    pub(super) fn walls(
        &mut self,
        world: &World,
        tags: Tags,
        at: Vec2,
        reach: Fx,
    ) -> Option<&[Wall]> {
        let size_bits =
            Some(reach.max(self.least_reach).to_bits().ilog2() + 4).filter(|&bits| bits < 56)?;
        let corner = [at.x, at.y].map(|part| part.to_bits() >> size_bits);
        let block = Block { corner, size_bits, tags };
        let key = (corner[0] ^ corner[1] << 20 ^ i64::from(size_bits) << 40) as u64
            ^ tags.to_bits().rotate_left(46);
        let place =
            (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize & (self.table.len() - 1);
        let range = match &self.table[place] {
            Some((known, range)) if *known == block => range.clone(),
            _ => self.look_up(world, block, place),
        };
        range.map(|range| &self.walls[range])
    }

    #[inline(never)]
    fn look_up(&mut self, world: &World, block: Block, place: usize) -> Option<Range<usize>> {
        let (half, first) = (1 << (block.size_bits - 1), self.walls.len());
        let [x, y] = block.corner.map(|part| (part << block.size_bits) + half);
        // A reach is below an eighth of the size.
        let bounds = Bounds::around(Vec2::from_bits(x, y), Fx::from_bits(half + half / 4));
        let is_listed = Wall::list(world, block.tags, bounds, MAX_WALLS, &mut self.walls);
        let range = is_listed.then_some(first..self.walls.len());
        self.table[place] = Some((block, range.clone()));
        range
    }
}
