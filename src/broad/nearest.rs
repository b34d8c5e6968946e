//! The search outwards from a point, which shrinks as it finds entries: four cells, the eight by
//! eight around them, and then all else. Where it can, it first proposes the nearest centre, which
//! shrinks the range at once and spares most other entries their exact tests.

use super::around::{Around, MIDDLE};
use super::block::{Circle, LANES, NONE, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::four_cells::FourCells;
use super::grid::Grid;
use super::regions::Window;
use super::within::{MARGIN, WIDEST};
use super::{Probe, ones};
use crate::math::Fx;

/// Takes a candidate, and may lower the range that is still wanted.
type Visit<'a> = &'a mut dyn FnMut(u32, &mut Fx);

/// The corners of four windows, from that of the cells around a point, and their cells outside those.
const SHELL: [([i64; 2], u64); 4] = [
    ([-4, -4], !0xf0f0_f0f0_0000_0000),
    ([4, -4], !0x0f0f_0f0f_0000_0000),
    ([-4, 4], !0x0000_0000_f0f0_f0f0),
    ([4, 4], !0x0000_0000_0f0f_0f0f),
];

/// A search in one grid.
#[derive(Clone, Copy)]
struct NearestSearch<'a> {
    grid: &'a Grid,
    probe: &'a Probe,
    around: Around,
}

