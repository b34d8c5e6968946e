//! The few kinds of value that fields hold.

use alloc::sync::Arc;

use crate::error::Error;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::world::{
    Body, Faction, Filter, Height, Order, Query, RangeFrom, Space, Tags, TargetRadius, Targets,
};

/// Which [`Value`] a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Flag,
    Count,
    Number,
    Fx,
    Angle,
    Vec2,
    Unit,
    Units,
    Faction,
    Tags,
    Height,
    /// One of these, each with its number.
    Word(&'static [(u8, &'static str)]),
    TargetRadius,
    Body,
    Chain,
    Filter,
    Query,
}

/// The value of a field. Cloning one never allocates.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Flag(bool),
    Count(u32),
    Number(u64),
    Fx(Fx),
    Angle(Angle),
    Vec2(Vec2),
    Unit(UnitId),
    /// Sorted and distinct when it is read from a field; in any order when it is put there.
    Units(Option<Arc<[UnitId]>>),
    Faction(Faction),
    Tags(Tags),
    Height(Height),
    /// The number of the word.
    Word(u8),
    TargetRadius(TargetRadius),
    Body(Shape),
    /// Jumps and range.
    Chain((u32, Fx)),
    Filter(Filter),
    Query(Arc<Query>),
}

/// A type that a field can have.
pub(crate) trait Typed: Sized {
    const KIND: Kind;
    const IS_OPTIONAL: bool = false;
    const WORDS: &[&str] = &[];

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
    const WORDS: &[&str] = T::WORDS;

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

/// For types that a variant of [`Value`] holds as they are.
macro_rules! typed {
    ($($type:ty as $variant:ident $(, default $default:expr)?;)*) => {$(
        impl Typed for $type {
            const KIND: Kind = Kind::$variant;

            fn to_value(&self) -> Option<Value> {
                Some(Value::$variant(Clone::clone(self)))
            }

            fn from_value(key: &'static str, value: Value) -> Result<Self, Error> {
                if let Value::$variant(value) = value { Ok(value) } else { Err(unsuited(key)) }
            }

            $(fn is_default(&self) -> bool {
                PartialEq::eq(self, &$default)
            })?
        }
    )*};
}

typed! {
    bool as Flag, default false;
    u32 as Count, default 0;
    u64 as Number, default 0;
    Fx as Fx, default Fx::ZERO;
    Angle as Angle, default Angle::ZERO;
    Vec2 as Vec2, default Vec2::ZERO;
    UnitId as Unit;
    Faction as Faction;
    Tags as Tags, default Tags::NONE;
    Height as Height, default Height::ANY;
    TargetRadius as TargetRadius, default TargetRadius::Body;
    (u32, Fx) as Chain;
    Filter as Filter, default Filter::new();
    Arc<Query> as Query;
}

/// For enums of words. The default is the one with the number 0.
macro_rules! typed_words {
    ($($type:ty),*) => {$(
        impl $crate::fields::Typed for $type {
            const KIND: $crate::fields::Kind = $crate::fields::Kind::Word(<Self as $crate::words::Word>::WORDS);
            const WORDS: &[&str] = <Self as $crate::words::Word>::NAMES;

            fn to_value(&self) -> Option<$crate::fields::Value> {
                Some($crate::fields::Value::Word(self.code()))
            }

            fn from_value(key: &'static str, value: $crate::fields::Value) -> Result<Self, $crate::Error> {
                value.word(key)
            }

            fn is_default(&self) -> bool {
                self.code() == 0
            }
        }
    )*};
}
pub(crate) use typed_words;

typed_words!(Space, Order, Targets, RangeFrom);

impl Value {
    pub(crate) fn word<T: crate::words::Word>(self, key: &'static str) -> Result<T, Error> {
        let word = if let Self::Word(code) = self { T::of_code(code) } else { None };
        word.ok_or(unsuited(key))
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
