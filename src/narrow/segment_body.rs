//! Whether a body stands between two points.

use super::circle_circle::is_within;
use super::polygon_proximity::{are_near, is_near};
use super::target::Target;
use crate::math::{Fx, Surd, Vec2};
use crate::shape::Hull;

/// Whether a body hides the point `to` from the origin: it touches the segment between them, and
/// not just as a surface that the segment leaves at one of its ends.
pub(crate) fn hides(Target { hull, at }: Target<'_>, to: Vec2, tolerance: Fx) -> bool {
    let (ends, reach) = ([-at, to - at], hull.radius + tolerance);
    let touches = ends[0] != ends[1]
        && match *hull.points {
            [centre] => is_near(&ends, centre, reach),
            _ => are_near(hull.points, &ends, Vec2::ZERO, reach),
        };
    touches && !leaves(hull, ends, tolerance) && !leaves(hull, [ends[1], ends[0]], tolerance)
}

/// Whether `start` touches the body, and a line along the body's outline has `start` at most half
/// the tolerance inside it and `end` more than the tolerance outside.
///
/// Any such line will do, not just the nearest: on a seam, the nearest face is the seam's own.
fn leaves(hull: Hull<'_>, [start, end]: [Vec2; 2], tolerance: Fx) -> bool {
    let (corners, reach) = (hull.points, hull.radius + tolerance);
    let touches = match *corners {
        [centre] => is_within((start - centre).wide_square(), reach),
        _ => is_near(corners, start, reach),
    };
    if !touches {
        return false;
    }
    let support =
        |way: Vec2| corners.iter().map(|corner| corner.wide_dot(way)).fold(i128::MIN, i128::max);
    let parts = |way: Vec2| {
        // Twice a point's height over the core, less `twice`, times the way's length: 122 bits.
        let side = |point: Vec2, twice: Fx| {
            Surd::new(2 * (point.wide_dot(way) - support(way)), -twice.wide())
                .sign(way.wide_square())
        };
        side(start, hull.radius + hull.radius - tolerance).is_ge()
            && side(end, reach + reach).is_gt()
    };
    parts(end - start)
        || corners.iter().enumerate().any(|(i, &corner)| {
            let is_nearest = corner.wide_dot(start - corner) == support(start - corner);
            parts((corner - corners[hull.next(i)]).perp()) || is_nearest && parts(start - corner)
        })
}
