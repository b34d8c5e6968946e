//! The search outwards from a point, which shrinks as it finds entries: four cells, then three
//! rings around them, and then the tree of regions.

use super::block::{Block, Circle, Fill, NONE};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::four_cells::FourCells;
use super::grid::Grid;
use super::regions::Window;
use super::within::{MARGIN, WIDEST};
use super::{Probe, ones};
use crate::math::Fx;

/// Takes a candidate, and may lower the range that is still wanted.
type Visit<'a> = &'a mut dyn FnMut(u32, &mut Fx);

/// The rings of a window around its middle four cells, from the inside.
const RINGS: [u64; 3] = [0x0000_3c24_243c_0000, 0x007e_4242_4242_7e00, 0xff81_8181_8181_81ff];

/// A search in one grid.
#[derive(Clone, Copy)]
struct Search<'a> {
    grid: &'a Grid,
    probe: &'a Probe,
    centre: [i64; 2],
}

impl Search<'_> {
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

    /// The cells that can hold such a centre.
    #[inline]
    fn wanted(self, range: Fx) -> Cells {
        Cells::covering(self.centre, self.centre, self.width(range)).and(self.grid.extent)
    }

    /// A circle that the entries of a cell touch if they are in range.
    #[inline]
    fn circle(self, cell: [i64; 2], range: Fx) -> Circle {
        if self.width(range) > WIDEST {
            return Circle::around_cell(cell);
        }
        Circle::new(self.centre, self.radius(range), self.grid.grain(self.probe))
    }

    /// Proposes the entries of a cell that are in range, from one of its blocks on.
    #[inline]
    fn propose(self, cell: [i64; 2], first: usize, range: &mut Fx, visit: Visit<'_>) {
        self.grid.chain(first, |block: &Block, fill: Fill| {
            for lane in ones((block.touching(&self.circle(cell, *range)) & fill.used()).into()) {
                visit(block.get(lane).key(), range);
            }
            true
        });
    }

    /// The blocks of the four cells that come after their first ones.
    #[inline(never)]
    fn propose_spilled(self, range: &mut Fx, visit: Visit<'_>) {
        let [x, y] = FourCells::cells(self.centre).low;
        for cell in [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]] {
            let next = self.grid.block(self.grid.bucket(cell)).1.next();
            if next != NONE {
                self.propose(cell, next, range, visit);
            }
        }
    }

    /// All that is beyond the four cells.
    #[inline(never)]
    fn widen(self, range: &mut Fx, visit: Visit<'_>) {
        let low = FourCells::cells(self.centre).low.map(|at| at - 3);
        let (near, mut wanted) = (Cells { low, high: low.map(|at| at + 7) }, self.wanted(*range));
        let mut window =
            Window { level: 0, low, used: self.grid.tiles.window(low) & wanted.mask_from(low) };
        for ring in RINGS {
            let before = *range;
            for cell in ones(window.used & ring).map(|bit| window.region(bit)) {
                self.propose(cell, self.grid.bucket(cell), range, visit);
            }
            if *range != before {
                wanted = self.wanted(*range);
                window.used &= wanted.mask_from(low);
            }
        }
        if near.and(wanted) != wanted && !wanted.is_empty() {
            self.descend(self.grid.regions.covering(wanted), near, range, visit);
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
            let first = (window.low[axis] << (CELL_BITS + 3 * window.level)) - self.centre[axis];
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
        let search = Search { grid: self, probe, centre: self.locate(probe.centre) };
        let (four, mut width) = (FourCells::new(self, search.centre), search.width(*range));
        if !four.is_empty() {
            let mut queue = four.queue();
            while let lanes @ 1.. = queue.take(width) {
                for lane in ones(lanes.into()) {
                    visit(four.key(lane), range);
                }
                width = search.width(*range);
            }
            if four.has_more() {
                search.propose_spilled(range, visit);
                width = search.width(*range);
            }
        }
        if width > four.inset() {
            search.widen(range, visit);
        }
    }
}
