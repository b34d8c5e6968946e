//! Playing a recorded tick again.

use alloc::vec::Vec;

use super::Tick;
use super::rulings::{Ruling, Script};
use crate::id::TaskId;
use crate::sim::{Account, Event, Sim};
use crate::world::{Explanation, World};

/// What playing a tick gives, besides its events.
#[derive(Default)]
pub(super) struct Played {
    /// The recorded rulings that were asked for, in the order of asking.
    pub(super) rulings: Vec<Ruling>,
    account: Option<Account>,
}

impl Tick {
    /// Takes a simulation through this tick, with the recorded commands and decisions, and fills
    /// `events` with what this machine computes. Begin with [`Reader::start`](super::Reader::start),
    /// and play each tick in turn.
    pub fn play(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        self.run(sim, events, None, |_, _| ());
    }

    /// [`play`](Self::play), which also [explains](Sim::step_explained) a task, if that acts.
    pub fn explain_task(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: TaskId,
    ) -> Option<Explanation> {
        self.account(sim, events, task).map(|account| account.explanation)
    }

    /// [`explain_task`](Self::explain_task), with the task's strokes and burst.
    pub(crate) fn account(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: TaskId,
    ) -> Option<Account> {
        self.run(sim, events, Some(task), |_, _| ()).account
    }

    /// [`play`](Self::play), which also explains the query at a place in [`queries`](Self::queries),
    /// on the world that it saw. `None` if there is no such query, or it is refused.
    pub fn explain_query(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        place: usize,
    ) -> Option<Explanation> {
        let mut explanation = None;
        self.run(sim, events, None, |own, world| {
            if own == place {
                explanation = world.explain_all(&self.queries[place].query).ok();
            }
        });
        explanation
    }

    /// [`play`](Self::play), which also copies the world that the query at a place in
    /// [`queries`](Self::queries) saw. `None` if there is no such query.
    pub fn world_of_query(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        place: usize,
    ) -> Option<World> {
        let mut seen = None;
        self.run(sim, events, None, |own, world| {
            if own == place {
                seen = Some(world.clone());
            }
        });
        seen
    }

    /// Plays it, and calls `ask` with each query's place when its turn comes.
    pub(super) fn run(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        watched: Option<TaskId>,
        mut ask: impl FnMut(usize, &World),
    ) -> Played {
        events.clear();
        let (mut played, mut queries) =
            (Played::default(), self.queries.iter().enumerate().peekable());
        for phase in 0..=self.phases() {
            if phase > 0 && self.world_only {
                // The reader has checked it, so it can fail only on a world out of turn.
                _ = self.edits[phase as usize - 1].apply_to_world(&mut sim.world);
            } else if phase > 0 {
                played = self.step(sim, events, watched);
            }
            while let Some((place, _)) = queries.next_if(|(_, query)| query.phase == phase) {
                ask(place, &sim.world);
            }
        }
        if self.world_only && !self.is_first {
            sim.tick += 1;
        }
        played
    }

    fn step(&self, sim: &mut Sim, events: &mut Vec<Event>, watched: Option<TaskId>) -> Played {
        let mut script = Script::new(&self.rulings);
        let account =
            sim.play(&self.commands, events, &mut |context| script.answer(context), watched);
        Played { rulings: script.used, account }
    }
}
