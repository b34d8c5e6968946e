//! A unit that starts clear never gets into a wall, and one that starts inside never goes deeper.

use hitlock::{Command, Error, Faction, Fx, Height, Settings, Shape, Sim, Stops, Tags, Unit};
use hitlock::{UnitChange, Vec2, Walk, Walker, World, fx, vec2};
use test_support::dice::{Dice, cases, in_range};
use test_support::walls::{DEEP, NEAR, check_motion, gap, least_gap, walker};

use crate::maps::*;

/// A unit among rubble of its own size, from a few thousand ULP to the whole map.
fn scene(dice: &mut Dice) -> (Unit, Vec<Unit>, i64) {
    let scale = dice.pick(&[14, 18, 24, 32, 32, 32, 38, 46, 54]);
    let centre = site(dice, 0);
    let walls = rubble(dice, centre, scale, 7);
    let unit = Unit::new(dice.body(scale - 1)).unwrap().with_facing(dice.angle());
    (unit.at(in_range(centre + dice.vector(scale + 2))).with_blocked_by(WALL), walls, scale)
}

fn stride(dice: &mut Dice, scale: i64) -> Vec2 {
    let bits = if dice.one_in(3) { dice.int(0, 56) } else { scale + 2 };
    dice.vector(bits)
}

#[test]
fn no_slide_enters_a_wall() {
    let blocked = std::cell::Cell::new(0);
    cases(300, |dice| {
        let (mut unit, walls, scale) = scene(dice);
        let (world, mut motion) = (world_of(&walls), stride(dice, scale));
        for _ in 0..8 {
            if dice.one_in(2) {
                motion = stride(dice, scale);
            }
            let end = slide(&world, &unit, motion);
            assert_eq!(end, in_range(end));
            check_motion(&unit, end, &walls);
            blocked.set(blocked.get() + usize::from(end != in_range(unit.position() + motion)));
            unit = unit.at(end);
        }
    });
    assert!(blocked.get() > 400, "only {} slides met a wall", blocked.get());
}

#[test]
fn a_knockback_stops_on_its_line_and_at_what_it_names() {
    cases(301, |dice| {
        let (mut unit, walls, scale) = scene(dice);
        let (world, mut walk) = (world_of(&walls), Walk::new());
        for _ in 0..5 {
            let (start, was_free) =
                (unit.position(), least_gap(&unit, unit.position(), &walls) > DEEP);
            let goal = in_range(start + stride(dice, scale));
            let end = world.knock_back(&walker(&unit), goal - start, &mut walk).unwrap();
            check_motion(&unit, end, &walls);
            assert!(!was_free || walk.meetings().is_empty() == (end == goal));
            for meeting in walk.meetings().iter().filter(|_| was_free) {
                let wall = world.unit(meeting.unit()).unwrap();
                assert!(gap(&unit, end, &wall) <= DEEP + NEAR);
                // The point may be off the map, so it is the others that are moved.
                let off = |body: &Unit, at: Vec2| {
                    gap(body, at - meeting.contact().point(), &ball(Fx::ZERO, Vec2::ZERO))
                };
                if scale < 46 {
                    assert!(
                        off(&wall, wall.position()).abs() < NEAR
                            && off(&unit, end).abs() < DEEP + NEAR
                    );
                }
                let then = start.lerp(goal, meeting.contact().time());
                assert!(
                    then.distance(end) <= Fx::from_bits(4 + (start.distance(goal).to_bits() >> 31))
                );
            }
            unit = unit.at(end);
        }
    });
}

