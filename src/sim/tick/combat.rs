//! The last three steps of a tick, once the units have moved: contacts, delivery and the finish.

use alloc::vec::Vec;
use core::ops::Deref;

use super::block::TouchedWalls;
use super::explain::Tracer;
use super::queue::Queues;
use super::shares::Stretch;
use super::turn::Turns;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::sim::checksum::add_events;
use crate::sim::context::Act;
use crate::sim::memory::Memory;
use crate::sim::step::Handler;
use crate::sim::waiting::Waiting;
use crate::sim::{Event, Sim, TaskState};
use crate::world::{Hits, World};

/// Those steps, for all the tasks that act or for a [share](super::shares) of them. A task's *index*
/// is its position in `tasks`, and so in the order of ids.
pub(super) struct Combat<'a> {
    pub(super) number: u64,
    pub(super) world: WorldAccess<'a>,
    /// By slot, the way that each unit came.
    pub(super) motions: &'a [Vec2],
    pub(super) tasks: &'a mut [TaskState],
    pub(super) memory: &'a mut Memory,
    pub(super) scratch: &'a mut Buffers,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) ledger: Ledger<'a>,
    pub(super) tracer: Tracer,
    /// Whether the handler has killed a unit.
    pub(super) has_killed: bool,
    pub(super) has_failed: bool,
}

/// The world, and who decides on the hits.
pub(super) enum WorldAccess<'a> {
    /// Every hit is accepted, and no unit changes.
    Shared(&'a World),
    /// The handler can kill units, and end any task.
    WithHandler(&'a mut World, &'a mut Waiting, Handler<'a>),
}

impl Deref for WorldAccess<'_> {
    type Target = World;

    #[inline(always)]
    fn deref(&self) -> &World {
        match self {
            Self::Shared(world) => world,
            Self::WithHandler(world, ..) => world,
        }
    }
}

/// What is noted of the events as they come.
pub(super) enum Ledger<'a> {
    /// Their digest, and how many are in it. That is quickest while they are in the cache.
    Digest(&'a mut u64, usize),
    /// Where they belong among those of other shares.
    Stretches(&'a mut Vec<Stretch>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    pub(super) turns: Turns,
    /// One for each task.
    pub(super) has_ended: Vec<bool>,
    pub(super) queues: Queues,
    pub(super) around: TouchedWalls,
    pub(super) acts: Vec<Act>,
    /// The tasks that the handler has asked to end.
    pub(super) stops: Vec<TaskId>,
    /// Among these are the casters of all waiting tasks that must end because they are dead.
    pub(super) maybe_dead: Vec<UnitId>,
    /// The groups that have lost a task in this tick.
    pub(super) shrunk_groups: Vec<u64>,
    pub(super) hits: Hits,
}

impl<'a> Combat<'a> {
    /// That of all tasks. No event may be in the digest yet.
    pub(super) fn of(
        sim: &'a mut Sim,
        events: &'a mut Vec<Event>,
        handler: Option<Handler<'a>>,
        explained: Option<TaskId>,
    ) -> Self {
        Self {
            number: sim.tick,
            world: match handler {
                Some(handler) => {
                    WorldAccess::WithHandler(&mut sim.world, &mut sim.waiting, handler)
                }
                None => WorldAccess::Shared(&sim.world),
            },
            motions: &sim.scratch.moves.motions,
            tasks: &mut sim.running,
            memory: &mut sim.memory,
            scratch: &mut sim.scratch.combat,
            events,
            ledger: Ledger::Digest(&mut sim.event_digest, 0),
            tracer: Tracer::new(explained),
            has_killed: false,
            has_failed: false,
        }
    }

    /// Delivers the contacts that [were found](Self::find_contacts), and finishes each task's tick.
    pub(super) fn take_turns(&mut self) {
        self.end_failed();
        self.note_events(-Fx::ONE);
        self.trace_first_stroke();
        self.deliver_contacts();
        self.finish_turns();
        self.note_events(Fx::ONE + Fx::ONE);
    }

    /// Takes the new events, which come by this time and then by task.
    #[inline]
    pub(super) fn note_events(&mut self, time: Fx) {
        match &mut self.ledger {
            Ledger::Digest(digest, len) => {
                add_events(digest, &self.events[*len..], self.world.rules);
                *len = self.events.len();
            }
            Ledger::Stretches(stretches) => Stretch::extend(stretches, time, self.events.len()),
        }
    }
}
