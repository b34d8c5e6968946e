//! One value of a game's own.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use twox_hash::XxHash3_64;

use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};

/// The value of one of a [game's fields](crate::GameFields). It converts from each integer type,
/// `bool` (0 or 1), ids, [`Fx`], [`Angle`] (degrees), [`Vec2`] and text.
///
/// Numbers are compared by value: the integer 5 equals the `Fx` 5, and has its checksum.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub enum GameValue {
    /// An integer. The type that it came from makes no difference.
    Int(i128),
    /// A number.
    Fx(Fx),
    /// A vector.
    Vec2(Vec2),
    /// Text.
    Text(Arc<str>),
}

impl GameValue {
    /// Its kind and two words, for the checksum. A whole number counts as an integer.
    #[inline]
    pub(super) fn words(&self) -> [u64; 3] {
        match self {
            Self::Fx(number) if number.to_bits() as u32 == 0 => {
                Self::Int((number.to_bits() >> 32).into()).words_by_type()
            }
            _ => self.words_by_type(),
        }
    }

    #[inline]
    pub(super) fn words_by_type(&self) -> [u64; 3] {
        match self {
            Self::Int(number) => [0, *number as u64, (number >> 64) as u64],
            Self::Fx(number) => [1, number.to_bits() as u64, 0],
            Self::Vec2(vector) => [2, vector.x.to_bits() as u64, vector.y.to_bits() as u64],
            Self::Text(text) => [3, XxHash3_64::oneshot(text.as_bytes()), 0],
        }
    }
}

impl PartialEq for GameValue {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(own), Self::Text(other)) => own == other,
            _ => self.words() == other.words(),
        }
    }
}

/// Text is quoted and escaped, so that it cannot pass for a number or for more lines of a report.
impl fmt::Display for GameValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Fx(number) => number.fmt(f),
            Self::Vec2(Vec2 { x, y }) => write!(f, "[{x}, {y}]"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

macro_rules! from {
    ($($($type:ty),+ => |$value:ident| $convert:expr;)*) => {$($(
        impl From<$type> for GameValue {
            #[inline]
            fn from($value: $type) -> Self {
                $convert
            }
        }
    )+)*};
}

from! {
    bool, u8, u16, u32, u64, i8, i16, i32, i64 => |number| Self::Int(number.into());
    usize, isize => |number| Self::Int(number as i128);
    UnitId, TaskId => |id| Self::Int(id.get().into());
    Fx => |number| Self::Fx(number);
    Angle => |angle| Self::Fx(angle.degrees());
    Vec2 => |vector| Self::Vec2(vector);
    &str, String => |text| Self::Text(text.into());
    &String => |text| Self::Text(text.as_str().into());
}
