//! Commands.

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, Pair, mirrored};
use super::query::StartKeys;
use super::unit::{SetKeys, from_point};
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::Vec2;
use crate::sim::{Action, Command};
use crate::world::{Faction, Unit};

mirrored! {
    /// A scene's `command` without its `tick`, such as `{ despawn = 7 }`. A `stop` has the task's
    /// id, and a `start` has an `id` and the keys of a [`Task`](crate::Task).
    ///
    /// A command that a step would refuse reads back as it is, so that every peer refuses it.
    Command as CommandKeys
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Command", rename_all = "snake_case", deny_unknown_fields)]
enum CommandKeys {
    Spawn(SetKeys),
    Despawn(UnitId),
    Set(SetKeys),
    MoveTo { id: UnitId, position: Vec2 },
    Start(Box<StartKeys>),
    Stop(TaskId),
    Alliance { factions: Pair<Faction>, allied: Option<bool> },
}

impl Mirror<Command> for CommandKeys {
    fn of(command: &Command) -> Self {
        match command.0.clone() {
            Action::Spawn(id, unit) => Self::Spawn(SetKeys::of(&(id, from_point(&unit)))),
            Action::Despawn(id) => Self::Despawn(id),
            Action::Set(id, change) => Self::Set(SetKeys::of(&(id, change))),
            Action::MoveTo(id, position) => Self::MoveTo { id, position },
            Action::Start(id, spec) => Self::Start(StartKeys::of(&(id, spec.task.clone())).into()),
            Action::KnockBack(..) | Action::Place(..) | Action::Steer(..) => todo!(),
            Action::Stop(id) => Self::Stop(id),
            Action::SetAllied(a, b, allied) => {
                Self::Alliance { factions: Pair([a, b]), allied: Some(allied) }
            }
        }
    }

    fn build(self) -> Result<Command, Error> {
        Ok(match self {
            Self::Spawn(keys) => {
                let (id, change) = keys.build()?;
                Command::spawn(id, change.applied_to(Unit::point()))
            }
            Self::Despawn(id) => Command::despawn(id),
            Self::Set(keys) => keys.build().map(|(id, change)| Command::set(id, change))?,
            Self::MoveTo { id, position } => Command::move_to(id, position),
            Self::Start(keys) => keys.build().map(|(id, task)| Command::start(id, task))?,
            Self::Stop(id) => Command::stop(id),
            Self::Alliance { factions: Pair([a, b]), allied } => {
                Command::set_allied(a, b, allied.unwrap_or(true))
            }
        })
    }
}
