//! Convex pairs against parry2d, away from the boundaries where floats cannot decide.

use std::cell::Cell;

use hitlock::{Fx, Pose, Shape, ShapeKind, Vec2};
use parry2d_f64::math::{Pose as Place, Vector};
use parry2d_f64::query::{self, ShapeCastOptions};
use parry2d_f64::shape::SharedShape;

use crate::dice::{Dice, cases};
use crate::pairs::Pair;

/// Parry's iterations stop at about this error where a shape is round.
const CLOSE: f64 = 1e-3;

fn float(vector: Vec2) -> Vector {
    vector.to_f64().into()
}

/// From the shape as it was given, so that placement is tested too.
fn peer(shape: &Shape, pose: Pose) -> (Place, SharedShape) {
    let shape = match shape.kind() {
        ShapeKind::Circle { radius, .. } => SharedShape::ball(radius.to_f64()),
        ShapeKind::Box { half_extents: half, .. } => {
            SharedShape::cuboid(half.x.to_f64(), half.y.to_f64())
        }
        ShapeKind::Capsule { from, to, radius, .. } => {
            SharedShape::capsule(float(from), float(to), radius.to_f64())
        }
        ShapeKind::Polygon { points, .. } => {
            SharedShape::convex_polyline_unmodified(points.iter().copied().map(float).collect())
                .unwrap()
        }
        _ => SharedShape::ball(0.0),
    };
    (Place::new(float(pose.position()), pose.facing().degrees().to_f64().to_radians()), shape)
}

/// In general position: nothing is parallel, thin or concentric.
fn any_pair(dice: &mut Dice) -> Pair {
    let mut number = |low: i64, high: i64| Fx::from_bits(dice.int(low << 30, high << 30));
    let mut vector = |reach: i64| Vec2::new(number(-reach, reach), number(-reach, reach));
    let [at, body_at, miss, body_motion, a, b] = [16, 16, 12, 4, 99, 99].map(&mut vector);
    let [shape, body] = [(); 2].map(|()| {
        let [x, y, z] = [(); 3].map(|()| Fx::from_bits(dice.int(1 << 30, 2 << 32)));
        match dice.int(0, 8) {
            0 => Ok(Shape::point()),
            1 | 2 => Shape::circle(x),
            3 | 4 => Shape::rect(Vec2::new(x, y)),
            5 | 6 => Shape::capsule(Vec2::new(x, y), Vec2::new(-y, z), z),
            _ => Shape::polygon(&[
                Vec2::new(x, y),
                Vec2::new(-x, y),
                Vec2::new(-x - z, -z),
                Vec2::new(y, -z),
            ]),
        }
        .unwrap()
    });
    let (pose, body_pose) = (Pose::new(at, a.angle()), Pose::new(body_at, b.angle()));
    Pair {
        shape,
        pose,
        body,
        body_pose,
        motion: body_at - at + miss,
        body_motion,
        tolerance: Fx::ZERO,
    }
}

#[test]
fn distance_and_depth() {
    let deep = Cell::new(0);
    cases(1500, |dice| {
        let pair = any_pair(dice);
        let ((at, shape), (body_at, body)) =
            (peer(&pair.shape, pair.pose), peer(&pair.body, pair.body_pose));
        let theirs = query::contact(&body_at, &*body, &at, &*shape, 99.0).unwrap().unwrap();
        let ours = pair.separation().unwrap();
        assert!((ours.gap().to_f64() - theirs.dist).abs() < CLOSE, "{ours:?} {theirs:?} {pair:?}");
        if theirs.dist > 0.05 {
            assert!(float(ours.normal()).distance(theirs.normal1) < 10.0 * CLOSE, "{pair:?}");
            assert!(float(ours.point()).distance(theirs.point1) < 10.0 * CLOSE, "{pair:?}");
        }
        deep.set(deep.get() + u32::from(theirs.dist < -0.05));
    });
    assert!(deep.get() > 150, "{deep:?}");
}

#[test]
fn time_point_and_normal() {
    let compared = Cell::new(0);
    cases(1500, |dice| {
        let pair = any_pair(dice);
        let ((at, shape), (body_at, body)) =
            (peer(&pair.shape, pair.pose), peer(&pair.body, pair.body_pose));
        let (motion, drift) = (float(pair.motion), float(pair.body_motion));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs =
            query::cast_shapes(&body_at, drift, &*body, &at, motion, &*shape, options).unwrap();
        let (Some(ours), Some(theirs)) = (pair.contact(false), theirs) else {
            let barely = Pair { tolerance: Fx::from_f64(CLOSE).unwrap(), ..pair.clone() };
            let grazes = pair.contact(false).is_none() && barely.contact(false).is_some();
            assert!(
                grazes || pair.contact(false).is_none() && theirs.is_none(),
                "{theirs:?} {pair:?}"
            );
            return;
        };
        let (time, closing) = (theirs.time_of_impact, (drift - motion).dot(float(ours.normal())));
        if time > 0.01 && closing > 0.5 {
            assert!(
                (ours.time().to_f64() - time).abs() * closing < CLOSE,
                "{ours:?} {theirs:?} {pair:?}"
            );
            let (point, normal) =
                (body_at * theirs.witness1 + drift * time, body_at.rotation * theirs.normal1);
            assert!(float(ours.normal()).distance(normal) < 0.02, "{ours:?} {normal} {pair:?}");
            assert!(float(ours.point()).distance(point) < 0.02, "{ours:?} {point} {pair:?}");
            compared.set(compared.get() + 1);
        }
    });
    assert!(compared.get() > 400, "{compared:?}");
}
