//! Where a point that starts clear of an obstacle meets it.

use super::CONTACT_GAP;
use crate::math::{Fx, Vec2};
use crate::movement::direction::{Direction, narrowed, root};
use crate::movement::obstacle::{Obstacle, Side};

/// What a corner's circle has more than the sides, so that rounding leaves no crack between them.
const CORNER_EXTRA: Fx = Fx::from_bits(4);
/// A corner that is met this near to a side's line counts as that side. Flush tiles at an odd angle
/// are a few ULP out of line, and the normals of their corners would deflect a slide.
const FLUSH: Fx = Fx::from_bits(64);

/// A motion from the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub(super) motion: Vec2,
    pub(super) way: Direction,
    pub(super) length: Fx,
}

/// Where a ray meets an obstacle, and a line that has the obstacle behind it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) distance: Fx,
    pub(super) normal: Direction,
    /// The gap between the origin and that line.
    pub(super) height: Fx,
}

impl Ray {
    /// The motion must not be zero.
    #[inline]
    pub(super) fn new(motion: Vec2) -> Self {
        let way = Direction::of(motion);
        Self { motion, way, length: way.along(motion) }
    }

    /// Gives the places within `reach` where it comes to `CONTACT_GAP`. The nearest are what count.
    pub(super) fn enter(&self, obstacle: &Obstacle<'_>, reach: Fx, mut give: impl FnMut(Entry)) {
        let mut has_side = false;
        for side in obstacle.sides() {
            let Some((normal, height)) = self.facing(obstacle, side) else { continue };
            // The whole obstacle is behind this line, so a ray that ends short of it is done.
            if height + narrowed(self.way.along(normal.raw()).wide() * reach.wide())
                > CONTACT_GAP + FLUSH
            {
                return;
            }
            let distance = self.way.run(CONTACT_GAP - height, normal);
            let Some(distance) = distance.filter(|&distance| distance >= Fx::ZERO) else {
                continue;
            };
            let along = (self.way.times(distance) - side.start).wide_dot(side.edge);
            if (0..=side.edge.wide_square()).contains(&along) {
                has_side = true;
                if distance <= reach {
                    give(Entry { distance, normal, height });
                }
            }
        }
        if !has_side {
            obstacle.points().for_each(|at| self.enter_corner(obstacle, at, reach, &mut give));
        }
    }

    /// The normal and height of a side that it heads for from outside.
    #[inline]
    fn facing(&self, obstacle: &Obstacle<'_>, side: Side) -> Option<(Direction, Fx)> {
        if side.lead() <= 0 || !side.opposes(self.motion) {
            return None;
        }
        let normal = side.normal();
        let height = normal.along(-side.start) - obstacle.radius;
        (height > CONTACT_GAP).then_some((normal, height))
    }

    #[inline]
    fn enter_corner(
        &self,
        obstacle: &Obstacle<'_>,
        corner: Vec2,
        reach: Fx,
        give: &mut impl FnMut(Entry),
    ) {
        let rim = obstacle.radius + CONTACT_GAP + CORNER_EXTRA;
        let (aside, ahead) = (self.way.perp().along(corner), self.way.along(corner));
        if aside.abs() >= rim || ahead <= Fx::ZERO {
            return;
        }
        let distance = (ahead - root(rim.wide_square() - aside.wide_square())).max(Fx::ZERO);
        if distance > reach {
            return;
        }
        let (outward, mut is_flush) = (self.way.times(distance) - corner, false);
        let is_beside = |side: &Side| side.start == corner || side.start + side.edge == corner;
        for side in obstacle.sides().filter(is_beside) {
            if let Some((normal, height)) = self.facing(obstacle, side)
                && normal.along(outward) >= rim - FLUSH
            {
                is_flush = true;
                give(Entry { distance, normal, height });
            }
        }
        if !is_flush {
            let normal = Direction::of(outward);
            give(Entry { distance, normal, height: normal.along(-corner) - obstacle.radius });
        }
    }
}
