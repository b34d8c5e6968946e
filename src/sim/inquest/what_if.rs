//! A shot as it would have flown on, but for a wall, a unit or the end of its range.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::Cause;
use super::findings::{Findings, end_of};
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::sim::memory::Memory;
use crate::sim::tick::TaskTrace;
use crate::sim::waiting::Waiting;
use crate::sim::{Command, CommandKind, Context, Decision, EndReason, Event, Sim, TaskState};
use crate::world::{Reason, Verdict};

/// A what-if does without so many walls and units at most, and lasts so many ticks.
const MOST_ABSENT: usize = 32;
const MOST_TICKS: u64 = 1000;

/// A step that was really taken.
pub(super) struct RealTick<'a> {
    pub(super) task: TaskId,
    pub(super) before: &'a Sim,
    pub(super) commands: &'a [Command],
    pub(super) after: &'a Sim,
    pub(super) events: &'a [Event],
    pub(super) trace: Option<&'a TaskTrace>,
}

/// All of a simulation but its world, which a what-if takes from each real tick.
#[derive(Clone, Debug)]
struct Tasks(Vec<TaskState>, Waiting, Memory);

#[derive(Clone, Debug)]
pub(super) struct WhatIf {
    /// What is blamed for the units that it hits.
    pub(super) cause: Cause,
    /// The tick in which it parts from the real shot.
    pub(super) first_tick: u64,
    /// The walls that it passes, and the units that it spends no hit on, as it meets them.
    pub(super) absent: Vec<UnitId>,
    /// The walls that the real shot had met before. Without them it would not have come here.
    solid: Vec<UnitId>,
    /// `None` once it is over.
    tasks: Option<Box<Tasks>>,
    pub(super) findings: Findings,
}

impl WhatIf {
    pub(super) fn without(unit: UnitId, cause: Cause, solid: Vec<UnitId>, real: &RealTick) -> Self {
        Self {
            cause,
            absent: vec![unit],
            solid,
            findings: Findings::default(),
            ..Self::with_more_range(real)
        }
    }

    /// With twice the range and the duration.
    pub(super) fn with_more_range(real: &RealTick<'_>) -> Self {
        Self {
            cause: Cause::Range,
            first_tick: real.after.tick,
            absent: Vec::new(),
            solid: Vec::new(),
            tasks: Some(Tasks::of(real.before.clone())),
            findings: Findings { is_stretched: true, ..Findings::default() },
        }
    }

    pub(super) const fn is_over(&self) -> bool {
        self.tasks.is_none()
    }

    /// Plays a tick again for each further wall or unit that is in the way, without that.
    pub(super) fn play(&mut self, real: &RealTick<'_>) {
        let Some(tasks) = self.tasks.take() else { return };
        let (mut events, mut findings) = (Vec::new(), core::mem::take(&mut self.findings));
        loop {
            let (sim, trace) = self.attempt(real, &tasks, &mut events);
            let end = end_of(real.task, &sim, &events);
            let obstacle = trace.as_ref().and_then(|trace| self.obstacle(trace, end));
            findings.note(
                &sim,
                &events,
                trace.as_ref(),
                end.filter(|_| obstacle.is_none()),
                &self.absent,
            );
            if let Some(unit) = obstacle {
                self.absent.push(unit);
                continue;
            }
            let goes_on = sim.task(real.task).is_some() && sim.tick - self.first_tick < MOST_TICKS;
            (self.tasks, self.findings) = (goes_on.then(|| Tasks::of(sim)), findings);
            return;
        }
    }

    fn attempt(
        &self,
        real: &RealTick<'_>,
        tasks: &Tasks,
        events: &mut Vec<Event>,
    ) -> (Sim, Option<TaskTrace>) {
        let Tasks(running, waiting, memory) = tasks.clone();
        let mut sim = Sim { running, waiting, memory, ..real.before.clone() };
        let is_first = real.after.tick == self.first_tick;
        // The game may give the id to a new task, once the real one has ended.
        let is_heir =
            |own: &Command| matches!(own.kind(), CommandKind::Start { id, .. } if id == real.task);
        let commands: Vec<_> =
            real.commands.iter().filter(|own| is_first || !is_heir(own)).cloned().collect();
        let mut decide = |context: &mut Context<'_>| real.decision(context, &self.absent);
        let stretch = is_first && self.cause == Cause::Range;
        let trace =
            sim.play_what_if((&commands, &mut decide), events, real.task, &self.absent, stretch);
        (sim, trace)
    }

    /// The first wall or unit that cut this tick's flight short, if it is to do without that too.
    fn obstacle(&self, trace: &TaskTrace, end: Option<EndReason>) -> Option<UnitId> {
        let spent_on = trace.spent_on.filter(|_| end == Some(EndReason::MaxHits));
        let mut met = trace.walls.iter().map(|&(wall, _)| wall).chain(spent_on);
        let has_room = self.cause != Cause::Range && self.absent.len() < MOST_ABSENT;
        met.find(|unit| has_room && !self.solid.contains(unit))
    }
}

impl Tasks {
    fn of(sim: Sim) -> Box<Self> {
        Box::new(Self(sim.running, sim.waiting, sim.memory))
    }
}

impl RealTick<'_> {
    /// The game's handler cannot be asked about a hit that never was. What it really decided in
    /// this tick holds, and it accepts the rest.
    fn decision(&self, context: &mut Context<'_>, absent: &[UnitId]) -> Decision {
        let strike = *context.strike();
        let verdict = self.trace.and_then(|trace| trace.explanation.verdict(strike.unit));
        match verdict.and_then(Verdict::reason) {
            _ if absent.contains(&strike.unit) => Decision::Decline,
            _ if strike.task != self.task => Decision::Accept,
            Some(Reason::Dodged) => context.dodge(),
            Some(Reason::Declined) => Decision::Decline,
            _ if self.death_time(strike.unit).is_some_and(|time| time < strike.time()) => {
                Decision::Decline
            }
            _ => Decision::Accept,
        }
    }

    /// When another task's hit killed a unit.
    fn death_time(&self, unit: UnitId) -> Option<Fx> {
        let is_alive = |sim: &Sim| sim.world.find(unit).map(|slot| sim.world.get(slot).is_alive());
        (is_alive(self.before)? && !is_alive(self.after)?).then_some(())?;
        let is_own = |event: &&Event| matches!(event, Event::Hit(hit) if hit.unit == unit);
        let last = self.events.iter().rev().find(is_own)?;
        (last.task() != Some(self.task)).then(|| last.time())
    }
}
