//! When tasks and units came and went, as far as the ticks played last can tell.

use std::collections::VecDeque;

use crate::debug::prelude::*;
use crate::debug::script::Script;
use crate::{CommandKind, EndReason, Event, TaskId, UnitId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entity {
    Task(TaskId),
    Unit(UnitId),
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Came,
    /// With the reason, for a task.
    Went(Option<EndReason>),
}

type Entry = (u64, Entity, Change);

#[derive(Debug, Default)]
pub(super) struct Lifetimes(VecDeque<Entry>);

impl Lifetimes {
    pub(super) fn note(&mut self, tick: u64, script: &Script, events: &[Event], most_bytes: usize) {
        let of_commands = script.applied(events).filter_map(|command| match command.kind() {
            CommandKind::Spawn { id, .. } => Some((tick, Entity::Unit(id), Change::Came)),
            CommandKind::Despawn { id } => Some((tick, Entity::Unit(id), Change::Went(None))),
            CommandKind::Start { id, task } => {
                Some((tick.saturating_add(task.delay_ticks()), Entity::Task(id), Change::Came))
            }
            _ => None,
        });
        let ends = events.iter().filter_map(|event| match *event {
            Event::End { task, reason, .. } => {
                Some((tick, Entity::Task(task), Change::Went(Some(reason))))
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
    pub(super) fn why_missing(&self, entity: Entity, now: u64) -> Option<String> {
        let own = self.0.iter().filter(|entry| entry.1 == entity);
        let gone = own.clone().filter_map(|&(tick, _, change)| match change {
            Change::Went(reason) if tick <= now => Some((tick, reason)),
            _ => None,
        });
        let comes = own.filter(|(tick, _, change)| *tick > now && matches!(change, Change::Came));
        Some(match (gone.max_by_key(|&(tick, _)| tick), entity) {
            (Some((tick, Some(reason))), _) => format!("ended in tick {tick} ({reason})"),
            (Some((tick, None)), _) => format!("was despawned in tick {tick}"),
            (None, Entity::Task(_)) => format!("starts in tick {}", comes.map(|it| it.0).min()?),
            (None, Entity::Unit(_)) => format!("spawns in tick {}", comes.map(|it| it.0).min()?),
        })
    }
}
