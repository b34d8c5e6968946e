//! `walk_to` and `halt`: what they refuse, what ends them, and their waypoints.

use std::cell::Cell;

use hitlock::{
    Command, Event, Fx, Refusal, Rules, Settings, Shape, Sim, Stops, Unit, UnitChange, Vec2,
    WalkOrder, World, fx, vec2,
};
use pathfinding::prelude::{Grid, bfs, bfs_reach};
use test_support::dice::{Dice, cases};

use crate::field::{Field, SPEED, id, seeds};

pub fn soldier(at: Vec2) -> Unit {
    Unit::circle(fx!(0.5)).unwrap().at(at).with_mass(fx!(1))
}

pub fn wall(at: Vec2, half: Vec2) -> Unit {
    Unit::new(Shape::rect(half).unwrap()).unwrap().at(at).with_wall(Stops::ALL)
}

/// The ids count from 0.
pub fn sim(units: impl IntoIterator<Item = Unit>) -> Sim {
    let mut world = World::new();
    units.into_iter().enumerate().for_each(|(index, unit)| world.insert(id(index), unit).unwrap());
    Sim::new(world)
}

pub fn step(sim: &mut Sim, commands: &[Command]) -> Vec<Event> {
    let mut events = Vec::new();
    sim.step(commands, &mut events);
    events
}

pub fn at(sim: &Sim, index: usize) -> Vec2 {
    sim.world().position(id(index)).unwrap()
}

fn walk(goal: Vec2, via: &[Vec2]) -> Command {
    Command::walk_to(id(0), goal, fx!(0.25), via)
}

/// The ticks until the first unit arrives.
fn ticks_to_arrive(sim: &mut Sim, limit: usize) -> Option<usize> {
    (1..=limit).find(|_| matches!(step(sim, &[])[..], [Event::Arrived { .. }]))
}

#[test]
fn a_walker_arrives_exactly_and_once_with_or_without_a_mass() {
    for mass in [fx!(0), fx!(1)] {
        let unit = soldier(Vec2::ZERO).with_mass(mass).with_user(7).with_holds(true);
        let mut sim = sim([unit.with_velocity(vec2!(0, 9))]);
        step(&mut sim, &[walk(vec2!(3.03, 4.04), &[])]);
        assert!(!sim.world().unit(id(0)).unwrap().holds());
        assert!((0..19).all(|_| step(&mut sim, &[]).is_empty()));
        let events = step(&mut sim, &[]);
        assert!(matches!(events[..], [Event::Arrived { unit_user: 7, .. }]), "{events:?}");
        assert_eq!(ticks_to_arrive(&mut sim, 9), None);
        assert_eq!(at(&sim, 0), vec2!(3.03, 4.04));
        assert!(sim.walk_order(id(0)).unwrap().has_arrived());
        assert_eq!(step(&mut sim, &[walk(vec2!(3.03, 4.04), &[])]).len(), 1);
    }
}

#[test]
fn a_bad_order_is_refused_and_changes_nothing() {
    let (far, many) = (Vec2::new(Fx::MAX, Fx::MIN), vec![Vec2::ZERO; WalkOrder::MAX_WAYPOINTS + 1]);
    let bad = [
        (Command::walk_to(id(0), Vec2::X, fx!(-1), &[]), "speed", Refusal::BadValue),
        (Command::walk_to(id(0), Vec2::X, Fx::MAX, &[]), "speed", Refusal::BadValue),
        (walk(far, &[]), "position", Refusal::BadValue),
        (walk(Vec2::X, &[far]), "via", Refusal::BadValue),
        (walk(Vec2::X, &many), "via", Refusal::BadValue),
        (Command::walk_to(id(5), Vec2::X, fx!(1), &[]), "id", Refusal::UnknownId),
        (Command::halt(id(5)), "id", Refusal::UnknownId),
    ];
    let mut sim = sim([soldier(Vec2::ZERO)]);
    assert_eq!(step(&mut sim, &[walk(vec2!(99, 0), &many[1..])]), []);
    for (command, what, refusal) in bad {
        let mut spared = sim.clone();
        step(&mut spared, &[]);
        let events = step(&mut sim, &[command]);
        assert!(
            matches!(&events[..], [Event::Refused { reason, error, .. }] if (*reason, error.what()) == (refusal, what))
        );
        assert_eq!(
            (at(&sim, 0), sim.walk_order(id(0))),
            (at(&spared, 0), spared.walk_order(id(0)))
        );
    }
}

