//! The values that text gives in one of two ways, such as a number or a word.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::broad::ones;
use crate::math::Vec2;
use crate::text::{Mapped, Node};
use crate::world::Stops;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a height is \"any\" or two numbers, as in [0, \"1.5\"]")]
enum Height {
    Word(Any),
    Ends(Vec2),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Any {
    Any,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a duration is a number of ticks or \"forever\"")]
enum Duration {
    Ticks(u64),
    Word(Forever),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Forever {
    Forever,
}

/// Its visitor takes what `u64`'s does, and the word.
struct Faction;

impl Visitor<'_> for Faction {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a faction's number, or \"none\"")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Whole(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        number
            .try_into()
            .map(Node::Whole)
            .map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    /// Some formats, and JSON's keys, have numbers as strings.
    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        match text.parse() {
            _ if text == "none" => Ok(Node::Word("none")),
            Ok(number) => Ok(Node::Whole(number)),
            Err(_) => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}

pub(super) fn read_faction<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
    if input.is_human_readable() {
        return input.deserialize_any(Faction);
    }
    let number = u8::deserialize(input)?;
    Ok(if number == u8::MAX { Node::Word("none") } else { Node::Whole(number.into()) })
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a wall is true, false, or a list of \"units\", \"shots\" and \"sight\""
)]
enum Wall {
    All(bool),
    Bits(u8),
    One(String),
    Some(Vec<String>),
}

/// In binary formats it is its bits.
pub(super) fn write_stops<S: Serializer>(node: &Node, out: S) -> Result<S::Ok, S::Error> {
    let bits = Stops::from_node(node).map_err(serde::ser::Error::custom)?.to_bits();
    match *node {
        _ if !out.is_human_readable() => out.serialize_u8(bits),
        Node::Flag(all) => out.serialize_bool(all),
        _ => Vec::from_iter(ones(bits.into()).map(|bit| Stops::WORDS[bit])).serialize(out),
    }
}

pub(super) fn read_stops<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
    let word = |name: String| {
        let known = Stops::WORDS.into_iter().find(|word| *word == name);
        known.map(Node::Word).ok_or_else(|| Error::unknown_variant(&name, &Stops::WORDS))
    };
    let is_text = input.is_human_readable();
    match if is_text { Wall::deserialize(input)? } else { Wall::Bits(u8::deserialize(input)?) } {
        Wall::All(all) => Ok(Node::Flag(all)),
        Wall::Bits(bits) => Stops::from_bits(bits)
            .map(|stops| stops.to_node())
            .ok_or_else(|| Error::custom("a wall's bits are 0 to 7")),
        Wall::One(name) => Ok(Node::List([word(name)?].into())),
        Wall::Some(names) => names.into_iter().map(word).collect::<Result<_, _>>().map(Node::List),
    }
}

pub(super) fn read_duration<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
    Ok(match Duration::deserialize(input)? {
        Duration::Ticks(ticks) => Node::Whole(ticks),
        Duration::Word(Forever::Forever) => Node::Word("forever"),
    })
}

/// In binary formats it is an optional pair.
///
/// MessagePack and CBOR write `Some(None)` as `None`. So inside another `Option`, any height goes
/// into a tuple of one, which adds no byte in formats that go by position.
pub(super) fn write_height<S: Serializer>(
    height: &Node,
    is_in_option: bool,
    out: S,
) -> Result<S::Ok, S::Error> {
    match (height, out.is_human_readable()) {
        (Node::Vec2(ends), true) => ends.serialize(out),
        (Node::Vec2(ends), false) => Some((ends.x, ends.y)).serialize(out),
        (_, true) => Any::Any.serialize(out),
        (_, false) if is_in_option => (crate::world::Height::ANY,).serialize(out),
        (_, false) => out.serialize_none(),
    }
}

pub(super) fn read_height<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
    let height = match input.is_human_readable() {
        true => Height::deserialize(input)?,
        false => Option::deserialize(input)?.map_or(Height::Word(Any::Any), |Ends(ends)| ends),
    };
    Ok(match height {
        Height::Word(Any::Any) => Node::Word("any"),
        Height::Ends(ends) => Node::Vec2(ends),
    })
}

/// Reads the two ends, or that tuple of one.
struct Ends(Height);

impl<'de> Deserialize<'de> for Ends {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_tuple(2, Self(Height::Word(Any::Any)))
    }
}

impl<'de> Visitor<'de> for Ends {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the two ends of a height")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut ends: A) -> Result<Self, A::Error> {
        if ends.size_hint() == Some(1) {
            return ends.next_element::<Option<()>>().map(|_| self);
        }
        let both = ends.next_element()?.zip(ends.next_element()?);
        let (low, high) = both.ok_or_else(|| A::Error::custom("a height has two ends"))?;
        Ok(Self(Height::Ends(Vec2::new(low, high))))
    }
}
