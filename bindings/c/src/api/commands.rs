//! Lists of commands.

use hitlock::{Command, UnitChange as Change, UnitId};

use crate::defs::{TaskDef, UnitChange, UnitDef, faction};
use crate::handles::{self, Object};
use crate::pointers::{Out, given, list, optional};
use crate::status::{Result, Status, guard};
use crate::values::{Bool, Fx, Vec2};

/// The changes for one step, in order. A definition that makes no sense by itself is refused when it
/// is added. A command that the step cannot apply changes nothing, and becomes a refused event.
#[derive(Debug, Default)]
pub struct Commands(pub(super) Vec<Command>);

impl Object for Commands {
    const NAME: &'static str = "commands";
}

fn add(commands: *mut Commands, make: impl FnOnce() -> Result<Command>) -> Status {
    guard(|| handles::write(commands, |commands| make().map(|new| commands.0.push(new))))
}

unsafe fn add_each(
    commands: *mut Commands,
    ids: *const u64,
    (what, vectors): (&str, *const Vec2),
    count: usize,
    make: impl Fn(UnitId, hitlock::Vec2) -> Command,
) -> Status {
    guard(|| {
        let pairs = list("ids", ids, count)?.iter().zip(list(what, vectors, count)?);
        handles::write(commands, |commands| {
            commands.0.extend(pairs.map(|(&id, &vector)| make(id.into(), vector.into())));
            Ok(())
        })
    })
}

/// Makes an empty list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_create(commands: *mut *mut Commands) -> Status {
    guard(|| handles::create(Commands::default(), &Out::new("commands", commands)?))
}

/// Frees a list.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_destroy(commands: *mut Commands) -> Status {
    guard(|| handles::destroy(commands))
}

/// Empties a list, which keeps its memory. A step does not, so that it can be played again.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_clear(commands: *mut Commands) -> Status {
    guard(|| {
        handles::write(commands, |commands| {
            commands.0.clear();
            Ok(())
        })
    })
}

/// Gives the number of commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_count(commands: *const Commands, count: *mut usize) -> Status {
    guard(|| handles::read(commands, |commands| Out::new("count", count)?.put(commands.0.len())))
}

/// Adds a unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_spawn(
    commands: *mut Commands,
    unit: *const UnitDef,
) -> Status {
    add(commands, || {
        let unit = given("unit", unit)?;
        Ok(Command::spawn(unit.id.into(), unit.build()?))
    })
}

/// Removes a unit.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_despawn(commands: *mut Commands, id: u64) -> Status {
    add(commands, || Ok(Command::despawn(id.into())))
}

/// Changes some of a unit's fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_set(
    commands: *mut Commands,
    id: u64,
    change: *const UnitChange,
) -> Status {
    add(commands, || Ok(Command::set(id.into(), given("change", change)?.build()?)))
}

/// Gives each of these units a velocity, with a command for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_set_velocities(
    commands: *mut Commands,
    ids: *const u64,
    velocities: *const Vec2,
    count: usize,
) -> Status {
    let set = |id, velocity| Command::set(id, Change::new().with_velocity(velocity));
    add_each(commands, ids, ("velocities", velocities), count, set)
}

/// Moves each of these units to a point during the tick, sliding along what blocks it, with a
/// command for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_move_to(
    commands: *mut Commands,
    ids: *const u64,
    positions: *const Vec2,
    count: usize,
) -> Status {
    add_each(commands, ids, ("positions", positions), count, Command::move_to)
}

/// Moves a unit towards a point. It stops at the first body that blocks it, with a bump event.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_knock_back_to(
    commands: *mut Commands,
    id: u64,
    position: Vec2,
) -> Status {
    add(commands, || Ok(Command::knock_back_to(id.into(), position.into())))
}

/// Teleports a round unit to the nearest spot, within `range` of `position`, where nothing blocks it.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_place(
    commands: *mut Commands,
    id: u64,
    position: Vec2,
    range: Fx,
) -> Status {
    add(commands, || Ok(Command::place(id.into(), position.into(), range.into())))
}

/// Starts a task, which acts in this same tick unless it has a delay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_start(
    commands: *mut Commands,
    id: u64,
    task: *const TaskDef,
) -> Status {
    add(commands, || Ok(Command::start(id.into(), given("task", task)?.build()?)))
}

/// Ends a task before it acts in this tick.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_stop(commands: *mut Commands, id: u64) -> Status {
    add(commands, || Ok(Command::stop(id.into())))
}

/// Gives a projectile a new velocity, in the world's axes, or a new unit to home on. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_commands_steer(
    commands: *mut Commands,
    id: u64,
    velocity: *const Vec2,
    homing: *const u64,
) -> Status {
    add(commands, || {
        let velocity = optional("velocity", velocity)?.map(|&velocity| velocity.into());
        Ok(Command::steer(id.into(), velocity, optional("homing", homing)?.map(|&id| id.into())))
    })
}

/// Makes two factions allies, or enemies again.
#[unsafe(no_mangle)]
pub extern "C" fn hl_commands_set_allied(
    commands: *mut Commands,
    a: u32,
    b: u32,
    allied: Bool,
) -> Status {
    add(commands, || Ok(Command::set_allied(faction(a)?, faction(b)?, allied != 0)))
}
