//! A tick that is not written yet.

use alloc::vec::Vec;
use core::mem;

use crate::game::GameFields;
use crate::replay::Tick;
use crate::replay::wire::Lists;
use crate::sim::Snapshot;

/// Drafts are used again and again, so that a tick allocates little.
#[derive(Debug)]
pub(super) struct Draft {
    /// Without what is in `lists`.
    pub(super) tick: Tick,
    pub(super) lists: Lists,
    /// The state after the tick, if `has_state`.
    pub(super) state: Snapshot,
    pub(super) has_state: bool,
    /// The game's fields, if the tick has their checksum and the level stores them.
    pub(super) fields: GameFields,
}

impl Default for Draft {
    fn default() -> Self {
        let (tick, lists, state) = (Tick::blank(), Lists::default(), Snapshot::new());
        Self { tick, lists, state, has_state: false, fields: GameFields::new() }
    }
}

impl Draft {
    pub(super) fn clear(&mut self) {
        self.tick.events = mem::replace(&mut self.tick, Tick::blank()).events;
        self.tick.events.clear();
        self.lists.orders.set(&[]);
        self.lists.edits.clear();
        self.lists.questions.clear();
        self.has_state = false;
    }
}

/// Gives a player this input, in a list that is by player.
pub(super) fn set_input(inputs: &mut Vec<(u32, Vec<u8>)>, player: u32, bytes: Vec<u8>) {
    match inputs.binary_search_by_key(&player, |input| input.0) {
        Ok(index) => inputs[index].1 = bytes,
        Err(index) => inputs.insert(index, (player, bytes)),
    }
}
