//! A unit as a world stores it: split by how often queries read each field.

use alloc::sync::Arc;

use super::unit::Body;
use super::{Faction, Height, Tags, Unit};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;

/// What every test of a unit reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hot {
    pub(crate) id: UnitId,
    pub(crate) position: Vec2,
    /// Zero unless the body is a circle.
    pub(crate) radius: Fx,
    pub(crate) faction: Faction,
    pub(crate) alive: bool,
    pub(crate) invulnerable: bool,
    /// Whether the body is a point or a circle.
    pub(crate) is_round: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cold {
    pub(crate) facing: Angle,
    pub(crate) velocity: Vec2,
    pub(crate) tags: Tags,
    pub(crate) height: Height,
    pub(crate) user: u64,
    /// The body, unless it is round.
    pub(crate) shape: Option<Arc<Shape>>,
}

impl Unit {
    #[inline]
    pub(crate) fn split(self, id: UnitId) -> (Hot, Cold) {
        let Self {
            body: Body { radius, shape },
            position,
            facing,
            velocity,
            faction,
            tags,
            alive,
            invulnerable,
            height,
            user,
        } = self;
        let hot =
            Hot { id, position, radius, faction, alive, invulnerable, is_round: shape.is_none() };
        (hot, Cold { facing, velocity, tags, height, user, shape })
    }

    #[inline]
    pub(crate) fn join(hot: &Hot, cold: &Cold) -> Self {
        let Hot { position, radius, faction, alive, invulnerable, .. } = *hot;
        let Cold { facing, velocity, tags, height, user, shape } = cold.clone();
        Self {
            body: Body { radius, shape },
            position,
            facing,
            velocity,
            faction,
            tags,
            alive,
            invulnerable,
            height,
            user,
        }
    }
}
