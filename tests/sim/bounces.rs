//! Bounces, against the billiard that unfolding a room gives, and on the tiles that people type.

use hitlock::{
    Angle, Event, Fx, Pose, Query, Rng, Settings, Shape, Sim, Task, Unit, Vec2, fx, vec2,
};

use crate::arena::*;

/// The inside of the room is ±4 by ±3.
const ROOM: [f64; 2] = [4.0, 3.0];

/// Four slabs, or a ring of flush tiles.
fn room(pose: Pose, is_tiled: bool) -> Vec<Unit> {
    let ring = (-5..5).flat_map(|x| (-4..4).map(move |y| (x, y)));
    let ring = ring.filter(|&(x, y)| x == -5 || x == 4 || y == -4 || y == 3);
    let tiles = ring.map(|(x, y)| (point(x, y) + vec2!(0.5, 0.5), vec2!(0.5, 0.5)));
    let sides = [-1, 1].into_iter();
    let slabs = sides
        .flat_map(|side| [(point(5 * side, 0), point(1, 5)), (point(0, 4 * side), point(6, 1))]);
    let boxes: Vec<_> = if is_tiled { tiles.collect() } else { slabs.collect() };
    boxes
        .into_iter()
        .map(|(at, half)| wall(pose.to_world(at), half).with_facing(pose.facing()))
        .collect()
}

fn ball(radius: Fx, from: Pose, velocity: Vec2, range: Fx) -> Task {
    let shape = if radius == Fx::ZERO { Shape::point() } else { Shape::circle(radius).unwrap() };
    let query = Query::overlap(shape).at(from.position()).with_rotation(from.facing());
    Task::new(query)
        .with_velocity(velocity)
        .with_range(range)
        .with_blocked_by(WALL)
        .with_bounces(999)
}

/// A coordinate of the unfolded line, folded back into ±`half`.
fn fold(x: f64, half: f64) -> f64 {
    let phase = (x + half).rem_euclid(4.0 * half);
    if phase < 2.0 * half { phase - half } else { 3.0 * half - phase }
}

fn sim(tolerance: Fx, units: Vec<Unit>) -> Sim {
    arena_of(Settings::new().with_tolerance(tolerance), units)
}

#[test]
fn a_ball_in_a_room_flies_the_unfolded_line() {
    let mut rng = Rng::new(7);
    for case in 0..300 {
        // Whole and half numbers send it straight at seams and corners.
        let is_typed = case % 3 != 0;
        let mut number = |most: i32| match rng.fx(Fx::from_int(-most)..Fx::from_int(most)) {
            value if is_typed => (value + value).round() * fx!(0.5),
            value => value,
        };
        let (from, velocity) = (Vec2::new(number(2), number(2)), Vec2::new(number(5), number(5)));
        if velocity.length() < Fx::ONE {
            continue;
        }
        let radius = [fx!(0), fx!(0.5), fx!(0.3)][case / 3 % 3];
        let tolerance = [Settings::new().tolerance(), Fx::ZERO][case / 9 % 2];
        let degrees =
            if tolerance == Fx::ZERO { [0, 90][case / 18 % 2] } else { rng.int(0..=3) * 17 };
        let pose = Pose::new(vec2!(100.1, -7), Angle::from_degrees((degrees as i32).into()));
        let task = ball(radius, Pose::new(pose.to_world(from), pose.facing()), velocity, fx!(60));
        let (start, way) = (float(from), float(velocity.with_length(fx!(60)).unwrap()));
        let reach = (radius + tolerance).to_f64();
        let expected = [0, 1].map(|axis| fold(start[axis] + way[axis], ROOM[axis] - reach));
        for is_tiled in [false, true] {
            let log = events_of(&mut sim(tolerance, room(pose, is_tiled)), task.clone());
            let end = float(pose.to_local(end_of(&log)));
            let error = (end[0] - expected[0]).hypot(end[1] - expected[1]);
            assert!(
                error < 1e-3,
                "case {case}, tiled {is_tiled}: {end:?} for {expected:?}: {log:#?}"
            );
            assert_eq!(log.last().unwrap().1.reason(), Some("range"), "case {case}");
        }
    }
}

