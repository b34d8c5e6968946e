//! `Serialize` and `Deserialize` for the value types, by way of private mirrors.
//!
//! Text formats get the keys of scene files. Binary formats get no form that needs them to describe
//! themselves, and there the order of fields and variants is the format: it never changes.

mod command;
mod fx;
mod mirror;
mod query;
mod shape;
mod small;
mod unit;
mod words;
