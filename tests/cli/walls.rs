//! `run`, `explain` and `repro` among walls.

use serde_json::json;

use crate::support::{Ran, hitlock, piped};

const LESSON: &str = "src/bin/hitlock/view/scenes/walls.toml";

/// Runs a command on the lesson and on its recording, which must print the same.
fn on_both(args: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("walls.hlr");
    hitlock(&["run", LESSON, "--record", replay.to_str().unwrap()]).exits(0);
    let [of_scene, of_replay] = [LESSON, replay.to_str().unwrap()]
        .map(|file| hitlock(&Vec::from_iter(args.split(' ').chain([file]))).exits(0));
    assert_eq!(of_scene.stdout.replace("the scene:", "the replay:"), of_replay.stdout);
    of_replay
}

#[test]
fn run_prints_bumps_bounces_and_bursts() {
    hitlock(&["run", LESSON])
        .exits(0)
        .prints("into wall 2, at (3.7, ")
        .prints("bounce")
        .prints("burst, ");
    let ran = hitlock(&["run", LESSON, "--json"]).json();
    let events = ran["events"].as_array().unwrap();
    let [bump, bounce, hit] =
        ["bump", "bounce", "hit"].map(|kind| events.iter().find(|it| it["kind"] == kind).unwrap());
    assert_eq!([&bump["unit"], &bump["blocker"], &bounce["unit"]], [6, 2, 2]);
    assert_eq!(bump["normal"], json!(["-1", "0"]));
    assert!(hit["burst"] == true && hit["edge_distance"].is_string() && bounce["burst"] == false);
}

#[test]
fn run_checks_where_a_unit_ends_and_prints_the_warnings() {
    let scene = |expect: &str, rest: &str| {
        let unit = format!(
            "{{ id = 1, name = \"imp\", position = 0, velocity = [1, 0], expect = {expect} }}"
        );
        piped(&["run", "-"], &format!("ticks = 2\nunit = [{unit}]\n{rest}"))
    };
    scene("[2.0009, 0]", "").exits(0).prints("1 of 1 expect held");
    scene("[2.001, 0]", "")
        .exits(1)
        .says("imp 1: expected [2.001, 0], got [2, 0], which is 0.001 away");
    scene("[1, 0]", "command = [{ tick = 2, despawn = 1 }]").exits(1).says("it is not there");
    let query = r#"query = [{ shape = { kind = "point" }, occluded_by = "wal" }]"#;
    scene("[2, 0]", query).exits(0).says("warning").says("wal");
    let shot =
        r#"task = [{ shape = { kind = "point" }, velocity = [1, 0], range = 1, homing = 7 }]"#;
    scene("[2, 0]", shot).exits(0).says("warning").says("there is never a unit 7");
}

#[test]
fn explain_names_the_wall_that_hides_or_stops_a_unit() {
    on_both("explain --unit 3").prints("sapper 3 missed: hidden by wall 2");
    assert_eq!(on_both("explain --unit 3 --json").json()["verdicts"][0]["blocker"], 2);
    on_both("explain --tick 2 --unit 6")
        .prints("brute 6, tick 2: moved (2.5, ")
        .prints("it met wall 2 at (3.7, ");
    on_both("explain --tick 1 --unit 5").prints("moved (-1.5, -0.9) freely");
    let slide = &on_both("explain --tick 3 --unit 5 --task grenade --json").json()["move"];
    assert_eq!([&slide["wish"], &slide["met"][0]["unit"]], [&json!(["-1.5", "-0.9"]), &json!(2)]);
    on_both("explain --task grenade").prints("grunt 7 hit: by the burst, in tick 3");
    let whole = on_both("explain --task grenade --unit 3 --json").json();
    assert_eq!([&whole["end"], &whole["verdicts"][0]["cause"]], ["range", "aim"]);
    on_both("explain --tick 3 --unit 7 --task grenade").prints("(the burst)");
    hitlock(&["explain", LESSON, "--tick", "2", "--unit", "99"]).exits(2).says("no unit 99");
}

