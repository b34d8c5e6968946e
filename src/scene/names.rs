//! Lists that are looked up by name, and the names of tags.

use std::collections::BTreeMap;
use std::format;
use std::prelude::rust_2024::*;

use crate::Tags;
use crate::text::is_same_tag;

/// Entries in the order of their insertion, with distinct names.
#[derive(Clone, Debug)]
pub(super) struct NamedList<T> {
    pub(super) entries: Vec<T>,
    places: BTreeMap<String, usize>,
}

impl<T> NamedList<T> {
    pub(super) const fn new() -> Self {
        Self { entries: Vec::new(), places: BTreeMap::new() }
    }

    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// Adds an entry, or replaces the one of that name. Gives its place.
    pub(super) fn insert(&mut self, name: String, entry: T) -> usize {
        let place = *self.places.entry(name).or_insert(self.entries.len());
        match self.entries.get_mut(place) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        place
    }
}

/// `base`, or if that is taken, the first free one of `base-2`, `base-3` and so on.
pub(super) fn free_name(base: String, is_taken: impl Fn(&str) -> bool) -> String {
    if !is_taken(&base) {
        return base;
    }
    (2_u64..).map(|count| format!("{base}-{count}")).find(|name| !is_taken(name)).unwrap_or(base)
}

/// A name for each tag up to the highest that has one. They differ by more than letter case
/// and the spaces around them.
#[derive(Clone, Debug, Default)]
pub(super) struct TagNames(pub(super) Vec<String>);

impl TagNames {
    pub(super) const MAX: usize = 64;

    pub(super) fn bit(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|other| is_same_tag(other, name))
    }

    /// The tag of this name, which is the next free one if the name is new.
    pub(super) fn intern(&mut self, name: &str) -> Option<Tags> {
        let bit = self.bit(name).or_else(|| {
            (self.0.len() < Self::MAX).then(|| {
                self.0.push(name.trim().into());
                self.0.len() - 1
            })
        })?;
        Some(Tags::from_bits(1 << bit))
    }

    /// Makes up names, so that all of these tags have one.
    pub(super) fn cover(&mut self, tags: Tags) {
        for bit in self.0.len()..Self::MAX - tags.to_bits().leading_zeros() as usize {
            let name = free_name(format!("tag-{bit}"), |name| self.bit(name).is_some());
            self.0.push(name);
        }
    }

    pub(super) fn of(&self, tags: Tags) -> impl Iterator<Item = &str> {
        let names = self.0.iter().enumerate();
        names.filter(move |(bit, _)| tags.to_bits() >> bit & 1 == 1).map(|(_, name)| name.as_str())
    }
}
