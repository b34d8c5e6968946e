//! Rims in three layers: exact points, the tolerance band, and dense sampling against floats.

use hitlock::{Angle, Fx, PlacedShape, Pose, Settings, Shape, ShapeKind, Vec2, fx, narrow, vec2};

use crate::dice::cases;

fn hits(shape: &PlacedShape, at: Vec2, radius: Fx, tolerance: Fx) -> bool {
    let body = Shape::circle(radius).unwrap().place_body(Pose::at(at)).unwrap();
    narrow::overlaps(shape, &body, tolerance).unwrap()
}

/// Shapes, each with points exactly on its rim and a way out from there, five units long.
fn rims() -> Vec<(Shape, Vec<[Vec2; 2]>)> {
    let (up, left, slant) = (vec2!(0, 5), vec2!(-5, 0), vec2!(3, 4));
    let (far, on_circle) = (vec2!(40, 0), vec2!(12, 16));
    let rims = [
        (Ok(Shape::point()), vec![[Vec2::ZERO, slant]]),
        (Shape::circle(fx!(20)), vec![[on_circle, slant], [vec2!(-20, 0), left]]),
        (Shape::rect(vec2!(8, 2)), vec![[vec2!(3, 2), up], [vec2!(8, 2), slant]]),
        (
            Shape::capsule(Vec2::ZERO, far, fx!(20)),
            vec![[vec2!(7, 20), up], [far + on_circle, slant]],
        ),
        (
            Shape::tapered_capsule(Vec2::ZERO, vec2!(25, 0), fx!(20), fx!(5)),
            vec![[vec2!(20, 10), slant]],
        ),
        (
            Shape::polygon(&[Vec2::ZERO, vec2!(8, 0), vec2!(0, 6)]),
            vec![[vec2!(4, 3), slant], [vec2!(0, 6), up]],
        ),
        (Shape::sector(fx!(20), fx!(140)), vec![[on_circle, slant], [Vec2::ZERO, left]]),
        (Shape::sector(fx!(20), fx!(180)), vec![[vec2!(0, 9), left], [vec2!(0, 20), slant.perp()]]),
        (
            Shape::ring_sector(fx!(30), fx!(270), fx!(20)),
            vec![[on_circle, -slant], [vec2!(0, 30), up]],
        ),
        (Shape::ring_sector(fx!(30), fx!(360), fx!(20)), vec![[-on_circle, slant]]),
    ];
    rims.into_iter().map(|(shape, points)| (shape.unwrap(), points)).collect()
}

#[test]
fn exact_points_touch_and_the_next_ones_do_not() {
    for (shape, points) in rims() {
        for facing in [0, 90, 180, 270].map(|degrees| Angle::from_degrees(degrees.into())) {
            let pose = Pose::new(vec2!(-16777000, 77.3), facing);
            let placed = shape.place(pose).unwrap();
            for &[rim, out] in &points {
                let step = out * Fx::ULP / fx!(4);
                for (at, radius) in [(rim, Fx::ZERO), (rim + out, fx!(5))] {
                    assert!(
                        hits(&placed, pose.to_world(at), radius, Fx::ZERO),
                        "{shape:?} at {at}"
                    );
                    assert!(
                        !hits(&placed, pose.to_world(at + step), radius, Fx::ZERO),
                        "{shape:?} at {at}"
                    );
                }
                assert!(!hits(&placed, pose.to_world(rim + out), fx!(5) - Fx::ULP, Fx::ZERO));
            }
        }
    }
}

#[test]
fn the_tolerance_band_holds_at_any_facing() {
    let (tolerance, rims) = (Settings::new().tolerance(), rims());
    cases(200, |dice| {
        let pose = Pose::new(dice.vector(55), dice.angle());
        for (shape, points) in &rims {
            let [rim, out] = dice.pick(points);
            let placed = shape.place(pose).unwrap();
            for (part, expected) in [(fx!(0), true), (fx!(0.97), true), (fx!(1.03), false)] {
                let at = pose.to_world(rim + out.with_length(Fx::ONE + tolerance * part).unwrap());
                assert_eq!(hits(&placed, at, Fx::ONE, tolerance), expected, "{shape:?} at {rim}");
            }
        }
    });
}

#[test]
fn typed_decimals_touch_thanks_to_the_tolerance() {
    let circle = Shape::circle(fx!(0.2)).unwrap().place(Pose::default()).unwrap();
    assert!(!hits(&circle, vec2!(0.6, 0), fx!(0.4), Fx::ZERO));
    assert!(hits(&circle, vec2!(0.6, 0), fx!(0.4), Fx::ULP));
}

#[test]
fn a_sector_is_not_an_angle_test() {
    let sector = Shape::sector(fx!(10), fx!(90)).unwrap().place(Pose::default()).unwrap();
    assert!(!hits(&sector, vec2!(7, 9.5), fx!(2), Fx::ZERO));
    assert!(hits(&sector, vec2!(-0.5, 0), fx!(1), Fx::ZERO));
}

