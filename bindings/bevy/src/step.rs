//! One tick, from the entities to the simulation and back.

use std::mem;

use bevy_ecs::prelude::*;
use hitlock::replay::{self, Recorder};
use hitlock::{
    Command, CommandKind, Context, Decision, Event, Explanation, Rules, Sim, Snapshot, TaskId,
};

use crate::handler::Handler;
use crate::recording::with_recorder;
use crate::roster::Roster;
use crate::{Error, Hitlock, Orders, Recording, drawing, messages};

pub(crate) fn step(world: &mut World, mut before: Local<Snapshot>) -> Result {
    let roster = Roster::call(world);
    let mut orders = mem::take(&mut *world.resource_mut::<Orders>());
    let mut commands = roster.changes(world.resource::<Hitlock>());
    let from_bodies = commands.len();
    commands.extend_from_slice(orders.sorted());
    drawing::begin(world, &commands);

    let mut step = Step::new(&commands, orders.explained);
    let status = world.resource_scope(|world, mut hitlock: Mut<Hitlock>| {
        let mut take = |world: &mut World, recording: Option<&mut Recording>| {
            step.take(world, &roster, &mut hitlock.sim, recording, &mut before)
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

    for event in &step.events {
        if let Event::Refused { command, .. } = *event
            && command < from_bodies
            && let CommandKind::Spawn { id, .. } = commands[command].kind()
        {
            roster.dismiss(world, id);
        }
    }
    let mut hitlock = world.resource_mut::<Hitlock>();
    (hitlock.events, hitlock.explanation) = (step.events, step.explanation);
    roster.write_back(world);
    drawing::end(world);
    messages::send(world);
    world.get_resource_mut::<Recording>().map_or(Ok(()), |mut own| own.check(step.recorded))
}

/// The simulation's own step, with what goes in and what comes out.
struct Step<'a> {
    commands: &'a [Command],
    explained: Option<TaskId>,
    events: Vec<Event>,
    explanation: Option<Explanation>,
    recorded: Result<(), replay::Error>,
}

impl<'a> Step<'a> {
    const fn new(commands: &'a [Command], explained: Option<TaskId>) -> Self {
        Self { commands, explained, events: Vec::new(), explanation: None, recorded: Ok(()) }
    }

    /// After an error, the simulation and the recording are as they were.
    fn take(
        &mut self,
        world: &mut World,
        roster: &Roster,
        sim: &mut Sim,
        mut recording: Option<&mut Recording>,
        before: &mut Snapshot,
    ) -> Result<(), Error> {
        let handler = world.get_resource::<Handler>().copied();
        let mut failure = None;
        if handler.is_some() {
            sim.save(before);
        }
        let entities = roster.entities();
        let mut decide = |context: &mut Context<'_>| match handler {
            Some(handler) if failure.is_none() => {
                let decision = handler.decide(world, &entities, context);
                decision.map_err(|error| failure = Some(error)).unwrap_or(Decision::Decline)
            }
            _ => Decision::Accept,
        };
        let has_context = sim.world().settings().rules() >= Rules::V2;
        match recording.as_deref_mut() {
            Some(recording) if has_context || handler.is_none() => {
                self.recorded = with_recorder!(recording, own => self.record(own, sim, has_context, &mut decide));
                recording.is_open = true;
            }
            _ if handler.is_some() => self.play_with(sim, decide).map_err(Error::Sim)?,
            _ => self.play(sim),
        }
        let Some(error) = failure else { return Ok(()) };
        sim.restore(before);
        if let Some(recording) = recording {
            with_recorder!(recording, recorder => recorder.cancel_step());
            recording.is_open = false;
        }
        Err(error)
    }

    fn play(&mut self, sim: &mut Sim) {
        let Self { commands, events, .. } = self;
        match self.explained {
            Some(task) => {
                self.explanation =
                    sim.step_explained(commands, events, |_, _| Decision::Accept, task);
            }
            None => sim.step(commands, events),
        }
    }

    fn play_with(
        &mut self,
        sim: &mut Sim,
        decide: impl FnMut(&mut Context<'_>) -> Decision,
    ) -> Result<(), hitlock::Error> {
        let Self { commands, events, .. } = self;
        match self.explained {
            Some(task) => sim
                .step_explained_with_context(commands, events, decide, task)
                .map(|explanation| self.explanation = explanation),
            None => sim.step_with_context(commands, events, decide),
        }
    }

    fn record<W: std::io::Write>(
        &mut self,
        recorder: &mut Recorder<W>,
        sim: &mut Sim,
        has_context: bool,
        decide: impl FnMut(&mut Context<'_>) -> Decision,
    ) -> Result<(), replay::Error> {
        let Self { commands, events, .. } = self;
        match self.explained {
            Some(task) if has_context => recorder
                .step_explained_with_context(sim, commands, events, decide, task)
                .map(|explanation| self.explanation = explanation),
            None if has_context => recorder.step_with_context(sim, commands, events, decide),
            _ => {
                // Under rules 1 a recorder cannot explain, so a copy does.
                if self.explained.is_some() {
                    self.play(&mut sim.clone());
                }
                recorder.step(sim, self.commands, &mut self.events)
            }
        }
    }
}
