//! Random matches: against the brute-force model, after rollbacks, and while being explained.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::{Command, Context, Event, Hits, Reason, Sim, Stage, Step, Strike, World};
use test_support::handler::{Answer, meddle};

use crate::naive::{Call, Handler, Naive};
use crate::random::{Dice, decide};
use crate::seen::Seen;

/// `HITLOCK_SEEDS` multiplies the number of matches, for a longer search.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HITLOCK_SEEDS").map_or(1, |times| times.parse().unwrap())
}

fn step(sim: &mut Sim, commands: &[Command]) -> Vec<Event> {
    let (tick, mut events) = (sim.tick() + 1, Vec::new());
    sim.step_with_context(commands, &mut events, |context| meddle(tick, context)).unwrap();
    events
}

/// A way to step, which gives the calls of its handler, and that handler for the model.
type Way = (fn(&mut Sim, &[Command], &mut Vec<Event>) -> Option<Vec<Call>>, Handler);

const WITHOUT_A_HANDLER: Way = (
    |sim, commands, events| {
        sim.step(commands, events);
        None
    },
    |_, _, _| None,
);

const WITH_A_HANDLER_OF_HITS: Way = (
    |sim, commands, events| {
        let tick = sim.tick() + 1;
        sim.step_with(commands, events, |&strike: &Strike, _: &World| decide(tick, strike.into()));
        None
    },
    |tick, blow, is_blocker| {
        let decision = decide(tick, blow);
        (!is_blocker).then(|| Answer { kills: None, ends: Vec::new(), dodges: false, decision })
    },
);

const WITH_A_CONTEXT: Way = (
    |sim, commands, events| {
        let (tick, mut calls) = (sim.tick() + 1, Vec::new());
        let handler = |context: &mut Context<'_>| {
            let strike = *context.strike();
            let answer = Answer::to(tick, strike.task(), strike.unit());
            calls.push(Call {
                blow: strike.into(),
                is_blocker: context.is_blocker(),
                position: context.position(strike.unit()).unwrap(),
                living: context.world().units().filter(|(_, unit)| unit.is_alive()).count(),
                could_end: answer.ends.iter().map(|&id| context.end_task(id).is_ok()).collect(),
            });
            answer.kills.into_iter().for_each(|unit| _ = context.kill(unit));
            if answer.dodges { context.dodge() } else { answer.decision }
        };
        sim.step_with_context(commands, events, handler).unwrap();
        Some(calls)
    },
    |tick, blow, _| Some(Answer::to(tick, blow.task.0, blow.unit.0)),
);

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(real: &[T], model: &[T], case: impl Fn() -> String) {
    for place in 0..real.len().max(model.len()) {
        assert_eq!(real.get(place), model.get(place), "the model is on the right, in {}", case());
    }
}

/// Sets of options that meet too seldom by chance.
const THEMES: [&[&str]; 6] = [
    &["duration", "blocked_by", "bounces"],
    &["duration", "blocked_by", "bounces", "aura"],
    &["duration", "delay", "homing", "on_lost", "target_only"],
    &["duration", "chain", "on_lost", "occluded_by"],
    &["duration", "shielding", "burst"],
    &["blocked_by", "returns", "interval"],
];

#[test]
fn events_and_state_match_a_brute_force_simulation() {
    compare_with_the_model(0, &[&[]]);
}

#[test]
fn and_so_they_do_where_rare_options_meet() {
    compare_with_the_model(1 << 32, &THEMES);
}

