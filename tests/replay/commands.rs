//! `hitlock verify`, `diff` and `dump`.

use std::fs;

use hitlock::Sim;
use hitlock::replay::{Level, Options, Recorder};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{Ran, command};
use crate::matches::{Duel, duel_world};

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, Vec<u8>)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    pub fn run(&self, args: &str) -> Ran {
        let args: Vec<_> = args.split(' ').collect();
        command(&args).current_dir(self.0.path()).output().unwrap().into()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn archive() -> Folder {
    let sound = Duel::new(Level::Keyframes).record();
    Folder::with(&[
        ("good/a.hlr", sound.clone()),
        ("good/deep/B.HLR", Duel::new(Level::Changes).record()),
        ("good/._a.hlr", vec![0; 40]),
        ("good/notes.txt", Vec::new()),
        ("desync.hlr", Duel::new(Level::Changes).with_fault(7).record()),
        ("keyframes.hlr", Duel::new(Level::Keyframes).with_fault(7).record()),
        ("cut&'.hlr", sound[..sound.len() - 1].into()),
        ("none/notes.txt", Vec::new()),
    ])
}

fn each(ran: &Ran, key: &str) -> Vec<Value> {
    ran.json()["replays"].as_array().unwrap().iter().map(|replay| replay[key].clone()).collect()
}

#[test]
fn verify_tells_sound_desynced_and_unreadable_apart() {
    let folder = archive();
    folder.run("verify good").exits(0).prints("ok, ticks 0 to 12").prints("2 replays: 2 ok\n");
    folder.run("verify good desync.hlr").exits(1).prints("desync at tick 7, unit 1, position");
    folder.run("verify cut&'.hlr").exits(2).says("truncated").prints("last good tick is 12");
    folder.run("verify missing.hlr good").exits(2).says("missing.hlr").prints("2 ok, 1 unreadable");
    folder.run("verify none").exits(2).says("no .hlr files");
    folder.run("verify good/notes.txt").exits(2);
}

#[test]
fn verify_reports_the_same_with_any_number_of_jobs() {
    let folder = archive();
    let ran = folder.run("verify . --json --jobs 1").exits(2);
    assert_eq!(ran.stdout, folder.run("verify . --json --jobs 9").stdout);
    assert_eq!(each(&ran, "status"), ["truncated", "mismatch", "ok", "ok", "mismatch"]);
    assert_eq!(each(&ran, "last_tick"), [12, 6, 12, 12, 6]);
    let mismatch = &each(&ran, "mismatch")[1];
    assert_eq!((&mismatch["unit"], &mismatch["computed"]), (&json!(1), &json!("[0, 0]")));
    folder.run("verify . --jobs 0").exits(2);
}

#[test]
fn shards_cover_an_archive_once() {
    let folder = archive();
    let shard = |k| each(&folder.run(&format!("verify . --json --shard {k}")), "file");
    let shards = ["1/3", "2/3", "3/3"].map(shard);
    assert_eq!(shards.each_ref().map(Vec::len), [2, 2, 1]);
    assert!(shard("1/1").iter().all(|file| shards.concat().contains(file)));
    folder.run("verify good --shard 3/3").exits(0).prints("0 replays");
    for bad in ["0/3", "4/3", "1/0", "2", "a/b"] {
        folder.run(&format!("verify . --shard {bad}")).exits(2).says("K from 1 to N");
    }
}

#[test]
fn junit_reports_count_and_escape() {
    let folder = archive();
    folder.run("verify . --junit out/report.xml").exits(2);
    let xml = folder.read("out/report.xml");
    assert!(xml.contains(r#"tests="5" failures="2" errors="1""#), "{xml}");
    assert!(xml.contains("cut&#38;&#39;.hlr") && xml.contains(r#"<error type="truncated""#));
    assert_eq!(xml.matches("<failure type=\"mismatch\" message=\"desync at tick 7").count(), 2);
    // As `--junit *.hlr` would have it.
    folder.run("verify --junit desync.hlr keyframes.hlr").exits(2).says("is a replay");
    folder.run("verify --junit new.hlr keyframes.hlr").exits(2).says("the report's name");
    folder.run("verify desync.hlr").exits(1);
}

#[test]
fn diff_names_the_tick_unit_field_and_machine() {
    let folder = archive();
    folder.run("diff good/a.hlr good/deep/B.HLR").exits(0).prints("agree from tick 0 to tick 12");
    folder
        .run("diff good/a.hlr desync.hlr")
        .exits(1)
        .prints("tick 7, hero 1, position: [0, 0] against [0.0000000002, 0]\n  good/a.hlr: [0, 0]\n  desync.hlr: [0.0000000002, 0]")
        .prints("reproduces good/a.hlr");
    folder.run("diff good/a.hlr keyframes.hlr").exits(1).prints("next known at tick 10");
    folder
        .run("diff cut&'.hlr good/a.hlr")
        .exits(2)
        .says("truncated")
        .prints("compared only from tick 0");
    let found = folder.run("diff desync.hlr good/a.hlr --json").exits(1).json();
    assert_eq!((&found["same"], &found["tick"]), (&json!(false), &json!(7)));
    assert_eq!(found["differences"][0]["b"], "[0, 0]");
    assert!(found["a"]["mismatch"].is_object() && found["b"]["mismatch"].is_null());
}

#[test]
fn the_words_of_diff_go_with_its_exit_code() {
    let record = |ticks: std::ops::Range<u64>, content| {
        let mut sim = Sim::new(duel_world());
        (0..ticks.start).for_each(|_| sim.step(&[], &mut Vec::new()));
        let mut recorder =
            Recorder::new(Vec::new(), &sim, Options::new().with_content(content)).unwrap();
        ticks.for_each(|_| recorder.step(&mut sim, &[], &mut Vec::new()).unwrap());
        recorder.finish().unwrap()
    };
    for (other, code, words) in [
        (record(4..9, 0), 0, "agree from tick 4 to tick 9.\n\nOne has ticks that the other lacks"),
        (record(0..6, 0), 0, "agree from tick 0 to tick 6"),
        (record(10..12, 0), 1, "no tick in common"),
        (record(0..9, 1), 1, "differ in their headers"),
    ] {
        let folder = Folder::with(&[("host.hlr", record(0..9, 0)), ("other.hlr", other)]);
        let ran = folder.run("diff host.hlr other.hlr").exits(code).prints(words);
        assert_eq!(ran.stdout.contains("agree"), code == 0);
        assert_eq!(
            folder.run("diff other.hlr host.hlr --json").exits(code).json()["agree"],
            code == 0
        );
    }
}

#[test]
fn a_file_past_its_budget_has_a_status_of_its_own_and_the_others_go_on() {
    let sound = Duel::new(Level::Keyframes).record();
    let folder = Folder::with(&[
        ("a.hlr", sound.clone()),
        ("b.hlr", crate::budget::pile(300, true)),
        ("c.hlr", sound),
    ]);
    let verify = |more: &str| folder.run(&format!("verify . --max-tick-work 100000 {more}"));
    let ran = verify("--json").exits(3).says("b.hlr: over budget");
    assert_eq!(each(&ran, "status"), ["ok", "over_budget", "ok"]);
    assert_eq!((&ran.json()["ok"], &ran.json()["over_budget"]), (&json!(2), &json!(1)));
    verify("--junit report.xml").exits(3).prints("3 replays: 2 ok, 1 over budget\n");
    assert!(folder.read("report.xml").contains(r#"<error type="over_budget""#));
    verify("missing.hlr").exits(2);
    folder.run("diff b.hlr b.hlr --max-tick-work 100000").exits(3).says("in one tick");
    for (flags, words) in [
        ("--max-work 900", "in all"),
        ("--max-tick-work 900 --max-work-per-byte 0", "of its size"),
        ("--max-memory 0", "memory"),
    ] {
        folder.run(&format!("verify a.hlr {flags}")).exits(3).says(words);
        folder.run(&format!("diff a.hlr c.hlr {flags}")).exits(3).says(words);
    }
}

#[test]
fn dump_is_json_even_of_a_truncated_replay() {
    let folder = archive();
    let dump = folder.run("dump good/a.hlr").exits(0).json();
    assert_eq!((&dump["level"], &dump["error"]), (&json!("keyframes"), &Value::Null));
    assert_eq!(dump["labels"]["tasks"], json!([{ "id": 1, "name": "bolt" }]));
    assert_eq!(dump["ticks"][0]["state"]["units"][1]["position"], json!(["10", "0"]));
    assert_eq!(dump["ticks"][2]["commands"][0]["start"]["range"], "30");
    let hit = &dump["ticks"][6]["events"][0];
    assert_eq!((&hit["kind"], &hit["unit"]), (&json!("hit"), &json!(2)));
    let cut = folder.run("dump cut&'.hlr --from 5 --to 6").exits(2).says("truncated").json();
    assert_eq!(cut["ticks"], json!(dump["ticks"].as_array().unwrap()[5..=6]));
    assert_eq!(cut["error"]["last_good_tick"], 12);
}

#[test]
fn a_recorded_scene_verifies_and_explains_as_the_scene_does() {
    let folder = Folder::with(&[("all.toml", crate::cli::EVERYTHING.into())]);
    let ran = folder.run("run all.toml --json --record all.hlr").exits(0).json();
    assert_eq!(
        each(&folder.run("verify . --json").exits(0), "checksum"),
        [ran["checksum"].clone()]
    );
    let hit =
        ran["events"].as_array().unwrap().iter().find(|event| event["kind"] == "hit").unwrap();
    let moment = format!("--task {} --tick {}", hit["task"].as_str().unwrap(), hit["tick"]);
    let [of_scene, of_replay] = ["all.toml", "all.hlr"]
        .map(|file| folder.run(&format!("explain {file} {moment} --json")).exits(0).json());
    assert_eq!(of_scene, of_replay);
    let scene = folder.run(&format!("repro all.hlr {moment} --unit {}", hit["unit"])).exits(0);
    crate::cli::piped(&["run", "-"], &scene.stdout).exits(0);
}
