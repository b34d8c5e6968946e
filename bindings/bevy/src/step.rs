//! One tick, from the entities to the simulation and back.

use std::mem;

use bevy_ecs::prelude::*;
use hitlock::replay;
use hitlock::{Command, CommandKind, Context, Event, Explanation, Sim, Step, TaskId};

use crate::handler::Handler;
use crate::recording::with_recorder;
use crate::roster::Roster;
use crate::{Error, Hitlock, Orders, Recording, drawing, messages};

pub(crate) fn step(world: &mut World) -> Result {
    let roster = Roster::call(world);
    let mut orders = mem::take(&mut *world.resource_mut::<Orders>());
    let mut commands = roster.changes(world.resource::<Hitlock>());
    let from_bodies = commands.len();
    commands.extend_from_slice(orders.sorted());
    drawing::begin(world, &commands);

    let mut outcome = Outcome { events: Vec::new(), explanation: None, recorded: Ok(()) };
    let status = world.resource_scope(|world, mut hitlock: Mut<Hitlock>| {
        let mut take = |world: &mut World, recording: Option<&mut Recording>| {
            outcome.take((&commands, orders.explained), world, &roster, &mut hitlock.sim, recording)
        };
        let recorded =
            world.try_resource_scope(|world, mut own: Mut<Recording>| take(world, Some(&mut own)));
        recorded.unwrap_or_else(|| take(world, None))
    });
    if let Err(error) = status {
        world.insert_resource(orders);
        drawing::snap(world);
        return Err(error.into());
    }

    for event in &outcome.events {
        if let Event::Refused { command, .. } = *event
            && command < from_bodies
            && let CommandKind::Spawn { id, .. } = commands[command].kind()
        {
            roster.dismiss(world, id);
        }
    }
    let mut hitlock = world.resource_mut::<Hitlock>();
    (hitlock.events, hitlock.explanation) = (outcome.events, outcome.explanation);
    roster.write_back(world);
    drawing::end(world);
    messages::send(world);
    world.get_resource_mut::<Recording>().map_or(Ok(()), |mut own| own.check(outcome.recorded))
}

/// What comes of the simulation's own step.
struct Outcome {
    events: Vec<Event>,
    explanation: Option<Explanation>,
    recorded: Result<(), replay::Error>,
}

impl Outcome {
    /// After an error, the simulation and the recording are as they were.
    fn take(
        &mut self,
        (commands, explained): (&[Command], Option<TaskId>),
        world: &mut World,
        roster: &Roster,
        sim: &mut Sim,
        recording: Option<&mut Recording>,
    ) -> Result<(), Error> {
        let (entities, mut failure) = (roster.entities(), None);
        let mut decide = world.get_resource::<Handler>().copied().map(|handler| {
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
        match recording {
            Some(recording) => {
                let status = with_recorder!(recording, own => own.run(sim, step, &mut self.events));
                self.recorded = status.map(|explanation| self.explanation = explanation);
                recording.is_open |= failure.is_none();
            }
            None => self.explanation = sim.run(step, &mut self.events).unwrap_or_default(),
        }
        failure.map_or(Ok(()), Err)
    }
}
