//! Scenes with ticks, and replays.

use std::fs;

use hitlock::replay::{Options, WorldRecorder};
use hitlock::scene::Scene;
use hitlock::{Hits, Query, Shape, Unit, UnitId, World, fx, vec2};
use serde_json::{Value, json};

use crate::Folder;
use crate::client::{Viewer, hits};
use crate::svg::stages;

/// Tasks of every kind, among units that move, teleport, come and go.
pub const SKIRMISH: &str = r#"
ticks = 12
unit = [
  { id = 1, name = "hero", position = [0, 0], facing = 10, velocity = [0.25, 0], radius = 0.5 },
  { id = 2, faction = 1, position = [3, 0.5], radius = 0.5 },
  { id = 3, faction = 1, position = [7, 4], velocity = [0, -0.5], radius = 0.75 },
  { id = 4, faction = 1, position = [11, 2], radius = 0.5 },
  { id = 5, faction = 2, position = [13, 2], tags = ["wall"], shape = { kind = "box", half_extents = [0.2, 3] } },
  { id = 6, faction = 1, position = [14, 2.4], radius = 0.5 },
  { id = 7, position = [5, -4], facing = 100 },
]
command = [
  { tick = 3, move_to = { id = 2, position = [2, 2] } },
  { tick = 2, despawn = 7 },
  { tick = 5, set = { id = 2, position = [4, -1] } },
  { tick = 6, spawn = { id = 8, faction = 1, position = [2, 1], radius = 0.3 } },
]
task = [
  { name = "bolt", caster = 1, shape = { kind = "circle", radius = 0.3 }, velocity = [2.5, 0], range = 30, blocked_by = ["wall"] },
  { name = "burn", caster = 1, shape = { kind = "circle", radius = 2 }, duration = 12, interval = 3, growth = 0.5, limit = 1 },
  { name = "orphan", caster = 7, shape = { kind = "circle", radius = 1 }, velocity = [1, 0], range = 4.5 },
  { name = "dash", caster = 1, start = 3, shape = { kind = "sector", radius = 5, arc = 60 }, swept = true, duration = 6 },
  { name = "blink", caster = 1, start = 9, shape = { kind = "circle", radius = 6 } },
]
"#;

pub fn recorded() -> Folder {
    let folder = Folder::with_scene(SKIRMISH);
    folder.passes(&["run", "scene.toml", "--record", "match.hlr"]);
    folder
}

#[test]
fn a_tick_and_its_saved_copy_hit_whom_the_run_hit() {
    let folder = recorded();
    let run: Value =
        serde_json::from_str(&folder.passes(&["run", "scene.toml", "--json"])).unwrap();
    let events = run["events"].as_array().unwrap();
    let strikes: Vec<_> = events.iter().filter(|event| event["kind"] == "hit").collect();
    for file in ["scene.toml", "match.hlr"] {
        let (viewer, mut seen) = (Viewer::start(&folder, &[file]), 0);
        // Out of order, as in scrubbing.
        for tick in (1..=12).map(|step| step * 5 % 13) {
            for task in viewer.ask("frame", &json!({ "tick": tick }))["tasks"].as_array().unwrap() {
                let own =
                    strikes.iter().filter(|hit| hit["tick"] == tick && hit["task"] == task[1]);
                let mut expected: Vec<_> = own.map(|hit| hit["unit"].to_string()).collect();
                expected.sort();
                let mut view = json!({ "tick": tick, "task": task[0] });
                assert_eq!(hits(&viewer.ask("frame", &view)), expected, "{file} {view}");
                view["copy"] = json!({});
                let saved = Scene::parse(viewer.save(&view)).unwrap();
                let mut ids: Vec<_> = saved
                    .tasks()
                    .flat_map(|(_, it)| it.expect().unwrap())
                    .filter(|hit| hit.0 == saved.ticks())
                    .map(|hit| hit.1.to_string())
                    .collect();
                ids.sort();
                assert_eq!(ids, expected, "{file} {view}");
                seen += expected.len();
            }
        }
        assert!(seen == strikes.len() && seen > 10, "{seen}");
    }
}

#[test]
fn a_scene_is_saved_with_the_hits_of_its_tasks() {
    let folder = Folder::with_scene(SKIRMISH);
    let view = json!({ "tick": 4, "edits": { "units": { "4": { "position": ["50", "50"] } } } });
    let viewer = Viewer::start(&folder, &["scene.toml"]);
    let (saved, unedited) = (viewer.save(&view), viewer.save(&json!({})));
    assert_eq!(saved.matches("expect = ").count(), 5);
    assert!(unedited.contains("[5, 4]") && !saved.contains("[5, 4]"), "{unedited}");
    folder.passes_scene(&saved);
}

#[test]
fn a_tick_of_a_replay_is_drawn() {
    let folder = recorded();
    let args = ["view", "match.hlr", "--svg", "-", "--tick", "6", "--task"];
    let svg = folder.passes(&[&args[..], &["bolt"]].concat());
    assert!(stages(&svg).contains(&(6, "task")), "the wall shields it: {:?}", stages(&svg));
    let with_the_hero = folder.passes(&[&args[..], &["bolt", "--unit", "1"]].concat());
    assert!(with_the_hero.contains(">hero<"));
    assert!(
        folder
            .fails(&[&args[..], &["blink"]].concat())
            .contains("does not act in tick 6: it starts in tick 9")
    );
}

#[test]
fn a_cut_replay_is_drawn_as_far_as_it_goes_and_still_fails() {
    let folder = recorded();
    let bytes = fs::read(folder.path("match.hlr")).unwrap();
    fs::write(folder.path("cut.hlr"), &bytes[..bytes.len() - 5]).unwrap();
    let message = folder.fails(&["view", "cut.hlr", "--svg", "cut.svg", "--tick", "1"]);
    assert!(message.contains("cut.hlr") && folder.path("cut.svg").exists(), "{message}");
}

#[test]
fn a_query_of_a_game_without_a_simulation_sees_the_world_of_its_time() {
    let (folder, mut world, id) = (Folder::new(), World::new(), UnitId::new(1));
    world.insert(id, Unit::point().at(vec2!(9, 0))).unwrap();
    let mut recorder =
        WorldRecorder::create(folder.path("ecs.hlr"), &world, Options::new()).unwrap();
    let nova = Query::overlap(Shape::circle(fx!(2)).unwrap());
    for (name, position) in [("far", vec2!(5, 0)), ("near", vec2!(1, 0))] {
        world.set_position(id, position).unwrap();
        recorder.named_query(name, &world, &nova, &mut Hits::new()).unwrap();
    }
    world.set_position(id, vec2!(7, 0)).unwrap();
    recorder.end_tick(&world, None).unwrap();
    recorder.finish().unwrap();

    let viewer = Viewer::start(&folder, &["ecs.hlr"]);
    let [far, near] =
        [0, 1].map(|query| viewer.ask("frame", &json!({ "tick": 1, "query": query })));
    assert_eq!([&far["units"][0]["at"][0], &near["units"][0]["at"][0]], [5.0, 1.0]);
    assert_eq!((hits(&far), hits(&near)), (vec![], vec!["1"]));
    let svg = folder.passes(&["view", "ecs.hlr", "--svg", "-", "--tick", "1", "--query", "near"]);
    assert_eq!(stages(&svg), [(1, "hit")]);
}
