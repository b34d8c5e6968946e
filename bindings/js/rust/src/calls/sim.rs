//! What a simulation says of itself.

use hitlock::{Course, Sim, Task, TaskId, UnitId, WalkOrder};

use super::calls;
use crate::input::commands::Commands;
use crate::output::results::Running;
use crate::output::{Big, Definition};

calls! {
    /// The methods of a simulation that change nothing.
    SimView(sim: &Sim);

    /// A digest of the whole state, to compare between peers.
    fn checksum() -> Big { Big(sim.checksum()) }
    /// The tasks that are running or waiting, by id.
    fn tasks() -> Vec<Running<'_>> {
        sim.tasks().map(|task| Running(task, sim.task_shape(task.id()))).collect()
    }
    /// One task, if it is running or waiting.
    fn task(id: TaskId) -> Option<Running<'_>> {
        sim.task(id).map(|task| Running(task, sim.task_shape(id)))
    }
    /// The keys that such a task was started with.
    fn task_definition(id: TaskId) -> Option<Definition<Task>> {
        sim.task(id).map(|state| Definition(state.task().clone()))
    }
    /// A unit's `walk_to`. That stays after it has arrived, until something ends it.
    fn walk_order(unit: UnitId) -> Option<WalkOrder> { sim.walk_order(unit) }
    /// How a unit would move in a step with these commands, and what it would meet.
    fn course(unit: UnitId, commands: Option<Commands>) -> Option<Course> {
        sim.preview(&commands.unwrap_or_default().list).course(unit)
    }
}
