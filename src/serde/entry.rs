//! The value of one key of a record.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::{DeserializeSeed, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::height::GivenHeight;
use super::keys::{Keys, Style};
use super::schema::{Form, Key, QUERY, WORDS};
use super::tags::TagList;
use super::words::{Duration, WordOf};
use crate::fields::{Kind, Value};
use crate::id::UnitId;
use crate::math::Fx;
use crate::world::RangeFrom;

const UNSUPPORTED: &str = "a record's parts are spelled as keys, not as values";

#[derive(Clone)]
pub(super) enum Entry {
    Value(Value),
    /// Tags that have yet to be looked up.
    Names(Vec<String>),
    Nearest(Nearest),
    Query(Keys),
}

/// It lacks a range only to carry what another kind of query was wrongly given.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nearest {
    pub(super) range: Option<Fx>,
    pub(super) min_range: Option<Fx>,
    #[serde(default, skip_serializing_if = "is_origin")]
    pub(super) from: RangeFrom,
}

fn is_origin(from: &RangeFrom) -> bool {
    *from == RangeFrom::Origin
}

/// A [`Nearest`] in the first binary layout.
#[derive(Deserialize)]
#[serde(rename = "Nearest", deny_unknown_fields)]
struct FirstNearest {
    range: Option<Fx>,
    min_range: Option<Fx>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chain {
    jumps: u32,
    range: Fx,
}

/// Reads and writes the entry of a key.
#[derive(Clone, Copy)]
pub(super) struct EntryOf(pub(super) Key, pub(super) Style);

pub(super) struct Written<'a>(pub(super) EntryOf, pub(super) &'a Entry);

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(EntryOf(key, style), entry) = *self;
        match (entry, style) {
            (Entry::Value(value), _) => write_value(key, value, out),
            (Entry::Names(names), _) => names.serialize(out),
            (Entry::Nearest(nearest), Style::Struct) => nearest.serialize(out),
            (Entry::Nearest(Nearest { range, min_range, from }), Style::Map) => {
                (range, min_range, from).serialize(out)
            }
            (Entry::Query(keys), _) => keys.write(style, out),
        }
    }
}

fn write_value<S: Serializer>(key: Key, value: &Value, out: S) -> Result<S::Ok, S::Error> {
    match (value, key.form) {
        (&Value::Number(ticks), Form::Duration) => Duration(ticks).serialize(out),
        (&Value::Height(height), _) if key.is_optional => GivenHeight(height).serialize(out),
        (&Value::Word(code), Form::Value(Kind::Word(words))) => {
            WordOf { name: key.name, words, variants: WORDS.as_slice() }.write(code, out)
        }
        (&Value::Chain((jumps, range)), _) => Chain { jumps, range }.serialize(out),
        (Value::Flag(value), _) => value.serialize(out),
        (Value::Count(value), _) => value.serialize(out),
        (Value::Number(value), _) => value.serialize(out),
        (Value::Fx(value), _) => value.serialize(out),
        (Value::Angle(value), _) => value.serialize(out),
        (Value::Vec2(value), _) => value.serialize(out),
        (Value::Unit(value), _) => value.serialize(out),
        (Value::Units(ids), _) => ids.as_deref().unwrap_or_default().serialize(out),
        (Value::Faction(value), _) => value.serialize(out),
        (Value::Tags(value), _) => value.serialize(out),
        (Value::Height(value), _) => value.serialize(out),
        (Value::TargetRadius(value), _) => value.serialize(out),
        (Value::Body(value), _) => value.serialize(out),
        (Value::Word(_) | Value::Filter(_) | Value::Query(_), _) => {
            Err(S::Error::custom(UNSUPPORTED))
        }
    }
}

impl<'de> DeserializeSeed<'de> for EntryOf {
    type Value = Entry;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Entry, D::Error> {
        let Self(key, style) = self;
        Ok(match key.form {
            Form::Nearest => Entry::Nearest(read_nearest(style, input)?),
            Form::Duration => Entry::Value(Value::Number(Duration::deserialize(input)?.0)),
            Form::Value(Kind::Query) => Entry::Query(Keys::read(&QUERY, style, input)?),
            Form::Value(Kind::Tags) => match TagList::deserialize(input)? {
                TagList::Bits(tags) => Entry::Value(Value::Tags(tags)),
                TagList::Names(names) => Entry::Names(names),
            },
            Form::Value(kind) => Entry::Value(read_value(key.name, kind, input)?),
        })
    }
}

fn read_nearest<'de, D: Deserializer<'de>>(style: Style, input: D) -> Result<Nearest, D::Error> {
    if style == Style::Map {
        let (range, min_range, from) = Deserialize::deserialize(input)?;
        Ok(Nearest { range, min_range, from })
    } else if input.is_human_readable() {
        Nearest::deserialize(input)
    } else {
        let FirstNearest { range, min_range } = FirstNearest::deserialize(input)?;
        Ok(Nearest { range, min_range, from: RangeFrom::Origin })
    }
}

fn read_value<'de, D: Deserializer<'de>>(
    name: &'static str,
    kind: Kind,
    input: D,
) -> Result<Value, D::Error> {
    match kind {
        Kind::Flag => Deserialize::deserialize(input).map(Value::Flag),
        Kind::Count => Deserialize::deserialize(input).map(Value::Count),
        Kind::Number => Deserialize::deserialize(input).map(Value::Number),
        Kind::Fx => Deserialize::deserialize(input).map(Value::Fx),
        Kind::Angle => Deserialize::deserialize(input).map(Value::Angle),
        Kind::Vec2 => Deserialize::deserialize(input).map(Value::Vec2),
        Kind::Unit => Deserialize::deserialize(input).map(Value::Unit),
        Kind::Units => Vec::<UnitId>::deserialize(input).map(|ids| Value::Units(Some(ids.into()))),
        Kind::Faction => Deserialize::deserialize(input).map(Value::Faction),
        Kind::Tags => Deserialize::deserialize(input).map(Value::Tags),
        Kind::Height => Deserialize::deserialize(input).map(Value::Height),
        Kind::TargetRadius => Deserialize::deserialize(input).map(Value::TargetRadius),
        Kind::Body => Deserialize::deserialize(input).map(Value::Body),
        Kind::Chain => Chain::deserialize(input).map(|it| Value::Chain((it.jumps, it.range))),
        Kind::Word(words) => {
            WordOf { name, words, variants: WORDS.as_slice() }.read(input).map(Value::Word)
        }
        Kind::Filter | Kind::Query => Err(D::Error::custom(UNSUPPORTED)),
    }
}
