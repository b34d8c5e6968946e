//! Step 3: where a task stands and goes, and what it touches.

use hitlock::{
    Angle, EndReason, Fx, Order, Pose, Shape, ShapeKind, Space, TargetRadius, TaskId, Unit, UnitId,
    Vec2, fx,
};

use super::flight::Leg;
use super::geometry::{Probe, dot, gain, grown, product_down, quotient_down, square};
use super::{Naive, Running, is_swept};
use crate::seen::Touch;

/// A task's way from the time `start` to the end of the tick, before any spin.
#[derive(Clone, Copy)]
pub struct Path {
    pub pose: Pose,
    /// From the caster that it follows to its origin.
    pub arm: Vec2,
    pub motion: Vec2,
    pub start: Fx,
    pub leg: Option<Leg>,
}

impl Path {
    pub fn tick_time(&self, local: Fx) -> Fx {
        self.start + product_down(local, Fx::ONE - self.start)
    }

    pub fn local_time(&self, time: Fx) -> Fx {
        quotient_down(time - self.start, Fx::ONE - self.start)
    }

    /// The pose once it has moved and spun by so much.
    pub fn pose_after(&self, moved: Vec2, spun: Angle) -> Pose {
        let origin = self.pose.position() + moved - self.arm + self.arm.rotate(spun);
        Pose::new(origin, self.pose.facing() + spun)
    }
}

/// In the order of their delivery.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// With the time along the ray.
    Muzzle(Fx),
    Unit,
    Wall,
    EndOfLeg,
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub time: Fx,
    pub task: TaskId,
    pub kind: Kind,
    pub distance_square: i128,
    pub unit: UnitId,
    pub touch: Option<Touch>,
}

impl Running {
    /// When its leg stops, as a time of the tick.
    pub(super) fn stop_time(&self) -> Fx {
        let path = self.now.path.unwrap();
        path.leg.filter(|_| is_swept(&self.task)).map_or(Fx::ONE, |leg| path.tick_time(leg.stop()))
    }
}

impl Naive {
    pub(super) fn stand(&mut self, id: TaskId) -> Result<Path, EndReason> {
        let (running, task) = (&self.tasks[&id], self.tasks[&id].task.clone());
        let (query, mut faction, mut height) = (task.query(), running.faction, running.height);
        let mut path = Path {
            pose: running.pose.unwrap_or_default(),
            arm: Vec2::ZERO,
            motion: Vec2::ZERO,
            start: Fx::ZERO,
            leg: None,
        };
        if running.pose.is_some() {
            return Ok(path);
        }
        let (mut origin, mut forward) = (query.offset(), Angle::ZERO);
        if query.caster().is_some() && !running.keeps_faction {
            let id = running.caster.filter(|caster| self.units.contains_key(caster));
            let id = id.ok_or(EndReason::CasterMissing)?;
            let is_before_motion = is_swept(&task) || task.velocity().is_some();
            let caster = self.unit_at(id, if is_before_motion { Fx::ZERO } else { Fx::ONE });
            (faction, height) = (Some(caster.faction()), caster.height());
            if query.space() == Space::Caster {
                path.arm = query.offset().rotate(caster.facing());
                path.motion = if is_before_motion { self.motions[&id] } else { Vec2::ZERO };
                (origin, forward) = (caster.position() + path.arm, caster.facing());
            }
        } else if running.keeps_faction {
            self.note("a task outlives its caster");
        }
        if let Some(aim) = query.aim().filter(|&aim| aim != origin) {
            forward = (aim - origin).angle();
        }
        (self.running(id).faction, self.running(id).height) = (faction, height);
        Ok(Path { pose: Pose::new(origin, forward + query.rotation()), ..path })
    }

    pub(super) fn spun(&self, running: &Running, time: Fx) -> Angle {
        let spin = running.task.spin();
        Angle::from_degrees(spin * Fx::from_int(self.age(running) as i32) + spin * time)
    }

    /// The gains at the start and at the end of the tick.
    fn gains(&self, running: &Running) -> [Fx; 2] {
        let age = self.age(running);
        [if is_swept(&running.task) { age.saturating_sub(1) } else { age }, age]
            .map(|age| gain(&running.task, age))
    }

    /// With the size that it has at one time, but the inner radius of another.
    pub(super) fn shape_at(&self, running: &Running, time: Fx, inner_time: Fx) -> Shape {
        let [from, to] = self.gains(running);
        grown(running.task.query().shape().unwrap(), from.lerp(to, time), from.lerp(to, inner_time))
    }

