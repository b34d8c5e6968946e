//! The golden files, checked as on every other platform. Nothing here writes to golden/.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hitlock::replay::Reader;
use hitlock::scene::Scene;
use hitlock::{EndReason, Event, Hits, Rules, Sim};
use hitlock_golden as golden;
use tempfile::TempDir;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden")
}

fn paths() -> impl Iterator<Item = PathBuf> {
    golden::paths(&folder()).unwrap().into_iter()
}

fn copy_of(names: &[&str]) -> TempDir {
    let copy = TempDir::new().unwrap();
    for name in names {
        fs::create_dir_all(copy.path().join(name).parent().unwrap()).unwrap();
        fs::copy(folder().join(name), copy.path().join(name)).unwrap();
    }
    copy
}

fn edit(path: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(from));
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

#[track_caller]
fn assert_fault(copy: &TempDir, words: &str) {
    let faults = golden::check(copy.path()).unwrap().faults;
    assert!(faults.iter().any(|fault| fault.contains(words)), "{faults:?}");
}

#[test]
fn every_file_verifies_and_is_played_again_to_the_same_events_and_checksums() {
    let report = golden::check(&folder()).unwrap();
    assert_eq!(report.faults, [""; 0]);
    assert_eq!(
        format!("{:016x}", report.digest),
        "83a795d6d06ea72a",
        "the writer's bytes have changed"
    );
    assert!(report.files >= 59, "golden files are never removed");
    assert!(paths().map(|path| path.metadata().unwrap().len()).sum::<u64>() < 2_000_000);
}

/// The levels, events, reasons, decisions and extras in the replays of one rules version.
fn words_in_replays(rules: Rules) -> BTreeSet<&'static str> {
    let mut seen = BTreeSet::new();
    for path in paths().filter(|path| path.extension().is_some_and(|end| end == "hlr")) {
        let mut reader = Reader::open(path).unwrap();
        if reader.start().world().settings().rules() != rules {
            continue;
        }
        seen.insert(if reader.is_world_only() { "world" } else { reader.level().as_str() });
        while let Some(tick) = reader.next().transpose().unwrap() {
            seen.extend(tick.decisions().map(|(_, _, decision)| decision.as_str()));
            seen.extend(tick.events().iter().map(|event| event.reason().unwrap_or(event.kind())));
            let is_burst = |event: &Event| matches!(event, Event::Hit(strike) if strike.is_burst());
            let extras = [
                ("no_answer", tick.queries().iter().any(|query| query.is_refused())),
                ("burst", tick.events().iter().any(is_burst)),
                ("inputs", tick.inputs().len() > 0),
                ("fields", reader.game_fields().is_some_and(|fields| !fields.is_empty())),
            ];
            seen.extend(extras.into_iter().filter_map(|(word, holds)| holds.then_some(word)));
        }
    }
    seen
}

#[test]
fn the_replays_hold_every_level_event_reason_and_decision() {
    let wanted = "world checksums keyframes changes decline kill no_answer hit enter \
                  left dead despawned ended unknown_id duplicate_id bad_value \
                  duration range max_hits blocked caster_missing stopped arrived target_lost \
                  chain_end out_of_bounds";
    let wanted = BTreeSet::from_iter(wanted.split(' '));
    assert_eq!(words_in_replays(Rules::V1), wanted);

    let added = "accept bounce bump burst dodged no_room inputs fields".split(' ');
    let ends = EndReason::ALL.iter().map(|end| end.as_str()).filter(|&end| end != "caster_dead");
    assert_eq!(words_in_replays(Rules::V2), wanted.into_iter().chain(added).chain(ends).collect());

    let newest = words_in_replays(Rules::V3);
    let wanted = "world checksums keyframes changes caster_dead crushed arrived bump bounce blocked \
                  burst no_room kill decline enter";
    assert!(newest.is_superset(&wanted.split(' ').collect()), "{newest:?}");
}

/// For each query and task, its name and all that it gave.
fn results(scene: &Scene) -> Vec<(String, String)> {
    let (mut sim, mut events, mut all) = (Sim::new(scene.world().clone()), Vec::new(), Vec::new());
    for tick in 1..=scene.ticks() {
        sim.step(scene.commands(tick), &mut events);
        all.extend(events.iter().map(|event| (tick, event.clone())));
    }
    let queries = scene.queries().iter().map(|entry| {
        let mut hits = Hits::new();
        scene.world().query(entry.query(), &mut hits).unwrap();
        let contacts = Vec::from_iter(hits.iter().map(|hit| hit.contact()));
        (entry.name().into(), format!("{contacts:?}"))
    });
    let tasks = scene.tasks().map(|(id, entry)| {
        let own = all.iter().filter(|(_, event)| event.task() == Some(id));
        (entry.name().into(), format!("{:?}", Vec::from_iter(own)))
    });
    queries.chain(tasks).collect()
}

#[test]
fn each_case_of_the_corrections_tells_the_rules_apart() {
    let text = fs::read_to_string(folder().join("rules-2/corrections.toml")).unwrap();
    let [old, new] = [text.replace("rules = 2", "rules = 1"), text]
        .map(|text| results(&Scene::parse(text).unwrap()));
    assert_eq!(new.len(), 15);
    for ((name, old), (_, new)) in old.iter().zip(&new) {
        assert_eq!(old == new, name.starts_with("still"), "{name}: {old}\n{new}");
    }
}

#[test]
fn a_change_of_one_ulp_is_caught() {
    for file in ["auras.changes.hlr", "auras.6.hls"] {
        let copy = copy_of(&["auras.toml", file]);
        let before = golden::check(copy.path()).unwrap().digest;
        edit(&copy.path().join("auras.toml"), "-2.5]", "-2.5000000002]");
        assert_fault(&copy, "it differs");
        assert_ne!(golden::check(copy.path()).unwrap().digest, before);
    }
    let copy = copy_of(&["trig.txt"]);
    edit(&copy.path().join("trig.txt"), "\n30 0.5 ", "\n30 0.5000000002 ");
    assert_fault(&copy, "it differs");
}

#[test]
fn a_missing_or_cut_replay_is_caught() {
    assert_fault(&copy_of(&["rng.txt", "auras.toml"]), "it has no replay");
    let copy = copy_of(&["auras.toml", "auras.changes.hlr"]);
    let file = fs::File::options().write(true).open(copy.path().join("auras.changes.hlr"));
    file.unwrap().set_len(1000).unwrap();
    assert_fault(&copy, "truncated");
    assert!(golden::check(copy_of(&[]).path()).is_err());
}

#[test]
fn adding_never_replaces_a_file_or_records_a_wrong_answer() {
    let copy = copy_of(&["auras.toml"]);
    let (first, second) = (copy.path().join("auras.changes.hlr"), copy.path().join("auras.2.hls"));
    golden::add(&first).unwrap();
    let added = fs::read(&first).unwrap();
    assert_eq!(Reader::new(&added[..]).unwrap().rules(), Rules::V1);
    edit(&copy.path().join("auras.toml"), "[[2, 6]]", "[[3, 6]]");
    assert!(golden::add(&first).unwrap_err().to_string().contains("never replaced"));
    assert_eq!(fs::read(first).unwrap(), added);
    assert!(golden::add(&second).unwrap_err().to_string().contains("task tripwire hit"));
    assert!(!second.exists());
}
