//! A shape in its own frame, checked when it is made.

use alloc::sync::Arc;

use super::polygon;
use crate::error::{Error, check_at_most, check_size, check_vector, require};
use crate::math::{Fx, Vec2};

pub(super) const FULL_ARC: Fx = Fx::from_int(360);

/// A shape in its own frame, where +x is forward.
///
/// As a query, a shape with a zero radius, arc or half extent is [empty](Self::is_empty) and finds
/// nothing. As a unit's body it is a point or a thin wall. Every constructor refuses negative
/// sizes, and numbers beyond [`Fx::LIMIT`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(Parts);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Parts {
    Plain(ShapeKind<'static>),
    // Shared, so that cloning a shape never allocates.
    Polygon(Arc<[Vec2]>),
}

/// The kind and sizes of a [`Shape`]. The constructors of `Shape` describe the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ShapeKind<'a> {
    /// From [`Shape::point`].
    Point,
    /// From [`Shape::circle`].
    #[non_exhaustive]
    Circle { radius: Fx },
    /// From [`Shape::sector`] and [`Shape::ring_sector`].
    #[non_exhaustive]
    Sector { radius: Fx, arc: Fx, inner_radius: Fx },
    /// From [`Shape::rect`].
    #[non_exhaustive]
    Box { half_extents: Vec2 },
    /// From [`Shape::capsule`] and [`Shape::tapered_capsule`].
    #[non_exhaustive]
    Capsule { from: Vec2, to: Vec2, radius: Fx, end_radius: Fx },
    /// From [`Shape::polygon`]: the corners, counter-clockwise from the least (x, y).
    #[non_exhaustive]
    Polygon { points: &'a [Vec2] },
}

impl Shape {
    /// The most corners that a polygon can have.
    pub const MAX_POINTS: usize = polygon::MAX_POINTS;

    /// The origin alone. Swept, it is a ray.
    #[inline]
    pub const fn point() -> Self {
        Self(Parts::Plain(ShapeKind::Point))
    }

    /// A circle around the origin.
    ///
    /// # Errors
    /// If the radius is negative or out of range.
    #[inline]
    pub fn circle(radius: Fx) -> Result<Self, Error> {
        check_size("radius", radius)?;
        Ok(Self::valid_circle(radius))
    }

    #[inline]
    pub(crate) const fn valid_circle(radius: Fx) -> Self {
        Self(Parts::Plain(ShapeKind::Circle { radius }))
    }

    /// A slice of a circle, `arc` degrees wide in all and centred on the facing.
    ///
    /// # Errors
    /// If a size is negative or out of range, or the arc is above 360.
    pub fn sector(radius: Fx, arc: Fx) -> Result<Self, Error> {
        Self::ring_sector(radius, arc, Fx::ZERO)
    }

    /// A [sector](Self::sector) without the part nearer than `inner_radius`. At 360 it is a ring.
    ///
    /// # Errors
    /// As for a sector, and if the inner radius is above the radius.
    pub fn ring_sector(radius: Fx, arc: Fx, inner_radius: Fx) -> Result<Self, Error> {
        check_size("radius", radius)?;
        check_at_most(("arc", arc), ("a full turn", FULL_ARC))?;
        check_size("arc", arc)?;
        check_size("inner_radius", inner_radius)?;
        check_at_most(("inner_radius", inner_radius), ("the radius", radius))?;
        Ok(Self(Parts::Plain(ShapeKind::Sector { radius, arc, inner_radius })))
    }

    /// A box around the origin that reaches `half_extents` forward and to each side.
    ///
    /// # Errors
    /// If a half extent is negative or out of range.
    #[doc(alias = "box")]
    pub fn rect(half_extents: Vec2) -> Result<Self, Error> {
        check_size("half_extents", half_extents.x)?;
        check_size("half_extents", half_extents.y)?;
        Ok(Self(Parts::Plain(ShapeKind::Box { half_extents })))
    }

