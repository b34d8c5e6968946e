//! Worlds and their units.

use hitlock as rs;
use rs::UnitId;
pub use rs::World;

use super::sim::Sim;
use crate::defs::{Definition, LAYOUT, UnitChange, UnitDef, WorldDef, faction};
use crate::handler::{self, Context};
use crate::handles::{self, Lent, Object as _, locked};
use crate::pointers::{Buffer, list, with_ids};
use crate::status::{Failure, HL_STATUS_NEWER, HL_STATUS_UNKNOWN_UNIT, Result};
use crate::values::{Bool, Vec2};

/// The world of a simulation or a context has that one's number.
pub(crate) fn read<R>(world: *const World, body: impl FnOnce(&World) -> Result<R>) -> Result<R> {
    if handler::is_context(world.addr()) {
        // SAFETY: a context is checked by its number.
        unsafe { Context::read(world.cast(), |context| body(context.world())) }
    } else if let Some(sim) = handles::find(world.cast::<Sim>()) {
        body(locked(Sim::NAME, sim.try_read())?.sim.world())
    } else {
        handles::read(world, body)
    }
}

pub(crate) fn write<R>(world: *mut World, body: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    check_own(world).and_then(|()| handles::write(world, body))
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

thread_local! {
    /// The core's ids and vectors promise no layout, so they are copied.
    static MOVES: std::cell::RefCell<(Vec<UnitId>, Vec<rs::Vec2>)> = Default::default();
}

fn with_moves(
    moves: impl Iterator<Item = (UnitId, rs::Vec2)>,
    body: impl FnOnce(&[UnitId], &mut [rs::Vec2]) -> Result,
) -> Result {
    MOVES.with_borrow_mut(|lists| {
        lists.0.clear();
        lists.1.clear();
        lists.extend(moves);
        body(&lists.0, &mut lists.1)
    })
}

fn unit_def((id, unit): (UnitId, rs::Unit)) -> UnitDef {
    UnitDef { id: id.get(), ..UnitDef::of(&unit) }
}

export! {
    /// What hl_world_create calls. It refuses a program that was compiled for other structs.
    fn hl_world_create_for_layout(layout: u32, rules: u32, def: Option<&WorldDef>, world: Out<*mut World>) {
        if layout != LAYOUT {
            return Err(Failure::new(HL_STATUS_NEWER, "the library is of another version than the program was compiled for"));
        }
        world.create(World::with_settings(def.copied().unwrap_or_default().build(rules)?)?)
    }
    /// Frees a world. Like every destroy function, it takes null.
    fn hl_world_destroy(world: *mut World) { check_own(world).and_then(|()| handles::destroy(world))? }
    /// Adds all of these units, or none.
    fn hl_world_insert(world: Mut<World>, units: &[UnitDef]) {
        for (done, unit) in units.iter().enumerate() {
            if let Err(failure) = unit.build().and_then(|new| Ok(world.insert(unit.id.into(), new)?)) {
                units[..done].iter().rev().for_each(|unit| _ = world.remove(unit.id.into()));
                return Err(failure.of("unit", unit.id));
            }
        }
    }
    /// Removes a unit.
    fn hl_world_remove(world: Mut<World>, id: u64) { world.remove(id.into()).map(drop)? }
    /// Changes some of a unit's fields.
    fn hl_world_update(world: Mut<World>, id: u64, change: &UnitChange) { world.update(id.into(), &change.build()?)? }
    /// Moves all of these units, or none.
    fn hl_world_set_positions(world: Mut<World>, ids: *const u64, positions: &[Vec2]) {
        with_moves(with_ids(ids, positions)?, |ids, positions| Ok(world.set_positions(ids, positions)?))?
    }
    /// Gives where a unit stands.
    fn hl_world_position(world: Ref<World>, id: u64, position: Out<Vec2>) {
        position.put(world.position(id.into()).ok_or_else(|| unknown_unit(id))?)
    }
    /// Gives the positions of these units.
    fn hl_world_read_positions(world: Ref<World>, ids: *const u64, positions: *mut Vec2, count: usize) {
        let (ids, out) = (list("ids", ids, count)?, Buffer::exact("positions", positions, count)?);
        with_moves(ids.iter().map(|&id| (id.into(), rs::Vec2::ZERO)), |ids, positions| {
            world.read_positions(ids, positions)?;
            out.fill(positions.iter().map(|&point| point.into()))
        })?
    }
    /// Makes two factions allies, or enemies again.
    fn hl_world_set_allied(world: Mut<World>, a: u32, b: u32, allied: Bool) {
        world.set_allied(faction(a)?, faction(b)?, allied != 0)?
    }
    /// Says whether two factions are allies.
    fn hl_world_are_allied(world: Ref<World>, a: u32, b: u32, allied: Out<Bool>) {
        allied.put(world.are_allied(faction(a)?, faction(b)?))
    }
    /// Says whether a unit has this id.
    fn hl_world_contains(world: Ref<World>, id: u64, contains: Out<Bool>) { contains.put(world.contains(id.into())) }
    /// Gives one unit.
    fn hl_world_unit(world: Ref<World>, id: u64, unit: Out<UnitDef>) {
        unit.put(unit_def((id.into(), world.unit(id.into()).ok_or_else(|| unknown_unit(id))?)))
    }
    /// Gives the number of units.
    fn hl_world_count(world: Ref<World>, count: Out<usize>) { count.put(world.len()) }
    /// Gives all units, by id.
    fn hl_world_units(world: Ref<World>, units: Buffer<UnitDef>) { units.fill(world.units().map(unit_def))? }
    /// Gives a checksum of the units, alliances and settings.
    fn hl_world_checksum(world: Ref<World>, checksum: Out<u64>) { checksum.put(world.checksum()) }
}
