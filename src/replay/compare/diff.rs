//! Where two replays part.

use alloc::vec::Vec;
use core::ops::RangeInclusive;
use std::io::Read;

use super::lists::{of_inputs, of_lists, of_queries};
use super::states::{of_checksums, of_game_checksums, of_game_fields, of_states};
use super::value::{Describe, Value};
use super::verify::{AnyReader, Verifier};
use crate::replay::{Difference, Error, Part, Reader, Tick};
use crate::sim::Sim;

/// What [`diff`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Diff {
    tick: Option<u64>,
    differences: Vec<Difference>,
    sides: [Side; 2],
}

impl Diff {
    /// Whether both replays are whole, and agree from their first tick to their last.
    pub fn is_same(&self) -> bool {
        self.differences.is_empty() && self.sides.iter().all(|side| side.error.is_none())
    }

    /// Whether both are whole, and agree in their headers and in all the ticks that both have, of
    /// which there is at least one. One may have joined late, or left early.
    pub fn agrees(&self) -> bool {
        self.differences.iter().all(|difference| difference.part() == Part::Length)
            && self.sides.iter().all(|side| side.error.is_none())
            && self.common_ticks().is_some()
    }

    /// The ticks that could be read from both.
    pub fn common_ticks(&self) -> Option<RangeInclusive<u64>> {
        let (a, b) = (self.left().ticks()?, self.right().ticks()?);
        Some(*a.start().max(b.start())..=*a.end().min(b.end())).filter(|ticks| !ticks.is_empty())
    }

    /// The first tick that both have and that differs.
    pub const fn tick(&self) -> Option<u64> {
        self.tick
    }

    /// The first difference in each [`Part`] of that tick, inputs before results, after any in
    /// the headers. If no tick differs, they are those of the headers and of the length.
    ///
    /// The difference in the state is from the first tick at which both states are known, by being
    /// stored or by being computed here with the recorded checksum. With keyframes that may be a
    /// later tick, and with checksums alone there may be none.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// What was learnt of the first replay.
    pub const fn left(&self) -> &Side {
        &self.sides[0]
    }

    /// What was learnt of the second replay.
    pub const fn right(&self) -> &Side {
        &self.sides[1]
    }
}

/// One of the replays of a [`Diff`].
#[derive(Clone, Debug)]
pub struct Side {
    ticks: Option<RangeInclusive<u64>>,
    mismatch: Option<Difference>,
    error: Option<Error>,
}

impl Side {
    /// The ticks that could be read.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.ticks.clone()
    }

    /// Where this machine first disagrees with it, as [`verify`](super::verify()) would say. It is
    /// simulated only as far as the comparison needs, which includes [`Diff::tick`].
    pub const fn mismatch(&self) -> Option<&Difference> {
        self.mismatch.as_ref()
    }

    /// Why it could not be read, or checked, to its end.
    pub const fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

/// A replay that is being read, and played beside its record.
struct Track<'a> {
    reader: &'a mut AnyReader<'a>,
    verifier: Verifier,
    /// Whether it has held any so far. A spectator's replay may not.
    has_inputs: bool,
    last_tick: Option<u64>,
}

impl<'a> Track<'a> {
    fn new(reader: &'a mut AnyReader<'a>) -> Self {
        Self { verifier: Verifier::new(reader), reader, has_inputs: false, last_tick: None }
    }

    fn play(&mut self) -> Option<Tick> {
        let tick = self.verifier.play(self.reader)?;
        self.last_tick = Some(tick.number);
        self.has_inputs |= !tick.inputs.is_empty();
        Some(tick)
    }

    /// The state that its recorder had after the tick just played, if that can be known.
    fn state(&self, tick: &Tick) -> Option<&Sim> {
        let computed =
            || Some(&self.verifier.sim).filter(|sim| tick.checksum_of(sim) == tick.checksum);
        self.reader.stored_state().or_else(computed)
    }

    fn finish(mut self) -> Side {
        while let Some(tick) = self.verifier.read(self.reader) {
            self.last_tick = Some(tick.number);
        }
        let found = self.verifier.found;
        let ticks = found.first_tick().zip(self.last_tick).map(|(first, last)| first..=last);
        Side { ticks, mismatch: found.mismatch, error: found.error }
    }
}

/// Compares two replays, from readers that have given no tick yet, and reads both to the end.
/// They may be of different levels, and begin at different ticks. The readers are left with the
/// [labels](Reader::labels) of the tick at which they part. Each keeps to
/// [its budget](Reader::with_budget).
pub fn diff<A: Read, B: Read>(left: &mut Reader<A>, right: &mut Reader<B>) -> Diff {
    let headers = header(left).into_iter().zip(header(right));
    let mut tracks = [Track::new(left), Track::new(right)];
    let start = tracks[0].verifier.sim.tick.max(tracks[1].verifier.sim.tick);
    let mut differences: Vec<Difference> = headers
        .filter_map(|((name, a), (_, b))| {
            Some(Difference::of(Part::Header, name, [a, b])?.at(start))
        })
        .collect();
    let parting = find_parting(&mut tracks);
    let tick = parting.first().map(Difference::tick);
    let sides = tracks.map(Track::finish);
    differences.extend(if tick.is_some() {
        parting
    } else {
        of_lengths(&sides).into_iter().collect()
    });
    let named = |found: Difference| found.named(left.labels()).named(right.labels());
    Diff { tick, differences: differences.into_iter().map(named).collect(), sides }
}

