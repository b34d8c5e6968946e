//! Every option, as the cases have it, through the viewer, `explain` and `repro`.

use std::collections::BTreeSet;
use std::fs;

use hitlock::scene::Scene;
use serde_json::{Value, json};

use crate::Folder;
use crate::client::{Viewer, hits};
use crate::svg::stages;

/// Each case that has ticks, recorded as `match.hlr`, with those events.
fn cases() -> impl Iterator<Item = (Folder, Vec<Value>)> {
    let paths = fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.map(|path| fs::read_to_string(path).unwrap());
    texts.filter(|text| Scene::parse(text).unwrap().ticks() > 0).map(|text| {
        let folder = Folder::with_scene(&text);
        let run = folder.passes(&["run", "scene.toml", "--json", "--record", "match.hlr"]);
        let events = serde_json::from_str::<Value>(&run).unwrap()["events"].take();
        (folder, serde_json::from_value(events).unwrap())
    })
}

fn units_of<'a>(events: impl Iterator<Item = &'a Value>) -> BTreeSet<u64> {
    let strikes = events.filter(|it| it["kind"] == "hit" || it["kind"] == "enter");
    strikes.map(|it| it["unit"].as_u64().unwrap()).collect()
}

#[test]
fn a_tick_shows_its_hits_and_its_task_can_be_edited_and_saved() {
    let mut kinds = BTreeSet::new();
    for (folder, events) in cases() {
        let viewer = Viewer::start(&folder, &["match.hlr"]);
        for event in events.iter().filter(|it| !it["task_id"].is_null()) {
            let (tick, task) = (&event["tick"], event["task_id"].to_string());
            let mut view = json!({ "tick": tick, "task": task });
            let frame = viewer.ask("frame", &view);
            let own = events.iter().filter(|it| it["tick"] == *tick && it["task"] == event["task"]);
            let shown: BTreeSet<_> = hits(&frame).iter().map(|id| id.parse().unwrap()).collect();
            assert_eq!(shown, units_of(own), "{event}");
            view["copy"] = json!({ "tasks": { &task: {} } });
            let edited = viewer.ask("frame", &view);
            for key in ["units", "traces", "events", "query"] {
                assert_eq!(edited[key], frame[key], "{key} of {event}");
            }
            view["copy"]["tasks"][&task]["exclude"] = json!(["999"]);
            let saved = viewer.save(&view);
            let is_idle = frame["cast"].is_null();
            assert!(Scene::parse(&saved).is_ok() && (is_idle || saved.contains("999]")), "{saved}");
            kinds.insert(event["kind"].to_string());
        }
    }
    assert!(kinds.len() >= 3, "{kinds:?}");
}

#[test]
fn each_hit_and_bump_is_explained_and_reproduced() {
    let mut seen = BTreeSet::new();
    for (folder, events) in cases() {
        let telling = events.iter().filter(|it| it["kind"] == "hit" || it["kind"] == "bump");
        // The last of each task, since that has the most behind it.
        for event in telling
            .rev()
            .filter(|it| seen.insert([&it["task"], &it["burst"]].map(Value::to_string)))
        {
            let [tick, unit] = ["tick", "unit"].map(|key| event[key].to_string());
            let mut args = vec!["explain", "match.hlr", "--tick", &tick, "--unit", &unit];
            args.extend(event["task"].as_str().iter().flat_map(|name| ["--task", name]));
            let sentence =
                if event["kind"] == "hit" { format!("{unit} hit") } else { "it met".into() };
            assert!(folder.passes(&args).contains(&sentence), "{event}");
            args[0] = "repro";
            let small = folder.passes(&args);
            assert!(small.lines().next().unwrap().contains(&sentence), "{small}");
            folder.passes_scene(&small);
        }
    }
    assert!(seen.len() >= 16, "{seen:?}");
}

#[test]
fn a_whole_path_shows_all_that_the_task_hit() {
    for (folder, events) in cases() {
        let names: BTreeSet<_> = events.iter().filter_map(|it| it["task"].as_str()).collect();
        for name in names {
            let svg = folder.passes(&["view", "match.hlr", "--task", name, "--svg", "-"]);
            let shown = stages(&svg).into_iter().filter(|(_, stage)| *stage == "hit");
            let own = events.iter().filter(|it| it["task"] == name);
            assert_eq!(shown.map(|(id, _)| id).collect::<BTreeSet<_>>(), units_of(own), "{name}");
        }
    }
}
