//! Playing a recorded tick again.

use alloc::vec::Vec;

use super::Tick;
use super::decisions::{RecordedDecision, recorded_handler};
use crate::id::TaskId;
use crate::sim::{Event, Sim, Step, TaskTrace};
use crate::world::{Explanation, World};

impl Tick {
    /// Takes a simulation through this tick, with the recorded commands and decisions, and fills
    /// `events` with what this machine computes. Begin with [`Reader::start`](super::Reader::start),
    /// and play each tick in turn. No [budget](super::Budget) limits its work.
    pub fn play(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        self.run(sim, events, None, |_, _| ());
    }

    /// [`play`](Self::play), which also [explains](Step::with_explanation) a task, if that acts.
    pub fn explain_task(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: TaskId,
    ) -> Option<Explanation> {
        Some(self.trace_task(sim, events, task)?.explanation)
    }

    /// [`explain_task`](Self::explain_task), with the task's strokes and burst.
    pub(crate) fn trace_task(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: TaskId,
    ) -> Option<TaskTrace> {
        self.run(sim, events, Some(task), |_, _| ()).1
    }

    /// [`play`](Self::play), which also copies the world that the query at a place in
    /// [`queries`](Self::queries) saw, to [explain](World::explain_all) it on. `None` if there is no
    /// such query.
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

    /// Plays it, and calls `ask` with each query's place when its turn comes. Gives the recorded
    /// decisions in the order in which they were asked for, and the trace of the `explained` task.
    pub(super) fn run(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        explained: Option<TaskId>,
        mut ask: impl FnMut(usize, &World),
    ) -> (Vec<RecordedDecision>, Option<TaskTrace>) {
        events.clear();
        let (mut used, mut trace) = (Vec::new(), None);
        let mut queries = self.queries.iter().enumerate().peekable();
        for phase in 0..=self.phases() {
            if phase > 0 && self.world_only {
                // The reader has checked it, so it can fail only on a world out of turn.
                _ = self.edits[phase as usize - 1].apply_to_world(&mut sim.world);
            } else if phase > 0 {
                let mut decide = recorded_handler(&self.decisions, &mut used);
                let step = Step { explained, ..Step::new(&self.commands).decided_by(&mut decide) };
                trace = sim.run_traced(step, events).expect("a recorded handler never fails");
            }
            while let Some((place, _)) = queries.next_if(|(_, query)| query.phase == phase) {
                ask(place, &sim.world);
            }
        }
        if self.world_only && !self.is_first {
            sim.tick += 1;
        }
        (used, trace)
    }
}
