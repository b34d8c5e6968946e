//! Queries, and the keys that tasks share with them.

use std::prelude::rust_2024::*;

use super::value::{Read, Table};
use super::{shape, tags};
use crate::scene::names::TagNames;
use crate::scene::syntax::Value;
use crate::scene::words::{ORDERS, SPACES, TARGETS};
use crate::scene::{Scene, SceneQuery};
use crate::{Filter, Query, TargetRadius};

const KEYS: &[&str] = &["nearest", "sweep", "moving_targets", "skip_separating"];

pub(super) const SHARED_KEYS: &[&str] = &[
    "name",
    "shape",
    "caster",
    "space",
    "offset",
    "rotation",
    "targets",
    "faction",
    "require_tags",
    "exclude_tags",
    "exclude",
    "include_dead",
    "include_invulnerable",
    "height",
    "target_radius",
    "order",
    "limit",
    "expect",
];

pub(super) fn add(name: String, value: Value<'_>, scene: &mut Scene) -> Read<()> {
    let table = value.table(&[SHARED_KEYS, KEYS])?;
    let query = with_shared(kind(table)?, table, &mut scene.tag_names)?;
    let query = table.set(query, "moving_targets", Value::bool, Query::with_moving_targets)?;
    let query = table.set(query, "skip_separating", Value::bool, Query::with_skip_separating)?;
    let entry = SceneQuery::new(name, query);
    let entry = table.set(entry, "expect", |ids| ids.list(Value::id), SceneQuery::with_expect)?;
    table.check(scene.put_query(entry))
}

fn kind(table: Table<'_>) -> Read<Query> {
    table.one_of(&["nearest", "sweep"])?;
    match table.one_of(&["shape", "nearest"])? {
        Some(("shape", value)) => Ok(match table.get("sweep", Value::vec2)? {
            Some(motion) => Query::sweep(shape::shape(value)?, motion),
            None => Query::overlap(shape::shape(value)?),
        }),
        Some((_, value)) => {
            let nearest = value.table(&[&["range", "min_range"]])?;
            let query = Query::nearest(nearest.need("range", Value::fx)?);
            nearest.set(query, "min_range", Value::fx, Query::with_min_range)
        }
        None => Err(table.0.error("the key `shape` or `nearest` is missing")),
    }
}

/// Adds the pose, filter, order and limit.
pub(super) fn with_shared(query: Query, table: Table<'_>, names: &mut TagNames) -> Read<Query> {
    let query = table.set(query, "caster", Value::id, Query::cast_by)?;
    let query = table.set(query, "space", |word| word.word(SPACES), Query::with_space)?;
    let query = table.set(query, "offset", Value::vec2, Query::with_offset)?;
    let query = table.set(query, "rotation", Value::angle, Query::with_rotation)?;
    let query = table.set(query, "target_radius", target_radius, Query::with_target_radius)?;
    let query = table.set(query, "order", |word| word.word(ORDERS), Query::with_order)?;
    let query = table.set(query, "limit", Value::u32, Query::with_limit)?;
    Ok(query.with_filter(filter(table, names)?))
}

fn filter(table: Table<'_>, names: &mut TagNames) -> Read<Filter> {
    let filter =
        table.set(Filter::new(), "targets", |word| word.word(TARGETS), Filter::with_targets)?;
    let filter = table.set(filter, "faction", Value::faction, Filter::with_faction)?;
    let filter =
        table.set(filter, "require_tags", |v| tags(v, names), Filter::with_required_tags)?;
    let filter =
        table.set(filter, "exclude_tags", |v| tags(v, names), Filter::with_excluded_tags)?;
    let filter =
        table.set(filter, "exclude", |v| v.list(Value::id), Filter::with_excluded_units)?;
    let filter = table.set(filter, "include_dead", Value::bool, Filter::with_include_dead)?;
    let filter = table.set(
        filter,
        "include_invulnerable",
        Value::bool,
        Filter::with_include_invulnerable,
    )?;
    table.set(filter, "height", Value::height, Filter::with_height)
}

fn target_radius(value: Value<'_>) -> Read<TargetRadius> {
    const RULES: &[&str] = &["fixed", "at_least"];
    if value.is_scalar() {
        return value.word(&[("body", TargetRadius::Body), ("center", TargetRadius::Center)]);
    }
    match value.table(&[RULES])?.one_of(RULES)? {
        Some(("fixed", radius)) => radius.fx().map(TargetRadius::Fixed),
        Some((_, radius)) => radius.fx().map(TargetRadius::AtLeast),
        None => Err(value.error("the key `fixed` or `at_least` is missing")),
    }
}
