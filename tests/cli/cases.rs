//! Scenes with known answers, and what becomes of them when they are written and read again.

use hitlock::scene::Scene;

use crate::support::{EVERYTHING, assert_same, hitlock, piped, scene_files};

#[test]
fn every_expect_holds_with_and_without_a_sync_test() {
    for file in scene_files() {
        let scene = Scene::load(&file).unwrap();
        assert!(scene.queries().iter().all(|query| query.expect().is_some()), "{file:?}");
        assert!(scene.tasks().all(|(_, task)| task.expect().is_some()), "{file:?}");
        let (file, expects) = (
            file.to_str().unwrap(),
            scene.queries().len() + scene.tasks().len() + scene.unit_expects().len(),
        );
        hitlock(&["run", file]).exits(0).prints(&format!("{expects} of {expects} expect"));
        let plain = hitlock(&["run", file, "--json"]).exits(0);
        assert_eq!(plain.stderr, "");
        for depth in ["1", "7"] {
            let rolled_back = hitlock(&["run", file, "--json", "--sync-test", depth]).exits(0);
            assert_eq!(rolled_back.stdout, plain.stdout, "{file}");
        }
    }
}

#[test]
fn a_written_scene_reads_back_the_same() {
    for file in scene_files() {
        let scene = Scene::load(&file).unwrap();
        for text in [scene.to_toml(), scene.to_json()] {
            let again = Scene::parse(&text).unwrap();
            assert_same(&scene, &again);
            assert_eq!(again.to_toml(), scene.to_toml());
        }
    }
}

#[test]
fn other_parsers_find_the_same_document_in_both_forms() {
    for file in scene_files() {
        let scene = Scene::load(&file).unwrap();
        // A tool that takes all numbers through floats loses nothing of the JSON.
        let json: serde_json::Value = serde_json::from_str(&scene.to_json()).unwrap();
        assert_same(&scene, &Scene::parse(format!("{json:#}")).unwrap());
        let toml: toml::Table = scene.to_toml().parse().unwrap();
        assert_eq!(toml.len(), json.as_object().unwrap().len());
    }
}

#[test]
fn writing_keeps_every_key() {
    fn keys(text: &str) -> Vec<&str> {
        let mut keys: Vec<_> =
            text.split(" = ").filter_map(|before| before.rsplit([' ', '\n']).next()).collect();
        keys.retain(|key| !["name", "rules", ""].contains(key));
        keys.sort_unstable();
        keys
    }
    assert_eq!(keys(&Scene::parse(EVERYTHING).unwrap().to_toml()), keys(EVERYTHING));
}

#[test]
fn a_group_remembers_across_the_gap_between_its_tasks() {
    let scene = r#"
        ticks = 9
        unit = [{ id = 1, position = [0, 0] }]
        task = [
            { shape.kind = "point", start = 6, group = "A", expect = [] },
            { shape.kind = "point", start = 2, group = "a", expect = [[2, 1]] },
            { shape.kind = "point", start = 3, group = 0, expect = [[3, 1]] },
            { shape.kind = "point", start = 9, group = "0", expect = [] },
            { shape.kind = "point", start = 4, group = "b", expect = [[4, 1]] },
        ]
    "#;
    piped(&["run", "-", "--sync-test", "3"], scene).exits(0).prints("5 of 5");
}

#[test]
fn a_task_can_be_stopped_before_at_and_after_its_start() {
    for (stop, expected) in [
        (2, "2 end stopped"),
        (4, "4 end stopped"),
        (5, "4 hit null, 5 end stopped"),
        (6, "4 hit null, 5 end duration, 6 refused unknown_id"),
    ] {
        let scene = format!(
            r#"ticks = 8
            unit = [{{ id = 1, position = [0, 0] }}]
            task = [{{ name = "zap", shape.kind = "point", start = 4, duration = 2 }}]
            command = [{{ tick = {stop}, stop = "zap" }}]"#
        );
        let output = piped(&["run", "-", "--json"], &scene).exits(0).json();
        let events = output["events"].as_array().unwrap().iter();
        let events: Vec<_> =
            events.map(|e| format!("{} {} {}", e["tick"], e["kind"], e["reason"])).collect();
        assert_eq!(events.join(", ").replace('"', ""), expected);
    }
}

#[test]
fn a_task_sees_the_commands_of_its_tick() {
    let scene = r#"
        ticks = 2
        unit = [{ id = 1, position = [0, 0] }, { id = 2, position = [1, 0], faction = 1 }]
        task = [{ caster = 1, start = 2, shape = { kind = "circle", radius = 2 }, expect = [[2, 2]] }]
        command = [{ tick = 2, despawn = 1 }, { tick = 2, spawn = { id = 1, position = [2, 0] } }]
    "#;
    piped(&["run", "-"], scene).exits(0).prints("1 of 1");
}

#[test]
fn the_manuals_example_holds() {
    let manual = include_str!("../../docs/scene-format.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    piped(&["run", "-"], example).exits(0).prints("2 of 2");
}
