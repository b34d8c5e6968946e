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
use motion::{Movement, Moves};
pub(crate) use trace::{Approach, TaskTrace};

use super::checksum::{PageSums, of_events};
use super::context::Act;
use super::memory::Memory;
use super::orders::NewOrders;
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
    new_orders: NewOrders,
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

impl Sim {
    /// Gives the trace of the explained task, if that acts.
    pub(super) fn play_tick<'a>(
        &'a mut self,
        commands: &[Command],
        events: &'a mut Vec<Event>,
        handler: Option<Handler<'a>>,
        explained: Option<TaskId>,
    ) -> Result<Option<TaskTrace>, Error> {
        let start = self.world.store.journal.position();
        let actors = commands.len() + self.running.len() + self.gaits.len();
        let is_long = self.world.len() >= 4 * UNITS_A_SHARE && actors >= 4 * TASKS_A_SHARE;
        // This enters the pool once for all that threads share. A handler must stay on its own thread.
        let prepare = || {
            let mut tick = Tick::new(self, events, None, explained);
            tick.plan(commands, is_long);
            tick.set_out(is_long);
        };
        both(is_long, prepare, || ());
        let mut tick = Tick::resume(self, events, handler, explained);
        tick.take_turns();
        tick.digest_events();
        tick.scratch.page_sums.update(tick.world, start);
        tick.scratch.rooms.left_at = tick.world.store.journal.position();
        if tick.has_failed { Err(Error::HandlerFailed) } else { Ok(tick.into_trace()) }
    }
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
        Self::resume(sim, events, handler, explained)
    }

    /// Goes on with a tick in which no contact has been delivered yet.
    fn resume(
        sim: &'a mut Sim,
        events: &'a mut Vec<Event>,
        handler: Option<Handler<'a>>,
        explained: Option<TaskId>,
    ) -> Self {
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

    /// Adds the new events to the digest, which is quickest while they are in the cache.
    fn digest_events(&mut self) {
        if self.world.rules.sums_events() {
            *self.event_digest = of_events(*self.event_digest, &self.events[self.digested..]);
            self.digested = self.events.len();
        }
    }

    /// Moves the units, and finds each task's contacts.
    fn set_out(&mut self, is_long: bool) {
        let Moves { motions, crowd, .. } = &mut self.scratch.moves;
        both(is_long, || self.world.advance(motions), || crowd.renew_gaits(self.gaits));
        self.find_contacts();
    }

    fn take_turns(&mut self) {
        self.end_failed();
        self.trace_first_stroke();
        self.deliver_contacts();
        self.finish_turns();
    }

    /// Applies the commands, and works out each unit's motion. In a long step, threads share even short parts.
    pub(super) fn plan(&mut self, commands: &[Command], is_long: bool) {
        let before = self.world.store.journal.position();
        self.apply_commands(commands);
        let (units, tasks) = (self.world.len(), self.tasks.len() + self.scratch.starts.len());
        let marks = self.memory.marks.len() + self.memory.shields.len();
        let actors = tasks + commands.len();
        self.world.meter.charge(work::UNIT * units + work::TASK * actors + work::MARK * marks);
        let (lifecycle, mut movement) = self.split(commands);
        movement.take_orders(is_long);
        both(is_long, || movement.plan(before), || lifecycle.close());
        self.report_motions();
    }

    #[inline]
    fn split<'b>(&'b mut self, commands: &'b [Command]) -> (Lifecycle<'b>, Movement<'b>) {
        let Self { number, world, gaits, tasks, waiting, memory, events, scratch, .. } = self;
        let Scratch { task_list, starts, despawns, maybe_dead, moves, new_orders, rooms, .. } =
            scratch;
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
        (lifecycle, Movement { tick: *number, world, gaits, moves, new_orders, rooms })
    }
}
