//! Random matches under rules 2, in which any options meet.

use std::collections::BTreeSet;

use hitlock::{Event, Sim, TaskId};
use test_support::random::Dice;
use test_support::wild::meddle;

const TICKS: u64 = 70;

#[test]
fn any_options_roll_back_and_explain_what_they_did() {
    let (mut kinds, mut reasons) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..36 {
        let mut dice = Dice::new(seed);
        let (mut sim, mut events, mut again) = (dice.empty_wild_sim(), Vec::new(), Vec::new());
        for tick in 1..=TICKS {
            let (commands, before) = (dice.wild_commands(tick), sim.snapshot());
            sim.step_with_context(&commands, &mut events, |context| meddle(tick, context)).unwrap();
            kinds.extend(events.iter().map(|event| (event.kind(), event.reason())));
            let busy =
                events.iter().filter(|event| event.kind() != "refused").filter_map(Event::task);
            let task = busy.cycle().nth(seed as usize).filter(|_| tick % 2 == 0);
            let task = task.or(sim.tasks().map(|state| state.id()).cycle().nth(tick as usize));
            let task = task.unwrap_or(TaskId::new(1));

            let mut twin = Sim::from(&before);
            let explained = twin.step_explained_with_context(
                &commands,
                &mut again,
                |it| meddle(tick, it),
                task,
            );
            assert_eq!(
                (&again, twin.checksum()),
                (&events, sim.checksum()),
                "seed {seed}, tick {tick}"
            );
            let Some(explanation) = explained.unwrap() else { continue };
            let is_aura = |sim: &Sim| sim.task(task).is_none_or(|state| state.task().is_aura());
            let hits = events.iter().filter(|event| event.task() == Some(task));
            let hits = hits.filter(|event| matches!(event, Event::Hit(_) | Event::Enter(_)));
            let hits: BTreeSet<_> = hits.filter_map(Event::unit).collect();
            let said = explanation.verdicts().iter().filter(|verdict| verdict.is_hit());
            let said: BTreeSet<_> = said.map(|verdict| verdict.unit()).collect();
            // An aura's members are hits too, and make no event.
            assert!(
                hits == said || hits.is_subset(&said) && is_aura(&sim),
                "seed {seed}, tick {tick}"
            );
            reasons.extend(
                explanation
                    .verdicts()
                    .iter()
                    .filter_map(|verdict| Some(verdict.reason()?.as_str())),
            );
        }
    }
    for kind in
        [("bounce", None), ("bump", None), ("end", Some("dodged")), ("refused", Some("no_room"))]
    {
        assert!(kinds.contains(&kind), "{kind:?} never came up");
    }
    for reason in ["occluded", "too_shallow", "dodged", "shielded", "between_pulses"] {
        assert!(reasons.contains(reason), "{reason} never came up");
    }
}

#[cfg(feature = "replay")]
#[test]
fn every_state_that_a_match_reaches_can_be_stored() {
    for seed in 36..72 {
        let mut dice = Dice::new(seed);
        let (mut sim, mut events) = (dice.empty_wild_sim(), Vec::new());
        for tick in 1..=TICKS {
            let commands = dice.wild_commands(tick);
            sim.step_with_context(&commands, &mut events, |context| meddle(tick, context)).unwrap();
            let loaded = hitlock::Snapshot::from_bytes(&sim.snapshot().to_bytes(0), 0);
            assert_eq!(
                loaded.map(|it| it.checksum()).map_err(|error| error.to_string()),
                Ok(sim.checksum()),
                "seed {seed}, tick {tick}"
            );
        }
    }
}
