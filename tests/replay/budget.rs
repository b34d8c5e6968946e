//! A stranger's replay is refused as soon as it passes its budget, and a real match is far from it.

use hitlock::replay::{
    Budget, ErrorKind, Labels, Level, Options, Playback, Reader, Recorder, diff, verify,
    verify_within,
};
use hitlock::{
    Command, Filter, Fx, GameFields, Hits, Query, Shape, Sim, Task, TaskId, Unit, UnitId, World, fx,
};
use hitlock_recording::{Army, Drill};
use test_support::heap::peak_bytes;

use crate::bytes::File;

/// So many of a unit, and a tick that starts as many of a task. That tick is taken from an empty
/// world, so the work is left to whoever plays it.
fn forged(count: u64, unit: &Unit, task: &Task) -> Vec<u8> {
    let (mut world, options) = (World::new(), Options::new().with_level(Level::Checksums));
    (0..count).for_each(|id| world.insert(UnitId::new(id), unit.clone()).unwrap());
    let start = Recorder::new(Vec::new(), &Sim::new(world), options.clone()).unwrap();
    let (mut file, mut sim) = (File::parse(&start.finish().unwrap()), Sim::default());
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    let starts = Vec::from_iter((0..count).map(|id| Command::start(TaskId::new(id), task.clone())));
    recorder.step(&mut sim, &starts, &mut Vec::new()).unwrap();
    file.chunks.pop();
    file.chunks.extend(File::parse(&recorder.finish().unwrap()).chunks.drain(3..));
    file.seal()
}

/// Points on one spot, and lasting circles there.
pub fn pile(count: u64, is_shielding: bool) -> Vec<u8> {
    let task = Task::new(Query::overlap(Shape::circle(fx!(1)).unwrap())).with_duration_ticks(9);
    let shielding = task.clone().with_group(1).with_shielding(true).with_max_hits(1_000_000);
    forged(count, &Unit::point(), if is_shielding { &shielding } else { &task })
}

/// `verify`, a playback and `diff` must all refuse it, for this reason. Gives the last good tick,
/// and the peak of `verify`'s memory.
#[track_caller]
fn refusal(replay: &[u8], budget: Budget, why: &str) -> (Option<u64>, isize) {
    let (found, peak) = peak_bytes(|| verify_within(replay, budget));
    let error = found.error().expect("an error");
    assert!(error.kind() == ErrorKind::OverBudget && error.to_string().contains(why), "{error}");
    assert_eq!((found.mismatch(), found.last_tick()), (None, error.last_good_tick()));
    if let Ok(mut reader) = Reader::with_budget(replay, budget) {
        let found = diff(&mut reader, &mut Reader::with_budget(replay, budget).unwrap());
        assert_eq!(found.left().error().map(|error| error.kind()), Some(ErrorKind::OverBudget));

        let mut playback = Playback::new(Reader::with_budget(replay, budget).unwrap());
        let mut sim = playback.reader().start();
        while let Some(tick) = playback.next() {
            tick.play(&mut sim, &mut Vec::new());
            let fields = playback.reader().game_fields().cloned().unwrap_or_default();
            playback.check(&sim, None, &fields);
        }
        assert_eq!(playback.finish().error().unwrap().to_string(), error.to_string());
    }
    (error.last_good_tick(), peak)
}

#[test]
fn near_misses_of_spinning_shapes_are_cut_short() {
    let blade = Shape::ring_sector(fx!(10), fx!(359), fx!(1.0001)).unwrap();
    let task = Task::new(Query::overlap(blade)).with_spin(fx!(360));
    let replay = forged(100, &Unit::circle(fx!(1)).unwrap(), &task);
    assert_eq!(refusal(&replay, Budget::new().with_tick_work(50_000), "in one tick").0, Some(0));
}

#[test]
fn a_pile_of_contacts_takes_only_the_memory_that_the_work_allows() {
    for is_shielding in [true, false] {
        let replay = pile(6000, is_shielding);
        let [less, more] = [1_000_000, 9_000_000]
            .map(|work| refusal(&replay, Budget::new().with_tick_work(work), "in one tick").1);
        assert!(less < 24 << 20 && more - less < 8 * 8_000_000, "{less} and {more} bytes");
    }
    let (_, peak) =
        refusal(&pile(6000, false), Budget::new().with_memory_bytes(32 << 20), "memory");
    assert!(peak < 64 << 20, "{peak} bytes");
}

/// `play` gives each tick its commands, and may add to the recording.
fn record(
    ticks: u64,
    level: Level,
    mut play: impl FnMut(&mut Recorder<Vec<u8>>, &Sim, &mut GameFields) -> Vec<Command>,
) -> Vec<u8> {
    let (mut sim, mut fields) = (Sim::default(), GameFields::new());
    let options = Options::new().with_level(level).with_keyframe_ticks(0);
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    recorder.end_tick(None).unwrap();
    for _ in 0..ticks {
        let commands = play(&mut recorder, &sim, &mut fields);
        recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
        recorder.end_tick_with(None, &fields).unwrap();
    }
    recorder.finish().unwrap()
}