#[test]
fn old_rules_refuse_what_their_crowd_cannot_do() {
    let cart = Unit::new(Shape::rect(vec2!(1, 1)).unwrap()).unwrap().with_mass(fx!(1));
    let mut old = Sim::new(World::with_rules(Rules::V2));
    let commands = [
        Command::spawn(id(0), soldier(Vec2::ZERO)),
        walk(Vec2::X, &[]),
        Command::spawn(id(1), cart),
    ];
    assert!(matches!(
        step(&mut old, &commands)[..],
        [Event::Refused { command: 1, .. }, Event::Refused { command: 2, .. }]
    ));
    assert_eq!(step(&mut sim([]), &commands), []);
}

#[test]
fn some_commands_end_a_walk_and_others_do_not() {
    let set = |change| Command::set(id(0), change);
    let commands = [
        (Command::halt(id(0)), false),
        (Command::move_to(id(0), Vec2::Y), false),
        (set(UnitChange::new().with_velocity(Vec2::ZERO)), false),
        (set(UnitChange::new().with_holds(true)), false),
        (set(UnitChange::new().with_alive(false)), false),
        (Command::despawn(id(0)), false),
        (Command::knock_back_to(id(0), Vec2::Y), true),
        (set(UnitChange::new().at(Vec2::Y)), true),
        (set(UnitChange::new().with_user(1)), true),
    ];
    for (command, goes_on) in commands {
        for is_same_tick in [false, true] {
            let (mut sim, both) =
                (sim([soldier(Vec2::ZERO)]), [walk(vec2!(5, 0), &[]), command.clone()]);
            both.chunks(1 + usize::from(is_same_tick))
                .for_each(|commands| drop(step(&mut sim, commands)));
            assert_eq!(sim.walk_orders().count(), usize::from(goes_on), "{command:?}");
            assert_eq!(ticks_to_arrive(&mut sim, 30).is_some(), goes_on, "{command:?}");
        }
    }
}

#[test]
fn a_new_order_undoes_a_move_but_no_knockback() {
    let mut sim = sim([soldier(Vec2::ZERO).with_velocity(Vec2::X)]);
    step(&mut sim, &[Command::move_to(id(0), Vec2::Y), Command::halt(id(0))]);
    assert_eq!(at(&sim, 0), Vec2::ZERO);
    step(&mut sim, &[Command::knock_back_to(id(0), Vec2::Y), walk(vec2!(9, 1), &[])]);
    assert_eq!(at(&sim, 0), Vec2::Y);
    step(&mut sim, &[]);
    assert_eq!(at(&sim, 0), vec2!(0.25, 1));
}

#[test]
fn a_walker_cuts_the_corners_that_it_can() {
    let mut sim = sim([soldier(vec2!(-6, 0)), wall(Vec2::ZERO, vec2!(0.5, 3))]);
    step(&mut sim, &[walk(vec2!(6, 0), &[vec2!(-6, 20), vec2!(0, 20), vec2!(6, 20)])]);
    assert_eq!(sim.walk_order(id(0)).unwrap().via(), [vec2!(6, 20)]);
    assert!(ticks_to_arrive(&mut sim, 80).is_some());
}

#[test]
fn waypoints_on_the_very_corners_of_walls_are_passed() {
    let mut sim = sim([soldier(vec2!(-3, 0)), wall(Vec2::ZERO, vec2!(1, 3))]);
    step(&mut sim, &[walk(vec2!(3, 0), &[vec2!(-1, 3), vec2!(1, 3)])]);
    assert!(ticks_to_arrive(&mut sim, 80).is_some(), "{}", at(&sim, 0));
}

type Tile = (usize, usize);

fn middle((x, y): Tile) -> Vec2 {
    Vec2::new((x as i32).into(), (y as i32).into()) + vec2!(0.5, 0.5)
}

