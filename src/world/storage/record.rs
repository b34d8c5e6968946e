//! A unit as a world stores it: split by how often queries read each field.

use alloc::sync::Arc;

use crate::broad::Traits;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::world::unit::Body;
use crate::world::{Faction, Height, Memo, Stops, Tags, Unit};

/// What every test of a unit reads: half a cache line, and never across two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(crate) struct Hot {
    pub(crate) id: UnitId,
    pub(crate) position: Vec2,
    /// The radius, above the flags.
    packed: i64,
}

const DEAD: i64 = 1;
const INVULNERABLE: i64 = 2;
const ROUND: i64 = 4;
const NO_FACTION: i64 = 8;
const FLAG_BITS: u32 = 4;

impl Hot {
    /// Zero unless the body is a circle.
    #[inline]
    pub(crate) fn radius(&self) -> Fx {
        Fx::from_bits(self.packed >> FLAG_BITS)
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.packed & DEAD == 0
    }

    #[inline]
    pub(crate) fn is_invulnerable(&self) -> bool {
        self.packed & INVULNERABLE != 0
    }

    /// Whether it lives, is vulnerable and has a faction, as the default filter wants.
    #[inline]
    pub(crate) fn is_target(&self) -> bool {
        self.packed & (DEAD | INVULNERABLE | NO_FACTION) == 0
    }

    /// Whether the body is a point or a circle.
    #[inline]
    pub(crate) fn is_round(&self) -> bool {
        self.packed & ROUND != 0
    }

    pub(crate) fn kill(&mut self) {
        self.packed |= DEAD;
    }

    /// Whether the two differ in their positions at most.
    #[inline]
    pub(in crate::world) fn is_like(&self, other: &Self) -> bool {
        (self.id, self.packed) == (other.id, other.packed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cold {
    pub(crate) faction: Faction,
    pub(crate) facing: Angle,
    pub(crate) velocity: Vec2,
    pub(crate) tags: Tags,
    pub(crate) height: Height,
    pub(crate) user: u64,
    pub(crate) blocked_by: Tags,
    pub(crate) mass: Fx,
    pub(crate) wall: Stops,
    pub(crate) through_walls: Tags,
    pub(crate) holds: bool,
    /// The body, unless it is round.
    pub(crate) shape: Option<Arc<Shape>>,
}

impl Cold {
    #[inline]
    pub(in crate::world) fn traits(&self) -> Traits {
        Traits::new(self.tags.to_bits(), self.wall.to_bits(), self.faction == Faction::NONE)
    }

    /// Whether walls or crowds can change its motion.
    pub(in crate::world) fn is_mover(&self) -> bool {
        self.blocked_by != Tags::NONE || self.mass > Fx::ZERO
    }

    /// Makes some equal to as many others. Most bodies are the same ones as at the last save, and to
    /// clone one is an atomic operation.
    pub(in crate::world) fn copy_all(into: &mut [Self], from: &[Self]) {
        let identity = |cold: &Self| cold.shape.as_ref().map(Arc::as_ptr);
        for (old, new) in into.iter_mut().zip(from) {
            let shape =
                if identity(old) == identity(new) { old.shape.take() } else { new.shape.clone() };
            *old = Self { shape, ..*new };
        }
    }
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
            blocked_by,
            mass,
            wall,
            through_walls,
            holds,
            names_faction: _,
        } = self;
        let flag = |is_set: bool, flag: i64| i64::from(is_set) * flag;
        let flags = flag(!alive, DEAD)
            | flag(invulnerable, INVULNERABLE)
            | flag(shape.is_none(), ROUND)
            | flag(faction == Faction::NONE, NO_FACTION);
        let hot = Hot { id, position, packed: radius.to_bits() << FLAG_BITS | flags };
        (
            hot,
            Cold {
                faction,
                facing,
                velocity,
                tags,
                height,
                user,
                blocked_by,
                mass,
                wall,
                through_walls,
                holds,
                shape,
            },
        )
    }

    #[inline]
    pub(crate) fn join(hot: &Hot, cold: &Cold) -> Self {
        let Cold {
            faction,
            facing,
            velocity,
            tags,
            height,
            user,
            blocked_by,
            mass,
            wall,
            through_walls,
            holds,
            shape,
        } = cold.clone();
        Self {
            body: Body { radius: hot.radius(), shape },
            position: hot.position,
            facing,
            velocity,
            faction,
            tags,
            alive: hot.is_alive(),
            invulnerable: hot.is_invulnerable(),
            height,
            user,
            blocked_by,
            mass,
            wall,
            through_walls,
            holds,
            names_faction: Memo(true),
        }
    }
}