fn compare_with_the_model(first_seed: u64, themes: &[&'static [&'static str]]) {
    let (mut counts, mut cases) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
    for seed in seeds(168).map(|seed| first_seed + seed) {
        let (step, handler) = match seed % 7 {
            0 => WITHOUT_A_HANDLER,
            1 => WITH_A_HANDLER_OF_HITS,
            _ => WITH_A_CONTEXT,
        };
        let mut dice = Dice::new(seed);
        dice.favoured = themes[(seed / 6) as usize % themes.len()];
        // tests/rules has the model of walking.
        dice.gives_orders = false;
        let (mut sim, mut naive) = (dice.empty_sim(), Naive::new(dice.tolerance, handler));
        for tick in 1..=60 {
            let (commands, mut events) = (dice.commands(tick), Vec::new());
            let case = || format!("seed {seed}, tick {tick}");
            let expected = naive.step(&commands, sim.preview(&commands).world());
            let calls = step(&mut sim, &commands, &mut events);
            events.retain(|event| !matches!(event.kind(), "bump" | "crushed" | "arrived"));
            assert_same(&Vec::from_iter(events.iter().map(Seen::from)), &expected, case);
            calls.inspect(|calls| assert_same(calls, &naive.calls, case));
            assert!(sim.world().units().eq(naive.units.clone()), "{}", case());
            let tasks = sim.tasks().map(|it| {
                (
                    it.id(),
                    it.first_tick(),
                    it.hits(),
                    it.target(),
                    it.position(),
                    it.velocity(),
                    it.bounces(),
                )
            });
            let expected = naive.tasks.iter().map(|(&id, it)| {
                let position = it.pose.map(|pose| pose.position());
                (id, it.first_tick, it.hits, it.target, position, it.velocity(), it.bounces)
            });
            assert_same(&Vec::from_iter(tasks), &Vec::from_iter(expected), case);
            for event in &events {
                *counts.entry((event.kind(), event.reason())).or_default() += 1;
            }
        }
        naive.cases.iter().for_each(|(&case, count)| *cases.entry(case).or_default() += count);
    }
    // Hit, enter, bounce, 4 exits, 12 ends and 4 refusals, and each of the rarer rules: the
    // comparison means little without them all.
    assert!(counts.len() == 23 && counts.values().all(|&count| count >= 10), "{counts:?}");
    assert!(cases.len() == 25 && cases.values().all(|&count| count >= 5), "{cases:?}");
}

/// What some random queries find.
fn survey(sim: &Sim, seed: u64) -> Vec<Hits> {
    let mut dice = Dice::new(seed);
    let run = |_| {
        let mut hits = Hits::new();
        sim.world().query(&dice.query(), &mut hits).map(|()| hits).unwrap_or_default()
    };
    (0..4).map(run).collect()
}

#[test]
fn restoring_any_tick_gives_the_same_future() {
    // It comes to each match full of the last one's units and tasks.
    let mut other = Sim::default();
    for seed in seeds(9) {
        let mut dice = Dice::new(seed);
        let (mut sim, mut history) = (dice.empty_sim(), Vec::new());
        for tick in 1..=40 {
            let (before, commands) = (sim.snapshot(), dice.commands(tick));
            assert_eq!(before.checksum(), sim.checksum());
            let found = survey(&sim, seed + 18 * tick);
            let events = step(&mut sim, &commands);
            history.push((before, found, commands, events, sim.checksum()));
        }
        let mut reused = sim.snapshot();
        // 17 and 40 have no common factor: every tick comes up, back and forth.
        for start in (0..40).map(|turn| turn * 17 % 40) {
            sim.restore(&history[start].0);
            sim.save(&mut reused);
            other.restore(&reused);
            for sim in [&mut sim, &mut other, &mut Sim::from(&reused)] {
                assert_eq!(survey(sim, seed + 18 * (sim.tick() + 1)), history[start].1);
                for (_, _, commands, events, checksum) in history[start..].iter().take(5) {
                    assert_eq!(&step(sim, commands), events, "seed {seed}, from {start}");
                    assert_eq!(sim.checksum(), *checksum, "seed {seed}, from {start}");
                }
            }
        }
    }
}

