//! The bytes. Every one is promised: docs/replay-format.md specifies them.
//!
//! Both formats have the same records. Format 1 spells their numbers at full width; format 2 spells
//! them short, and tells a tick's moves and queries by what came before. It grows in two ways,
//! neither of which moves an old byte: a new code, or a new bit in a mask of optional fields.

mod asked;
mod codec;
mod command;
mod event;
mod frame;
mod game;
mod mask;
mod message;
mod motions;
mod numbers;
mod questions;
mod state;
mod tables;
mod tick;
mod values;

pub(super) use codec::{Format, Output, decode};
pub(super) use frame::{END, FileKind, Header, OPENING, Position, STATE, Sink, Source, TICK};
pub(super) use message::{End, Keyframe, Opening};
pub(super) use state::Edit;
pub(super) use tick::{Lists, Recent, Sections};
