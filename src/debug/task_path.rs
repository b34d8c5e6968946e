//! What a task's shape does in a tick besides one straight sweep: bounces, a spin and a burst.

use super::Moment;
use super::prelude::*;
use crate::sim::TaskTrace;
use crate::{Explanation, Fx, Hits, PlacedShape, Pose, Query, TaskState, Vec2, World};

/// A spinning shape is drawn at least this often.
const DEGREES_APART: i32 = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct TaskPath {
    /// A shot's shape at the start of each straight piece, and the way that it flew from there.
    pub(super) legs: Vec<(PlacedShape, Vec2)>,
    /// If it is swept as it spins, the shape at even steps of time.
    pub(super) turn: Vec<PlacedShape>,
    pub(super) burst: Option<Explanation>,
    /// Where a wall ended a sweep query.
    pub(super) stop: Option<Vec2>,
}

impl TaskPath {
    /// Of a query, which has one only if it is a sweep that a wall ends.
    pub(super) fn of_query(world: &World, query: &Query, explanation: &Explanation) -> Self {
        let mut hits = Hits::new();
        let blocker = explanation
            .motion()
            .and_then(|_| world.query(query, &mut hits).ok())
            .and(hits.blocker());
        let contact = blocker.and_then(|wall| wall.contact());
        let leg = || Some((explanation.shape()?.clone(), explanation.motion()? * contact?.time()));
        Self { legs: Vec::from_iter(leg()), stop: contact.map(|it| it.point()), ..Self::default() }
    }
}

impl Moment {
    pub(super) fn path_of(&self, state: &TaskState, trace: &TaskTrace) -> TaskPath {
        let (task, age_ticks) = (state.task(), self.tick() - state.first_tick());
        let strokes: Vec<_> = trace.pieces.iter().map(|piece| piece.stroke).collect();
        let last_time = trace.end_time();
        let shape = task.shape_at(age_ticks);
        let placed_at = |time: Fx| {
            let stroke = strokes.iter().rfind(|stroke| stroke.span.start <= time)?;
            let part = (time - stroke.span.start).checked_div(Fx::ONE - stroke.span.start);
            let pivot =
                stroke.pose.position() - stroke.arm + stroke.motion * part.unwrap_or_default();
            let spun = task.spun(age_ticks, time);
            Some(PlacedShape::new(
                &shape,
                Pose::new(pivot + stroke.arm.rotate(spun), stroke.pose.facing() + spun),
            ))
        };
        let flown = trace.pieces.iter().filter(|_| trace.is_of_projectile());
        let legs = flown.map(|piece| (PlacedShape::new(&shape, piece.stroke.pose), piece.travel));
        let steps = if state.is_swept() {
            (task.spin().abs() / Fx::from(DEGREES_APART)).ceil()
        } else {
            Fx::ZERO
        };
        let times = (1_i32..)
            .map(Fx::from)
            .take_while(|&step| step <= steps)
            .map(|step| last_time * step / steps);
        TaskPath {
            legs: legs.collect(),
            turn: times.filter_map(placed_at).collect(),
            burst: trace.burst.clone(),
            stop: None,
        }
    }
}
