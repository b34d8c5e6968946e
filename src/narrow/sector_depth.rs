//! The signed distance between a sector and a circle, with the true depth of an overlap.

use super::point_ring::{is_in_band, to_arcs};
use super::results::{Witness, direction_or};
use crate::math::{Fx, Root, Surd, Vec2};
use crate::shape::{Sector, Wedge};

pub(super) fn from_circle(sector: &Sector, centre: Vec2, radius: Fx, motion: Vec2) -> Witness {
    let nearest = from_point(sector, centre, motion);
    let found = Witness { value: nearest.value - radius, ..nearest };
    let is_convex = sector.inner_radius == Fx::ZERO && !sector.is_reflex();
    if is_convex || radius == Fx::ZERO || found.value >= Fx::ZERO {
        return found;
    }
    // The hole or the notch may be too small for the circle, which must then go another way.
    let slack = Fx::from_bits(((sector.radius + radius).to_bits() >> 29) + 8);
    let is_free = |spot: &Vec2| from_point(sector, *spot, motion).value >= radius - slack;
    if is_free(&(centre + found.normal * found.value)) {
        return found;
    }
    let pushes =
        resting_spots(sector, centre, radius, motion).filter(is_free).map(|spot| Witness {
            value: found.value.min(-spot.distance(centre)),
            normal: direction_or(centre - spot, found.normal),
            foot: Vec2::ZERO,
        });
    pushes.min_by_key(|push| (-push.value, push.preference(motion))).unwrap_or(found)
}

/// The signed distance of a point from the boundary, rounded up.
fn from_point(sector: &Sector, point: Vec2, motion: Vec2) -> Witness {
    let inside = is_in_band(sector, point, Fx::ZERO);
    let arcs = to_arcs(sector, point, motion).filter(|arc| inside || arc.value > Fx::ZERO);
    let edges = sector
        .wedge
        .iter()
        .flat_map(|wedge| [0, 1].map(|side| to_edge(wedge, side, point, inside)));
    let nearest =
        arcs.chain(edges).min_by_key(|found| (found.value.abs(), found.preference(motion)));
    nearest.expect("a point is in the wedge or beside an edge")
}

/// The direction into the sector across one of its sides.
fn inward(wedge: &Wedge, side: usize) -> Vec2 {
    if side == 0 { wedge.sides[0].perp() } else { -wedge.sides[1].perp() }
}

fn to_edge(wedge: &Wedge, side: usize, point: Vec2, inside: bool) -> Witness {
    let [start, end] = wedge.edges[side];
    let (edge, from_start) = (end - start, point - start);
    let (along, across) = (from_start.wide_dot(edge), edge.wide_cross(from_start));
    let (towards, numerator, denominator) = if along > 0 && along < edge.wide_square() {
        (
            if across > 0 { -edge.perp() } else { edge.perp() },
            Surd::whole(across.abs()),
            Surd::new(0, 1),
        )
    } else {
        (if along > 0 { end } else { start } - point, Surd::new(0, 1), Surd::whole(1))
    };
    let root = Root::new(towards.wide_square().into());
    let value = Fx::from_bits(root.ceil(if inside { -numerator } else { numerator }, denominator));
    // The rounded edge strays from its side by up to an ULP, so that close the side decides.
    let way = match value.abs() > Fx::ULP {
        true if inside => -towards,
        true => towards,
        false => inward(wedge, side),
    };
    Witness { value, normal: direction_or(way, Vec2::ZERO), foot: Vec2::ZERO }
}

/// Spots among which is the nearest free one: where the circle rests against one arc, side or
/// corner, or on the sector's axis against two of them.
fn resting_spots(
    sector: &Sector,
    centre: Vec2,
    radius: Fx,
    motion: Vec2,
) -> impl Iterator<Item = Vec2> {
    let axis = sector.facing.direction();
    let spoke = if centre == Vec2::ZERO && sector.wedge.is_none() { -motion } else { centre };
    let on_arcs = [sector.radius + radius, sector.inner_radius - radius]
        .map(|distance| spoke.with_length(distance).unwrap_or(axis * distance));
    let on_sides = sector.wedge.iter().flat_map(move |wedge| {
        [0, 1].into_iter().flat_map(move |side| {
            let inward = inward(wedge, side);
            let on_line = centre - inward * (radius + centre.dot(inward));
            let in_notch = (-radius).checked_div(axis.dot(inward));
            let in_notch =
                in_notch.filter(|&at| at > Fx::MIN && at.abs() <= sector.radius + radius);
            let on_corners = wedge.edges[side].into_iter().flat_map(move |corner| {
                let spare = radius.wide_square() - axis.cross(corner).wide_square();
                let half = spare.checked_isqrt().map(Fx::from_wide);
                let [before, after] = [half.map(|half| -half), half]
                    .map(|half| Some(axis * (axis.dot(corner) + half?)));
                [(centre - corner).with_length(radius).map(|away| corner + away), before, after]
            });
            [Some(on_line), in_notch.map(|at| axis * at)].into_iter().chain(on_corners).flatten()
        })
    });
    on_arcs.into_iter().chain(on_sides)
}
