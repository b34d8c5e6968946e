//! A scene's queries and tasks, with their names and expected hits.

use std::prelude::rust_2024::*;

use crate::accessors::getters;
use crate::{Query, Task, UnitId};

getters! {
    /// A query of a [`Scene`](super::Scene). It runs on tick 0.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct SceneQuery {
        /// Its name, which no other query of the scene has.
        name: String as &str,
        /// The query.
        query: Query as &Query,
        /// See [`with_expect`](Self::with_expect).
        expect: Option<Vec<UnitId>> as Option<&[UnitId]> = as_deref,
    }
}

impl SceneQuery {
    /// A named query that expects nothing in particular.
    pub fn new(name: impl Into<String>, query: Query) -> Self {
        Self { name: name.into(), query, expect: None }
    }

    /// The hits that it should give, in order.
    #[must_use]
    pub fn with_expect(self, hits: impl IntoIterator<Item = UnitId>) -> Self {
        Self { expect: Some(hits.into_iter().collect()), ..self }
    }
}

getters! {
    /// A task of a [`Scene`](super::Scene).
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct SceneTask {
        /// Its name, which no other task of the scene has.
        name: String as &str,
        /// The task, without a delay.
        task: Task as &Task,
        /// The tick in which it first acts.
        start_tick: u64,
        /// See [`with_expect`](Self::with_expect).
        expect: Option<Vec<(u64, UnitId)>> as Option<&[(u64, UnitId)]> = as_deref,
    }
}

impl SceneTask {
    /// A named task that is started at a tick, from 1. A delay that it has is added to that tick.
    pub fn new(name: impl Into<String>, task: Task, start_tick: u64) -> Self {
        let start_tick = start_tick.saturating_add(task.delay_ticks());
        Self { name: name.into(), task: task.with_delay_ticks(0), start_tick, expect: None }
    }

    /// The tick and unit of each hit that it should make, in order. For an aura, of each enter.
    #[must_use]
    pub fn with_expect(self, hits: impl IntoIterator<Item = (u64, UnitId)>) -> Self {
        Self { expect: Some(hits.into_iter().collect()), ..self }
    }
}
