//! Units, and changes to them.

use super::value::{Read, Table};
use super::{shape, tags};
use crate::scene::Scene;
use crate::scene::syntax::Value;
use crate::{Shape, Unit, UnitChange, UnitId};

const KEYS: &[&str] = &[
    "id",
    "position",
    "name",
    "facing",
    "velocity",
    "radius",
    "shape",
    "faction",
    "tags",
    "alive",
    "invulnerable",
    "height",
    "user",
];

pub(super) fn add(value: Value<'_>, scene: &mut Scene) -> Read<()> {
    let (id, unit) = unit(value, scene)?;
    Table(value).check(scene.world.insert(id, unit))
}

pub(super) fn unit(value: Value<'_>, scene: &mut Scene) -> Read<(UnitId, Unit)> {
    let (id, change) = change(value, scene)?;
    Table(value).need("position", Ok)?;
    Ok((id, change.applied_to(Unit::point())))
}

pub(super) fn change(value: Value<'_>, scene: &mut Scene) -> Read<(UnitId, UnitChange)> {
    let table = value.table(&[KEYS])?;
    let id = table.need("id", Value::id)?;
    if let Some(name) = table.get("name", Value::string)? {
        scene.unit_names.entry(id).or_insert_with(|| name.into());
    }
    let change = UnitChange {
        body: None,
        position: table.get("position", Value::vec2)?,
        facing: table.get("facing", Value::angle)?,
        velocity: table.get("velocity", Value::vec2)?,
        faction: table.get("faction", Value::faction)?,
        tags: table.get("tags", |names| tags(names, &mut scene.tag_names))?,
        alive: table.get("alive", Value::bool)?,
        invulnerable: table.get("invulnerable", Value::bool)?,
        height: table.get("height", Value::height)?,
        user: table.get("user", Value::u64)?,
        ..UnitChange::new()
    };
    let body = match table.one_of(&["radius", "shape"])? {
        Some(("radius", radius)) => table.check(Shape::circle(radius.fx()?))?,
        Some((_, body)) => shape::shape(body)?,
        None => return Ok((id, change)),
    };
    Ok((id, table.check(change.with_shape(body))?))
}
