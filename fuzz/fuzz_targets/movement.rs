//! Slides, knockbacks, room, outlines, moving walls and crowds, against the tests' oracles.
#![no_main]

use hitlock::{Command, Error, Event, Faction, Fx, Pose, Rules, Settings, Sim, Stops, Tags, Unit};
use hitlock::{UnitChange, UnitId, Vec2, Walk, World};
use hitlock_fuzz::Input;
use test_support::crowd::check_motions;
use test_support::dice::in_range;
use test_support::walls::{
    CLEAR, DEEP, check_motion, check_old_motion, least_gap, walker, walls_of,
};

const TAG: Tags = Tags::bit(0);

fn unit(input: &mut Input<'_>) -> Unit {
    let unit =
        Unit::new(input.body()).expect("a body").at(input.vector()).with_facing(input.angle());
    // The judge makes a capsule of a turned body that has no area, whose ends must be in range.
    let turned = unit.shape().place_body(Pose::new(Vec2::ZERO, unit.facing())).unwrap().bounds();
    let is_judged = [turned.min(), turned.max()].iter().all(|&at| at == in_range(at));
    if is_judged { unit } else { Unit::point().at(unit.position()) }
}

fn walls(input: &mut Input<'_>) -> Vec<Unit> {
    let mut wall = |_| match (unit(input), input.below(4)) {
        (unit, 0) => unit.with_tags(TAG),
        (unit, _) => unit.with_wall(Stops::ALL),
    };
    let mut walls: Vec<_> = (0..2).map(&mut wall).collect();
    walls.extend((0..input.below(4)).map(|_| unit(input).with_wall(Stops::UNITS)));
    let points: Vec<_> = (0..input.below(8)).map(|_| input.vector()).collect();
    match Unit::walls_from_outline(&points) {
        Ok(parts) => walls.extend(parts),
        Err(error) => {
            assert!(matches!(error, Error::CrossedOutline { .. } | Error::Invalid { .. }))
        }
    }
    walls
}

fn world(input: &mut Input<'_>) -> World {
    let settings =
        Settings::new().with_rules(if input.below(5) == 4 { Rules::V2 } else { Rules::LATEST });
    let bounded =
        (input.below(4) == 3).then(|| settings.clone().with_bounds(input.vector(), input.vector()));
    let world = bounded.and_then(|bounded| World::with_settings(bounded).ok());
    let mut world = world.unwrap_or_else(|| World::with_settings(settings).unwrap());
    for (id, wall) in (100..).zip(walls(input)) {
        world.insert(UnitId::new(id), wall).unwrap();
    }
    world
}

fn is_old(world: &World) -> bool {
    world.settings().rules() != Rules::LATEST
}

fn check(world: &World, unit: &Unit, end: Vec2, walls: &[Unit]) {
    let judge = if is_old(world) { check_old_motion } else { check_motion };
    judge(unit, end, walls);
    assert_eq!(end, in_range(end));
    if let Some(map) = world.settings().bounds() {
        let (min, max, start) = (map.min(), map.max(), unit.position());
        assert!((min.x.min(start.x)..=max.x.max(start.x)).contains(&end.x));
        assert!((min.y.min(start.y)..=max.y.max(start.y)).contains(&end.y));
    }
}

/// Slides a body, knocks it back and finds room for it, and gives it where it ends.
fn wander(input: &mut Input<'_>, world: &World) -> Unit {
    let (mut mover, mut walk) = (unit(input).with_blocked_by(TAG), Walk::new());
    let (walls, least) = (walls_of(world, &mover, None), if is_old(world) { CLEAR } else { -DEEP });
    for _ in 0..=input.below(4) {
        let (body, vector, kind) = (walker(&mover), input.vector(), input.below(4));
        if kind > 0 {
            let travel = if kind == 1 { World::knock_back } else { World::slide };
            let end = travel(world, &body, vector, &mut walk).unwrap();
            check(world, &mover, end, &walls);
            mover = mover.at(end);
        } else if let Some(spot) = world.find_room(&body, vector, input.size(), &mut walk).unwrap()
        {
            assert!(least_gap(&mover, spot, &walls) > least, "{spot} is not clear");
            assert_eq!(world.can_stand(&body.at(spot), &mut walk), Ok(true));
            mover = mover.at(spot);
        }
    }
    mover
}

fn soldier(input: &mut Input<'_>, near: Vec2) -> Unit {
    let round = Unit::circle(input.size()).unwrap().with_mass(input.size().max(Fx::ULP));
    let round = round.at(in_range(near + input.vector())).with_velocity(input.vector());
    let round = round.with_faction(Faction::new(input.below(2))).with_holds(input.below(4) == 3);
    round.with_blocked_by(TAG).with_tags(input.pick(&[Tags::NONE, TAG]))
}

fn command(input: &mut Input<'_>) -> Command {
    let (id, to) = (UnitId::new(input.pick(&[0, 1, 2, 3, 100, 101, 102])), input.vector());
    match input.below(6) {
        0 => Command::walk_to(id, to, input.size(), &[]),
        1 => Command::knock_back_to(id, to),
        2 => Command::place(id, to, input.size()),
        3 => Command::set(id, UnitChange::new().at(to)),
        4 => Command::set(id, UnitChange::new().with_velocity(to)),
        _ => Command::move_to(id, to),
    }
}

/// A restored simulation plays the same. Each unit keeps out of the walls that stand, and ends clear of
/// all unless it is crushed.
fn step(sim: &mut Sim, commands: &[Command]) {
    let (planned, mut restored) = (sim.preview(commands), Sim::from(&sim.snapshot()));
    let (planned, mut events) = (planned.world(), Vec::new());
    restored.step(commands, &mut events);
    sim.step(commands, &mut events);
    assert_eq!(restored.checksum(), sim.checksum());
    if !is_old(planned) {
        check_motions(planned);
    }
    for (id, unit) in planned.units().filter(|(id, _)| id.get() < 100) {
        let (mut still, end) =
            (walls_of(planned, &unit, Some(id)), sim.world().position(id).unwrap());
        // The old rules see each wall where it starts, and lift a unit off one that moves too.
        still.retain(|wall| is_old(planned) || wall.velocity() == Vec2::ZERO);
        check(planned, &unit, end, &still);
        let is_crushed =
            events.iter().any(|it| matches!(it, Event::Crushed { unit, .. } if *unit == id));
        let walls = walls_of(sim.world(), &unit.clone().with_blocked_by(Tags::NONE), Some(id));
        assert!(is_old(planned) || is_crushed || least_gap(&unit, end, &walls) >= -DEEP, "{id}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let mut world = world(&mut input);
    let mover = wander(&mut input, &world);
    for id in 1..=input.below(5) {
        world.insert(UnitId::new(id.into()), soldier(&mut input, mover.position())).unwrap();
    }
    world.insert(UnitId::new(0), mover).unwrap();
    let mut sim = Sim::new(world);
    for _ in 0..=input.below(3) {
        let commands: Vec<_> = (0..input.below(3)).map(|_| command(&mut input)).collect();
        step(&mut sim, &commands);
    }
});
