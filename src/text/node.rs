//! The tree that stands between a value and any of its texts.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::Form;
use crate::error::Error;
use crate::math::{Fx, Vec2};
use crate::world::Tags;

/// A value as text has it, without the spelling of any one format.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    None,
    Flag(bool),
    Whole(u64),
    Signed(i64),
    Fx(Fx),
    Vec2(Vec2),
    Tags(Tags),
    /// One of the words that its form allows.
    Word(&'static str),
    Text(String),
    List(Vec<Node>),
    /// No entry is `None`.
    Table(Vec<(&'static str, Node)>),
}

/// A type that is read from text and written to it.
pub trait Mapped: Sized {
    const FORM: Form;
    /// Whether its key can be left out.
    const IS_OPTION: bool = false;

    /// A record leaves out the keys that have their default.
    fn to_node(&self) -> Node;

    /// Refuses what the type's constructors refuse. Queries and tasks are not checked: what one
    /// peer's step refuses, all must refuse.
    fn from_node(node: &Node) -> Result<Self, Fault>;
}

impl Node {
    /// A table of the entries that are not `None`.
    pub fn table(entries: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Table(entries.into_iter().filter(|entry| !entry.1.is_none()).collect())
    }

    pub const fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Those of a table. Any other node has none.
    pub fn entries(&self) -> &[(&'static str, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// The value of a key, which is `None` if it is missing.
    pub fn get(&self, key: &str) -> &Self {
        // `==` would call `memcmp`, which takes longer than these few bytes do.
        let is_it =
            |own: &str| own.len() == key.len() && own.bytes().zip(key.bytes()).all(|(a, b)| a == b);
        self.entries().iter().find(|entry| is_it(entry.0)).map_or(&Self::None, |entry| &entry.1)
    }

    /// Converts the value of a key, which a fault then names.
    pub fn read<T: Mapped>(&self, key: &'static str) -> Result<T, Fault> {
        T::from_node(self.get(key)).map_err(|fault| fault.within(key))
    }

    /// This table, followed by the entries of another whose keys it does not have.
    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        if let (Self::Table(entries), Self::Table(more)) = (&mut self, more) {
            for entry in more {
                if entries.iter().all(|own| own.0 != entry.0) {
                    entries.push(entry);
                }
            }
        }
        self
    }

    #[must_use]
    pub fn without(mut self, keys: &[&str]) -> Self {
        if let Self::Table(entries) = &mut self {
            entries.retain(|entry| !keys.contains(&entry.0));
        }
        self
    }
}

/// Why a node makes no value.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The keys that lead to it, from the innermost outwards.
    pub path: Vec<&'static str>,
    pub error: Error,
    /// Whether keys are missing or do not go together. Otherwise the engine refused a value.
    pub is_malformed: bool,
}

impl Fault {
    pub(super) const fn malformed(what: &'static str, why: &'static str) -> Self {
        Self { path: Vec::new(), error: Error::Invalid { what, why }, is_malformed: true }
    }

    /// For a node that does not have the form of its type, which no reader makes.
    pub(super) const fn unsuited() -> Self {
        Self::malformed("value", "it is missing, or of another kind")
    }

    pub(super) fn within(mut self, key: &'static str) -> Self {
        self.path.push(key);
        self
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { path: Vec::new(), error, is_malformed: false }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut keys = self.path.iter().rev().filter(|&&key| key != self.error.what());
        keys.try_for_each(|key| write!(f, "{key}: "))?;
        self.error.fmt(f)
    }
}
