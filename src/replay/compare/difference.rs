//! Finding the first field in which two states, or two lists of a tick, differ.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use super::describe::{bits, briefly};
use super::value::{Describe, Value};
use crate::id::{TaskId, UnitId};
use crate::replay::RecordedQuery;
use crate::replay::delta::TaskChange;
use crate::sim::{Command, Decision, Event, Mark, Owner, Sim, TaskState};
use crate::words::words;
use crate::world::World;

words! {
    /// The part of a replay that a [`Difference`] is in.
    Part "part" {
        /// The rules or content version, or the kind of recording.
        Header = 0 "header",
        /// A command.
        Command = 1 "command",
        /// A handler's decision.
        Decision = 2 "decision",
        /// An event.
        Event = 3 "event",
        /// A one-off query, or its result.
        Query = 4 "query",
        /// A field of the state.
        State = 5 "state",
        /// The checksum of the state.
        Checksum = 6 "checksum",
        /// The checksum of the game's own state.
        GameChecksum = 7 "game_checksum",
        /// The tick at which the replay begins or ends.
        Length = 8 "length",
    }
}

/// One field that has two values. It prints as a sentence, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub(super) tick: u64,
    part: Part,
    unit: Option<UnitId>,
    task: Option<TaskId>,
    field: String,
    values: [String; 2],
}

impl Difference {
    /// The tick that the values are from.
    pub const fn tick(&self) -> u64 {
        self.tick
    }

    /// The part that it is in.
    pub const fn part(&self) -> Part {
        self.part
    }

    /// The unit that it is about, if any.
    pub const fn unit(&self) -> Option<UnitId> {
        self.unit
    }

    /// The task that it is about, if any.
    pub const fn task(&self) -> Option<TaskId> {
        self.task
    }

    /// The field, by the keys of a dump: such as `position`, or `events[2].time`.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The value in the first replay; from [`verify`](super::verify()), the recorded one.
    /// What is not there is `none`.
    pub fn left(&self) -> &str {
        &self.values[0]
    }

    /// The value in the second replay; from [`verify`](super::verify()), the one computed here.
    pub fn right(&self) -> &str {
        &self.values[1]
    }

    /// The first difference of two values that are called `name`. Its tick is yet to be set.
    pub(super) fn of(part: Part, name: &str, [left, right]: [Value; 2]) -> Option<Self> {
        let (path, values) = left.first_difference(&right)?;
        let field = format!("{name}{path}").trim_start_matches('.').into();
        Some(Self {
            tick: 0,
            part,
            unit: None,
            task: None,
            field,
            values: values.map(Value::to_string),
        })
    }

    pub(super) fn at(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    fn about(self, (task, unit): Subject) -> Self {
        Self { task, unit, ..self }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}", self.tick)?;
        self.task.map_or(Ok(()), |id| write!(f, ", task {id}"))?;
        self.unit.map_or(Ok(()), |id| write!(f, ", unit {id}"))?;
        write!(f, ", {}: {} against {}", self.field, self.left(), self.right())
    }
}

type Subject = (Option<TaskId>, Option<UnitId>);

/// An item of one of a tick's lists.
pub(super) trait Item: Describe + PartialEq {
    const PART: Part;
    const LIST: &str;

    fn subject(&self, other: Option<&Self>) -> Subject;

    fn compared(&self) -> Value {
        self.describe()
    }
}

impl Item for Command {
    const PART: Part = Part::Command;
    const LIST: &str = "commands";

    fn subject(&self, _: Option<&Self>) -> Subject {
        (self.task_id(), self.unit_id())
    }
}

impl Item for (TaskId, UnitId, Decision) {
    const PART: Part = Part::Decision;
    const LIST: &str = "decisions";

    fn subject(&self, _: Option<&Self>) -> Subject {
        (Some(self.0), Some(self.1))
    }
}

impl Item for Event {
    const PART: Part = Part::Event;
    const LIST: &str = "events";

    fn subject(&self, other: Option<&Self>) -> Subject {
        (self.task(), self.unit().or_else(|| other?.unit()))
    }
}

impl Item for RecordedQuery {
    const PART: Part = Part::Query;
    const LIST: &str = "queries";

