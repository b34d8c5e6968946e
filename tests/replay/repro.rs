//! `hitlock repro`: its scenes are small, and give the replay's verdict.

use std::collections::BTreeMap;

use hitlock::replay::{Level, Reader};
use hitlock::scene::Scene;
use hitlock::{Command, Decision, Reason, Sim, TaskId, TaskState, Verdict};

use crate::cli::piped;
use crate::commands::Folder;
use crate::matches::{Duel, options, random};

#[test]
fn a_hit_in_mid_flight_becomes_a_few_lines() {
    let folder = Folder::with(&[("a.hlr", Duel::new(Level::Checksums).record())]);
    let ran = folder.run("repro a.hlr --task bolt --tick 6 --unit 2").exits(0);
    let ran = ran.prints("# bolt, tick 6 of the replay: unit 2 hit").prints("expect = [[1, 2]]");
    assert!(ran.stdout.lines().count() < 24, "{}", ran.stdout);
    piped(&["run", "-"], &ran.stdout).exits(0);
    let miss = folder.run("repro a.hlr --task 1 --tick 5 --unit 2").exits(0);
    let miss = miss.prints("missed: 1.5 too far").prints("expect = []");
    piped(&["explain", "-", "--task", "bolt", "--tick", "1"], &miss.stdout).prints("1.5 too far");

    for (args, why) in [
        ("--task blot --tick 6 --unit 2", "try bolt"),
        ("--task bolt --tick 1 --unit 2", "does not act in tick 1"),
        ("--task bolt --tick 0 --unit 2", "the first step is tick 1"),
        ("--task bolt --tick 13 --unit 2", "ends with tick 12"),
        ("--task bolt --tick 6 --unit 3", "no unit 3"),
    ] {
        assert_eq!(folder.run(&format!("repro a.hlr {args}")).exits(2).says(why).stdout, "");
    }
}

/// The tick and task of every verdict in a replay.
fn verdicts(replay: &[u8]) -> Vec<(u64, TaskId, Verdict)> {
    let (reader, mut events) = (Reader::new(replay).unwrap(), Vec::new());
    let (mut sim, mut found) = (reader.start(), Vec::new());
    for tick in reader.map(Result::unwrap) {
        let started = tick.commands().iter().filter_map(Command::task_id);
        for id in sim.tasks().map(TaskState::id).chain(started) {
            let explanation = tick.explain_task(&mut sim.clone(), &mut events, id);
            let verdicts = explanation.iter().flat_map(|all| all.verdicts());
            found.extend(verdicts.map(|verdict| (tick.number(), id, verdict.clone())));
        }
        tick.play(&mut sim, &mut events);
    }
    found
}

#[test]
fn every_kind_of_verdict_in_random_matches_recurs() {
    let mut tried = BTreeMap::new();
    for seed in 0..12 {
        let replay = random(seed, 30, options(Level::Checksums));
        let folder = Folder::with(&[("a.hlr", replay.clone())]);
        let kind = |verdict: &Verdict| verdict.reason().map_or("hit", Reason::as_str);
        let last_of_each: BTreeMap<_, _> =
            verdicts(&replay).into_iter().map(|one| (kind(&one.2), one)).collect();
        for (kind, (tick, task, verdict)) in last_of_each {
            *tried.entry(kind).or_insert(0) += 1;
            let unit = verdict.unit();
            let ran = folder.run(&format!("repro a.hlr --task {task} --tick {tick} --unit {unit}"));
            let ran = ran.exits(0);
            let scene = Scene::parse(&ran.stdout).unwrap();
            let (mut sim, id) =
                (Sim::new(scene.world().clone()), scene.task_id(&format!("task-{task}")));
            let own = sim.step_explained(
                scene.commands(1),
                &mut Vec::new(),
                |_, _| Decision::Accept,
                id.unwrap(),
            );
            let own = own.unwrap().verdict(unit).unwrap().clone();
            if kind == "declined" {
                assert!(
                    own.is_hit() && own.gap() == verdict.gap() && ran.stderr.contains("declined")
                );
            } else {
                assert_eq!(own, verdict);
            }
            assert!(scene.world().len() <= 6, "{}", ran.stdout);
        }
    }
    assert!(tried.len() >= 17, "{tried:?}");
}
