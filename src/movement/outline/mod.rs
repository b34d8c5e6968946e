//! From a simple polygon to convex walls: a sweep cuts it into triangles, flips make those compact, and
//! neighbours are joined while they stay convex. Every test is exact, and no point is added or moved.

mod mesh;
mod sweep;
mod triangles;

use alloc::vec::Vec;

use super::body::mean;
use crate::error::{Error, check_count, check_vector, require};
use crate::math::Vec2;
use crate::shape::{Bounds, Shape};
use crate::world::{Stops, Unit};

/// Positive if `c` lies to the left of the way from `a` to `b`. 115 bits.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> i128 {
    (b - a).wide_cross(c - a)
}

impl Unit {
    /// The most points of an [outline](Self::walls_from_outline).
    pub const MAX_OUTLINE_POINTS: usize = 10_000;

    /// Convex [walls](Self::with_wall) that fill a polygon exactly, so that they have no seams.
    ///
    /// The polygon may be concave and wind either way. A point may come twice in a row, as where the
    /// last repeats the first, and may be in line with its neighbours. The walls are fewer than the points.
    ///
    /// ```
    /// use hitlock::{Unit, vec2};
    ///
    /// let ell = [vec2!(0, 0), vec2!(6, 0), vec2!(6, 1), vec2!(1, 1), vec2!(1, 6), vec2!(0, 6)];
    /// assert_eq!(Unit::walls_from_outline(&ell)?.len(), 2);
    ///
    /// let bow_tie = [vec2!(0, 0), vec2!(2, 2), vec2!(2, 0), vec2!(0, 2)];
    /// let error = Unit::walls_from_outline(&bow_tie).unwrap_err();
    /// assert!(matches!(error, hitlock::Error::CrossedOutline { first: 1, second: 3, .. }));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the outline crosses or touches itself, has no area, has a point out of range, or has more
    /// than [`MAX_OUTLINE_POINTS`](Self::MAX_OUTLINE_POINTS) besides a last one that repeats the first.
    pub fn walls_from_outline(points: &[Vec2]) -> Result<Vec<Self>, Error> {
        let is_closed = points.first().is_some_and(|first| points.last() == Some(first));
        check_count("points", points.len() - usize::from(is_closed), Self::MAX_OUTLINE_POINTS)?;
        points.iter().try_for_each(|&point| check_vector("points", point))?;
        let corners = corners(points)?;
        let mut mesh = mesh::Mesh::new(&corners, &triangles::triangulate(&corners));
        mesh.make_compact();
        mesh.into_convex_parts().into_iter().map(wall).collect()
    }
}

/// The points at which a simple outline turns.
fn corners(points: &[Vec2]) -> Result<Vec<Vec2>, Error> {
    let has_length = |&edge: &usize| points[edge] != points[(edge + 1) % points.len()];
    let edges: Vec<usize> = (0..points.len()).filter(has_length).collect();
    let path: Vec<Vec2> = edges.iter().map(|&edge| points[edge]).collect();
    let at = |index: usize| path[index % path.len()];
    let turns = |&index: &usize| turn(at(index + path.len() - 1), at(index), at(index + 1)) != 0;
    let corners: Vec<Vec2> = (0..path.len()).filter(turns).map(at).collect();
    let why = "the outline has no area: give three points that are not in line";
    require(path.iter().any(|&point| turn(at(0), at(1), point) != 0), "points", why)?;
    sweep::sweep(&path, |_| ()).map_err(|pair| {
        let [a, b] = pair.map(|edge| edges[edge] as u32 + 1);
        Error::CrossedOutline { first: a.min(b), second: a.max(b) }
    })?;
    Ok(corners)
}

/// It stands at the mean of its corners, unless a corner would be out of range from there.
fn wall(corners: Vec<Vec2>) -> Result<Unit, Error> {
    let mean = mean(&corners);
    let around = |position: Vec2| {
        let points: Vec<Vec2> = corners.iter().map(|&corner| corner - position).collect();
        Ok(Unit::new(Shape::polygon(&points)?)?.at(position).with_wall(Stops::ALL))
    };
    let bounds = corners.iter().map(|&corner| Bounds::between(corner, corner));
    around(mean)
        .or_else(|_: Error| around(bounds.reduce(Bounds::union).map_or(mean, Bounds::centre)))
}
