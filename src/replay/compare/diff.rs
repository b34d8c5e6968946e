//! Where two replays part.

use alloc::vec::Vec;
use core::ops::RangeInclusive;
use std::io::Read;

use super::lists::{of_inputs, of_lists, of_queries};
use super::states::{of_checksums, of_game_checksums, of_game_fields, of_states};
use super::value::{Describe, Value};
use super::verify::Verifier;
use crate::accessors::getters;
use crate::replay::{Difference, Part, Reader, Tick, Verification};

getters! {
    /// What [`diff`] found.
    #[derive(Clone, Debug)]
    #[must_use]
    pub struct Diff {
        /// The first tick that both have and that differs.
        tick: Option<u64>,
        /// The first difference in each [`Part`] of that tick, inputs before results, after any in
        /// the headers. If no tick differs, they are those of the headers and of the length.
        ///
        /// The difference in the state is from the first tick at which both states are known, by
        /// being stored or by being computed here with the recorded checksum. With keyframes that
        /// may be a later tick, and with checksums alone there may be none.
        differences: Vec<Difference> as &[Difference],
        /// What [`verify`](super::verify()) would say of the first replay, but that it is simulated
        /// only as far as the comparison needs, which includes [`tick`](Self::tick).
        left: Verification as &Verification,
        /// The same for the second replay.
        right: Verification as &Verification,
    }
}

impl Diff {
    /// Whether both replays are whole, and agree from their first tick to their last.
    pub fn is_same(&self) -> bool {
        self.differences.is_empty() && are_whole([&self.left, &self.right])
    }

    /// Whether both are whole, and agree in their headers and in all the ticks that both have, of
    /// which there is at least one. One may have joined late, or left early.
    pub fn agrees(&self) -> bool {
        self.differences.iter().all(|difference| difference.part() == Part::Length)
            && are_whole([&self.left, &self.right])
            && self.common_ticks().is_some()
    }

    /// The ticks that could be read from both.
    pub fn common_ticks(&self) -> Option<RangeInclusive<u64>> {
        let (a, b) = (self.left().ticks()?, self.right().ticks()?);
        Some(*a.start().max(b.start())..=*a.end().min(b.end())).filter(|ticks| !ticks.is_empty())
    }
}

fn are_whole(sides: [&Verification; 2]) -> bool {
    sides.iter().all(|side| side.error.is_none())
}

/// A replay that is being read, and played beside its record.
type Side<'a> = Verifier<&'a mut Reader<dyn Read + 'a>>;

/// Compares two replays, from readers that have given no tick yet, and reads both to the end.
/// They may be of different levels, and begin at different ticks. The readers are left with the
/// [labels](Reader::labels) of the tick at which they part. Each keeps to
/// [its budget](Reader::with_budget).
pub fn diff<A: Read, B: Read>(left: &mut Reader<A>, right: &mut Reader<B>) -> Diff {
    let headers = header(left).into_iter().zip(header(right));
    let mut sides = [Side::new(left), Side::new(right)];
    let start = sides[0].sim.tick.max(sides[1].sim.tick);
    let mut differences: Vec<Difference> = headers
        .filter_map(|((name, a), (_, b))| {
            Some(Difference::of(Part::Header, name, [a, b])?.at(start))
        })
        .collect();
    let parting = find_parting(&mut sides);
    let (tick, [a, b]) = (parting.first().map(Difference::tick), sides.map(Side::finish));
    differences.extend(parting.into_iter().chain(of_lengths([&a, &b]).filter(|_| tick.is_none())));
    let named = |found: Difference| found.named(left.labels()).named(right.labels());
    Diff { tick, differences: differences.into_iter().map(named).collect(), left: a, right: b }
}

