//! A unit as a value.

use alloc::sync::Arc;

use super::{Faction, Height, Rules, Tags};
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

    /// Where it stands.
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Which way its body, and what it casts, point.
    #[must_use]
    pub fn with_facing(self, facing: Angle) -> Self {
        Self { facing, ..self }
    }

    /// Its motion per tick, in the world's axes. A [`Sim`](crate::Sim) moves it by that, and a sweep
    /// [with moving targets](crate::Query::with_moving_targets) allows for it.
    #[must_use]
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Its side.
    #[must_use]
    pub fn with_faction(self, faction: Faction) -> Self {
        Self { faction, ..self }
    }

    /// Its tags.
    #[must_use]
    pub fn with_tags(self, tags: Tags) -> Self {
        Self { tags, ..self }
    }

    /// Whether it lives. The dead stay in the world, but filters leave them out by default.
    #[must_use]
    pub fn with_alive(self, alive: bool) -> Self {
        Self { alive, ..self }
    }

    /// Whether it is invulnerable, which filters leave out by default.
    #[must_use]
    pub fn with_invulnerable(self, invulnerable: bool) -> Self {
        Self { invulnerable, ..self }
    }

    /// The heights that it takes up.
    #[must_use]
    pub fn with_height(self, height: Height) -> Self {
        Self { height, ..self }
    }

    /// A value of the game's own, such as a type id. It comes back in events and migrations.
    #[must_use]
    pub fn with_user(self, user: u64) -> Self {
        Self { user, ..self }
    }

    /// The tags of the bodies that it cannot enter. A [`Sim`](crate::Sim) slides it along them.
    #[must_use]
    pub fn with_blocked_by(self, blocked_by: Tags) -> Self {
        Self { blocked_by, ..self }
    }

    /// Above 0, a round unit takes part in crowds: two that overlap push each other apart, and the
    /// lighter gives way more.
    #[must_use]
    pub fn with_mass(self, mass: Fx) -> Self {
        Self { mass, ..self }
    }

    /// Its body.
    pub fn shape(&self) -> Shape {
        self.body.to_shape()
    }

    /// See [`at`](Self::at).
    pub const fn position(&self) -> Vec2 {
        self.position
    }

    /// See [`with_facing`](Self::with_facing).
    pub const fn facing(&self) -> Angle {
        self.facing
    }

    /// Its position and facing.
    pub const fn pose(&self) -> Pose {
        Pose::new(self.position, self.facing)
    }

    /// See [`with_velocity`](Self::with_velocity).
    pub const fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// See [`with_faction`](Self::with_faction).
    pub const fn faction(&self) -> Faction {
        self.faction
    }

    /// See [`with_tags`](Self::with_tags).
    pub const fn tags(&self) -> Tags {
        self.tags
    }

    /// See [`with_alive`](Self::with_alive).
    pub const fn is_alive(&self) -> bool {
        self.alive
    }

    /// See [`with_invulnerable`](Self::with_invulnerable).
    pub const fn is_invulnerable(&self) -> bool {
        self.invulnerable
    }

    /// See [`with_height`](Self::with_height).
    pub const fn height(&self) -> Height {
        self.height
    }

    /// See [`with_user`](Self::with_user).
    pub const fn user(&self) -> u64 {
        self.user
    }

    /// See [`with_blocked_by`](Self::with_blocked_by).
    pub const fn blocked_by(&self) -> Tags {
        self.blocked_by
    }

    /// See [`with_mass`](Self::with_mass).
    pub const fn mass(&self) -> Fx {
        self.mass
    }

    #[allow(dead_code)]
    pub(crate) fn check(&self, _: Rules) -> Result<(), Error> {
        self.check_values()
    }

    pub(crate) fn check_values(&self) -> Result<(), Error> {
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        if self.mass == Fx::ZERO {
            return Ok(());
        }
        check_size("mass", self.mass)?;
        require(self.body.shape.is_none(), "mass", "only a point or a circle can be in a crowd")
    }
}