/// The distance of a point from a sector in that one's frame, or 0 inside.
fn from_sector(shape: &Shape, [x, y]: [f64; 2]) -> f64 {
    let ShapeKind::Sector { radius, arc, inner_radius, .. } = shape.kind() else { panic!() };
    let (length, beyond) = (x.hypot(y), y.atan2(x).abs() - arc.to_f64().to_radians() / 2.0);
    let (sin, cos) = beyond.max(0.0).sin_cos();
    let along = (length * cos).clamp(inner_radius.to_f64(), radius.to_f64());
    (length * cos - along).hypot(length * sin)
}

/// The distance of a point from any shape, negative or zero inside.
fn from_shape(shape: &Shape, [x, y]: [f64; 2]) -> f64 {
    let from_circles = |from: Vec2, to: Vec2, radii: [Fx; 2]| {
        let mix = |a: Fx, b: Fx, t: f64| a.to_f64() + (b - a).to_f64() * t;
        let at = |t| {
            (x - mix(from.x, to.x, t)).hypot(y - mix(from.y, to.y, t)) - mix(radii[0], radii[1], t)
        };
        let narrowed = |(low, high): (f64, f64), _| {
            let (a, b) = (low * 0.6 + high * 0.4, low * 0.4 + high * 0.6);
            if at(a) < at(b) { (low, b) } else { (a, high) }
        };
        at((0..45).fold((0.0, 1.0), narrowed).0)
    };
    match shape.kind() {
        ShapeKind::Circle { radius, .. } => x.hypot(y) - radius.to_f64(),
        ShapeKind::Box { half_extents: half, .. } => {
            (x.abs() - half.x.to_f64()).max(0.0).hypot((y.abs() - half.y.to_f64()).max(0.0))
        }
        ShapeKind::Capsule { from, to, radius, end_radius, .. } => {
            from_circles(from, to, [radius, end_radius])
        }
        ShapeKind::Polygon { points, .. } => {
            let edges = || points.iter().zip(points.iter().cycle().skip(1));
            let is_left = |(a, b): (&Vec2, &Vec2)| {
                (b.x - a.x).to_f64() * (y - a.y.to_f64())
                    > (b.y - a.y).to_f64() * (x - a.x.to_f64())
            };
            let outer = edges().filter(|&edge| !is_left(edge));
            outer.map(|(a, b)| from_circles(*a, *b, [Fx::ZERO; 2])).reduce(f64::min).unwrap_or(0.0)
        }
        ShapeKind::Sector { .. } => from_sector(shape, [x, y]),
        _ => x.hypot(y),
    }
}

#[test]
fn dense_samples_around_each_rim_fall_on_the_right_side() {
    cases(120, |dice| {
        let (shape, pose) = (dice.shape(35), Pose::new(dice.vector(55), dice.angle()));
        let placed = shape.place(pose).unwrap();
        for _ in 0..if shape.is_empty() { 0 } else { 100 } {
            let local = dice.vector(36);
            let (at, distance) = (pose.to_world(local), from_shape(&shape, local.to_f64()));
            let radius = |more: f64| Fx::from_f64(distance.max(0.0) + more).unwrap();
            assert!(hits(&placed, at, radius(1e-7), Fx::ZERO), "{shape:?} at {local}");
            assert!(
                distance < 1e-7 || !hits(&placed, at, radius(-1e-7), Fx::ZERO),
                "{shape:?} at {local}"
            );
        }
    });
}

#[test]
fn depth_in_a_sector_is_the_shortest_push_that_frees_a_circle() {
    cases(250, |dice| {
        let (shape, pose) = (dice.sector(35), Pose::new(Vec2::ZERO, dice.angle()));
        let (scale, size) = (dice.int(33, 35), dice.int(32, 35));
        let (local, radius) = (dice.vector(scale), dice.size(size));
        let body =
            Shape::circle(radius).unwrap().place_body(Pose::at(pose.to_world(local))).unwrap();
        let found = narrow::separation(&shape.place(pose).unwrap(), &body);
        let Some(found) = found.filter(|found| found.gap() < Fx::ZERO) else { return };
        let ([x, y], radius, depth) = (local.to_f64(), radius.to_f64(), -found.gap().to_f64());
        let context = format!("{shape:?} {pose:?}, circle {radius} at {local}: {found:?}");
        // The push that it reports frees the circle,
        let [u, v] = found.normal().rotate(-pose.facing()).to_f64();
        assert!(from_sector(&shape, [x - u * depth, y - v * depth]) > radius - 1e-6, "{context}");
        // and no shorter one does.
        for push in (1..=8).map(|ring| (depth - 1e-4).max(0.0) * f64::from(ring) / 8.0) {
            for (sin, cos) in (0..360).map(|degrees| f64::from(degrees).to_radians().sin_cos()) {
                let clearance = from_sector(&shape, [x + push * cos, y + push * sin]) - radius;
                assert!(clearance < 1e-7, "{push} is enough for {context}");
            }
        }
    });
}
