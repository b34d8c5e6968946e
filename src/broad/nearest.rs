//! The search outwards from a point, which shrinks as it finds entries.

use super::around::{Around, Front};
use super::block::{Block, Circle, Fill, LANES, NONE};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::grid::Grid;
use super::within::{MARGIN, WIDEST};
use super::{Batch, Probe, Visit};
use crate::math::Fx;

/// A search in one grid.
#[derive(Clone, Copy)]
struct Search<'a> {
    grid: &'a Grid,
    probe: &'a Probe,
    centre: [i64; 2],
}

impl<'a> Search<'a> {
    /// The radius, in steps, that an entry must touch to be in range.
    #[inline(always)]
    fn radius(self, range: Fx) -> i64 {
        self.grid.steps(range + self.probe.radius).max(0) + MARGIN
    }

    /// How far away, in steps, the centre of such an entry can be.
    #[inline(always)]
    fn width(self, range: Fx) -> i64 {
        self.radius(range) + self.grid.reach(self.probe)
    }

    /// Whether a cell can hold the centre of an entry that is in range.
    #[inline(always)]
    fn reaches(self, cell: [i64; 2], range: Fx) -> bool {
        let gap = |axis: usize| {
            let middle = (cell[axis] << CELL_BITS) + CELL_STEPS / 2;
            i128::from(((middle - self.centre[axis]).abs() - CELL_STEPS / 2).max(0))
        };
        gap(0).pow(2) + gap(1).pow(2) <= i128::from(self.width(range)).pow(2)
    }

    /// Proposes those of some lanes that are in range.
    #[inline(always)]
    fn propose(self, block: &Block, mut lanes: u32, range: &mut Fx, visit: Visit<'_, '_>) {
        if self.width(*range) <= WIDEST {
            let grain = self.grid.grain(self.probe);
            lanes &= block.touching(&Circle::new(self.centre, self.radius(*range), grain));
        }
        if lanes != 0 {
            visit(&Batch::of_four(&[(block, Fill::default()); 4], lanes), range);
        }
    }

    #[inline(always)]
    fn propose_chain(self, first: usize, range: &mut Fx, visit: Visit<'_, '_>) {
        self.grid.chain(first, |block, fill| self.propose(block, fill.used(), range, visit));
    }

    /// The rest of the four cells, of which the lanes `done` have been proposed.
    #[inline(never)]
    fn propose_rest(self, done: u32, range: &mut Fx, visit: Visit<'_, '_>) {
        for (i, (block, fill)) in Around::new(self.grid, self.centre).blocks.into_iter().enumerate()
        {
            self.propose(block, fill.used() & !(done >> (i * LANES)), range, visit);
            if fill.next() != NONE {
                self.propose_chain(fill.next(), range, visit);
            }
        }
    }

    /// Squares of growing size around the four cells, until they hold all that is in range.
    #[inline(never)]
    fn widen(self, range: &mut Fx, visit: Visit<'_, '_>) {
        let mut seen = Around::cells(self.centre);
        loop {
            let wanted =
                Cells::covering(self.centre, self.centre, self.width(*range)).and(self.grid.extent);
            if wanted.is_empty() {
                return;
            }
            // One window at first, unless a little more ends the search.
            let least = if self.width(*range) <= 5 * CELL_STEPS { 5 } else { 3 };
            let by = ((seen.high[0] - seen.low[0] + 1) / 2).max(least);
            let next = Cells { low: seen.low.map(|at| at - by), high: seen.high.map(|at| at + by) };
            if self.grid.takes_scan(next.and(wanted)) {
                let propose =
                    |(block, fill): (_, Fill)| self.propose(block, fill.used(), range, visit);
                return self.grid.filled().for_each(propose);
            }
            self.grid.used_in(next.and(wanted), |cell| {
                if !seen.contains(cell) && self.reaches(cell, *range) {
                    self.propose_chain(self.grid.bucket(cell), range, visit);
                }
            });
            let wanted = Cells::covering(self.centre, self.centre, self.width(*range)).and(wanted);
            if next.and(wanted) == wanted {
                return;
            }
            seen = next;
        }
    }
}

impl Grid {
    #[inline(always)]
    pub(super) fn nearest(
        &self,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut impl FnMut(&Batch<'_>, &mut Fx),
    ) {
        let search = Search { grid: self, probe, centre: self.locate(probe.centre) };
        let around = Around::new(self, search.centre);
        let mut width = search.width(*range);
        if !around.is_empty() {
            // Wide enough that the range which the nearest entry leaves is most often within the cut.
            let Front { mut lanes, least, mut cut } = around.front(3);
            if least <= width.min(WIDEST).pow(2) {
                visit(&Batch::of_four(&around.blocks, lanes), range);
                width = search.width(*range);
            } else {
                (lanes, cut) = (0, least);
            }
            if around.has_more() | (width.min(WIDEST).pow(2) >= cut) {
                search.propose_rest(lanes, range, visit);
                width = search.width(*range);
            }
        }
        if width > around.inset() {
            search.widen(range, visit);
        }
    }
}
