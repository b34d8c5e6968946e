//! The verdict on a task's whole life.

use std::ffi::c_void;

pub use hitlock::Inquest;

use super::commands::Commands;
use super::sim::Sim;
use crate::handler::{Callback, Handler};
use crate::handles;
use crate::results::TaskVerdict;
use crate::status::{Failure, HL_STATUS_USAGE};
use crate::values::{Bool, Opt, Vec2};
use crate::words::EndReason;

export!(
    /// Makes an inquest into a task that has yet to act.
    fn hl_inquest_create(task: u64, inquest: Out<*mut Inquest>) {
        handles::create(Inquest::new(task.into()), &inquest)
    }

    /// Frees an inquest.
    fn hl_inquest_destroy(inquest: *mut Inquest) {
        handles::destroy(inquest)
    }

    /// Takes a step as hl_sim_run does, and notes what the task does in it. Give it each step until it is
    /// settled. A simulation that records cannot be followed: use a copy, from a snapshot.
    fn hl_inquest_step(
        inquest: *mut Inquest,
        sim: *mut Sim,
        commands: *const Commands,
        on_hit: Handler,
        on_blocker: Handler,
        user: *mut c_void,
    ) {
        let callback = Callback { on_hit, on_blocker, user, failure: None };
        handles::write(sim, |own| {
            if own.is_recording()? {
                return Err(Failure::new(
                    HL_STATUS_USAGE,
                    "sim: it records, so follow a copy of it",
                ));
            }
            own.step(commands, callback, |sim, step, events| {
                handles::write(inquest, |it| Ok(it.step(sim, step, events).map(|()| Ok(None))?))
            })
        })
    }

    /// Says whether no further step can change a verdict. That can be some ticks after the task's end.
    fn hl_inquest_is_settled(inquest: *const Inquest, is_settled: Out<Bool>) {
        handles::read(inquest, |own| is_settled.put(own.is_settled().into()))
    }

    /// Works out what an ended task would have hit, as if no more commands came after the latest step.
    fn hl_inquest_settle(inquest: *mut Inquest, sim: *const Sim) {
        handles::read(sim, |sim| handles::edit(inquest, |own| own.settle(&sim.sim)))
    }

    /// Gives why the task ended, if it has.
    fn hl_inquest_end(inquest: *const Inquest, reason: Out<EndReason>) {
        handles::read(inquest, |own| reason.put(own.end().into()))
    }

    /// Gives the corners of the way that a projectile has flown, for drawing.
    fn hl_inquest_path(inquest: *const Inquest, points: Buffer<Vec2>) {
        handles::read(inquest, |own| points.fill(own.path().iter().map(|&point| point.into())))
    }

    /// Gives the verdict on one unit, unless that was there in no tick in which the task acted.
    fn hl_inquest_verdict(inquest: *const Inquest, unit: u64, verdict: Out<Opt<TaskVerdict>>) {
        let found = handles::read(inquest, |own| Ok(own.verdict(unit.into())))?;
        verdict.put(found.as_ref().map(TaskVerdict::new).into())
    }

    /// Gives the verdict on every unit, by id.
    fn hl_inquest_verdicts(inquest: *const Inquest, verdicts: Buffer<TaskVerdict>) {
        let found = handles::read(inquest, |own| Ok(Vec::from_iter(own.verdicts())))?;
        verdicts.fill(found.iter().map(TaskVerdict::new))
    }
);
