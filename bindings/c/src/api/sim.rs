//! Simulations and their steps.

use std::ffi::{c_char, c_void};

use hitlock as rs;
use rs::{Command, Event, Explanation, Step, TaskId};

use super::commands::Commands;
use super::recorder::{Recorder, with_sim_recorder};
use super::world::{self, World};
use crate::handler::{Callback, Handler};
use crate::handles::{self, Object};
use crate::pointers::{Buffer, Out, optional};
use crate::results::{SimEvent, TaskState, Verdict};
use crate::status::{Failure, HL_STATUS_BAD_ARGUMENT, HL_STATUS_USAGE, Result, Status, guard};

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

impl Sim {
    fn step(
        &mut self,
        commands: &[Command],
        (handle, recorder): (*mut Sim, *mut Recorder),
        mut callback: Callback,
        explain: Option<TaskId>,
    ) -> Result {
        let (Self { sim, last, next }, has_handler) = (self, callback.handler.is_some());
        let mut decide = |context: &mut rs::Context<'_>| callback.decide(context);
        let step = explain.into_iter().fold(Step::new(commands), Step::with_explanation);
        let step = if has_handler { step.with_handler(&mut decide) } else { step };
        let explanation: Result<_> = if recorder.is_null() {
            sim.run(step, &mut next.events).map_err(Into::into)
        } else {
            with_sim_recorder!(recorder, handle, |recorder| Ok(recorder.run(
                sim,
                step,
                &mut next.events
            )))
            // `HL_STATUS_USAGE` would say that the step was taken.
            .map_err(|mut failure| {
                if failure.status == HL_STATUS_USAGE {
                    failure.status = HL_STATUS_BAD_ARGUMENT;
                }
                failure
            })?
            .map_err(Into::into)
        };
        callback.failure.map_or(Ok(()), Err)?;
        std::mem::swap(last, next);
        last.explanation = None;
        last.explanation = explanation?;
        Ok(())
    }
}

/// Makes a simulation at tick 0, of a copy of a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_create(world: *const World, sim: *mut *mut Sim) -> Status {
    guard(|| {
        let out = Out::new("sim", sim)?;
        handles::create(world::read(world, |world| Ok(rs::Sim::new(world.clone()).into()))?, &out)
    })
}

/// Frees a simulation.
#[unsafe(no_mangle)]
pub extern "C" fn hl_sim_destroy(sim: *mut Sim) -> Status {
    guard(|| handles::destroy(sim))
}

/// A simulation's world, for queries. It lasts as long as the simulation. Only commands change it.
#[unsafe(no_mangle)]
pub extern "C" fn hl_sim_world(sim: *const Sim) -> *const World {
    sim.cast()
}

/// Takes one step: applies the commands, which may be null, moves the units and runs the tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_step(sim: *mut Sim, commands: *const Commands) -> Status {
    let (recorder, user) = (std::ptr::null_mut(), std::ptr::null_mut());
    hl_sim_step_with(sim, commands, recorder, None, user, std::ptr::null())
}

/// Takes one step, with any of: a recorder, a handler that gets `user`, and the id of a task to
/// explain. All but `sim` may be null. If the handler fails, the simulation and the recording are
/// as they were. If the recording fails, the step is taken all the same, so that the game can go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_step_with(
    sim: *mut Sim,
    commands: *const Commands,
    recorder: *mut Recorder,
    handler: Handler,
    user: *mut c_void,
    explain: *const u64,
) -> Status {
    guard(|| {
        let explain = optional("explain", explain)?.map(|&task| task.into());
        let callback = Callback { handler, user, failure: None };
        let handles = (sim, recorder);
        handles::write(sim, |sim| match commands.is_null() {
            true => sim.step(&[], handles, callback, explain),
            false => handles::read(commands, |list| sim.step(&list.0, handles, callback, explain)),
        })
    })
}

/// Gives the events of the latest step, in the order in which they happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_events(
    sim: *const Sim,
    events: *mut SimEvent,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("events", events, capacity, count)?;
        handles::read(sim, |sim| out.fill(sim.last.events.iter().map(Into::into)))
    })
}

/// Gives a line for a log about one of those events, such as why a command was refused. As for all
/// text, the count includes the closing zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_event_text(
    sim: *const Sim,
    index: usize,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("text", text, capacity, count)?;
        let beyond = || Failure::bad_argument("index", "the step had fewer events");
        handles::read(sim, |sim| out.print(sim.last.events.get(index).ok_or_else(beyond)?))
    })
}

/// Gives the verdict on each unit of the task that the latest step explained: none if it did not act.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_verdicts(
    sim: *const Sim,
    verdicts: *mut Verdict,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("verdicts", verdicts, capacity, count)?;
        handles::read(sim, |sim| {
            let verdicts = sim.last.explanation.as_ref().map_or(&[][..], Explanation::verdicts);
            out.fill(verdicts.iter().map(Into::into))
        })
    })
}

/// Gives the tasks that are running or waiting, by id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_tasks(
    sim: *const Sim,
    tasks: *mut TaskState,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("tasks", tasks, capacity, count)?;
        handles::read(sim, |Sim { sim, .. }| {
            out.fill(sim.tasks().map(|task| TaskState::new(sim, task)))
        })
    })
}

/// Gives the number of steps taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_tick(sim: *const Sim, tick: *mut u64) -> Status {
    guard(|| handles::read(sim, |sim| Out::new("tick", tick)?.put(sim.sim.tick())))
}

/// Gives a checksum of the whole state, for peers to compare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_checksum(sim: *const Sim, checksum: *mut u64) -> Status {
    guard(|| handles::read(sim, |sim| Out::new("checksum", checksum)?.put(sim.sim.checksum())))
}
