//! A second implementation of "Movement" in docs/rules.md, written from that text, which must give
//! the engine's bits on random scenes.

mod bodies;
mod crowd;
mod extremes;
mod numbers;
mod pieces;
mod planes;
mod room;
mod scenes;
mod slides;
mod tick;
mod tracing;

use std::cell::RefCell;
use std::collections::BTreeMap;

use hitlock::{Command, Fx, Sim, UnitId, Vec2, Walk, World};
use test_support::dice::in_range;

use bodies::Body;
use numbers::raw;
use room::{can_stand, find_room};
use scenes::{Mix, Scene};
use slides::{Contact, Course, knock_back, slide};
use tick::{Model, Seen};

thread_local! {
    static REACHED: RefCell<BTreeMap<&'static str, u64>> = RefCell::default();
}

/// Counts a branch of the rules.
fn reach(branch: &'static str) {
    REACHED.with_borrow_mut(|reached| *reached.entry(branch).or_default() += 1);
}

fn reach_if(is_reached: bool, branch: &'static str) {
    if is_reached {
        reach(branch);
    }
}

#[track_caller]
fn assert_reached(branches: &[&str]) {
    let reached = REACHED.take();
    println!("{reached:#?}");
    for branch in branches {
        assert!(reached.contains_key(branch), "no scene has {branch}");
    }
}

/// `HITLOCK_SEEDS` multiplies the number of scenes, for a longer search.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HITLOCK_SEEDS").map_or(1, |times| times.parse().unwrap())
}

fn play(seed: u64, world: World, ticks: u64, mut orders: impl FnMut(&World, u64) -> Vec<Command>) {
    reach("scenes");
    let (mut model, mut sim) = (Model::new(&world), Sim::new(world));
    for tick in 1..=ticks {
        reach("ticks");
        let (commands, mut events) = (orders(sim.world(), tick), Vec::new());
        sim.step(&commands, &mut events);
        let seen = model.step(&commands);
        let case = format!("with the model on the right, in tick {tick} of seed {seed}");
        assert_eq!(sim.world().len(), model.units.len(), "{case}");
        for (&id, unit) in &model.units {
            assert_eq!(sim.world().unit(id).as_ref(), Some(unit), "unit {id}, {case}");
            let real = sim.walk_order(id).map(|order| (order.via().len(), order.has_arrived()));
            let order = model.gaits.get(&id).and_then(|gait| {
                Some((gait.route.as_ref()?.via.len() - gait.passed, gait.arrived))
            });
            assert_eq!(real, order, "the walk of unit {id}, {case}");
        }
        assert_eq!(events.iter().map(Seen::from).collect::<Vec<_>>(), seen, "{case}");
    }
}

fn play_all(count: u64, mix: Mix) {
    for seed in seeds(count) {
        let mut scene = Scene::new(seed, mix);
        play(seed, scene.world(), mix.ticks, |world, tick| scene.commands(world, tick));
    }
}

/// Asks a world about one of its units, without a `Sim`.
fn ask(world: &World, id: UnitId, wish: Vec2, range: Fx, case: &str) {
    reach("questions");
    let model = Model::new(world);
    let (bodies, body) = (model.bodies(), Body::new(id, &model.units[&id]));
    let (real, mut walk) = (world.walker(id).unwrap(), Walk::new());
    let met = |walk: &Walk| {
        walk.meetings().iter().map(|met| Contact::of(met.unit(), met.contact())).collect::<Vec<_>>()
    };
    let walker = model.walker(&body, &bodies);
    let outcome = |course: Course| (Vec2::from(body.at + course.m), course.meetings(&walker));
    let end = world.slide(&real, wish, &mut walk).unwrap();
    assert_eq!((end, met(&walk)), outcome(slide(&walker, wish.into())), "a slide in {case}");
    let end = world.knock_back(&real, wish, &mut walk).unwrap();
    assert_eq!(
        (end, met(&walk)),
        outcome(knock_back(&walker, wish.into())),
        "a knockback in {case}"
    );

    let (walker, wanted) = (model.placer(&body, &bodies), body.unit.position() + wish);
    let spot =
        find_room(&walker, wanted.into(), raw(range), body.at, &Default::default()).map(Vec2::from);
    assert_eq!(world.find_room(&real, wanted, range, &mut walk), Ok(spot), "room in {case}");
    assert_eq!(world.can_stand(&real, &mut walk), Ok(can_stand(&walker)), "standing in {case}");
}

