//! Whether points, segments and polygons are within some reach of each other, with no roots.

use super::circle_aligned_box::AlignedBox;
use super::circle_circle::is_within;
use crate::math::{Fx, Vec2, product};
use crate::shape::Bounds;

/// Whether a point is within `reach` of a segment or polygon.
#[inline]
pub(super) fn is_near(corners: &[Vec2], point: Vec2, reach: Fx) -> bool {
    match *corners {
        [start, end] => is_near_edge(end - start, point - start, reach),
        _ => is_near_polygon(corners, point, reach),
    }
}

#[inline(never)]
fn is_near_polygon(corners: &[Vec2], point: Vec2, reach: Fx) -> bool {
    if let Some(aligned) = AlignedBox::of(corners) {
        return aligned.is_near(point, reach);
    }
    match Slabs::of(corners) {
        Some(slabs) => slabs.is_near(point, reach),
        None => is_near_edges(corners, point, reach),
    }
}

#[inline(never)]
fn is_near_edges(corners: &[Vec2], point: Vec2, reach: Fx) -> bool {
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

#[inline]
fn is_near_edge(edge: Vec2, point: Vec2, reach: Fx) -> bool {
    let (height, longest) = (point.wide_cross(edge).abs(), edge.length_bound());
    if height > reach.wide_product(longest) {
        return false;
    }
    let (along, square) = (point.wide_dot(edge), edge.wide_square());
    if (0..square).contains(&along) {
        // The bound is under a sixteenth too long, which settles all but near misses.
        let shortest = Fx::from_bits(longest.to_bits() - longest.to_bits() / 16 - 4);
        return height <= reach.wide_product(shortest)
            || product(height, height) <= product(reach.wide_square(), square);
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
pub(crate) struct Slabs<'a> {
    corners: &'a [Vec2; 4],
    edges: [Vec2; 2],
    /// Either edge's distance from the origin, times its length.
    half: i128,
}

impl<'a> Slabs<'a> {
    #[inline(always)]
    pub(crate) fn of(corners: &'a [Vec2]) -> Option<Self> {
        let corners @ &[a, b, c, d]: &[Vec2; 4] = corners.try_into().ok()?;
        // Whether `[c, d] == [-a, -b]`, with one branch.
        let sums = [
            a.x.to_bits() + c.x.to_bits(),
            a.y.to_bits() + c.y.to_bits(),
            b.x.to_bits() + d.x.to_bits(),
            b.y.to_bits() + d.y.to_bits(),
        ];
        (sums[0] | sums[1] | sums[2] | sums[3] == 0).then(|| Self {
            corners,
            edges: [b - a, c - b],
            half: a.wide_cross(b),
        })
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        let [a, b, ..] = *self.corners;
        let half = Vec2::new(a.x.abs().max(b.x.abs()), a.y.abs().max(b.y.abs()));
        Bounds::between(-half, half)
    }

    /// At least the distance of its corners from the origin.
    #[inline]
    pub(crate) fn reach(&self) -> Fx {
        self.corners[0].length_bound().max(self.corners[1].length_bound())
    }

    /// Whether a point is within `reach` of the box.
    #[inline(always)]
    pub(crate) fn is_near(&self, point: Vec2, reach: Fx) -> bool {
        let height = |edge: Vec2| (point.wide_cross(edge).abs() - self.half, edge);
        match Split::widest([height(self.edges[0]), height(self.edges[1])], reach) {
            Split::Narrow => is_near_edges(self.corners, point, reach),
            clear => clear == Split::None,
        }
    }

    /// What the edges of the box and of a segment show. Heights are doubled, to spare a halving.
    #[inline]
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
#[inline]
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
            if height > reach.wide_product(edge.length_bound()) {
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
    let widest = match (Slabs::of(first), first, second) {
        (Some(slabs), _, &[start, end]) => slabs.split(start + offset, end + offset, reach),
        (_, &[a, b], &[c, d]) => {
            // Heights are doubled, to spare a halving.
            let (apart, span) = (c + d + offset + offset - a - b, (b - a).wide_cross(d - c).abs());
            let height = |edge: Vec2| (apart.wide_cross(edge).abs() - span, edge);
            Split::widest([height(b - a), height(d - c)], reach + reach)
        }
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
