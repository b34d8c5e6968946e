//! The definitions that the core has no table for.

use hitlock as rs;
use rs::replay::{self, Options};
use rs::{Settings, Tags};

use super::first;
use crate::status::{Failure, Result};
use crate::values::{Angle, Bool, Fx, Opt, Vec2, With};
use crate::words::*;

structs! {
    /// A shape in its own frame, where +x is forward. It is checked when it is used.
    Shape {
        /// What it is: by default, a point.
        kind: ShapeKind,
        /// How many points a polygon has.
        points_count: u32,
        /// Of a circle, sector or capsule.
        radius: Fx,
        /// A sector's whole width, in degrees up to 360.
        arc: Fx,
        /// The radius of a sector's hole.
        inner_radius: Fx,
        /// Half of a box's length and width.
        half_extents: Vec2,
        /// A capsule's first end.
        from: Vec2,
        /// A capsule's second end.
        to: Vec2,
        /// A capsule's radius at its second end, if it tapers.
        end_radius: Opt<Fx>,
        /// The corners of a convex polygon, in either winding.
        points: [Vec2; 16],
    }

    /// The heights that something takes up: by default, all.
    Height(ends: Option<(rs::Fx, rs::Fx)>) {
        /// Whether it has the two ends, which both count.
        is_limited: Bool = ends.is_some(),
        /// The lowest.
        low: Fx = ends.unwrap_or_default().0,
        /// The highest.
        high: Fx = ends.unwrap_or_default().1,
    }

    /// How a projectile goes on from a hit to the nearest other unit that it may hit.
    Chain {
        /// How many times.
        jumps: u32,
        /// How far from the unit that it hit.
        range: Fx,
    }

    /// The box along the axes that a map takes up.
    MapBounds {
        /// Its corner with the least x and y.
        min: Vec2,
        /// The opposite one.
        max: Vec2,
    }

    /// A body to slide among a world's walls, which need not be in that world.
    WalkerDef {
        /// Its body.
        shape: Shape,
        /// The tags of other bodies that it cannot enter, besides walls.
        blocked_by: u64,
        /// Where it starts.
        position: Vec2,
        /// How its body is turned.
        facing: Angle,
        /// Only bodies that share a height with it stop it.
        height: Height,
        /// A unit that does not stop it, such as its own.
        ignoring: Opt<u64>,
        /// It passes the walls that have one of these tags, or with all bits set any wall.
        through_walls: u64,
    }

    /// A world's settings, besides its rules.
    WorldDef {
        /// The largest gap that is a hit: by default 2^-20.
        tolerance: Opt<Fx>,
        /// A hint for the index. It changes no result.
        cell_size: Opt<Fx>,
        /// The map. No motion, and no search for room, takes a unit's position out of it.
        bounds: Opt<MapBounds>,
    }

    /// What a recorder stores.
    RecorderDef {
        /// How much state: by default, keyframes.
        level: Level,
        /// Holds each tick back until it is confirmed, so that it can be rolled back and played again.
        rollback: Bool,
        /// The ticks between keyframes: by default 100.
        keyframe_ticks: Opt<u64>,
        /// The game's own version of its units and abilities.
        content: u64,
        /// With rollback, the most ticks that may wait to be confirmed: by default 600.
        backlog_ticks: Opt<u64>,
    }
}

impl Shape {
    pub(crate) fn build(&self) -> Result<rs::Shape> {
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
                let end_radius = self.end_radius.to("end_radius")?.unwrap_or(radius);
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

impl Height {
    pub(crate) fn build(&self) -> Result<rs::Height> {
        match self.is_limited {
            0 if *self == Self::default() => Ok(rs::Height::ANY),
            0 => Err(Failure::bad_argument("height", "it has ends, but is not limited")),
            _ => Ok(rs::Height::new(self.low.into(), self.high.into())?),
        }
    }
}

impl WalkerDef {
    pub(crate) fn build(&self) -> Result<rs::Walker> {
        Ok(rs::Walker::new(self.shape.build()?, Tags::from_bits(self.blocked_by))?
            .at(self.position.into())
            .with_facing(self.facing.into())
            .with_height(self.height.build()?)
            .with_through_walls(Tags::from_bits(self.through_walls))
            .with(self.ignoring.to("ignoring")?, rs::Walker::ignoring))
    }
}

impl WorldDef {
    pub(crate) fn build(&self, rules: u32) -> Result<Settings> {
        let bound =
            |all: Settings, map: &MapBounds| all.with_bounds(map.min.into(), map.max.into());
        Ok(Settings::new()
            .with((rules != 0).then(|| rules.try_into()).transpose()?, Settings::with_rules)
            .with(self.tolerance.to("tolerance")?, Settings::with_tolerance)
            .with(self.cell_size.to("cell_size")?, Settings::with_cell_size)
            .with(self.bounds.get("bounds")?, bound))
    }
}

impl RecorderDef {
    pub(crate) fn build(&self) -> Result<Options> {
        let level = replay::Level::ALL.iter().copied().find(|&known| self.level == known.into());
        if level.is_none() && self.level.0 != 0 {
            return Err(unknown("level", self.level.0));
        }
        Ok(Options::new()
            .with(level, Options::with_level)
            .with_rollback(self.rollback != 0)
            .with(self.keyframe_ticks.to("keyframe_ticks")?, Options::with_keyframe_ticks)
            .with(self.backlog_ticks.to("backlog_ticks")?, Options::with_backlog_ticks)
            .with_content(self.content))
    }
}
