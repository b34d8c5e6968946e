//! Shots that fly straight and touch nothing in a tick, as most do. They need no turn, and their
//! definitions are not read.

use super::Tick;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Path, Touch};
use crate::parallel::each_share;
use crate::shape::ShapeKind;
use crate::sim::TaskState;
use crate::sim::projectile::{Cruise, Flight};
use crate::world::{Memo, Moment, Space, Stops, Tags, TargetRadius, Targets, WallFilter};

/// The fewest that are worth a thread's while.
const TASKS_A_SHARE: usize = 256;

impl Tick<'_> {
    /// Finds the shots whose way through this tick is clear.
    pub(super) fn find_clear_ways(&mut self) {
        let (moment, tick) = (self.world.during(&self.scratch.moves.motions), self.number);
        let is_explained = self.is_explained;
        each_share(&mut self.scratch.no_workers, self.tasks, TASKS_A_SHARE, |(), _, tasks| {
            for state in tasks {
                if state.cruise.0.is_none() && state.flies_straight() {
                    state.cruise = Memo(state.chart(moment));
                }
                if let (Some(cruise), Some(flight)) = (&mut state.cruise.0, &state.flight) {
                    cruise.is_clear = !is_explained
                        && cruise.goes_on(flight, tick)
                        && cruise.misses_all(flight, moment);
                }
            }
        });
    }
}

impl TaskState {
    #[inline]
    pub(super) fn is_cruising(&self) -> bool {
        self.cruise.0.is_some_and(|cruise| cruise.is_clear)
    }

    /// Takes a shot that is cruising to the end of the tick.
    #[inline]
    pub(super) fn cruise_on(&mut self) {
        if let (Some(cruise), Some(flight)) = (&self.cruise.0, &mut self.flight) {
            flight.pose = Pose::new(flight.pose.position() + cruise.motion, flight.pose.facing());
            flight.range_left = flight.range_left.map(|left| left - cruise.speed);
        }
    }

    /// Whether it is a projectile whose ticks are all alike, until something happens to it.
    fn flies_straight(&self) -> bool {
        let (task, query) = (self.task(), &self.task().query);
        let has_muzzle =
            self.flight.is_none() && query.space() == Space::Caster && query.offset != Vec2::ZERO;
        task.velocity.is_some()
            && (self.target, self.progress.lost_at, self.progress.heading) == (None, None, None)
            && [task.acceleration, task.curve, task.growth, task.spin] == [Fx::ZERO; 4]
            && !(has_muzzle
                || task.aura
                || task.target_only
                || task.chain.is_some()
                || self.can_hit_again())
            && self.is_swept()
            && (task.blocked_by, query.target_radius) == (Tags::NONE, TargetRadius::Body)
            && !query.filter.include_walls
    }

    /// The cruise of a round one, which this launches.
    fn chart(&mut self, moment: Moment<'_>) -> Option<Cruise> {
        let radius = match self.task().query.shape()?.kind() {
            ShapeKind::Point => Fx::ZERO,
            ShapeKind::Circle { radius } => radius,
            _ => return None,
        };
        let placement = self.placement(moment)?;
        self.stand(&placement);
        let flight = *self.flight.get_or_insert(self.spec.task.launch(&placement));
        let (task, local) = (self.task(), self.local_velocity());
        let is_for_enemies = matches!(task.query.filter.targets, None | Some(Targets::Enemies));
        Some(Cruise {
            motion: local.rotate(flight.pose.facing()),
            speed: local.length(),
            radius,
            last_tick: self.first_tick.saturating_add(task.lifetime_ticks(self.rules) - 1),
            digest: self.task_digest(),
            side: task.query.filter.faction.or(flight.faction).filter(|_| is_for_enemies),
            minds_walls: task.query.through_walls != Tags::ALL,
            is_clear: false,
        })
    }
}

impl Cruise {
    /// Whether it outlasts this tick, as far as it is up to itself.
    #[inline]
    fn goes_on(&self, flight: &Flight, tick: u64) -> bool {
        let end = flight.pose.position() + self.motion;
        tick < self.last_tick
            && flight.range_left.is_none_or(|left| left > self.speed)
            && end.x.abs().max(end.y.abs()) <= Fx::LIMIT
    }

    /// True only if it touches no unit that it might hit, and no wall.
    #[inline]
    fn misses_all(&self, flight: &Flight, moment: Moment<'_>) -> bool {
        let (world, origin, mut is_clear) = (moment.world, flight.pose.position(), true);
        let mut note = |is_near: bool, latest: &mut Fx| {
            if is_near {
                (is_clear, *latest) = (false, -Fx::ONE);
            }
        };
        let walls = WallFilter::new(
            world,
            Stops::SHOTS,
            if self.minds_walls { Tags::NONE } else { Tags::ALL },
        );
        walls.each_along(world, (origin, self.radius), self.motion, |wall, latest| {
            note(moment.may_touch([origin, origin + self.motion], self.radius, wall), latest);
        });
        let factions = !self.side.map_or(0, |side| world.allies_of(side));
        world.each_of_factions_along(
            factions,
            (origin, self.radius),
            self.motion,
            |slot, latest| {
                let (unit, start) = (world.get(slot), moment.position(slot));
                let path = Path {
                    motion: self.motion,
                    body_motion: unit.position() - start,
                    latest: Fx::ONE,
                };
                let touch = || {
                    Touch::of_circles(
                        (origin, self.radius),
                        (start, unit.radius()),
                        &path,
                        world.tolerance,
                    )
                };
                note(!unit.is_round() || !matches!(touch(), Touch::Never), latest);
            },
        );
        is_clear
    }
}
