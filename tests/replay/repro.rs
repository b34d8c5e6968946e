//! `hitlock repro`: its scenes are small, and give the replay's verdict.

use std::collections::BTreeMap;

use hitlock::replay::{Level, Options, Reader, Recorder, WorldRecorder};
use hitlock::scene::Scene;
use hitlock::{
    Blockers, Command, CommandKind, Decision, Filter, Fx, Hits, Query, Reason, Rules, Settings,
    Shape, Sim, Stops, Tags, TargetRadius, Task, TaskId, TaskState, Unit, Vec2, Verdict, World, fx,
};

use crate::cli::{hitlock, piped};
use crate::commands::Folder;
use crate::matches::{CREEP, Duel, HERO, duel_world, options, random};
use crate::random::{Dice, decide};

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

/// Whether it flies, homes, chains, grows and lasts, but does no more than that.
fn is_plain(task: &Task) -> bool {
    let query = task.query();
    [task.acceleration(), task.curve(), task.spin()] == [Fx::ZERO; 3]
        && (task.on_lost(), task.max_speed(), task.pulse_ticks()) == (None, None, None)
        && (task.bounces(), task.blockers(), task.burst()) == (0, Blockers::All, None)
        && !(task.returns() || task.is_shielding())
        && (query.occluded_by(), query.min_depth(), query.aim()) == (Tags::NONE, None, None)
}

/// A random match under the first rules, of plain tasks and of units that nothing blocks or pushes.
/// It has a handler.
fn plain_match(seed: u64) -> Vec<u8> {
    let settings = Settings::new().with_rules(Rules::V1).with_tolerance(Dice::new(seed).tolerance);
    let (mut sim, mut events) = (Sim::new(World::with_settings(settings).unwrap()), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, options(Level::Checksums)).unwrap();
    for tick in 1..=30 {
        let mut dice = Dice::new(seed + 18_000 * tick);
        dice.gives_orders = false;
        let commands = dice.commands(tick).into_iter().filter_map(|command| match command.kind() {
            CommandKind::Start { id, .. } => Some(Command::start(id, dice.task_with(is_plain))),
            CommandKind::Spawn { id, unit, .. } => Some(Command::spawn(
                id,
                unit.clone().with_blocked_by(Tags::NONE).with_mass(Fx::ZERO),
            )),
            CommandKind::Set { change, .. } => {
                (change.blocked_by().is_none() && change.mass().is_none()).then_some(command)
            }
            CommandKind::KnockBack { .. }
            | CommandKind::Place { .. }
            | CommandKind::Steer { .. } => None,
            _ => Some(command),
        });
        let commands = Vec::from_iter(commands);
        recorder
            .step_with(&mut sim, &commands, &mut events, |hit, _| decide(tick, (*hit).into()))
            .unwrap();
    }
    recorder.finish().unwrap()
}

#[test]
fn every_kind_of_verdict_in_random_matches_recurs() {
    let (tried, refused, most_ticks) = reproduce((0..12).map(plain_match));
    assert!(tried.len() >= 17, "{tried:?}");
    assert_eq!((refused, most_ticks), (Vec::new(), 1));
}

#[test]
fn a_wall_that_was_hit_before_takes_one_tick_too() {
    let mut world = World::new();
    world.insert(CREEP, Unit::circle(fx!(1)).unwrap().with_wall(Stops::ALL)).unwrap();
    let (mut sim, mut events) = (Sim::new(world), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    let area = Query::overlap(Shape::point()).with_filter(Filter::new().with_include_walls(true));
    let start = Command::start(TaskId::new(1), Task::new(area).with_duration_ticks(9));
    recorder.step(&mut sim, &[start], &mut events).unwrap();
    (0..6).for_each(|_| recorder.step(&mut sim, &[], &mut events).unwrap());
    let (tried, refused, most_ticks) = reproduce([recorder.finish().unwrap()].into_iter());
    assert_eq!((tried.get("interval"), refused, most_ticks), (Some(&1), Vec::new(), 1));
}

/// With every option at once, some verdicts rest on a past that no small scene has.
#[test]
fn with_every_option_nearly_all_recur_and_the_rest_are_refused() {
    let matches = (0..12).map(|seed| random(seed, 30, options(Level::Checksums)));
    let (tried, refused, _) = reproduce(matches);
    assert!(
        tried.len() >= 17 && 20 * refused.len() < tried.values().sum::<usize>(),
        "{tried:?} {refused:?}"
    );
}

/// Checks the scene of the last verdict of each kind in each replay. Gives how many of each kind
/// had a scene, the verdicts that had none, and the length of the longest scene.
fn reproduce(
    replays: impl Iterator<Item = Vec<u8>>,
) -> (BTreeMap<&'static str, usize>, Vec<String>, u64) {
    let (mut tried, mut refused, mut most_ticks) = (BTreeMap::new(), Vec::new(), 0);
    for (seed, replay) in replays.enumerate() {
        let folder = Folder::with(&[("a.hlr", replay.clone())]);
        let kind = |verdict: &Verdict| verdict.reason().map_or("hit", Reason::as_str);
        let last_of_each: BTreeMap<_, _> =
            verdicts(&replay).into_iter().map(|one| (kind(&one.2), one)).collect();
        for (kind, (tick, task, verdict)) in last_of_each {
            let unit = verdict.unit();
            let ran = folder.run(&format!("repro a.hlr --task {task} --tick {tick} --unit {unit}"));
            if ran.stdout.is_empty() {
                ran.exits(2).says("no scene was found");
                refused.push(format!("seed {seed}, task {task}, tick {tick}, unit {unit}: {kind}"));
                continue;
            }
            *tried.entry(kind).or_insert(0) += 1;
            let ran = ran.exits(0);
            let scene = Scene::parse(&ran.stdout).unwrap();
            let (mut sim, id) =
                (Sim::new(scene.world().clone()), scene.task_id(&format!("task-{task}")));
            most_ticks = most_ticks.max(scene.ticks());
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
    (tried, refused, most_ticks)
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
