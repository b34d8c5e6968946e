//! `run --record`, and `explain` from a replay.

use std::fs;

use hitlock::replay::{Labels, Level, Options, Reader, Recorder, verify};
use hitlock::{Command, Decision, Query, Shape, Sim, Task, TaskId, Unit, UnitId};

use crate::support::{EVERYTHING, hitlock, piped, scene_files};

fn scratch(name: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name).to_str().unwrap().into();
    (folder, path)
}

#[test]
fn a_recording_verifies_and_is_the_same_under_a_sync_test() {
    let (_folder, replay) = scratch("match.hlr");
    for file in scene_files() {
        let file = file.to_str().unwrap();
        let output = hitlock(&["run", file, "--json", "--record", &replay]).exits(0).json();
        let bytes = fs::read(&replay).unwrap();
        let verification = verify(&bytes[..]);
        assert!(verification.is_ok(), "{file}");
        assert_eq!(output["checksum"], format!("{:016x}", verification.checksum().unwrap()));
        hitlock(&["run", file, "--record", &replay, "--sync-test", "3"]).exits(0);
        assert!(fs::read(&replay).unwrap() == bytes, "{file}");
    }
}

#[test]
fn it_keeps_the_level_the_content_version_and_the_names() {
    let (_folder, replay) = scratch("match.hlr");
    for level in [Level::Checksums, Level::Keyframes, Level::Changes] {
        piped(&["run", "-", "--record", &replay, "--record-level", level.as_str()], EVERYTHING)
            .exits(0);
        let reader = Reader::open(&replay).unwrap();
        assert_eq!((reader.level(), reader.content()), (level, 77));
        let labels = reader.labels();
        let names = [labels.unit(UnitId::new(9)), labels.task(TaskId::new(2)), labels.tag(1)];
        assert_eq!(names, ["totem", "ring", "wall"].map(Some));
    }
}

#[test]
fn it_harms_no_scene_and_says_when_it_cannot_write() {
    let (_folder, scene) = scratch("scene.toml");
    fs::write(&scene, EVERYTHING).unwrap();
    hitlock(&["run", &scene, "--record", &scene]).exits(2).says("is a scene");
    hitlock(&["run", &scene, "--record", &format!("{scene}/a.hlr")]).exits(2).says("cannot record");
    hitlock(&["run", &scene, "--record-level", "changes"]).exits(2);
    assert_eq!(fs::read_to_string(&scene).unwrap(), EVERYTHING);
}

#[test]
fn a_replay_is_explained_like_its_scene() {
    let (scene, (_folder, replay)) = ("examples/scenes/rts.toml", scratch("match.hlr"));
    hitlock(&["run", scene, "--record", &replay]).exits(0);
    let explain = |file: &str, args: &str| {
        hitlock(&Vec::from_iter(["explain", file].into_iter().chain(args.split_whitespace())))
    };
    for args in
        ["", "--query kite-target --json", "--task rifle --tick 2", "--task dart --tick 9 --json"]
    {
        assert_eq!(explain(&replay, args).exits(0).stdout, explain(scene, args).exits(0).stdout);
    }
    explain(&replay, "--task 1 --tick 2").exits(0).prints("task rifle, tick 2");
    explain(&replay, "--task rifle --tick 33").exits(2).says("ends with tick 32");
    explain(&replay, "--task shock-wave --tick 9").exits(2).says("starts in tick 10");
    explain(&replay, "--task dart --tick 20").exits(2).says("it ended in tick");
    explain(&replay, "--task drat --tick 9").exits(2).says("dart");
    hitlock(&["run", &replay]).exits(2).says("hitlock verify");
    let bytes = fs::read(&replay).unwrap();
    fs::write(&replay, &bytes[..bytes.len() / 2]).unwrap();
    explain(&replay, "--task rifle --tick 32").exits(2).says("match.hlr");
}

#[test]
fn a_games_replay_has_shared_names_and_its_handlers_decisions() {
    let (_folder, replay) = scratch("match.hlr");
    let ids = [4, 5].map(TaskId::new);
    let labels = ids.into_iter().fold(Labels::new(), |labels, id| labels.with_task(id, "jab"));
    let mut sim = Sim::default();
    let mut recorder = Recorder::create(&replay, &sim, Options::new().with_labels(labels)).unwrap();
    let mut commands = vec![Command::spawn(UnitId::new(1), Unit::point())];
    commands.extend(ids.map(|id| Command::start(id, Task::new(Query::overlap(Shape::point())))));
    recorder.step_with(&mut sim, &commands, &mut Vec::new(), |_, _| Decision::Decline).unwrap();
    recorder.finish().unwrap();
    hitlock(&["explain", &replay, "--task", "jab", "--tick", "1"]).exits(2).says("4 or 5");
    hitlock(&["explain", &replay, "--task", "5", "--tick", "1"]).exits(0).prints("declined");
}

#[test]
fn a_replay_that_breaks_later_is_still_explained_but_exits_with_2() {
    let (_folder, replay) = scratch("match.hlr");
    hitlock(&["run", "tests/cases/task-last-tick.toml", "--record", &replay]).exits(0);
    let bytes = fs::read(&replay).unwrap();
    fs::write(&replay, &bytes[..bytes.len() - 5]).unwrap();
    for (command, text) in [("explain", "hit"), ("repro", "expect")] {
        let args = [command, &replay, "--task", "bolt", "--tick", "4", "--unit", "1"];
        hitlock(&args).exits(2).prints(text).says("truncated");
    }
}

#[test]
fn a_query_with_a_position_is_pointed_to_its_offset() {
    let (_folder, scene) = scratch("scene.toml");
    fs::write(&scene, "[[query]]\nshape = { kind = \"point\" }\nposition = [1, 1]\n").unwrap();
    hitlock(&["run", &scene]).exits(2).says("did you mean `offset`?");
}
