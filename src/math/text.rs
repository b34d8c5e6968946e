//! Exact decimal text for [`Fx`].

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use ethnum::U256;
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

/// Prints the shortest decimal that parses back to the same bits. With a precision, it rounds
/// the exact value to so many places, as a float does.
impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `fixed` would stop too early beside a short decimal, and print 0.2 + 1 ULP as 0.2.
        let size = self.to_bits().unsigned_abs();
        if let Some(places) = f.precision() {
            return f.pad_integral(*self >= Self::ZERO, "", &to_places(size, places));
        }
        let (fraction, places) = shortest_fraction(size as u32);
        let mut text = [b'.'; 21];
        let (whole, start) = (size >> 32, 9 - (size >> 32).max(1).ilog10() as usize);
        write_digits(&mut text[start..10], whole);
        write_digits(&mut text[11..11 + places], fraction);
        let end = if places == 0 { 10 } else { 11 + places };
        let text = str::from_utf8(&text[start..end]).map_err(|_| fmt::Error)?;
        f.pad_integral(*self >= Self::ZERO, "", text)
    }
}

/// The digits and the number of places of the shortest decimal within half a ULP of `bits / 2^32`.
/// Ten places always do. Of several it is the nearest, with ties to even.
fn shortest_fraction(bits: u32) -> (u64, usize) {
    let (mut digits, mut rest, mut places, mut ulp) = (0, bits, 0, 1);
    // In units of 2^-32 of the last place, `rest` is what is cut off and `ulp` is one ULP.
    while 2 * u64::from(rest.min(rest.wrapping_neg())) >= ulp {
        let tenfold = u64::from(rest) * 10;
        (digits, rest) = (digits * 10 + (tenfold >> 32), tenfold as u32);
        (places, ulp) = (places + 1, ulp * 10);
    }
    (digits + u64::from((rest, digits % 2) > (1 << 31, 0)), places)
}

/// `bits / 2^32` to so many places, with ties to even.
fn to_places(bits: u64, places: usize) -> String {
    // 32 places are exact. 64 + 107 bits.
    let known = places.min(32);
    let scaled = U256::from(bits) * 10_u128.pow(known as u32);
    let (digits, rest) = (scaled >> 32_u32, scaled.as_u32());
    let digits = digits + u128::from((rest, digits.as_u32() % 2) > (1 << 31, 0));
    let mut text = format!("{digits:0width$}", width = known + 1);
    if places > 0 {
        text.insert(text.len() - known, '.');
    }
    text + &"0".repeat(places - known)
}

fn write_digits(slots: &mut [u8], mut number: u64) {
    for slot in slots.iter_mut().rev() {
        *slot = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
