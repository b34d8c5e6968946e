//! The search outwards from a point, which shrinks as it finds entries.

use wide::i32x4;

use super::block::{Block, Circle, LANES, NONE};
use super::grid::{CELL_BITS, CELL_STEPS, Cells, Grid, unpack};
use super::within::{MARGIN, WIDEST};
use super::{Probe, ones};
use crate::math::Fx;

/// A search in one grid.
struct Search<'a> {
    grid: &'a Grid,
    probe: &'a Probe,
    centre: [i64; 2],
    reach: i64,
}

impl Search<'_> {
    /// The radius, in steps, that an entry must touch to be in range.
    #[inline]
    fn radius(&self, range: Fx) -> i64 {
        self.grid.steps(range + self.probe.radius).max(0) + MARGIN
    }

    #[inline]
    fn wanted(&self, range: Fx) -> Cells {
        Cells::covering(self.centre, self.centre, self.radius(range) + self.reach)
            .and(self.grid.extent)
    }

    #[inline]
    fn lanes_in_range(&self, block: &Block, range: Fx) -> u32 {
        let radius = self.radius(range);
        if radius + self.reach <= WIDEST {
            return block.touching(&Circle::new(self.centre, radius, self.probe.sized));
        }
        let cell = unpack(block.cell);
        let [x, y] = [0, 1].map(|axis| {
            let middle = (cell[axis] << CELL_BITS) + CELL_STEPS / 2;
            i128::from(((middle - self.centre[axis]).abs() - CELL_STEPS / 2).max(0))
        });
        if x * x + y * y > i128::from(radius + self.reach).pow(2) { 0 } else { block.used() }
    }

    #[inline]
    fn propose(&self, block: &Block, range: &mut Fx, visit: &mut impl FnMut(u32, &mut Fx)) {
        for lane in ones(self.lanes_in_range(block, *range).into()) {
            visit(block.keys[lane % LANES], range);
        }
    }

    /// The four cells around the centre. Their nearest entry goes first, and usually rules out the rest.
    #[inline]
    fn start(&self, [x, y]: [i64; 2], range: &mut Fx, visit: &mut impl FnMut(u32, &mut Fx)) {
        let grid = self.grid;
        let blocks = [
            grid.first([x, y]),
            grid.first([x + 1, y]),
            grid.first([x, y + 1]),
            grid.first([x + 1, y + 1]),
        ];
        let point = Circle::new(self.centre, 0, false);
        let rank = |i: usize| blocks[i].ranks(&point) | i32x4::splat((i * LANES) as i32);
        let best = rank(0).min(rank(1)).min(rank(2).min(rank(3))).reduce_min();
        if best == i32::MAX {
            return;
        }
        let key_at = |at: usize| blocks[at / LANES % 4].keys[at % LANES];
        let first = best as usize % (4 * LANES);
        visit(key_at(first), range);
        let lanes = |i: usize| self.lanes_in_range(blocks[i], *range) << (i * LANES);
        for at in ones(((lanes(0) | lanes(1) | lanes(2) | lanes(3)) & !(1 << first)).into()) {
            visit(key_at(at), range);
        }
        if blocks[0].more | blocks[1].more | blocks[2].more | blocks[3].more != NONE {
            for block in blocks {
                grid.chain(&grid.blocks[block.more as usize], |more| {
                    self.propose(more, range, visit)
                });
            }
        }
    }

    /// Squares of growing size around those already seen, until they hold all that is in range.
    #[inline(never)]
    fn widen(&self, mut seen: Cells, range: &mut Fx, visit: &mut impl FnMut(u32, &mut Fx)) {
        loop {
            let wanted = self.wanted(*range);
            if wanted.and(seen).count() == wanted.count() {
                return;
            }
            let by = (seen.high[0] - seen.low[0] + 1) / 2;
            let mut next =
                Cells { low: seen.low.map(|at| at - by), high: seen.high.map(|at| at + by) };
            // Once it takes a scan, that scan may as well be the last.
            let is_last = next.and(wanted).count() > self.grid.blocks.len() as u64;
            if is_last {
                next = wanted;
            }
            self.grid.blocks_in(next.and(wanted), |block| {
                if !seen.contains(unpack(block.cell)) {
                    self.propose(block, range, visit);
                }
            });
            if is_last {
                return;
            }
            seen = next;
        }
    }
}

impl Grid {
    #[inline]
    pub(super) fn nearest(
        &self,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        let search = Search {
            grid: self,
            probe,
            centre: self.locate(probe.centre),
            reach: self.reach(probe),
        };
        let low = search.centre.map(|at| (at - CELL_STEPS / 2) >> CELL_BITS);
        let seen = Cells { low, high: low.map(|at| at + 1) };
        // Far outside the extent, a cell's number may not fit its key.
        if seen.and(self.extent).count() > 0 {
            search.start(low, range, visit);
        }
        // The four cells reach at least half a cell from the centre.
        if search.radius(*range) + search.reach >= CELL_STEPS / 2 {
            search.widen(seen, range, visit);
        }
    }
}
