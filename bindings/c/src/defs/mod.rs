//! Definitions: plain data with the keys of scene files as fields, whose defaults are all zero.

#[macro_use]
mod slots;

mod generated;
mod plain;
mod records;
#[cfg(test)]
mod tests;

pub use generated::*;
pub use plain::*;
pub(crate) use records::Definition;

use crate::status::{Failure, HL_STATUS_TOO_MANY, Result};

/// `HL_FACTION_NONE`.
const NO_FACTION: u32 = u32::MAX;

pub(crate) fn faction(number: u32) -> Result<hitlock::Faction> {
    Ok(if number == NO_FACTION { hitlock::Faction::NONE } else { u64::from(number).try_into()? })
}

/// The first `count` of an array that is part of a definition.
fn first<'a, T>(what: &str, items: &'a [T], count: u32) -> Result<&'a [T]> {
    let message = || format!("{what}: {count} is over the limit of {}", items.len());
    items.get(..count as usize).ok_or_else(|| Failure::new(HL_STATUS_TOO_MANY, message()))
}
