//! Optional fields: a mask, and after it the fields whose bits are set.

use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire};
use crate::id::UnitId;
use crate::replay::Error;

/// Each call takes the next bit. The mask is written when this is dropped.
pub(super) struct PutFields<'a> {
    out: &'a mut Output,
    start: usize,
    mask: u64,
    bit: u32,
}

impl<'a> PutFields<'a> {
    #[inline]
    pub(super) fn new(out: &'a mut Output) -> Self {
        let start = out.bytes.len();
        out.bytes.push(0);
        Self { out, start, mask: 0, bit: 0 }
    }

    /// A field that is only its bit.
    #[inline]
    pub(super) fn flag(&mut self, is_set: &bool) -> &mut Self {
        self.mask |= u64::from(*is_set) << self.bit;
        self.bit += 1;
        self
    }

    #[inline(always)]
    pub(super) fn with(&mut self, is_present: bool, put: impl FnOnce(&mut Output)) -> &mut Self {
        if is_present {
            put(self.out);
        }
        self.flag(&is_present)
    }

    #[inline]
    pub(super) fn option(&mut self, value: &Option<impl Wire>) -> &mut Self {
        self.with(value.is_some(), |out| value.iter().for_each(|value| value.put(out)))
    }

    /// A field that is left out when it is zero or empty.
    #[inline]
    pub(super) fn nonzero<T: Wire + Default + PartialEq>(&mut self, value: &T) -> &mut Self {
        self.with(*value != T::default(), |out| value.put(out))
    }

    pub(super) fn by_id(&mut self, items: &[(UnitId, impl Wire)]) -> &mut Self {
        self.with(!items.is_empty(), |out| out.by_id(items))
    }
}

impl Drop for PutFields<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.out.bytes[self.start] = self.mask as u8;
        if self.mask >= 0x80 {
            lengthen(self.out, self.start, self.mask);
        }
    }
}

/// For a mask that has outgrown its one byte.
fn lengthen(out: &mut Output, start: usize, mask: u64) {
    let end = out.bytes.len();
    out.short((mask >> 7).into());
    let more = out.bytes.len() - end;
    out.bytes[start] |= 0x80;
    out.bytes[start + 1..].rotate_right(more);
}

/// Reads what [`PutFields`] wrote.
pub(super) struct TakeFields<'a, 'b> {
    input: &'a mut Input<'b>,
    mask: u128,
}

impl<'a, 'b> TakeFields<'a, 'b> {
    /// `known` is the number of fields that `what` has in formats 1 and 2. With none, it has no mask.
    pub(super) fn new(
        input: &'a mut Input<'b>,
        what: &str,
        known: [u32; 2],
    ) -> Result<Self, Error> {
        let (mask, known) = match input.format {
            Format::One if known[0] == 0 => (0, 0),
            Format::One => (input.take::<u32>()?.into(), known[0]),
            Format::Two => (input.short()?, known[1]),
        };
        if mask >> known != 0 {
            let why = format_args!("this build does not know a field of a stored {what}");
            return Err(input.format.unknown(why));
        }
        Ok(Self { input, mask })
    }

    pub(super) fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.with(|_| Ok(()))?.is_some())
    }

    pub(super) fn with<T>(
        &mut self,
        take: impl FnOnce(&mut Input<'b>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let is_set = self.mask & 1 == 1;
        self.mask >>= 1;
        is_set.then(|| take(self.input)).transpose()
    }

    pub(super) fn option<T: Wire>(&mut self) -> Result<Option<T>, Error> {
        self.with(T::take)
    }

    pub(super) fn nonzero<T: Wire + Default>(&mut self) -> Result<T, Error> {
        self.or_default(T::take)
    }

    pub(super) fn by_id<T: Wire>(&mut self) -> Result<Vec<(UnitId, T)>, Error> {
        self.or_default(Input::by_id)
    }

    pub(super) fn or_default<T: Default>(
        &mut self,
        take: impl FnOnce(&mut Input<'b>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Ok(self.with(take)?.unwrap_or_default())
    }
}
