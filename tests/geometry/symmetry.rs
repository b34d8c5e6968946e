//! Mirrors, quarter turns and translation change no gap and no time.

use hitlock::{Angle, Fx, Pose, Shape, ShapeKind, Vec2, fx};

use crate::dice::{Dice, cases, in_range};
use crate::pairs::Pair;

fn flip(point: Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}

fn mirrored(shape: &Shape) -> Shape {
    match shape.kind() {
        ShapeKind::Capsule { from, to, radius, end_radius, .. } => {
            Shape::tapered_capsule(flip(from), flip(to), radius, end_radius).unwrap()
        }
        ShapeKind::Polygon { points, .. } => {
            Shape::polygon(&points.iter().copied().map(flip).collect::<Vec<_>>()).unwrap()
        }
        _ => shape.clone(),
    }
}

fn mapped(pair: &Pair, point: fn(Vec2) -> Vec2, angle: fn(Angle) -> Angle) -> Pair {
    let pose = |pose: Pose| Pose::new(point(pose.position()), angle(pose.facing()));
    Pair {
        pose: pose(pair.pose),
        body_pose: pose(pair.body_pose),
        motion: point(pair.motion),
        body_motion: point(pair.body_motion),
        ..pair.clone()
    }
}

fn any_pair(dice: &mut Dice) -> Pair {
    let (kinds, scale) = ([dice.int(0, 7), dice.int(0, 4)], dice.pick(&[3, 34, 34, 56]));
    Pair::new(dice, kinds, [scale; 3])
}

/// The gap, the time, and whether a sweep that skips separating bodies hits.
fn measures(pair: &Pair) -> (Option<Fx>, Option<Fx>, bool) {
    let gap = pair.separation().map(|found| found.gap());
    (gap, pair.contact(false).map(|contact| contact.time()), pair.contact(true).is_some())
}

#[test]
fn mirrors_and_quarter_turns() {
    cases(1500, |dice| {
        let pair = any_pair(dice);
        let turned = mapped(&pair, Vec2::perp, |angle| angle + Angle::from_degrees(fx!(90)));
        let (shape, body) = (mirrored(&pair.shape), mirrored(&pair.body));
        let flipped = Pair { shape, body, ..mapped(&pair, flip, |angle| -angle) };
        let expected = measures(&pair);
        assert_eq!((measures(&turned), measures(&flipped)), (expected, expected), "{pair:?}");
    });
}

#[test]
fn translation_moves_only_the_point() {
    cases(1000, |dice| {
        let pair = any_pair(dice);
        let start = pair.pose.position();
        let far = in_range(pair.body_pose.position() + dice.vector(56)) - pair.body_pose.position();
        let by = in_range(start + far) - start;
        let moved =
            Pair { pose: Pose::new(start + by, pair.pose.facing()), ..pair.with_body_moved(by) };
        let results = |pair: &Pair, by: Vec2| {
            let at_rest = pair.separation().map(|at| (at.gap(), at.point() + by, at.normal()));
            (at_rest, pair.contact(false).map(|at| (at.time(), at.point() + by, at.normal())))
        };
        assert_eq!(results(&pair, by), results(&moved, Vec2::ZERO), "{pair:?}");
    });
}
