//! Heights.

use core::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mirror::{Mirror, Pair, mirrored, mirrors};
use crate::error::Error;
use crate::math::Fx;
use crate::world::Height;

mirrored! {
    /// `[low, high]` or `"any"`. In binary formats, an optional pair.
    Height as HeightText, Option<Ends>
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a height is \"any\" or two numbers, as in [0, \"1.5\"]")]
enum HeightText {
    Word(Any),
    Ends(Pair<Fx>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Any {
    Any,
}

mirrors! {
    Height as Option<Ends>:
        |height| height.ends().map(|ends| Ends(Some(ends))),
        |ends| ends.and_then(|ends| ends.0).map_or(Ok(Height::ANY), |(a, b)| Height::new(a, b));
    Height as HeightText:
        |height| height.ends().map_or(Self::Word(Any::Any), |ends| Self::Ends(Pair(ends.into()))),
        |text| match text {
            Self::Word(Any::Any) => Ok(Height::ANY),
            Self::Ends(Pair([low, high])) => Height::new(low, high),
        };
}

/// A height inside an `Option`. MessagePack and CBOR write `Some(None)` as `None`, so
/// [`Height::ANY`] goes into a tuple of one, which adds no byte in formats that go by position.
pub(super) struct GivenHeight(pub(super) Height);

impl Serialize for GivenHeight {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 == Height::ANY && !out.is_human_readable() {
            (self.0,).serialize(out)
        } else {
            self.0.serialize(out)
        }
    }
}

/// The two ends, or none for the tuple of a [`GivenHeight`].
struct Ends(Option<(Fx, Fx)>);

impl Serialize for Ends {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(ends) => ends.serialize(out),
            None => GivenHeight(Height::ANY).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Ends {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_tuple(2, Self(None))
    }
}

impl<'de> Visitor<'de> for Ends {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the two ends of a height")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut ends: A) -> Result<Self, A::Error> {
        if ends.size_hint() == Some(1) {
            return ends.next_element::<()>().map(|_| Self(None));
        }
        let both = ends.next_element()?.zip(ends.next_element()?);
        both.map(|both| Self(Some(both))).ok_or_else(|| A::Error::custom("a height has two ends"))
    }
}
