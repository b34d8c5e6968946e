//! Each named difference of the tick: what the default rules do, beside what rules 1 still do.

use hitlock::{
    Angle, Command, Event, Faction, Filter, Fx, Query, Rng, Rules, Settings, Shape, Sim, Space,
    Task, Unit, UnitId, Vec2, fx, vec2,
};

use crate::arena::*;

fn arena_1(units: impl IntoIterator<Item = Unit>) -> Sim {
    arena_of(Settings::new().with_rules(Rules::V1).with_tolerance(Fx::ZERO), units)
}

fn by(caster: u64, task: Task) -> Task {
    task.cast_by(UnitId::new(caster))
}

#[test]
fn a_shot_loses_a_target_that_its_filter_rejects() {
    let locked = by(1, shot(2, 12).with_homing(2.into()).with_target_only(true));
    let hidden = locked.query().clone().with_filter(Filter::new().with_excluded_tags(WALL));
    let changes = [
        set(2, |unit| unit.with_invulnerable(true)),
        set(2, |unit| unit.with_tags(WALL)),
        set(2, |unit| unit.with_faction(Faction::new(0))),
    ];
    for change in changes {
        let commands = [start(1, locked.clone().with_query(hidden.clone())), change];
        let units = || [Unit::point(), foe(9, 0)];
        assert_eq!(play(&mut arena(units()), &commands), ["1: end t1 target_lost at 0 (0, 0)"]);
        assert!(play(&mut arena_1(units()), &commands)[0].starts_with("6: end t1 range"));
    }
    // Any other homing shot may steer by a unit that it cannot hit.
    let mut sim = arena([Unit::point(), foe(0, 9).with_invulnerable(true)]);
    let guided = by(1, shot(2, 4).with_homing(2.into()));
    assert_eq!(play(&mut sim, &[start(1, guided)]), ["2: end t1 range (0, 4)"]);
}

#[test]
fn a_chain_takes_another_target_at_no_cost() {
    for loss in [set(2, |unit| unit.with_alive(false)), Command::despawn(2.into())] {
        let units = || [foe(3, 0), foe(9, 0), foe(4, 8), foe(20, 0)];
        let mut logs = [arena_1(units()), arena(units())].map(|mut sim| {
            step(&mut sim, &[start(1, shot(2, 99).with_chain(1, fx!(8)))]);
            step(&mut sim, &[]);
            play(&mut sim, std::slice::from_ref(&loss))
        });
        assert_eq!(logs[0], ["3: end t1 target_lost at 0 (4, 0)"]);
        logs[1].iter_mut().for_each(|line| line.truncate(19));
        assert_eq!(logs[1], ["6: hit t1 u3 at 0.5", "6: end t1 chain_end"]);
    }
}

#[test]
fn a_shot_that_turns_slowly_hits_every_still_target() {
    let (mut rng, mut orbits) = (Rng::new(1), 0);
    for _ in 0..400 {
        let (speed, rate) = (rng.int(1..=4) as i32, rng.int(3..=120) as i32);
        let at = Vec2::new(rng.fx(fx!(-9)..fx!(9)), rng.fx(fx!(-9)..fx!(9)));
        let at = if rng.chance(fx!(0.5)) { Vec2::new(at.x.round(), at.y.round()) } else { at };
        let range = speed * (30 + 1080 / rate);
        let task = shot(speed, range).with_homing(1.into()).with_turn_rate(rate.into());
        let [old, new] = [Rules::V1, Rules::LATEST].map(|rules| {
            let mut sim = arena_of(Settings::new().with_rules(rules), [Unit::point().at(at)]);
            matches!(events_of(&mut sim, task.clone().with_target_only(true))[0].1, Event::Hit(_))
        });
        assert!(new, "{at} at speed {speed} and {rate}° a tick");
        orbits += u32::from(!old);
    }
    assert!(orbits > 40, "{orbits}");
}

#[test]
fn a_caster_never_blocks_its_own_shot() {
    let units = || [wall(Vec2::ZERO, point(1, 1)), foe(4, 0)];
    let commands = [start(1, by(1, shot(4, 4).with_blocked_by(WALL)))];
    assert_eq!(play(&mut arena_1(units()), &commands), ["1: end t1 u1 blocked at 0 (0, 0)"]);
    assert_eq!(
        play(&mut arena(units()), &commands),
        ["1: hit t1 u2 at 0.75", "1: end t1 range (4, 0)"]
    );
}

#[test]
fn a_wall_that_a_shot_starts_on_blocks_only_if_it_moves_in() {
    let tiles = || (-6..6).map(|y| wall(vec2!(-1, 0.5) + point(0, y), vec2!(0.5, 0.5)));
    for is_swept in [true, false] {
        let ball = Task::new(Query::overlap(Shape::circle(fx!(0.6)).unwrap()));
        let ball = ball.with_range(fx!(4)).with_blocked_by(WALL).with_swept(is_swept);
        for (velocity, passes) in [
            (vec2!(0.05, 0), true),
            (vec2!(0, 0.7), true),
            (vec2!(0.1, -1), true),
            (vec2!(-0.1, 1), false),
        ] {
            let task = ball.clone().with_velocity(velocity);
            let reason = |mut sim| events_of(&mut sim, task.clone())[0].1.reason();
            assert_eq!(reason(arena_1(tiles())), Some("blocked"));
            assert_eq!(
                reason(arena(tiles())),
                Some(if passes { "range" } else { "blocked" }),
                "{velocity}"
            );
        }
    }
}

