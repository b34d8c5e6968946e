//! Tasks and their groups.

use std::collections::{BTreeMap, BTreeSet};
use std::prelude::rust_2024::*;

use super::fields::{Reader, keys};
use super::value::{Read, Table};
use super::{number, query, shape};
use crate::scene::syntax::{Kind, Value};
use crate::scene::{Scene, SceneTask};
use crate::{Error, Query, Task, UnitId};

impl Reader {
    pub(super) fn add_tasks(
        &mut self,
        tasks: Vec<(String, Value<'_>)>,
        scene: &mut Scene,
    ) -> Read<()> {
        let groups = tasks.iter().filter_map(|&(_, value)| Table(value).value("group"));
        let numbered = groups.filter_map(|group| number::whole(group.text()).ok()).collect();
        let mut groups = Groups { numbered, named: BTreeMap::new(), next: 0 };
        for (name, value) in tasks {
            let own = ["name", "start", "group", "expect"];
            let (task, table) = (self.task(value, &own, &["delay", "group"])?, Table(value));
            let task = table.set(task, "group", |group| groups.number(group), Task::with_group)?;
            let entry = SceneTask::new(name, task, table.get("start", Value::tick)?.unwrap_or(1));
            let entry =
                table.set(entry, "expect", |hits| hits.list(hit), SceneTask::with_expect)?;
            checked(entry.task().clone(), table, |task| task.check())?;
            table.check(scene.put_task(entry))?;
        }
        scene.group_names =
            groups.named.into_values().map(|(id, name)| (id, name.into())).collect();
        Ok(())
    }

    /// Its table has the caller's `own` keys, in place of the task's keys `besides`.
    pub(super) fn task(
        &mut self,
        value: Value<'_>,
        own: &[&'static str],
        besides: &[&str],
    ) -> Read<Task> {
        let of_query =
            query::shared_keys().filter(|key| !["moving_targets", "skip_separating"].contains(key));
        let known =
            own.iter().copied().chain(["shape"]).chain(of_query).chain(keys::<Task>(besides));
        let table = value.table(known)?;
        let query = self.fill(Query::overlap(table.need("shape", shape::shape)?), table, &[])?;
        self.fill(Task::new(query), table, besides)
    }
}

/// Checks a task. Its burst has keys of the same names, so this finds out whose the fault is.
pub(super) fn checked(
    task: Task,
    table: Table<'_>,
    check: fn(Task) -> Result<(), Error>,
) -> Read<()> {
    table.check(check(task.clone().without_burst()))?;
    table.value("burst").map_or(Ok(()), |burst| Table(burst).check(check(task)))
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