fn header<R: Read>(reader: &Reader<R>) -> [(&'static str, Value); 4] {
    [
        ("rules", reader.rules().get().describe()),
        ("content", reader.content().describe()),
        ("world_only", reader.is_world_only().describe()),
        ("game_header", Value::bytes(reader.game_header())),
    ]
}

/// The next tick that both have.
fn next_pair([left, right]: &mut [Track<'_>; 2]) -> Option<[Tick; 2]> {
    let (mut a, mut b) = (left.play()?, right.play()?);
    while a.number != b.number {
        if a.number < b.number { a = left.play()? } else { b = right.play()? }
    }
    Some([a, b])
}

fn find_parting(tracks: &mut [Track<'_>; 2]) -> Vec<Difference> {
    while let Some(ticks) = next_pair(tracks) {
        let [a, b] = &ticks;
        // A late joiner has the state of its first tick, but not the step that led there.
        let mut found =
            if a.is_first == b.is_first { of_records(tracks, a, b) } else { Vec::new() };
        let checksum = of_checksums([a.checksum, b.checksum]);
        let state = checksum.as_ref().and_then(|_| state_difference(tracks, &ticks));
        let seeks_state = checksum.is_some() && state.is_none();
        // In a replay of a world alone the state is the game's input, and so comes first.
        let inputs = found.iter().take_while(|found| found.part() == Part::Input).count();
        let place = if tracks[0].reader.is_world_only() { inputs } else { found.len() };
        found.splice(place..place, state.or(checksum));
        found.extend(game_difference(tracks, &ticks));
        if !found.is_empty() {
            tracks.iter_mut().for_each(|track| track.reader.gathers_labels = false);
            found.iter_mut().for_each(|difference| difference.tick = a.number);
            found.extend(seeks_state.then(|| later_state_difference(tracks)).flatten());
            return found;
        }
    }
    Vec::new()
}

fn of_records([left, right]: &[Track<'_>; 2], a: &Tick, b: &Tick) -> Vec<Difference> {
    let lists = [
        of_inputs([&a.inputs, &b.inputs]).filter(|_| left.has_inputs && right.has_inputs),
        of_lists([&a.commands, &b.commands]),
        of_lists([&a.decisions, &b.decisions]),
        of_lists([&a.events, &b.events]),
        of_queries([&a.queries, &b.queries]),
    ];
    lists.into_iter().flatten().collect()
}

/// What only one side reports is not compared.
fn game_difference(tracks: &[Track<'_>; 2], [a, b]: &[Tick; 2]) -> Option<Difference> {
    let unequal = |left: u64, right: u64| of_game_checksums([Some(left), Some(right)]);
    let of_fields = || {
        let (left, right) = (a.fields_checksum?, b.fields_checksum?);
        let is_same = match tracks.each_ref().map(|track| track.reader.game_fields()) {
            [Some(left), Some(right)] => return of_game_fields([left, right]),
            [Some(fields), None] => right.matches(fields),
            [None, Some(fields)] => left.matches(fields),
            // Checksums of two kinds tell nothing.
            [None, None] => left.is_by_type != right.is_by_type,
        };
        unequal(left.sum, right.sum).filter(|_| !is_same)
    };
    of_fields().or_else(|| unequal(a.own_checksum?, b.own_checksum?))
}

fn state_difference(tracks: &[Track<'_>; 2], [a, b]: &[Tick; 2]) -> Option<Difference> {
    Some(of_states([tracks[0].state(a)?, tracks[1].state(b)?])?.at(a.number))
}

fn later_state_difference(tracks: &mut [Track<'_>; 2]) -> Option<Difference> {
    loop {
        let ticks = next_pair(tracks)?;
        if let Some(difference) = state_difference(tracks, &ticks) {
            return Some(difference);
        }
    }
}

/// A replay that cannot be read to its end has no length to compare.
fn of_lengths(sides: &[Side; 2]) -> Option<Difference> {
    let (a, b) = (sides[0].ticks()?, sides[1].ticks()?);
    let of = |name, [a, b]: [&u64; 2]| {
        Some(Difference::of(Part::Length, name, [a.describe(), b.describe()])?.at(*a.min(b)))
    };
    let are_whole = sides.iter().all(|side| side.error.is_none());
    of("first_tick", [a.start(), b.start()])
        .or(of("last_tick", [a.end(), b.end()]).filter(|_| are_whole))
}
