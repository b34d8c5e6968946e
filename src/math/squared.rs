//! Exact squares, for comparing lengths without a root.

use ethnum::U256;

use super::{Fx, Vec2};

/// The exact square of a length, for comparing and sorting. As an [`Fx`] it would overflow from a
/// length of 46341 on, and could not tell short lengths apart.
///
/// ```
/// use hitlock::{fx, vec2};
///
/// let (tower, creeps) = (vec2!(0, 0), [vec2!(90000, 0), vec2!(30000, 40000)]);
/// let nearest = creeps.into_iter().min_by_key(|&creep| tower.distance_squared(creep)).unwrap();
/// assert_eq!(tower.distance_squared(nearest), fx!(50000).squared());
/// assert!(tower.is_within(nearest, fx!(50000)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Squared(pub(super) U256);

impl Squared {
    /// The nearest number, or `None` if it does not fit.
    pub fn to_fx(self) -> Option<Fx> {
        Fx::checked_from_wide(((self.0 + (1 << 31)) >> 32_u32).as_i128())
    }
}

impl Fx {
    /// The exact square, to compare with [`Vec2::length_squared`] and [`Vec2::distance_squared`].
    #[inline]
    pub const fn squared(self) -> Squared {
        Squared(U256::new(self.wide_square() as u128))
    }
}

impl Vec2 {
    /// The exact square of the length. It never overflows.
    #[inline]
    pub fn length_squared(self) -> Squared {
        self.distance_squared(Self::ZERO)
    }

    /// The exact square of the distance to another point. It never overflows.
    #[inline]
    pub fn distance_squared(self, other: Self) -> Squared {
        // 64 + 64 bits, and one more for the sum.
        let square = |a: Fx, b: Fx| u128::from(a.to_bits().abs_diff(b.to_bits())).pow(2);
        Squared(U256::new(square(self.x, other.x)) + square(self.y, other.y))
    }

    /// Whether the exact distance to another point is at most `range`. It never overflows.
    ///
    /// There is no tolerance, so the rounding of a typed decimal can decide at the very edge.
    #[inline]
    pub fn is_within(self, other: Self, range: Fx) -> bool {
        range >= Fx::ZERO && self.distance_squared(other) <= range.squared()
    }
}
