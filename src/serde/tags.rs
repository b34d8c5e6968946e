//! Tags as bits or as names.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::world::Tags;

pub(super) const NEEDS_NAMED: &str = "to give tags by name, read a `hitlock::Named` and resolve it";

/// A [`Named`](crate::Named) value has a tag that is not among the first 64 of the game's names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTag {
    key: &'static str,
    name: String,
    known: String,
}

impl UnknownTag {
    /// The key that has it, such as `blocked_by`.
    pub const fn key(&self) -> &'static str {
        self.key
    }

    /// The tag's name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for UnknownTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: unknown tag {:?}: the tags are [{}]", self.key, self.name, self.known)
    }
}

impl core::error::Error for UnknownTag {}

/// The tags with these names, where the first of `known` is bit 0.
pub(super) fn look_up(
    key: &'static str,
    names: &[String],
    known: &[&str],
) -> Result<Tags, UnknownTag> {
    let known = &known[..known.len().min(64)];
    names.iter().try_fold(Tags::NONE, |tags, name| {
        match known.iter().position(|other| other.eq_ignore_ascii_case(name)) {
            Some(bit) => Ok(tags | Tags::from_bits(1 << bit)),
            None => Err(UnknownTag { key, name: name.clone(), known: known.join(", ") }),
        }
    })
}

#[derive(Clone)]
pub(super) enum TagList {
    Bits(Tags),
    Names(Vec<String>),
}

impl<'de> Deserialize<'de> for TagList {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            input.deserialize_any(BitsOrNames)
        } else {
            Tags::deserialize(input).map(Self::Bits)
        }
    }
}

struct BitsOrNames;

impl<'de> Visitor<'de> for BitsOrNames {
    type Value = TagList;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tags: their bits, a name, or a list of names")
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<TagList, E> {
        Ok(TagList::Bits(Tags::from_bits(bits)))
    }

    fn visit_i64<E: de::Error>(self, bits: i64) -> Result<TagList, E> {
        let negative = |_| E::invalid_value(Unexpected::Signed(bits), &Self);
        self.visit_u64(bits.try_into().map_err(negative)?)
    }

    /// Digits are bits, for formats in which everything is a string.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<TagList, E> {
        text.parse().map_or_else(|_| Ok(TagList::Names(vec![text.into()])), |it| self.visit_u64(it))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<TagList, A::Error> {
        let names = Vec::deserialize(SeqAccessDeserializer::new(names))?;
        Ok(if names.is_empty() { TagList::Bits(Tags::NONE) } else { TagList::Names(names) })
    }
}
