//! Playing a replay again, and comparing all that it recorded.

use alloc::vec::Vec;
use std::io::Read;

use super::Difference;
use super::lists::{of_lists, of_query};
use super::states::{of_checksums, of_fields_checksum, of_states};
use crate::replay::budget::{Spending, state_bytes};
use crate::replay::{Budget, Error, Reader, RecordedQuery, Tick};
use crate::sim::{Event, Sim};
use crate::world::{Hits, Meter};

/// What [`verify`] found. A replay can both have a mismatch and end in an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Verification {
    first_tick: Option<u64>,
    /// The last tick that matched, and its checksum.
    pub(super) matched: Option<(u64, u64)>,
    pub(super) mismatch: Option<Difference>,
    pub(super) error: Option<Error>,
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

    /// Why the replay could not be read, or checked, to its end.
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
/// It takes memory in proportion to the state, however long the match, and keeps to the default
/// [`Budget`].
pub fn verify(replay: impl Read) -> Verification {
    verify_within(replay, Budget::new())
}

/// [`verify`], with another budget.
pub fn verify_within(replay: impl Read, budget: Budget) -> Verification {
    let mut reader = match Reader::with_budget(replay, budget) {
        Ok(reader) => reader,
        Err(error) => return Verification { error: Some(error), ..Verification::default() },
    };
    let mut verifier = Verifier::new(&reader);
    while let Some(tick) = verifier.play(&mut reader).filter(|_| verifier.found.is_ok()) {
        verifier.found.matched = Some((tick.number, tick.checksum));
    }
    verifier.finish(&mut reader)
}

pub(super) type AnyReader<'a> = Reader<dyn Read + 'a>;

/// Plays a reader's ticks beside their record, within its budget.
#[derive(Debug)]
pub(super) struct Verifier {
    pub(super) sim: Sim,
    events: Vec<Event>,
    hits: Hits,
    spending: Spending,
    /// With the first mismatch, and the error after which nothing more is read.
    pub(super) found: Verification,
}

impl Verifier {
    pub(super) fn new(reader: &AnyReader<'_>) -> Self {
        let (sim, spending) = (reader.start(), Spending::new(reader.budget));
        let found = Verification { first_tick: Some(sim.tick), ..Verification::default() };
        Self { sim, events: Vec::new(), hits: Hits::new(), spending, found }
    }

    /// The next tick, which is not played.
    pub(super) fn read(&mut self, reader: &mut AnyReader<'_>) -> Option<Tick> {
        if self.found.error.is_some() {
            return None;
        }
        reader.prune_labels(Some(&self.sim));
        let tick = reader.next()?.map_err(|error| self.found.error = Some(error)).ok()?;
        // What is kept is hashed, copied or compared in each tick, and each edit checks the alliances.
        let kept = (reader.kept_bytes() + state_bytes(&self.sim)) as u64;
        let decoded = core::mem::take(&mut reader.source.decoded_bytes);
        let work = kept / 128 + decoded / 16 + 64 * (1 + tick.edits.len() as u64);
        let status = self.spending.begin_tick(reader.source.offset, kept);
        let status = status.and_then(|()| self.spending.spend(work));
        self.admit(tick, status)
    }

    /// The next tick, once it is played and compared.
    pub(super) fn play(&mut self, reader: &mut AnyReader<'_>) -> Option<Tick> {
        let tick = self.read(reader)?;
        let Self { sim, events, hits, spending, .. } = self;
        sim.world.meter = Meter::with_limit(spending.left());
        let mismatch = check(&tick, reader.stored_state(), sim, events, hits)
            .or_else(|| of_fields_checksum(tick.fields_checksum?, reader.game_fields()?));
        // A meter holds less than the budget on a machine of 32 bits.
        let meter = &sim.world.meter;
        let least = if meter.is_exhausted() { spending.left().saturating_add(1) } else { 0 };
        let status = spending.spend(least.max(meter.spent() as u64));
        let tick = self.admit(tick, status)?;
        mismatch.into_iter().for_each(|mismatch| self.reject(reader, tick.number, mismatch));
        Some(tick)
    }

    fn admit(&mut self, tick: Tick, status: Result<(), Error>) -> Option<Tick> {
        let last_good_tick = (!tick.is_first).then(|| tick.number - 1);
        self.found.error = status.err().map(|error| error.after(last_good_tick));
        self.found.error.is_none().then_some(tick)
    }

    pub(super) fn reject(&mut self, reader: &AnyReader<'_>, tick: u64, mismatch: Difference) {
        self.found.mismatch.get_or_insert_with(|| mismatch.at(tick).named(reader.labels()));
    }

    /// Reads the rest, since a replay can both have a mismatch and be cut or damaged.
    pub(super) fn finish(mut self, reader: &mut AnyReader<'_>) -> Verification {
        reader.gathers_labels = false;
        while self.read(reader).is_some() {}
        self.found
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
    let (mut early, mut late) = (None, None);
    let played = tick.run(sim, events, None, |place, world| {
        let recorded = &tick.queries[place];
        let is_refused = world.query(&recorded.query, hits).is_err();
        let own = RecordedQuery::new(&recorded.query, is_refused, hits);
        let first = if recorded.phase == 0 { &mut early } else { &mut late };
        if first.is_none() && (own.is_refused, &own.hits) != (recorded.is_refused, &recorded.hits) {
            *first = of_query(place, [Some(recorded), Some(&own)]);
        }
    });
    if sim.world.meter.is_exhausted() {
        return None;
    }
    let found = early
        .or_else(|| of_lists([&tick.events, events]))
        .or_else(|| of_lists([&tick.decisions, &played.decisions]))
        .or_else(|| of_states([stored?, sim]))
        .or_else(|| of_checksums([tick.checksum, tick.checksum_of(sim)]));
    Some(found.or(late)?.at(tick.number))
}
