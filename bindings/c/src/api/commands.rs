//! Lists of commands.

use hitlock::{Command, UnitChange as Change};

use crate::defs::{Definition, TaskDef, UnitChange, UnitDef, faction};
use crate::handles;
use crate::pointers::with_ids;
use crate::values::{Bool, Fx, Vec2};

pub type Commands = Vec<Command>;

export! {
    /// Makes an empty list.
    fn hl_commands_create(commands: Out<*mut Commands>) { commands.create(Vec::new()) }
    /// Frees a list.
    fn hl_commands_destroy(commands: *mut Commands) { handles::destroy(commands)? }
    /// Empties a list, which keeps its memory. A step does not, so that it can be played again.
    fn hl_commands_clear(commands: Mut<Commands>) { commands.clear() }
    /// Gives the number of commands.
    fn hl_commands_count(commands: Ref<Commands>, count: Out<usize>) { count.put(commands.len()) }
    /// Adds a unit.
    fn hl_commands_spawn(commands: Mut<Commands>, unit: &UnitDef) {
        commands.push(Command::spawn(unit.id.into(), unit.build()?))
    }
    /// Removes a unit.
    fn hl_commands_despawn(commands: Mut<Commands>, unit: u64) { commands.push(Command::despawn(unit.into())) }
    /// Changes some of a unit's fields.
    fn hl_commands_set(commands: Mut<Commands>, unit: u64, change: &UnitChange) {
        commands.push(Command::set(unit.into(), change.build()?))
    }
    /// Gives each of these units a velocity, with a command for each.
    fn hl_commands_set_velocities(commands: Mut<Commands>, ids: *const u64, velocities: &[Vec2]) {
        commands.extend(with_ids(ids, velocities)?.map(|(id, it)| Command::set(id, Change::new().with_velocity(it))))
    }
    /// Moves each of these units to a point during the tick, sliding along what blocks it, with a command for each.
    fn hl_commands_move_to(commands: Mut<Commands>, ids: *const u64, positions: &[Vec2]) {
        commands.extend(with_ids(ids, positions)?.map(|(id, to)| Command::move_to(id, to)))
    }
    /// Orders a unit to walk to a point, around other units, until it arrives or gets another order.
    /// `via` is any points on the way, from the game's pathfinder.
    fn hl_commands_walk_to(commands: Mut<Commands>, unit: u64, position: Vec2, speed: Fx, via: &[Vec2]) {
        let via = Vec::from_iter(via.iter().map(|&point| point.into()));
        commands.push(Command::walk_to(unit.into(), position.into(), speed.into(), &via))
    }
    /// Makes a unit drop its order, and stand.
    fn hl_commands_halt(commands: Mut<Commands>, unit: u64) { commands.push(Command::halt(unit.into())) }
    /// Moves a unit towards a point. It stops at the first body that blocks it, with a bump event.
    fn hl_commands_knock_back_to(commands: Mut<Commands>, unit: u64, position: Vec2) {
        commands.push(Command::knock_back_to(unit.into(), position.into()))
    }
    /// Teleports a unit to the nearest spot, within `range` of `position`, where nothing blocks it.
    fn hl_commands_place(commands: Mut<Commands>, unit: u64, position: Vec2, range: Fx) {
        commands.push(Command::place(unit.into(), position.into(), range.into()))
    }
    /// Starts a task, which acts in this same tick unless it has a delay.
    fn hl_commands_start(commands: Mut<Commands>, id: u64, task: &TaskDef) {
        commands.push(Command::start(id.into(), task.build()?))
    }
    /// Ends a task before it acts in this tick.
    fn hl_commands_stop(commands: Mut<Commands>, task: u64) { commands.push(Command::stop(task.into())) }
    /// Gives a projectile a new velocity, in the world's axes, or a new unit to home on. Either may be null.
    fn hl_commands_steer(commands: Mut<Commands>, task: u64, velocity: Option<&Vec2>, homing: Option<&u64>) {
        commands.push(Command::steer(task.into(), velocity.map(|&it| it.into()), homing.map(|&id| id.into())))
    }
    /// Makes two factions allies, or enemies again.
    fn hl_commands_set_allied(commands: Mut<Commands>, a: u32, b: u32, allied: Bool) {
        commands.push(Command::set_allied(faction(a)?, faction(b)?, allied != 0))
    }
}
