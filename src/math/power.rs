//! Powers and logarithms. Each works with enough extra bits to be within 0.500001 ULP of the truth.

use ethnum::U256;

use super::round::shift_round;
use super::{Fx, product};

/// ln 2 in units of 2^-96, rounded.
const LN_2: i128 = 54_916_777_467_707_473_351_141_471_128;

/// 1/n! in units of 2^-96, rounded down. The first term that `exp` leaves out is below 2^-97.
const INVERSE_FACTORIALS: [i128; 25] = {
    let (mut table, mut n) = ([1 << 96; 25], 1);
    while n < table.len() {
        table[n] = table[n - 1] / n as i128;
        n += 1;
    }
    table
};

/// A positive number, `leading * 2^exponent`, cut to 128 bits. The top one is set.
#[derive(Clone, Copy)]
struct Scaled {
    leading: u128,
    exponent: i64,
}

impl Scaled {
    const ONE: Self = Self { leading: 1 << 127, exponent: -127 };

    fn new(value: U256, exponent: i64) -> Self {
        let zeros = value.leading_zeros();
        Self { leading: *(value << zeros).high(), exponent: exponent + 128 - i64::from(zeros) }
    }

    // The exponent of a power stays below 2^31 * 32 + 128.
    fn times(self, other: Self) -> Self {
        Self::new(U256::from(self.leading) * other.leading, self.exponent + other.exponent)
    }

    fn inverse(self) -> Self {
        Self::new((U256::ONE << 255_u32) / self.leading, -255 - self.exponent)
    }

    /// In ULP, to the nearest, or `None` from 2^64 on.
    fn ulps(self) -> Option<i128> {
        match -32 - self.exponent {
            ..64 => None,
            shift @ 64..=128 => Some(((self.leading >> (shift - 1)) as i128 + 1) >> 1),
            _ => Some(0),
        }
    }
}

impl Fx {
    /// The number to a whole power, rounded once and not at each product. Zero to the zeroth is 1.
    ///
    /// ```
    /// use hitlock::fx;
    ///
    /// assert_eq!(fx!(1.5).powi(3), fx!(3.375));
    /// assert_eq!(fx!(-2).powi(-3), fx!(-0.125));
    /// ```
    ///
    /// # Panics
    /// On overflow, and for a negative power of zero.
    #[must_use]
    #[track_caller]
    pub fn powi(self, power: i32) -> Self {
        self.checked_powi(power).expect("Fx overflow or division by zero")
    }

    /// The power, or `None` on overflow and for a negative power of zero.
    pub fn checked_powi(self, power: i32) -> Option<Self> {
        if power == 0 {
            return Some(Self::ONE);
        }
        if self == Self::ZERO {
            return (power > 0).then_some(self);
        }
        let (base, count) =
            (Scaled::new(self.to_bits().unsigned_abs().into(), -32), power.unsigned_abs());
        let size = (0..=count.ilog2()).rev().fold(Scaled::ONE, |size, bit| {
            let square = size.times(size);
            if count >> bit & 1 == 1 { square.times(base) } else { square }
        });
        let size = if power < 0 { size.inverse() } else { size }.ulps()?;
        Self::checked_from_wide(if self < Self::ZERO && count % 2 == 1 { -size } else { size })
    }

    /// e to this power. It is zero below about -22.87.
    ///
    /// # Panics
    /// On overflow, which is above about 21.49.
    #[must_use]
    #[track_caller]
    pub fn exp(self) -> Self {
        self.checked_exp().expect("Fx overflow")
    }

    /// e to this power, or `None` on overflow.
    pub fn checked_exp(self) -> Option<Self> {
        // Beyond these bounds the answer is the same: zero, or too large.
        let power = self.clamp(Self::from_int(-23), Self::from_int(22)).wide() << 64;
        let (doublings, rest) = (power.div_euclid(LN_2), power.rem_euclid(LN_2));
        // 97 + 96 bits.
        let step = |sum, term: &i128| term + (product(sum, rest) >> 96_u32).as_i128();
        let sum = INVERSE_FACTORIALS.iter().rev().fold(0, step);
        Self::checked_from_wide(shift_round(sum, (64 - doublings) as u32))
    }

    /// The natural logarithm.
    ///
    /// # Panics
    /// For zero or a negative number.
    #[must_use]
    #[track_caller]
    pub fn ln(self) -> Self {
        self.checked_ln().expect("logarithm of an Fx that is not positive")
    }

    /// The natural logarithm, or `None` for zero or a negative number.
    pub fn checked_ln(self) -> Option<Self> {
        let top = self.to_bits().checked_ilog2()?;
        // ln(bits / 2^top) is 2 (z + z³/3 + z⁵/5 + …), with z below a third. 62 + 62 bits.
        let z = ((self.wide() - (1 << top)) << 62) / (self.wide() + (1 << top));
        let square = (z * z) >> 62;
        let step = |sum, n: i64| i128::from((1 << 62) / (2 * n + 1)) + ((sum * square) >> 62);
        let sum = (0..20).rev().fold(0, step);
        Some(Self::from_wide(shift_round((i128::from(top) - 32) * LN_2 + ((z * sum) >> 27), 64)))
    }
}
