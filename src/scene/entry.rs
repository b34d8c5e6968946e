//! A scene's queries and tasks, with their names and expected hits.

use std::prelude::rust_2024::*;

use crate::{Query, Task, UnitId};

/// A query of a [`Scene`](super::Scene). It runs on tick 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneQuery {
    name: String,
    query: Query,
    expect: Option<Vec<UnitId>>,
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

    /// Its name, which no other query of the scene has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The query.
    pub const fn query(&self) -> &Query {
        &self.query
    }

    /// See [`with_expect`](Self::with_expect).
    pub fn expect(&self) -> Option<&[UnitId]> {
        self.expect.as_deref()
    }
}

/// A task of a [`Scene`](super::Scene).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneTask {
    name: String,
    task: Task,
    start_tick: u64,
    expect: Option<Vec<(u64, UnitId)>>,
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

    /// Its name, which no other task of the scene has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The task, without a delay.
    pub const fn task(&self) -> &Task {
        &self.task
    }

    /// The tick in which it first acts.
    pub const fn start_tick(&self) -> u64 {
        self.start_tick
    }

    /// See [`with_expect`](Self::with_expect).
    pub fn expect(&self) -> Option<&[(u64, UnitId)]> {
        self.expect.as_deref()
    }
}
