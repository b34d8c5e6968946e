//! A small game that plays a scene, so that traces hold decisions and a game's own checksum.

use std::collections::BTreeMap;
use std::error::Error;

use hitlock::replay::{Labels, Level, Options, Recorder, WorldRecorder};
use hitlock::scene::Scene;
use hitlock::{Decision, Event, Hits, Sim, Snapshot, Strike, TaskId, UnitId};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A unit dies at as many hits as its `user` value, unless that is 0. A task's hits are declined
/// before the tick in its own.
#[derive(Clone, Default)]
struct Wounds(BTreeMap<UnitId, u64>);

impl Wounds {
    fn decide(&mut self, tick: u64, strike: &Strike) -> Decision {
        if tick < strike.task_user() {
            return Decision::Decline;
        }
        let wounds = self.0.entry(strike.unit()).or_default();
        *wounds += 1;
        if *wounds == strike.unit_user() {
            *wounds = 0;
            return Decision::Kill;
        }
        Decision::Accept
    }

    fn checksum(&self) -> u64 {
        self.0.values().fold(0, |sum, wounds| sum.wrapping_mul(31).wrapping_add(*wounds))
    }

    /// Plays the next tick, unrecorded.
    fn step(&mut self, scene: &Scene, sim: &mut Sim) -> Vec<Event> {
        let (tick, mut events) = (sim.tick() + 1, Vec::new());
        sim.step_with(scene.commands(tick), &mut events, |strike, _| self.decide(tick, strike));
        events
    }
}

fn options(scene: &Scene) -> Options {
    let labels =
        scene.tasks().fold(Labels::new(), |all, (id, task)| all.with_task(id, task.name()));
    let labels = (0..).zip(scene.tag_names()).fold(labels, |all, (n, tag)| all.with_tag(n, tag));
    let keyframe_ticks = (scene.ticks() / 8).max(4);
    Options::new()
        .with_content(scene.content())
        .with_labels(labels)
        .with_keyframe_ticks(keyframe_ticks)
}

/// The scene's replay. Its queries are asked after every tick; a refusal is recorded like a result.
pub fn record(scene: &Scene, level: Level) -> Result<Vec<u8>> {
    let (mut sim, mut wounds) = (Sim::new(scene.world().clone()), Wounds::default());
    let (mut events, mut hits) = (Vec::new(), Hits::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, options(scene).with_level(level))?;
    for tick in 0..=scene.ticks() {
        if tick > 0 {
            let handler = |strike: &Strike, _: &_| wounds.decide(tick, strike);
            recorder.step_with(&mut sim, scene.commands(tick), &mut events, handler)?;
        }
        for entry in scene.queries() {
            _ = recorder.named_query(entry.name(), &sim, entry.query(), &mut hits);
        }
        recorder.end_tick(Some(wounds.checksum()))?;
    }
    Ok(recorder.finish()?)
}

/// The replay of a game that has only a world and queries.
pub fn record_world(scene: &Scene) -> Result<Vec<u8>> {
    let (mut sim, mut wounds) = (Sim::new(scene.world().clone()), Wounds::default());
    let mut recorder = WorldRecorder::new(Vec::new(), sim.world(), options(scene))?;
    for _ in 0..scene.ticks() {
        wounds.step(scene, &mut sim);
        for entry in scene.queries() {
            _ = recorder.query(sim.world(), entry.query(), &mut Hits::new());
        }
        recorder.end_tick(sim.world(), None)?;
    }
    Ok(recorder.finish()?)
}

fn play_until(scene: &Scene, tick: u64) -> (Sim, Wounds) {
    let (mut sim, mut wounds) = (Sim::new(scene.world().clone()), Wounds::default());
    while sim.tick() < tick {
        wounds.step(scene, &mut sim);
    }
    (sim, wounds)
}

pub fn snapshot(scene: &Scene, tick: u64) -> Vec<u8> {
    play_until(scene, tick).0.snapshot().to_bytes(scene.content())
}

/// Checks that a player who joins from a stored snapshot sees what the others do.
pub fn join(scene: &Scene, bytes: &[u8]) -> Result<()> {
    let mut late = Sim::from(&Snapshot::from_bytes(bytes, scene.content())?);
    let (mut sim, mut wounds) = play_until(scene, late.tick());
    while sim.tick() < scene.ticks() {
        let late_events = wounds.clone().step(scene, &mut late);
        if wounds.step(scene, &mut sim) != late_events || sim.checksum() != late.checksum() {
            return Err(format!("played on, it differs at tick {}", sim.tick()).into());
        }
    }
    Ok(())
}

/// Checks each `expect`, so that no trace is made of a wrong answer.
pub fn check_expects(scene: &Scene) -> Result<()> {
    let mut hits = Hits::new();
    for entry in scene.queries() {
        scene.world().query(entry.query(), &mut hits)?;
        let found: Vec<_> = hits.ids().collect();
        if entry.expect().is_some_and(|expected| expected != found) {
            return Err(format!("query {} found {found:?}", entry.name()).into());
        }
    }
    let (mut sim, mut wounds) = play_until(scene, 0);
    let mut made = BTreeMap::<TaskId, Vec<_>>::new();
    for tick in 1..=scene.ticks() {
        for event in wounds.step(scene, &mut sim) {
            if let Event::Hit(strike) | Event::Enter(strike) = event {
                made.entry(strike.task()).or_default().push((tick, strike.unit()));
            }
        }
    }
    for (id, entry) in scene.tasks() {
        let found = made.remove(&id).unwrap_or_default();
        if entry.expect().is_some_and(|expected| expected != found) {
            return Err(format!("task {} hit {found:?}", entry.name()).into());
        }
    }
    Ok(())
}
