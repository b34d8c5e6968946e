//! The way that a task's shape takes through a tick, and the rule by which it touches a unit.

mod changing;

use super::Task;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::narrow::{Contact, Pair, Path, Touch};
use crate::shape::{Form, PlacedShape, Shape, ShapeKind};
use crate::world::{Rules, Sizing, Slot, World};

/// From a time of the tick to its end. Within it, *local* time runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) start: Fx,
}

impl Span {
    pub(super) fn length(self) -> Fx {
        Fx::ONE - self.start
    }

    /// The time of the tick, rounded down.
    #[inline]
    pub(super) fn global(self, local: Fx) -> Fx {
        self.start + Fx::from_wide(local.wide_product(self.length()) >> 32)
    }

    /// The local time, rounded down.
    pub(super) fn local(self, time: Fx) -> Fx {
        match time.max(self.start) {
            time if self.start == Fx::ZERO || time == Fx::ONE => time,
            time => Fx::from_wide(((time - self.start).wide() << 32) / self.length().wide()),
        }
    }
}

/// A straight piece of a task's way: a whole tick of it, unless it has bounced.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stroke {
    pub(crate) span: Span,
    /// Where it starts, before any spin. A task that is not swept stays there.
    pub(crate) pose: Pose,
    /// To the end of the tick, as if it had no range.
    pub(crate) motion: Vec2,
    /// From the point that it spins about to its origin.
    pub(crate) arm: Vec2,
}

/// How a stroke is tested.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ContactRule {
    /// An overlap at the end of the tick.
    Resting,
    /// The exact sweep of a rigid shape.
    Rigid,
    /// A shape that spins or grows as it goes, swept in so many parts.
    Changing(u32),
}

/// A stroke with its task's shape, ready to be tested against units.
#[derive(Debug)]
pub(super) struct TaskShape<'a> {
    pub(super) task: &'a Task,
    age_ticks: u64,
    pub(super) stroke: Stroke,
    pub(super) rule: ContactRule,
    /// What its radii have gained when the tick begins, and when it ends.
    gains: [Fx; 2],
    /// As it starts. One that grows has all the ground that it will cover.
    pub(super) placed: PlacedShape,
}

impl Task {
    /// How far it has spun by a time of one of its ticks.
    pub(crate) fn spun(&self, age_ticks: u64, time: Fx) -> Angle {
        if self.spin == Fx::ZERO {
            return Angle::ZERO;
        }
        // 41 + 64 bits, but nearly always far fewer.
        let before = self.spin.wide() * i128::from(age_ticks);
        let before = Fx::checked_from_wide(before)
            .map_or_else(|| (before % (360 << 32)) as i64, |it| it.to_bits() % (360 << 32));
        Angle::from_degrees(Fx::from_bits(before) + self.spin * time)
    }
}

impl Stroke {
    /// Its pose at a local time, once it has spun by an angle.
    #[inline]
    pub(super) fn pose_at(&self, local: Fx, spun: Angle) -> Pose {
        let origin = self.pose.position() + self.motion * local;
        if spun == Angle::ZERO {
            return Pose::new(origin, self.pose.facing());
        }
        Pose::new(origin - self.arm + self.arm.rotate(spun), self.pose.facing() + spun)
    }
}

impl<'a> TaskShape<'a> {
    #[inline(always)]
    pub(super) fn new(task: &'a Task, age_ticks: u64, stroke: Stroke, rules: Rules) -> Self {
        if let Some(radius) = task.plain_radius() {
            let rule =
                if task.is_swept_under(rules) { ContactRule::Rigid } else { ContactRule::Resting };
            let placed = PlacedShape { pose: stroke.pose, form: Form::Circle(radius) };
            return Self { task, age_ticks, stroke, rule, gains: [Fx::ZERO; 2], placed };
        }
        let (is_swept, gain) = (task.is_swept_under(rules), task.gain_at(age_ticks));
        let grows = is_swept && rules.grows_within_ticks() && gain != Fx::ZERO;
        let gains = [if grows { task.gain_at(age_ticks - 1) } else { gain }, gain];
        let shape = covered(task, gains);
        let is_disc = matches!(shape.kind(), ShapeKind::Point | ShapeKind::Circle { .. });
        let spin = if is_disc && stroke.arm == Vec2::ZERO { Fx::ZERO } else { task.spin };
        let rule = match changing::parts(spin, gains[0] != gains[1]) {
            _ if !is_swept => ContactRule::Resting,
            None => ContactRule::Rigid,
            Some(parts) => ContactRule::Changing(parts),
        };
        let spun = task.spun(age_ticks, if is_swept { stroke.span.start } else { Fx::ONE });
        let placed = PlacedShape::new(&shape, stroke.pose_at(Fx::ZERO, spun));
        Self { task, age_ticks, stroke, rule, gains, placed }
    }

