//! What a recorder stores.

use alloc::vec::Vec;

use crate::replay::Labels;
use crate::words::words;

words! {
    /// How much state a replay stores. Every level finds the tick of a desync; it takes stored
    /// state to name the unit and field as another machine computed them.
    #[derive(Default, PartialOrd, Ord)]
    Level "level" {
        /// Only the first state. A reader can seek only by playing from there.
        Checksums = 0 "checksums",
        /// Also the whole state at intervals and at the end, and each change in the game's fields.
        #[default]
        Keyframes = 1 "keyframes",
        /// Also what changed in the state, at every tick.
        Changes = 2 "changes",
    }
}

/// The options of a [`Recorder`](super::Recorder) or a [`WorldRecorder`](super::WorldRecorder).
#[derive(Clone, Debug)]
pub struct Options {
    pub(super) level: Level,
    pub(super) keyframe_ticks: u64,
    pub(super) content: u64,
    pub(super) rollback: bool,
    pub(super) backlog_ticks: u64,
    pub(super) labels: Labels,
    pub(super) game_header: Vec<u8>,
}

impl Options {
    /// The defaults: a keyframe every 100 ticks, content version 0, no rollback and no labels.
    pub fn new() -> Self {
        Self {
            level: Level::default(),
            keyframe_ticks: 100,
            content: 0,
            rollback: false,
            backlog_ticks: 600,
            labels: Labels::new(),
            game_header: Vec::new(),
        }
    }

    /// How much state is stored.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Stores the state at each multiple of this tick, unless the level is [`Level::Checksums`];
    /// with 0, only at the end. Give all peers the same value.
    #[must_use]
    pub fn with_keyframe_ticks(self, keyframe_ticks: u64) -> Self {
        Self { keyframe_ticks, ..self }
    }

    /// The game's own version of its units and abilities. A replay holds all its shapes, so it
    /// opens under any.
    #[must_use]
    pub fn with_content(self, content: u64) -> Self {
        Self { content, ..self }
    }

    /// Holds each tick back until it is [confirmed](super::Recorder::confirm), so that it can be
    /// rolled back and recorded again.
    #[must_use]
    pub fn with_rollback(self, rollback: bool) -> Self {
        Self { rollback, ..self }
    }

    /// With rollback, the most ticks that may wait to be confirmed: 600 by default. Each holds a
    /// copy of the state. One more stops the recording, with an error.
    #[must_use]
    pub fn with_backlog_ticks(self, backlog_ticks: u64) -> Self {
        Self { backlog_ticks, ..self }
    }

    /// The names that are known from the start.
    #[must_use]
    pub fn with_labels(self, labels: Labels) -> Self {
        Self { labels, ..self }
    }

    /// What the game needs to begin this match again, such as its map and seed, in bytes of its
    /// own. A [reader](crate::replay::Reader::game_header) gives them back.
    #[must_use]
    pub fn with_game_header(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { game_header: bytes.into(), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
