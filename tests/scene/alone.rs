//! Abilities and other values that are read outside a scene.

use hitlock::scene::{parse_abilities, parse_command, parse_query, parse_task, parse_unit};
use hitlock::{
    Command, Error, Event, Faction, Filter, Query, Shape, Sim, Tags, Targets, Task, TaskId, Unit,
    UnitId, World, fx, vec2,
};

use crate::is_refused;

const TAGS: &[&str] = &["air", "", "wall"];
const WALL: Tags = Tags::bit(2);

#[test]
fn a_game_loads_its_abilities_and_casts_one() -> Result<(), Box<dyn std::error::Error>> {
    let file = r#"
        [[task]]
        name = "arrow"
        shape = { kind = "point" }
        targets = "enemies"
        velocity = [2, 0]
        range = 10
        target_only = true
        turn_rate = 90
        delay = 2

        [[task]]
        name = "fan"
        shape = { kind = "point" }
        max_hits = 1
        shielding = true
    "#;
    let abilities = parse_abilities(file, TAGS)?;
    assert!(abilities.iter().map(|(name, _)| name).eq(["arrow", "fan"]));

    let (hero, creep, mut world) = (UnitId::new(1), UnitId::new(2), World::new());
    world.insert(hero, Unit::point())?;
    world.insert(creep, parse_unit("radius = 0.5\nfaction = 1", TAGS)?.at(vec2!(4, 0)))?;
    let arrow = abilities[0].1.clone().cast_by(hero).with_homing(creep);
    let (mut sim, mut events) = (Sim::new(world), Vec::new());
    sim.step(&[Command::start(TaskId::new(1), arrow)], &mut events);
    (2..=4).for_each(|_| sim.step(&[], &mut events));
    assert!(matches!(events[0], Event::Hit(strike) if strike.unit() == creep));
    Ok(())
}

#[test]
fn each_kind_reads_from_toml_and_json() -> Result<(), Error> {
    let point = || Query::overlap(Shape::point());
    let task =
        Task::new(point()).with_velocity(vec2!(1, 0)).with_range(fx!(2)).with_blocked_by(WALL);
    let toml = "shape.kind = 'point'\nvelocity = [1, 0]\nrange = 2\nblocked_by = 'Wall'";
    let json =
        r#"{"shape": {"kind": "point"}, "velocity": [1, 0], "range": 2, "blocked_by": ["wall"]}"#;
    assert_eq!(
        [toml, json].map(|text| parse_task(text, TAGS)),
        [Ok(task.clone()), Ok(task.clone())]
    );
    let start = Command::start(TaskId::new(4), task);
    assert_eq!(parse_command(format!("[start]\nid = 4\n{toml}"), TAGS), Ok(start));

    let allies = Query::nearest(fx!(3)).with_filter(Filter::new().with_targets(Targets::Allies));
    assert_eq!(parse_query("nearest.range = 3\ntargets = 'allies'", &[]), Ok(allies));
    let unit = Unit::circle(fx!(1))?.with_faction(Faction::new(2)).with_blocked_by(WALL);
    assert_eq!(parse_unit(r#"{"radius": 1, "faction": 2, "blocked_by": "wall"}"#, TAGS), Ok(unit));
    assert_eq!(parse_unit("{}", TAGS), Ok(Unit::point()));
    assert_eq!(parse_command("stop = 4", &[]), Ok(Command::stop(TaskId::new(4))));
    let steer = Command::steer(TaskId::new(4), None, Some(UnitId::new(5)));
    assert_eq!(parse_command(r#"{"steer": {"task": 4, "homing": 5}}"#, &[]), Ok(steer));
    Ok(())
}

#[test]
fn a_file_holds_any_number_of_abilities() {
    let file: String =
        (0..5000).map(|n| format!("[[task]]\nname = {n}\nshape.kind = 'point'\n")).collect();
    assert_eq!(parse_abilities(file, &[]).unwrap().len(), 5000);
}

#[test]
fn errors_have_their_place() {
    let task = |keys: &str| parse_task(format!("shape.kind = 'point'\n{keys}"), TAGS);
    is_refused(task("require_tags = ['air', 'wal']"), 2, "require_tags", "did you mean `wall`?");
    is_refused(task("require_tags = ''"), 2, "require_tags", "unknown tag");
    is_refused(task("start = 3"), 2, "start", "unknown key");
    is_refused(task("sweep = [1, 0]"), 2, "sweep", "unknown key");
    is_refused(parse_task("delay = 1", TAGS), 1, "", "the key `shape` is missing");
    is_refused(task("range = 3"), 2, "range", "give it a velocity");
    is_refused(task("group = 'fan'"), 2, "group", "whole number");
    is_refused(task("turn_rate = 9\nvelocity = [1, 0]\nrange = -1"), 4, "range", "negative");
    is_refused(task("turn_rate = 9"), 2, "turn_rate", "homing");
    is_refused(parse_query("nearest.range = -1", TAGS), 1, "nearest.range", "negative");
    is_refused(parse_unit("\nmass = -1", TAGS), 2, "mass", "negative");
    is_refused(parse_command("tick = 1", TAGS), 1, "tick", "unknown key");
    is_refused(parse_command("start.shape.kind = 'point'", TAGS), 1, "start", "`id` is missing");

    let file = |text: &str| parse_abilities(text, TAGS);
    let jab = "[[task]]\nname = 'jab'\nshape.kind = 'point'\n";
    is_refused(file(&jab.repeat(2)), 5, "task.name", "duplicate name");
    is_refused(file("[[task]]\nshape.kind = 'point'"), 1, "task", "`name` is missing");
    is_refused(file(&format!("rules = 99\n{jab}")), 1, "rules", "unknown");
    assert!(file(&format!("rules = 1\n{jab}spin = 9")).is_ok());
    is_refused(file(""), 1, "", "`task` is missing");
}

#[test]
fn a_bad_list_of_tags_is_refused() {
    assert!(parse_unit("", &["air", "AIR"]).unwrap_err().cause().contains("twice"));
    assert!(parse_unit("", &[""; 65]).unwrap_err().cause().contains("limit of 64"));
}
