//! Names, for the people who read a replay.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;

use crate::id::{TaskId, UnitId};
use crate::sim::Sim;

/// So many names of what is gone are kept, since ids may be used again under the same name.
const SPARE_NAMES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Named {
    Unit,
    Task,
    Tag,
}

/// Names for units, tasks and tags, which tools show beside the numbers. They affect no result,
/// and are never compared. A later name for the same number replaces the earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(pub(super) BTreeMap<(Named, u64), Arc<str>>);

impl Labels {
    /// No names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names a unit.
    #[must_use]
    pub fn with_unit(self, id: UnitId, name: impl Into<String>) -> Self {
        self.with(Named::Unit, id.get(), name.into())
    }

    /// Names a task.
    #[must_use]
    pub fn with_task(self, id: TaskId, name: impl Into<String>) -> Self {
        self.with(Named::Task, id.get(), name.into())
    }

    /// Names the tag with this [number](crate::Tags::bit).
    #[must_use]
    pub fn with_tag(self, number: u8, name: impl Into<String>) -> Self {
        self.with(Named::Tag, number.into(), name.into())
    }

    /// A unit's name.
    pub fn unit(&self, id: UnitId) -> Option<&str> {
        self.get(Named::Unit, id.get())
    }

    /// A task's name.
    pub fn task(&self, id: TaskId) -> Option<&str> {
        self.get(Named::Task, id.get())
    }

    /// A tag's name.
    pub fn tag(&self, number: u8) -> Option<&str> {
        self.get(Named::Tag, number.into())
    }

    /// The units that have names, by id.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &str)> {
        self.all(Named::Unit).map(|(number, name)| (UnitId::new(number), name))
    }

    /// The tasks that have names, by id.
    pub fn tasks(&self) -> impl Iterator<Item = (TaskId, &str)> {
        self.all(Named::Task).map(|(number, name)| (TaskId::new(number), name))
    }

    /// Adds the names of another set, which replace its own.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    /// Whether they far outnumber the units and tasks that are `present`.
    pub(super) fn outnumber(&self, present: usize) -> bool {
        self.0.len() > 2 * present + SPARE_NAMES
    }

    /// Forgets the units and tasks that are gone, unless `first` names them.
    pub(crate) fn keep_in_use(&mut self, first: &Self, sim: &Sim) {
        self.0.retain(|key @ &(kind, number), _| match kind {
            _ if first.0.contains_key(key) => true,
            Named::Unit => sim.world.contains(UnitId::new(number)),
            Named::Task => sim.task(TaskId::new(number)).is_some(),
            Named::Tag => true,
        });
    }

    /// About how much memory they take.
    pub(super) fn bytes(&self) -> usize {
        self.0.values().map(|name| 128 + name.len()).sum()
    }

    pub(super) fn all(&self, kind: Named) -> impl Iterator<Item = (u64, &str)> {
        self.0.range((kind, 0)..=(kind, u64::MAX)).map(|(&(_, number), name)| (number, &name[..]))
    }

    fn with(mut self, kind: Named, number: u64, name: String) -> Self {
        self.0.insert((kind, number), name.into());
        self
    }

    fn get(&self, kind: Named, number: u64) -> Option<&str> {
        self.0.get(&(kind, number)).map(Arc::as_ref)
    }
}
