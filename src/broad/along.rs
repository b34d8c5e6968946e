//! The search along a moving circle: a few columns at a time on the motion's longer axis, so that
//! it can stop at the first hit.

use wide::{i16x8, i32x4};

use super::block::{Block, Circle, Strip, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells, unpack};
use super::grid::Grid;
use super::{Batch, Probe, Visit};
use crate::math::{Fx, Vec2};

/// Steps added to the radius: one for its own rounding, √2 each for that of a centre and of the
/// path's ends, one for a strip's origin and two for the 14-bit direction.
const MARGIN: i64 = 7;
/// The widest path, in steps, whose offsets within three columns fit the 16-bit test.
const WIDEST: i64 = 9_000;

/// The path in steps. Pairs are (major, other), where the major axis is the one it moves more on.
struct Walk {
    is_steep: bool,
    /// The start and the end, as (x, y).
    ends: [[i64; 2]; 2],
    start: [i64; 2],
    /// 1 or -1, on the major axis.
    sign: i64,
    /// The steps to go on the major axis.
    length: i64,
    /// Steps on the other axis for each of those, times 2^62.
    slope: i64,
    radius: i64,
    /// How far from the path a centre can be.
    width: i64,
    sized: bool,
}

#[inline(always)]
fn swap_if(swap: bool, [a, b]: [i64; 2]) -> [i64; 2] {
    [core::hint::select_unpredictable(swap, b, a), core::hint::select_unpredictable(swap, a, b)]
}

impl Walk {
    #[inline(always)]
    fn new(grid: &Grid, probe: &Probe, motion: Vec2) -> Self {
        let (start, end) = (grid.locate(probe.centre), grid.locate(probe.centre + motion));
        let ends = [start, end];
        let by = [end[0] - start[0], end[1] - start[1]];
        let is_steep = by[1].abs() > by[0].abs();
        let [ahead, aside] = swap_if(is_steep, by);
        let length = ahead.abs();
        // Either way the slope is right to a small part of a step over the whole path.
        let slope = match length {
            ..0x10_0000 => ((aside << 40) / length.max(1)) << 22,
            _ => ((i128::from(aside) << 62) / i128::from(length)) as i64,
        };
        let radius = grid.steps(probe.radius) + MARGIN;
        let (start, sign, width) =
            (swap_if(is_steep, start), ahead >> 63 | 1, radius + grid.reach(probe));
        Self { is_steep, ends, start, sign, length, slope, radius, width, sized: probe.sized }
    }

    /// Converts between (x, y) and (major, other).
    #[inline(always)]
    fn swap(&self, pair: [i64; 2]) -> [i64; 2] {
        swap_if(self.is_steep, pair)
    }

    /// The point after `done` steps.
    #[inline(always)]
    fn point(&self, done: i64) -> [i64; 2] {
        [
            self.start[0] + self.sign * done,
            self.start[1] + ((i128::from(done) * i128::from(self.slope)) >> 62) as i64,
        ]
    }

    /// The steps to go until a time, rounded up with room for the rounding of that time.
    #[inline(always)]
    fn until(&self, time: Fx) -> i64 {
        self.length
            .min(((i128::from(self.length) * i128::from(time.to_bits() + 1)) >> 32) as i64 + 1)
    }

    /// The column that is `done` steps on.
    #[inline(always)]
    fn column(&self, done: i64) -> i64 {
        (self.start[0] + self.sign * done) >> CELL_BITS
    }

    /// The part of the path, `end` steps long, that comes near some columns.
    #[inline(always)]
    fn part(&self, [first, last]: [i64; 2], end: i64) -> [i64; 2] {
        let middle =
            |column: i64| self.sign * ((column << CELL_BITS) + CELL_STEPS / 2 - self.start[0]);
        let half = CELL_STEPS / 2 + self.width;
        [(middle(first) - half).max(0).min(end), (middle(last) + half).max(0).min(end)]
    }

    /// The cells of those columns that this part comes near.
    #[inline(always)]
    fn cells(&self, [first, last]: [i64; 2], part: [i64; 2]) -> Cells {
        let (a, b) = (self.point(part[0])[1], self.point(part[1])[1]);
        let (bottom, top) =
            ((a.min(b) - self.width - 1) >> CELL_BITS, (a.max(b) + self.width + 1) >> CELL_BITS);
        Cells { low: self.swap([first.min(last), bottom]), high: self.swap([first.max(last), top]) }
    }

