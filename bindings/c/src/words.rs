//! The core's enums of words, as numbers. `generate` reads their values from the core's source.
//!
//! Where a description here begins with "0 is", that takes the number 0, and the core's numbers are
//! one higher. So zero is the default of every field.

use crate::status::{Failure, Result};

/// 0 is Default. What a query's offset and rotation are relative to.
pub type QuerySpace = u32;
/// 0 is Default. Whom a query is meant for, as seen from its caster and faction.
pub type Targets = u32;
/// The order of hits, which applies before the limit. Ties go to the lower id.
pub type Order = u32;
/// Where a nearest query measures its distances from.
pub type RangeFrom = u32;
/// 0 is Default. What a homing projectile does once its target is lost.
pub type OnLost = u32;
/// Whose bodies can stop a projectile, as seen from its faction.
pub type Blockers = u32;
/// 0 is Default. How much state a replay stores: by default, keyframes.
pub type Level = u32;
/// The stage that rejected a unit, or that it was hit.
pub type Stage = u32;
/// 0 is None. Why a unit was missed.
pub type Reason = u32;
/// 0 is None. Why a task ended.
pub type EndReason = u32;
/// 0 is None. Why a unit is no longer in an aura.
pub type ExitReason = u32;
/// 0 is None. Why a command was refused.
pub type Refusal = u32;

pub(crate) fn unknown(what: &str, number: u32) -> Failure {
    Failure::bad_argument(what, &format!("{number} is none of its values"))
}

pub(crate) fn word<T>(what: &str, number: u32, from_code: fn(u8) -> Option<T>) -> Result<T> {
    number.try_into().ok().and_then(from_code).ok_or_else(|| unknown(what, number))
}

pub(crate) fn optional_word<T>(
    what: &str,
    number: u32,
    from_code: fn(u8) -> Option<T>,
) -> Result<Option<T>> {
    let known = |code| word(what, code, from_code).map_err(|_| unknown(what, number));
    number.checked_sub(1).map(known).transpose()
}

pub(crate) fn optional_number<T>(word: Option<T>, code: fn(T) -> u8) -> u32 {
    word.map_or(0, |word| u32::from(code(word)) + 1)
}
