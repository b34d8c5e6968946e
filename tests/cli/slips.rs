//! A slip of the hand costs no file, and no id is misread.

use std::fs::{self, File};
use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, command, piped};

const SCENE: &str = r#"
ticks = 2
content = 9007199254740993
unit = [
    { id = 9007199254740993, position = [0, 0] },
    { id = 9007199254740995, faction = 1, position = [1, 0] },
    { id = 9007199254740999, position = [0, 5], blocked_by = "wall" },
    { id = 4, position = [3, 5], radius = 1, tags = "wall", user = 9007199254740993 },
]
query = [{ name = "q", caster = 9007199254740993, shape = { kind = "circle", radius = 2 }, exclude = [9007199254740997] }]
task = [{ name = "t", caster = 9007199254740993, shape = { kind = "point" }, velocity = [0.6, 0], range = 5, homing = 9007199254740995 }]
command = [
    { tick = 1, move_to = { id = 9007199254740999, position = [4, 5], slide = false } },
    { tick = 2, despawn = 9007199254740993 },
]
"#;

fn run(folder: &Path, args: &str) -> Ran {
    let mut command = command(&Vec::from_iter(args.split(' ')));
    command.current_dir(folder).stdin(File::open(folder.join("s.toml")).unwrap());
    command.output().unwrap().into()
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), SCENE).unwrap();
    run(folder.path(), "run - --record m.hlr --record-level changes").exits(0);
    folder
}

#[test]
fn no_command_replaces_a_file_of_another_kind() {
    let folder = folder();
    let (run, path) = (|args: &str| run(folder.path(), args), |name| folder.path().join(name));
    let writers = [("run - --record", "r"), ("view --svg", "p"), ("verify m.hlr --junit", "j")];
    for (writer, own) in writers {
        fs::write(path(own), "").unwrap();
        run(&format!("{writer} {own}")).exits(0);
    }
    fs::write(path("notes"), "see <svg> and <testsuite>").unwrap();
    fs::write(path("page"), "<!doctype html><html><svg>").unwrap();
    for (writer, own) in writers {
        for name in ["r", "p", "j", "s.toml", "notes", "page"] {
            let before = fs::read(path(name)).unwrap();
            run(&format!("{writer} {name}")).exits(if name == own { 0 } else { 2 });
            assert!(name == own || fs::read(path(name)).unwrap() == before, "{writer} {name}");
        }
    }
    run("view --svg m.hlr").says("m.hlr is a replay").says("`m.hlr --svg m.svg`");
    run("run - --record s.toml").says("s.toml is a scene").says("`s.toml --record s.hlr`");
    fs::write(path("p"), "\u{feff}<?xml version=\"1.0\"?>\n<!-- edited -->\n<svg/>").unwrap();
    run("view --svg p").exits(0);
}

fn largest_number(value: &Value) -> Option<u64> {
    match value {
        Value::Array(list) => list.iter().filter_map(largest_number).max(),
        Value::Object(table) => table.values().filter_map(largest_number).max(),
        _ => value.as_u64(),
    }
}

#[test]
fn a_number_that_a_float_would_change_is_always_quoted() {
    let folder = folder();
    let run = |args: &str| run(folder.path(), args);
    fs::write(folder.path().join("other.toml"), SCENE.replace("[1, 0]", "[1, 1]")).unwrap();
    run("run other.toml --record other.hlr").exits(0);
    for args in [
        "run - --json",
        "explain - --json",
        "explain m.hlr --task t --tick 2 --json",
        "explain m.hlr --tick 1 --unit 9007199254740999 --json",
        "repro m.hlr --query q --tick 0 --unit 9007199254740995 --json",
        "dump m.hlr",
        "diff m.hlr other.hlr --json",
    ] {
        let (plain, quoted) = (run(args), run(&format!("{args} --quote-ids")));
        assert!(plain.stdout.contains("\"900719925474099"), "{args}: {}", plain.stderr);
        assert!(largest_number(&plain.json()) < Some(100), "{}", plain.stdout);
        assert_eq!(plain.stdout.replace('"', ""), quoted.stdout.replace('"', ""));
    }
    let dump = run("dump m.hlr").json();
    assert_eq!(dump["content"], "9007199254740993");
    assert_eq!(dump["ticks"][1]["events"][0]["blocker_user"], "9007199254740993");
}

#[test]
fn small_ids_are_quoted_on_request() {
    let folder = folder();
    let run = |args: &str| run(folder.path(), args);
    assert_eq!(run("run - --json").json()["events"][1]["task_id"], 1);
    let event = &run("run - --json --quote-ids").json()["events"][1];
    assert_eq!((&event["task_id"], &event["tick"]), (&"1".into(), &2.into()));
}

#[test]
fn an_expect_fails_in_a_scene_without_ticks() {
    let unit = "unit = [{ id = 1, position = 0, expect = 0 }]";
    let task = "task = [{ name = 'jab', shape.kind = 'point', expect = [] }]";
    for (scene, owner) in [(unit, "unit 1"), (task, "task \"jab\"")] {
        piped(&["run", "-"], scene).exits(1).says(owner).says("the scene has no `ticks`");
        piped(&["run", "-"], &format!("ticks = 1\n{scene}")).exits(0).prints("1 of 1");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_a_folder_is_not_waited_for() {
    let folder = folder();
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("x.hlr")).status();
    assert!(made.unwrap().success());
    run(folder.path(), "verify .").exits(0).prints("1 replay: 1 ok").says("x.hlr: skipped");
}
