//! What recording costs. `sizes` prints the table of docs/replay-format.md, and `times` the ratios
//! of docs/replays.md.

use std::hint::black_box;
use std::io;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hitlock::replay::{Level, Options, Recorder, WorldRecorder};
use hitlock_recording::{Army, Drill};

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("sizes") => sizes(),
        Some("times") => {
            of_recorder();
            of_world_recorder();
        }
        _ => {
            eprintln!("usage: cargo run --release -p hitlock-recording -- sizes|times");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn sizes() {
    let (units, ticks) = (1000, 300);
    println!("| Army | `checksums` | `keyframes` | `changes` | World |");
    for drill in [Drill::Steady, Drill::Turning, Drill::Querying] {
        let army = || Army::numbered(drill, units);
        let at = |level| army().record(ticks, Options::new().with_level(level));
        let of_world = army().record_world(ticks, units, Options::new());
        let replays = [at(Level::Checksums), at(Level::Keyframes), at(Level::Changes), of_world];
        let each = |replay: Vec<u8>| replay.len() as f64 / units as f64 / ticks as f64;
        println!("| {drill:?} | {} |", replays.map(|own| format!("{:.2}", each(own))).join(" | "));
    }
}

/// The mean tick of each game in its best of seven runs. They take turns, so that noise meets all.
fn race<const N: usize>(ticks: u32, mut games: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..7 {
        for (tick, best) in games.iter_mut().zip(&mut best) {
            let start = Instant::now();
            (0..ticks).for_each(|_| tick());
            *best = (start.elapsed() / ticks).min(*best);
        }
    }
    best
}

/// A run has one keyframe. A peer in lockstep takes each tick's checksum whether it records or not.
fn of_recorder() {
    println!("Recorder: 10,000 units, a keyframe every 100 ticks, written to a sink");
    for drill in [Drill::Steady, Drill::Turning, Drill::Querying] {
        let [mut a, mut b, mut c] = [(); 3].map(|()| Army::numbered(drill, 10_000));
        let mut recorder = Recorder::new(io::sink(), &c.sim, Options::new()).unwrap();
        let mut with_checksum = || {
            b.tick::<io::Sink>(None);
            black_box(b.sim.checksum());
        };
        let [bare, summed, recorded] = race(
            100,
            [&mut || a.tick::<io::Sink>(None), &mut with_checksum, &mut || {
                c.tick(Some(&mut recorder))
            }],
        );
        let [of_bare, of_summed] = [bare, summed].map(|own| recorded.div_duration_f64(own));
        println!(
            "  {drill:?}: recorded {recorded:.2?}; {of_bare:.2}x the bare tick ({bare:.2?}), \
             {of_summed:.2}x the tick with its checksum ({summed:.2?})"
        );
    }
}

fn of_world_recorder() {
    println!("WorldRecorder: 10,000 units that each move and query");
    let [mut first, mut by_turns] = [10_000, 1].map(|batch| {
        let mut army = Army::numbered(Drill::Querying, 10_000);
        let mut world = army.sim.world().clone();
        let mut recorder = WorldRecorder::new(io::sink(), &world, Options::new()).unwrap();
        move || army.edit(&mut world, batch, &mut recorder)
    });
    let [first, by_turns] = race(10, [&mut first, &mut by_turns]);
    let ratio = by_turns.div_duration_f64(first);
    println!("  by turns {by_turns:.2?}; {ratio:.2}x moving all first ({first:.2?})");
}
