//! Rectangles, listed in every cell that they cover. Walls are often long, and the circles that
//! stand for them in an index mostly empty; this gives a short search just the few that are near.

use alloc::vec::Vec;

use super::batch::ShortList;
use super::cells::{Cells, Tiles};
use super::grid::SMALLEST_CELL;
use super::ones;
use crate::math::Vec2;
use crate::shape::Bounds;

/// A rectangle of more cells is not listed, and no list grows longer, so that changes stay cheap.
const MOST_CELLS: i64 = 4096;
const LONGEST_LIST: usize = 48;
/// A search that can expect more nodes is left to an index.
const MOST_SEARCHED: usize = 14;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    key: u32,
    /// A bit each for whether the rectangle goes on to the left of this cell, and below it.
    goes_on: u8,
    next: u32,
}

/// A rectangle stays listed wherever it has been, until the next [`redraw`](Self::redraw).
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    /// A cell is 2 to this power wide, in ULP. Zero while nothing is listed.
    shift: u32,
    tiles: Tiles,
    /// The first node of each list. Cells that share one lie far apart, as in a grid.
    heads: Vec<u32>,
    stride: i64,
    nodes: Vec<Node>,
    /// How many cells in use hold [`MOST_SEARCHED`] nodes.
    most_cells_searched: u32,
    /// A bit for each group with a rectangle that is not listed.
    unlisted: u64,
    /// How many more nodes, or rectangles left out, pay for a redraw.
    credit: i64,
}

impl Footprint {
    #[inline]
    fn cells(&self, bounds: Bounds) -> Cells {
        let cell = |point: Vec2| [point.x, point.y].map(|at| at.to_bits() >> self.shift);
        Cells { low: cell(bounds.min()), high: cell(bounds.max()) }
    }

    #[inline]
    fn head(&self, [x, y]: [i64; 2]) -> usize {
        (x + y * self.stride) as usize & (self.heads.len() - 1)
    }

    #[inline]
    fn list(&self, cell: [i64; 2]) -> impl Iterator<Item = &Node> {
        let node = |index: u32| self.nodes.get(index as usize);
        core::iter::successors(node(self.heads[self.head(cell)]), move |last| node(last.next))
    }

    pub(crate) fn add(&mut self, key: u32, group: u8, bounds: Bounds) {
        if self.shift == 0 || self.unlisted >> group & 1 != 0 || !self.list_everywhere(key, bounds)
        {
            self.unlisted |= 1 << group;
            self.credit -= 1;
        }
    }

