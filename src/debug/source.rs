//! A scene or a replay, as a sequence of ticks to play.

use std::fmt;
use std::io::{Read, Seek};
use std::sync::Arc;

use super::Error;
use super::prelude::*;
use crate::replay::{Reader, Tick};
use crate::scene::{Scene, SceneQuery};
use crate::sim::TaskTrace;
use crate::{Command, Event, Sim, Step, TaskId};

pub(super) trait Input: Read + Seek + Send {}

impl<T: Read + Seek + Send> Input for T {}

impl fmt::Debug for dyn Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Input")
    }
}

#[derive(Debug)]
pub(super) enum Source {
    Scene(Arc<Scene>),
    Replay(Box<Reader<Box<dyn Input>>>),
}

impl Source {
    /// The script of a tick, which for a replay must be the next. `None` past the end.
    pub(super) fn read(&mut self, tick: u64, first_tick: u64) -> Result<Option<Script>, Error> {
        Ok(match self {
            Self::Scene(_) if tick == 0 => Some(Script::Still),
            Self::Scene(scene) => {
                (tick <= scene.ticks()).then(|| Script::Step(scene.commands(tick).into()))
            }
            Self::Replay(reader) => reader.next().transpose()?.map(|record| {
                let has_step = tick > first_tick && !reader.is_world_only();
                Script::Record { record: record.into(), has_step }
            }),
        })
    }

    pub(super) fn queries(&self, script: &Script) -> Vec<SceneQuery> {
        match (self, script) {
            (Self::Scene(scene), Script::Still) => scene.queries().into(),
            (_, Script::Record { record, .. }) => {
                let entries = record.queries().iter().zip(1..).map(|(own, number)| {
                    let name = own.name().map_or_else(|| format!("query-{number}"), String::from);
                    SceneQuery::new(name, own.query().clone()).with_expect(own.ids())
                });
                entries.collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) const fn noun(&self) -> &'static str {
        if matches!(self, Self::Scene(_)) { "scene" } else { "replay" }
    }
}

/// What happens in one tick.
#[derive(Clone, Debug)]
pub(super) enum Script {
    /// Tick 0 of a scene.
    Still,
    Step(Vec<Command>),
    Record {
        record: Arc<Tick>,
        has_step: bool,
    },
}

impl Script {
    pub(super) fn commands(&self) -> &[Command] {
        match self {
            Self::Still => &[],
            Self::Step(commands) => commands,
            Self::Record { record, .. } => record.commands(),
        }
    }

    pub(super) fn record(&self) -> Option<&Tick> {
        if let Self::Record { record, .. } = self { Some(record) } else { None }
    }

    pub(super) fn has_step(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Record { has_step: true, .. })
    }

    pub(super) fn play(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        match self {
            Self::Still => events.clear(),
            Self::Step(commands) => sim.step(commands, events),
            Self::Record { record, .. } => record.play(sim, events),
        }
    }

    pub(super) fn explain(&self, sim: &mut Sim, task: TaskId) -> Option<TaskTrace> {
        let events = &mut Vec::new();
        match self {
            Self::Still => None,
            Self::Step(commands) => {
                sim.run_traced(Step::new(commands).with_explanation(task), events).ok()?
            }
            Self::Record { record, .. } => record.account(sim, events, task),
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