#[test]
fn a_refused_command_changes_nothing() {
    for seed in seeds(6) {
        let mut dice = Dice::new(seed);
        let (mut sim, mut clean) = (dice.empty_sim(), dice.empty_sim());
        for tick in 1..=100 {
            let mut commands = dice.commands(tick);
            let mut events = step(&mut sim, &commands);
            for event in events.iter().rev() {
                if let Event::Refused { command, .. } = event {
                    commands.remove(*command);
                }
            }
            events.retain(|event| event.kind() != "refused");
            assert_eq!(step(&mut clean, &commands), events, "seed {seed}, tick {tick}");
            assert_eq!(clean.checksum(), sim.checksum(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn explaining_agrees_with_the_events_and_changes_nothing() {
    let mut reasons = BTreeSet::new();
    for seed in seeds(36) {
        let mut dice = Dice::new(seed);
        dice.favoured = if seed % 6 == 0 { THEMES[4] } else { &[] };
        let (mut sim, mut plain) = (dice.empty_sim(), dice.empty_sim());
        for tick in 1..=80 {
            let (commands, mut events) = (dice.commands(tick), Vec::new());
            let expected = step(&mut plain, &commands);
            let busy =
                expected.iter().find(|event| event.kind() == "end" && event.unit().is_some());
            let busy = busy.or(expected.iter().rfind(|event| event.kind() == "hit"));
            let any = || plain.tasks().nth(dice.up_to(3) as usize).map(|state| state.id());
            let task = busy.and_then(Event::task).filter(|_| tick % 2 == 0).or_else(any);
            let task = task.unwrap_or(0.into());
            let mut handler = |context: &mut Context<'_>| meddle(tick, context);
            let step = Step::new(&commands).with_handler(&mut handler).with_explanation(task);
            let explanation = sim.run(step, &mut events).unwrap();
            assert_eq!((&events, sim.checksum()), (&expected, plain.checksum()));

            let own =
                |kind| events.iter().filter(move |it| it.task() == Some(task) && it.kind() == kind);
            let Some(explanation) = explanation else {
                assert_eq!(own("hit").chain(own("enter")).count(), 0, "seed {seed}, tick {tick}");
                continue;
            };
            assert_eq!(explanation.verdicts().len(), sim.world().len());
            let hit: BTreeSet<_> = own("hit").chain(own("enter")).filter_map(Event::unit).collect();
            for &unit in &hit {
                let verdict = explanation.verdict(unit).unwrap();
                assert_eq!(verdict.stage(), Stage::Hit, "seed {seed}, tick {tick}");
                // After a bounce it may be hit again, and a burst has no contact.
                let strikes = own("hit").chain(own("enter")).filter(|it| it.unit() == Some(unit));
                let is_burst = |it: &Event| matches!(it, Event::Hit(strike) if strike.is_burst());
                assert!(
                    strikes.clone().all(is_burst)
                        || strikes.clone().any(|it| it.contact() == verdict.contact()),
                    "seed {seed}, tick {tick}"
                );
            }
            // An aura's old members count as hit, and have no event.
            let is_aura = sim.task(task).map_or(own("exit").count() > 0, |it| it.task().is_aura());
            if !is_aura {
                assert_eq!(explanation.funnel().hit(), hit.len(), "seed {seed}, tick {tick}");
            }
            reasons.extend(
                explanation.verdicts().iter().filter_map(|it| it.reason().map(Reason::as_str)),
            );
        }
    }
    let of_shapes = ["occluded", "too_shallow", "blocked", "between_pulses"];
    let of_hits = ["interval", "limit", "max_hits", "not_target", "chained", "shielded"];
    for reason in [&of_shapes[..], &of_hits, &["declined", "dodged"]].concat() {
        assert!(reasons.contains(reason), "no verdict was {reason}");
    }
}

#[cfg(feature = "replay")]
#[test]
fn every_state_that_a_match_reaches_can_be_stored() {
    for seed in seeds(36) {
        let mut dice = Dice::new(seed + 36);
        let mut sim = dice.empty_sim();
        for tick in 1..=70 {
            step(&mut sim, &dice.commands(tick));
            let loaded = hitlock::Snapshot::from_bytes(&sim.snapshot().to_bytes(0), 0);
            assert_eq!(
                loaded.map(|it| it.checksum()).map_err(|error| error.to_string()),
                Ok(sim.checksum()),
                "seed {seed}, tick {tick}"
            );
        }
    }
}

#[test]
fn a_building_before_the_muzzle_is_hit_at_time_0_in_the_verdict_too() {
    use hitlock::{Faction, Fx, Query, Shape, Stops, Task, Unit, vec2};

    let tower = Unit::new(Shape::rect(vec2!(0.5, 2)).unwrap()).unwrap().at(vec2!(2, 0));
    let shot = Query::overlap(Shape::point()).cast_by(1.into()).with_offset(vec2!(4, 0));
    let commands = [
        Command::spawn(1.into(), Unit::point()),
        Command::spawn(2.into(), tower.with_wall(Stops::ALL).with_faction(Faction::new(1))),
        Command::start(1.into(), Task::new(shot).with_velocity(vec2!(1, 0)).with_range(9.into())),
    ];
    let (mut sim, mut events) = (Sim::new(World::new()), Vec::new());
    let explained = sim.run(Step::new(&commands).with_explanation(1.into()), &mut events);
    let contact = explained.unwrap().unwrap().verdict(2.into()).unwrap().contact().unwrap();
    assert_eq!((contact.time(), contact.point()), (Fx::ZERO, vec2!(1.5, 0)));
    assert_eq!(events[0].contact(), Some(contact));
}
