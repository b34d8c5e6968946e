//! A game with rollback records the bytes that one without does.

use hitlock::replay::{ErrorKind, Level, Options, Recorder, WorldRecorder, verify};
use hitlock::{Fx, Hits, Query, Rng, Sim, Vec2, World, fx};

use crate::brawl;
use crate::matches::{CREEP, HERO, LEVELS, duel_world, options, random, random_tick, ticks};
use crate::random::Dice;

#[test]
fn mispredicted_ticks_leave_no_trace() {
    for (seed, level) in (0..6).zip(LEVELS.into_iter().cycle()) {
        let (mut sim, mut rng) = (Dice::new(seed).empty_sim(), Rng::new(seed));
        let mut recorder =
            Recorder::new(Vec::new(), &sim, options(level).with_rollback(true)).unwrap();
        for tick in 1..=23 {
            let saved = sim.snapshot();
            for _ in 0..rng.int(0..=3) {
                random_tick(seed + 18, &mut recorder, &mut sim);
            }
            sim.restore(&saved);
            random_tick(seed, &mut recorder, &mut sim);
            recorder.confirm(tick - rng.int(0..=1) as u64).unwrap();
        }
        recorder.confirm(23).unwrap();
        random_tick(seed + 18, &mut recorder, &mut sim);
        assert!(recorder.finish().unwrap() == random(seed, 23, options(level)), "seed {seed}");
    }
}

#[test]
fn nor_do_their_moves_inputs_and_fields() {
    for (seed, level) in (0..6).zip(LEVELS.into_iter().cycle()) {
        let (mut sim, mut rng) = (brawl::sim(), Rng::new(seed));
        let mut recorder =
            Recorder::new(Vec::new(), &sim, options(level).with_rollback(true)).unwrap();
        for tick in 1..=23 {
            let saved = sim.snapshot();
            for _ in 0..rng.int(0..=3) {
                brawl::tick(seed + 18, &mut recorder, &mut sim);
            }
            sim.restore(&saved);
            brawl::tick(seed, &mut recorder, &mut sim);
            recorder.confirm(tick - rng.int(0..=1) as u64).unwrap();
        }
        recorder.confirm(23).unwrap();
        let mut plain = brawl::sim();
        let mut other = Recorder::new(Vec::new(), &plain, options(level)).unwrap();
        other.end_tick(None).unwrap();
        (0..23).for_each(|_| _ = brawl::tick(seed, &mut other, &mut plain));
        assert!(recorder.finish().unwrap() == other.finish().unwrap(), "seed {seed}");
    }
}

#[test]
fn the_first_tick_can_be_ended_as_without_rollback() {
    let [plain, rolled] = [false, true].map(|rollback| {
        let mut sim = Sim::new(duel_world());
        let mut recorder =
            Recorder::new(Vec::new(), &sim, Options::new().with_rollback(rollback)).unwrap();
        recorder.query(&sim, &Query::nearest(fx!(20)), &mut Hits::new()).unwrap();
        recorder.end_tick(Some(7)).unwrap();
        recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        recorder.end_tick(Some(8)).unwrap();
        recorder.confirm(1).unwrap();
        recorder.finish().unwrap()
    });
    assert_eq!(plain, rolled);
    assert_eq!(ticks(&rolled)[0].game_checksum(), Some(7));
}

#[test]
fn going_back_before_a_written_tick_is_refused() {
    let (mut sim, mut events) = (Sim::default(), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_rollback(true)).unwrap();
    let saved = sim.snapshot();
    recorder.step(&mut sim, &[], &mut events).unwrap();
    recorder.end_tick(None).unwrap();
    recorder.confirm(1).unwrap();
    sim.restore(&saved);
    assert_eq!(recorder.step(&mut sim, &[], &mut events).unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_world_is_rewound_too() {
    fn advance(recorder: &mut WorldRecorder<Vec<u8>>, world: &mut World, by: Fx) {
        world.set_position(CREEP, world.position(CREEP).unwrap() - Vec2::X * by).unwrap();
        recorder.query(world, &Query::nearest(fx!(7)).cast_by(HERO), &mut Hits::new()).unwrap();
        recorder.end_tick(world, None).unwrap();
    }
    let [plain, rolled] = [false, true].map(|rollback| {
        let (mut world, options) =
            (duel_world(), options(Level::Checksums).with_rollback(rollback));
        let mut recorder = WorldRecorder::new(Vec::new(), &world, options).unwrap();
        for tick in 0..8 {
            if rollback {
                // The right position by chance, and then a wrong one.
                let mut predicted = world.clone();
                [fx!(1), fx!(3)]
                    .into_iter()
                    .for_each(|by| advance(&mut recorder, &mut predicted, by));
                recorder.rewind(tick).unwrap();
            }
            advance(&mut recorder, &mut world, fx!(1));
            recorder.confirm(tick / 3 * 3).unwrap();
        }
        recorder.confirm(8).unwrap();
        recorder.finish().unwrap()
    });
    assert_eq!(plain, rolled);
    assert_eq!(verify(&rolled[..]).last_tick(), Some(8));
}

#[test]
fn ending_a_tick_twice_is_refused_and_loses_nothing() {
    let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for _ in 0..3 {
        recorder.step(&mut sim, &[], &mut events).unwrap();
        recorder.end_tick(None).unwrap();
        assert!(recorder.end_tick(None).unwrap_err().to_string().contains("without a step"));
    }
    let bytes = recorder.finish().unwrap();
    assert!(verify(&bytes[..]).is_ok());
    assert_eq!(ticks(&bytes).last().unwrap().number(), 3);
}