    /// `None` unless it is swept in parts.
    pub(super) fn part_count(&self, running: &Running) -> Option<i64> {
        let (task, [from, to]) = (&running.task, self.gains(running));
        let kind = task.query().shape().unwrap().kind();
        let is_round = matches!(kind, ShapeKind::Point | ShapeKind::Circle { .. });
        let spins = !is_round || running.now.path.unwrap().arm != Vec2::ZERO;
        let for_spin = if spins { (fx!(18) * task.spin().abs()).ceil().to_int() } else { 0 };
        let least = for_spin.max(if from == to { 0 } else { 4096 }) as u32;
        (is_swept(task) && least > 0).then(|| least.next_power_of_two().into())
    }

    pub(super) fn find_muzzle_contacts(&mut self, id: TaskId, arm: Vec2) {
        let (pose, shape) = (self.tasks[&id].pose.unwrap(), self.tasks[&id].task.query().shape());
        let hollow = match shape.unwrap().kind() {
            _ if shape.unwrap().is_empty() => Vec2::ZERO,
            ShapeKind::Sector { inner_radius, .. } => {
                Vec2::new(inner_radius, Fx::ZERO).rotate(pose.facing())
            }
            _ => {
                let origin = Unit::point().at(pose.position());
                let (gap, touch) =
                    Probe::new(shape.unwrap(), pose, Fx::ZERO).gap_contact(&origin, Vec2::ZERO);
                touch.normal * gap.max(Fx::ZERO)
            }
        };
        let (from, ray) = (Pose::at(pose.position() - arm), arm + hollow);
        self.running(id).now.muzzle_ray = [from.position(), ray];
        let running = &self.tasks[&id];
        for unit in self.walls(running) {
            let probe = Probe::new(&Shape::point(), from, self.wall_tolerance(unit));
            let touch = probe.sweep(&self.units[&unit], TargetRadius::Body, [ray, Vec2::ZERO]);
            if let Some(touch) = touch.filter(|it| it.time > Fx::ZERO || dot(ray, it.normal) < 0) {
                let (kind, touch) =
                    (Kind::Muzzle(touch.time), Some(Touch { time: Fx::ZERO, ..touch }));
                self.contacts.push(Contact {
                    time: Fx::ZERO,
                    task: id,
                    kind,
                    distance_square: 0,
                    unit,
                    touch,
                });
            }
        }
    }

    pub(super) fn find_contacts(&mut self, id: TaskId) {
        let running = &self.tasks[&id];
        let is_pulsing = self.age(running).is_multiple_of(running.task.pulse_ticks().unwrap_or(1));
        let units =
            self.units.keys().filter(|&&unit| is_pulsing && self.passes_filter(running, unit));
        let walls = self
            .walls(running)
            .into_iter()
            .filter(|_| running.pose.is_some() && running.turned_tick.is_none());
        let candidates =
            units.map(|&unit| (unit, Kind::Unit)).chain(walls.map(|wall| (wall, Kind::Wall)));
        let mut found: Vec<_> =
            candidates.filter_map(|(unit, kind)| self.contact(running, unit, kind)).collect();
        let has_ending = running.now.path.unwrap().leg.is_some_and(|leg| leg.ending.is_some());
        if has_ending && running.task.burst().is_some() && !running.can_turn_back() {
            let (time, kind, unit) = (running.stop_time(), Kind::EndOfLeg, UnitId::new(0));
            found.push(Contact { time, task: id, kind, distance_square: 0, unit, touch: None });
        }
        self.contacts.extend(found);
    }

    fn contact(&self, running: &Running, unit: UnitId, kind: Kind) -> Option<Contact> {
        let (query, path) = (running.task.query(), running.now.path.unwrap());
        let rule = if kind == Kind::Wall { TargetRadius::Body } else { query.target_radius() };
        let resting = Contact {
            time: Fx::ONE,
            task: running.id,
            kind,
            distance_square: 0,
            unit,
            touch: None,
        };
        if is_swept(&running.task) || kind == Kind::Wall {
            let tolerance =
                if kind == Kind::Wall { self.wall_tolerance(unit) } else { self.tolerance };
            let mut touch = self.sweep(running, unit, rule, tolerance)?;
            let sees = |time| self.line_of_fire(running, unit, time).is_some();
            if running.pose.is_none() && !sees(touch.time) && sees(Fx::ONE) {
                let pose = path.pose_after(path.motion, self.spun(running, Fx::ONE));
                let probe = Probe::new(&self.shape_at(running, Fx::ONE, Fx::ONE), pose, tolerance);
                let last = probe.sweep(&self.unit_at(unit, Fx::ONE), rule, [Vec2::ZERO; 2]);
                touch = last.map_or(touch, |last| Touch { time: Fx::ONE, ..last });
            }
            let time = path.tick_time(touch.time);
            let origin = path.pose_after(Vec2::ZERO, self.spun(running, Fx::ZERO)).position();
            let is_ranked =
                time == Fx::ZERO && running.pose.is_none() && query.order() == Order::Distance;
            let distance_square =
                if is_ranked { square(self.units[&unit].position() - origin) } else { 0 };
            return Some(Contact {
                time,
                touch: Some(Touch { time, ..touch }),
                distance_square,
                ..resting
            });
        }
        let travel = path.leg.map_or(Vec2::ZERO, |leg| leg.travel);
        let pose = path.pose_after(travel, self.spun(running, Fx::ONE));
        let probe = Probe::new(&self.shape_at(running, Fx::ONE, Fx::ONE), pose, self.tolerance);
        let body = self.unit_at(unit, Fx::ONE);
        probe.overlaps(&body, rule, query.min_depth()).then(|| {
            let is_by_id = query.order() == Order::Id;
            let distance_square =
                if is_by_id { 0 } else { square(body.position() - pose.position()) };
            Contact { distance_square, ..resting }
        })
    }

