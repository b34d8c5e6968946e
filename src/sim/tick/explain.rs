//! Watching one task through a tick, to say why it hit or missed each unit. It changes no result.

use alloc::vec::Vec;

use super::combat::Combat;
use super::deliver::Miss;
use super::queue::{ALL_FOR_REASONS, Due, Pending};
use super::search::ContactSearch;
use super::trace::{Piece, TaskTrace, nearest_of, samples};
use super::turn::Status;
use super::{TASKS_A_SHARE, Tick};
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::PlacedShape;
use crate::sim::step::Handler;
use crate::sim::stroke::{Body, ContactRule, Stroke};
use crate::sim::{Cause, Command, Event, Sim, TaskState};
use crate::world::{Explanation, Faction, Hits, Motion, Order, Plan, Reason, Slot, Stage, Verdict};

#[derive(Debug)]
pub(super) struct Tracer {
    task: Option<TaskId>,
    /// Its index, once it acts.
    index: Option<usize>,
    log: Option<Log>,
}

/// What the task has done so far.
#[derive(Debug)]
struct Log {
    state: TaskState,
    faction: Option<Faction>,
    /// One, and one more after each bounce.
    strokes: Vec<(Stroke, Explanation)>,
    burst: Option<Explanation>,
    landed: Vec<(UnitId, Option<Contact>)>,
    spent_on: Option<UnitId>,
    /// Those that stopped or turned it.
    walls: Vec<UnitId>,
}

impl Tracer {
    pub(super) const fn new(task: Option<TaskId>) -> Self {
        Self { task, index: None, log: None }
    }

    pub(super) const fn has_task(&self) -> bool {
        self.task.is_some()
    }

    #[inline]
    pub(super) fn is_on(&self, index: usize) -> bool {
        self.index == Some(index)
    }

    fn log(&mut self, index: usize) -> Option<&mut Log> {
        self.log.as_mut().filter(|_| self.index == Some(index))
    }

    pub(super) fn burst(&mut self, index: usize, explain: impl FnOnce() -> Option<Explanation>) {
        if let Some(log) = self.log(index) {
            log.burst = explain();
        }
    }

    pub(super) fn burst_outcome(&mut self, index: usize, unit: UnitId, outcome: Result<(), Miss>) {
        if let Err((stage, reason)) = outcome
            && let Some(burst) = self.log(index).and_then(|log| log.burst.as_mut())
            && let Some(verdict) = verdict_on(burst, unit)
        {
            verdict.reject(stage, reason);
        }
    }
}

fn verdict_on(explanation: &mut Explanation, unit: UnitId) -> Option<&mut Verdict> {
    let index = explanation.verdicts.binary_search_by_key(&unit, Verdict::unit).ok()?;
    explanation.verdicts.get_mut(index)
}

/// Takes each of the other verdicts that got further, or that missed the shape by less.
fn keep_furthest(explanation: &mut Explanation, other: &Explanation) {
    for (own, other) in explanation.verdicts.iter_mut().zip(&other.verdicts) {
        let is_nearer =
            own.stage == other.stage && own.stage <= Stage::Narrow && other.gap < own.gap;
        let is_reached_later = own.reason == Some(Reason::Blocked) && other.stage == Stage::Task;
        if other.stage > own.stage || is_nearer && other.gap.is_some() || is_reached_later {
            own.clone_from(other);
        }
    }
}

