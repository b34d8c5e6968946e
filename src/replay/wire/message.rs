//! The messages other than ticks.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::codec::{Input, Output, Wire};
use super::moves::Predictions;
use crate::replay::delta::Delta;
use crate::replay::field_changes::FieldChange;
use crate::replay::labels::Named;
use crate::replay::{Error, Labels, Level};

codes!(Level, "level", 3);
variants!(Named, "label", 3, {
    0 => Unit,
    1 => Task,
    2 => Tag,
});
stored_as!(Labels, Vec<((Named, u64), Arc<str>)>, |all| Vec::from_iter(all.0.clone()), |names| {
    Ok(Labels(names.into_iter().collect()))
});

/// A replay's first message.
#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) level: Level,
    pub(crate) world_only: bool,
    pub(crate) labels: Labels,
    pub(crate) game_header: Vec<u8>,
}

record!(Opening, "opening", 2, { level; world_only: flag, labels: nonzero, game_header: nonzero });

/// A whole state. In format 2 it has all that a reader needs to go on from there.
#[derive(Debug, Default)]
pub(crate) struct Keyframe {
    pub(crate) tick: u64,
    pub(crate) state: Delta,
    pub(crate) command_moves: Predictions,
    pub(crate) state_moves: Predictions,
    pub(crate) game_fields: Vec<FieldChange>,
    pub(crate) labels: Labels,
}

record!(Keyframe, "keyframe", 0, {
    tick, state;
    command_moves: nonzero, state_moves: nonzero, game_fields: nonzero, labels: nonzero,
});

/// A file's last message.
#[derive(Debug)]
pub(crate) struct End {
    pub(crate) last_tick: u64,
    /// The state at the last tick.
    pub(crate) keyframe: Option<Delta>,
}

record!(End, "end", 1, { last_tick; keyframe: option });
