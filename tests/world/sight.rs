//! Sight: against clipping in whole numbers, against brute force, and among tiles as people type them.

use std::cell::Cell;

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Angle, Filter, Fx, Height, Outline, Pose, Query, QueryKind, Reason, Settings, Shape, Stage,
    Tags, Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};
use num_rational::Rational64;

use crate::brute::ask;
use crate::dice::{Dice, cases, in_range, vector};
use crate::layout::Game;
use crate::oracle;

const WALL: Tags = Tags::bit(0);

fn walled(tolerance: Fx, walls: impl IntoIterator<Item = Unit>) -> World {
    let mut world = World::with_settings(Settings::new().with_tolerance(tolerance)).unwrap();
    for (wall, id) in walls.into_iter().zip(100..) {
        world.insert(UnitId::new(id), wall.with_tags(WALL)).unwrap();
    }
    world
}

fn usual(walls: impl IntoIterator<Item = Unit>) -> World {
    walled(Settings::new().tolerance(), walls)
}

fn tile(half: Vec2) -> Unit {
    Unit::new(Shape::rect(half).unwrap()).unwrap()
}

/// Asks both ways, since sight has no direction.
fn is_clear(world: &World, from: Vec2, to: Vec2) -> bool {
    let [there, back] =
        [(from, to), (to, from)].map(|(a, b)| world.is_clear(a, b, WALL, Height::ANY).unwrap());
    assert_eq!(there, back, "between {from} and {to}");
    there
}

/// When the segment, without its ends, first meets a counter-clockwise polygon.
fn clip(corners: &[Vec2], from: Vec2, to: Vec2) -> Option<Rational64> {
    let (zero, one) = (Rational64::ZERO, Rational64::ONE);
    let (mut first, mut last) = (zero, one);
    for (i, &corner) in corners.iter().enumerate() {
        let edge = corners[(i + 1) % corners.len()] - corner;
        let [start, end] = [from, to].map(|point| i64::from(edge.cross(point - corner).to_int()));
        match (start < 0, end < 0) {
            (true, true) => return None,
            (true, false) => first = first.max(Rational64::new(start, start - end)),
            (false, true) => last = last.min(Rational64::new(start, start - end)),
            (false, false) => (),
        }
    }
    (from != to && first <= last && last > zero && first < one).then_some(first)
}

/// On whole numbers, segments run along seams, graze corners and end on faces all the time.
#[test]
fn a_lattice_agrees_with_clipping_and_the_nearest_wall_is_named() {
    let hidden = Cell::new(0);
    cases(60, |dice| {
        let point = |dice: &mut Dice, reach: i64| {
            vector(dice.int(-reach, reach) << 32, dice.int(-reach, reach) << 32)
        };
        let walls: Vec<Unit> = (0..dice.int(1, 9))
            .map(|_| {
                let triangle = Shape::polygon(&[(); 3].map(|()| point(dice, 2)))
                    .ok()
                    .filter(|_| dice.one_in(3));
                triangle
                    .map_or(tile(vec2!(1, 1)), |shape| Unit::new(shape).unwrap())
                    .at(point(dice, 2) * fx!(2))
            })
            .collect();
        let mut world = walled(dice.pick(&[Fx::ZERO, Settings::new().tolerance()]), walls.clone());
        let target = UnitId::new(1);
        world.insert(target, Unit::point()).unwrap();
        for _ in 0..60 {
            let (from, to) = (point(dice, 6), point(dice, 6));
            let entry = |wall: &Unit| {
                let body = wall.shape().place_body(wall.pose()).unwrap();
                let Outline::Rounded { points, .. } = body.outline() else { panic!("not a body") };
                clip(points, from - wall.position(), to - wall.position())
            };
            let first = walls.iter().filter_map(entry).min();
            assert_eq!(
                is_clear(&world, from, to),
                first.is_none(),
                "{from} to {to} among {walls:?}"
            );
            world.set_position(target, to).unwrap();
            let query = Query::nearest(fx!(99)).at(from).with_occluded_by(WALL).with_limit(99);
            let named = world.explain(&query, target).unwrap().blocker();
            assert_eq!(named.and_then(|id| entry(&walls[id.get() as usize - 100])), first);
            hidden.set(hidden.get() + usize::from(first.is_some()));
        }
    });
    assert!(hidden.get() > 1000, "{hidden:?}");
}

