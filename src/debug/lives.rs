//! When tasks and units came and went, as far as the ticks played last can tell.

use std::collections::VecDeque;

use super::prelude::*;
use super::source::Script;
use crate::{CommandKind, EndReason, Event, TaskId, UnitId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Who {
    Task(TaskId),
    Unit(UnitId),
}

#[derive(Clone, Copy, Debug)]
enum Turn {
    Came,
    /// With the reason, for a task.
    Went(Option<EndReason>),
}

type Entry = (u64, Who, Turn);

#[derive(Debug, Default)]
pub(super) struct Lives(VecDeque<Entry>);

impl Lives {
    pub(super) fn note(&mut self, tick: u64, script: &Script, events: &[Event], most_bytes: usize) {
        let of_commands = script.applied(events).filter_map(|command| match command.kind() {
            CommandKind::Spawn { id, .. } => Some((tick, Who::Unit(id), Turn::Came)),
            CommandKind::Despawn { id } => Some((tick, Who::Unit(id), Turn::Went(None))),
            CommandKind::Start { id, task } => {
                Some((tick.saturating_add(task.delay_ticks()), Who::Task(id), Turn::Came))
            }
            _ => None,
        });
        let ends = events.iter().filter_map(|event| match *event {
            Event::End { task, reason, .. } => {
                Some((tick, Who::Task(task), Turn::Went(Some(reason))))
            }
            _ => None,
        });
        for entry in of_commands.chain(ends) {
            if self.0.len() >= most_bytes / size_of::<Entry>() {
                self.0.pop_front();
            }
            self.0.push_back(entry);
        }
    }

    /// Why one that is not there in `now` is not, as in `ended in tick 5 (range)`.
    pub(super) fn why_missing(&self, who: Who, now: u64) -> Option<String> {
        let own = self.0.iter().filter(|entry| entry.1 == who);
        let gone = own.clone().filter_map(|&(tick, _, turn)| match turn {
            Turn::Went(reason) if tick <= now => Some((tick, reason)),
            _ => None,
        });
        let comes = own.filter(|(tick, _, turn)| *tick > now && matches!(turn, Turn::Came));
        Some(match (gone.max_by_key(|&(tick, _)| tick), who) {
            (Some((tick, Some(reason))), _) => format!("ended in tick {tick} ({reason})"),
            (Some((tick, None)), _) => format!("was despawned in tick {tick}"),
            (None, Who::Task(_)) => format!("starts in tick {}", comes.map(|it| it.0).min()?),
            (None, Who::Unit(_)) => format!("spawns in tick {}", comes.map(|it| it.0).min()?),
        })
    }
}
