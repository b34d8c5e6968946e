//! A wall that moves pushes the units in its way, and never into another wall.

use hitlock::{Command, Fx, Sim, Stops, Tags, Unit, UnitChange, Vec2, fx, vec2};
use test_support::dice::cases;
use test_support::walls::{DEEP, check_motion, least_gap};

use crate::maps::*;

fn piston(speed: Fx) -> Unit {
    slab(vec2!(0.25, 3), Vec2::ZERO).with_velocity(Vec2::new(speed, Fx::ZERO))
}

#[test]
fn it_takes_a_unit_along_at_any_speed() {
    for speed in [fx!(0.0001), fx!(0.1), fx!(4), fx!(100000)] {
        for unit in
            [hero(vec2!(0.75, 1)), hero(vec2!(0.75, 1)).with_mass(fx!(1000)).with_holds(true)]
        {
            let mut sim = Sim::new(world_of([&piston(speed), &unit]));
            for tick in 1..=20 {
                assert_eq!(step(&mut sim, &[]), []);
                assert_eq!(positions(sim.world())[1], Vec2::new(fx!(0.75) + speed * tick, Fx::ONE));
            }
        }
    }
}

#[test]
fn a_unit_keeps_its_own_motion_along_the_wall_and_its_course_names_that() {
    let unit = hero(vec2!(2, 0)).with_velocity(vec2!(-0.5, 0.25));
    let mut sim = Sim::new(world_of([&piston(Fx::ZERO), &unit]));
    let commands = [Command::move_to(id(0), vec2!(4, 0))];
    let course = sim.preview(&commands).course(id(1)).unwrap();
    let [meeting] = course.meetings() else { panic!("{course:?}") };
    assert_eq!((meeting.unit(), meeting.contact().normal()), (id(0), Vec2::X));
    step(&mut sim, &commands);
    assert_eq!(
        (positions(sim.world())[1], course.motion()),
        (vec2!(4.75, 0.25), vec2!(2.75, 0.25))
    );
}

#[test]
fn it_passes_ghosts_corpses_and_other_walls() {
    let units = [hero(vec2!(2, 0))].map(|unit| {
        [
            unit.clone().with_through_walls(Tags::ALL),
            unit.clone().with_alive(false),
            unit.with_wall(Stops::ALL),
        ]
    });
    for unit in units.as_flattened() {
        let mut sim = Sim::new(world_of([&piston(fx!(2)), unit]));
        assert_eq!(step(&mut sim, &[]), []);
        assert_eq!(positions(sim.world()), [vec2!(2, 0); 2]);
    }
}

#[test]
fn a_slanted_wall_turns_a_pushed_unit_aside() {
    let ramp = slab(vec2!(9, 0.5), vec2!(4, 0)).with_facing(degrees(45));
    let mut sim = Sim::new(world_of([&piston(fx!(0.25)), &hero(vec2!(1, -1)), &ramp]));
    for _ in 0..12 {
        assert_eq!(step(&mut sim, &[]), []);
    }
    assert!(positions(sim.world())[1].distance(vec2!(3.75, 1.16421356)) < fx!(0.000001));
}

#[test]
fn a_unit_without_room_is_crushed_and_passed_over() {
    let anvil = slab(vec2!(0.25, 3), vec2!(3, 0));
    let mut sim = Sim::new(world_of([&piston(fx!(0.1)), &hero(vec2!(1, 0)), &anvil]));
    let ticks: Vec<_> = (1..=40).filter(|_| crushed(&step(&mut sim, &[])) == [1]).collect();
    // In tick 15 it just fits, and with tick 30 the piston has left it.
    assert_eq!(ticks, (16..=30).collect::<Vec<_>>());
    assert!(positions(sim.world())[1].distance(vec2!(2.25, 0)) < fx!(0.000001));
}

#[test]
fn a_crushed_unit_is_put_in_the_nearest_room_once_the_wall_stands() {
    let anvil = slab(vec2!(0.25, 3), vec2!(3, 0));
    let mut sim = Sim::new(world_of([&piston(fx!(0.5)), &hero(vec2!(2.25, 0)), &anvil]));
    run(&mut sim, 4);
    assert_eq!(crushed(&step(&mut sim, &[])), [1]);
    assert_eq!(
        step(&mut sim, &[Command::set(id(0), UnitChange::new().with_velocity(Vec2::ZERO))]),
        []
    );
    assert_eq!(positions(sim.world())[1], vec2!(1.75, 0));
}

#[test]
fn a_unit_that_is_spawned_in_a_moving_wall_is_not_crushed() {
    let mut sim = Sim::new(world_of([&piston(fx!(1))]));
    run(&mut sim, 2);
    assert_eq!(step(&mut sim, &[Command::spawn(id(1), hero(vec2!(2.125, 0)))]), []);
    assert_eq!(positions(sim.world())[1], vec2!(3.75, 0));
}

/// Each wall is judged in its own frame, where it stands still.
#[test]
fn no_unit_that_is_not_crushed_gets_into_a_wall_or_through_one() {
    let [pushes, crushes] = [(); 2].map(|()| std::cell::Cell::new(0));
    cases(1500, |dice| {
        let (centre, speed) = (site(dice, 5000), dice.pick(&[24, 30, 32, 34, 40]));
        let mut walls = rubble(dice, centre, 32, 12);
        for (number, wall) in walls.iter_mut().enumerate() {
            let velocity = if number < 6 { dice.vector(speed) } else { Vec2::ZERO };
            *wall =
                wall.clone().with_tags(Tags::NONE).with_wall(Stops::UNITS).with_velocity(velocity);
        }
        let unit = any_walker(dice).with_blocked_by(Tags::NONE).at(centre + dice.vector(34));
        if least_gap(&unit, unit.position(), &walls) < DEEP {
            return;
        }
        let velocity = dice.pick(&[Vec2::ZERO, vec2!(0.1, -0.3)]);
        let mut sim = Sim::new(world_of([&unit.with_velocity(velocity)].into_iter().chain(&walls)));
        for _ in 0..6 {
            let before: Vec<_> = sim.world().units().map(|(_, unit)| unit).collect();
            let is_crushed = !crushed(&step(&mut sim, &[])).is_empty();
            let end = positions(sim.world())[0];
            for wall in
                before[1..].iter().filter(|wall| !is_crushed || wall.velocity() == Vec2::ZERO)
            {
                check_motion(&before[0], end - wall.velocity(), std::slice::from_ref(wall));
            }
            if is_crushed {
                return crushes.set(crushes.get() + 1);
            }
            pushes.set(
                pushes.get() + usize::from(velocity == Vec2::ZERO && end != before[0].position()),
            );
        }
    });
    assert!(pushes.get() > 100 && crushes.get() > 10, "{pushes:?} {crushes:?}");
}
