//! No unit is left in a wall.

use hitlock::{
    Command, Faction, Fx, Height, Shape, Sim, Stops, Tags, Unit, UnitChange, Vec2, World, fx, vec2,
};
use test_support::dice::{Dice, cases};
use test_support::walls::{DEEP, check_motion, least_gap, walls_of};

use crate::maps::*;

fn house() -> Unit {
    slab(vec2!(1, 1), Vec2::ZERO)
}

#[test]
fn each_way_into_a_wall_leads_out_again_in_the_same_tick() {
    let (high, water) = (Height::new(fx!(5), fx!(6)).unwrap(), Tags::bit(3));
    let (low, inside, change) =
        (Height::new(fx!(0), fx!(1)).unwrap(), hero(vec2!(0.75, 0)), UnitChange::new);
    let circle = Shape::circle(fx!(0.5)).unwrap();
    for (wall, unit, changed, change) in [
        (house(), hero(vec2!(9, 0)), 1, change().at(vec2!(0.75, 0))),
        (house(), Unit::point().at(vec2!(1.25, 0)), 1, change().with_shape(circle).unwrap()),
        (house(), inside.clone().with_alive(false), 1, change().with_alive(true)),
        (
            house(),
            inside.clone().with_through_walls(Tags::ALL),
            1,
            change().with_through_walls(Tags::NONE),
        ),
        (house().with_height(low), inside.clone().with_height(high), 1, change().with_height(low)),
        (house().at(vec2!(0, 9)), inside.clone(), 0, change().at(Vec2::ZERO)),
        (house().with_wall(Stops::NONE), inside.clone(), 0, change().with_wall(Stops::UNITS)),
        (house().with_alive(false), inside.clone(), 0, change().with_alive(true)),
        (
            house().with_tags(water),
            inside.clone().with_through_walls(water),
            0,
            change().with_tags(Tags::NONE),
        ),
        (slab(vec2!(0.125, 1), Vec2::ZERO), inside, 0, change().with_facing(degrees(90))),
    ] {
        let mut sim = Sim::new(world_of([&wall, &unit]));
        run(&mut sim, 2);
        assert_eq!(sim.world().position(id(1)), Some(unit.position()));
        assert_eq!(step(&mut sim, &[Command::set(id(changed), change.clone())]), []);
        let end = if change.facing().is_some() { vec2!(0.75, 0.625) } else { vec2!(1.5, 0) };
        assert_eq!(sim.world().position(id(1)), Some(end), "{change:?}");
    }
}

#[test]
fn a_world_may_begin_with_a_unit_in_a_wall_and_it_moves_on_from_its_room() {
    let mut sim =
        Sim::new(world_of([&house(), &hero(vec2!(0.75, 0)).with_velocity(vec2!(-1, 0.25))]));
    run(&mut sim, 1);
    assert_eq!(sim.world().position(id(1)), Some(vec2!(1.5, 0.25)));
}

#[test]
fn walls_and_open_doors_stay_in_each_other() {
    let units = [house(), house().at(vec2!(0.5, 0)), house().with_wall(Stops::NONE)];
    let mut sim = Sim::new(world_of(&units));
    assert_eq!(step(&mut sim, &[]), []);
    assert!(sim.world().units().map(|(_, unit)| unit).eq(units));
}

#[test]
fn without_room_a_unit_is_crushed_in_each_tick_until_there_is_some() {
    let mut units = vec![Unit::circle(fx!(0.75)).unwrap().at(vec2!(1.5, 1.5)).with_user(7)];
    units.extend(Unit::walls_from_rows(Vec2::ZERO, Fx::ONE, &["###", "#.#", "###"]).unwrap());
    let mut sim = Sim::new(world_of(&units));
    for _ in 0..3 {
        let events = step(&mut sim, &[]);
        assert_eq!((crushed(&events), events[0].unit_user()), (vec![0], Some(7)));
        assert_eq!(sim.world().position(id(0)), Some(vec2!(1.5, 1.5)));
    }
    assert_eq!(step(&mut sim, &[Command::despawn(id(4))]), []);
    assert!(sim.world().position(id(0)).unwrap().y > fx!(2.5));
}

#[test]
fn a_wall_that_fills_a_pen_throws_no_one_out_of_it() {
    let ice = slab(vec2!(0.5, 0.5), vec2!(1.5, 1.5));
    for filling in [ice.clone(), ice.with_faction(Faction::new(0))] {
        let mut units = vec![hero(vec2!(1.5, 1.5))];
        units.extend(Unit::walls_from_rows(Vec2::ZERO, Fx::ONE, &["###", "#.#", "###"]).unwrap());
        let mut sim = Sim::new(world_of(&units));
        assert_eq!(step(&mut sim, &[]), []);
        let turn = Command::set(id(0), UnitChange::new().with_facing(degrees(45)));
        for commands in [&[Command::spawn(id(9), filling)][..], &[], &[turn]] {
            assert_eq!(crushed(&step(&mut sim, commands)), [0]);
            assert_eq!(sim.world().position(id(0)), Some(vec2!(1.5, 1.5)));
        }
        assert_eq!(step(&mut sim, &[Command::despawn(id(4))]), []);
        assert_eq!(sim.world().position(id(0)), Some(vec2!(1.5, 2.5)));
    }
}

#[test]
fn a_blink_into_a_building_does_not_end_beyond_the_cliff_or_palisade_behind_it() {
    let keep = slab(vec2!(2, 9), vec2!(-2, 0)).with_faction(Faction::new(1));
    let cliff = slab(vec2!(0.25, 20), vec2!(0.25, 0));
    for fence in [cliff.clone(), cliff.with_faction(Faction::new(1))] {
        let mut sim = Sim::new(world_of([&hero(vec2!(-9, 0)), &keep, &fence]));
        assert_eq!(step(&mut sim, &[Command::place(id(0), vec2!(-0.5, 0), fx!(9))]), []);
        assert_eq!(sim.world().position(id(0)), Some(vec2!(-4.5, 0)));
    }
}

