//! One recorded tick.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Labels;
use super::decisions::RecordedDecision;
use super::delta::Delta;
use super::field_changes::FieldChange;
use crate::accessors::getters;
use crate::game::GameFields;
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::narrow::Contact;
use crate::sim::{Command, Decision, Event, Sim};
use crate::world::{Hit, Hits, Query};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RecordedHit {
    pub(super) id: UnitId,
    pub(super) distance: Fx,
    pub(super) contact: Option<Contact>,
}

impl RecordedHit {
    #[inline]
    pub(super) fn new(hit: Hit) -> Self {
        Self { id: hit.id(), distance: hit.distance(), contact: hit.contact() }
    }
}

getters! {
    /// A one-off query, with what it found.
    #[derive(Clone, Debug, PartialEq)]
    pub struct RecordedQuery {
        /// The query.
        query: Query as &Query,
        /// Its name, if it was given one.
        name: Option<Arc<str>> as Option<&str> = as_deref,
        /// Whether it gave an error, as for a missing caster.
        is_refused: bool,
    }
    private {
        /// How many of the tick's changes came before it: its step, or its edits.
        pub(super) phase: u64,
        pub(super) hits: Vec<RecordedHit>,
    }
}

impl RecordedQuery {
    /// With no name or phase.
    pub(super) fn new(query: &Query, is_refused: bool, hits: &Hits) -> Self {
        let hits = hits.iter().map(RecordedHit::new).collect();
        Self { query: query.clone(), phase: 0, is_refused, hits, name: None }
    }

    /// Whether it came after the tick's step, or after an edit of a world.
    #[cfg(feature = "debug")]
    pub(crate) const fn follows_step(&self) -> bool {
        self.phase > 0
    }

    /// The units that it found, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.hits.iter().map(|hit| hit.id)
    }
}

/// By player, and then in the order in which they were given.
pub(super) type Inputs = Vec<(u32, Vec<u8>)>;

pub(super) fn join_inputs(inputs: &Inputs) -> Inputs {
    let repeats = inputs.chunk_by(|a, b| a.0 == b.0).filter(|own| own.len() > 1);
    repeats
        .map(|own| (own[0].0, own.iter().flat_map(|input| &input.1).copied().collect()))
        .collect()
}

/// The checksum of a game's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FieldsChecksum {
    pub(super) sum: u64,
    /// Whether it is of the kind that is only read, in which 5 differs from the `Fx` 5.
    pub(super) is_by_type: bool,
}

impl FieldsChecksum {
    pub(super) fn of(fields: &GameFields) -> Option<Self> {
        (!fields.is_empty()).then(|| Self { sum: fields.checksum(), is_by_type: false })
    }

    /// Whether it is that of these fields, or of equal ones.
    pub(super) fn matches(self, fields: &GameFields) -> bool {
        self.sum == fields.checksum() || self.is_by_type && self.sum == fields.checksum_by_type()
    }
}

getters! {
    /// One tick of a replay, as it was recorded. The first has no step: it is the state that the
    /// recording began with, and the queries on it.
    ///
    /// It serialises, for people and scripts, as `hitlock dump` prints it.
    #[derive(Clone, Debug, Default)]
    pub struct Tick {
        /// The [tick](Sim::tick) that the simulation is at after it.
        number: u64,
        /// The [checksum](Sim::checksum) after it; without a simulation,
        /// [the world's](crate::World::checksum).
        checksum: u64,
        /// Its commands, with those that were refused.
        commands: Vec<Command> as &[Command],
        /// Its events as recorded. A refusal has its reason, but only a stand-in for its `error`.
        events: Vec<Event> as &[Event],
        /// Its one-off queries, in order.
        queries: Vec<RecordedQuery> as &[RecordedQuery],
        /// The names that were added in it.
        labels: Labels as &Labels,
    }
    private {
        pub(super) is_first: bool,
        pub(super) world_only: bool,
        /// The game's checksum is the sum of these two.
        pub(super) own_checksum: Option<u64>,
        pub(super) fields_checksum: Option<FieldsChecksum>,
        pub(super) inputs: Inputs,
        /// All the bytes of each player who has several inputs.
        pub(super) joined_inputs: Inputs,
        pub(super) decisions: Vec<RecordedDecision>,
        /// What a game without a simulation did to its world.
        pub(super) edits: Vec<Delta>,
        pub(super) changes: Option<Delta>,
        pub(super) keyframe: Option<Delta>,
        pub(super) field_changes: Vec<FieldChange>,
    }
}

impl Tick {
    /// The checksum of the game's own state: the one that it gave, plus
    /// [that of its fields](crate::GameFields::checksum) modulo 2^64. `None` with neither.
    pub const fn game_checksum(&self) -> Option<u64> {
        match (self.own_checksum, self.fields_checksum) {
            (Some(own), Some(fields)) => Some(own.wrapping_add(fields.sum)),
            (None, Some(fields)) => Some(fields.sum),
            (own, None) => own,
        }
    }

    /// Each [input](super::Recorder::input) with its player: by player, and then in the order given.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (u32, &[u8])> {
        self.inputs.iter().map(|(player, bytes)| (*player, &bytes[..]))
    }

    /// One player's input. If there are several, their bytes are joined in order.
    pub fn input(&self, player: u32) -> Option<&[u8]> {
        [&self.joined_inputs, &self.inputs].into_iter().find_map(|inputs| {
            Some(&inputs[inputs.binary_search_by_key(&player, |input| input.0).ok()?].1[..])
        })
    }

    /// What the game's handler decided, in order, on each contact that it did not simply accept.
    pub fn decisions(&self) -> impl ExactSizeIterator<Item = (TaskId, UnitId, Decision)> {
        self.decisions.iter().map(|recorded| (recorded.task, recorded.unit, recorded.decision))
    }

    /// The same tick with other commands, to see what they would have done.
    #[cfg(feature = "debug")]
    pub(crate) fn with_commands(&self, commands: Vec<Command>) -> Self {
        Self { commands, ..self.clone() }
    }

    /// Whether a simulation steps in it.
    pub(crate) const fn has_step(&self) -> bool {
        !self.is_first && !self.world_only
    }

    /// The number of times that it changes the state.
    pub(super) fn phases(&self) -> u64 {
        if self.world_only { self.edits.len() as u64 } else { u64::from(!self.is_first) }
    }

    pub(crate) fn checksum_of(&self, sim: &Sim) -> u64 {
        if self.world_only { sim.world.checksum() } else { sim.checksum() }
    }
}
