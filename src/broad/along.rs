//! The search along a moving circle: column by column on the motion's longer axis, so that it can
//! stop at the first hit.

use wide::i32x4;

use super::block::{Block, Circle, Strip, pairs};
use super::grid::{CELL_BITS, CELL_STEPS, Grid, unpack};
use super::within::Batch;
use super::{Probe, ones};
use crate::math::{Fx, Vec2};

/// Steps added to the radius: one for its own rounding, √2 each for that of a centre and of the
/// path's ends, one for a column's origin and two for the 14-bit direction.
const MARGIN: i64 = 7;
/// The widest path, in steps, whose offsets within a column fit the 16-bit test.
const WIDEST: i64 = 10_000;

/// The path in steps.
struct Walk {
    /// 0 or 1: the axis on which it moves farther.
    major: usize,
    /// The start, on the major axis and then the other.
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

impl Walk {
    #[inline]
    fn new(grid: &Grid, probe: &Probe, motion: Vec2) -> Self {
        let (start, end) = (grid.locate(probe.centre), grid.locate(probe.centre + motion));
        let by = [end[0] - start[0], end[1] - start[1]];
        let major = usize::from(by[1].abs() > by[0].abs());
        let length = by[major].abs();
        let slope = (((by[1 - major].unsigned_abs() as u128) << 62) / length.max(1) as u128) as i64
            * by[1 - major].signum();
        let radius = grid.steps(probe.radius) + MARGIN;
        let (start, sign) = ([start[major], start[1 - major]], by[major] >> 63 | 1);
        Self {
            major,
            start,
            sign,
            length,
            slope,
            radius,
            width: radius + grid.reach(probe),
            sized: probe.sized,
        }
    }

    /// Converts between (x, y) and (major, other).
    #[inline]
    fn swap(&self, pair: [i64; 2]) -> [i64; 2] {
        [pair[self.major % 2], pair[1 - self.major % 2]]
    }

    /// The point after `done` steps, as (major, other).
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
        self.length.min(((i128::from(self.length) * (time.wide() + 1)) >> 32) as i64 + 1)
    }

    /// The steps after which the path is in the middle of a column.
    #[inline]
    fn middle(&self, column: i64) -> i64 {
        self.sign * ((column << CELL_BITS) + CELL_STEPS / 2 - self.start[0])
    }

    /// The first and last row of a column that the path, `end` steps long, comes near.
    /// `None` if it ends before the column.
    #[inline]
    fn rows(&self, column: i64, end: i64) -> Option<[i64; 2]> {
        let (middle, half) = (self.middle(column), CELL_STEPS / 2 + self.width);
        let [a, b] = [middle - half, middle + half].map(|done| self.point(done.clamp(0, end))[1]);
        (middle - half <= end)
            .then(|| [(a.min(b) - self.width) >> CELL_BITS, (a.max(b) + self.width) >> CELL_BITS])
    }

    /// The 16-bit test for a column, from a point of the path that is near it.
    #[inline]
    fn strip(&self, column: i64, end: i64) -> Strip {
        let (forward, origin) =
            ([self.sign << 14, self.slope >> 48], self.point(self.middle(column).clamp(0, end)));
        let along = |point: [i64; 2]| {
            let dot = (point[0] - origin[0]) * forward[0] + (point[1] - origin[1]) * forward[1];
            i32x4::splat(dot.clamp(-(1 << 30) + 1, (1 << 30) - 1) as i32)
        };
        let [x, y] = self.swap(forward);
        Strip {
            circle: Circle::new(self.swap(origin), self.radius, self.sized),
            forward: pairs(x, y),
            sideways: pairs(-y, x),
            length: pairs(Vec2::from_bits(x, y).length_bound().to_bits(), 0),
            span: [along(self.start), along(self.point(end))],
        }
    }

    #[inline]
    fn lanes(&self, block: &Block, strip: &Strip) -> u32 {
        if self.width > WIDEST { block.used() } else { block.crossed(strip) }
    }
}

impl Grid {
    #[inline]
    pub(super) fn along(
        &self,
        probe: &Probe,
        motion: Vec2,
        latest: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        let walk = Walk::new(self, probe, motion);
        let (low, high) = (walk.swap(self.extent.low), walk.swap(self.extent.high));
        let behind = (walk.start[0] - walk.sign * walk.width) >> CELL_BITS;
        let mut column = if walk.sign > 0 { behind.max(low[0]) } else { behind.min(high[0]) };
        // Past this many lookups, a scan of the blocks is cheaper.
        let mut budget = self.blocks.len() as i64 + 8;
        let mut batch = Batch::new(self);
        while (low[0]..=high[0]).contains(&column) {
            let end = walk.until(*latest);
            let Some([first, last]) = walk.rows(column, end) else { return };
            let (first, last) = (first.max(low[1]), last.min(high[1]));
            budget -= (last - first + 1).max(1);
            if budget < 0 {
                return self.scan_along(&walk, column, latest, visit);
            }
            let strip = walk.strip(column, end);
            for row in first..last + 1 {
                self.chain(self.first(walk.swap([column, row])), |block| {
                    batch.push(block, walk.lanes(block, &strip), |key| visit(key, latest));
                });
            }
            batch.flush(|key| visit(key, latest));
            column += walk.sign;
        }
    }

    /// The rest of a walk, from the column `from` on.
    #[inline(never)]
    fn scan_along(
        &self,
        walk: &Walk,
        from: i64,
        latest: &mut Fx,
        visit: &mut impl FnMut(u32, &mut Fx),
    ) {
        for block in self.blocks.iter().filter(|block| block.len > 0) {
            let ([column, row], end) = (walk.swap(unpack(block.cell)), walk.until(*latest));
            let is_near = |[first, last]: [i64; 2]| (first..=last).contains(&row);
            if walk.sign * (column - from) >= 0 && walk.rows(column, end).is_some_and(is_near) {
                for lane in ones(walk.lanes(block, &walk.strip(column, end)).into()) {
                    visit(block.keys[lane], latest);
                }
            }
        }
    }
}
