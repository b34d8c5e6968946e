//! How a public type gets its impls from a private one that derives them.

use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;

pub(super) const NO_ID: Error = Error::Invalid { what: "id", why: "the command needs one" };

/// A form in which a `T` is written.
pub(super) trait Mirror<T>: Sized {
    fn of(value: &T) -> Self;

    /// Refuses what the constructors of `T` refuse.
    fn build(self) -> Result<T, Error>;
}

/// Leads a record in binary formats, which have no keys, so that a later one can have more fields.
#[derive(Serialize, Deserialize)]
pub(super) enum Layout<R> {
    V1(R),
}

impl<T, R: Mirror<T>> Mirror<T> for Layout<R> {
    fn of(value: &T) -> Self {
        Self::V1(R::of(value))
    }

    fn build(self) -> Result<T, Error> {
        let Self::V1(record) = self;
        record.build()
    }
}

/// Exactly two values. Asked for a tuple, TOML would drop a third without a word.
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
                    <$text>::deserialize(input)?.build()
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

/// A struct of optional keys. Text leaves out those at their default. Binary formats go by
/// position and need them all, which rules out `skip_serializing_if` and `flatten`.
macro_rules! record {
    ($name:ident $label:literal { $($key:ident: $type:ty,)* }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(rename = $label, expecting = $label, default, deny_unknown_fields)]
        pub(super) struct $name {
            $($key: $type,)*
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;

                let (keeps_all, plain) = (!out.is_human_readable(), Self::default());
                let count = 0 $(+ usize::from(keeps_all || self.$key != plain.$key))*;
                let mut out = out.serialize_struct($label, count)?;
                $(if keeps_all || self.$key != plain.$key {
                    out.serialize_field(stringify!($key), &self.$key)?;
                })*
                out.end()
            }
        }
    };
}

pub(super) use {mirrored, mirrors, record};
