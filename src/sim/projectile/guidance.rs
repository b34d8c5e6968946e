//! Where a projectile heads in a tick: launch, speed, curve, homing, chains and the way back.

use super::{Flight, Leg};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::sim::memory::Memory;
use crate::sim::stroke::Span;
use crate::sim::{EndReason, OnLost, TaskState};
use crate::world::{Hits, Moment, Nearest, Order, Rules, Sight, Slot, Stops};

/// What a projectile turns towards.
enum Goal {
    Nothing,
    /// A unit that it is to meet on its way.
    Unit(Slot),
    /// A point at which its flight ends.
    Point(Vec2),
}

/// What guidance looks at.
pub(in crate::sim) struct Guide<'a> {
    /// The units, where they are at the time in question.
    pub(in crate::sim) moment: Moment<'a>,
    pub(in crate::sim) memory: &'a Memory,
    /// The tick that the projectile is about to fly in.
    pub(in crate::sim) tick: u64,
    pub(in crate::sim) hits: &'a mut Hits,
}

impl Guide<'_> {
    /// Sets a projectile's speed and facing for a tick, and gives its leg.
    pub(in crate::sim) fn plan(
        &mut self,
        state: &mut TaskState,
        launch: Flight,
    ) -> Result<Leg, EndReason> {
        let is_launch = state.flight.is_none();
        let position = state.flight.get_or_insert(launch).pose.position();
        if !is_launch {
            accelerate(state);
        }
        if let Some(heading) = state.progress.heading.take() {
            state.head(heading);
        }
        let goal = self.goal(state, position)?;
        let (task, local, world) =
            (state.shared.definition(), state.local_velocity(), self.moment.world);
        let way = match goal {
            Goal::Nothing => Vec2::ZERO,
            Goal::Point(point) => point - position,
            Goal::Unit(slot) => {
                let start = self.moment.position(slot);
                lead(start - position, world.get(slot).position() - start, local.length())
            }
        };
        let flight = state.flight.get_or_insert(launch);
        let (turn, is_facing) = match goal {
            Goal::Nothing => (if is_launch { Fx::ZERO } else { task.curve }, false),
            _ if way == Vec2::ZERO => (Fx::ZERO, true),
            _ => {
                let heading = flight.pose.facing() + state.shared.velocity().angle();
                let wanted = (way.angle() - heading).degrees();
                let turn = limit_turn(wanted, task.turn_rate, way, local, world.rules);
                (turn, turn == wanted)
            }
        };
        flight.pose = Pose::new(position, flight.pose.facing() + Angle::from_degrees(turn));
        let arrival = (is_facing && matches!(goal, Goal::Point(_))).then_some(way);
        Ok(Leg::new(flight, local, Span::default(), arrival))
    }

    fn goal(&mut self, state: &mut TaskState, position: Vec2) -> Result<Goal, EndReason> {
        let world = self.moment.world;
        if state.is_returning() {
            let caster = state.caster.and_then(|id| world.find(id)).ok_or(EndReason::CasterMissing);
            return Ok(Goal::Point(world.get(caster?).position()));
        }
        let (had_target, slot) =
            (state.target.is_some(), state.target.and_then(|id| world.find(id)));
        if let Some(slot) = slot.filter(|&slot| self.can_follow(state, slot)) {
            return Ok(Goal::Unit(slot));
        }
        let is_jumping = world.rules.retargets_chains() && state.hits > 0;
        state.target = is_jumping.then(|| self.next_link(state, position, None)).flatten();
        if let Some(slot) = state.target.and_then(|id| world.find(id)) {
            state.progress.lost_at = None;
            return Ok(Goal::Unit(slot));
        }
        let lost_at = slot.map(|slot| self.moment.position(slot)).or(state.progress.lost_at.take());
        let is_lost = had_target || lost_at.is_some();
        match (state.definition().on_lost, lost_at) {
            (Some(OnLost::LastPosition), Some(point)) => {
                state.progress.lost_at = lost_at;
                Ok(Goal::Point(point))
            }
            (Some(OnLost::FlyOn), _) => Ok(Goal::Nothing),
            (Some(_), _) if is_lost => Err(EndReason::TargetLost),
            _ if state.is_for_one() => Err(EndReason::TargetLost),
            _ => Ok(Goal::Nothing),
        }
    }

    fn can_follow(&self, state: &TaskState, slot: Slot) -> bool {
        let (task, world) = (state.definition(), self.moment.world);
        if world.rules.drops_filtered_targets() && (task.target_only || task.chain.is_some()) {
            let faction = state.flight.and_then(|flight| flight.faction);
            return state.filter(world, faction).rejects(world, slot).is_none();
        }
        world.get(slot).is_alive() || task.query.filter.include_dead
    }

    /// The nearest unit to a point, but for the one in `from`, that a chain may hit.
    pub(in crate::sim) fn next_link(
        &mut self,
        state: &TaskState,
        origin: Vec2,
        from: Option<Slot>,
    ) -> Option<UnitId> {
        let (Self { moment, memory, tick, .. }, query) = (&*self, &state.definition().query);
        let (moment, tick, world) = (*moment, *tick, moment.world);
        let (range, faction) = (state.definition().chain?.1, state.flight?.faction);
        let (cursor, walls) = (memory.cursor(state.owner(), false), state.walls(world, faction));
        // No shot flies on through a building, so it jumps from where it struck that.
        let is_building = from.is_some_and(|slot| world.get(slot).wall() != Stops::NONE);
        let origin = if is_building { state.flight?.pose.position() } else { origin };
        let mut sight = Sight::new(origin, state.hiding_walls(world, Stops::SIGHT));
        let nearest =
            Nearest::new(origin, range, state.filter(world, faction), query.target_radius.sizing());
        self.hits.begin(Order::Distance, Some(1));
        nearest.run(moment, self.hits, |slot| {
            Some(slot) != from
                && !walls.admits_by_tag(world.get(slot))
                && state.is_due(self.memory.last(&cursor, world.get(slot).id()), tick)
                && sight.sees(moment, slot)
        });
        self.hits.ids().next()
    }
}

