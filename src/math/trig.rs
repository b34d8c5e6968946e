//! Trigonometry in the first octant, on raw bits. CORDIC in I16F48 defines every result;
//! docs/rules.md gives the procedure.

use fixed::types::I16F48;

use super::round::{div_round, shift_round};

/// π/180 in units of 2^-68.
const RADIANS_PER_DEGREE: i128 = 5_151_302_725_743_731_799;
/// 180/π in units of 2^-56.
const DEGREES_PER_RADIAN: i128 = 4_128_596_020_240_314_225;

/// A bound, in units of 2^-48, on how far CORDIC and the series can differ. CORDIC's 48 steps
/// lose at most 80 to truncation, 51 through the gain, 48 through the table and 50 in the angle
/// that is left over; the series loses under 2. This is over twice their sum.
const DISAGREEMENT: i64 = 512;

/// Sine and cosine of 0 to 45 degrees.
pub(super) fn sin_cos(degrees: i64) -> (i64, i64) {
    if degrees == 0 {
        return (0, 1 << 32);
    }
    let radians = to_radians(degrees);
    // Away from a rounding boundary, any value within the bound rounds as CORDIC's does.
    let is_clear = |value: i64| ((value & 0xffff) - 0x8000).abs() > DISAGREEMENT;
    let (mut sin, mut cos) = by_series(radians);
    if !(is_clear(sin) && is_clear(cos)) {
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
    shift_round(i128::from(degrees) * RADIANS_PER_DEGREE, 52) as i64
}

fn to_ulps(value: i64) -> i64 {
    shift_round(value.into(), 16) as i64
}

#[cold]
fn by_cordic(radians: i64) -> (i64, i64) {
    let (sin, cos) = cordic::sin_cos(I16F48::from_bits(radians));
    (sin.to_bits(), cos.to_bits())
}

/// Taylor's series in units of 2^-64. The first term left out is below 2^-49.
fn by_series(radians: i64) -> (i64, i64) {
    const INVERSE_FACTORIALS: [u64; 16] = {
        let mut table = [u64::MAX; 16];
        let mut n = 2;
        while n < 16 {
            table[n] = table[n - 1] / n as u64;
            n += 1;
        }
        table
    };
    let mul = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
    let x = (radians as u64) << 16;
    let square = mul(x, x);
    let (mut sin, mut cos) = (0, 0);
    for [even, odd] in INVERSE_FACTORIALS.as_chunks().0.iter().rev() {
        cos = even - mul(square, cos);
        sin = odd - mul(square, sin);
    }
    ((mul(x, sin) >> 16) as i64, (cos >> 16) as i64)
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
            assert!((sin - series.0).abs().max((cos - series.1).abs()) < DISAGREEMENT / 8);
            assert_eq!(sin_cos(degrees), (to_ulps(sin), to_ulps(cos)), "at {degrees}");
        }
    }
}