#[test]
fn a_corner_that_is_met_squarely_is_one_bounce() {
    let wedge = |degrees: i32| {
        let side = |sign: i32| {
            let facing = Angle::from_degrees(Fx::from_int(sign * degrees) * fx!(0.5));
            let body = Shape::capsule(Vec2::ZERO, point(-20, 0), Fx::ZERO).unwrap();
            Unit::new(body).unwrap().at(point(9, 0)).with_facing(facing).with_tags(WALL)
        };
        vec![side(-1), side(1)]
    };
    let outer = wall(point(9, 0), point(1, 1)).with_facing(Angle::from_degrees(fx!(45)));
    for walls in [wedge(30), wedge(90), wedge(120), wedge(170), vec![outer]] {
        for radius in [fx!(0), fx!(0.5)] {
            let task = ball(radius, Pose::default(), point(3, 0), fx!(20));
            let log = events_of(&mut sim(Settings::new().tolerance(), walls.clone()), task);
            let (end, kinds) = (end_of(&log), log.iter().map(|(_, event)| event.kind()));
            assert!(kinds.eq(["bounce", "end"]), "{log:?}");
            assert!(end.x < Fx::ZERO && end.y.abs() < fx!(0.001), "{end}");
        }
    }
}

#[test]
fn a_gap_of_its_own_width_sends_a_ball_back() {
    let walls = vec![wall(point(-1, 2), vec2!(0.5, 0.5)), wall(point(1, 2), vec2!(0.5, 5))];
    let task = ball(fx!(0.5), Pose::default(), point(0, 1), fx!(4));
    let log = events_of(&mut sim(Settings::new().tolerance(), walls), task);
    assert!(log.iter().map(|(_, event)| event.kind()).eq(["bounce", "end"]), "{log:?}");
    assert!(end_of(&log).is_within(point(0, -1), fx!(0.01)), "{log:?}");
}

#[test]
fn the_blocker_after_the_last_bounce_stops_it() {
    let task = ball(Fx::ZERO, Pose::default(), point(16, 0), fx!(99)).with_bounces(1);
    let mut sim = arena(room(Pose::default(), false).into_iter().chain([foe(-2, 0)]));
    let expected = [
        "1: bounce t1 u3 at 0.25",
        "1: hit t1 u5 at 0.5624999998",
        "1: end t1 u1 blocked at 0.7499999998",
    ];
    let log = play(&mut sim, &[start(1, task)]);
    assert!(
        log.len() == 3 && log.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{log:?}"
    );
}

#[test]
fn a_trapped_ball_does_bounded_work_and_stays_in() {
    let walls =
        [-1, 1].map(|side| wall(Vec2::new(fx!(0.001).mul_int(side), Fx::ZERO), point(0, 9)));
    let task =
        ball(Fx::ZERO, Pose::default(), vec2!(1000000, 3), fx!(9999999)).with_bounces(u32::MAX);
    let (mut sim, mut events, mut commands) = (arena(walls), Vec::new(), vec![start(1, task)]);
    for _ in 0..20 {
        sim.step(&std::mem::take(&mut commands), &mut events);
        assert!(events.iter().all(|event| matches!(event, Event::Bounce(_))), "{events:?}");
        assert_eq!(events.len(), Task::MAX_BOUNCES_A_TICK as usize);
        assert!(sim.task(1.into()).unwrap().position().unwrap().x.abs() <= fx!(0.001));
    }
}

