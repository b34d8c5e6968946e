//! The search outwards from a point, which shrinks as it finds entries.

use wide::i16x8;

use super::block::{Block, Circle, LANES, NONE, SQUARE_BITS};
use super::cells::{CELL_BITS, CELL_STEPS, Cells, unpack};
use super::grid::Grid;
use super::within::{MARGIN, WIDEST};
use super::{Batch, Probe, Visit};
use crate::math::Fx;

/// A search in one grid.
struct Search<'a, 'v> {
    grid: &'a Grid,
    probe: &'a Probe,
    centre: [i64; 2],
    range: &'a mut Fx,
    visit: Visit<'a, 'v>,
}

impl Search<'_, '_> {
    /// The radius, in steps, that an entry must touch to be in range.
    #[inline(always)]
    fn radius(&self) -> i64 {
        self.grid.steps(*self.range + self.probe.radius).max(0) + MARGIN
    }

    /// How far away, in steps, the centre of such an entry can be.
    #[inline(always)]
    fn width(&self) -> i64 {
        self.radius() + self.grid.reach(self.probe)
    }

    #[inline(always)]
    fn lanes_in_range(&self, block: &Block) -> u32 {
        if self.width() <= WIDEST {
            return block.touching(&Circle::new(self.centre, self.radius(), self.probe.sized))
                & block.used();
        }
        let cell = unpack(block.cell);
        let [x, y] = [0, 1].map(|axis| {
            let middle = (cell[axis] << CELL_BITS) + CELL_STEPS / 2;
            i128::from(((middle - self.centre[axis]).abs() - CELL_STEPS / 2).max(0))
        });
        if x * x + y * y > i128::from(self.width()).pow(2) { 0 } else { block.used() }
    }

    /// Proposes the lanes in range, but for those in `done`.
    #[inline(always)]
    fn propose(&mut self, block: &Block, done: u32) {
        let lanes = self.lanes_in_range(block) & !done;
        if lanes != 0 {
            (self.visit)(&Batch::of_four([block; 4], lanes), self.range);
        }
    }

    /// Proposes the nearest entry of four blocks, with any that are nearly as near. Gives their
    /// lanes, and a square of steps that all other entries are beyond.
    #[inline(always)]
    fn propose_nearest(&mut self, blocks: [&Block; 4]) -> (u32, i64) {
        let point = Circle::new(self.centre, 0, false);
        let squares = [
            blocks[0].squares(&point),
            blocks[1].squares(&point),
            blocks[2].squares(&point),
            blocks[3].squares(&point),
        ];
        let least =
            i64::from(squares[0].min(squares[1]).min(squares[2].min(squares[3])).reduce_min());
        // Enough over the least that the range which its entry leaves is most often within it.
        let cut = (least + least / 8 + 32).min(i16::MAX.into());
        let near =
            |i: usize| i16x8::splat(cut as i16).simd_gt(squares[i]).to_bitmask() << (i * LANES);
        let lanes = near(0) | near(1) | near(2) | near(3);
        if lanes != 0 && least << SQUARE_BITS <= self.width().min(WIDEST).pow(2) {
            (self.visit)(&Batch::of_four(blocks, lanes), self.range);
            return (lanes, cut << SQUARE_BITS);
        }
        (0, least << SQUARE_BITS)
    }

    /// The rest of the four cells, of which the lanes `done` have been proposed.
    #[inline(never)]
    fn propose_rest(&mut self, blocks: [&Block; 4], done: u32) {
        for (i, mut block) in blocks.into_iter().enumerate() {
            self.propose(block, done >> (i * LANES));
            while block.more != NONE {
                block = &self.grid.blocks[block.more as usize];
                self.propose(block, 0);
            }
        }
    }

    /// Squares of growing size around those already seen, until they hold all that is in range.
    #[inline(never)]
    fn widen(&mut self, mut seen: Cells) {
        let grid = self.grid;
        loop {
            let wanted = Cells::covering(self.centre, self.centre, self.width()).and(grid.extent);
            if wanted.is_empty() || wanted.and(seen) == wanted {
                return;
            }
            let by = ((seen.high[0] - seen.low[0] + 1) / 2).max(3);
            let grown =
                Cells { low: seen.low.map(|at| at - by), high: seen.high.map(|at| at + by) };
            // Once it takes a scan, that scan may as well be the last.
            let next = if grid.takes_scan(grown.and(wanted)) { wanted } else { grown };
            grid.blocks_in(next.and(wanted), |block| {
                if !seen.contains(unpack(block.cell)) {
                    self.propose(block, 0);
                }
            });
            if next.and(wanted) == wanted {
                return;
            }
            seen = next;
        }
    }
}

impl Grid {
    #[inline(always)]
    pub(super) fn nearest(&self, probe: &Probe, range: &mut Fx, visit: Visit<'_, '_>) {
        let centre = self.locate(probe.centre);
        let mut search = Search { grid: self, probe, centre, range, visit };
        if self.is_tiny() {
            return self.blocks[1..].iter().for_each(|block| search.propose(block, 0));
        }
        // Even far outside the valid range, the numbers of these four cells fit their keys.
        let corner = [centre[0] - CELL_STEPS / 2, centre[1] - CELL_STEPS / 2];
        let [x, y] = [corner[0] >> CELL_BITS, corner[1] >> CELL_BITS];
        let blocks = [
            self.first([x, y]),
            self.first([x + 1, y]),
            self.first([x, y + 1]),
            self.first([x + 1, y + 1]),
        ];
        let (done, cleared) = search.propose_nearest(blocks);
        let overflows = blocks[0].more | blocks[1].more | blocks[2].more | blocks[3].more != NONE;
        let has_any = blocks[0].len | blocks[1].len | blocks[2].len | blocks[3].len != 0;
        if overflows | has_any & (search.width().min(WIDEST).pow(2) >= cleared) {
            search.propose_rest(blocks, done);
        }
        let to_edge =
            |axis: usize| (corner[axis] & (CELL_STEPS - 1)).min(!corner[axis] & (CELL_STEPS - 1));
        if search.width() > CELL_STEPS / 2 + to_edge(0).min(to_edge(1)) {
            search.widen(Cells { low: [x, y], high: [x + 1, y + 1] });
        }
    }
}
