//! Random matches: against the brute-force model, after rollbacks, and while being explained.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::{Command, Event, Hits, Reason, Sim, Snapshot, Stage, Strike, World};

use crate::naive::Naive;
use crate::random::{Dice, decide};
use crate::seen::{Blow, Order, Seen};

/// `HITLOCK_SEEDS` multiplies the number of matches, for a longer search.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HITLOCK_SEEDS").map_or(1, |times| times.parse().unwrap())
}

fn commands(orders: &[Order]) -> Vec<Command> {
    orders.iter().map(Order::command).collect()
}

fn step(sim: &mut Sim, commands: &[Command]) -> Vec<Event> {
    let (tick, mut events) = (sim.tick() + 1, Vec::new());
    sim.step_with(commands, &mut events, |strike, _| decide(tick, (*strike).into()));
    events
}

#[test]
fn events_and_state_match_a_brute_force_simulation() {
    let mut counts = BTreeMap::<_, u32>::new();
    for seed in seeds(54) {
        let mut dice = Dice::new(seed);
        let (mut sim, mut naive) = (dice.empty_sim(), Naive::new(dice.tolerance));
        for tick in 1..=100 {
            let orders = dice.orders(tick);
            let (mut asked, mut expected_asked, mut events) = (Vec::new(), Vec::new(), Vec::new());
            sim.step_with(&commands(&orders), &mut events, |&strike, _| {
                asked.push(Blow::from(strike));
                decide(tick, strike.into())
            });
            let expected = naive.step(&orders, |blow| {
                expected_asked.push(blow);
                decide(tick, blow)
            });
            let seen: Vec<Seen> = events.iter().map(Seen::from).collect();
            for place in 0..seen.len().max(expected.len()) {
                assert_eq!(seen.get(place), expected.get(place), "seed {seed}, tick {tick}");
            }
            assert_eq!(asked, expected_asked, "seed {seed}, tick {tick}");
            assert!(sim.world().units().eq(naive.units.clone()), "seed {seed}, tick {tick}");
            let tasks = sim.tasks().map(|it| (it.id(), it.hits(), it.target()));
            let expected = naive.tasks.iter().map(|(&id, it)| (id, it.hits, it.target));
            assert!(tasks.eq(expected), "seed {seed}, tick {tick}");
            for event in &events {
                *counts.entry((event.kind(), event.reason())).or_default() += 1;
            }
        }
    }
    // Hit, enter, 4 exits, 10 ends and 3 refusals: the comparison means little without them all.
    assert!(counts.len() == 19 && counts.values().all(|&count| count >= 20), "{counts:?}");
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
            let (before, commands) = (sim.snapshot(), commands(&dice.orders(tick)));
            assert_eq!(before.checksum(), sim.checksum());
            let found = survey(&sim, seed + 18 * tick);
            let events = step(&mut sim, &commands);
            history.push((before, found, commands, events, sim.checksum()));
        }
        let mut reused = Snapshot::new();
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
            let mut commands = commands(&dice.orders(tick));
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
    for seed in seeds(12) {
        let mut dice = Dice::new(seed);
        let (mut sim, mut plain) = (dice.empty_sim(), dice.empty_sim());
        for tick in 1..=80 {
            let (commands, mut events) = (commands(&dice.orders(tick)), Vec::new());
            let expected = step(&mut plain, &commands);
            let busy =
                expected.iter().find(|event| event.kind() == "end" && event.unit().is_some());
            let busy = busy.or(expected.iter().rfind(|event| event.kind() == "hit"));
            let any = || plain.tasks().nth(dice.up_to(3) as usize).map(|state| state.id());
            let task = busy.and_then(Event::task).filter(|_| tick % 2 == 0).or_else(any);
            let task = task.unwrap_or(0.into());
            let handler = |strike: &Strike, _: &World| decide(tick, (*strike).into());
            let explanation = sim.step_explained(&commands, &mut events, handler, task);
            assert_eq!((&events, sim.checksum()), (&expected, plain.checksum()));

            let own =
                |kind| events.iter().filter(move |it| it.task() == Some(task) && it.kind() == kind);
            let Some(explanation) = explanation else {
                assert_eq!(own("hit").chain(own("enter")).count(), 0, "seed {seed}, tick {tick}");
                continue;
            };
            assert_eq!(explanation.verdicts().len(), sim.world().len());
            for event in own("hit").chain(own("enter")) {
                let verdict = explanation.verdict(event.unit().unwrap()).unwrap();
                assert_eq!((verdict.stage(), verdict.contact()), (Stage::Hit, event.contact()));
            }
            // An aura's old members count as hit, and have no event.
            let is_aura = sim.task(task).map_or(own("exit").count() > 0, |it| it.task().is_aura());
            if !is_aura {
                assert_eq!(
                    explanation.funnel().hit(),
                    own("hit").count(),
                    "seed {seed}, tick {tick}"
                );
            }
            reasons.extend(
                explanation.verdicts().iter().filter_map(|it| it.reason().map(Reason::as_str)),
            );
        }
    }
    for reason in ["interval", "limit", "max_hits", "blocked", "not_target", "chained", "declined"]
    {
        assert!(reasons.contains(reason), "no verdict was {reason}");
    }
}
