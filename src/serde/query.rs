//! Filters, queries and tasks. Scene files are flat: a task has the keys of a query, and a query
//! those of a filter.
//!
//! They are read as they were given, unchecked: what one peer's step refuses, all must refuse.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::mirror::{Layout, Mirror, NO_ID, mirrored, mirrors, record};
use super::words::Duration;
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::sim::Task;
use crate::world::{
    Faction, Filter, Height, Order, Query, QueryKind, Space, Tags, TargetRadius, Targets,
};

mirrored! {
    /// The keys of a scene's `query` from `targets` to `height`, all optional. Tags are their bits.
    Filter as FilterKeys, Layout<FilterKeys>
}
mirrored! {
    /// The keys of a scene's `query`, without `name` and `expect`. Tags are their bits.
    /// Reading one does not [check](Query::check) it, so it can be given a caster later.
    Query as QueryKeys, Layout<QueryKeys>
}
mirrored! {
    /// The keys of a scene's `task`, without `name` and `expect`, and with a `delay` in ticks in
    /// place of `start`. Tags are their bits. Reading one does not [check](Task::check) it.
    Task as TaskKeys, Layout<TaskKeys>
}

/// A record with the keys of a filter, after its own.
macro_rules! filter_record {
    ($name:ident $label:literal { $($own:tt)* }) => {
        record!($name $label {
            $($own)*
            targets: Option<Targets>,
            faction: Option<Faction>,
            require_tags: Tags,
            exclude_tags: Tags,
            exclude: Vec<UnitId>,
            include_dead: bool,
            include_invulnerable: bool,
            height: Height,
        });

        impl $name {
            #[allow(clippy::needless_update)] // for its own keys, if it has any
            fn of_filter(filter: &Filter) -> Self {
                Self {
                    targets: filter.targets,
                    faction: filter.faction,
                    require_tags: filter.require_tags,
                    exclude_tags: filter.exclude_tags,
                    exclude: filter.excluded_units().into(),
                    include_dead: filter.include_dead,
                    include_invulnerable: filter.include_invulnerable,
                    height: filter.height,
                    ..Self::default()
                }
            }

            fn filter(&self) -> Filter {
                let mut filter = Filter::new();
                (filter.targets, filter.faction) = (self.targets, self.faction);
                filter
                    .with_required_tags(self.require_tags)
                    .with_excluded_tags(self.exclude_tags)
                    .with_excluded_units(self.exclude.iter().copied())
                    .with_include_dead(self.include_dead)
                    .with_include_invulnerable(self.include_invulnerable)
                    .with_height(self.height)
            }
        }
    };
}

/// A record with the keys of a query, after its own.
macro_rules! query_record {
    ($name:ident $label:literal { $($own:tt)* }) => {
        filter_record!($name $label {
            $($own)*
            shape: Option<Shape>,
            sweep: Option<Vec2>,
            nearest: Option<Nearest>,
            caster: Option<UnitId>,
            space: Option<Space>,
            offset: Vec2,
            rotation: Angle,
            target_radius: TargetRadius,
            order: Order,
            limit: Option<u32>,
            moving_targets: bool,
            skip_separating: bool,
        });

        impl $name {
            fn of_query(query: &Query) -> Self {
                let Query {
                    ref kind, ref filter, caster, space, offset, rotation, target_radius, order,
                    limit, min_range, moving_targets, skip_separating, ..
                } = *query;
                let (sweep, range) = match *kind {
                    QueryKind::Overlap { .. } => (None, None),
                    QueryKind::Sweep { motion, .. } => (Some(motion), None),
                    QueryKind::Nearest { range } => (None, Some(range)),
                };
                Self {
                    shape: query.shape().cloned(),
                    nearest: range.or(min_range).map(|_| Nearest { range, min_range }),
                    sweep, caster, space, offset, rotation, target_radius, order, limit,
                    moving_targets, skip_separating,
                    ..Self::of_filter(filter)
                }
            }

            fn query(&self) -> Result<Query, Error> {
                let Self {
                    caster, space, offset, rotation, target_radius, order, moving_targets,
                    skip_separating, ..
                } = *self;
                let Nearest { range, min_range } = self.nearest.unwrap_or_default();
                let plain = plain_query(self.shape.clone(), self.sweep, range)?;
                Ok(Query {
                    kind: plain.kind,
                    limit: self.limit.or(plain.limit),
                    filter: self.filter(),
                    caster, space, offset, rotation, target_radius, order, min_range,
                    moving_targets, skip_separating, ..Query::nearest(Fx::ZERO)
                })
            }
        }
    };
}

