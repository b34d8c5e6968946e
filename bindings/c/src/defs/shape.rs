//! Shapes and heights.

use hitlock as rs;

use super::{check_reserved, first};
use crate::status::{Failure, Result};
use crate::values::{Bool, Fx, Opt, Vec2};
use crate::words::unknown;

/// Which fields of a shape count.
pub type ShapeKind = u32;
/// The origin alone. Swept, it is a ray.
pub const HL_SHAPE_KIND_POINT: ShapeKind = 0;
/// It has a radius.
pub const HL_SHAPE_KIND_CIRCLE: ShapeKind = 1;
/// It has a radius and an arc, and may have an inner radius.
pub const HL_SHAPE_KIND_SECTOR: ShapeKind = 2;
/// It has half extents.
pub const HL_SHAPE_KIND_BOX: ShapeKind = 3;
/// It has two ends and a radius, and may have another radius at its second end.
pub const HL_SHAPE_KIND_CAPSULE: ShapeKind = 4;
/// It has points.
pub const HL_SHAPE_KIND_POLYGON: ShapeKind = 5;

/// A shape in its own frame, where +x is forward. It is checked when it is used.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    /// What it is: by default, a point.
    pub kind: ShapeKind,
    /// How many points a polygon has.
    pub points_count: u32,
    /// Of a circle, sector or capsule.
    pub radius: Fx,
    /// A sector's whole width, in degrees up to 360.
    pub arc: Fx,
    /// The radius of a sector's hole.
    pub inner_radius: Fx,
    /// Half of a box's length and width.
    pub half_extents: Vec2,
    /// A capsule's first end.
    pub from: Vec2,
    /// A capsule's second end.
    pub to: Vec2,
    /// A capsule's radius at its second end, if it tapers.
    pub end_radius: Opt<Fx>,
    /// The corners of a convex polygon, in either winding.
    pub points: [Vec2; 16],
    /// For later versions: leave it zero.
    pub reserved: [u64; 3],
}

impl Shape {
    pub(crate) fn build(&self) -> Result<rs::Shape> {
        check_reserved("shape", &self.reserved)?;
        let radius = self.radius.into();
        Ok(match self.kind {
            HL_SHAPE_KIND_POINT
                if radius != rs::Fx::ZERO
                    || self.points_count != 0
                    || [self.half_extents, self.from, self.to] != [Vec2::default(); 3] =>
            {
                return Err(Failure::bad_argument("shape", "a point has no size: give it a kind"));
            }
            HL_SHAPE_KIND_POINT => rs::Shape::point(),
            HL_SHAPE_KIND_CIRCLE => rs::Shape::circle(radius)?,
            HL_SHAPE_KIND_SECTOR => {
                rs::Shape::ring_sector(radius, self.arc.into(), self.inner_radius.into())?
            }
            HL_SHAPE_KIND_BOX => rs::Shape::rect(self.half_extents.into())?,
            HL_SHAPE_KIND_CAPSULE => {
                let end_radius = self.end_radius.to().unwrap_or(radius);
                rs::Shape::tapered_capsule(self.from.into(), self.to.into(), radius, end_radius)?
            }
            HL_SHAPE_KIND_POLYGON => {
                let count = first("points", &self.points, self.points_count)?.len();
                rs::Shape::polygon(&self.points.map(Into::into)[..count])?
            }
            kind => return Err(unknown("kind", kind)),
        })
    }
}

impl From<&rs::Shape> for Shape {
    fn from(shape: &rs::Shape) -> Self {
        let mut def = Self::default();
        match shape.kind() {
            rs::ShapeKind::Point => {}
            rs::ShapeKind::Circle { radius, .. } => {
                (def.kind, def.radius) = (HL_SHAPE_KIND_CIRCLE, radius.into());
            }
            rs::ShapeKind::Sector { radius, arc, inner_radius, .. } => {
                (def.kind, def.radius) = (HL_SHAPE_KIND_SECTOR, radius.into());
                (def.arc, def.inner_radius) = (arc.into(), inner_radius.into());
            }
            rs::ShapeKind::Box { half_extents, .. } => {
                (def.kind, def.half_extents) = (HL_SHAPE_KIND_BOX, half_extents.into());
            }
            rs::ShapeKind::Capsule { from, to, radius, end_radius, .. } => {
                (def.kind, def.radius) = (HL_SHAPE_KIND_CAPSULE, radius.into());
                (def.from, def.to) = (from.into(), to.into());
                def.end_radius = (end_radius != radius).then_some(end_radius).into();
            }
            rs::ShapeKind::Polygon { points, .. } => {
                (def.kind, def.points_count) = (HL_SHAPE_KIND_POLYGON, points.len() as u32);
                def.points.iter_mut().zip(points).for_each(|(own, &point)| *own = point.into());
            }
            _ => def.kind = ShapeKind::MAX,
        }
        def
    }
}

/// The heights that something takes up: by default, all.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Height {
    /// Whether it has the two ends, which both count.
    pub is_limited: Bool,
    /// The lowest.
    pub low: Fx,
    /// The highest.
    pub high: Fx,
}

impl Height {
    pub(crate) fn build(&self) -> Result<rs::Height> {
        match self.is_limited {
            0 if *self == Self::default() => Ok(rs::Height::ANY),
            0 => Err(Failure::bad_argument("height", "it has ends, but is not limited")),
            _ => Ok(rs::Height::new(self.low.into(), self.high.into())?),
        }
    }
}

impl From<rs::Height> for Height {
    fn from(height: rs::Height) -> Self {
        let limited = |(low, high): (rs::Fx, rs::Fx)| Self {
            is_limited: 1,
            low: low.into(),
            high: high.into(),
        };
        height.ends().map_or_else(Self::default, limited)
    }
}
