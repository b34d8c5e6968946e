//! Fast approximations with known error bounds. A result is taken from one only when every value
//! within the bound rounds the same way, so they can change speed but never a bit.

use super::Vec2;
use super::product::{rough_high, wide_product};

/// 1/√x in units of 2^-30, for x at each 512th from a quarter to one, and its fall to the next.
const INVERSE_ROOTS: [[u32; 2]; 384] = {
    let mut table = [[0; 2]; 384];
    let mut i = 0;
    while i < 384 {
        let (own, next) = ((1 << 69) / (i as u128 + 128), (1 << 69) / (i as u128 + 129));
        table[i] = [own.isqrt() as u32, (own.isqrt() - next.isqrt()) as u32];
        i += 1;
    }
    table
};

/// `2^62 / √leading` to 17 bits, for a number from 2^62 on: the table's chord.
#[inline(always)]
const fn chord(leading: u64) -> i64 {
    let [start, fall] = INVERSE_ROOTS[(leading >> 55) as usize - 128];
    start as i64 - ((fall as i64 * (leading >> 39) as u16 as i64) >> 16)
}

/// `2^63 / √leading` to 30 bits, for a number from 2^62 on.
#[inline(always)]
const fn rough_inverse_root(leading: u64) -> u64 {
    // A step of Newton's method, from units of 2^-17 to 2^-31. The excess is that of the number times the
    // root's square over 1, to which it wraps.
    let root = (chord(leading) + (1 << 12)) >> 13;
    let excess = ((leading >> 21) as i64).wrapping_mul(root * root);
    let root = ((root << 14) - ((root * (excess >> 32)) >> 32)) as u64;
    if root < 1 << 32 { root } else { u32::MAX as u64 }
}

/// For a square that is not zero: its leading 64 bits `m`, an even shift `e` such that it is about
/// `m * 2^(64 - e)`, and `2^94 / √m` to within one part in 2^57.
#[inline(always)]
const fn inverse_root(square: u128) -> (u64, u32, u64) {
    // By halves, since WebAssembly calls a routine to shift 128 bits.
    let (high, low) = ((square >> 64) as u64, square as u64);
    let (high, low, words) = if high == 0 { (low, 0, 64) } else { (high, low, 0) };
    let zeros = high.leading_zeros() & 62;
    let (leading, shift) = (high << zeros | low >> 1 >> (63 - zeros), words + zeros);
    // One more step of Newton's method gives 59 bits, in units of 2^-62.
    let root = rough_inverse_root(leading);
    let excess = rough_high(leading, root * root) as i64 - (1 << 62);
    (leading, shift, (root << 31).wrapping_sub((((root >> 3) as i64 * excess) >> 29) as u64))
}

/// The root of a square from 1 to 2^122, to within 20.
#[inline(always)]
pub(crate) const fn root(square: u128) -> i64 {
    let (leading, shift, inverse) = inverse_root(square);
    (rough_high(leading, inverse) << 1 >> (shift / 2 - 1)) as i64
}

/// The root, rounded down. Unlike `isqrt`, it needs no division of 128 bits.
#[inline]
pub(crate) const fn floor_root(square: u128) -> u128 {
    match short_root(square) {
        Some((root, _)) => root as u128,
        None => any_floor_root(square),
    }
}

/// For nearly all squares of distances from 1/16 to 4,096: the root, rounded down, and what is left.
#[inline(always)]
pub(super) const fn short_root(square: u128) -> Option<(u64, u64)> {
    let top = (square >> 24) as u64;
    if square >> 88 != 0 || top >> 32 == 0 {
        return None;
    }
    let half = top.leading_zeros() / 2;
    let leading = top << (2 * half);
    // Each step adds what is left times half the inverse. `rough` is off by at most 1 and one part
    // in 2^33, so what is then left fits 64 bits.
    let inverse = chord(leading);
    let first = ((leading >> 32) * inverse as u64) >> 30;
    let rest = leading.wrapping_sub(first.wrapping_mul(first)) as i64;
    let rough = (first << 12).wrapping_add_signed(((rest >> 20) * inverse) >> 31) >> half;
    let rest = (square as u64).wrapping_sub(rough.wrapping_mul(rough)) as i64;
    let step = (wide_product(rest, inverse << 31) >> 64) as i64 >> (42 - half);
    let root = rough.wrapping_add_signed(step);
    let rest = (square as u64).wrapping_sub(root.wrapping_mul(root));
    if rest <= 2 * root { Some((root, rest)) } else { None }
}

