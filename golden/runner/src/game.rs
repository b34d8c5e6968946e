//! A small game that plays a scene, so that traces hold decisions and a game's own checksum.

use std::collections::BTreeMap;
use std::error::Error;

use hitlock::replay::{
    Labels, Level, Options, Playback, Reader, Recorder, Verification, WorldRecorder,
};
use hitlock::scene::Scene;
use hitlock::{Context, Event, Hits, Sim, Snapshot, Step, TaskId};

use crate::handler::{Wounds, has_context};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn options(scene: &Scene) -> Options {
    let labels =
        scene.tasks().fold(Labels::new(), |all, (id, task)| all.with_task(id, task.name()));
    let labels = (0..).zip(scene.tag_names()).fold(labels, |all, (n, tag)| all.with_tag(n, tag));
    let keyframe_ticks = (scene.ticks() / 8).max(4);
    let options = Options::new()
        .with_content(scene.content())
        .with_labels(labels)
        .with_keyframe_ticks(keyframe_ticks);
    if has_context(scene) { options.with_game_header(*b"golden\0\xff") } else { options }
}

/// Stands in for a tick's inputs: bytes that change in every tick, and a player who often has none.
fn inputs(tick: u64) -> impl Iterator<Item = (u32, Vec<u8>)> {
    let rare = tick.is_multiple_of(3).then(|| (70_000, vec![0xa5; (tick % 4) as usize]));
    [(0, (tick as u16).to_le_bytes().to_vec())].into_iter().chain(rare)
}

/// The scene's replay. Its queries are asked after every tick; a refusal is recorded like a result.
pub fn record(scene: &Scene, level: Level) -> Result<Vec<u8>> {
    let (mut sim, mut wounds) = (Sim::new(scene.world().clone()), Wounds::default());
    let (mut events, mut hits) = (Vec::new(), Hits::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, options(scene).with_level(level))?;
    for tick in 0..=scene.ticks() {
        let commands = scene.commands(tick);
        if tick > 0 && has_context(scene) {
            inputs(tick).try_for_each(|(player, bytes)| recorder.input(player, &bytes))?;
            let mut react = |context: &mut Context<'_>| wounds.react(scene, tick, context);
            recorder.run(&mut sim, Step::new(commands).with_handler(&mut react), &mut events)?;
        } else if tick > 0 {
            recorder.step_with(&mut sim, commands, &mut events, |strike, _| {
                wounds.decide(tick, strike)
            })?;
        }
        for entry in scene.queries() {
            _ = recorder.named_query(entry.name(), &sim, entry.query(), &mut hits);
        }
        recorder.end_tick_with(Some(wounds.checksum()), &wounds.fields(scene, tick))?;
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
        if has_context(scene) {
            inputs(sim.tick()).try_for_each(|(player, bytes)| recorder.input(player, &bytes))?;
        }
        recorder.end_tick_with(sim.world(), None, &wounds.fields(scene, sim.tick()))?;
    }
    Ok(recorder.finish()?)
}

pub fn passed(found: &Verification) -> Result<()> {
    found.error().map_or(Ok(()), |error| Err(error.clone()))?;
    Ok(found.mismatch().map_or(Ok(()), |mismatch| Err(mismatch.to_string()))?)
}

/// Checks that the game, played again, has the state and the fields that a replay of it holds.
pub fn play_back(scene: &Scene, replay: &[u8], is_world_only: bool) -> Result<()> {
    let ((mut sim, mut wounds), mut playback) =
        (play_until(scene, 0), Playback::new(Reader::new(replay)?));
    while let Some(tick) = playback.next() {
        wounds.step(scene, &mut sim);
        let fields = wounds.fields(scene, tick.number());
        match is_world_only {
            true => playback.check_world(sim.world(), None, &fields),
            false => playback.check(&sim, Some(wounds.checksum()), &fields),
        };
    }
    passed(&playback.finish())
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
    if sim.checksum() != late.checksum() {
        return Err("made again, it differs".into());
    }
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
    for (id, expected) in scene.unit_expects() {
        let found = sim.world().position(id);
        if !found.is_some_and(|found| found.is_within(expected, Scene::EXPECT_MARGIN)) {
            return Err(format!("unit {id} ended at {found:?}").into());
        }
    }
    Ok(())
}
