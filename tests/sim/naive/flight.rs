//! A projectile's goal, its turn and its leg.

use hitlock::{Angle, EndReason, Fx, OnLost, Pose, TaskId, UnitId, Vec2};

use super::contacts::Path;
use super::geometry::{bits, distance_square, quotient_down, square};
use super::{Naive, Running};

/// A projectile's way from a start time to the end of the tick.
#[derive(Clone, Copy)]
pub struct Leg {
    range_left: Option<Fx>,
    speed: Fx,
    pub travel: Vec2,
    length: Fx,
    pub ending: Option<EndReason>,
}

impl Leg {
    pub fn is_cut_short(&self) -> bool {
        self.length < self.speed
    }

    /// In its local time.
    pub fn stop(&self) -> Fx {
        match self.ending {
            Some(EndReason::Arrived) if self.speed == Fx::ZERO => Fx::ZERO,
            _ if self.is_cut_short() => quotient_down(self.length, self.speed),
            _ => Fx::ONE,
        }
    }

    /// The part of a unit's motion that is done when it stops, rounded once.
    pub fn part_of(&self, motion: Vec2) -> Vec2 {
        let [length, speed] = [self.length, self.speed].map(bits);
        let part = |whole: Fx| {
            let size = (2 * bits(whole).abs() * length + speed) / (2 * speed);
            Fx::from_bits(whole.to_bits().signum() * size as i64)
        };
        Vec2::new(part(motion.x), part(motion.y))
    }
}

enum Goal {
    Unit(UnitId),
    Point(Vec2),
}

impl Running {
    fn local_velocity(&self) -> Vec2 {
        let velocity = self.task.velocity().unwrap();
        let scaled = |speed| velocity.with_length(speed).unwrap_or(Vec2::new(speed, Fx::ZERO));
        self.speed.map_or(velocity, scaled)
    }

    pub fn velocity(&self) -> Option<Vec2> {
        self.pose.map(|pose| self.local_velocity().rotate(pose.facing()))
    }

    fn heading(&self) -> Angle {
        self.pose.unwrap().facing() + self.task.velocity().unwrap().angle()
    }

    pub(super) fn take_heading(&mut self, heading: Angle) {
        let facing = heading - self.task.velocity().unwrap().angle();
        self.pose = Some(Pose::new(self.pose.unwrap().position(), facing));
    }

    /// Begins a leg where it stands. `way` leads to a point that it faces.
    pub(super) fn start_leg(&mut self, start: Fx, way: Option<Vec2>) {
        let (pose, local, range_left) =
            (self.pose.unwrap(), self.local_velocity(), self.range_left);
        let span = Fx::ONE - start;
        let (motion, speed) = (local.rotate(pose.facing()) * span, local.length() * span);
        let left = range_left.unwrap_or(Fx::MAX);
        let (travel, length, ending) = match way {
            Some(way) if way.length() <= speed.min(left) => {
                (way, way.length(), Some(EndReason::Arrived))
            }
            _ if left < speed => (
                local.with_length(left).unwrap().rotate(pose.facing()),
                left,
                Some(EndReason::Range),
            ),
            _ => (motion, speed, (left == speed).then_some(EndReason::Range)),
        };
        let leg = Leg { range_left, speed, travel, length, ending };
        self.now.path = Some(Path { pose, arm: Vec2::ZERO, motion, start, leg: Some(leg) });
    }

    /// Flies its leg until a time of the tick, unless something has stopped it.
    pub(super) fn fly(&mut self, time: Fx) {
        let Some(path) =
            self.now.path.filter(|_| !self.has_stopped() && self.now.muzzle_from.is_none())
        else {
            return;
        };
        let Some(leg) = path.leg else { return };
        let (by, length) = if time >= path.tick_time(leg.stop()) {
            (leg.travel, leg.length)
        } else {
            let local = path.local_time(time);
            (path.motion * local, leg.length.min(leg.speed * local))
        };
        self.pose = Some(Pose::new(path.pose.position() + by, path.pose.facing()));
        self.range_left = leg.range_left.map(|left| left - length);
    }
}

impl Naive {
    pub(super) fn plan_flight(&mut self, id: TaskId, pose: Pose) -> Result<(), EndReason> {
        let is_first = self.age(&self.tasks[&id]) == 0;
        let running = self.running(id);
        let task = running.task.clone();
        running.pose = Some(pose);
        if !is_first && task.acceleration() != Fx::ZERO {
            let speed = running.speed.unwrap_or(task.velocity().unwrap().length());
            let most = task.max_speed().unwrap_or(Fx::LIMIT);
            running.speed = Some((speed + task.acceleration()).clamp(Fx::ZERO, most));
        }
        if let Some(heading) = running.steered_heading.take() {
            running.take_heading(heading);
        }
        let speed = running.local_velocity().length();
        let way_to_point = match self.goal(id)? {
            Some(Goal::Point(point)) => {
                Some(point - pose.position()).filter(|&way| self.turn(id, way))
            }
            Some(Goal::Unit(unit)) => {
                let offset = self.units[&unit].position() - pose.position();
                self.turn(id, way_to_unit(offset, self.motions[&unit], speed));
                None
            }
            None => {
                let curve = Angle::from_degrees(if is_first { Fx::ZERO } else { task.curve() });
                let heading = self.tasks[&id].heading() + curve;
                self.running(id).take_heading(heading);
                None
            }
        };
        self.running(id).start_leg(Fx::ZERO, way_to_point);
        Ok(())
    }

