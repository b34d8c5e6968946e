//! The straight and round pieces of outlines.

use crate::math::{Fx, Vec2};
use crate::movement::curve::Curve;
use crate::movement::direction::Direction;
use crate::movement::obstacle::Obstacle;
use crate::movement::{GRAZE, ROUNDING};
use crate::shape::Bounds;

/// The part of a curve that lies within some bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    curve: Curve,
    bounds: Bounds,
}

fn spanning(a: Vec2, b: Vec2) -> Bounds {
    Bounds::between(a, a).swept(b - a).padded(ROUNDING)
}

impl Piece {
    /// The sides of an obstacle, and the whole circles around its corners.
    pub(super) fn of(obstacle: Obstacle<'_>) -> impl Iterator<Item = Self> {
        let radius = obstacle.radius;
        let sides = obstacle.sides().map(move |side| {
            let normal = side.normal();
            let start = side.start + normal.times(radius);
            let curve = Curve::Line { normal, offset: normal.along(side.start) + radius };
            Self { curve, bounds: spanning(start, start + side.edge) }
        });
        let circles =
            obstacle.points().filter(move |_| radius > Fx::ZERO).map(move |centre| Self {
                curve: Curve::Circle { centre, radius },
                bounds: Bounds::around(centre, radius + ROUNDING),
            });
        sides.chain(circles)
    }

    /// A line of any length: the points that lie `offset` along `normal`.
    pub(super) fn line(normal: Direction, offset: Fx, within: Bounds) -> Self {
        Self { curve: Curve::Line { normal, offset }, bounds: within }
    }

    /// The ray from one point through another, as far as a length.
    pub(super) fn ray(from: Vec2, through: Vec2, length: Fx) -> Self {
        let way = Direction::of(through - from);
        let bounds = spanning(from, from + way.times(length)).padded(GRAZE);
        Self::line(way.perp(), way.perp().along(from), bounds)
    }

    fn has(&self, point: Vec2) -> bool {
        self.bounds.overlaps(Bounds::between(point, point))
    }

    /// Gives its curve's nearest points to the origin, if they are on it.
    pub(super) fn nearest(&self, mut give: impl FnMut(Vec2)) {
        self.curve.nearest(|point| {
            if self.has(point) {
                give(point);
            }
        });
    }

    /// Gives the points where two cross, the same whichever is first.
    #[inline]
    pub(super) fn crossings(&self, other: &Self, mut give: impl FnMut(Vec2)) {
        if self.bounds.overlaps(other.bounds) {
            let mut offer = |point: Vec2| {
                if self.has(point) && other.has(point) {
                    give(point);
                }
            };
            self.curve.crossings(other.curve, &mut offer);
            other.curve.crossings(self.curve, &mut offer);
        }
    }
}
