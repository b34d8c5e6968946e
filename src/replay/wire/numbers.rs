//! Numbers: at full width in format 1, and short in format 2. Only this file knows of bincode.

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{Format, Input, Output, Wire};
use crate::math::{Fx, Vec2};
use crate::replay::Error;
use crate::replay::error::ensure;

/// bincode sees only numbers.
fn config() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<16>()
}

/// So many low bits are zero in a multiple of 1/256, as many typed numbers are.
const ROUND_BITS: u32 = 24;

#[inline]
pub(super) const fn is_round(number: Fx) -> bool {
    number.to_bits().trailing_zeros() >= ROUND_BITS
}

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
#[inline]
const fn zigzag(number: i128) -> u128 {
    (number << 1 ^ number >> 127) as u128
}

const fn unzigzag(number: u128) -> i128 {
    (number >> 1) as i128 ^ -((number & 1) as i128)
}

/// The bit of each byte that says that more follow.
const MORE: u64 = u64::from_le_bytes([0x80; 8]);

/// The low 56 bits, with seven in each byte.
#[inline(always)]
const fn spread(bits: u64) -> u64 {
    let bits = bits & 0x0fff_ffff | (bits & 0x00ff_ffff_f000_0000) << 4;
    let bits = bits & 0x0000_3fff_0000_3fff | (bits & 0x0fff_c000_0fff_c000) << 2;
    bits & 0x007f_007f_007f_007f | (bits & 0x3f80_3f80_3f80_3f80) << 1
}

fn narrow<T: TryFrom<U>, U>(number: U) -> Result<T, Error> {
    T::try_from(number).map_err(|_| Error::invalid("a number is too large for its field"))
}

impl Output {
    /// At full width, as the framing has its numbers.
    pub(super) fn full(&mut self, number: impl Serialize) {
        bincode::serde::encode_into_std_write(number, &mut self.bytes, config())
            .expect("numbers fit in a vector");
    }

    /// Seven bits in each byte, the lowest first. The high bit says that more follow.
    #[inline(always)]
    pub(super) fn short(&mut self, number: u128) {
        if number < 0x80 { self.bytes.push(number as u8) } else { self.longer(number) }
    }

    fn longer(&mut self, mut number: u128) {
        while number >> 56 != 0 {
            self.bytes.extend((spread(number as u64) | MORE).to_le_bytes());
            number >>= 56;
        }
        self.word(number as u64);
    }

    /// A number of up to 56 bits, all at once, since a loop over its bytes ends in a wrong guess.
    #[inline(always)]
    fn word(&mut self, number: u64) {
        let bytes = spread(number);
        let (spare_bits, end) = ((bytes | 1).leading_zeros() & 56, self.bytes.len() + 8);
        self.bytes.extend_from_slice(&(bytes | MORE >> 8 >> spare_bits).to_le_bytes());
        self.bytes.truncate(end - spare_bits as usize / 8);
    }

    /// A number as its distance from another, modulo 2^64.
    #[inline]
    pub(super) fn step(&mut self, from: u64, to: u64) {
        self.short((zigzag((to.wrapping_sub(from) as i64).into()) as u64).into());
    }
}

impl Input<'_> {
    pub(super) fn full<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let (number, len) = bincode::serde::decode_from_slice(self.bytes, config())
            .map_err(|_| Error::invalid("a record is incomplete"))?;
        self.bytes = &self.bytes[len..];
        Ok(number)
    }

    pub(super) fn short(&mut self) -> Result<u128, Error> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let [byte] = self.array()?;
            ensure(shift < 126 || byte < 4, "a number is too large for its field")?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
            shift += 7;
        }
    }

    pub(super) fn step(&mut self, from: u64) -> Result<u64, Error> {
        Ok(from.wrapping_add_signed(self.take()?))
    }
}

impl Wire for u8 {
    #[inline]
    fn put(&self, out: &mut Output) {
        out.bytes.push(*self);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.array().map(|[byte]| byte)
    }
}

stored_as!(bool, u8, |flag| u8::from(*flag), |byte| {
    ensure(byte < 2, "a flag is not 0 or 1").map(|()| byte == 1)
});

macro_rules! unsigned {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            #[inline]
            fn put(&self, out: &mut Output) {
                out.short((*self).into());
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                match input.format {
                    Format::One => input.full(),
                    Format::Two => narrow(input.short()?),
                }
            }
        }
    )*};
}
unsigned!(u32, u64);
stored_as!(usize, u64, |place| *place as u64, |place| Ok(place.try_into().unwrap_or(usize::MAX)));

impl Wire for i128 {
    fn put(&self, out: &mut Output) {
        out.short(zigzag(*self));
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.short().map(unzigzag)
    }
}

stored_as!(i64, i128, |number| (*number).into(), narrow);

impl Wire for Fx {
    #[inline(always)]
    fn put(&self, out: &mut Output) {
        let (bits, is_long) = (self.to_bits(), !is_round(*self));
        let number = if is_long { bits } else { bits >> ROUND_BITS };
        match (number << 1 ^ number >> 63) as u64 {
            zigzag if zigzag >> 55 == 0 => out.word(zigzag << 1 | u64::from(is_long)),
            zigzag => out.longer(u128::from(zigzag) << 1 | u128::from(is_long)),
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        if input.format == Format::One {
            return input.full().map(Self::from_bits);
        }
        let stored = input.short()?;
        let number: i64 = narrow(unzigzag(stored >> 1))?;
        let shift = if stored & 1 == 0 { ROUND_BITS } else { 0 };
        narrow(i128::from(number) << shift).map(Self::from_bits)
    }
}

/// A number that would not get shorter, and so is at full width in both formats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Checksum(pub(super) u64);

impl Wire for Checksum {
    fn put(&self, out: &mut Output) {
        out.bytes.extend(self.0.to_le_bytes());
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.array().map(u64::from_le_bytes).map(Self)
    }
}

/// `to - from`, modulo 2^64 in the bits, since a refused value may be any.
#[inline]
pub(super) const fn minus(to: Fx, from: Fx) -> Fx {
    Fx::from_bits(to.to_bits().wrapping_sub(from.to_bits()))
}

/// The inverse of [`minus`].
#[inline]
pub(super) const fn plus(from: Fx, by: Fx) -> Fx {
    Fx::from_bits(from.to_bits().wrapping_add(by.to_bits()))
}

/// [`minus`] for vectors.
#[inline]
pub(super) const fn offset(from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(minus(to.x, from.x), minus(to.y, from.y))
}

/// [`plus`] for vectors.
#[inline]
pub(super) const fn moved(from: Vec2, by: Vec2) -> Vec2 {
    Vec2::new(plus(from.x, by.x), plus(from.y, by.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_has_seven_bits_in_each_byte() {
        for bits in 1..=128 {
            for number in [u128::MAX, 1 << 127, u128::MAX / 7 * 5].map(|it| it >> (128 - bits)) {
                let (mut out, len) = (Output::default(), usize::div_ceil(bits, 7));
                out.short(number);
                let byte = |at| (number >> (7 * at)) as u8 & 0x7f | u8::from(at + 1 < len) << 7;
                assert!(out.bytes.into_iter().eq((0..len).map(byte)), "{number}");
            }
        }
    }
}