const YARD: Mix = Mix {
    ticks: 15,
    half: 4,
    walls: 7,
    units: 6,
    round: 40,
    with_mass: 0,
    odd: 0,
    piled: 0,
    moving_walls: 0,
    intrudes: false,
    ordered: 50,
    walks: 0,
};

const CROWD: Mix =
    Mix { ticks: 40, walls: 3, units: 20, round: 85, with_mass: 95, ordered: 4, walks: 70, ..YARD };

const RUBBLE: Mix = Mix { ticks: 6, walls: 14, with_mass: 20, odd: 30, intrudes: true, ..YARD };

#[test]
fn slides_and_knockbacks() {
    play_all(80, YARD);
    assert_reached(&[
        "an entry at a corner",
        "a walker within a core",
        "a better second try",
        "a lift",
        "a lift that does not stand",
        "a slide to the map's edge",
        "a bump into several walls",
    ]);
}

#[test]
fn walls_that_move() {
    play_all(60, Mix { moving_walls: 50, ordered: 20, walks: 10, ..YARD });
    assert_reached(&["a shove", "a shove without a way out", "a unit that is run over"]);
}

#[test]
fn room() {
    play_all(50, Mix { moving_walls: 10, walks: 10, ..RUBBLE });
    assert_reached(&["a place without room", "a spot that is found past a fence"]);
}

/// The position of a unit in this scene is outside its body, but inside the grown one.
#[test]
fn room_for_a_sliver() {
    let mut scene = Scene::new(1012, YARD);
    play(1012, scene.world(), 1, |world, tick| scene.commands(world, tick));
    assert_reached(&["a spot that is found past a fence"]);
}

#[test]
fn calls_on_a_world() {
    for seed in seeds(25) {
        let mut scene = Scene::new(seed, RUBBLE);
        let world = scene.world();
        for (id, unit) in world.units() {
            let most = scene.pick(&[0, 10, 50]);
            let wish = in_range(unit.position() + scene.vector(most)) - unit.position();
            ask(&world, id, wish, scene.length(0, 30), &format!("seed {seed}, for unit {id}"));
        }
    }
    assert_reached(&["a ninth trace", "a spot that is found past a fence"]);
}

#[test]
fn crowds() {
    play_all(15, CROWD);
    assert_reached(&[
        "a waypoint that is reached",
        "a hidden waypoint",
        "a waypoint that is taken back",
        "a widened member",
        "a siege",
        "two that are piled alone",
        "an enemy at the goal",
        "a walker that follows a turn",
        "a walker that turns about",
        "an arrival by joining",
        "a goal in a wall",
        "a push into a wall",
        "a slide over a fence",
        "a knockback into a member",
    ]);
}

#[test]
fn armies() {
    play_all(3, Mix { ticks: 20, half: 9, walls: 8, units: 200, odd: 3, ..CROWD });
    assert_reached(&["a widened member", "a slide that gains nothing"]);
}

#[test]
fn traffic() {
    let mix = Mix { ticks: 15, units: 12, round: 50, with_mass: 50, odd: 70, ..CROWD };
    play_all(30, Mix { ordered: 20, walks: 30, ..mix });
    assert_reached(&[
        "a barrier for a motion",
        "a graze of a near side",
        "a knockback into a member",
    ]);
}

#[test]
fn piles() {
    play_all(6, Mix { ticks: 20, units: 45, piled: 90, odd: 10, ordered: 1, ..CROWD });
    assert_reached(&["a member that heeds only some", "a pile of enemies"]);
}
