//! Sliding loses nothing: not at a seam, not at any angle, and not in a narrow gap.

use hitlock::{Angle, Fx, Pose, Shape, ShapeKind, Unit, Vec2, fx, vec2};
use test_support::dice::{Dice, cases};
use test_support::walls::{DEEP, NEAR, check_motion, least_gap, thickness};

use crate::maps::*;

const TILES: i32 = 40;

/// Flush tiles from x = 0 on, whose top faces are on the x axis of a frame.
fn row(frame: Pose, size: Fx) -> Vec<Unit> {
    let half = size * fx!(0.5);
    let centre = |at: i32| frame.to_world(Vec2::new(size * Fx::from(at) + half, -half));
    (0..TILES).map(|at| tile(half, centre(at)).with_facing(frame.facing())).collect()
}

/// The height in a frame at which a unit touches its x axis. A thin one is padded.
fn foot(unit: &Unit, frame: Pose) -> Fx {
    let floor = fence(Vec2::ZERO, vec2!(-9, -4), vec2!(9, -4)).with_facing(frame.facing());
    let is_thick = thickness(unit).is_some_and(|thickness| thickness >= DEEP);
    fx!(4) - least_gap(unit, Vec2::ZERO, &[floor]) + if is_thick { Fx::ZERO } else { DEEP }
}

fn speed(dice: &mut Dice, most: i64) -> Fx {
    Fx::from_bits(if dice.one_in(2) { 1 << dice.int(0, most) } else { dice.int(1, 1 << most) })
}

#[test]
fn along_flush_tiles_a_unit_keeps_its_speed() {
    cases(400, |dice| {
        let frame = Pose::new(site(dice, 5000), dice.angle());
        let size = dice.pick(&[fx!(1), fx!(0.3), fx!(0.7), fx!(2), fx!(64)]);
        let (walls, unit) = (row(frame, size), any_walker(dice));
        // From above, or set down on the wall, where rounding decides whether it is inside.
        let height =
            foot(&unit, frame) + dice.pick(&[Fx::ZERO, Fx::ZERO, Fx::ULP, fx!(0.00001), fx!(0.25)]);
        let mut x = size * fx!(5) + dice.pick(&[Fx::ZERO, fx!(0.5), fx!(-0.00001)]);
        let (world, mut unit) = (world_of(&walls), unit.at(frame.to_world(Vec2::new(x, height))));
        let along =
            dice.pick(&[size, size * fx!(0.5), size * fx!(0.1), fx!(0.005), fx!(0.00001), Fx::ULP]);
        let into = if dice.one_in(5) { Fx::ZERO } else { speed(dice, 44) };
        let motion = Vec2::new(along, -into).rotate(frame.facing());
        for tick in 0..25 {
            let end = slide(&world, &unit, motion);
            // A tile's face is out of true by up to 2 ULP over its size.
            let mut slack = fx!(0.0000005) + into * Fx::from_bits(16);
            // A polygon's own side may be all but level, and it may follow that as far as it may sink.
            if matches!(unit.shape().kind(), ShapeKind::Polygon { .. } | ShapeKind::Capsule { .. })
                && into > fx!(100)
            {
                slack += (into * DEEP).sqrt();
            }
            let before = std::mem::replace(&mut x, frame.to_local(end).x);
            assert!(
                (x - before - along).abs() <= slack,
                "tick {tick}: {} of {along}, {into} in",
                x - before
            );
            if tick % 8 == 0 {
                check_motion(&unit, end, &walls);
            }
            unit = unit.at(end);
        }
        assert!(into < fx!(0.02) || least_gap(&unit, unit.position(), &walls) <= DEEP + NEAR);
    });
}

#[test]
fn one_long_step_passes_every_seam() {
    cases(200, |dice| {
        let frame = Pose::new(site(dice, 5000), dice.angle());
        let (walls, unit) = (row(frame, fx!(100)), any_walker(dice));
        let height = foot(&unit, frame) + dice.pick(&[Fx::ZERO, fx!(0.00003), fx!(1)]);
        let unit = unit.at(frame.to_world(Vec2::new(fx!(100), height)));
        let motion = Vec2::new(fx!(3800), -speed(dice, 44)).rotate(frame.facing());
        let end = slide(&world_of(&walls), &unit, motion);
        assert!((frame.to_local(end).x - fx!(3900)).abs() < fx!(0.0001), "{}", frame.to_local(end));
        check_motion(&unit, end, &walls);
    });
}

