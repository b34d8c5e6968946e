//! Where two replays part.

use alloc::vec::Vec;
use core::ops::RangeInclusive;
use std::io::Read;

use super::lists::{of_inputs, of_lists, of_queries};
use super::states::{of_checksums, of_game_checksums, of_game_fields, of_states};
use super::value::{Describe, Value};
use super::verify::check;
use crate::game::GameFields;
use crate::replay::wire::Format;
use crate::replay::{Difference, Error, Part, Reader, Tick};
use crate::sim::{Event, Sim};
use crate::world::Hits;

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
#[derive(Clone, Debug, Default)]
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

    /// Why it could not be read to its end.
    pub const fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

/// A replay that is being read, and played beside its record.
struct Track<'a> {
    reader: &'a mut dyn Ticks,
    sim: Sim,
    events: Vec<Event>,
    hits: Hits,
    /// Whether it has held any so far. A spectator's replay may not.
    has_inputs: bool,
    side: Side,
}

/// A reader of any input.
trait Ticks: Iterator<Item = Result<Tick, Error>> {
    fn stored(&self) -> Option<&Sim>;
    fn fields(&self) -> Option<&GameFields>;
    fn is_edited(&self) -> bool;
    fn freeze_labels(&mut self);
}

impl<R: Read> Ticks for Reader<R> {
    fn stored(&self) -> Option<&Sim> {
        self.stored_state()
    }

    fn fields(&self) -> Option<&GameFields> {
        self.game_fields()
    }

    fn is_edited(&self) -> bool {
        self.is_world_only()
    }

    fn freeze_labels(&mut self) {
        self.gathers_labels = false;
    }
}

impl<'a> Track<'a> {
    fn new<R: Read>(reader: &'a mut Reader<R>) -> Self {
        Self {
            sim: reader.start(),
            reader,
            events: Vec::new(),
            hits: Hits::new(),
            has_inputs: false,
            side: Side::default(),
        }
    }

    fn read(&mut self) -> Option<Tick> {
        let tick = self.reader.next()?.map_err(|error| self.side.error = Some(error)).ok()?;
        let first = self.side.ticks.as_ref().map_or(tick.number, |ticks| *ticks.start());
        self.side.ticks = Some(first..=tick.number);
        self.has_inputs |= !tick.inputs.is_empty();
        Some(tick)
    }

    fn play(&mut self) -> Option<Tick> {
        let tick = self.read()?;
        let found =
            check(&tick, self.reader.stored(), &mut self.sim, &mut self.events, &mut self.hits);
        self.side.mismatch = self.side.mismatch.take().or(found);
        Some(tick)
    }

    /// The state that its recorder had after the tick just played, if that can be known.
    fn state(&self, tick: &Tick) -> Option<&Sim> {
        self.reader
            .stored()
            .or_else(|| Some(&self.sim).filter(|sim| tick.checksum_of(sim) == tick.checksum))
    }

    fn finish(mut self) -> Side {
        while self.read().is_some() {}
        self.side
    }
}

/// Compares two replays, from readers that have given no tick yet, and reads both to the end.
/// They may be of different levels, and begin at different ticks. The readers are left with the
/// [labels](Reader::labels) of the tick at which they part.
pub fn diff<A: Read, B: Read>(left: &mut Reader<A>, right: &mut Reader<B>) -> Diff {
    let headers = header(left).into_iter().zip(header(right));
    let mut tracks = [Track::new(left), Track::new(right)];
    let start = tracks[0].sim.tick.max(tracks[1].sim.tick);
    let mut differences: Vec<Difference> = headers
        .filter_map(|((name, a), (_, b))| {
            Some(Difference::of(Part::Header, name, [a, b])?.at(start))
        })
        .collect();
    let parting = find_parting(&mut tracks);
    let tick = parting.first().map(Difference::tick);
    let mut sides = tracks.map(Track::finish);
    differences.extend(if tick.is_some() {
        parting
    } else {
        of_lengths(&sides).into_iter().collect()
    });
    if left.format().min(right.format()) > 1 {
        let named = |found: Difference| found.named(left.labels()).named(right.labels());
        differences = differences.into_iter().map(named).collect();
        sides.iter_mut().for_each(|side| side.mismatch = side.mismatch.take().map(named));
    }
    Diff { tick, differences, sides }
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
        let place = if tracks[0].reader.is_edited() { inputs } else { found.len() };
        found.splice(place..place, state.or(checksum));
        found.extend(game_difference(tracks, &ticks));
        if !found.is_empty() {
            tracks.iter_mut().for_each(|track| track.reader.freeze_labels());
            found.iter_mut().for_each(|difference| difference.tick = a.number);
            found.extend(seeks_state.then(|| later_state_difference(tracks)).flatten());
            return found;
        }
    }
    Vec::new()
}

fn of_records([left, right]: &[Track<'_>; 2], a: &Tick, b: &Tick) -> Vec<Difference> {
    let format = Format::of(left.sim.world.rules.min(right.sim.world.rules));
    let lists = [
        of_inputs([&a.inputs, &b.inputs]).filter(|_| left.has_inputs && right.has_inputs),
        of_lists(format, [&a.commands, &b.commands]),
        of_lists(format, [&a.rulings, &b.rulings]),
        of_lists(format, [&a.events, &b.events]),
        of_queries(format, [&a.queries, &b.queries]),
    ];
    lists.into_iter().flatten().collect()
}

/// What only one side reports is not compared.
fn game_difference(tracks: &[Track<'_>; 2], [a, b]: &[Tick; 2]) -> Option<Difference> {
    let unequal =
        |left: Option<u64>, right: Option<u64>| of_game_checksums([Some(left?), Some(right?)]);
    let field = || of_game_fields([tracks[0].reader.fields()?, tracks[1].reader.fields()?]);
    field()
        .or_else(|| unequal(a.fields_checksum, b.fields_checksum))
        .or_else(|| unequal(a.own_checksum, b.own_checksum))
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
