//! From a tree of keys and values to a checked scene.

mod alone;
mod entries;
mod grid;
mod names;
mod number;
mod task;
mod value;
mod walls;

use std::collections::BTreeSet;
use std::format;
use std::prelude::rust_2024::*;

pub use self::alone::{parse_abilities, parse_command, parse_query, parse_task, parse_unit};
use self::names::Names;
use self::value::Read;
use super::error::Excerpt;
use super::names::{NamedList, TagNames, free_name};
use super::syntax::Value;
use super::{Scene, SceneError};
use crate::text::Known;
use crate::text::Source;
use crate::{Rules, Settings, World};

const VERSION: u64 = 1;

const KEYS: &[&str] = &[
    "version",
    "rules",
    "content",
    "ticks",
    "tolerance",
    "cell_size",
    "bounds",
    "allies",
    "tags",
    "unit",
    "grid",
    "outline",
    "query",
    "task",
    "command",
];

pub(super) fn scene(top: Value<'_>, default_rules: Rules) -> Read<Scene> {
    // First, since a newer version may well have keys that this one does not.
    let has_version = top.optional("version", version)?.is_some();
    top.known_entries(Known::only(KEYS))?;
    if top.children().next().is_none() {
        return Err(SceneError::new("the scene is empty: it has no keys"));
    }
    // A scene that was written under rules 1 may name its version and not its rules.
    let rules = rules(top)?.unwrap_or(if has_version { Rules::V1 } else { default_rules });
    let mut scene = Scene::new(world(top, rules)?);
    scene.content = top.optional("content", Value::u64)?.unwrap_or(0);
    scene.ticks = top.optional("ticks", |ticks| ticks.whole_in(0..=Scene::MAX_TICKS))?.unwrap_or(0);
    let mut names = Names { tags: TagNames::default(), tasks: Some(NamedList::new()) };
    top.optional("tags", |list| names.tags(list))?;
    for table in top.tables("unit")? {
        entries::add_unit(table, &mut names, &mut scene)?;
    }
    for table in top.tables("grid")? {
        walls::add_grid(table, &mut names, &mut scene)?;
    }
    for table in top.tables("outline")? {
        walls::add_outline(table, &mut names, &mut scene)?;
    }
    for (name, table) in named(top, "query")? {
        entries::add_query(name, table, &mut names, &mut scene)?;
    }
    // Commands name tasks, and tasks are cast by units that commands spawn.
    let tasks = named(top, "task")?;
    for (name, _) in &tasks {
        names.tasks.get_or_insert_with(NamedList::new).insert(name.clone(), name.clone());
    }
    for table in top.tables("command")? {
        entries::add_command(table, &mut names, &mut scene)?;
    }
    task::add_tasks(tasks, &mut names, &mut scene)?;
    scene.tag_names = names.tags;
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

fn rules(top: Value<'_>) -> Read<Option<Rules>> {
    top.optional("rules", |rules| top.check(Rules::try_from(rules.whole(u32::MAX.into())? as u32)))
}

fn world(top: Value<'_>, rules: Rules) -> Read<World> {
    let settings = Settings::new().with_rules(rules);
    let settings = top.set(settings, "tolerance", Value::fx, Settings::with_tolerance)?;
    let settings = top.set(settings, "cell_size", Value::fx, Settings::with_cell_size)?;
    let corners = |bounds: Value<'_>| {
        let (min, max) = bounds.pair("[[x0, y0], [x1, y1]]")?;
        Ok((min.vec2()?, max.vec2()?))
    };
    let settings = top
        .set(settings, "bounds", corners, |settings, (min, max)| settings.with_bounds(min, max))?;
    let mut world = top.check(World::with_settings(settings))?;
    let alliances = top.optional("allies", |lists| lists.list(|list| list.list(Value::faction)))?;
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
fn named<'t>(top: Value<'t>, kind: &str) -> Read<Vec<(String, Value<'t>)>> {
    let (values, mut taken) = (top.tables(kind)?, BTreeSet::new());
    for name in values.iter().filter_map(|&value| value.get("name")) {
        if !taken.insert(name.string()?) {
            let text = Excerpt(name.text());
            return Err(name.error(format!("duplicate name: there is a {kind} \"{text}\" already")));
        }
    }
    let name = |number: u32, value: Value<'_>| match value.get("name") {
        Some(name) => name.text().into(),
        None => free_name(format!("{kind}-{number}"), |name| taken.contains(name)),
    };
    Ok((1..).zip(values).map(|(number, value)| (name(number, value), value)).collect())
}
