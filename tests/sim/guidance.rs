//! Projectiles that home and chain.

use hitlock::{Command, Fx, Query, Rng, Shape, Sim, Task, Unit, Vec2, World, fx};

use crate::arena::{NOTHING, arena, foe, play, set, shot, start, step};

#[test]
fn homing_always_lands_on_a_fast_point() {
    let mut rng = Rng::new(1);
    for round in 0..200 {
        let speed = [fx!(1), fx!(30), fx!(200), fx!(6000)][round % 4];
        let mut vector = |most: Fx| Vec2::new(rng.fx(-most..most), rng.fx(-most..most));
        let mut world = World::new();
        world.insert(1.into(), Unit::point().at(vector(speed * fx!(5)))).unwrap();
        let missile = Task::new(Query::overlap(Shape::point()))
            .with_velocity(vector(speed).with_length(speed).unwrap())
            .with_duration_ticks(100)
            .with_homing(1.into())
            .with_target_only(true);
        let (mut sim, mut commands, mut events) =
            (Sim::new(world), vec![start(1, missile)], vec![]);
        let mut velocity = Vec2::ZERO;
        while events.is_empty() {
            // Every other target swerves at each tick.
            if sim.tick() == 0 || round % 8 < 4 {
                velocity = vector(speed).with_length(speed * fx!(0.9)).unwrap();
            }
            commands.push(set(1, |it| it.with_velocity(velocity)));
            events = step(&mut sim, &std::mem::take(&mut commands));
        }
        assert!(events[0].starts_with("hit t1 u1"), "round {round}: {events:?}");
        assert!(events[1].starts_with("end t1 arrived"), "round {round}: {events:?}");
    }
}

#[test]
fn a_missile_for_one_unit_passes_through_the_others() {
    let missile = shot(4, 40).with_homing(2.into());
    let units = [foe(0, 3), foe(0, 7)];
    assert_eq!(
        play(&mut arena(units.clone()), &[start(1, missile.clone().with_target_only(true))]),
        ["2: hit t1 u2 at 0.5", "2: end t1 arrived at 0.5 (0, 6)"]
    );
    assert_eq!(
        play(&mut arena(units), &[start(1, missile)]),
        ["1: hit t1 u1 at 0.5", "2: hit t1 u2 at 0.5", "10: end t1 range (0, 40)"]
    );
}

#[test]
fn a_lost_target_ends_it_or_lets_it_fly_straight() {
    let (mut sim, missile) = (arena([foe(0, 50)]), shot(4, 12).with_homing(1.into()));
    let both = [start(1, missile.clone().with_target_only(true)), start(2, missile)];
    assert_eq!(step(&mut sim, &both), NOTHING);
    assert_eq!(
        play(&mut sim, &[Command::despawn(1.into()), Command::spawn(1.into(), foe(50, 0))]),
        ["2: end t1 target_lost at 0 (0, 4)", "3: end t2 range (0, 12)"]
    );
}

#[test]
fn it_turns_no_faster_than_its_rate() {
    let mut sim = arena([foe(-1000, -100)]);
    let mut commands = vec![start(1, shot(1, 99).with_homing(1.into()).with_turn_rate(fx!(30)))];
    for degrees in [-30, -60, -90, -120, -150] {
        step(&mut sim, &std::mem::take(&mut commands));
        assert_eq!(sim.task_shape(1.into()).unwrap().pose().facing().degrees(), degrees.into());
    }
}

#[test]
fn a_chain_jumps_to_the_nearest_unit_not_yet_hit() {
    let units = [foe(5, 0), foe(4, -9), foe(4, 5), foe(4, 13), foe(4, 30)];
    let first = ["1: hit t1 u1 at 0.5", "2: hit t1 u3 at 0.5"];
    let chain =
        |jumps| play(&mut arena(units.clone()), &[start(1, shot(8, 99).with_chain(jumps, fx!(9)))]);
    assert_eq!(chain(1), [&first[..], &["2: end t1 chain_end at 0.5 (4, 4)"]].concat());
    assert_eq!(chain(9), [&first[..], &["3: hit t1 u4", "3: end t1 chain_end (4, 12)"]].concat());
}

#[test]
fn a_chain_with_an_interval_bounces_between_two() {
    let orb = shot(8, 99).with_chain(3, fx!(20)).with_interval_ticks(1);
    assert_eq!(
        play(&mut arena([foe(3, 0), foe(-3, 0)]), &[start(1, orb)]),
        [
            "1: hit t1 u1 at 0.25",
            "2: hit t1 u2 at 0.5",
            "3: hit t1 u1 at 0.5",
            "4: hit t1 u2 at 0.5",
            "4: end t1 chain_end at 0.5 (-2, 0)"
        ]
    );
}