#[test]
fn typed_boxes_slide_over_tiles_of_their_own_size() {
    for tenths in 1..=20 {
        let typed = |count: i32| format!("{}e-1", count * tenths).parse::<Fx>().unwrap();
        let walls: Vec<_> =
            (0..12).map(|at| tile(typed(1), Vec2::new(typed(2 * at), typed(3)))).collect();
        let body = Unit::new(Shape::rect(Vec2::new(typed(1), typed(1))).unwrap()).unwrap();
        for into in [fx!(0), fx!(-1)] {
            let mut unit = body.clone().with_blocked_by(WALL).at(Vec2::new(typed(2), typed(5)));
            for _ in 0..16 {
                let end = slide(&world_of(&walls), &unit, Vec2::new(typed(1), into));
                assert_eq!(end.x - unit.position().x, typed(1), "tiles of {}", typed(2));
                unit = unit.at(end);
            }
        }
    }
}

#[test]
fn a_long_march_neither_sinks_nor_climbs() {
    let frame = Pose::new(Vec2::ZERO, Angle::from_degrees(fx!(31.7)));
    let walls = row(frame, Fx::ONE);
    let (world, mut unit) = (world_of(&walls), ball(fx!(0.5), frame.to_world(vec2!(1, 0.6))));
    for _ in 0..30_000 {
        unit = unit.clone().at(slide(&world, &unit, vec2!(0.001, -0.001).rotate(frame.facing())));
    }
    let end = frame.to_local(unit.position());
    assert!(end.distance(vec2!(31, 0.5)) < fx!(0.0001), "{end}");
    assert!(least_gap(&unit, unit.position(), &walls).abs() < Fx::from_bits(16));
}

#[test]
fn a_gap_that_is_just_as_wide_is_passed() {
    cases(150, |dice| {
        let frame = Pose::new(site(dice, 100), dice.angle());
        let radius = dice.pick(&[fx!(0.5), fx!(0.375), fx!(0.1), fx!(2)]);
        let side = radius + fx!(0.5);
        let is_round = dice.one_in(2);
        let jamb = |x: i32, y: Fx| {
            let at = frame.to_world(Vec2::new(x.into(), y));
            let post = wall(Shape::circle(fx!(0.5)).unwrap(), at);
            if is_round && x == 0 { post } else { tile(fx!(0.5), at).with_facing(frame.facing()) }
        };
        let walls: Vec<_> = (0..3).flat_map(|x| [jamb(x, side), jamb(x, -side)]).collect();
        let aside = radius * Fx::from_bits(dice.int(-(1 << 31), 1 << 31));
        let mut unit = ball(radius, frame.to_world(Vec2::new(fx!(-3), aside)));
        let (world, speed) = (world_of(&walls), dice.pick(&[fx!(0.05), fx!(0.3), fx!(1), fx!(7)]));
        let motion =
            Vec2::new(speed, speed * dice.pick(&[fx!(0), fx!(0.001)])).rotate(frame.facing());
        let is_through = (0..1000).any(|_| {
            unit = unit.clone().at(slide(&world, &unit, motion));
            frame.to_local(unit.position()).x > fx!(3)
        });
        assert!(is_through, "stuck at {}", frame.to_local(unit.position()));
    });
}

#[test]
fn the_edge_of_the_map_turns_a_slide_as_a_wall_would() {
    let corner = Vec2::new(Fx::LIMIT, Fx::ZERO);
    let walls = [fence(corner, vec2!(-9, -9), vec2!(9, 9))];
    let unit = ball(Fx::ZERO, corner - vec2!(2, 5));
    let end = slide(&world_of(&walls), &unit, vec2!(0, 100));
    assert!(end.x == Fx::LIMIT && end.distance(corner) < DEEP + DEEP, "{end}");
}
