//! From bodies to commands, and from units back to bodies.

use bevy_ecs::prelude::*;
use hitlock::{Command, Sim, Unit, UnitChange, UnitId};

use crate::body::Link;
use crate::state::Entities;
use crate::{Body, Error, Hitlock, messages};

struct Member {
    entity: Entity,
    /// As it was when the roster was called.
    body: Body,
    /// Whether the simulation has yet to learn of it.
    is_new: bool,
}

/// The bodies, sorted by id, with one for each id.
pub(crate) struct Roster(Vec<Member>);

impl Roster {
    /// Gathers the bodies, and refuses those that share an id.
    pub(crate) fn call(world: &mut World) -> Self {
        let tick = world.resource::<Hitlock>().tick();
        let member = |(entity, body, link): (Entity, &Body, &Link)| {
            let is_new = *link != Link(Some((body.id(), tick)));
            Member { entity, body: body.clone(), is_new }
        };
        let mut members: Vec<_> =
            world.query::<(Entity, &Body, &Link)>().iter(world).map(member).collect();
        members.sort_by_key(|member| (member.body.id(), member.is_new));

        let mut is_kept = Vec::with_capacity(members.len());
        for rivals in members.chunk_by(|a, b| a.body.id() == b.body.id()) {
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
        members.retain(|_| is_kept.next() == Some(true));
        Self(members)
    }

    pub(crate) fn entities(&self) -> Entities {
        self.0.iter().map(|member| (member.body.id(), member.entity)).collect()
    }

    /// The commands that make the units what the bodies are.
    pub(crate) fn changes(&self, sim: &Sim) -> Vec<Command> {
        let edit = |(id, unit): (UnitId, Unit)| match self.get(id).filter(|member| !member.is_new) {
            None => Some(Command::despawn(id)),
            Some(member) if *member.body == unit => None,
            Some(member) => Some(Command::set(id, UnitChange::between(&unit, &member.body))),
        };
        let spawn = |member: &Member| Command::spawn(member.body.id(), Unit::clone(&member.body));
        let spawns = self.0.iter().filter(|member| member.is_new).map(spawn);
        sim.world().units().filter_map(edit).chain(spawns).collect()
    }

    /// Takes the body from an entity whose unit could not be spawned.
    pub(crate) fn dismiss(&self, world: &mut World, id: UnitId) {
        if let Some(member) = self.get(id) {
            remove_body(world, member.entity);
        }
    }

    /// Makes the bodies what the units are, but for what the handler has done to them meanwhile.
    pub(crate) fn write_back(&self, world: &mut World) {
        let sim = &world.resource::<Hitlock>().sim;
        let (tick, units) = (sim.tick(), Vec::from_iter(sim.world().units()));
        let gone: Vec<_> =
            self.0.iter().filter(|member| !sim.world().contains(member.body.id())).collect();

        let mut entities: Vec<_> =
            self.0.iter().map(|member| (member.body.id(), member.entity)).collect();
        let mut bodies = world.query::<(&mut Body, &mut Link)>();
        for (id, unit) in units {
            let now = Link(Some((id, tick)));
            let Some(member) = self.get(id) else {
                entities.push((id, world.spawn((Body::new(id, unit), now)).id()));
                continue;
            };
            if let Ok((mut body, mut link)) = bodies.get_mut(world, member.entity)
                && body.id() == id
            {
                let edits = UnitChange::between(&member.body, &body);
                body.set_if_neq(Body::new(id, edits.applied_to(unit)));
                *link = now;
            }
        }
        for member in gone {
            if world.get::<Body>(member.entity).is_some_and(|body| body.id() == member.body.id()) {
                world.despawn(member.entity);
            }
        }
        world.resource_mut::<Hitlock>().entities = entities.into_iter().collect();
    }

    fn get(&self, id: UnitId) -> Option<&Member> {
        self.0.binary_search_by_key(&id, |member| member.body.id()).ok().map(|index| &self.0[index])
    }
}

/// An observer or the handler may have despawned the entity.
fn remove_body(world: &mut World, entity: Entity) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.remove::<Body>();
    }
}
