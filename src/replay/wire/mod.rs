//! The bytes. Every one is promised: docs/replay-format.md specifies them.
//!
//! Format 2 is written, and format 1 is only read. Both have the same records. Format 1 spells
//! their numbers at full width; format 2 spells them short, and stores a tick's moves and queries
//! as differences from earlier ones. It grows in two ways, neither of which moves an old byte: a
//! new code, or a new bit in a mask of optional fields.

#[macro_use]
mod layout;

mod changes;
mod codec;
mod commands;
mod frame;
mod game;
mod mask;
mod message;
mod moves;
mod numbers;
mod queries;
mod records;
mod tables;
mod tick;
mod values;

pub(super) use changes::Edit;
pub(super) use codec::Format;
pub(super) use commands::CommandLog;
pub(super) use frame::{END, FileKind, OPENING, Position, STATE, Sink, Source, TICK};
pub(super) use message::{End, Keyframe, Opening};
pub(super) use tick::{Logs, TickCodec};