/// A walled square of 12 tiles, of which a quarter are rock.
fn maze(dice: &mut Dice) -> (Grid, Vec<Unit>) {
    let tiles = (1..=12).flat_map(|x| (1..=12).map(move |y| (x, y)));
    let ground: Grid = tiles.filter(|&at| at == START || at == GOAL || !dice.one_in(4)).collect();
    let is_blocked = |x, y| !ground.has_vertex((x, y));
    let walls = Unit::walls_from_grid(Vec2::ZERO, fx!(1), [14, 14], is_blocked).unwrap();
    (ground, walls)
}

const START: Tile = (1, 1);
const GOAL: Tile = (12, 12);

fn path(ground: &Grid, from: Tile) -> Option<Vec<Vec2>> {
    let tiles = bfs(&from, |&at| ground.neighbours(at), |&at| at == GOAL)?;
    Some(tiles.into_iter().map(middle).collect())
}

#[test]
fn a_group_all_arrives_in_a_maze_where_queues_merge_and_reach_around_bends() {
    let walked = Cell::new(0);
    cases(80, |dice| {
        let (ground, walls) = maze(dice);
        if path(&ground, START).is_none() {
            return;
        }
        let tiles = Vec::from_iter(bfs_reach(START, |&at| ground.neighbours(at)).take(24));
        let unit = Unit::circle(dice.pick(&[fx!(0.45), fx!(0.5)])).unwrap().with_mass(fx!(1));
        let mut sim = sim(tiles.iter().map(|&tile| unit.clone().at(middle(tile))).chain(walls));
        let order = |(index, &tile)| {
            Command::walk_to(id(index), middle(GOAL), fx!(0.125), &path(&ground, tile).unwrap())
        };
        let mut orders = Vec::from_iter(tiles.iter().enumerate().map(order));
        let mut arrived = 0;
        while arrived < tiles.len() && sim.tick() < 900 {
            arrived += step(&mut sim, &std::mem::take(&mut orders)).len();
        }
        assert_eq!(arrived, tiles.len(), "{unit:?}");
        walked.set(walked.get() + 1);
    });
    assert!(walked.get() > 40);
}

#[test]
fn two_boxes_that_come_to_a_door_from_either_side_both_pass_it() {
    let tank = Unit::new(Shape::rect(vec2!(0.3, 0.3)).unwrap()).unwrap().with_mass(fx!(1));
    let walls = Unit::walls_from_rows(Vec2::ZERO, fx!(1), &["###.###", "......."]).unwrap();
    let mut sim =
        sim([(1, 0), (5, 0)].map(|at| tank.clone().at(middle(at))).into_iter().chain(walls));
    let order = |index| Command::walk_to(id(index), middle((3, 5)), fx!(0.125), &[middle((3, 0))]);
    step(&mut sim, &[0, 1].map(order));
    assert_eq!((0..100).flat_map(|_| step(&mut sim, &[])).count(), 2);
}

#[test]
fn any_body_that_fits_a_tile_follows_a_path_of_tiles() {
    let walked = Cell::new(0);
    cases(300, |dice| {
        let (ground, walls) = maze(dice);
        let Some(via) = path(&ground, START) else { return };
        let (size, speed) = (
            dice.pick(&[fx!(0.1), fx!(0.4), fx!(0.5)]),
            dice.pick(&[fx!(0.1), fx!(0.3), fx!(0.75)]),
        );
        let body = dice.pick(&[
            Shape::rect(Vec2::new(size, size)),
            Shape::rect(Vec2::new(size, fx!(0.25))),
            Shape::capsule(vec2!(-0.25, 0), vec2!(0.25, 0), size / 2),
            Shape::circle(size),
        ]);
        let unit = Unit::new(body.unwrap())
            .unwrap()
            .at(middle(START))
            .with_mass(dice.pick(&[fx!(0), fx!(1)]));
        let mut sim = sim([unit.clone()].into_iter().chain(walls));
        step(&mut sim, &[Command::walk_to(id(0), middle(GOAL), speed, &via)]);
        // A circle that just fits loses time as it slides around corners.
        let limit = via.len() * (fx!(1.25) / speed).ceil().to_int() as usize;
        assert!(ticks_to_arrive(&mut sim, limit).is_some(), "{unit:?} at {}", at(&sim, 0));
        walked.set(walked.get() + 1);
    });
    assert!(walked.get() > 150);
}

