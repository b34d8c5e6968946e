//! A convex shape against a body. Both are hulls of circles, so what is nearest, or touches first,
//! is either a face of one and a circle of the other, or a circle of each.

use core::cmp::Ordering;

use super::circle_aligned_box::{AlignedBox, FaceEntry};
use super::circle_circle;
use super::crossing::Crossing;
use super::face::{Face, Probe, faces};
use super::polygon_proximity::{Split, are_near, is_near, split};
use super::results::{Witness, direction_or};
use super::target::Target;
use crate::math::{Fx, Surd, Vec2, product, wide_div_round};
use crate::shape::Hull;

/// A face of the shape or of the body, and the circles of the other that are nearest to it.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub(super) face: Face,
    pub(super) probes: [Probe; 2],
    of_body: bool,
}

/// Each face of the body, against the shape.
#[inline]
pub(super) fn body_facings(
    shape: Hull<'_>,
    body: Target<'_>,
    margin: Fx,
) -> impl Iterator<Item = Facing> {
    faces(body.hull).map(move |face| Facing {
        face,
        probes: face.nearest(shape, -body.at, margin),
        of_body: true,
    })
}

#[inline]
fn facings(shape: Hull<'_>, body: Target<'_>, margin: Fx) -> impl Iterator<Item = Facing> {
    let own = faces(shape).map(move |face| Facing {
        face,
        probes: face.nearest(body.hull, body.at, margin),
        of_body: false,
    });
    body_facings(shape, body, margin).chain(own)
}

impl Facing {
    #[inline]
    pub(super) fn is_clear(&self) -> bool {
        self.face.clears(self.probes[0])
    }

    /// Whether it is clear once the shape has moved.
    #[inline]
    pub(super) fn is_clear_after(&self, motion: Vec2) -> bool {
        self.face.clears(self.probes[0].moved(self.signed(motion)))
    }

    pub(super) fn gap(&self) -> Fx {
        self.face.gap(self.probes[0])
    }

    /// The contact on this face, if the motion takes it from clear to not clear.
    pub(super) fn entry(&self, shape: Hull<'_>, body: Target<'_>, motion: Vec2) -> Option<Witness> {
        let time = self.face.entry(self.probes, self.signed(motion))?;
        Some(self.witness(time, shape, Target { at: body.at - motion * time, ..body }))
    }

    pub(super) fn witness(&self, value: Fx, shape: Hull<'_>, body: Target<'_>) -> Witness {
        let (face, probes) = (self.face.corners, self.probes.map(|probe| probe.corner));
        let (of_shape, of_body) = if self.of_body { (probes, face) } else { (face, probes) };
        let foot = shared_middle(
            of_body.map(|i| body.hull.points[i]),
            of_shape.map(|i| shape.points[i] - body.at),
        );
        Witness { value, normal: self.normal(), foot }
    }

    fn normal(&self) -> Vec2 {
        self.signed(self.face.normal())
    }

    /// Converts between "the shape, seen from the body" and "the probes, seen from the face".
    #[inline]
    fn signed(&self, vector: Vec2) -> Vec2 {
        if self.of_body { vector } else { -vector }
    }
}

/// The middle of the part of the segment `on` that lies opposite the segment `other`.
fn shared_middle(on: [Vec2; 2], other: [Vec2; 2]) -> Vec2 {
    let edge = on[1] - on[0];
    let square = edge.wide_square();
    if square == 0 {
        return on[0];
    }
    let along: i128 = other.iter().map(|&end| (end - on[0]).wide_dot(edge).clamp(0, square)).sum();
    // 58 + 117 + 1 bits.
    let part = |start: Fx, step: Fx| {
        wide_div_round(product(start.wide(), 2 * square) + product(step.wide(), along), 2 * square)
    };
    Vec2::from_bits(part(on[0].x, edge.x), part(on[0].y, edge.y))
}

/// A circle of the shape and one of the body.
#[derive(Clone, Copy)]
struct Corners {
    of_shape: usize,
    of_body: usize,
    /// From the body's centre to the shape's.
    apart: Vec2,
    radius: Fx,
}

impl Corners {
    #[inline]
    fn new(shape: Hull<'_>, of_shape: usize, body: Target<'_>, of_body: usize) -> Self {
        let apart = shape.points[of_shape] - body.hull.points[of_body] - body.at;
        Self { of_shape, of_body, apart, radius: shape.radius_at(of_shape) + body.hull.radius }
    }

    #[inline]
    fn is_within(&self, tolerance: Fx) -> bool {
        circle_circle::is_within(self.apart.wide_square(), self.radius + tolerance)
    }

    #[inline]
    fn gap(&self) -> Fx {
        circle_circle::distance(self.apart.wide_square()) - self.radius
    }
}

#[inline]
fn all_corners(shape: Hull<'_>, body: Target<'_>) -> impl Iterator<Item = Corners> {
    let with_body =
        move |i| (0..body.hull.points.len()).map(move |j| Corners::new(shape, i, body, j));
    (0..shape.points.len()).flat_map(with_body)
}

