//! Writing and reading a message: lists, tuples and codes.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::replay::error::ensure;
use crate::replay::{Error, ErrorKind};
use crate::world::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    One = 1,
    Two = 2,
}

impl Format {
    /// The format that a match under these rules is recorded in.
    pub(crate) fn of(rules: Rules) -> Self {
        if rules == Rules::V1 { Self::One } else { Self::Two }
    }

    /// Refuses what this build has no meaning for. Format 2 grows, so there it is a newer build's.
    pub(crate) fn unknown(self, what: impl fmt::Display) -> Error {
        match self {
            Self::One => Error::invalid(what),
            Self::Two => Error::new(ErrorKind::Newer, format!("{what}: use a newer hitlock")),
        }
    }
}

/// A message that is being written.
#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) bytes: Vec<u8>,
    pub(crate) format: Format,
    /// The first thing that format 1 has no bytes for. The message is then void.
    pub(crate) unfit: Option<&'static str>,
}

impl Output {
    pub(crate) const fn new(format: Format) -> Self {
        Self { bytes: Vec::new(), format, unfit: None }
    }

    /// Begins again, with one value.
    pub(crate) fn encode(&mut self, value: &impl Wire) -> &[u8] {
        self.bytes.clear();
        value.put(self);
        &self.bytes
    }

    /// Notes that `what` is being written, which came with format 2.
    pub(super) fn needs_format_2(&mut self, what: &'static str) {
        if self.format == Format::One {
            self.unfit.get_or_insert(what);
        }
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut put: impl FnMut(&T, &mut Self)) {
        (items.len() as u64).put(self);
        items.iter().for_each(|item| put(item, self));
    }
}

/// The rest of a message that is being read.
#[derive(Debug)]
pub(crate) struct Input<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) format: Format,
}

impl<'a> Input<'a> {
    /// Reads a whole message.
    pub(super) fn read<T>(
        format: Format,
        bytes: &'a [u8],
        take: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut input = Self { bytes, format };
        let value = take(&mut input)?;
        ensure(input.bytes.is_empty(), "a message has bytes left over").map(|()| value)
    }

    pub(super) fn take<T: Wire>(&mut self) -> Result<T, Error> {
        T::take(self)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let split = self.bytes.split_first_chunk();
        let (head, rest) = split.ok_or_else(|| Error::invalid("a record is incomplete"))?;
        self.bytes = rest;
        Ok(*head)
    }

    /// The count of a list, each of whose items takes a byte or more.
    pub(super) fn count(&mut self) -> Result<usize, Error> {
        let count: u64 = self.take()?;
        ensure(count <= self.bytes.len() as u64, "a list is longer than its message")?;
        Ok(count as usize)
    }

    /// Item by item, so that no stored count is ever an amount to allocate.
    pub(super) fn list<T>(
        &mut self,
        mut take: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        (0..self.count()?).map(|_| take(self)).collect()
    }

    /// A list in which each call of `take` reads a byte or more, and adds an item or more.
    pub(super) fn runs<T>(
        &mut self,
        mut take: impl FnMut(&mut Self, &mut Vec<T>) -> Result<(), Error>,
    ) -> Result<Vec<T>, Error> {
        let (count, mut items) = (self.take::<u64>()?, Vec::new());
        while (items.len() as u64) < count {
            take(self, &mut items)?;
        }
        ensure(items.len() as u64 == count, "a run goes on after its list").map(|()| items)
    }

    fn slice(&mut self) -> Result<&'a [u8], Error> {
        let len = self.count()?;
        let slice;
        (slice, self.bytes) = self.bytes.split_at(len);
        Ok(slice)
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.slice()?).map_err(|_| Error::invalid("a name is not UTF-8"))
    }

    /// A code, of which format 1 has so many.
    pub(super) fn code(&mut self, what: &str, in_format_1: u8) -> Result<u8, Error> {
        match self.take()? {
            code if code >= in_format_1 && self.format == Format::One => {
                Err(self.unknown(what, code))
            }
            code => Ok(code),
        }
    }

    pub(super) fn unknown(&self, what: &str, code: u8) -> Error {
        self.format.unknown(format_args!("this build knows no {what} with the code {code}"))
    }
}

/// What has bytes in a message. Each value takes at least one.
pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Output);
    fn take(input: &mut Input<'_>) -> Result<Self, Error>;
}

pub(crate) fn decode<T: Wire>(format: Format, message: &[u8]) -> Result<T, Error> {
    Input::read(format, message, T::take)
}

macro_rules! tuple {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Wire),*> Wire for ($($type,)*) {
            #[inline]
            fn put(&self, out: &mut Output) {
                $(self.$index.put(out);)*
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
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
        impl $crate::replay::wire::codec::Wire for $type {
            #[inline]
            fn put(&self, out: &mut $crate::replay::wire::Output) {
                let to: fn(&Self) -> $plain = $to;
                to(self).put(out);
            }

            fn take(
                input: &mut $crate::replay::wire::codec::Input<'_>,
            ) -> Result<Self, $crate::replay::Error> {
                let from: fn($plain) -> Result<Self, $crate::replay::Error> = $from;
                from(input.take()?)
            }
        }
    };
}
pub(super) use stored_as;

/// Stores an enum of words by its numbers, of which format 1 has those below the one given.
macro_rules! codes {
    ($type:ty, $what:literal, $in_format_1:literal) => {
        impl $crate::replay::wire::codec::Wire for $type {
            fn put(&self, out: &mut $crate::replay::wire::Output) {
                out.bytes.push(self.code());
            }

            fn take(
                input: &mut $crate::replay::wire::codec::Input<'_>,
            ) -> Result<Self, $crate::replay::Error> {
                let code = input.code($what, $in_format_1)?;
                Self::from_code(code).ok_or_else(|| input.unknown($what, code))
            }
        }
    };
}
pub(super) use codes;

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Output) {
        out.list(self, T::put);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.list(T::take)
    }
}

macro_rules! texts {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Output) {
                (self.len() as u64).put(out);
                out.bytes.extend_from_slice(self.as_bytes());
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                input.text().map(Self::from)
            }
        }
    )*};
}
texts!(String, Arc<str>);
