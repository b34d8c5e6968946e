//! The two by two cells around a point, which most often hold the entry nearest to it.

use wide::bytemuck::{cast, cast_ref};
use wide::{i8x16, i16x8, i16x16, u16x8};

use super::block::{Block, Entry, Fill, LANES, NONE, narrowed, numbered, pairs};
use super::cells::CELL_STEPS;
use super::grid::Grid;

/// The bits that a squared distance drops, in steps.
const DROPPED: u32 = 6;
/// No centre in the cells is farther from the point: one and a half cells on each axis.
pub(super) const FARTHEST: i64 = CELL_STEPS * 17 / 8;

/// The further bits that a square drops to find its root.
const COARSE: u32 = 4;
/// More than the distance that such a square stands for, with √2 for the rounding of two centres.
static ROOTS: [u16; 1 << (15 - COARSE)] = {
    let (mut table, mut square) = ([0; _], 0);
    while square < table.len() {
        table[square] = ((square as u32 + 1) << (DROPPED + COARSE)).isqrt() as u16 + 2;
        square += 1;
    }
    table
};

/// Each cell's first block. Their lanes are numbered from 0 to 31.
pub(super) struct FourCells<'a> {
    blocks: [&'a Block; 4],
    /// Each lane's squared distance from the point.
    squares: [i16x8; 4],
    /// Whether any cell has more than its first block.
    pub(super) has_more: bool,
}

impl<'a> FourCells<'a> {
    #[inline(always)]
    pub(super) fn new(grid: &'a Grid, [x, y]: [i64; 2], point: [i64; 2]) -> Self {
        let first = |cell: [i64; 2]| grid.first_block(cell);
        let [a, b, c, d] =
            [first([x, y]), first([x + 1, y]), first([x, y + 1]), first([x + 1, y + 1])];
        let point = pairs(point[0], point[1]);
        let squares = |(block, fill): (&Block, Fill)| block.squares::<DROPPED>(fill, point);
        Self {
            blocks: [a.0, b.0, c.0, d.0],
            squares: [squares(a), squares(b), squares(c), squares(d)],
            has_more: a.1.next() | b.1.next() | c.1.next() | d.1.next() != NONE,
        }
    }

    /// The lane whose centre is about the nearest to the point, if any is within a few cells.
    #[inline(always)]
    pub(super) fn nearest_lane(&self) -> Option<usize> {
        let ranks = |at: usize| numbered::<5>(self.squares[at], at * LANES);
        let least = ranks(0).min(ranks(1)).min(ranks(2).min(ranks(3))).reduce_min();
        (least < i16::MAX & !31).then_some(least as usize % 32)
    }

    /// A bit for each lane in use that touches a circle around the point. The radius, with the
    /// largest size, must be at most [`FARTHEST`].
    #[inline(always)]
    pub(super) fn touching(&self, radius: i64, grain: i64) -> u32 {
        let [radius, grain] =
            [radius + grain, grain].map(|steps| i16x8::splat((steps << (8 - DROPPED / 2)) as i16));
        let mut is_out = self.squares;
        for (square, block) in is_out.iter_mut().zip(self.blocks) {
            let reach: u16x8 = cast(narrowed(cast(block.sizes())) * grain + radius);
            *square = square.simd_gt(cast::<_, i16x8>(reach.mul_keep_high(reach)));
        }
        let [low, high]: [i16x16; 2] = cast(is_out);
        let bits = |two: i16x16| i8x16::from_i16x16_saturate(two).to_bitmask();
        !(bits(low) | bits(high) << 16)
    }

    /// More than the steps to a lane's centre, for a lane that is in use.
    #[inline(always)]
    pub(super) fn distance(&self, lane: usize) -> i64 {
        let squares: &[u16; 4 * LANES] = cast_ref(&self.squares);
        ROOTS[usize::from(squares[lane % 32] >> COARSE) % ROOTS.len()].into()
    }

    #[inline(always)]
    pub(super) fn entry(&self, lane: usize) -> Entry {
        self.blocks[lane / LANES % 4].get(lane % LANES)
    }
}
