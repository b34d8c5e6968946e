//! Whether a wall hides a unit.

use std::cmp::Ordering;

use hitlock::{Fx, Pose, Query, Shape, TargetRadius, Unit, UnitId, Vec2};
use num_bigint::BigInt;

use super::Naive;
use super::geometry::{Probe, bits, core_of, dot, square};

impl Naive {
    pub(super) fn is_hidden(
        &self,
        query: &Query,
        caster: Option<UnitId>,
        origin: Vec2,
        unit: UnitId,
        time: Fx,
    ) -> bool {
        let to = self.position_at(unit, time);
        self.units.iter().any(|(&id, wall)| {
            wall.is_alive()
                && wall.tags().intersects(query.occluded_by())
                && wall.height().overlaps(query.filter().height())
                && id != unit
                && Some(id) != caster
                && hides(&self.unit_at(id, time), origin, to, self.tolerance)
        })
    }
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
