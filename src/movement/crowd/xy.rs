//! The crowd's arithmetic: lengths in ULP, and fractions and directions with 30 bits after the point.
//!
//! A dot product rounds down and all else towards zero, so a half turn changes only signs.

// Lengths are below 2^60, and fractions below 2^32, so every product fits 128 bits.

use core::ops::{Add, Neg, Sub};

use super::picks::BATCH;
pub(super) use crate::math::squared;
use crate::math::{Vec2, floored_dot, truncated_product, wide_dot};

pub(super) const BITS: u32 = 30;
pub(super) const ONE: i64 = 1 << BITS;

/// A length or a fraction, times a fraction.
#[inline(always)]
pub(super) fn times(value: i64, fraction: i64) -> i64 {
    truncated_product::<BITS>(value, fraction)
}

/// `value · part / whole`.
#[inline]
pub(super) fn scaled(value: i64, part: i64, whole: i64) -> i64 {
    match value.checked_mul(part) {
        Some(product) => product / whole,
        None => (i128::from(value) * i128::from(part) / i128::from(whole)) as i64,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Xy {
    pub(super) x: i64,
    pub(super) y: i64,
}

impl Xy {
    pub(super) const ZERO: Self = Self { x: 0, y: 0 };

    #[inline(always)]
    pub(super) fn wide_dot(self, other: Self) -> i128 {
        wide_dot([self.x, self.y], [other.x, other.y])
    }

    #[inline(always)]
    pub(super) fn square(self) -> i128 {
        self.wide_dot(self)
    }

    /// One of the two is a direction.
    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> i64 {
        floored_dot::<BITS>([self.x, self.y], [other.x, other.y])
    }

    #[inline(always)]
    pub(super) fn times(self, factor: i64) -> Self {
        Self { x: times(self.x, factor), y: times(self.y, factor) }
    }

    pub(super) fn scaled(self, part: i64, whole: i64) -> Self {
        Self { x: scaled(self.x, part, whole), y: scaled(self.y, part, whole) }
    }

    #[inline(always)]
    pub(super) fn right(self) -> Self {
        Self { x: self.y, y: -self.x }
    }

    /// Its direction, which is never longer than 1, or zero.
    #[inline]
    pub(super) fn unit(self) -> Self {
        let (sizes, length) = self.sizes();
        self.direction(sizes, length)
    }

    /// Makes up to 64 vectors their [directions](Self::unit). Each takes a long chain of steps, and
    /// the processor can overlap more of them in two short loops.
    #[inline(never)]
    pub(super) fn normalize(vectors: &mut [Self]) {
        let mut found = [([0; 2], 0); BATCH];
        vectors.iter().zip(&mut found).for_each(|(vector, found)| *found = vector.sizes());
        for (vector, &(sizes, length)) in vectors.iter_mut().zip(&found) {
            *vector = vector.direction(sizes, length);
        }
    }

    /// Those of its parts, where the greater gets 31 bits, and their length. Zero takes no branch.
    #[inline(always)]
    fn sizes(self) -> ([u32; 2], u32) {
        let sizes = [self.x.unsigned_abs(), self.y.unsigned_abs()];
        let shift = (sizes[0] | sizes[1] | 1).leading_zeros();
        let (x, y) = (sizes[0] << shift >> 33, sizes[1] << shift >> 33);
        ([x as u32, y as u32], root_up((x * x + y * y).max(1 << 60)) as u32)
    }

    #[inline(always)]
    fn direction(self, [x, y]: [u32; 2], length: u32) -> Self {
        // One division serves both parts, and leaves each at most 1 short.
        let length = u64::from(length);
        let inverse = (1 << 62) / length;
        let part = |size: u64, value: i64| {
            let (short, sign) = ((size * inverse) >> 32, value >> 63);
            let part = (short + u64::from((size << BITS) - short * length >= length)) as i64;
            (part ^ sign) - sign
        };
        Self { x: part(x.into(), self.x), y: part(y.into(), self.y) }
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        self.x | self.y == 0
    }

    #[inline(always)]
    pub(super) fn is_longer(self, length: i64) -> bool {
        self.square() > squared(length)
    }

    /// The same, or in its direction and of this length if it is longer.
    #[inline(always)]
    pub(super) fn capped(self, length: i64) -> Self {
        if self.is_longer(length) { self.with_length(length) } else { self }
    }

    #[inline(never)]
    pub(super) fn with_length(self, length: i64) -> Self {
        self.unit().times(length)
    }
}

/// The root of each multiple of 2^54, and its rise to the next.
const ROOTS: [[u32; 2]; 512] = {
    let (mut table, mut i) = ([[0; 2]; 512], 0);
    while i < 512 {
        let (own, next) = (((i as u64) << 54).isqrt(), ((i as u64 + 1) << 54).isqrt());
        table[i] = [own as u32, (next - own) as u32];
        i += 1;
    }
    table
};

/// The root of a square from 2^60 to 2^63, rounded up.
#[inline(always)]
fn root_up(square: u64) -> u64 {
    let below = square - 1;
    // The table's chord is under 2^14 short, so a step of Newton's method ends under 1 above the root.
    let [start, rise] = ROOTS[(below >> 54) as usize % 512].map(u64::from);
    let near = (start + ((rise * u64::from((below >> 22) as u32)) >> 32)) | 1;
    let root = (near + below / near) / 2;
    root + u64::from(root * root <= below)
}

impl Add for Xy {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Xy {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Neg for Xy {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl From<Vec2> for Xy {
    #[inline(always)]
    fn from(vector: Vec2) -> Self {
        Self { x: vector.x.to_bits(), y: vector.y.to_bits() }
    }
}

impl From<[i32; 2]> for Xy {
    #[inline(always)]
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl From<Xy> for Vec2 {
    #[inline(always)]
    fn from(vector: Xy) -> Self {
        Self::from_bits(vector.x, vector.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_those_of_the_standard_library() {
        let mut rng = crate::math::Rng::new(1);
        let table_ends = (128..1024_u64).flat_map(|step| [step << 53, (step << 53) + 1]);
        let random = (0..50_000).flat_map(|_| {
            let root = rng.int(1 << 30..=3_037_000_498) as u64;
            [root * root, root * root + 1, rng.int(1 << 60..=i64::MAX) as u64]
        });
        for square in table_ends.chain(random) {
            assert_eq!(root_up(square), (square - 1).isqrt() + 1, "{square}");
        }
    }
}