#[test]
fn nothing_leaves_a_pen_of_no_thickness() {
    cases(40, |dice| {
        let (centre, facing, sides) = (site(dice, 10), dice.angle(), dice.int(3, 12));
        let post = |at: i64| vec2!(5, 0).rotate(facing + degrees(at % sides * 360 / sides));
        let walls: Vec<_> = (0..sides).map(|at| fence(centre, post(at), post(at + 1))).collect();
        let world = world_of(&walls);
        let mut unit =
            if dice.one_in(2) { ball(Fx::ZERO, centre) } else { any_walker(dice).at(centre) };
        for _ in 0..30 {
            let at_post = (centre + post(dice.int(0, sides)) - unit.position()) * fx!(1000);
            let motion = if dice.one_in(2) { at_post } else { stride(dice, 42) };
            let end = slide(&world, &unit, motion);
            check_motion(&unit, end, &walls);
            assert!(end.distance(centre) < fx!(6));
            unit = unit.at(end);
        }
    });
}

#[test]
fn a_point_passes_neither_a_seam_nor_two_corners_that_touch() {
    let half = fx!(0.5);
    let world = world_of(&[tile(half, vec2!(2, 0.5)), tile(half, vec2!(2, -0.5))]);
    let end = slide(&world, &ball(Fx::ZERO, Vec2::ZERO), vec2!(9, 0));
    assert!(end.distance(vec2!(1.5, 0)) == DEEP);
    let world = world_of(&[tile(half, vec2!(1.5, 2.5)), tile(half, vec2!(2.5, 1.5))]);
    let end = slide(&world, &ball(Fx::ZERO, Vec2::ZERO), vec2!(9, 9));
    assert_eq!(end, vec2!(2, 2) - Vec2::new(DEEP, DEEP));
}

#[test]
fn one_that_starts_inside_can_leave() {
    cases(302, |dice| {
        let walls = [wall(dice.body(33), Vec2::ZERO).with_facing(dice.angle())];
        let unit = any_walker(dice).at(dice.vector(31));
        let (world, start) = (world_of(&walls), unit.position());
        let leaves = |turn: i64| {
            let end = slide(&world, &unit, vec2!(20, 0).rotate(degrees(turn * 45)));
            check_motion(&unit, end, &walls);
            end.distance(start) > fx!(10) && gap(&unit, end, &walls[0]) > Fx::ONE
        };
        assert!((0..8).filter(|&turn| leaves(turn)).count() >= 3);
    });
}

#[test]
fn only_the_living_with_a_tag_and_a_height_block() {
    let low = Height::new(fx!(0), fx!(1)).unwrap();
    let (plain, unit) = (tile(Fx::ONE, vec2!(3, 0)), ball(fx!(0.5), Vec2::ZERO).with_height(low));
    let blocks = |wall: Unit| slide(&world_of([&wall]), &unit, vec2!(9, 0)) != vec2!(9, 0);
    assert!(blocks(plain.clone()) && blocks(plain.clone().with_invulnerable(true)));
    assert!(blocks(plain.clone().with_height(Height::new(fx!(1), fx!(2)).unwrap())));
    assert!(!blocks(plain.clone().with_height(Height::new(fx!(1.5), fx!(2)).unwrap())));
    assert!(!blocks(plain.clone().with_alive(false)) && !blocks(plain.with_tags(SOLDIER)));

    let world = world_of([&unit.with_tags(WALL)]);
    let itself = world.walker(id(0)).unwrap().at(vec2!(-3, 0));
    assert_eq!(world.slide(&itself, vec2!(9, 0), &mut Walk::new()), Ok(vec2!(6, 0)));
}