    /// All points within `radius` of a line segment.
    ///
    /// # Errors
    /// If the radius is negative, or a number is out of range.
    pub fn capsule(from: Vec2, to: Vec2, radius: Fx) -> Result<Self, Error> {
        Self::tapered_capsule(from, to, radius, radius)
    }

    /// The hull of a circle of `radius` at `from` and one of `end_radius` at `to`.
    /// With one radius of zero it is a cone.
    ///
    /// # Errors
    /// If a radius is negative, or a number is out of range.
    pub fn tapered_capsule(
        from: Vec2,
        to: Vec2,
        radius: Fx,
        end_radius: Fx,
    ) -> Result<Self, Error> {
        check_vector("from", from)?;
        check_vector("to", to)?;
        check_size("radius", radius)?;
        check_size("end_radius", end_radius)?;
        Ok(Self(Parts::Plain(ShapeKind::Capsule { from, to, radius, end_radius })))
    }

    /// A convex polygon, from its points in either winding. Repeated points are dropped, and so
    /// are points on an edge, or up to two ULP inside it, as rounded decimals can be.
    ///
    /// # Errors
    /// If it is not convex, has no area, has more than [`MAX_POINTS`](Self::MAX_POINTS) corners,
    /// or has a point out of range.
    pub fn polygon(points: &[Vec2]) -> Result<Self, Error> {
        Ok(Self(Parts::Polygon(polygon::corners(points)?.into())))
    }

    /// The kind and sizes.
    #[inline]
    pub fn kind(&self) -> ShapeKind<'_> {
        match &self.0 {
            Parts::Plain(kind) => *kind,
            Parts::Polygon(points) => ShapeKind::Polygon { points },
        }
    }

    /// Whether, as a query, it has no size and so finds nothing. A point is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self.kind() {
            ShapeKind::Point | ShapeKind::Polygon { .. } => false,
            ShapeKind::Circle { radius } => radius == Fx::ZERO,
            ShapeKind::Sector { radius, arc, inner_radius } => {
                radius == inner_radius || arc == Fx::ZERO
            }
            ShapeKind::Box { half_extents } => half_extents.x.min(half_extents.y) == Fx::ZERO,
            ShapeKind::Capsule { radius, end_radius, .. } => radius.max(end_radius) == Fx::ZERO,
        }
    }

    pub(crate) fn check_body(&self) -> Result<(), Error> {
        match self.kind() {
            ShapeKind::Sector { .. } => Err(Error::Invalid {
                what: "shape",
                why: "a sector cannot be a body: use a point, circle, box, capsule or polygon",
            }),
            ShapeKind::Capsule { radius, end_radius, .. } => require(
                radius == end_radius,
                "end_radius",
                "a tapered capsule cannot be a body: use one radius",
            ),
            _ => Ok(()),
        }
    }

    /// The shape with `by` added to each radius and half extent, up to the limit. A point becomes
    /// a circle, an inner radius of zero stays zero, and a polygon stays as it is.
    pub(crate) fn grown(&self, by: Fx) -> Self {
        let grow = |size: Fx| size.saturating_add(by).min(Fx::LIMIT);
        Self(Parts::Plain(match self.kind() {
            _ if by == Fx::ZERO => return self.clone(),
            ShapeKind::Polygon { .. } => return self.clone(),
            ShapeKind::Point => ShapeKind::Circle { radius: grow(Fx::ZERO) },
            ShapeKind::Circle { radius } => ShapeKind::Circle { radius: grow(radius) },
            ShapeKind::Sector { radius, arc, inner_radius } => {
                let inner_radius =
                    if inner_radius == Fx::ZERO { inner_radius } else { grow(inner_radius) };
                ShapeKind::Sector { radius: grow(radius), arc, inner_radius }
            }
            ShapeKind::Box { half_extents: half } => {
                ShapeKind::Box { half_extents: Vec2::new(grow(half.x), grow(half.y)) }
            }
            ShapeKind::Capsule { from, to, radius, end_radius } => {
                ShapeKind::Capsule { from, to, radius: grow(radius), end_radius: grow(end_radius) }
            }
        }))
    }
}
