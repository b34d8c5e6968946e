//! Simulations and their steps.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, RwLock};

use hitlock as rs;
use rs::{Event, Explanation, Step, TaskId};

use super::commands::Commands;
use super::recorder::Recorder;
use super::world::{self, World};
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

impl From<rs::Sim> for Sim {
    fn from(sim: rs::Sim) -> Self {
        Self { sim, ..Self::default() }
    }
}

impl Sim {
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
}

fn run(
    sim: *mut Sim,
    commands: *const Commands,
    callback: Callback,
    explain: Option<TaskId>,
) -> Result {
    handles::write(sim, |own| {
        let recorder = own.recorder();
        own.step(commands, callback, |sim, step, events| {
            let step = explain.into_iter().fold(step, Step::with_explanation);
            Ok(match recorder {
                Some(recorder) => locked("recorder", recorder.try_write())?.run(sim, step, events),
                None => sim.run(step, events).map_err(Into::into),
            })
        })
    })
}

export!(
    /// Makes a simulation at tick 0, of a copy of a world.
    fn hl_sim_create(world: *const World, sim: Out<*mut Sim>) {
        handles::create(world::read(world, |world| Ok(rs::Sim::new(world.clone()).into()))?, &sim)
    }

    /// Frees a simulation.
    fn hl_sim_destroy(sim: *mut Sim) {
        handles::destroy(sim)
    }

    /// A simulation's world, for queries. It lasts as long as the simulation. Only commands change it.
    fn hl_sim_world(sim: *const Sim) -> *const World {
        Ok(sim.cast())
    }

    /// Takes one step: applies the commands, which may be null, moves the units and runs the tasks.
    fn hl_sim_step(sim: *mut Sim, commands: *const Commands) {
        run(sim, commands, Callback::default(), None)
    }

    /// Takes one step, with any of: a handler of hits, one of the blockers that projectiles reach, and
    /// the id of a task to explain. All but `sim` may be null, and both handlers get `user`. If one fails,
    /// the step is taken back. If the recording fails, the step is taken all the same, so that the game
    /// can go on.
    fn hl_sim_run(
        sim: *mut Sim,
        commands: *const Commands,
        on_hit: Handler,
        on_blocker: Handler,
        user: *mut c_void,
        explain: Option<&u64>,
    ) {
        let callback = Callback { on_hit, on_blocker, user, failure: None };
        run(sim, commands, callback, explain.map(|&task| task.into()))
    }

    /// Gives the events of the latest step, in the order in which they happened.
    #[csharp = "GetEvents"]
    fn hl_sim_events(sim: *const Sim, events: Buffer<SimEvent>) {
        handles::read(sim, |sim| events.fill(sim.last.events.iter().map(SimEvent::new)))
    }

    /// Gives a line for a log about one of those events, such as why a command was refused.
    #[csharp = "DescribeEvent"]
    fn hl_sim_event_text(sim: *const Sim, index: usize, text: Buffer<c_char>) {
        let beyond = || Failure::bad_argument("index", "the step had fewer events");
        handles::read(sim, |sim| text.print(sim.last.events.get(index).ok_or_else(beyond)?))
    }

    /// Gives the verdict on each unit of the task that the latest step explained: none if it did not act.
    #[csharp = "GetVerdicts"]
    fn hl_sim_verdicts(sim: *const Sim, verdicts: Buffer<Verdict>) {
        handles::read(sim, |sim| {
            let found = sim.last.explanation.as_ref().map_or(&[][..], Explanation::verdicts);
            verdicts.fill(found.iter().map(Verdict::new))
        })
    }

    /// Gives the tasks that are running or waiting, by id.
    #[csharp = "GetTasks"]
    fn hl_sim_tasks(sim: *const Sim, tasks: Buffer<TaskState>) {
        handles::read(sim, |Sim { sim, .. }| {
            let pose = |id| sim.task_shape(id).map(|shape| shape.pose());
            tasks.fill(sim.tasks().map(|task| TaskState::new(task, sim.tick(), pose(task.id()))))
        })
    }

    /// Gives a unit's order to walk, if it has one. That stays after it has arrived, until something ends it.
    fn hl_sim_walk_order(sim: *const Sim, unit: u64, order: Out<Opt<WalkOrder>>) {
        handles::read(sim, |own| {
            order.put(own.sim.walk_order(unit.into()).map(WalkOrder::new).into())
        })
    }

    /// Gives the number of steps taken.
    fn hl_sim_tick(sim: *const Sim, tick: Out<u64>) {
        handles::read(sim, |sim| tick.put(sim.sim.tick()))
    }

    /// Gives a checksum of the whole state, for peers to compare.
    fn hl_sim_checksum(sim: *const Sim, checksum: Out<u64>) {
        handles::read(sim, |sim| checksum.put(sim.sim.checksum()))
    }
);