    /// The first touch, in the path's local time.
    fn sweep(
        &self,
        running: &Running,
        id: UnitId,
        rule: TargetRadius,
        tolerance: Fx,
    ) -> Option<Touch> {
        let path = running.now.path.unwrap();
        let unit = self.unit_at(id, path.start);
        let motion = self.position_at(id, Fx::ONE) - unit.position();
        let cut = path.leg.filter(Leg::is_cut_short);
        if let Some(parts) = self.part_count(running) {
            let touch = self.sweep_in_parts(running, parts, &unit, motion, rule, tolerance)?;
            return cut.is_none_or(|leg| touch.time <= leg.stop()).then_some(touch);
        }
        // One that is not swept meets walls with the shape that it ends the tick with.
        let spun = self.spun(running, if is_swept(&running.task) { Fx::ZERO } else { Fx::ONE });
        let pose =
            if running.pose.is_some() { path.pose_after(Vec2::ZERO, spun) } else { path.pose };
        let probe = Probe::new(&self.shape_at(running, Fx::ONE, Fx::ONE), pose, tolerance);
        let touch = probe.sweep(&unit, rule, [path.motion, motion])?;
        match cut {
            Some(leg) if touch.time > leg.stop() => None,
            Some(leg) if touch.time == leg.stop() => {
                probe.sweep(&unit, rule, [leg.travel, leg.part_of(motion)]).and(Some(touch))
            }
            _ => Some(touch),
        }
    }

    /// Tries the parts in order, and skips only those in which the gap cannot close.
    fn sweep_in_parts(
        &self,
        running: &Running,
        parts: i64,
        unit: &Unit,
        motion: Vec2,
        rule: TargetRadius,
        tolerance: Fx,
    ) -> Option<Touch> {
        let path = running.now.path.unwrap();
        let closing_a_part = self.greatest_closing(running, motion) / parts as f64;
        let mut part = 0;
        while part < parts {
            let [a, middle, b] =
                [0, 1, 2].map(|half| Fx::from_bits(((2 * part + half) << 31) / parts));
            let shape = self.shape_at(running, path.tick_time(b), path.tick_time(a));
            let pose = path.pose_after(path.motion * a, self.spun(running, path.tick_time(middle)));
            let probe = Probe::new(&shape, pose, tolerance);
            let unit = unit.clone().at(unit.position() + motion * a);
            let clearance = probe.gap(&unit, rule).map_or(0.0, |gap| (gap - tolerance).to_f64());
            let clear_parts = ((clearance - 1e-6) / closing_a_part) as i64;
            if clear_parts < 1 {
                let motions = [path.motion, motion].map(|whole| whole * b - whole * a);
                if let Some(touch) = probe.sweep(&unit, rule, motions) {
                    return Some(Touch { time: a + product_down(b - a, touch.time), ..touch });
                }
            }
            part += clear_parts.clamp(1, parts);
        }
        None
    }

    /// More than any point of the shape can move in a tick, as seen from a unit with that motion.
    fn greatest_closing(&self, running: &Running, motion: Vec2) -> f64 {
        let (path, [from, to]) = (running.now.path.unwrap(), self.gains(running));
        let bounds =
            self.shape_at(running, Fx::ONE, Fx::ONE).place(Pose::default()).unwrap().bounds();
        let [low, high] = [bounds.min(), bounds.max()];
        let corner = Vec2::new(high.x.max(-low.x), high.y.max(-low.y));
        let turning = (corner.length() + path.arm.length()).to_f64()
            * running.task.spin().abs().to_f64().to_radians();
        1.01 * ((path.motion - motion).length().to_f64() + turning + 1.5 * (to - from).to_f64())
    }
}
