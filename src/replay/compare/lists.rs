//! The first difference in two lists of a tick. Items are matched by whom they are about, so one
//! that is gained or lost does not put the blame on those after it.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::difference::Subject;
use super::value::{Describe, Value};
use super::{Difference, Part};
use crate::replay::RecordedQuery;
use crate::replay::rulings::Ruling;
use crate::replay::tick::RecordedHit;
use crate::replay::wire::Format;
use crate::sim::{Command, Event};

/// An item's place in each list.
type Places = [Option<usize>; 2];

/// An item of one of a tick's lists.
pub(super) trait Item: Describe + PartialEq {
    const PART: Part;
    /// The key of its list in a dump.
    const LIST: &str;

    fn subject(&self, other: Option<&Self>) -> Subject;

    /// Two items with the same key are two versions of one.
    fn key(&self) -> impl Ord {
        self.subject(None)
    }

    fn compared(&self) -> Value {
        self.describe()
    }

    fn is_same(&self, other: &Self) -> bool {
        self == other || self.compared() == other.compared()
    }
}

impl Item for Command {
    const PART: Part = Part::Command;
    const LIST: &str = "commands";

    fn subject(&self, _: Option<&Self>) -> Subject {
        (self.task_id(), self.unit_id())
    }
}

impl Item for Ruling {
    const PART: Part = Part::Decision;
    const LIST: &str = "decisions";

    fn subject(&self, _: Option<&Self>) -> Subject {
        (Some(self.task), Some(self.unit))
    }
}

impl Item for Event {
    const PART: Part = Part::Event;
    const LIST: &str = "events";

    fn subject(&self, other: Option<&Self>) -> Subject {
        (self.task(), self.unit().or_else(|| other?.unit()))
    }

    fn key(&self) -> impl Ord {
        (self.kind(), self.task(), self.unit().filter(|_| !matches!(self, Self::End { .. })))
    }
}

impl Item for RecordedHit {
    const PART: Part = Part::Query;
    const LIST: &str = "hits";

    fn subject(&self, _: Option<&Self>) -> Subject {
        (None, Some(self.id))
    }
}

impl Item for RecordedQuery {
    const PART: Part = Part::Query;
    const LIST: &str = "queries";

    fn subject(&self, other: Option<&Self>) -> Subject {
        let other = other.filter(|other| other.query == self.query);
        (None, other.and_then(|other| of_hits(self, other)?.unit()))
    }

    fn key(&self) -> impl Ord {
        (self.query.caster, self.name())
    }

    fn compared(&self) -> Value {
        Self { name: None, phase: 0, ..self.clone() }.describe()
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.query, self.is_refused, &self.hits) == (&other.query, other.is_refused, &other.hits)
            || self.compared() == other.compared()
    }
}

/// Format 1 names an item by its place, as `commands[3]`. Format 2 leaves that to its subject.
fn name_of<T: Item>(format: Format, place: usize) -> String {
    match (format, T::LIST) {
        (Format::One, list) => format!("{list}[{place}]"),
        (Format::Two, "hits") => "hit".into(),
        (Format::Two, _) => T::PART.as_str().into(),
    }
}

fn of_items<T: Item>(format: Format, place: usize, items: [Option<&T>; 2]) -> Option<Difference> {
    let subject = match items {
        [Some(item), other] | [other, Some(item)] => item.subject(other),
        [None, None] => return None,
    };
    let values = items.map(|item| item.map_or(Value::None, T::compared));
    Some(Difference::of(T::PART, &name_of::<T>(format, place), values)?.about(subject))
}

pub(super) fn of_lists<T: Item>(format: Format, lists: [&[T]; 2]) -> Option<Difference> {
    of_places(format, lists, first_mismatch(lists)?)
}

