//! What the page asks for. It holds the whole view, edits and all, so tabs do not disturb each other.

use hitlock::{TaskId, UnitId};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::edit::Edits;

/// An id. It travels as a string, since JavaScript's numbers cannot hold them all.
#[derive(Clone, Copy, PartialEq)]
pub struct Id(pub u64);

impl From<UnitId> for Id {
    fn from(id: UnitId) -> Self {
        Self(id.get())
    }
}

impl From<TaskId> for Id {
    fn from(id: TaskId) -> Self {
        Self(id.get())
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// The subject is `task` if there is one, then none if `bare`, and else a query. With no name for
/// that, the tick's first query or task stands in for one that it lacks.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// Of the files that the page was opened on.
    #[serde(skip_serializing)]
    pub edition: Option<String>,
    pub document: usize,
    pub tick: u64,
    pub task: Option<Id>,
    pub bare: bool,
    pub query: usize,
    pub query_name: Option<String>,
    pub selected: Option<Id>,
    /// The task's whole life, in place of this tick.
    pub whole: bool,
    /// Of the funnel.
    pub step: Option<usize>,
    /// Of a scene file.
    #[serde(skip_serializing)]
    pub edits: Edits,
    /// Of this tick alone.
    #[serde(skip_serializing)]
    pub copy: Option<Edits>,
}
