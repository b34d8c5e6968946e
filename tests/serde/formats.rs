//! Every format, and every place that a game's own types can give a value.

use std::fmt::Debug;

use bincode::config::standard;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Sample: Serialize + DeserializeOwned + Clone + PartialEq + Debug {}
impl<T: Serialize + DeserializeOwned + Clone + PartialEq + Debug> Sample for T {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Ron,
    Bincode,
    Postcard,
    MessagePack,
    MessagePackNamed,
    Cbor,
    Pot,
    Flexbuffers,
    /// MessagePack, read through `erased_serde`.
    Erased,
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl Format {
    pub const ALL: [Self; 10] = [
        Self::Json,
        Self::Ron,
        Self::Bincode,
        Self::Postcard,
        Self::MessagePack,
        Self::MessagePackNamed,
        Self::Cbor,
        Self::Pot,
        Self::Flexbuffers,
        Self::Erased,
    ];

    pub fn is_text(self) -> bool {
        matches!(self, Self::Json | Self::Ron)
    }

    pub fn describes_itself(self) -> bool {
        !matches!(self, Self::Bincode | Self::Postcard)
    }

    pub fn write<T: Serialize>(self, value: &T) -> Result<Vec<u8>, String> {
        match self {
            Self::Json => serde_json::to_vec(value).map_err(text),
            Self::Ron => ron::to_string(value).map(Vec::from).map_err(text),
            Self::Bincode => bincode::serde::encode_to_vec(value, standard()).map_err(text),
            Self::Postcard => postcard::to_allocvec(value).map_err(text),
            Self::MessagePack => rmp_serde::to_vec(value).map_err(text),
            Self::MessagePackNamed | Self::Erased => rmp_serde::to_vec_named(value).map_err(text),
            Self::Pot => pot::to_vec(value).map_err(text),
            Self::Flexbuffers => flexbuffers::to_vec(value).map_err(text),
            Self::Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).map(|()| bytes).map_err(text)
            }
        }
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(text),
            Self::Ron => ron::de::from_bytes(bytes).map_err(text),
            Self::Bincode => bincode::serde::decode_from_slice(bytes, standard())
                .map(|(value, _)| value)
                .map_err(text),
            Self::Postcard => postcard::from_bytes(bytes).map_err(text),
            Self::MessagePack | Self::MessagePackNamed => {
                rmp_serde::from_slice(bytes).map_err(text)
            }
            Self::Cbor => ciborium::from_reader(bytes).map_err(text),
            Self::Pot => pot::from_slice(bytes).map_err(text),
            Self::Flexbuffers => flexbuffers::from_slice(bytes).map_err(text),
            Self::Erased => {
                let mut inner = rmp_serde::Deserializer::new(bytes);
                let mut erased = <dyn erased_serde::Deserializer>::erase(&mut inner);
                erased_serde::deserialize(&mut erased).map_err(text)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Plain,
    /// A field of a variant of a tagged enum.
    Tagged,
    /// All of such a variant.
    TaggedWhole,
    Untagged,
    /// A field of a flattened struct.
    Flattened,
    /// Flattened itself.
    FlattenedWhole,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged<T> {
    Field { value: T },
    Whole(T),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Whole(T),
}

#[derive(Serialize, Deserialize)]
struct Field<T> {
    value: T,
}

#[derive(Serialize, Deserialize)]
struct Flat<T> {
    #[serde(flatten)]
    inner: T,
}

impl Place {
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::Tagged,
        Self::TaggedWhole,
        Self::Untagged,
        Self::Flattened,
        Self::FlattenedWhole,
    ];

    pub fn write<T: Serialize>(self, format: Format, value: &T) -> Result<Vec<u8>, String> {
        match self {
            Self::Plain => format.write(value),
            Self::Tagged => format.write(&Tagged::Field { value }),
            Self::TaggedWhole => format.write(&Tagged::Whole(value)),
            Self::Untagged => format.write(&Untagged::Whole(value)),
            Self::Flattened => format.write(&Flat { inner: Field { value } }),
            Self::FlattenedWhole => format.write(&Flat { inner: value }),
        }
    }

    pub fn read<T: DeserializeOwned>(self, format: Format, bytes: &[u8]) -> Result<T, String> {
        Ok(match self {
            Self::Plain => format.read(bytes)?,
            Self::Tagged | Self::TaggedWhole => match format.read(bytes)? {
                Tagged::Field { value } | Tagged::Whole(value) => value,
            },
            Self::Untagged => format.read(bytes).map(|Untagged::Whole(value)| value)?,
            Self::Flattened => format.read::<Flat<Field<T>>>(bytes)?.inner.value,
            Self::FlattenedWhole => format.read::<Flat<T>>(bytes)?.inner,
        })
    }
}

/// A value whose type is hidden, so that one list holds them all.
pub trait Case: Debug {
    fn write(&self, format: Format, place: Place) -> Result<Vec<u8>, String>;

    /// Whether the bytes hold this very value.
    fn is_in(&self, format: Format, place: Place, bytes: &[u8]) -> Result<bool, String>;
}

impl<T: Sample> Case for T {
    fn write(&self, format: Format, place: Place) -> Result<Vec<u8>, String> {
        place.write(format, self)
    }

    fn is_in(&self, format: Format, place: Place, bytes: &[u8]) -> Result<bool, String> {
        place.read::<T>(format, bytes).map(|value| value == *self)
    }
}

pub fn everywhere() -> impl Iterator<Item = (Format, Place)> {
    Format::ALL.into_iter().flat_map(|format| Place::ALL.map(|place| (format, place)))
}