#[inline(never)]
pub(super) const fn any_floor_root(square: u128) -> u128 {
    if square >= 3 << 124 {
        return square.isqrt();
    }
    let mut root = if square < 1 << 116 {
        root(square | 1)
    } else {
        // The estimate is off by under 2^7 here, which one step of Newton's method mends.
        let rough = root(square >> 4) << 2;
        rough + ((square as i128 - wide_product(rough, rough)) >> 33) as i64 / (rough >> 32)
    };
    let mut rest = square as i128 - wide_product(root, root);
    while rest < 0 {
        (rest, root) = (rest + 2 * root as i128 - 1, root - 1);
    }
    while rest > 2 * root as i128 {
        (rest, root) = (rest - 2 * root as i128 - 1, root + 1);
    }
    root as u128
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

/// The parts of the unit vector along (x, y) in units of 2^-62, to within 40; and the shift that
/// took the greater of the two to 62 bits.
#[inline(always)]
fn fine_direction(x: i64, y: i64) -> Option<([i64; 2], u32)> {
    let shift = headroom(x.unsigned_abs() | y.unsigned_abs())?;
    let (x, y) = (x << shift, y << shift);
    let (_, even, inverse) = inverse_root(Vec2::from_bits(x, y).wide_square() as u128);
    let part = |value: i64| {
        // The square has 123 to 125 bits, so `even` is 2 or 4.
        let size = (rough_high(value.unsigned_abs(), inverse) << (even / 2)) as i64;
        if value < 0 { -size } else { size }
    };
    Some(([part(x), part(y)], shift))
}

/// The unit vector along (x, y) to the nearest ULP, if an error in each part leaves no doubt.
#[inline(always)]
pub(crate) fn direction(x: i64, y: i64, error: u32) -> Option<Vec2> {
    let ([x, y], shift) = fine_direction(x, y)?;
    // Of a vector at least 2^61 long. Past a shift of 28 all is in doubt anyway.
    let error = 3 * (i64::from(error) << shift.min(28)) + 40;
    let part = |value: i64| floor(value + (1 << 29), 30, error.min(1 << 30));
    Some(Vec2::from_bits(part(x)?, part(y)?))
}

/// The vector along another with a length, to the nearest ULP, unless that is in doubt.
#[inline]
pub(crate) fn with_length(way: Vec2, length: i64) -> Option<Vec2> {
    let ([x, y], _) = fine_direction(way.x.to_bits(), way.y.to_bits())?;
    // In units of 2^-16 ULP.
    let rounded =
        |value: i64| floor((wide_product(value, length) >> 46) as i64 + (1 << 15), 16, 42);
    (length.unsigned_abs() < 1 << 46).then(|| Some(Vec2::from_bits(rounded(x)?, rounded(y)?)))?
}

/// `value / √square`, rounded up, unless it is very near a whole number. The square is positive and
/// below 2^126, and the result below 2^62 in size.
#[inline]
pub(crate) fn over_root(value: i128, square: i128) -> Option<i64> {
    let shift = (square.leading_zeros() - 2) / 2;
    let (size, root) = (value.unsigned_abs() << shift, floor_root((square << (2 * shift)) as u128));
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
    use alloc::vec::Vec;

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
    fn a_root_is_rounded_down() {
        let mut rng = Rng::new(1);
        for case in 0..20_000 {
            let side = u128::from(rng.next_u64() >> (case % 64));
            for square in [side * side, side * side + side, side * side + 2 * side] {
                assert_eq!(floor_root(square), side, "{square}");
            }
        }
    }

    #[test]
    fn a_short_root_is_exact_and_nearly_always_found() {
        let (mut rng, mut doubts) = (Rng::new(1), 0);
        let table_ends = (128..512_u64).flat_map(|step| [step << 55, (2 * step + 1) << 54]);
        let sides: Vec<_> = (table_ends.map(u64::isqrt).map(|side| side << 12))
            .chain((0..2000).map(|_| rng.int(1 << 43..=(1 << 44) - 2) as u64))
            .flat_map(|side| (0..16).map(move |half| side >> half))
            .collect();
        for &side in &sides {
            for rest in [0, 1, rng.int(0..=2 * side as i64) as u64, 2 * side] {
                let square = u128::from(side).pow(2) + u128::from(rest);
                assert!(short_root(square).is_none_or(|found| found == (side, rest)), "{square}");
                assert_eq!(crate::math::ceil_sqrt(square), (square - 1).isqrt() + 1);
                doubts +=
                    usize::from((2..2 * side).contains(&rest) && short_root(square).is_none());
            }
        }
        assert!(doubts < sides.len() / 500, "{doubts}");
    }

    #[test]
    fn a_root_is_rounded_down_where_the_method_changes() {
        let powers = (0..128).flat_map(|bit| [1_u128 << bit, 3 << bit]);
        for square in powers.flat_map(|it| [it - 1, it, it + 1]).chain([u128::MAX]) {
            assert_eq!(floor_root(square), square.isqrt(), "{square}");
        }
    }

    /// Rounding hides nearly every error, so no test of results would see this bound fail.
    #[test]
    fn a_fine_direction_keeps_its_bound() {
        let mut rng = Rng::new(1);
        let powers = (0..62).flat_map(|bit| [1 << bit, -1 << bit, (2 << bit) - 1]);
        let edges = powers.clone().flat_map(|x| powers.clone().chain([0]).map(move |y| [x, y]));
        let random = (0..20_000).map(|_| [0; 2].map(|_| rng.next_u64() as i64 >> rng.int(2..=5)));
        for [x, y] in edges.chain(random) {
            let squared = |value: i64| ethnum::I256::from(value) * i128::from(value.abs());
            let square = squared(x.abs()) + squared(y.abs());
            for (part, found) in [x, y].into_iter().zip(fine_direction(x, y).unwrap().0) {
                let allowed = squared(found - 40) * square..squared(found + 40) * square;
                assert!(allowed.contains(&(squared(part) << 124)), "{x} {y}");
            }
        }
    }

    #[test]
    fn roots_keep_their_bounds() {
        let mut rng = Rng::new(1);
        let table_ends = (128..=512_u128).flat_map(|step| [(step << 113) - 1, step << 113]);
        let random = (0..200_000).map(|_| {
            (u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())) >> rng.int(6..=120) | 1
        });
        for square in table_ends.chain(random) {
            assert!(i128::from(root(square)).abs_diff(square.isqrt() as i128) < 12, "{square}");
            assert_eq!(floor_root(square), square.isqrt());
            let (leading, _, inverse) = inverse_root(square);
            // Both leave room for what `rough_high` loses in WebAssembly.
            let one = (ethnum::U256::from(inverse).pow(2) * u128::from(leading)) >> 126_u32;
            assert!(one.as_u64().abs_diff(1 << 62) < 1 << 5, "{square}");
        }
    }
}
