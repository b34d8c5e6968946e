//! The only way to change a simulation.

use alloc::boxed::Box;

use super::{SharedTask, Task};
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::movement::{Route, Waypoints};
use crate::world::{Faction, Unit, UnitChange};

/// One change, applied at the start of a [step](crate::Sim::step). A command that cannot be
/// applied changes nothing, and becomes an [`Event::Refused`](crate::Event::Refused).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command(pub(crate) Action);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Spawn(UnitId, Box<Unit>),
    Despawn(UnitId),
    Set(UnitId, PackedChange),
    MoveTo(UnitId, Vec2),
    Start(TaskId, SharedTask),
    Stop(TaskId),
    SetAllied(Faction, Faction, bool),
    KnockBack(UnitId, Vec2),
    /// With a position and a range.
    Place(UnitId, Vec2, Fx),
    /// With a velocity and a target.
    Steer(TaskId, Option<Vec2>, Option<UnitId>),
    WalkTo(UnitId, Route),
    Halt(UnitId),
}

const _: () = assert!(size_of::<Command>() <= 72, "a game makes thousands in each tick");

/// A change, without room for the fields that a game seldom sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PackedChange {
    Motion { position: Vec2, facing: Angle, velocity: Vec2, given: [bool; 3] },
    Any(Box<UnitChange>),
}

impl PackedChange {
    #[inline(always)]
    pub(crate) fn new(change: UnitChange) -> Self {
        let UnitChange { position, facing, velocity, .. } = change;
        let given = [position.is_some(), facing.is_some(), velocity.is_some()];
        match change.count() == given.into_iter().map(u8::from).sum::<u8>() {
            true => Self::Motion {
                position: position.unwrap_or_default(),
                facing: facing.unwrap_or_default(),
                velocity: velocity.unwrap_or_default(),
                given,
            },
            false => Self::Any(Box::new(change)),
        }
    }

    #[inline(always)]
    pub(crate) fn unpack(&self) -> UnitChange {
        match *self {
            Self::Motion { position, facing, velocity, given } => UnitChange {
                position: given[0].then_some(position),
                facing: given[1].then_some(facing),
                velocity: given[2].then_some(velocity),
                ..UnitChange::new()
            },
            Self::Any(ref change) => UnitChange::clone(change),
        }
    }
}

