//! What a task's shape does in a tick besides one straight sweep: bounces, a spin and a burst.

use super::Moment;
use super::prelude::*;
use crate::sim::TaskTrace;
use crate::{Event, Explanation, Fx, PlacedShape, Pose, TaskState, Vec2};

/// A spinning shape is drawn at least this often.
const DEGREES_APART: i32 = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct TaskPath {
    /// If it bounces, the shape at the start of each straight piece, and the motion along that.
    pub(super) legs: Vec<(PlacedShape, Vec2)>,
    /// If it is swept as it spins, the shape at even steps of time.
    pub(super) turn: Vec<PlacedShape>,
    pub(super) burst: Option<Explanation>,
}

impl Moment {
    pub(super) fn path_of(&self, state: &TaskState, trace: &TaskTrace) -> TaskPath {
        let (task, age_ticks) = (state.task(), self.tick() - state.first_tick());
        let strokes: Vec<_> = trace.pieces.iter().map(|piece| piece.stroke).collect();
        let end = self.events().iter().rev().find_map(|event| match *event {
            Event::End { task, time, position, .. } if task == state.id() => Some((time, position)),
            _ => None,
        });
        let flown_to = || self.after().task(state.id())?.position();
        let (last_time, last_position) = end.unwrap_or_else(|| (Fx::ONE, flown_to()));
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
        let ends = strokes.iter().skip(1).map(|stroke| stroke.pose.position()).chain(last_position);
        let legs = strokes.iter().zip(ends).filter(|_| strokes.len() > 1);
        let legs = legs.map(|(stroke, end)| {
            (PlacedShape::new(&shape, stroke.pose), end - stroke.pose.position())
        });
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
        }
    }
}
