//! A tick that is not written yet.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::game::GameFields;
use crate::replay::{RecordedQuery, Tick};
use crate::sim::Snapshot;

/// Drafts are used again and again, so that a tick allocates little.
#[derive(Debug)]
pub(super) struct Draft {
    pub(super) tick: Tick,
    /// The state after the tick, if `has_state`.
    pub(super) state: Snapshot,
    pub(super) has_state: bool,
    /// The game's fields, if the tick has their checksum and the level stores them.
    pub(super) fields: GameFields,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            tick: Tick::blank(),
            state: Snapshot::new(),
            has_state: false,
            fields: GameFields::new(),
        }
    }
}

impl Draft {
    pub(super) fn emptied(self) -> Self {
        Self { tick: self.tick.emptied(), has_state: false, ..self }
    }

    pub(super) fn add_query(&mut self, name: Option<&str>, phase: u64, query: RecordedQuery) {
        let name = name.map(|name| {
            let mut lately = self.tick.queries.iter().rev().take(8).flat_map(|own| &own.name);
            lately.find(|known| ***known == *name).cloned().unwrap_or_else(|| Arc::from(name))
        });
        self.tick.queries.push(RecordedQuery { phase, name, ..query });
    }
}

/// Gives a player this input, in a list that is by player.
pub(super) fn set_input(inputs: &mut Vec<(u32, Vec<u8>)>, player: u32, bytes: Vec<u8>) {
    match inputs.binary_search_by_key(&player, |input| input.0) {
        Ok(index) => inputs[index].1 = bytes,
        Err(index) => inputs.insert(index, (player, bytes)),
    }
}
