//! Numbers: bits in binary formats, decimals in text.
#![allow(clippy::disallowed_types)] // a parser hands over `1.5` as a float, which is only printed

use alloc::string::ToString;
use core::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::guard::{ADVICE, is_known_text, read_text};
use crate::math::Fx;

/// 2^19. An `Fx` needs ten decimal places, and from here on floats lie more than 10^-10 apart.
const FLOAT_LIMIT: f64 = 524_288.0;

/// Its bits as an `i64` in binary formats. In text, a string that reads back to the same bits: `"1.5"`.
impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            out.collect_str(self)
        } else {
            out.serialize_i64(self.to_bits())
        }
    }
}

/// Text may have `"1.5"`, `2` or `1.5`. A float is read as its shortest decimal, and is refused from
/// ±524288 on, where it may have lost bits. A whole number without quotes is read only from the
/// well-known text formats, such as JSON, TOML, RON and YAML: from any other it might be the bits.
///
/// Inside a tagged, untagged or flattened type, a binary format needs [`Exact`](crate::Exact).
impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            read_text(input, |input| input.deserialize_any(Decimal))
        } else {
            i64::deserialize(input).map(Self::from_bits)
        }
    }
}

struct Decimal;

impl Decimal {
    fn whole<E: Error>(self, number: i128) -> Result<Fx, E> {
        if number != 0 && !is_known_text::<E>() {
            return Err(E::custom(format_args!(
                "{number} may be a whole number, or its bits. In text, put it in quotes; {ADVICE}"
            )));
        }
        self.visit_str(&number.to_string())
    }
}

impl Visitor<'_> for Decimal {
    type Value = Fx;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a decimal number such as 1.5 or \"1.5\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Fx, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Fx, E> {
        self.whole(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Fx, E> {
        self.whole(number.into())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Fx, E> {
        let value = self.visit_str(&number.to_string())?;
        if number.abs() >= FLOAT_LIMIT {
            return Err(E::custom(format_args!(
                "the float {number} is too large to have kept all its bits: put it in quotes"
            )));
        }
        Ok(value)
    }
}
