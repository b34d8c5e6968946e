//! Arithmetic with whole numbers.

use super::Fx;

impl Fx {
    /// `numerator / denominator`, to the nearest.
    ///
    /// ```
    /// use hitlock::{Fx, fx};
    ///
    /// const TICK: Fx = Fx::from_ratio(1, 20);
    /// assert_eq!(TICK, fx!(0.05));
    /// assert_eq!(fx!(1.5) * 3 / 2, fx!(2.25));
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

    /// The exact product with a whole number. It is `self * factor`, for constants.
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

    /// The quotient by a whole number, to the nearest. It is `self / divisor`, for constants.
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
        let (bits, whole) = (self.to_bits(), divisor.unsigned_abs() as u64);
        if whole == 0 {
            return None;
        }
        let size = ((bits.unsigned_abs() + whole / 2) / whole) as i128;
        Self::checked_from_wide(if (bits < 0) == (divisor < 0) { size } else { -size })
    }
}
