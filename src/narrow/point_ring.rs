//! A point against the two arcs of a sector.

use super::results::{Witness, direction_or};
use crate::math::{Fx, Vec2, ceil_sqrt};
use crate::shape::Sector;

/// Whether a point is in the wedge, and within `reach` of the ring.
#[inline(always)]
pub(super) fn is_in_band(sector: &Sector, point: Vec2, reach: Fx) -> bool {
    let [near, far] = band(sector, reach);
    let square = point.wide_square();
    (near.wide_square() <= square) & (square <= far.wide_square()) & sector.faces(point)
}

/// The least and greatest distance from the apex that is within `reach` of the ring.
#[inline]
pub(super) fn band(sector: &Sector, reach: Fx) -> [Fx; 2] {
    [(sector.inner_radius - reach).max(Fx::ZERO), sector.radius + reach]
}

/// For a point in the wedge, its signed distances beyond the outer arc and within the inner one.
pub(super) fn to_arcs(
    sector: &Sector,
    point: Vec2,
    motion: Vec2,
) -> impl Iterator<Item = Witness> + use<> {
    let arcs = sector.faces(point).then(|| {
        let square = point.wide_square() as u128;
        let [down, up] =
            [square.isqrt(), ceil_sqrt(square)].map(|root| Fx::from_wide(root as i128));
        // At the apex, any direction in the wedge will do.
        let at_apex = |way: Vec2| {
            if way != Vec2::ZERO && sector.faces(way) { way } else { sector.facing.direction() }
        };
        let outward =
            |way: Vec2| point.normalize().unwrap_or_else(|| direction_or(at_apex(way), Vec2::ZERO));
        let outer =
            Witness { value: up - sector.radius, normal: -outward(-motion), foot: Vec2::ZERO };
        let inner = (sector.inner_radius > Fx::ZERO).then(|| Witness {
            value: sector.inner_radius - down,
            normal: outward(motion),
            foot: Vec2::ZERO,
        });
        [Some(outer), inner]
    });
    arcs.into_iter().flatten().flatten()
}
