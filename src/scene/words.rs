//! The words of enumerations, for reading and writing alike.

use crate::{Order, Space, Targets};

pub(super) const SPACES: &[(&str, Space)] = &[("caster", Space::Caster), ("world", Space::World)];

pub(super) const ORDERS: &[(&str, Order)] = &[("distance", Order::Distance), ("id", Order::Id)];

pub(super) const TARGETS: &[(&str, Targets)] = &[
    ("enemies", Targets::Enemies),
    ("allies", Targets::Allies),
    ("self", Targets::Caster),
    ("others", Targets::Others),
    ("all", Targets::All),
];

pub(super) fn word_for<T: PartialEq>(words: &[(&'static str, T)], meaning: &T) -> &'static str {
    words.iter().find(|(_, other)| other == meaning).map_or("", |(word, _)| word)
}
