//! Random points in a shape. Each kind proposes points evenly over a region that holds it, and an
//! exact test keeps those inside.

use super::{Outline, PlacedShape};
use crate::math::{Angle, Fx, Rng, Vec2, product};

/// About half of all proposals or more are kept, unless the shape is only a few ULP thick.
const TRIES: usize = 64;

impl Rng {
    /// A point of the world inside a shape, evenly spread over its area, or `None` if the shape is
    /// [empty](crate::Shape::is_empty). The shape always hits that point, even without a tolerance.
    ///
    /// ```
    /// use hitlock::{Pose, Rng, Shape, fx, vec2};
    ///
    /// let storm = Shape::circle(fx!(300))?.place(Pose::at(vec2!(1000, 500)))?;
    /// let bolt = Rng::new(7).point_in(&storm).unwrap();
    /// assert!(bolt.is_within(vec2!(1000, 500), fx!(300)));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    pub fn point_in(&mut self, shape: &PlacedShape) -> Option<Vec2> {
        let point = match shape.outline() {
            Outline::Empty => return None,
            Outline::Rounded { points: &[centre], radius } => centre + self.in_circle(radius),
            Outline::Rounded { points: &[from, to], radius } => {
                from + self.in_capsule(to - from, radius, radius)
            }
            Outline::Rounded { points, .. } => self.in_polygon(points),
            Outline::Tapered { from, to, radius, end_radius } => {
                from + self.in_capsule(to - from, radius, end_radius)
            }
            Outline::Sector { radius, inner_radius, sides, reflex } => {
                self.in_sector(radius, inner_radius, sides, reflex)
            }
        };
        Some(shape.pose().position() + point)
    }

    fn between(&mut self, low: Fx, high: Fx) -> Fx {
        Fx::from_bits(self.int(low.to_bits()..=high.to_bits()))
    }

    fn in_circle(&mut self, radius: Fx) -> Vec2 {
        let propose = || Vec2::new(self.between(-radius, radius), self.between(-radius, radius));
        first_inside(propose, |point| point.is_within(Vec2::ZERO, radius)).unwrap_or_default()
    }

    /// Of a capsule from the origin to `axis`.
    fn in_capsule(&mut self, axis: Vec2, radius: Fx, end_radius: Fx) -> Vec2 {
        let (end, width) = (axis.length() + end_radius, radius.max(end_radius));
        let propose = || {
            let (along, across) = (self.between(-radius, end), self.between(-width, width));
            let step = |way: Vec2, length| way.with_length(length).unwrap_or_default();
            step(axis, along) + step(axis.perp(), across)
        };
        let is_inside = |point: Vec2| {
            // The circle at t, from 0 to 1, holds the point if a·t² - 2·b·t + c ≤ 0. Each is below 2^120.
            let taper = end_radius - radius;
            let a = axis.wide_square() - taper.wide_square();
            let b = point.wide_dot(axis) + radius.wide_product(taper);
            let c = point.wide_square() - radius.wide_square();
            c <= 0 || a - 2 * b + c <= 0 || (0 < b && b < a && product(a, c) <= product(b, b))
        };
        first_inside(propose, is_inside).unwrap_or_default()
    }

    fn in_polygon(&mut self, corners: &[Vec2]) -> Vec2 {
        let first = corners[0];
        let triangle = |i: usize| (corners[i + 1] - first, corners[i + 2] - first);
        // Twice the polygon's area is below 2^116.
        let areas = (0..corners.len() - 2).map(triangle).map(|(a, b)| a.wide_cross(b) as u128);
        let propose = || {
            let (a, b) = triangle(self.wide_weighted(areas.clone()).unwrap_or(0));
            let [u, v] = [(); 2].map(|()| self.between(Fx::ZERO, Fx::ONE));
            // The far half of the parallelogram is the triangle again, turned over.
            let (u, v) = if u + v > Fx::ONE { (Fx::ONE - u, Fx::ONE - v) } else { (u, v) };
            first + a * u + b * v
        };
        let is_inside = |point: Vec2| {
            let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
            edges.all(|(&from, &to)| (to - from).wide_cross(point - from) >= 0)
        };
        first_inside(propose, is_inside).unwrap_or(first)
    }

    fn in_sector(&mut self, radius: Fx, inner: Fx, sides: Option<[Vec2; 2]>, reflex: bool) -> Vec2 {
        // A ring is a reflex wedge whose sides meet.
        let ([right, left], reflex) = sides.map_or(([Vec2::X; 2], true), |sides| (sides, reflex));
        let start = right.angle();
        let between = (left.angle() - start).abs().degrees();
        let arc = if reflex { super::spec::FULL_ARC - between } else { between };
        let (least, most) = (inner.wide_square(), radius.wide_square());
        let propose = || {
            let way = (start + Angle::from_degrees(self.between(Fx::ZERO, arc))).direction();
            let square = least + self.up_to((most - least) as u128) as i128;
            way.with_length(Fx::from_wide(square.isqrt())).unwrap_or_default()
        };
        let is_inside = |point: Vec2| {
            let (past_right, before_left) =
                (right.wide_cross(point) >= 0, left.wide_cross(point) <= 0);
            let in_wedge =
                if reflex { past_right || before_left } else { past_right && before_left };
            in_wedge && (least..=most).contains(&point.wide_square())
        };
        first_inside(propose, is_inside).unwrap_or(right * radius)
    }
}

fn first_inside(propose: impl FnMut() -> Vec2, is_inside: impl Fn(Vec2) -> bool) -> Option<Vec2> {
    core::iter::repeat_with(propose).take(TRIES).find(|&point| is_inside(point))
}