#[test]
fn any_body_hides_what_a_ray_that_the_oracle_checks_would_hit() {
    let hidden = Cell::new(0);
    cases(400, |dice| {
        let scale = dice.int(4, 54);
        let (shape, pose) = (dice.body(scale), Pose::new(dice.vector(scale), dice.angle()));
        let (from, to) = (dice.vector(scale + 1), dice.vector(scale + 1));
        let body = shape.place_body(pose).unwrap();
        let [start, end] = [from, to].map(|at| Shape::point().place(Pose::at(at)).unwrap());
        let wall = Unit::new(shape).unwrap().at(pose.position()).with_facing(pose.facing());
        let mut world = usual([wall.clone()]);
        // The tolerances on either side of grazing.
        let ray = Query::ray(to - from).at(from);
        let gap = world.explain(&ray, UnitId::new(100)).unwrap().gap().unwrap();
        for tolerance in [gap - Fx::ULP, gap].map(|gap| gap.clamp(Fx::ZERO, Fx::LIMIT)) {
            if [&start, &end].iter().any(|end| narrow::overlaps(end, &body, tolerance).unwrap()) {
                continue;
            }
            oracle::check(&start, &body, to - from, Vec2::ZERO, tolerance);
            let hit = narrow::sweep(&start, &body, &Sweep::new(to - from), tolerance).unwrap();
            world = walled(tolerance, [wall.clone()]);
            assert_eq!(is_clear(&world, from, to), hit.is_none(), "{from} to {to} past {wall:?}");
            hidden.set(hidden.get() + usize::from(hit.is_some()));
        }
    });
    assert!(hidden.get() > 100, "{hidden:?}");
}

#[test]
fn queries_agree_with_brute_force_and_sight_comes_before_the_limit() {
    let hidden = Cell::new(0);
    cases(60, |dice| {
        let mut game = Game::new(dice, 40);
        (0..40).for_each(|_| game.mutate(dice));
        let (world, tags) = (&game.world, Tags::from_bits(dice.int(1, 3) as u64));
        let alone = |unit: &Unit| walled(world.settings().tolerance(), [unit.clone()]);
        let walls = game.model.units.iter().filter(|(_, unit)| unit.tags().intersects(tags));
        let walls: Vec<_> = walls.map(|(&id, unit)| (id, alone(unit))).collect();
        for _ in 0..10 {
            let query = game.query(dice);
            let origin = world.pose_of(&query).unwrap().position();
            if matches!(query.kind(), QueryKind::Sweep { .. }) || in_range(origin) != origin {
                continue;
            }
            let hiders = |id: UnitId| -> Vec<UnitId> {
                let (to, height) = (world.position(id).unwrap(), query.filter().height());
                let lent = query.caster().map(|caster| game.model.units[&caster].height());
                let height = lent.filter(|_| height == Height::ANY).unwrap_or(height);
                let others =
                    walls.iter().filter(|wall| wall.0 != id && Some(wall.0) != query.caster());
                others
                    .filter(|wall| !wall.1.is_clear(origin, to, WALL, height).unwrap())
                    .map(|wall| wall.0)
                    .collect()
            };
            let all = game.model.answer(&query.clone().with_limit(u32::MAX)).unwrap();
            let seen = all.iter().copied().filter(|row| hiders(row.0).is_empty());
            let seen: Vec<_> = seen.take(query.limit().unwrap_or(u32::MAX) as usize).collect();
            let sighted = query.clone().with_occluded_by(tags);
            assert_eq!(ask(world, &sighted), seen, "{sighted:?}");
            let explanation = world.explain_all(&sighted).unwrap();
            for row in &all {
                let (verdict, hiders) = (explanation.verdict(row.0).unwrap(), hiders(row.0));
                assert_eq!(verdict.is_hit(), seen.contains(row));
                assert_eq!(verdict.reason() == Some(Reason::Occluded), !hiders.is_empty());
                assert!(verdict.blocker().map_or(hiders.is_empty(), |id| hiders.contains(&id)));
                hidden.set(hidden.get() + usize::from(!hiders.is_empty()));
            }
        }
    });
    assert!(hidden.get() > 300, "{hidden:?}");
}

/// Tiles of a decimal size, or turned, are an ULP or two apart or into each other.
#[test]
fn nothing_sees_through_a_seam_and_a_blast_on_one_reaches_the_open_side() {
    for (size, degrees) in ["1", "0.1", "0.3", "0.7", "64"]
        .into_iter()
        .flat_map(|size| [0, 17, 30, 45, 90, 133].map(|degrees| (size, degrees)))
    {
        let (size, facing) = (size.parse::<Fx>().unwrap(), Angle::from_degrees(degrees.into()));
        let half = size / fx!(2);
        // In halves of a tile. The wall is the column from -1 to 1, and its seams are at odd rows.
        let at = |x: i32, y: i32| {
            vec2!(1000.1, -77.7) + Vec2::new(half * Fx::from(x), half * Fx::from(y)).rotate(facing)
        };
        let world = usual(
            (-12..=12)
                .map(|row| tile(Vec2::new(half, half)).at(at(0, 2 * row)).with_facing(facing)),
        );
        for seam in (-7..=7).step_by(2) {
            let case = format!("tiles of {size} at {degrees}, seam {seam}");
            for from in [-9, -1, 0] {
                assert!(!is_clear(&world, at(from, seam), at(40, seam)), "{case}");
                assert!(!is_clear(&world, at(from, seam), at(1, seam)), "{case}");
            }
            assert!(!is_clear(&world, at(-1, seam), at(-1, seam + 4)), "along the face: {case}");
            for (x, y) in [(-9, 0), (-2, 900), (-2, -900), (-5, 5), (-5, -5)] {
                assert!(is_clear(&world, at(-1, seam), at(x, seam + y)), "{case}");
                assert!(!is_clear(&world, at(-1, seam), at(-x, seam + y)), "{case}");
            }
        }
    }
}

