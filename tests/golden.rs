//! The golden files, checked as on every other platform. Nothing here writes to golden/.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hitlock::replay::Reader;
use hitlock_golden as golden;
use tempfile::TempDir;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden")
}

fn paths() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path())
}

fn copy_of(names: &[&str]) -> TempDir {
    let copy = TempDir::new().unwrap();
    for name in names {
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
fn every_file_verifies_and_is_made_again_byte_for_byte() {
    let report = golden::check(&folder()).unwrap();
    assert_eq!(report.faults, [""; 0]);
    assert!(report.files >= 23, "golden files are never removed");
    assert!(paths().map(|path| path.metadata().unwrap().len()).sum::<u64>() < 2_000_000);
}

#[test]
fn the_replays_hold_every_level_event_reason_and_decision() {
    let mut seen = BTreeSet::new();
    for path in paths().filter(|path| path.extension().is_some_and(|end| end == "hlr")) {
        let reader = Reader::open(path).unwrap();
        seen.insert(if reader.is_world_only() { "world" } else { reader.level().as_str() });
        for tick in reader.map(Result::unwrap) {
            seen.extend(tick.decisions().map(|(_, _, decision)| decision.as_str()));
            seen.extend(tick.events().iter().map(|event| event.reason().unwrap_or(event.kind())));
            seen.extend(
                tick.queries().iter().any(|query| query.is_refused()).then_some("no_answer"),
            );
        }
    }
    let wanted = "world checksums keyframes changes decline kill no_answer hit enter \
                  left dead despawned ended unknown_id duplicate_id bad_value \
                  duration range max_hits blocked caster_missing stopped arrived target_lost \
                  chain_end out_of_bounds";
    assert_eq!(seen, wanted.split(' ').collect());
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
    edit(&copy.path().join("auras.toml"), "[[2, 6]]", "[[3, 6]]");
    assert!(golden::add(&first).unwrap_err().to_string().contains("never replaced"));
    assert_eq!(fs::read(first).unwrap(), fs::read(folder().join("auras.changes.hlr")).unwrap());
    assert!(golden::add(&second).unwrap_err().to_string().contains("task tripwire hit"));
    assert!(!second.exists());
}