#[test]
fn explain_says_that_a_wall_stopped_the_bolt_and_names_one_that_has_no_name() {
    let scene = r#"ticks = 1
        unit = [
          { id = 1, name = "creep", position = [5, 0], radius = 0.5 },
          { id = 2, position = [2.5, 0], wall = true, shape = { kind = "box", half_extents = [0.5, 3] } },
        ]
        task = [{ name = "bolt", shape = { kind = "point" }, velocity = [4, 0], range = 16 }]
        query = [{ name = "ray", shape = { kind = "point" }, sweep = [4, 0] }]"#;
    piped(&["explain", "-"], scene).prints("creep 1 missed: stopped 2.5 short by wall 2");
    piped(&["explain", "-", "--task", "bolt"], scene)
        .exits(0)
        .prints("task bolt, tick 1: ended (blocked)")
        .prints("creep 1 missed: wall 2 stopped it 2.5 short; it would have hit in tick 2");
    piped(&["explain", "-", "--task", "bolt", "--tick", "1"], scene)
        .prints("creep 1 missed: stopped 2.5 short by wall 2");

    let explain = |more: &[&str], scene: &str| {
        piped(&[&["explain", "-", "--task", "bolt"], more].concat(), scene)
    };
    assert_eq!(explain(&[], scene).stdout.matches(" missed: ").count(), 1);
    explain(&["--unit", "2"], scene).prints("wall 2 missed: a wall, which is no target");
    explain(&[], &scene.replace("ticks = 1", "")).exits(2).says("the scene has no `ticks`");
}

#[test]
fn repro_keeps_each_tile_that_hides_a_part_of_the_unit_and_no_other() {
    let tile = |y: i32| {
        format!(
            r#"{{ id = {}, position = [3, {y}], wall = true, shape = {{ kind = "box", half_extents = [0.5, 0.5] }} }},"#,
            20 + y
        )
    };
    let scene = format!(
        r#"unit = [{} {{ id = 1, position = [6, 0], radius = 2 }}]
        query = [{{ name = "blast", shape = {{ kind = "circle", radius = 9 }} }}]"#,
        String::from_iter((-9..=9).map(tile))
    );
    let ran =
        piped(&["repro", "-", "--query", "blast", "--tick", "0", "--unit", "1"], &scene).exits(0);
    assert_eq!(ran.stdout.matches("wall = true").count(), 3, "{}", ran.stdout);
    piped(&["explain", "-"], &ran.stdout).prints("unit 1 missed: hidden by wall 20");
}

#[test]
fn explain_says_who_held_a_unit_back_and_who_pushed_it() {
    let scene = r#"ticks = 8
        bounds = [[-9, -9], [9, 9]]
        unit = [
          { id = 1, name = "knight", position = [0, 0], velocity = [0.25, 0], radius = 0.5, mass = 1 },
          { id = 2, name = "ogre", position = [2, 0], radius = 0.5, mass = 1, faction = 1 },
          { id = 3, name = "squire", position = [1.5, 4.1], radius = 0.5, mass = 1 },
          { id = 4, name = "rider", position = [0, 4], velocity = [0.25, 0], radius = 0.5, mass = 9 },
          { id = 5, name = "scout", position = [0, -4], radius = 0.5, mass = 1 },
          { id = 6, name = "thief", position = [-8, 0], velocity = [-1, 0] },
          { id = 7, name = "sentry", position = [9, 0] },
        ]
        command = [{ tick = 1, walk_to = { id = 5, position = [8, -4], speed = 0.25 } }]"#;
    let explain = |unit| piped(&["explain", "-", "--tick", "5", "--unit", unit], scene).exits(0);
    explain("1").prints("it was held back by ogre 2");
    explain("3").prints("it was pushed by rider 4");
    explain("5").prints("moved (0.25, 0) freely").prints("It walks to (8, -4) at a speed of 0.25.");
    explain("6").prints("moved (0, 0) in place of (-1, 0): it reached the world's bounds");
    explain("7").prints("stood still, at the world's bounds");
    let json = piped(&["explain", "-", "--tick", "5", "--unit", "1", "--json"], scene).json();
    assert_eq!(json["move"]["met"][0]["kind"], "block");
}

#[test]
fn repro_keeps_the_rules_and_the_wall() {
    for (args, lines) in [
        ("--query blast --tick 0 --unit 3", "wall = true"),
        ("--task grenade --tick 3 --unit 7", "bounces = 1"),
        ("--tick 2 --unit 6", "slide = false"),
    ] {
        let ran = on_both(&format!("repro {args}"))
            .prints("rules = 3")
            .prints(lines)
            .prints("name = \"wall\"");
        assert!(ran.stdout.matches("[[unit]]").count() <= 3, "{}", ran.stdout);
        piped(&["run", "-"], &ran.stdout).exits(0).prints("held");
    }
    let old =
        hitlock(&["repro", "golden/melee.keyframes.hlr", "--tick", "1", "--unit", "1"]).exits(0);
    assert!(old.stdout.contains("rules = 1"), "{}", old.stdout);
}

#[test]
fn a_unit_that_was_given_room_is_not_said_only_to_have_stood_still() {
    let scene = include_str!("../cases/wall-neighbours.toml");
    let explain = |tick| piped(&["explain", "-", "--tick", tick, "--unit", "1"], scene).exits(0);
    explain("1").prints("tick 1: stood still");
    explain("2").prints("tick 2: was put at (1.5, 0), and then stood still");
}
