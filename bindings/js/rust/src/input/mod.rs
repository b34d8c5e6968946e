//! JavaScript's values, read as Rust's.

pub mod arguments;
pub mod commands;
pub mod definitions;
mod scalars;
pub mod shapes;
mod value;

pub use scalars::{Bytes, Either, TagNames};
pub use value::{Items, Value, excerpt};

use crate::describe::{Doc, Interface, Key};
use crate::fault::{Fault, Result};

/// What can be an argument.
pub trait In: Sized {
    const IS_OPTIONAL: bool = false;

    fn ts() -> String;
    fn read(value: Value<'_>) -> Result<Self>;

    /// Reads it as a key or a parameter, which an error then names.
    fn read_as(name: &str, value: Value<'_>) -> Result<Self> {
        Self::read(value).map_err(|fault| fault.within(name))
    }

    fn describe_as(name: &'static str, doc: Doc) -> Key {
        Key { name, doc, ts: Self::ts(), is_optional: Self::IS_OPTIONAL }
    }
}

/// What is read from some of an object's keys. A task has those of a query too, and so on.
pub trait Keys: Sized {
    fn has(key: &[u8]) -> bool;
    /// Passes over other keys.
    fn read_own(object: Value<'_>) -> Result<Self>;

    fn read_all(object: Value<'_>, besides: &[u8]) -> Result<Self> {
        match object.entries()?.find(|&(key, _)| !Self::has(key) && key != besides) {
            Some((key, _)) => Err(unknown_key(key)),
            None => Self::read_own(object),
        }
    }
}

#[cold]
pub fn unknown_key(key: &[u8]) -> Fault {
    let hint = match key.iter().any(u8::is_ascii_uppercase) {
        true => ": keys are spelled as in scene files, like `max_hits`",
        false => "",
    };
    Fault::argument(format_args!("unknown key {}{hint}", excerpt(key)))
}

pub fn interfaces() -> Vec<Interface> {
    let lists = [
        definitions::describe_options(),
        definitions::describe_records(),
        shapes::describe_records(),
        commands::describe_records(),
        arguments::describe_records(),
    ];
    lists.into_iter().flatten().collect()
}

/// What `records!` and `options!` share.
macro_rules! table {
    ($type:ident $name:expr, [$($base:ty),*], [$($key:ident),*], |$object:ident| $read:block) => {
        impl $crate::input::Keys for $type {
            fn has(key: &[u8]) -> bool {
                $(key == stringify!($key).as_bytes() ||)*
                $(<$base as $crate::input::Keys>::has(key) ||)* false
            }

            fn read_own($object: $crate::input::Value<'_>) -> $crate::fault::Result<Self> $read
        }

        impl $crate::input::In for $type {
            fn ts() -> String {
                $name.into()
            }

            fn read(value: $crate::input::Value<'_>) -> $crate::fault::Result<Self> {
                <Self as $crate::input::Keys>::read_all(value, b"\0")
            }
        }
    };
}
pub(crate) use table;

/// Declares structs that are read from objects. Those in brackets lend their keys.
macro_rules! records {
    ($(
        $(#[doc = $doc:literal])*
        $type:ident $([$($part:ident: $base:ty),*])? {
            $($(#[doc = $key_doc:literal])* $key:ident: $kind:ty,)*
        }
    )*) => {
        $(
            pub struct $type {
                $($(pub $part: $base,)*)?
                $(pub $key: $kind,)*
            }

            $crate::input::table!($type stringify!($type), [$($($base),*)?], [$($key),*], |object| {
                Ok(Self {
                    $($($part: $crate::input::Keys::read_own(object)?,)*)?
                    $($key: $crate::input::In::read_as(stringify!($key), object.get(stringify!($key))?)?,)*
                })
            });
        )*

        pub fn describe_records() -> Vec<$crate::describe::Interface> {
            vec![$($crate::describe::Interface {
                name: stringify!($type),
                doc: &[$($doc),*],
                extends: vec![$($(<$base as $crate::input::In>::ts()),*)?],
                keys: vec![$(<$kind as $crate::input::In>::describe_as(stringify!($key), &[$($key_doc),*])),*],
            }),*]
        }
    };
}
pub(crate) use records;

/// Reads a key's value, and hands it to its setter.
pub fn set<T, K: In>(
    built: T,
    key: &str,
    value: Value<'_>,
    setter: impl Fn(T, K) -> T,
) -> Result<T> {
    Ok(setter(built, K::read_as(key, value)?))
}

/// Reads the engine's own types: each starts as the given value, and each key has its setter.
macro_rules! options {
    ($(
        $(#[doc = $doc:literal])*
        $type:ident [$($part:ident: $base:ty),*] = $start:expr => {
            $($(#[doc = $key_doc:literal])* $key:ident: $kind:ty => $setter:expr,)*
        }
    )*) => {
        $($crate::input::table!($type stringify!($type), [$($base),*], [$($key),*], |object| {
            $(let $part: $base = $crate::input::Keys::read_own(object)?;)*
            let mut built = $start;
            for (key, value) in object.entries()? {
                $(if key == stringify!($key).as_bytes() {
                    built = $crate::input::set::<$type, $kind>(built, stringify!($key), value, $setter)?;
                    continue;
                })*
            }
            Ok(built)
        });)*

        pub fn describe_options() -> Vec<$crate::describe::Interface> {
            vec![$($crate::describe::Interface {
                name: stringify!($type),
                doc: &[$($doc),*],
                extends: vec![$(<$base as $crate::input::In>::ts()),*],
                keys: vec![$(<Option<$kind> as $crate::input::In>::describe_as(stringify!($key), &[$($key_doc),*])),*],
            }),*]
        }
    };
}
pub(crate) use options;
