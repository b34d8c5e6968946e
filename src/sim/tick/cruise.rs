//! Shots that fly straight and touch nothing in a tick, as most do. They need no turn, and their
//! definitions are not read.

use crate::math::{Fx, Pose, Vec2};
use crate::sim::TaskState;
use crate::sim::projectile::Cruise;
use crate::world::{Moment, Slot, Stops, SweptCircle, Tags, Targets, WallFilter};

impl TaskState {
    /// The way of a round shot that flies straight, which this launches.
    #[inline]
    pub(super) fn straight_way(&mut self, moment: Moment<'_>) -> Option<SweptCircle> {
        if self.cruise.0.is_none() && self.flies_straight() {
            self.cruise.0 = self.chart(moment);
        }
        let (Cruise { radius, motion, side, .. }, flight) =
            (self.cruise.0.as_ref()?, self.flight.as_ref()?);
        let factions = !side.map_or(0, |side| moment.world.allies_of(side));
        Some(SweptCircle {
            centre: flight.pose.position(),
            radius: *radius,
            motion: *motion,
            factions,
        })
    }

    /// Takes such a shot to the end of the tick if it outlasts that, and says whether it does.
    #[inline]
    pub(super) fn cruise_on(&mut self, tick: u64) -> bool {
        let (Some(cruise), Some(flight)) = (&self.cruise.0, &mut self.flight) else { return false };
        let end = flight.pose.position() + cruise.motion;
        let goes_on = tick < cruise.last_tick
            && flight.range_left.is_none_or(|left| left > cruise.speed)
            && end.x.abs().max(end.y.abs()) <= Fx::LIMIT;
        if goes_on {
            flight.pose = Pose::new(end, flight.pose.facing());
            flight.range_left = flight.range_left.map(|left| left - cruise.speed);
        }
        goes_on
    }

    /// Takes it back again.
    pub(super) fn undo_cruise(&mut self) {
        if let (Some(cruise), Some(flight)) = (&self.cruise.0, &mut self.flight) {
            flight.pose = Pose::new(flight.pose.position() - cruise.motion, flight.pose.facing());
            flight.range_left = flight.range_left.map(|left| left + cruise.speed);
        }
    }

    /// Whether it is a projectile whose ticks are all alike, until something happens to it.
    fn flies_straight(&self) -> bool {
        let task = self.definition();
        let has_muzzle = || self.flight.is_none() && self.shared.stance().has_arm();
        task.velocity.is_some()
            && (self.target, self.progress.lost_at, self.progress.heading) == (None, None, None)
            && [task.acceleration, task.curve] == [Fx::ZERO; 2]
            && !(has_muzzle()
                || task.aura
                || task.target_only
                || task.chain.is_some()
                || self.can_hit_again())
            && self.is_swept()
            && task.blocked_by == Tags::NONE
    }

    fn chart(&mut self, moment: Moment<'_>) -> Option<Cruise> {
        let radius = self.definition().plain_radius()?;
        let placement = self.placement(moment)?;
        self.stand(&placement);
        let flight = *self.flight.get_or_insert(self.shared.definition().launch(&placement));
        let (task, local) = (self.definition(), self.local_velocity());
        let is_for_enemies = matches!(task.query.filter.targets, None | Some(Targets::Enemies));
        Some(Cruise {
            motion: local.rotate(flight.pose.facing()),
            speed: local.length(),
            radius,
            last_tick: self.first_tick.saturating_add(task.lifetime_ticks(self.rules) - 1),
            side: task.query.filter.faction.or(flight.faction).filter(|_| is_for_enemies),
            minds_walls: task.query.through_walls != Tags::ALL,
        })
    }
}

impl Cruise {
    /// False only if its way touches no wall.
    #[inline]
    pub(super) fn may_meet_wall(&self, way: &SweptCircle, moment: Moment<'_>) -> bool {
        // More than the tolerance of any wall adds.
        const MARGIN: Fx = Fx::from_bits(1 << 16);
        self.minds_walls
            && !moment.world.is_clear_of_walls(Stops::SHOTS, way.bounds().padded(MARGIN))
            && may_touch_wall(way, moment)
    }
}

#[inline(never)]
fn may_touch_wall(way: &SweptCircle, moment: Moment<'_>) -> bool {
    let (SweptCircle { centre, radius, motion, .. }, mut may_touch) = (*way, false);
    let walls = WallFilter::new(moment.world, Stops::SHOTS, Tags::NONE);
    walls.each_along(moment.world, (centre, radius), motion, |wall, latest| {
        if moment.may_touch([centre, centre + motion], radius, wall) {
            (may_touch, *latest) = (true, -Fx::ONE);
        }
    });
    may_touch
}

/// False only if a circle does not touch a unit while both move.
#[inline]
pub(super) fn may_meet_unit(way: &SweptCircle, moment: Moment<'_>, slot: Slot) -> bool {
    let (unit, start) = (moment.world.get(slot), moment.position(slot));
    let reach = way.radius + unit.radius() + moment.world.tolerance;
    may_pass_within(way.centre - start, way.motion - (unit.position() - start), reach)
        | !unit.is_round()
}

/// False only if a point stays farther than `reach` from the origin on its way. Products have 120 bits.
#[inline]
fn may_pass_within(start: Vec2, motion: Vec2, reach: Fx) -> bool {
    let (before, closing, length) =
        (start.wide_square(), -start.wide_dot(motion), motion.wide_square());
    let passes = (0 < closing) & (closing < length);
    (before.min(before - 2 * closing + length) <= reach.wide_square())
        | passes & (start.wide_cross(motion).abs() <= reach.wide_product(motion.length_bound()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;
    use crate::narrow::{Path, Touch};

    #[test]
    fn it_passes_every_touch_and_few_misses() {
        let (mut rng, mut touches, mut misses) = (Rng::new(1), 0, 0);
        for case in 0..40_000 {
            // Small whole numbers graze exactly.
            let (most, shift) =
                if case % 2 == 0 { (5, case % 54) } else { (1 << (8 + case % 49), 0) };
            let mut number = || Fx::from_bits(rng.int(-most..=most) << shift);
            let [start, motion] = [(); 2].map(|()| Vec2::new(number(), number()));
            let (reach, path) =
                (number().abs(), Path { motion, body_motion: Vec2::ZERO, latest: Fx::ONE });
            let touch = Touch::of_circles((start, reach), (Vec2::ZERO, Fx::ZERO), &path, Fx::ZERO);
            let (is_touch, may_pass) =
                (!matches!(touch, Touch::Never), may_pass_within(start, motion, reach));
            assert!(may_pass || !is_touch, "{start:?} {motion:?} {reach:?}");
            touches += usize::from(is_touch);
            misses += usize::from(may_pass && !is_touch);
        }
        assert!(touches > 10_000 && misses < touches / 20, "{touches} {misses}");
    }
}
