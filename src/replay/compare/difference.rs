//! One field that has two values.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use super::value::Value;
use crate::accessors::getters;
use crate::id::{TaskId, UnitId};
use crate::printable::printable;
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

getters! {
    /// One field that has two values. It prints as a sentence, whose wording may change:
    /// `tick 120, creep 480, hp: 61 against 60`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Difference {
        /// The tick that the values are from.
        tick: u64,
        /// The part that it is in.
        part: Part,
        /// The unit that it is about, if any.
        unit: Option<UnitId>,
        /// The task that it is about, if any.
        task: Option<TaskId>,
        /// The label of its unit.
        unit_name: Option<String> as Option<&str> = as_deref,
        /// The label of its task.
        task_name: Option<String> as Option<&str> = as_deref,
        /// The name of the query that it is about, if that has one.
        query: Option<String> as Option<&str> = as_deref,
        /// That query's place in its tick: in the first replay, unless only the second has it.
        query_place: Option<usize>,
        /// The field, by the keys of a dump or the game's own name: such as `position`,
        /// `event.time` or `hp`.
        field: String as &str,
        /// The value in the first replay; from [`verify`](super::verify()), the recorded one.
        /// What is not there is `none`.
        left: String as &str,
        /// The value in the second replay; from [`verify`](super::verify()), the one computed here.
        right: String as &str,
    }
    private {
        /// That of its query, with its label.
        pub(in crate::replay) caster: Option<(UnitId, Option<String>)>,
    }
}

impl Difference {
    /// The first difference of two values that are called `name`. Its tick is yet to be set.
    pub(super) fn of(part: Part, name: &str, [left, right]: [Value; 2]) -> Option<Self> {
        let (path, values) = left.first_difference(&right)?;
        let field = format!("{name}{path}").trim_start_matches('.').into();
        Some(Self::new(part, field, values.map(Value::to_string)))
    }

    pub(super) fn new(part: Part, field: String, [left, right]: [String; 2]) -> Self {
        let (tick, unit, task, unit_name, task_name, query, query_place, caster) =
            Default::default();
        Self {
            tick,
            part,
            unit,
            task,
            unit_name,
            task_name,
            query,
            query_place,
            field,
            left,
            right,
            caster,
        }
    }

    pub(crate) fn at(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    pub(super) fn about(self, (task, unit): Subject) -> Self {
        Self { task, unit, ..self }
    }

    pub(super) fn in_query(self, place: usize, query: &RecordedQuery) -> Self {
        let (name, caster) = (query.name().map(String::from), query.query.caster.zip(Some(None)));
        Self { query: name, query_place: Some(place), caster, ..self }
    }

    /// Takes the names that it still lacks.
    pub(crate) fn named(mut self, labels: &Labels) -> Self {
        let of_unit = |id: Option<UnitId>| labels.unit(id?).map(String::from);
        self.unit_name = self.unit_name.or_else(|| of_unit(self.unit));
        self.task_name = self.task_name.or_else(|| labels.task(self.task?).map(String::from));
        self.caster = self.caster.map(|(id, name)| (id, name.or_else(|| of_unit(Some(id)))));
        self
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}", self.tick)?;
        let unit = |id: UnitId, name: &Option<String>| {
            format!("{} {id}", printable(name.as_deref().unwrap_or("unit")))
        };
        match (&self.query, self.query_place) {
            (Some(name), _) => write!(f, ", query {}", printable(name))?,
            (None, Some(place)) => write!(f, ", query-{}", place + 1)?,
            (None, None) => {}
        }
        if let Some((id, name)) = &self.caster {
            write!(f, " of {}", unit(*id, name))?;
        }
        match (self.task(), self.task_name()) {
            (Some(id), Some(name)) => write!(f, ", task {} ({id})", printable(name))?,
            (Some(id), None) => write!(f, ", task {id}")?,
            (None, _) => {}
        }
        if let Some(id) = self.unit() {
            write!(f, ", {}", unit(id, &self.unit_name))?;
        }
        write!(f, ", {}: {} against {}", printable(&self.field), self.left(), self.right())
    }
}

pub(super) type Subject = (Option<TaskId>, Option<UnitId>);
