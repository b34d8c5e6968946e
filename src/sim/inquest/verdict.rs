//! What became of one unit in a task's whole life.

use alloc::vec::Vec;
use core::fmt;

use crate::accessors::getters;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::words::words;
use crate::world::{Brief, Reason};

words! {
    /// Why a task missed a unit, all in all.
    Cause "cause" {
        /// A wall stopped the shot, which would have hit.
        Blocked = 0 "blocked",
        /// The shot bounced off a wall, and would have hit if it had flown on.
        Bounced = 1 "bounced",
        /// A wall sent a shot that returns back early, and it would have hit.
        TurnedBack = 2 "turned_back",
        /// Other units used up its hits or its limit.
        UsedUp = 3 "used_up",
        /// The unit was out of its reach.
        Range = 4 "range",
        /// The filter left the unit out.
        Filter = 5 "filter",
        /// The shape or the burst covered the unit, but a wall hid it.
        Cover = 6 "cover",
        /// The task or the game's handler passed the unit over, as for a dodge or another target.
        Skipped = 7 "skipped",
        /// The shape went by the unit or away from it, or would have.
        Aim = 8 "aim",
        /// The shot ended before it got there, for a reason that no other cause names.
        Ended = 9 "ended",
        /// The shot is still on its way, or the inquest is not yet settled.
        InFlight = 10 "in_flight",
    }
}

getters! {
    /// What became of one unit in a task's whole life, from an [`Inquest`](super::Inquest). It
    /// prints as a sentence, such as `missed: unit 2 stopped it 2.5 short; it would have hit in
    /// tick 2`, whose wording may change.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct TaskVerdict {
        /// The unit.
        unit: UnitId,
        /// Why it was missed. `None` if it was hit.
        cause: Option<Cause>,
        /// The detail of the cause, such as which part of the filter, or which side of the shape.
        reason: Option<Reason>,
        /// How often it was hit, or entered an aura.
        hits: u64,
        /// The nearest that the shape or its burst really came, as [`Verdict::gap`](crate::Verdict::gap).
        gap: Option<Fx>,
        /// The tick in which it came nearest, or first hit.
        tick: u64,
        /// The part of that tick that had passed, 0 to 1.
        time: Fx,
        /// Where the shape was then.
        origin: Vec2,
        /// Where the unit was then.
        position: Vec2,
        /// Whether it is the burst that hit, that would have, or that the reason is about.
        is_by_burst: bool,
        /// The wall or the unit that is to blame. If others stood behind it, as in a thick wall,
        /// they follow: the shot hits without all of them. For cover, the nearest wall alone.
        blockers: Vec<UnitId> as &[UnitId],
        /// The tick in which the shot would have hit: without the blockers, or with more range.
        would_hit_tick: Option<u64>,
        /// For bad aim or too little range, by how much. It is less than the gap if the shot was
        /// cut short, as it counts the way that the shot would have flown.
        best_gap: Option<Fx>,
    }
    private {
        pub(super) is_of_projectile: bool,
        /// As for a unit that is behind the shot, or outruns it.
        pub(super) is_nearest_at_start: bool,
    }
}

impl TaskVerdict {
    /// Whether it was hit.
    pub const fn is_hit(&self) -> bool {
        self.cause.is_none()
    }

    /// The first of the [`blockers`](Self::blockers).
    pub fn blocker(&self) -> Option<UnitId> {
        self.blockers.first().copied()
    }

    /// The gap, as ` 2.5 short`.
    fn short(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = self.gap.filter(|&gap| gap > Fx::ZERO);
        gap.map_or(Ok(()), |gap| write!(f, " {} short", Brief(gap)))
    }

    /// A miss that a what-if turned into a hit.
    fn blame(&self, f: &mut fmt::Formatter<'_>, cause: Cause, tick: u64) -> fmt::Result {
        match (cause, self.blocker()) {
            (Cause::Blocked, Some(wall)) => write!(f, "unit {wall} stopped it")?,
            (Cause::Bounced, Some(wall)) => write!(f, "it bounced off unit {wall}")?,
            (Cause::TurnedBack, Some(wall)) => write!(f, "unit {wall} turned it back")?,
            (_, Some(unit)) => write!(f, "unit {unit} took its last hit")?,
            (_, None) => f.write_str("its range ran out")?,
        }
        if matches!(cause, Cause::Blocked | Cause::TurnedBack | Cause::Range) {
            self.short(f)?;
        }
        if let more @ 1.. = self.blockers.len().saturating_sub(1) {
            write!(f, ", with {more} more in the way")?;
        }
        let what = if self.is_by_burst { "its burst" } else { "it" };
        write!(f, "; {what} would have hit in tick {tick}")
    }

    fn wide(&self, f: &mut fmt::Formatter<'_>, by: Fx, reason: Reason) -> fmt::Result {
        let is_cut_short = self.gap > Some(by);
        match (self.is_by_burst, self.is_of_projectile) {
            (true, _) if is_cut_short => {
                write!(f, "bad aim: at best {} outside the burst", Brief(by))
            }
            (true, _) => write!(f, "{} outside the burst", Brief(by)),
            (_, true) if self.is_nearest_at_start => {
                write!(f, "it was {} away at the start, and came no nearer", Brief(by))
            }
            (_, true) if is_cut_short => {
                write!(f, "bad aim: it would have passed {} wide", Brief(by))
            }
            (_, true) => write!(f, "bad aim: it passed {} wide", Brief(by)),
            (_, false) => write!(f, "{} {}", Brief(by), reason.words()),
        }
    }

    fn miss(&self, f: &mut fmt::Formatter<'_>, cause: Cause) -> fmt::Result {
        if let Some(tick) = self.would_hit_tick {
            return self.blame(f, cause, tick);
        }
        let what = if self.is_by_burst { " from the burst" } else { "" };
        match (cause, self.reason, self.blocker(), self.best_gap) {
            (Cause::Cover, _, Some(wall), _) => write!(f, "hidden{what} by unit {wall}"),
            (Cause::UsedUp, Some(Reason::MaxHits), Some(unit), _) => {
                write!(f, "unit {unit} took its last hit")
            }
            (Cause::Filter, Some(Reason::Dead), ..) => f.write_str("dead by then"),
            (Cause::Range, .., Some(by)) => write!(f, "{} out of range", Brief(by)),
            (Cause::Aim, Some(reason), _, Some(by)) => self.wide(f, by, reason),
            (Cause::InFlight, ..) => f.write_str("so far it is").and_then(|()| self.short(f)),
            (Cause::Ended, ..) | (_, None, ..) => {
                f.write_str("it ended").and_then(|()| self.short(f))
            }
            (_, Some(reason), ..) => f.write_str(reason.words()),
        }
    }
}

impl fmt::Display for TaskVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tick, how) = (self.tick, if self.is_by_burst { "by the burst, " } else { "" });
        match (self.cause, self.hits) {
            (Some(cause), _) => f.write_str("missed: ").and_then(|()| self.miss(f, cause)),
            (None, 1) => write!(f, "hit: {how}in tick {tick}"),
            (None, hits) => write!(f, "hit: {hits} times, first {how}in tick {tick}"),
        }
    }
}
