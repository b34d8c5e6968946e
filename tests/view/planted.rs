//! Replays that only a game can make: with a planted desync, or of a world alone. The browser tests
//! open the files that these leave.

use std::fs;

use hitlock::replay::{Options, Recorder, WorldRecorder};
use hitlock::scene::Scene;
use hitlock::{
    Command, GameFields, Hits, Query, Shape, Sim, Task, TaskId, Unit, UnitId, Vec2, World, fx, vec2,
};
use serde_json::{Value, json};

use crate::Folder;
use crate::bytes::File;
use crate::client::Viewer;
use crate::ticks::{SKIRMISH, recorded};

fn leave(name: &str, bytes: Vec<u8>) -> String {
    let path = format!("{}/{name}.hlr", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&path, bytes).unwrap();
    path
}

fn overview(paths: &[&str]) -> Value {
    Viewer::start(&Folder::new(), paths).ask("overview", &json!({}))
}

fn pair() -> World {
    let mut world = World::new();
    for (id, x) in [(1, fx!(1)), (2, fx!(5))] {
        world.insert(UnitId::new(id), Unit::point().at(Vec2::new(x, fx!(0)))).unwrap();
    }
    world
}

fn nova(radius: i32) -> Query {
    Query::overlap(Shape::circle(radius.into()).unwrap())
}

/// The replay of a machine that has a unit at a wrong place from one tick on. A recorder refuses
/// such a slip, so the ticks of a match that began that way are joined to those of the true one.
fn with_a_slip(
    world: &World,
    (unit, place): (u64, Vec2),
    tick: usize,
    record: impl Fn(Sim) -> Vec<u8>,
) -> Vec<u8> {
    let mut wrong = world.clone();
    wrong.set_position(UnitId::new(unit), place).unwrap();
    let [mut file, mut later] =
        [world.clone(), wrong].map(|world| File::parse(&record(Sim::new(world))));
    // Two chunks come before tick 0.
    file.chunks.truncate(2 + tick);
    file.chunks.extend(later.chunks.drain(2 + tick..));
    file.seal()
}

#[test]
fn a_desync_of_a_unit_is_found_and_the_terminal_is_told() {
    let scene = Scene::parse(SKIRMISH).unwrap();
    let replay = with_a_slip(scene.world(), (6, vec2!(14, 2.5)), 7, |mut sim| {
        let mut recorder =
            Recorder::new(Vec::new(), &sim, Options::new().with_keyframe_ticks(7)).unwrap();
        for tick in 1..=12 {
            recorder.step(&mut sim, scene.commands(tick), &mut Vec::new()).unwrap();
        }
        recorder.finish().unwrap()
    });
    let path = leave("state", replay);
    // A peer that parts from it earlier, by a command of its own.
    let mut sim = Sim::new(scene.world().clone());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for tick in 1..=12 {
        let own = (tick == 4).then(|| Command::despawn(UnitId::new(4)));
        let commands: Vec<_> = scene.commands(tick).iter().cloned().chain(own).collect();
        recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
    }
    let both = overview(&[&path, &leave("state-peer", recorder.finish().unwrap())]);
    assert_eq!([&both["desyncs"][0]["tick"], &both["desyncs"][1]["tick"]], [4, 7]);
    let desync = &overview(&[&path])["desyncs"][0];
    assert_eq!(
        [&desync["tick"], &desync["unit"], &desync["task"]],
        [&json!(7), &json!("6"), &Value::Null]
    );
    let drawn = Folder::new().run(&["view", &path, "--svg", "-", "--tick", "7"]);
    assert!(
        String::from_utf8(drawn.stderr).unwrap().contains("desyncs in tick 7, unit 6, position")
    );
    assert!(String::from_utf8(drawn.stdout).unwrap().contains("As the other side has it"));

    let folder = recorded();
    assert!(folder.run(&["view", "match.hlr", "--svg", "-"]).stderr.is_empty());
    assert_eq!(
        Viewer::start(&folder, &["match.hlr"]).ask("overview", &json!({}))["desyncs"],
        json!([])
    );
}