fn accelerate(state: &mut TaskState) {
    let task = state.shared.definition();
    if task.acceleration != Fx::ZERO {
        let speed = state.progress.speed.unwrap_or_else(|| state.local_velocity().length());
        let most = task.max_speed.unwrap_or(Fx::LIMIT);
        state.progress.speed = Some((speed + task.acceleration).clamp(Fx::ZERO, most));
    }
}

/// Where the target ends the tick; or, if that is within one step, the course that meets it on
/// its way. Without that lead, a fast shot would pass the spot before a small target got there.
fn lead(offset: Vec2, motion: Vec2, speed: Fx) -> Vec2 {
    let end = offset + motion;
    if end.wide_square() > speed.wide_square() {
        return end;
    }
    let Some(sight) = offset.normalize() else { return end };
    let across = sight.cross(motion);
    let along = (speed.wide_square() - across.wide_square()).max(0).isqrt();
    Vec2::new(Fx::from_wide(along), across).turn(sight)
}

/// The degrees that it turns, of those `wanted` to face along `way`.
///
/// At its full rate a shot flies around a circle. Turning towards a point inside that circle would
/// orbit it for ever, so it flies straight until the point is outside.
fn limit_turn(wanted: Fx, rate: Option<Fx>, way: Vec2, velocity: Vec2, rules: Rules) -> Fx {
    let Some(rate) = rate.filter(|&rate| rate < wanted.abs()) else { return wanted };
    let half = Fx::from_bits(rate.to_bits() / 2);
    let times_sine =
        |length: Fx, degrees: Fx| length.wide() * Angle::from_degrees(degrees).sin_cos().0.wide();
    let is_inside = rules.avoids_orbits()
        && times_sine(way.length(), half) < times_sine(velocity.length(), wanted.abs() - half);
    if is_inside { Fx::ZERO } else { wanted.clamp(-rate, rate) }
}
