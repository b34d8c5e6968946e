//! `Serialize` and `Deserialize` for the value types, by their [forms](crate::text).
//!
//! Text formats get the keys of scene files. Binary formats get no form that needs them to describe
//! themselves, and there the order of fields and variants is the format: it never changes.

mod exact;
mod fx;
mod guard;
mod layout;
mod named;
mod read;
mod results;
mod shape;
mod types;
mod untagged;
mod write;

pub use exact::Exact;
pub use named::{Named, UnknownTag};
