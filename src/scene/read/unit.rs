//! Units, and changes to them.

use super::fields::{Reader, keys};
use super::value::{Read, Table};
use crate::scene::Scene;
use crate::scene::syntax::Value;
use crate::{Shape, Unit, UnitChange, UnitId};

/// What a scene's unit has besides the keys of a [`Unit`].
pub(super) const SCENE_KEYS: &[&str] = &["id", "name", "expect"];

impl Reader {
    pub(super) fn add_unit(&mut self, value: Value<'_>, scene: &mut Scene) -> Read<()> {
        let (id, unit) = self.unit(value, SCENE_KEYS)?;
        Table(value).check(scene.world.insert(id, unit))?;
        note(id, Table(value), scene)
    }

    pub(super) fn unit(&mut self, value: Value<'_>, own: &[&'static str]) -> Read<(UnitId, Unit)> {
        let change = self.change(value, own)?;
        let id = Table(value).need("id", Value::id)?;
        Table(value).need("position", Ok)?;
        Ok((id, change.applied_to(Unit::point())))
    }

    /// Its table may also have the keys `own`, which are the caller's to read.
    pub(super) fn change(&mut self, value: Value<'_>, own: &[&'static str]) -> Read<UnitChange> {
        let table =
            value.table(own.iter().copied().chain(["radius"]).chain(keys::<UnitChange>(&[])))?;
        let mut change = UnitChange::new();
        if let Some(("radius", radius)) = table.one_of(&["radius", "shape"])? {
            change =
                table.check(Shape::circle(radius.fx()?).and_then(|it| change.with_shape(it)))?;
        }
        self.fill(change, table, &[])
    }
}

/// Keeps the `name` and `expect` of a unit that has been added.
pub(super) fn note(id: UnitId, table: Table<'_>, scene: &mut Scene) -> Read<()> {
    if let Some(name) = table.get("name", Value::string)? {
        scene.unit_names.entry(id).or_insert_with(|| name.into());
    }
    let Some(expect) = table.value("expect") else { return Ok(()) };
    if scene.unit_expects.contains_key(&id) {
        return Err(expect.error("a unit with this id has an `expect` already"));
    }
    table.check(scene.put_unit_expect(id, expect.vec2()?))
}
