//! The search outwards from a point, which shrinks as it finds entries.

use wide::i16x8;

use super::block::{Block, Circle, Fill, LANES, NONE, SQUARE_BITS, pairs};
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

    /// The low corner of the two by two cells around the centre, plus the centre's place in them.
    #[inline(always)]
    fn corner(self) -> [i64; 2] {
        [self.centre[0] - CELL_STEPS / 2, self.centre[1] - CELL_STEPS / 2]
    }

    /// The first blocks of those cells.
    #[inline(always)]
    fn around(self) -> [(&'a Block, Fill); 4] {
        let [x, y] = self.corner();
        let (x, y) = (x >> CELL_BITS, y >> CELL_BITS);
        let first = |cell: [i64; 2]| self.grid.block(self.grid.bucket(cell));
        [first([x, y]), first([x + 1, y]), first([x, y + 1]), first([x + 1, y + 1])]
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
        for (i, (block, fill)) in self.around().into_iter().enumerate() {
            self.propose(block, fill.used() & !(done >> (i * LANES)), range, visit);
            if fill.next() != NONE {
                self.propose_chain(fill.next(), range, visit);
            }
        }
    }

    /// Squares of growing size around the four cells, until they hold all that is in range.
    #[inline(never)]
    fn widen(self, range: &mut Fx, visit: Visit<'_, '_>) {
        let low = self.corner().map(|at| at >> CELL_BITS);
        let mut seen = Cells { low, high: low.map(|at| at + 1) };
        loop {
            let wanted =
                Cells::covering(self.centre, self.centre, self.width(*range)).and(self.grid.extent);
            if wanted.is_empty() {
                return;
            }
            let by = ((seen.high[0] - seen.low[0] + 1) / 2).max(3);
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

/// The lanes of the entry nearest to a point and of any that are nearly as near, its square of
/// steps, and a square that no other entry is below.
#[inline(always)]
fn nearest_lanes(blocks: &[(&Block, Fill); 4], [x, y]: [i64; 2]) -> (u32, i64, i64) {
    let of = |i: usize| blocks[i].0.squares(blocks[i].1, pairs(x, y));
    let squares = [of(0), of(1), of(2), of(3)];
    let least = squares[0].min(squares[1]).min(squares[2].min(squares[3])).reduce_min();
    // Enough over the least that the range which its entry leaves is most often within it.
    let cut = least.saturating_add((least >> 3) + 32);
    let near = |i: usize| i16x8::splat(cut).simd_gt(squares[i]).to_bitmask() << (i * LANES);
    (
        near(0) | near(1) | near(2) | near(3),
        i64::from(least) << SQUARE_BITS,
        i64::from(cut) << SQUARE_BITS,
    )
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
        let blocks = search.around();
        let more = blocks.iter().fold(NONE, |more, (_, fill)| more | fill.next());
        let (mut done, least, mut cleared) = nearest_lanes(&blocks, search.centre);
        let mut width = search.width(*range);
        if least <= width.min(WIDEST).pow(2) {
            visit(&Batch::of_four(&blocks, done), range);
            width = search.width(*range);
        } else {
            (done, cleared) = (0, least);
        }
        // The four cells reach at least half a cell from the centre.
        if (more == NONE) & (width <= CELL_STEPS / 2) & (width.min(CELL_STEPS).pow(2) < cleared) {
            return;
        }
        let has_any = blocks.iter().any(|(_, fill)| fill.len() > 0);
        if more != NONE || has_any && width.min(WIDEST).pow(2) >= cleared {
            search.propose_rest(done, range, visit);
        }
        let to_edge =
            |at: i64| CELL_STEPS / 2 + (at & (CELL_STEPS - 1)).min(!at & (CELL_STEPS - 1));
        let [x, y] = search.corner();
        if search.width(*range) > to_edge(x).min(to_edge(y)) {
            search.widen(range, visit);
        }
    }
}
