//! The squared distances of the cells and entries of one area from a point, in 16-bit lanes, however
//! far away that point is.
//!
//! A square's *excess* is what it has over that of the area's nearest point. Within the area it
//! fits 64 bits. With `c` from the point to the area's corner, and `o` from there to an entry, the
//! square is `c·c + o·(2c + o)`. The lanes have only the second term, with enough low bits dropped
//! for it to fit. That rounds it down, by what a few steps of distance would add.

use wide::bytemuck::cast;
use wide::{i16x8, u16x8};

use super::block::{Block, narrowed, pairs};
use super::cells::{AREA_CELLS, CELL_BITS, CELL_STEPS, Cells};
use crate::math::Vec2;

const AREA_STEPS: i64 = AREA_CELLS * CELL_STEPS;
/// The bits dropped from the products. Two of them add up to 28.
const DROPPED: u32 = 14;
/// Larger radii do not fit the lanes.
const LARGEST_RADIUS: i64 = 1 << 12;
/// More than any excess in an area: two products of 14 + 43 bits.
const MOST_EXCESS: i64 = 1 << 59;

/// An area, as seen from a point. All is in steps.
pub(super) struct DistantArea {
    cells: Cells,
    /// Its point that is the nearest,
    nearest: [i64; 2],
    /// how far away that is on each axis,
    gap: [i64; 2],
    /// and the square of that.
    square: i128,
    corner: i16x8,
    corner_excess: i64,
    /// The greatest offset from the corner.
    size: i16x8,
    /// The bits dropped from `2c + o`, which leaves it 14,
    shift: u32,
    /// and `2c` without them.
    slope: i16x8,
}

/// How the radii of entries count.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// Times a size, they give at least what the entry's radius takes from its square.
    grain: i16x8,
    growth: i16x8,
    /// What that leaves out of any radius.
    pub(super) rest: i64,
}

impl DistantArea {
    #[inline(always)]
    pub(super) fn new(cells: Cells, point: [i64; 2]) -> Self {
        let low = cells.low.map(|at| at << CELL_BITS);
        let high = cells.high.map(|at| (at << CELL_BITS) + CELL_STEPS - 1);
        let nearest = [0, 1].map(|axis| point[axis].max(low[axis]).min(high[axis]));
        let gap = [0, 1].map(|axis| (nearest[axis] - point[axis]).abs());
        let [x, y] = [0, 1].map(|axis| low[axis] - point[axis]);
        let shift = ((gap[0] + gap[1] + AREA_STEPS) as u64 | 1).ilog2() - 12;
        Self {
            cells,
            nearest,
            gap,
            square: squared(gap),
            corner: pairs(low[0], low[1]),
            corner_excess: (x - gap[0]) * (x + gap[0]) + (y - gap[1]) * (y + gap[1]),
            size: pairs(high[0] - low[0], high[1] - low[1]),
            shift,
            slope: pairs((2 * x) >> shift, (2 * y) >> shift),
        }
    }

    /// Whether it can have any of the eight by eight cells around the point.
    #[inline(always)]
    pub(super) fn is_beside_point(&self) -> bool {
        self.gap[0] | self.gap[1] < 4 * CELL_STEPS
    }

    /// An excess within which a crowd's nearest entry most often is: that of one line of cells when
    /// seen from the side, and of three by three at a corner. It reaches beyond the cells around the point.
    #[inline(always)]
    pub(super) fn first_depth(&self) -> i64 {
        let (long, short) = (self.gap[0].max(self.gap[1]), self.gap[0].min(self.gap[1]));
        let beyond = (6 * CELL_STEPS).pow(2) - long.min(6 * CELL_STEPS).pow(2);
        ((long * 14 + short * 24) * (CELL_STEPS / 8)).max(beyond)
    }

    /// The excess of a radius, or enough of it to be beyond the area.
    #[inline(always)]
    pub(super) fn excess_at(&self, radius: i64) -> i64 {
        (squared([radius, 0]) - self.square).clamp((-MOST_EXCESS).into(), MOST_EXCESS.into()) as i64
    }

    /// The greatest lane of what is within a radius. None that has saturated is within it.
    #[inline(always)]
    pub(super) fn limit(&self, radius: i64) -> i16 {
        let limit = ((self.excess_at(radius) - self.corner_excess) >> (self.shift + DROPPED)) + 1;
        limit.clamp(i16::MIN.into(), (i16::MAX - 1).into()) as i16
    }

    /// For entries that are at most `distance` away, and whose radii are at most `largest` and count
    /// in `grain`. With such a radius `r`, `(d - r)²` is at least `d² - 2 · distance · r`.
    #[inline(always)]
    pub(super) fn sizes(&self, distance: i64, largest: i64, grain: i64) -> Sizes {
        let (grain, rest) = if largest < LARGEST_RADIUS { (grain, grain) } else { (0, largest) };
        Sizes {
            grain: i16x8::splat((grain << (16 - DROPPED)) as i16),
            growth: i16x8::splat(((2 * distance) >> self.shift) as i16 + 1),
            rest,
        }
    }

