//! The only way to change a simulation.

use alloc::sync::Arc;

use super::Task;
use super::running::Spec;
use crate::id::{TaskId, UnitId};
use crate::math::Vec2;
use crate::world::{Faction, Unit, UnitChange};

/// One change, applied at the start of a [step](crate::Sim::step). A command that cannot be
/// applied changes nothing, and becomes an [`Event::Refused`](crate::Event::Refused).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command(pub(crate) Action);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Spawn(UnitId, Unit),
    Despawn(UnitId),
    Set(UnitId, UnitChange),
    MoveTo(UnitId, Vec2),
    Start(TaskId, Arc<Spec>),
    Stop(TaskId),
    SetAllied(Faction, Faction, bool),
}

impl Command {
    /// Adds a unit. No task remembers an earlier unit with the same id.
    pub fn spawn(id: UnitId, unit: Unit) -> Self {
        Self(Action::Spawn(id, unit))
    }

    /// Removes a unit.
    pub fn despawn(id: UnitId) -> Self {
        Self(Action::Despawn(id))
    }

    /// Changes some of a unit's fields.
    pub fn set(id: UnitId, change: UnitChange) -> Self {
        Self(Action::Set(id, change))
    }

    /// Moves a unit to a point during this tick, in place of its velocity. The way is motion, which
    /// swept tasks see. A later `move_to` or teleport in the same tick takes its place.
    pub fn move_to(id: UnitId, position: Vec2) -> Self {
        Self(Action::MoveTo(id, position))
    }

    /// Starts a task, which acts in this same tick unless it has a delay. The id is free again
    /// once the task has ended. This allocates, so that the step need not.
    pub fn start(id: TaskId, task: Task) -> Self {
        Self(Action::Start(id, Spec::new(task)))
    }

    /// Ends a task, running or waiting, before it acts in this tick.
    pub fn stop(id: TaskId) -> Self {
        Self(Action::Stop(id))
    }

    /// See [`World::set_allied`](crate::World::set_allied).
    pub fn set_allied(a: Faction, b: Faction, allied: bool) -> Self {
        Self(Action::SetAllied(a, b, allied))
    }

    /// The unit that it is about, if any.
    pub const fn unit_id(&self) -> Option<UnitId> {
        match self.0 {
            Action::Spawn(id, _)
            | Action::Despawn(id)
            | Action::Set(id, _)
            | Action::MoveTo(id, _) => Some(id),
            Action::Start(..) | Action::Stop(_) | Action::SetAllied(..) => None,
        }
    }

    /// The task that it is about, if any.
    pub const fn task_id(&self) -> Option<TaskId> {
        match self.0 {
            Action::Start(id, _) | Action::Stop(id) => Some(id),
            _ => None,
        }
    }
}
