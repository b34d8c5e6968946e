//! A game that misuses its recorder is told at once, and why.

use hitlock::replay::{Error, ErrorKind, Options, Recorder, WorldRecorder, verify};
use hitlock::{Command, Hits, Query, Sim, Vec2, fx};

use crate::matches::{HERO, duel_world};

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, words: &str) {
    let error = outcome.err().expect("an error");
    assert!(error.kind() == ErrorKind::Usage && error.to_string().contains(words), "{error}");
}

/// The duel after a step in which the hero goes there.
fn moved(to: Vec2) -> Sim {
    let mut sim = Sim::new(duel_world());
    sim.step(&[Command::move_to(HERO, to)], &mut Vec::new());
    sim
}

#[test]
fn a_state_that_was_not_recorded_stops_the_recording_but_not_the_game() {
    type Slip = fn(&mut Sim);
    let slips: [(Slip, &str); 4] = [
        (|sim| sim.restore(&moved(Vec2::Y).snapshot()), "another state was restored"),
        (|sim| *sim = moved(Vec2::Y), "or it was replaced"),
        (|sim| sim.step(&[], &mut Vec::new()), "stepped without the recorder"),
        (|sim| *sim = Sim::new(duel_world()), "went back to tick 0"),
    ];
    for (slip, words) in slips {
        for (rollback, ends_tick, queries) in
            (0..8).map(|bits| (bits & 1 > 0, bits & 2 > 0, bits & 4 > 0))
        {
            let (mut sim, mut events, mut replay) =
                (Sim::new(duel_world()), Vec::new(), Vec::new());
            let mut recorder =
                Recorder::new(&mut replay, &sim, Options::new().with_rollback(rollback)).unwrap();
            recorder.step(&mut sim, &[Command::move_to(HERO, Vec2::X)], &mut events).unwrap();
            if ends_tick || rollback {
                recorder.end_tick(None).and_then(|()| recorder.confirm(1)).unwrap();
            }
            slip(&mut sim);
            if queries {
                recorder.query(&sim, &Query::nearest(fx!(9)), &mut Hits::new()).unwrap();
                assert_refused(recorder.end_tick(None), words);
            }
            let before = sim.tick();
            assert_refused(recorder.step(&mut sim, &[], &mut events), words);
            assert_eq!(sim.tick(), before + 1);
            assert_refused(recorder.finish(), "the last good tick is 1");
            let found = verify(&replay[..]);
            assert_eq!((found.last_tick(), found.mismatch()), (Some(1), None));
        }
    }
}

#[test]
fn so_does_another_first_state_or_one_of_a_prediction_that_was_replaced() {
    let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    assert_refused(recorder.step(&mut Sim::default(), &[], &mut events), "recorded at tick 0");

    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_rollback(true)).unwrap();
    let start = sim.snapshot();
    let [predicted, _] = [Vec2::X, Vec2::Y].map(|to| {
        sim.restore(&start);
        recorder.step(&mut sim, &[Command::move_to(HERO, to)], &mut events).unwrap();
        recorder.end_tick(None).unwrap();
        sim.snapshot()
    });
    sim.restore(&predicted);
    assert_refused(recorder.step(&mut sim, &[], &mut events), "recorded at tick 1");
}

#[test]
fn a_copy_of_the_recorded_state_is_as_good_as_that() {
    let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for _ in 0..3 {
        let saved = sim.snapshot();
        sim.step(&[Command::move_to(HERO, Vec2::Y)], &mut events);
        sim.restore(&saved);
        recorder.query(&sim.clone(), &Query::nearest(fx!(9)), &mut Hits::new()).unwrap();
        recorder.step(&mut sim, &[], &mut events).unwrap();
    }
    assert_eq!(verify(&recorder.finish().unwrap()[..]).checksum(), Some(sim.checksum()));
}

