//! Heights and durations, which text gives as numbers or as a word.

use core::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::Vec2;
use crate::text::Node;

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
