//! Conversions for renderers and importers: the only place where the core touches a float.
#![allow(clippy::disallowed_types, clippy::float_arithmetic)]

use fixed::types::I32F32;

use super::{Angle, Fx, Vec2};

impl Fx {
    /// The nearest `f32`, for drawing.
    pub fn to_f32(self) -> f32 {
        I32F32::from(self).to_num()
    }

    /// The nearest `f64`, which is exact below 2^21.
    pub fn to_f64(self) -> f64 {
        I32F32::from(self).to_num()
    }

    /// The nearest value (ties to even), or `None` for NaN and for numbers out of range.
    ///
    /// The conversion is the same everywhere, but a float that was computed may not be. Use it
    /// on stored data, or on input before that is sent to the other peers.
    pub fn from_f64(value: f64) -> Option<Self> {
        I32F32::checked_from_num(value).map(Self::from)
    }
}

impl Vec2 {
    /// The nearest `[x, y]`, for drawing.
    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }

    /// The nearest `[x, y]`.
    pub fn to_f64(self) -> [f64; 2] {
        [self.x.to_f64(), self.y.to_f64()]
    }
}

impl Angle {
    /// The angle in radians, for drawing.
    pub fn to_radians_f32(self) -> f32 {
        self.degrees().to_f64().to_radians() as f32
    }
}

#[cfg(feature = "mint")]
macro_rules! into_mint {
    ($($target:ty: $convert:ident),*) => {$(
        impl From<Vec2> for $target {
            fn from(vector: Vec2) -> Self {
                vector.$convert().into()
            }
        }
    )*};
}

#[cfg(feature = "mint")]
into_mint!(
    mint::Vector2<f32>: to_f32,
    mint::Point2<f32>: to_f32,
    mint::Vector2<f64>: to_f64,
    mint::Point2<f64>: to_f64
);
