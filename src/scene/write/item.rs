//! Keys and values on their way out, and their two spellings.

use std::fmt::{self, Display, Formatter, Write};
use std::prelude::rust_2024::*;
use std::vec;

use crate::scene::error::is_unprintable;
use crate::{Angle, Faction, Fx, UnitId, Vec2};

/// Above this, a tool that reads numbers as floats would change a whole number.
const FLOAT_EXACT: u64 = 1 << 53;
/// Nor does a float keep more digits than these.
const FLOAT_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Syntax {
    Toml,
    Json,
}

pub(super) enum Item {
    Bool(bool),
    Whole(u64),
    Fixed(Fx),
    Text(String),
    List(Vec<Item>),
    Table(Fields),
}

macro_rules! item_from {
    ($($value:ident: $type:ty => $item:expr;)*) => {
        $(impl From<$type> for Item {
            fn from($value: $type) -> Self {
                $item
            }
        })*
    };
}

item_from! {
    value: bool => Self::Bool(value);
    value: u64 => Self::Whole(value);
    value: u32 => Self::Whole(value.into());
    value: UnitId => Self::Whole(value.get());
    value: Faction => Self::Whole(value.get().into());
    value: Fx => Self::Fixed(value);
    value: Angle => Self::Fixed(value.degrees());
    value: Vec2 => (value.x, value.y).into();
    value: &str => Self::Text(value.into());
    value: String => Self::Text(value);
    value: Fields => Self::Table(value);
}

impl<A: Into<Item>, B: Into<Item>> From<(A, B)> for Item {
    fn from((a, b): (A, B)) -> Self {
        Self::List(vec![a.into(), b.into()])
    }
}

impl<T: Into<Item>> FromIterator<T> for Item {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self::List(entries.into_iter().map(Into::into).collect())
    }
}

#[derive(Default)]
pub(super) struct Fields(pub(super) Vec<(&'static str, Item)>);

impl Fields {
    pub(super) fn with(mut self, key: &'static str, value: impl Into<Item>) -> Self {
        self.0.push((key, value.into()));
        self
    }

    pub(super) fn maybe(self, key: &'static str, value: Option<impl Into<Item>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Leaves out a value that is the default.
    pub(super) fn unless<T: Into<Item> + PartialEq>(
        self,
        key: &'static str,
        value: T,
        default: T,
    ) -> Self {
        self.maybe(key, (value != default).then_some(value))
    }

    /// Leaves out an empty list.
    pub(super) fn list(self, key: &'static str, list: Item) -> Self {
        let is_empty = matches!(&list, Item::List(entries) if entries.is_empty());
        self.maybe(key, (!is_empty).then_some(list))
    }
}

/// An item on one line.
pub(super) struct Spelled<'a>(pub(super) &'a Item, pub(super) Syntax);

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(item, syntax) = *self;
        match item {
            Item::Bool(value) => value.fmt(f),
            Item::Whole(value) => number(f, value, *value > FLOAT_EXACT),
            Item::Fixed(value) => {
                let text = value.to_string();
                number(f, &text, text.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS)
            }
            Item::Text(text) => string(f, text),
            Item::List(entries) => {
                f.write_char('[')?;
                for (index, entry) in entries.iter().enumerate() {
                    write!(f, "{}{}", if index == 0 { "" } else { ", " }, Spelled(entry, syntax))?;
                }
                f.write_char(']')
            }
            Item::Table(fields) => table(f, fields, syntax),
        }
    }
}

fn number(f: &mut Formatter<'_>, value: impl Display, quoted: bool) -> fmt::Result {
    if quoted { write!(f, "\"{value}\"") } else { write!(f, "{value}") }
}

/// With the escapes that TOML and JSON share.
fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            _ if is_unprintable(c) => write!(f, "\\u{:04x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

fn table(f: &mut Formatter<'_>, fields: &Fields, syntax: Syntax) -> fmt::Result {
    f.write_char('{')?;
    for (index, (key, value)) in fields.0.iter().enumerate() {
        let value = Spelled(value, syntax);
        match (syntax, index) {
            (Syntax::Toml, 0) => write!(f, " {key} = {value}")?,
            (Syntax::Toml, _) => write!(f, ", {key} = {value}")?,
            (Syntax::Json, 0) => write!(f, "\"{key}\": {value}")?,
            (Syntax::Json, _) => write!(f, ", \"{key}\": {value}")?,
        }
    }
    f.write_str(if syntax == Syntax::Toml { " }" } else { "}" })
}