    /// The 16-bit test for a part of the path.
    #[inline(always)]
    fn strip(&self, [from, to]: [i64; 2]) -> Strip {
        let (forward, origin, end) =
            ([self.sign << 14, self.slope >> 48], self.point(from), self.point(to));
        let [x, y] = self.swap(forward);
        Strip {
            circle: Circle::new(self.swap(origin), self.radius, self.sized),
            forward: pairs(x, y),
            sideways: pairs(-y, x),
            length: i16x8::splat(
                Vec2::from_bits(1 << 14, forward[1]).length_bound().to_bits() as i16
            ),
            end: i32x4::splat(
                ((end[0] - origin[0]) * forward[0] + (end[1] - origin[1]) * forward[1]) as i32,
            ),
        }
    }

    #[inline(always)]
    fn lanes(&self, block: Block<'_>, strip: &Strip) -> u32 {
        (if self.width > WIDEST { u32::MAX } else { block.crossed(strip) }) & block.used()
    }
}

impl Grid {
    #[inline]
    pub(super) fn along(&self, probe: &Probe, motion: Vec2, latest: &mut Fx, visit: Visit<'_, '_>) {
        let walk = Walk::new(self, probe, motion);
        if walk.length + 2 * walk.width > 3 * CELL_STEPS {
            return self.in_parts(&walk, latest, visit);
        }
        let [[ax, ay], [bx, by]] = walk.ends;
        let cells = Cells::covering([ax.min(bx), ay.min(by)], [ax.max(bx), ay.max(by)], walk.width);
        self.search_part(&walk, cells, [0, walk.length], latest, visit);
    }

    #[inline(always)]
    fn search_part(
        &self,
        walk: &Walk,
        cells: Cells,
        part: [i64; 2],
        latest: &mut Fx,
        visit: Visit<'_, '_>,
    ) {
        let (strip, mut batch) = (walk.strip(part), Batch::new());
        self.blocks_in(
            cells,
            #[inline(always)]
            |block| batch.push(block, walk.lanes(block, &strip), |full| visit(full, latest)),
        );
        batch.flush(|rest| visit(rest, latest));
    }

    #[inline(never)]
    fn in_parts(&self, walk: &Walk, latest: &mut Fx, visit: Visit<'_, '_>) {
        // Columns count in the direction of the motion here.
        let (low, high) =
            (walk.sign * walk.swap(self.extent.low)[0], walk.sign * walk.swap(self.extent.high)[0]);
        let mut next = (walk.sign * walk.column(-walk.width)).max(low.min(high));
        // Past this many parts, a scan of the blocks is cheaper.
        let mut budget = self.headers.len() / 8 + 2;
        loop {
            let end = walk.until(*latest);
            let left = (walk.sign * walk.column(end + walk.width)).min(low.max(high)) - next;
            if left < 0 {
                return;
            }
            if budget == 0 {
                return self.scan_along(walk, next, latest, visit);
            }
            let last = next + if left <= 2 { left } else { 1 };
            let columns = [walk.sign * next, walk.sign * last];
            let part = walk.part(columns, end);
            self.search_part(walk, walk.cells(columns, part), part, latest, visit);
            if left <= 2 {
                return;
            }
            (next, budget) = (last + 1, budget - 1);
        }
    }

    /// The rest of a walk, from the column `next` on.
    #[inline(never)]
    fn scan_along(&self, walk: &Walk, next: i64, latest: &mut Fx, visit: Visit<'_, '_>) {
        let mut batch = Batch::new();
        for block in self.blocks() {
            let cell = unpack(block.header.cell);
            let columns = [walk.swap(cell)[0]; 2];
            let part = walk.part(columns, walk.until(*latest));
            if walk.sign * columns[0] >= next && walk.cells(columns, part).contains(cell) {
                batch.push(block, walk.lanes(block, &walk.strip(part)), |full| visit(full, latest));
            }
        }
        batch.flush(|rest| visit(rest, latest));
    }
}
