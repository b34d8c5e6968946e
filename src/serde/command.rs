//! Commands.

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, Pair, mirrored};
use super::records::{Flat, Open};
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::sim::{Action, Command, Task};
use crate::world::{Faction, Unit, UnitChange};

mirrored! {
    /// A scene's `command` without its `tick`, such as `{ despawn = 7 }`. A `stop` and a `steer`
    /// have the task's id, and a `start` has an `id` and the keys of a [`Task`].
    ///
    /// A command that a step would refuse reads back as it is, so that every peer refuses it.
    Command as Text, Binary
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Command", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Text {
    Spawn(Flat<(UnitId, Unit)>),
    Despawn(UnitId),
    Set(Flat<(UnitId, UnitChange)>),
    MoveTo {
        id: UnitId,
        position: Vec2,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        slide: Option<bool>,
    },
    Start(Flat<(TaskId, Task)>),
    Stop(TaskId),
    Alliance {
        factions: Pair<Faction>,
        allied: Option<bool>,
    },
    Place {
        id: UnitId,
        position: Vec2,
        range: Fx,
    },
    Steer {
        task: TaskId,
        velocity: Option<Vec2>,
        homing: Option<UnitId>,
    },
}

/// It grows by variants at its end.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Command", rename_all = "snake_case", deny_unknown_fields)]
enum Binary {
    Spawn(Flat<(UnitId, Unit)>),
    Despawn(UnitId),
    Set(Flat<(UnitId, UnitChange)>),
    MoveTo { id: UnitId, position: Vec2 },
    Start(Flat<(TaskId, Task)>),
    Stop(TaskId),
    Alliance { factions: Pair<Faction>, allied: Option<bool> },
    SpawnV2(Open<(UnitId, Unit)>),
    SetV2(Open<(UnitId, UnitChange)>),
    StartV2(Open<(TaskId, Task)>),
    KnockBack { id: UnitId, position: Vec2 },
    Place { id: UnitId, position: Vec2, range: Fx },
    Steer { task: TaskId, velocity: Option<Vec2>, homing: Option<UnitId> },
}

impl Mirror<Command> for Text {
    fn of(command: &Command) -> Self {
        match command.0.clone() {
            Action::Spawn(id, unit) => Self::Spawn(Flat::of(&(id, unit))),
            Action::Despawn(id) => Self::Despawn(id),
            Action::Set(id, change) => Self::Set(Flat::of(&(id, change))),
            Action::MoveTo(id, position) => Self::MoveTo { id, position, slide: None },
            Action::KnockBack(id, position) => Self::MoveTo { id, position, slide: Some(false) },
            Action::Place(id, position, range) => Self::Place { id, position, range },
            Action::Start(id, spec) => Self::Start(Flat::of(&(id, spec.task.clone()))),
            Action::Stop(id) => Self::Stop(id),
            Action::Steer(task, velocity, homing) => Self::Steer { task, velocity, homing },
            Action::SetAllied(a, b, allied) => {
                Self::Alliance { factions: Pair([a, b]), allied: Some(allied) }
            }
        }
    }

    fn build(self) -> Result<Command, Error> {
        Ok(match self {
            Self::Spawn(keys) => keys.build().map(|(id, unit)| Command::spawn(id, unit))?,
            Self::Despawn(id) => Command::despawn(id),
            Self::Set(keys) => keys.build().map(|(id, change)| Command::set(id, change))?,
            Self::MoveTo { id, position, slide: Some(false) } => Command::knock_back(id, position),
            Self::MoveTo { id, position, .. } => Command::move_to(id, position),
            Self::Place { id, position, range } => Command::place(id, position, range),
            Self::Start(keys) => keys.build().map(|(id, task)| Command::start(id, task))?,
            Self::Stop(id) => Command::stop(id),
            Self::Steer { task, velocity, homing } => Command::steer(task, velocity, homing),
            Self::Alliance { factions: Pair([a, b]), allied } => {
                Command::set_allied(a, b, allied.unwrap_or(true))
            }
        })
    }
}

impl Mirror<Command> for Binary {
    fn of(command: &Command) -> Self {
        match Text::of(command) {
            Text::Spawn(keys) if keys.0.fits_first_layout() => Self::Spawn(keys),
            Text::Set(keys) if keys.0.fits_first_layout() => Self::Set(keys),
            Text::Start(keys) if keys.0.fits_first_layout() => Self::Start(keys),
            Text::Spawn(keys) => Self::SpawnV2(keys.restyled()),
            Text::Set(keys) => Self::SetV2(keys.restyled()),
            Text::Start(keys) => Self::StartV2(keys.restyled()),
            Text::Despawn(id) => Self::Despawn(id),
            Text::MoveTo { id, position, slide: Some(false) } => Self::KnockBack { id, position },
            Text::MoveTo { id, position, .. } => Self::MoveTo { id, position },
            Text::Stop(id) => Self::Stop(id),
            Text::Alliance { factions, allied } => Self::Alliance { factions, allied },
            Text::Place { id, position, range } => Self::Place { id, position, range },
            Text::Steer { task, velocity, homing } => Self::Steer { task, velocity, homing },
        }
    }

    fn build(self) -> Result<Command, Error> {
        Text::build(match self {
            Self::Spawn(keys) => Text::Spawn(keys),
            Self::Set(keys) => Text::Set(keys),
            Self::Start(keys) => Text::Start(keys),
            Self::SpawnV2(keys) => Text::Spawn(keys.restyled()),
            Self::SetV2(keys) => Text::Set(keys.restyled()),
            Self::StartV2(keys) => Text::Start(keys.restyled()),
            Self::Despawn(id) => Text::Despawn(id),
            Self::KnockBack { id, position } => Text::MoveTo { id, position, slide: Some(false) },
            Self::MoveTo { id, position } => Text::MoveTo { id, position, slide: None },
            Self::Stop(id) => Text::Stop(id),
            Self::Alliance { factions, allied } => Text::Alliance { factions, allied },
            Self::Place { id, position, range } => Text::Place { id, position, range },
            Self::Steer { task, velocity, homing } => Text::Steer { task, velocity, homing },
        })
    }
}