/// What each recorder's `finish` gives, or its first error, after so many ticks.
fn finish(options: &Options, ticks: u64, confirmed: u64) -> [Result<(Vec<u8>, u64), Error>; 2] {
    let (mut sim, options) = (Sim::new(duel_world()), options.clone().with_rollback(true));
    let mut of_sim = Recorder::new(Vec::new(), &sim, options.clone()).unwrap();
    let mut of_world = WorldRecorder::new(Vec::new(), sim.world(), options).unwrap();
    let played = (0..ticks).try_for_each(|_| {
        of_sim.step(&mut sim, &[], &mut Vec::new())?;
        of_sim.end_tick(None).and_then(|()| of_sim.confirm(confirmed))
    });
    let edited = (0..ticks).try_for_each(|_| {
        of_world.end_tick(sim.world(), None).and_then(|()| of_world.confirm(confirmed))
    });
    [played.and_then(|()| of_sim.finish_counted()), edited.and_then(|()| of_world.finish_counted())]
}

#[test]
fn the_backlog_of_a_rollback_has_a_limit() {
    for (options, limit) in [(Options::new(), 600), (Options::new().with_backlog_ticks(3), 3)] {
        assert!(finish(&options, 1 + limit, 1).iter().all(Result::is_ok));
        for outcome in finish(&options, 2 + limit, 1) {
            assert_refused(outcome, &format!("more than {limit} ticks wait to be confirmed"));
        }
    }
}

#[test]
fn finish_counts_the_ticks_that_it_leaves_out_and_fails_if_that_is_all() {
    for (ticks, confirmed) in [(9, 6), (9, 9), (0, 0)] {
        for (replay, left_out) in finish(&Options::new(), ticks, confirmed).map(Result::unwrap) {
            assert_eq!(
                (verify(&replay[..]).last_tick(), left_out),
                (Some(confirmed), ticks - confirmed)
            );
        }
    }
    for outcome in finish(&Options::new(), 9, 0) {
        assert_refused(outcome, "9 of them, would be left out: call `confirm`");
    }
    let world = duel_world();
    let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new()).unwrap();
    recorder.query(&world, &Query::nearest(fx!(9)), &mut Hits::new()).unwrap();
    assert_refused(recorder.finish(), "call `end_tick`");
}

#[test]
fn a_restore_can_be_checked_first_and_a_wrong_rewind_changes_nothing() {
    let (mut sim, options) = (Sim::new(duel_world()), Options::new().with_rollback(true));
    let mut recorder = Recorder::new(Vec::new(), &sim, options.clone()).unwrap();
    let (mut states, mut other) = (vec![sim.snapshot()], Sim::default());
    recorder.check_restore(&states[0]).unwrap();
    for tick in 1..=3 {
        recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        other.step(&[], &mut Vec::new());
        states.push(sim.snapshot());
        assert_eq!(recorder.unconfirmed_ticks(), tick);
        assert!(recorder.check_restore(&other.snapshot()).is_err());
    }
    recorder.confirm(1).unwrap();
    let mut later = sim.clone();
    later.step(&[], &mut Vec::new());
    states.push(later.snapshot());
    let allowed = states.iter().map(|state| recorder.check_restore(state).is_ok());
    assert_eq!(Vec::from_iter(allowed), [false, true, true, true, false]);
    assert_eq!((recorder.unconfirmed_ticks(), recorder.finish_counted().unwrap().1), (2, 2));
    let plain = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    assert_eq!(plain.check_restore(&sim.snapshot()).unwrap_err().kind(), ErrorKind::Usage);

    for options in [options, Options::new()] {
        let mut recorder = WorldRecorder::new(Vec::new(), sim.world(), options).unwrap();
        (0..2).for_each(|_| recorder.end_tick(sim.world(), None).unwrap());
        recorder.confirm(2).unwrap();
        for tick in [1, 3] {
            assert_eq!(recorder.rewind(tick).unwrap_err().kind(), ErrorKind::Usage);
        }
        assert_eq!(verify(&recorder.finish().unwrap()[..]).last_tick(), Some(2));
    }
}

#[test]
fn confirming_past_a_restored_state_stops_the_recording() {
    let (mut sim, options) = (Sim::new(duel_world()), Options::new().with_rollback(true));
    let (mut recorder, saved) = (Recorder::new(Vec::new(), &sim, options).unwrap(), sim.snapshot());
    recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
    sim.restore(&saved);
    recorder.query(&sim, &Query::nearest(fx!(1)), &mut Hits::new()).unwrap();
    recorder.confirm(1).unwrap();
    assert_refused(recorder.step(&mut sim, &[], &mut Vec::new()), "tick 1 is written");
    assert_refused(recorder.finish(), "tick 1 is written");
}