impl NearestSearch<'_> {
    /// The radius, in steps, that an entry must touch to be in range.
    #[inline]
    fn radius(self, range: Fx) -> i64 {
        self.grid.steps(range + self.probe.radius).max(0) + MARGIN
    }

    /// How far away, in steps, the centre of such an entry can be.
    #[inline]
    fn width(self, range: Fx) -> i64 {
        self.radius(range) + self.grid.reach(self.probe)
    }

    /// A circle that the entries in range touch, unless it is too wide to test.
    #[inline]
    fn circle(self, range: Fx) -> Option<Circle> {
        let circle = || Circle::new(self.around.0, self.radius(range), self.grid.grain(self.probe));
        (self.width(range) <= WIDEST).then(circle)
    }

    /// Proposes the entries of a cell that are in range, from one of its blocks on.
    fn propose(self, cell: [i64; 2], first: usize, range: &mut Fx, visit: Visit<'_>) {
        self.grid.chain(first, |block, fill| {
            let circle = self.circle(*range).unwrap_or_else(|| Circle::around_cell(cell));
            for lane in ones((block.touching(&circle) & fill.used()).into()) {
                visit(block.get(lane).key(), range);
            }
            true
        });
    }

    /// The blocks of the four cells that come after their first ones.
    #[inline(never)]
    fn propose_spilled(self, range: &mut Fx, visit: Visit<'_>) {
        let [x, y] = self.around.middle();
        for cell in [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]] {
            let next = self.grid.block(self.grid.bucket(cell)).1.next();
            if next != NONE {
                self.propose(cell, next, range, visit);
            }
        }
    }

    /// The entry of some cells around the point whose centre is about the nearest.
    #[inline]
    fn nearest_centre(self, cells: u64) -> Option<u32> {
        const TOO_FAR: i16 = i16::MAX & !7;
        let (centre, mut nearest) = (pairs(self.around.0[0], self.around.0[1]), (TOO_FAR, 0));
        for bucket in self.grid.buckets(self.around.cells().low, cells) {
            self.grid.chain(bucket, |block, fill| {
                let least = block.ranks::<9, 3>(fill, centre).reduce_min();
                let found = (least, block.get(least as usize % LANES).key());
                nearest = core::hint::select_unpredictable(least < nearest.0, found, nearest);
                true
            });
        }
        (nearest.0 < TOO_FAR).then_some(nearest.1)
    }

    /// Some cells around the point. `is_first` says that nothing has been found yet.
    #[inline(never)]
    fn search_around(self, mut cells: u64, is_first: bool, range: &mut Fx, visit: Visit<'_>) {
        let first = is_first.then(|| self.nearest_centre(self.around.nearest_of(cells))).flatten();
        first.into_iter().for_each(|key| visit(key, range));
        let window = Window { level: 0, low: self.around.cells().low, used: cells };
        while cells != 0 {
            let (known, circle) = (*range, self.circle(*range));
            cells &= self.around.within(self.width(known));
            while cells != 0 && *range == known {
                let cell = window.region(cells.trailing_zeros() as usize);
                let circle = circle.unwrap_or_else(|| Circle::around_cell(cell));
                cells &= cells - 1;
                self.grid.chain(self.grid.bucket(cell), |block, fill| {
                    let lanes = ones((block.touching(&circle) & fill.used()).into());
                    let keys = lanes.map(|lane| block.get(lane).key());
                    keys.filter(|&key| Some(key) != first).for_each(|key| visit(key, range));
                    true
                });
            }
        }
    }

    /// All that is beyond the cells around the point.
    #[inline(never)]
    fn search_beyond(self, range: &mut Fx, visit: Visit<'_>) {
        let (centre, seen) = (self.around.0, self.around.cells());
        let width = self.width(*range);
        let wanted = Cells::covering(centre, centre, width);
        if width > self.around.inset() + 7 * CELL_STEPS {
            let top = self.grid.regions.covering(wanted.and(self.grid.extent));
            return self.descend(top, seen, range, visit);
        }
        for (offset, unseen) in SHELL {
            let low = [seen.low[0] + offset[0], seen.low[1] + offset[1]];
            let used = self.grid.tiles.window(low) & unseen;
            if used == 0 {
                continue;
            }
            let window = Window { level: 0, low, used: used & wanted.mask_from(low) };
            for cell in ones(window.used).map(|bit| window.region(bit)) {
                let [x, y] = [0, 1].map(|axis| {
                    let start = (cell[axis] << CELL_BITS) - centre[axis];
                    start.max(-start - CELL_STEPS).max(0)
                });
                if x * x + y * y <= width * width {
                    self.propose(cell, self.grid.bucket(cell), range, visit);
                }
            }
        }
    }

    /// Searches the regions of a window that are in range, but not the cells that were `seen`.
    /// It starts with the nearest region, and looks for the nearest again whenever the range shrinks.
    fn descend(self, window: Window, seen: Cells, range: &mut Fx, visit: Visit<'_>) {
        let (mut left, mut sorted_for) = (window.used, None);
        if window.level == 0 {
            left &= !seen.mask_from(window.low);
        }
        while left != 0 {
            let mut bit = left.trailing_zeros() as usize;
            if sorted_for.replace(*range) != Some(*range) {
                (left, bit) = self.in_range(Window { used: left, ..window }, *range);
                if left == 0 {
                    return;
                }
            }
            left &= !(1 << bit);
            let region = window.region(bit);
            if window.level > 0 {
                let parts = self.grid.regions.parts(window.level, region, self.grid.extent);
                self.descend(parts, seen, range, visit);
            } else {
                self.propose(region, self.grid.bucket(region), range, visit);
            }
        }
    }

    /// The bits of the regions that can hold a centre in range, and the nearest of them.
    fn in_range(self, window: Window, range: Fx) -> (u64, usize) {
        let (width, size) = (self.width(range), CELL_STEPS << (3 * window.level));
        // Distances drop enough bits for the sum of two squares to fit.
        let dropped = width.ilog2().saturating_sub(29);
        let [across, up]: [[i64; 8]; 2] = [0, 1].map(|axis| {
            let first = (window.low[axis] << (CELL_BITS + 3 * window.level)) - self.around.0[axis];
            core::array::from_fn(|offset| {
                let start = first + offset as i64 * size;
                (start.max(-start - size).max(0) >> dropped).min(1 << 30).pow(2)
            })
        });
        let (limit, mut kept, mut nearest) = (((width >> dropped) + 1).pow(2), 0, (i64::MAX, 0));
        for bit in ones(window.used) {
            let square = across[bit % 8] + up[bit / 8 % 8];
            kept |= u64::from(square <= limit) << bit;
            nearest = if square < nearest.0 { (square, bit) } else { nearest };
        }
        (kept, nearest.1)
    }
}

impl Grid {
    /// See [`Index::nearest`](super::Index::nearest).
    #[inline]
    pub(crate) fn nearest(
        &self,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        let around = Around(self.locate(probe.centre));
        let (search, before) = (NearestSearch { grid: self, probe, around }, *range);
        let used = self.tiles.window(around.cells().low);
        if used & MIDDLE != 0 {
            let four = FourCells::new(self, around.middle());
            let first = four.nearest_lane(around.0);
            if let Some(lane) = first {
                visit(four.key(lane), range);
            }
            let others = four.touching(search.circle(*range)) & !first.map_or(0, |lane| 1 << lane);
            for lane in ones(others.into()) {
                visit(four.key(lane), range);
            }
            if four.has_more() {
                search.propose_spilled(range, visit);
            }
            if search.width(*range) <= around.inset() {
                return;
            }
        }
        let cells = used & !MIDDLE & around.within(search.width(*range));
        if cells != 0 {
            search.search_around(cells, *range == before, range, visit);
        }
        if search.width(*range) > around.inset() + 3 * CELL_STEPS {
            search.search_beyond(range, visit);
        }
    }
}
