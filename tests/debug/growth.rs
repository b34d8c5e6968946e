//! Cost grows no faster than the job, counted in bytes allocated.

use std::io::Cursor;

use hitlock::debug::Subject;
use hitlock::debug::tools::Timeline;
use hitlock::replay::{Labels, Level, Options, Recorder};
use hitlock::scene::{Scene, SceneTask};
use hitlock::{
    Command, Fx, Query, Reason, Shape, Sim, Task, TaskId, Unit, UnitId, Vec2, World, fx, vec2,
};
use test_support::heap::{Counting, peak_bytes, total_bytes};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn row(count: i32) -> World {
    let mut world = World::new();
    for place in 1..=count {
        let unit =
            Unit::point().at(Vec2::new(place.into(), Fx::ZERO)).with_velocity(vec2!(0, 0.001));
        world.insert(UnitId::new(place as u64), unit.with_user(7)).unwrap();
    }
    world
}

/// A new, named jab in every tick.
fn record(level: Level, ticks: u64) -> Vec<u8> {
    let mut sim = Sim::new(row(20));
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_level(level)).unwrap();
    for id in (1..=ticks).map(TaskId::new) {
        let jab = Command::start(id, Task::new(Query::overlap(Shape::point())));
        recorder.step(&mut sim, &[jab], &mut Vec::new()).unwrap();
        recorder.add_labels(Labels::new().with_task(id, "jab"));
    }
    recorder.finish().unwrap()
}

#[test]
fn a_replay_of_any_length_is_viewed_within_the_cache() {
    const CACHE_BYTES: usize = 400_000;
    for level in [Level::Checksums, Level::Changes, Level::Keyframes] {
        for ticks in [300, 3000] {
            let replay = record(level, ticks);
            let ((), peak) = peak_bytes(|| {
                let mut timeline =
                    Timeline::of_replay(Cursor::new(replay)).unwrap().with_cache_bytes(CACHE_BYTES);
                assert_eq!(timeline.summary().unwrap().event_ticks.len() as u64, ticks);
                for tick in [ticks / 2, 9, ticks] {
                    assert_eq!(
                        timeline.moment(tick).unwrap().labels().task(TaskId::new(tick)),
                        Some("jab")
                    );
                }
            });
            assert!(
                peak < 3 * CACHE_BYTES as isize / 2,
                "{peak} bytes for {ticks} ticks at {level}"
            );
        }
    }
}

#[test]
fn a_miss_by_ten_times_the_limit_takes_ten_times_the_work() {
    let [small, large] = [100, 1000].map(|limit| {
        let mut scene = Scene::new(row(2 * limit));
        let nova = Query::overlap(Shape::circle(fx!(9000)).unwrap()).with_limit(limit as u32);
        let task = scene.insert_task(SceneTask::new("nova", Task::new(nova), 1)).unwrap();
        scene.set_ticks(1).unwrap();
        let (mut timeline, unit) = (Timeline::of_scene(scene), UnitId::new(limit as u64 + 50));
        let (moment, subject, mut found) =
            (timeline.moment(1).unwrap(), Some(Subject::Task(task)), None);
        let work = total_bytes(|| found = Some(timeline.repro(&moment, subject, unit).unwrap()));
        let found = found.unwrap();
        assert!(found.world().len() == limit as usize + 1 && !found.to_toml().contains("user"));
        let look = Timeline::of_scene(found).moment(1).unwrap().look(subject);
        assert_eq!(look.verdict(unit).unwrap().reason(), Some(Reason::Limit));
        work
    });
    assert!(large < 12 * small, "{small} and {large} bytes");
}
