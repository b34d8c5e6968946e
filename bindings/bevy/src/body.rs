//! A unit as a component.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use hitlock::{Angle, Unit, UnitChange, UnitId, Vec2};

use crate::drawing::Poses;

/// Makes an entity a unit of the simulation. It reads as its [`Unit`].
///
/// Adding, editing or removing one takes effect in the next step, and each step writes the unit
/// back. An edit that the simulation refuses is undone, and a new body that it refuses is removed
/// from its entity. Both come with a [`Refused`](crate::Refused) message.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(SyncedAs, Poses)]
pub struct Body {
    id: UnitId,
    unit: Unit,
}

impl Body {
    /// The id must be the same on every peer, which an [`Entity`]'s bits are not.
    pub fn new(id: impl Into<UnitId>, unit: Unit) -> Self {
        Self { id: id.into(), unit }
    }

    /// The unit's id.
    pub const fn id(&self) -> UnitId {
        self.id
    }

    /// Changes any of its fields. A new position is a teleport.
    pub fn set(&mut self, change: UnitChange) {
        self.unit = change.applied_to(self.unit.clone());
    }

    /// Sets its motion per tick.
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.set(UnitChange::new().with_velocity(velocity));
    }

    /// Turns it.
    pub fn set_facing(&mut self, facing: Angle) {
        self.set(UnitChange::new().with_facing(facing));
    }
}

impl Deref for Body {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        &self.unit
    }
}

/// The unit that an entity stood for, and at which tick. Unlike change detection, this rolls back,
/// and it goes stale by itself when the entity is disabled or loses its body.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct SyncedAs(pub(crate) Option<(UnitId, u64)>);
