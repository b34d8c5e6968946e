//! The values that text spells as words.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mirror::{Mirror, mirrored, mirrors};
use super::schema::Names;
use crate::error::Error;
use crate::math::Fx;
use crate::sim::{Blockers, Decision, EndReason, ExitReason, OnLost, Refusal, Task};
use crate::words::Word;
use crate::world::{Order, RangeFrom, Reason, Space, Stage, TargetRadius, Targets};

/// How a format names a field or a variant.
pub(super) enum Identifier {
    Number(u64),
    Name(String),
}

impl Identifier {
    pub(super) fn is(&self, number: u64, name: &str) -> bool {
        match self {
            Self::Number(own) => *own == number,
            Self::Name(own) => own == name,
        }
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => write!(f, "`{}`", name.escape_debug()),
        }
    }
}

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_identifier(IdentifierVisitor)
    }
}

struct IdentifierVisitor;

impl Visitor<'_> for IdentifierVisitor {
    type Value = Identifier;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Identifier, E> {
        Ok(Identifier::Number(number))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Identifier, E> {
        Ok(Identifier::Name(name.into()))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Identifier, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }
}

/// Reads and writes one of some words as a variant. Indices count from the lowest word's code.
pub(super) struct WordOf {
    pub(super) name: &'static str,
    pub(super) words: &'static [(u8, &'static str)],
    pub(super) variants: &'static [&'static str],
}

impl WordOf {
    fn index(&self, code: u8) -> u8 {
        code - self.words.iter().map(|word| word.0).fold(code, u8::min)
    }

    pub(super) fn write<S: Serializer>(self, code: u8, out: S) -> Result<S::Ok, S::Error> {
        let word = self.words.iter().find(|word| word.0 == code).map_or("", |word| word.1);
        out.serialize_unit_variant(self.name, self.index(code).into(), word)
    }

    pub(super) fn read<'de, D: Deserializer<'de>>(self, input: D) -> Result<u8, D::Error> {
        input.deserialize_enum(self.name, self.variants, self)
    }
}

impl<'de> Visitor<'de> for WordOf {
    type Value = u8;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.words.iter().map(|word| word.1).collect();
        write!(f, "one of `{}`", words.join("`, `"))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<u8, A::Error> {
        let (found, variant) = data.variant::<Identifier>()?;
        let Some(&(code, _)) =
            self.words.iter().find(|word| found.is(self.index(word.0).into(), word.1))
        else {
            let expected: &dyn de::Expected = &self;
            return Err(de::Error::custom(format_args!(
                "unknown variant {found}, expected {expected}"
            )));
        };
        variant.unit_variant().map(|()| code)
    }
}

macro_rules! words {
    ($($type:ident),*) => {$(const _: () = {
        static VARIANTS: Names = Names::NONE.with_words($type::WORDS);

        fn word_of() -> WordOf {
            WordOf { name: stringify!($type), words: $type::WORDS, variants: VARIANTS.as_slice() }
        }

        /// A variant that has its word as its name.
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                word_of().write(self.code(), out)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                Self::from_code(word_of().read(input)?).ok_or_else(|| de::Error::custom("no word"))
            }
        }
    };)*};
}

words!(Space, Order, Targets, RangeFrom, OnLost, Blockers);
words!(Stage, Reason, Decision, EndReason, ExitReason, Refusal);

mirrored! {
    /// As in scene files.
    TargetRadius as TargetRadiusWord
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TargetRadiusWord {
    Body,
    Center,
    Fixed(Fx),
    AtLeast(Fx),
}

mirrors! {
    TargetRadius as TargetRadiusWord:
        |&rule| match rule {
            TargetRadius::Body => Self::Body,
            TargetRadius::Center => Self::Center,
            TargetRadius::Fixed(radius) => Self::Fixed(radius),
            TargetRadius::AtLeast(radius) => Self::AtLeast(radius),
        },
        |word| Ok(match word {
            Self::Body => TargetRadius::Body,
            Self::Center => TargetRadius::Center,
            Self::Fixed(radius) => TargetRadius::Fixed(radius),
            Self::AtLeast(radius) => TargetRadius::AtLeast(radius),
        });
}

/// A task's, in ticks.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Duration(pub(super) u64);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a duration is a number of ticks or \"forever\"")]
enum DurationText {
    Ticks(u64),
    Word(Forever),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Forever {
    Forever,
}

mirrored!(Duration as DurationText, u64);

mirrors! {
    Duration as u64: |duration| duration.0, |ticks| Ok(Duration(ticks));
    Duration as DurationText:
        |duration| match duration.0 {
            Task::FOREVER => Self::Word(Forever::Forever),
            ticks => Self::Ticks(ticks),
        },
        |text| Ok(Duration(match text {
            Self::Word(Forever::Forever) => Task::FOREVER,
            Self::Ticks(ticks) => ticks,
        }));
}
