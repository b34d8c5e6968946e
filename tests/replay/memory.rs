//! Memory does not grow with the length of a match.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Write};

use hitlock::replay::{Labels, Level, Reader, Recorder, diff, verify};
use hitlock::{Command, Hits, Query, Sim, TaskId, World, fx};

use crate::matches::{HERO, LEVELS, bolt, duel_world, options, under_rules_2};

/// Counts for each thread, since tests run side by side.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static TOTAL: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(LIVE.get()));
        TOTAL.set(TOTAL.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What an action gives, and the most memory that it held at once.
pub fn peak_bytes<T>(action: impl FnOnce() -> T) -> (T, isize) {
    let before = LIVE.get();
    PEAK.set(before);
    (action(), PEAK.get() - before)
}

/// The bytes that an action asks for in all.
pub fn total_bytes(action: impl FnOnce()) -> usize {
    let before = TOTAL.get();
    action();
    TOTAL.get() - before
}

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

#[test]
fn ten_times_the_length_takes_the_same_memory() {
    for level in LEVELS {
        let [short, long] = [100, 1000].map(|ticks| {
            let replay = record(Vec::new(), duel_world(), ticks, level);
            let (found, verifying) = peak_bytes(|| verify(&replay[..]));
            assert!(found.is_ok() && found.last_tick() == Some(ticks) && verifying > 0);
            (peak_bytes(|| record(io::sink(), duel_world(), ticks, level)).1, verifying)
        });
        assert_eq!(short, long, "{level}");
    }
}

/// Names are kept for keyframes and for mismatches, up to a few hundred of what is gone.
#[test]
fn under_rules_2_too() {
    for level in LEVELS {
        let [short, long] = [600, 3000].map(|ticks| {
            let replay = record(Vec::new(), under_rules_2(&duel_world()), ticks, level);
            let (found, verifying) = peak_bytes(|| verify(&replay[..]));
            assert!(found.is_ok() && found.last_tick() == Some(ticks));
            let world = under_rules_2(&duel_world());
            [peak_bytes(|| record(io::sink(), world, ticks, level)).1, verifying]
        });
        assert!((0..2).all(|i| long[i] < short[i] + short[i] / 10), "{level}: {short:?} {long:?}");
    }
}

#[test]
fn the_count_would_notice_growth() {
    // A reader that is asked for names has to keep them.
    let [short, long] = [100, 1000].map(|ticks| {
        let replay = record(Vec::new(), duel_world(), ticks, Level::Checksums);
        let open = || Reader::new(&replay[..]).unwrap();
        peak_bytes(|| assert!(diff(&mut open(), &mut open()).is_same())).1
    });
    assert!(long > short + 900 * 2 * 32);
}
