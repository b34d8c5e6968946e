//! Convex hulls, and the check that a list of points is a convex polygon.

use alloc::vec;
use alloc::vec::Vec;

use crate::error::{Error, check_count, check_vector, require};
use crate::math::{Vec2, product};

pub(super) const MAX_POINTS: usize = 16;
/// The most points that are read, before the repeated and collinear ones are dropped.
const MAX_LISTED: usize = 1024;
const NOT_CONVEX: &str =
    "the polygon is not convex: list its corners in order, or split it into convex parts";

/// The corners of the convex polygon that `points` go round.
pub(super) fn corners(points: &[Vec2]) -> Result<Vec<Vec2>, Error> {
    let too_many =
        |_| Error::TooMany { what: "points", count: points.len() as u64, limit: MAX_POINTS as u64 };
    check_count("points", points.len(), MAX_LISTED).map_err(too_many)?;
    let mut path = Vec::new();
    for &point in points {
        check_vector("points", point)?;
        if !path.contains(&point) {
            path.push(point);
        }
    }
    let mut corners = vec![Vec2::ZERO; 2 * path.len()];
    let len = hull(&mut path.clone(), &mut corners);
    corners.truncate(len);
    require(len >= 3, "points", "the polygon has no area: give three points that are not in line")?;
    let forward = goes_round(&path, &corners);
    path.reverse();
    require(forward || goes_round(&path, &corners), "points", NOT_CONVEX)?;
    check_count("points", len, MAX_POINTS)?;
    // Dropping the repeats would make a convex polygon of two triangles that share a corner.
    let keeps_to_an_edge =
        |(a, b)| edges(&corners).any(|edge| is_beside(edge, a) && is_beside(edge, b));
    require(edges(points).all(keeps_to_an_edge), "points", NOT_CONVEX)?;
    Ok(corners)
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Whether a point is within two ULP of an edge's line.
fn is_beside((from, to): (Vec2, Vec2), point: Vec2) -> bool {
    // A cross product of 116 bits, squared.
    let off = (to - from).wide_cross(point - from);
    product(off, off) <= product(4, (to - from).wide_square())
}

/// Whether `path` visits the corners in order and otherwise keeps to the edges between them.
fn goes_round(path: &[Vec2], corners: &[Vec2]) -> bool {
    let start = path.iter().position(|&point| point == corners[0]).unwrap_or(0);
    let mut passed = 0;
    for &point in path[start + 1..].iter().chain(&path[..start]) {
        let (from, to) = (corners[passed], corners[(passed + 1) % corners.len()]);
        if point == to {
            passed += 1;
        } else if !is_beside((from, to), point) {
            return false;
        }
    }
    passed + 1 == corners.len()
}

/// Writes the hull's corners to `out`, counter-clockwise from the least, and counts them: one for
/// a point, two for a segment. `out` needs room for twice the points.
pub(super) fn hull(points: &mut [Vec2], out: &mut [Vec2]) -> usize {
    points.sort_unstable_by_key(|point| (point.x, point.y));
    if points.first() == points.last() {
        return out.iter_mut().zip(points.first()).map(|(slot, point)| *slot = *point).count();
    }
    let lower = chain(points.iter(), out) - 1;
    lower + chain(points.iter().rev(), &mut out[lower..]) - 1
}

/// One side of the hull, by Andrew's monotone chain.
fn chain<'a>(points: impl Iterator<Item = &'a Vec2>, out: &mut [Vec2]) -> usize {
    let mut len = 0;
    for &point in points {
        while len >= 2 && (out[len - 1] - out[len - 2]).wide_cross(point - out[len - 2]) <= 0 {
            len -= 1;
        }
        out[len] = point;
        len += 1;
    }
    len
}
