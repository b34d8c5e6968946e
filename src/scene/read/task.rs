//! Tasks and their groups.

use std::collections::{BTreeMap, BTreeSet};
use std::prelude::rust_2024::*;

use super::value::{Read, Table};
use super::{number, query, shape, tags, tick};
use crate::scene::names::TagNames;
use crate::scene::syntax::{Kind, Value};
use crate::scene::{Scene, SceneTask};
use crate::{Query, Task, UnitId};

const KEYS: &[&str] = &[
    "user",
    "start",
    "duration",
    "velocity",
    "range",
    "swept",
    "interval",
    "group",
    "max_hits",
    "aura",
    "blocked_by",
    "homing",
    "turn_rate",
    "target_only",
    "chain",
    "growth",
    "max_growth",
];

pub(super) fn add_all(tasks: Vec<(String, Value<'_>)>, scene: &mut Scene) -> Read<()> {
    let groups = tasks.iter().filter_map(|&(_, value)| Table(value).value("group"));
    let numbered = groups.filter_map(|group| number::whole(group.text()).ok()).collect();
    let mut groups = Groups { numbered, named: BTreeMap::new(), next: 0 };
    for (name, value) in tasks {
        let table = value.table(&[query::SHARED_KEYS, KEYS])?;
        let task = task(table, &mut scene.tag_names)?;
        let task = table.set(task, "group", |group| groups.number(group), Task::with_group)?;
        let entry = SceneTask::new(name, task, table.get("start", tick)?.unwrap_or(1));
        let entry = table.set(entry, "expect", |hits| hits.list(hit), SceneTask::with_expect)?;
        table.check(scene.put_task(entry))?;
    }
    scene.group_names = groups.named.into_values().map(|(id, name)| (id, name.into())).collect();
    Ok(())
}

fn task(table: Table<'_>, names: &mut TagNames) -> Read<Task> {
    let query = Query::overlap(table.need("shape", shape::shape)?);
    let task = Task::new(query::with_shared(query, table, names)?);
    let task = table.set(task, "user", Value::u64, Task::with_user)?;
    let task = table.set(task, "duration", duration, Task::with_duration_ticks)?;
    let task = table.set(task, "interval", Value::u64, Task::with_interval_ticks)?;
    let task = table.set(task, "max_hits", Value::u32, Task::with_max_hits)?;
    let task = table.set(task, "aura", Value::bool, Task::with_aura)?;
    let task = table.set(task, "swept", Value::bool, Task::with_swept)?;
    let task = table.set(task, "growth", Value::fx, Task::with_growth)?;
    let task = table.set(task, "max_growth", Value::fx, Task::with_max_growth)?;
    with_flight(task, table, names)
}

fn with_flight(task: Task, table: Table<'_>, names: &mut TagNames) -> Read<Task> {
    let task = table.set(task, "velocity", Value::vec2, Task::with_velocity)?;
    let task = table.set(task, "range", Value::fx, Task::with_range)?;
    let task = table.set(task, "blocked_by", |value| tags(value, names), Task::with_blocked_by)?;
    let task = table.set(task, "homing", Value::id, Task::with_homing)?;
    let task = table.set(task, "turn_rate", Value::fx, Task::with_turn_rate)?;
    let task = table.set(task, "target_only", Value::bool, Task::with_target_only)?;
    let Some(chain) = table.get("chain", |chain| chain.table(&[&["jumps", "range"]]))? else {
        return Ok(task);
    };
    Ok(task.with_chain(chain.need("jumps", Value::u32)?, chain.need("range", Value::fx)?))
}

fn duration(value: Value<'_>) -> Read<u64> {
    match number::whole(value.text()) {
        _ if value.is_word("forever") => Ok(Task::FOREVER),
        Err(number::NotWhole::NotANumber) => {
            Err(value.expected("a number of ticks or \"forever\""))
        }
        _ => value.u64(),
    }
}

fn hit(value: Value<'_>) -> Read<(u64, UnitId)> {
    let (tick, unit) = value.pair("[tick, unit]")?;
    Ok((tick.u64()?, unit.id()?))
}

/// Gives each named group the lowest number that no other group has.
struct Groups<'t> {
    numbered: BTreeSet<u64>,
    /// By the name in lower case: the number, and the name as first spelled.
    named: BTreeMap<String, (u64, &'t str)>,
    next: u64,
}

impl<'t> Groups<'t> {
    fn number(&mut self, value: Value<'t>) -> Read<u64> {
        if value.kind() != Kind::String || number::whole(value.text()).is_ok() {
            return value.u64();
        }
        let (number, _) =
            *self.named.entry(value.text().to_ascii_lowercase()).or_insert_with(|| {
                while !self.numbered.insert(self.next) {
                    self.next += 1;
                }
                (self.next, value.text())
            });
        Ok(number)
    }
}
