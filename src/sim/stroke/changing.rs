//! The sweep of a shape that spins or grows.
//!
//! The stroke is cut into equal parts. In each, the shape stands at the part's middle angle, covers
//! all the ground between the part's two sizes, and is swept exactly. The first part that touches
//! gives the contact. Bisection skips the runs of parts that cannot touch, and changes no result.

use super::{Body, TaskShape};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Contact, Path};
use crate::shape::{Hull, PlacedShape, Shape, ShapeKind, View};
use crate::world::World;

/// A part spins by at most 1/18 of a degree, under 2^-10 radians. So each point of the shape stays
/// within 2^-11 of the reach from where it truly is.
const PARTS_A_DEGREE: i128 = 18;
const PARTS_TO_GROW: u32 = 1 << 12;

/// How many parts a stroke needs: a power of two, up to 2^13. `None` for a rigid shape.
#[inline]
pub(super) fn parts(spin: Fx, grows: bool) -> Option<u32> {
    let to_spin = (spin.wide().abs() * PARTS_A_DEGREE + (1 << 32) - 1) >> 32;
    let parts = (to_spin as u32).max(u32::from(grows) * PARTS_TO_GROW);
    (parts > 0).then(|| parts.next_power_of_two())
}

/// A bound on what rounding can move a point that is up to `reach` from the pivot.
pub(super) fn rounding(reach: Fx) -> Fx {
    Fx::from_bits((reach.to_bits() >> 28) + 16)
}

pub(super) fn first_touch(
    task_shape: &TaskShape<'_>,
    parts: u32,
    world: &World,
    body: Body,
    tolerance: Fx,
) -> Option<Contact> {
    let part = Fx::from_bits(Fx::ONE.to_bits() / i64::from(parts));
    Bisection { task_shape, world, body, tolerance, part, reach: task_shape.disc().1 }
        .search(Fx::ZERO, Fx::ONE)
}

struct Bisection<'a> {
    task_shape: &'a TaskShape<'a>,
    world: &'a World,
    body: Body,
    tolerance: Fx,
    /// The length of a part, in local time.
    part: Fx,
    reach: Fx,
}

/// Some parts in a row, as if they were one.
struct Run {
    shape: Shape,
    pose: Pose,
    /// The point that the shape spins about, as the run begins.
    pivot: Vec2,
    motion: Vec2,
    body: Body,
    /// No part is turned further from `pose` than so many degrees, either way.
    turn: Fx,
}

impl Bisection<'_> {
    fn search(&self, from: Fx, length: Fx) -> Option<Contact> {
        let (world, half) = (self.world, Fx::from_bits(length.to_bits() / 2));
        let run = self.run(from, half);
        if length == self.part {
            let shape = PlacedShape::new(&run.shape, run.pose);
            let contact = run.body.contact(world, &shape, run.motion, self.tolerance)?;
            let time = from + Fx::from_wide(contact.time.wide_product(length) >> 32);
            return Some(Contact { time, ..contact });
        }
        let (first, second) = world.seen_as(run.body.slot, run.body.sizing);
        let is_clear = |hull| self.is_clear(&run, hull);
        if is_clear(first) && second.is_none_or(is_clear) || world.meter.is_exhausted() {
            return None;
        }
        self.search(from, half).or_else(|| self.search(from + half, half))
    }

    fn run(&self, from: Fx, half: Fx) -> Run {
        let Self { task_shape, body, .. } = *self;
        let (stroke, to, done) = (&task_shape.stroke, from + half + half, body.motion * from);
        Run {
            shape: task_shape.shape_during([from, to].map(|local| stroke.span.global(local))),
            pose: stroke.pose_at(from, task_shape.spun(stroke.span.global(from + half))),
            pivot: stroke.pose.position() + stroke.motion * from - stroke.arm,
            motion: stroke.motion * to - stroke.motion * from,
            body: Body { position: body.position + done, motion: body.motion * to - done, ..body },
            turn: (task_shape.task.spin * half).abs(),
        }
    }

    /// True only if no part of a run touches a hull of the body.
    ///
    /// Turning the shape one way is the same as turning the body the other, so the one that swings
    /// less is allowed for. A near miss can last for a whole turn, and then a margin for the swing
    /// would clear nothing. So a sector is widened instead, and a convex shape is held to an axis.
    fn is_clear(&self, run: &Run, hull: Hull<'_>) -> bool {
        let (world, at) = (self.world, run.body.position - run.pivot);
        let path = Path { motion: run.motion, body_motion: run.body.motion, latest: Fx::ONE };
        let ends = [at, at - path.relative()];
        let core = Hull::new(hull.points, Fx::ZERO);
        let body_lever = core.reach_from(-ends[0]).max(core.reach_from(-ends[1]));
        let arm = self.task_shape.stroke.arm.length_bound();
        let widened = widened(&run.shape, run.turn).filter(|_| arm < body_lever);
        let lever = if widened.is_some() { arm } else { self.reach.min(body_lever) };
        // 60 + 40 bits. A radian is over 57 degrees.
        let swing = lever.wide_product(run.turn.div_int(57) + Fx::ULP) >> 32;
        if swing >= self.reach.wide() {
            return false;
        }
        let shape = PlacedShape::new(widened.as_ref().unwrap_or(&run.shape), run.pose);
        let slack = self.tolerance + rounding(self.reach + body_lever);
        let pair = world.pair(&shape, hull, run.body.position);
        let touch = pair.sweep(&path, slack + Fx::from_wide(swing));
        let Some(Contact { normal, .. }) = touch.contact(&path, false, world.rules) else {
            return true;
        };
        let (View::Convex(own), radians) = (shape.form.view(), run.turn.div_int(57)) else {
            return false;
        };
        let gap = |own_turn, body_turn| {
            let body = ends.map(|at| lowest(hull, at, -normal, body_turn));
            lowest(own, run.pose.position() - run.pivot, normal, own_turn) + body[0].min(body[1])
        };
        radians < Fx::ONE && gap(radians, Fx::ZERO).max(gap(Fx::ZERO, radians)) > slack
    }
}

/// For a sector, the one that it covers while it turns either way about its apex.
fn widened(shape: &Shape, degrees: Fx) -> Option<Shape> {
    let ShapeKind::Sector { radius, arc, inner_radius } = shape.kind() else { return None };
    Shape::ring_sector(radius, (arc + degrees + degrees).min(Fx::from_int(360)), inner_radius).ok()
}

/// A lower bound on a hull at `at`, along an axis, while it turns about the origin by under a radian.
fn lowest(hull: Hull<'_>, at: Vec2, axis: Vec2, radians: Fx) -> Fx {
    let bound = |(corner, &point): (usize, &Vec2)| {
        let (along, across) = (axis.dot(at + point), axis.cross(at + point).abs());
        // The sine is at most the angle, and the cosine at least 1 less half its square.
        let drift = (across + (along.max(Fx::ZERO) * radians).div_int(2)) * radians;
        along - drift - hull.radius_at(corner)
    };
    hull.points.iter().enumerate().map(bound).fold(Fx::MAX, Fx::min)
}
