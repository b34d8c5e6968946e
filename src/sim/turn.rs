//! What a step works with and forgets again. None of it is part of the state.

use alloc::vec::Vec;

use super::flight::Leg;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::Contact;
use crate::world::{Explanation, Faction, Hits, Reason, Slot};

/// One task's part in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub(super) status: Status,
    /// Where it starts the tick.
    pub(super) pose: Pose,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
    /// A projectile's way in this tick.
    pub(super) leg: Option<Leg>,
    /// The hits of this tick, or the units in the aura.
    pub(super) count: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Status {
    /// Its delay has not passed.
    #[default]
    Waiting,
    Acting,
    /// It hit this unit at this time, and jumps on at the end of the tick.
    Chained(Slot, Fx),
    /// It is over, and this is why later contacts miss.
    Ended(Reason),
}

/// A contact that waits to be delivered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    /// Time, the task's place, and then the order in which they were found.
    pub(super) order: (Fx, usize, usize),
    pub(super) slot: Slot,
    pub(super) contact: Option<Contact>,
    pub(super) blocks: bool,
}

/// A unit that was despawned, by the command at the place `command`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gone {
    pub(super) unit: UnitId,
    pub(super) command: usize,
    pub(super) user: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// One for each task.
    pub(super) turns: Vec<Turn>,
    pub(super) pending: Vec<Pending>,
    pub(super) hits: Hits,
    /// Each `move_to` with its command's place; without a point, a command that cancels it.
    pub(super) moves: Vec<(UnitId, usize, Option<Vec2>)>,
    /// The velocities of the units that move by something else in this tick.
    pub(super) velocities: Vec<(Slot, Vec2)>,
    pub(super) gone: Vec<Gone>,
    /// The tasks started in this tick, with their commands' places.
    pub(super) started: Vec<(TaskId, usize)>,
    pub(super) groups: Vec<u64>,
    /// The task to explain, and its explanation so far.
    pub(super) watched: Option<TaskId>,
    pub(super) explanation: Option<Explanation>,
}
