//! The change from one report of a game's fields to the next.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::discriminant;

use super::Error;
use super::error::ensure;
use super::sorted::{changes, join, patched};
use crate::game::{Entry, GameFields};
use crate::id::UnitId;

/// What became of the values of one name. Each list ascends strictly by owner.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldChange {
    pub(crate) name: Arc<str>,
    pub(crate) removed: Vec<Option<UnitId>>,
    pub(crate) set: Vec<Entry>,
}

impl FieldChange {
    /// By name. From no fields, that is all of `new`.
    pub(super) fn between(old: &GameFields, new: &GameFields) -> Vec<Self> {
        let all = join(old.columns(), new.columns()).map(|(name, old, new)| {
            Self::of(name, &old.unwrap_or_default(), &new.unwrap_or_default())
        });
        all.filter(|change| !(change.removed.is_empty() && change.set.is_empty())).collect()
    }

    fn of(name: &Arc<str>, old: &[Entry], new: &[Entry]) -> Self {
        // A number that changes only its type is equal, but is read back as it was reported.
        let is_same = |a: &Entry, b: &Entry| a == b && discriminant(&a.1) == discriminant(&b.1);
        let change = |old: Option<&Entry>, new: &Entry| {
            old.is_none_or(|old| !is_same(old, new)).then(|| new.clone())
        };
        let (removed, set) = changes(old, new, |entry| entry.0, change);
        Self { name: name.clone(), removed, set }
    }

    /// After an error `fields` must not be used.
    pub(super) fn apply_all(changes: &[Self], fields: &mut GameFields) -> Result<(), Error> {
        let is_sorted = changes.is_sorted_by(|a, b| a.name < b.name);
        ensure(is_sorted, "the game's fields are out of order, or one is there twice")?;
        for Self { name, removed, set } in changes {
            let old = fields.column(name);
            let [old, new] = [&old[..], set].map(|all| all.iter().map(|entry| (entry.0, entry)));
            fields.set_column(name, &patched(old, removed, new, |entry, _| Ok(entry.clone()))?);
        }
        Ok(())
    }
}
