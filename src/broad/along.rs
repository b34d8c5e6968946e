//! The search along a moving circle: a few columns at a time on the motion's longer axis, so that
//! it can stop at the first hit.

use super::block::{Circle, Strip};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::grid::Grid;
use super::{Batch, Probe, Visit};
use crate::math::{Fx, Vec2};

/// Steps added to the radius: one for its own rounding, √2 each for that of a centre and of the
/// path's ends, and two for a point on the path.
const MARGIN: i64 = 6;
/// The widest path, in steps, whose offsets within three columns fit the 16-bit test.
const WIDEST: i64 = 9_000;
/// A path near no more cells in use than this is searched in one part.
const MOST_AT_ONCE: u32 = 12;
/// The fewest columns that are worth a look at the regions.
const SHORTEST_LEAP: i64 = 6;

/// The path in steps. Pairs are (major, other), where the major axis is the one it moves more on.
struct Walk {
    is_steep: bool,
    start: [i64; 2],
    /// 1 or -1, on the major axis.
    sign: i64,
    /// The steps to go on the major axis.
    length: i64,
    /// Steps on the other axis for each of those, times 2^62.
    slope: i64,
    /// How far from the path a centre can be.
    width: i64,
}

#[inline]
fn swap_if(swap: bool, [a, b]: [i64; 2]) -> [i64; 2] {
    [core::hint::select_unpredictable(swap, b, a), core::hint::select_unpredictable(swap, a, b)]
}

impl Walk {
    #[inline]
    fn new([start, end]: [[i64; 2]; 2], width: i64) -> Self {
        let by = [end[0] - start[0], end[1] - start[1]];
        let is_steep = by[1].abs() > by[0].abs();
        let [ahead, aside] = swap_if(is_steep, by);
        let length = ahead.abs();
        // Either way the slope is right to a small part of a step over the whole path.
        let slope = match length {
            ..0x10_0000 => ((aside << 40) / length.max(1)) << 22,
            _ => ((i128::from(aside) << 62) / i128::from(length)) as i64,
        };
        Self {
            is_steep,
            start: swap_if(is_steep, start),
            sign: ahead >> 63 | 1,
            length,
            slope,
            width,
        }
    }

    /// Converts between (x, y) and (major, other).
    #[inline]
    fn swap(&self, pair: [i64; 2]) -> [i64; 2] {
        swap_if(self.is_steep, pair)
    }

    /// The point after `done` steps.
    #[inline]
    fn point(&self, done: i64) -> [i64; 2] {
        [
            self.start[0] + self.sign * done,
            self.start[1] + ((i128::from(done) * i128::from(self.slope)) >> 62) as i64,
        ]
    }

    /// The steps to go until a time, rounded up with room for the rounding of that time.
    #[inline]
    fn until(&self, time: Fx) -> i64 {
        self.length
            .min(((i128::from(self.length) * i128::from(time.to_bits() + 1)) >> 32) as i64 + 1)
    }

    /// The column that is `done` steps on.
    #[inline]
    fn column(&self, done: i64) -> i64 {
        (self.start[0] + self.sign * done) >> CELL_BITS
    }

    /// The part of the path, `end` steps long, that comes near some columns.
    #[inline]
    fn part(&self, [first, last]: [i64; 2], end: i64) -> [i64; 2] {
        let middle =
            |column: i64| self.sign * ((column << CELL_BITS) + CELL_STEPS / 2 - self.start[0]);
        let half = CELL_STEPS / 2 + self.width;
        [(middle(first) - half).max(0).min(end), (middle(last) + half).max(0).min(end)]
    }

    /// The cells of those columns that the path between two of its points comes near.
    #[inline]
    fn cells(&self, [first, last]: [i64; 2], [[_, a], [_, b]]: [[i64; 2]; 2]) -> Cells {
        let (bottom, top) =
            ((a.min(b) - self.width - 1) >> CELL_BITS, (a.max(b) + self.width + 1) >> CELL_BITS);
        Cells { low: self.swap([first.min(last), bottom]), high: self.swap([first.max(last), top]) }
    }
}

/// Says whether the search goes on.
#[inline]
fn hand_over(batch: &Batch<'_>, latest: &mut Fx, visit: Visit<'_, '_>) -> bool {
    visit(batch, latest);
    *latest >= Fx::ZERO
}

/// A search in one grid, in steps.
struct SweepSearch<'a> {
    grid: &'a Grid,
    radius: i64,
    grain: i64,
    /// How far from the path a centre can be.
    width: i64,
}

