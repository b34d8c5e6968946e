//! The narrow phase's answers, checked in big integers and by other means than its own.
//!
//! Two convex shapes are apart if some direction has every circle of their difference ahead of the
//! origin, which is a question about arcs of directions. A sector meets what is left of a body once
//! that is clipped to its wedge. A sweep is the hull of where it starts and ends, so no time is
//! ever solved for.

use std::cmp::Ordering;

use hitlock::narrow::{self, Sweep};
use hitlock::{Fx, Outline, PlacedBody, PlacedShape, Vec2};
use num_bigint::BigInt;

type Point = [i128; 2];
type Big = [BigInt; 2];
/// x, y and a positive divisor.
type Ratio = [BigInt; 3];
/// Circles, as groups of centres that share a radius.
type Circles = Vec<(Vec<Point>, i128)>;

const ONE: i128 = 1 << 32;
const ZERO: BigInt = BigInt::ZERO;

/// Panics unless overlap, gap, time, point and normal are right for one pair.
/// The motions and the tolerance must be in range.
pub fn check(
    shape: &PlacedShape,
    body: &PlacedBody,
    motion: Vec2,
    body_motion: Vec2,
    tolerance: Fx,
) {
    let case = Case { shape, body, motion, body_motion, tolerance };
    if let Err(fault) = case.check_rest().and_then(|()| case.check_sweep()) {
        let (shape, body) = ((shape.pose(), shape.outline()), (body.pose(), body.outline()));
        panic!(
            "{fault}\n{shape:?}\n{body:?}\nmotions {motion} {body_motion}, tolerance {tolerance}"
        );
    }
}

macro_rules! ensure {
    ($holds:expr, $($fault:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($fault)*));
        }
    };
}

struct Case<'a> {
    shape: &'a PlacedShape,
    body: &'a PlacedBody,
    motion: Vec2,
    body_motion: Vec2,
    tolerance: Fx,
}

/// The time `ulps * 2^-32 - 2^-(32 + early)`, or just `ulps * 2^-32` if `early` is 0.
#[derive(Clone, Copy)]
struct Time {
    ulps: i128,
    early: u32,
}

const START: Time = Time { ulps: 0, early: 0 };
/// No time of contact lies within 2^-512 of a multiple of 2^-32 without being one.
const JUST_BEFORE: u32 = 480;

