//! Trigonometry in the first octant, on raw bits. CORDIC in I16F48 defines every result;
//! docs/rules.md gives the procedure.

use fixed::types::I16F48;

use super::product::{rough_high as mul, wide_product};
use super::round::{div_round, shift_round};

/// π/180 in units of 2^-68.
const RADIANS_PER_DEGREE: i64 = 5_151_302_725_743_731_799;
/// 180/π in units of 2^-56.
const DEGREES_PER_RADIAN: i128 = 4_128_596_020_240_314_225;

/// A bound, in units of 2^-48, on how far CORDIC and the series can differ. CORDIC's 48 steps
/// lose at most 80 to truncation, 51 through the gain, 48 through the table and 50 in the angle
/// that is left over; the series loses under 2. Their sum is 231.
const DISAGREEMENT: i64 = 256;

/// Sine and cosine of 0 to 45 degrees.
pub(super) fn sin_cos(degrees: i64) -> (i64, i64) {
    if degrees == 0 {
        return (0, 1 << 32);
    }
    let radians = to_radians(degrees);
    // Away from a rounding boundary, any value within the bound rounds as CORDIC's does.
    let is_clear = |value: i64| ((value & 0xffff) - 0x8000).abs() > DISAGREEMENT;
    let (mut sin, mut cos) = by_series(radians);
    if !(is_clear(sin) & is_clear(cos)) {
        (sin, cos) = by_cordic(radians);
    }
    (to_ulps(sin), to_ulps(cos))
}

/// The arctangent of `small / large` in degrees, 0 to 45.
pub(super) fn atan(small: u64, large: u64) -> i64 {
    if small == 0 {
        return 0;
    }
    // 64 + 48 bits, then 48 + 62.
    let ratio = div_round(i128::from(small) << 48, large.into()) as i64;
    let radians = cordic::atan(I16F48::from_bits(ratio)).to_bits();
    shift_round(i128::from(radians) * DEGREES_PER_RADIAN, 72) as i64
}

// 38 + 63 bits.
fn to_radians(degrees: i64) -> i64 {
    shift_round(wide_product(degrees, RADIANS_PER_DEGREE), 52) as i64
}

fn to_ulps(value: i64) -> i64 {
    (value + (1 << 15) + (value >> 63)) >> 16
}

#[cold]
fn by_cordic(radians: i64) -> (i64, i64) {
    let (sin, cos) = cordic::sin_cos(I16F48::from_bits(radians));
    (sin.to_bits(), cos.to_bits())
}

/// Sine and cosine at each 128th of a radian, in units of 2^-64, by twenty terms of Taylor's series.
const TABLE: [(u64, u64); 101] = {
    let mut table = [(0, 0); 101];
    let mut row = 0;
    while row < table.len() {
        let x = (row as u64) << 57;
        let (mut sin, mut cos, mut n) = (u64::MAX, u64::MAX, 20);
        while n > 0 {
            sin = u64::MAX - mul(mul(x, x), sin) / (n * (n + 1));
            cos = u64::MAX - mul(mul(x, x), cos) / (n * (n - 1));
            n -= 2;
        }
        table[row] = (mul(x, sin), cos);
        row += 1;
    }
    table
};

/// The table's row, turned by what is left of the angle. The first term left out is below 2^-51.
#[inline(always)]
fn by_series(radians: i64) -> (i64, i64) {
    let (sin, cos) = TABLE[(radians >> 41) as usize];
    let rest = (radians as u64) << 23 >> 7;
    let square = mul(rest, rest);
    let fourth = mul(square, square);
    let (rise, fall) = (rest - mul(rest, square / 6 - fourth / 120), square / 2 - fourth / 24);
    let turned = [sin - mul(sin, fall) + mul(cos, rise), cos - mul(cos, fall) - mul(sin, rise)];
    ((turned[0] >> 16) as i64, (turned[1] >> 16) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_gives_the_bits_of_cordic() {
        let ends = (1..2000).chain((45 << 32) - 2000..=45 << 32);
        for degrees in ends.chain((1..45 << 32).step_by(2_718_281)) {
            let radians = to_radians(degrees);
            let ((sin, cos), series) = (by_cordic(radians), by_series(radians));
            assert!((sin - series.0).abs().max((cos - series.1).abs()) < DISAGREEMENT / 4);
            assert_eq!(sin_cos(degrees), (to_ulps(sin), to_ulps(cos)), "at {degrees}");
        }
    }
}
