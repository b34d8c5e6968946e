//! The search outwards from a point, which shrinks as it finds entries: four cells, the eight by
//! eight around them, and then all else. Where it can, it first proposes the nearest centre, which
//! shrinks the range at once and spares most other entries their exact tests.

use super::around::{Around, MIDDLE};
use super::block::{Circle, LANES, NONE, numbered, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells, Window};
use super::four_cells::{FARTHEST, FourCells};
use super::grid::Grid;
use super::within::{MARGIN, WIDEST};
use super::{Probe, ones};
use crate::math::Fx;

/// Takes a candidate, and may lower the range that is still wanted.
pub(super) type Visit<'a> = &'a mut dyn FnMut(u32, &mut Fx);

/// The corners of four windows, from that of the cells around a point, and their cells outside those.
const SHELL: [([i64; 2], u64); 4] = [
    ([-4, -4], !0xf0f0_f0f0_0000_0000),
    ([4, -4], !0x0f0f_0f0f_0000_0000),
    ([-4, 4], !0x0000_0000_f0f0_f0f0),
    ([4, 4], !0x0000_0000_0f0f_0f0f),
];

/// A search in one grid.
#[derive(Clone, Copy)]
pub(super) struct NearestSearch<'a> {
    pub(super) grid: &'a Grid,
    pub(super) probe: &'a Probe,
    pub(super) around: Around,
}

impl NearestSearch<'_> {
    /// The radius, in steps, that an entry must touch to be in range.
    #[inline(always)]
    pub(super) fn radius(self, range: Fx) -> i64 {
        self.grid.steps(range + self.probe.radius).max(0) + MARGIN
    }

    /// How far away, in steps, the centre of such an entry can be.
    #[inline(always)]
    pub(super) fn width(self, range: Fx) -> i64 {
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

    /// The entry of some cells around the point whose centre is about the nearest, unless all are far.
    #[inline]
    fn nearest_centre(self, cells: u64) -> Option<u32> {
        const TOO_FAR: i16 = i16::MAX & !7;
        let (centre, mut nearest) = (pairs(self.around.0[0], self.around.0[1]), (TOO_FAR, 0));
        for bucket in self.grid.buckets(self.around.cells().low, cells) {
            self.grid.chain(bucket, |block, fill| {
                let least = numbered::<3>(block.squares::<9>(fill, centre), 0).reduce_min();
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
        let low = self.around.cells().low;
        while cells != 0 {
            let (known, circle) = (*range, self.circle(*range));
            cells &= self.around.within(self.width(known));
            for cell in (Window { low, used: cells }).cells() {
                if *range != known {
                    break;
                }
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
        if width > self.around.inset() + 7 * CELL_STEPS {
            return self.search_far(range, visit);
        }
        let wanted = Cells::covering(centre, centre, width);
        for (offset, unseen) in SHELL {
            let low = [seen.low[0] + offset[0], seen.low[1] + offset[1]];
            let used = self.grid.tiles.window(low) & unseen;
            if used == 0 {
                continue;
            }
            for cell in (Window { low, used: used & wanted.mask_from(low) }).cells() {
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
}

/// The cells around a point, and which of them are in use.
pub(crate) struct Surroundings<'a> {
    pub(super) around: Around,
    used: u64,
    /// Those in the middle, if any is in use.
    pub(super) four: Option<FourCells<'a>>,
}

impl Grid {
    /// The start of a search, or `None` if that shows that nothing is in range.
    #[inline(always)]
    pub(crate) fn surroundings(&self, probe: &Probe, range: Fx) -> Option<Surroundings<'_>> {
        let around = Around(self.locate(probe.centre));
        let is_dense = self.dense.contains(around.middle());
        let used = if is_dense { u64::MAX } else { self.tiles.window(around.cells().low) };
        let width = || NearestSearch { grid: self, probe, around }.width(range);
        if used & MIDDLE != 0 {
            let four = Some(FourCells::new(self, around.middle(), around.0));
            return Some(Surroundings { around, used, four });
        }
        (used != 0 || width() > CELL_STEPS * 7 / 2).then_some(Surroundings {
            around,
            used,
            four: None,
        })
    }

    /// See [`Index::nearest`](super::Index::nearest).
    #[inline]
    pub(super) fn nearest(
        &self,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        if let Some(surroundings) = self.surroundings(probe, *range) {
            self.nearest_in(&surroundings, probe, range, visit);
        }
    }

    /// The rest of that search.
    #[inline(always)]
    pub(crate) fn nearest_in(
        &self,
        &Surroundings { around, used, ref four }: &Surroundings<'_>,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        let (search, before) = (NearestSearch { grid: self, probe, around }, *range);
        if let Some(four) = four {
            let first = four.nearest_lane();
            if let Some(lane) = first {
                visit(four.entry(lane).key(), range);
            }
            let (radius, grain) = match search.width(*range) <= FARTHEST {
                true => (search.radius(*range), self.grain(probe)),
                false => (FARTHEST, 0),
            };
            let others = four.touching(radius, grain) & !first.map_or(0, |lane| 1 << lane);
            for lane in ones(others.into()) {
                visit(four.entry(lane).key(), range);
            }
            if four.has_more {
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
