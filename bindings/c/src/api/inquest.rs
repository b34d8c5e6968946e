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

export! {
    /// Makes an inquest into a task that has yet to act.
    fn hl_inquest_create(task: u64, inquest: Out<*mut Inquest>) { inquest.create(Inquest::new(task.into())) }
    /// Frees an inquest.
    fn hl_inquest_destroy(inquest: *mut Inquest) { handles::destroy(inquest)? }
    /// Takes a step as hl_sim_run does, and notes what the task does in it. Give it each step until it is
    /// settled. A simulation that records cannot be followed: use a copy, from a snapshot.
    fn hl_inquest_step(
        inquest: Mut<Inquest>, sim: Mut<Sim>, commands: *const Commands,
        on_hit: Handler, on_blocker: Handler, user: *mut c_void,
    ) {
        if sim.is_recording()? {
            return Err(Failure::new(HL_STATUS_USAGE, "sim: it records, so follow a copy of it"));
        }
        let callback = Callback { on_hit, on_blocker, user, failure: None };
        sim.step(commands, callback, |sim, step, events| Ok(inquest.step(sim, step, events).map(|()| Ok(None))?))?
    }
    /// Says whether no further step can change a verdict. That can be some ticks after the task's end.
    fn hl_inquest_is_settled(inquest: Ref<Inquest>, is_settled: Out<Bool>) { is_settled.put(inquest.is_settled()) }
    /// Works out what an ended task would have hit, as if no more commands came after the latest step.
    fn hl_inquest_settle(inquest: Mut<Inquest>, sim: Ref<Sim>) { inquest.settle(&sim.sim) }
    /// Gives why the task ended, if it has.
    fn hl_inquest_end(inquest: Ref<Inquest>, reason: Out<EndReason>) { reason.put(inquest.end()) }
    /// Gives the corners of the way that a projectile has flown, for drawing.
    fn hl_inquest_path(inquest: Ref<Inquest>, points: Buffer<Vec2>) {
        points.fill(inquest.path().iter().map(|&point| point.into()))?
    }
    /// Gives the verdict on one unit, unless that was there in no tick in which the task acted.
    fn hl_inquest_verdict(inquest: Ref<Inquest>, unit: u64, verdict: Out<Opt<TaskVerdict>>) {
        verdict.put(inquest.verdict(unit.into()).as_ref().map(TaskVerdict::new))
    }
    /// Gives the verdict on every unit, by id.
    fn hl_inquest_verdicts(inquest: Ref<Inquest>, verdicts: Buffer<TaskVerdict>) {
        verdicts.fill(Vec::from_iter(inquest.verdicts()).iter().map(TaskVerdict::new))?
    }
}
