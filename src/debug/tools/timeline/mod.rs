//! Going to any tick of a scene or a replay.

mod checkpoints;
mod lifetimes;
mod source;

use std::io::{Read, Seek};
use std::ops::RangeInclusive;
use std::sync::Arc;

use self::checkpoints::{Checkpoint, Checkpoints, bytes_of};
use self::lifetimes::{Entity, Lifetimes};
use self::source::{Input, Source};
use super::{Error, labels_of, names};
use crate::debug::Moment;
use crate::debug::prelude::*;
use crate::debug::script::Script;
use crate::replay::{self, Difference, Labels, Reader};
use crate::scene::Scene;
use crate::{Event, Hits, Inquest, Sim, TaskId, TaskState, UnitId};

const DEFAULT_BYTES: usize = 256 << 20;
/// About what a label takes.
const LABEL_BYTES: usize = 96;

/// A scene or a replay that can be looked at in any order of ticks.
///
/// It plays the ticks itself, so it shows what this machine computes. A replay is read as it is
/// needed: memory does not grow with its length, but a jump in a longer one plays more ticks.
pub struct Timeline {
    source: Source,
    first_tick: u64,
    /// The tick that `sim` and the reader stand before. `None` after an error, or the end.
    next: Option<u64>,
    sim: Sim,
    events: Vec<Event>,
    opening: Arc<Labels>,
    labels: Arc<Labels>,
    /// About how many more labels there are than in the opening.
    later_labels: usize,
    checkpoints: Checkpoints,
    lifetimes: Lifetimes,
    summary: Option<Summary>,
    progress: Box<dyn FnMut(u64) + Send>,
}

/// What one pass over all ticks finds.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The ticks that can be looked at.
    pub ticks: RangeInclusive<u64>,
    /// Those with an event, or with a recorded query that hit.
    pub event_ticks: Vec<u64>,
    /// The first thing that this machine computes differently, as [`replay::verify`] finds it.
    pub desync: Option<Difference>,
    /// Why a replay ends early.
    pub damage: Option<replay::Error>,
}

impl Timeline {
    /// A task or a unit is followed for so many ticks at most.
    pub const MOST_TICKS: u64 = 1000;

    /// The ticks of a scene. Its queries are those of tick 0.
    pub fn of_scene(scene: impl Into<Arc<Scene>>) -> Self {
        let scene = scene.into();
        Self::new(Sim::new(scene.world().clone()), labels_of(&scene), Source::Scene(scene))
    }

    /// The ticks of a replay. It seeks only to go back, so going forwards works on a pipe too.
    ///
    /// # Errors
    /// As for [`Reader::new`].
    pub fn of_replay(input: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        let mut reader = Reader::new(Box::new(input) as Box<dyn Input>)?;
        reader.gathers_labels = false;
        Ok(Self::new(reader.start(), reader.labels().clone(), Source::Replay(reader.into())))
    }

    fn new(sim: Sim, labels: Labels, source: Source) -> Self {
        let (first_tick, labels) = (sim.tick(), Arc::new(labels));
        let mut timeline = Self {
            source,
            first_tick,
            next: Some(first_tick),
            sim,
            events: Vec::new(),
            opening: Arc::clone(&labels),
            labels,
            later_labels: 0,
            checkpoints: Checkpoints::new(first_tick, DEFAULT_BYTES),
            lifetimes: Lifetimes::default(),
            summary: None,
            progress: Box::new(drop),
        };
        timeline.keep(first_tick);
        timeline
    }

    /// About the most that it keeps to make jumps quick: 256 MiB by default. A few copies of the
    /// state come on top.
    #[must_use]
    pub fn with_cache_bytes(mut self, bytes: usize) -> Self {
        self.checkpoints.most_bytes = bytes;
        self
    }

    /// Calls `progress` with the number of each tick that it plays from now on.
    pub fn set_progress(&mut self, progress: impl FnMut(u64) + Send + 'static) {
        self.progress = Box::new(progress);
    }

    /// The scene, unless it is of a replay.
    pub fn scene(&self) -> Option<&Scene> {
        if let Source::Scene(scene) = &self.source { Some(scene) } else { None }
    }

