//! The options of tasks, on values worked out by hand.

use hitlock::{
    Angle, Blockers, Command, Event, Filter, Fx, OnLost, Query, Shape, Targets, Task, Unit, UnitId,
    Vec2, fx, vec2,
};

use crate::arena::*;

fn own(task: Task) -> Task {
    task.cast_by(UnitId::new(1))
}

/// Where a projectile is after each of so many ticks.
fn track(task: Task, ticks: usize) -> Vec<Vec2> {
    let (mut sim, mut commands) = (arena([]), vec![start(1, task)]);
    let position = |_| {
        step(&mut sim, &std::mem::take(&mut commands));
        sim.task(1.into()).unwrap().position().unwrap()
    };
    (0..ticks).map(position).collect()
}

#[test]
fn speed_changes_before_each_tick_after_the_first() {
    let along = |xs: [i32; 4]| xs.map(|x| point(x, 0));
    let rocket = shot(1, 99).with_acceleration(fx!(1));
    assert_eq!(track(rocket.clone(), 4), along([1, 3, 6, 10]));
    assert_eq!(track(rocket.with_max_speed(fx!(2)), 4), along([1, 3, 5, 7]));
    assert_eq!(track(shot(0, 99).with_acceleration(fx!(2)), 4), along([0, 2, 6, 12]));
    let puck = shot(5, 99).with_acceleration(fx!(-3)).with_duration_ticks(9);
    assert_eq!(track(puck, 4), along([5, 7, 7, 7]));
}

#[test]
fn a_curve_turns_before_each_tick_after_the_first() {
    let square = [point(2, 0), point(2, -2), point(0, -2), point(0, 0)];
    assert_eq!(track(shot(2, 99).with_curve(fx!(-90)), 4), square);
}

#[test]
fn a_lost_shot_does_as_it_is_told() {
    let losses = [set(1, |unit| unit.with_alive(false)), Command::despawn(1.into())];
    for (on_lost, end) in [
        (OnLost::End, "2: end t1 target_lost at 0 (0, 4)"),
        (OnLost::FlyOn, "5: end t1 range (0, 20)"),
        (OnLost::LastPosition, "3: end t1 arrived at 0.5 (0, 10)"),
    ] {
        for (loss, target_only) in losses.iter().flat_map(|loss| [(loss, false), (loss, true)]) {
            let task = shot(4, 20).with_homing(1.into()).with_target_only(target_only);
            let mut sim = arena([foe(0, 10)]);
            step(&mut sim, &[start(1, task.with_on_lost(on_lost))]);
            assert_eq!(play(&mut sim, std::slice::from_ref(loss)), [end]);
        }
    }
    // A target that it has hit is not lost.
    let piercing = shot(4, 8).with_homing(1.into()).with_on_lost(OnLost::End);
    let log = play(&mut arena([foe(3, 0)]), &[start(1, piercing)]);
    assert_eq!(log, ["1: hit t1 u1 at 0.5", "2: end t1 range (8, 0)"]);
}

#[test]
fn a_boomerang_hits_each_unit_twice_and_comes_back_through_walls() {
    for task in [shot(4, 10), shot(4, 10).with_group(1), shot(4, 99).with_blocked_by(WALL)] {
        let mut sim = arena([Unit::point(), foe(4, 0), wall(point(11, 0), point(1, 9))]);
        let log = play(&mut sim, &[start(1, own(task.with_returns(true)))]);
        assert_eq!(
            log,
            ["1: hit t1 u2 at 0.75", "5: hit t1 u2 at 0.25", "6: end t1 arrived at 0.5 (0, 0)"]
        );
    }
    let mut sim = arena([Unit::point(), wall(point(0, 4), point(9, 1))]);
    step(&mut sim, &[start(1, own(shot(4, 4).with_returns(true).with_blocked_by(WALL)))]);
    let mut orphaned = sim.clone();
    let log = play(&mut sim, &[set(1, |unit| unit.at(point(4, 10)))]);
    assert_eq!(log, ["4: end t1 arrived at 0.5 (4, 10)"]);
    assert_eq!(
        play(&mut orphaned, &[Command::despawn(1.into())]),
        ["2: end t1 caster_missing at 0 (4, 0)"]
    );
}

