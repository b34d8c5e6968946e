//! Shapes.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::guard::read_text;
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::text::with_shapes;

/// The same enum twice, since binary formats cannot read a `kind` among the fields.
macro_rules! shapes {
    ($(#[$tag:meta])* $name:ident, $($kind:literal $variant:ident { $($key:ident: $type:ty),* } => $build:expr,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Shape", expecting = "Shape", deny_unknown_fields)]
        $(#[$tag])*
        enum $name {
            $(#[serde(rename = $kind)] $variant { $($key: $type),* },)*
        }

        impl $name {
            fn of(shape: &Shape) -> Self {
                match shape.kind() {
                    $(ShapeKind::$variant { $($key),* } => Self::$variant { $($key: $key.into()),* },)*
                }
            }

            fn build<E: Error>(self) -> Result<Shape, E> {
                match self {
                    $(Self::$variant { $($key),* } => $build.map_err(E::custom),)*
                }
            }
        }
    };
    ($($rows:tt)*) => {
        shapes!(#[serde(tag = "kind")] Text, $($rows)*);
        shapes!(Binary, $($rows)*);
    };
}

with_shapes!(shapes);

/// As in scene files: `{ kind = "circle", radius = 2 }`.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match out.is_human_readable() {
            true => Text::of(self).serialize(out),
            false => Binary::of(self).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match input.is_human_readable() {
            true => read_text(input, Text::deserialize)?.build(),
            false => Binary::deserialize(input)?.build(),
        }
    }
}
