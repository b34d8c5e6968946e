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

use crate::status::{Failure, HL_STATUS_NEWER, HL_STATUS_TOO_MANY, Result};

fn check_reserved(what: &str, reserved: &[u64]) -> Result {
    if reserved.iter().any(|&word| word != 0) {
        let why = "it did not start as zeros, or uses an option that is newer than this library";
        return Err(Failure::new(HL_STATUS_NEWER, format!("{what}: {why}")));
    }
    Ok(())
}

/// The first `count` of an array that is part of a definition.
fn first<'a, T>(what: &str, items: &'a [T], count: u32) -> Result<&'a [T]> {
    let message = || format!("{what}: {count} is over the limit of {}", items.len());
    items.get(..count as usize).ok_or_else(|| Failure::new(HL_STATUS_TOO_MANY, message()))
}

/// Makes a value's definition, and refuses it if building that does not give the value again.
pub(crate) fn lossless<T: PartialEq, Def>(
    value: T,
    define: fn(&T) -> Def,
    build: fn(&Def) -> Result<T>,
) -> Result<Def> {
    let def = define(&value);
    let why = "it uses an option that this binding lacks";
    if build(&def)? == value { Ok(def) } else { Err(Failure::new(HL_STATUS_NEWER, why)) }
}
