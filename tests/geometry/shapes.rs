//! What makes a valid shape, and how placement rounds it.

use hitlock::{Angle, Error, Fx, Outline, Pose, Shape, ShapeKind, Vec2, fx, narrow, vec2};

use crate::dice::{LIMIT, cases, vector};

fn points(list: &[(i32, i32)]) -> Vec<Vec2> {
    list.iter().map(|&(x, y)| Vec2::new(x.into(), y.into())).collect()
}

fn corners(shape: &Shape) -> Vec<Vec2> {
    let ShapeKind::Polygon { points, .. } = shape.kind() else { panic!("not a polygon") };
    points.to_vec()
}

fn turn(a: Vec2, b: Vec2, c: Vec2) -> i128 {
    let wide = |value: Fx| i128::from(value.to_bits());
    wide((b - a).x) * wide((c - a).y) - wide((b - a).y) * wide((c - a).x)
}

#[test]
fn a_polygon_reads_the_same_from_any_start_winding_or_repeats() {
    cases(300, |dice| {
        let scale = dice.int(2, 56);
        let shape = dice.polygon(scale);
        let mut listed = corners(&shape);
        let (len, at) = (listed.len(), dice.int(0, listed.len() as i64 - 1) as usize);
        listed.rotate_left(at);
        listed.insert(at, listed[at]);
        listed.push(listed[0]);
        if dice.one_in(2) {
            listed.reverse();
        }
        assert_eq!(Shape::polygon(&listed).as_ref(), Ok(&shape));
        if len > 3 && scale > 20 {
            let mut crossed = corners(&shape);
            crossed.swap(at, (at + 1) % len);
            assert!(Shape::polygon(&crossed).is_err(), "{crossed:?}");
        }
    });
}

#[test]
fn collinear_points_are_dropped_even_as_rounded_decimals() {
    let square = points(&[(0, 0), (2, 0), (2, 2), (0, 2)]);
    let listed = points(&[(1, 0), (2, 0), (2, 1), (2, 2), (0, 2), (0, 1), (0, 0)]);
    assert_eq!(corners(&Shape::polygon(&listed).unwrap()), square);
    let twice = [square.clone(), square.clone()].concat();
    assert_eq!(corners(&Shape::polygon(&twice).unwrap()), square);
    for apex in [vec2!(1, 0), vec2!(0, 1)] {
        let typed = [vec2!(0, 0), vec2!(0.1, 0.3), vec2!(0.2, 0.6), vec2!(0.3, 0.9), apex];
        assert!(Shape::polygon(&typed).is_ok());
    }
}

#[test]
fn bad_polygons_are_refused_with_their_cause() {
    let round = |count: i32| -> Vec<_> { (0..count).map(|x| (x, x * x)).collect() };
    assert!(Shape::polygon(&points(&round(16))).is_ok());
    let refused: [(&[(i32, i32)], &str); 12] = [
        (&[], "no area"),
        (&[(1, 1), (1, 1), (1, 1)], "no area"),
        (&[(0, 0), (1, 1), (3, 3), (2, 2)], "no area"),
        (&[(0, 0), (4, 0), (1, 1), (0, 4)], "not convex"),
        (&[(0, 0), (2, 2), (2, 0), (0, 2)], "not convex"),
        (&[(0, 10), (6, -8), (-10, 3), (10, 3), (-6, -8)], "not convex"),
        // Two triangles that share a corner, and a square with a spike along its diagonal.
        (&[(0, 0), (4, 0), (4, 1), (0, 0), (1, 4), (0, 4)], "not convex"),
        (&[(0, 0), (2, 0), (2, 2), (0, 0), (2, 2), (0, 2)], "not convex"),
        (&[(0, 0), (2, 0), (1, 1), (2, 0), (2, 2), (0, 2)], "not convex"),
        (&[(0, 0), (1, 0), (0, (1 << 24) + 1)], "out of range"),
        (&round(17), "17 is over the limit of 16"),
        (&round(2000), "over the limit of 16"),
    ];
    for (list, cause) in refused {
        let error = Shape::polygon(&points(list)).map_err(|error| error.to_string());
        assert!(error.as_ref().is_err_and(|text| text.contains(cause)), "{list:?}: {error:?}");
    }
}

