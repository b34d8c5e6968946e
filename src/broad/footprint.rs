//! Rectangles, listed in every cell that they cover. Walls are often long, and the circles that
//! stand for them in an index mostly empty; this gives a short search just the few that are near.

use alloc::vec::Vec;

use super::block::{Fill, NONE};
use super::cells::{Cells, Tiles, Window};
use super::grid::SMALLEST_CELL;
use super::ones;
use super::parts::{Kind, LANES, Part, PartBlock, STEP_BITS, SearchArea};
use super::patches::Patches;
use crate::math::Vec2;
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;

/// A rectangle of more cells is not listed, and no bucket gets more blocks, so that changes stay cheap.
const MOST_CELLS: i64 = 1024;
const LONGEST_CHAIN: usize = 24;
/// So that a [`Fill`] can number all their blocks.
const MOST_BUCKETS: u64 = 1 << 23;
/// A search that can expect more parts is not quick, and one over more cells on an axis is left to an index.
const MOST_SEARCHED: usize = 20;
const WIDEST: u64 = 16;

/// A patch is 2^3 steps wide.
const PATCH_BITS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub(crate) key: u32,
    pub(crate) kind: Kind,
    pub(crate) bounds: Bounds,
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
}

/// A rectangle stays listed wherever it has been, until the next [`redraw`](Self::redraw).
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    /// A cell is 2 to this power wide, in ULP. Zero while nothing is listed.
    shift: u32,
    tiles: Tiles,
    /// So that a small area beside a wall needs no list.
    patches: Patches,
    /// Each bucket's first block, and then those that full ones go on in. Cells that share a bucket lie
    /// far apart, as in a grid.
    blocks: Vec<PartBlock>,
    /// The buckets, a power of two, less one.
    mask: usize,
    stride: i64,
    /// How many cells in use hold [`MOST_SEARCHED`] parts.
    most_cells_searched: u32,
    /// A bit for each group with a rectangle that is not listed.
    unlisted: u64,
    /// How many more parts, or rectangles left out, pay for a redraw.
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
    fn bucket(&self, [x, y]: [i64; 2]) -> usize {
        (x + y * self.stride) as usize & self.mask
    }

    pub(crate) fn add(&mut self, outline: Outline) {
        let group = 1 << outline.kind.group;
        if self.shift == 0 || self.unlisted & group != 0 || !self.list_everywhere(outline) {
            self.unlisted |= group;
            self.credit -= 1;
        }
    }

    /// Says whether it could.
    fn list_everywhere(&mut self, Outline { key, kind, bounds }: Outline) -> bool {
        let steps = self.steps(bounds);
        if steps.cells().count() > MOST_CELLS {
            return false;
        }
        if kind.stops != 0 {
            self.patches.cover(steps.squares(PATCH_BITS));
        }
        steps.cells().iter().all(|cell| self.list(cell, key, kind, Part::new(steps.0, cell)))
    }

    fn list(&mut self, cell: [i64; 2], key: u32, kind: Kind, part: Part) -> bool {
        self.tiles.set(cell);
        let mut number = self.bucket(cell);
        for _ in 0..LONGEST_CHAIN {
            let (end, block) = (self.blocks.len(), &mut self.blocks[number]);
            if block.widen(key, kind, part) {
                return true;
            }
            number = block.fill.next();
            if number != NONE {
                continue;
            } else if self.credit <= 0 {
                break;
            } else if block.fill.len() < LANES {
                block.push(key, kind, part);
                self.credit -= 1;
                return true;
            }
            (block.fill, number) = (Fill::new(LANES, end), end);
            self.blocks.push(PartBlock::default());
        }
        false
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.credit < 0
    }

    /// Starts again from these rectangles, with cells of about four times their typical
    /// size. `effort` is what going through them takes besides, in parts.
    pub(crate) fn redraw(&mut self, all: impl Iterator<Item = Outline> + Clone, effort: usize) {
        let (len, sizes) =
            all.clone().fold((0_usize, 0), |(len, sizes), Outline { bounds, .. }| {
                let size = bounds.max() - bounds.min();
                (len + 1, sizes + u64::from((size.x + size.y).to_bits().max(SMALLEST_CELL).ilog2()))
            });
        self.shift = sizes.checked_div(len as u64).map_or(0, |size| size as u32 + 1);
        let (mut extent, mut expected) = (Cells::EMPTY, 0);
        for cells in all.clone().map(|outline| self.steps(outline.bounds).cells()) {
            extent.include(cells.low);
            extent.include(cells.high);
            expected += cells.count().min(16) as usize;
        }
        self.clear(extent, expected);
        (self.unlisted, self.credit) = (0, i64::MAX);
        all.for_each(|outline| self.add(outline));
        let parts: usize = self.blocks.iter().map(|block| block.fill.len()).sum();
        self.most_cells_searched = (MOST_SEARCHED * self.tiles.count() / parts.max(1)) as u32;
        // With room to spare, so that bodies which roam allocate nothing.
        let credit = parts.max(len) + effort + 16;
        if self.blocks.capacity() <= self.mask + 1 + (parts + credit) / LANES {
            self.blocks.reserve_exact(3 * credit / LANES);
        }
        self.credit = credit as i64;
    }

    /// Empties it, and gives it buckets for twice an extent on each axis, or else for each of fewer parts.
    fn clear(&mut self, Cells { low, high }: Cells, parts: usize) {
        let [width, height] = [0, 1].map(|axis| (high[axis] - low[axis] + 1).max(8) as u64);
        let cells = width.saturating_mul(height);
        let buckets = cells.saturating_mul(4).min(parts as u64).clamp(128, MOST_BUCKETS);
        let buckets = buckets.next_power_of_two();
        // Where all cells can have their own, the bricks take the extent's shape.
        let stride = if cells <= buckets { buckets * width / height } else { buckets }.isqrt();
        (self.mask, self.stride) = (buckets as usize - 1, stride as i64 | 5);
        self.tiles.reset(buckets as usize);
        self.patches.reset((3 * parts).next_power_of_two().max(512));
        self.blocks.clear();
        self.blocks.resize(buckets as usize, PartBlock::default());
    }

    /// Before short searches around some points.
    #[inline]
    pub(crate) fn prefetch(&self, points: impl Iterator<Item = Vec2>) {
        for point in points {
            prefetch_at(&self.blocks, self.bucket(self.square_at(point, STEP_BITS)));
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
        self.search(u64::MAX, area).is_some_and(|it| it.each(|kind| kind.stops != 0, |_| false))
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
        Some(FootprintSearch { footprint: self, cells, area: SearchArea::new(steps.0), span, used })
    }
}