fn header<R: Read>(reader: &Reader<R>) -> [(&'static str, Value); 4] {
    [
        ("rules", reader.rules().get().describe()),
        ("content", reader.content().describe()),
        ("world_only", reader.is_world_only().describe()),
        ("game_header", Value::bytes(reader.game_header())),
    ]
}

/// The next tick that both have. `has_inputs` tells whether each has held any: a spectator's
/// replay may not.
fn next_pair(sides: &mut [Side<'_>; 2], has_inputs: &mut [bool; 2]) -> Option<[Tick; 2]> {
    let mut play = |side: usize| {
        let tick = sides[side].play()?;
        sides[side].found.accept(&tick);
        has_inputs[side] |= !tick.inputs.is_empty();
        Some(tick)
    };
    let (mut a, mut b) = (play(0)?, play(1)?);
    while a.number != b.number {
        if a.number < b.number { a = play(0)? } else { b = play(1)? }
    }
    Some([a, b])
}

fn find_parting(sides: &mut [Side<'_>; 2]) -> Vec<Difference> {
    let mut has_inputs = [false; 2];
    while let Some(ticks) = next_pair(sides, &mut has_inputs) {
        let [a, b] = &ticks;
        // A late joiner has the state of its first tick, but not the step that led there.
        let mut found =
            if a.is_first == b.is_first { of_records(a, b, has_inputs) } else { Vec::new() };
        let checksum = of_checksums([a.checksum, b.checksum]);
        let state = checksum.as_ref().and_then(|_| state_difference(sides, &ticks));
        let seeks_state = checksum.is_some() && state.is_none();
        // In a replay of a world alone the state is the game's input, and so comes first.
        let inputs = found.iter().take_while(|found| found.part() == Part::Input).count();
        let place = if sides[0].reader.is_world_only() { inputs } else { found.len() };
        found.splice(place..place, state.or(checksum));
        found.extend(game_difference(sides, &ticks));
        if !found.is_empty() {
            sides.iter_mut().for_each(|side| side.reader.gathers_labels = false);
            found.iter_mut().for_each(|difference| difference.tick = a.number);
            let mut later = core::iter::from_fn(|| {
                next_pair(sides, &mut has_inputs).map(|ticks| state_difference(sides, &ticks))
            });
            found.extend(seeks_state.then(|| later.find_map(|found| found)).flatten());
            return found;
        }
    }
    Vec::new()
}

fn of_records(a: &Tick, b: &Tick, has_inputs: [bool; 2]) -> Vec<Difference> {
    let lists = [
        of_inputs([&a.inputs, &b.inputs]).filter(|_| has_inputs == [true; 2]),
        of_lists([&a.commands, &b.commands]),
        of_lists([&a.decisions, &b.decisions]),
        of_lists([&a.events, &b.events]),
        of_queries([&a.queries, &b.queries], 0),
    ];
    lists.into_iter().flatten().collect()
}

/// What only one side reports is not compared.
fn game_difference(sides: &[Side<'_>; 2], [a, b]: &[Tick; 2]) -> Option<Difference> {
    let unequal = |left: u64, right: u64| of_game_checksums([Some(left), Some(right)]);
    let of_fields = || {
        let (left, right) = (a.fields_checksum?, b.fields_checksum?);
        let is_same = match sides.each_ref().map(|side| side.reader.game_fields()) {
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

/// Between the states that the recorders had after these ticks, if those can be known.
fn state_difference(sides: &[Side<'_>; 2], ticks: &[Tick; 2]) -> Option<Difference> {
    let [left, right] = [0, 1].map(|side| {
        let (Side { reader, sim, .. }, tick) = (&sides[side], &ticks[side]);
        reader.stored_state().or_else(|| (tick.checksum_of(sim) == tick.checksum).then_some(sim))
    });
    Some(of_states([left?, right?])?.at(ticks[0].number))
}

/// A replay that cannot be read to its end has no length to compare.
fn of_lengths(sides: [&Verification; 2]) -> Option<Difference> {
    let (a, b) = (sides[0].ticks()?, sides[1].ticks()?);
    let of = |name, [a, b]: [&u64; 2]| {
        Some(Difference::of(Part::Length, name, [a.describe(), b.describe()])?.at(*a.min(b)))
    };
    of("first_tick", [a.start(), b.start()])
        .or(of("last_tick", [a.end(), b.end()]).filter(|_| are_whole(sides)))
}
