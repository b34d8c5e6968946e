//! The small values that all structs are made of. The generator's header.h has them for C.

use std::ffi::c_char;

use hitlock as rs;

use crate::status::{Failure, Result};

pub type Bool = u8;
pub type Angle = Fx;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fx {
    pub bits: i64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: Fx,
    pub y: Fx,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rng {
    pub bits: u64,
}

/// Whole characters of UTF-8, and a closing zero.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text([c_char; 256]);

impl<T: ToString> From<&T> for Text {
    fn from(value: &T) -> Self {
        let mut text = value.to_string();
        while text.len() >= size_of::<Self>() {
            text.pop();
        }
        Self(std::array::from_fn(|at| text.as_bytes().get(at).map_or(0, |&byte| byte as c_char)))
    }
}

/// A value that may be left out.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Opt<T> {
    /// C gives a plain number, as in `.caster = 1`, to a struct's first member. In the header this is a
    /// pointer, so that compilers object, and where one only warns, the number is found here.
    pub slip: usize,
    pub is_set: Bool,
    pub value: T,
}

impl<T> Opt<T> {
    pub(crate) fn get(&self, key: &str) -> Result<Option<&T>> {
        if self.slip != 0 {
            let why = "it is optional, so give it by HL_SOME or HL_SET, and start from zeros";
            return Err(Failure::bad_argument(key, why));
        }
        Ok((self.is_set != 0).then_some(&self.value))
    }

    /// The value as the core has it.
    pub(crate) fn to<U: From<T>>(self, key: &str) -> Result<Option<U>> {
        Ok(self.get(key)?.is_some().then(|| self.value.into()))
    }
}

impl<T: Default, U: Into<T>> From<Option<U>> for Opt<T> {
    fn from(value: Option<U>) -> Self {
        value.map_or_else(Self::default, |value| Self { slip: 0, is_set: 1, value: value.into() })
    }
}

/// Calls a setter if there is something to set.
pub(crate) trait With: Sized {
    fn with<V>(self, value: Option<V>, setter: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<T> With for T {}

macro_rules! conversions {
    ($(|$it:ident: $from:ty| -> $to:ty = $value:expr;)*) => {$(
        impl From<$from> for $to {
            fn from($it: $from) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    |it: Fx| -> rs::Fx = Self::from_bits(it.bits);
    |it: rs::Fx| -> Fx = Self { bits: it.to_bits() };
    |it: Angle| -> rs::Angle = Self::from_degrees(it.into());
    |it: rs::Angle| -> Angle = it.degrees().into();
    |it: Vec2| -> rs::Vec2 = Self::new(it.x.into(), it.y.into());
    |it: rs::Vec2| -> Vec2 = Self { x: it.x.into(), y: it.y.into() };
}
