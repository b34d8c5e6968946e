//! The simulation as a resource.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use hitlock::{Event, Explanation, Hits, Sim, Snapshot, UnitId};

use crate::sync::Bodies;
use crate::{Orders, drawing, messages};

/// The simulation, as the last step left it. It reads as a [`Sim`]: its [world](Sim::world) answers
/// and explains every query and slide, and it has the tasks, the checksum and snapshots.
#[derive(Resource, Debug)]
pub struct Hitlock {
    pub(crate) sim: Sim,
    pub(crate) entities: Entities,
    pub(crate) events: Vec<Event>,
    pub(crate) explanation: Option<Explanation>,
}

impl Hitlock {
    pub(crate) fn new(sim: Sim) -> Self {
        Self { sim, entities: Entities::default(), events: Vec::new(), explanation: None }
    }

    /// The entity that stood for a unit in the last step.
    pub fn entity(&self, id: UnitId) -> Option<Entity> {
        self.entities.get(id)
    }

    /// The entities of a query's hits, in its order.
    pub fn entities<'a>(&'a self, hits: &'a Hits) -> impl Iterator<Item = Entity> + 'a {
        hits.ids().filter_map(|id| self.entity(id))
    }

    /// All that happened in the last step. Unlike messages, these roll back with `bevy_ggrs`.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What [`Orders::explain`] asked for, if that task acted in the last step.
    pub const fn explanation(&self) -> Option<&Explanation> {
        self.explanation.as_ref()
    }

    /// Goes to a snapshot of this or any other simulation: to load a save, to join a match late, or
    /// to roll back without `bevy_ggrs`. Each unit is written to the body with its id, or gets a new
    /// entity. The entities of other bodies are despawned. Waiting orders and unread messages are
    /// dropped.
    ///
    /// # Panics
    /// Without the plugin, or inside the hit handler.
    pub fn restore(world: &mut World, snapshot: &Snapshot) {
        let bodies = Bodies::collect(world);
        *world.resource_mut::<Self>() = Self::new(Sim::from(snapshot));
        world.resource_mut::<Orders>().clear();
        bodies.write_back(world);
        drawing::snap(world);
        messages::clear(world);
    }
}

impl Deref for Hitlock {
    type Target = Sim;

    fn deref(&self) -> &Sim {
        &self.sim
    }
}

/// Each unit's entity, sorted by id.
#[derive(Debug, Default)]
pub(crate) struct Entities(Vec<(UnitId, Entity)>);

impl Entities {
    pub(crate) fn get(&self, id: UnitId) -> Option<Entity> {
        self.0.binary_search_by_key(&id, |entry| entry.0).ok().map(|index| self.0[index].1)
    }
}

impl FromIterator<(UnitId, Entity)> for Entities {
    fn from_iter<I: IntoIterator<Item = (UnitId, Entity)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.0);
        Self(entries)
    }
}
