//! The small values that all structs are made of.

use hitlock as rs;

/// False if 0, and otherwise true.
pub type Bool = u8;

/// A number with 32 bits on each side of the point. It is a struct so that a plain `1` or `0.5`
/// cannot be mistaken for one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fx {
    /// The number times 2^32.
    pub bits: i64,
}

/// Degrees, counter-clockwise from +x. Any number will do, and results are above -180 and up to 180.
pub type Angle = Fx;

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Forward, in a shape's own frame.
    pub x: Fx,
    /// To the left, in a shape's own frame.
    pub y: Fx,
}

/// A random generator (PCG32), with the same draws on every machine. Keep it in the game's state, and
/// roll it back with that.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rng {
    /// Its whole state.
    pub bits: u64,
}

/// A value that may be left out. `HL_SET` and `HL_SOME` give it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Opt<T> {
    /// Whether there is a value.
    pub is_set: Bool,
    /// The value, if there is one.
    pub value: T,
}

impl<T> Opt<T> {
    pub(crate) fn get(&self) -> Option<&T> {
        (self.is_set != 0).then_some(&self.value)
    }

    /// The value as the core has it.
    pub(crate) fn to<U: From<T>>(self) -> Option<U> {
        (self.is_set != 0).then(|| self.value.into())
    }
}

impl<T: Default, U: Into<T>> From<Option<U>> for Opt<T> {
    fn from(value: Option<U>) -> Self {
        value.map_or_else(Self::default, |value| Self { is_set: 1, value: value.into() })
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

impl From<Fx> for rs::Fx {
    fn from(value: Fx) -> Self {
        Self::from_bits(value.bits)
    }
}

impl From<rs::Fx> for Fx {
    fn from(value: rs::Fx) -> Self {
        Self { bits: value.to_bits() }
    }
}

impl From<Angle> for rs::Angle {
    fn from(degrees: Angle) -> Self {
        Self::from_degrees(degrees.into())
    }
}

impl From<rs::Angle> for Angle {
    fn from(angle: rs::Angle) -> Self {
        angle.degrees().into()
    }
}

impl From<Vec2> for rs::Vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl From<rs::Vec2> for Vec2 {
    fn from(rs::Vec2 { x, y }: rs::Vec2) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}