#[test]
fn nothing_sees_between_tiles_that_touch_at_a_corner() {
    for (size, degrees) in [("1", 0), ("0.1", 0), ("0.3", 0), ("0.7", 31), ("1", 45)] {
        let (size, facing) = (size.parse::<Fx>().unwrap(), Angle::from_degrees(degrees.into()));
        let half = size / fx!(2);
        let at = |x: i32, y: i32| Vec2::new(half * Fx::from(x), half * Fx::from(y)).rotate(facing);
        let world = usual(
            (-5..=5).map(|i| tile(Vec2::new(half, half)).at(at(2 * i, 2 * i)).with_facing(facing)),
        );
        for corner in [-5, -3, -1, 1, 3, 5] {
            for (x, y) in [(3, -3), (1, -7), (9, -2)] {
                let (before, behind) = (at(corner + x, corner + y), at(corner - x, corner - y));
                assert!(!is_clear(&world, before, behind), "{size} at {degrees}, corner {corner}");
                assert!(is_clear(&world, before, at(corner, corner)));
            }
        }
    }
}

#[test]
fn a_blast_where_a_ray_stops_reaches_the_near_side_of_any_wall() {
    let shapes = [
        Shape::capsule(vec2!(0, -9), vec2!(0, 9), Fx::ZERO),
        Shape::capsule(vec2!(0, -9), vec2!(0, 9), fx!(0.3)),
        Shape::rect(vec2!(0.1, 9)),
        Shape::circle(fx!(3)),
    ];
    cases(200, |dice| {
        let wall = Unit::new(dice.pick(&shapes).unwrap()).unwrap();
        let world =
            usual([wall.with_facing(Angle::from_degrees((dice.int(-30, 30) as i32).into()))]);
        let (from, motion) = (vec2!(-8, 0) + dice.vector(32), vec2!(16, 0) + dice.vector(32));
        let contact = ask(&world, &Query::ray(motion).at(from))[0].2.unwrap();
        let stop = from + motion * contact.time();
        assert!(is_clear(&world, stop, from) && is_clear(&world, contact.point(), from));
        assert!(!is_clear(&world, stop, from + motion));
    });
}

#[test]
fn only_a_living_wall_at_the_height_hides_and_never_the_caster_or_the_unit() {
    let [tower, wall, far] = [100, 101, 102].map(UnitId::new);
    let mut world = usual([0, 4, 8].map(|x| tile(vec2!(1, 1)).at(Vec2::new(x.into(), Fx::ZERO))));
    let height = |low: i32, high: i32| Height::new(low.into(), high.into()).unwrap();
    let filter = Filter::new().with_targets(hitlock::Targets::Others).with_height(height(2, 3));
    let blast = Query::overlap(Shape::circle(fx!(9)).unwrap()).cast_by(tower);
    let blast = blast.with_filter(filter).with_occluded_by(WALL);
    let hit = |world: &World| ask(world, &blast).iter().map(|row| row.0).collect::<Vec<_>>();
    assert_eq!(hit(&world), [wall]);
    let verdict = world.explain(&blast, far).unwrap();
    assert_eq!(
        (verdict.stage(), verdict.to_string()),
        (Stage::Narrow, "missed: hidden by unit 101".into())
    );
    let change = UnitChange::new;
    for (change, expected) in [
        (change().with_invulnerable(true), vec![]),
        (change().with_height(height(0, 1)), vec![far]),
        (change().with_height(height(0, 2)), vec![]),
        (change().with_alive(false), vec![far]),
        (change().with_alive(true).with_tags(Tags::bit(1)), vec![far]),
        (change().with_tags(WALL), vec![]),
    ] {
        world.update(wall, &change).unwrap();
        assert_eq!(hit(&world), expected, "after {change:?}");
    }
    assert!(world.is_clear(vec2!(-9, 0), vec2!(9, 0), Tags::NONE, Height::ANY).unwrap());
    assert!(world.is_clear(Vec2::ZERO, Vec2::new(Fx::MAX, Fx::ZERO), WALL, Height::ANY).is_err());
}
