//! Whether walls hide a unit, or give it cover.

use std::cmp::Ordering;

use hitlock::{Faction, Fx, Height, Pose, Query, Shape, Stops, TargetRadius, Unit, UnitId, Vec2};
use num_bigint::BigInt;

use super::geometry::{Probe, bits, core_of, dot, square};
use super::{Naive, Running};

const MARGIN: Fx = Fx::from_bits(1 << 22);

impl Naive {
    fn placed(&self, time: Fx, is_wanted: impl Fn(UnitId) -> bool) -> Vec<(UnitId, Unit)> {
        self.units
            .keys()
            .filter(|&&id| is_wanted(id))
            .map(|&id| (id, self.unit_at(id, time)))
            .collect()
    }

    fn is_clear(
        &self,
        walls: &[(UnitId, Unit)],
        from: Vec2,
        to: Vec2,
        unit: Option<UnitId>,
    ) -> bool {
        let is_inside_building = |wall: &Unit| {
            let gap =
                Probe::new(&Shape::point(), Pose::at(from), Fx::ZERO).gap(wall, TargetRadius::Body);
            wall.wall() != Stops::NONE && wall.faction() != Faction::NONE && gap.unwrap() < -MARGIN
        };
        !walls.iter().any(|(id, wall)| {
            Some(*id) != unit && hides(wall, from, to, self.tolerance) && !is_inside_building(wall)
        })
    }

    fn occludes(&self, running: &Running, query: &Query, height: Height, id: UnitId) -> bool {
        self.is_solid(running, height, id) && self.units[&id].tags().intersects(query.occluded_by())
    }

    pub(super) fn chain_sees(&self, running: &Running, from: Vec2, unit: UnitId, time: Fx) -> bool {
        let (query, height) = (running.task.query(), running.task.query().filter().height());
        let mut walls = self.placed(time, |id| {
            let stops_sight =
                self.is_solid(running, height, id) && self.stops(query, Stops::SIGHT, id);
            stops_sight || self.occludes(running, query, height, id)
        });
        let is_smoke = |(id, wall): &(UnitId, Unit)| {
            self.stops(query, Stops::SIGHT, *id) && !wall.wall().intersects(Stops::UNITS)
        };
        let (smoke, to) = (
            Vec::from_iter(walls.iter().filter(|it| is_smoke(it)).cloned()),
            self.position_at(unit, time),
        );
        let point = |at| Probe::new(&Shape::point(), Pose::at(at), self.tolerance);
        let is_entered_from_smoke = |wall: &Unit| {
            let touch = point(from).sweep(wall, TargetRadius::Body, [to - from, Vec2::ZERO]);
            let entry = from + (to - from) * touch.map_or(Fx::ONE, |touch| touch.time);
            let before = point(entry.move_towards(from, MARGIN));
            smoke.iter().any(|(_, it)| before.gap(it, TargetRadius::Body).unwrap() <= Fx::ZERO)
        };
        walls.retain(|wall| !(is_smoke(wall) && is_entered_from_smoke(&wall.1)));
        self.is_clear(&walls, from, to, Some(unit))
    }

    /// Whether a task's own shape reaches a unit at a time.
    pub(super) fn reaches(&mut self, running: &Running, unit: UnitId, time: Fx) -> bool {
        let clear = self.line_of_fire(running, unit, time);
        match clear {
            None if running.pose.is_some() => self.note("a unit is in cover from a shot"),
            None => self.note("a unit is in cover"),
            Some(1..) => self.note("a unit is partly in cover"),
            Some(_) => (),
        }
        clear.is_some()
    }

    pub(super) fn line_of_fire(&self, running: &Running, unit: UnitId, time: Fx) -> Option<usize> {
        let (query, path) = (running.task.query(), running.now.path.unwrap());
        let moved = match path.leg.filter(|_| !super::is_swept(&running.task)) {
            Some(leg) => leg.travel,
            None => path.motion * if time == Fx::ONE { time } else { path.local_time(time) },
        };
        let origin = path.pose_after(moved, self.spun(running, time)).position();
        let height = query.filter().height();
        let hiding = self
            .placed(time, |id| running.pose.is_none() && self.occludes(running, query, height, id));
        let covering =
            self.placed(time, |id| running.turned_tick.is_none() && self.is_wall(running, id));
        let eye = self.eye(running, &covering, origin, time);
        self.first_clear_line(&covering, eye, query, unit, time)
            .filter(|_| self.is_clear(&hiding, origin, self.position_at(unit, time), Some(unit)))
    }

    pub(super) fn burst_reaches(
        &self,
        running: &Running,
        height: Height,
        origin: Vec2,
        unit: UnitId,
        time: Fx,
    ) -> bool {
        let burst = running.task.burst().unwrap();
        let hiding = self.placed(time, |id| self.occludes(running, burst, height, id));
        let mut covering = self.placed(time, |id| {
            self.is_solid(running, height, id) && self.stops(burst, Stops::SHOTS, id)
        });
        let query = running.task.query();
        let is_shells = |id| {
            self.is_solid(running, query.filter().height(), id)
                && self.stops(query, Stops::SHOTS, id)
        };
        let point = Probe::new(&Shape::point(), Pose::at(origin), Fx::ZERO);
        let is_under = |wall: &Unit| {
            wall.faction() == Faction::NONE
                && point.gap(wall, TargetRadius::Body).unwrap() <= MARGIN
        };
        if covering.iter().any(|(id, wall)| !is_shells(*id) && is_under(wall)) {
            covering = self.placed(time, |id| is_shells(id) && self.stops(burst, Stops::SHOTS, id));
        }
        let eye = self.eye(running, &covering, origin, time);
        self.is_clear(&hiding, origin, self.position_at(unit, time), Some(unit))
            && self.first_clear_line(&covering, eye, burst, unit, time).is_some()
    }

