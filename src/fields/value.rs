//! The few kinds of value that fields hold.

use alloc::sync::Arc;

use crate::error::Error;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::words::Word;
use crate::world::{Body, Faction, Filter, Height, Query, Stops, Tags, TargetRadius};

/// A type that a field can have.
pub(crate) trait Typed: Sized {
    const KIND: Kind;
    const IS_OPTIONAL: bool = false;
    const NAMES: &[&str] = &[];

    fn to_value(&self) -> Option<Value>;
    fn from_value(key: &'static str, value: Value) -> Result<Self, Error>;

    /// A type that has no default is only ever in an `Option`.
    fn is_default(&self) -> bool {
        false
    }
}

pub(crate) const fn unsuited(key: &'static str) -> Error {
    Error::Invalid { what: key, why: "this build knows no such value for it" }
}

impl<T: Typed> Typed for Option<T> {
    const KIND: Kind = T::KIND;
    const IS_OPTIONAL: bool = true;
    const NAMES: &[&str] = T::NAMES;

    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
        T::from_value(key, value).map(Some)
    }

    fn is_default(&self) -> bool {
        self.is_none()
    }
}

/// A row is a kind that holds the type of its fields as it is, with any default.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident($type:ty) $(= $default:expr)?,)*) => {
        /// Which [`Value`] a field holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind,)*
            Units,
            Body,
            /// One of these, each with its number.
            Word(&'static [(u8, &'static str)]),
        }

        /// The value of a field. Cloning one never allocates.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Value {
            $($(#[$doc])* $kind($type),)*
            /// Sorted and distinct when it is read from a field; in any order when it is put there.
            Units(Option<Arc<[UnitId]>>),
            Body(Shape),
            /// The number of the word.
            Word(u8),
        }

        $(impl Typed for $type {
            const KIND: Kind = Kind::$kind;

            fn to_value(&self) -> Option<Value> {
                Some(Value::$kind(Clone::clone(self)))
            }

            fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
                if let Value::$kind(value) = value { Ok(value) } else { Err(unsuited(key)) }
            }

            $(fn is_default(&self) -> bool {
                PartialEq::eq(self, &$default)
            })?
        })*
    };
}

kinds! {
    Flag(bool) = false,
    Count(u32) = 0,
    Number(u64) = 0,
    Fx(Fx) = Fx::ZERO,
    Angle(Angle) = Angle::ZERO,
    Vec2(Vec2) = Vec2::ZERO,
    Unit(UnitId),
    Faction(Faction),
    Tags(Tags) = Tags::NONE,
    Stops(Stops) = Stops::NONE,
    Height(Height) = Height::ANY,
    TargetRadius(TargetRadius) = TargetRadius::Body,
    /// Jumps and range.
    Chain((u32, Fx)),
    Filter(Filter) = Filter::new(),
    Query(Arc<Query>),
}

/// The default of an enum of words is the one with the number 0.
impl<T: Word> Typed for T {
    const KIND: Kind = Kind::Word(T::WORDS);
    const NAMES: &[&str] = <T as Word>::NAMES;

    fn to_value(&self) -> Option<Value> {
        Some(Value::Word(self.number()))
    }

    fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
        let word = if let Value::Word(code) = value { T::of_code(code) } else { None };
        word.ok_or(unsuited(key))
    }

    fn is_default(&self) -> bool {
        self.number() == 0
    }
}

impl Typed for Body {
    const KIND: Kind = Kind::Body;

    fn to_value(&self) -> Option<Value> {
        Some(Value::Body(self.to_shape()))
    }

    fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
        if let Value::Body(shape) = value { Self::new(shape) } else { Err(unsuited(key)) }
    }
}

impl Typed for crate::world::IdSet {
    const KIND: Kind = Kind::Units;

    fn to_value(&self) -> Option<Value> {
        Some(Value::Units(self.0.clone()))
    }

    fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
        let Value::Units(ids) = value else { return Err(unsuited(key)) };
        Ok(ids.as_deref().unwrap_or_default().iter().copied().collect())
    }

    fn is_default(&self) -> bool {
        self.0.is_none()
    }
}