    fn goal(&mut self, id: TaskId) -> Result<Option<Goal>, EndReason> {
        let running = self.tasks[&id].clone();
        let task = &running.task;
        self.running(id).lost_position = None;
        if running.turned_tick.is_some() {
            let caster = running.caster.filter(|caster| self.units.contains_key(caster));
            let caster = caster.ok_or(EndReason::CasterMissing)?;
            return Ok(Some(Goal::Point(self.position_at(caster, Fx::ONE))));
        }
        let present = running.target.filter(|target| self.units.contains_key(target));
        let is_followed = |&target: &UnitId| match task.is_target_only() || task.chain().is_some() {
            true => self.passes_filter(&running, target),
            false => self.units[&target].is_alive() || task.query().filter().includes_dead(),
        };
        let mut target = present.filter(is_followed);
        if target.is_none() && task.chain().is_some() && running.hits > 0 {
            target = self.next_link(&running, running.pose.unwrap().position(), None);
            target.inspect(|_| self.note("a chain takes another target"));
        }
        self.running(id).target = target;
        if let Some(target) = target {
            return Ok(Some(Goal::Unit(target)));
        }
        let lost = present.map(|target| self.units[&target].position()).or(running.lost_position);
        match (task.on_lost(), lost) {
            (Some(OnLost::LastPosition), Some(point)) => {
                self.running(id).lost_position = lost;
                self.note("a shot flies to a lost position");
                Ok(Some(Goal::Point(point)))
            }
            (Some(OnLost::FlyOn), _) => Ok(None),
            (Some(_), _) if running.target.is_some() || lost.is_some() => {
                Err(EndReason::TargetLost)
            }
            _ if running.is_for_one() => Err(EndReason::TargetLost),
            _ => Ok(None),
        }
    }

    /// Whether it turned all the way.
    fn turn(&mut self, id: TaskId, way: Vec2) -> bool {
        if way == Vec2::ZERO {
            return true;
        }
        let running = self.running(id);
        let wanted = (way.angle() - running.heading()).degrees();
        let Some(rate) = running.task.turn_rate().filter(|&rate| wanted.abs() > rate) else {
            running.take_heading(way.angle());
            return true;
        };
        let half = Fx::from_bits(rate.to_bits() / 2);
        let sine = |degrees| bits(Angle::from_degrees(degrees).sin_cos().0);
        let speed = running.local_velocity().length();
        if bits(way.length()) * sine(half) < bits(speed) * sine(wanted.abs() - half) {
            self.note("a goal is inside the turning circle");
        } else {
            running.take_heading(running.heading() + Angle::from_degrees(rate * wanted.signum()));
        }
        false
    }

    /// From a unit that was `struck`, it is for the next tick and the units are where they end this one.
    pub(super) fn next_link(
        &self,
        running: &Running,
        from: Vec2,
        struck: Option<UnitId>,
    ) -> Option<UnitId> {
        let (tick, time) =
            if struck.is_some() { (self.tick + 1, Fx::ONE) } else { (self.tick, Fx::ZERO) };
        let query = running.task.query();
        let reach = bits(running.task.chain()?.1 + self.tolerance).pow(2);
        let may_hit = |&id: &UnitId| {
            Some(id) != struck
                && self.passes_filter(running, id)
                && !self.is_tagged_wall(running, id)
                && self.is_due(running, running.owner(), id, tick)
                && self.chain_sees(running, from, id, time)
        };
        let distance = |id| distance_square(from, &self.unit_at(id, time), query.target_radius());
        let nearest = self.units.keys().copied().filter(may_hit).map(|id| (distance(id), id)).min();
        nearest.filter(|&(square, _)| square <= reach).map(|(_, id)| id)
    }
}

fn way_to_unit(offset: Vec2, motion: Vec2, speed: Fx) -> Vec2 {
    let full = bits(speed).pow(2);
    match offset.normalize() {
        // In reach: match the target's motion across the line of sight, and close with the rest.
        Some(sight) if square(offset + motion) <= full => {
            let across = sight.cross(motion);
            let along = (full - bits(across).pow(2)).max(0).isqrt();
            let local = Vec2::new(Fx::from_bits(along as i64), across);
            let back = Vec2::new(sight.x, -sight.y);
            Vec2::new(back.dot(local), back.cross(local))
        }
        _ => offset + motion,
    }
}
