//! Slides, knockbacks, room and crowds, against the tests' big-integer oracle.
#![no_main]

use hitlock::{Fx, Pose, Sim, Tags, Unit, UnitId, Vec2, Walk, World};
use hitlock_fuzz::Input;
use test_support::dice::in_range;
use test_support::walls::{CLEAR, check_motion, least_gap, walker, walls_of};

const WALL: Tags = Tags::bit(0);

fn unit(input: &mut Input<'_>) -> Unit {
    Unit::new(input.body()).expect("a body").at(input.vector()).with_facing(input.angle())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (mut world, mut walk) = (World::new(), Walk::new());
    for id in 0..=input.below(5) {
        world.insert(UnitId::new(id.into()), unit(&mut input).with_tags(WALL)).unwrap();
    }
    let mut mover = unit(&mut input).with_blocked_by(WALL);
    // The judge makes a capsule of a turned body that has no area, whose ends must be in range.
    let turned = mover.shape().place_body(Pose::new(Vec2::ZERO, mover.facing())).unwrap().bounds();
    if mover.shape().is_empty() && [turned.min(), turned.max()].iter().any(|&at| at != in_range(at))
    {
        return;
    }
    let walls = walls_of(&world, &mover, None);

    for _ in 0..=input.below(4) {
        let (body, vector) = (walker(&mover), input.vector());
        let end = match input.below(4) {
            0 => {
                world.find_room(&body, vector, input.size(), &mut walk).unwrap().inspect(|&spot| {
                    assert!(least_gap(&mover, spot, &walls) > CLEAR, "{spot} is not clear");
                })
            }
            kind => {
                let travel = if kind == 1 { World::knock_back } else { World::slide };
                let end = travel(&world, &body, vector, &mut walk).unwrap();
                check_motion(&mover, end, &walls);
                Some(end)
            }
        };
        let end = end.unwrap_or(mover.position());
        assert_eq!(end, in_range(end));
        mover = mover.at(end);
    }

    // A crowd around where it ended, which may block itself too.
    for id in 10..10 + input.below(5) {
        let round = Unit::circle(input.size()).unwrap().with_mass(input.size().max(Fx::ULP));
        let round = round.at(in_range(mover.position() + input.vector())).with_blocked_by(WALL);
        let tags = input.pick(&[Tags::NONE, WALL]);
        world
            .insert(UnitId::new(id.into()), round.with_velocity(input.vector()).with_tags(tags))
            .unwrap();
    }
    let mut sim = Sim::new(world.clone());
    sim.step(&[], &mut Vec::new());
    for (id, unit) in world.units().filter(|(_, unit)| unit.mass() > Fx::ZERO) {
        check_motion(&unit, sim.world().position(id).unwrap(), &walls);
    }
});
