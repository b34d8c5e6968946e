//! The records inside messages. Every byte here is promised: docs/replay-format.md specifies them.
//!
//! A record is a few plain numbers in a fixed order. A later version grows in two ways, neither of
//! which moves an old byte: a new value of a kind byte, or a new bit in a mask of optional fields.

mod codec;
mod command;
mod event;
mod query;
mod state;
mod tick;
mod unit;

pub(super) use codec::{Wire, decode, encode};
pub(super) use tick::{End, Opening};
