//! A wrapper whose content no format can misread.

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_bytes::ByteBuf;

/// A value that keeps its bits inside a tagged, untagged or flattened type, in any format.
///
/// In such a type, serde reads a binary format as if it were text, so that the bits of an
/// [`Fx`](crate::Fx) would pass for a whole number. This writes `{ exact = <bytes> }`, which is
/// the same in both. Wrap any value of this crate, or a plain struct, enum or list of them.
///
/// ```
/// use hitlock::{Exact, Vec2, vec2};
///
/// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// #[serde(tag = "type")]
/// enum Message {
///     Walk { goal: Exact<Vec2> },
/// }
///
/// let sent = Message::Walk { goal: Exact(vec2!(0.25, 8)) };
/// assert_eq!(rmp_serde::from_slice::<Message>(&rmp_serde::to_vec(&sent)?)?, sent);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exact<T>(pub T);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Exact", expecting = "Exact", deny_unknown_fields)]
struct Packed {
    exact: ByteBuf,
}

impl<T: Serialize> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_allocvec(&self.0).map_err(|error| {
            ser::Error::custom(format_args!("an Exact holds only plain types: {error}"))
        })?;
        Packed { exact: bytes.into() }.serialize(out)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match postcard::take_from_bytes(&Packed::deserialize(input)?.exact) {
            Ok((value, [])) => Ok(Self(value)),
            Ok(_) => Err(de::Error::custom("an Exact holds another type: bytes are left over")),
            Err(error) => Err(de::Error::custom(format_args!(
                "an Exact is damaged, or holds another type or a newer value: {error}"
            ))),
        }
    }
}
