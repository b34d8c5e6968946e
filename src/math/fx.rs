//! The fixed-point number.

use core::iter::Sum;
use core::ops::Add;

use fixed::types::I32F32;

use super::round::{div_round, round_sqrt, shift_round};

/// A fixed-point number with 32 whole and 32 fractional bits. One ULP is 2^-32.
///
/// Arithmetic gives the representable value nearest to the true result, with ties away from
/// zero, so `(-a) * b == -(a * b)`. Overflow and division by zero panic in every build profile;
/// the `checked_*` and `saturating_*` methods do not.
///
/// ```
/// use hitlock::{Fx, fx};
///
/// assert_eq!(fx!(1.5) * fx!(-2), fx!(-3));
/// assert_eq!("0.1".parse(), Ok(fx!(0.1)));
/// assert_eq!(Fx::MAX.checked_add(Fx::ULP), None);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fx(I32F32);

/// An [`Fx`] from a decimal literal, rounded from its text at compile time.
///
/// ```
/// const REACH: hitlock::Fx = hitlock::fx!(0.1);
/// assert_eq!(REACH.to_bits(), 429_496_730);
/// ```
#[macro_export]
macro_rules! fx {
    ($number:literal) => {
        const { $crate::Fx::literal(stringify!($number)) }
    };
}

impl Fx {
    /// 0.
    pub const ZERO: Self = Self::from_bits(0);
    /// 1.
    pub const ONE: Self = Self::from_int(1);
    /// The smallest step, 2^-32.
    pub const ULP: Self = Self::from_bits(1);
    /// The lowest value, -2^31.
    pub const MIN: Self = Self::from_bits(i64::MIN);
    /// The highest value, one ULP below 2^31.
    pub const MAX: Self = Self::from_bits(i64::MAX);
    /// The largest coordinate, size or per-tick motion that a world accepts: 2^24.
    pub const LIMIT: Self = Self::from_int(1 << 24);

    /// The number `bits / 2^32`.
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// The number times 2^32.
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// A whole number.
    #[inline]
    pub const fn from_int(whole: i32) -> Self {
        Self::from_bits((whole as i64) << 32)
    }

    /// The whole part, rounded towards zero.
    #[inline]
    pub const fn to_int(self) -> i32 {
        (self.to_bits() / (1 << 32)) as i32
    }

    /// The function behind [`fx!`].
    ///
    /// # Panics
    /// If `text` is not a number that fits. In a constant, that is a compile error.
    #[doc(hidden)]
    pub const fn literal(text: &str) -> Self {
        Self(I32F32::lit(text))
    }

    #[inline]
    pub(crate) const fn checked_from_wide(bits: i128) -> Option<Self> {
        if bits as i64 as i128 == bits { Some(Self::from_bits(bits as i64)) } else { None }
    }

    #[inline]
    #[track_caller]
    pub(crate) const fn from_wide(bits: i128) -> Self {
        Self::checked_from_wide(bits).expect("Fx overflow")
    }

    const fn saturating_from_wide(bits: i128) -> Self {
        match Self::checked_from_wide(bits) {
            Some(value) => value,
            None if bits < 0 => Self::MIN,
            None => Self::MAX,
        }
    }

    #[inline]
    pub(crate) const fn wide(self) -> i128 {
        self.to_bits() as i128
    }

    /// The exact square, in ULP².
    #[inline]
    pub(crate) const fn wide_square(self) -> i128 {
        self.wide_product(self)
    }

    /// The exact product, in ULP².
    #[inline(always)]
    pub(crate) const fn wide_product(self, other: Self) -> i128 {
        super::wide_product(self.to_bits(), other.to_bits())
    }

    // 63 + 63 bits.
    #[inline]
    const fn wide_mul(self, other: Self) -> i128 {
        shift_round(self.wide_product(other), 32)
    }

    // 63 + 32 bits.
    #[inline]
    const fn wide_div(self, other: Self) -> i128 {
        div_round(self.wide() << 32, other.wide())
    }

    /// The sum, or `None` on overflow.
    #[inline]
    pub const fn checked_add(self, other: Self) -> Option<Self> {
        match self.to_bits().checked_add(other.to_bits()) {
            Some(bits) => Some(Self::from_bits(bits)),
            None => None,
        }
    }

    /// The difference, or `None` on overflow.
    #[inline]
    pub const fn checked_sub(self, other: Self) -> Option<Self> {
        match self.to_bits().checked_sub(other.to_bits()) {
            Some(bits) => Some(Self::from_bits(bits)),
            None => None,
        }
    }

    /// The negation, or `None` for [`Fx::MIN`].
    #[inline]
    pub const fn checked_neg(self) -> Option<Self> {
        Self::ZERO.checked_sub(self)
    }

