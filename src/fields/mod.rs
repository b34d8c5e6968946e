//! One table of fields for each record. The checksum, the wire and [text](crate::text) all walk
//! these tables, so a field that is listed here reaches every format.
//!
//! A row's position in its table is its number in stored data: add rows at the end, and move none.

mod tables;
mod value;

pub(crate) use value::Typed;
pub use value::{Kind, Value};

use crate::error::Error;
use crate::world::Rules;

/// One row of a table.
#[derive(Debug)]
#[cfg_attr(not(feature = "debug"), allow(dead_code))] // each format reads only some columns
pub struct Field<R> {
    /// As scene files spell it.
    pub key: &'static str,
    /// The first version of the rules that has it.
    pub since: Rules,
    pub kind: Kind,
    /// Whether it can be unset. Otherwise its default is zero, false, empty or any height.
    pub is_optional: bool,
    /// Those that it can be, if it is a word.
    pub words: &'static [&'static str],
    /// Its value, unless it is unset.
    pub value: fn(&R) -> Option<Value>,
    /// Whether it is unset, or at its default.
    pub is_default: fn(&R) -> bool,
    /// Refuses a value of another kind, an unknown word, and a shape that cannot be a body.
    pub set: fn(&mut R, Value) -> Result<(), Error>,
}

impl<R> Field<R> {
    /// Its value, unless that is the default.
    #[inline]
    #[cfg(any(feature = "replay", feature = "scene", feature = "serde"))]
    pub fn given(&self, record: &R) -> Option<Value> {
        if (self.is_default)(record) { None } else { (self.value)(record) }
    }
}

/// A struct that has a table.
pub trait Record: Sized + 'static {
    const FIELDS: &'static [Field<Self>];

    /// A bit for each row that is not at its default.
    fn given_rows(&self) -> u64;
}

/// The kind of the field that a closure picks, whether it is optional, and its words.
pub(crate) const fn kind_of<R, T: Typed>(_: fn(&R) -> &T) -> (Kind, bool, &'static [&'static str]) {
    (T::KIND, T::IS_OPTIONAL, T::NAMES)
}

/// Gives a struct its table, from rows of `field = "key" since RULES;`. Every other field of the
/// struct must be named after `besides`, so that forgetting one does not compile.
macro_rules! table {
    (
        $record:ident $(besides $($other:ident),+)? {
            $($field:ident = $key:literal since $rules:ident;)*
        }
    ) => {
        impl $crate::fields::Record for $record {
            const FIELDS: &'static [$crate::fields::Field<Self>] = &[$($crate::fields::Field {
                key: $key,
                since: $crate::world::Rules::$rules,
                kind: $crate::fields::kind_of(|record: &Self| &record.$field).0,
                is_optional: $crate::fields::kind_of(|record: &Self| &record.$field).1,
                words: $crate::fields::kind_of(|record: &Self| &record.$field).2,
                value: |record| $crate::fields::Typed::to_value(&record.$field),
                is_default: |record| $crate::fields::Typed::is_default(&record.$field),
                set: |record, value| {
                    record.$field = $crate::fields::Typed::from_value($key, value)?;
                    Ok(())
                },
            }),*];

            #[inline(always)]
            fn given_rows(&self) -> u64 {
                let are_given = [$(!$crate::fields::Typed::is_default(&self.$field)),*];
                are_given.into_iter().rfold(0, |rows, is_given| rows << 1 | u64::from(is_given))
            }
        }

        const _: fn($record) = |$record { $($($other: _,)+)? $($field: _),* }| ();
    };
}
pub(crate) use table;