#[test]
fn a_body_of_any_kind_can_be_placed_and_so_can_a_building() {
    let tank = Unit::new(Shape::rect(vec2!(1, 0.5)).unwrap()).unwrap().at(vec2!(9, 9));
    let mut sim = Sim::new(world_of([&house(), &tank, &house().at(vec2!(-9, -9))]));
    let places = [(1, vec2!(0.25, 0)), (2, vec2!(-0.5, 0))];
    assert_eq!(step(&mut sim, &places.map(|(unit, at)| Command::place(id(unit), at, fx!(5)))), []);
    assert_eq!(positions(sim.world())[1..], [vec2!(0.25, 1.5), vec2!(-2, 0)]);
}

fn any_unit(dice: &mut Dice) -> Unit {
    let unit = any_walker(dice).with_blocked_by(Tags::NONE).at(dice.vector(34));
    let velocity = if dice.one_in(3) { dice.vector(31) } else { Vec2::ZERO };
    match dice.int(0, 3) {
        0 => {
            slab(Vec2::new(dice.size(33), dice.size(31)), unit.position()).with_facing(dice.angle())
        }
        1 => unit.with_wall(Stops::UNITS),
        2 => hero(unit.position()).with_mass(Fx::ONE),
        _ => unit,
    }
    .with_velocity(velocity)
}

fn any_command(dice: &mut Dice) -> Command {
    let (unit, change) = (id(dice.int(0, 15) as usize), UnitChange::new());
    match dice.int(0, 9) {
        0 => Command::spawn(unit, any_unit(dice)),
        1 => Command::despawn(unit),
        2 => Command::set(unit, change.at(dice.vector(34))),
        3 => Command::set(unit, change.with_facing(dice.angle())),
        4 => Command::set(unit, change.with_wall(dice.pick(&[Stops::NONE, Stops::ALL]))),
        5 => Command::set(unit, change.with_alive(!dice.one_in(3))),
        6 => Command::set(unit, change.with_velocity(dice.vector(31))),
        7 => Command::place(unit, dice.vector(34), fx!(3)),
        8 => Command::knock_back_to(unit, dice.vector(34)),
        _ => Command::move_to(unit, dice.vector(34)),
    }
}

/// A simulation that is restored looks at every unit, and one that runs on only at those near a change.
#[test]
fn after_any_commands_each_unit_is_clear_or_crushed_whether_or_not_it_was_restored() {
    let crushes = std::cell::Cell::new(0);
    cases(120, |dice| {
        let units: Vec<_> = (0..14).map(|_| any_unit(dice)).collect();
        let mut sim = Sim::new(filled(World::new(), &units));
        for _ in 0..20 {
            let commands: Vec<_> = (0..dice.int(0, 2)).map(|_| any_command(dice)).collect();
            let mut restored = Sim::from(&sim.snapshot());
            let events = step(&mut sim, &commands);
            assert_eq!(step(&mut restored, &commands), events);
            assert_eq!(restored.checksum(), sim.checksum());
            let crushed = crushed(&events);
            crushes.set(crushes.get() + crushed.len());
            for (id, unit) in sim.world().units().filter(|(_, unit)| unit.is_alive()) {
                let gap =
                    least_gap(&unit, unit.position(), &walls_of(sim.world(), &unit, Some(id)));
                assert!(
                    gap >= -DEEP || crushed.contains(&id.get()),
                    "unit {id} has a gap of {gap}"
                );
            }
        }
    });
    assert!(crushes.get() > 20, "{}", crushes.get());
}

/// To look at every pair would take minutes here.
#[test]
fn ten_thousand_in_ten_thousand_houses_come_out() {
    let places = || (0..10_000).map(|at| point(at % 100 * 4, at / 100 * 4));
    let mut sim =
        Sim::new(world_of(&places().map(|at| hero(at + vec2!(0, 0.25))).collect::<Vec<_>>()));
    run(&mut sim, 1);
    let houses =
        (10_000..).zip(places()).map(|(number, at)| Command::spawn(id(number), house().at(at)));
    assert_eq!(step(&mut sim, &houses.collect::<Vec<_>>()), []);
    assert!(places().zip(positions(sim.world())).all(|(at, end)| end == at + vec2!(0, 1.5)));
}

#[test]
fn a_buried_unit_whose_motion_a_neighbour_cuts_short_sinks_no_deeper() {
    let mut moved = 0;
    for angle in (5..360).step_by(7).map(degrees) {
        let rock = wall(Shape::rect(vec2!(30, 3)).unwrap(), Vec2::ZERO).with_facing(angle);
        let soldier = |at: Vec2| hero(at.rotate(angle)).with_mass(Fx::ONE).with_blocked_by(WALL);
        let units =
            [&rock, &soldier(vec2!(0, 1)), &soldier(vec2!(1.3, 1.1)).with_faction(Faction::new(1))];
        for (order, depth) in
            [(Command::move_to as fn(_, _) -> _, 0.0), (Command::knock_back_to, 1.0)]
        {
            let mut sim = Sim::new(world_of(units));
            let to = Vec2::new(fx!(2), typed(depth, 1) + Fx::from_bits(2)).rotate(angle);
            step(&mut sim, &[order(id(1), to)]);
            let end = sim.world().position(id(1)).unwrap();
            check_motion(units[1], end, std::slice::from_ref(&rock));
            moved += usize::from(end != units[1].position());
        }
    }
    assert!(moved > 50, "only {moved} of 102 moved");
}