#[inline]
fn only_corners(shape: Hull<'_>, body: Target<'_>) -> Option<Corners> {
    (shape.points.len() == 1 && body.hull.points.len() == 1)
        .then(|| Corners::new(shape, 0, body, 0))
}

/// The two circles that give the signed distance, if no face does: each is its hull's outermost
/// in the direction of the other.
fn deciding_corners(shape: Hull<'_>, body: Target<'_>) -> Option<Corners> {
    only_corners(shape, body).or_else(|| {
        all_corners(shape, body).find(|pair| {
            pair.apart != Vec2::ZERO
                && is_outermost(body.hull, pair.of_body, pair.apart)
                && is_outermost(shape, pair.of_shape, -pair.apart)
        })
    })
}

#[inline]
fn is_outermost(hull: Hull<'_>, corner: usize, direction: Vec2) -> bool {
    let neighbours = [hull.next(corner), hull.previous(corner)];
    neighbours.into_iter().all(|other| rise(hull, [corner, other], direction).is_le())
}

/// Whether the second of two circles of a hull reaches farther in a direction than the first.
#[inline(always)]
fn rise(hull: Hull<'_>, [from, to]: [usize; 2], direction: Vec2) -> Ordering {
    let ahead = (hull.points[to] - hull.points[from]).wide_dot(direction);
    if hull.taper == Fx::ZERO {
        return ahead.cmp(&0);
    }
    rise_of_taper(ahead, hull.radius_at(to) - hull.radius_at(from), direction)
}

#[inline(never)]
fn rise_of_taper(ahead: i128, wider: Fx, direction: Vec2) -> Ordering {
    Surd::new(ahead, wider.wide()).sign(direction.wide_square())
}

#[inline]
pub(super) fn overlaps(shape: Hull<'_>, body: Target<'_>, tolerance: Fx) -> bool {
    let reach = shape.radius + body.hull.radius + tolerance;
    match (shape.points, body.hull.points) {
        ([_], [_]) => Corners::new(shape, 0, body, 0).is_within(tolerance),
        (&[centre], corners) => is_near(corners, centre - body.at, reach),
        (corners, &[centre]) if shape.taper == Fx::ZERO => {
            is_near(corners, body.at + centre, reach)
        }
        (own, corners) if shape.taper == Fx::ZERO => are_near(own, corners, body.at, reach),
        _ => hulls_overlap(shape, body, tolerance),
    }
}

#[inline(never)]
fn hulls_overlap(shape: Hull<'_>, body: Target<'_>, tolerance: Fx) -> bool {
    !facings(shape, body, tolerance).any(|facing| facing.is_clear())
        && deciding_corners(shape, body).is_none_or(|pair| pair.is_within(tolerance))
}

/// The signed distance, rounded up.
pub(super) fn gap(shape: Hull<'_>, body: Target<'_>) -> Fx {
    if let (&[centre], Some(aligned)) = (shape.points, AlignedBox::of(body.hull.points)) {
        return aligned.gap(centre - body.at) - shape.radius - body.hull.radius;
    }
    match deciding_corners(shape, body) {
        Some(pair) => pair.gap(),
        None => facings(shape, body, Fx::ZERO).map(|facing| facing.gap()).fold(Fx::MIN, Fx::max),
    }
}

/// Where two deciding corners each end a face, and those face each other: the middle of the
/// shared part.
fn middle_of_level_faces(shape: Hull<'_>, body: Target<'_>, pair: Corners) -> Option<Vec2> {
    let face_from = |hull: Hull<'_>, corner: usize, outward: Vec2| {
        let is_level =
            |&other: &usize| other != corner && rise(hull, [corner, other], outward).is_eq();
        let other = [hull.next(corner), hull.previous(corner)].into_iter().find(is_level)?;
        Some([hull.points[corner], hull.points[other]])
    };
    let of_body = face_from(body.hull, pair.of_body, pair.apart)?;
    let of_shape = face_from(shape, pair.of_shape, -pair.apart)?;
    Some(shared_middle(of_body, of_shape.map(|corner| corner - body.at)))
}

pub(super) fn separation(
    shape: Hull<'_>,
    body: Target<'_>,
    motion: Vec2,
    centres_faces: bool,
) -> Witness {
    if let Some(pair) = deciding_corners(shape, body) {
        let middle = centres_faces.then(|| middle_of_level_faces(shape, body, pair)).flatten();
        let foot = middle.unwrap_or(body.hull.points[pair.of_body]);
        return Witness { value: pair.gap(), normal: direction_or(pair.apart, motion), foot };
    }
    let witness = |gap: Fx, facing: Facing| facing.witness(gap, shape, body);
    let is_better = |(gap, facing): (Fx, Facing), (best_gap, best): (Fx, Facing)| {
        let preference = |facing: Facing| witness(gap, facing).preference(motion);
        gap > best_gap || gap == best_gap && preference(facing) < preference(best)
    };
    // A facing is large, and `reduce` would copy it in each turn.
    let mut best = None;
    facings(shape, body, Fx::ZERO).map(|facing| (facing.gap(), facing)).for_each(|next| {
        if best.is_none_or(|best| is_better(next, best)) {
            best = Some(next);
        }
    });
    let none = Witness { value: Fx::MIN, normal: Vec2::X, foot: Vec2::ZERO };
    best.map_or(none, |(gap, facing)| witness(gap, facing))
}