    /// The tick of its first state, in which no task acts.
    pub const fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// One tick.
    ///
    /// # Errors
    /// If there is no such tick, or a replay cannot be read that far.
    pub fn moment(&mut self, tick: u64) -> Result<Moment, Error> {
        let last = self.scene().map(Scene::ticks);
        let last = last.or(self.summary.as_ref().map(|summary| *summary.ticks.end()));
        if tick < self.first_tick {
            return Err(self.absent(tick, "starts at", self.first_tick));
        } else if let Some(last) = last.filter(|&last| last < tick) {
            return Err(self.absent(tick, "ends with", last));
        }
        self.go_before(tick)?;
        let script = self.script(tick, tick)?;
        let (before, queries) = (self.sim.clone(), self.source.queries(&script));
        self.play(tick, &script);
        let mut moment = Moment::of(tick, before, script).with_labels(Arc::clone(&self.labels));
        moment.queries = queries;
        if let (Source::Replay(reader), Some(record)) = (&self.source, moment.script.record()) {
            moment.is_desynced = record.checksum_of(&self.sim) != record.checksum();
            let stored = reader.stored_state().filter(|_| moment.is_desynced);
            moment.stored = stored.map(|sim| sim.world().clone());
        }
        Ok(moment)
    }

    /// Plays all ticks, the first time that it is called, and compares a replay with its record.
    ///
    /// # Errors
    /// If not even the first tick can be read.
    pub fn summary(&mut self) -> Result<&Summary, Error> {
        let summary = match self.summary.take() {
            Some(summary) => summary,
            None => self.run_through()?,
        };
        Ok(self.summary.insert(summary))
    }

    /// The first task that `is_sought`, and the first tick in which it is its turn.
    ///
    /// # Errors
    /// If a replay cannot be read that far.
    pub fn find_task(
        &mut self,
        is_sought: impl Fn(TaskId, &Labels) -> bool,
    ) -> Result<Option<(TaskId, u64)>, Error> {
        for tick in self.rewind(self.first_tick)?..=u64::MAX {
            let Some(script) = self.read(tick, u64::MAX)? else { break };
            self.play(tick, &script);
            let running = self.sim.tasks().filter(|own| own.first_tick() <= tick);
            let mut ids =
                running.map(TaskState::id).chain(self.events.iter().filter_map(Event::task));
            if let Some(id) = ids.find(|&id| script.has_step() && is_sought(id, &self.labels)) {
                return Ok(Some((id, tick)));
            }
        }
        Ok(None)
    }

    /// The verdicts on a task from its first tick, for up to [`MOST_TICKS`](Self::MOST_TICKS), and
    /// the names that then hold. Past the last tick, what it would have hit is worked out as if no
    /// more commands came.
    ///
    /// # Errors
    /// If a replay cannot be read as far as that first tick.
    pub fn inquest(&mut self, task: TaskId, first: u64) -> Result<(Inquest, Labels), Error> {
        self.go_before(first)?;
        let mut inquest = Inquest::new(task);
        for tick in first..first.saturating_add(Self::MOST_TICKS) {
            // Damage ends a replay as its end does, and is reported apart.
            let Ok(Some(script)) = self.read(tick, u64::MAX) else { break };
            script.play_for(&mut inquest, &mut self.sim, &mut self.events)?;
            self.played(tick, &script);
            if inquest.is_settled() {
                break;
            }
        }
        inquest.settle(&self.sim);
        Ok((inquest, names::with_walls(&self.labels, self.sim.world())))
    }

    /// Reads the rest of a replay without playing it.
    ///
    /// # Errors
    /// If it is cut short or damaged.
    pub fn finish(self) -> Result<(), Error> {
        let Source::Replay(mut reader) = self.source else { return Ok(()) };
        reader.try_for_each(|tick| tick.map(drop))?;
        self.summary.and_then(|summary| summary.damage).map_or(Ok(()), |error| Err(error.into()))
    }

    /// Why a task does not act in a tick, in words such as `ended in tick 5 (range)`.
    pub fn why_idle(&self, moment: &Moment, task: TaskId) -> String {
        let (now, running) = (moment.tick(), moment.after().task(task));
        let planned = self.scene().and_then(|scene| scene.task(task)).map(|it| it.start_tick());
        let known =
            self.lifetimes.why_missing(Entity::Task(task), now).filter(|_| running.is_none());
        match running.map(|state| state.first_tick()).or(planned.filter(|_| known.is_none())) {
            Some(start) if start > now => format!("starts in tick {start}"),
            _ if running.is_some() => "is running, but tests nothing in this tick".into(),
            _ => known.unwrap_or_else(|| "is not running".into()),
        }
    }

    /// Why a unit is not there in a tick, in words such as `was despawned in tick 5`.
    pub fn why_absent(&self, moment: &Moment, unit: UnitId) -> String {
        let known = self.lifetimes.why_missing(Entity::Unit(unit), moment.tick());
        known.unwrap_or_else(|| "is not in this tick".into())
    }

    fn absent(&self, tick: u64, verb: &str, end: u64) -> Error {
        Error::from(format!(
            "there is no tick {tick}: the {} {verb} tick {end}",
            self.source.noun()
        ))
    }

