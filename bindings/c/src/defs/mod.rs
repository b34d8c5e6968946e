//! Definitions: plain data with the keys of scene files as fields, whose defaults are all zero.
//!
//! Their sizes never change. A new field takes its place from `reserved`, so a caller that was
//! compiled earlier leaves it at its default.

mod options;
mod query;
mod shape;
mod task;
#[cfg(test)]
mod tests;
mod unit;

pub use options::*;
pub use query::*;
pub use shape::*;
pub use task::*;
pub use unit::*;

use crate::status::{Failure, HL_STATUS_NEWER, Result};

fn check_reserved(what: &str, reserved: &[u64]) -> Result {
    if reserved.iter().any(|&word| word != 0) {
        let why = "it did not start as zeros, or uses an option that is newer than this library";
        return Err(Failure::new(HL_STATUS_NEWER, format!("{what}: {why}")));
    }
    Ok(())
}

/// The first `count` of an array that is part of a definition.
fn first<'a, T>(what: &str, items: &'a [T], count: u32) -> Result<&'a [T]> {
    items.get(..count as usize).ok_or_else(|| too_many(what, count as usize, items.len()))
}

fn too_many(what: &str, count: usize, limit: usize) -> Failure {
    let message = format!("{what}: {count} is over the limit of {limit}");
    Failure::new(crate::status::HL_STATUS_TOO_MANY, message)
}

/// Refuses a definition that has lost something of the value that it was made from.
pub(crate) fn check_whole<T: PartialEq>(original: &T, again: Result<T>) -> Result {
    if again? != *original {
        return Err(Failure::new(HL_STATUS_NEWER, "it uses an option that this binding lacks"));
    }
    Ok(())
}
