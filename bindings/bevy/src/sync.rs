//! From bodies to commands, and from units back to bodies.

use bevy_ecs::prelude::*;
use hitlock::{Command, Sim, Unit, UnitChange, UnitId};

use crate::body::SyncedAs;
use crate::state::Entities;
use crate::{Body, Error, Hitlock, messages};

struct Entry {
    entity: Entity,
    /// As it was before the step.
    body: Body,
    /// Whether the simulation has yet to learn of it.
    is_new: bool,
}

/// The bodies, sorted by id, with one for each id.
pub(crate) struct Bodies(Vec<Entry>);

impl Bodies {
    /// Gathers the bodies, and refuses those that share an id.
    pub(crate) fn collect(world: &mut World) -> Self {
        let tick = world.resource::<Hitlock>().tick();
        let entry = |(entity, body, synced): (Entity, &Body, &SyncedAs)| {
            let is_new = *synced != SyncedAs(Some((body.id(), tick)));
            Entry { entity, body: body.clone(), is_new }
        };
        let mut entries: Vec<_> =
            world.query::<(Entity, &Body, &SyncedAs)>().iter(world).map(entry).collect();
        entries.sort_by_key(|entry| (entry.body.id(), entry.is_new));

        let mut is_kept = Vec::with_capacity(entries.len());
        for rivals in entries.chunk_by(|a, b| a.body.id() == b.body.id()) {
            // Between two newcomers only the order of entities could decide, so neither wins.
            let has_winner = rivals.get(1).is_none_or(|second| !rivals[0].is_new && second.is_new);
            is_kept.push(has_winner);
            is_kept.extend(rivals[1..].iter().map(|_| false));
            for loser in &rivals[usize::from(has_winner)..] {
                remove_body(world, loser.entity);
                messages::refuse(world, Some(loser.entity), Error::SharedId(loser.body.id()));
            }
        }
        let mut is_kept = is_kept.into_iter();
        entries.retain(|_| is_kept.next() == Some(true));
        Self(entries)
    }

    pub(crate) fn entities(&self) -> Entities {
        self.0.iter().map(|entry| (entry.body.id(), entry.entity)).collect()
    }

    /// The commands that make the units what the bodies are.
    pub(crate) fn changes(&self, sim: &Sim) -> Vec<Command> {
        let edit = |(id, unit): (UnitId, Unit)| match self.get(id).filter(|entry| !entry.is_new) {
            None => Some(Command::despawn(id)),
            Some(entry) if *entry.body == unit => None,
            Some(entry) => Some(Command::set(id, UnitChange::between(&unit, &entry.body))),
        };
        let spawn = |entry: &Entry| Command::spawn(entry.body.id(), Unit::clone(&entry.body));
        let spawns = self.0.iter().filter(|entry| entry.is_new).map(spawn);
        sim.world().units().filter_map(edit).chain(spawns).collect()
    }

    /// Takes the body from an entity whose unit could not be spawned.
    pub(crate) fn remove_refused(&self, world: &mut World, id: UnitId) {
        if let Some(entry) = self.get(id) {
            remove_body(world, entry.entity);
        }
    }

    /// Makes the bodies what the units are, but for what the handler has done to them meanwhile.
    pub(crate) fn write_back(&self, world: &mut World) {
        let sim = &world.resource::<Hitlock>().sim;
        let (tick, units) = (sim.tick(), Vec::from_iter(sim.world().units()));
        let gone: Vec<_> =
            self.0.iter().filter(|entry| !sim.world().contains(entry.body.id())).collect();

        let mut entities: Vec<_> =
            self.0.iter().map(|entry| (entry.body.id(), entry.entity)).collect();
        let mut query = world.query::<(&mut Body, &mut SyncedAs)>();
        for (id, unit) in units {
            let now = SyncedAs(Some((id, tick)));
            let Some(entry) = self.get(id) else {
                entities.push((id, world.spawn((Body::new(id, unit), now)).id()));
                continue;
            };
            if let Ok((mut body, mut synced)) = query.get_mut(world, entry.entity)
                && body.id() == id
            {
                let edits = UnitChange::between(&entry.body, &body);
                body.set_if_neq(Body::new(id, edits.applied_to(unit)));
                *synced = now;
            }
        }
        for entry in gone {
            if world.get::<Body>(entry.entity).is_some_and(|body| body.id() == entry.body.id()) {
                #[cfg(feature = "ggrs")]
                if crate::rollback::despawn(world, entry.entity) {
                    continue;
                }
                world.despawn(entry.entity);
            }
        }
        world.resource_mut::<Hitlock>().entities = entities.into_iter().collect();
    }

    fn get(&self, id: UnitId) -> Option<&Entry> {
        self.0.binary_search_by_key(&id, |entry| entry.body.id()).ok().map(|index| &self.0[index])
    }
}

/// An observer or the handler may have despawned the entity.
fn remove_body(world: &mut World, entity: Entity) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.remove::<Body>();
    }
}
