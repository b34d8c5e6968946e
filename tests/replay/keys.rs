//! Differences are found by whom they are about, and told by their labels.

use hitlock::replay::{Difference, Labels, Level, Options, Recorder, verify};
use hitlock::{Command, Hits, Query, Shape, Sim, UnitChange, UnitId, Vec2, fx};

use crate::bytes::{File, swap};
use crate::matches::{BOLT, CREEP, HERO, bolt, compare, duel_world};
use hitlock_recording::{Army, Drill};

type Queries = Vec<(&'static str, Query)>;

/// One tick in which every fourth creep moves and each looks, after `edit` has had its way.
fn record(edit: impl Fn(&mut Vec<Command>, &mut Queries)) -> Vec<u8> {
    let mut sim = Army::numbered(Drill::Steady, 500).sim;
    let ids = (0..500).map(UnitId::new);
    let labels = ids.clone().fold(Labels::new(), |all, id| all.with_unit(id, "creep"));
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_labels(labels)).unwrap();
    let step = |id| Command::move_to(id, sim.world().position(id).unwrap() + Vec2::X);
    let mut commands =
        Vec::from_iter(ids.clone().step_by(4).filter(|id| id.get() != 480).map(step));
    let mut queries = Vec::from_iter(ids.map(|id| ("acquire", Query::nearest(fx!(9)).cast_by(id))));
    edit(&mut commands, &mut queries);
    recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
    for (name, query) in &queries {
        recorder.named_query(name, &sim, query, &mut Hits::new()).unwrap();
    }
    recorder.finish().unwrap()
}

/// With the edited replay on the right, and on the left.
fn firsts(edit: impl Fn(&mut Vec<Command>, &mut Queries)) -> [Difference; 2] {
    let (plain, edited) = (record(|_, _| ()), record(edit));
    [compare(&plain, &edited), compare(&edited, &plain)].map(|diff| diff.differences()[0].clone())
}

#[test]
fn a_unit_that_gained_a_command_is_the_one_blamed() {
    let gain = |id, place| {
        move |commands: &mut Vec<Command>, _: &mut Queries| {
            commands.insert(place, Command::set(UnitId::new(id), UnitChange::new().with_user(1)));
        }
    };
    let [gained, lost] = firsts(gain(480, 120)).map(|found| found.to_string());
    assert_eq!(gained, "tick 1, creep 480, command: none against { set = { id = 480, user = 1 } }");
    assert_eq!(lost, "tick 1, creep 480, command: { set = { id = 480, user = 1 } } against none");
    // Also before a command that it has on both sides.
    let [gained, _] = firsts(gain(8, 2));
    assert_eq!(
        (gained.unit(), gained.unit_name(), gained.left()),
        (Some(UnitId::new(8)), Some("creep"), "none")
    );
}

#[test]
fn another_order_is_told_as_that() {
    let [found, _] = firsts(|commands, _| commands.swap(3, 9));
    assert_eq!(found.to_string(), "tick 1, creep 12, command.place: 3 against 9");
}

#[test]
fn a_query_is_told_by_its_name_and_caster() {
    let own = Query::nearest(fx!(2)).cast_by(UnitId::new(30));
    let [found, _] = firsts(|_, queries| queries.insert(3, ("flee", own.clone())));
    assert!(
        found.to_string().starts_with("tick 1, query flee of creep 30, query: none against"),
        "{found}"
    );
    assert_eq!((found.query(), found.query_place()), (Some("flee"), Some(3)));
    let [found, _] = firsts(|_, queries| queries[30].1 = own.clone());
    assert_eq!(
        found.to_string(),
        "tick 1, query acquire of creep 30, query.nearest.range: 9 against 2"
    );
    // Names are never compared.
    let renamed = record(|_, queries| queries[3].0 = "seek");
    assert!(compare(&record(|_, _| ()), &renamed).is_same());
}

#[test]
fn a_hit_that_is_lost_is_the_one_blamed() {
    let [a, b] = [true, false].map(|alive| {
        record(|commands, queries| {
            commands.push(Command::set(UnitId::new(77), UnitChange::new().with_alive(alive)));
            *queries = vec![("storm", Query::overlap(Shape::circle(fx!(500)).unwrap()))];
        })
    });
    let found = compare(&a, &b).differences()[1].to_string();
    assert!(
        found.starts_with("tick 1, query storm, creep 77, hit: {")
            && found.ends_with("against none"),
        "{found}"
    );
}

#[test]
fn verify_names_them_too() {
    let mut sim = Sim::new(duel_world());
    let mut recorder =
        Recorder::new(Vec::new(), &sim, Options::new().with_level(Level::Checksums)).unwrap();
    recorder.add_labels(
        Labels::new().with_unit(HERO, "he\nro").with_unit(CREEP, "creep").with_task(BOLT, "bolt"),
    );
    let shot = bolt().with_velocity(Vec2::X * fx!(20)).with_user(0x77).with_max_hits(1);
    recorder.step(&mut sim, &[Command::start(BOLT, shot)], &mut Vec::new()).unwrap();
    recorder
        .named_query("acquire", &sim, &Query::nearest(fx!(20)).cast_by(HERO), &mut Hits::new())
        .unwrap();
    let replay = recorder.finish().unwrap();
    let altered = |old: &[u8], new: &[u8]| {
        let mut file = File::parse(&replay);
        swap(file.tick(1), old, new);
        verify(&file.seal()[..]).mismatch().unwrap().to_string()
    };
    // The hit's task, unit, mask and user; then the query's count of hits, id and distance.
    let found = altered(&[1, 2, 0b1101, 0x77], &[1, 2, 0b1101, 0x78]);
    assert_eq!(found, "tick 1, task bolt (1), creep 2, event.task_user: 120 against 119");
    let found = altered(&[1, 2, 0x80, 76], &[1, 2, 0x80, 72]);
    assert_eq!(found, r"tick 1, query acquire of he\nro 1, creep 2, hit.distance: 9 against 9.5");
}
