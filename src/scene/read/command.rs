//! Commands.

use std::format;
use std::prelude::rust_2024::*;

use super::value::{Read, suggestion};
use super::{tick, unit};
use crate::scene::Scene;
use crate::scene::error::Excerpt;
use crate::scene::names::Named;
use crate::scene::state::id_at;
use crate::scene::syntax::Value;
use crate::{Command, TaskId};

const ACTIONS: &[&str] = &["spawn", "despawn", "set", "move_to", "stop", "alliance"];

type Tasks<'t> = Named<(String, Value<'t>)>;

pub(super) fn add(value: Value<'_>, tasks: &Tasks<'_>, scene: &mut Scene) -> Read<()> {
    let table = value.table(&[&["tick"], ACTIONS])?;
    let tick = table.need("tick", tick)?;
    let Some((action, value)) = table.one_of(ACTIONS)? else {
        return Err(value.error(format!("a command needs one of: {}", ACTIONS.join(", "))));
    };
    let command = match action {
        "spawn" => unit::unit(value, scene).map(|(id, unit)| Command::spawn(id, unit))?,
        "despawn" => Command::despawn(value.id()?),
        "set" => unit::change(value, scene).map(|(id, change)| Command::set(id, change))?,
        "move_to" => move_to(value)?,
        "stop" => Command::stop(task_id(value, tasks)?),
        _ => alliance(value)?,
    };
    table.check(scene.put_command(tick, command))
}

fn move_to(value: Value<'_>) -> Read<Command> {
    let table = value.table(&[&["id", "position"]])?;
    Ok(Command::move_to(table.need("id", Value::id)?, table.need("position", Value::vec2)?))
}

fn task_id(value: Value<'_>, tasks: &Tasks<'_>) -> Read<TaskId> {
    let name = value.string()?;
    tasks.place(name).map(id_at).ok_or_else(|| {
        let hint = suggestion(name, tasks.entries.iter().map(|(name, _)| name.as_str()));
        value.error(format!("no task is named \"{}\": {hint}", Excerpt(name)))
    })
}

fn alliance(value: Value<'_>) -> Read<Command> {
    let table = value.table(&[&["factions", "allied"]])?;
    let (a, b) = table.need("factions", |factions| factions.pair("two factions, like [0, 2]"))?;
    let allied = table.get("allied", Value::bool)?.unwrap_or(true);
    Ok(Command::set_allied(a.faction()?, b.faction()?, allied))
}
