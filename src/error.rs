//! Why the core refuses an input, and the range checks that all inputs pass.

use core::fmt;

use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};

/// Why a shape, unit, query or command was refused. A refused input changes nothing.
///
/// A `what` names the value at fault, by its key in scene files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Error {
    /// A coordinate, size or motion is beyond [`Fx::LIMIT`].
    #[non_exhaustive]
    OutOfRange { what: &'static str, value: Fx },
    /// A size is below zero.
    #[non_exhaustive]
    Negative { what: &'static str, value: Fx },
    /// A value is above another that bounds it: an inner radius above the radius, say.
    #[non_exhaustive]
    Above { what: &'static str, value: Fx, bound: &'static str, limit: Fx },
    /// A count or an index is above its limit.
    #[non_exhaustive]
    TooMany { what: &'static str, count: u64, limit: u64 },
    /// A value cannot be used, or not with the others; `why` says what to do.
    #[non_exhaustive]
    Invalid { what: &'static str, why: &'static str },
    /// No unit has this id.
    #[non_exhaustive]
    UnknownUnit { id: UnitId },
    /// A unit has this id already.
    #[non_exhaustive]
    DuplicateUnit { id: UnitId },
    /// The caster of a query is not in the world.
    #[non_exhaustive]
    MissingCaster { id: UnitId },
    /// No task has this id.
    #[non_exhaustive]
    UnknownTask { id: TaskId },
    /// A task has this id already.
    #[non_exhaustive]
    DuplicateTask { id: TaskId },
    /// This build does not know a version of the rules.
    #[non_exhaustive]
    UnknownRules { version: u32, latest: u32 },
    /// There is no spot within range where the unit would be clear of all that blocks it.
    #[non_exhaustive]
    NoRoom { id: UnitId },
    /// The game's handler [failed](crate::Context::fail), so the step was taken back.
    HandlerFailed,
    /// Two edges of an outline cross or touch. They count from 1: edge 1 goes from the first point to
    /// the second.
    #[non_exhaustive]
    CrossedOutline { first: u32, second: u32 },
}

impl Error {
    /// A number for its kind that never changes. They count from 1, and stay below 100.
    pub const fn code(&self) -> u32 {
        match self {
            Self::OutOfRange { .. } => 1,
            Self::Negative { .. } => 2,
            Self::Above { .. } => 3,
            Self::TooMany { .. } => 4,
            Self::Invalid { .. } => 5,
            Self::UnknownUnit { .. } => 6,
            Self::DuplicateUnit { .. } => 7,
            Self::MissingCaster { .. } => 8,
            Self::UnknownTask { .. } => 9,
            Self::DuplicateTask { .. } => 10,
            Self::UnknownRules { .. } => 11,
            Self::NoRoom { .. } => 13,
            Self::HandlerFailed => 14,
            Self::CrossedOutline { .. } => 15,
        }
    }

    /// The key, as scene files spell it, of the value at fault.
    pub fn what(&self) -> &'static str {
        match self {
            Self::OutOfRange { what, .. }
            | Self::Negative { what, .. }
            | Self::Above { what, .. }
            | Self::TooMany { what, .. }
            | Self::Invalid { what, .. } => what,
            Self::NoRoom { .. } => "position",
            Self::HandlerFailed => "handler",
            Self::CrossedOutline { .. } => "points",
            Self::MissingCaster { .. } => "caster",
            Self::UnknownRules { .. } => "rules",
            Self::UnknownUnit { .. }
            | Self::DuplicateUnit { .. }
            | Self::UnknownTask { .. }
            | Self::DuplicateTask { .. } => "id",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { what, value } => {
                write!(f, "{what} {value} is out of range: keep it within ±{}", Fx::LIMIT)
            }
            Self::Negative { what, value } => {
                write!(f, "{what} {value} is negative: use 0 or more")
            }
            Self::Above { what, value, bound, limit } => {
                write!(f, "{what} {value} is above {bound}, {limit}")
            }
            Self::TooMany { what, count, limit } => {
                write!(f, "{what}: {count} is over the limit of {limit}")
            }
            Self::Invalid { what, why } => write!(f, "{what}: {why}"),
            Self::UnknownUnit { id } => write!(f, "there is no unit {id}"),
            Self::DuplicateUnit { id } => write!(f, "duplicate id: there is a unit {id} already"),
            Self::MissingCaster { id } => write!(f, "the caster is missing: there is no unit {id}"),
            Self::UnknownTask { id } => write!(f, "there is no task {id}"),
            Self::DuplicateTask { id } => write!(f, "duplicate id: there is a task {id} already"),
            Self::NoRoom { id } => write!(f, "there is no room for unit {id} within that range"),
            Self::HandlerFailed => f.write_str("the handler failed, so the step was taken back"),
            Self::CrossedOutline { first, second } => write!(
                f,
                "points: the outline crosses itself: the edge from point {first} meets the edge from point {second}"
            ),
            Self::UnknownRules { version, latest } => write!(
                f,
                "rules version {version} is unknown: this build has versions up to {latest}"
            ),
        }
    }
}

impl core::error::Error for Error {}

#[inline]
pub(crate) const fn check_coordinate(what: &'static str, value: Fx) -> Result<(), Error> {
    let limit = Fx::LIMIT.to_bits();
    if value.to_bits().wrapping_add(limit) as u64 > 2 * limit as u64 {
        return Err(Error::OutOfRange { what, value });
    }
    Ok(())
}

#[inline]
pub(crate) fn check_vector(what: &'static str, value: Vec2) -> Result<(), Error> {
    check_coordinate(what, value.x)?;
    check_coordinate(what, value.y)
}

#[inline]
pub(crate) fn check_size(what: &'static str, value: Fx) -> Result<(), Error> {
    if value < Fx::ZERO {
        return Err(Error::Negative { what, value });
    }
    check_coordinate(what, value)
}

#[inline]
pub(crate) fn check_at_most(
    (what, value): (&'static str, Fx),
    (bound, limit): (&'static str, Fx),
) -> Result<(), Error> {
    if value > limit { Err(Error::Above { what, value, bound, limit }) } else { Ok(()) }
}

#[inline]
pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count > limit {
        return Err(Error::TooMany { what, count: count as u64, limit: limit as u64 });
    }
    Ok(())
}

/// Refuses `what`, with the reason `why`, unless `holds`.
#[inline]
pub(crate) fn require(holds: bool, what: &'static str, why: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, why }) }
}
