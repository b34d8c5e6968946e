//! Writing and reading a message: lists, tuples and codes.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::id::UnitId;
use crate::replay::budget::too_large;
use crate::replay::error::ensure;
use crate::replay::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    One = 1,
    Two = 2,
}

impl Format {
    /// Refuses what this build has no meaning for. Format 2 grows, so there it is a newer build's.
    pub(crate) fn unknown(self, what: impl fmt::Display) -> Error {
        match self {
            Self::One => Error::invalid(what),
            Self::Two => Error::new(ErrorKind::Newer, format!("{what}: use a newer hitlock")),
        }
    }
}

/// A message that is being written, in the newest format.
#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    pub(crate) bytes: Vec<u8>,
}

impl Output {
    #[inline(always)]
    pub(super) fn list<T>(&mut self, items: &[T], mut put: impl FnMut(&T, &mut Self)) {
        (items.len() as u64).put(self);
        for item in items {
            put(item, self);
        }
    }

    /// A list in which each id is a step from the one before.
    pub(super) fn by_id(&mut self, items: &[(UnitId, impl Wire)]) {
        let mut before = 0;
        self.list(items, |(id, item), out| {
            out.step(core::mem::replace(&mut before, id.get()), id.get());
            item.put(out);
        });
    }
}

/// The rest of a message that is being read.
#[derive(Debug)]
pub(crate) struct Input<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) format: Format,
    /// The bytes of memory that what is yet to be decoded may take.
    pub(super) room: u64,
}

impl<'a> Input<'a> {
    /// Counts the memory of so many decoded values, since a byte can stand for thousands.
    pub(super) fn hold<T>(&mut self, count: usize) -> Result<(), Error> {
        let bytes = count as u64 * size_of::<T>() as u64;
        self.room = self.room.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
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
        let count = self.count()?;
        self.hold::<T>(count)?;
        (0..count).map(|_| take(self)).collect()
    }

    pub(super) fn by_id<T: Wire>(&mut self) -> Result<Vec<(UnitId, T)>, Error> {
        let mut id = 0;
        self.list(|input| {
            id = if input.format == Format::One { input.take()? } else { input.step(id)? };
            Ok((UnitId::new(id), input.take()?))
        })
    }

    /// A list in which each call of `take` reads a byte or more, and adds an item or more.
    pub(super) fn runs<T>(
        &mut self,
        mut take: impl FnMut(&mut Self, &mut Vec<T>) -> Result<(), Error>,
    ) -> Result<Vec<T>, Error> {
        let (count, mut items) = (self.take::<u64>()?, Vec::new());
        while (items.len() as u64) < count {
            let before = items.len();
            take(self, &mut items)?;
            self.hold::<T>(items.len() - before)?;
        }
        ensure(items.len() as u64 == count, "a run goes on after its list").map(|()| items)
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

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Output) {
        out.list(self, T::put);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.list(T::take)
    }
}

impl Wire for Arc<str> {
    fn put(&self, out: &mut Output) {
        (self.len() as u64).put(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (len, text) = (input.count()?, input.bytes);
        input.bytes = &text[len..];
        let text = str::from_utf8(&text[..len]);
        text.map(Self::from).map_err(|_| Error::invalid("a name is not UTF-8"))
    }
}
