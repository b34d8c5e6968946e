//! Why a task hit or missed each unit, over its whole life.
//!
//! The task is traced tick by tick. Wherever something cuts its flight short, a copy flies on
//! without that, among the units as they really move. What the copy hits is blamed on that thing.

mod cause;
mod findings;
mod verdict;
mod what_if;

use alloc::vec::Vec;

use self::findings::Findings;
pub use self::verdict::{Cause, TaskVerdict};
use self::what_if::{RealTick, WhatIf};
use super::tick::TaskTrace;
use super::{Command, EndReason, Event, Sim, Step};
use crate::error::{Error, require};
use crate::id::{TaskId, UnitId};
use crate::math::Vec2;

/// Only so many of the walls that a shot meets can be blamed.
const MOST_WALLS: usize = 16;

/// Follows one task through its life, to say why it missed a unit: a wall, its range, bad aim.
///
/// It is for debuggers and for players' questions, and changes no result. Each step that it takes
/// copies the state, and looks at every unit.
///
/// ```
/// use hitlock::{Cause, Command, Inquest, Query, Shape, Sim, Step, Task, TaskId, Unit, UnitId};
/// use hitlock::{fx, vec2};
///
/// let (bolt, creep) = (TaskId::new(1), UnitId::new(1));
/// let shot = Task::new(Query::overlap(Shape::point())).with_velocity(vec2!(4, 0)).with_range(fx!(8));
/// let commands =
///     [Command::spawn(creep, Unit::circle(fx!(1))?.at(vec2!(11, 0))), Command::start(bolt, shot)];
/// let (mut sim, mut inquest, mut events) = (Sim::default(), Inquest::new(bolt), Vec::new());
/// inquest.step(&mut sim, Step::new(&commands), &mut events)?;
/// while !inquest.is_settled() {
///     inquest.step(&mut sim, Step::new(&[]), &mut events)?;
/// }
/// let verdict = inquest.verdict(creep).unwrap();
/// assert_eq!((verdict.cause(), verdict.gap()), (Some(Cause::Range), Some(fx!(2))));
/// assert_eq!(verdict.would_hit_tick(), Some(3));
/// # Ok::<(), hitlock::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inquest {
    task: TaskId,
    /// Of the last step.
    tick: Option<u64>,
    real: Findings,
    is_over: bool,
    end: Option<EndReason>,
    path: Vec<Vec2>,
    /// Those that it has met.
    walls: Vec<UnitId>,
    what_ifs: Vec<WhatIf>,
}

impl Inquest {
    /// Of a task that has yet to act. If it has begun, the verdicts are of the rest of its life.
    pub fn new(task: TaskId) -> Self {
        let (path, walls, what_ifs) = Default::default();
        let real = Findings::default();
        Self { task, tick: None, real, is_over: false, end: None, path, walls, what_ifs }
    }

    /// Takes a step as [`Sim::run`] does, and notes what the task does in it. Give it each step
    /// until it [is settled](Self::is_settled), which can be some ticks after the task has ended.
    ///
    /// # Errors
    /// If the handler fails, or the simulation is not at the tick where this left it. Nothing has
    /// changed then. To roll back, keep a clone of the inquest with the snapshot.
    pub fn step(
        &mut self,
        sim: &mut Sim,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        self.follow(sim, step.commands, events, |sim, events, explained| {
            sim.run_traced(Step { explained, ..step }, events)
        })
    }

    /// [`step`](Self::step), for any way to `play` the commands that can trace a task.
    pub(crate) fn follow(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
        play: impl FnOnce(&mut Sim, &mut Vec<Event>, Option<TaskId>) -> Result<Option<TaskTrace>, Error>,
    ) -> Result<(), Error> {
        let why = "an inquest needs each tick in turn, and the simulation is at another";
        require(self.tick.is_none_or(|tick| tick == sim.tick), "tick", why)?;
        let before = (!self.is_settled()).then(|| sim.clone());
        let trace = play(sim, events, (!self.is_over).then_some(self.task))?;
        self.tick = Some(sim.tick);
        if let Some(before) = before {
            let (task, trace) = (self.task, trace.as_ref());
            let real = RealTick { task, before: &before, commands, after: sim, events, trace };
            self.note(&real);
            self.what_ifs.iter_mut().for_each(|what_if| what_if.play(&real));
        }
        Ok(())
    }

    fn note(&mut self, real: &RealTick<'_>) {
        if self.is_over {
            return;
        }
        self.end = findings::end_of(self.task, real.after, real.events);
        self.is_over = self.end.is_some();
        self.real.note(real.after, real.events, real.trace, self.end, &[]);
        let Some(trace) = real.trace.filter(|trace| trace.is_of_projectile()) else { return };
        for corner in trace.pieces.iter().flat_map(|piece| [piece.start(), piece.end()]) {
            if self.path.last() != Some(&corner) {
                self.path.push(corner);
            }
        }
        for &(wall, cause) in &trace.walls {
            if !self.walls.contains(&wall) && self.walls.len() < MOST_WALLS {
                self.what_ifs.push(WhatIf::without(wall, cause, self.walls.clone(), real));
                self.walls.push(wall);
            }
        }
        if let (Some(EndReason::MaxHits), Some(unit)) = (self.end, trace.spent_on) {
            self.what_ifs.push(WhatIf::without(unit, Cause::UsedUp, self.walls.clone(), real));
        }
        let has_run_out = matches!(self.end, Some(EndReason::Range | EndReason::Duration));
        if has_run_out && !trace.is_returning() || trace.has_turned_at_its_range(real.after) {
            self.what_ifs.push(WhatIf::with_more_range(real));
        }
    }

    /// Whether no further step can change a verdict.
    pub fn is_settled(&self) -> bool {
        self.is_over && self.what_ifs.iter().all(WhatIf::is_over)
    }

    /// Works out what the task would have hit, as if no more commands came, for when the real
    /// steps are not to be had. `sim` is the simulation after the last step, and does not change.
    /// A task that is still running is not played on.
    pub fn settle(&mut self, sim: &Sim) {
        let (mut after, events) = (sim.clone(), &mut Vec::new());
        while !self.what_ifs.iter().all(WhatIf::is_over) {
            let (task, before) = (self.task, &after.clone());
            after.step(&[], events);
            let real = RealTick { task, before, commands: &[], after: &after, events, trace: None };
            self.what_ifs.iter_mut().for_each(|what_if| what_if.play(&real));
        }
    }

    /// The task.
    pub const fn task(&self) -> TaskId {
        self.task
    }

    /// The first and the last tick in which it has acted.
    pub const fn ticks(&self) -> Option<(u64, u64)> {
        self.real.ticks
    }

    /// Why it ended, if it has.
    pub const fn end(&self) -> Option<EndReason> {
        self.end
    }

    /// The corners of the way that a projectile has flown, for drawing.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }

    /// The verdict on one unit. `None` if that was there in no tick in which the task acted.
    pub fn verdict(&self, unit: UnitId) -> Option<TaskVerdict> {
        cause::verdict_on(unit, &self.real, &self.what_ifs)
    }

    /// The verdict on every unit, by id.
    pub fn verdicts(&self) -> impl Iterator<Item = TaskVerdict> {
        self.real.units.keys().filter_map(|&unit| self.verdict(unit))
    }
}
