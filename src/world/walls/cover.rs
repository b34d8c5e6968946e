//! The points of a body that an area may reach it by.
//!
//! They are on the body less a margin, since a unit that leans on a thin wall reaches a little
//! through it.

use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Pair, Target};
use crate::shape::{Hull, PlacedShape, Shape};

/// The most corners that a body has.
const CORNERS: usize = 16;

/// A body, less a margin all round.
pub(super) struct Inset {
    corners: [Vec2; CORNERS],
    len: usize,
    radius: Fx,
}

/// The mean of a body's corners, rounded towards zero.
#[inline]
pub(super) fn centre(hull: Hull<'_>) -> Vec2 {
    let sum = hull.points.iter().fold(Vec2::ZERO, |sum, &corner| sum + corner);
    let count = hull.points.len() as i64;
    Vec2::from_bits(sum.x.to_bits() / count, sum.y.to_bits() / count)
}

impl Inset {
    /// `None` if no more than its centre would be left.
    pub(super) fn new(hull: Hull<'_>, margin: Fx) -> Option<Self> {
        let (len, mut corners) = (hull.points.len(), [Vec2::ZERO; CORNERS]);
        corners[..len].copy_from_slice(hull.points);
        if hull.radius >= margin {
            return Some(Self { corners, len, radius: hull.radius - margin });
        }
        // Shrunk about its centre, so far that even the nearest face recedes by the margin.
        let centre = centre(hull);
        let depth = -Target { hull: Hull::new(hull.points, Fx::ZERO), at: -centre }.distance();
        (depth > margin).then(|| {
            let part = margin / depth + Fx::from_bits(1);
            corners[..len].iter_mut().for_each(|corner| *corner = corner.lerp(centre, part));
            Self { corners, len, radius: Fx::ZERO }
        })
    }

    /// Its nearest point to an eye, and its right and left edges as seen from there. `None` if the
    /// eye is in it. All points are relative to the unit's position.
    pub(super) fn seen_from(&self, eye: Vec2) -> Option<[Vec2; 3]> {
        let hull = Hull::new(&self.corners[..self.len], self.radius);
        let point = PlacedShape::new(&Shape::point(), Pose::at(eye));
        let nearest = Pair::new(&point, hull, Vec2::ZERO).separation(Vec2::ZERO)?;
        (nearest.gap > Fx::ZERO).then(|| {
            let [right, left] = [-1, 1].map(|side| {
                let edges = hull.points.iter().map(|&corner| self.tangent(corner - eye, side));
                let outermost = edges.reduce(|best, edge| {
                    let turn = best.wide_cross(edge) * i128::from(side);
                    let is_nearer = turn == 0 && edge.wide_square() < best.wide_square();
                    if turn > 0 || is_nearer { edge } else { best }
                });
                eye + outermost.unwrap_or_default()
            });
            [nearest.point, right, left]
        })
    }

    /// Where a line from the eye touches the circle around a corner, on its left (1) or right (-1).
    fn tangent(&self, corner: Vec2, side: i32) -> Vec2 {
        let Some(way) = corner.normalize().filter(|_| self.radius > Fx::ZERO) else {
            return corner;
        };
        let sine = self.radius / corner.length().max(self.radius);
        let cosine = (Fx::ONE - sine * sine).sqrt();
        corner - way * (self.radius * sine) + way.perp() * (self.radius * cosine * side)
    }
}
