//! The eight by eight cells around a point, and which of them a circle around it reaches.

use super::cells::{CELL_BITS, CELL_STEPS, Cells};

/// Positions and radii count in quarters of a cell here.
const QUARTER_BITS: u32 = CELL_BITS - 2;
const RADII: usize = 20;

/// The bits of the four cells in the middle.
pub(super) const MIDDLE: u64 = 0x0000_0018_1800_0000;

/// For each of the four by four quarters that the point can be in, and each radius: a bit for each
/// cell that comes nearer to that quarter than the radius plus one. The last is for any radius.
static REACHED: [[u64; RADII]; 16] = {
    /// The whole quarters between a point in one of the middle four and a row or column of cells.
    const fn gap(quarter: usize, cell: usize) -> usize {
        let (at, start) = (14 + quarter, 4 * cell);
        start.saturating_sub(at + 1) + at.saturating_sub(start + 4)
    }
    let mut table = [[0; RADII]; 16];
    let mut i = 0;
    while i < 16 * RADII * 64 {
        let (spot, radius, cell) = (i / 64 / RADII, i / 64 % RADII, i % 64);
        let square = gap(spot % 4, cell % 8).pow(2) + gap(spot / 4, cell / 8).pow(2);
        if square < (radius + 1).pow(2) || radius == RADII - 1 {
            table[spot][radius] |= 1 << cell;
        }
        i += 1;
    }
    table
};

/// A point, in steps. Its cells have a bit each, at their row times eight plus their column.
#[derive(Clone, Copy)]
pub(super) struct Around(pub(super) [i64; 2]);

impl Around {
    /// The least of the four cells in the middle.
    #[inline]
    pub(super) fn middle(self) -> [i64; 2] {
        self.0.map(|at| (at - CELL_STEPS / 2) >> CELL_BITS)
    }

    #[inline]
    pub(super) fn cells(self) -> Cells {
        let middle = self.middle();
        Cells { low: middle.map(|at| at - 3), high: middle.map(|at| at + 4) }
    }

    /// The steps from the point to the nearest edge of the middle cells: at least half a cell.
    #[inline]
    pub(super) fn inset(self) -> i64 {
        let [x, y] = self.0.map(|at| at & (CELL_STEPS - 1));
        let to_edge = |at: i64| at.max(CELL_STEPS - 1 - at);
        to_edge(x).min(to_edge(y))
    }

    #[inline]
    fn by_radius(self) -> &'static [u64; RADII] {
        let [x, y] = self.0.map(|at| ((at - CELL_STEPS / 2) >> QUARTER_BITS) as usize % 4);
        &REACHED[4 * y + x]
    }

    /// At least the cells within so many steps of the point.
    #[inline]
    pub(super) fn within(self, steps: i64) -> u64 {
        self.by_radius()[(steps >> QUARTER_BITS).clamp(0, RADII as i64 - 1) as usize]
    }

    /// Those of some cells that are about the nearest to the point.
    #[inline]
    pub(super) fn nearest_of(self, cells: u64) -> u64 {
        let reached = self.by_radius();
        let first = reached.partition_point(|reached| reached & cells == 0);
        cells & reached[(first + 1).min(RADII - 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_holds_the_cell_of_every_point_in_reach() {
        let mut rng = Rng::new(1);
        for _ in 0..50_000 {
            let around = Around([(); 2].map(|()| rng.int(-9999..=9999)));
            let (low, bit) = (around.cells().low, rng.int(0..=63));
            let [x, y] = [(0, bit % 8), (1, bit / 8)].map(|(axis, offset)| {
                let start = ((low[axis] + offset) << CELL_BITS) - around.0[axis];
                0.clamp(start, start + CELL_STEPS - 1)
            });
            let steps = (x * x + y * y).isqrt();
            assert!(around.within(steps) >> bit & 1 == 1);
            assert!(steps < CELL_STEPS || around.within(steps - CELL_STEPS) >> bit & 1 == 0);
        }
    }
}
