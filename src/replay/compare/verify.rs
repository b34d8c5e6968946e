//! Playing a replay again, and comparing all that it recorded.

use alloc::vec::Vec;
use core::ops::{DerefMut, RangeInclusive};
use core::slice;
use std::io::Read;

use super::Difference;
use super::lists::{of_lists, of_queries};
use super::states::{of_checksums, of_fields_checksum, of_states};
use crate::accessors::getters;
use crate::replay::budget::{Spending, state_bytes};
use crate::replay::{Budget, Error, Reader, RecordedQuery, Tick};
use crate::sim::{Event, Sim};
use crate::world::{Hits, Meter};

getters! {
    /// What [`verify`] found. A replay can both have a mismatch and end in an error.
    #[derive(Clone, Debug, Default)]
    #[must_use]
    pub struct Verification {
        /// The desync: the first thing that this machine computes differently.
        mismatch: Option<Difference> as Option<&Difference> = as_ref,
        /// Why the replay could not be read, or checked, to its end.
        error: Option<Error> as Option<&Error> = as_ref,
        /// The tick that the replay begins at.
        first_tick: Option<u64>,
        /// The last tick up to which all matched.
        last_tick: Option<u64>,
        /// The checksum at [`last_tick`](Self::last_tick).
        checksum: Option<u64>,
        /// The ticks that could be read, whether or not they matched.
        ticks: Option<RangeInclusive<u64>> as Option<RangeInclusive<u64>> = clone,
    }
}

impl Verification {
    /// Whether the replay is whole, and this machine computes all that it recorded.
    pub const fn is_ok(&self) -> bool {
        self.mismatch.is_none() && self.error.is_none()
    }

    /// Counts a tick as matched, if all has so far.
    pub(super) fn accept(&mut self, tick: &Tick) {
        if self.is_ok() {
            (self.last_tick, self.checksum) = (Some(tick.number), Some(tick.checksum));
        }
    }
}

/// That of a replay which could not be opened.
impl From<Error> for Verification {
    fn from(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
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
    Reader::with_budget(replay, budget).map_or_else(Verification::from, |mut reader| {
        let mut verifier = Verifier::new(&mut reader);
        while let Some(tick) = verifier.play().filter(|_| verifier.found.is_ok()) {
            verifier.found.accept(&tick);
        }
        verifier.finish()
    })
}

/// Plays a reader's ticks beside their record, within its budget.
#[derive(Debug)]
pub(super) struct Verifier<P> {
    /// A reference to it, or a box.
    pub(super) reader: P,
    pub(super) sim: Sim,
    events: Vec<Event>,
    hits: Hits,
    spending: Spending,
    /// With the first mismatch, and the error after which nothing more is read.
    pub(super) found: Verification,
}

impl<R: Read + ?Sized, P: DerefMut<Target = Reader<R>>> Verifier<P> {
    pub(super) fn new(reader: P) -> Self {
        let (sim, spending) = (reader.start(), Spending::new(reader.budget));
        let found = Verification { first_tick: Some(sim.tick), ..Verification::default() };
        Self { reader, sim, events: Vec::new(), hits: Hits::new(), spending, found }
    }

    /// The next tick, which is not played.
    fn read(&mut self) -> Option<Tick> {
        if self.found.error.is_some() {
            return None;
        }
        let reader = &mut *self.reader;
        reader.prune_labels(Some(&self.sim));
        let tick = reader.next()?.map_err(|error| self.found.error = Some(error)).ok()?;
        // What is kept is hashed, copied or compared in each tick, and each edit checks the alliances.
        let kept = (reader.kept_bytes() + state_bytes(&self.sim)) as u64;
        let decoded = core::mem::take(&mut reader.source.decoded_bytes);
        let work = kept / 128 + decoded / 16 + 64 * (1 + tick.edits.len() as u64);
        let status = self.spending.begin_tick(reader.source.next.offset, kept);
        let status = status.and_then(|()| self.spending.spend(work));
        self.admit(tick, status)
    }

    /// The next tick, once it is played and compared.
    pub(super) fn play(&mut self) -> Option<Tick> {
        let tick = self.read()?;
        let Self { reader, sim, events, hits, spending, .. } = self;
        sim.world.meter = Meter::with_limit(spending.left());
        let mismatch = check(&tick, reader.stored_state(), sim, events, hits)
            .or_else(|| of_fields_checksum(tick.fields_checksum?, reader.game_fields()?));
        // A meter holds less than the budget on a machine of 32 bits.
        let meter = &sim.world.meter;
        let least = if meter.is_exhausted() { spending.left().saturating_add(1) } else { 0 };
        let status = spending.spend(least.max(meter.spent() as u64));
        let tick = self.admit(tick, status)?;
        mismatch.into_iter().for_each(|mismatch| self.reject(tick.number, mismatch));
        Some(tick)
    }

    fn admit(&mut self, tick: Tick, status: Result<(), Error>) -> Option<Tick> {
        let last_good_tick = (!tick.is_first).then(|| tick.number - 1);
        let last = if status.is_ok() { Some(tick.number) } else { last_good_tick };
        self.found.ticks = self.found.first_tick.zip(last).map(|(first, last)| first..=last);
        self.found.error = status.err().map(|error| error.after(last_good_tick));
        self.found.error.is_none().then_some(tick)
    }

    pub(super) fn reject(&mut self, tick: u64, mismatch: Difference) {
        self.found.mismatch.get_or_insert_with(|| mismatch.at(tick).named(self.reader.labels()));
    }

    /// Reads the rest, since a replay can both have a mismatch and be cut or damaged.
    pub(super) fn finish(mut self) -> Verification {
        self.reader.gathers_labels = false;
        while self.read().is_some() {}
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
    let (decisions, _) = tick.run(sim, events, None, |place, world| {
        let recorded = &tick.queries[place];
        let is_refused = world.query(&recorded.query, hits).is_err();
        let own = RecordedQuery::new(&recorded.query, is_refused, hits);
        let first = if recorded.phase == 0 { &mut early } else { &mut late };
        if first.is_none() && (own.is_refused, &own.hits) != (recorded.is_refused, &recorded.hits) {
            let own = RecordedQuery { name: recorded.name.clone(), ..own };
            *first = of_queries([recorded, &own].map(slice::from_ref), place);
        }
    });
    if sim.world.meter.is_exhausted() {
        return None;
    }
    let found = early
        .or_else(|| of_lists([&tick.events, events]))
        .or_else(|| of_lists([&tick.decisions, &decisions]))
        .or_else(|| of_states([stored?, sim]))
        .or_else(|| of_checksums([tick.checksum, tick.checksum_of(sim)]));
    Some(found.or(late)?.at(tick.number))
}
