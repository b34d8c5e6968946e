//! What a step reports.

use core::fmt;

use super::{Bump, EndReason, ExitReason, Refusal, Strike};
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;

/// Something that happened in a step. A `time` is the part of the tick that had passed, and a
/// `*_user` is the game's own value on the task or unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Event {
    /// A task hit a unit.
    Hit(Strike),
    /// A unit came into an aura.
    Enter(Strike),
    /// A unit is no longer in an aura.
    #[non_exhaustive]
    Exit {
        task: TaskId,
        task_user: u64,
        unit: UnitId,
        unit_user: u64,
        time: Fx,
        reason: ExitReason,
    },
    /// A task ended. `position` is where a projectile stopped, as for a blast, and `blocker` is
    /// what stopped it.
    #[non_exhaustive]
    End {
        task: TaskId,
        task_user: u64,
        time: Fx,
        reason: EndReason,
        position: Option<Vec2>,
        blocker: Option<Strike>,
    },
    /// The command at the index `command` in the step's list changed nothing.
    #[non_exhaustive]
    Refused {
        command: usize,
        task: Option<TaskId>,
        unit: Option<UnitId>,
        reason: Refusal,
        error: Error,
    },
    /// A projectile was reflected by a blocker, which is the strike's unit.
    Bounce(Strike),
    /// A knockback was stopped by a body.
    Bump(Bump),
    /// A unit is inside a wall, and there is no room to put it in.
    #[non_exhaustive]
    Crushed { unit: UnitId, unit_user: u64 },
    /// A unit is at the end of its `walk_to`.
    #[non_exhaustive]
    Arrived { unit: UnitId, unit_user: u64 },
}

impl Event {
    /// The word for its kind in JSON output: `hit`, `enter`, `exit`, `end`, `refused`,
    /// `bounce`, `bump`, `crushed` or `arrived`.
    pub const fn kind(&self) -> &'static str {
        match self {
            Self::Hit(_) => "hit",
            Self::Enter(_) => "enter",
            Self::Exit { .. } => "exit",
            Self::End { .. } => "end",
            Self::Refused { .. } => "refused",
            Self::Bounce(_) => "bounce",
            Self::Bump(_) => "bump",
            Self::Crushed { .. } => "crushed",
            Self::Arrived { .. } => "arrived",
        }
    }

    /// The contact of a hit, an enter or a bounce, or that with the blocker that ended a projectile.
    pub const fn strike(&self) -> Option<&Strike> {
        match self {
            Self::Hit(strike) | Self::Enter(strike) | Self::Bounce(strike) => Some(strike),
            Self::End { blocker, .. } => blocker.as_ref(),
            _ => None,
        }
    }

    /// The task that it is about.
    pub fn task(&self) -> Option<TaskId> {
        match *self {
            Self::Exit { task, .. } | Self::End { task, .. } => Some(task),
            Self::Refused { task, .. } => task,
            _ => self.strike().map(Strike::task),
        }
    }

    /// The unit that it is about. For an end or a bounce, that is the blocker.
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Bump(Bump { unit, .. })
            | Self::Exit { unit, .. }
            | Self::Crushed { unit, .. }
            | Self::Arrived { unit, .. } => Some(unit),
            Self::Refused { unit, .. } => unit,
            _ => self.strike().map(Strike::unit),
        }
    }

    /// The [user value](crate::Task::with_user) of its task, unless it has none or is a refusal.
    pub fn task_user(&self) -> Option<u64> {
        match *self {
            Self::Exit { task_user, .. } | Self::End { task_user, .. } => Some(task_user),
            _ => self.strike().map(Strike::task_user),
        }
    }

    /// The [user value](crate::Unit::with_user) of its unit, unless it has none or is a refusal.
    pub fn unit_user(&self) -> Option<u64> {
        match *self {
            Self::Bump(Bump { unit_user, .. })
            | Self::Exit { unit_user, .. }
            | Self::Crushed { unit_user, .. }
            | Self::Arrived { unit_user, .. } => Some(unit_user),
            _ => self.strike().map(Strike::unit_user),
        }
    }

    /// When in the tick it happened, 0 to 1. Commands are applied at 0.
    pub fn time(&self) -> Fx {
        match *self {
            Self::Hit(strike) | Self::Enter(strike) | Self::Bounce(strike) => strike.time(),
            Self::Bump(bump) => bump.contact.time,
            Self::Exit { time, .. } | Self::End { time, .. } => time,
            Self::Refused { .. } | Self::Crushed { .. } => Fx::ZERO,
            Self::Arrived { .. } => Fx::ONE,
        }
    }

    /// The time, point and normal of a swept hit, a swept enter, a block, a bounce or a bump.
    pub fn contact(&self) -> Option<Contact> {
        match self {
            Self::Bump(bump) => Some(bump.contact),
            _ => self.strike()?.contact(),
        }
    }

    /// The word for its reason in JSON output, if it has one.
    pub const fn reason(&self) -> Option<&'static str> {
        match self {
            Self::Exit { reason, .. } => Some(reason.as_str()),
            Self::End { reason, .. } => Some(reason.as_str()),
            Self::Refused { reason, .. } => Some(reason.as_str()),
            _ => None,
        }
    }
}

/// A line for a log, such as `task 3 hit unit 7`. Its wording may change.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hit(strike @ Strike { task, unit, .. }) if strike.is_burst() => {
                write!(f, "the burst of task {task} hit unit {unit}")
            }
            Self::Bounce(Strike { task, unit, .. }) => {
                write!(f, "task {task} bounced off unit {unit}")
            }
            Self::Bump(Bump { unit, blocker, .. }) => {
                write!(f, "unit {unit} bumped into unit {blocker}")
            }
            Self::Crushed { unit, .. } => write!(f, "unit {unit} is crushed in a wall"),
            Self::Arrived { unit, .. } => write!(f, "unit {unit} arrived"),
            Self::Hit(Strike { task, unit, .. }) => write!(f, "task {task} hit unit {unit}"),
            Self::Enter(Strike { task, unit, .. }) => write!(f, "unit {unit} entered task {task}"),
            Self::Exit { task, unit, reason, .. } => {
                write!(f, "unit {unit} exited task {task}: {reason}")
            }
            Self::End { task, reason, .. } => write!(f, "task {task} ended: {reason}"),
            Self::Refused { command, error, .. } => {
                write!(f, "command {command} was refused: {error}")
            }
        }
    }
}
