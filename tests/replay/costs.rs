//! What recording costs: in bytes, and in work that grows no faster than the job.

use std::io;

use hitlock::replay::{Options, Recorder, WorldRecorder, verify};
use hitlock::{Command, Hits, Query, Rng, UnitId, Vec2, fx};

use crate::bytes::File;
use crate::matches::ticks;
use hitlock_recording::{Army, Drill};
use test_support::heap::total_bytes;

/// The most bytes in one tick after the first that moves, less those of a tick with one list.
fn largest_tick(replay: &[u8]) -> usize {
    assert!(verify(replay).is_ok());
    let ticks = File::parse(replay).chunks.into_iter().filter(|chunk| chunk.tag == b'T');
    ticks.skip(2).map(|chunk| chunk.payload.len() - 11).max().unwrap()
}

#[test]
fn a_repeated_motion_takes_at_most_a_byte_and_a_new_one_twelve() {
    let mut rng = Rng::new(5);
    let scattered: Vec<u64> = (0..200).map(|_| rng.next_u64()).collect();
    for ids in [Vec::from_iter(0..200), scattered] {
        for (drill, most) in [(Drill::Steady, 20), (Drill::Turning, 10 * 200)] {
            let army = || Army::new(drill, ids.iter().copied());
            // Also in the tick after a keyframe.
            let options = Options::new().with_keyframe_ticks(3);
            let of_sim = largest_tick(&army().record(8, options.clone()));
            let of_world = largest_tick(&army().record_world(8, 200, options));
            assert!(of_sim <= most && of_world <= most + 2, "{drill:?}: {of_sim} and {of_world}");
        }
    }
}

#[test]
fn and_so_they_do_when_only_some_units_move_in_each_tick() {
    for (is_new, most) in [(false, 1), (true, 12)] {
        let (mut sim, mut rng) = (Army::numbered(Drill::Steady, 300).sim, Rng::new(2));
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        for tick in 1..=8 {
            let ids = Vec::from_iter((0..300).filter(|_| tick == 1 || rng.chance(fx!(0.3))));
            let moves = ids.into_iter().map(UnitId::new).map(|id| {
                let y = if is_new { rng.fx(fx!(-0.7)..fx!(0.7)) } else { fx!(0.7) };
                Command::move_to(id, sim.world().position(id).unwrap() + Vec2::new(y, y))
            });
            let moves = Vec::from_iter(moves);
            recorder.step(&mut sim, &moves, &mut Vec::new()).unwrap();
        }
        let replay = recorder.finish().unwrap();
        let mut file = File::parse(&replay);
        for tick in &ticks(&replay)[2..] {
            // The first move goes back to a low id, which takes two bytes more.
            assert!(file.tick(tick.number()).len() <= 13 + most * tick.commands().len());
        }
    }
}

#[test]
fn a_repeated_query_takes_a_byte_and_its_hits() {
    let mut army = Army::numbered(Drill::Querying, 200);
    let largest = largest_tick(&army.record(8, Options::new().with_keyframe_ticks(3)));
    assert!(army.found > 8 * 150 && largest < 200 * (3 + 9), "{largest}");

    // Units of five kinds that stand still, of which every third looks in each tick.
    for (stride, most) in [(1, 200), (3, 67 * (4 + 9))] {
        let mut sim = Army::numbered(Drill::Steady, 200).sim;
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        for tick in 0..6 {
            recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
            for id in (tick % stride..200).step_by(stride) {
                let range = [fx!(0.1), fx!(3), fx!(5), fx!(6), fx!(13)][id % 5];
                let query = Query::nearest(range).cast_by(UnitId::new(id as u64));
                recorder.named_query("acquire", &sim, &query, &mut Hits::new()).unwrap();
            }
        }
        let largest = largest_tick(&recorder.finish().unwrap());
        assert!(largest <= most, "{largest}");
    }
}

/// Comparing every unit asks for a byte for each, so doing that for each query would show here.
#[test]
fn moving_and_querying_by_turns_grows_no_faster_than_the_army() {
    let [small, large] = [1000, 10_000].map(|units| {
        let mut army = Army::numbered(Drill::Querying, units);
        let mut world = army.sim.world().clone();
        let mut recorder = WorldRecorder::new(io::sink(), &world, Options::new()).unwrap();
        total_bytes(|| army.edit(&mut world, 1, &mut recorder))
    });
    assert!(large < 20 * small, "{small} and {large} bytes");
}
