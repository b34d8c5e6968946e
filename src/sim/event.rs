//! What a step reports, and what a game's handler can answer.

use core::fmt;

use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::world::words;

/// A task's contact with a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub(crate) task: TaskId,
    pub(crate) task_user: u64,
    pub(crate) caster: Option<UnitId>,
    pub(crate) unit: UnitId,
    pub(crate) unit_user: u64,
    pub(crate) contact: Option<Contact>,
}

impl Strike {
    /// The task.
    pub const fn task(&self) -> TaskId {
        self.task
    }

    /// The task's [user value](crate::Task::with_user).
    pub const fn task_user(&self) -> u64 {
        self.task_user
    }

    /// The task's caster, unless it has none or that has been despawned.
    pub const fn caster(&self) -> Option<UnitId> {
        self.caster
    }

    /// The unit.
    pub const fn unit(&self) -> UnitId {
        self.unit
    }

    /// The unit's [user value](crate::Unit::with_user).
    pub const fn unit_user(&self) -> u64 {
        self.unit_user
    }

    /// When in the tick it happened, 0 to 1. For a task that is not swept, 1.
    pub fn time(&self) -> Fx {
        self.contact.map_or(Fx::ONE, |contact| contact.time)
    }

    /// For a swept task, and for any blocked one: the time, point and normal.
    pub const fn contact(&self) -> Option<Contact> {
        self.contact
    }
}

words! {
    /// What a game's handler makes of a hit.
    Decision {
        /// The hit lands.
        Accept = "accept",
        /// It is as if they had not touched: no event, no memory, no limit used. If they still
        /// touch at the next tick, the handler is asked again.
        Decline = "decline",
        /// The hit lands and the unit is dead from now on, so later shots are not spent on it.
        Kill = "kill",
    }
}

words! {
    /// Why a task ended.
    EndReason {
        /// Its duration ran out.
        Duration = "duration",
        /// It flew its range.
        Range = "range",
        /// It made all its hits.
        MaxHits = "max_hits",
        /// A unit with a blocking tag stopped it.
        Blocked = "blocked",
        /// It was due to act, and its caster was not in the world.
        CasterMissing = "caster_missing",
        /// A command stopped it.
        Stopped = "stopped",
        /// It was for one unit only, and hit it.
        Arrived = "arrived",
        /// It was for one unit only, and that is dead or gone.
        TargetLost = "target_lost",
        /// It had no jump left, or no unit to jump to.
        ChainEnd = "chain_end",
        /// It ended a tick beyond [`Fx::LIMIT`].
        OutOfBounds = "out_of_bounds",
    }
}

words! {
    /// Why a unit is no longer in an aura.
    ExitReason {
        /// It is outside the shape, or the filter or the limit now leaves it out.
        Left = "left",
        /// It died.
        Dead = "dead",
        /// It was despawned.
        Despawned = "despawned",
        /// The aura ended.
        Ended = "ended",
    }
}

words! {
    /// Why a command was refused.
    Refusal {
        /// No unit or task has its id.
        UnknownId = "unknown_id",
        /// A unit or task has its id already.
        DuplicateId = "duplicate_id",
        /// One of its values cannot be used.
        BadValue = "bad_value",
    }
}

impl Refusal {
    pub(super) const fn of(error: &Error) -> Self {
        match error {
            Error::UnknownUnit { .. } | Error::UnknownTask { .. } => Self::UnknownId,
            Error::DuplicateUnit { .. } | Error::DuplicateTask { .. } => Self::DuplicateId,
            _ => Self::BadValue,
        }
    }
}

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
    /// The command at the place `command` in the step's list changed nothing.
    #[non_exhaustive]
    Refused {
        command: usize,
        task: Option<TaskId>,
        unit: Option<UnitId>,
        reason: Refusal,
        error: Error,
    },
}

impl Event {
    /// The word for its kind in JSON output: `hit`, `enter`, `exit`, `end` or `refused`.
    pub const fn kind(&self) -> &'static str {
        match self {
            Self::Hit(_) => "hit",
            Self::Enter(_) => "enter",
            Self::Exit { .. } => "exit",
            Self::End { .. } => "end",
            Self::Refused { .. } => "refused",
        }
    }

    /// The task that it is about.
    pub const fn task(&self) -> Option<TaskId> {
        match *self {
            Self::Hit(Strike { task, .. })
            | Self::Enter(Strike { task, .. })
            | Self::Exit { task, .. }
            | Self::End { task, .. } => Some(task),
            Self::Refused { task, .. } => task,
        }
    }

    /// The unit that it is about. For an end, that is the blocker.
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Hit(Strike { unit, .. })
            | Self::Enter(Strike { unit, .. })
            | Self::Exit { unit, .. } => Some(unit),
            Self::End { blocker, .. } => blocker.map(|strike| strike.unit),
            Self::Refused { unit, .. } => unit,
        }
    }

    /// The [user value](crate::Task::with_user) of its task, unless it is a refusal.
    pub const fn task_user(&self) -> Option<u64> {
        match *self {
            Self::Hit(Strike { task_user, .. })
            | Self::Enter(Strike { task_user, .. })
            | Self::Exit { task_user, .. }
            | Self::End { task_user, .. } => Some(task_user),
            Self::Refused { .. } => None,
        }
    }

    /// The [user value](crate::Unit::with_user) of its unit, unless it has none or is a refusal.
    pub fn unit_user(&self) -> Option<u64> {
        match *self {
            Self::Hit(Strike { unit_user, .. })
            | Self::Enter(Strike { unit_user, .. })
            | Self::Exit { unit_user, .. } => Some(unit_user),
            Self::End { blocker, .. } => blocker.map(|strike| strike.unit_user),
            Self::Refused { .. } => None,
        }
    }

    /// When in the tick it happened, 0 to 1. Commands are applied at 0.
    pub fn time(&self) -> Fx {
        match *self {
            Self::Hit(strike) | Self::Enter(strike) => strike.time(),
            Self::Exit { time, .. } | Self::End { time, .. } => time,
            Self::Refused { .. } => Fx::ZERO,
        }
    }

    /// The time, point and normal of a swept hit, a swept enter or a block.
    pub fn contact(&self) -> Option<Contact> {
        match *self {
            Self::Hit(strike) | Self::Enter(strike) | Self::End { blocker: Some(strike), .. } => {
                strike.contact
            }
            _ => None,
        }
    }

    /// The word for its reason in JSON output, if it has one.
    pub const fn reason(&self) -> Option<&'static str> {
        match self {
            Self::Hit(_) | Self::Enter(_) => None,
            Self::Exit { reason, .. } => Some(reason.as_str()),
            Self::End { reason, .. } => Some(reason.as_str()),
            Self::Refused { reason, .. } => Some(reason.as_str()),
        }
    }
}

/// A line for a log, such as `task 3 hit unit 7`. Its wording may change.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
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
