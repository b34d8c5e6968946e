//! Directions so fine that a length measured along one is right to an ULP, across the whole map.

use core::ops::Neg;

use crate::math::{Fx, Vec2, estimate};

pub(super) const DIRECTION_BITS: u32 = 62;

/// A unit vector with 62 bits after the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Direction(Vec2);

/// `value / 2^62`, to the nearest, with ties away from zero.
#[inline]
pub(super) fn narrowed(value: i128) -> Fx {
    Fx::from_bits(
        ((value + (1 << (DIRECTION_BITS - 1)) - i128::from(value < 0)) >> DIRECTION_BITS) as i64,
    )
}

/// The root of a square from 0 to 2^125, rounded down.
#[inline]
pub(super) fn root(square: i128) -> Fx {
    Fx::from_bits(estimate::floor_root(square as u128) as i64)
}

impl Direction {
    pub(super) const AXES: [Self; 4] = {
        let one = 1 << DIRECTION_BITS;
        [
            Self(Vec2::from_bits(one, 0)),
            Self(Vec2::from_bits(0, one)),
            Self(Vec2::from_bits(-one, 0)),
            Self(Vec2::from_bits(0, -one)),
        ]
    };

    /// The direction of a vector that is not zero.
    #[inline]
    pub(super) fn of(vector: Vec2) -> Self {
        let (x, y) = (vector.x.to_bits(), vector.y.to_bits());
        if x == 0 || y == 0 {
            return Self(Vec2::from_bits(
                x.signum() << DIRECTION_BITS,
                y.signum() << DIRECTION_BITS,
            ));
        }
        Self::slanted(x, y)
    }

    fn slanted(x: i64, y: i64) -> Self {
        let shift = (x.unsigned_abs() | y.unsigned_abs()).leading_zeros() - 2;
        let (x, y) = (x << shift, y << shift);
        let length = root(Vec2::from_bits(x, y).wide_square()).to_bits() as u64;
        let part = |value: i64| {
            let size = (u128::from(value.unsigned_abs()) << DIRECTION_BITS) / u128::from(length);
            size as i64 * value.signum()
        };
        Self(Vec2::from_bits(part(x), part(y)))
    }

    /// The parts, as whole numbers.
    #[inline]
    pub(super) fn raw(self) -> Vec2 {
        self.0
    }

    /// How far a point lies in this direction.
    #[inline]
    pub(super) fn along(self, point: Vec2) -> Fx {
        narrowed(self.0.wide_dot(point))
    }

    /// The vector of this direction and a length.
    #[inline]
    pub(super) fn times(self, length: Fx) -> Vec2 {
        let part = |value: Fx| narrowed(value.wide_product(length));
        Vec2::new(part(self.0.x), part(self.0.y))
    }

    #[inline]
    pub(super) fn perp(self) -> Self {
        Self(self.0.perp())
    }

    /// How far to go this way to get `rise` farther along `other`, rounded towards zero.
    /// `None` if that is never, or beyond ±2^59 ULP.
    #[inline]
    pub(super) fn run(self, rise: Fx, other: Self) -> Option<Fx> {
        let slope = self.along(other.0).wide();
        let run = (rise.wide() << DIRECTION_BITS).checked_div(slope)?;
        (run.unsigned_abs() < 1 << 59).then_some(Fx::from_bits(run as i64))
    }
}

impl Neg for Direction {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