/// A quick test that rules out most of the walls near a sweep.
#[inline]
pub(super) fn stays_apart(shape: Hull<'_>, body: Target<'_>, motion: Vec2, tolerance: Fx) -> bool {
    let reach = shape.radius + shape.taper.max(Fx::ZERO) + body.hull.radius + tolerance;
    body.hull.points.len() > 1
        && split(body.hull.points, shape.points, -body.at, motion, reach) == Split::Wide
}

/// The first contact of a shape that does not overlap the body at the start.
#[inline]
pub(super) fn sweep(
    shape: Hull<'_>,
    body: Target<'_>,
    motion: Vec2,
    tolerance: Fx,
    latest: Fx,
) -> Option<Witness> {
    if let Some(pair) = only_corners(shape, body)
        && let Some(found) =
            circle_circle::entry(pair.apart, motion, pair.radius + tolerance, latest)
    {
        let (value, normal) = found?;
        return Some(Witness { value, normal, foot: body.hull.points[0] });
    }
    sweep_hulls(shape, body, motion, tolerance, latest)
}

#[inline(never)]
fn sweep_hulls(
    shape: Hull<'_>,
    body: Target<'_>,
    motion: Vec2,
    tolerance: Fx,
    latest: Fx,
) -> Option<Witness> {
    if let (&[centre], Some(aligned)) = (shape.points, AlignedBox::of(body.hull.points)) {
        match aligned.entry(centre - body.at, motion, shape.radius + body.hull.radius + tolerance) {
            FaceEntry::Never => return None,
            FaceEntry::At(found) => return Some(found),
            FaceEntry::NotOnAFace => return sweep_corners(shape, body, motion, tolerance, latest),
        }
    }
    for facing in facings(shape, body, tolerance).filter(Facing::is_clear) {
        if facing.is_clear_after(motion) {
            return None;
        }
        if let Some(found) = facing.entry(shape, body, motion) {
            return Some(found);
        }
    }
    sweep_corners(shape, body, motion, tolerance, latest)
}

/// The first contact of two corners. Estimates settle it, unless one is in doubt or two tie.
fn sweep_corners(
    shape: Hull<'_>,
    body: Target<'_>,
    motion: Vec2,
    tolerance: Fx,
    latest: Fx,
) -> Option<Witness> {
    let mut first: Option<Witness> = None;
    for pair in all_corners(shape, body) {
        let (reach, until) = (pair.radius + tolerance, first.map_or(latest, |first| first.value));
        // Most pass wide of each other.
        if motion.wide_cross(pair.apart).abs() > reach.wide_product(motion.length_bound()) {
            continue;
        }
        match circle_circle::entry(pair.apart, motion, reach, until) {
            Some(None) => (),
            Some(Some((value, normal))) if first.is_none() || value < until => {
                first = Some(Witness { value, normal, foot: body.hull.points[pair.of_body] });
            }
            _ => return solve_corners(shape, body, motion, tolerance, latest),
        }
    }
    first
}

#[inline(never)]
fn solve_corners(
    shape: Hull<'_>,
    body: Target<'_>,
    motion: Vec2,
    tolerance: Fx,
    latest: Fx,
) -> Option<Witness> {
    let solve = |pair: Corners| {
        Some((pair, Crossing::inward(pair.apart, motion, pair.radius + tolerance)?.solve()))
    };
    let (pair, first) =
        all_corners(shape, body).filter_map(solve).min_by_key(|(pair, solved)| {
            let then = pair.apart + motion * solved.time;
            (solved.time, then.wide_square() - pair.radius.wide_square())
        })?;
    let foot = body.hull.points[pair.of_body];
    (first.time <= latest).then(|| {
        let is_sharp = pair.radius + tolerance == Fx::ZERO;
        let beside = if is_sharp { face_beside(shape, body, pair, motion) } else { None };
        Witness { value: first.time, normal: beside.unwrap_or_else(|| first.direction()), foot }
    })
}

/// Where two sharp corners meet, the normal is against the motion. If the corners do not allow
/// that one, this gives the nearest that they do, which is that of a face beside one of them.
#[cold]
fn face_beside(shape: Hull<'_>, body: Target<'_>, pair: Corners, motion: Vec2) -> Option<Vec2> {
    if is_outermost(body.hull, pair.of_body, -motion) && is_outermost(shape, pair.of_shape, motion)
    {
        return None;
    }
    let is_beside = |facing: &Facing| {
        let ends = [pair.of_shape, pair.of_body];
        let [own, other] = if facing.of_body { [ends[1], ends[0]] } else { ends };
        facing.face.corners.contains(&own) && facing.probes.iter().any(|p| p.corner == other)
    };
    let normals = facings(shape, body, Fx::ZERO).filter(is_beside).map(|facing| facing.normal());
    normals.max_by_key(|normal| (-normal.wide_dot(motion), normal.x, normal.y))
}
