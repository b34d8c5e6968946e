//! One tick, as its five steps. docs/rules.md gives each of them bit for bit.

mod apply;
mod block;
mod burst;
mod contacts;
mod cruise;
mod deliver;
mod despawns;
mod explain;
mod finish;
mod lifecycle;
mod motion;
mod queue;
mod room;
mod search;
mod survey;
mod task_list;
mod trace;
mod turn;

use alloc::vec::Vec;

use lifecycle::Lifecycle;
use motion::Movement;
pub(crate) use trace::{Approach, TaskTrace};

use super::checksum::{PageSums, of_events};
use super::context::Act;
use super::memory::Memory;
use super::step::Handler;
use super::waiting::Waiting;
use super::{Command, Event, Sim, Snapshot, TaskState};
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::movement::Gait;
use crate::parallel::{UNITS_A_SHARE, both};
use crate::world::{Hits, World, work};

/// A loop prefetches for the item that is so many ahead, and what leads to that for one twice as far.
const AHEAD: usize = 9;
/// The fewest that are worth a thread's while.
const TASKS_A_SHARE: usize = 128;

/// What a step works with. None of it is part of the state.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    task_list: task_list::TaskList,
    starts: lifecycle::Starts,
    despawns: despawns::Despawns,
    pub(super) moves: motion::Moves,
    pub(super) rooms: room::Rooms,
    turns: turn::Turns,
    /// One for each task.
    has_ended: Vec<bool>,
    queues: queue::Queues,
    around: block::TouchedWalls,
    acts: Vec<Act>,
    /// The tasks that the handler has asked to end.
    stops: Vec<TaskId>,
    /// Among these are the casters of all waiting tasks that must end because they are dead.
    maybe_dead: Vec<UnitId>,
    /// The groups that have lost a task in this tick.
    shrunk_groups: Vec<u64>,
    live_groups: Vec<u64>,
    hits: Hits,
    pub(super) page_sums: PageSums,
    /// The state before a step that may have to be taken back.
    pub(super) before: Option<Snapshot>,
}

/// A step under way. A task's *index* is its position in `tasks`, and so in the order of ids.
pub(super) struct Tick<'a> {
    number: u64,
    event_digest: &'a mut u64,
    world: &'a mut World,
    gaits: &'a mut Vec<Gait>,
    /// Those that act in it.
    tasks: &'a mut Vec<TaskState>,
    waiting: &'a mut Waiting,
    memory: &'a mut Memory,
    scratch: &'a mut Scratch,
    events: &'a mut Vec<Event>,
    /// Without one, every hit is accepted.
    handler: Option<Handler<'a>>,
    tracer: explain::Tracer,
    /// So many events are in the digest.
    digested: usize,
    /// Whether the handler has killed a unit.
    has_killed: bool,
    has_failed: bool,
}

impl<'a> Tick<'a> {
    /// Begins the next tick.
    pub(super) fn new(
        sim: &'a mut Sim,
        events: &'a mut Vec<Event>,
        handler: Option<Handler<'a>>,
        explained: Option<TaskId>,
    ) -> Self {
        events.clear();
        sim.tick += 1;
        let Sim { world, tick, event_digest, gaits, running, waiting, memory, scratch, .. } = sim;
        Self {
            number: *tick,
            event_digest,
            world,
            gaits,
            tasks: running,
            waiting,
            memory,
            scratch,
            events,
            handler,
            tracer: explain::Tracer::new(explained),
            digested: 0,
            has_killed: false,
            has_failed: false,
        }
    }

    /// Gives the trace of the explained task, if that acts.
    pub(super) fn run(mut self, commands: &[Command]) -> Result<Option<TaskTrace>, Error> {
        let start = self.world.store.journal.position();
        self.plan(commands);
        self.act();
        self.digest_events();
        self.scratch.page_sums.update(self.world, start);
        self.scratch.rooms.left_at = self.world.store.journal.position();
        if self.has_failed { Err(Error::HandlerFailed) } else { Ok(self.into_trace()) }
    }

    /// Adds the new events to the digest, which is quickest while they are in the cache.
    fn digest_events(&mut self) {
        if self.world.rules.sums_events() {
            *self.event_digest = of_events(*self.event_digest, &self.events[self.digested..]);
            self.digested = self.events.len();
        }
    }

    /// Moves the units, and gives each task its turn.
    fn act(&mut self) {
        self.world.advance(&self.scratch.moves.motions);
        self.find_contacts();
        self.deliver_contacts();
        self.finish_turns();
    }

    /// Applies the commands, and works out each unit's motion.
    pub(super) fn plan(&mut self, commands: &[Command]) {
        let before = self.world.store.journal.position();
        self.apply_commands(commands);
        let (units, tasks) = (self.world.len(), self.tasks.len() + self.scratch.starts.len());
        let marks = self.memory.marks.len() + self.memory.shields.len();
        let actors = tasks + commands.len();
        self.world.meter.charge(work::UNIT * units + work::TASK * actors + work::MARK * marks);
        let (lifecycle, movement) = self.split(commands);
        let is_long = units >= 4 * UNITS_A_SHARE && tasks >= 4 * TASKS_A_SHARE;
        both(is_long, || movement.plan(before), || lifecycle.close());
        self.report_motions();
    }

    #[inline]
    fn split<'b>(&'b mut self, commands: &'b [Command]) -> (Lifecycle<'b>, Movement<'b>) {
        let Self { number, world, gaits, tasks, waiting, memory, events, scratch, .. } = self;
        let Scratch { task_list, starts, despawns, maybe_dead, moves, rooms, .. } = scratch;
        let lifecycle = Lifecycle {
            tick: *number,
            rules: world.rules,
            commands,
            tasks,
            waiting,
            memory,
            events,
            task_list,
            starts,
            despawns,
            maybe_dead,
        };
        (lifecycle, Movement { tick: *number, world, gaits, moves, rooms })
    }
}
