//! Scenes that are built and amended in code.

use hitlock::scene::{Scene, SceneQuery, SceneTask};
use hitlock::{Command, Filter, Query, Shape, Tags, Task, TaskId, Unit, UnitId, World, fx, vec2};

use crate::support::{EVERYTHING, play};

const HERO: UnitId = UnitId::new(1);

fn point() -> Query {
    Query::overlap(Shape::point())
}

fn scene() -> Scene {
    let mut world = World::new();
    world.insert(HERO, Unit::circle(fx!(0.5)).unwrap().with_tags(Tags::bit(2))).unwrap();
    Scene::new(world)
}

#[test]
fn a_built_scene_is_written_tidily() {
    let mut scene = scene();
    scene.set_ticks(5).unwrap();
    scene.set_unit_name(HERO, "hero");
    scene.set_tag_name(1, "tag-2").unwrap();
    let query = point().with_filter(Filter::new().with_excluded_tags(Tags::bit(1)));
    scene.insert_query(SceneQuery::new("poke", query).with_expect([HERO])).unwrap();
    let task = SceneTask::new("jab", Task::new(point()).with_delay_ticks(2), 1);
    let id = scene.insert_task(task.with_expect([(3, HERO)])).unwrap();
    scene.push_command(4, Command::stop(id)).unwrap();
    let expected = r#"version = 1
rules = 3
ticks = 5
tags = ["tag-0", "tag-2", "tag-2-2"]

[[unit]]
id = 1
name = "hero"
position = [0, 0]
radius = 0.5
tags = ["tag-2-2"]

[[query]]
name = "poke"
shape = { kind = "point" }
exclude_tags = ["tag-2"]
expect = [1]

[[task]]
name = "jab"
shape = { kind = "point" }
start = 3
expect = [[3, 1]]

[[command]]
tick = 4
stop = "jab"
"#;
    assert_eq!(scene.to_toml(), expected);
    assert_eq!(play(&Scene::parse(expected).unwrap()), play(&scene));
}

#[test]
fn an_entry_replaces_the_one_of_its_name() {
    let mut scene = Scene::parse(EVERYTHING).unwrap();
    assert_eq!(scene.commands(2).len(), 1);
    scene.insert_query(SceneQuery::new("sweep", point())).unwrap();
    assert_eq!((scene.queries().len(), scene.queries()[0].query()), (2, &point()));
    assert_eq!(scene.insert_task(SceneTask::new("orb", Task::new(point()), 5)), Ok(TaskId::new(1)));
    assert_eq!((scene.commands(2).len(), scene.commands(5).len()), (0, 1));
}

#[test]
fn a_refusal_changes_nothing() {
    let mut scene = Scene::parse(EVERYTHING).unwrap();
    let (before, stranger) = (scene.to_toml(), UnitId::new(404));
    let refusals = [
        scene.set_ticks(Scene::MAX_TICKS + 1),
        scene.set_world(World::new()),
        scene.set_tag_name(64, "new"),
        scene.set_tag_name(9, "WALL"),
        scene.insert_query(SceneQuery::new("sweep", point().cast_by(stranger))),
        scene.insert_task(SceneTask::new("orb", Task::new(point().cast_by(stranger)), 1)).map(drop),
        scene.insert_task(SceneTask::new("new", Task::new(point()), 0)).map(drop),
        scene.push_command(0, Command::despawn(HERO)),
        scene.push_command(1, Command::stop(TaskId::new(4))),
        scene.push_command(1, Command::start(TaskId::new(4), Task::new(point()))),
        scene.push_command(1, Command::spawn(stranger, Unit::point().at(vec2!(20000000, 0)))),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(scene.to_toml(), before);
}

#[test]
fn default_names_avoid_the_given_ones() {
    let text = "query = [{ shape.kind = 'point' }, { shape.kind = 'point', name = 'query-1' }, { shape.kind = 'point' }]";
    let scene = Scene::parse(text).unwrap();
    let names: Vec<_> = scene.queries().iter().map(SceneQuery::name).collect();
    assert_eq!(names, ["query-1-2", "query-1", "query-3"]);
}
