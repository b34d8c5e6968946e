//! Outlines as convex walls, against all pairs of edges, the shoelace area and a count of crossings.

use hitlock::{Error, Fx, ShapeKind, Stops, Unit, Vec2, fx, vec2};
use test_support::dice::{Dice, LIMIT, cases, vector};
use test_support::walls::check_motion;

use crate::maps::*;

type Point = [i128; 2];
type Edge = [Point; 2];

fn raw(point: Vec2) -> Point {
    [point.x, point.y].map(|part| part.to_bits().into())
}

fn turn([a, b]: Edge, c: Point) -> i128 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn edges(points: &[Vec2]) -> Vec<Edge> {
    (0..points.len()).map(|at| [points[at], points[(at + 1) % points.len()]].map(raw)).collect()
}

fn has(edge @ [a, b]: Edge, point: Point) -> bool {
    turn(edge, point) == 0 && (a.min(b)..=a.max(b)).contains(&point)
}

fn meet(a: Edge, b: Edge) -> bool {
    let parts = |a: Edge, b: Edge| turn(a, b[0]).signum() * turn(a, b[1]).signum() < 0;
    parts(a, b) && parts(b, a) || b.iter().any(|&it| has(a, it)) || a.iter().any(|&it| has(b, it))
}

/// The pairs of edges, counted from 1, that share more than the point between them.
fn faults(points: &[Vec2]) -> Vec<(u32, u32)> {
    let edges: Vec<_> = (1..).zip(edges(points)).filter(|(_, [a, b])| a != b).collect();
    let mut faults = Vec::new();
    for (late, &(second, b)) in edges.iter().enumerate() {
        for (early, &(first, a)) in edges[..late].iter().enumerate() {
            let folds = |a: Edge, b: Edge| has(a, b[1]) || has(b, a[0]);
            let is_fault = match late - early {
                1 => folds(a, b),
                apart if apart == edges.len() - 1 => folds(b, a),
                _ => meet(a, b),
            };
            faults.extend(is_fault.then_some((first, second)));
        }
    }
    faults
}

fn doubled_area(edges: &[Edge]) -> i128 {
    edges.iter().map(|&edge| turn(edge, edges[0][0])).fold(0, i128::wrapping_add)
}

/// `None` on the outline.
fn is_inside(edges: &[Edge], point: Point) -> Option<bool> {
    let crosses = |&&[a, b]: &&Edge| {
        (a[1] > point[1]) != (b[1] > point[1]) && (turn([a, b], point) > 0) == (b[1] > a[1])
    };
    let is_off = !edges.iter().any(|&edge| has(edge, point));
    is_off.then(|| edges.iter().filter(crosses).count() % 2 == 1)
}

fn sides(wall: &Unit) -> Vec<Edge> {
    let shape = wall.shape();
    let ShapeKind::Polygon { points, .. } = shape.kind() else { panic!("{wall:?}") };
    edges(&points.iter().map(|&point| point + wall.position()).collect::<Vec<_>>())
}

/// Checks the walls of a simple outline, with some points for a sample.
fn check(points: &[Vec2], samples: impl Iterator<Item = Vec2>) -> Vec<Unit> {
    let (walls, outline) = (Unit::walls_from_outline(points).unwrap(), edges(points));
    assert!(walls.len() < points.len() && walls.iter().all(|wall| wall.wall() == Stops::ALL));
    let parts: Vec<_> = walls.iter().map(sides).collect();
    let area: i128 = parts.iter().map(|part| doubled_area(part).abs()).sum();
    assert_eq!(area, doubled_area(&outline).abs());
    for sample in samples.map(raw) {
        let (mut within, mut on) = (0, 0);
        for part in &parts {
            match is_inside(part, sample) {
                Some(is_inside) => within += usize::from(is_inside),
                None => on += 1,
            }
        }
        match is_inside(&outline, sample) {
            Some(true) => assert!((within, on) == (1, 0) || within == 0 && on >= 2, "{sample:?}"),
            Some(false) => assert_eq!((within, on), (0, 0), "{sample:?}"),
            None => assert!(within == 0 && on >= 1, "{sample:?}"),
        }
    }
    walls
}

/// Points of a small lattice, so that many are in line. Crossings are undone for a while.
fn tangle(dice: &mut Dice, place: impl Fn(i64, i64) -> Vec2) -> Vec<Vec2> {
    let (count, size) = dice.pick(&[(4, 2), (6, 3), (9, 4), (16, 10), (40, 30)]);
    let mut points: Vec<_> =
        (0..count).map(|_| place(dice.int(-size, size), dice.int(-size, size))).collect();
    for _ in 0..dice.pick(&[0, 3, 200, 200]) {
        let faults = faults(&points);
        if faults.is_empty() {
            break;
        }
        let (first, second) = dice.pick(&faults);
        points[first as usize..second as usize].reverse();
    }
    for _ in 0..dice.int(0, 2) {
        let at = dice.int(0, count - 1) as usize;
        points.insert(at, points[at]);
    }
    points.extend(dice.one_in(2).then_some(points[0]));
    points
}

