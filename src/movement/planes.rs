//! The nearest point to a goal within some half-planes. It is exact, so their order cannot matter.

use ethnum::I256;

use super::way::{WAY_BITS, Way};
use crate::math::{Fx, Vec2, product, wide_div_round};

/// The points that lie at most `room` against `normal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane {
    pub(super) normal: Way,
    pub(super) room: Fx,
}

impl Plane {
    /// How far a point is inside, times 2^62.
    #[inline]
    fn spare(&self, point: Vec2) -> i128 {
        self.normal.raw().wide_dot(point) + (self.room.wide() << WAY_BITS)
    }

    #[inline]
    pub(super) fn holds(&self, point: Vec2) -> bool {
        self.spare(point) >= 0
    }
}

/// The point `(x, y) / divisor`: 185 bits over a positive 125.
#[derive(Clone, Copy)]
struct Ratio {
    x: I256,
    y: I256,
    divisor: i128,
}

impl Ratio {
    /// The nearest point of a plane's line.
    fn foot(goal: Vec2, plane: &Plane) -> Self {
        let (normal, spare) = (plane.normal.raw(), plane.spare(goal));
        let divisor = normal.wide_square();
        let part =
            |goal: Fx, normal: Fx| product(goal.wide(), divisor) - product(normal.wide(), spare);
        Self { x: part(goal.x, normal.x), y: part(goal.y, normal.y), divisor }
    }

    /// Where two planes' lines cross.
    fn apex(a: &Plane, b: &Plane) -> Option<Self> {
        let (m, n) = (a.normal.raw(), b.normal.raw());
        let turn = m.wide_cross(n);
        let part = |m: Fx, n: Fx| {
            let sum = m.wide() * b.room.wide() - n.wide() * a.room.wide();
            I256::from(sum * turn.signum()) << WAY_BITS
        };
        (turn != 0).then(|| Self { x: part(m.y, n.y), y: -part(m.x, n.x), divisor: turn.abs() })
    }

    /// At most 249 bits.
    fn is_in(&self, plane: &Plane) -> bool {
        let normal = plane.normal.raw();
        self.x * normal.x.wide()
            + self.y * normal.y.wide()
            + product(plane.room.wide() << WAY_BITS, self.divisor)
            >= 0
    }

    fn rounded(&self) -> Option<Vec2> {
        let fits = self.x.abs().max(self.y.abs()) < I256::from(self.divisor) << 59;
        let part = |value| wide_div_round(value, self.divisor);
        fits.then(|| Vec2::from_bits(part(self.x), part(self.y)))
    }
}

/// The true nearest point, rounded, and whether it takes two planes to hold it there.
/// `None` if the planes share no point within the budget, which takes one with negative room.
pub(super) fn nearest(goal: Vec2, planes: &[Plane]) -> Option<(Vec2, bool)> {
    let (mut best, mut is_apex) = (None::<Ratio>, false);
    for (count, plane) in planes.iter().enumerate() {
        if best.map_or_else(|| plane.holds(goal), |point| point.is_in(plane)) {
            continue;
        }
        // The nearest point is now on this plane's line, along which each earlier one may move it.
        let (mut point, earlier) = (Ratio::foot(goal, plane), &planes[..count]);
        is_apex = false;
        for other in earlier {
            if !point.is_in(other) {
                (point, is_apex) = (Ratio::apex(plane, other)?, true);
            }
        }
        if is_apex && !earlier.iter().all(|other| point.is_in(other)) {
            return None;
        }
        best = Some(point);
    }
    Some((best.map_or(Some(goal), |point| point.rounded())?, is_apex))
}
