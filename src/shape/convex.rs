//! Convex shapes once turned: the hull of some circles.

use super::polygon::{MAX_POINTS, hull};
use super::{Bounds, Shape, ShapeKind};
use crate::math::{Angle, Fx, Vec2};

/// The hull of equal circles around the corners of a point, a segment or a polygon. Only a
/// segment can taper, and then neither of its circles lies inside the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hull<'a> {
    /// Distinct, counter-clockwise and no three in line.
    pub(crate) points: &'a [Vec2],
    pub(crate) radius: Fx,
    /// What the second point's radius has more than the first's.
    pub(crate) taper: Fx,
}

impl<'a> Hull<'a> {
    #[inline]
    pub(crate) const fn new(points: &'a [Vec2], radius: Fx) -> Self {
        Self { points, radius, taper: Fx::ZERO }
    }

    #[inline]
    pub(crate) const fn circle(radius: Fx) -> Self {
        Self::new(&[Vec2::ZERO], radius)
    }

    #[inline]
    pub(crate) fn radius_at(&self, corner: usize) -> Fx {
        if corner == 1 { self.radius + self.taper } else { self.radius }
    }

    #[inline]
    pub(crate) fn next(&self, corner: usize) -> usize {
        if corner + 1 == self.points.len() { 0 } else { corner + 1 }
    }

    #[inline]
    pub(crate) fn previous(&self, corner: usize) -> usize {
        corner.checked_sub(1).unwrap_or(self.points.len() - 1)
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        let around = |corner: usize| Bounds::around(self.points[corner], self.radius_at(corner));
        (1..self.points.len()).map(around).fold(around(0), Bounds::union)
    }

    /// The radius of a circle around `centre` that holds the hull.
    #[inline]
    pub(crate) fn reach_from(&self, centre: Vec2) -> Fx {
        let mut farthest = self.points[0] - centre;
        let mut most = if self.points.len() > 1 { farthest.wide_square() } else { 0 };
        for corner in self.points[1..].iter().map(|&point| point - centre) {
            let square = corner.wide_square();
            (farthest, most) =
                core::hint::select_unpredictable(square > most, (corner, square), (farthest, most));
        }
        farthest.length_bound() + self.radius + self.taper.max(Fx::ZERO)
    }
}

/// The owned form of a [`Hull`].
#[derive(Clone, Debug)]
pub(crate) struct Convex {
    points: [Vec2; MAX_POINTS],
    len: usize,
    radius: Fx,
    taper: Fx,
}

impl Convex {
    /// It is large, so it is made as a point and then set where it is to stay.
    pub(super) const POINT: Self =
        Self { points: [Vec2::ZERO; MAX_POINTS], len: 1, radius: Fx::ZERO, taper: Fx::ZERO };

    /// Makes a [point](Self::POINT) a shape at a facing. For a sector, which is not convex, its circle.
    #[inline]
    pub(super) fn set(&mut self, shape: &Shape, facing: Angle) {
        match shape.kind() {
            ShapeKind::Point => {}
            ShapeKind::Circle { radius } | ShapeKind::Sector { radius, .. } => self.radius = radius,
            ShapeKind::Box { half_extents } => self.set_rect(half_extents, facing.direction()),
            ShapeKind::Polygon { points } => self.set_polygon(points, facing.direction()),
            ShapeKind::Capsule { from, to, radius, end_radius } => {
                let direction = facing.direction();
                self.set_capsule(from.turn(direction), to.turn(direction), radius, end_radius);
            }
        }
    }

    #[inline(always)]
    fn set_corners(&mut self, corners: &[Vec2]) {
        self.points[..corners.len()].copy_from_slice(corners);
        self.len = corners.len();
    }

    fn set_capsule(&mut self, from: Vec2, to: Vec2, radius: Fx, end_radius: Fx) {
        let taper = end_radius - radius;
        if (to - from).wide_square() > taper.wide_square() {
            self.set_corners(&[from, to]);
            (self.radius, self.taper) = (radius, taper);
        } else {
            self.set_corners(&[if taper > Fx::ZERO { to } else { from }]);
            self.radius = radius.max(end_radius);
        }
    }

    #[inline]
    fn set_rect(&mut self, half: Vec2, direction: Vec2) {
        let (front, back) = (half.turn(direction), Vec2::new(-half.x, half.y).turn(direction));
        self.set_corners(&[front, back, -front, -back]);
        if front.wide_cross(back) <= 0 {
            self.set_polygon(&[front, back, -front, -back], Vec2::X);
        }
    }

    /// Rounding can dent or flatten a turned polygon, so this takes the hull of the rounded points.
    fn set_polygon(&mut self, points: &[Vec2], direction: Vec2) {
        let mut turned = [Vec2::ZERO; MAX_POINTS];
        for (slot, point) in turned.iter_mut().zip(points) {
            *slot = point.turn(direction);
        }
        let mut corners = [Vec2::ZERO; 2 * MAX_POINTS];
        let len = hull(&mut turned[..points.len()], &mut corners);
        self.set_corners(&corners[..len]);
    }

    #[inline]
    pub(crate) fn hull(&self) -> Hull<'_> {
        Hull { points: &self.points[..self.len], radius: self.radius, taper: self.taper }
    }
}