#[test]
fn a_handler_may_let_a_shot_through_a_wall() {
    let units = || [wall(point(3, 0), point(1, 1))];
    let commands = [start(1, shot(8, 8).with_blocked_by(WALL))];
    let logs = [arena_1(units()), arena(units())]
        .map(|mut sim| step_in_context(&mut sim, &commands, |_| hitlock::Decision::Decline));
    assert_eq!(logs, [["end t1 u1 blocked at 0.25 (2, 0)"], ["end t1 range (8, 0)"]]);
}

#[test]
fn a_shot_from_inside_a_wall_or_its_seam_is_blocked() {
    let tiles = || [wall(point(0, 1), point(3, 1)), wall(point(0, -1), point(3, 1))];
    for (x, y, is_blocked) in
        [(2, 1, true), (2, 0, true), (-3, 0, true), (3, 0, false), (3, 1, false)]
    {
        let task = shot(9, 9).with_blocked_by(WALL);
        let task = task.clone().with_query(task.query().clone().at(point(x, y)));
        let log = events_of(&mut arena(tiles()), task);
        assert_eq!(log[0].1.reason() == Some("blocked"), is_blocked, "from ({x}, {y})");
    }
}

#[test]
fn a_wall_between_the_caster_and_the_muzzle_blocks() {
    let units = || {
        [Unit::point(), wall(point(1, 0), point(0, 5)), foe(2, 0), wall(vec2!(1.5, 0), point(0, 5))]
    };
    let task = by(1, shot(1, 1).with_blocked_by(WALL));
    let query = task.query().clone().with_offset(point(2, 0));
    let commands = [start(1, task.clone().with_query(query.clone()))];
    assert_eq!(play(&mut arena_1(units()), &commands)[0], "1: hit t1 u3 at 0");
    // It stops 2^-20 short of a wall of no thickness, whatever the tolerance.
    assert_eq!(
        play(&mut arena(units()), &commands),
        ["1: end t1 u2 blocked at 0 (0.9999990463, 0)"]
    );
    let anywhere = [start(1, task.with_query(query.with_space(Space::World)))];
    assert_eq!(play(&mut arena(units()), &anywhere)[0], "1: hit t1 u3 at 0");
}

#[test]
fn a_swept_task_covers_the_ground_that_it_grows_over() {
    let ring = Shape::ring_sector(fx!(1), fx!(360), fx!(0.999)).unwrap();
    let shapes = [ring, Shape::circle(fx!(1)).unwrap(), Shape::rect(point(1, 1)).unwrap()];
    for (shape, distance) in shapes.iter().flat_map(|shape| (2..40).map(move |x| (shape, x))) {
        let task = Task::new(Query::overlap(shape.clone())).with_swept(true).with_growth(fx!(20));
        let unit = Unit::point().at(point(0, distance));
        let (tick, hit) = &events_of(&mut arena([unit]), task.with_duration_ticks(3))[0];
        let reached = 1.0 + 20.0 * (*tick as f64 - 2.0 + hit.time().to_f64());
        assert!(matches!(hit, Event::Hit(_)), "{shape:?} jumped over {distance}");
        assert!((0.0..=20.0 / 4096.0).contains(&(f64::from(distance) - reached)), "{reached}");
    }
    let nova = Task::new(circle(1)).with_swept(true).with_growth(fx!(8)).with_duration_ticks(2);
    assert_eq!(play(&mut arena_1([foe(6, 0)]), &[start(1, nova)])[0], "2: hit t1 u1 at 0");
}

#[test]
fn a_task_in_world_space_outlives_its_caster() {
    let units = || {
        [
            Unit::point().with_facing(Angle::from_degrees(fx!(90))),
            foe(9, 0),
            Unit::point().at(point(9, 1)),
        ]
    };
    let shell = by(1, Task::new(circle(2).at(point(9, 0))).with_delay_ticks(2));
    let bolt =
        shot(9, 9).with_query(circle(1).cast_by(1.into()).at(point(0, 0))).with_delay_ticks(2);
    for task in [shell, bolt] {
        // The id goes to an enemy, which is not the caster.
        let commands =
            [start(1, task), Command::despawn(1.into()), Command::spawn(1.into(), foe(99, 0))];
        assert_eq!(play(&mut arena_1(units()), &commands), ["3: end t1 caster_missing at 0"]);
        let log = play(&mut arena(units()), &commands);
        assert!(log.len() == 2 && log[0].starts_with("3: hit t1 u2"), "{log:?}");
    }
    let aura = by(1, Task::new(circle(2)).with_delay_ticks(1));
    let log = play(&mut arena(units()), &[start(1, aura), Command::despawn(1.into())]);
    assert_eq!(log, ["2: end t1 caster_missing at 0"]);
}
