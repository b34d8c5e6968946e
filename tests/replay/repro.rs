//! `hitlock repro`: its scenes are small, and give the replay's verdict.

use std::collections::BTreeMap;

use hitlock::replay::{Level, Options, Reader, WorldRecorder};
use hitlock::scene::Scene;
use hitlock::{
    Command, Decision, Fx, Hits, Query, Reason, Sim, TargetRadius, TaskId, TaskState, Vec2,
    Verdict, fx,
};

use crate::cli::{hitlock, piped};
use crate::commands::Folder;
use crate::matches::{CREEP, Duel, HERO, duel_world, options, random};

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
    let (mut tried, mut refused) = (BTreeMap::new(), 0);
    for seed in 0..12 {
        let replay = random(seed, 30, options(Level::Checksums));
        let folder = Folder::with(&[("a.hlr", replay.clone())]);
        let kind = |verdict: &Verdict| verdict.reason().map_or("hit", Reason::as_str);
        let last_of_each: BTreeMap<_, _> =
            verdicts(&replay).into_iter().map(|one| (kind(&one.2), one)).collect();
        for (kind, (tick, task, verdict)) in last_of_each {
            let unit = verdict.unit();
            let ran = folder.run(&format!("repro a.hlr --task {task} --tick {tick} --unit {unit}"));
            // A scene has no handler, so what one did earlier cannot always be shown.
            if ran.stdout.is_empty() {
                ran.exits(2).says("no scene was found");
                refused += 1;
                continue;
            }
            *tried.entry(kind).or_insert(0) += 1;
            let ran = ran.exits(0);
            let scene = Scene::parse(&ran.stdout).unwrap();
            let (mut sim, id) =
                (Sim::new(scene.world().clone()), scene.task_id(&format!("task-{task}")));
            (1..scene.ticks()).for_each(|tick| sim.step(scene.commands(tick), &mut Vec::new()));
            let own = sim.step_explained(
                scene.commands(scene.ticks()),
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
    assert!(
        tried.len() >= 17 && 20 * refused < tried.values().sum::<i32>(),
        "{tried:?}, {refused} refused"
    );
}

#[test]
fn every_verdict_of_the_golden_queries_recurs_in_a_few_units() {
    let mut tried = BTreeMap::new();
    for entry in std::fs::read_dir("golden").unwrap().map(|entry| entry.unwrap().path()) {
        if entry.extension().is_none_or(|extension| extension != "hlr") {
            continue;
        }
        let (replay, path) = (std::fs::read(&entry).unwrap(), entry.to_str().unwrap());
        let mut reader = Reader::new(&replay[..]).unwrap();
        let (start, tick) = (reader.start(), reader.next().unwrap().unwrap());
        for (place, recorded) in tick.queries().iter().enumerate() {
            let world = tick.world_of_query(&mut start.clone(), &mut Vec::new(), place).unwrap();
            let all = world.explain_all(recorded.query()).unwrap();
            for verdict in all.verdicts() {
                let count =
                    tried.entry(verdict.reason().map_or("hit", Reason::as_str)).or_insert(0);
                *count += 1;
                if *count > 2 {
                    continue;
                }
                let (query, unit) = (format!("query-{}", place + 1), verdict.unit().to_string());
                let ran =
                    hitlock(&["repro", path, "--query", &query, "--tick", "0", "--unit", &unit]);
                let text = ran.exits(0).stdout;
                let scene = Scene::parse(&text).unwrap();
                let own = scene.world().explain(scene.queries()[0].query(), verdict.unit());
                assert_eq!(&own.unwrap(), verdict);
                let crowd = recorded.query().limit().unwrap_or(0) as usize;
                assert!(scene.world().len() <= 2 + crowd, "{text}");
                piped(&["run", "-"], &text).exits(0);
            }
        }
    }
    assert!(tried.len() >= 12 && tried.contains_key("limit"), "{tried:?}");
}

#[test]
fn a_game_with_only_queries_picks_one_by_name_or_place() {
    let (mut world, mut hits) = (duel_world(), Hits::new());
    let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new()).unwrap();
    for x in [9, 3] {
        world.set_position(CREEP, Vec2::new(x.into(), Fx::ZERO)).unwrap();
        let query = Query::nearest(fx!(5)).cast_by(HERO).with_target_radius(TargetRadius::Center);
        recorder.named_query("scan", &world, &query, &mut hits).unwrap();
    }
    recorder.end_tick(&world, None).unwrap();
    let folder = Folder::with(&[("a.hlr", recorder.finish().unwrap())]);
    let repro = |args: &str| folder.run(&format!("repro a.hlr {args}"));
    repro("--query query-1 --tick 1 --unit 2").exits(0).prints("4 too far").prints("expect = []");
    repro("--query query-2 --tick 1 --unit 2").exits(0).prints("# scan").prints("expect = [2]");
    folder.run("explain a.hlr --query query-1 --tick 1 --unit 2").exits(0).prints("4 too far");
    for (args, why) in [
        ("--query scan --tick 1 --unit 2", "as query-1 or query-2"),
        ("--query query-3 --tick 1 --unit 2", "try scan"),
        ("--query scan --tick 0 --unit 2", "tick 0 has no queries"),
        ("--query query-1 --tick 1 --unit 3", "no unit 3"),
        ("--task scan --tick 1 --unit 2", "try --query"),
        ("--tick 1 --unit 2", "--task"),
    ] {
        assert_eq!(repro(args).exits(2).says(why).stdout, "");
    }
}
