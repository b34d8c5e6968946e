//! A scene or a replay, as a simulation to step through.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlock::replay::{self, Difference, Labels, Tick};
use hitlock::scene::Scene;
use hitlock::{Command, Decision, Event, Explanation, Sim, Snapshot, TaskId};

use crate::failure::Failure;
use crate::input::{self, Input};
use crate::names::Names;

/// A replay can only be read forwards, so scrubbing keeps all its ticks in memory.
const MOST_REPLAY_BYTES: u64 = 1 << 30;

pub enum Source {
    Scene(Arc<Scene>),
    Replay(Box<Recording>),
}

pub struct Recording {
    path: PathBuf,
    start: Snapshot,
    /// From that of the first state. Never empty.
    ticks: Vec<Tick>,
    labels: Labels,
    /// Why the file could not be read to its end.
    damage: Option<replay::Error>,
}

impl Recording {
    fn read(path: &Path, mut reader: input::Replay) -> Result<Self, Failure> {
        let file = path.metadata().ok().filter(std::fs::Metadata::is_file);
        if file.is_none_or(|file| file.len() > MOST_REPLAY_BYTES) {
            return Err(input::unusable(
                path,
                "the viewer needs a replay in a file of up to 1 GiB",
            ));
        }
        let mut ticks = Vec::new();
        match reader.by_ref().try_for_each(|tick| tick.map(|tick| ticks.push(tick))).err() {
            Some(error) if ticks.is_empty() => Err(input::unusable(path, error)),
            damage => {
                let (start, labels) = (reader.start().snapshot(), reader.labels().clone());
                Ok(Self { path: path.into(), start, ticks, labels, damage })
            }
        }
    }
}

impl Source {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        Ok(match input::open(path)? {
            Input::Scene(scene) => Self::Scene(scene.into()),
            Input::Replay(reader) => Self::Replay(Recording::read(path, *reader)?.into()),
        })
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        if let Self::Scene(scene) = self { Some(scene) } else { None }
    }

    fn recording(&self) -> Option<&Recording> {
        if let Self::Replay(recording) = self { Some(recording) } else { None }
    }

    pub fn damage(&self) -> Option<&replay::Error> {
        self.recording()?.damage.as_ref()
    }

    /// What `hitlock verify` would find.
    pub fn desync(&self) -> std::io::Result<Option<Difference>> {
        let Some(recording) = self.recording() else { return Ok(None) };
        Ok(replay::verify(File::open(&recording.path)?).mismatch().cloned())
    }

    pub fn names(&self) -> &dyn Names {
        match self {
            Self::Scene(scene) => &**scene,
            Self::Replay(recording) => &recording.labels,
        }
    }

    /// The numbers and names of the tags that have one.
    pub fn tag_names(&self) -> Vec<(u8, &str)> {
        match self {
            Self::Scene(scene) => (0..).zip(scene.tag_names()).collect(),
            Self::Replay(recording) => {
                (0..64).filter_map(|number| Some((number, recording.labels.tag(number)?))).collect()
            }
        }
    }

    pub fn ticks(&self) -> RangeInclusive<u64> {
        match self {
            Self::Scene(scene) => 0..=scene.ticks(),
            Self::Replay(recording) => {
                recording.start.tick()..=recording.ticks.last().map_or(0, Tick::number)
            }
        }
    }

    pub fn start(&self) -> Sim {
        match self {
            Self::Scene(scene) => Sim::new(scene.world().clone()),
            Self::Replay(recording) => Sim::from(&recording.start),
        }
    }

    /// The record of a tick, if this is a replay.
    pub fn record(&self, tick: u64) -> Option<&Tick> {
        let recording = self.recording()?;
        recording.ticks.get(usize::try_from(tick.checked_sub(recording.start.tick())?).ok()?)
    }

    pub fn commands(&self, tick: u64) -> &[Command] {
        match self {
            Self::Scene(scene) => scene.commands(tick),
            Self::Replay(_) => self.record(tick).map_or(&[], Tick::commands),
        }
    }

    /// Takes the next step, and explains a task in it.
    pub fn step(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: Option<TaskId>,
    ) -> Option<Explanation> {
        let tick = sim.tick() + 1;
        match (self.record(tick), task) {
            (Some(record), Some(task)) => return record.explain_task(sim, events, task),
            (None, Some(task)) => {
                return sim.step_explained(
                    self.commands(tick),
                    events,
                    |_, _| Decision::Accept,
                    task,
                );
            }
            (Some(record), None) => record.play(sim, events),
            (None, None) => sim.step(self.commands(tick), events),
        }
        None
    }
}
