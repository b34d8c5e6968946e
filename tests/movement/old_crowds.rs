//! The crowd of rules 1 and 2.

use hitlock::{Command, Event, Fx, Height, Rules, Settings, Shape, Sim, Stops, Tags, Unit};
use hitlock::{Vec2, Walk, World, fx, vec2};
use test_support::dice::{cases, vector};
use test_support::walls::{NEAR, check_old_motion, gap, least_gap, walker, walls_of};

use crate::maps::*;

fn overlaps(sim: &Sim) -> usize {
    let mut pairs = Vec::new();
    sim.world().overlapping_pairs(SOLDIER, SOLDIER, &mut pairs);
    pairs.iter().filter(|pair| pair.separation().gap() < Fx::ZERO).count()
}

#[test]
fn two_end_just_touching_and_give_way_by_their_masses() {
    cases(200, |dice| {
        let (centre, scale) = (site(dice, 1000), dice.pick(&[28, 32, 38]));
        let radii = [(); 2].map(|()| Fx::from_bits(dice.int(1 << (scale - 3), 1 << scale)));
        let masses = [(); 2].map(|()| dice.pick(&[fx!(0.001), fx!(1), fx!(3), fx!(500)]));
        let apart = if dice.one_in(4) { dice.int(0, 3) } else { scale - 3 };
        let starts = [centre, centre + dice.vector(apart)];
        let units = [0, 1].map(|at| ball(radii[at], starts[at]).with_mass(masses[at]));
        let mut sim = Sim::new(old_world_of(&units));
        run(&mut sim, 3);
        let ends = positions(sim.world());
        let gap = ends[0].distance(ends[1]) - radii[0] - radii[1];
        assert!((Fx::ZERO..NEAR).contains(&gap), "{gap}");
        let moment = (ends[0] - starts[0]) * masses[0] + (ends[1] - starts[1]) * masses[1];
        assert!(moment.length() < NEAR, "{moment}");
        run(&mut sim, 3);
        assert_eq!(positions(sim.world()), ends);
    });
}

#[test]
fn a_hundred_on_one_point_part_and_then_stand_still() {
    for (first, radius) in [(0, fx!(0.5)), (1000, fx!(24)), (77_777, fx!(0.375))] {
        let mut world = old_world_of([]);
        for number in first..first + 100 {
            let unit = ball(radius, vec2!(3, 4)).with_mass(Fx::ONE).with_tags(SOLDIER);
            world.insert(id(number), unit).unwrap();
        }
        let mut sim = Sim::new(world);
        run(&mut sim, 300);
        assert_eq!(overlaps(&sim), 0, "radius {radius}");
        let ends = positions(sim.world());
        assert!(ends.iter().all(|end| end.distance(vec2!(3, 4)) < radius * fx!(16)));
        run(&mut sim, 2);
        assert_eq!(positions(sim.world()), ends);
    }
}

#[test]
fn only_the_living_with_a_mass_and_a_shared_height_push() {
    let low = soldier(Vec2::ZERO).with_height(Height::new(fx!(0), fx!(1)).unwrap());
    let moves = |other: Unit| {
        let units = [low.clone(), other];
        let mut sim = Sim::new(old_world_of(&units));
        run(&mut sim, 1);
        positions(sim.world()) != units.map(|unit| unit.position())
    };
    let other = soldier(vec2!(0.5, 0));
    assert!(moves(other.clone()) && !moves(other.clone().at(vec2!(1, 0))));
    assert!(!moves(other.clone().with_mass(Fx::ZERO)) && !moves(other.clone().with_alive(false)));
    assert!(!moves(other.with_height(Height::new(fx!(2), fx!(3)).unwrap())));
}

