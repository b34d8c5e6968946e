//! All that one task did in a tick, and how near it came to a unit on the way that it really went.

use alloc::vec::Vec;

use crate::id::UnitId;
use crate::math::{Fx, Pose, Vec2};
use crate::shape::PlacedShape;
use crate::sim::stroke::{Body, ContactRule, Stroke, TaskShape};
use crate::sim::{Cause, Sim, TaskState};
use crate::world::{Explanation, Faction, Filter, Reason, ResolvedFilter, Slot, Verdict, World};

/// The times at which the gap of a shape that spins or grows is measured, less one.
const SAMPLES: i32 = 64;

#[derive(Clone, Debug)]
pub(crate) struct TaskTrace {
    /// As it began to act.
    pub(crate) state: TaskState,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
    /// Its shape and motion are those of the first piece. Each verdict is the one that got
    /// furthest, of all pieces and the burst.
    pub(crate) explanation: Explanation,
    /// One, and one more after each bounce.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) burst: Option<Explanation>,
    /// Those that stopped or turned it, and how.
    pub(crate) walls: Vec<(UnitId, Cause)>,
    /// The last unit that it spent a hit on.
    pub(crate) spent_on: Option<UnitId>,
}

/// As much of a stroke as was done.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) stroke: Stroke,
    pub(crate) travel: Vec2,
    /// The local time at which it stops.
    pub(crate) stop: Fx,
}

/// A task and a unit at one time of a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    pub(crate) gap: Option<Fx>,
    pub(crate) time: Fx,
    pub(crate) origin: Vec2,
    pub(crate) position: Vec2,
}

impl Piece {
    /// The part of a stroke that a projectile flew, which then stood at `end`.
    pub(super) fn flown(stroke: Stroke, end: Vec2) -> Self {
        let travel = end - stroke.pose.position();
        if travel == stroke.motion {
            return Self { stroke, travel, stop: Fx::ONE };
        }
        if travel.wide_dot(stroke.motion) <= 0 {
            // It was stopped before its start: in the muzzle, or on its way to a jump's end.
            let stroke = Stroke { pose: Pose::new(end, stroke.pose.facing()), ..stroke };
            return Self { stroke, travel: Vec2::ZERO, stop: Fx::ZERO };
        }
        let stop = travel.length().checked_div(stroke.motion.length()).unwrap_or(Fx::ONE);
        Self { stroke, travel, stop: stop.min(Fx::ONE) }
    }

    /// A stroke of a task that is no projectile, until a time of the tick.
    pub(super) fn until(stroke: Stroke, time: Fx) -> Self {
        Self { stroke, travel: stroke.motion * time, stop: time }
    }

    pub(crate) const fn start(&self) -> Vec2 {
        self.stroke.pose.position()
    }

    pub(crate) fn end(&self) -> Vec2 {
        self.start() + self.travel
    }

    /// The least gap to a unit, and a local time at which it is that.
    pub(super) fn nearest(&self, world: &World, shape: &TaskShape, body: Body) -> Option<(Fx, Fx)> {
        match shape.rule {
            ContactRule::Resting => {
                let body = Body { position: body.position + body.motion, ..body };
                Some((
                    body.pairs(world, &shape.placed).filter_map(|pair| pair.gap()).min()?,
                    Fx::ONE,
                ))
            }
            ContactRule::Changing(_) => nearest_of(world, body, &samples(shape, self.stop)),
            ContactRule::Rigid => {
                let body = Body { motion: body.motion * self.stop, ..body };
                let pairs = body.pairs(world, &shape.placed);
                let gap = pairs
                    .filter_map(|pair| pair.closest_approach(self.travel - body.motion))
                    .min()?;
                // With the gap as its tolerance, a sweep touches where it is nearest.
                let contact = body.contact(world, &shape.placed, self.travel, gap.max(Fx::ZERO));
                Some((gap, contact.map_or(Fx::ZERO, |contact| contact.time * self.stop)))
            }
        }
    }
}

/// A shape that spins or grows, at even steps of local time until `stop`.
pub(super) fn samples(shape: &TaskShape<'_>, stop: Fx) -> Vec<(Fx, PlacedShape)> {
    let sample = |step: i32| {
        let local = stop * Fx::from_int(step) / Fx::from_int(SAMPLES);
        let time = shape.stroke.span.global(local);
        (local, PlacedShape::new(&shape.shape_during([time; 2]), shape.pose_at(time)))
    };
    (0..=SAMPLES).filter(|_| matches!(shape.rule, ContactRule::Changing(_))).map(sample).collect()
}

