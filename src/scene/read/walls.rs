//! The tables that stand for many walls: grids and outlines.

use std::format;
use std::prelude::rust_2024::*;

use super::entries::add_notes;
use super::grid;
use super::names::Names;
use super::value::Read;
use crate::scene::Scene;
use crate::scene::syntax::Value;
use crate::text::{self, Besides, Source};
use crate::{Error, Stops, Unit, UnitChange, UnitId};

/// What the table decides, or a wall has no use for.
const HIDDEN: &[&str] = &[
    "radius",
    "shape",
    "position",
    "facing",
    "velocity",
    "blocked_by",
    "mass",
    "through_walls",
    "holds",
];

pub(super) fn add_grid(table: Value<'_>, names: &mut Names, scene: &mut Scene) -> Read<()> {
    let own = &["rows", "first_id", "cell_size", "origin", "blocked", "name"];
    let mut change: UnitChange = text::read(table, Besides { own, hidden: HIDDEN }, names)?;
    if change.wall().is_none() && !scene.world.rules.builds_walls() {
        let faction = change.faction().unwrap_or_default();
        change = change.with_wall(Stops::NONE).with_faction(faction);
    }
    add_walls(table, grid::walls(table)?, &change, scene)
}

pub(super) fn add_outline(table: Value<'_>, names: &mut Names, scene: &mut Scene) -> Read<()> {
    let own = &["points", "first_id", "name"];
    let change = text::read(table, Besides { own, hidden: HIDDEN }, names)?;
    let list = table.required("points", Ok)?;
    let points = list.list(Value::vec2)?;
    let edge = |number: u32| {
        let [from, to] = [number - 1, number].map(|at| points[at as usize % points.len()]);
        format!("edge {number}, from {from} to {to}")
    };
    let walls = match Unit::walls_from_outline(&points) {
        Err(Error::CrossedOutline { first, second }) => {
            let (first, second) = (edge(first), edge(second));
            Err(list.error(format!("the outline crosses itself: {first}, meets {second}")))
        }
        walls => table.check(walls),
    };
    add_walls(table, walls?, &change, scene)
}

/// There must be at least one.
fn add_walls(
    table: Value<'_>,
    walls: Vec<Unit>,
    change: &UnitChange,
    scene: &mut Scene,
) -> Read<()> {
    if scene.world.len() + walls.len() > Scene::MAX_UNITS {
        let limit = Scene::MAX_UNITS;
        return Err(table.error(format!("there are more units than the limit of {limit}")));
    }
    let (first, count) = (table.required("first_id", Ok)?, walls.len() as u64);
    let first_id = first.whole_in(0..=u64::MAX - (count - 1))?;
    let last_id = first_id + (count - 1);
    for (id, wall) in (first_id..=last_id).map(UnitId::new).zip(walls) {
        scene.world.insert(id, change.applied_to(wall)).map_err(|error| {
            first.error(format!("{error}, and these walls take {first_id} to {last_id}"))
        })?;
        add_notes(id, table, scene)?;
    }
    Ok(())
}
