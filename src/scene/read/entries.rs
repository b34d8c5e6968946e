//! A scene's units, queries and commands, with the keys that only a scene gives them.

use std::prelude::rust_2024::*;

use super::names::Names;
use super::value::Read;
use crate::scene::syntax::Value;
use crate::scene::{Scene, SceneQuery};
use crate::text::{self, Besides, Mapped, Node, Source};
use crate::{Command, UnitId};

const NAME_AND_EXPECT: Besides<'_> = Besides::own(&["name", "expect"]);

pub(super) fn add_unit(table: Value<'_>, names: &mut Names, scene: &mut Scene) -> Read<()> {
    let (id, unit) = text::read(table, NAME_AND_EXPECT, names)?;
    table.required("position", Ok)?;
    table.check(scene.world.insert(id, unit))?;
    add_notes(id, table, scene)
}

/// Keeps the `name` and `expect` of a unit that has been added.
pub(super) fn add_notes(id: UnitId, table: Value<'_>, scene: &mut Scene) -> Read<()> {
    if let Some(name) = table.optional("name", Value::string)? {
        scene.unit_names.entry(id).or_insert_with(|| name.into());
    }
    let Some(expect) = table.get("expect") else { return Ok(()) };
    if scene.unit_expects.contains_key(&id) {
        return Err(expect.error("a unit with this id has an `expect` already"));
    }
    table.check(scene.set_unit_expect(id, Some(expect.vec2()?)))
}

pub(super) fn add_query(
    name: String,
    table: Value<'_>,
    names: &mut Names,
    scene: &mut Scene,
) -> Read<()> {
    let entry = SceneQuery::new(name, text::read(table, NAME_AND_EXPECT, names)?);
    let entry = table.set(entry, "expect", |ids| ids.list(Value::id), SceneQuery::with_expect)?;
    table.check(scene.insert_query(entry))
}

pub(super) fn add_command(table: Value<'_>, names: &mut Names, scene: &mut Scene) -> Read<()> {
    let besides = Besides { own: &["tick"], hidden: &["start"] };
    let tick = table.optional("tick", Value::tick)?;
    let (action, value) = text::read_choice(table, Command::FORM.schema(), besides)?;
    let tick = tick.ok_or_else(|| table.missing("tick"))?;
    let besides = match action.name {
        "spawn" => NAME_AND_EXPECT,
        "set" => Besides::own(&["name"]),
        _ => Besides::NONE,
    };
    let node = Node::table([(action.name, text::read_node(value, action.form, besides, names)?)]);
    let command = Command::from_node(&node).map_err(|fault| table.blame(fault))?;
    if action.name == "spawn" {
        value.required("position", Ok)?;
    }
    let unit = command.unit_id();
    table.check(scene.put_command(tick, command))?;
    unit.map_or(Ok(()), |id| add_notes(id, value, scene))
}