impl SweepSearch<'_> {
    /// Searches some cells for what is near the path between two points, and counts their blocks.
    #[inline]
    fn part(
        &self,
        (cells, used): (&Cells, Option<u64>),
        [from, to]: [[i64; 2]; 2],
        latest: &mut Fx,
        visit: Visit<'_, '_>,
    ) -> usize {
        if used == Some(0) {
            return 0;
        }
        let circle = Circle::new(from, self.radius, self.grain);
        let strip = Strip::new(circle, [to[0] - from[0], to[1] - from[1]]);
        let everything = if self.width > WIDEST { u32::MAX } else { 0 };
        let (mut batch, mut blocks) = (Batch::new(), 0);
        self.grid.lanes_in(cells, used, |block, lanes| {
            blocks += 1;
            let lanes = (block.crossed(&strip) | everything) & lanes;
            batch.push(block, lanes, |full| hand_over(full, latest, visit))
        });
        batch.flush(|rest| hand_over(rest, latest, visit));
        blocks
    }

    #[inline(never)]
    fn in_parts(&self, ends: [[i64; 2]; 2], latest: &mut Fx, visit: Visit<'_, '_>) {
        let (walk, extent) = (Walk::new(ends, self.width), self.grid.extent);
        // Columns count in the direction of the motion here.
        let (low, high) =
            (walk.sign * walk.swap(extent.low)[0], walk.sign * walk.swap(extent.high)[0]);
        let mut next = (walk.sign * walk.column(-walk.width)).max(low.min(high));
        // Over empty ground, it leaps twice as many columns each time.
        let (mut work, mut leap) = (0, 0);
        loop {
            let end = walk.until(*latest);
            let left = (walk.sign * walk.column(end + walk.width)).min(low.max(high)) - next;
            if left < 0 || *latest < Fx::ZERO {
                return;
            }
            // By now it is cheaper to propose everything.
            if work > 2 * self.grid.len + 32 {
                return self.everything(latest, visit);
            }
            let leaps = leap.min(left) >= SHORTEST_LEAP;
            let last = next
                + if leaps {
                    leap.min(left)
                } else if left <= 2 {
                    left
                } else {
                    1
                };
            let columns = [walk.sign * next, walk.sign * last];
            let [from, to] = walk.part(columns, end);
            let (from, to) = (walk.point(from), walk.point(to));
            let cells = walk.cells(columns, [from, to]);
            work += 2;
            if !leaps {
                let blocks = self.part(
                    (&cells, self.grid.used_in(cells)),
                    [walk.swap(from), walk.swap(to)],
                    latest,
                    visit,
                );
                (work, leap) =
                    (work + blocks, if blocks == 0 { leap + SHORTEST_LEAP / 2 } else { 0 });
            } else if self.grid.regions.each_in(cells, &mut |_| false) {
                leap *= 2;
            } else {
                leap = leap.min(left) / 4;
                continue;
            }
            if last == next + left {
                return;
            }
            next = last + 1;
        }
    }

    #[inline(never)]
    fn everything(&self, latest: &mut Fx, visit: Visit<'_, '_>) {
        let mut batch = Batch::new();
        for (block, fill) in self.grid.filled() {
            if !batch.push(block, fill.used(), |full| hand_over(full, latest, visit)) {
                return;
            }
        }
        batch.flush(|rest| hand_over(rest, latest, visit));
    }
}

impl Grid {
    #[inline(always)]
    pub(crate) fn along(&self, probe: &Probe, motion: Vec2, latest: &mut Fx, visit: Visit<'_, '_>) {
        let radius = self.steps(probe.radius) + MARGIN;
        let width = radius + self.reach(probe);
        let search = SweepSearch { grid: self, radius, grain: self.grain(probe), width };
        let ends @ [[ax, ay], [bx, by]] =
            [self.locate(probe.centre), self.locate(probe.centre + motion)];
        let cells = Cells::covering([ax.min(bx), ay.min(by)], [ax.max(bx), ay.max(by)], width);
        let used = self.used_in(cells);
        if used == Some(0) {
            return;
        }
        let is_short = (bx - ax).abs().max((by - ay).abs()) + 2 * width <= 3 * CELL_STEPS;
        if is_short || used.is_some_and(|used| used.count_ones() <= MOST_AT_ONCE) {
            search.part((&cells, used), ends, latest, visit);
        } else {
            search.in_parts(ends, latest, visit);
        }
    }
}
