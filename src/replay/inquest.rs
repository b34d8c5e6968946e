//! An inquest into a task of a replay.

use alloc::vec::Vec;

use super::Tick;
use crate::sim::{Event, Inquest, Sim};

impl Inquest {
    /// [`step`](Self::step) for a recorded tick, which it [plays](Tick::play) with the decisions
    /// that the game's handler made.
    ///
    /// # Errors
    /// If the simulation is not at the tick where this left it.
    pub fn play(
        &mut self,
        sim: &mut Sim,
        tick: &Tick,
        events: &mut Vec<Event>,
    ) -> Result<(), crate::Error> {
        self.follow(sim, tick.commands(), events, |sim, events, explained| {
            Ok(tick.run(sim, events, explained, |_, _| ()).1)
        })
    }
}
