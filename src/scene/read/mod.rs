//! From a tree of keys and values to a checked scene.

mod alone;
mod command;
mod fields;
mod grid;
mod number;
mod query;
mod shape;
mod task;
mod unit;
mod value;

use std::collections::BTreeSet;
use std::format;
use std::prelude::rust_2024::*;

pub use self::alone::{parse_abilities, parse_command, parse_query, parse_task, parse_unit};
use self::fields::Reader;
use self::value::{Read, Table};
use super::error::Excerpt;
use super::names::{Named, TagNames, free_name};
use super::syntax::Value;
use super::{Scene, SceneError};
use crate::{Rules, Settings, World};

const VERSION: u64 = 1;

const KEYS: &[&str] = &[
    "version",
    "rules",
    "content",
    "ticks",
    "tolerance",
    "cell_size",
    "allies",
    "tags",
    "unit",
    "grid",
    "query",
    "task",
    "command",
];

pub(super) fn scene(root: Value<'_>, default_rules: Rules) -> Read<Scene> {
    // First, since a newer version may well have keys that this one does not.
    let has_version = Table(root).get("version", version)?.is_some();
    let top = root.table(KEYS.iter().copied())?;
    if root.len() == 0 {
        return Err(SceneError::new("the scene is empty: it has no keys"));
    }
    // A scene that was written under rules 1 may name its version and not its rules.
    let rules = rules(top)?.unwrap_or(if has_version { Rules::V1 } else { default_rules });
    let mut scene = Scene::new(world(top, rules)?);
    scene.content = top.get("content", Value::u64)?.unwrap_or(0);
    scene.ticks = top.get("ticks", |ticks| ticks.whole_in(0..=Scene::MAX_TICKS))?.unwrap_or(0);
    let mut reader = Reader { rules, tag_names: TagNames::default(), adds_tags: true };
    top.get("tags", |names| reader.tags(names))?;
    for value in top.tables("unit")? {
        reader.add_unit(value, &mut scene)?;
    }
    reader.allow(top, "grid", Rules::V2)?;
    for value in top.tables("grid")? {
        reader.add_grid(value, &mut scene)?;
    }
    for (name, value) in named(top, "query")?.entries {
        reader.add_query(name, value, &mut scene)?;
    }
    // Commands name tasks, and tasks are cast by units that commands spawn.
    let tasks = named(top, "task")?;
    for value in top.tables("command")? {
        reader.add_command(value, &tasks, &mut scene)?;
    }
    reader.add_tasks(tasks.entries, &mut scene)?;
    scene.tag_names = reader.tag_names;
    Ok(scene)
}

fn version(value: Value<'_>) -> Read<()> {
    match value.whole_in(1..=u64::MAX)? {
        VERSION => Ok(()),
        newer => Err(value.error(format!(
            "version {newer} is newer than this build, which reads version {VERSION}: update hitlock"
        ))),
    }
}

fn rules(top: Table<'_>) -> Read<Option<Rules>> {
    top.get("rules", |rules| top.check(Rules::try_from(rules.u32()?)))
}

fn world(top: Table<'_>, rules: Rules) -> Read<World> {
    let settings = Settings::new().with_rules(rules);
    let settings = top.set(settings, "tolerance", Value::fx, Settings::with_tolerance)?;
    let settings = top.set(settings, "cell_size", Value::fx, Settings::with_cell_size)?;
    let mut world = top.check(World::with_settings(settings))?;
    let alliances = top.get("allies", |lists| lists.list(|list| list.list(Value::faction)))?;
    for mut factions in alliances.unwrap_or_default() {
        factions.sort_unstable();
        factions.dedup();
        for (&a, &b) in factions.iter().flat_map(|a| factions.iter().map(move |b| (a, b))) {
            top.check(world.set_allied(a, b, true))?;
        }
    }
    Ok(world)
}

/// The queries or tasks with their names. The third that has none is `query-3` or `task-3`.
fn named<'t>(top: Table<'t>, kind: &str) -> Read<Named<(String, Value<'t>)>> {
    let (values, mut taken) = (top.tables(kind)?, BTreeSet::new());
    for name in values.iter().filter_map(|&value| Table(value).value("name")) {
        if !taken.insert(name.string()?) {
            let text = Excerpt(name.text());
            return Err(name.error(format!("duplicate name: there is a {kind} \"{text}\" already")));
        }
    }
    let mut named = Named::new();
    for (number, value) in (1_u32..).zip(values) {
        let name = match Table(value).value("name") {
            Some(name) => name.text().into(),
            None => free_name(format!("{kind}-{number}"), |name| taken.contains(name)),
        };
        named.insert(name.clone(), (name, value));
    }
    Ok(named)
}