    fn go_before(&mut self, tick: u64) -> Result<(), Error> {
        for now in self.rewind(tick)?..tick {
            let script = self.script(now, tick)?;
            self.play(now, &script);
        }
        Ok(())
    }

    /// Goes to the nearest known state before a tick, and gives the tick that comes next.
    fn rewind(&mut self, tick: u64) -> Result<u64, Error> {
        let from = self.checkpoints.before(tick).expect("the first checkpoint is never dropped");
        if let Some(next) = self.next.take().filter(|next| (from.tick..=tick).contains(next)) {
            return Ok(next);
        }
        if let (Source::Replay(reader), Some(bookmark)) = (&mut self.source, &from.bookmark) {
            reader.go_to(bookmark)?;
        }
        self.sim.restore(&from.snapshot);
        self.labels = Arc::clone(&from.labels);
        self.later_labels = count(&self.labels).saturating_sub(count(&self.opening));
        Ok(from.tick)
    }

    fn keep(&mut self, tick: u64) {
        let bookmark = match &self.source {
            Source::Replay(reader) => Some(reader.bookmark()),
            Source::Scene(_) => None,
        };
        // A bookmark may hold a stored state, and the game's fields.
        let states = if bookmark.is_some() { 3 } else { 1 };
        let labels = if self.later_labels > 0 { count(&self.labels) } else { 0 };
        let bytes = states * bytes_of(&self.sim) + LABEL_BYTES * labels;
        let (snapshot, labels) = (self.sim.snapshot(), Arc::clone(&self.labels));
        self.checkpoints.keep(Checkpoint { tick, snapshot, labels, bookmark, bytes });
    }

    /// Reads the next tick, on the way to `goal`.
    fn read(&mut self, tick: u64, goal: u64) -> Result<Option<Script>, Error> {
        self.next = None;
        if self.checkpoints.is_due(tick, goal) {
            self.keep(tick);
        }
        let script = self.source.read(tick)?;
        let given = script.as_ref().and_then(Script::record).map(|record| record.labels());
        if let Some(given) = given.filter(|given| **given != Labels::new()) {
            self.learn(given);
        }
        Ok(script)
    }

    fn script(&mut self, tick: u64, goal: u64) -> Result<Script, Error> {
        self.read(tick, goal)?.ok_or_else(|| self.absent(goal, "ends with", tick.saturating_sub(1)))
    }

    /// A game may name every shot, so the names of what is gone are dropped now and then.
    fn learn(&mut self, given: &Labels) {
        let in_use = self.sim.world().len() + self.sim.tasks().len();
        if self.later_labels > 2 * in_use + self.checkpoints.most_bytes / 256 / LABEL_BYTES {
            Arc::make_mut(&mut self.labels).keep_in_use(&self.opening, &self.sim);
            self.later_labels = in_use;
        }
        self.later_labels += count(given).max(1);
        Arc::make_mut(&mut self.labels).extend(given);
    }

    fn play(&mut self, tick: u64, script: &Script) {
        script.play(&mut self.sim, &mut self.events);
        self.played(tick, script);
    }

    fn played(&mut self, tick: u64, script: &Script) {
        self.lifetimes.note(tick, script, &self.events, self.checkpoints.most_bytes / 16);
        self.next = tick.checked_add(1);
        (self.progress)(tick);
    }

    fn run_through(&mut self) -> Result<Summary, Error> {
        let (first, mut hits) = (self.rewind(self.first_tick)?, Hits::new());
        let mut summary =
            Summary { ticks: first..=first, event_ticks: Vec::new(), desync: None, damage: None };
        for tick in first..=u64::MAX {
            let script = match self.read(tick, u64::MAX) {
                Ok(Some(script)) => script,
                Err(error) if tick == first => return Err(error),
                end => {
                    summary.damage = end.err().and_then(|error| error.downcast_ref().cloned());
                    break;
                }
            };
            let (sim, events) = (&mut self.sim, &mut self.events);
            match (&self.source, script.record()) {
                (Source::Replay(reader), Some(record)) if summary.desync.is_none() => {
                    summary.desync =
                        replay::check(record, reader.stored_state(), sim, events, &mut hits);
                }
                _ => script.play(sim, events),
            }
            self.played(tick, &script);
            let mut queries = script.record().into_iter().flat_map(|record| record.queries());
            if !self.events.is_empty() || queries.any(|query| query.ids().len() > 0) {
                summary.event_ticks.push(tick);
            }
            summary.ticks = first..=tick;
        }
        Ok(summary)
    }
}

fn count(labels: &Labels) -> usize {
    labels.units().count() + labels.tasks().count()
}