impl Case<'_> {
    fn check_rest(&self) -> Result<(), String> {
        let hit = narrow::overlaps(self.shape, self.body, self.tolerance).unwrap();
        let tolerance = wide(self.tolerance);
        ensure!(self.touches(tolerance, START) != Some(!hit), "overlap is {hit}");
        let Some(found) = narrow::separation(self.shape, self.body) else {
            ensure!(self.shape.outline() == Outline::Empty, "no separation");
            return Ok(());
        };
        let (gap, (core, radius)) = (wide(found.gap()), self.core());
        ensure!(hit == (gap <= tolerance), "overlap is {hit} with {found:?}");
        // Inside a sector, depth is not a matter of touching at some tolerance.
        let floor = match self.shape.outline() {
            Outline::Sector { .. } if core.len() == 1 => 0,
            Outline::Sector { .. } => -radius,
            _ => i128::MIN,
        };
        ensure!(core.len() == 1 || gap >= floor, "too deep: {found:?}");
        ensure!(self.touches(gap.max(floor), START) != Some(false), "gap too low: {found:?}");
        ensure!(
            gap <= floor || self.touches(gap - 1, START) != Some(true),
            "gap too high: {found:?}"
        );
        self.check_witness(found.point(), found.normal(), gap, 0)
    }

    fn check_sweep(&self) -> Result<(), String> {
        let sweep = Sweep::new(self.motion).with_body_motion(self.body_motion);
        let run =
            |sweep: &Sweep| narrow::sweep(self.shape, self.body, sweep, self.tolerance).unwrap();
        let by = |ulps, early| self.touches(wide(self.tolerance), Time { ulps, early });
        let (found, skipping) = (run(&sweep), run(&sweep.with_skip_separating(true)));
        let starts = narrow::overlaps(self.shape, self.body, self.tolerance).unwrap();
        let Some(contact) = found else {
            ensure!(!starts && skipping.is_none() && by(ONE, 0) != Some(true), "the sweep misses");
            return Ok(());
        };
        let time = wide(contact.time());
        let gap = narrow::separation(self.shape, self.body).map_or(0, |found| wide(found.gap()));
        let inward = -dot(point(self.motion - self.body_motion), point(contact.normal()));
        let ends_inside = inward > 0 && inward > (gap + (1 << 16)) << 32;
        ensure!(
            skipping == found.filter(|_| !starts || ends_inside),
            "skipping gives {skipping:?}"
        );
        if starts {
            ensure!(time == 0, "they start in contact: {contact:?}");
            return self.check_witness(contact.point(), contact.normal(), gap, 0);
        }
        ensure!((0..=ONE).contains(&time), "time out of range: {contact:?}");
        let next = |early| if time == ONE { by(ONE, 0) } else { by(time + 1, early) };
        ensure!(next(16) != Some(false) || next(JUST_BEFORE) != Some(false), "early: {contact:?}");
        let late = time > 0 && by(time, 0) == Some(true) && by(time, JUST_BEFORE) == Some(true);
        ensure!(!late, "late: {contact:?}");
        self.check_witness(contact.point(), contact.normal(), wide(self.tolerance), time)
    }

    /// The normal is a unit vector and the point is on the body. For a convex shape, the point is
    /// foremost along the normal and the gap lies along it, to within what rounding explains.
    fn check_witness(&self, at: Vec2, normal: Vec2, gap: i128, time: i128) -> Result<(), String> {
        let (n, (core, radius)) = (point(normal), self.core());
        ensure!((dot(n, n) - ONE * ONE).abs() <= ONE * 3 / 2, "normal {normal} is not a unit");
        let moved = |motion: Vec2| point(motion).map(|part| (part * time) >> 32);
        let spot = sub(point(at - self.shape.pose().position()), moved(self.body_motion));
        let beside = difference(&[(vec![spot], 0)], &core, radius + (radius >> 32) + 4);
        ensure!(!is_apart(&lift(&beside, 0)), "point {at} is off the body");
        let Some(circles) = circles(self.shape.outline()) else { return Ok(()) };
        let apart = difference(&circles, &core, radius);
        let motion = self.motion - self.body_motion;
        let all = || {
            apart.iter().flat_map(|(centres, radius)| centres.iter().map(move |c| (*c, *radius)))
        };
        let size = all().map(|(c, _)| c[0].abs() + c[1].abs()).max().unwrap_or(0);
        let slack = 8 + ((size + radius + wide(motion.x.abs()) + wide(motion.y.abs())) >> 30);
        let along =
            all().map(|(c, radius)| ((dot(c, n) + dot(moved(motion), n)) >> 32) - radius).min();
        ensure!(along >= Some(gap - slack), "the gap along {normal} is {along:?}, not {gap}");
        let front = core.iter().map(|&corner| (dot(sub(corner, spot), n) >> 32) + radius).max();
        ensure!(front <= Some(slack), "point {at} is not foremost along {normal}");
        Ok(())
    }

    /// The body's corners, from the shape's origin, and its radius.
    fn core(&self) -> (Vec<Point>, i128) {
        let Outline::Rounded { points, radius, .. } = self.body.outline() else {
            panic!("a body is always rounded");
        };
        let offset = self.body.pose().position() - self.shape.pose().position();
        (points.iter().map(|&corner| point(corner + offset)).collect(), wide(radius))
    }

    /// Whether the gap is at most `margin` at any time up to `until`. `None` where the rules leave
    /// it to the procedure: a body's face within a corner's rounding of a sector's straight edge.
    fn touches(&self, margin: i128, until: Time) -> Option<bool> {
        let (core, radius) = self.core();
        let (bits, time) = match until {
            Time { ulps: 0, .. } => (0, ZERO),
            Time { ulps, early } => (32 + early, (BigInt::from(ulps) << early) - early.min(1)),
        };
        let step = point(self.motion - self.body_motion).map(|part| part * &time);
        let hull_touches = |circles: &Circles, margin: i128| {
            let mut all = lift(&difference(circles, &core, radius + margin), bits);
            if time != ZERO {
                let ends = all.clone().into_iter();
                all.extend(ends.map(|([x, y], radius)| ([x + &step[0], y + &step[1]], radius)));
            }
            !is_apart(&all)
        };
        let outline = self.shape.outline();
        let Outline::Sector { radius: outer, inner_radius: inner, sides, reflex, .. } = outline
        else {
            return Some(circles(outline).is_some_and(|circles| hull_touches(&circles, margin)));
        };
        let (radii, reach) = ([wide(inner), wide(outer)], radius + margin);
        let edge = |side: &Vec2| vec![(radii.map(|radius| scaled(*side, radius)).to_vec(), 0)];
        let on_edge = |margin| sides.iter().flatten().any(|side| hull_touches(&edge(side), margin));
        if on_edge(margin) {
            return Some(true);
        }
        let starts = core.iter().map(|corner| corner.map(|part| BigInt::from(part) << bits));
        let path = starts.flat_map(|[x, y]| [[&x - &step[0], &y - &step[1]], [x, y]]).collect();
        let path = hull(path, |a, b, c| big_cross(&big_sub(b, a), &big_sub(c, a)) > ZERO);
        let band =
            [(radii[0] - reach).max(0), radii[1] + reach].map(|r| (BigInt::from(r) << bits).pow(2));
        let in_band = pieces(&path, sides, reflex).iter().any(|piece| meets_band(piece, &band));
        let in_crack = in_band && core.len() > 1 && on_edge(margin + (radii[1] >> 32) + 2);
        (!in_crack).then_some(in_band)
    }
}

