//! Going to any tick, by way of a bounded set of snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlock::{Sim, Snapshot};
use serde::Serialize;

use super::Fault;
use super::document::Id;
use super::moment::{Choice, Moment};
use super::source::Source;
use crate::progress::Progress;

const MOST_SNAPSHOTS: u64 = 256;
/// In all snapshots together.
const MOST_UNITS_KEPT: usize = 2_000_000;

pub struct Timeline {
    pub source: Source,
    /// Where the last seek ended, so that playing takes one step a frame.
    sim: Sim,
    /// By tick, with their numbers of units.
    snapshots: BTreeMap<u64, (Snapshot, usize)>,
    spacing_ticks: u64,
    shown: Option<(u64, Choice, Arc<Moment>)>,
    survey: Option<Survey>,
}

/// What one pass over all ticks finds.
#[derive(Serialize)]
pub struct Survey {
    first: u64,
    last: u64,
    event_ticks: Vec<u64>,
    desync: Option<Desync>,
    /// Why a replay ends early.
    damage: Option<String>,
}

#[derive(Serialize)]
struct Desync {
    tick: u64,
    text: String,
    task: Option<Id>,
    unit: Option<Id>,
}

impl Timeline {
    pub fn new(source: Source) -> Self {
        let (sim, ticks) = (source.start(), source.ticks());
        Self {
            snapshots: BTreeMap::from([(sim.tick(), (sim.snapshot(), sim.world().len()))]),
            spacing_ticks: (ticks.end() - ticks.start()).div_ceil(MOST_SNAPSHOTS).max(4),
            sim,
            source,
            shown: None,
            survey: None,
        }
    }

    pub fn survey(&mut self) -> Result<&Survey, Fault> {
        let survey = match self.survey.take() {
            Some(survey) => survey,
            None => self.run_through()?,
        };
        Ok(self.survey.insert(survey))
    }

    fn run_through(&mut self) -> Result<Survey, Fault> {
        let (first, last) = self.source.ticks().into_inner();
        let (mut event_ticks, mut events) = (Vec::new(), Vec::new());
        let mut progress = Progress::new(last);
        self.seek(first);
        while self.sim.tick() < last {
            self.source.step(&mut self.sim, &mut events, None);
            event_ticks.extend((!events.is_empty()).then_some(self.sim.tick()));
            self.keep();
            progress.set(self.sim.tick());
        }
        let desync = self.source.desync()?.map(|found| Desync {
            tick: found.tick(),
            text: format!("Desync in {found}, recorded against computed. You see the latter."),
            task: found.task().map(|id| Id(id.get())),
            unit: found.unit().map(|id| Id(id.get())),
        });
        let damage = self.source.damage().map(ToString::to_string);
        Ok(Survey { first, last, event_ticks, desync, damage })
    }

    pub fn moment(&mut self, tick: u64, choice: Choice) -> Result<Arc<Moment>, Fault> {
        if let Some((at, chosen, moment)) = &self.shown
            && (*at, *chosen) == (tick, choice)
        {
            return Ok(Arc::clone(moment));
        }
        let (first, last) = self.source.ticks().into_inner();
        if !(first..=last).contains(&tick) {
            let why = format!("there is no tick {tick}: the ticks go from {first} to {last}");
            return Err(Fault::from(why));
        }
        self.seek(tick.saturating_sub(1).max(first));
        let moment = Arc::new(Moment::new(&self.source, &self.sim, tick, choice)?);
        self.shown = Some((tick, choice, Arc::clone(&moment)));
        Ok(moment)
    }

    fn seek(&mut self, tick: u64) {
        if let Some((&at, (snapshot, _))) = self.snapshots.range(..=tick).next_back()
            && !(at..=tick).contains(&self.sim.tick())
        {
            self.sim.restore(snapshot);
        }
        let mut events = Vec::new();
        while self.sim.tick() < tick {
            self.source.step(&mut self.sim, &mut events, None);
            self.keep();
        }
    }

    /// Takes a snapshot if one is due. When they grow too large, every other one goes.
    fn keep(&mut self) {
        let (sim, first) = (&self.sim, *self.source.ticks().start());
        if !(sim.tick() - first).is_multiple_of(self.spacing_ticks) {
            return;
        }
        self.snapshots.entry(sim.tick()).or_insert_with(|| (sim.snapshot(), sim.world().len()));
        while self.snapshots.len() > 2
            && self.snapshots.values().map(|(_, units)| units).sum::<usize>() > MOST_UNITS_KEPT
        {
            self.spacing_ticks *= 2;
            self.snapshots.retain(|tick, _| (tick - first).is_multiple_of(self.spacing_ticks));
        }
    }
}
