//! One field that has two values.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use super::value::Value;
use crate::game::Printable;
use crate::id::{TaskId, UnitId};
use crate::replay::{Labels, RecordedQuery};
use crate::words::words;

words! {
    /// The part of a replay that a [`Difference`] is in.
    Part "part" {
        /// The rules or content version, the kind of recording, or the game's header.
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
        /// A player's input.
        Input = 9 "input",
        /// One of the [game's fields](crate::GameFields).
        GameField = 10 "game_field",
    }
}

/// One field that has two values. It prints as a sentence, whose wording may change:
/// `tick 120, creep 480, hp: 61 against 60`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub(super) tick: u64,
    part: Part,
    subject: Subject,
    query: Option<AboutQuery>,
    unit_name: Option<String>,
    task_name: Option<String>,
    field: String,
    values: [String; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct AboutQuery {
    place: usize,
    name: Option<String>,
    caster: Option<UnitId>,
    caster_name: Option<String>,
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
        self.subject.1
    }

    /// The task that it is about, if any.
    pub const fn task(&self) -> Option<TaskId> {
        self.subject.0
    }

    /// The label of its unit.
    pub fn unit_name(&self) -> Option<&str> {
        self.unit_name.as_deref()
    }

    /// The label of its task.
    pub fn task_name(&self) -> Option<&str> {
        self.task_name.as_deref()
    }

    /// The name of the query that it is about, if that has one.
    pub fn query(&self) -> Option<&str> {
        self.query.as_ref()?.name.as_deref()
    }

    /// That query's place in its tick: in the first replay, unless only the second has it.
    pub fn query_place(&self) -> Option<usize> {
        self.query.as_ref().map(|query| query.place)
    }

    /// The field, by the keys of a dump or the game's own name: such as `position`, `event.time`
    /// or `hp`.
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
        Some(Self::new(part, field, values.map(Value::to_string)))
    }

    pub(super) const fn new(part: Part, field: String, values: [String; 2]) -> Self {
        let (subject, query, unit_name, task_name) = ((None, None), None, None, None);
        Self { tick: 0, part, subject, query, unit_name, task_name, field, values }
    }

    pub(crate) fn at(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    pub(super) fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    pub(super) fn in_query(self, place: usize, query: &RecordedQuery) -> Self {
        let (name, caster) = (query.name().map(String::from), query.query.caster);
        Self { query: Some(AboutQuery { place, name, caster, caster_name: None }), ..self }
    }

    /// Takes the names that it still lacks.
    pub(crate) fn named(mut self, labels: &Labels) -> Self {
        let of_unit = |id: Option<UnitId>| labels.unit(id?).map(String::from);
        self.unit_name = self.unit_name.or_else(|| of_unit(self.subject.1));
        self.task_name = self.task_name.or_else(|| labels.task(self.subject.0?).map(String::from));
        if let Some(query) = &mut self.query {
            query.caster_name = query.caster_name.take().or_else(|| of_unit(query.caster));
        }
        self
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}", self.tick)?;
        let unit = |f: &mut fmt::Formatter<'_>, id: UnitId, name: Option<&str>| {
            write!(f, "{} {id}", Printable(name.unwrap_or("unit")))
        };
        if let Some(query) = &self.query {
            match &query.name {
                Some(name) => write!(f, ", query {}", Printable(name))?,
                None => write!(f, ", query-{}", query.place + 1)?,
            }
            if let Some(caster) = query.caster {
                f.write_str(" of ")?;
                unit(f, caster, query.caster_name.as_deref())?;
            }
        }
        match (self.task(), self.task_name()) {
            (Some(id), Some(name)) => write!(f, ", task {} ({id})", Printable(name))?,
            (Some(id), None) => write!(f, ", task {id}")?,
            (None, _) => {}
        }
        if let Some(id) = self.unit() {
            f.write_str(", ")?;
            unit(f, id, self.unit_name())?;
        }
        write!(f, ", {}: {} against {}", Printable(&self.field), self.left(), self.right())
    }
}

pub(super) type Subject = (Option<TaskId>, Option<UnitId>);
