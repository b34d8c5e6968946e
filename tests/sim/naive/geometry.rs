//! The model's geometry, on the public narrow phase. Shapes are placed at the origin and bodies
//! relative to them, since a task may stand beyond the range that `Shape::place` takes.

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Fx, Outline, PlacedBody, PlacedShape, Pose, Shape, ShapeKind, TargetRadius, Task, Unit, Vec2,
};

use crate::seen::Touch;

pub fn is_in_range(vector: Vec2) -> bool {
    vector.x.abs().max(vector.y.abs()) <= Fx::LIMIT
}

pub fn bits(value: Fx) -> i128 {
    value.to_bits().into()
}

/// Exact, in ULP².
pub fn dot(a: Vec2, b: Vec2) -> i128 {
    bits(a.x) * bits(b.x) + bits(a.y) * bits(b.y)
}

pub fn square(vector: Vec2) -> i128 {
    dot(vector, vector)
}

pub fn product_down(a: Fx, b: Fx) -> Fx {
    Fx::from_bits(((bits(a) * bits(b)) >> 32) as i64)
}

pub fn quotient_down(a: Fx, b: Fx) -> Fx {
    Fx::from_bits((bits(a) << 32).div_euclid(bits(b)) as i64)
}

pub fn gain(task: &Task, age_ticks: u64) -> Fx {
    (task.growth() * Fx::from_int(age_ticks as i32)).min(task.max_growth().unwrap_or(Fx::MAX))
}

pub fn grown(shape: &Shape, by: Fx, inner_by: Fx) -> Shape {
    match shape.kind() {
        _ if by == Fx::ZERO => return shape.clone(),
        ShapeKind::Point => Shape::circle(by),
        ShapeKind::Circle { radius, .. } => Shape::circle(radius + by),
        ShapeKind::Sector { radius, arc, inner_radius, .. } if inner_radius == Fx::ZERO => {
            Shape::sector(radius + by, arc)
        }
        ShapeKind::Sector { radius, arc, inner_radius, .. } => {
            Shape::ring_sector(radius + by, arc, inner_radius + inner_by)
        }
        ShapeKind::Box { half_extents, .. } => Shape::rect(half_extents + Vec2::new(by, by)),
        ShapeKind::Capsule { from, to, radius, end_radius, .. } => {
            Shape::tapered_capsule(from, to, radius + by, end_radius + by)
        }
        kind => panic!("{kind:?} cannot grow"),
    }
    .unwrap()
}

/// The corners of a body's core, as seen from a point, and the radius around them.
pub fn core_of(unit: &Unit, from: Vec2) -> (Vec<Vec2>, Fx) {
    let body = place_from(from, &unit.shape(), unit);
    let Outline::Rounded { points, radius, .. } = body.outline() else { panic!("not a body") };
    (points.iter().map(|&point| point + body.pose().position()).collect(), radius)
}

/// The shapes whose union is a unit under a rule.
fn parts(unit: &Unit, rule: TargetRadius) -> Vec<Shape> {
    let circle = |radius| Unit::circle(radius).unwrap().shape();
    match (rule, unit.shape().kind()) {
        (TargetRadius::Center, _) => vec![Shape::point()],
        (TargetRadius::Fixed(radius), _) | (TargetRadius::AtLeast(radius), ShapeKind::Point) => {
            vec![circle(radius)]
        }
        (TargetRadius::AtLeast(least), ShapeKind::Circle { radius, .. }) => {
            vec![circle(least.max(radius))]
        }
        (TargetRadius::AtLeast(radius), _) => vec![unit.shape(), circle(radius)],
        _ => vec![unit.shape()],
    }
}

fn place_from(origin: Vec2, part: &Shape, unit: &Unit) -> PlacedBody {
    part.place_body(Pose::new(unit.position() - origin, unit.facing())).unwrap()
}

pub struct Probe {
    shape: PlacedShape,
    origin: Vec2,
    tolerance: Fx,
}

impl Probe {
    pub fn new(shape: &Shape, pose: Pose, tolerance: Fx) -> Self {
        let shape = shape.place(Pose::new(Vec2::ZERO, pose.facing())).unwrap();
        Self { shape, origin: pose.position(), tolerance }
    }

    /// `None` if the shape is empty.
    pub fn gap(&self, unit: &Unit, rule: TargetRadius) -> Option<Fx> {
        let of_part = |part| narrow::separation(&self.shape, &place_from(self.origin, part, unit));
        parts(unit, rule).iter().filter_map(of_part).map(|separation| separation.gap()).min()
    }

    pub fn overlaps(&self, unit: &Unit, rule: TargetRadius, min_depth: Option<Fx>) -> bool {
        let touches = |part| {
            narrow::overlaps(&self.shape, &place_from(self.origin, part, unit), self.tolerance)
                .unwrap()
        };
        let is_deep = |depth: Fx| {
            self.gap(unit, rule).unwrap()
                <= self.tolerance.min(Fx::from_bits(depth.to_bits() / 2)) - depth
        };
        parts(unit, rule).iter().any(touches) && min_depth.is_none_or(is_deep)
    }

    /// The gap from a body, and its point and normal, for which `motion` breaks a tie.
    pub fn gap_contact(&self, unit: &Unit, motion: Vec2) -> (Fx, Touch) {
        let gap = self.gap(unit, TargetRadius::Body).unwrap();
        let touching = Self { tolerance: gap.max(Fx::ZERO), shape: self.shape.clone(), ..*self };
        (gap, touching.sweep(unit, TargetRadius::Body, [motion, Vec2::ZERO]).unwrap())
    }

    /// Of two parts, the earlier counts, and at the start the deeper.
    pub fn sweep(&self, unit: &Unit, rule: TargetRadius, motions: [Vec2; 2]) -> Option<Touch> {
        let sweep = Sweep::new(motions[0]).with_body_motion(motions[1]);
        let of_part = |part: &Shape| {
            let body = place_from(self.origin, part, unit);
            let touch =
                Touch::from(narrow::sweep(&self.shape, &body, &sweep, self.tolerance).unwrap()?);
            let gap = (touch.time == Fx::ZERO).then(|| narrow::separation(&self.shape, &body));
            Some((touch, gap.flatten().map(|separation| separation.gap())))
        };
        let parts = parts(unit, rule);
        let (touch, _) =
            parts.iter().filter_map(of_part).min_by_key(|&(touch, gap)| (touch.time, gap))?;
        Some(Touch { point: touch.point + self.origin, ..touch })
    }
}

/// The signed square of the distance from a point to a unit: exact to a point, rounded to a body.
pub fn distance_square(from: Vec2, unit: &Unit, rule: TargetRadius) -> i128 {
    let point = Shape::point().place(Pose::default()).unwrap();
    let of_part = |part: &Shape| {
        if *part == Shape::point() {
            return square(unit.position() - from);
        }
        let gap = narrow::separation(&point, &place_from(from, part, unit)).unwrap().gap();
        i128::from(gap.to_bits()) * i128::from(gap.to_bits()).abs()
    };
    parts(unit, rule).iter().map(of_part).min().unwrap()
}