/// The cells of an area.
#[derive(Clone, Copy)]
pub(crate) struct FootprintSearch<'a> {
    footprint: &'a Footprint,
    cells: Cells,
    area: SearchArea,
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

    /// Visits the keys that may be in the area, and whose kinds are wanted, while `visit` says to go
    /// on. So does this. Keys that have gone are among them.
    #[inline(always)]
    pub(crate) fn each(
        &self,
        is_wanted: impl Fn(Kind) -> bool + Copy,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        self.footprint.tiles.each_window(
            self.cells,
            self.used,
            #[inline(always)]
            |window| self.each_in_window(window, is_wanted, &mut visit),
        )
    }

    #[inline(always)]
    fn each_in_window(
        &self,
        window: Window,
        is_wanted: impl Fn(Kind) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let footprint = self.footprint;
        for cell in window.cells() {
            let (test, mut number) = (self.area.test_in(cell), footprint.bucket(cell));
            loop {
                let block = &footprint.blocks[number];
                for lane in ones(block.passing(&test).into()) {
                    if is_wanted(block.kinds[lane]) && !visit(block.keys[lane]) {
                        return false;
                    }
                }
                number = block.fill.next();
                if number == NONE {
                    break;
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
            let kind = |key: u32| Kind { group: key as u8 % 2, stops: 0 };
            let outline = |key: u32, bounds| Outline { key, kind: kind(key), bounds };
            footprint.add(outline(key as u32, all[key]));
            if footprint.is_due() {
                footprint.redraw((0..).zip(&all).map(|(key, &it)| outline(key, it)), 0);
            }
            let (area, group, mut listed) = (rectangle(rng, 60), turn as u8 % 2, Vec::new());
            if let Some(search) = footprint.search(1 << group, area) {
                search.each(
                    |kind| kind.group == group,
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

    #[test]
    fn a_map_that_fits_gives_just_the_rectangles_that_meet_an_area_in_steps_and_each_once() {
        let (rng, mut footprint) = (&mut Rng::new(1), Footprint::default());
        let all = Vec::from_iter((0..2000).map(|_| rectangle(rng, 6)));
        let outline = |(key, &bounds)| Outline { key, kind: Kind::default(), bounds };
        footprint.redraw((0..).zip(&all).map(outline), 0);
        for _ in 0..2000 {
            let (area, mut listed) = (rectangle(rng, 6), Vec::new());
            footprint.search(1, area).unwrap().each(|_| true, |key| (listed.push(key), true).1);
            listed.sort_unstable();
            let steps = |bounds| footprint.steps(bounds).squares(0);
            let meets = |&key: &u32| !steps(all[key as usize]).and(steps(area)).is_empty();
            assert_eq!(listed, Vec::from_iter((0..2000).filter(meets)));
        }
    }
}