    fn eye(&self, running: &Running, walls: &[(UnitId, Unit)], origin: Vec2, time: Fx) -> Vec2 {
        let path = running.now.path.unwrap();
        if running.pose.is_some() {
            return origin
                .move_towards(running.now.muzzle_from.unwrap_or(path.pose.position()), MARGIN);
        }
        let caster = path.pose.position() - path.arm + path.motion * time;
        if path.arm == Vec2::ZERO || self.is_clear(walls, caster, origin, None) {
            origin
        } else {
            caster
        }
    }

    /// 0 for that to the unit's middle.
    fn first_clear_line(
        &self,
        walls: &[(UnitId, Unit)],
        eye: Vec2,
        query: &Query,
        id: UnitId,
        time: Fx,
    ) -> Option<usize> {
        let unit = self.unit_at(id, time);
        let is_clear = |&to: &Vec2| self.is_clear(walls, eye, unit.position() + to, Some(id));
        if walls.is_empty() || query.target_radius() == TargetRadius::Center {
            return is_clear(&Vec2::ZERO).then_some(0);
        }
        let margin = if unit.wall() == Stops::NONE { MARGIN } else { Fx::from_bits(1 << 13) };
        samples(&unit, eye - unit.position(), margin + self.tolerance * 2).iter().position(is_clear)
    }
}

/// A unit's middle, and the nearest point and the edges of its body less a margin, from its position.
fn samples(unit: &Unit, eye: Vec2, margin: Fx) -> Vec<Vec2> {
    let (mut corners, mut radius) = core_of(unit, unit.position());
    let mean = |part: fn(&Vec2) -> Fx| {
        Fx::from_bits(
            corners.iter().map(|corner| part(corner).to_bits()).sum::<i64>() / corners.len() as i64,
        )
    };
    let middle = Vec2::new(mean(|corner| corner.x), mean(|corner| corner.y));
    let from = |point: Vec2, corners: &[Vec2], radius: Fx| {
        let body = match *corners {
            [_] => Shape::circle(radius),
            [from, to] => Shape::capsule(from, to, radius),
            _ => Shape::polygon(corners),
        };
        let body = Unit::new(body.unwrap()).unwrap().at(if corners.len() == 1 {
            corners[0]
        } else {
            Vec2::ZERO
        });
        Probe::new(&Shape::point(), Pose::at(point), Fx::ZERO).gap_contact(&body, Vec2::ZERO)
    };
    if radius >= margin {
        radius -= margin;
    } else {
        let depth = -from(middle, &corners, Fx::ZERO).0;
        if depth <= margin {
            return vec![middle];
        }
        corners
            .iter_mut()
            .for_each(|corner| *corner = corner.lerp(middle, margin / depth + Fx::ULP));
        radius = Fx::ZERO;
    }
    let (gap, nearest) = from(eye, &corners, radius);
    if gap <= Fx::ZERO {
        return vec![middle, eye];
    }
    let edge = |side: i32| {
        let tangent = |&corner: &Vec2| {
            let way = corner - eye;
            let (along, sine) = (way.normalize().unwrap(), radius / way.length());
            let cosine = (Fx::ONE - sine * sine).sqrt();
            way - along * (radius * sine) + along.perp() * (radius * cosine * side)
        };
        let turn = |a: &Vec2, b: &Vec2| (dot(b.perp(), *a) * i128::from(side)).cmp(&0);
        eye + corners
            .iter()
            .map(tangent)
            .max_by(|a, b| turn(a, b).then(square(*b).cmp(&square(*a))))
            .unwrap()
    };
    vec![middle, nearest.point, edge(-1), edge(1)]
}

fn hides(wall: &Unit, from: Vec2, to: Vec2, tolerance: Fx) -> bool {
    let ray = Probe::new(&Shape::point(), Pose::at(from), tolerance);
    from != to
        && ray.sweep(wall, TargetRadius::Body, [to - from, Vec2::ZERO]).is_some()
        && !leaves(wall, from, to, tolerance)
        && !leaves(wall, to, from, tolerance)
}

/// Whether the segment from `a` to `b` starts on the wall's surface and leads away from it.
fn leaves(wall: &Unit, a: Vec2, b: Vec2, tolerance: Fx) -> bool {
    if !Probe::new(&Shape::point(), Pose::at(a), tolerance).overlaps(wall, TargetRadius::Body, None)
    {
        return false;
    }
    let (corners, radius) = core_of(wall, a);
    let least_dot =
        |point: Vec2, way: Vec2| corners.iter().map(|&k| dot(point - k, way)).min().unwrap();
    let next = corners.iter().cycle().skip(1);
    let outwards = corners.iter().zip(next).map(|(&from, &to)| -(to - from).perp());
    let from_corners =
        corners.iter().map(|&k| -k).filter(|&way| least_dot(Vec2::ZERO, way) == square(way));
    let [radius, tolerance] = [radius, tolerance].map(bits);
    [b - a].into_iter().chain(outwards).chain(from_corners).any(|way| {
        way != Vec2::ZERO
            && compare(2 * least_dot(Vec2::ZERO, way), 2 * radius - tolerance, way).is_ge()
            && compare(least_dot(b - a, way), radius + tolerance, way).is_gt()
    })
}

/// Compares `left` with `factor` times the exact length of `way`.
fn compare(left: i128, factor: i128, way: Vec2) -> Ordering {
    let signed_square = |value: i128| BigInt::from(value) * value.abs();
    signed_square(left).cmp(&(signed_square(factor) * square(way)))
}
