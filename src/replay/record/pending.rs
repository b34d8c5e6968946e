//! A tick that is not written yet.

use core::mem;

use crate::game::GameFields;
use crate::replay::Tick;
use crate::replay::wire::Logs;
use crate::sim::Snapshot;

/// They are used again and again, so that a tick allocates little.
#[derive(Debug)]
pub(super) struct PendingTick {
    /// Without what is in `logs`.
    pub(super) tick: Tick,
    pub(super) logs: Logs,
    /// The state after the tick, if `has_state`.
    pub(super) state: Snapshot,
    pub(super) has_state: bool,
    /// The game's fields, if the tick has their checksum and the level stores them.
    pub(super) fields: GameFields,
}

impl Default for PendingTick {
    fn default() -> Self {
        let (tick, logs, state) = (Tick::default(), Logs::default(), Snapshot::empty());
        Self { tick, logs, state, has_state: false, fields: GameFields::new() }
    }
}

impl PendingTick {
    pub(super) fn clear(&mut self) {
        self.tick.events = mem::take(&mut self.tick).events;
        self.tick.events.clear();
        self.logs.command_log.set(&[]);
        self.logs.edits.clear();
        self.logs.query_log.clear();
        self.has_state = false;
    }
}