    /// A rectangle around its cells that have a point with at most this excess, which is not
    /// negative. No point of those is farther away than the second part.
    #[inline(always)]
    pub(super) fn cells_within(&self, excess: i64) -> (Cells, i64) {
        // One step of Newton's method, which ends above the root.
        let half = (excess as u64 | 1).ilog2().div_ceil(2);
        let root = ((excess >> half) + (1 << half)) / 2;
        // An offset `o` from the nearest point adds `2 · gap · o + o²`.
        let [x, y] = self.gap.map(|gap| {
            ((excess as u64 / (2 * gap as u64).max(1)) as i64).min(root).min(AREA_STEPS)
        });
        let [at_x, at_y] = self.nearest;
        let cells = Cells::covering([at_x - x, at_y - y], [at_x + x, at_y + y], 0);
        let farthest = Vec2::from_bits(self.gap[0] + x + CELL_STEPS, self.gap[1] + y + CELL_STEPS);
        (cells.and(self.cells), farthest.length_bound().to_bits())
    }

    /// Each lane's term, less what its radius makes up for. It saturates for most entries of
    /// other areas.
    #[inline(always)]
    pub(super) fn excesses(&self, block: &Block, sizes: &Sizes) -> i16x8 {
        let [low, high] = block.offsets(self.corner);
        let excess = |o: i16x8| o.dot(self.slope + (o >> self.shift.min(15))) >> DROPPED;
        let made_up = (narrowed(cast(block.sizes())) * sizes.grain).mul_keep_high(sizes.growth);
        let outside =
            |offsets: i16x8| cast(cast::<_, u16x8>(offsets).saturating_sub(cast(self.size)));
        let is_inside = narrowed([outside(low), outside(high)]).simd_eq(i16x8::ZERO);
        (narrowed([excess(low), excess(high)]) - made_up).max(is_inside ^ i16x8::MAX)
    }
}

/// Steps have 43 bits.
#[inline]
pub(super) fn squared([x, y]: [i64; 2]) -> i128 {
    i128::from(x).pow(2) + i128::from(y).pow(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broad::block::Entry;
    use crate::math::Rng;

    /// An area, a point of it, and a point at any distance from that.
    fn scene(rng: &mut Rng, case: i64) -> (Cells, [i64; 2], [i64; 2]) {
        let low = [(); 2].map(|()| rng.int(-9999..=9999));
        let last = [(); 2].map(|()| rng.int(0..=40).min(AREA_CELLS - 1));
        let centre = [0, 1].map(|axis| {
            let most = (last[axis] + 1) * CELL_STEPS - 1;
            (low[axis] << CELL_BITS) + rng.int(-99..=most + 99).clamp(0, most)
        });
        let far = 1 << (case % 41 + 1);
        let point = centre.map(|at| at + rng.int(-far..=far));
        (Cells { low, high: [low[0] + last[0], low[1] + last[1]] }, centre, point)
    }

    fn square_between(a: [i64; 2], b: [i64; 2]) -> i128 {
        squared([a[0] - b[0], a[1] - b[1]])
    }

    /// A lane is low by under 2 on each axis for the shifts, 1 for the dropped bits and a quarter for
    /// the growth, and the limit is high by 1. Each stands for at most 4 · (gaps + `AREA_STEPS`).
    #[test]
    fn lanes_keep_all_that_is_in_range_and_nothing_beyond_their_rounding() {
        let (rng, mut refused) = (&mut Rng::new(1), 0);
        for case in 0..40_000 {
            let (cells, centre, point) = scene(rng, case);
            let (area, square) = (DistantArea::new(cells, point), square_between(centre, point));
            let (size, grain, mut block) = (rng.int(0..=63), 1 << (case % 9), Block::default());
            block.set(0, Entry { centre: centre.map(|at| at as i16), label: size as u32 });
            let (own, distance) = (size * grain, (square - 1).max(0).isqrt() as i64 + 1);
            let sizes = area.sizes(distance, own, grain);
            let keeps = |radius| area.excesses(&block, &sizes).as_array()[0] <= area.limit(radius);

            let (counted, rest) = if own < LARGEST_RADIUS { (own, grain) } else { (0, own) };
            let touching = (distance - counted).max(0);
            assert!(keeps(touching) && keeps(touching + rng.int(0..=4 * distance)));
            assert_eq!(sizes.rest, rest);
            let rounding = 25 * (area.gap[0] + area.gap[1] + AREA_STEPS);
            let beyond = square - i128::from(2 * distance * counted + rounding);
            if let Some(too_short) = beyond.checked_isqrt() {
                assert!(!keeps(too_short as i64));
                refused += 1;
            }
        }
        assert!(refused > 28_000, "{refused}");
    }

    /// On each axis, `2 · gap · o` is at most the excess, and `o²` at most an eighth more than it.
    #[test]
    fn cells_hold_all_within_an_excess_and_no_line_beyond_seventeen_eighths_of_it() {
        let rng = &mut Rng::new(1);
        for case in 0..40_000 {
            let (cells, centre, point) = scene(rng, case);
            let (area, square) = (DistantArea::new(cells, point), square_between(centre, point));
            let excess = (square - square_between(area.nearest, point)) as i64;
            let (near, farthest) = area.cells_within(excess);
            assert!(near.contains(centre.map(|at| at >> CELL_BITS)) && near.and(cells) == near);
            let mut corner = [0; 2];
            for axis in 0..2 {
                let apart = |at: i64| (at - point[axis]).abs();
                for line in [near.low[axis], near.high[axis]] {
                    let [start, end] = [0, CELL_STEPS - 1].map(|steps| (line << CELL_BITS) + steps);
                    let (least, gap) = (apart(point[axis].clamp(start, end)), area.gap[axis]);
                    assert!(8 * (least - gap) * (least + gap) <= 17 * excess);
                    corner[axis] = corner[axis].max(apart(start)).max(apart(end));
                }
            }
            assert!(squared(corner) <= squared([farthest, 0]));
        }
    }
}