#[test]
fn a_pulse_hits_everyone_again_but_for_an_interval() {
    let ticks = |task: Task| -> Vec<u64> {
        let log = events_of(&mut arena([foe(0, 0)]), task.with_duration_ticks(10));
        log.iter().filter(|(_, event)| event.kind() == "hit").map(|&(tick, _)| tick).collect()
    };
    let quake = Task::new(circle(3)).with_pulse_ticks(3);
    assert_eq!(ticks(quake.clone()), [1, 4, 7, 10]);
    assert_eq!(ticks(quake.clone().with_group(1).with_delay_ticks(1)), [2, 5, 8, 11]);
    assert_eq!(ticks(quake.with_interval_ticks(4)), [1, 7]);
}

#[test]
fn a_unit_shields_those_behind_it_once_from_each_arrow() {
    let arrow = |hits| shot(1, 12).with_group(1).with_shielding(true).with_max_hits(hits);
    let mut sim = arena([foe(3, 0), foe(8, 0)]);
    let commands = [start(1, arrow(1)), start(2, arrow(1)), start(3, arrow(2))];
    let expected = [
        "2: hit t1 u1",
        "2: end t1 max_hits (2, 0)",
        "2: end t2 max_hits (2, 0)",
        "7: hit t3 u2",
        "7: end t3 max_hits (7, 0)",
    ];
    assert_eq!(play(&mut sim, &commands), expected);
}

#[test]
fn blockers_go_by_the_side_of_the_shot() {
    for (blockers, stopped_at) in
        [(Blockers::All, 2), (Blockers::Enemies, 5), (Blockers::Allies, 2)]
    {
        let walls =
            [wall(point(3, 0), point(1, 1)), wall(point(6, 0), point(1, 1)).with_faction(RED)];
        let mut sim = arena([Unit::point()].into_iter().chain(walls));
        let log =
            events_of(&mut sim, own(shot(1, 9).with_blocked_by(WALL).with_blockers(blockers)));
        assert_eq!((log.len(), end_of(&log)), (1, point(stopped_at, 0)));
    }
}

#[test]
fn steering_is_in_the_axes_of_the_world() {
    let caster = Unit::point().with_facing(Angle::from_degrees(fx!(90)));
    let steer = |velocity, homing| Command::steer(1.into(), velocity, homing);
    let mut sim = arena([caster, foe(-3, -9)]);
    step(
        &mut sim,
        &[start(1, own(shot(1, 99).with_delay_ticks(1))), steer(Some(point(-3, 0)), None)],
    );
    step(&mut sim, &[]);
    let state = sim.task(1.into()).unwrap();
    assert_eq!((state.position(), state.velocity()), (Some(point(-3, 0)), Some(point(-3, 0))));
    // The id means the unit that has it when the command is given.
    let again = [Command::despawn(2.into()), Command::spawn(2.into(), foe(-3, -5))];
    let commands = [&again[..], &[steer(Some(point(8, 0)), Some(2.into()))]].concat();
    assert_eq!(step(&mut sim, &commands), ["hit t1 u2 at 0.5"]);
    let bad = [
        steer(None, None),
        steer(None, Some(9.into())),
        start(2, Task::new(circle(1)).with_delay_ticks(1)),
    ];
    let commands = [&bad[..], &[Command::steer(2.into(), Some(Vec2::X), None)]].concat();
    let refusals =
        ["refused t1 bad_value at 0", "refused t1 unknown_id at 0", "refused t2 bad_value at 0"];
    assert_eq!(step(&mut sim, &commands), refusals);
}

