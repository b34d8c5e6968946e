//! Simulations and their steps.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use hitlock as rs;
use rs::{Command, Event, Explanation, Step, TaskId};

use super::commands::Commands;
use super::recorder::Recorder;
use super::world::{self, World};
use crate::handler::{Callback, Handler};
use crate::handles::{self, Object};
use crate::results::{SimEvent, TaskState, Verdict};
use crate::status::{Failure, Result};

/// A world that moves tick by tick, with the tasks that run in it.
#[derive(Debug, Default)]
pub struct Sim {
    pub(super) sim: rs::Sim,
    last: Outcome,
    /// A step fills this, so that one that is taken back leaves the last as it was.
    next: Outcome,
}

#[derive(Debug, Default)]
struct Outcome {
    events: Vec<Event>,
    explanation: Option<Explanation>,
}

impl Object for Sim {
    const NAME: &'static str = "sim";
}

impl From<rs::Sim> for Sim {
    fn from(sim: rs::Sim) -> Self {
        Self { sim, ..Self::default() }
    }
}

fn step(
    handle: *mut Sim,
    commands: *const Commands,
    recorder: *mut Recorder,
    (handler, user): (Handler, *mut c_void),
    explain: Option<TaskId>,
) -> Result {
    let mut callback = Callback { handler, user, failure: None };
    handles::write(handle, |Sim { sim, last, next }| {
        let mut take = |commands: &[Command]| {
            let mut decide = |context: &mut rs::Context<'_>| callback.decide(context);
            let step = explain.into_iter().fold(Step::new(commands), Step::with_explanation);
            let step = if handler.is_some() { step.with_handler(&mut decide) } else { step };
            match recorder.is_null() {
                true => Ok(sim.run(step, &mut next.events).map_err(Into::into)),
                false => {
                    handles::write(recorder, |own| own.run((handle, sim), step, &mut next.events))
                }
            }
        };
        let explanation = match commands.is_null() {
            true => take(&[]),
            false => handles::read(commands, |list| take(&list.0)),
        }?;
        callback.failure.map_or(Ok(()), Err)?;
        std::mem::swap(last, next);
        last.explanation = None;
        explanation.map(|explanation| last.explanation = explanation)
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
        step(sim, commands, null_mut(), (None, null_mut()), None)
    }

    /// Takes one step, with any of: a recorder, a handler that gets `user`, and the id of a task to
    /// explain. All but `sim` may be null. If the handler fails, the simulation and the recording are
    /// as they were. If the recording fails, the step is taken all the same, so that the game can go on.
    fn hl_sim_step_with(
        sim: *mut Sim,
        commands: *const Commands,
        recorder: *mut Recorder,
        handler: Handler,
        user: *mut c_void,
        explain: Option<&u64>,
    ) {
        step(sim, commands, recorder, (handler, user), explain.map(|&task| task.into()))
    }

    /// Gives the events of the latest step, in the order in which they happened.
    fn hl_sim_events(sim: *const Sim, events: Buffer<SimEvent>) {
        handles::read(sim, |sim| events.fill(sim.last.events.iter().map(SimEvent::new)))
    }

    /// Gives a line for a log about one of those events, such as why a command was refused. As for all
    /// text, the count includes the closing zero.
    fn hl_sim_event_text(sim: *const Sim, index: usize, text: Buffer<c_char>) {
        let beyond = || Failure::bad_argument("index", "the step had fewer events");
        handles::read(sim, |sim| text.print(sim.last.events.get(index).ok_or_else(beyond)?))
    }

    /// Gives the verdict on each unit of the task that the latest step explained: none if it did not act.
    fn hl_sim_verdicts(sim: *const Sim, verdicts: Buffer<Verdict>) {
        handles::read(sim, |sim| {
            let found = sim.last.explanation.as_ref().map_or(&[][..], Explanation::verdicts);
            verdicts.fill(found.iter().map(Verdict::new))
        })
    }

    /// Gives the tasks that are running or waiting, by id.
    fn hl_sim_tasks(sim: *const Sim, tasks: Buffer<TaskState>) {
        handles::read(sim, |Sim { sim, .. }| {
            let pose = |id| sim.task_shape(id).map(|shape| shape.pose());
            tasks.fill(sim.tasks().map(|task| TaskState::new(task, sim.tick(), pose(task.id()))))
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
