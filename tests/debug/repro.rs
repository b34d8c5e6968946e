//! Small scenes give what their source gave, for every option and reason.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hitlock::debug::Subject;
use hitlock::debug::tools::{Timeline, with_expectations};
use hitlock::replay::Level;
use hitlock::scene::Scene;
use hitlock::{Decision, Explanation, Reason, Sim, TaskId, UnitId};

use crate::abilities;
use crate::melee::{self, TICKS};

/// Plays a scene from its text, holds it to its expects, and explains its last task's last tick.
fn run(scene: &Scene) -> (Sim, Option<Explanation>) {
    let scene = Scene::parse(scene.to_json()).unwrap();
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let (last, mut explanation) = (TaskId::new(scene.tasks().len() as u64), None);
    for tick in 1..=scene.ticks() {
        explanation =
            sim.step_explained(scene.commands(tick), &mut events, |_, _| Decision::Accept, last);
    }
    assert!(
        scene.tasks().any(|(_, task)| task.expect().is_some()) || scene.unit_expects().len() > 0
    );
    assert_eq!(with_expectations(&scene).unwrap().to_json(), scene.to_json());
    (sim, explanation)
}

fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("HITLOCK_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Checks the scene for each kind of verdict of each task. Returns the verdicts for which `repro`
/// finds no scene, and how many it tried.
fn without_scene(scene: fn(u64) -> Scene, seeds: Range<u64>) -> (Vec<String>, usize) {
    let (mut reasons, mut failures, mut tried) = (BTreeSet::new(), Vec::new(), 0);
    for seed in seeds {
        let mut timeline = melee::replay(&scene(seed), Level::Checksums);
        let mut cases = BTreeMap::new();
        for tick in 1..=TICKS {
            let moment = timeline.moment(tick).unwrap();
            for task in moment.tasks() {
                let look = moment.look(Some(Subject::Task(task)));
                for verdict in look.explanation().iter().flat_map(|all| all.verdicts()) {
                    let kind = (
                        task,
                        verdict.reason().map_or("hit", Reason::as_str),
                        look.is_by_burst(verdict.unit()),
                    );
                    cases.insert(kind, (tick, verdict.clone()));
                }
            }
        }
        tried += cases.len();
        for ((task, reason, _), (tick, verdict)) in cases {
            let moment = timeline.moment(tick).unwrap();
            let Ok(scene) = timeline.repro(&moment, Some(Subject::Task(task)), verdict.unit())
            else {
                failures.push(format!(
                    "seed {seed}, tick {tick}, task {task}, unit {}: {verdict}",
                    verdict.unit()
                ));
                continue;
            };
            let own = run(&scene).1.unwrap().verdict(verdict.unit()).unwrap().clone();
            if ["declined", "dodged", "stopped"].contains(&reason) {
                assert!(own.is_hit() && own.contact() == verdict.contact(), "{own} for {verdict}");
                assert!(own.gap() == verdict.gap() || reason == "stopped", "{own} for {verdict}");
            } else {
                assert_eq!(own, verdict);
            }
            reasons.insert(reason);
        }
    }
    for reason in ["occluded", "too_shallow", "dodged", "shielded", "stopped", "between_pulses"] {
        assert!(reasons.contains(reason), "{reason}");
    }
    (failures, tried)
}

#[test]
fn every_kind_of_verdict_of_every_ability_recurs() {
    assert_eq!(without_scene(abilities::scene, seeds(2)).0, [""; 0]);
}

#[test]
fn so_does_nearly_every_kind_among_walls_and_units_that_walk() {
    // No scene has a wall that lets a shot through and still hides a unit from it, as a handler can.
    let (failures, tried) = without_scene(abilities::scene_with_walls, 0..2);
    assert!(tried > 150 && failures.len() <= 3, "of {tried}: {failures:#?}");
}

#[test]
fn the_move_of_a_unit_that_walks_in_a_crowd_recurs() {
    let (mut timeline, mut hindered) = (Timeline::of_scene(abilities::scene_with_walls(1)), 0);
    for (tick, unit) in
        [2, 5, 10].into_iter().flat_map(|tick| (7..=13).map(move |id| (tick, UnitId::new(id))))
    {
        let moment = timeline.moment(tick).unwrap();
        let scene = timeline.repro(&moment, None, unit).unwrap();
        assert_eq!(run(&scene).0.world().position(unit), moment.after().world().position(unit));
        hindered += usize::from(!moment.course(unit).unwrap().meetings().is_empty());
    }
    assert!(hindered >= 3, "{hindered}");
}

#[test]
fn nearly_every_kind_of_verdict_of_a_random_task_recurs() {
    // A scene has no handler, so now and then none can stand in for what one did in earlier ticks.
    let (failures, tried) = without_scene(melee::scene, 0..4);
    assert!(tried > 300 && failures.len() <= 3, "of {tried}: {failures:#?}");
}

#[test]
fn an_excerpt_hits_whom_the_tick_hit() {
    let hits = |all: &Explanation| {
        Vec::from_iter(
            all.verdicts().iter().filter(|it| it.is_hit()).map(|it| (it.unit(), it.contact())),
        )
    };
    let (mut failures, mut inexact) = (Vec::new(), 0);
    let scenes = seeds(1).flat_map(|seed| [abilities::scene(seed), melee::scene(seed)]);
    for (number, scene) in scenes.enumerate() {
        let mut timeline = melee::replay(&scene, Level::Checksums);
        for tick in 1..=TICKS {
            let moment = timeline.moment(tick).unwrap();
            for subject in moment.tasks().map(Subject::Task) {
                let Some(expected) = moment.look(Some(subject)).explanation().map(hits) else {
                    continue;
                };
                match timeline.excerpt(&moment, Some(subject)) {
                    Ok((scene, is_exact)) => {
                        let own = hits(&run(&scene).1.unwrap());
                        assert!(own.iter().map(|it| it.0).eq(expected.iter().map(|it| it.0)));
                        assert_eq!(own == expected, is_exact);
                        inexact += usize::from(!is_exact);
                    }
                    Err(_) => failures.push((number, tick, subject)),
                }
            }
        }
    }
    assert_eq!(failures, []);
    // Only what a handler did in earlier ticks can stand in the way.
    assert!(inexact <= 3, "{inexact}");
}

#[test]
fn a_move_recurs_among_those_that_it_met() {
    let (mut timeline, mut kinds) = (Timeline::of_scene(melee::scene(3)), BTreeSet::new());
    for (tick, unit) in (1..=6).flat_map(|tick| (4..=14).map(move |id| (tick, UnitId::new(id)))) {
        let moment = timeline.moment(tick).unwrap();
        let course = moment.course(unit).unwrap();
        if !course.meetings().is_empty() {
            let scene = timeline.repro(&moment, None, unit).unwrap();
            assert_eq!(run(&scene).0.world().position(unit), moment.after().world().position(unit));
            // One that it met may have been pushed or stopped by others in turn.
            let met = course.meetings();
            assert!(met.iter().all(|it| scene.world().contains(it.unit())));
            assert!(scene.world().len() <= 3 + met.len(), "{}", scene.to_toml());
            kinds.extend(course.meetings().iter().map(|meeting| meeting.is_push()));
        }
    }
    assert_eq!(kinds.len(), 2);
}
