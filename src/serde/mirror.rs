//! How a public type gets its impls from a private one that derives them.

use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;

/// A form in which a `T` is written.
pub(super) trait Mirror<T>: Sized {
    fn of(value: &T) -> Self;

    /// Refuses what the constructors of `T` refuse.
    fn build(self) -> Result<T, Error>;
}

/// Exactly two values. Asked for a tuple, TOML would drop a third without a word.
#[derive(Clone)]
pub(super) struct Pair<T>(pub(super) [T; 2]);

impl<T: Serialize> Serialize for Pair<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { self.0[..].serialize(out) } else { self.0.serialize(out) }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pair<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return Deserialize::deserialize(input).map(Self);
        }
        let not_two = |list: Vec<T>| D::Error::invalid_length(list.len(), &"a list of two");
        Vec::deserialize(input)?.try_into().map(Self).map_err(not_two)
    }
}

/// Gives a type the impls of its mirror, or of one for text and one for binary formats.
macro_rules! mirrored {
    ($(#[$doc:meta])* $type:ty as $mirror:ty) => {
        $crate::serde::mirror::mirrored!($(#[$doc])* $type as $mirror, $mirror);
    };
    ($(#[$doc:meta])* $type:ty as $text:ty, $binary:ty) => {
        $(#[$doc])*
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                if out.is_human_readable() {
                    <$text as Mirror<Self>>::of(self).serialize(out)
                } else {
                    <$binary as Mirror<Self>>::of(self).serialize(out)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let built = if input.is_human_readable() {
                    $crate::serde::buffered::read_text(input, <$text>::deserialize)?.build()
                } else {
                    <$binary>::deserialize(input)?.build()
                };
                built.map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Implements [`Mirror`] from two expressions: there, and back.
macro_rules! mirrors {
    ($($type:ty as $mirror:ty: |$value:pat_param| $of:expr, |$form:pat_param| $build:expr;)*) => {$(
        impl Mirror<$type> for $mirror {
            fn of($value: &$type) -> Self {
                $of
            }

            fn build(self) -> Result<$type, Error> {
                let $form = self;
                $build
            }
        }
    )*};
}

pub(super) use {mirrored, mirrors};
