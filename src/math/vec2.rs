//! The plane vector.

use core::fmt;

use super::product::quick_rounded_dot;
use super::round::{round_sqrt, shift_round};
use super::{Angle, Fx, Root, Surd, estimate};

/// A point or a displacement in the plane. Like [`Fx`], it panics on overflow in every profile.
///
/// ```
/// use hitlock::{Angle, fx, vec2};
///
/// assert_eq!(vec2!(3, 4).length(), fx!(5));
/// assert_eq!(vec2!(3, 4).normalize(), Some(vec2!(0.6, 0.8)));
/// assert_eq!(vec2!(2, 0).rotate(Angle::from_degrees(fx!(90))), vec2!(0, 2));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Vec2 {
    /// Along the first axis. In a shape's own frame, forward.
    pub x: Fx,
    /// Along the second axis. In a shape's own frame, to the left.
    pub y: Fx,
}

/// A [`Vec2`] from two decimal literals, as [`fx!`](crate::fx) reads them.
#[macro_export]
macro_rules! vec2 {
    ($x:literal, $y:literal) => {
        $crate::Vec2::new($crate::fx!($x), $crate::fx!($y))
    };
}

impl Vec2 {
    /// (0, 0).
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);
    /// (1, 0).
    pub const X: Self = Self::new(Fx::ONE, Fx::ZERO);
    /// (0, 1).
    pub const Y: Self = Self::new(Fx::ZERO, Fx::ONE);

    /// The vector (x, y).
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(crate) const fn from_bits(x: i64, y: i64) -> Self {
        Self::new(Fx::from_bits(x), Fx::from_bits(y))
    }

    #[inline(always)]
    const fn bits(self) -> [i64; 2] {
        [self.x.to_bits(), self.y.to_bits()]
    }

    /// The dot product, rounded once.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Fx {
        match quick_rounded_dot(self.bits(), other.bits()) {
            Some(bits) => Fx::from_bits(bits),
            None => round_sum(self.x.wide_product(other.x), self.y.wide_product(other.y)),
        }
    }

    /// `self.x * other.y - self.y * other.x`, rounded once: positive if `other` is to the left.
    #[inline]
    #[track_caller]
    pub fn cross(self, other: Self) -> Fx {
        match quick_rounded_dot(self.bits(), [other.y.to_bits(), other.x.to_bits().wrapping_neg()])
        {
            Some(bits) => Fx::from_bits(bits),
            None => round_sum(self.x.wide_product(other.y), -self.y.wide_product(other.x)),
        }
    }

    /// The length. No square is formed in `Fx`, so it overflows only if the result does.
    #[track_caller]
    pub fn length(self) -> Fx {
        Fx::from_wide(round_sqrt(self.unsigned_square()) as i128)
    }

    /// The distance to another point.
    #[track_caller]
    pub fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    /// The unit vector in the same direction, each part to the nearest ULP, or `None` for zero.
    pub fn normalize(self) -> Option<Self> {
        estimate::direction(self.x.to_bits(), self.y.to_bits(), 0)
            .or_else(|| self.with_length(Fx::ONE))
    }

    /// The vector of this direction and the given length, rounded once, or `None` for zero.
    /// A negative length reverses it.
    ///
    /// # Panics
    /// If `length` is [`Fx::MIN`].
    pub fn with_length(self, length: Fx) -> Option<Self> {
        if self == Self::ZERO {
            return None;
        } else if let Some(vector) = estimate::with_length(self, length.to_bits()) {
            return Some(vector);
        }
        let root = Root::new(self.unsigned_square().into());
        let sign = length.to_bits().signum();
        // 63 + 63 bits over the root of 127.
        let part = |value: Fx| {
            sign * root.round(Surd::whole(value.wide() * length.abs().wide()), Surd::new(0, 1))
        };
        Some(Self::from_bits(part(self.x), part(self.y)))
    }

    /// The vector turned a quarter counter-clockwise.
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The vector turned counter-clockwise, rounded once from the angle's sine and cosine.
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn rotate(self, angle: Angle) -> Self {
        if self == Self::ZERO || angle == Angle::ZERO {
            return self;
        }
        self.turn(angle.direction())
    }

    /// [`rotate`](Self::rotate), with the direction already resolved. That is short, so the sums cannot overflow.
    #[inline]
    #[track_caller]
    pub(crate) fn turn(self, direction: Self) -> Self {
        let ([x, y], [cos, sin]) = (self.bits(), direction.bits());
        let part = |a: [i64; 2], b: [i64; 2]| match quick_rounded_dot(a, b) {
            Some(bits) => bits.into(),
            None => shift_round(super::wide_dot(a, b), 32),
        };
        Self::new(Fx::from_wide(part([x, y], [cos, -sin])), Fx::from_wide(part([x, y], [sin, cos])))
    }

    /// The direction, counter-clockwise from +x. Zero for the zero vector.
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// [`Fx::lerp`] on both parts.
    #[must_use]
    #[track_caller]
    pub const fn lerp(self, to: Self, t: Fx) -> Self {
        Self::new(self.x.lerp(to.x, t), self.y.lerp(to.y, t))
    }

    /// At least the length and at most 4% and 3 ULP more, with no root. For parts below 2^62.
    /// Its bits are part of rules 1 and 2, whose crowd takes it as the radius of a body that is not round.
    #[inline(always)]
    pub(crate) fn length_bound(self) -> Fx {
        let (x, y) = (self.x.to_bits().abs(), self.y.to_bits().abs());
        let (long, short) = (x.max(y), x.min(y));
        // Two chords above the convex curve of √(1 + s²), for s = short / long.
        let flat = long + (short >> 2);
        let steep = long - (long >> 3) - (long >> 5) + (short >> 1) + (short >> 4) + (short >> 6);
        Fx::from_bits(flat.max(steep) + 3 * i64::from(short != 0))
    }

    /// At least the length, and at most an eighth more, in half the instructions: for a loop over all units.
    #[inline]
    pub(crate) fn rough_length(self) -> Fx {
        let (x, y) = (self.x.to_bits().abs(), self.y.to_bits().abs());
        Fx::from_bits(x + y - (x.min(y) >> 1))
    }

    /// The exact dot product, in ULP².
    #[inline(always)]
    pub(crate) const fn wide_dot(self, other: Self) -> i128 {
        super::wide_dot(self.bits(), other.bits())
    }

    /// The exact cross product, in ULP².
    #[inline(always)]
    pub(crate) const fn wide_cross(self, other: Self) -> i128 {
        self.x.wide_product(other.y) - self.y.wide_product(other.x)
    }

    /// The exact square of the length, in ULP².
    #[inline(always)]
    pub(crate) const fn wide_square(self) -> i128 {
        self.wide_dot(self)
    }

    // Unlike `wide_square`, this also holds (MIN, MIN).
    const fn unsigned_square(self) -> u128 {
        self.x.wide_square() as u128 + self.y.wide_square() as u128
    }
}

#[inline]
#[track_caller]
fn round_sum(a: i128, b: i128) -> Fx {
    Fx::from_wide(shift_round(a.saturating_add(b).min(1 << 126), 32))
}

/// Prints `(x, y)`, passing any precision on to both parts.
impl fmt::Display for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        fmt::Display::fmt(&self.x, f)?;
        f.write_str(", ")?;
        fmt::Display::fmt(&self.y, f)?;
        f.write_str(")")
    }
}

impl fmt::Debug for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
