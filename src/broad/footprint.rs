//! Rectangles, listed in every cell that they cover. Walls are often long, and the circles that
//! stand for them in an index mostly empty; this gives a short search just the few that are near.

use alloc::vec::Vec;

use super::cells::{Cells, Tiles, Window};
use super::grid::SMALLEST_CELL;
use super::patches::Patches;
use crate::math::Vec2;
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;

/// A rectangle of more cells is not listed, and no list grows longer, so that changes stay cheap.
const MOST_CELLS: i64 = 4096;
const LONGEST_LIST: usize = 48;
/// A search that can expect more nodes is not quick, and one over more cells on an axis is left to an index.
const MOST_SEARCHED: usize = 14;
const WIDEST: u64 = 32;
const END: u32 = u32::MAX;

/// A cell is 2^8 steps wide.
const STEP_BITS: u32 = 8;
/// And eight by eight patches, each 2^5 steps wide.
const PATCH_BITS: u32 = 5;

/// A rectangle, and what a search can choose it by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub(crate) key: u32,
    pub(crate) group: u8,
    pub(crate) stops: u8,
    pub(crate) bounds: Bounds,
}

/// A rectangle's part of one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    key: u32,
    next: u32,
    part: Part,
}

impl Node {
    #[inline]
    pub(crate) fn group(&self) -> u8 {
        (self.part.0 >> 48) as u8
    }

    #[inline]
    pub(crate) fn stops(&self) -> u8 {
        (self.part.0 >> 56) as u8
    }
}

/// Numbers that are compared all at once, each with a spare bit above it: the steps between the
/// part and each of its cell's four sides, and then whether the rectangle goes on to the left of
/// the cell, and below it. A node has its group and its stops in the highest bytes.
#[derive(Clone, Copy, Debug)]
struct Part(u64);

impl Part {
    const SIDES: [u32; 4] = [0, 9, 18, 27];
    const SPARE: u64 = 1 << 8 | 1 << 17 | 1 << 26 | 1 << 35 | 1 << 37 | 1 << 39;

    #[inline]
    fn new([left, bottom, right, top]: [i64; 4], goes_on: [bool; 2]) -> Self {
        let side = |steps: i64, at: usize| (steps.max(0) as u64) << Self::SIDES[at];
        let sides = side(left, 0) | side(bottom, 1) | side(right, 2) | side(top, 3);
        Self(sides | u64::from(goes_on[0]) << 36 | u64::from(goes_on[1]) << 38)
    }

    /// Whether no two of their numbers add up to more than fits.
    #[inline]
    fn fits_with(self, other: Self) -> bool {
        (self.0 + other.0) & Self::SPARE == 0
    }

    /// The least around both, which differ only in their sides.
    fn union(self, other: Self) -> Self {
        let side = |at: u32| (self.0 & 255 << at).min(other.0 & 255 << at);
        Self(Self::SIDES.into_iter().fold(self.0 >> 36 << 36, |bits, at| bits | side(at)))
    }
}

/// A rectangle's least and greatest steps.
#[derive(Clone, Copy)]
struct Steps([[i64; 2]; 2]);

impl Steps {
    #[inline]
    fn cells(self) -> Cells {
        self.squares(STEP_BITS)
    }

    /// The squares of 2^`bits` steps that it covers.
    #[inline(always)]
    fn squares(self, bits: u32) -> Cells {
        let [low, high] = self.0.map(|corner| corner.map(|at| at >> bits));
        Cells { low, high }
    }

    /// The steps between it and the left, bottom, right and top of one of its cells. They are
    /// negative where it goes on.
    #[inline]
    fn margins(self, cell: [i64; 2]) -> [i64; 4] {
        let ([low, high], [x, y]) = (self.0, cell.map(|at| at << STEP_BITS));
        [low[0] - x, low[1] - y, x + 255 - high[0], y + 255 - high[1]]
    }
}

