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
    match *body.hull.points {
        [centre] => is_near_sector(sector, body.at + centre, body.hull.radius + tolerance),
        _ => overlaps_hull(sector, body, tolerance),
    }
}

/// Whether a point is within `reach` of a sector.
#[inline(always)]
pub(crate) fn is_near_sector(sector: &Sector, point: Vec2, reach: Fx) -> bool {
    let is_beside = |side: Vec2| side.wide_cross(point).abs() <= height_of(reach);
    let may_touch_an_edge = match &sector.wedge {
        Some(wedge) => is_beside(wedge.sides[0]) | is_beside(wedge.sides[1]),
        None => false,
    };
    let is_in_band = is_in_band(sector, point, reach);
    if may_touch_an_edge & !is_in_band {
        return edges_overlap(sector, Target { hull: Hull::circle(reach), at: point }, Fx::ZERO);
    }
    is_in_band
}

/// At least the cross product of a side with any point within `reach` of its edge. An edge is
/// within an ULP of the side's line, and a side within two of being 1 long.
#[inline]
fn height_of(reach: Fx) -> i128 {
    i128::from(reach.to_bits() + 2) * ((1 << 32) + 4)
}

/// Whether a body is well outside one side of a wedge of up to a half turn.
#[inline]
fn is_aside(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    let Some(wedge) = sector.wedge.as_ref().filter(|_| !sector.is_reflex()) else { return false };
    let (height, mut is_outside) = (height_of(body.hull.radius + tolerance), [true; 2]);
    for corner in body.hull.points.iter().map(|&point| body.at + point) {
        is_outside[0] &= corner.wide_cross(wedge.sides[0]) > height;
        is_outside[1] &= wedge.sides[1].wide_cross(corner) > height;
    }
    is_outside[0] | is_outside[1]
}

#[inline(never)]
fn overlaps_hull(sector: &Sector, body: Target<'_>, tolerance: Fx) -> bool {
    let mut corners = body.hull.points.iter().map(|&point| body.at + point);
    !is_aside(sector, body, tolerance)
        && convex::overlaps(Hull::circle(sector.radius + sector.slack()), body, tolerance)
        && (corners.any(|corner| is_in_band(sector, corner, body.hull.radius + tolerance))
            || edges_overlap(sector, body, tolerance)
            || faces_overlap(sector, body, tolerance))
}

#[inline(never)]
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
