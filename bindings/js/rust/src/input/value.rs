//! A view of one value that JavaScript wrote.

use std::iter;

use crate::fault::{Fault, Result};
use crate::tape::*;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    tag: u8,
    content: &'a [u8],
    /// The game's names for its tags, by bit.
    pub tag_names: &'a [String],
}

impl<'a> Value<'a> {
    /// The list that all these bytes are the items of.
    pub fn list(content: &'a [u8], tag_names: &'a [String]) -> Self {
        Self { tag: LIST, content, tag_names }
    }

    pub fn is_none(self) -> bool {
        self.tag == NONE
    }

    pub fn is_table(self) -> bool {
        self.tag == TABLE
    }

    pub fn flag(self) -> Option<bool> {
        matches!(self.tag, FALSE | TRUE).then_some(self.tag == TRUE)
    }

    pub fn number(self) -> Option<f64> {
        let byte = || self.content.first().filter(|_| self.tag == BYTE).map(|&byte| byte.into());
        self.eight(NUMBER).map(f64::from_le_bytes).or_else(byte)
    }

    pub fn bigint(self) -> Option<i128> {
        let unsigned = self.eight(UNSIGNED).map(|bytes| u64::from_le_bytes(bytes).into());
        unsigned.or_else(|| self.eight(SIGNED).map(|bytes| i64::from_le_bytes(bytes).into()))
    }

    fn eight(self, tag: u8) -> Option<[u8; 8]> {
        if self.tag == tag { self.content.try_into().ok() } else { None }
    }

    pub fn text(self) -> Option<&'a str> {
        str::from_utf8(self.text_bytes()?).ok()
    }

    /// For a text that is only compared.
    pub fn text_bytes(self) -> Option<&'a [u8]> {
        (self.tag == TEXT).then_some(self.content)
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        (self.tag == BYTES).then_some(self.content)
    }

    /// A `Uint8Array` crosses as bytes, even where it is a list of small ids.
    pub fn items(self) -> Option<Items<'a>> {
        matches!(self.tag, LIST | BYTES).then_some(Items(self))
    }

    /// The keys and values of an object. JavaScript leaves out those that are null or undefined.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a [u8], Self)>> {
        let mut items =
            if self.is_table() { Items(self) } else { return self.refuse("an object") };
        Ok(iter::from_fn(move || Some((items.next()?.content, items.next()?))))
    }

    /// The value of a key, which is none if it is missing.
    #[inline]
    pub fn value_of(self, key: &str) -> Result<Self> {
        let found = self.entries()?.find(|entry| is_key(entry.0, key));
        Ok(found.map_or(self.none(), |entry| entry.1))
    }

    pub fn none(self) -> Self {
        Self { tag: NONE, content: &[], ..self }
    }

    #[cold]
    pub fn refuse<T>(self, expected: &str) -> Result<T> {
        Err(self.unlike(expected))
    }

    #[cold]
    pub fn unlike(self, expected: &str) -> Fault {
        let found = match (self.number(), self.bigint(), self.text(), self.tag) {
            (Some(number), ..) if number.is_infinite() => "an infinity".into(),
            (Some(number), ..) if number.abs() >= 1e21 => format!("{number:e}"),
            (Some(number), ..) => number.to_string(),
            (_, Some(bigint), ..) => format!("{bigint}n"),
            (_, _, Some(text), _) => excerpt(text.as_bytes()),
            (.., NONE) => "nothing".into(),
            (.., FALSE | TRUE) => (self.tag == TRUE).to_string(),
            (.., BYTES) => "bytes".into(),
            (.., LIST) => format!("a list of {}", Items(self).count()),
            _ => "an object".into(),
        };
        Fault::argument(format_args!("expected {expected}, but got {found}"))
    }
}

/// `==` would call `memcmp`, which in WebAssembly takes longer than these few bytes do.
#[inline]
pub fn is_key(given: &[u8], name: &str) -> bool {
    given.len() == name.len() && iter::zip(given, name.bytes()).all(|(&a, b)| a == b)
}

/// The start of a text, in quotes.
pub fn excerpt(text: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&text[..text.len().min(60)]))
}

pub struct Items<'a>(Value<'a>);

impl<'a> Items<'a> {
    /// The next one, which is none past the end, as a missing argument is.
    pub fn take_one(&mut self) -> Value<'a> {
        self.next().unwrap_or(self.0.none())
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        let (&tag, rest) = self.0.content.split_first()?;
        let tag = if self.0.tag == BYTES { BYTE } else { tag };
        let (length, rest) = match tag {
            BYTE => (1, self.0.content),
            NONE | FALSE | TRUE => (0, rest),
            NUMBER | UNSIGNED | SIGNED => (8, rest),
            _ => rest.split_first_chunk().map(|(head, rest)| (u32::from_le_bytes(*head), rest))?,
        };
        let (content, rest) = rest.split_at_checked(length as usize)?;
        self.0.content = rest;
        Some(Value { tag, content, ..self.0 })
    }
}
