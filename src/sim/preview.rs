//! A look at the next tick, for debuggers.

use alloc::vec::Vec;

use super::{Command, Sim, TaskState};
use crate::world::World;

/// A simulation part of the way into a tick: its commands are applied, and nothing has moved or
/// been hit. See [`Sim::preview`].
#[derive(Clone, Debug)]
pub struct Preview(Sim);

impl Sim {
    /// The state as the next step will have it once it has applied these commands. This copies the
    /// whole state, and changes nothing.
    pub fn preview(&self, commands: &[Command]) -> Preview {
        let mut copy = self.clone();
        copy.begin_tick(commands, &mut Vec::new());
        Preview(copy)
    }
}

impl Preview {
    /// The world. Each unit's velocity is its real motion in this tick.
    pub fn world(&self) -> &World {
        self.0.world()
    }

    /// The same, to keep.
    pub fn into_world(self) -> World {
        self.0.world
    }

    /// The tasks, by id.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = &TaskState> + DoubleEndedIterator + Clone {
        self.0.tasks()
    }
}
