//! A sector swept against a body: the earliest of the ways in which they can first touch.

use super::convex::{self, body_facings};
use super::crossing::Crossing;
use super::point_ring::band;
use super::results::{Witness, direction_or};
use super::target::Target;
use crate::math::{Fx, Surd, Vec2, product};
use crate::shape::{Hull, Sector};

/// The first contact of a sector that does not overlap the body at the start.
pub(super) fn sweep(
    sector: &Sector,
    body: Target<'_>,
    motion: Vec2,
    tolerance: Fx,
) -> Option<Witness> {
    let reach = body.hull.radius + tolerance;
    let circle = Hull::circle(sector.radius);
    let on_edges =
        sector.edges().filter_map(|edge| convex::sweep(edge, body, motion, tolerance, Fx::ONE));
    let on_faces = body_facings(circle, body, tolerance)
        .filter(|facing| {
            sector.faces(facing.face.edge.perp())
                && facing.is_clear()
                && !facing.is_clear_after(motion)
        })
        .filter_map(|facing| facing.entry(circle, body, motion));
    // Seen from the sector, the body's corners move backwards.
    let corners = || body.hull.points.iter().map(|&foot| (foot, body.at + foot));
    let on_arcs =
        corners().flat_map(|(foot, start)| over_arcs(sector, start, -motion, reach, foot));
    let first = on_edges
        .chain(on_faces)
        .chain(on_arcs)
        .min_by_key(|found| (found.value, found.preference(-motion)));
    let on_sides =
        corners().flat_map(|(foot, start)| over_sides(sector, start, -motion, reach, foot));
    let on_apex =
        corners().filter_map(|(foot, start)| over_apex(sector, start, -motion, reach, foot));
    first.into_iter().chain(on_sides).chain(on_apex).min_by_key(|found| found.value)
}

/// A corner that comes into a wedge of one direction along its line, and so crosses no side.
fn over_apex(sector: &Sector, start: Vec2, motion: Vec2, reach: Fx, foot: Vec2) -> Option<Witness> {
    if sector.inner_radius > reach || start.wide_cross(motion) != 0 {
        return None;
    }
    let solved = Crossing::inward(start, motion, Fx::ZERO)?.solve();
    Some(Witness { value: solved.time, normal: -solved.direction(), foot })
}

/// A corner that comes within reach of the outer arc from outside, or of the inner from inside.
fn over_arcs(
    sector: &Sector,
    start: Vec2,
    motion: Vec2,
    reach: Fx,
    foot: Vec2,
) -> impl Iterator<Item = Witness> {
    let [near, far] = band(sector, reach);
    let outer = Crossing::inward(start, motion, far);
    let inner = if near > Fx::ZERO { Crossing::outward(start, motion, near) } else { None };
    [(outer, -Fx::ONE), (inner, Fx::ONE)].into_iter().filter_map(move |(crossing, sign)| {
        let solved =
            crossing.filter(|crossing| sector.faces_by(|side| crossing.cross_sign(side)))?.solve();
        Some(Witness { value: solved.time, normal: solved.direction() * sign, foot })
    })
}

/// A corner that comes into the wedge while within reach of the ring. The rounded edges nearly
/// always touch it first; this closes the cracks between their ends and the true arcs.
fn over_sides(
    sector: &Sector,
    start: Vec2,
    motion: Vec2,
    reach: Fx,
    foot: Vec2,
) -> impl Iterator<Item = Witness> {
    sector.wedge.iter().flat_map(|wedge| wedge.sides).filter_map(move |side| {
        let sign = side.wide_cross(motion).signum();
        let (closing, height) = (side.wide_cross(motion).abs(), -sign * side.wide_cross(start));
        // Its distance from the apex then, less a radius, times `closing`: 149 bits and 118 of roots.
        let beyond = |radius: Fx| {
            Surd::new(-product(radius.wide(), closing), sign * start.wide_cross(motion))
                .sign(side.wide_square())
        };
        let [near, far] = band(sector, reach);
        let crosses = closing > 0
            && (0..=closing).contains(&height)
            && beyond(near).is_ge()
            && beyond(far).is_le();
        crosses.then(|| Witness {
            value: Fx::from_wide((height << 32) / closing), // 91 + 32 bits
            normal: direction_or(if sign > 0 { side.perp() } else { -side.perp() }, Vec2::ZERO),
            foot,
        })
    })
}
