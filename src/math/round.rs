//! Integer rounding. "Nearest" always sends ties away from zero, so that it commutes with negation.

use ethnum::I256;

use super::estimate::{any_floor_root, floor_root, short_root};

/// `value / 2^bits`, to the nearest. Needs `|value| + 2^(bits - 1) < 2^127`.
#[inline]
pub(crate) const fn shift_round(value: i128, bits: u32) -> i128 {
    (value + (1 << (bits - 1)) - (value < 0) as i128) >> bits
}

/// `numerator / denominator`, to the nearest. Needs both below 2^126 in size.
#[inline]
pub(crate) const fn div_round(numerator: i128, denominator: i128) -> i128 {
    let (n, d) = (numerator.unsigned_abs(), denominator.unsigned_abs());
    let size = ((n + d / 2) / d) as i128;
    if (numerator < 0) == (denominator < 0) { size } else { -size }
}

/// [`div_round`] for a positive denominator and a quotient that fits 64 bits.
pub(crate) fn wide_div_round(numerator: I256, denominator: i128) -> i64 {
    let size = ((numerator.abs() + denominator / 2) / denominator).as_i64();
    if numerator < 0 { -size } else { size }
}

/// The square root, rounded up.
#[inline]
pub(crate) const fn ceil_sqrt(square: u128) -> u128 {
    if let Some((root, rest)) = short_root(square) {
        return (root + (rest != 0) as u64) as u128;
    }
    let root = any_floor_root(square);
    root + (root * root < square) as u128
}

/// The square root, to the nearest. There are no ties.
#[inline]
pub(crate) const fn round_sqrt(square: u128) -> u128 {
    let root = floor_root(square);
    root + (square - root * root > root) as u128
}
