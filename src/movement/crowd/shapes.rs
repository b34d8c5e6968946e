//! The line that keeps two bodies of any shape apart.

use super::link::first_touch;
use super::member::Member;
use super::xy::{ONE, Xy, scaled};
use crate::shape::Hull;
use crate::world::{World, work};

fn corners(hull: Hull<'_>) -> impl Iterator<Item = Xy> + Clone {
    hull.points.iter().map(|&point| point.into())
}

/// The outward normals of its sides.
fn normals(hull: Hull<'_>) -> impl Iterator<Item = Xy> {
    let side = move |at: usize| Xy::from(hull.points[hull.next(at)] - hull.points[at]);
    (0..hull.points.len()).map(move |at| side(at).right().unit())
}

/// How far a body reaches from its position in a direction.
pub(super) fn support(hull: Hull<'_>, direction: Xy) -> i64 {
    corners(hull).map(|corner| direction.dot(corner)).max().unwrap_or(0) + hull.radius.to_bits()
}

/// The normal, from the second to the first, that lets them make most of their relative motion, and
/// the gap along it. `between` is the normal of their positions.
pub(super) fn barrier_of_bodies(
    world: &World,
    [a, b]: [&Member; 2],
    motion: Xy,
    between: Xy,
    rounding: i64,
) -> (Xy, i64) {
    let ([own, other], apart) =
        ([a, b].map(|member| world.hull(member.slot)), a.position - b.position);
    let (reach, sizes) =
        ((own.radius + other.radius).to_bits(), [own, other].map(|it| it.points.len()));
    world.meter.charge(work::CORNERS * sizes[0] * sizes[1]);
    let of_corners = corners(own).flat_map(|p| corners(other).map(move |q| apart + p - q));
    let way = motion.unit();
    let of_corners =
        of_corners.flat_map(|apart| [apart, first_touch(apart, reach, motion, way)].map(Xy::unit));
    let all = of_corners.chain(normals(own).map(|normal| -normal)).chain(normals(other));
    let with_gap =
        |normal: Xy| (normal, normal.dot(apart) - support(own, -normal) - support(other, normal));
    let merit = |&(normal, gap): &(Xy, i64)| {
        let (room, approach) = (gap.max(0), -normal.dot(motion));
        let part = if approach > room { scaled(ONE, room, approach) } else { ONE };
        (
            (gap + rounding).min(0),
            part,
            gap,
            normal.wide_dot(between),
            normal.wide_dot(between.right()),
        )
    };
    let best = all.filter(|&normal| normal != Xy::ZERO).map(with_gap).max_by_key(merit);
    best.unwrap_or_else(|| with_gap(between))
}