/// The next 1,000 ids.
fn ids(sim: &Sim) -> impl Iterator<Item = UnitId> + use<> {
    (1000 * sim.tick()..).take(1000).map(UnitId::new)
}

fn spawns(sim: &Sim) -> Vec<Command> {
    ids(sim).map(|id| Command::spawn(id, Unit::point())).collect()
}

#[test]
fn cheap_ticks_add_up_and_a_small_file_may_take_less_than_a_large_one() {
    let idle =
        record(
            300,
            Level::Checksums,
            |_, sim, _| if sim.tick() == 0 { spawns(sim) } else { Vec::new() },
        );
    assert!(verify(&idle[..]).is_ok());
    let in_all = Budget::new().with_total_work(1_000_000);
    let by_size = Budget::new().with_tick_work(500_000).with_work_per_byte(50);
    for (budget, why) in [(in_all, "in all"), (by_size, "of its size")] {
        assert!((50..290).contains(&refusal(&idle, budget, why).0.unwrap()));
    }

    // Nor is the rest of a replay read without limit, after a mismatch.
    let mut file = File::parse(&idle);
    file.tick(1)[0] ^= 1;
    let found = verify_within(&file.seal()[..], in_all);
    assert_eq!(
        (found.mismatch().unwrap().tick(), found.error().unwrap().kind()),
        (1, ErrorKind::OverBudget)
    );
}

#[test]
fn queries_are_work_too() {
    let replay = record(2, Level::Checksums, |recorder, sim, _| {
        let query = Query::nearest(Fx::ONE);
        (0..1000).for_each(|_| recorder.query(sim, &query, &mut Hits::new()).unwrap());
        spawns(sim)
    });
    assert_eq!(refusal(&replay, Budget::new().with_tick_work(500_000), "in one tick").0, Some(1));
}

#[test]
fn whatever_piles_up_or_unfolds_is_held_to_the_memory() {
    const MEMORY: isize = 4 << 20;
    let level = Level::Keyframes;
    let crowd = Filter::new().with_excluded_units((0..2000).map(UnitId::new));
    let picky = Query::overlap(Shape::point()).with_filter(crowd);
    let replays = [
        record(40, level, |_, sim, _| spawns(sim)),
        record(40, Level::Changes, |_, sim, _| spawns(sim)),
        record(400, level, |_, sim, _| {
            vec![Command::start(
                TaskId::new(sim.tick()),
                Task::new(picky.clone()).with_delay_ticks(999),
            )]
        }),
        record(10, level, |_, sim, fields| {
            ids(sim).for_each(|id| _ = fields.unit(id).set("note", "x".repeat(999)));
            Vec::new()
        }),
        record(30, level, |recorder, sim, _| {
            recorder.add_labels(Labels::new().with_tag(sim.tick() as u8, "x".repeat(200_000)));
            Vec::new()
        }),
        record(1, level, |recorder, _, _| {
            recorder.input(0, &vec![0; 3 * MEMORY as usize]).unwrap();
            Vec::new()
        }),
        record(1, level, |recorder, sim, _| {
            let query = Query::nearest(Fx::ONE);
            (0..100_000).for_each(|_| recorder.query(sim, &query, &mut Hits::new()).unwrap());
            Vec::new()
        }),
        Army::numbered(Drill::Steady, 30_000).record(0, Options::new()),
    ];
    for (case, replay) in replays.iter().enumerate() {
        let (_, peak) = refusal(replay, Budget::new().with_memory_bytes(MEMORY as u64), "memory");
        assert!(peak < 2 * MEMORY, "case {case}: {peak} bytes");
    }
}

#[test]
fn the_defaults_are_three_times_a_large_match() {
    // An hour at 60 ticks a second, in which each of 10,000 units moves and looks in every tick.
    let (ticks, hour) = (4, 216_000);
    let replay = Army::numbered(Drill::Querying, 10_000).record(ticks, Options::new());
    let share = Budget::new().with_total_work(1_000_000_000_000 / 3 / hour * ticks);
    assert!(verify_within(&replay[..], share).is_ok(), "{:?}", verify_within(&replay[..], share));

    let replay = Army::numbered(Drill::Querying, 100_000).record(1, Options::new());
    let third = Budget::new().with_tick_work(200_000_000 / 3).with_memory_bytes((1 << 30) / 3);
    let found = verify_within(&replay[..], third);
    assert!(found.is_ok(), "{found:?}");
}
