//! The input of one tick, from a game, a scene or a replay.

use std::sync::Arc;

use super::prelude::*;
use crate::replay::Tick;
use crate::sim::TaskTrace;
use crate::{Command, Event, Inquest, Sim, Step, TaskId};

/// What happens in one tick.
#[derive(Clone, Debug)]
pub(super) enum Script {
    /// Tick 0 of a scene.
    Still,
    Step(Vec<Command>),
    Record(Arc<Tick>),
}

impl Script {
    pub(super) fn commands(&self) -> &[Command] {
        match self {
            Self::Still => &[],
            Self::Step(commands) => commands,
            Self::Record(record) => record.commands(),
        }
    }

    pub(super) fn record(&self) -> Option<&Tick> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    pub(super) fn has_step(&self) -> bool {
        matches!(self, Self::Step(_)) || self.record().is_some_and(Tick::has_step)
    }

    pub(super) fn play(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        match self {
            Self::Still => events.clear(),
            Self::Step(commands) => sim.step(commands, events),
            Self::Record(record) => record.play(sim, events),
        }
    }

    /// [`play`](Self::play), for an inquest that has followed the simulation so far.
    pub(super) fn play_for(
        &self,
        inquest: &mut Inquest,
        sim: &mut Sim,
        events: &mut Vec<Event>,
    ) -> Result<(), crate::Error> {
        match self {
            Self::Record(record) => inquest.play(sim, record, events),
            _ => inquest.step(sim, Step::new(self.commands()), events),
        }
    }

    pub(super) fn explain(&self, sim: &mut Sim, task: TaskId) -> Option<TaskTrace> {
        let events = &mut Vec::new();
        match self {
            Self::Still => None,
            Self::Step(commands) => {
                sim.run_traced(Step::new(commands).with_explanation(task), events).ok()?
            }
            Self::Record(record) => record.trace_task(sim, events, task),
        }
    }

    /// The commands that were not refused, given the events of playing it.
    pub(super) fn applied<'a>(&'a self, events: &'a [Event]) -> impl Iterator<Item = &'a Command> {
        let refused = events.iter().filter_map(|event| match event {
            Event::Refused { command, .. } => Some(*command),
            _ => None,
        });
        let (mut refused, commands) = (refused.peekable(), self.commands().iter().enumerate());
        commands.filter(move |(place, _)| refused.next_if_eq(place).is_none()).map(|(_, own)| own)
    }
}
