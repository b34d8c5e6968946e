//! Simulations and their steps.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, RwLock};

use hitlock as rs;
use rs::{Event, Explanation, Step};

use super::commands::Commands;
use super::recorder::Recorder;
use super::world::World;
use crate::handler::{Callback, Handler};
use crate::handles::{self, locked};
use crate::results::{SimEvent, TaskState, Verdict, WalkOrder};
use crate::status::{Failure, Result};
use crate::values::Opt;

#[derive(Debug, Default)]
pub struct Sim {
    pub(super) sim: rs::Sim,
    /// The number of its latest recorder, which may be finished or destroyed.
    pub(super) recorder: usize,
    pub(super) last: Outcome,
    /// A step fills this, so that one that is taken back leaves the last as it was.
    next: Outcome,
}

#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub(super) events: Vec<Event>,
    explanation: Option<Explanation>,
}

impl Sim {
    pub(super) fn new(sim: rs::Sim) -> Self {
        Self { sim, ..Self::default() }
    }

    fn recorder(&self) -> Option<Arc<RwLock<Recorder>>> {
        handles::find(std::ptr::without_provenance(self.recorder))
    }

    pub(super) fn is_recording(&self) -> Result<bool> {
        self.recorder()
            .map_or(Ok(false), |own| Ok(!locked("recorder", own.try_read())?.is_finished()))
    }

    /// Has `run` take a step. Its outer error says that it took none.
    pub(super) fn step(
        &mut self,
        commands: *const Commands,
        mut callback: Callback,
        run: impl FnOnce(&mut rs::Sim, Step<'_>, &mut Vec<Event>) -> Result<Result<Option<Explanation>>>,
    ) -> Result {
        let has_handler = callback.on_hit.or(callback.on_blocker).is_some();
        let take = |commands: &Commands| {
            let (step, mut decide) =
                (Step::new(commands), |it: &mut rs::Context<'_>| callback.decide(it));
            let step = if has_handler { step.with_handler(&mut decide) } else { step };
            run(&mut self.sim, step, &mut self.next.events)
        };
        let outcome =
            if commands.is_null() { take(&Vec::new()) } else { handles::read(commands, take) };
        let explanation = callback.failure.map_or(outcome, Err)?;
        std::mem::swap(&mut self.last, &mut self.next);
        self.last.explanation = None;
        explanation.map(|explanation| self.last.explanation = explanation)
    }

    fn run(
        &mut self,
        commands: *const Commands,
        callback: Callback,
        explain: Option<&u64>,
    ) -> Result {
        let recorder = self.recorder();
        self.step(commands, callback, |sim, step, events| {
            let step =
                explain.map(|&task| task.into()).into_iter().fold(step, Step::with_explanation);
            Ok(match recorder {
                Some(recorder) => locked("recorder", recorder.try_write())?.run(sim, step, events),
                None => sim.run(step, events).map_err(Into::into),
            })
        })
    }
}

export! {
    /// Makes a simulation at tick 0, of a copy of a world.
    fn hl_sim_create(world: Ref<World>, sim: Out<*mut Sim>) { sim.create(Sim::new(rs::Sim::new(world.clone()))) }
    /// Frees a simulation.
    fn hl_sim_destroy(sim: *mut Sim) { handles::destroy(sim)? }
    /// A simulation's world, for queries. It lasts as long as the simulation. Only commands change it.
    fn hl_sim_world(sim: *const Sim) -> *const World { sim.cast() }
    /// Takes one step: applies the commands, which may be null, moves the units and runs the tasks.
    fn hl_sim_step(sim: Mut<Sim>, commands: *const Commands) { sim.run(commands, Callback::default(), None)? }
    /// Takes one step, with any of: a handler of hits, one of the blockers that projectiles reach, and the id of a
    /// task to explain. All but `sim` may be null, and both handlers get `user`. If one fails, the step is taken
    /// back. If the recording fails, the step is taken all the same, so that the game can go on.
    fn hl_sim_run(
        sim: Mut<Sim>, commands: *const Commands,
        on_hit: Handler, on_blocker: Handler, user: *mut c_void, explain: Option<&u64>,
    ) {
        sim.run(commands, Callback { on_hit, on_blocker, user, failure: None }, explain)?
    }
    /// Gives the events of the latest step, in the order in which they happened.
    fn hl_sim_events(sim: Ref<Sim>, events: Buffer<SimEvent>) { events.fill(sim.last.events.iter().map(SimEvent::new))? }
    /// Gives a line for a log about one of those events, such as why a command was refused.
    fn hl_sim_event_text(sim: Ref<Sim>, index: usize, text: Buffer<c_char>) {
        text.print(sim.last.events.get(index).ok_or_else(|| Failure::bad_argument("index", "the step had fewer events"))?)?
    }
    /// Gives the verdict on each unit of the task that the latest step explained: none if it did not act.
    fn hl_sim_verdicts(sim: Ref<Sim>, verdicts: Buffer<Verdict>) {
        verdicts.fill(sim.last.explanation.as_ref().map_or(&[][..], Explanation::verdicts).iter().map(Verdict::new))?
    }
    /// Gives the tasks that are running or waiting, by id.
    fn hl_sim_tasks(sim: Ref<Sim>, tasks: Buffer<TaskState>) {
        let pose = |id| sim.sim.task_shape(id).map(|shape| shape.pose());
        tasks.fill(sim.sim.tasks().map(|task| TaskState::new(task, sim.sim.tick(), pose(task.id()))))?
    }
    /// Gives a unit's order to walk, if it has one. That stays after it has arrived, until something ends it.
    fn hl_sim_walk_order(sim: Ref<Sim>, unit: u64, order: Out<Opt<WalkOrder>>) {
        order.put(sim.sim.walk_order(unit.into()).map(WalkOrder::new))
    }
    /// Gives the number of steps taken.
    fn hl_sim_tick(sim: Ref<Sim>, tick: Out<u64>) { tick.put(sim.sim.tick()) }
    /// Gives a checksum of the whole state, for peers to compare.
    fn hl_sim_checksum(sim: Ref<Sim>, checksum: Out<u64>) { checksum.put(sim.sim.checksum()) }
}
