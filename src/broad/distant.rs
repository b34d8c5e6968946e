//! The squared distances of the cells and entries of one area from a point, in 16-bit lanes, however
//! far away that point is.
//!
//! With `g` from the point to the area's corner, and `o` from there to an entry, the square is
//! `g·g + o·(2g + o)`. The lanes have only the second term, the *excess*, with enough low bits
//! dropped for it to fit. That rounds it down, by what a few steps of distance would add.

use wide::bytemuck::cast;
use wide::{i16x8, i16x32, u16x8};

use super::block::{Block, narrowed, pairs};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};

/// The most cells that an area has on each axis.
pub(super) const AREA_CELLS: i64 = 32;
const AREA_STEPS: i64 = AREA_CELLS * CELL_STEPS;
/// The bits dropped from the products. Two of them add up to 28.
const DROPPED: u32 = 14;
/// Larger radii do not fit the lanes.
const LARGEST_RADIUS: i64 = 1 << 12;

/// An area, as seen from a point. All is in steps.
pub(super) struct DistantArea {
    cells: Cells,
    corner: i16x8,
    /// The greatest offset from the corner.
    size: i16x8,
    /// `g·g`.
    square: i128,
    /// The bits dropped from `2g + o`, which leaves it 14,
    shift: u32,
    /// and `2g` without them.
    slope: i16x8,
    /// No point of the area is farther.
    farthest: i64,
    /// The least that each column of cells adds to the excess, and each row,
    parts: [[i16x8; 4]; 2],
    /// and the least of those.
    least_parts: [i16; 2],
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
        let corner = cells.low.map(|at| at << CELL_BITS);
        let size = [0, 1].map(|axis| ((cells.high[axis] + 1) << CELL_BITS) - 1 - corner[axis]);
        let apart @ [x, y] = [corner[0] - point[0], corner[1] - point[1]];
        let farthest = x.abs() + y.abs() + 2 * AREA_STEPS;
        let shift = (farthest | 1).ilog2() - 12;
        let (mut parts, mut least_parts) = ([[i16x8::ZERO; 4]; 2], [0; 2]);
        for axis in 0..2 {
            let (own, slope) = ((-apart[axis]).clamp(0, size[axis]), (2 * apart[axis]) >> shift);
            least_parts[axis] = ((own * (slope + (own >> shift))) >> DROPPED) as i16;
            let mut starts = i16x8::from([0, 1, 2, 3, 4, 5, 6, 7]) << CELL_BITS;
            for part in &mut parts[axis] {
                let ends = starts + i16x8::splat(CELL_STEPS as i16 - 1);
                let nearest = i16x8::splat(own as i16).max(starts).min(ends);
                let slope = i16x8::splat(slope as i16) + (nearest >> shift.min(15));
                *part = (nearest + nearest).mul_keep_high(slope + slope);
                starts += i16x8::splat(8 * CELL_STEPS as i16);
            }
        }
        Self {
            cells,
            corner: pairs(corner[0], corner[1]),
            size: pairs(size[0], size[1]),
            square: squared(apart),
            shift,
            farthest,
            slope: pairs((2 * x) >> shift, (2 * y) >> shift),
            parts,
            least_parts,
        }
    }

    /// The greatest excess of what is within the root of a square.
    #[inline(always)]
    pub(super) fn limit_at(&self, square: i128) -> i16 {
        let square = square.min(squared([self.farthest, 0]));
        saturated(((square - self.square) >> ((self.shift + DROPPED) % 64)) as i64 + 1)
    }

    /// The same for a radius.
    #[inline(always)]
    pub(super) fn limit(&self, radius: i64) -> i16 {
        self.limit_at(squared([radius, 0]))
    }

    /// For entries that are at most `distance` away, and whose radii are at most `largest` and count
    /// in `grain`. With such a radius `r`, `(d - r)²` is at least `d² - 2 · distance · r`.
    #[inline(always)]
    pub(super) fn sizes(&self, distance: i64, largest: i64, grain: i64) -> Sizes {
        let (grain, rest) = if largest < LARGEST_RADIUS { (grain, grain) } else { (0, largest) };
        Sizes {
            grain: i16x8::splat((grain << (16 - DROPPED)) as i16),
            growth: i16x8::splat(((2 * distance.min(self.farthest)) >> self.shift) as i16 + 1),
            rest,
        }
    }

    /// A rectangle around its cells that have a point with at most this excess, if there are any.
    #[inline(always)]
    pub(super) fn cells_within(&self, limit: i16) -> Option<Cells> {
        let mut cells = self.cells;
        for axis in 0..2 {
            let limit = i16x8::splat(limit.saturating_sub(self.least_parts[1 - axis]));
            let beyond: i16x32 = cast(self.parts[axis].map(|part| part.simd_gt(limit)));
            let last = cells.high[axis] - cells.low[axis];
            let lines = !beyond.to_bitmask() & u32::MAX >> (31 - last);
            cells.high[axis] = cells.low[axis] + i64::from(lines.checked_ilog2()?);
            cells.low[axis] += i64::from(lines.trailing_zeros());
        }
        Some(cells)
    }

    /// Each lane's excess, less what its radius makes up for. It saturates for most entries of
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

/// An excess as a limit for lanes, which none that has saturated is within.
#[inline]
fn saturated(excess: i64) -> i16 {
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
            let low = [(); 2].map(|()| rng.int(-9999..=9999));
            let last = [(); 2].map(|()| rng.int(0..=40).min(AREA_CELLS - 1));
            let cells = Cells { low, high: [low[0] + last[0], low[1] + last[1]] };
            let offset = last
                .map(|last| (last + 1) * CELL_STEPS - 1)
                .map(|most| rng.int(-99..=most + 99).clamp(0, most));
            let centre = [0, 1].map(|axis| (low[axis] << CELL_BITS) + offset[axis]);
            let (apart, size) = ([(); 2].map(|()| rng.int(-far..=far)), rng.int(0..=63));
            let point = [0, 1].map(|axis| centre[axis] + apart[axis]);
            let mut block = Block::default();
            block.set(0, Entry { centre: centre.map(|at| at as i16), label: size as u32 });

            let distance = (squared(apart) - 1).max(0).isqrt() as i64 + 1;
            let radius = (distance - size * grain).max(0);
            let area = DistantArea::new(cells, point);
            let keeps = |radius: i64| {
                let (sizes, cell) =
                    (area.sizes(distance, size * grain, grain), centre.map(|at| at >> CELL_BITS));
                let near = area.cells_within(area.limit(radius + size * grain));
                let excess = area.excesses(&block, &sizes).as_array()[0];
                [
                    near.is_some_and(|near| near.contains(cell)),
                    excess <= area.limit(radius + sizes.rest),
                ]
            };
            assert_eq!([keeps(radius), keeps(radius + rng.int(0..=4 * far))], [[true; 2]; 2]);
            let cell = centre.map(|at| at >> CELL_BITS);
            let own = DistantArea::new(Cells { low: cell, high: cell }, point);
            assert!(
                radius < 2000 || own.cells_within(own.limit(distance - 3 * CELL_STEPS)).is_none()
            );
            assert!(
                radius < 2000 + 8 * size * grain
                    || !keeps(radius - 2 * grain - size * grain / 8 - 100)[1]
            );
        }
    }
}