#[test]
fn no_crowd_forces_a_unit_into_a_wall() {
    cases(12, |dice| {
        let centre = site(dice, 20);
        let mut units = rubble(dice, centre, 31, 4);
        let (turn, blocked_by) = (dice.angle(), dice.pick(&[WALL, WALL | SOLDIER]));
        for side in 0..3 {
            let facing = turn + degrees(120 * side);
            units.push(fence(centre, vec2!(2, -4), vec2!(2, 4)).with_facing(facing));
        }
        let (walls, velocity) = (units.len(), dice.vector(32));
        for _ in 0..25 {
            let unit = soldier(centre + dice.vector(32)).with_velocity(velocity);
            units.push(unit.with_blocked_by(blocked_by).with_mass(dice.pick(&[fx!(1), fx!(1000)])));
        }
        let mut sim = Sim::new(old_world_of(&units));
        for _ in 0..12 {
            let before = sim.world().clone();
            run(&mut sim, 1);
            for (number, unit) in before.units().skip(walls) {
                let end = sim.world().position(number).unwrap();
                check_old_motion(&unit, end, &walls_of(&before, &unit, Some(number)));
            }
        }
    });
}

#[test]
fn a_unit_alone_moves_as_the_query_says() {
    cases(60, |dice| {
        let centre = site(dice, 0);
        let mut units = rubble(dice, centre, 32, 20);
        for _ in 0..20 {
            let (at, speed) = (centre + dice.vector(34), dice.pick(&[20, 31, 33, 40]));
            let unit = any_walker(dice).at(test_support::dice::in_range(at));
            units.push(unit.with_velocity(dice.vector(speed)));
        }
        let world = old_world_of(&units);
        let mut sim = Sim::new(world.clone());
        run(&mut sim, 1);
        let ends: Vec<_> = units.iter().map(|unit| slide(&world, unit, unit.velocity())).collect();
        assert_eq!(positions(sim.world()), ends);
    });
}

#[test]
fn units_that_block_each_other_hold_a_line() {
    let both = WALL | SOLDIER;
    let units = [(-3, fx!(0.3)), (3, fx!(-0.3))].map(|(x, speed)| {
        soldier(point(x, 0)).with_blocked_by(both).with_velocity(Vec2::new(speed, Fx::ZERO))
    });
    let mut sim = Sim::new(old_world_of(&units));
    for _ in 0..30 {
        run(&mut sim, 1);
        let ends = positions(sim.world());
        assert!(ends[1].x - ends[0].x >= fx!(0.4) && ends[0] == -ends[1], "{ends:?}");
    }
    let ends = positions(sim.world());
    assert!(ends[1].distance(vec2!(0.5, 0)) < NEAR);
    run(&mut sim, 1);
    assert_eq!(positions(sim.world()), ends);
}

#[test]
fn a_packed_crowd_that_blocks_itself_still_parts() {
    let packed =
        (0..36).map(|at| soldier(point(at % 6, at / 6) * fx!(0.4)).with_blocked_by(SOLDIER));
    let mut sim = Sim::new(old_world_of(&packed.collect::<Vec<_>>()));
    run(&mut sim, 300);
    assert_eq!(overlaps(&sim), 0);
}

#[test]
fn a_column_pressed_on_a_wall_does_not_shiver() {
    for (count, speed) in [(3, fx!(0.1)), (4, fx!(0.05)), (8, fx!(0.01)), (8, fx!(0.05))] {
        let mut units = vec![fence(Vec2::ZERO, vec2!(0, -9), vec2!(0, 9))];
        units.extend((1..=count).map(|x| soldier(point(x, 0)).with_velocity(-Vec2::X * speed)));
        let mut sim = Sim::new(old_world_of(&units));
        run(&mut sim, 600);
        let before = positions(sim.world());
        run(&mut sim, 1);
        for (then, now) in before.into_iter().zip(positions(sim.world())) {
            assert!(then.distance(now) <= Fx::from_bits(16), "{count}: {then} to {now}");
        }
    }
}

#[test]
fn a_knockback_bumps_once_and_is_not_pushed() {
    let tiles = [tile(fx!(0.5), vec2!(5, 0.5)), tile(fx!(0.5), vec2!(5, -0.5))];
    let units =
        [soldier(vec2!(0, 0.25)), soldier(vec2!(0, 0.75)), tiles[0].clone(), tiles[1].clone()];
    let (mut sim, mut events) = (Sim::new(old_world_of(&units)), Vec::new());
    sim.step(&[Command::knock_back_to(id(0), vec2!(8, 0.25))], &mut events);
    let [Event::Bump(bump)] = &events[..] else { panic!("{events:?}") };
    assert_eq!((bump.unit(), bump.blocker()), (id(0), id(2)));
    let ends = positions(sim.world());
    assert!(ends[0].y == fx!(0.25) && (fx!(4) - NEAR..fx!(4)).contains(&ends[0].x));
    assert!(ends[1].distance(vec2!(0, 1)) < NEAR);
}

