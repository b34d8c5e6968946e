//! Changes to a world that no simulation owns.

use hitlock::{Faction, Unit, UnitChange, UnitId, World};

use super::calls;
use crate::fault::{Fault, Result};
use crate::input::Either;
use crate::input::arguments::{Grid, Vectors, one_each};

calls! {
    /// The methods that change a world.
    WorldEdits(world: &mut World);

    /// Adds a unit, or many. If any is refused, none is added.
    fn insert(units: Either<(UnitId, Unit), Vec<(UnitId, Unit)>>) -> () {
        match units {
            Either::Object((id, unit)) => world.insert(id, unit)?,
            Either::Other(units) => insert_all(world, units.into_iter())?,
        }
    }
    /// Adds the walls of a tile map, and says how many units they made.
    fn insert_grid(grid: Grid) -> usize { insert_grid(world, grid)? }
    fn remove(id: UnitId) -> () { world.remove(id).map(drop)? }
    /// Changes the given keys of a unit.
    fn update(id: UnitId, change: UnitChange) -> () { world.update(id, &change)? }
    /// Moves many units. If any is refused, none moves.
    fn set_positions(ids: Vec<UnitId>, positions: Vectors) -> () {
        one_each("positions", Some(&positions.0), ids.len())?;
        world.set_positions(&ids, &positions.0)?
    }
    fn set_allied(a: Faction, b: Faction, allied: bool) -> () { world.set_allied(a, b, allied)? }
}

fn insert_all(world: &mut World, units: impl Iterator<Item = (UnitId, Unit)>) -> Result<()> {
    let mut added = Vec::new();
    for (index, (id, unit)) in units.enumerate() {
        if let Err(error) = world.insert(id, unit) {
            added.into_iter().rev().try_for_each(|id| world.remove(id).map(drop))?;
            return Err(Fault::from(error).at(index).within("units"));
        }
        added.push(id);
    }
    Ok(())
}

fn insert_grid(world: &mut World, grid: Grid) -> Result<usize> {
    let Grid { keys, first_id, origin, cell_size, columns, cells } = grid;
    if keys.shape().is_some() || keys.position().is_some() || keys.facing().is_some() {
        return Err(
            Fault::argument("the cells give the walls their shapes and poses").within("grid")
        );
    }
    let columns = columns as usize;
    let rows = cells.len().div_ceil(columns.max(1));
    one_each("cells", Some(&cells), columns.saturating_mul(rows))?;
    let is_blocked = |column, row| cells[row * columns + column] != 0;
    let origin = origin.unwrap_or_default();
    let walls = Unit::walls_from_grid(origin, cell_size, [columns, rows], is_blocked)?;
    let (first, count) = (first_id.get(), walls.len());
    if first.checked_add(count as u64).is_none() {
        return Err(Fault::argument("the ids would pass 2^64").within("first_id"));
    }
    let walls = walls.into_iter().map(|wall| keys.applied_to(wall));
    insert_all(world, (first..).map(UnitId::new).zip(walls)).map(|()| count)
}
