//! The two by two cells around a point, which most often hold the entry nearest to it.

use wide::i16x8;

use super::block::{Block, Circle, Fill, LANES, NONE, pairs};
use super::grid::Grid;

/// Each cell's first block. Their lanes are numbered from 0 to 31.
#[derive(Clone, Copy)]
pub(super) struct FourCells<'a>([(&'a Block, Fill); 4]);

impl<'a> FourCells<'a> {
    #[inline(always)]
    pub(super) fn new(grid: &'a Grid, [x, y]: [i64; 2]) -> Self {
        let first = |cell: [i64; 2]| grid.block(grid.bucket(cell));
        Self([first([x, y]), first([x + 1, y]), first([x, y + 1]), first([x + 1, y + 1])])
    }

    /// Whether any cell has more than its first block.
    #[inline]
    pub(super) fn has_more(&self) -> bool {
        self.0.iter().fold(NONE, |more, (_, fill)| more | fill.next()) != NONE
    }

    /// The lane whose centre is about the nearest to a point, if any is within a few cells.
    #[inline]
    pub(super) fn nearest_lane(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let ranks = |at: usize| {
            let (block, fill) = self.0[at];
            block.ranks::<6, 5>(fill, pairs(x, y)) | i16x8::splat((at * LANES) as i16)
        };
        let least = ranks(0).min(ranks(1)).min(ranks(2).min(ranks(3))).reduce_min();
        (least < i16::MAX & !31).then_some(least as usize % 32)
    }

    /// A bit for each lane in use that touches a circle, or without one for all in use.
    #[inline]
    pub(super) fn touching(&self, circle: Option<Circle>) -> u32 {
        let join = |lanes: [u32; 4]| lanes[0] | lanes[1] << 8 | lanes[2] << 16 | lanes[3] << 24;
        let [a, b, c, d] = self.0;
        let used = join([a.1.used(), b.1.used(), c.1.used(), d.1.used()]);
        let Some(circle) = circle else { return used };
        let touching = |block: &Block| block.touching(&circle) & 0xff;
        used & join([touching(a.0), touching(b.0), touching(c.0), touching(d.0)])
    }

    #[inline]
    pub(super) fn key(&self, lane: usize) -> u32 {
        self.0[lane / LANES % 4].0.get(lane % LANES).key()
    }
}