    /// Says whether it could.
    fn list_everywhere(&mut self, key: u32, bounds: Bounds) -> bool {
        let Cells { low, high } = self.cells(bounds);
        if (high[0] - low[0] + 1).saturating_mul(high[1] - low[1] + 1) > MOST_CELLS {
            return false;
        }
        let mut cells = (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y]));
        cells.all(|cell| {
            let goes_on = u8::from(cell[0] > low[0]) | u8::from(cell[1] > low[1]) << 1;
            self.tiles.set(cell);
            if self.list(cell).any(|node| (node.key, node.goes_on) == (key, goes_on)) {
                return true;
            }
            let has_room = self.credit > 0 && self.list(cell).count() < LONGEST_LIST;
            if has_room {
                let head = self.head(cell);
                let next = core::mem::replace(&mut self.heads[head], self.nodes.len() as u32);
                self.nodes.push(Node { key, goes_on, next });
                self.credit -= 1;
            }
            has_room
        })
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.credit < 0
    }

    /// Starts again from these keys, groups and rectangles, with cells of about twice their typical
    /// size. `effort` is what going through them takes besides, in nodes.
    pub(crate) fn redraw(
        &mut self,
        all: impl Iterator<Item = (u32, u8, Bounds)> + Clone,
        effort: usize,
    ) {
        let (len, sizes) = all.clone().fold((0_usize, 0), |(len, sizes), (.., bounds)| {
            let size = bounds.max() - bounds.min();
            (len + 1, sizes + u64::from((size.x + size.y).to_bits().max(SMALLEST_CELL).ilog2()))
        });
        let lists = (2 * len).next_power_of_two().max(256);
        self.shift = sizes.checked_div(len as u64).unwrap_or(0) as u32;
        (self.stride, self.unlisted, self.credit) = (lists.isqrt() as i64 | 5, 0, 1 << 30);
        self.tiles.reset(lists / 2);
        self.heads.clear();
        self.heads.resize(lists, END);
        self.nodes.clear();
        all.for_each(|(key, group, bounds)| self.add(key, group, bounds));
        let cells = MOST_SEARCHED * self.tiles.count() / self.nodes.len().max(1);
        self.most_cells_searched = cells as u32;
        // With room to spare, so that bodies which roam allocate nothing.
        let credit = self.nodes.len().max(len) + effort + 16;
        if self.nodes.capacity() < self.nodes.len() + credit {
            self.nodes.reserve_exact(2 * credit);
        }
        self.credit = credit as i64;
    }

    /// Puts the keys in `few` that may be in an area and are wanted, and says whether that is all of
    /// them in some groups. `is_wanted` is also asked about other groups, and keys that have gone.
    #[inline]
    pub(crate) fn gather(
        &self,
        groups: u64,
        area: Bounds,
        few: &mut ShortList,
        is_wanted: impl Fn(u32) -> bool,
    ) -> bool {
        let cells = self.cells(area);
        if self.shift == 0 || groups & self.unlisted != 0 || !cells.fits_window() {
            return false;
        }
        let used = self.tiles.window(cells.low) & cells.window_mask();
        used == 0 || self.gather_from(cells.low, used, few, is_wanted)
    }

    #[inline(never)]
    fn gather_from(
        &self,
        low: [i64; 2],
        used: u64,
        few: &mut ShortList,
        is_wanted: impl Fn(u32) -> bool,
    ) -> bool {
        used.count_ones() <= self.most_cells_searched
            && ones(used).all(|bit| {
                // A rectangle counts in the first of its cells that the search has.
                let goes_on = u8::from(bit % 8 > 0) | u8::from(bit / 8 > 0) << 1;
                self.list([low[0] + bit as i64 % 8, low[1] + bit as i64 / 8])
                    .filter(|node| node.goes_on & goes_on == 0 && is_wanted(node.key))
                    .all(|node| few.push(node.key))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Fx, Rng};

    /// Mostly on whole numbers, as tiles are, and now and then very long.
    fn rectangle(rng: &mut Rng, longest: i64) -> Bounds {
        let mut point = |reach: [i64; 2]| {
            let [x, y] = reach.map(|reach| (rng.int(0..=reach) << 32) + rng.int(0..=5) / 5);
            Vec2::from_bits(x, y)
        };
        let low = point([80, 80]) - Vec2::new(Fx::from(40), Fx::from(40));
        Bounds::between(low, low + point([longest, 2]))
    }

    #[test]
    fn it_misses_no_rectangle_while_they_move_and_mostly_has_an_answer() {
        let (rng, mut footprint, mut found) = (&mut Rng::new(1), Footprint::default(), 0);
        let mut all: Vec<Bounds> = Vec::new();
        for turn in 0..4000_usize {
            let key = if turn < 300 { turn } else { rng.int(0..=299) as usize };
            all.resize(all.len().max(key + 1), rectangle(rng, 0));
            all[key] = rectangle(rng, if key % 100 == 1 { 40_000 } else { 3 });
            footprint.add(key as u32, key as u8 % 2, all[key]);
            if footprint.is_due() {
                footprint.redraw((0..).zip(&all).map(|(key, &it)| (key, key as u8 % 2, it)), 0);
            }
            let (area, group, mut few) = (rectangle(rng, 6), turn as u32 % 2, ShortList::default());
            let is_wanted = |key: u32| key % 2 == group && all[key as usize].overlaps(area);
            if footprint.gather(1 << group, area, &mut few, is_wanted) {
                let wanted = (0..all.len() as u32).filter(|&key| is_wanted(key));
                wanted.for_each(|key| assert!(few.batch().keys().any(|listed| listed == key)));
                found += few.batch().count();
            }
        }
        assert!(found > 500, "{found}");
    }
}
