//! Changes to a world that no simulation owns.

use hitlock::{Faction, Rules, Stops, Unit, UnitChange, UnitId, World};

use super::calls;
use crate::fault::{Fault, Result};
use crate::input::Either;
use crate::input::arguments::{Vectors, one_each};
use crate::input::walls::{Grid, WallOutline, Walls};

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
    fn insert_grid(grid: Grid) -> usize { insert_walls(world, grid.bodies()?, grid.walls)? }
    /// The same for the walls that fill an outline.
    fn insert_outline(outline: WallOutline) -> usize {
        insert_walls(world, Unit::walls_from_outline(&outline.points)?, outline.walls)?
    }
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

fn insert_walls(world: &mut World, bodies: Vec<Unit>, walls: Walls) -> Result<usize> {
    let Walls { mut keys, first_id } = walls;
    if keys.shape().is_some() || keys.position().is_some() || keys.facing().is_some() {
        return Err(Fault::argument("the map gives the walls their shapes and poses"));
    }
    // As in a scene, they stop nothing by default under rules that had no walls.
    if keys.wall().is_none() && world.settings().rules().get() < Rules::V3.get() {
        keys = keys.clone().with_wall(Stops::NONE).with_faction(keys.faction().unwrap_or_default());
    }
    let (first, count) = (first_id.get(), bodies.len());
    if first.checked_add(count as u64).is_none() {
        return Err(Fault::argument("the ids would pass 2^64").within("first_id"));
    }
    let units = bodies.into_iter().map(|body| keys.applied_to(body));
    insert_all(world, (first..).map(UnitId::new).zip(units)).map(|()| count)
}
