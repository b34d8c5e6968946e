//! Commands.

use std::format;
use std::prelude::rust_2024::*;

use super::fields::Reader;
use super::unit;
use super::value::{Read, Table};
use crate::scene::Scene;
use crate::scene::error::{Excerpt, suggestion};
use crate::scene::names::Named;
use crate::scene::state::id_at;
use crate::scene::syntax::Value;
use crate::{Command, Rules, TaskId};

const ACTIONS: [&str; 8] =
    ["spawn", "despawn", "set", "move_to", "place", "stop", "steer", "alliance"];

type Tasks<'t> = Named<(String, Value<'t>)>;

/// The one key of a command that says what it does, and its value.
fn action<'t>(table: Table<'t>, actions: &[&'static str]) -> Read<(&'static str, Value<'t>)> {
    let none = || table.0.error(format!("a command needs one of: {}", actions.join(", ")));
    table.one_of(actions)?.ok_or_else(none)
}

impl Reader {
    pub(super) fn add_command(
        &mut self,
        value: Value<'_>,
        tasks: &Tasks<'_>,
        scene: &mut Scene,
    ) -> Read<()> {
        let table = value.table(["tick"].into_iter().chain(ACTIONS))?;
        let (tick, (action, value)) = (table.need("tick", Value::tick)?, action(table, &ACTIONS)?);
        let own = if action == "spawn" { unit::SCENE_KEYS } else { &["id", "name"] };
        let command = self.command(action, value, own, |name| task_id(name, tasks))?;
        let unit = command.unit_id();
        table.check(scene.put_command(tick, command))?;
        unit.map_or(Ok(()), |id| unit::note(id, Table(value), scene))
    }

    /// A command outside a scene: it has no tick, it knows tasks by id, and it may start one.
    pub(super) fn lone_command(&mut self, value: Value<'_>) -> Read<Command> {
        let actions = [&ACTIONS[..], &["start"]].concat();
        let task_id = |id: Value<'_>| id.u64().map(TaskId::new);
        match action(value.table(actions.iter().copied())?, &actions)? {
            ("start", value) => {
                let task = self.task(value, &["id"], &[])?;
                Ok(Command::start(Table(value).need("id", task_id)?, task))
            }
            (action, value) => self.command(action, value, &["id"], task_id),
        }
    }

    fn command(
        &mut self,
        action: &str,
        value: Value<'_>,
        unit_keys: &[&'static str],
        task_id: impl Fn(Value<'_>) -> Read<TaskId>,
    ) -> Read<Command> {
        Ok(match action {
            "spawn" => self.unit(value, unit_keys).map(|(id, unit)| Command::spawn(id, unit))?,
            "despawn" => Command::despawn(value.id()?),
            "set" => {
                let change = self.change(value, unit_keys)?;
                Command::set(Table(value).need("id", Value::id)?, change)
            }
            "move_to" => self.move_to(value.table(["id", "position", "slide"])?)?,
            "place" => place(value.table(["id", "position", "range"])?)?,
            "stop" => Command::stop(task_id(value)?),
            "steer" => {
                let table = value.table(["task", "velocity", "homing"])?;
                let (task, velocity) =
                    (table.need("task", task_id)?, table.get("velocity", Value::vec2)?);
                Command::steer(task, velocity, table.get("homing", Value::id)?)
            }
            _ => alliance(value.table(["factions", "allied"])?)?,
        })
    }

    fn move_to(&self, table: Table<'_>) -> Read<Command> {
        self.allow(table, "slide", Rules::V2)?;
        let slides = table.get("slide", Value::bool)?.unwrap_or(true);
        let command = if slides { Command::move_to } else { Command::knock_back };
        Ok(command(table.need("id", Value::id)?, table.need("position", Value::vec2)?))
    }
}

fn place(table: Table<'_>) -> Read<Command> {
    let (id, position) = (table.need("id", Value::id)?, table.need("position", Value::vec2)?);
    Ok(Command::place(id, position, table.need("range", Value::fx)?))
}

fn task_id(value: Value<'_>, tasks: &Tasks<'_>) -> Read<TaskId> {
    let name = value.string()?;
    tasks.place(name).map(id_at).ok_or_else(|| {
        let hint = suggestion(name, tasks.entries.iter().map(|(name, _)| name.as_str()));
        value.error(format!("no task is named \"{}\": {hint}", Excerpt(name)))
    })
}

fn alliance(table: Table<'_>) -> Read<Command> {
    let (a, b) = table.need("factions", |factions| factions.pair("two factions, like [0, 2]"))?;
    let allied = table.get("allied", Value::bool)?.unwrap_or(true);
    Ok(Command::set_allied(a.faction()?, b.faction()?, allied))
}
