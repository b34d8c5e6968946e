//! Playing a replay again, and comparing all that it recorded.

use alloc::vec::Vec;
use std::io::Read;

use super::Difference;
use super::lists::{of_lists, of_query};
use super::states::{of_checksums, of_game_checksums, of_states};
use crate::replay::wire::Format;
use crate::replay::{Error, Reader, RecordedQuery, Tick};
use crate::sim::{Event, Sim};
use crate::world::Hits;

/// What [`verify`] found. A replay can both have a mismatch and end in an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Verification {
    first_tick: Option<u64>,
    /// The last tick that matched, and its checksum.
    matched: Option<(u64, u64)>,
    mismatch: Option<Difference>,
    error: Option<Error>,
}

impl Verification {
    /// Whether the replay is whole, and this machine computes all that it recorded.
    pub const fn is_ok(&self) -> bool {
        self.mismatch.is_none() && self.error.is_none()
    }

    /// The desync: the first thing that this machine computes differently.
    pub const fn mismatch(&self) -> Option<&Difference> {
        self.mismatch.as_ref()
    }

    /// Why the replay could not be read to its end.
    pub const fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The tick that the replay begins at.
    pub const fn first_tick(&self) -> Option<u64> {
        self.first_tick
    }

    /// The last tick up to which all matched.
    pub fn last_tick(&self) -> Option<u64> {
        self.matched.map(|(tick, _)| tick)
    }

    /// The checksum at [`last_tick`](Self::last_tick).
    pub fn checksum(&self) -> Option<u64> {
        self.matched.map(|(_, checksum)| checksum)
    }
}

/// Simulates a replay again, and compares each query, decision, event, stored state and checksum.
/// It takes memory in proportion to the state, however long the match.
pub fn verify(replay: impl Read) -> Verification {
    let mut verifier = match Reader::new(replay) {
        Ok(reader) => Verifier::new(reader),
        Err(error) => return Verification { error: Some(error), ..Verification::default() },
    };
    while let Some(tick) = verifier.next() {
        verifier.pass(tick.number, tick.checksum);
    }
    verifier.finish()
}

/// A replay that is being read, and played beside its record.
#[derive(Debug)]
pub(super) struct Verifier<R> {
    pub(super) reader: Reader<R>,
    pub(super) sim: Sim,
    events: Vec<Event>,
    hits: Hits,
    found: Verification,
}

impl<R: Read> Verifier<R> {
    pub(super) fn new(mut reader: Reader<R>) -> Self {
        reader.gathers_labels = reader.format() > 1;
        let sim = reader.start();
        let found = Verification { first_tick: Some(sim.tick), ..Verification::default() };
        Self { reader, sim, events: Vec::new(), hits: Hits::new(), found }
    }

    pub(super) const fn is_ok(&self) -> bool {
        self.found.is_ok()
    }

    /// The next tick, if this machine computes all that it and those before it recorded.
    pub(super) fn next(&mut self) -> Option<Tick> {
        if !self.is_ok() {
            return None;
        }
        self.reader.prune_labels(Some(&self.sim));
        let tick = self.reader.next()?.map_err(|error| self.found.error = Some(error)).ok()?;
        let Self { reader, sim, events, hits, .. } = self;
        let found = check(&tick, reader.stored_state(), sim, events, hits).or_else(|| {
            of_game_checksums([tick.fields_checksum, Some(reader.game_fields()?.checksum())])
        });
        found.map(|mismatch| self.reject(tick.number, mismatch)).is_none().then_some(tick)
    }

    pub(super) fn pass(&mut self, tick: u64, checksum: u64) {
        self.found.matched = Some((tick, checksum));
    }

    pub(super) fn reject(&mut self, tick: u64, mismatch: Difference) {
        let mismatch = mismatch.at(tick);
        let is_named = self.reader.format() > 1;
        self.found.mismatch =
            Some(if is_named { mismatch.named(self.reader.labels()) } else { mismatch });
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.found.error = Some(error.after(self.found.last_tick()));
    }

    /// Reads the rest, since a replay can both have a mismatch and be cut or damaged.
    pub(super) fn finish(mut self) -> Verification {
        self.reader.gathers_labels = false;
        let error = self.found.error.or_else(|| self.reader.find_map(Result::err));
        Verification { error, ..self.found }
    }
}

/// Plays a tick, and gives the first thing in it that comes out differently.
pub(crate) fn check(
    tick: &Tick,
    stored: Option<&Sim>,
    sim: &mut Sim,
    events: &mut Vec<Event>,
    hits: &mut Hits,
) -> Option<Difference> {
    let (format, mut early, mut late) = (Format::of(sim.world.rules), None, None);
    let played = tick.run(sim, events, None, |place, world| {
        let recorded = &tick.queries[place];
        let is_refused = world.query(&recorded.query, hits).is_err();
        let own = RecordedQuery::new(&recorded.query, is_refused, hits);
        let first = if recorded.phase == 0 { &mut early } else { &mut late };
        if first.is_none() && (own.is_refused, &own.hits) != (recorded.is_refused, &recorded.hits) {
            *first = of_query(format, place, [Some(recorded), Some(&own)]);
        }
    });
    let found = early
        .or_else(|| of_lists(format, [&tick.events, events]))
        .or_else(|| of_lists(format, [&tick.rulings, &played.rulings]))
        .or_else(|| of_states([stored?, sim]))
        .or_else(|| of_checksums([tick.checksum, tick.checksum_of(sim)]));
    Some(found.or(late)?.at(tick.number))
}