    fn subject(&self, other: Option<&Self>) -> Subject {
        let Some(other) = other.filter(|other| other.query == self.query) else {
            return (None, None);
        };
        let same = self.hits.iter().zip(&other.hits).take_while(|(a, b)| a == b).count();
        (None, self.hits.get(same).or(other.hits.get(same)).map(|hit| hit.id))
    }

    fn compared(&self) -> Value {
        Self { name: None, phase: 0, ..self.clone() }.describe()
    }
}

pub(super) fn of_items<T: Item>(place: usize, items: [Option<&T>; 2]) -> Option<Difference> {
    let subject = match items {
        [left, right] if left == right => return None,
        [Some(item), other] | [other, Some(item)] => item.subject(other),
        [None, None] => return None,
    };
    let values = items.map(|item| item.map_or(Value::None, T::compared));
    Some(Difference::of(T::PART, &format!("{}[{place}]", T::LIST), values)?.about(subject))
}

pub(super) fn of_lists<T: Item>(left: &[T], right: &[T]) -> Option<Difference> {
    (0..left.len().max(right.len()))
        .find_map(|place| of_items(place, [left.get(place), right.get(place)]))
}

pub(super) fn of_checksums(checksums: [u64; 2]) -> Option<Difference> {
    Difference::of(Part::Checksum, "checksum", checksums.map(Value::hex))
}

/// The first difference: in the settings, then by unit, by task and by mark.
pub(super) fn of_states(sims: [&Sim; 2]) -> Option<Difference> {
    let worlds = sims.map(Sim::world);
    Difference::of(Part::State, "tolerance", worlds.map(|world| world.tolerance.describe()))
        .or_else(|| of_alliances(worlds))
        .or_else(|| of_units(worlds))
        .or_else(|| of_tasks(sims))
        .or_else(|| of_marks(sims))
}

fn of_alliances(worlds: [&World; 2]) -> Option<Difference> {
    let faction = worlds[0].allies.iter().zip(worlds[1].allies).position(|(a, b)| *a != b)?;
    let rows = worlds.map(|world| bits(world.allies[faction]));
    Difference::of(Part::State, &format!("allies[{faction}]"), rows)
}

fn of_units(worlds: [&World; 2]) -> Option<Difference> {
    let ids = worlds.iter().flat_map(|world| &world.store.hot).map(|hot| hot.id);
    let id = ids.filter(|&id| worlds[0].unit(id) != worlds[1].unit(id)).min()?;
    let difference = match worlds.map(|world| world.unit(id)) {
        [Some(left), Some(right)] => {
            Difference::of(Part::State, "", [left.describe(), right.describe()])
        }
        units => {
            Difference::of(Part::State, "unit", units.map(|unit| unit.map_or(Value::None, briefly)))
        }
    };
    Some(difference?.about((None, Some(id))))
}

fn of_tasks(sims: [&Sim; 2]) -> Option<Difference> {
    let ids = sims.iter().flat_map(|sim| &sim.tasks).map(TaskState::id);
    let differences = ids.filter(|&id| sims[0].task(id) != sims[1].task(id)).filter_map(|id| {
        let states = sims.map(|sim| sim.task(id));
        let in_both = states.iter().all(Option::is_some);
        // Of a task that only one side has, the progress says enough.
        let values = states.map(|state| {
            state.map(|own| TaskChange::new(state.filter(|_| !in_both), own)).describe()
        });
        Some(
            Difference::of(Part::State, if in_both { "" } else { "task" }, values)?
                .about((Some(id), None)),
        )
    });
    differences.min_by_key(Difference::task)
}

fn of_marks(sims: [&Sim; 2]) -> Option<Difference> {
    let lists = sims.map(|sim| &sim.memory.marks);
    let same = lists[0].iter().zip(lists[1]).take_while(|(a, b)| a == b).count();
    let marks = lists.map(|marks| marks.get(same));
    let key = marks.into_iter().flatten().map(Mark::key).min()?;
    let ticks =
        marks.map(|mark| mark.filter(|mark| mark.key() == key).map(|mark| mark.tick).describe());
    let (task, name) = match key.0 {
        Owner::Task(id) => (Some(id), "last_hit".into()),
        Owner::Group(group) => (None, format!("group[{group}].last_hit")),
    };
    Some(Difference::of(Part::State, &name, ticks)?.about((task, Some(key.1))))
}