fn of_places<T: Item>(format: Format, lists: [&[T]; 2], places: Places) -> Option<Difference> {
    let items = [0, 1].map(|side| places[side].map(|place| &lists[side][place]));
    let place = places[0].or(places[1])?;
    of_items(format, place, items).or_else(|| {
        let values = places.map(|place| place.map(|place| place as u64).describe());
        let name = name_of::<T>(format, place) + ".place";
        Some(Difference::of(T::PART, &name, values)?.about(items[0]?.subject(None)))
    })
}

fn of_hits(left: &RecordedQuery, right: &RecordedQuery) -> Option<Difference> {
    of_lists(Format::Two, [&left.hits, &right.hits])
}

pub(super) fn of_queries(format: Format, lists: [&[RecordedQuery]; 2]) -> Option<Difference> {
    let places = first_mismatch(lists)?;
    let queries = [0, 1].map(|side| places[side].map(|place| &lists[side][place]));
    let place = places[0].or(places[1])?;
    of_query(format, place, queries)
        .or_else(|| Some(of_places(format, lists, places)?.in_query(place, queries[0]?)))
}

pub(super) fn of_query(
    format: Format,
    place: usize,
    queries: [Option<&RecordedQuery>; 2],
) -> Option<Difference> {
    let difference = match (format, queries) {
        (Format::Two, [Some(left), Some(right)]) => (left.query == right.query)
            .then(|| of_hits(left, right))
            .flatten()
            .or_else(|| Difference::of(Part::Query, "", [left.compared(), right.compared()])),
        _ => of_items(format, place, queries),
    }?;
    Some(difference.in_query(place, queries[0].or(queries[1])?))
}

/// The first item that has no equal in the other list, with its other version if it has one.
/// If each has its equal, the first that is at another place.
fn first_mismatch<T: Item>(lists: [&[T]; 2]) -> Option<Places> {
    let same = lists[0].iter().zip(lists[1]).take_while(|(a, b)| a.is_same(b)).count();
    let rest = lists.map(|list| (same..list.len()).collect());
    let (equal, unequal) = pair_up(lists, rest, |item| item.compared().to_string());
    let (versions, [lost, gained]) = pair_up(lists, unequal, T::key);
    let firsts = [
        versions.first().copied(),
        lost.first().map(|&place| [Some(place), None]),
        gained.first().map(|&place| [None, Some(place)]),
    ];
    let first = firsts.into_iter().flatten().min_by_key(|own| own.iter().flatten().min().copied());
    first.or(equal.first().copied())
}

/// Pairs the items at these places that have the same key, in order, and gives those left over.
fn pair_up<'a, T, K: Ord>(
    lists: [&'a [T]; 2],
    [left, right]: [Vec<usize>; 2],
    key: impl Fn(&'a T) -> K,
) -> (Vec<Places>, [Vec<usize>; 2]) {
    let mut waiting = BTreeMap::<K, VecDeque<usize>>::new();
    for place in right {
        waiting.entry(key(&lists[1][place])).or_default().push_back(place);
    }
    let (mut pairs, mut lost) = (Vec::new(), Vec::new());
    for place in left {
        match waiting.get_mut(&key(&lists[0][place])).and_then(VecDeque::pop_front) {
            Some(other) => pairs.push([Some(place), Some(other)]),
            None => lost.push(place),
        }
    }
    let mut gained: Vec<usize> = waiting.into_values().flatten().collect();
    gained.sort_unstable();
    (pairs, [lost, gained])
}

/// By player.
pub(super) fn of_inputs(inputs: [&[(u32, Vec<u8>)]; 2]) -> Option<Difference> {
    let same = inputs[0].iter().zip(inputs[1]).take_while(|(a, b)| a == b).count();
    let firsts = inputs.map(|inputs| inputs.get(same));
    let player = firsts.into_iter().flatten().map(|input| input.0).min()?;
    let values = firsts.map(|input| {
        input.filter(|input| input.0 == player).map_or(Value::None, |input| Value::bytes(&input.1))
    });
    Difference::of(Part::Input, &format!("input of player {player}"), values)
}