#[test]
fn a_wall_stops_all_but_walls_ghosts_and_those_at_other_heights() {
    let (water, low) = (Tags::bit(5), Height::new(fx!(0), fx!(1)).unwrap());
    let (plain, walks) = (slab(vec2!(1, 1), vec2!(3, 0)), hero(Vec2::ZERO));
    let is_stopped = |wall: &Unit, unit: &Unit| {
        let world = world_of([wall, &unit.clone().with_velocity(vec2!(9, 0))]);
        let end =
            world.slide(&world.walker(id(1)).unwrap(), vec2!(9, 0), &mut Walk::new()).unwrap();
        let mut sim = Sim::new(world);
        run(&mut sim, 1);
        assert_eq!(sim.world().position(id(1)), Some(end));
        end == vec2!(1.5, 0)
    };
    assert!(is_stopped(&plain, &walks));
    assert!(is_stopped(&plain.clone().with_faction(Faction::new(0)), &walks));
    assert!(!is_stopped(&plain.clone().with_wall(Stops::SHOTS | Stops::SIGHT), &walks));
    assert!(!is_stopped(&plain.clone().with_alive(false), &walks));
    assert!(!is_stopped(&plain, &walks.clone().with_wall(Stops::SIGHT)));
    assert!(is_stopped(&plain, &walks.clone().with_faction(Faction::NONE)));
    assert!(!is_stopped(&plain, &walks.clone().with_through_walls(Tags::ALL)));
    let (boat, flyer) =
        (walks.clone().with_through_walls(water), Height::new(fx!(2), fx!(3)).unwrap());
    assert!(is_stopped(&plain, &boat) && !is_stopped(&plain.clone().with_tags(water), &boat));
    assert!(!is_stopped(&plain.with_height(low), &walks.with_height(flyer)));
}

/// All pairs would take minutes here.
#[test]
fn thousands_on_one_point_that_block_each_other_still_mind_what_stands() {
    let cart = Unit::new(Shape::rect(vec2!(1, 0.5)).unwrap()).unwrap().with_tags(SOLDIER);
    let (cart, wish) = (cart.with_blocked_by(SOLDIER), vec2!(0.5, 0));
    for (count, end) in [(3000, Vec2::ZERO), (66, Vec2::ZERO), (65, wish)] {
        let world = world_of(&vec![cart.clone(); count]);
        assert_eq!(world.slide(&world.walker(id(0)).unwrap(), wish, &mut Walk::new()), Ok(end));
    }
    let post = tile(fx!(0.5), vec2!(1.05, 0)).with_tags(SOLDIER);
    let mut units = vec![soldier(Vec2::ZERO).with_blocked_by(SOLDIER).with_velocity(wish); 5000];
    units.push(post.clone());
    let mut sim = Sim::new(world_of(&units));
    run(&mut sim, 1);
    let gaps: Vec<_> =
        positions(sim.world())[..5000].iter().map(|&end| gap(&units[0], end, &post)).collect();
    assert!(gaps.iter().all(|&gap| gap >= -DEEP) && gaps.iter().any(|&gap| gap < DEEP));
}

#[test]
fn no_motion_leaves_the_bounds() {
    cases(100, |dice| {
        let settings = Settings::new().with_bounds(vec2!(-3, -2), vec2!(2.5, 3));
        let count = dice.int(0, 5);
        let mut units: Vec<_> = rubble(dice, Vec2::ZERO, 32, count);
        units.insert(0, any_walker(dice).at(dice.vector(33)));
        let mut sim = Sim::new(filled(World::with_settings(settings).unwrap(), &units));
        for _ in 0..8 {
            let (unit, to) = (sim.world().unit(id(0)).unwrap(), dice.vector(36));
            let orders = [
                Command::move_to(id(0), to),
                Command::knock_back_to(id(0), to),
                Command::set(id(0), UnitChange::new().with_velocity(to)),
                Command::place(id(0), to, fx!(30)),
            ];
            step(&mut sim, &[dice.pick(&orders)]);
            for Vec2 { x, y } in
                [sim.world().position(id(0)).unwrap(), slide(sim.world(), &unit, to)]
            {
                assert!(
                    (fx!(-3)..=fx!(2.5)).contains(&x) && (fx!(-2)..=fx!(3)).contains(&y),
                    "{x} {y}"
                );
            }
        }
    });
}

#[test]
fn one_that_is_set_down_outside_the_bounds_gets_no_farther_out() {
    let world =
        World::with_settings(Settings::new().with_bounds(vec2!(0, 0), vec2!(9, 9))).unwrap();
    assert_eq!(slide(&world, &hero(vec2!(-2, 4)), vec2!(-1, 1)), vec2!(-2, 5));
    assert_eq!(slide(&world, &hero(vec2!(-2, 4)), vec2!(1, 9)), vec2!(-1, 9));
}

