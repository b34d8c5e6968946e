//! Worlds and their units.

use hitlock as rs;
use rs::UnitId;

use super::sim::Sim;
use crate::defs::{UnitChange, UnitDef, WorldDef, faction};
use crate::handler;
use crate::handles::{self, Object, locked};
use crate::pointers::{Buffer, Out, given, list, optional};
use crate::status::{Failure, HL_STATUS_UNKNOWN_UNIT, Result, Status, guard};
use crate::values::{Bool, Vec2};

/// Units, which answer queries. One of the game's own can be changed; that of a simulation or a
/// context can only be read. Any number of threads may read one at once.
#[derive(Debug)]
pub struct World(rs::World);

impl Object for World {
    const NAME: &'static str = "world";
}

/// The world of a simulation or a context has that one's number.
pub(super) fn read<R>(
    world: *const World,
    body: impl FnOnce(&rs::World) -> Result<R>,
) -> Result<R> {
    if handler::is_context(world.addr()) {
        handler::with_world(world.cast(), body)
    } else if let Some(sim) = handles::find(world.cast::<Sim>()) {
        body(locked(Sim::NAME, sim.try_read())?.sim.world())
    } else {
        handles::read(world, |world| body(&world.0))
    }
}

fn write(world: *mut World, body: impl FnOnce(&mut rs::World) -> Result) -> Result {
    check_own(world)?;
    handles::write(world, |world| body(&mut world.0))
}

fn check_own(world: *const World) -> Result {
    if handler::is_context(world.addr()) || handles::find(world.cast::<Sim>()).is_some() {
        return Err(Failure::bad_argument("world", "it is a simulation's: give that commands"));
    }
    Ok(())
}

pub(super) fn unknown_unit(id: u64) -> Failure {
    Failure::new(HL_STATUS_UNKNOWN_UNIT, format!("there is no unit {id}"))
}

/// Makes an empty world. `rules` is 0 for the newest, or a version that a shipped game pins. `def`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_create(
    rules: u32,
    def: *const WorldDef,
    world: *mut *mut World,
) -> Status {
    guard(|| {
        let settings = optional("def", def)?.copied().unwrap_or_default().build(rules)?;
        handles::create(World(rs::World::with_settings(settings)?), &Out::new("world", world)?)
    })
}

/// Frees a world. Like every destroy function, it takes null.
#[unsafe(no_mangle)]
pub extern "C" fn hl_world_destroy(world: *mut World) -> Status {
    guard(|| check_own(world).and_then(|()| handles::destroy(world)))
}

/// Adds all of these units, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_insert(
    world: *mut World,
    units: *const UnitDef,
    count: usize,
) -> Status {
    guard(|| {
        let units = list("units", units, count)?;
        write(world, |world| {
            for (done, unit) in units.iter().enumerate() {
                let added = unit.build().and_then(|new| Ok(world.insert(unit.id.into(), new)?));
                if let Err(failure) = added {
                    units[..done].iter().rev().for_each(|unit| _ = world.remove(unit.id.into()));
                    return Err(failure.of("unit", unit.id));
                }
            }
            Ok(())
        })
    })
}

/// Removes a unit.
#[unsafe(no_mangle)]
pub extern "C" fn hl_world_remove(world: *mut World, id: u64) -> Status {
    guard(|| write(world, |world| Ok(world.remove(id.into()).map(drop)?)))
}

/// Changes some of a unit's fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_update(
    world: *mut World,
    id: u64,
    change: *const UnitChange,
) -> Status {
    guard(|| write(world, |world| Ok(world.update(id.into(), &given("change", change)?.build()?)?)))
}

thread_local! {
    /// The core's ids and vectors promise no layout, so they are copied.
    static MOVES: std::cell::RefCell<(Vec<UnitId>, Vec<rs::Vec2>)> = Default::default();
}

fn with_moves(
    ids: &[u64],
    positions: impl Iterator<Item = rs::Vec2>,
    body: impl FnOnce(&[UnitId], &mut [rs::Vec2]) -> Result,
) -> Result {
    MOVES.with_borrow_mut(|(own_ids, own_positions)| {
        own_ids.clear();
        own_ids.extend(ids.iter().copied().map(UnitId::new));
        own_positions.clear();
        own_positions.extend(positions);
        body(own_ids, own_positions)
    })
}

/// Moves all of these units, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_set_positions(
    world: *mut World,
    ids: *const u64,
    positions: *const Vec2,
    count: usize,
) -> Status {
    guard(|| {
        let positions = list("positions", positions, count)?.iter().map(|&point| point.into());
        with_moves(list("ids", ids, count)?, positions, |ids, positions| {
            write(world, |world| Ok(world.set_positions(ids, positions)?))
        })
    })
}

/// Gives the positions of these units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_read_positions(
    world: *const World,
    ids: *const u64,
    positions: *mut Vec2,
    count: usize,
) -> Status {
    guard(|| {
        let (ids, out) = (list("ids", ids, count)?, Buffer::exact("positions", positions, count)?);
        with_moves(ids, std::iter::repeat_n(rs::Vec2::ZERO, count), |ids, positions| {
            read(world, |world| Ok(world.read_positions(ids, positions)?))?;
            out.fill(positions.iter().map(|&point| point.into()))
        })
    })
}

/// Makes two factions allies, or enemies again.
#[unsafe(no_mangle)]
pub extern "C" fn hl_world_set_allied(world: *mut World, a: u32, b: u32, allied: Bool) -> Status {
    guard(|| write(world, |world| Ok(world.set_allied(faction(a)?, faction(b)?, allied != 0)?)))
}

/// Says whether two factions are allies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_are_allied(
    world: *const World,
    a: u32,
    b: u32,
    allied: *mut Bool,
) -> Status {
    guard(|| {
        let out = Out::new("allied", allied)?;
        read(world, |world| out.put(world.are_allied(faction(a)?, faction(b)?).into()))
    })
}

/// Says whether a unit has this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_contains(
    world: *const World,
    id: u64,
    contains: *mut Bool,
) -> Status {
    guard(|| {
        read(world, |world| Out::new("contains", contains)?.put(world.contains(id.into()).into()))
    })
}

/// Gives one unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_unit(world: *const World, id: u64, unit: *mut UnitDef) -> Status {
    guard(|| {
        let found = read(world, |world| world.unit(id.into()).ok_or_else(|| unknown_unit(id)))?;
        Out::new("unit", unit)?.put(UnitDef::of(id, &found))
    })
}

/// Gives the number of units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_count(world: *const World, count: *mut usize) -> Status {
    guard(|| read(world, |world| Out::new("count", count)?.put(world.len())))
}

/// Gives all units, by id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_units(
    world: *const World,
    units: *mut UnitDef,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("units", units, capacity, count)?;
        read(world, |world| out.fill(world.units().map(|(id, unit)| UnitDef::of(id.get(), &unit))))
    })
}

/// Gives a checksum of the units, alliances and settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_checksum(world: *const World, checksum: *mut u64) -> Status {
    guard(|| read(world, |world| Out::new("checksum", checksum)?.put(world.checksum())))
}
