//! JavaScript's values, read as Rust's.

pub mod arguments;
pub mod commands;
mod definitions;
mod scalars;
mod value;
pub mod walls;

pub(crate) use scalars::readers;
pub use scalars::{Bytes, Either, TagNames};
pub use value::{Items, Value, excerpt, is_key};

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
}

/// What is read from some of an object's keys. A grid has those of a unit too, say.
pub trait Keys: Sized {
    const OWN: &[&str] = &[];

    fn has(key: &[u8]) -> bool;
    /// Passes over the `others`.
    fn read_own(object: Value<'_>, others: &[&'static str]) -> Result<Self>;
}

#[cold]
pub fn unknown_key(key: &[u8]) -> Fault {
    let hint = match key.iter().any(u8::is_ascii_uppercase) {
        true => ": keys are spelled as in scene files, like `max_hits`",
        false => "",
    };
    Fault::argument(format_args!("unknown key {}{hint}", excerpt(key)))
}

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

            impl $crate::input::Keys for $type {
                const OWN: &[&str] = &[$(stringify!($key)),*];

                fn has(key: &[u8]) -> bool {
                    Self::OWN.iter().any(|own| own.as_bytes() == key) ||
                    $($(<$base as $crate::input::Keys>::has(key) ||)*)? false
                }

                fn read_own(object: Value<'_>, _others: &[&'static str]) -> Result<Self> {
                    $(let own = [_others, Self::OWN].concat(); $(let $part = $crate::input::Keys::read_own(object, &own)?;)*)?
                    Ok(Self {
                        $($($part,)*)?
                        $($key: In::read_as(stringify!($key), object.value_of(stringify!($key))?)?,)*
                    })
                }
            }

            impl In for $type {
                fn ts() -> String {
                    stringify!($type).into()
                }

                fn read(object: Value<'_>) -> Result<Self> {
                    use $crate::input::{Keys, unknown_key};
                    match object.entries()?.find(|&(key, _)| !Self::has(key)) {
                        Some((key, _)) => Err(unknown_key(key)),
                        None => Self::read_own(object, &[]),
                    }
                }
            }
        )*

        pub fn types() -> String {
            use $crate::typescript::syntax::{interface, key};
            [$(interface(
                stringify!($type),
                &[$($doc),*],
                &[$($(<$base>::ts()),*)?],
                &[$(key(stringify!($key), &[$($key_doc),*], <$kind>::ts(), <$kind>::IS_OPTIONAL)),*],
            )),*].concat()
        }
    };
}
pub(crate) use records;
