//! Tasks and their groups.

use std::collections::{BTreeMap, BTreeSet};
use std::prelude::rust_2024::*;

use super::names::Names;
use super::number;
use super::value::Read;
use crate::scene::syntax::{Kind, Value};
use crate::scene::{Scene, SceneTask};
use crate::text::{self, Besides, Mapped, Source};
use crate::{Task, UnitId};

/// A task is an overlap, and a scene gives it a `start` in place of a `delay`.
const KEYS: Besides<'_> = Besides {
    own: &["name", "start", "group", "expect"],
    hidden: &["sweep", "nearest", "moving_targets", "skip_separating", "delay"],
};

pub(super) fn add_tasks(
    tasks: Vec<(String, Value<'_>)>,
    names: &mut Names,
    scene: &mut Scene,
) -> Read<()> {
    let groups = tasks.iter().filter_map(|&(_, table)| table.get("group"));
    let numbered = groups.filter_map(|group| number::whole(group.text()).ok()).collect();
    let mut groups = Groups { numbered, named: BTreeMap::new(), next: 0 };
    for (name, table) in tasks {
        let task = read(table, KEYS, names)?;
        let task = table.set(task, "group", |group| groups.number(group), Task::with_group)?;
        check(&task, table)?;
        let entry = SceneTask::new(name, task, table.optional("start", Value::tick)?.unwrap_or(1));
        let entry = table.set(entry, "expect", |hits| hits.list(hit), SceneTask::with_expect)?;
        table.check(scene.insert_task(entry))?;
    }
    scene.group_names = groups.named.into_values().map(|(id, name)| (id, name.into())).collect();
    Ok(())
}

/// The keys of a query that a task, which is an overlap, does not have.
pub(super) const NOT_OF_TASKS: &[&str] = &["sweep", "nearest", "moving_targets", "skip_separating"];

pub(super) fn read(table: Value<'_>, besides: Besides<'_>, names: &mut Names) -> Read<Task> {
    let node = text::read_node(table, Task::FORM, besides, names)?;
    table.required("shape", Ok)?;
    Task::from_node(&node).map_err(|fault| table.blame(fault))
}

/// Checks a task. Its burst has keys of the same names, so this finds out whose the fault is.
pub(super) fn check(task: &Task, table: Value<'_>) -> Read<()> {
    table.check(Task { burst: None, ..task.clone() }.check())?;
    table.get("burst").map_or(Ok(()), |burst| burst.check(task.check()))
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
        let name = value.text().trim();
        let (number, _) = *self.named.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            while !self.numbered.insert(self.next) {
                self.next += 1;
            }
            (self.next, name)
        });
        Ok(number)
    }
}
