//! The change from one report of a game's fields to the next.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::discriminant;

use super::Error;
use super::error::ensure;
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
        let mut names: Vec<_> = old.names().chain(new.names()).collect();
        names.sort();
        names.dedup();
        let changes =
            names.into_iter().map(|name| Self::of(name, &old.column(name), &new.column(name)));
        changes.filter(|change| !(change.removed.is_empty() && change.set.is_empty())).collect()
    }

    fn of(name: &Arc<str>, old: &[Entry], new: &[Entry]) -> Self {
        let (mut removed, mut set, mut old) = (Vec::new(), Vec::new(), old.iter().peekable());
        for entry in new {
            while let Some(gone) = old.next_if(|old| old.0 < entry.0) {
                removed.push(gone.0);
            }
            // A number that changes only its type is equal, but is read back as it was reported.
            let is_same =
                |old: &Entry| old == entry && discriminant(&old.1) == discriminant(&entry.1);
            if !old.next_if(|old| old.0 == entry.0).is_some_and(is_same) {
                set.push(entry.clone());
            }
        }
        removed.extend(old.map(|gone| gone.0));
        Self { name: name.clone(), removed, set }
    }

    /// After an error `fields` must not be used.
    pub(super) fn apply_all(changes: &[Self], fields: &mut GameFields) -> Result<(), Error> {
        let is_sorted = changes.is_sorted_by(|a, b| a.name < b.name);
        ensure(is_sorted, "the game's fields are out of order, or one is there twice")?;
        changes.iter().try_for_each(|change| change.apply(fields))
    }

    fn apply(&self, fields: &mut GameFields) -> Result<(), Error> {
        let (mut removed, mut set) = (self.removed.iter().peekable(), self.set.iter().peekable());
        let mut entries = Vec::new();
        for old in fields.column(&self.name).iter() {
            entries.extend(core::iter::from_fn(|| set.next_if(|new| new.0 < old.0)).cloned());
            if removed.next_if_eq(&&old.0).is_none() {
                entries.push(set.next_if(|new| new.0 == old.0).unwrap_or(old).clone());
            }
        }
        entries.extend(set.cloned());
        fields.set_column(&self.name, &entries);
        ensure(removed.next().is_none(), "a change removes a game's field that is not there")
    }
}