/// A record with the keys of a task, after its own.
macro_rules! task_record {
    ($name:ident $label:literal { $($own:tt)* }) => {
        query_record!($name $label {
            $($own)*
            user: u64,
            delay: u64,
            duration: Option<Duration>,
            interval: Option<u64>,
            group: Option<u64>,
            max_hits: Option<u32>,
            aura: bool,
            swept: Option<bool>,
            velocity: Option<Vec2>,
            range: Option<Fx>,
            blocked_by: Tags,
            homing: Option<UnitId>,
            turn_rate: Option<Fx>,
            target_only: bool,
            chain: Option<Chain>,
            growth: Fx,
            max_growth: Option<Fx>,
        });

        impl $name {
            fn of_task(task: &Task) -> Self {
                let Task {
                    ref query, delay_ticks: delay, duration_ticks, interval_ticks: interval, chain,
                    user, group, max_hits, aura, swept, velocity, range, blocked_by, homing,
                    turn_rate, target_only, growth, max_growth, ..
                } = *task;
                Self {
                    duration: duration_ticks.map(Duration),
                    chain: chain.map(|(jumps, range)| Chain { jumps, range }),
                    delay, interval, user, group, max_hits, aura, swept, velocity, range,
                    blocked_by, homing, turn_rate, target_only, growth, max_growth,
                    ..Self::of_query(query)
                }
            }

            fn task(&self) -> Result<Task, Error> {
                let Self {
                    delay: delay_ticks, interval: interval_ticks, user, group, max_hits, aura, swept,
                    velocity, range, blocked_by, homing, turn_rate, target_only, growth, max_growth,
                    ..
                } = *self;
                let task = Task {
                    query: self.query()?,
                    duration_ticks: self.duration.map(|duration| duration.0),
                    chain: None,
                    delay_ticks, interval_ticks, user, group, max_hits, aura, swept, velocity, range,
                    blocked_by, homing, turn_rate, target_only, growth, max_growth, ..Task::new(Query::nearest(Fx::ZERO))
                };
                Ok(match self.chain {
                    Some(Chain { jumps, range }) => task.with_chain(jumps, range),
                    None => task,
                })
            }
        }
    };
}

filter_record!(FilterKeys "Filter" {});
query_record!(QueryKeys "Query" {});
task_record!(TaskKeys "Task" {});
task_record!(StartKeys "Start" { id: Option<TaskId>, });

mirrors! {
    Filter as FilterKeys: |filter| Self::of_filter(filter), |keys| Ok(keys.filter());
    Query as QueryKeys: |query| Self::of_query(query), |keys| keys.query();
    Task as TaskKeys: |task| Self::of_task(task), |keys| keys.task();
    (TaskId, Task) as StartKeys:
        |(id, task)| Self { id: Some(*id), ..Self::of_task(task) },
        |keys| Ok((keys.id.ok_or(NO_ID)?, keys.task()?));
}

/// It lacks a range only to carry the `min_range` that another kind of query was wrongly given.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Nearest {
    range: Option<Fx>,
    min_range: Option<Fx>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chain {
    jumps: u32,
    range: Fx,
}

fn plain_query(
    shape: Option<Shape>,
    sweep: Option<Vec2>,
    range: Option<Fx>,
) -> Result<Query, Error> {
    let invalid = |what, why| Err(Error::Invalid { what, why });
    match (shape, sweep, range) {
        (Some(shape), None, None) => Ok(Query::overlap(shape)),
        (Some(shape), Some(motion), None) => Ok(Query::sweep(shape, motion)),
        (None, None, Some(range)) => Ok(Query::nearest(range)),
        (None, _, None) => invalid("shape", "give a shape, or `nearest` with a range"),
        (_, _, Some(_)) => invalid("nearest", "it takes the place of a shape and a sweep"),
    }
}
