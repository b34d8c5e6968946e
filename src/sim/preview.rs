//! A look at the next tick, for debuggers.

use alloc::vec::Vec;

use super::tick::Tick;
use super::{Command, Sim, TaskState};
use crate::accessors::getters;
use crate::id::UnitId;
use crate::math::Vec2;
use crate::movement::{Meeting, WalkOrder};
use crate::world::World;

/// A simulation part of the way into a tick: its commands are applied, and nothing has moved or
/// been hit. See [`Sim::preview`].
#[derive(Clone, Debug)]
pub struct Preview {
    sim: Sim,
    /// The world with each unit's own velocity.
    unmoved: World,
}

getters! {
    /// Why a unit ends a tick where it does. See [`Preview::course`].
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Course {
        /// The motion that its velocity, `move_to` or knockback asks for, or the straight step of its `walk_to`.
        wish: Vec2,
        /// The motion that it makes.
        motion: Vec2,
        /// The units that push it, those that block it, and the walls that it slides along or is stopped by.
        meetings: Vec<Meeting> as &[Meeting],
    }
}

impl Sim {
    /// The state as the next step will have it once it has applied these commands. This copies the
    /// whole state, and changes nothing.
    pub fn preview(&self, commands: &[Command]) -> Preview {
        let mut copy = self.clone();
        copy.scratch.moves.crowd.is_explained = true;
        Tick::new(&mut copy, &mut Vec::new()).plan(commands, false);
        copy.scratch.moves.crowd.renew_gaits(&mut copy.gaits);
        let unmoved = copy.world.clone();
        for (slot, &motion) in copy.world.slots().zip(&copy.scratch.moves.motions) {
            copy.world.store.set_velocity(slot, motion);
        }
        Preview { sim: copy, unmoved }
    }
}

impl Preview {
    /// The world. Each unit's velocity is its real motion in this tick.
    pub fn world(&self) -> &World {
        self.sim.world()
    }

    /// How a unit moves in this tick, and what it meets. `None` if there is no such unit.
    pub fn course(&self, unit: UnitId) -> Option<Course> {
        let (slot, mut moves) = (self.unmoved.find(unit)?, self.sim.scratch.moves.clone());
        moves.wish(&self.unmoved);
        let (wish, is_knocked) = (moves.motions[slot as usize], moves.knocked.contains(&slot));
        let mut meetings = if self.unmoved.rules.steers_crowds() {
            moves.crowd.meetings(&self.unmoved, slot)
        } else {
            moves.mover.meetings(&self.unmoved, slot, wish, is_knocked)
        };
        self.sim.scratch.rooms.push_meetings(&self.unmoved, slot, &mut meetings);
        let motion = self.sim.scratch.moves.motions[slot as usize];
        Some(Course { wish: moves.crowd.step_of(slot).unwrap_or(wish), motion, meetings })
    }

    /// A unit's [order](Sim::walk_order), as this tick leaves it.
    pub fn walk_order(&self, unit: UnitId) -> Option<WalkOrder> {
        self.sim.walk_order(unit)
    }

    /// The tasks, by id.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = &TaskState> + DoubleEndedIterator + Clone {
        self.sim.tasks()
    }
}
