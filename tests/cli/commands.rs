//! What `run`, `explain` and `completions` print, and their exit codes.

use hitlock::scene::Scene;
use serde_json::{Value, json};

use crate::support::{hitlock, piped, play};

const SCENE: &str = r#"
    ticks = 4
    tolerance = 0
    unit = [
        { id = 7, name = "creep", position = [7, 9.5], radius = 2 },
        { id = 18446744073709551615, position = [5, 0], radius = 1 },
    ]
    command = [{ tick = 1, despawn = 3 }, { tick = 3, spawn = { id = 7, position = [0, 0] } }]

    [[query]]
    name = "cleave"
    shape = { kind = "sector", radius = 12, arc = 90 }
    target_radius = "center"

    [[query]]
    name = "ray"
    shape = { kind = "point" }
    sweep = [16, 0]

    [[task]]
    name = "bolt"
    shape = { kind = "point" }
    velocity = [3.2, 0]
    range = 8
"#;

fn fields(value: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|&key| value.get(key).expect(key).clone()).collect()
}

#[test]
fn run_prints_json_to_the_contract() {
    let output = piped(&["run", "-", "--json"], SCENE).exits(0).json();
    let ray = &output["queries"][1];
    assert_eq!(ray["name"], "ray");
    assert_eq!(
        ray["funnel"],
        json!({"scene": 2, "broad": 1, "filtered": 1, "tested": 1, "hit": 1})
    );
    assert_eq!(
        fields(&ray["hits"][0], &["id", "time", "point", "normal"]),
        json!([u64::MAX.to_string(), "0.25", ["4", "0"], ["-1", "0"]])
    );
    assert_eq!(
        output["queries"][0]["hits"],
        json!([{"id": u64::MAX.to_string(), "distance": "5"}])
    );
    let keys = ["tick", "kind", "task", "task_id", "unit", "reason"];
    let events: Value =
        output["events"].as_array().unwrap().iter().map(|e| fields(e, &keys)).collect();
    assert_eq!(
        events,
        json!([
            [1, "refused", null, null, 3, "unknown_id"],
            [2, "hit", "bolt", 1, u64::MAX.to_string(), null],
            [3, "refused", null, null, 7, "duplicate_id"],
            [3, "end", "bolt", 1, null, "range"],
        ])
    );
    let ticks = play(&Scene::parse(SCENE).unwrap());
    assert_eq!(output["events"][1]["time"].as_str().unwrap().parse(), Ok(ticks[2].1[0].time()));
    assert_eq!(output["checksum"], format!("{:016x}", ticks[4].0));
}

#[test]
fn run_prints_tables() {
    piped(&["run", "-"], SCENE)
        .exits(0)
        .prints("query ray: 2 in the scene → 1 past the broad phase → 1 past the filter → 1 hit")
        .prints("0.25  (4, 0)  (-1, 0)")
        .prints("there is no unit 3")
        .prints("4 ticks, 4 events, checksum ");
}

#[test]
fn a_failed_expect_exits_with_1_and_says_why() {
    let query =
        SCENE.replace("target_radius = \"center\"", "target_radius = \"center\"\nexpect = [7]");
    let ran = piped(&["run", "-", "--json"], &query)
        .exits(1)
        .says("expected [7], got [18446744073709551615]");
    assert_eq!(
        ran.says("creep 7 missed: 1.77 outside the arc").json()["mismatches"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let hit = format!("[2, {}]", u64::MAX);
    piped(&["run", "-"], &format!("{SCENE}expect = [{hit}]")).exits(0);
    for (expect, tick) in
        [(String::new(), 2), (hit.replace("[2", "[1"), 1), (format!("{hit}, {hit}"), 2)]
    {
        let scene = format!("{SCENE}expect = [{expect}]");
        piped(&["run", "-"], &scene)
            .exits(1)
            .says(&format!("task \"bolt\": expected [{expect}], got [{hit}]"))
            .says(&format!("explain the task with --tick {tick} --unit {}", u64::MAX));
    }
}

#[test]
fn the_order_of_hits_counts() {
    let scene = "unit = [{ id = 1, position = 0 }, { id = 2, position = 0 }]
        query = [{ shape.kind = 'point', expect = [2, 1] }]";
    piped(&["run", "-"], scene).exits(1).says("order");
}

#[test]
fn a_task_that_never_starts_is_pointed_out() {
    piped(&["run", "-"], &SCENE.replace("ticks = 4", "")).exits(0).says("1 task will not start");
}

#[test]
fn explain_gives_each_units_verdict() {
    let file = "tests/cases/query-sector-corners.toml";
    hitlock(&["explain", file]).exits(0).prints("unit 1 missed: 0.43 outside the arc");
    piped(&["explain", "-", "--unit", "7"], SCENE)
        .exits(0)
        .prints("creep 7 missed: 1.77 outside the arc");
    assert_eq!(
        hitlock(&["explain", file, "--json"]).json()["verdicts"].as_array().unwrap().len(),
        10
    );
    let one =
        hitlock(&["explain", file, "--json", "--query", "centers", "--unit", "5"]).exits(0).json();
    let keys = ["query", "unit", "stage", "reason", "gap", "local", "distance", "angle"];
    assert_eq!(one["verdicts"].as_array().unwrap().len(), 1);
    assert_eq!(
        fields(&one["verdicts"][0], &keys),
        json!(["centers", 5, "broad", "too_far", "1", ["11", "0"], "11", "0"])
    );
}

#[test]
fn explain_says_why_a_task_did_not_hit() {
    for (tick, unit, expected) in [
        ("1", "2", json!(["spin", "hit", null])),
        ("1", "3", json!(["spin", "limit", "limit"])),
        ("2", "2", json!(["spin", "task", "interval"])),
        ("2", "1", json!(["spin", "filter", "faction"])),
    ] {
        let file = "tests/cases/task-interval.toml";
        let ran =
            hitlock(&["explain", file, "--json", "--task", "spin", "--tick", tick, "--unit", unit]);
        assert_eq!(
            fields(&ran.exits(0).json()["verdicts"][0], &["query", "stage", "reason"]),
            expected
        );
    }
}

#[test]
fn explain_refuses_what_is_not_there() {
    for (args, message) in [
        ("--query clave", "try cleave, ray"),
        ("--task blot --tick 1", "try bolt"),
        ("--unit 8", "no unit 8"),
        ("--task bolt --tick 0", "starts in tick 1"),
        ("--task bolt --tick 4", "ended in tick 3 (range)"),
        ("--task bolt --tick 5", "ends with tick 4"),
    ] {
        let args: Vec<_> = ["explain", "-", "--json"].into_iter().chain(args.split(' ')).collect();
        assert_eq!(piped(&args, SCENE).exits(2).says(message).stdout, "");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let file = "tests/cases/task-interval.toml";
    let usages: [&[&str]; 7] = [
        &[],
        &["walk"],
        &["run"],
        &["run", file, "--sync-test", "many"],
        &["explain", file],
        &["explain", file, "--task", "spin", "--unit", "99"],
        &["completions", "dos"],
    ];
    for args in usages {
        assert_eq!(hitlock(args).exits(2).stdout, "");
    }
    hitlock(&["--help"]).exits(0).prints("Exit codes");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        hitlock(&["completions", shell]).exits(0).prints("sync-test");
    }
}
