//! Quicker ways to the same bits, for the commonest pairs. Tests hold them to the general code.

use crate::math::{Fx, Vec2, ceil_sqrt, estimate, product};

/// Whether two points whose distance has this square are within `reach` of each other.
#[inline(always)]
pub(crate) fn is_within(square: i128, reach: Fx) -> bool {
    square <= reach.wide_square()
}

/// The distance with this square, which is below 2^122, rounded up.
#[inline(always)]
pub(crate) fn distance(square: i128) -> Fx {
    let below = Fx::from_bits(estimate::root(square as u128 | 1));
    let up = below + Fx::ULP;
    let is_right = (below.wide_square() < square) & (square <= up.wide_square());
    if is_right { up } else { Fx::from_bits(ceil_sqrt(square as u128) as i64) }
}

/// Whether a point is within `reach` of a segment or polygon.
#[inline(always)]
pub(super) fn is_near(corners: &[Vec2], point: Vec2, reach: Fx) -> bool {
    match *corners {
        [start, end] => is_near_edge(end - start, point - start, reach),
        _ => is_near_polygon(corners, point, reach),
    }
}

#[inline(never)]
fn is_near_polygon(corners: &[Vec2], point: Vec2, reach: Fx) -> bool {
    if let Some(Slabs { edges, half }) = Slabs::of(corners) {
        let heights = edges.map(|edge| (point.wide_cross(edge).abs() - half, edge));
        match Split::widest(heights, reach) {
            Split::Narrow => (),
            clear => return clear == Split::None,
        }
    }
    let (mut start, mut is_inside) = (corners[corners.len() - 1], true);
    for &end in corners {
        // What is nearest to an outside point is on an edge that it is in front of.
        if (point - start).wide_cross(end - start) > 0 {
            if is_near_edge(end - start, point - start, reach) {
                return true;
            }
            is_inside = false;
        }
        start = end;
    }
    is_inside
}

#[inline(always)]
fn is_near_edge(edge: Vec2, point: Vec2, reach: Fx) -> bool {
    let height = point.wide_cross(edge).abs();
    if height > reach.wide() * edge.length_bound().wide() {
        return false;
    }
    let (along, square) = (point.wide_dot(edge), edge.wide_square());
    if (0..square).contains(&along) {
        return product(height, height) <= product(reach.wide_square(), square);
    }
    is_within((if along < 0 { point } else { point - edge }).wide_square(), reach)
}

/// What the edges of one segment or polygon show about another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Split {
    /// No edge has all of the other strictly outside it.
    None,
    Narrow,
    /// One has, by more than the reach and during the whole motion.
    Wide,
}

impl Split {
    /// The widest of some edges' splits, from each one's height times its length. It has no branch.
    #[inline(always)]
    fn widest<const N: usize>(heights: [(i128, Vec2); N], reach: Fx) -> Self {
        let (mut is_split, mut is_wide) = (false, false);
        for (height, edge) in heights {
            is_split |= height > 0;
            // At least the edge's length, and at most an eighth more: cheaper than `length_bound`.
            let (x, y) = (edge.x.to_bits().abs(), edge.y.to_bits().abs());
            is_wide |= height > reach.wide() * i128::from(x + y - x.min(y) / 2);
        }
        [Self::None, Self::Narrow, Self::Wide][usize::from(is_split) + usize::from(is_wide)]
    }
}

/// A box around the origin, whose opposite edges can be tested as one.
struct Slabs {
    edges: [Vec2; 2],
    /// Either edge's distance from the origin, times its length.
    half: i128,
}

impl Slabs {
    #[inline(always)]
    fn of(corners: &[Vec2]) -> Option<Self> {
        let &[a, b, c, d] = corners else { return None };
        // Whether `[c, d] == [-a, -b]`, with one branch.
        let sums = [
            a.x.to_bits() + c.x.to_bits(),
            a.y.to_bits() + c.y.to_bits(),
            b.x.to_bits() + d.x.to_bits(),
            b.y.to_bits() + d.y.to_bits(),
        ];
        (sums[0] | sums[1] | sums[2] | sums[3] == 0)
            .then(|| Self { edges: [b - a, c - b], half: a.wide_cross(b) })
    }

    /// What the edges of the box and of a segment show. Heights are doubled, to spare a halving.
    #[inline(always)]
    fn split(&self, start: Vec2, end: Vec2, reach: Fx) -> Split {
        let (middle, segment) = (start + end, end - start);
        let spans = self.edges.map(|edge| segment.wide_cross(edge).abs());
        let height = |edge: Vec2, span: i128| (middle.wide_cross(edge).abs() - span, edge);
        let heights = [
            height(self.edges[0], spans[0] + 2 * self.half),
            height(self.edges[1], spans[1] + 2 * self.half),
            height(segment, spans[0] + spans[1]),
        ];
        Split::widest(heights, reach + reach)
    }
}

/// Looks for an edge of `corners` that splits off `others`, which stand at `offset` and move.
#[inline(always)]
pub(super) fn split(
    corners: &[Vec2],
    others: &[Vec2],
    offset: Vec2,
    motion: Vec2,
    reach: Fx,
) -> Split {
    let (mut start, mut found) = (corners[corners.len() - 1], Split::None);
    for &end in corners {
        let edge = end - start;
        let lowest =
            others.iter().fold(i128::MAX, |lowest, other| lowest.min(other.wide_cross(edge)));
        let height = lowest + (offset - start).wide_cross(edge) + motion.wide_cross(edge).min(0);
        if height > 0 {
            if height > reach.wide() * edge.length_bound().wide() {
                return Split::Wide;
            }
            found = Split::Narrow;
        }
        start = end;
    }
    found
}

/// Whether two segments or polygons, the second at `offset`, are within `reach` of each other.
#[inline(never)]
pub(super) fn are_near(first: &[Vec2], second: &[Vec2], offset: Vec2, reach: Fx) -> bool {
    let widest = match (Slabs::of(first), second) {
        (Some(slabs), &[start, end]) => slabs.split(start + offset, end + offset, reach),
        _ => match split(second, first, -offset, Vec2::ZERO, reach) {
            Split::Wide => Split::Wide,
            found => found.max(split(first, second, offset, Vec2::ZERO, reach)),
        },
    };
    let are_in_line =
        || matches!((first, second), (&[a, b], &[c, d]) if (b - a).wide_cross(d - c) == 0);
    match widest {
        Split::Wide => false,
        Split::None if !are_in_line() => true,
        // If they do not cross, a corner of one is where they are nearest.
        _ => {
            first.iter().any(|&corner| is_near(second, corner - offset, reach))
                || second.iter().any(|&corner| is_near(first, corner + offset, reach))
        }
    }
}

/// The bits of a time below its ULP that are worked out, to see if its rounding is in doubt.
const GUARD_BITS: u32 = 24;

/// For a point that starts outside a circle around the origin: the time and the direction at which
/// it goes in, or `Some(None)` if it has not by the time `latest`. It works in 64 bits, and gives
/// `None` unless its error bounds show that the exact crossing rounds the same way.
#[inline(always)]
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
    let discriminant =
        i128::from(speed) * i128::from(top(radius.wide_square())) - i128::from(lateral).pow(2);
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
    if left > 0 && i128::from(left as i64).pow(2) > discriminant + (1 << 63) {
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
    use super::super::crossing::Crossing;
    use super::*;
    use crate::math::Rng;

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