/// All pairs would take minutes here.
#[test]
fn ten_thousand_on_one_point_spread_out() {
    for blocked_by in [Tags::NONE, WALL | SOLDIER] {
        let unit = soldier(Vec2::ZERO).with_blocked_by(blocked_by).with_velocity(vec2!(0.01, 0));
        let mut sim = Sim::new(old_world_of(&vec![unit; 10_000]));
        run(&mut sim, 2);
        let mut ends = positions(sim.world());
        assert!(ends.iter().filter(|end| end.length() > fx!(0.5)).count() > 3000);
        ends.sort_by_key(|end| (end.x, end.y));
        ends.dedup();
        assert_eq!(ends.len(), 10_000);
    }
}

#[test]
fn ten_thousand_points_on_one_spot_do_not_push_each_other() {
    let mut sim = Sim::new(old_world_of(&vec![ball(Fx::ZERO, Vec2::X).with_mass(Fx::ONE); 10_000]));
    run(&mut sim, 2);
    assert_eq!(positions(sim.world()), [Vec2::X; 10_000]);
}

#[test]
fn ten_thousand_carts_on_one_point_are_jammed() {
    let cart = Unit::new(Shape::rect(vec2!(1, 0.5)).unwrap()).unwrap().with_tags(SOLDIER);
    let cart = cart.with_blocked_by(SOLDIER).with_velocity(vec2!(0.5, 0));
    for (count, end) in [(10_000, Vec2::ZERO), (66, Vec2::ZERO), (65, vec2!(0.5, 0))] {
        let mut sim = Sim::new(old_world_of(&vec![cart.clone(); count]));
        run(&mut sim, 1);
        assert_eq!(positions(sim.world()), vec![end; count]);
    }
}

#[test]
fn a_pile_is_stopped_by_its_own_kind_without_a_mass() {
    let mut units = vec![soldier(Vec2::ZERO).with_blocked_by(WALL | SOLDIER); 400];
    let holder = |at: i64| soldier(vec2!(1.1, 0).rotate(degrees(at * 20))).with_mass(Fx::ZERO);
    let walls: Vec<_> = (0..12).map(holder).chain([tile(fx!(0.5), vec2!(0, -1.1))]).collect();
    units.extend(walls.clone());
    let mut sim = Sim::new(old_world_of(&units));
    run(&mut sim, 1);
    let ends = &positions(sim.world())[..400];
    ends.iter().step_by(4).for_each(|&end| check_old_motion(&units[0], end, &walls));
    assert!(ends.iter().filter(|&&end| least_gap(&units[0], end, &walls) < NEAR).count() > 200);
}

#[test]
fn a_pile_beside_a_wall_does_not_string_out_along_it() {
    let mut units = vec![soldier(Vec2::ZERO); 60];
    units.push(fence(vec2!(0.55, 0), vec2!(0, -50), vec2!(0, 50)));
    let mut sim = Sim::new(old_world_of(&units));
    run(&mut sim, 300);
    assert_eq!(overlaps(&sim), 0);
    assert!(positions(sim.world()).iter().all(|end| end.length() < fx!(10)));
}

#[test]
fn a_giant_and_a_speck_push_each_other_in_any_crowd() {
    cases(20, |dice| {
        // The specks are too small and far apart to touch each other.
        let giant =
            ball(Fx::from_bits(dice.int(1 << 32, 30 << 32)), vec2!(0.1, 0.3)).with_mass(Fx::ONE);
        let specks =
            (0..900).map(|at| ball(fx!(0.1), point(at % 30, at / 30) * fx!(2)).with_mass(fx!(9)));
        let units: Vec<_> = specks.chain([giant.clone()]).collect();
        let mut sim = Sim::new(old_world_of(&units));
        run(&mut sim, 1);
        for (unit, end) in units.iter().zip(positions(sim.world())) {
            assert_eq!(end != unit.position(), gap(unit, unit.position(), &giant) < Fx::ZERO);
        }
    });
}

