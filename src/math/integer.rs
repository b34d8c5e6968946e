//! Arithmetic with whole numbers.
//!
//! `Fx * i32` is left out on purpose. With a second `Mul` for `Fx` or `Vec2`, the compiler could no
//! longer infer the right side of `speed * level.into()`.

use core::ops::Mul;

use super::{Angle, Fx, Vec2};

impl Fx {
    /// `numerator / denominator`, to the nearest.
    ///
    /// ```
    /// use hitlock::{Fx, fx};
    ///
    /// const TICK: Fx = Fx::from_ratio(1, 20);
    /// assert_eq!(TICK, fx!(0.05));
    /// assert_eq!(3 * fx!(1.5), fx!(4.5));
    /// assert_eq!(fx!(1.5).mul_int(3).div_int(2), fx!(2.25));
    /// ```
    ///
    /// # Panics
    /// If the denominator is zero, and for `i32::MIN / -1`.
    #[inline]
    #[track_caller]
    pub const fn from_ratio(numerator: i32, denominator: i32) -> Self {
        Self::from_int(numerator).div_int(denominator)
    }

    /// The ratio, or `None` on overflow or division by zero.
    #[inline]
    pub const fn checked_from_ratio(numerator: i32, denominator: i32) -> Option<Self> {
        Self::from_int(numerator).checked_div_int(denominator)
    }

    /// The exact product with a whole number. `factor * self` is the same.
    ///
    /// # Panics
    /// On overflow.
    #[must_use]
    #[inline]
    #[track_caller]
    pub const fn mul_int(self, factor: i32) -> Self {
        self.checked_mul_int(factor).expect("Fx overflow")
    }

    /// The product with a whole number, or `None` on overflow.
    #[inline]
    pub const fn checked_mul_int(self, factor: i32) -> Option<Self> {
        Self::checked_from_wide(self.wide() * factor as i128)
    }

    /// The quotient by a whole number, to the nearest.
    ///
    /// # Panics
    /// On overflow or division by zero.
    #[must_use]
    #[inline]
    #[track_caller]
    pub const fn div_int(self, divisor: i32) -> Self {
        self.checked_div_int(divisor).expect("Fx overflow or division by zero")
    }

    /// The quotient by a whole number, or `None` on overflow or division by zero.
    #[inline]
    pub const fn checked_div_int(self, divisor: i32) -> Option<Self> {
        self.checked_div(Self::from_int(divisor))
    }
}

macro_rules! multiples {
    ($($type:ty),*) => {$(
        impl Mul<$type> for i32 {
            type Output = $type;

            #[inline]
            #[track_caller]
            fn mul(self, value: $type) -> $type {
                value * Fx::from_int(self)
            }
        }
    )*};
}

multiples!(Fx, Vec2, Angle);
