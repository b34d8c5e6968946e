//! Trigonometry in the first octant, on raw bits. CORDIC in units of 2^-48 defines every result;
//! docs/rules.md gives the procedure.

use super::product::{rough_high as mul, wide_product};
use super::round::{div_round, shift_round};

/// π/180 in units of 2^-68.
const RADIANS_PER_DEGREE: i64 = 5_151_302_725_743_731_799;
/// 180/π in units of 2^-56.
const DEGREES_PER_RADIAN: i128 = 4_128_596_020_240_314_225;

/// The inverse of CORDIC's gain.
const SHRINK: i64 = 170_926_505_739_099;

/// A bound, in units of 2^-48, on how far CORDIC and the series can differ. CORDIC's 48 steps
/// lose at most 80 to truncation, 51 through the gain, 48 through the table and 50 in the angle
/// that is left over; the series loses under 2. Their sum is 231.
const DISAGREEMENT: i64 = 256;

/// Sine and cosine of 0 to 45 degrees.
#[inline(always)]
pub(super) fn sin_cos(degrees: i64) -> (i64, i64) {
    if degrees == 0 {
        return (0, 1 << 32);
    }
    let radians = to_radians(degrees);
    // Away from a rounding boundary, any value within the bound rounds as CORDIC's does.
    let is_clear = |value: i64| (value + 0x8000 + DISAGREEMENT) & 0xffff > 2 * DISAGREEMENT;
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
    let [.., radians] = cordic([1 << 48, ratio, 0], |[_, y, _]| y < 0);
    shift_round(i128::from(radians) * DEGREES_PER_RADIAN, 72) as i64
}

// 38 + 63 bits.
#[inline(always)]
fn to_radians(degrees: i64) -> i64 {
    ((wide_product(degrees, RADIANS_PER_DEGREE) >> 51) as i64 + 1) >> 1
}

/// No value is so far below zero that the direction of a tie matters.
#[inline(always)]
fn to_ulps(value: i64) -> i64 {
    (value + (1 << 15)) >> 16
}

/// The angle of each step.
const ARCTANGENTS: [i64; 48] = {
    let (mut table, mut step) = ([221_069_929_750_888; 48], 1);
    while step < table.len() {
        // Taylor's series, in units of 2^-120.
        let (mut sum, mut power) = (0_i128, 1);
        while step * power <= 120 {
            let term = (1 << (120 - step * power)) / power as i128;
            (sum, power) = (if power % 4 == 1 { sum + term } else { sum - term }, power + 2);
        }
        table[step] = if step < 22 { (sum >> 72) as i64 } else { 1 << (48 - step) };
        step += 1;
    }
    table
};

/// The way of each step is as good as random, so it takes no branch.
#[inline(always)]
fn cordic(start: [i64; 3], turns_left: impl Fn([i64; 3]) -> bool) -> [i64; 3] {
    (0..).zip(ARCTANGENTS).fold(start, |now @ [x, y, z], (step, angle): (u32, i64)| {
        let sign = i64::from(turns_left(now)) - 1;
        let signed = |value: i64| (value ^ sign) - sign;
        [x - signed(y >> step), y + signed(x >> step), z - signed(angle)]
    })
}

#[cold]
fn by_cordic(radians: i64) -> (i64, i64) {
    let [cos, sin, _] = cordic([SHRINK, 0, radians], |[.., z]| z >= 0);
    (sin, cos)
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
    use fixed::types::I16F48;

    use super::*;

    #[test]
    fn cordic_gives_the_bits_of_the_crate_that_stored_matches_were_played_with() {
        let mut rng = crate::math::Rng::new(1);
        for case in 0..20_000 {
            let [radians, ratio] =
                [ARCTANGENTS[0], 1 << 48].map(|most| rng.int(0..=most) >> (case % 48));
            let (sin, cos) = cordic::sin_cos(I16F48::from_bits(radians));
            assert_eq!(by_cordic(radians), (sin.to_bits(), cos.to_bits()));
            let [.., angle] = cordic([1 << 48, ratio, 0], |[_, y, _]| y < 0);
            assert_eq!(angle, cordic::atan(I16F48::from_bits(ratio)).to_bits());
        }
    }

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
