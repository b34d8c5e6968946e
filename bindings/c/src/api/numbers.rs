//! Numbers from text and floats, and the aim at a moving target.
#![allow(clippy::disallowed_types)] // the one way in for a float

use std::ffi::c_char;

use hitlock as rs;

use crate::results::Intercept;
use crate::status::{Failure, HL_STATUS_BAD_TEXT};
use crate::values::{Bool, Fx, Vec2};

export!(
    /// Reads a decimal number, rounded to the nearest with no float in between.
    fn hl_fx_parse(text: &str, value: Out<Fx>) {
        let number = text.parse::<rs::Fx>();
        value.put(number.map_err(|error| Failure::new(HL_STATUS_BAD_TEXT, error))?.into())
    }

    /// Gives the shortest text that reads back to the same bits. 32 bytes always hold it.
    fn hl_fx_format(value: Fx, text: Buffer<c_char>) {
        text.print(rs::Fx::from(value))
    }

    /// The nearest number. It fails for NaN and what is out of range. A float that was computed may differ
    /// between machines: use this on stored data, or on input before that is sent.
    fn hl_fx_from_double(value: f64) -> Fx {
        let unfit = || Failure::bad_argument("value", &format!("{value} is not within ±2^31"));
        rs::Fx::from_f64(value).map(Into::into).ok_or_else(unfit)
    }

    /// Where and when a shot of this speed meets a target that keeps its velocity, if it can.
    fn hl_intercept(
        from: Vec2,
        speed: Fx,
        target: Vec2,
        target_velocity: Vec2,
        intercept: Out<Intercept>,
        found: Out<Bool>,
    ) {
        let met = rs::intercept(from.into(), speed.into(), target.into(), target_velocity.into());
        intercept.put(met.map(Intercept::new).unwrap_or_default())?;
        found.put(met.is_some().into())
    }
);