#[test]
fn one_that_is_sent_off_the_map_arrives_at_its_edge() {
    let mut world =
        World::with_settings(Settings::new().with_bounds(Vec2::ZERO, vec2!(10, 10))).unwrap();
    world.insert(id(0), soldier(vec2!(5, 8))).unwrap();
    let mut sim = Sim::new(world);
    step(&mut sim, &[walk(vec2!(12, 8), &[])]);
    assert!(ticks_to_arrive(&mut sim, 25).is_some());
    assert_eq!(at(&sim, 0), vec2!(10, 8));
}

#[test]
fn one_that_is_thrown_back_behind_a_wall_finds_its_way_again() {
    let mut sim = sim([soldier(vec2!(-3, 9)), wall(Vec2::ZERO, vec2!(0.5, 3))]);
    step(&mut sim, &[walk(vec2!(6, 0), &[vec2!(-1, 4), vec2!(1, 4)])]);
    assert_eq!(sim.walk_order(id(0)).unwrap().via(), []);
    step(&mut sim, &[Command::knock_back_to(id(0), vec2!(-3, 0))]);
    assert!(ticks_to_arrive(&mut sim, 80).is_some(), "{}", at(&sim, 0));
}

#[test]
fn one_whose_way_is_shut_stands_at_the_wall() {
    let mut sim = sim([soldier(vec2!(-9, 0)), wall(Vec2::ZERO, vec2!(0.5, 30))]);
    step(&mut sim, &[walk(vec2!(6, 0), &[vec2!(-4, 0)])]);
    assert_eq!(ticks_to_arrive(&mut sim, 60), None);
    let rest = at(&sim, 0);
    assert!((0..40).all(|_| step(&mut sim, &[]).is_empty() && at(&sim, 0) == rest));
    assert!(rest.distance(vec2!(-1, 0)) < fx!(0.001));
}

#[test]
fn a_chaser_with_a_new_order_in_each_tick_gets_around_a_holder() {
    let mut sim = sim([soldier(Vec2::ZERO), soldier(vec2!(3, 0)).with_holds(true)]);
    (0..40).for_each(|tick| {
        drop(step(&mut sim, &[walk(vec2!(8, 0) + vec2!(0.01, 0) * Fx::from_int(tick), &[])]))
    });
    assert!(at(&sim, 0).x > fx!(7));
}

#[test]
fn a_group_arrives_although_each_holds_on_arriving() {
    seeds(3, |mut field: Field| {
        let army = field.block(40, 5, -8.0, 0);
        army.iter().for_each(|&index| field.walk(index, [0.0; 2], SPEED, &[]));
        field.until(300.0, |field| {
            let arrived = army.iter().filter(|&&index| !field.soldiers[index].is_walking);
            field.commands.extend(
                arrived.map(|&index| Command::set(id(index), UnitChange::new().with_holds(true))),
            );
            field.have_arrived()
        });
    });
}

#[test]
fn a_rollback_takes_orders_back_with_it() {
    let mut sim =
        sim((0..30).map(|k| soldier(Vec2::new(Fx::from_int(k % 6), Fx::from_int(k / 6)))));
    let orders = Vec::from_iter(
        (0..20).map(|k| Command::walk_to(id(k), vec2!(7, 2), fx!(0.25), &[Vec2::Y])),
    );
    step(&mut sim, &orders);
    for _ in 0..12 {
        let saved = sim.snapshot();
        assert_eq!(saved.checksum(), sim.checksum());
        let mut copy = Sim::from(&saved);
        step(&mut sim, &[Command::halt(id(3)), Command::despawn(id(4))]);
        sim.restore(&saved);
        (0..4).for_each(|_| assert_eq!(step(&mut sim, &[]), step(&mut copy, &[])));
        assert_eq!(sim.checksum(), copy.checksum());
    }
}

#[test]
fn the_checksum_tells_orders_apart() {
    let orders = [
        Command::halt(id(0)),
        Command::walk_to(id(0), Vec2::X, fx!(0), &[]),
        Command::walk_to(id(0), Vec2::Y, fx!(0), &[]),
        Command::walk_to(id(0), Vec2::Y, fx!(0), &[Vec2::X]),
        Command::walk_to(id(0), Vec2::Y, fx!(0), &[-Vec2::X]),
    ];
    let checksum = |order: &Command| {
        let mut sim = sim([soldier(Vec2::ZERO)]);
        assert_eq!(
            (step(&mut sim, std::slice::from_ref(order)), at(&sim, 0)),
            (vec![], Vec2::ZERO)
        );
        sim.checksum()
    };
    assert_eq!(
        std::collections::BTreeSet::from_iter(orders.iter().map(checksum)).len(),
        orders.len()
    );
}