/// Among pillars and turned boxes no formula gives the way, but its corners are in the events.
#[test]
fn the_length_flown_is_the_range_and_nothing_on_the_way_is_missed() {
    let (mut rng, mut bounces, mut crossed) = (Rng::new(3), 0, 0);
    for _ in 0..60 {
        let mut spot = |most: Fx| Vec2::new(rng.fx(-most..most), rng.fx(-most..most));
        let mut units = room(Pose::default(), true);
        units
            .push(Unit::circle(fx!(0.7)).unwrap().at(point(2, 1) + spot(fx!(0.5))).with_tags(WALL));
        units.push(wall(point(-2, -1), vec2!(0.8, 0.3)).with_facing(spot(Fx::ONE).angle()));
        let foes: Vec<Vec2> = (0..12).map(|_| spot(fx!(3))).collect();
        let first_foe = units.len() as u64 + 1;
        units.extend(foes.iter().map(|&at| Unit::circle(fx!(0.1)).unwrap().at(at)));
        let task = ball(fx!(0.1), Pose::default(), spot(fx!(9)) + point(10, 0), fx!(40));
        let mirror = |unit: &Unit| {
            let at = unit.position();
            unit.clone().at(Vec2::new(at.x, -at.y)).with_facing(-unit.facing())
        };
        let velocity = task.velocity().unwrap();
        let mirrored = task.clone().with_velocity(Vec2::new(velocity.x, -velocity.y));
        let twin = events_of(&mut arena(units.iter().map(mirror)), mirrored);
        let log = events_of(&mut arena(units), task);
        let end = end_of(&log);
        assert_eq!(end_of(&twin), Vec2::new(end.x, -end.y));

        let corners = log.iter().filter(|(_, event)| matches!(event, Event::Bounce(_)));
        let corners = corners.filter_map(|(_, event)| event.contact());
        let corners = corners.map(|contact| contact.point() + contact.normal() * fx!(0.1));
        let way: Vec<_> = [Vec2::ZERO].into_iter().chain(corners).chain([end]).map(float).collect();
        let length: f64 =
            way.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1])).sum();
        assert!((length - 40.0).abs() < 1e-5, "{length}");
        for (id, at) in (first_foe..).zip(foes) {
            let distances =
                way.windows(2).map(|leg| distance_to_segment(float(at), leg[0], leg[1]));
            let is_crossed = distances.fold(f64::MAX, f64::min) < 0.2;
            let hits = log.iter().filter(|(_, event)| event.unit() == Some(id.into())).count();
            assert_eq!(hits, usize::from(is_crossed));
            crossed += hits;
        }
        bounces += way.len() - 2;
    }
    assert!(bounces > 400 && crossed > 100, "{bounces} {crossed}");
}

fn spear(from: i32, to: i32) -> Task {
    let shape = Shape::capsule(point(from, 0), point(to, 0), fx!(0.1)).unwrap();
    let task = Task::new(Query::overlap(shape)).with_velocity(point(2, 0));
    task.with_range(fx!(12)).with_blocked_by(WALL)
}

#[test]
fn a_long_shot_is_on_the_side_of_a_wall_that_its_origin_is_on() {
    let kinds = |wall_x: Fx, task: Task| {
        let units = vec![wall(Vec2::new(wall_x, Fx::ZERO), vec2!(0.1, 10)), foe(9, 0)];
        let log = events_of(&mut sim(Settings::new().tolerance(), units), task);
        log.iter().map(|(_, event)| event.reason().unwrap_or(event.kind())).collect::<Vec<_>>()
    };
    assert_eq!(kinds(fx!(0.7), spear(0, 2)), ["blocked"]);
    assert_eq!(kinds(fx!(-0.7), spear(-2, 0)), ["hit", "range"]);
    assert_eq!(kinds(fx!(5), spear(-2, 0).with_bounces(5)), ["bounce", "range"]);
}

#[test]
fn a_spinning_spear_stays_in_a_room_with_thin_walls() {
    let sides = [-1, 1].into_iter().flat_map(|side| {
        [wall(point(4 * side, 0), vec2!(0.05, 5)), wall(point(0, 3 * side), vec2!(5, 0.05))]
    });
    for degrees in (7..360).step_by(30) {
        let task = spear(0, 1).with_spin(fx!(90)).with_bounces(99).with_range(fx!(40));
        let query = task.query().clone().with_rotation(Angle::from_degrees(degrees.into()));
        let mut sim = sim(Settings::new().tolerance(), sides.clone().collect());
        let end = end_of(&events_of(&mut sim, task.with_query(query)));
        assert!(end.x.abs() < fx!(4) && end.y.abs() < fx!(3), "{degrees}: {end}");
    }
}

#[test]
fn an_aura_that_meets_a_unit_again_after_a_bounce_counts_it_once() {
    let aura = Task::new(Query::overlap(Shape::point()).with_limit(2)).with_aura(true);
    let aura = aura.with_velocity(point(16, 0)).with_range(fx!(99));
    let mut sim = arena([foe(3, 0), foe(-3, 0), foe(-5, 0), wall(point(6, 0), point(1, 9))]);
    assert_eq!(
        step(&mut sim, &[start(1, aura.with_blocked_by(WALL).with_bounces(1))]),
        ["enter t1 u1 at 0.125", "bounce t1 u4 at 0.3125", "enter t1 u2 at 0.7499999998"]
    );
}