    /// The product, or `None` on overflow.
    #[inline]
    pub const fn checked_mul(self, other: Self) -> Option<Self> {
        match super::product::quick_rounded_dot([self.to_bits()], [other.to_bits()]) {
            Some(bits) => Some(Self::from_bits(bits)),
            None => Self::checked_from_wide(self.wide_mul(other)),
        }
    }

    /// The quotient, or `None` on overflow or division by zero.
    #[inline]
    pub const fn checked_div(self, other: Self) -> Option<Self> {
        if other.to_bits() == 0 { None } else { Self::checked_from_wide(self.wide_div(other)) }
    }

    /// The remainder, which is exact and has the sign of `self`, or `None` for division by zero.
    #[inline]
    pub const fn checked_rem(self, other: Self) -> Option<Self> {
        match other.to_bits() {
            0 => None,
            bits => Some(Self::from_bits(self.to_bits().wrapping_rem(bits))),
        }
    }

    /// The remainder that is never negative, or `None` for division by zero.
    #[inline]
    pub const fn checked_rem_euclid(self, other: Self) -> Option<Self> {
        match other.to_bits() {
            0 => None,
            bits => Some(Self::from_bits(self.to_bits().wrapping_rem_euclid(bits))),
        }
    }

    /// The square root, or `None` for a negative number.
    pub const fn checked_sqrt(self) -> Option<Self> {
        if self.to_bits() < 0 {
            return None;
        }
        Self::checked_from_wide(round_sqrt((self.wide() as u128) << 32) as i128)
    }

    /// The sum, held to [`Fx::MIN`] and [`Fx::MAX`].
    #[must_use]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self::saturating_from_wide(self.wide() + other.wide())
    }

    /// The difference, held to [`Fx::MIN`] and [`Fx::MAX`].
    #[must_use]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self::saturating_from_wide(self.wide() - other.wide())
    }

    /// The product, held to [`Fx::MIN`] and [`Fx::MAX`].
    #[must_use]
    pub const fn saturating_mul(self, other: Self) -> Self {
        Self::saturating_from_wide(self.wide_mul(other))
    }

    /// The quotient, held to [`Fx::MIN`] and [`Fx::MAX`].
    ///
    /// # Panics
    /// On division by zero.
    #[must_use]
    pub const fn saturating_div(self, other: Self) -> Self {
        Self::saturating_from_wide(self.wide_div(other))
    }

    /// The square root.
    ///
    /// # Panics
    /// For a negative number.
    #[must_use]
    #[track_caller]
    pub const fn sqrt(self) -> Self {
        self.checked_sqrt().expect("square root of a negative Fx")
    }

    /// The absolute value.
    ///
    /// # Panics
    /// For [`Fx::MIN`].
    #[must_use]
    #[inline]
    #[track_caller]
    pub const fn abs(self) -> Self {
        Self::from_bits(self.to_bits().checked_abs().expect("Fx overflow"))
    }

    /// -1, 0 or 1, by the sign.
    #[must_use]
    #[inline]
    pub const fn signum(self) -> Self {
        Self::from_int(self.to_bits().signum() as i32)
    }

    /// The remainder that is never negative, as for a map that wraps round. `%` keeps the sign.
    ///
    /// # Panics
    /// On division by zero.
    #[must_use]
    #[inline]
    #[track_caller]
    pub const fn rem_euclid(self, other: Self) -> Self {
        self.checked_rem_euclid(other).expect("Fx division by zero")
    }

    /// The greatest whole number that is not above this one.
    #[must_use]
    pub const fn floor(self) -> Self {
        Self::from_bits(self.to_bits() >> 32 << 32)
    }

    /// The least whole number that is not below this one.
    ///
    /// # Panics
    /// On overflow.
    #[must_use]
    #[track_caller]
    pub const fn ceil(self) -> Self {
        Self::from_wide(-(-self.wide() >> 32 << 32))
    }

    /// The nearest whole number, with ties away from zero.
    ///
    /// # Panics
    /// On overflow.
    #[must_use]
    #[track_caller]
    pub const fn round(self) -> Self {
        Self::from_wide(shift_round(self.wide(), 32) << 32)
    }

    /// `self + (to - self) * t`: exactly `self` at 0 and exactly `to` at 1.
    ///
    /// # Panics
    /// If the result does not fit, which needs a `t` outside 0 to 1.
    #[must_use]
    #[track_caller]
    pub const fn lerp(self, to: Self, t: Self) -> Self {
        // (2^64 - 1) * 2^63 leaves room for the rounding term.
        Self::from_wide(self.wide() + shift_round((to.wide() - self.wide()) * t.wide(), 32))
    }
}

impl Sum for Fx {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl From<i32> for Fx {
    #[inline]
    fn from(whole: i32) -> Self {
        Self::from_int(whole)
    }
}

impl From<I32F32> for Fx {
    #[inline]
    fn from(value: I32F32) -> Self {
        Self(value)
    }
}

impl From<Fx> for I32F32 {
    #[inline]
    fn from(value: Fx) -> Self {
        value.0
    }
}