#[test]
fn a_meeting_has_the_time_point_and_normal() {
    let (world, mut walk) = (world_of(&[tile(fx!(2), vec2!(7, 0))]), Walk::new());
    world.slide(&walker(&ball(Fx::ONE, Vec2::ZERO)), vec2!(8, 2), &mut walk).unwrap();
    let [meeting] = walk.meetings() else { panic!("{walk:?}") };
    let contact = meeting.contact();
    assert_eq!((meeting.unit(), meeting.is_push(), contact.normal()), (id(0), false, vec2!(-1, 0)));
    assert!(
        (contact.time() - fx!(0.5)).abs() < NEAR && contact.point().distance(vec2!(5, 1)) < NEAR
    );
}

#[test]
fn a_face_meets_a_face_in_the_middle_of_what_they_share() {
    let (world, mut walk) = (world_of([&slab(vec2!(0.5, 0.5), vec2!(-2, -3.5))]), Walk::new());
    let plank = Unit::new(Shape::rect(vec2!(0.25, 0)).unwrap()).unwrap().at(vec2!(-2.25, -2.75));
    world.knock_back(&walker(&plank), vec2!(0, -0.5), &mut walk).unwrap();
    assert_eq!(walk.meetings()[0].contact().point(), vec2!(-2.25, -3));
}

#[test]
fn bad_values_are_refused_by_name() {
    let (world, mut walk) = (world_of([]), Walk::new());
    let (fine, far) = (walker(&ball(Fx::ONE, Vec2::ZERO)), Vec2::new(Fx::MAX, Fx::MIN));
    let what = |error: Error| error.what();
    assert_eq!(world.slide(&fine, far, &mut walk).map_err(what), Err("motion"));
    let lost = fine.clone().at(far);
    assert_eq!(world.knock_back(&lost, Vec2::X, &mut walk).map_err(what), Err("position"));
    assert_eq!(world.find_room(&fine, far, Fx::ONE, &mut walk).map_err(what), Err("position"));
    assert_eq!(world.find_room(&fine, Vec2::X, fx!(-1), &mut walk).map_err(what), Err("range"));
    assert!(Walker::new(Shape::sector(Fx::ONE, fx!(90)).unwrap(), WALL).is_err());
    assert!(matches!(world.walker(id(3)), Err(Error::UnknownUnit { .. })));
}

/// Points that were typed on one line make sides whose planes only rounding tells apart.
#[test]
fn a_knockback_stops_at_sides_that_are_almost_in_line() {
    cases(100, |dice| {
        let slope = dice.pick(&[Fx::ZERO, fx!(0.1), fx!(0.3), fx!(-0.7)]);
        let on_line = |(x, sag): (i32, i64)| Vec2::new(x.into(), slope * x - Fx::from_bits(sag));
        let mut points = [(-8, 0), (-4, 3), (0, 4), (4, 3), (8, 0)].map(on_line).to_vec();
        points.push(on_line((0, dice.pick(&[-1, -1 << 32]))));
        let wall = Unit::new(Shape::polygon(&points).unwrap()).unwrap().with_wall(Stops::ALL);
        let (world, radius) = (world_of(std::slice::from_ref(&wall)), dice.pick(&[1, 30]));
        for _ in 0..10 {
            let x = Fx::from_ratio(dice.int(-500, 500) as i32, 100);
            let unit = ball(Fx::from_ratio(radius, 100), Vec2::new(x, slope * x - fx!(0.5)));
            let motion = Vec2::new(Fx::from_int(dice.int(-7, 7) as i32), fx!(9));
            let end = world.knock_back(&walker(&unit), motion, &mut Walk::new()).unwrap();
            check_motion(&unit, end, std::slice::from_ref(&wall));
            assert!(gap(&unit, end, &wall).abs() < NEAR, "{unit:?} ends at {end}");
        }
    });
}
