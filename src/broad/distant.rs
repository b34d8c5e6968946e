//! The squared distances of one region's cells and entries from a point, in 16-bit lanes, however
//! far away that point is.
//!
//! With `g` from the point to the region's corner, and `o` from there to an entry, the square is
//! `g·g + o·(2g + o)`. The lanes have only the second term, the *excess*, with enough low bits
//! dropped for it to fit. That rounds it down, by what a few steps of distance would add.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8};

use super::block::{Block, narrowed, pairs};
use super::cells::{CELL_BITS, CELL_STEPS};

const REGION_STEPS: i64 = 8 * CELL_STEPS;
/// The bits dropped from the products. Each is of 12 bits and 14, so two add up to 14.
const DROPPED: u32 = 13;

/// A region, as seen from a point. All is in steps.
pub(super) struct DistantRegion {
    corner: i16x8,
    /// `g·g`.
    square: i128,
    /// The bits dropped from `2g + o`, which leaves it 14,
    shift: u32,
    /// and `2g` without them.
    slope: i16x8,
    /// No point of the region is farther.
    farthest: i64,
    /// The least that each column of cells adds to the excess, and each row.
    parts: [i16x8; 2],
}

/// A circle around the point.
pub(super) struct Reach {
    /// The greatest excess of an entry that touches it, and of that entry's centre.
    pub(super) limit: i16,
    pub(super) centre_limit: i16,
    /// Times a size, they give what the entry's radius adds to the circle's square.
    grain: i16x8,
    growth: i16x8,
}

impl DistantRegion {
    #[inline(always)]
    pub(super) fn new(low: [i64; 2], point: [i64; 2]) -> Self {
        let corner = low.map(|at| at << CELL_BITS);
        let apart @ [x, y] = [corner[0] - point[0], corner[1] - point[1]];
        let farthest = x.abs() + y.abs() + 2 * REGION_STEPS;
        let shift = (farthest | 1).ilog2() - 12;
        let part = |apart: i64| {
            let starts = i16x8::from([0, 1, 2, 3, 4, 5, 6, 7]) << CELL_BITS;
            let point = i16x8::splat((-apart).clamp(0, REGION_STEPS) as i16);
            let nearest = point.max(starts).min(starts + i16x8::splat(CELL_STEPS as i16 - 1));
            let slope = i16x8::splat(((2 * apart) >> shift) as i16) + (nearest >> shift.min(15));
            (nearest << (16 - DROPPED)).mul_keep_high(slope)
        };
        Self {
            corner: pairs(corner[0], corner[1]),
            square: squared(apart),
            shift,
            farthest,
            slope: pairs((2 * x) >> shift, (2 * y) >> shift),
            parts: [part(x), part(y)],
        }
    }

    /// The excess at the distance with this square, whose root has at most 14 bits after the shift.
    #[inline(always)]
    pub(super) fn excess_at(&self, square: i128) -> i64 {
        ((square - self.square) >> ((self.shift + DROPPED) % 64)) as i64
    }

    /// About what a cell of distance adds to the excess.
    #[inline]
    pub(super) fn cell_deep(&self) -> i64 {
        (2 * CELL_STEPS * self.farthest) >> (self.shift + DROPPED)
    }

    /// For entries whose radii are at most `largest`, and count in `grain`.
    #[inline(always)]
    pub(super) fn reach(&self, radius: i64, largest: i64, grain: i64) -> Reach {
        // Radii too large for the lanes all count as the largest.
        let (radius, largest, grain) = match largest < REGION_STEPS {
            true => (radius + grain, largest, grain),
            false => (radius + largest, 0, 0),
        };
        let radius = radius.min(self.farthest);
        let (growth, excess) =
            (((2 * radius + largest) >> self.shift) + 1, self.excess_at(squared([radius, 0])) + 1);
        Reach {
            limit: saturated(excess),
            centre_limit: saturated(excess + ((largest * growth) >> DROPPED)),
            grain: i16x8::splat((grain << (16 - DROPPED)) as i16),
            growth: i16x8::splat(growth as i16),
        }
    }

    /// A bit for each cell that has a point with at most this excess.
    #[inline(always)]
    pub(super) fn cells_within(&self, limit: i16) -> u64 {
        let ([across, up], limit) = (self.parts, i16x8::splat(limit));
        let beyond = |row: usize| (across + i16x8::splat(up.as_array()[row])).simd_gt(limit);
        let two = |row: usize| {
            let rows = i8x16::from_i16x16_saturate(cast([beyond(row), beyond(row + 1)]));
            u64::from(rows.to_bitmask()) << (8 * row)
        };
        !(two(0) | two(2) | two(4) | two(6))
    }

    /// Each lane's excess, less what its radius makes up for. It saturates for most entries of
    /// other regions.
    #[inline(always)]
    pub(super) fn excesses(&self, block: &Block, reach: &Reach) -> i16x8 {
        let [low, high] = block.offsets(self.corner);
        let excess = |o: i16x8| o.dot(self.slope + (o >> self.shift.min(15))) >> DROPPED;
        let made_up = (narrowed(cast(block.sizes())) * reach.grain).mul_keep_high(reach.growth);
        let outside = |offsets: i16x8| cast(offsets & i16x8::splat(-REGION_STEPS as i16));
        let is_inside = narrowed([outside(low), outside(high)]).simd_eq(i16x8::ZERO);
        (narrowed([excess(low), excess(high)]) - made_up).max(is_inside ^ i16x8::MAX)
    }
}

/// An excess as a limit for lanes, which none that has saturated is within.
#[inline]
pub(super) fn saturated(excess: i64) -> i16 {
    excess.clamp(i16::MIN.into(), (i16::MAX - 1).into()) as i16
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

    #[test]
    fn it_keeps_all_that_is_in_range_and_little_else() {
        let mut rng = Rng::new(1);
        for case in 0..40_000 {
            let (far, grain) = (1 << (case % 41 + 1), 1 << (case % 9));
            let low = [(); 2].map(|()| rng.int(-9999..=9999) * 8);
            let offset = [(); 2].map(|()| rng.int(-99..=4199).clamp(0, REGION_STEPS - 1));
            let centre = [0, 1].map(|axis| (low[axis] << CELL_BITS) + offset[axis]);
            let (apart, size) = ([(); 2].map(|()| rng.int(-far..=far)), rng.int(0..=63));
            let point = [0, 1].map(|axis| centre[axis] + apart[axis]);
            let mut block = Block::default();
            block.set(0, Entry { centre: centre.map(|at| at as i16), label: size as u32 });

            let distance = (squared(apart) - 1).max(0).isqrt() as i64 + 1;
            let radius = (distance - size * grain).max(0);
            let region = DistantRegion::new(low, point);
            let cell = offset[1] / CELL_STEPS * 8 + offset[0] / CELL_STEPS;
            let keeps = |radius: i64| {
                let reach = region.reach(radius, size * grain, grain);
                let has_cell = region.cells_within(reach.centre_limit) >> cell & 1 == 1;
                [has_cell, region.excesses(&block, &reach).as_array()[0] <= reach.limit]
            };
            assert_eq!([keeps(radius), keeps(radius + rng.int(0..=4 * far))], [[true; 2]; 2]);
            assert!(radius < 2000 || !keeps(radius - 3 * CELL_STEPS)[0]);
            assert!(radius < 2000 || !keeps(radius - 2 * grain - 50)[1]);
        }
    }
}