#[test]
fn a_course_is_the_real_motion_and_names_all_that_was_met() {
    let units = [
        soldier(Vec2::ZERO).with_velocity(vec2!(0.25, 1)),
        soldier(vec2!(-0.75, 0)),
        tile(fx!(2), vec2!(0, 3)),
        tile(fx!(2), vec2!(9, 3)),
    ];
    let sim = Sim::new(old_world_of(&units));
    let course = sim.preview(&[]).course(id(0)).unwrap();
    let met: Vec<_> = course.meetings().iter().map(|it| (it.unit(), it.is_push())).collect();
    assert_eq!(met, [(id(1), true), (id(2), false)]);
    assert!(course.motion().distance(vec2!(0.375, 0.5)) < NEAR);

    // A course searches the index, where the tick shares lists of walls.
    cases(25, |dice| {
        let mut sim = Sim::new(old_world_of(&crate::symmetry::melee(dice, 30, 33)));
        run(&mut sim, 2);
        let (preview, before) = (sim.preview(&[]), sim.world().clone());
        run(&mut sim, 1);
        for (number, unit) in before.units() {
            let motion = preview.course(number).unwrap().motion();
            assert_eq!(Some(unit.position() + motion), sim.world().position(number));
        }
    });
}

#[test]
fn an_overlap_of_one_ulp_is_found_at_any_scale() {
    cases(60, |dice| {
        let (scale, centre) = (dice.pick(&[3, 12, 20, 32, 32, 44]), site(dice, 1 << 22));
        let mut units = Vec::new();
        // Two by two, about a ULP from touching, and apart from the other pairs.
        for at in 0..40 {
            let most = if dice.one_in(10) { 8 << scale } else { 1 << scale };
            let radii = [(); 2].map(|()| Fx::from_bits(dice.int(1, most)));
            let [x, y] = [at % 8, at / 8].map(|cell| (cell << (scale + 6)) + dice.int(0, most));
            let apart = radii[0] + radii[1] + Fx::from_bits(dice.int(-2, 1));
            let first = centre + vector(x, y);
            let second = first + Vec2::new(apart, Fx::ZERO).rotate(dice.angle());
            units.extend([(radii[0], first), (radii[1], second)]);
        }
        let bodies: Vec<_> =
            units.iter().map(|&(radius, at)| ball(radius, at).with_mass(Fx::ONE)).collect();
        let mut sim = Sim::new(old_world_of(&bodies));
        run(&mut sim, 1);
        let square = |length: Fx| i128::from(length.to_bits()).pow(2);
        for (number, end) in positions(sim.world()).into_iter().enumerate() {
            let ((radius, at), (other_radius, other)) = (units[number], units[number ^ 1]);
            let apart = square(at.x - other.x) + square(at.y - other.y);
            assert_eq!(end != at, apart < square(radius + other_radius), "{radius} at {at}");
        }
    });
}

/// The lift takes it into the map, whose edge must not turn the rest of its way.
#[test]
fn a_unit_outside_the_map_keeps_clear_of_a_wall_that_it_is_lifted_off() {
    let point = |x, y| Vec2::new(Fx::from_bits(x), Fx::from_bits(y));
    let settings = Settings::new().with_rules(Rules::V2);
    let mut world =
        World::with_settings(settings.with_bounds(point(-951, -1), point(-1, 1 << 20))).unwrap();
    let wall = Unit::point().with_wall(Stops::UNITS);
    world.insert(id(1), wall.clone()).unwrap();
    let unit = Unit::circle(Fx::from_bits(10)).unwrap().at(point(-14_839, -14_839));
    let end = world.slide(&walker(&unit), point(10, 10), &mut Walk::new()).unwrap();
    check_old_motion(&unit, end, &[wall]);
    assert_eq!(end, unit.position() + point(10, 10));
}