impl Combat<'_> {
    pub(super) fn trace_first_stroke(&mut self) {
        let Some(id) = self.tracer.task else { return };
        let index = self.tasks.binary_search_by_key(&id, |state| state.id).ok();
        let Some(index) = index.filter(|&index| self.scratch.turns[index].status == Status::Acting)
        else {
            return;
        };
        let turn = &self.scratch.turns[index];
        self.tracer.log = Some(Log {
            state: self.tasks[index].clone(),
            faction: turn.faction,
            strokes: [(turn.stroke, self.search(index).explain())].into(),
            burst: None,
            landed: Vec::new(),
            spent_on: None,
            walls: Vec::new(),
        });
        self.tracer.index = Some(index);
        self.search_again(index, None, ALL_FOR_REASONS);
        // Its first contact may now be an earlier one.
        self.scratch.queues.first_due.retain(|due| due.index() != index);
        self.scratch.queues.first_due.push(Due::new(Fx::ZERO, index));
    }

    /// After a bounce, gives a task the contacts of its new stroke in place of the old.
    pub(super) fn search_next_stroke(&mut self, index: usize) {
        if !self.tracer.is_on(index) {
            return self.search_again(
                index,
                None,
                super::search::first_room(&self.tasks[index], false),
            );
        }
        let (queue, stroke) = (self.scratch.turns[index].queue, self.scratch.turns[index].stroke);
        for next in queue.next..queue.end {
            let pending = self.scratch.queues.buffer(&queue).get(next);
            if pending.role == super::queue::Role::Hit {
                self.trace_outcome(index, &pending, Err((Stage::Task, Reason::Blocked)));
            }
        }
        let explanation = self.search(index).explain();
        if let Some(log) = self.tracer.log(index) {
            log.strokes.push((stroke, explanation));
        }
        self.search_again(index, None, ALL_FOR_REASONS);
    }

    pub(super) fn trace_blocker(&mut self, index: usize, blocker: UnitId) {
        if let Some(log) = self.tracer.log(index) {
            log.walls.push(blocker);
        }
    }

    #[inline]
    pub(super) fn trace_outcome(
        &mut self,
        index: usize,
        pending: &Pending,
        outcome: Result<(), Miss>,
    ) {
        if !self.tracer.is_on(index) {
            return;
        }
        let (unit, time) = (self.world.get(pending.slot).id(), pending.time());
        let hider = matches!(outcome, Err((_, Reason::Occluded))).then(|| {
            let moment = self.world.at(self.motions, time);
            let wall = self.sight(index, time).hidden_by(
                moment,
                pending.slot,
                moment.position(pending.slot),
            );
            wall.map(|wall| self.world.get(wall).id())
        });
        let Some(log) = self.tracer.log(index) else { return };
        if matches!(outcome, Ok(()) | Err((_, Reason::Shielded))) {
            log.spent_on = Some(unit);
        }
        let Err((stage, reason)) = outcome else {
            return log.landed.push((unit, pending.timed_contact()));
        };
        let wall = log.walls.last().filter(|&&wall| reason == Reason::Blocked && wall != unit);
        if let Some(verdict) = log.strokes.last_mut().and_then(|(_, all)| verdict_on(all, unit)) {
            verdict.reject(stage, reason);
            verdict.blocker = hider.flatten().or(wall.copied());
        }
    }

    /// Once the turns are over.
    pub(super) fn into_trace(mut self) -> Option<TaskTrace> {
        let mut log = self.tracer.log.take()?;
        let pieces = self.pieces(&log);
        for (place, (piece, (stroke, all))) in pieces.iter().zip(&mut log.strokes).enumerate() {
            let is_whole = piece.start() == stroke.pose.position()
                && piece.travel == all.motion.unwrap_or_default()
                && (piece.stop == Fx::ONE || log.state.flight.is_some());
            if !is_whole {
                self.cut_short(&log.state, piece, all, log.walls.get(place).copied());
            }
        }
        let walls = self.walls_met(&log);
        let Log { state, faction, strokes, burst, landed, spent_on, .. } = log;
        let mut all = strokes.into_iter().map(|(_, explanation)| explanation);
        let mut explanation = all.next()?;
        all.for_each(|later| keep_furthest(&mut explanation, &later));
        for (unit, contact) in landed.into_iter().rev() {
            if let Some(verdict) = verdict_on(&mut explanation, unit) {
                (verdict.stage, verdict.reason, verdict.blocker) = (Stage::Hit, None, None);
                verdict.contact = contact;
            }
        }
        burst.iter().for_each(|burst| keep_furthest(&mut explanation, burst));
        Some(TaskTrace { state, faction, explanation, pieces, burst, walls, spent_on })
    }

    /// As much of each stroke as was done.
    fn pieces(&self, Log { state, strokes, .. }: &Log) -> Vec<Piece> {
        let index = self.tracer.index.filter(|&index| !self.scratch.has_ended[index]);
        let running = index.map(|index| &self.tasks[index]);
        let end = self.events.iter().rev().find_map(|event| match *event {
            Event::End { task, time, position, .. } if task == state.id => Some((time, position)),
            _ => None,
        });
        let (time, position) =
            running.map(|own| (Fx::ONE, own.position())).or(end).unwrap_or_default();
        let starts = strokes.iter().skip(1).map(|(stroke, _)| Some(stroke.pose.position()));
        let piece = |(&(stroke, _), end): (&(Stroke, Explanation), Option<Vec2>)| {
            end.map_or_else(|| Piece::until(stroke, time), |end| Piece::flown(stroke, end))
        };
        strokes.iter().zip(starts.chain([position])).map(piece).collect()
    }

    fn walls_met(&self, Log { state, walls, .. }: &Log) -> Vec<(UnitId, Cause)> {
        let is_bounce = |event: &&Event| matches!(event, Event::Bounce(it) if it.task == state.id);
        let bounces = self.events.iter().filter(is_bounce).count();
        let cause = |place| match place < bounces {
            true => Cause::Bounced,
            false if state.turns_back() => Cause::TurnedBack,
            false => Cause::Blocked,
        };
        walls.iter().enumerate().map(|(place, &wall)| (wall, cause(place))).collect()
    }

    /// Measures the gaps of a stroke that was cut short again, along the piece that was done.
    fn cut_short(
        &self,
        state: &TaskState,
        piece: &Piece,
        all: &mut Explanation,
        wall: Option<UnitId>,
    ) {
        let (world, motions) = (&*self.world, self.motions);
        let shape = state.shape_along(piece, world, self.number);
        all.motion = all.motion.map(|_| piece.travel);
        for (verdict, slot) in all.verdicts.iter_mut().zip(world.slots_by_id()) {
            let body = state.body_along(piece, world, motions, slot);
            let gap = piece.nearest(world, &shape, body).map(|(gap, _)| gap);
            verdict.cut_short(gap, wall, world.tolerance);
        }
    }
}

