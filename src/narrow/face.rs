//! A flat side of a hull, and circles measured against it.

use core::cmp::Ordering;

use super::results::direction_or;
use crate::math::{Fx, Root, Surd, Vec2, estimate};
use crate::shape::Hull;

/// The outer tangent from one circle of a hull to the next. Its outward unit normal `n` is
/// irrational, so it appears only inside a [`Surd`], over the root of `square`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    /// The hull's corners at its two ends.
    pub(super) corners: [usize; 2],
    pub(super) edge: Vec2,
    start: Vec2,
    radius: Fx,
    taper: Fx,
    /// The square of the tangent's length.
    square: i128,
}

/// A circle, from the centre of a face's first circle and with that one's radius added to its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub(super) corner: usize,
    pub(super) centre: Vec2,
    radius: Fx,
}

impl Probe {
    #[inline]
    pub(super) fn moved(self, by: Vec2) -> Self {
        Self { centre: self.centre + by, ..self }
    }
}

/// The faces of a hull: none for a circle, and one each way for a segment.
#[inline]
pub(super) fn faces(hull: Hull<'_>) -> impl Iterator<Item = Face> {
    let count = if hull.points.len() == 1 { 0 } else { hull.points.len() };
    (0..count).map(move |first| {
        let (second, radius) = (hull.next(first), hull.radius_at(first));
        let (start, taper) = (hull.points[first], hull.radius_at(second) - radius);
        let edge = hull.points[second] - start;
        let square = edge.wide_square() - taper.wide_square();
        Face { corners: [first, second], edge, start, radius, taper, square }
    })
}

impl Face {
    /// `n · point - radius`, times a positive scale that is the same for the whole face:
    /// 118 bits and 58 of roots if it is straight, 177 and 118 if it tapers.
    #[inline]
    fn height(&self, point: Vec2, radius: Fx) -> Surd {
        let across = point.wide_cross(self.edge);
        if self.taper == Fx::ZERO {
            return Surd::new(across, -radius.wide());
        }
        let along = Surd::whole(point.wide_dot(self.edge)) * self.taper.wide();
        Surd::new(0, across) - along - Surd::whole(self.edge.wide_square()) * radius.wide()
    }

    /// The scale of [`height`](Self::height).
    #[inline]
    fn scale(&self) -> Surd {
        self.height(Vec2::ZERO, -Fx::ULP)
    }

    /// The sign of `n · point - radius`.
    #[inline]
    pub(super) fn side(&self, point: Vec2, radius: Fx) -> Ordering {
        if self.taper == Fx::ZERO {
            // The root lies between the edge's longer part and the sum of its parts.
            let (x, y) = (self.edge.x.abs(), self.edge.y.abs());
            let across = point.wide_cross(self.edge);
            let near = across.cmp(&x.max(y).wide_product(radius));
            let far = across.cmp(&(x + y).wide_product(radius));
            if near == far {
                return near;
            }
        }
        self.exact_side(point, radius)
    }

    #[inline(never)]
    fn exact_side(&self, point: Vec2, radius: Fx) -> Ordering {
        self.height(point, radius).sign(self.square)
    }

    /// The circles of `other`, which stands at `offset`, that reach farthest towards the face,
    /// with `margin` added: the first and the last along it, which differ only if it is parallel.
    #[inline]
    pub(super) fn nearest(&self, other: Hull<'_>, offset: Vec2, margin: Fx) -> [Probe; 2] {
        let mut ends = [0, 0];
        for corner in 1..other.points.len() {
            let step = other.points[corner] - other.points[ends[0]];
            match self.side(step, other.radius_at(corner) - other.radius_at(ends[0])) {
                Ordering::Less => ends = [corner, corner],
                Ordering::Equal => ends[usize::from(step.wide_dot(self.edge) > 0)] = corner,
                Ordering::Greater => {}
            }
        }
        let probe = |corner: usize| Probe {
            corner,
            centre: offset + other.points[corner] - self.start,
            radius: self.radius + other.radius_at(corner) + margin,
        };
        let first = probe(ends[0]);
        [first, if ends[0] == ends[1] { first } else { probe(ends[1]) }]
    }

    /// Whether the circle is wholly outside the face's line.
    #[inline]
    pub(super) fn clears(&self, probe: Probe) -> bool {
        self.side(probe.centre, probe.radius).is_gt()
    }

    /// The signed distance of the circle from the face's line, rounded up.
    pub(super) fn gap(&self, probe: Probe) -> Fx {
        // Along an axis the height is a whole number, which an estimate always doubts.
        if self.taper == Fx::ZERO && (self.edge.x == Fx::ZERO || self.edge.y == Fx::ZERO) {
            let [x, y] = [self.edge.x, self.edge.y].map(|part| part.to_bits().signum());
            return Fx::from_wide(probe.centre.wide_cross(Vec2::from_bits(x, y))) - probe.radius;
        }
        if self.taper == Fx::ZERO
            && let Some(height) =
                estimate::over_root(probe.centre.wide_cross(self.edge), self.square)
        {
            return Fx::from_bits(height) - probe.radius;
        }
        Fx::from_bits(self.root().ceil(self.height(probe.centre, probe.radius), self.scale()))
    }

    /// The outward normal, to the nearest ULP.
    pub(super) fn normal(&self) -> Vec2 {
        if self.taper == Fx::ZERO {
            return direction_or(-self.edge.perp(), Vec2::ZERO);
        }
        let root = self.root();
        let part = |axis| root.round(self.height(axis, Fx::ZERO), self.scale());
        Vec2::from_bits(part(Vec2::X), part(Vec2::Y))
    }

    /// The time, rounded down, at which circles that go from outside the face's line to on or
    /// inside it meet it; `None` if that is at or beyond an end of the face.
    pub(super) fn entry(&self, [first, last]: [Probe; 2], motion: Vec2) -> Option<Fx> {
        // The side of the path that a tangent point is on: motion × (centre - radius * n).
        // At most 236 bits and 174 of roots.
        let sideways = self.height(motion.perp(), Fx::ZERO);
        let lateral = |centre: Vec2, radius: Fx| {
            (self.scale() * motion.wide_cross(centre) - sideways * radius.wide()).sign(self.square)
        };
        let within = lateral(last.centre, last.radius).is_lt()
            && lateral(first.centre - self.edge, first.radius + self.taper).is_gt();
        within.then(|| {
            let height = self.height(first.centre, first.radius) << 32;
            Fx::from_bits(self.root().floor(height, self.height(-motion, Fx::ZERO)))
        })
    }

    fn root(&self) -> Root {
        Root::new(self.square.into())
    }
}
