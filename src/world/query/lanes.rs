//! Discs and boxes in 16-bit steps, laid out to be tested eight at a time.
//!
//! All offsets between them must fit 16 bits. A square keeps only its high half, so it is in units
//! of 2^16 square steps, rounded down.

use alloc::vec::Vec;

use wide::i16x8;

use crate::broad::ones;

const LANES: usize = 8;
/// The square of a disc that is out of the running. No true one is so large.
const OUT: i16 = i16::MAX;

/// A point, in steps.
pub(super) type Steps = [i16; 2];

#[inline(always)]
fn square(value: i16x8) -> i16x8 {
    value.mul_keep_high(value)
}

/// Gives each item a lane of some vectors, and the lanes beyond the last item `padding`.
fn push<const N: usize>(
    vectors: &mut Vec<[[i16; LANES]; N]>,
    len: usize,
    item: [i16; N],
    padding: [i16; N],
) {
    if len.is_multiple_of(LANES) {
        vectors.push(padding.map(|value| [value; LANES]));
    }
    for (vector, value) in vectors[len / LANES].iter_mut().zip(item) {
        vector[len % LANES] = value;
    }
}

/// Calls `visit` with the index of each lane that `test` passes.
#[inline(always)]
fn each_lane(vectors: usize, test: impl Fn(usize) -> i16x8, mut visit: impl FnMut(usize) -> bool) {
    for first in (0..vectors).step_by(8) {
        let lanes = |bits: u64, at| bits << LANES | u64::from(test(at).to_bitmask() as u8);
        let bits = (first..vectors.min(first + 8)).rev().fold(0, lanes);
        if !ones(bits).all(|bit| visit(first * LANES + bit)) {
            return;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Discs {
    /// The x, the y, the radius, and the least square: 0, or [`OUT`] for a spare lane.
    vectors: Vec<[[i16; LANES]; 4]>,
    len: usize,
    /// From the latest origin.
    squares: Vec<i16x8>,
}

impl Discs {
    pub(super) fn clear(&mut self) {
        self.vectors.clear();
        self.len = 0;
    }

    pub(super) fn push(&mut self, [x, y]: Steps, radius: i16) {
        push(&mut self.vectors, self.len, [x, y, radius, 0], [0, 0, 0, OUT]);
        self.len += 1;
    }

    /// Puts all in the running, and measures them from an origin.
    #[inline]
    pub(super) fn measure(&mut self, origin: Steps) {
        let [from_x, from_y] = origin.map(i16x8::splat);
        self.squares.clear();
        self.squares.extend(self.vectors.iter().map(|vectors| {
            let [x, y, _, least] = vectors.map(i16x8::from);
            (square(x - from_x) + square(y - from_y)).max(least)
        }));
    }

    /// The disc in the running whose centre is about the nearest, if that is within so many steps.
    #[inline]
    pub(super) fn nearest(&self, within: i16) -> Option<usize> {
        let (mut least, mut found, mut number) = (i16x8::splat(OUT), i16x8::ZERO, i16x8::ZERO);
        for &squares in &self.squares {
            found = found.max(least.simd_gt(squares) & number);
            (least, number) = (least.min(squares), number + i16x8::ONE);
        }
        let square = least.reduce_min();
        let lane =
            least.simd_eq(i16x8::splat(square)).to_bitmask().trailing_zeros() as usize % LANES;
        (i32::from(square) <= i32::from(within).pow(2) >> 16)
            .then(|| found.as_array()[lane] as usize * LANES + lane)
    }

    /// Visits the discs in the running whose edges may be within so many steps.
    #[inline(always)]
    pub(super) fn each_within(&self, gap: i16, mut visit: impl FnMut(usize)) {
        let (gap, vectors) = (i16x8::splat(gap), &self.vectors[..self.squares.len()]);
        let is_near =
            |at: usize| !self.squares[at].simd_gt(square(i16x8::from(vectors[at][2]) + gap));
        each_lane(vectors.len(), is_near, |index| {
            visit(index);
            true
        });
    }

    /// Takes a disc out of the running.
    #[inline]
    pub(super) fn drop_one(&mut self, index: usize) {
        self.squares[index / LANES].as_mut_array()[index % LANES] = OUT;
    }

    /// Drops the discs whose centres' segments from the origin surely meet a box.
    #[inline]
    pub(super) fn drop_shadow(&mut self, origin: Steps, [low, high]: [Steps; 2]) {
        let [[left, bottom], [right, top]] =
            [low, high].map(|at| [at[0] - origin[0], at[1] - origin[1]]);
        if left > right || bottom > top || left <= 0 && right >= 0 && bottom <= 0 && top >= 0 {
            return;
        }
        // The corners on its outline: clockwise from the origin's view of it, and counter-clockwise.
        let pick = |is_first: bool, first, second| if is_first { first } else { second };
        let (is_east, is_west, is_north, is_south) = (left > 0, right < 0, bottom > 0, top < 0);
        let clockwise = [
            pick(is_north || !is_south && is_west, right, left),
            pick(is_west || !is_east && is_south, top, bottom),
        ];
        let counter = [
            pick(is_south || !is_north && is_west, right, left),
            pick(is_east || !is_west && is_south, top, bottom),
        ];
        // Lengthened, so that the high half of a product keeps its precision.
        let [clockwise, counter] = [clockwise, counter].map(|way: Steps| {
            let shift = (way[0].unsigned_abs() | way[1].unsigned_abs()).leading_zeros() - 1;
            way.map(|part| i16x8::splat(part << shift))
        });
        let least =
            [pick(is_east, left, i16::MIN), pick(is_north, bottom, i16::MIN)].map(i16x8::splat);
        let most =
            [pick(is_west, right, i16::MAX), pick(is_south, top, i16::MAX)].map(i16x8::splat);
        let [from_x, from_y] = origin.map(i16x8::splat);
        for (vectors, squares) in self.vectors.iter().zip(&mut self.squares) {
            let (x, y) = (i16x8::from(vectors[0]) - from_x, i16x8::from(vectors[1]) - from_y);
            // If one product is above another once both are rounded down, it was so before.
            let is_between = clockwise[0].mul_keep_high(y).simd_gt(clockwise[1].mul_keep_high(x))
                & counter[1].mul_keep_high(x).simd_gt(counter[0].mul_keep_high(y));
            let is_beyond =
                x.simd_gt(least[0]) & y.simd_gt(least[1]) & most[0].simd_gt(x) & most[1].simd_gt(y);
            *squares = squares.max(is_between & is_beyond & i16x8::splat(OUT));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Boxes {
    /// The least x and y, and the greatest.
    vectors: Vec<[[i16; LANES]; 4]>,
    len: usize,
}

impl Boxes {
    pub(super) fn clear(&mut self) {
        self.vectors.clear();
        self.len = 0;
    }

    pub(super) fn push(&mut self, [low, high]: [Steps; 2]) {
        let nowhere = [i16::MAX, i16::MAX, i16::MIN, i16::MIN];
        push(&mut self.vectors, self.len, [low[0], low[1], high[0], high[1]], nowhere);
        self.len += 1;
    }

    /// The first box that `is_wanted`, of those that meet the bounds of a segment.
    #[inline(always)]
    pub(super) fn find(
        &self,
        [a, b]: [Steps; 2],
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let low = [0, 1].map(|axis| i16x8::splat(a[axis].min(b[axis])));
        let high = [0, 1].map(|axis| i16x8::splat(a[axis].max(b[axis])));
        let meets = |at: usize| {
            let [left, bottom, right, top] = self.vectors[at].map(i16x8::from);
            !(left.simd_gt(high[0])
                | bottom.simd_gt(high[1])
                | low[0].simd_gt(right)
                | low[1].simd_gt(top))
        };
        let mut found = None;
        each_lane(self.vectors.len(), meets, |index| {
            found = is_wanted(index).then_some(index);
            found.is_none()
        });
        found
    }
}