#[test]
fn bad_sizes_are_refused_by_name() {
    let what = |result: Result<Shape, Error>| result.unwrap_err().what();
    let (one, x) = (Fx::ONE, Vec2::X);
    for bad in [-Fx::ULP, Fx::LIMIT + Fx::ULP, Fx::MIN, Fx::MAX] {
        assert_eq!(what(Shape::circle(bad)), "radius");
        assert_eq!(what(Shape::sector(one, bad)), "arc");
        assert_eq!(what(Shape::ring_sector(one, one, bad)), "inner_radius");
        assert_eq!(what(Shape::rect(Vec2::new(one, bad))), "half_extents");
        assert_eq!(what(Shape::tapered_capsule(x, x, one, bad)), "end_radius");
    }
    assert_eq!(what(Shape::sector(one, fx!(360) + Fx::ULP)), "arc");
    assert_eq!(what(Shape::ring_sector(one, one, one + Fx::ULP)), "inner_radius");
    assert_eq!(what(Shape::capsule(x, vector(0, -LIMIT - 1), one)), "to");
    for shape in [Shape::sector(one, one), Shape::tapered_capsule(x, -x, one, fx!(2))] {
        assert!(shape.unwrap().place_body(Pose::default()).is_err());
    }
}

#[test]
fn a_shape_without_size_finds_nothing_and_one_ulp_is_enough() {
    let body = Shape::circle(fx!(9)).unwrap().place_body(Pose::default()).unwrap();
    for size in [Fx::ZERO, Fx::ULP] {
        let shapes = [
            Shape::circle(size),
            Shape::sector(size, fx!(90)),
            Shape::sector(Fx::ONE, size),
            Shape::ring_sector(Fx::ONE + size, fx!(360), Fx::ONE),
            Shape::rect(Vec2::new(Fx::ONE, size)),
            Shape::tapered_capsule(Vec2::ZERO, Vec2::X, Fx::ZERO, size),
        ];
        for shape in shapes.map(|shape| shape.unwrap().place(Pose::default()).unwrap()) {
            assert_eq!(narrow::overlaps(&shape, &body, Fx::ONE), Ok(size > Fx::ZERO));
        }
    }
}

#[test]
fn placement_is_the_hull_of_the_points_turned_once() {
    cases(1500, |dice| {
        let scale = dice.pick(&[2, 5, 34, 56]);
        let (shape, facing) = (dice.body(scale), dice.angle());
        let (own, radius) = match shape.kind() {
            ShapeKind::Circle { radius, .. } => (vec![Vec2::ZERO], radius),
            ShapeKind::Box { half_extents: half, .. } => {
                let other = Vec2::new(-half.x, half.y);
                (vec![half, other, -half, -other], Fx::ZERO)
            }
            ShapeKind::Capsule { from, to, radius, .. } => (vec![from, to], radius),
            ShapeKind::Polygon { points, .. } => (points.to_vec(), Fx::ZERO),
            _ => (vec![Vec2::ZERO], Fx::ZERO),
        };
        let turned: Vec<Vec2> = own.iter().map(|point| point.rotate(facing)).collect();
        let pose = Pose::new(dice.vector(56), facing);
        let body = shape.place_body(pose).unwrap();
        let Outline::Rounded { points, radius: kept, .. } = body.outline() else { panic!() };
        assert!(kept == radius && points.iter().all(|point| turned.contains(point)));
        let corner = |i: usize| points[i % points.len()];
        for i in 0..points.len() {
            assert!(turned.iter().all(|&point| turn(corner(i), corner(i + 1), point) >= 0));
            assert!(points.len() < 3 || turn(corner(i), corner(i + 1), corner(i + 2)) > 0);
        }
        let pad = Vec2::new(radius, radius);
        let end = |pick: fn(Fx, Fx) -> Fx| {
            let both = |a: Vec2, b: Vec2| Vec2::new(pick(a.x, b.x), pick(a.y, b.y));
            pose.position() + turned.iter().copied().reduce(both).unwrap()
        };
        assert_eq!(
            (body.bounds().min(), body.bounds().max()),
            (end(Fx::min) - pad, end(Fx::max) + pad)
        );
        assert!(shape.is_empty() || shape.place(pose).unwrap().outline() == body.outline());
    });
}

#[test]
fn a_sector_has_the_sides_of_its_half_arc() {
    cases(1000, |dice| {
        let (shape, facing) = (dice.sector(40), dice.angle());
        let ShapeKind::Sector { arc, .. } = shape.kind() else { panic!() };
        let half = Angle::from_degrees(arc * fx!(0.5));
        let expected = [facing - half, facing + half].map(Angle::direction);
        let is_near = |degrees: Fx| (arc - degrees).abs() < fx!(0.0000001);
        match shape.place(Pose::new(Vec2::ZERO, facing)).unwrap().outline() {
            Outline::Sector { sides: Some([right, left]), reflex, .. } => {
                assert!(
                    [right, left] == expected || is_near(Fx::ZERO) && [left, right] == expected
                );
                assert!(reflex == (arc > fx!(180)) || is_near(fx!(180)) && arc != fx!(180));
            }
            Outline::Empty => assert!(shape.is_empty()),
            _ => assert!(is_near(fx!(360))),
        }
    });
}