/// The least gap of those, and its local time.
pub(super) fn nearest_of(
    world: &World,
    body: Body,
    samples: &[(Fx, PlacedShape)],
) -> Option<(Fx, Fx)> {
    let gap_at = |(local, shape): &(Fx, PlacedShape)| {
        let body = Body { position: body.position + body.motion * *local, ..body };
        Some((body.pairs(world, shape).filter_map(|pair| pair.gap()).min()?, *local))
    };
    samples.iter().filter_map(gap_at).min()
}

impl TaskState {
    pub(super) fn shape_along(&self, piece: &Piece, world: &World, tick: u64) -> TaskShape<'_> {
        TaskShape::new(self.task(), tick - self.first_tick, piece.stroke, world.rules)
    }

    pub(super) fn body_along(
        &self,
        piece: &Piece,
        world: &World,
        motions: &[Vec2],
        slot: Slot,
    ) -> Body {
        Body::new(world, motions, slot, self.task().query.target_radius.sizing(), piece.stroke.span)
    }
}

impl TaskTrace {
    pub(crate) const fn is_of_projectile(&self) -> bool {
        self.state.flight.is_some()
    }

    pub(crate) fn is_returning(&self) -> bool {
        self.state.is_returning()
    }

    /// The time of the tick at which it stopped, or 1.
    pub(crate) fn end_time(&self) -> Fx {
        let last = self.pieces.last().filter(|_| self.state.is_swept());
        last.map_or(Fx::ONE, |last| last.stroke.span.global(last.stop))
    }

    /// Whether it turned back to its caster in this tick, and at no wall.
    pub(crate) fn has_turned_at_its_range(&self, after: &Sim) -> bool {
        after.task(self.state.id).is_some_and(|own| own.progress.turned_tick == Some(after.tick))
            && self.walls.iter().all(|&(_, cause)| cause != Cause::TurnedBack)
    }

    /// Whether a verdict is the burst's, with which its unit got further than with the shot.
    pub(crate) fn is_by_burst(&self, verdict: &Verdict) -> bool {
        self.burst.as_ref().is_some_and(|burst| burst.verdict(verdict.unit) == Some(verdict))
    }

    /// Why the filter of the shape leaves a unit out, however far away that is; and whether the
    /// task has a burst that does not.
    pub(crate) fn filtered(&self, world: &World, unit: UnitId) -> Option<(Reason, bool)> {
        let (state, slot) = (&self.state, world.find(unit)?);
        let reason = state.filter(world, self.faction).rejects(world, slot)?;
        let faction = state.task().query.filter.faction.or(self.faction);
        let admits = |filter: Filter| {
            ResolvedFilter::new(world, &filter, state.caster, faction).admits(world, slot)
        };
        Some((reason, state.task().burst_filter(state.rules).is_some_and(admits)))
    }

    /// Where the burst, or with `of_shape` also the shape, came nearest to a unit. `after` has just
    /// played the tick.
    pub(crate) fn approach(&self, after: &Sim, unit: UnitId, of_shape: bool) -> Option<Approach> {
        let (world, motions) = (&after.world, &after.scratch.moves.motions);
        let slot = world.find(unit)?;
        let of_piece = |piece: &Piece| {
            let shape = self.state.shape_along(piece, world, after.tick);
            let body = self.state.body_along(piece, world, motions, slot);
            let (gap, local) = piece.nearest(world, &shape, body)?;
            Some((gap, piece.stroke.span.global(local)))
        };
        let of_burst = self
            .burst
            .as_ref()
            .and_then(|burst| Some((burst.verdict(unit)?.gap?, self.end_time())));
        let (gap, time) = self
            .pieces
            .iter()
            .filter(|_| of_shape)
            .filter_map(of_piece)
            .chain(of_burst)
            .min()
            .unzip();
        Some(Approach { gap, ..self.at_time(after, unit, time.unwrap_or(Fx::ZERO))? })
    }

    /// Where the shape and a unit were at a time, without their gap.
    pub(crate) fn at_time(&self, after: &Sim, unit: UnitId, time: Fx) -> Option<Approach> {
        let (world, motions) = (&after.world, &after.scratch.moves.motions);
        let piece = self.pieces.iter().rfind(|piece| piece.stroke.span.start <= time)?;
        let origin = match self.is_of_projectile() && piece.stroke.span.local(time) >= piece.stop {
            true => piece.end(),
            false => self.state.shape_along(piece, world, after.tick).pose_at(time).position(),
        };
        let position = world.at(motions, time).position(world.find(unit)?);
        Some(Approach { gap: None, time, origin, position })
    }
}