    /// A shape that rests, as a rigid one that is swept from a point.
    pub(super) fn swept_from(mut self, start: Vec2, motion: Vec2) -> Self {
        self.placed.pose = Pose::new(start, self.placed.pose.facing());
        let pose = Pose::new(start, self.stroke.pose.facing());
        Self { stroke: Stroke { pose, motion, ..self.stroke }, rule: ContactRule::Rigid, ..self }
    }

    /// Its pose at a time of the tick.
    pub(super) fn pose_at(&self, time: Fx) -> Pose {
        match self.rule {
            ContactRule::Resting => self.placed.pose(),
            _ => self.stroke.pose_at(self.stroke.span.local(time), self.spun(time)),
        }
    }

    fn spun(&self, time: Fx) -> Angle {
        self.task.spun(self.age_ticks, time)
    }

    /// The ground that its shape covers between two times of the tick.
    pub(super) fn shape_during(&self, times: [Fx; 2]) -> Shape {
        covered(self.task, times.map(|time| self.gains[0].lerp(self.gains[1], time)))
    }

    /// The centre and radius of a disc that holds it, and moves with the stroke.
    #[inline]
    pub(super) fn disc(&self) -> (Vec2, Fx) {
        let (centre, radius) = self.placed.bounding_circle(self.placed.bounds());
        if !matches!(self.rule, ContactRule::Changing(_)) {
            return (centre, radius);
        }
        let pivot = self.stroke.pose.position() - self.stroke.arm;
        let reach = (centre - pivot).length_bound() + radius;
        (pivot, reach + changing::rounding(reach))
    }

    /// The first touch of a swept shape, in local time.
    #[inline]
    pub(super) fn touch(&self, world: &World, body: Body, tolerance: Fx) -> Option<Contact> {
        match self.rule {
            ContactRule::Changing(parts) => {
                changing::first_touch(self, parts, world, body, tolerance)
            }
            _ => body.contact(world, &self.placed, self.stroke.motion, tolerance),
        }
    }
}

/// A task's shape with the greater gain, but with the hole that it has with the lesser.
#[inline]
fn covered(task: &Task, [least, most]: [Fx; 2]) -> Shape {
    let Some(shape) = task.query.shape() else { return Shape::point() };
    let grown = shape.grown(most);
    if least != most
        && !grown.is_empty()
        && let ShapeKind::Sector { radius, arc, .. } = grown.kind()
        && let ShapeKind::Sector { inner_radius, .. } = shape.grown(least).kind()
    {
        return Shape::ring_sector(radius, arc, inner_radius).unwrap_or(grown);
    }
    grown
}

/// A unit as a task sees it, during a stroke.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub(super) slot: Slot,
    pub(super) sizing: Sizing,
    pub(super) position: Vec2,
    pub(super) motion: Vec2,
}

impl Body {
    /// A unit from the start of a span, once the units have moved by `motions`.
    #[inline]
    pub(super) fn new(
        world: &World,
        motions: &[Vec2],
        slot: Slot,
        sizing: Sizing,
        span: Span,
    ) -> Self {
        let (end, whole) = (world.get(slot).position(), motions[slot as usize]);
        let motion = if span.start == Fx::ZERO { whole } else { whole - whole * span.start };
        Self { slot, sizing, position: end - motion, motion }
    }

    /// The shape against each of its parts: one, or two.
    #[inline]
    pub(super) fn pairs<'a>(
        self,
        world: &'a World,
        shape: &'a PlacedShape,
    ) -> impl Iterator<Item = Pair<'a>> {
        let (first, second) = world.seen_as(self.slot, self.sizing);
        let pair = move |hull| world.pair(shape, hull, self.position);
        core::iter::once(first).chain(second).map(pair)
    }

    #[inline]
    pub(super) fn contact(
        self,
        world: &World,
        shape: &PlacedShape,
        motion: Vec2,
        tolerance: Fx,
    ) -> Option<Contact> {
        let path = Path { motion, body_motion: self.motion, latest: Fx::ONE };
        let touches = self.pairs(world, shape).map(|pair| pair.sweep(&path, tolerance));
        touches.reduce(Touch::or)?.contact(&path, false, world.rules)
    }
}
