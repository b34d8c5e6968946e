//! Two circles, in as few bits as give the exact result. Tests hold this to the general code.

use crate::math::{Fx, Vec2, ceil_sqrt, estimate, squared, wide_product};

/// Whether two points whose distance has this square are within `reach` of each other.
#[inline]
pub(crate) fn is_within(square: i128, reach: Fx) -> bool {
    square <= reach.wide_square()
}

/// The distance with this square, which is below 2^122, rounded up.
#[inline]
pub(crate) fn distance(square: i128) -> Fx {
    Fx::from_bits(ceil_sqrt(square as u128) as i64)
}

/// The bits of a time below its ULP that are worked out, to see if its rounding is in doubt.
const GUARD_BITS: u32 = 24;

/// For a point that starts outside a circle around the origin: the time and the direction at which
/// it goes in, or `Some(None)` if it has not by the time `latest`. It works in 64 bits, and gives
/// `None` unless its error bounds show that the exact crossing rounds the same way.
#[inline]
pub(super) fn entry(
    start: Vec2,
    motion: Vec2,
    radius: Fx,
    latest: Fx,
) -> Option<Option<(Fx, Vec2)>> {
    let size = |vector: Vec2| vector.x.to_bits().unsigned_abs() | vector.y.to_bits().unsigned_abs();
    let scaled = |vector: Vec2, shift: u32| {
        Vec2::from_bits(vector.x.to_bits() << shift, vector.y.to_bits() << shift)
    };
    let (near, fast) = (
        estimate::headroom(size(start) | radius.to_bits() as u64)?,
        estimate::headroom(size(motion))?,
    );
    let (start, motion, radius) =
        (scaled(start, near), scaled(motion, fast), Fx::from_bits(radius.to_bits() << near));

    // Each is below 2^61 and off by less than 1, and the speed is at least 2^58.
    let top = |product: i128| (product >> 64) as i64;
    let (speed, closing, lateral) =
        (top(motion.wide_square()), top(-start.wide_dot(motion)), top(motion.wide_cross(start)));
    // So this is off by less than 2^63.
    let discriminant = wide_product(speed, top(radius.wide_square())) - squared(lateral);
    if (closing < 0) | (discriminant < -(1 << 63)) {
        return Some(None);
    }
    let shift = (32 + GUARD_BITS + fast)
        .checked_sub(near)
        .filter(|shift| (GUARD_BITS..=66).contains(shift) && discriminant > 1 << 96)?;
    // What is left to close at the latest time, and a little less: above the root, it is too late.
    let left = i128::from(closing)
        - ((i128::from(speed + 1) * (latest.wide() + 1)) >> (shift - GUARD_BITS))
        - 1;
    if left > 0 && squared(left as i64) > discriminant + (1 << 63) {
        return Some(None);
    }
    let root = estimate::root(discriminant as u128);
    let root_error = (1 << (63 - root.ilog2())) + 20;

    let time = (u128::try_from(closing - root).ok()? << shift) / speed as u128;
    if time > ((latest.to_bits() as u128 + 2) << GUARD_BITS) {
        return Some(None);
    }
    // At most 2^15 * 2^66 / 2^58, which the test above allows for.
    let time_error = ((i128::from(root_error + 1) << shift) >> 58) as i64 + 3;
    let time = Fx::from_bits(estimate::floor(time as i64, GUARD_BITS, time_error)?);
    if time > latest || time >= Fx::ONE {
        // At exactly 1 the time would have been in doubt.
        return Some(None);
    }
    let (root, lateral) = (Fx::from_bits(root), Fx::from_bits(lateral));
    let along = Vec2::new(root, lateral);
    let (x, y) = (top(-motion.wide_dot(along)), top(motion.wide_cross(along)));
    Some(Some((time, estimate::direction(x, y, root_error as u32 / 4 + 3)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;
    use crate::narrow::crossing::Crossing;

    #[test]
    fn it_gives_the_exact_bits_and_usually_an_answer() {
        let (mut rng, mut hits, mut doubts) = (Rng::new(2), 0, 0);
        for case in 0..60_000 {
            let (scale, spread) = (rng.int(8..=44), if case % 2 == 0 { 2 } else { 12 });
            let mut number = |bits: i64| rng.int(-(1 << bits)..=1 << bits);
            let [far, wide] = [(); 2].map(|()| (scale + number(4) * spread / 16).max(1));
            let radius = Fx::from_bits(number(wide).abs());
            let start = Vec2::from_bits(number(far), number(far));
            let aside = Vec2::from_bits(number(wide), number(wide));
            let motion = (aside - start) * Fx::from_bits(number(33).abs());
            if start.wide_square() <= radius.wide_square() {
                continue;
            }
            let exact = Crossing::inward(start, motion, radius).map(Crossing::solve);
            let exact = exact.map(|solved| (solved.time, solved.direction()));
            hits += usize::from(exact.is_some());
            let just = exact.map_or(Fx::ONE, |(time, _)| time - Fx::from_bits(case % 3 / 2));
            let latest = if case % 5 == 0 { Fx::ONE } else { just.max(Fx::ZERO) };
            let exact = exact.filter(|&(time, _)| time <= latest);
            match entry(start, motion, radius, latest) {
                Some(found) => assert_eq!(found, exact, "{start:?} {motion:?} {radius:?}"),
                None => doubts += usize::from(spread == 2),
            }
        }
        assert!(hits > 5_000 && doubts < 300, "{hits} hits, {doubts} in doubt");
    }
}
