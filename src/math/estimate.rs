//! Fast approximations with known error bounds. A result is taken from one only when every value
//! within the bound rounds the same way, so they can change speed but never a bit.

use super::Vec2;
use super::product::unsigned_product;

/// 1/√x in units of 2^-15, for x at the middle of each 512th from a quarter to one.
const INVERSE_ROOTS: [u16; 384] = {
    let mut table = [0; 384];
    let mut i = 0;
    while i < 384 {
        table[i] = ((1_u64 << 40) / (2 * i as u64 + 257)).isqrt() as u16;
        i += 1;
    }
    table
};

/// For a square that is not zero: its leading 64 bits `m`, an even shift `e` such that it is about
/// `m * 2^(64 - e)`, and `2^94 / √m` to within one part in 2^57.
#[inline(always)]
fn inverse_root(square: u128) -> (u64, u32, u64) {
    let shift = square.leading_zeros() & !1;
    let leading = (square << shift >> 64) as u64;
    let mut root = u64::from(INVERSE_ROOTS[(leading >> 55) as usize - 128]) << 47;
    // Newton's method takes the table's 9 bits to 17, 34 and then the 59 that truncation leaves.
    for _ in 0..3 {
        let one = unsigned_product(leading, (unsigned_product(root, root) >> 64) as u64) >> 64;
        root = (unsigned_product(root, (3 << 60) - one as u64) >> 61) as u64;
    }
    (leading, shift, root)
}

/// The root of a square from 1 to 2^122, to within 20.
#[inline(always)]
pub(crate) fn root(square: u128) -> i64 {
    let (leading, shift, inverse) = inverse_root(square);
    (unsigned_product(leading, inverse) >> (62 + shift / 2)) as i64
}

/// The shift that brings the greatest of some sizes, given as their bitwise or, to 62 bits.
/// `None` if they are all zero or one is longer than that.
#[inline(always)]
pub(crate) fn headroom(sizes: u64) -> Option<u32> {
    sizes.checked_ilog2().and_then(|top| 61_u32.checked_sub(top))
}

/// `value / 2^guard_bits` rounded down, if that is the same for all values within `error`.
#[inline(always)]
pub(crate) fn floor(value: i64, guard_bits: u32, error: i64) -> Option<i64> {
    let below = (value - error) >> guard_bits;
    (below == (value + error) >> guard_bits).then_some(below)
}

/// The unit vector along (x, y) to the nearest ULP, if an error in each part leaves no doubt.
#[inline(always)]
pub(crate) fn direction(x: i64, y: i64, error: u32) -> Option<Vec2> {
    let shift = headroom(x.unsigned_abs() | y.unsigned_abs())?;
    let (x, y) = (x << shift, y << shift);
    let (_, even, inverse) = inverse_root(Vec2::from_bits(x, y).wide_square() as u128);
    // In units of 2^-62, of a vector at least 2^61 long. Past a shift of 28 all is in doubt anyway.
    let error = 3 * (i64::from(error) << shift.min(28)) + 40;
    let part = |value: i64| {
        let scaled = ((i128::from(value) * i128::from(inverse)) >> (64 - even / 2)) as i64;
        floor(scaled + (1 << 29), 30, error.min(1 << 30))
    };
    Some(Vec2::from_bits(part(x)?, part(y)?))
}

/// `value / √square`, rounded up, unless it is very near a whole number. The square is positive and
/// below 2^126, and the result below 2^62 in size.
#[inline]
pub(crate) fn over_root(value: i128, square: i128) -> Option<i64> {
    let shift = (square.leading_zeros() - 2) / 2;
    let (size, root) = (value.unsigned_abs() << shift, (square << (2 * shift)).isqrt() as u128);
    let whole = size / root;
    // The true root is below `root + 1`, so the quotient is then strictly above `whole`.
    (size > whole * (root + 1)).then_some(if value > 0 {
        whole as i64 + 1
    } else {
        -(whole as i64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn a_quotient_by_a_root_is_the_least_whole_number_that_is_enough() {
        let (mut rng, mut answers) = (Rng::new(3), 0);
        for case in 0..20_000 {
            let (side, size) = (rng.int(1..=1 << (case % 58)), rng.int(-(1 << 40)..=1 << 40));
            let square = i128::from(side).pow(2) + i128::from(rng.int(0..=2));
            let value = i128::from(side) * i128::from(size)
                + i128::from(rng.int(-side..=side) >> (case % 61));
            let Some(found) = over_root(value, square) else { continue };
            let signed_square = |value: i128| ethnum::I256::from(value) * value.abs();
            let is_enough =
                |whole: i64| signed_square(whole.into()) * square >= signed_square(value);
            assert!(is_enough(found) && !is_enough(found - 1), "{value} over the root of {square}");
            answers += 1;
        }
        assert!(answers > 5_000, "{answers}");
    }

    #[test]
    fn roots_keep_their_bounds() {
        let mut rng = Rng::new(1);
        let table_ends = (128..=512_u128).flat_map(|step| [(step << 113) - 1, step << 113]);
        let random = (0..200_000).map(|_| {
            (u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())) >> rng.int(6..=120) | 1
        });
        for square in table_ends.chain(random) {
            assert!(i128::from(root(square)).abs_diff(square.isqrt() as i128) < 19, "{square}");
            let (leading, _, inverse) = inverse_root(square);
            let one = (ethnum::U256::from(inverse).pow(2) * u128::from(leading)) >> 126_u32;
            assert!(one.as_u64().abs_diff(1 << 62) < 1 << 6, "{square}");
        }
    }
}
