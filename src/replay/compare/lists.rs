//! The first difference in two lists of a tick. Items are matched by whom they are about, so one
//! that is gained or lost does not put the blame on those after it.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::difference::Subject;
use super::value::{Describe, Value};
use super::{Difference, Part};
use crate::replay::RecordedQuery;
use crate::replay::decisions::RecordedDecision;
use crate::replay::sorted::join;
use crate::replay::tick::RecordedHit;
use crate::sim::{Command, Event};

/// How many items, from the first that differs, are searched for their equals. Each is spelled out.
const WINDOW: usize = 1 << 16;

/// An item's place in each list.
type Places = [Option<usize>; 2];

/// An item of one of a tick's lists.
pub(super) trait Item: Describe + PartialEq {
    const PART: Part;
    /// What a difference calls it.
    const NAME: &str = Self::PART.as_str();

    fn subject(&self) -> Subject;

    /// Two items with the same key are two versions of one.
    fn key(&self) -> impl Ord {
        self.subject()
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

    fn subject(&self) -> Subject {
        (self.task_id(), self.unit_id())
    }
}

impl Item for RecordedDecision {
    const PART: Part = Part::Decision;

    fn subject(&self) -> Subject {
        (Some(self.task), Some(self.unit))
    }
}

impl Item for Event {
    const PART: Part = Part::Event;

    fn subject(&self) -> Subject {
        (self.task(), self.unit())
    }

    fn key(&self) -> impl Ord {
        (self.kind(), self.task(), self.unit().filter(|_| !matches!(self, Self::End { .. })))
    }
}

impl Item for RecordedHit {
    const PART: Part = Part::Query;
    const NAME: &str = "hit";

    fn subject(&self) -> Subject {
        (None, Some(self.id))
    }
}

impl Item for RecordedQuery {
    const PART: Part = Part::Query;

    fn subject(&self) -> Subject {
        (None, None)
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

pub(super) fn of_lists<T: Item>(lists: [&[T]; 2]) -> Option<Difference> {
    of_places(lists, first_mismatch(lists)?, T::NAME)
}

/// How the items at these places differ, under this name; or else how the places do.
fn of_places<T: Item>(lists: [&[T]; 2], places: Places, name: &str) -> Option<Difference> {
    let items = [0, 1].map(|side| places[side].map(|place| &lists[side][place]));
    let found =
        Difference::of(T::PART, name, items.map(|own| own.map_or(Value::None, T::compared)))
            .or_else(|| {
                Difference::of(
                    T::PART,
                    &format!("{}.place", T::NAME),
                    places.map(|own| own.describe()),
                )
            });
    let [left, right] = items.map(|item| item.map_or((None, None), T::subject));
    Some(found?.about((left.0.or(right.0), left.1.or(right.1))))
}

/// `first_place` is that of the first in each list, among the queries of its tick.
pub(super) fn of_queries(lists: [&[RecordedQuery]; 2], first_place: usize) -> Option<Difference> {
    let places = first_mismatch(lists)?;
    let [left, right] = [0, 1].map(|side| places[side].map(|place| &lists[side][place]));
    let found = match left.zip(right) {
        Some((left, right)) => (left.query == right.query)
            .then(|| of_lists([&left.hits, &right.hits]))
            .flatten()
            .or_else(|| of_places(lists, places, "")),
        None => of_places(lists, places, RecordedQuery::NAME),
    };
    Some(found?.in_query(first_place + places[0].or(places[1])?, left.or(right)?))
}

/// The first item that has no equal in the other list, with its other version if it has one.
/// If each has its equal, the first that is at another place.
fn first_mismatch<T: Item>(lists: [&[T]; 2]) -> Option<Places> {
    let same = lists[0].iter().zip(lists[1]).take_while(|(a, b)| a.is_same(b)).count();
    let rest = lists.map(|list| (same..list.len()).take(WINDOW).collect());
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
    let [left, right] = inputs.map(|all| all.iter().map(|(player, bytes)| (player, &bytes[..])));
    let (player, a, b) = join(left, right).find(|(_, a, b)| a != b)?;
    let values = [a, b].map(|bytes| bytes.map_or(Value::None, Value::bytes));
    Difference::of(Part::Input, &format!("input of player {player}"), values)
}
