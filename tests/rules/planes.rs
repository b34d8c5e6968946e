//! The true nearest point that some planes hold, by trying each plane and each two.

use num_bigint::BigInt;

use crate::bodies::Plane;
use crate::numbers::*;

#[derive(Clone, Copy)]
pub struct Solution {
    pub point: V,
    pub is_cornered: bool,
}

/// `x` and `y` over a positive `scale`.
struct Point {
    x: BigInt,
    y: BigInt,
    scale: BigInt,
}

fn product(a: i128, b: i128) -> BigInt {
    BigInt::from(a) * b
}

impl Point {
    fn projected(wish: V, plane: Plane) -> Self {
        let (scale, spare) = (plane.n.square(), plane.spare(wish));
        let part = |wish, n| product(wish, scale) - product(n, spare);
        Self { x: part(wish.0, plane.n.0), y: part(wish.1, plane.n.1), scale: scale.into() }
    }

    fn crossing(a: Plane, b: Plane) -> Option<Self> {
        let scale = a.n.cross(b.n);
        let V(x, y) = (b.n.perp() * a.room - a.n.perp() * b.room) * scale.signum();
        let point = Self { x: product(x, WHOLE), y: product(y, WHOLE), scale: scale.abs().into() };
        (scale != 0).then_some(point)
    }

    fn is_held(&self, Plane { n, room }: Plane) -> bool {
        &self.x * n.0 + &self.y * n.1 >= &self.scale * (-room * WHOLE)
    }

    /// The squared distance from the wish, times the squares of both scales.
    fn distance(&self, wish: V, other: &Self) -> BigInt {
        let (x, y) = (&self.x - &self.scale * wish.0, &self.y - &self.scale * wish.1);
        (x.pow(2) + y.pow(2)) * other.scale.pow(2)
    }

    /// A part that is far out of range stops at 2^60.
    fn rounded(&self) -> V {
        let round = |part: &BigInt| {
            let size = (part.magnitude() * 2_u8 + self.scale.magnitude()) / 2_u8;
            let size = i128::try_from(size / self.scale.magnitude()).unwrap_or(i128::MAX);
            size.min(1 << 60) * if *part < BigInt::ZERO { -1 } else { 1 }
        };
        V(round(&self.x), round(&self.y))
    }
}

pub fn nearest(wish: V, planes: &[Plane]) -> Option<Solution> {
    if planes.iter().all(|plane| plane.holds(wish)) {
        return Some(Solution { point: wish, is_cornered: false });
    }
    let is_held = |point: &Point| planes.iter().all(|&plane| point.is_held(plane));
    let broken = planes.iter().filter(|plane| !plane.holds(wish));
    if let Some(point) = broken.clone().map(|&plane| Point::projected(wish, plane)).find(is_held) {
        return Some(Solution { point: point.rounded(), is_cornered: false });
    }
    let corners = broken.flat_map(|&a| planes.iter().filter_map(move |&b| Point::crossing(a, b)));
    let best = corners.filter(is_held).min_by(|a, b| a.distance(wish, b).cmp(&b.distance(wish, a)));
    best.map(|point| Solution { point: point.rounded(), is_cornered: true })
}