#[test]
fn aiming_at_a_point_ignores_the_facing() {
    let caster = Unit::point().at(point(1, 1)).with_facing(Angle::from_degrees(fx!(37)));
    let log = events_of(&mut arena([caster]), own(shot(2, 5)).aimed_at(point(1, -9)));
    assert_eq!(end_of(&log), point(1, -4));
}

#[test]
fn a_burst_kills_before_a_later_shot_arrives() {
    let mut sim = arena([foe(2, 0), foe(4, 3), foe(9, 3)]);
    let arrow = shot(16, 16).with_max_hits(1);
    let arrow = arrow.clone().with_query(arrow.query().clone().at(point(0, 3)));
    let commands = [start(1, arrow), start(2, shot(16, 16).with_max_hits(1).with_burst(circle(4)))];
    let log = step_with(&mut sim, &commands, |strike, _| match strike.is_burst() {
        true => hitlock::Decision::Kill,
        false => hitlock::Decision::Accept,
    });
    let burst = ["hit t2 u1 at 0.0625", "hit t2 u1 at 0.0625", "hit t2 u2 at 0.0625"];
    assert_eq!(log[..3], burst);
    assert_eq!(
        log[3..],
        ["end t2 max_hits at 0.0625 (1, 0)", "hit t1 u3 at 0.5", "end t1 max_hits at 0.5 (8, 3)"]
    );
}

#[test]
fn a_burst_goes_off_for_its_four_reasons_alone() {
    let units = || [Unit::point(), foe(7, 3), wall(point(8, 0), point(1, 1)), foe(14, 0)];
    let bursts = |task: Task| {
        let log =
            events_of(&mut arena(units()), own(task).with_burst(circle(20).with_occluded_by(WALL)));
        let hits = log.into_iter().filter_map(|(_, event)| match event {
            Event::Hit(hit) => Some((hit.unit().get(), hit.edge_distance()?, hit.time())),
            _ => None,
        });
        hits.collect::<Vec<_>>()
    };
    assert_eq!(bursts(shot(4, 3)), [(2, fx!(4), fx!(0.75))]);
    assert_eq!(bursts(shot(4, 9).with_duration_ticks(1)), []);
    let blocked = shot(4, 9).with_blocked_by(WALL);
    let from_below = blocked.clone().with_query(blocked.query().clone().with_offset(vec2!(0, 1)));
    assert_eq!(bursts(from_below), [(2, fx!(1), fx!(0.75))]);
    let mine = Task::new(circle(9).at(point(3, 0))).with_max_hits(1);
    assert_eq!(bursts(mine), [(2, fx!(4), fx!(1))]);
}

#[test]
fn an_offset_orbits_its_caster() {
    let axe = Query::overlap(Shape::circle(fx!(0.1)).unwrap()).with_offset(point(5, 0));
    let mut sim = arena([Unit::point(), foe(0, 5), foe(-5, 0), foe(0, 0)]);
    step(&mut sim, &[start(1, own(Task::new(axe).with_spin(fx!(45)).with_duration_ticks(9)))]);
    assert!(step(&mut sim, &[])[0].starts_with("hit t1 u2 at 0.71"));
    assert_eq!(sim.task_shape(1.into()).unwrap().pose().position(), point(0, 5));
    let log = play(&mut sim, &[]);
    assert!(log.len() == 2 && log[0].starts_with("4: hit t1 u3 at 0.71"), "{log:?}");
}

#[test]
fn walls_hide_units_from_auras_and_chains_before_the_limit() {
    let units = || [foe(2, 0), wall(point(2, 2), vec2!(1, 0.1)), foe(2, 4), foe(2, -6)];
    let enemies = Filter::new().with_excluded_tags(WALL);
    let chain = shot(9, 99).with_chain(1, fx!(9));
    let seeing = chain.query().clone().with_occluded_by(WALL).with_filter(enemies.clone());
    let log = events_of(&mut arena(units()), chain.with_query(seeing));
    assert_eq!(log[1].1.unit(), Some(4.into()));
    let filter = enemies.with_excluded_units([1.into()]);
    let aura = circle(9).at(point(2, 0)).with_filter(filter).with_occluded_by(WALL).with_limit(1);
    let log = play(
        &mut arena(units()),
        &[start(1, Task::new(aura).with_aura(true).with_duration_ticks(1))],
    );
    assert_eq!(log[0], "1: enter t1 u4");
}

