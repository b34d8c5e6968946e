//! One recorded tick, and playing it again.

use alloc::string::String;
use alloc::vec::Vec;

use super::Labels;
use super::delta::Delta;
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::narrow::Contact;
use crate::sim::{Command, Decision, Event, Sim, Strike};
use crate::world::{Explanation, Hits, Query, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RecordedHit {
    pub(super) id: UnitId,
    pub(super) distance: Fx,
    pub(super) contact: Option<Contact>,
}

/// A one-off query, with what it found.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordedQuery {
    pub(super) query: Query,
    /// How many of the tick's changes came before it: its step, or its edits.
    pub(super) phase: u64,
    pub(super) is_refused: bool,
    pub(super) hits: Vec<RecordedHit>,
    pub(super) name: Option<String>,
}

impl RecordedQuery {
    /// Runs a query, and gives its record beside its own result.
    pub(super) fn run(
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> (Self, Result<(), crate::Error>) {
        let result = world.query(query, hits);
        let hits = hits
            .iter()
            .map(|hit| RecordedHit {
                id: hit.id(),
                distance: hit.distance(),
                contact: hit.contact(),
            })
            .collect();
        let is_refused = result.is_err();
        (Self { query: query.clone(), phase: 0, is_refused, hits, name: None }, result)
    }

    /// The query.
    pub const fn query(&self) -> &Query {
        &self.query
    }

    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether it gave an error, as for a missing caster.
    pub const fn is_refused(&self) -> bool {
        self.is_refused
    }

    /// The units that it found, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.hits.iter().map(|hit| hit.id)
    }
}

/// One tick of a replay, as it was recorded. The first has no step: it is the state that the
/// recording began with, and the queries on it.
///
/// It serialises, for people and scripts, as `hitlock dump` prints it.
#[derive(Clone, Debug)]
pub struct Tick {
    pub(super) number: u64,
    pub(super) is_first: bool,
    pub(super) world_only: bool,
    pub(super) checksum: u64,
    pub(super) game_checksum: Option<u64>,
    pub(super) commands: Vec<Command>,
    pub(super) decisions: Vec<(TaskId, UnitId, Decision)>,
    pub(super) events: Vec<Event>,
    /// What a game without a simulation did to its world.
    pub(super) edits: Vec<Delta>,
    pub(super) queries: Vec<RecordedQuery>,
    pub(super) changes: Option<Delta>,
    pub(super) keyframe: Option<Delta>,
    pub(super) labels: Labels,
}

/// What playing a tick gives, besides its events.
#[derive(Default)]
pub(super) struct Played {
    /// The recorded decisions that were asked for.
    pub(super) decided: usize,
    explanation: Option<Explanation>,
}

impl Tick {
    pub(super) fn blank() -> Self {
        Self {
            number: 0,
            is_first: false,
            world_only: false,
            checksum: 0,
            game_checksum: None,
            commands: Vec::new(),
            decisions: Vec::new(),
            events: Vec::new(),
            edits: Vec::new(),
            queries: Vec::new(),
            changes: None,
            keyframe: None,
            labels: Labels::new(),
        }
    }

    /// The [tick](Sim::tick) that the simulation is at after it.
    pub const fn number(&self) -> u64 {
        self.number
    }

    /// The [checksum](Sim::checksum) after it; without a simulation, [the world's](World::checksum).
    pub const fn checksum(&self) -> u64 {
        self.checksum
    }

    /// The checksum of the game's own state, if it gave one.
    pub const fn game_checksum(&self) -> Option<u64> {
        self.game_checksum
    }

    /// Its commands, with those that were refused.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// What the game's handler decided, in order, on each hit that it did not simply accept.
    pub fn decisions(&self) -> impl ExactSizeIterator<Item = (TaskId, UnitId, Decision)> {
        self.decisions.iter().copied()
    }

    /// Its events as recorded. A refusal has its reason, but only a stand-in for its `error`.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Its one-off queries, in order.
    pub fn queries(&self) -> &[RecordedQuery] {
        &self.queries
    }

    /// Takes a simulation through this tick, with the recorded commands and decisions, and fills
    /// `events` with what this machine computes. Begin with [`Reader::start`](super::Reader::start),
    /// and play each tick in turn.
    pub fn play(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        self.run(sim, events, None, |_, _| ());
    }

    /// [`play`](Self::play), which also [explains](Sim::step_explained) a task, if that acts.
    pub fn explain_task(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: TaskId,
    ) -> Option<Explanation> {
        self.run(sim, events, Some(task), |_, _| ()).explanation
    }

    /// [`play`](Self::play), which also explains the query at a place in [`queries`](Self::queries),
    /// on the world that it saw. `None` if there is no such query, or it is refused.
    pub fn explain_query(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        place: usize,
    ) -> Option<Explanation> {
        let mut explanation = None;
        self.run(sim, events, None, |own, world| {
            if own == place {
                explanation = world.explain_all(&self.queries[place].query).ok();
            }
        });
        explanation
    }

    /// [`play`](Self::play), which also copies the world that the query at a place in
    /// [`queries`](Self::queries) saw. `None` if there is no such query.
    pub fn world_of_query(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        place: usize,
    ) -> Option<World> {
        let mut seen = None;
        self.run(sim, events, None, |own, world| {
            if own == place {
                seen = Some(world.clone());
            }
        });
        seen
    }

    /// The number of times that it changes the state.
    pub(super) fn phases(&self) -> u64 {
        if self.world_only { self.edits.len() as u64 } else { u64::from(!self.is_first) }
    }

    pub(super) fn checksum_of(&self, sim: &Sim) -> u64 {
        if self.world_only { sim.world.checksum() } else { sim.checksum() }
    }

    /// Plays it, and calls `ask` with each query's place when its turn comes.
    pub(super) fn run(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        watched: Option<TaskId>,
        mut ask: impl FnMut(usize, &World),
    ) -> Played {
        events.clear();
        let (mut played, mut queries) =
            (Played::default(), self.queries.iter().enumerate().peekable());
        for phase in 0..=self.phases() {
            if phase > 0 && self.world_only {
                // The reader has checked it, so it can fail only on a world out of turn.
                _ = self.edits[phase as usize - 1].apply_to_world(&mut sim.world);
            } else if phase > 0 {
                played = self.step(sim, events, watched);
            }
            while let Some((place, _)) = queries.next_if(|(_, query)| query.phase == phase) {
                ask(place, &sim.world);
            }
        }
        if self.world_only && !self.is_first {
            sim.tick += 1;
        }
        played
    }

    fn step(&self, sim: &mut Sim, events: &mut Vec<Event>, watched: Option<TaskId>) -> Played {
        let mut decisions = self.decisions.iter().peekable();
        let handler = |strike: &Strike, _: &World| {
            decisions
                .next_if(|&&(task, unit, _)| (task, unit) == (strike.task, strike.unit))
                .map_or(Decision::Accept, |&(_, _, decision)| decision)
        };
        let explanation = match watched {
            Some(task) => sim.step_explained(&self.commands, events, handler, task),
            None => {
                sim.step_with(&self.commands, events, handler);
                None
            }
        };
        Played { decided: self.decisions.len() - decisions.len(), explanation }
    }
}
