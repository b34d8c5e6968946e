//! Watching one task through a tick, to say why it hit or missed each unit. It changes no result.

use alloc::vec::Vec;

use super::Tick;
use super::deliver::Miss;
use super::queue::{ALL_FOR_REASONS, Pending};
use super::search::ContactSearch;
use super::turn::Status;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::PlacedShape;
use crate::sim::stroke::{Body, ContactRule, Stroke};
use crate::world::{Explanation, Hits, Motion, Order, Plan, Reason, Slot, Stage, Verdict};

/// The times at which the gap of a shape that spins or grows is measured, less one.
const SAMPLES: i32 = 64;

/// All that one task did in a tick.
#[derive(Clone, Debug)]
pub(crate) struct TaskTrace {
    /// Its shape and motion are those of the first stroke. Each verdict is the one that got
    /// furthest, of all strokes and the burst.
    pub(crate) explanation: Explanation,
    /// One, and one more after each bounce.
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) burst: Option<Explanation>,
}

#[derive(Debug)]
pub(super) struct Tracer {
    task: Option<TaskId>,
    /// Its index, once it acts.
    index: Option<usize>,
    trace: Option<TaskTrace>,
    landed: Vec<(UnitId, Option<Contact>)>,
    /// The last wall that stopped or turned it.
    blocker: Option<UnitId>,
}

impl Tracer {
    pub(super) const fn new(task: Option<TaskId>) -> Self {
        Self { task, index: None, trace: None, landed: Vec::new(), blocker: None }
    }

    #[inline]
    pub(super) fn is_on(&self, index: usize) -> bool {
        self.index == Some(index)
    }

    fn trace(&mut self, index: usize) -> Option<&mut TaskTrace> {
        self.trace.as_mut().filter(|_| self.index == Some(index))
    }

    pub(super) fn burst(&mut self, index: usize, explain: impl FnOnce() -> Option<Explanation>) {
        if let Some(trace) = self.trace(index) {
            trace.burst = explain();
        }
    }

    pub(super) fn burst_outcome(&mut self, index: usize, unit: UnitId, outcome: Result<(), Miss>) {
        if let Err((stage, reason)) = outcome
            && let Some(burst) = self.trace(index).and_then(|trace| trace.burst.as_mut())
            && let Some(verdict) = verdict_on(burst, unit)
        {
            verdict.reject(stage, reason);
        }
    }

    pub(super) fn into_trace(self) -> Option<TaskTrace> {
        let mut trace = self.trace?;
        for (unit, contact) in self.landed.into_iter().rev() {
            if let Some(verdict) = verdict_on(&mut trace.explanation, unit) {
                (verdict.stage, verdict.reason, verdict.blocker) = (Stage::Hit, None, None);
                verdict.contact = contact;
            }
        }
        if let Some(burst) = &trace.burst {
            keep_furthest(&mut trace.explanation, burst);
        }
        Some(trace)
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
        if other.stage > own.stage || is_nearer && other.gap.is_some() {
            own.clone_from(other);
        }
    }
}

impl Tick<'_> {
    pub(super) fn trace_first_stroke(&mut self) {
        let Some(id) = self.tracer.task else { return };
        let index = self.tasks.binary_search_by_key(&id, |state| state.id).ok();
        let Some(index) = index.filter(|&index| self.scratch.turns[index].status == Status::Acting)
        else {
            return;
        };
        let (explanation, stroke) =
            (self.search(index).explain(), self.scratch.turns[index].stroke);
        self.tracer.index = Some(index);
        self.tracer.trace = Some(TaskTrace { explanation, strokes: [stroke].into(), burst: None });
        self.search_again(index, None, ALL_FOR_REASONS);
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
        if let Some(trace) = self.tracer.trace(index) {
            keep_furthest(&mut trace.explanation, &explanation);
            trace.strokes.push(stroke);
        }
        self.search_again(index, None, ALL_FOR_REASONS);
    }

    pub(super) fn trace_blocker(&mut self, index: usize, blocker: UnitId) {
        if self.tracer.is_on(index) {
            self.tracer.blocker = Some(blocker);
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
        let Err((stage, reason)) = outcome else {
            return self.tracer.landed.push((unit, pending.contact));
        };
        let blocker = match reason {
            Reason::Blocked => self.tracer.blocker.filter(|&blocker| blocker != unit),
            Reason::Occluded => {
                let moment = self.world.at(&self.scratch.moves.motions, time);
                let wall = self.sight(index, time).hidden_by(
                    moment,
                    pending.slot,
                    moment.position(pending.slot),
                );
                wall.map(|wall| self.world.get(wall).id())
            }
            _ => None,
        };
        let trace = self.tracer.trace(index);
        if let Some(verdict) = trace.and_then(|trace| verdict_on(&mut trace.explanation, unit)) {
            verdict.reject(stage, reason);
            verdict.blocker = blocker;
        }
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
        let samples = self.samples();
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

    /// A shape that spins or grows, at even steps of local time.
    fn samples(&self) -> Vec<(Fx, PlacedShape)> {
        let (task_shape, stop) = (&self.task_shape, self.turn.leg.map_or(Fx::ONE, |leg| leg.stop));
        let sample = |step: i32| {
            let local = stop * Fx::from_int(step) / Fx::from_int(SAMPLES);
            let time = task_shape.stroke.span.global(local);
            (local, PlacedShape::new(&task_shape.shape_during([time; 2]), task_shape.pose_at(time)))
        };
        (0..=SAMPLES)
            .filter(|_| matches!(task_shape.rule, ContactRule::Changing(_)))
            .map(sample)
            .collect()
    }

    fn amend_changing(
        &self,
        verdict: &mut Verdict,
        body: Body,
        samples: &[(Fx, PlacedShape)],
        filtered: Option<Reason>,
    ) {
        let world = self.view.world;
        let gap_at = |(local, shape): &(Fx, PlacedShape)| {
            let body = Body { position: body.position + body.motion * *local, ..body };
            body.pairs(world, shape).filter_map(|pair| pair.gap()).min()
        };
        verdict.gap = samples.iter().filter_map(gap_at).min();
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