impl Sim {
    /// Takes a step whose units move as ever, but in which the `absent` ones stop and hide nothing.
    /// With `stretch`, the traced task has twice its range and its duration from now on.
    pub(in crate::sim) fn play_what_if(
        &mut self,
        (commands, handler): (&[Command], Handler<'_>),
        events: &mut Vec<Event>,
        traced: TaskId,
        absent: &[UnitId],
        stretch: bool,
    ) -> Option<TaskTrace> {
        Tick::new(self, events).plan(commands, false);
        for &unit in absent {
            self.world.find(unit).into_iter().for_each(|slot| self.world.kill(slot));
        }
        if let Some(state) = self.running.iter_mut().find(|state| stretch && state.id == traced) {
            let mut task = state.task().clone();
            let more = task.range.map_or(Fx::ZERO, |range| range.min(Fx::LIMIT - range));
            task.range = task.range.map(|range| range + more);
            task.duration_ticks = task.duration_ticks.map(|ticks| ticks.saturating_mul(2));
            state.set_task(task);
            if let Some(flight) = &mut state.flight {
                flight.range_left = flight.range_left.map(|left| left + more);
            }
        }
        self.world.advance(&self.scratch.moves.motions);
        self.scratch.moves.crowd.renew_gaits(&mut self.gaits);
        Combat::of(self, events, None, Some(traced)).find_contacts(TASKS_A_SHARE);
        let trace = self.fight(events, Some(handler), Some(traced));
        self.close_tick(events);
        trace.ok()?
    }
}

impl ContactSearch<'_> {
    /// The verdicts of one stroke, before any is delivered.
    fn explain(&self) -> Explanation {
        let (world, query, task_shape) =
            (self.view.world, &self.state.task().query, &self.task_shape);
        let (sizing, is_swept) =
            (query.target_radius.sizing(), task_shape.rule != ContactRule::Resting);
        let motions: Vec<Vec2> = world.slots().map(|slot| self.body(slot, sizing).motion).collect();
        let moment = if is_swept { world.during(&motions) } else { world.now() };
        let motion =
            Motion { by: task_shape.stroke.motion, moving_targets: true, skip_separating: false };
        let cast = self.cast(is_swept.then_some(motion));
        let (mut explanation, mut hits) = (Plan::Cast(cast).explain(moment), Hits::new());
        hits.begin(Order::Id, None);
        cast.run(moment, &mut hits, |count| explanation.visited += count);
        explanation.require_depth(world, query.min_depth);
        let cut = self.turn.leg.filter(|leg| is_swept && leg.is_cut());
        explanation.motion = cut.map(|leg| leg.travel).or(explanation.motion);
        let samples = samples(task_shape, self.turn.leg.map_or(Fx::ONE, |leg| leg.stop));
        for (verdict, slot) in explanation.verdicts.iter_mut().zip(world.slots_by_id()) {
            let body = self.body(slot, sizing);
            if !samples.is_empty() {
                self.amend_changing(verdict, body, &samples, cast.filter.rejects(world, slot));
            } else if let Some(leg) = cut {
                let relative = leg.travel - leg.share_of(body.motion);
                let pairs = body.pairs(world, &task_shape.placed);
                verdict.gap = pairs.filter_map(|pair| pair.closest_approach(relative)).min();
            }
            self.amend(verdict, slot);
        }
        explanation
    }

