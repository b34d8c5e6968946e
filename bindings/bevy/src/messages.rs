//! What a step tells the game.

use bevy_ecs::prelude::*;
use hitlock::{Event, Strike};

use crate::{Error, Hitlock};

/// A task hit a body. Hits come in the simulation's order, which is the same on every peer.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Who was hit.
    pub entity: Entity,
    /// Who cast the task, if anyone did and is still there.
    pub caster: Option<Entity>,
    /// The task, its user value, the time and the contact.
    pub strike: Strike,
}

/// Any event of a step, in order: a hit, an aura's enter or exit, a task's end, a bounce, a bump or
/// a refusal.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The entity of the event's [unit](Event::unit), if it has one.
    pub entity: Option<Entity>,
    /// What happened.
    pub event: Event,
}

/// A body, an edit or an order changed nothing. It is logged as a warning too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The entity that it was about, if any.
    pub entity: Option<Entity>,
    /// Why.
    pub error: Error,
}

pub(crate) fn refuse(world: &mut World, entity: Option<Entity>, error: Error) {
    log::warn!("hitlock refused a change: {error}");
    world.write_message(Refused { entity, error });
}

/// Sends the events of the last step.
pub(crate) fn send(world: &mut World) {
    world.resource_scope(|world, hitlock: Mut<Hitlock>| {
        for event in hitlock.events() {
            let entity = event.unit().and_then(|id| hitlock.entity(id));
            match (event, entity) {
                (&Event::Hit(strike), Some(entity)) => {
                    let caster = strike.caster().and_then(|id| hitlock.entity(id));
                    world.write_message(Hit { entity, caster, strike });
                }
                (Event::Refused { error, .. }, _) => {
                    refuse(world, entity, Error::Sim(error.clone()));
                }
                _ => {}
            }
            world.write_message(Report { entity, event: event.clone() });
        }
    });
}

/// Drops the messages that are unread.
pub(crate) fn clear(world: &mut World) {
    world.resource_mut::<Messages<Hit>>().clear();
    world.resource_mut::<Messages<Report>>().clear();
    world.resource_mut::<Messages<Refused>>().clear();
}
