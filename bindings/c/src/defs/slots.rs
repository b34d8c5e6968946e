//! Carries a field of a C struct to a row of the core's tables, and back.

use std::sync::Arc;

use hitlock as rs;
use rs::text::{Field, Kind, Value};

use super::{Chain, Definition, Height, NO_FACTION, QueryDef, Shape, faction};
use crate::status::Result;
use crate::values::{Bool, Fx, Opt, Vec2};
use crate::words::unknown;

/// Declares the structs of generated.rs. `field: Type = record[row]` stands for that row of the
/// record's table. `new` reads those fields, and `fill` writes them; records.rs sees to the others.
macro_rules! definitions {
    ($(
        $name:ident($($record:ident: $source:ty),*) {
            $($field:ident: $kind:ty $(= $from:ident[$row:literal])?,)*
        }
    )*) => {
        structs! {$(
            $name($($record: &$source),*) {
                $($field: $kind $(= <$kind as Slot>::read(row($from, $row), $from))?,)*
            }
        )*}

        $(impl $name {
            pub(super) fn fill(&self, $($record: &mut $source),*) -> Result {
                $($(self.$field.write(row($from, $row), $from)?;)?)*
                Ok(())
            }
        })*
    };
}

#[inline]
pub(super) fn row<R: rs::text::Record>(_: &R, place: usize) -> &'static Field<R> {
    &R::FIELDS[place]
}

/// The type of a field. Left at zero, it leaves the row as it is.
pub(super) trait Slot: Default + PartialEq {
    fn to_value<R>(&self, row: &Field<R>) -> Result<Value>;
    fn from_value<R>(value: Value, row: &Field<R>) -> Option<Self>;

    #[inline]
    fn write<R>(&self, row: &Field<R>, record: &mut R) -> Result {
        if *self == Self::default() { Ok(()) } else { Ok((row.set)(record, self.to_value(row)?)?) }
    }

    fn read<R>(row: &Field<R>, record: &R) -> Self {
        (row.value)(record).and_then(|value| Self::from_value(value, row)).unwrap_or_default()
    }
}

impl<T: Slot> Slot for Opt<T> {
    fn to_value<R>(&self, row: &Field<R>) -> Result<Value> {
        self.value.to_value(row)
    }

    fn from_value<R>(value: Value, row: &Field<R>) -> Option<Self> {
        Some(T::from_value(value, row).into())
    }

    #[inline]
    fn write<R>(&self, row: &Field<R>, record: &mut R) -> Result {
        self.get(row.key)?.map_or(Ok(()), |_| Ok((row.set)(record, self.to_value(row)?)?))
    }
}

/// For each type, a row for each kind of value that it stands for: to the core's, and back.
macro_rules! slots {
    (|$it:ident, $row:ident| $($type:ty { $($kind:ident = $to:expr, $from:expr;)* })*) => {$(
        impl Slot for $type {
            #[inline]
            fn to_value<R>(&self, $row: &Field<R>) -> Result<Value> {
                let $it = *self;
                match $row.kind {
                    $(Kind::$kind { .. } => Ok(Value::$kind($to)),)*
                    _ => unreachable!("generated.rs is stale"),
                }
            }

            #[allow(unused_variables)]
            fn from_value<R>(value: Value, $row: &Field<R>) -> Option<Self> {
                match value {
                    $(Value::$kind($it) => Some($from),)*
                    _ => None,
                }
            }
        }
    )*};
}

slots! { |it, row|
    Bool {
        Flag = it != 0, it.into();
    }
    u32 {
        Count = it, it;
        Faction = faction(it)?, if it == rs::Faction::NONE { NO_FACTION } else { it.get().into() };
        Stops = stops(it).ok_or_else(|| unknown(row.key, it))?, it.to_bits().into();
        // Where a word may be left out, 0 says so, and the core's numbers are one higher.
        Word = word(it, row).ok_or_else(|| unknown(row.key, it))?, u32::from(it) + u32::from(row.is_optional);
    }
    u64 {
        Number = it, it;
        Unit = it.into(), it.get();
        Tags = rs::Tags::from_bits(it), it.to_bits();
    }
    Fx {
        Fx = it.into(), it.into();
        Angle = it.into(), it.into();
    }
    Vec2 {
        Vec2 = it.into(), it.into();
    }
    Height {
        Height = it.build()?, Height::new(it.ends());
    }
    Shape {
        Body = it.build()?, Shape::from(&it);
    }
    Chain {
        Chain = (it.jumps, it.range.into()), Chain { jumps: it.0, range: it.1.into() };
    }
    QueryDef {
        Query = Arc::new(it.build()?), QueryDef::of(&it);
    }
}

fn stops(bits: u32) -> Option<rs::Stops> {
    rs::Stops::from_bits(bits.try_into().ok()?)
}

fn word<R>(number: u32, row: &Field<R>) -> Option<u8> {
    let Kind::Word(words) = row.kind else { return None };
    words
        .iter()
        .map(|word| word.0)
        .find(|&code| u32::from(code) + u32::from(row.is_optional) == number)
}
