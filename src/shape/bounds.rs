//! Axis-aligned bounds.

use crate::math::{Fx, Vec2};

/// A closed, axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    min: Vec2,
    max: Vec2,
}

/// A few lengths that are in range cannot overflow, so this is spared the checks of `Vec2`.
#[inline(always)]
const fn shifted(point: Vec2, [x, y]: [i64; 2]) -> Vec2 {
    Vec2::from_bits(point.x.to_bits() + x, point.y.to_bits() + y)
}

impl Bounds {
    /// The corner with the least x and y.
    #[inline]
    pub const fn min(self) -> Vec2 {
        self.min
    }

    /// The corner with the greatest x and y.
    #[inline]
    pub const fn max(self) -> Vec2 {
        self.max
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub(crate) fn encloses(self, other: Self) -> bool {
        self.min.x <= other.min.x
            && self.min.y <= other.min.y
            && other.max.x <= self.max.x
            && other.max.y <= self.max.y
    }

    #[inline]
    pub(crate) const fn between(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    #[inline]
    pub(crate) fn around(centre: Vec2, radius: Fx) -> Self {
        Self { min: centre, max: centre }.padded(radius)
    }

    #[inline]
    pub(crate) fn padded(self, by: Fx) -> Self {
        let by = by.to_bits();
        Self { min: shifted(self.min, [-by; 2]), max: shifted(self.max, [by; 2]) }
    }

    #[inline]
    pub(crate) fn moved(self, by: Vec2) -> Self {
        let by = [by.x.to_bits(), by.y.to_bits()];
        Self { min: shifted(self.min, by), max: shifted(self.max, by) }
    }

    /// All that the rectangle covers while it moves.
    #[inline]
    pub(crate) fn swept(self, by: Vec2) -> Self {
        self.union(self.moved(by))
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Vec2::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    #[inline]
    pub(crate) fn centre(self) -> Vec2 {
        let middle = |a: Fx, b: Fx| a.to_bits().midpoint(b.to_bits());
        Vec2::from_bits(middle(self.min.x, self.max.x), middle(self.min.y, self.max.y))
    }
}