/// A rectangle stays listed wherever it has been, until the next [`redraw`](Self::redraw).
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    /// A cell is 2 to this power wide, in ULP. Zero while nothing is listed.
    shift: u32,
    tiles: Tiles,
    /// So that a small area beside a wall needs no list.
    patches: Patches,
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
    fn steps(&self, bounds: Bounds) -> Steps {
        let shift = self.shift.wrapping_sub(STEP_BITS) % 64;
        let locate = |point: Vec2| [point.x.to_bits() >> shift, point.y.to_bits() >> shift];
        Steps([locate(bounds.min()), locate(bounds.max())])
    }

    /// The square of 2^`bits` steps that a point is in.
    #[inline(always)]
    fn square_at(&self, point: Vec2, bits: u32) -> [i64; 2] {
        self.steps(Bounds::between(point, point)).squares(bits).low
    }

    #[inline]
    fn head(&self, [x, y]: [i64; 2]) -> usize {
        (x + y * self.stride) as usize & self.heads.len().wrapping_sub(1)
    }

    /// The indexes of a cell's nodes.
    #[inline]
    fn list(&self, cell: [i64; 2]) -> impl Iterator<Item = usize> {
        let index = |index: u32| (index != END).then_some(index as usize);
        core::iter::successors(index(self.heads[self.head(cell)]), move |&last| {
            index(self.nodes[last].next)
        })
    }

    pub(crate) fn add(&mut self, outline: Outline) {
        if self.shift == 0
            || self.unlisted >> outline.group & 1 != 0
            || !self.list_everywhere(outline)
        {
            self.unlisted |= 1 << outline.group;
            self.credit -= 1;
        }
    }

    /// Says whether it could.
    fn list_everywhere(&mut self, Outline { key, group, stops, bounds }: Outline) -> bool {
        let steps = self.steps(bounds);
        let all @ Cells { low, high } = steps.cells();
        if all.count() > MOST_CELLS {
            return false;
        }
        let mut cells = (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y]));
        cells.all(|cell| {
            let margins = steps.margins(cell);
            let Part(bits) = Part::new(margins, [margins[0] < 0, margins[1] < 0]);
            let part = Part(bits | u64::from(group) << 48 | u64::from(stops) << 56);
            self.tiles.set(cell);
            if stops != 0 {
                self.patches.cover(cell, steps.squares(PATCH_BITS));
            }
            let is_own = |node: Node| node.key == key && (node.part.0 ^ part.0) >> 36 == 0;
            let own = self.list(cell).find(|&index| is_own(self.nodes[index]));
            if let Some(node) = own.map(|index| &mut self.nodes[index]) {
                node.part = node.part.union(part);
                return true;
            }
            let has_room = self.credit > 0 && self.list(cell).count() < LONGEST_LIST;
            if has_room {
                let head = self.head(cell);
                let next = core::mem::replace(&mut self.heads[head], self.nodes.len() as u32);
                self.nodes.push(Node { key, next, part });
                self.credit -= 1;
            }
            has_room
        })
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.credit < 0
    }

    /// Starts again from these rectangles, with cells of about twice their typical
    /// size. `effort` is what going through them takes besides, in nodes.
    pub(crate) fn redraw(&mut self, all: impl Iterator<Item = Outline> + Clone, effort: usize) {
        let (len, sizes) =
            all.clone().fold((0_usize, 0), |(len, sizes), Outline { bounds, .. }| {
                let size = bounds.max() - bounds.min();
                (len + 1, sizes + u64::from((size.x + size.y).to_bits().max(SMALLEST_CELL).ilog2()))
            });
        self.shift = sizes.checked_div(len as u64).unwrap_or(0) as u32;
        let cells = all.clone().map(|outline| self.steps(outline.bounds).cells().count().min(16));
        let lists = (cells.sum::<i64>() as usize).max(2 * len).next_power_of_two().max(256);
        (self.stride, self.unlisted, self.credit) = (lists.isqrt() as i64 | 5, 0, 1 << 30);
        self.tiles.reset(lists / 2);
        self.patches.reset(2 * lists);
        self.heads.clear();
        self.heads.resize(lists, END);
        self.nodes.clear();
        all.for_each(|outline| self.add(outline));
        let cells = MOST_SEARCHED * self.tiles.count() / self.nodes.len().max(1);
        self.most_cells_searched = cells as u32;
        // With room to spare, so that bodies which roam allocate nothing.
        let credit = self.nodes.len().max(len) + effort + 16;
        if self.nodes.capacity() < self.nodes.len() + credit {
            self.nodes.reserve_exact(2 * credit);
        }
        self.credit = credit as i64;
    }

    /// Before short searches around some points. `prefetch_key` is for what goes with a key.
    #[inline]
    pub(crate) fn prefetch(
        &self,
        points: impl Iterator<Item = Vec2> + Clone,
        prefetch_key: impl Fn(u32),
    ) {
        let cells = points.map(|point| self.square_at(point, STEP_BITS));
        let firsts = cells.filter_map(|cell| self.heads.get(self.head(cell)));
        // Each loop reads what the one before has asked for.
        let firsts = firsts.map(|&first| &self.nodes[self.nodes.len().min(first as usize)..]);
        firsts.clone().for_each(|nodes| prefetch_at(nodes, 0));
        for node in firsts.filter_map(<[Node]>::first) {
            prefetch_at(&self.nodes, self.nodes.len().min(node.next as usize));
            prefetch_key(node.key);
        }
    }

    /// Prefetches most of what [`is_open`](Self::is_open) reads for a small area around a point.
    #[inline(always)]
    pub(crate) fn prefetch_around(&self, point: Vec2) {
        self.patches.prefetch(self.square_at(point, PATCH_BITS));
    }

    /// True only if no rectangle with any stops is in an area.
    #[inline(always)]
    pub(crate) fn is_open(&self, area: Bounds) -> bool {
        let patches = self.steps(area).squares(PATCH_BITS);
        match patches.fits_window() {
            true => self.unlisted == 0 && self.patches.are_open(patches),
            false => self.has_no_stops_in(area),
        }
    }

    #[inline(never)]
    fn has_no_stops_in(&self, area: Bounds) -> bool {
        self.search(u64::MAX, area).is_some_and(|it| it.each(|node| node.stops() != 0, |_| false))
    }

    /// A search of an area, if it has all rectangles of some groups and the area is not too wide.
    #[inline(always)]
    pub(crate) fn search(&self, groups: u64, area: Bounds) -> Option<FootprintSearch<'_>> {
        let steps = self.steps(area);
        let cells @ Cells { low, high } = steps.cells();
        let span = (high[0] - low[0]) | (high[1] - low[1]);
        if self.shift == 0 || groups & self.unlisted != 0 || span as u64 >= WIDEST {
            return None;
        }
        let used = self.tiles.window_of(cells);
        Some(FootprintSearch { footprint: self, steps, span, used })
    }
}