#[test]
fn those_who_are_sent_into_a_wall_arrive_around_it() {
    let tower = Unit::circle(fx!(2)).unwrap().with_wall(Stops::ALL);
    let tiles = [wall(vec2!(-1, 0), vec2!(1, 2)), wall(vec2!(1, 0), vec2!(1, 2))];
    for (count, walls) in
        [(1, vec![tower.clone()]), (30, vec![tower]), (1, tiles.to_vec()), (30, tiles.to_vec())]
    {
        let army =
            (0..count).map(|k| soldier(Vec2::new(Fx::from_int(-8 - k / 5), Fx::from_int(k % 5))));
        let mut sim = sim(army.chain(walls));
        let order = |k| Command::walk_to(id(k), vec2!(0.75, 0), fx!(0.25), &[]);
        step(&mut sim, &Vec::from_iter((0..count as usize).map(order)));
        assert_eq!((0..120).map(|_| step(&mut sim, &[]).len()).sum::<usize>(), count as usize);
        assert!(
            (0..count as usize)
                .all(|k| at(&sim, k).length() < if count == 1 { fx!(2.51) } else { fx!(9) })
        );
    }
}

#[test]
fn a_walker_keeps_right_of_a_pillar_that_is_dead_ahead() {
    for goal in [vec2!(5, 0), vec2!(4, 4), vec2!(-3, 4)] {
        let mut sim = sim([soldier(-goal), Unit::circle(fx!(1)).unwrap().with_wall(Stops::ALL)]);
        step(&mut sim, &[walk(goal, &[])]);
        assert!(ticks_to_arrive(&mut sim, 80).is_some(), "{}", at(&sim, 0));
        assert_eq!(at(&sim, 0), goal);
    }
}

#[test]
fn a_distant_wall_changes_nothing_at_the_edge_of_the_map() {
    let ends = [None, Some(wall(vec2!(-900, 0), vec2!(1, 1)))].map(|wall| {
        let mut world =
            World::with_settings(hitlock::Settings::new().with_bounds(vec2!(-4, -4), vec2!(4, 4)))
                .unwrap();
        let runner = soldier(vec2!(0, 3)).with_mass(fx!(0)).with_velocity(vec2!(1, 9));
        let units =
            [soldier(vec2!(4, 0)).with_velocity(vec2!(0.5, 0)), soldier(vec2!(4, 0.8)), runner];
        units
            .into_iter()
            .chain(wall)
            .enumerate()
            .for_each(|(k, unit)| world.insert(id(k), unit).unwrap());
        let mut sim = Sim::new(world);
        step(&mut sim, &[]);
        [0, 1, 2].map(|k| at(&sim, k))
    });
    assert_eq!((ends[0], ends[0][2]), (ends[1], vec2!(1, 4)));
}

#[cfg(feature = "serde")]
#[test]
fn orders_go_through_text_and_bytes() {
    let orders = [
        (walk(vec2!(1, 2), &[]), "0d"),
        (walk(vec2!(1, 2), &[vec2!(0.1, -3), Vec2::X]), "0d"),
        (Command::halt(id(7)), "0e"),
    ];
    for (order, variant) in orders {
        let (text, bytes) =
            (serde_json::to_string(&order).unwrap(), postcard::to_allocvec(&order).unwrap());
        assert_eq!(serde_json::from_str::<Command>(&text).unwrap(), order);
        assert_eq!(postcard::from_bytes::<Command>(&bytes).unwrap(), order);
        assert_eq!(format!("{:02x}", bytes[0]), variant);
    }
    let typed = r#"{"walk_to": {"id": 0, "position": [1, 2], "speed": 0.25, "via": [[1, 0]]}}"#;
    assert_eq!(serde_json::from_str::<Command>(typed).unwrap(), walk(vec2!(1, 2), &[Vec2::X]));
}
