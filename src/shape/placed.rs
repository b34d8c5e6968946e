//! Placement: the one step that rounds a shape.

use super::spec::FULL_ARC;
use super::{Bounds, Convex, Hull, Sector, Shape, ShapeKind};
use crate::error::{Error, check_vector};
use crate::math::{Angle, Fx, Pose, Vec2};

/// A turned shape, relative to its own origin.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Empty,
    /// A circle or a point at the origin: a [`Convex`] that costs nothing to make.
    Circle(Fx),
    Convex(Convex),
    Sector(Sector),
}

impl Form {
    #[inline]
    pub(crate) fn set(&mut self, shape: &Shape, facing: Angle) {
        match shape.kind() {
            ShapeKind::Point => *self = Self::Circle(Fx::ZERO),
            ShapeKind::Circle { radius } if radius > Fx::ZERO => *self = Self::Circle(radius),
            _ => self.set_turned(shape, facing),
        }
    }

    #[inline(never)]
    fn set_turned(&mut self, shape: &Shape, facing: Angle) {
        // Each arm assigns, so that none copies as much as the largest form.
        match shape.kind() {
            _ if shape.is_empty() => *self = Self::Empty,
            ShapeKind::Sector { radius, arc, inner_radius }
                if arc < FULL_ARC || inner_radius > Fx::ZERO =>
            {
                *self = Self::Sector(Sector::new(radius, arc, inner_radius, facing));
            }
            _ => {
                *self = Self::Convex(Convex::POINT);
                if let Self::Convex(convex) = self {
                    convex.set(shape, facing);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        match self {
            Self::Empty => View::Empty,
            Self::Circle(radius) => View::Convex(Hull::circle(*radius)),
            Self::Convex(convex) => View::Convex(convex.hull()),
            Self::Sector(sector) => View::Sector(sector),
        }
    }
}

/// A [`Form`] as the narrow phase reads it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum View<'a> {
    Empty,
    Convex(Hull<'a>),
    Sector(&'a Sector),
}

/// A query's shape at a pose, exactly as it is tested. See [`Shape::place`].
#[derive(Clone, Debug)]
pub struct PlacedShape {
    pub(crate) pose: Pose,
    pub(crate) form: Form,
}

/// A unit's body at a pose, exactly as it is tested. See [`Shape::place_body`].
#[derive(Clone, Debug)]
pub struct PlacedBody {
    pub(crate) pose: Pose,
    pub(crate) convex: Convex,
}

/// What to draw for a placed shape or body. Points are already turned to the world's axes, and
/// are relative to the pose's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Outline<'a> {
    /// Nothing: the shape has no size.
    Empty,
    /// All within `radius` of one point, of a segment, or of a counter-clockwise polygon.
    #[non_exhaustive]
    Rounded { points: &'a [Vec2], radius: Fx },
    /// The hull of two circles, neither inside the other.
    #[non_exhaustive]
    Tapered { from: Vec2, to: Vec2, radius: Fx, end_radius: Fx },
    /// A ring or a circle; or, with `sides`, its part counter-clockwise from the first unit vector
    /// to the second, which is over a half turn if `reflex`.
    #[non_exhaustive]
    Sector { radius: Fx, inner_radius: Fx, sides: Option<[Vec2; 2]>, reflex: bool },
}

impl Shape {
    /// Places the shape as a query's, for the functions of [`narrow`](crate::narrow) or a renderer.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn place(&self, pose: Pose) -> Result<PlacedShape, Error> {
        check_vector("position", pose.position())?;
        Ok(PlacedShape::new(self, pose))
    }

    /// Places the shape as a unit's body, which is never empty.
    ///
    /// # Errors
    /// If the position is out of range, or the shape is a sector or a tapered capsule.
    pub fn place_body(&self, pose: Pose) -> Result<PlacedBody, Error> {
        check_vector("position", pose.position())?;
        self.check_body()?;
        Ok(PlacedBody { pose, convex: self.turned(pose.facing()) })
    }

    /// The convex shape at a facing. For a sector, which is not one, its circle.
    #[inline]
    pub(crate) fn turned(&self, facing: Angle) -> Convex {
        let mut convex = Convex::POINT;
        convex.set(self, facing);
        convex
    }
}

impl PlacedShape {
    /// The position may be a caster's plus an offset: up to 2^24 * (1 + √2) on each axis.
    #[inline]
    pub(crate) fn new(shape: &Shape, pose: Pose) -> Self {
        let mut placed = Self { pose, form: Form::Empty };
        placed.form.set(shape, pose.facing());
        placed
    }

    /// Where it stands.
    pub const fn pose(&self) -> Pose {
        self.pose
    }

    /// The bounds in the world, without any tolerance. An empty shape has those of its origin.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let local = match self.form.view() {
            View::Empty => Bounds::around(Vec2::ZERO, Fx::ZERO),
            View::Convex(hull) => hull.bounds(),
            View::Sector(sector) => sector.bounds(),
        };
        local.moved(self.pose.position())
    }

    /// The centre and radius of a circle in the world that holds the shape.
    #[inline]
    pub(crate) fn bounding_circle(&self, bounds: Bounds) -> (Vec2, Fx) {
        let origin = self.pose.position();
        match self.form.view() {
            View::Empty => (origin, Fx::ZERO),
            View::Convex(hull) => (bounds.centre(), hull.reach_from(bounds.centre() - origin)),
            View::Sector(sector) => {
                let (centre, radius) = sector.bounding_circle();
                (origin + centre, radius)
            }
        }
    }

    /// What to draw.
    pub fn outline(&self) -> Outline<'_> {
        match self.form.view() {
            View::Empty => Outline::Empty,
            View::Convex(hull) => outline(hull),
            View::Sector(sector) => Outline::Sector {
                radius: sector.radius,
                inner_radius: sector.inner_radius,
                sides: sector.wedge.as_ref().map(|wedge| wedge.sides),
                reflex: sector.is_reflex(),
            },
        }
    }
}

impl PlacedBody {
    /// Where it stands.
    pub const fn pose(&self) -> Pose {
        self.pose
    }

    /// The bounds in the world, without any tolerance.
    pub fn bounds(&self) -> Bounds {
        self.convex.hull().bounds().moved(self.pose.position())
    }

    /// What to draw.
    pub fn outline(&self) -> Outline<'_> {
        outline(self.convex.hull())
    }
}

fn outline(hull: Hull<'_>) -> Outline<'_> {
    let Hull { points, radius, taper } = hull;
    match *points {
        [from, to] if taper != Fx::ZERO => {
            Outline::Tapered { from, to, radius, end_radius: radius + taper }
        }
        _ => Outline::Rounded { points, radius },
    }
}