#[test]
fn any_path_is_filled_exactly_or_refused_with_two_edges_that_meet() {
    let [simple, crossed] = [(); 2].map(|()| std::cell::Cell::new(0));
    cases(900, |dice| {
        let kind = dice.int(0, 3);
        let place = |x: i64, y: i64| match kind {
            0 => vector(x, y),
            1 => vector(x * (LIMIT / 30), y * (LIMIT / 30)),
            2 => Vec2::new(typed(x as f64 / 10.0, 1), typed(y as f64 * 0.07, 2)),
            _ => point(x as i32, y as i32),
        };
        let mut points = tangle(dice, place);
        match Unit::walls_from_outline(&points) {
            Ok(walls) => {
                assert_eq!(faults(&points), [], "{points:?}");
                let size = dice.pick(&[4, 30]);
                check(
                    &points,
                    (0..60).map(|_| place(dice.int(-size, size), dice.int(-size, size))),
                );
                points.reverse();
                points.rotate_left(2);
                assert_eq!(Unit::walls_from_outline(&points), Ok(walls));
                simple.set(simple.get() + 1);
            }
            Err(Error::CrossedOutline { first, second, .. }) => {
                let [a, b] = [first, second].map(|number| edges(&points)[number as usize - 1]);
                assert!(first < second && meet(a, b) && !faults(&points).is_empty(), "{points:?}");
                assert!(faults(&points).contains(&(first, second)), "{first} {second} {points:?}");
                crossed.set(crossed.get() + 1);
            }
            Err(error) => assert_eq!(doubled_area(&edges(&points)), 0, "{error}"),
        }
    });
    assert!(simple.get() > 300 && crossed.get() > 200, "{simple:?} {crossed:?}");
}

#[test]
fn ten_thousand_corners_make_a_cave_a_comb_a_spiral_and_a_ring() {
    let polar = |radius: f64, turns: f64| {
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        Vec2::new(typed(radius * cos, 4), typed(radius * sin, 4))
    };
    let shapes: [&dyn Fn(i32) -> Vec2; 5] = [
        &|at| polar(300.0 + f64::from(at * 7919 % 97), f64::from(at) / 1e4),
        &|at| {
            point(
                [0, 900, 900, 1][at as usize % 4] - i32::from(at % 9999 == 0) * 5
                    + i32::from(at % 4 == 0),
                at / 4 * 2 + at % 4 / 2,
            )
        },
        &|at| {
            let turns = f64::from(at.min(9999 - at)) / 50.0;
            polar(4.0 * turns + if at < 5000 { 3.0 } else { 5.0 }, turns)
        },
        &|at| polar(400.0, f64::from(at) / 1e4),
        &|at| Vec2::new(Fx::from_int(at) / 32, Fx::from_int(at * at) / 262_144),
    ];
    for shape in shapes {
        let mut points: Vec<_> = (0..10_000).map(shape).collect();
        points.push(points[0]);
        check(&points, (0..40).map(|at| point(at * 19 - 380, at * 13 - 200)));
        points.insert(1, points[0]);
        assert!(matches!(Unit::walls_from_outline(&points), Err(Error::TooMany { .. })));
    }
}

#[test]
fn a_straight_side_has_no_seam_however_it_is_cut() {
    cases(100, |dice| {
        // A top with points in line, typed with four decimals, over a ragged underside.
        let angle = f64::from(dice.int(0, 359) as i32).to_radians();
        let place = |x: f64, y: f64, decimals| {
            let (sin, cos) = angle.sin_cos();
            Vec2::new(typed(x * cos - y * sin, decimals), typed(x * sin + y * cos, decimals))
        };
        let mut points: Vec<_> = (0..=20).map(|x| place(x.into(), 0.0, 4)).collect();
        points.extend((0..=20).rev().map(|x| place(x.into(), dice.int(-40, -1) as f64 / 10.0, 4)));
        let walls = check(&points, std::iter::empty());
        let size = dice.pick(&[0.5, 0.1, 0.0]);
        let mut unit = Unit::circle(typed(size, 1)).unwrap().at(place(1.0, size + 0.001, 9));
        let wish = place(0.25, dice.pick(&[-0.01, -0.25, -1.0]), 9);
        let world = world_of(&walls);
        for tick in 0..72 {
            let end = slide(&world, &unit, wish);
            assert!(end.distance(unit.position()) > fx!(0.249), "tick {tick}");
            check_motion(&unit, end, &walls[..if tick % 12 == 0 { walls.len() } else { 0 }]);
            unit = unit.at(end);
        }
    });
}

#[test]
fn a_convex_outline_is_one_wall() {
    let points = [vec2!(0, 0), vec2!(2, 0), vec2!(4, 0), vec2!(4, 2), vec2!(0, 2), vec2!(0, 0)];
    let [wall] = &Unit::walls_from_outline(&points).unwrap()[..] else { panic!() };
    assert_eq!((wall.position(), sides(wall).len()), (vec2!(2, 1), 4));
}