/// What a [`Command`] does. Its constructors describe the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum CommandKind<'a> {
    #[non_exhaustive]
    Spawn { id: UnitId, unit: &'a Unit },
    #[non_exhaustive]
    Despawn { id: UnitId },
    #[non_exhaustive]
    Set { id: UnitId, change: UnitChange },
    #[non_exhaustive]
    MoveTo { id: UnitId, position: Vec2 },
    #[non_exhaustive]
    KnockBack { id: UnitId, position: Vec2 },
    #[non_exhaustive]
    Place { id: UnitId, position: Vec2, range: Fx },
    #[non_exhaustive]
    Start { id: TaskId, task: &'a Task },
    #[non_exhaustive]
    Stop { id: TaskId },
    #[non_exhaustive]
    Steer { id: TaskId, velocity: Option<Vec2>, homing: Option<UnitId> },
    #[non_exhaustive]
    SetAllied { factions: [Faction; 2], allied: bool },
    #[non_exhaustive]
    WalkTo { id: UnitId, position: Vec2, speed: Fx, via: &'a [Vec2] },
    #[non_exhaustive]
    Halt { id: UnitId },
}

impl Command {
    /// Adds a unit. No task remembers an earlier unit with the same id.
    pub fn spawn(id: UnitId, unit: Unit) -> Self {
        Self(Action::Spawn(id, Box::new(unit)))
    }

    /// Removes a unit.
    pub fn despawn(id: UnitId) -> Self {
        Self(Action::Despawn(id))
    }

    /// Changes some of a unit's fields. This allocates, unless those are among its position, facing
    /// and velocity.
    #[inline]
    pub fn set(id: UnitId, change: UnitChange) -> Self {
        Self(Action::Set(id, PackedChange::new(change)))
    }

    /// Moves a unit to a point during this tick, in place of its velocity. The way is motion, which
    /// swept tasks see, and it slides along what [blocks](Unit::with_blocked_by) the unit. A later
    /// `move_to`, knockback or teleport in the same tick takes its place.
    pub fn move_to(id: UnitId, position: Vec2) -> Self {
        Self(Action::MoveTo(id, position))
    }

    /// [`move_to`](Self::move_to) without sliding: the unit stops at the first body that blocks it,
    /// with an [`Event::Bump`](crate::Event::Bump).
    pub fn knock_back_to(id: UnitId, position: Vec2) -> Self {
        Self(Action::KnockBack(id, position))
    }

    /// Sends a unit to `position`, at `speed` a tick and around other units, until it
    /// [arrives](crate::Event::Arrived) or gets another order. It stops [holding](Unit::with_holds),
    /// and its velocity becomes zero.
    ///
    /// `via` are points from the game's pathfinder, [up to 1,024](crate::WalkOrder::MAX_WAYPOINTS).
    /// The unit goes on to the next as soon as it can walk straight to it.
    ///
    /// A [`halt`](Self::halt), a [`move_to`](Self::move_to), a new velocity, `holds` or its death ends
    /// the walk. After a knockback or a teleport it walks on.
    pub fn walk_to(id: UnitId, position: Vec2, speed: Fx, via: &[Vec2]) -> Self {
        Self(Action::WalkTo(id, Route { goal: position, speed, via: Waypoints::new(via) }))
    }

    /// Makes a unit stand: it drops its [`walk_to`](Self::walk_to), its velocity and any earlier
    /// `move_to` of this tick.
    pub fn halt(id: UnitId) -> Self {
        Self(Action::Halt(id))
    }

    /// Teleports a round unit to the nearest spot, within `range` of `position`, where it overlaps
    /// nothing that blocks it. Without one it is refused.
    pub fn place(id: UnitId, position: Vec2, range: Fx) -> Self {
        Self(Action::Place(id, position, range))
    }

    /// Starts a task, which acts in this same tick unless it has a delay. The id is free again
    /// once the task has ended. This allocates, so that the step need not.
    #[inline]
    pub fn start(id: TaskId, task: Task) -> Self {
        Self::start_shared(id, SharedTask::single(task))
    }

    /// [`start`](Self::start) for a task that is started again and again. It allocates nothing.
    #[inline]
    pub fn start_shared(id: TaskId, task: SharedTask) -> Self {
        Self(Action::Start(id, task))
    }

    /// Ends a task, running or waiting, before it acts in this tick.
    pub fn stop(id: TaskId) -> Self {
        Self(Action::Stop(id))
    }

    /// Gives a projectile a new velocity, in the world's axes, or a new unit to home on, or both.
    pub fn steer(id: TaskId, velocity: Option<Vec2>, homing: Option<UnitId>) -> Self {
        Self(Action::Steer(id, velocity, homing))
    }

    /// See [`World::set_allied`](crate::World::set_allied).
    pub fn set_allied(a: Faction, b: Faction, allied: bool) -> Self {
        Self(Action::SetAllied(a, b, allied))
    }

    /// What it does. For the start of a [shared](SharedTask::task) task, the first call may allocate.
    pub fn kind(&self) -> CommandKind<'_> {
        match self.0 {
            Action::Spawn(id, ref unit) => CommandKind::Spawn { id, unit },
            Action::Despawn(id) => CommandKind::Despawn { id },
            Action::Set(id, ref change) => CommandKind::Set { id, change: change.unpack() },
            Action::MoveTo(id, position) => CommandKind::MoveTo { id, position },
            Action::KnockBack(id, position) => CommandKind::KnockBack { id, position },
            Action::Place(id, position, range) => CommandKind::Place { id, position, range },
            Action::Start(id, ref task) => CommandKind::Start { id, task: task.task() },
            Action::Stop(id) => CommandKind::Stop { id },
            Action::Steer(id, velocity, homing) => CommandKind::Steer { id, velocity, homing },
            Action::SetAllied(a, b, allied) => CommandKind::SetAllied { factions: [a, b], allied },
            Action::WalkTo(id, Route { goal, speed, ref via }) => {
                CommandKind::WalkTo { id, position: goal, speed, via: via.points() }
            }
            Action::Halt(id) => CommandKind::Halt { id },
        }
    }

    /// The unit that it is about, if any.
    pub const fn unit_id(&self) -> Option<UnitId> {
        match self.0 {
            Action::Spawn(id, _)
            | Action::Despawn(id)
            | Action::Set(id, _)
            | Action::MoveTo(id, _)
            | Action::KnockBack(id, _)
            | Action::WalkTo(id, _)
            | Action::Halt(id)
            | Action::Place(id, ..) => Some(id),
            Action::Start(..) | Action::Stop(_) | Action::Steer(..) | Action::SetAllied(..) => None,
        }
    }

    /// The task that it is about, if any.
    pub const fn task_id(&self) -> Option<TaskId> {
        match self.0 {
            Action::Start(id, _) | Action::Stop(id) | Action::Steer(id, ..) => Some(id),
            _ => None,
        }
    }
}