    /// Makes a verdict agree with the task's own test.
    fn amend(&self, verdict: &mut Verdict, slot: Slot) {
        let is_swept = self.task_shape.rule != ContactRule::Resting;
        if is_swept && verdict.contact.is_some()
            || matches!(self.task_shape.rule, ContactRule::Changing(_))
        {
            verdict.contact = self.contact(slot, self.state.task().query.target_radius.sizing());
        }
        if verdict.is_hit() && is_swept && verdict.contact.is_none() {
            verdict.reject(Stage::Narrow, Reason::TooFar);
        } else if verdict.is_hit() && !self.state.is_pulsing(self.view.tick) {
            verdict.reject(Stage::Task, Reason::BetweenPulses);
        }
    }

    fn amend_changing(
        &self,
        verdict: &mut Verdict,
        body: Body,
        samples: &[(Fx, PlacedShape)],
        filtered: Option<Reason>,
    ) {
        let world = self.view.world;
        verdict.gap = nearest_of(world, body, samples).map(|(gap, _)| gap);
        let is_near = verdict.stage > Stage::Broad || verdict.gap <= Some(self.task_shape.disc().1);
        let is_touched = self.contact(body.slot, body.sizing).is_some();
        let outside = verdict.reason.filter(|_| verdict.stage != Stage::Filter);
        let outside = outside.unwrap_or(Reason::OutsideShape);
        (verdict.stage, verdict.reason) = match filtered {
            _ if !is_near && !is_touched => (Stage::Broad, Some(outside)),
            Some(reason) => (Stage::Filter, Some(reason)),
            None if is_touched => (Stage::Hit, None),
            None => (Stage::Narrow, Some(outside)),
        };
        if is_touched {
            verdict.gap = verdict.gap.map(|gap| gap.min(world.tolerance));
        }
    }
}