#[test]
fn a_desync_of_a_query_names_that_query() {
    let replay = with_a_slip(&pair(), (2, vec2!(50, 0)), 2, |mut sim| {
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        for _ in 2..=3 {
            recorder.end_tick(None).unwrap();
            recorder.named_query("near", &sim, &nova(2), &mut Hits::new()).unwrap();
            recorder.named_query("far", &sim, &nova(9), &mut Hits::new()).unwrap();
            recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        }
        recorder.finish().unwrap()
    });
    let desync = &overview(&[&leave("query", replay)])["desyncs"][0];
    assert_eq!([&desync["tick"], &desync["query"]], [2, 1]);
    assert_eq!(desync["rows"][1], json!(["Its hits", "1", "1; 2"]));
}

#[test]
fn a_desync_of_a_task_names_that_task() {
    let novas = [(1, 2), (2, 9)]
        .map(|(id, radius)| Command::start(TaskId::new(id), Task::new(nova(radius))));
    let replay = with_a_slip(&pair(), (2, vec2!(50, 0)), 1, |mut sim| {
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        recorder.step(&mut sim, &novas, &mut Vec::new()).unwrap();
        recorder.finish().unwrap()
    });
    let desync = &overview(&[&leave("task", replay)])["desyncs"][0];
    assert_eq!([&desync["tick"], &desync["task"]], [&json!(1), &json!("2")]);
}

#[test]
fn two_peers_part_in_a_field_of_the_game() {
    let [a, b] = [("peer-a", 61), ("peer-b", 60)].map(|(name, wounded)| {
        let mut sim = Sim::new(pair());
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        for tick in 1..=5 {
            recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
            let mut fields = GameFields::new();
            fields.unit(UnitId::new(2)).set("hp", if tick < 3 { 100 } else { wounded });
            recorder.end_tick_with(None, &fields).unwrap();
        }
        leave(name, recorder.finish().unwrap())
    });
    let desync = &overview(&[&a, &b])["desyncs"][0];
    assert_eq!(desync["tick"], 3);
    assert!(
        desync["rows"].as_array().unwrap().contains(&json!(["unit 2, hp", "61", "60"])),
        "{desync}"
    );
    let folder = Folder::with_scene(SKIRMISH);
    assert!(
        folder.fails(&["view", &a, "scene.toml", "--svg", "-"]).contains("must both be replays")
    );
}

#[test]
fn two_peers_part_in_an_input() {
    let [a, b] = [("input-a", 7), ("input-b", 9)].map(|(name, key)| {
        let mut sim = Sim::new(pair());
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        for tick in 1..=5 {
            recorder.input(1, &[0, if tick == 4 { key } else { 0 }]).unwrap();
            recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        }
        leave(name, recorder.finish().unwrap())
    });
    assert_eq!(overview(&[&a, &b])["desyncs"][0]["tick"], 4);
}

#[test]
fn a_replay_of_a_late_joiner_has_its_own_ticks() {
    let (mut sim, events) = (Sim::new(pair()), &mut Vec::new());
    let bolt = Task::new(nova(1)).with_velocity(vec2!(0.01, 0)).with_range(fx!(9));
    sim.step(&[Command::start(TaskId::new(1), bolt)], events);
    (1..395).for_each(|_| sim.step(&[], events));
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    (0..10).for_each(|_| recorder.step(&mut sim, &[], events).unwrap());
    let path = leave("late", recorder.finish().unwrap());
    let found = overview(&[&path]);
    assert_eq!([&found["first"], &found["last"]], [395, 405]);
    let text = Folder::new().passes(&["explain", &path, "--task", "1", "--unit", "2"]);
    assert!(
        text.contains("ticks 396 to 405: still running") && text.contains("hit: in tick 400"),
        "{text}"
    );
}

#[test]
fn the_events_of_a_world_alone_are_its_hits() {
    let (mut world, mut hits) = (pair(), Hits::new());
    world.remove(UnitId::new(1)).unwrap();
    let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new()).unwrap();
    for tick in 1..=6 {
        world
            .set_position(UnitId::new(2), if tick == 4 { vec2!(2, 0) } else { vec2!(5, 0) })
            .unwrap();
        recorder.named_query("tiny", &world, &nova(1), &mut hits).unwrap();
        recorder.named_query("near", &world, &nova(3), &mut hits).unwrap();
        recorder.end_tick(&world, None).unwrap();
    }
    assert_eq!(overview(&[&leave("world", recorder.finish().unwrap())])["event_ticks"], json!([4]));
}
