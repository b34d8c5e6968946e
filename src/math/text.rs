//! Exact decimal text for [`Fx`].

use core::fmt;
use core::str::FromStr;

use fixed::types::I32F32;

use super::Fx;

/// Why a text is not an [`Fx`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseFxError {
    /// It is not a decimal number. NaN and infinity are not.
    NotANumber,
    /// It is a number, but not between -2^31 and 2^31.
    OutOfRange,
}

impl fmt::Display for ParseFxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotANumber => "not a number: write it like 12, -0.5 or 1.5e3",
            Self::OutOfRange => "out of range: a fixed-point number lies within ±2147483648",
        })
    }
}

impl core::error::Error for ParseFxError {}

/// Reads `12`, `-0.5` or `1.5e3` and rounds to the nearest value, ties to even, using no float.
impl FromStr for Fx {
    type Err = ParseFxError;

    fn from_str(text: &str) -> Result<Self, ParseFxError> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        // `fixed` also reads `1@2`, and refuses an exponent that does not fit 32 bits.
        if digits.contains('@') || power.is_empty() || !power.bytes().all(|c| c.is_ascii_digit()) {
            return Err(ParseFxError::NotANumber);
        }
        let is_huge = !power.parse().is_ok_and(|power: usize| power <= digits.len() + 10);
        let is_zero = || exponent.starts_with('-') || !digits.contains(|c| matches!(c, '1'..='9'));
        match I32F32::overflowing_from_str(if is_huge { digits } else { text }) {
            Err(_) => Err(ParseFxError::NotANumber),
            Ok(_) if is_huge && is_zero() => Ok(Self::ZERO),
            Ok((value, false)) if !is_huge => Ok(value.into()),
            Ok(_) => Err(ParseFxError::OutOfRange),
        }
    }
}

/// Prints the shortest decimal that parses back to the same bits, unless a precision is given.
impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&I32F32::from(*self), f)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
