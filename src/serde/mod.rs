//! `Serialize` and `Deserialize` for the value types, by way of private mirrors.
//!
//! Text formats get the keys of scene files. Binary formats get no form that needs them to describe
//! themselves, and there the order of fields and variants is the format: it never changes.

mod buffered;
mod command;
mod entry;
mod exact;
mod fx;
mod height;
mod keys;
mod mirror;
mod named;
mod records;
mod results;
mod schema;
mod shape;
mod small;
mod tags;
mod words;

pub use exact::Exact;
pub use named::Named;
pub use tags::UnknownTag;
