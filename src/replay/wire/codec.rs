//! Numbers, lists and optional fields. Only this file knows of bincode.

use alloc::string::String;
use alloc::vec::Vec;

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::replay::Error;
use crate::replay::error::ensure;

/// bincode sees only records of a fixed size. Lists are read item by item, so that no stored
/// length is ever an amount to allocate.
const LONGEST_RECORD: usize = 64;

fn config() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<LONGEST_RECORD>()
}

/// What has bytes in a message. Each value takes at least one.
pub(in crate::replay) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Result<Self, Error>;
}

pub(in crate::replay) fn encode(value: &impl Wire) -> Vec<u8> {
    let mut out = Vec::new();
    value.put(&mut out);
    out
}

pub(in crate::replay) fn decode<T: Wire>(mut message: &[u8]) -> Result<T, Error> {
    let value = T::take(&mut message)?;
    ensure(message.is_empty(), "a message has bytes left over")?;
    Ok(value)
}

pub(super) fn take<T: Wire>(input: &mut &[u8]) -> Result<T, Error> {
    T::take(input)
}

pub(super) fn put_record<T: Serialize>(record: &T, out: &mut Vec<u8>) {
    const { assert!(size_of::<T>() <= LONGEST_RECORD, "it could not be read back") };
    bincode::serde::encode_into_std_write(record, out, config()).expect("numbers fit in a vector");
}

pub(super) fn take_record<T: DeserializeOwned>(input: &mut &[u8]) -> Result<T, Error> {
    let (record, len) = bincode::serde::decode_from_slice(input, config())
        .map_err(|_| Error::invalid("a record is incomplete, or has a flag that is not 0 or 1"))?;
    *input = &input[len..];
    Ok(record)
}

pub(super) fn unknown(what: &str, code: u8) -> Error {
    Error::invalid(format_args!("this build knows no {what} with the code {code}"))
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                put_record(self, out);
            }

            fn take(input: &mut &[u8]) -> Result<Self, Error> {
                take_record(input)
            }
        }
    )*};
}
numbers!(bool, u8, u16, u32, u64, i64);

macro_rules! tuple {
    ($($type:ident $place:tt),*) => {
        impl<$($type: Wire),*> Wire for ($($type,)*) {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$place.put(out);)*
            }

            fn take(input: &mut &[u8]) -> Result<Self, Error> {
                Ok(($($type::take(input)?,)*))
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

/// Gives a type the bytes of a plainer one, with a conversion each way.
macro_rules! stored_as {
    ($type:ty, $plain:ty, $to:expr, $from:expr) => {
        impl $crate::replay::wire::Wire for $type {
            fn put(&self, out: &mut alloc::vec::Vec<u8>) {
                let to: fn(&Self) -> $plain = $to;
                to(self).put(out);
            }

            fn take(input: &mut &[u8]) -> Result<Self, $crate::replay::Error> {
                let from: fn($plain) -> Result<Self, $crate::replay::Error> = $from;
                from(<$plain>::take(input)?)
            }
        }
    };
}
pub(super) use stored_as;

/// Stores an enum as one byte. The codes are spelled out, so that reordering it changes nothing.
macro_rules! codes {
    ($type:ident, $what:literal, { $($variant:ident = $code:literal),* $(,)? }) => {
        $crate::replay::wire::codec::stored_as!(
            $type,
            u8,
            |value| match value { $($type::$variant => $code),* },
            |code| match code {
                $($code => Ok($type::$variant),)*
                _ => Err($crate::replay::wire::codec::unknown($what, code)),
            }
        );
    };
}
pub(super) use codes;

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let len = u64::take(input)?;
        ensure(len <= input.len() as u64, "a list is longer than its message")?;
        let mut items = Vec::new();
        for _ in 0..len {
            items.push(T::take(input)?);
        }
        Ok(items)
    }
}

stored_as!(String, Vec<u8>, |text| text.as_bytes().to_vec(), |bytes| {
    String::from_utf8(bytes).map_err(|_| Error::invalid("a name is not UTF-8"))
});

/// Writes a mask, and after it the fields that are present. Each call takes the next bit.
pub(super) struct PutFields<'a> {
    out: &'a mut Vec<u8>,
    mask_at: usize,
    bit: usize,
}

impl<'a> PutFields<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>) -> Self {
        let mask_at = out.len();
        0_u32.put(out);
        Self { out, mask_at, bit: 0 }
    }

    /// A field that is only its bit.
    pub(super) fn flag(&mut self, is_set: bool) -> &mut Self {
        self.out[self.mask_at + self.bit / 8] |= u8::from(is_set) << (self.bit % 8);
        self.bit += 1;
        self
    }

    pub(super) fn when(&mut self, is_present: bool, value: &impl Wire) -> &mut Self {
        if is_present {
            value.put(self.out);
        }
        self.flag(is_present)
    }

    pub(super) fn option(&mut self, value: &Option<impl Wire>) -> &mut Self {
        match value {
            Some(value) => self.when(true, value),
            None => self.flag(false),
        }
    }

    /// A field that is left out when it is zero or empty.
    pub(super) fn nonzero<T: Wire + Default + PartialEq>(&mut self, value: &T) -> &mut Self {
        self.when(*value != T::default(), value)
    }
}

/// Reads what [`PutFields`] wrote.
pub(super) struct TakeFields<'a, 'b> {
    input: &'a mut &'b [u8],
    mask: u32,
}

impl<'a, 'b> TakeFields<'a, 'b> {
    /// `known` is the number of fields that `what` has.
    pub(super) fn new(input: &'a mut &'b [u8], what: &str, known: u32) -> Result<Self, Error> {
        let mask = u32::take(input)?;
        ensure(
            mask >> known == 0,
            format_args!("{what} has a field that this build does not know"),
        )?;
        Ok(Self { input, mask })
    }

    pub(super) fn flag(&mut self) -> bool {
        let is_set = self.mask & 1 == 1;
        self.mask >>= 1;
        is_set
    }

    pub(super) fn option<T: Wire>(&mut self) -> Result<Option<T>, Error> {
        self.flag().then(|| T::take(self.input)).transpose()
    }

    pub(super) fn nonzero<T: Wire + Default>(&mut self) -> Result<T, Error> {
        Ok(self.option()?.unwrap_or_default())
    }
}