fn wide(value: Fx) -> i128 {
    value.to_bits().into()
}

fn point(vector: Vec2) -> Point {
    [wide(vector.x), wide(vector.y)]
}

fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

/// A unit vector times a length, to the nearest, with ties away from zero.
fn scaled(direction: Vec2, length: i128) -> Point {
    point(direction).map(|part| part.signum() * ((part.abs() * length + ONE / 2) / ONE))
}

fn big_sub(a: &Big, b: &Big) -> Big {
    [&a[0] - &b[0], &a[1] - &b[1]]
}

fn big_dot(a: &[BigInt], b: &[BigInt]) -> BigInt {
    &a[0] * &b[0] + &a[1] * &b[1]
}

fn big_cross(a: &[BigInt], b: &[BigInt]) -> BigInt {
    &a[0] * &b[1] - &a[1] * &b[0]
}

fn circles(outline: Outline<'_>) -> Option<Circles> {
    match outline {
        Outline::Rounded { points, radius, .. } => {
            Some(vec![(points.iter().copied().map(point).collect(), wide(radius))])
        }
        Outline::Tapered { from, to, radius, end_radius, .. } => {
            Some(vec![(vec![point(from)], wide(radius)), (vec![point(to)], wide(end_radius))])
        }
        _ => None,
    }
}

/// The Minkowski difference of a shape and a rounded core. Coordinates stay below 2^61.
fn difference(shape: &[(Vec<Point>, i128)], core: &[Point], radius: i128) -> Circles {
    let is_left =
        |a: &Point, b: &Point, c: &Point| dot([a[1] - b[1], b[0] - a[0]], sub(*c, *a)) > 0;
    let less_core = |centres: &[Point]| {
        hull(centres.iter().flat_map(|&a| core.iter().map(move |&b| sub(a, b))).collect(), is_left)
    };
    shape.iter().map(|(centres, own)| (less_core(centres), own + radius)).collect()
}

/// The corners of the convex hull, counter-clockwise, by gift wrapping.
fn hull<P: Ord + Clone>(mut points: Vec<P>, is_left: impl Fn(&P, &P, &P) -> bool) -> Vec<P> {
    points.sort();
    points.dedup();
    let (mut corners, mut at, last) = (vec![points[0].clone()], 0, points.len() - 1);
    // Sorted, the lower side runs forwards and the upper backwards; the farthest in line wins.
    let turn = |at: usize, next: usize, other: usize| {
        if is_left(&points[at], &points[next], &points[other]) { next } else { other }
    };
    while let Some(next) = (at + 1..=last).reduce(|next, other| turn(at, next, other)) {
        corners.push(points[next].clone());
        at = next;
    }
    while let Some(next @ 1..) = (0..at).rev().reduce(|next, other| turn(at, next, other)) {
        corners.push(points[next].clone());
        at = next;
    }
    corners
}

