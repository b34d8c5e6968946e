//! The search outwards from a point, which shrinks as it finds entries.

use wide::i16x8;

use super::block::{Block, Circle, LANES, NONE, SQUARE_BITS, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells, pack, unpack};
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

    /// The first blocks of those cells. Even far outside the valid range, their numbers fit a key.
    #[inline(always)]
    fn around(self) -> [Block<'a>; 4] {
        let [x, y] = self.corner();
        let low = pack([x >> CELL_BITS, y >> CELL_BITS]);
        let first = |step: [i64; 2]| self.grid.block(self.grid.find(low.wrapping_add(pack(step))));
        [first([0, 0]), first([1, 0]), first([0, 1]), first([1, 1])]
    }

    #[inline(always)]
    fn lanes_in_range(self, block: Block<'_>, range: Fx) -> u32 {
        if self.width(range) <= WIDEST {
            return block.touching(&Circle::new(self.centre, self.radius(range), self.probe.sized))
                & block.used();
        }
        let cell = unpack(block.header.cell);
        let [x, y] = [0, 1].map(|axis| {
            let middle = (cell[axis] << CELL_BITS) + CELL_STEPS / 2;
            i128::from(((middle - self.centre[axis]).abs() - CELL_STEPS / 2).max(0))
        });
        if x * x + y * y > i128::from(self.width(range)).pow(2) { 0 } else { block.used() }
    }

    /// Proposes the lanes in range, but for those in `done`.
    #[inline(always)]
    fn propose(self, block: Block<'_>, done: u32, range: &mut Fx, visit: Visit<'_, '_>) {
        let lanes = self.lanes_in_range(block, *range) & !done;
        if lanes != 0 {
            visit(&Batch::of_four(&[block; 4], lanes), range);
        }
    }

    #[inline(never)]
    fn propose_all(self, range: &mut Fx, visit: Visit<'_, '_>) {
        self.grid.blocks().for_each(|block| self.propose(block, 0, range, visit));
    }

    /// The rest of the four cells, of which the lanes `done` have been proposed.
    #[inline(never)]
    fn propose_rest(self, done: u32, range: &mut Fx, visit: Visit<'_, '_>) {
        for (i, mut block) in self.around().into_iter().enumerate() {
            self.propose(block, done >> (i * LANES), range, visit);
            while block.header.more() != NONE {
                block = self.grid.block(block.header.more());
                self.propose(block, 0, range, visit);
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
            let grown =
                Cells { low: seen.low.map(|at| at - by), high: seen.high.map(|at| at + by) };
            // Once it takes a scan, that scan may as well be the last.
            let next = if self.grid.takes_scan(grown.and(wanted)) { wanted } else { grown };
            self.grid.blocks_in(next.and(wanted), |block| {
                if !seen.contains(unpack(block.header.cell)) {
                    self.propose(block, 0, range, visit);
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
fn nearest_lanes(blocks: &[Block<'_>; 4], [x, y]: [i64; 2]) -> (u32, i64, i64) {
    let of = |i: usize| blocks[i].squares(pairs(x, y));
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
        if self.is_tiny() {
            return search.propose_all(range, visit);
        }
        let blocks = search.around();
        let more = blocks.iter().fold(NONE, |more, block| more | block.header.more());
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
        let has_any = blocks.iter().any(|block| block.header.len() > 0);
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
