//! Why tasks end, units exit and commands are refused, and what a handler can answer.

use crate::error::Error;
#[cfg(doc)]
use crate::math::Fx;
use crate::words::words;

words! {
    /// What a game's handler makes of a hit.
    Decision "decision" {
        /// The hit lands.
        Accept = 0 "accept",
        /// It is as if they had not touched: no event, no memory, no limit used. If they still
        /// touch at the next tick, the handler is asked again.
        Decline = 1 "decline",
        /// The hit lands and the unit is dead from now on, so later shots are not spent on it.
        Kill = 2 "kill",
    }
}

words! {
    /// Why a task ended.
    EndReason "reason" {
        /// Its duration ran out.
        Duration = 0 "duration",
        /// It flew its range.
        Range = 1 "range",
        /// It made all its hits.
        MaxHits = 2 "max_hits",
        /// A wall, or a unit with a blocking tag, stopped it.
        Blocked = 3 "blocked",
        /// It was due to act, and its caster was not in the world.
        CasterMissing = 4 "caster_missing",
        /// A command or the game's handler stopped it.
        Stopped = 5 "stopped",
        /// It hit the one unit that it was for, or reached its caster or its target's last position.
        Arrived = 6 "arrived",
        /// It ends without its target, and that is dead, gone or no longer one that it may hit.
        TargetLost = 7 "target_lost",
        /// It had no jump left, or no unit to jump to.
        ChainEnd = 8 "chain_end",
        /// It ended a tick beyond [`Fx::LIMIT`].
        OutOfBounds = 9 "out_of_bounds",
        /// It was for one unit only, and that dodged.
        Dodged = 10 "dodged",
        /// It was attached to its caster, and that is dead.
        CasterDead = 11 "caster_dead",
    }
}

words! {
    /// Why a unit is no longer in an aura.
    ExitReason "reason" {
        /// It is outside the shape, or the filter or the limit now leaves it out.
        Left = 0 "left",
        /// It died.
        Dead = 1 "dead",
        /// It was despawned.
        Despawned = 2 "despawned",
        /// The aura ended.
        Ended = 3 "ended",
    }
}

words! {
    /// Why a command was refused.
    Refusal "reason" {
        /// No unit or task has its id.
        UnknownId = 0 "unknown_id",
        /// A unit or task has its id already.
        DuplicateId = 1 "duplicate_id",
        /// One of its values cannot be used.
        BadValue = 2 "bad_value",
        /// It was to place a unit, and there is no room within its range.
        NoRoom = 3 "no_room",
    }
}

impl Refusal {
    pub(super) const fn of(error: &Error) -> Self {
        match error {
            Error::UnknownUnit { .. } | Error::UnknownTask { .. } => Self::UnknownId,
            Error::DuplicateUnit { .. } | Error::DuplicateTask { .. } => Self::DuplicateId,
            Error::NoRoom { .. } => Self::NoRoom,
            _ => Self::BadValue,
        }
    }
}