/// The cells of an area.
#[derive(Clone, Copy)]
pub(crate) struct FootprintSearch<'a> {
    footprint: &'a Footprint,
    steps: Steps,
    /// Its highest bit is that of the greater of its width and height in cells, less one.
    span: i64,
    /// Those in use in the window at its low corner.
    used: u64,
}

impl FootprintSearch<'_> {
    /// Whether it is over few rectangles.
    #[inline(always)]
    pub(crate) fn is_quick(&self) -> bool {
        self.span < 2
            || self.span < 8 && self.used.count_ones() <= self.footprint.most_cells_searched
    }

    /// Visits the keys that may be in the area, and whose nodes are wanted, while `visit` says to go
    /// on. So does this. Keys that have gone are among them.
    #[inline(always)]
    pub(crate) fn each(
        &self,
        is_wanted: impl Fn(&Node) -> bool + Copy,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        self.footprint.tiles.each_window(
            self.steps.cells(),
            self.used,
            #[inline(always)]
            |window| self.each_in_window(window, is_wanted, &mut visit),
        )
    }

    #[inline(always)]
    fn each_in_window(
        &self,
        window: Window,
        is_wanted: impl Fn(&Node) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let Self { footprint, steps, .. } = *self;
        for cell in window.cells() {
            // Two parts meet if their margins on opposite sides leave them room. A rectangle
            // counts in the first of its cells that the search has, where not both go on.
            let [left, bottom, right, top] = steps.margins(cell);
            let opposite = Part::new([right, top, left, bottom], [left < 0, bottom < 0]);
            for node in footprint.list(cell).map(|index| &footprint.nodes[index]) {
                if node.part.fits_with(opposite) && is_wanted(node) && !visit(node.key) {
                    return false;
                }
            }
        }
        true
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
            let outline =
                |key: u32, bounds| Outline { key, group: key as u8 % 2, stops: 0, bounds };
            footprint.add(outline(key as u32, all[key]));
            if footprint.is_due() {
                footprint.redraw((0..).zip(&all).map(|(key, &it)| outline(key, it)), 0);
            }
            let (area, group, mut listed) = (rectangle(rng, 60), turn as u8 % 2, Vec::new());
            if let Some(search) = footprint.search(1 << group, area) {
                search.each(
                    |node| node.group() == group,
                    |key| {
                        listed.push(key);
                        true
                    },
                );
                let is_wanted =
                    |&key: &u32| key as u8 % 2 == group && all[key as usize].overlaps(area);
                for key in (0..all.len() as u32).filter(is_wanted) {
                    assert!(listed.contains(&key));
                    found += 1;
                }
            }
        }
        assert!(found > 500, "{found}");
    }
}
