//! The nearest point to a goal within some half-planes. It is exact, so their order cannot matter.

use ethnum::I256;

use super::direction::{DIRECTION_BITS, Direction};
use crate::math::{Fx, Vec2, estimate, product, wide_div_round};

/// The points that lie at most `room` against `normal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane {
    pub(super) normal: Direction,
    pub(super) room: Fx,
}

impl Plane {
    /// How far a point is inside, times 2^62.
    #[inline]
    pub(super) fn spare(&self, point: Vec2) -> i128 {
        self.normal.raw().wide_dot(point) + (self.room.wide() << DIRECTION_BITS)
    }

    #[inline]
    pub(super) fn holds(&self, point: Vec2) -> bool {
        self.spare(point) >= 0
    }

    /// With `give` more room, and at least enough to hold the origin.
    #[inline]
    pub(super) fn eased(self, give: Fx) -> Self {
        Self { room: (self.room + give).max(Fx::ZERO), ..self }
    }

    /// The nearest point of its line to a goal outside, rounded, unless 64 bits leave that in doubt.
    #[inline]
    fn quick_foot(&self, goal: Vec2) -> Option<Vec2> {
        const GUARD_BITS: u32 = 16;
        let depth = -self.spare(goal) >> (DIRECTION_BITS - GUARD_BITS);
        // The normal's square is within one part in 2^59 of 2^124.
        let part = |normal: Fx| {
            let step = ((normal.wide() * i128::from(depth as i64)) >> DIRECTION_BITS) as i64;
            estimate::floor(step + (1 << (GUARD_BITS - 1)), GUARD_BITS, 16)
        };
        let normal = Some(self.normal.raw()).filter(|_| (0..1 << 62).contains(&depth))?;
        Some(goal + Vec2::from_bits(part(normal.x)?, part(normal.y)?))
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
            let sum = m.wide_product(b.room) - n.wide_product(a.room);
            I256::from(sum * turn.signum()) << DIRECTION_BITS
        };
        (turn != 0).then(|| Self { x: part(m.y, n.y), y: -part(m.x, n.x), divisor: turn.abs() })
    }

    /// At most 249 bits.
    fn is_in(&self, plane: &Plane) -> bool {
        let normal = plane.normal.raw();
        self.x * normal.x.wide()
            + self.y * normal.y.wide()
            + product(plane.room.wide() << DIRECTION_BITS, self.divisor)
            >= 0
    }

    fn rounded(&self) -> Option<Vec2> {
        let fits = self.x.abs().max(self.y.abs()) < I256::from(self.divisor) << 59;
        let part = |value| if value == 0 { 0 } else { wide_div_round(value, self.divisor) };
        fits.then(|| Vec2::from_bits(part(self.x), part(self.y)))
    }
}

/// The true nearest point, rounded, and whether it takes two planes to hold it there.
/// `None` if the planes share no point within the budget, which takes one with negative room.
pub(super) fn nearest(goal: Vec2, planes: &[Plane]) -> Option<(Vec2, bool)> {
    // Most often one plane decides, and the others leave a whole ULP to spare.
    for plane in planes.iter().rev() {
        if let Some(foot) = plane.quick_foot(goal)
            && planes.iter().all(|other| other == plane || other.spare(foot) >= 1 << DIRECTION_BITS)
        {
            return Some((foot, false));
        }
    }
    exactly_nearest(goal, planes)
}

fn exactly_nearest(goal: Vec2, planes: &[Plane]) -> Option<(Vec2, bool)> {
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
    // A later plane may pass through the apex, and hold the point there by itself.
    let decides = |plane: &Plane| {
        let foot = Ratio::foot(goal, plane);
        !plane.holds(goal) && planes.iter().all(|other| foot.is_in(other))
    };
    let is_cornered = is_apex && !planes.iter().any(decides);
    Some((best.map_or(Some(goal), |point| point.rounded())?, is_cornered))
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn neither_the_quick_way_nor_the_order_changes_a_bit() {
        let (mut rng, mut apexes) = (Rng::new(1), 0);
        for case in 0..20_000 {
            let (most, fine) = (1 << (case % 56), 1 << (case % 7 * 5));
            let goal = Vec2::from_bits(rng.int(-most..=most), rng.int(-most..=most));
            let mut plane = |_| Plane {
                normal: Direction::of(Vec2::from_bits(
                    rng.int(-fine..=fine) | 1,
                    rng.int(-fine..=fine),
                )),
                room: Fx::from_bits(rng.int(-most..=most / 2).max(0)),
            };
            let mut planes: Vec<_> = (0..=case % 4).map(&mut plane).collect();
            let found = nearest(goal, &planes);
            planes.reverse();
            assert_eq!(found, exactly_nearest(goal, &planes), "{goal} {planes:?}");
            let (point, is_apex) = found.unwrap();
            assert!(planes.iter().all(|plane| plane.spare(point) > -1 << DIRECTION_BITS));
            apexes += usize::from(is_apex);
        }
        assert!(apexes > 2000, "{apexes}");
    }
}
