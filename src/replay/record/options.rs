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

with_setters! {
    /// The options of a [`Recorder`](super::Recorder) or a [`WorldRecorder`](super::WorldRecorder).
    #[derive(Clone, Debug)]
    pub struct Options {
        /// How much state is stored: keyframes by default.
        with_level(level: Level) = Level::default();
        /// Stores the state at each multiple of this tick, 100 by default, unless the level is
        /// [`Level::Checksums`]; with 0, only at the end. Give all peers the same value.
        with_keyframe_ticks(keyframe_ticks: u64) = 100;
        /// The game's own version of its units and abilities: 0 by default. A replay holds all its
        /// shapes, so it opens under any.
        with_content(content: u64) = 0;
        /// Holds each tick back until it is [confirmed](super::Recorder::confirm), so that it can be
        /// rolled back and recorded again. It is off by default.
        with_rollback(rollback: bool) = false;
        /// With rollback, the most ticks that may wait to be confirmed: 600 by default. Each holds a
        /// copy of the state. One more stops the recording, with an error.
        with_backlog_ticks(backlog_ticks: u64) = 600;
        /// The names that are known from the start.
        with_labels(labels: Labels) = Labels::new();
        /// What the game needs to begin this match again, such as its map and seed, in bytes of its
        /// own. A [reader](crate::replay::Reader::game_header) gives them back.
        with_game_header(game_header: Vec<u8>) = Vec::new(), from impl Into<Vec<u8>>;
    }
}
