//! One tick, from the entities to the simulation and back.

use std::mem;

use bevy_ecs::prelude::*;
use hitlock::{Command, CommandKind, Context, Event, Step, TaskId, replay};

use crate::handler::Handlers;
use crate::sync::Bodies;
use crate::{Error, Hitlock, Orders, Recording, drawing, messages};

pub(crate) fn step(world: &mut World) -> Result {
    let bodies = Bodies::collect(world);
    let mut orders = mem::take(&mut *world.resource_mut::<Orders>());
    let mut commands = bodies.changes(world.resource::<Hitlock>());
    let from_bodies = commands.len();
    commands.extend_from_slice(orders.sorted());
    drawing::begin(world, &commands);

    let recorded = world.resource_scope(|world, mut hitlock: Mut<Hitlock>| {
        let mut run = |world: &mut World, recording: Option<&mut Recording>| {
            simulate((&commands, orders.explained), world, &bodies, &mut hitlock, recording)
        };
        let recorded =
            world.try_resource_scope(|world, mut own: Mut<Recording>| run(world, Some(&mut own)));
        recorded.unwrap_or_else(|| run(world, None))
    });
    let recorded = recorded.inspect_err(|_| {
        world.insert_resource(orders);
        drawing::snap(world);
    })?;

    let refused_spawn = |event: &Event| match *event {
        Event::Refused { command, .. } => match commands[..from_bodies].get(command)?.kind() {
            CommandKind::Spawn { id, .. } => Some(id),
            _ => None,
        },
        _ => None,
    };
    let events = world.resource::<Hitlock>().events();
    for id in Vec::from_iter(events.iter().filter_map(refused_spawn)) {
        bodies.remove_refused(world, id);
    }
    bodies.write_back(world);
    drawing::end(world);
    messages::send(world);
    world.get_resource_mut::<Recording>().map_or(Ok(()), |mut own| own.check(recorded))
}

/// The simulation's own step. The outer error is the handler's, after which the simulation and the
/// recording are as they were. The inner one is the recording's, and the step was taken.
fn simulate(
    (commands, explained): (&[Command], Option<TaskId>),
    world: &mut World,
    bodies: &Bodies,
    hitlock: &mut Hitlock,
    recording: Option<&mut Recording>,
) -> Result<Result<(), replay::Error>, Error> {
    let (entities, mut events, mut failure) = (bodies.entities(), Vec::new(), None);
    let mut decide = world.get_resource::<Handlers>().copied().map(|handler| {
        let (entities, failure) = (&entities, &mut failure);
        move |context: &mut Context<'_>| {
            handler.decide(world, entities, context).unwrap_or_else(|error| {
                *failure = Some(error);
                context.fail()
            })
        }
    });
    let step = explained.into_iter().fold(Step::new(commands), Step::with_explanation);
    let step = decide.iter_mut().fold(step, Step::with_handler);
    let explanation = match recording {
        Some(recording) => recording.run(&mut hitlock.sim, step, &mut events),
        // Only the handler can make it fail.
        None => Ok(hitlock.sim.run(step, &mut events).unwrap_or_default()),
    };
    failure.map_or(Ok(()), Err)?;
    (hitlock.events, hitlock.explanation) = (events, None);
    Ok(explanation.map(|explanation| hitlock.explanation = explanation))
}
