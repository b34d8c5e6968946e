//! The model's geometry, on the public narrow phase. Shapes are placed at the origin and bodies
//! relative to them, since a task may stand beyond the range that `Shape::place` takes.

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Angle, Fx, PlacedBody, PlacedShape, Pose, Shape, ShapeKind, TargetRadius, Task, Unit, Vec2,
};

use crate::seen::Touch;

pub fn is_in_range(vector: Vec2) -> bool {
    vector.x.abs().max(vector.y.abs()) <= Fx::LIMIT
}

pub fn square(vector: Vec2) -> i128 {
    [vector.x, vector.y].iter().map(|part| i128::from(part.to_bits()).pow(2)).sum()
}

pub fn grown(task: &Task, age_ticks: u64) -> Shape {
    let shape = task.query().shape().unwrap().clone();
    let by =
        (task.growth() * Fx::from_int(age_ticks as i32)).min(task.max_growth().unwrap_or(Fx::MAX));
    match shape.kind() {
        _ if by == Fx::ZERO => return shape,
        ShapeKind::Point => Shape::circle(by),
        ShapeKind::Circle { radius, .. } => Shape::circle(radius + by),
        ShapeKind::Sector { radius, arc, inner_radius, .. } if inner_radius == Fx::ZERO => {
            Shape::sector(radius + by, arc)
        }
        ShapeKind::Sector { radius, arc, inner_radius, .. } => {
            Shape::ring_sector(radius + by, arc, inner_radius + by)
        }
        ShapeKind::Box { half_extents, .. } => Shape::rect(half_extents + Vec2::new(by, by)),
        ShapeKind::Capsule { from, to, radius, end_radius, .. } => {
            Shape::tapered_capsule(from, to, radius + by, end_radius + by)
        }
        kind => panic!("{kind:?} cannot grow"),
    }
    .unwrap()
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

    pub fn overlaps(&self, unit: &Unit, rule: TargetRadius) -> bool {
        parts(unit, rule).iter().any(|part| {
            narrow::overlaps(&self.shape, &place_from(self.origin, part, unit), self.tolerance)
                .unwrap()
        })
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

/// A projectile's facing once it has turned towards a target at `offset` that moves by `motion`.
pub fn steered(task: &Task, facing: Angle, offset: Vec2, motion: Vec2) -> Angle {
    let velocity = task.velocity().unwrap();
    let full = square(Vec2::new(velocity.length(), Fx::ZERO));
    let heading = match offset.normalize() {
        // In reach: match the target's motion across the line of sight, and close with the rest.
        Some(sight) if square(offset + motion) <= full => {
            let across = sight.cross(motion);
            let along = (full - i128::from(across.to_bits()).pow(2)).max(0).isqrt();
            let local = Vec2::new(Fx::from_bits(along as i64), across);
            let back = Vec2::new(sight.x, -sight.y);
            Vec2::new(back.dot(local), back.cross(local))
        }
        _ => offset + motion,
    };
    if heading == Vec2::ZERO {
        return facing;
    }
    let most = task.turn_rate().unwrap_or(Fx::from_int(180));
    let turn = (heading.angle() - velocity.angle() - facing).degrees();
    facing + Angle::from_degrees(turn.clamp(-most, most))
}

/// A projectile's way through one tick.
#[derive(Clone, Copy)]
pub struct Way {
    pub velocity: Vec2,
    speed: Fx,
    /// What the range leaves of the velocity and of the speed.
    pub travel: Vec2,
    length: Fx,
}

impl Way {
    pub fn new(task: &Task, facing: Angle, flown: Fx) -> Self {
        let local = task.velocity().unwrap();
        let speed = local.length();
        let length = task.range().map_or(speed, |range| speed.min(range - flown));
        let travel = if length < speed { local.with_length(length).unwrap() } else { local };
        Self { velocity: local.rotate(facing), speed, travel: travel.rotate(facing), length }
    }

    /// When it stops, rounded down.
    pub fn time(&self) -> Fx {
        if self.length == self.speed {
            return Fx::ONE;
        }
        let [length, speed] = [self.length, self.speed].map(|value| i128::from(value.to_bits()));
        Fx::from_bits(((length << 32) / speed) as i64)
    }

    /// The part of a unit's motion that is done when it stops, if that is before the tick's end.
    pub fn cut(&self, motion: Vec2) -> Option<Vec2> {
        let [length, speed] = [self.length, self.speed].map(|value| i128::from(value.to_bits()));
        let part = |whole: Fx| {
            let size = (2 * i128::from(whole.to_bits()).abs() * length + speed) / (2 * speed);
            Fx::from_bits(whole.to_bits().signum() * size as i64)
        };
        (length < speed).then(|| Vec2::new(part(motion.x), part(motion.y)))
    }

    /// The motion until a time, and its length.
    pub fn until(&self, time: Fx) -> (Vec2, Fx) {
        if time < self.time() {
            (self.velocity * time, self.speed * time)
        } else {
            (self.travel, self.length)
        }
    }
}
