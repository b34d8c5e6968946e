//! Which keys each record has. Text is flat: a task has the keys of a query, and a query those of
//! a filter.
//!
//! The keys of the first binary layout are listed here, in its order, and never change. All later
//! ones come from the [tables](crate::fields).

use crate::fields::{Kind, Record};
use crate::sim::Task;
use crate::world::{Filter, Query, Rules, UnitChange};

const FIRST_UNIT: &[&str] = &[
    "radius",
    "shape",
    "position",
    "facing",
    "velocity",
    "faction",
    "tags",
    "alive",
    "invulnerable",
    "height",
    "user",
];

const FIRST_FILTER: &[&str] = &[
    "targets",
    "faction",
    "require_tags",
    "exclude_tags",
    "exclude",
    "include_dead",
    "include_invulnerable",
    "height",
];

const FIRST_QUERY: &[&str] = &[
    "shape",
    "sweep",
    "nearest",
    "caster",
    "space",
    "offset",
    "rotation",
    "target_radius",
    "order",
    "limit",
    "moving_targets",
    "skip_separating",
];

const FIRST_TASK: &[&str] = &[
    "user",
    "delay",
    "duration",
    "interval",
    "group",
    "max_hits",
    "aura",
    "swept",
    "velocity",
    "range",
    "blocked_by",
    "homing",
    "turn_rate",
    "target_only",
    "chain",
    "growth",
    "max_growth",
];

pub(super) static UNIT: Schema = Schema::of_unit("Unit", &[]);
pub(super) static SET: Schema = Schema::of_unit("Set", &["id"]);
pub(super) static FILTER: Schema = Schema::of_filter("Filter", Names::NONE);
pub(super) static QUERY: Schema = Schema::of_query("Query", Names::NONE);
pub(super) static TASK: Schema = Schema::of_task("Task", &[]);
pub(super) static START: Schema = Schema::of_task("Start", &["id"]);

/// Every word of any key. Some formats read a variant only if it is in such a list.
pub(super) static WORDS: Names = Names::NONE
    .with_words_of::<UnitChange>()
    .with_words_of::<Filter>()
    .with_words_of::<Query>()
    .with_words_of::<Task>();

/// A list that is put together at compile time, since serde wants `&'static [&'static str]`.
pub(super) struct Names {
    names: [&'static str; 128],
    len: usize,
}

impl Names {
    pub(super) const NONE: Self = Self { names: [""; 128], len: 0 };

    pub(super) fn as_slice(&self) -> &[&'static str] {
        &self.names[..self.len]
    }

    const fn with(mut self, mut names: &[&'static str]) -> Self {
        while let [name, rest @ ..] = names {
            (self.names[self.len], self.len, names) = (name, self.len + 1, rest);
        }
        self
    }

    pub(super) const fn with_words(mut self, mut words: &[(u8, &'static str)]) -> Self {
        while let [(_, word), rest @ ..] = words {
            (self, words) = (self.with(&[word]), rest);
        }
        self
    }

    const fn with_words_of<R: Record>(mut self) -> Self {
        let mut fields = R::FIELDS;
        while let [field, rest @ ..] = fields {
            if let Kind::Word(words) = field.kind {
                self = self.with_words(words);
            }
            fields = rest;
        }
        self
    }
}

pub(super) struct Schema {
    pub(super) label: &'static str,
    /// Those of the first layout, then the later ones.
    names: Names,
    first_len: usize,
    find: fn(&'static str) -> Option<Key>,
}

impl Schema {
    const fn new(label: &'static str, first: Names, find: fn(&'static str) -> Option<Key>) -> Self {
        Self { label, first_len: first.len, names: first, find }
    }

    const fn of_unit(label: &'static str, own: &[&'static str]) -> Self {
        let first = Names::NONE.with(own).with(FIRST_UNIT);
        Self::new(label, first, Key::of::<UnitChange>).with_later::<UnitChange>()
    }

    const fn of_filter(label: &'static str, own: Names) -> Self {
        Self::new(label, own.with(FIRST_FILTER), Key::of_task).with_later::<Filter>()
    }

    const fn of_query(label: &'static str, own: Names) -> Self {
        Self::of_filter(label, own.with(FIRST_QUERY)).with_later::<Query>()
    }

    const fn of_task(label: &'static str, own: &[&'static str]) -> Self {
        Self::of_query(label, Names::NONE.with(own).with(FIRST_TASK)).with_later::<Task>()
    }

    const fn with_later<R: Record>(mut self) -> Self {
        let mut fields = R::FIELDS;
        while let [field, rest @ ..] = fields {
            let is_within_nearest = matches!(field.key.as_bytes(), b"from");
            if field.since.get() > Rules::V1.get() && !is_within_nearest {
                self.names = self.names.with(&[field.key]);
            }
            fields = rest;
        }
        self
    }

    pub(super) fn names(&self) -> &[&'static str] {
        self.names.as_slice()
    }

    pub(super) fn first_names(&self) -> &[&'static str] {
        &self.names()[..self.first_len]
    }

    /// The key for one of its [names](Self::names).
    pub(super) fn key(&self, name: &'static str) -> Key {
        let optional = |form| Key { name, form, is_optional: true };
        match name {
            "id" => optional(Form::Value(Kind::Number)),
            "radius" => optional(Form::Value(Kind::Fx)),
            "shape" => optional(Form::Value(Kind::Body)),
            "sweep" => optional(Form::Value(Kind::Vec2)),
            "duration" => optional(Form::Duration),
            "nearest" => optional(Form::Nearest),
            _ => (self.find)(name).expect("every other key is a row of a table"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) form: Form,
    pub(super) is_optional: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Value(Kind),
    /// A number, or in text `"forever"`.
    Duration,
    Nearest,
}

impl Key {
    fn of<R: Record>(name: &'static str) -> Option<Self> {
        let field = R::FIELDS.iter().find(|field| field.key == name)?;
        Some(Self { name, form: Form::Value(field.kind), is_optional: field.is_optional })
    }

    fn of_task(name: &'static str) -> Option<Self> {
        Self::of::<Task>(name)
            .or_else(|| Self::of::<Query>(name))
            .or_else(|| Self::of::<Filter>(name))
    }
}
