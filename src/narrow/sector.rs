//! Overlap and distance between a sector and a body. The sector's boundary is two arcs, which act
//! only inside its wedge, and two straight edges, which are convex shapes of their own.

use super::convex::{self, Facing, body_facings};
use super::crossing::Crossing;
use super::face::faces;
use super::point_ring::{is_in_band, to_arcs};
use super::results::Witness;
use super::sector_depth;
use super::target::Target;
use crate::math::{Fx, Vec2};
use crate::shape::{Hull, Sector};

#[inline]
pub(super) fn overlaps(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    let [centre] = *body.hull.points else { return overlaps_hull(sector, body, tolerance) };
    is_in_band(sector, body.at + centre, body.hull.radius + tolerance)
        || edges_overlap(sector, body, tolerance)
}

#[inline(never)]
fn overlaps_hull(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    let mut corners = body.hull.points.iter().map(|&point| body.at + point);
    convex::overlaps(Hull::circle(sector.radius + sector.slack()), body, tolerance)
        && (corners.any(|corner| is_in_band(sector, corner, body.hull.radius + tolerance))
            || edges_overlap(sector, body, tolerance)
            || faces_overlap(sector, body, tolerance))
}

#[inline]
fn edges_overlap(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    sector.wedge.as_ref().is_some_and(|wedge| {
        convex::overlaps(wedge.edge(0), body, tolerance)
            || convex::overlaps(wedge.edge(1), body, tolerance)
    })
}

/// What a body's corners and the straight edges miss: a face that passes close to the outer arc
/// or cuts it, and a whole ring inside the body.
fn faces_overlap(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    let is_in_wedge = |crossing: Crossing| sector.faces_by(|side| crossing.cross_sign(side));
    let cuts = |start: Vec2, edge: Vec2| {
        Crossing::inward(start, edge, sector.radius).is_some_and(is_in_wedge)
            // A segment's second face is its first one backwards.
            || body.hull.points.len() > 2 && Crossing::outward(start, edge, sector.radius).is_some_and(is_in_wedge)
    };
    let rim = [Vec2::new(sector.radius, Fx::ZERO)];
    arc_facings(sector, body, tolerance).any(|facing| !facing.is_clear())
        || faces(body.hull).any(|face| cuts(body.at + body.hull.points[face.corners[0]], face.edge))
        || (sector.wedge.is_none()
            && convex::overlaps(Hull::new(&rim, Fx::ZERO), core(body), Fx::ZERO))
}

/// The body's faces whose nearest point to the apex is between their ends, in the wedge and not
/// inside the outer arc.
fn arc_facings(sector: &Sector, body: Target<'_>, margin: Fx) -> impl Iterator<Item = Facing> {
    body_facings(Hull::circle(sector.radius), body, margin).filter(move |facing| {
        let (edge, apex) = (facing.face.edge, facing.probes[0].centre);
        (1..edge.wide_square()).contains(&apex.wide_dot(edge))
            && sector.faces(edge.perp())
            && facing.face.side(apex, sector.radius).is_ge()
    })
}

fn core(body: Target<'_>) -> Target<'_> {
    Target { hull: Hull::new(body.hull.points, Fx::ZERO), ..body }
}

pub(super) fn separation(
    sector: &Sector,
    body: Target<'_>,
    motion: Vec2,
    centres_faces: bool,
) -> Witness {
    let radius = body.hull.radius;
    if let [foot] = *body.hull.points {
        return Witness {
            foot,
            ..sector_depth::from_circle(sector, body.at + foot, radius, motion)
        };
    }
    // No cheap push is known to be the shortest here, so the core counts as just touching.
    let touching = || Witness {
        value: -radius,
        ..convex::separation(Hull::circle(Fx::ZERO), body, motion, false)
    };
    if overlaps(sector, core(body), Fx::ZERO) {
        return touching();
    }
    let to_edges = sector.edges().map(|edge| convex::separation(edge, body, motion, centres_faces));
    let to_faces = arc_facings(sector, body, Fx::ZERO)
        .map(|facing| facing.witness(facing.gap(), Hull::circle(sector.radius), body));
    let to_corners = body.hull.points.iter().flat_map(|&foot| {
        let beyond = to_arcs(sector, body.at + foot, motion).filter(|arc| arc.value > Fx::ZERO);
        beyond.map(move |arc| Witness { value: arc.value - radius, foot, ..arc })
    });
    let nearest = to_edges.chain(to_faces).chain(to_corners);
    nearest.min_by_key(|found| (found.value, found.preference(motion))).unwrap_or_else(touching)
}
