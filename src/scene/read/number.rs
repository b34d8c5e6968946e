//! Numbers from their text, with no float on the way.

use std::borrow::Cow;
use std::prelude::rust_2024::*;

use crate::{Fx, ParseFxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NotWhole {
    NotANumber,
    Negative,
    Fraction,
    TooLarge,
}

/// Drops the spaces around a number and the underscores between its digits.
fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if !text.contains(['_', '−']) {
        return text.into();
    }
    let joins_digits = |(at, _)| {
        let is_digit = |c: char| c.is_ascii_hexdigit();
        text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)
    };
    let separator = if text.match_indices('_').all(joins_digits) { "" } else { "_" };
    text.replace('_', separator).replace('−', "-").into()
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `0x1f`, `0o17` and `0b11`.
fn with_radix(text: &str) -> Option<u64> {
    let (prefix, digits) = text.split_at_checked(2)?;
    let (_, radix) = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|&(p, _)| p == prefix)?;
    u64::from_str_radix(digits, radix).ok()
}

pub(super) fn fixed(text: &str) -> Result<Fx, ParseFxError> {
    let text = tidy(text);
    match with_radix(&text) {
        Some(number) => number.to_string().parse(),
        None => text.parse(),
    }
}

/// Reads a whole number in any form that is exactly one: `1000`, `1000.0` or `1e3`.
pub(super) fn whole(text: &str) -> Result<u64, NotWhole> {
    let text = tidy(text);
    if let Some(number) = text.parse().ok().or_else(|| with_radix(&text)) {
        return Ok(number);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    let exponent =
        exponent.parse::<i32>().ok().filter(|_| !digits.is_empty() && is_digits(&digits));
    let exponent = i64::from(exponent.ok_or(NotWhole::NotANumber)?);
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    if text.starts_with('-') {
        return Err(NotWhole::Negative);
    }
    let zeros = exponent + integer.len() as i64 - significant.len() as i64;
    let zeros = u32::try_from(zeros).map_err(|_| NotWhole::Fraction)?;
    let scaled = significant.parse::<u64>().ok().zip(10_u64.checked_pow(zeros));
    scaled.and_then(|(number, scale)| number.checked_mul(scale)).ok_or(NotWhole::TooLarge)
}