#[test]
fn options_that_mean_nothing_together_are_refused_by_name() {
    let (still, bolt) = (Task::new(circle(1)), own(shot(2, 9)));
    let walled = bolt.clone().with_blocked_by(WALL);
    let cases = [
        ("bounces", still.clone().with_bounces(1)),
        ("bounces", walled.clone().with_bounces(1).with_swept(false)),
        ("blockers", still.clone().with_blockers(Blockers::Enemies)),
        ("blockers", shot(1, 1).with_blocked_by(WALL).with_blockers(Blockers::Allies)),
        ("returns", shot(1, 1).with_returns(true)),
        ("returns", bolt.clone().with_returns(true).with_chain(1, Fx::ONE)),
        ("on_lost", bolt.clone().with_on_lost(OnLost::End)),
        ("acceleration", bolt.clone().with_acceleration(-Fx::ONE)),
        ("acceleration", still.clone().with_acceleration(Fx::ONE)),
        ("max_speed", bolt.clone().with_max_speed(fx!(5))),
        ("max_speed", bolt.clone().with_acceleration(Fx::ONE).with_max_speed(Fx::ONE)),
        ("curve", bolt.clone().with_curve(fx!(181))),
        ("spin", still.clone().with_spin(fx!(-360.5))),
        ("spin", still.clone().with_spin(Fx::MIN)),
        ("pulse", still.clone().with_pulse_ticks(0)),
        ("pulse", still.clone().with_pulse_ticks(2).with_aura(true)),
        ("shielding", bolt.clone().with_shielding(true).with_group(1)),
        ("burst", still.clone().with_burst(circle(1))),
        ("burst", bolt.clone().with_burst(Query::nearest(Fx::ONE))),
        ("burst", bolt.clone().with_burst(circle(1).at(Vec2::X))),
        ("occluded_by", bolt.clone().with_query(circle(1).with_occluded_by(WALL))),
        ("min_depth", bolt.with_query(circle(1).with_min_depth(Fx::ONE))),
    ];
    for (key, task) in cases {
        assert_eq!(task.check().unwrap_err().what(), key);
        assert_eq!(step(&mut arena([foe(0, 0)]), &[start(1, task)]), ["refused t1 bad_value at 0"]);
    }
}

#[test]
fn a_burst_keeps_the_faction_of_a_caster_that_is_gone() {
    for targets in [Targets::Enemies, Targets::Others] {
        let burst = circle(3).with_filter(Filter::new().with_targets(targets));
        let mut sim = arena([Unit::point(), foe(6, 2)]);
        step(&mut sim, &[start(1, own(shot(2, 6).with_burst(burst)))]);
        let log = play(&mut sim, &[Command::despawn(1.into())]);
        assert!(log[0].starts_with("3: hit t1 u2"), "{log:?}");
    }
}

#[test]
fn a_shot_is_not_steered_to_a_halt_from_which_it_cannot_end() {
    let (mut sim, mut events) = (arena([]), Vec::new());
    step(&mut sim, &[start(1, shot(2, 60)), start(2, shot(2, 60).with_duration_ticks(9))]);
    sim.step(&[1, 2].map(|id| Command::steer(id.into(), Some(point(0, 0)), None)), &mut events);
    assert!(matches!(events[..], [Event::Refused { command: 0, .. }]), "{events:?}");
    assert!(sim.tasks().map(|state| state.position()).eq([4, 2].map(|x| Some(point(x, 0)))));
}
