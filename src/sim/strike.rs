//! What met what: a task and a unit, or a unit and a wall.

use crate::accessors::getters;
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::narrow::Contact;

getters! {
    /// A task's contact with a unit.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Strike {
        /// The task.
        task: TaskId,
        /// The task's [user value](crate::Task::with_user).
        task_user: u64,
        /// The task's caster, unless it has none or that has been despawned.
        caster: Option<UnitId>,
        /// The unit.
        unit: UnitId,
        /// The unit's [user value](crate::Unit::with_user).
        unit_user: u64,
    }
    private {
        pub(crate) manner: Manner,
    }
}

/// How a task met a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// They overlap at the end of the tick.
    Resting,
    Swept(Contact),
    Burst {
        time: Fx,
        edge_distance: Fx,
    },
}

impl From<Option<Contact>> for Manner {
    fn from(contact: Option<Contact>) -> Self {
        contact.map_or(Self::Resting, Self::Swept)
    }
}

impl Strike {
    /// When in the tick it happened, 0 to 1. For a task that is not swept, 1.
    pub fn time(&self) -> Fx {
        match self.manner {
            Manner::Resting => Fx::ONE,
            Manner::Swept(Contact { time, .. }) | Manner::Burst { time, .. } => time,
        }
    }

    /// For a swept task, and for any blocked one: the time, point and normal.
    pub const fn contact(&self) -> Option<Contact> {
        if let Manner::Swept(contact) = self.manner { Some(contact) } else { None }
    }

    /// Whether it is a hit of the task's [burst](crate::Task::with_burst).
    pub const fn is_burst(&self) -> bool {
        matches!(self.manner, Manner::Burst { .. })
    }

    /// For a hit of a burst, the signed distance from its origin to the unit's edge, for falloff.
    pub const fn edge_distance(&self) -> Option<Fx> {
        match self.manner {
            Manner::Burst { edge_distance, .. } => Some(edge_distance),
            _ => None,
        }
    }
}

getters! {
    /// The end of a [knockback](crate::Command::knock_back_to) against a body.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Bump {
        /// The unit that was knocked back.
        unit: UnitId,
        /// The unit's [user value](crate::Unit::with_user).
        unit_user: u64,
        /// The body that stopped it.
        blocker: UnitId,
        /// The blocker's [user value](crate::Unit::with_user).
        blocker_user: u64,
        /// The part of the knockback that was done, the point on the blocker, and the normal from it.
        contact: Contact,
    }
}
