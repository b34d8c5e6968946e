//! Snapshots as bytes, and their migration.

use hitlock::replay::{Budget, ErrorKind, Level, Options, Recorder, StoredShape, verify_within};
use hitlock::{Command, Event, Fx, Shape, Sim, Snapshot, Unit, UnitId, Vec2, World, fx};

use crate::matches::{BOLT, CREEP, bolt, duel_world, options, random_tick};
use crate::random::Dice;

#[test]
fn a_match_that_is_saved_and_loaded_at_every_tick_goes_as_one_that_is_not() {
    for seed in 0..36 {
        let mut sims = [Dice::new(seed).empty_sim(), Dice::new(seed).empty_sim()];
        let new = |sim| Recorder::new(std::io::sink(), sim, options(Level::Checksums)).unwrap();
        let mut recorders = sims.each_ref().map(new);
        for _ in 0..30 {
            let [a, b] = [0, 1].map(|own| random_tick(seed, &mut recorders[own], &mut sims[own]));
            let bytes = sims[1].snapshot().to_bytes(seed);
            // The one that was loaded keeps its units in another order.
            assert!(a == b && bytes == sims[0].snapshot().to_bytes(seed), "seed {seed}");
            sims[1] = Sim::from(&Snapshot::from_bytes(&bytes, seed).unwrap());
            assert_eq!(sims[0].checksum(), sims[1].checksum());
        }
    }
}

fn round_trip(units: u64) {
    let mut world = World::new();
    for id in 0..units {
        let [x, y] = [id % 1000, id / 1000].map(|part| Fx::from_int(part as i32 * 2));
        world.insert(UnitId::new(id), Unit::circle(fx!(0.5)).unwrap().at(Vec2::new(x, y))).unwrap();
    }
    let mut sim = Sim::new(world);
    let loaded = Snapshot::from_bytes(&sim.snapshot().to_bytes(0), 0).unwrap();
    assert_eq!(loaded.checksum(), sim.checksum());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
    let found = verify_within(&recorder.finish().unwrap()[..], Budget::UNLIMITED);
    assert!(found.is_ok() && found.checksum() == Some(sim.checksum()));
}

#[test]
fn a_state_may_be_larger_than_a_chunk() {
    round_trip(5000);
}

#[test]
#[ignore = "takes a gigabyte, and minutes without optimisation"]
fn a_million_units() {
    round_trip(1_000_000);
}

/// Content 1, with a bolt that will pass the creep at a distance of 1.
fn old_save() -> Vec<u8> {
    let mut sim = Sim::new(duel_world());
    let query = bolt().query().clone().with_offset(hitlock::vec2!(0, 1.5));
    let task = hitlock::Task::new(query).with_velocity(hitlock::vec2!(2, 0)).with_range(fx!(30));
    sim.step(&[Command::start(BOLT, task.with_user(70))], &mut Vec::new());
    sim.snapshot().to_bytes(1)
}

fn hits(snapshot: &Snapshot) -> usize {
    let (mut sim, mut events) = (Sim::from(snapshot), Vec::new());
    let step = |_| {
        sim.step(&[], &mut events);
        events.iter().filter(|event| matches!(event, Event::Hit(_))).count()
    };
    (0..20).map(step).sum()
}

#[test]
fn another_content_version_needs_a_migration() {
    let error = Snapshot::from_bytes(&old_save(), 2).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Content);
    assert!(error.to_string().contains("content version is 1, and the game's is 2"));

    let (wider, mut asked) = (Shape::circle(fx!(0.6)).unwrap(), 0);
    let huge = Shape::circle(fx!(0.9)).unwrap();
    let (migrated, rewrites) = Snapshot::from_bytes_migrating(&old_save(), 2, |stored| {
        asked += stored.content();
        match (stored.unit(), stored.user()) {
            (None, 70) => wider.clone(),
            (Some(CREEP), _) => huge.clone(),
            _ => stored.shape().clone(),
        }
    })
    .unwrap();
    let told = rewrites.iter().map(|one| (one.stored().unit(), one.stored().task(), one.shape()));
    assert!(told.eq([(Some(CREEP), None, &huge), (None, Some(BOLT), &wider)]));
    assert_eq!((asked, rewrites[1].stored().shape()), (3, &Shape::point()));
    assert_eq!([&Snapshot::from_bytes(&old_save(), 1).unwrap(), &migrated].map(hits), [0, 1]);
    let saved_again = Snapshot::from_bytes(&migrated.to_bytes(2), 2).unwrap();
    assert_eq!(saved_again.checksum(), migrated.checksum());
}

#[test]
fn a_migration_is_not_run_without_need_and_cannot_give_a_bad_shape() {
    let sector = |_: &StoredShape| Shape::sector(fx!(1), fx!(90)).unwrap();
    assert_eq!(Snapshot::from_bytes_migrating(&old_save(), 1, sector).unwrap().1, []);
    let error = Snapshot::from_bytes_migrating(&old_save(), 2, sector).unwrap_err();
    assert!(error.to_string().contains("unit 1: shape: a sector cannot be a body"), "{error}");
}
