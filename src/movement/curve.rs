//! The lines and circles that obstacles' outlines are made of: their nearest points and crossings.

use super::direction::{Direction, root};
use crate::math::{Fx, Vec2};

#[derive(Clone, Copy, Debug)]
pub(super) enum Curve {
    /// The points that lie `offset` along `normal`.
    Line {
        normal: Direction,
        offset: Fx,
    },
    Circle {
        centre: Vec2,
        radius: Fx,
    },
}

impl Curve {
    /// To within 2 ULP.
    pub(super) fn distance(self, point: Vec2) -> Fx {
        match self {
            Self::Line { normal, offset } => (normal.along(point) - offset).abs(),
            Self::Circle { centre, radius } => {
                (root((point - centre).wide_square()) - radius).abs()
            }
        }
    }

    /// Gives its nearest point to the origin, or four for a circle around that.
    pub(super) fn nearest(self, mut give: impl FnMut(Vec2)) {
        match self {
            Self::Line { normal, offset } => give(normal.times(offset)),
            Self::Circle { centre, radius } if centre == Vec2::ZERO => {
                Direction::AXES.into_iter().for_each(|way| give(way.times(radius)));
            }
            Self::Circle { centre, radius } => give(centre + Direction::of(-centre).times(radius)),
        }
    }

    /// Gives the points where it crosses another. A circle leaves that to a line.
    pub(super) fn crossings(self, other: Self, mut give: impl FnMut(Vec2)) {
        match (self, other) {
            (Self::Line { normal, offset }, Self::Line { normal: across, offset: goal }) => {
                let (foot, way) = (normal.times(offset), normal.perp());
                if let Some(run) = way.run(goal - across.along(foot), across) {
                    give(foot + way.times(run));
                }
            }
            (Self::Line { normal, offset }, Self::Circle { centre, radius }) => {
                chord(centre, radius, normal, (offset - normal.along(centre)).wide(), give);
            }
            (Self::Circle { centre, radius }, Self::Circle { centre: to, radius: second })
                if centre != to =>
            {
                let way = Direction::of(to - centre);
                let apart = way.along(to - centre);
                let sum = apart.wide_square() + radius.wide_square() - second.wide_square();
                chord(centre, radius, way, sum / (2 * apart.wide()), give);
            }
            (Self::Circle { .. }, _) => {}
        }
    }
}

/// Gives the two points at which lines from the origin touch a circle, unless the origin is inside it.
pub(super) fn tangent_points(centre: Vec2, radius: Fx, give: impl FnMut(Vec2)) {
    let distance = root(centre.wide_square());
    if distance > radius {
        chord(centre, radius, Direction::of(-centre), radius.wide_square() / distance.wide(), give);
    }
}

/// Gives the ends of the chord that lies `height` along `normal` from a circle's centre.
fn chord(centre: Vec2, radius: Fx, normal: Direction, height: i128, mut give: impl FnMut(Vec2)) {
    if height.abs() <= radius.wide() {
        let middle = centre + normal.times(Fx::from_wide(height));
        let half = normal.perp().times(root(radius.wide_square() - height * height));
        give(middle + half);
        give(middle - half);
    }
}