fn lift(circles: &Circles, bits: u32) -> Vec<(Big, BigInt)> {
    let big = |value: i128| BigInt::from(value) << bits;
    let each =
        circles.iter().flat_map(|(centres, radius)| centres.iter().map(move |c| (c, radius)));
    each.map(|(centre, radius)| (centre.map(big), big(*radius))).collect()
}

/// The sign of `a + b√d`.
fn sign(a: &BigInt, b: &BigInt, d: &BigInt) -> Ordering {
    let signed_square = |value: &BigInt| value * BigInt::from(value.magnitude().clone());
    (signed_square(a) + signed_square(b) * d).cmp(&ZERO)
}

/// Whether a unit vector `n` has `n · centre > radius` for every circle. Each circle allows an open
/// arc of directions, and if the arcs share any, they share those just after one arc's start.
fn is_apart(circles: &[(Big, BigInt)]) -> bool {
    let mut arcs = Vec::new();
    for (centre, radius) in circles {
        let square = big_dot(centre, centre);
        let spare = &square - radius * radius;
        if *radius >= ZERO && spare <= ZERO {
            return false;
        } else if spare >= ZERO {
            arcs.push((centre, radius, square, spare));
        }
    }
    arcs.is_empty()
        || arcs.iter().any(|(centre, radius, square, spare)| {
            // The start is n = (radius * centre - √spare * perp(centre)) / square.
            arcs.iter().all(|(other, other_radius, ..)| {
                let (along, across) = (big_dot(*centre, *other), big_cross(*centre, *other));
                sign(&(*radius * &along - *other_radius * square), &-&across, spare)
                    .then_with(|| sign(&(*radius * &across), &along, spare))
                    .then_with(|| ZERO.cmp(other_radius))
                    .is_gt()
            })
        })
}

/// The convex parts of a polygon that lie in a wedge.
fn pieces(polygon: &[Big], sides: Option<[Vec2; 2]>, reflex: bool) -> Vec<Vec<Ratio>> {
    let whole: Vec<Ratio> = polygon.iter().map(|[x, y]| [x.clone(), y.clone(), 1.into()]).collect();
    let Some([right, left]) = sides else { return vec![whole] };
    if reflex {
        return vec![clip(&whole, right), clip(&whole, -left)];
    }
    let between = clip(&clip(&whole, right), -left);
    let is_ray = dot(point(right), point(left)) > 0 && dot(point(right.perp()), point(left)) == 0;
    vec![if is_ray { clip(&between, -right.perp()) } else { between }]
}

/// The part of a polygon on or to the left of a line through the origin.
fn clip(polygon: &[Ratio], line: Vec2) -> Vec<Ratio> {
    let (line, mut kept) = (point(line).map(BigInt::from), Vec::new());
    for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from, to) = (big_cross(&line, a), big_cross(&line, b));
        if from >= ZERO {
            kept.push(a.clone());
        }
        if &from * &to < ZERO {
            let (from, to) = if from < ZERO { (-from, to) } else { (from, -to) };
            kept.push([0, 1, 2].map(|i| &a[i] * &to + &b[i] * &from));
        }
    }
    kept
}

/// Whether a convex polygon has a point whose squared distance from the origin is in a band.
fn meets_band(polygon: &[Ratio], [near, far]: &Big) -> bool {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    let against = |p: &Ratio, square: &BigInt| big_dot(p, p).cmp(&(square * &p[2] * &p[2]));
    let passes_close = |(a, b): (&Ratio, &Ratio)| {
        let way = [0, 1].map(|i| &b[i] * &a[2] - &a[i] * &b[2]);
        big_dot(a, &way) < ZERO
            && big_dot(b, &way) > ZERO
            && big_cross(a, b).pow(2) <= far * big_dot(&way, &way)
    };
    let holds_origin = || {
        edges().all(|(a, b)| big_cross(a, b) >= ZERO)
            && edges().any(|(a, b)| big_cross(a, b) > ZERO)
    };
    polygon.iter().any(|p| against(p, near).is_ge())
        && (polygon.iter().any(|p| against(p, far).is_le())
            || edges().any(passes_close)
            || holds_origin())
}
