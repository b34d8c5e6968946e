//! A unit as a value.

use alloc::sync::Arc;

use super::{Faction, Height, Memo, Rules, Stops, Tags};
use crate::accessors::accessors;
use crate::error::{Error, check_size, check_vector, require};
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::shape::{Shape, ShapeKind};

/// A checked body. Most are circles, which need only their radius.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Body {
    /// Zero if there is a shape.
    pub(crate) radius: Fx,
    pub(crate) shape: Option<Arc<Shape>>,
}

impl Body {
    pub(crate) fn new(shape: Shape) -> Result<Self, Error> {
        shape.check_body()?;
        Ok(match shape.kind() {
            ShapeKind::Point => Self::default(),
            ShapeKind::Circle { radius } => Self { radius, shape: None },
            _ => Self { radius: Fx::ZERO, shape: Some(Arc::new(shape)) },
        })
    }

    pub(crate) fn to_shape(&self) -> Shape {
        match &self.shape {
            Some(shape) => Shape::clone(shape),
            None if self.radius == Fx::ZERO => Shape::point(),
            None => Shape::valid_circle(self.radius),
        }
    }
}

/// Anything that can be hit: a soldier, a building, a wall.
///
/// It starts at the origin, facing +x, at rest, in faction 0, alive, at any height and without
/// tags. Its position and velocity are checked when it enters a world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub(crate) body: Body,
    pub(crate) position: Vec2,
    pub(crate) facing: Angle,
    pub(crate) velocity: Vec2,
    pub(crate) faction: Faction,
    pub(crate) tags: Tags,
    pub(crate) alive: bool,
    pub(crate) invulnerable: bool,
    pub(crate) height: Height,
    pub(crate) user: u64,
    pub(crate) blocked_by: Tags,
    pub(crate) mass: Fx,
    pub(crate) wall: Stops,
    pub(crate) through_walls: Tags,
    pub(crate) holds: bool,
    pub(crate) names_faction: Memo<bool>,
}

impl Unit {
    /// A unit with no size.
    pub const fn point() -> Self {
        Self {
            body: Body { radius: Fx::ZERO, shape: None },
            position: Vec2::ZERO,
            facing: Angle::ZERO,
            velocity: Vec2::ZERO,
            faction: Faction::new(0),
            tags: Tags::NONE,
            alive: true,
            invulnerable: false,
            height: Height::ANY,
            user: 0,
            blocked_by: Tags::NONE,
            mass: Fx::ZERO,
            wall: Stops::NONE,
            through_walls: Tags::NONE,
            holds: false,
            names_faction: Memo(false),
        }
    }

    /// A round unit. A radius of 0 makes a point.
    ///
    /// # Errors
    /// If the radius is negative or out of range.
    pub fn circle(radius: Fx) -> Result<Self, Error> {
        Self::new(Shape::circle(radius)?)
    }

    /// A unit with this body, which turns with its facing.
    ///
    /// # Errors
    /// If the shape is a sector or a tapered capsule.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        Self::point().with_shape(shape)
    }

    /// The same unit with another body.
    ///
    /// # Errors
    /// If the shape is a sector or a tapered capsule.
    pub fn with_shape(self, shape: Shape) -> Result<Self, Error> {
        Ok(Self { body: Body::new(shape)?, ..self })
    }

    accessors! {
        /// Where it stands.
        at(position: Vec2), position;
        /// Which way its body, and what it casts, point.
        with_facing(facing: Angle), facing;
        /// Its motion per tick, in the world's axes. A [`Sim`](crate::Sim) moves it by that, and a sweep
        /// [with moving targets](crate::Query::with_moving_targets) allows for it.
        with_velocity(velocity: Vec2), velocity;
        /// Its tags.
        with_tags(tags: Tags), tags;
        /// Whether it lives. The dead stay in the world, but filters leave them out by default.
        with_alive(alive: bool), is_alive;
        /// Whether it is invulnerable, which filters leave out by default.
        with_invulnerable(invulnerable: bool), is_invulnerable;
        /// The heights that it takes up.
        with_height(height: Height), height;
        /// A value of the game's own, such as a type id. It comes back in events and migrations.
        with_user(user: u64), user;
        /// The tags of other bodies that it cannot enter, besides walls.
        with_blocked_by(blocked_by: Tags), blocked_by;
        /// Above 0, it takes part in crowds: allies push each other, and the lighter gives way more.
        with_mass(mass: Fx), mass;
        /// It passes the walls that have one of these tags, as a boat does, or with [`Tags::ALL`] any.
        with_through_walls(through_walls: Tags), through_walls;
        /// Whether it holds its position, so that no other unit pushes it.
        with_holds(holds: bool), holds;
    }

    /// Its side.
    #[must_use]
    #[inline]
    pub const fn with_faction(mut self, faction: Faction) -> Self {
        (self.faction, self.names_faction) = (faction, Memo(true));
        self
    }

    /// See [`with_faction`](Self::with_faction).
    #[inline]
    pub const fn faction(&self) -> Faction {
        self.faction
    }

    /// Makes it a wall that stops these things, at the heights that it shares with them.
    ///
    /// With a [faction](Self::with_faction) it is a building, and a target like any unit. Otherwise
    /// it has [none](Faction::NONE) and is no one's target, even while it stops nothing, as an open door.
    #[must_use]
    pub const fn with_wall(mut self, wall: Stops) -> Self {
        if !self.names_faction.0 {
            self.faction = Faction::NONE;
        }
        self.wall = wall;
        self
    }

    /// See [`with_wall`](Self::with_wall).
    #[inline]
    pub const fn wall(&self) -> Stops {
        self.wall
    }

    /// Its body.
    pub fn shape(&self) -> Shape {
        self.body.to_shape()
    }

    /// Its position and facing.
    pub const fn pose(&self) -> Pose {
        Pose::new(self.position, self.facing)
    }

    pub(crate) fn check_values(&self) -> Result<(), Error> {
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        check_size("mass", self.mass)
    }

    pub(crate) fn check_under(&self, rules: Rules) -> Result<(), Error> {
        self.check_values()?;
        let fits = self.mass == Fx::ZERO || self.body.shape.is_none() || rules.steers_crowds();
        require(fits, "mass", "under rules 1 and 2 only a point or a circle can be in a crowd")
    }
}
