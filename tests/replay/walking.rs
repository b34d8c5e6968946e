//! Orders and gaits: their bytes, their checksum, and how little room they take.

use hitlock::replay::{ErrorKind, Level, Options, Recorder, verify};
use hitlock::{Command, Fx, Settings, Sim, Snapshot, Unit, UnitId, Vec2, World, vec2};
use twox_hash::XxHash3_64;

use crate::bytes::{File, ONE, fx, le, swap, z};
use crate::matches::{LEVELS, compare, options, ticks};

/// A block of soldiers that is sent to a point in the first tick, on top of a few who stand there.
fn march(count: i32, goal: Vec2, length: u64, options: Options) -> (Vec<u8>, Sim) {
    let (mut world, mut orders) = (World::new(), Vec::new());
    for k in 0..count + 4 {
        let (id, at) =
            (UnitId::new(k as u64), Vec2::new(Fx::from_int(k / 10), Fx::from_int(k % 10)));
        let unit = Unit::circle(hitlock::fx!(0.45)).unwrap().with_mass(Fx::ONE);
        world.insert(id, unit.at(if k < count { at } else { vec2!(8, 5) })).unwrap();
        orders.extend(
            (k < count).then(|| Command::walk_to(id, goal, hitlock::fx!(0.25), &[Vec2::Y])),
        );
    }
    let mut sim = Sim::new(world);
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    for tick in 1..=length {
        orders.extend((tick == 9).then(|| Command::halt(UnitId::new(3))));
        recorder.step(&mut sim, &std::mem::take(&mut orders), &mut Vec::new()).unwrap();
    }
    (recorder.finish().unwrap(), sim)
}

#[test]
fn an_army_that_walks_takes_no_bytes_after_its_orders() {
    let sizes = [10, 110].map(|length| {
        let (replay, _) =
            march(200, vec2!(99, 5), length, Options::new().with_level(Level::Checksums));
        assert!(verify(&replay[..]).is_ok());
        replay.len()
    });
    // Those of a tick in which nothing happens.
    assert_eq!(sizes[1] - sizes[0], 100 * 25);
}

#[test]
fn a_walk_plays_back_at_each_level_and_from_each_tick() {
    for level in LEVELS {
        let (replay, _) = march(30, vec2!(8, 5), 50, options(level));
        assert!(verify(&replay[..]).is_ok());
        let events = ticks(&replay).into_iter().flat_map(|tick| tick.events().to_vec());
        assert_eq!(events.filter(|event| event.kind() == "arrived").count(), 29);
    }
    for length in [1, 8, 20, 30] {
        let (_, mut sim) = march(30, vec2!(8, 5), length, Options::new());
        let mut loaded = Sim::from(&Snapshot::from_bytes(&sim.snapshot().to_bytes(0), 0).unwrap());
        for _ in 0..3 {
            assert_eq!(loaded.checksum(), sim.checksum());
            [&mut sim, &mut loaded].into_iter().for_each(|sim| sim.step(&[], &mut Vec::new()));
        }
    }
}

#[test]
fn a_difference_names_the_order() {
    let [a, b] = [vec2!(8, 5), vec2!(8, 6)].map(|goal| march(10, goal, 3, Options::new()).0);
    let said = format!("{:?}", compare(&a, &b));
    assert!(said.contains("walk_to.position"), "{said}");
}

/// A point that has walked 1 towards (3, 0), by way of (2, 0).
fn one_walker() -> (Vec<u8>, Sim) {
    let mut world = World::with_settings(Settings::new().with_tolerance(Fx::ZERO)).unwrap();
    world.insert(UnitId::new(7), Unit::point()).unwrap();
    let mut sim = Sim::new(world);
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    let order = Command::walk_to(UnitId::new(7), vec2!(3, 0), Fx::ONE, &[vec2!(2, 0)]);
    recorder.step(&mut sim, &[Command::halt(UnitId::new(7)), order], &mut Vec::new()).unwrap();
    (recorder.finish().unwrap(), sim)
}

fn route(speed: i64) -> Vec<u8> {
    le![fx(3 * ONE), fx(0), fx(speed), vec![1, 1], fx(2 * ONE), fx(0)]
}

#[test]
fn orders_have_the_specified_bytes_and_checksum() {
    let (replay, sim) = one_walker();
    assert!(File::parse(&replay).tick(1).ends_with(&le![vec![2, 11, 7, 10, 7], route(ONE)]));

    let hash = |words: Vec<u8>| XxHash3_64::oneshot(&words);
    let zeros = |words: usize| vec![0_u8; 8 * words];
    let unit = hash(le![7_u64, ONE, zeros(4), 256_u64, 0_u64, i64::MIN, i64::MAX, zeros(2)]);
    let via = hash(le![0_u64, 2 * ONE, 0_u64]);
    let gait = hash(le![7_u64, 1_u64, 3 * ONE, 0_u64, ONE, via, 1_u64, zeros(7)]);
    let allies = Vec::from_iter((0..64).flat_map(|faction| (1_u64 << faction).to_le_bytes()));
    let state =
        le![3_u64, 1_u64, 0_u64, allies, 1_u64, unit, zeros(4), 6_u64 << 32 | 11, 1_u64, gait];
    assert_eq!(sim.checksum(), hash(state));
}

#[test]
fn a_gait_that_no_unit_could_have_is_refused() {
    let stored = le![z(7), 0b101_u8, route(ONE), 1_u8];
    let impossible = [
        (le![z(8), 0b101_u8, route(ONE), 1_u8], "no such unit"),
        (le![z(7), 0b101_u8, route(-ONE), 1_u8], "negative"),
        (le![z(7), 0b101_u8, route(ONE), 2_u8], "more waypoints"),
        (le![z(7), 0b10001_u8, route(ONE), fx(2 * ONE)], "turn"),
        (le![z(7), 0b100001_u8, route(ONE), fx(-ONE)], "slack"),
        (le![z(7), 0b1000000_u8, fx(i64::MIN), fx(0)], "coast"),
        (le![z(7), 0b10_u8], "no route to keep"),
        (le![z(7), 0b1000_u8], "no order"),
        (le![z(7), 0_u8], "no order"),
    ];
    for (gait, why) in impossible {
        let mut file = File::parse(&one_walker().1.snapshot().to_bytes(0));
        swap(&mut file.chunks[0].payload, &stored, &gait);
        let error = Snapshot::from_bytes(&file.seal(), 0).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(why), "{error}");
    }
}
