//! A projectile's way to the end of a tick, and where its range or its goal cuts that short.

use super::Flight;
use crate::math::{Fx, Vec2, div_round};
use crate::sim::EndReason;
use crate::sim::stroke::Span;

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Leg {
    span: Span,
    /// The motion to the end of the tick, in the world's axes, and its length.
    pub(in crate::sim) motion: Vec2,
    speed: Fx,
    /// The motion once it is cut, and its length.
    pub(in crate::sim) travel: Vec2,
    length: Fx,
    /// The local time at which it stops, rounded down: 1 unless it is cut.
    pub(in crate::sim) stop: Fx,
    /// Why the flight is over if it gets there.
    pub(in crate::sim) ending: Option<EndReason>,
}

impl Leg {
    /// The leg from the start of a span. `goal` is the way to a point that it heads for and ends at.
    pub(in crate::sim) fn new(
        flight: &Flight,
        local: Vec2,
        span: Span,
        goal: Option<Vec2>,
    ) -> Self {
        let facing = flight.pose.facing();
        let (mut motion, mut speed) = (local.rotate(facing), local.length());
        if span.start != Fx::ZERO {
            (motion, speed) = (motion * span.length(), speed * span.length());
        }
        let whole = Self {
            span,
            motion,
            speed,
            travel: motion,
            length: speed,
            stop: Fx::ONE,
            ending: None,
        };
        let reach = flight.range_left.map_or(speed, |left| left.min(speed));
        match (goal.map(|way| (way, way.length())), flight.range_left) {
            (Some((way, length)), _) if length <= reach => {
                whole.cut(way, length, EndReason::Arrived)
            }
            (_, Some(left)) if left < speed => {
                let way = local.with_length(left).unwrap_or_default().rotate(facing);
                whole.cut(way, left, EndReason::Range)
            }
            (_, left) => {
                Self { ending: (left == Some(speed)).then_some(EndReason::Range), ..whole }
            }
        }
    }

    fn cut(self, travel: Vec2, length: Fx, ending: EndReason) -> Self {
        let stop = (length.wide() << 32).checked_div(self.speed.wide()).unwrap_or(0);
        Self { travel, length, stop: Fx::from_wide(stop), ending: Some(ending), ..self }
    }

    pub(in crate::sim) fn is_cut(&self) -> bool {
        self.length < self.speed
    }

    /// The time of the tick at which it stops.
    pub(in crate::sim) fn stop_time(&self) -> Fx {
        self.span.global(self.stop)
    }

    /// The part of a unit's motion that is done when a leg that is cut stops.
    pub(in crate::sim) fn share_of(&self, motion: Vec2) -> Vec2 {
        // 58 + 57 bits.
        let part = |whole: Fx| {
            Fx::from_wide(div_round(whole.wide_product(self.length), self.speed.wide()))
        };
        Vec2::new(part(motion.x), part(motion.y))
    }

    /// The motion until a time of the tick, and its length.
    pub(super) fn until(&self, time: Fx) -> (Vec2, Fx) {
        if time >= self.stop_time() {
            return (self.travel, self.length);
        }
        let local = self.span.local(time);
        (self.motion * local, (self.speed * local).min(self.length))
    }
}
