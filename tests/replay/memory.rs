//! Memory does not grow with the length of a match.

use std::io::{self, Write};

use hitlock::replay::{Labels, Level, Reader, Recorder, diff, verify};
use hitlock::{Command, Hits, Query, Sim, TaskId, World, fx};
use test_support::heap::{Counting, peak_bytes};

use crate::matches::{HERO, LEVELS, bolt, duel_world, options};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A new, named bolt in every tick.
pub fn record<W: Write>(output: W, world: World, ticks: u64, level: Level) -> W {
    let (mut sim, mut events, mut hits) = (Sim::new(world), Vec::new(), Hits::new());
    let mut recorder = Recorder::new(output, &sim, options(level)).unwrap();
    for id in (1..=ticks).map(TaskId::new) {
        recorder.step(&mut sim, &[Command::start(id, bolt())], &mut events).unwrap();
        recorder.add_labels(Labels::new().with_task(id, "bolt"));
        recorder.query(&sim, &Query::nearest(fx!(20)).cast_by(HERO), &mut hits).unwrap();
    }
    recorder.finish().unwrap()
}

/// Names are kept for keyframes and for mismatches, up to a few hundred of what is gone.
#[test]
fn five_times_the_length_takes_the_same_memory() {
    for level in LEVELS {
        let [short, long] = [600, 3000].map(|ticks| {
            let replay = record(Vec::new(), duel_world(), ticks, level);
            let (found, verifying) = peak_bytes(|| verify(&replay[..]));
            assert!(found.is_ok() && found.last_tick() == Some(ticks));
            let world = duel_world();
            let open = || Reader::new(&replay[..]).unwrap();
            let comparing = peak_bytes(|| assert!(diff(&mut open(), &mut open()).is_same())).1;
            [peak_bytes(|| record(io::sink(), world, ticks, level)).1, verifying, comparing]
        });
        assert!((0..3).all(|i| long[i] < short[i] + short[i] / 10), "{level}: {short:?} {long:?}");
    }
}

#[test]
fn the_count_would_notice_growth() {
    // A reader that is asked for names has to keep them.
    let [short, long] = [100, 1000].map(|ticks| {
        let replay = record(Vec::new(), duel_world(), ticks, Level::Checksums);
        peak_bytes(|| Reader::new(&replay[..]).unwrap().count()).1
    });
    assert!(long > short + 900 * 32);
}
