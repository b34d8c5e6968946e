//! Taking a step. One function does, and the others are short ways to call it.

use alloc::vec::Vec;
use core::fmt;

use super::tick::TaskTrace;
use super::{Command, Context, Decision, Event, Sim, Snapshot, Strike};
use crate::error::Error;
use crate::id::TaskId;
use crate::world::{Explanation, World};

pub(crate) type Handler<'a> = &'a mut dyn FnMut(&mut Context<'_>) -> Decision;

/// One step's commands and options, for [`Sim::run`].
///
/// ```
/// use hitlock::{Command, Context, Query, Shape, Sim, Step, Task, TaskId, Unit, UnitId, fx};
///
/// let (nova, creep) = (TaskId::new(1), UnitId::new(1));
/// let commands = [
///     Command::spawn(creep, Unit::point()),
///     Command::start(nova, Task::new(Query::overlap(Shape::circle(fx!(3))?))),
/// ];
/// let mut dodge = |context: &mut Context<'_>| context.dodge();
/// let step = Step::new(&commands).with_handler(&mut dodge).with_explanation(nova);
/// let explanation = Sim::default().run(step, &mut Vec::new())?.unwrap();
/// assert_eq!(explanation.verdict(creep).unwrap().reason(), Some(hitlock::Reason::Dodged));
/// # Ok::<(), hitlock::Error>(())
/// ```
#[must_use = "give it to `Sim::run`"]
pub struct Step<'a> {
    pub(crate) commands: &'a [Command],
    /// Without one, every contact is accepted.
    pub(crate) handler: Option<Handler<'a>>,
    /// Whether the handler is a game's, which can fail, so that the state must be saved first.
    pub(crate) can_fail: bool,
    pub(crate) explained: Option<TaskId>,
}

impl<'a> Step<'a> {
    /// A step that applies these commands, and accepts every hit.
    pub const fn new(commands: &'a [Command]) -> Self {
        Self { commands, handler: None, can_fail: false, explained: None }
    }

    /// The handler gets a [`Context`] for each hit as it is about to land, and for each blocker
    /// that a projectile reaches. Since it may [fail](Context::fail), the step begins with a save.
    pub fn with_handler(self, handler: &'a mut impl FnMut(&mut Context<'_>) -> Decision) -> Self {
        Self { handler: Some(handler), can_fail: true, ..self }
    }

    /// The step also says why this task did or did not hit each unit. That changes no result.
    /// For a swept task, the verdicts place the units where they began the tick.
    pub const fn with_explanation(mut self, task: TaskId) -> Self {
        self.explained = Some(task);
        self
    }

    /// With a handler that never fails.
    pub(crate) fn decided_by(self, handler: Handler<'a>) -> Self {
        Self { handler: Some(handler), ..self }
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut step = f.debug_struct("Step");
        step.field("commands", &self.commands).field("explained", &self.explained);
        step.finish_non_exhaustive()
    }
}

impl Sim {
    /// Takes one step: applies the commands in order, moves the units, finds each task's contacts
    /// and delivers them by time, then task id, then the task's own order. It gives the
    /// [explanation](Step::with_explanation) that was asked for, if that task acted.
    ///
    /// `events` is cleared and filled in that order too, with the bumps of knockbacks after the
    /// commands'. Last, task by task, come the exits from auras and the ends that no contact
    /// caused: so a projectile's end by range can follow a later hit.
    ///
    /// # Errors
    /// If the handler [fails](Context::fail). The simulation is then as it was, and there are no events.
    pub fn run(
        &mut self,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<Explanation>, Error> {
        Ok(self.run_traced(step, events)?.map(|trace| trace.explanation))
    }

    /// [`run`](Self::run), with the explained task's strokes and burst.
    pub(crate) fn run_traced(
        &mut self,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<TaskTrace>, Error> {
        let mut before =
            step.can_fail.then(|| self.scratch.before.take().unwrap_or_else(Snapshot::empty));
        before.iter_mut().for_each(|before| self.save(before));
        let Step { commands, handler, explained, .. } = step;
        let outcome = self.play_tick(commands, events, handler, explained);
        if let Some(before) = before {
            if outcome.is_err() {
                self.restore(&before);
                events.clear();
            }
            self.scratch.before = Some(before);
        }
        outcome
    }

    /// [Runs](Self::run) a step in which every hit lands.
    pub fn step(&mut self, commands: &[Command], events: &mut Vec<Event>) {
        _ = self.run(Step::new(commands), events);
    }

    /// [Runs](Self::run) a step with a handler that sees each hit as it is about to land, and
    /// decides on it. It sees the world with the units moved, and with the deaths so far.
    pub fn step_with(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&Strike, &World) -> Decision,
    ) {
        _ = self.run(Step::new(commands).decided_by(&mut of_hits(handler)), events);
    }

    /// [`step_with`](Self::step_with), with the [explanation](Step::with_explanation) of one task.
    pub fn step_explained(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&Strike, &World) -> Decision,
        task: TaskId,
    ) -> Option<Explanation> {
        let step = Step::new(commands).with_explanation(task);
        self.run(step.decided_by(&mut of_hits(handler)), events).ok().flatten()
    }

    /// [Runs](Self::run) a step with a [handler that gets a context](Step::with_handler).
    ///
    /// # Errors
    /// If the handler fails.
    pub fn step_with_context(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        mut handler: impl FnMut(&mut Context<'_>) -> Decision,
    ) -> Result<(), Error> {
        self.run(Step::new(commands).with_handler(&mut handler), events).map(drop)
    }
}

/// A handler of hits alone, as one that gets a context.
pub(crate) fn of_hits(
    mut handler: impl FnMut(&Strike, &World) -> Decision,
) -> impl FnMut(&mut Context<'_>) -> Decision {
    move |context| match context.is_blocker() {
        true => Decision::Accept,
        false => handler(context.strike(), context.world()),
    }
}
