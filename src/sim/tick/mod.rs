//! One tick, as its five steps. docs/rules.md gives each of them bit for bit.

mod apply;
mod block;
mod burst;
mod close;
mod combat;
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
mod shares;
mod survey;
mod task_list;
mod trace;
mod turn;

use alloc::vec::Vec;

use combat::Combat;
use lifecycle::Lifecycle;
use motion::{Movement, Moves};
pub(crate) use trace::{Approach, TaskTrace};

use super::checksum::PageSums;
use super::memory::Memory;
use super::orders::NewOrders;
use super::step::Handler;
use super::waiting::Waiting;
use super::{Command, Event, Sim, Snapshot, TaskState};
use crate::error::Error;
use crate::id::TaskId;
use crate::movement::Gait;
use crate::parallel::{UNITS_A_SHARE, both, in_pool, thread_count};
use crate::world::{World, work};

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
    combat: combat::Buffers,
    shares: shares::Shares,
    live_groups: Vec<u64>,
    pub(super) page_sums: PageSums,
    /// The state before a step that may have to be taken back.
    pub(super) before: Option<Snapshot>,
}

/// The first two steps of a tick: the commands and the motion. A [`Combat`] has the others.
pub(super) struct Tick<'a> {
    number: u64,
    world: &'a mut World,
    gaits: &'a mut Vec<Gait>,
    /// Those that act in it.
    tasks: &'a mut Vec<TaskState>,
    waiting: &'a mut Waiting,
    memory: &'a mut Memory,
    scratch: &'a mut Scratch,
    events: &'a mut Vec<Event>,
}

impl Sim {
    /// Gives the trace of the explained task, if that acts.
    pub(super) fn play_tick(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: Option<Handler<'_>>,
        explained: Option<TaskId>,
    ) -> Result<Option<TaskTrace>, Error> {
        let start = self.world.store.journal.position();
        let actors = commands.len() + self.running.len() + self.gaits.len();
        let is_long = self.world.len() >= 4 * UNITS_A_SHARE
            && actors >= 4 * TASKS_A_SHARE
            && thread_count() > 1;
        // Shares copy marks and events, which a limit on work does not allow for.
        let mut is_split =
            is_long && handler.is_none() && explained.is_none() && !self.world.meter.has_limit();
        // A handler must stay on its own thread.
        in_pool(is_long, || {
            Tick::new(self, events).plan(commands, is_long);
            let Self { world, gaits, running, memory, scratch, .. } = self;
            let Moves { motions, crowd, .. } = &mut scratch.moves;
            let meanwhile = || {
                crowd.renew_gaits(gaits);
                is_split = is_split && shares::can_split(running, memory);
            };
            both(is_long, || world.advance(motions), meanwhile);
            match is_split {
                true => self.fight_in_shares(events),
                false => Combat::of(self, events, None, explained).find_contacts(TASKS_A_SHARE),
            }
        });
        let outcome = if is_split { Ok(None) } else { self.fight(events, handler, explained) };
        self.close_tick(events);
        self.scratch.page_sums.update(&self.world, start);
        self.scratch.rooms.left_at = self.world.store.journal.position();
        outcome
    }

    /// The [`Combat`] of all tasks, once their contacts are found. Those that end are dropped.
    fn fight(
        &mut self,
        events: &mut Vec<Event>,
        handler: Option<Handler<'_>>,
        explained: Option<TaskId>,
    ) -> Result<Option<TaskTrace>, Error> {
        let handler = handler.map(|handler| handler as Handler<'_>);
        let mut combat = Combat::of(self, events, handler, explained);
        combat.take_turns();
        let outcome =
            if combat.has_failed { Err(Error::HandlerFailed) } else { Ok(combat.into_trace()) };
        drop_ended(&mut self.running, self.scratch.combat.has_ended.iter());
        outcome
    }
}

fn drop_ended<'a>(tasks: &mut Vec<TaskState>, mut has_ended: impl Iterator<Item = &'a bool>) {
    tasks.retain(|_| has_ended.next() == Some(&false));
}

impl<'a> Tick<'a> {
    /// Begins the next tick.
    pub(super) fn new(sim: &'a mut Sim, events: &'a mut Vec<Event>) -> Self {
        events.clear();
        sim.tick += 1;
        let Sim { world, tick, gaits, running, waiting, memory, scratch, .. } = sim;
        Self { number: *tick, world, gaits, tasks: running, waiting, memory, scratch, events }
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
        let Self { number, world, gaits, tasks, waiting, memory, events, scratch } = self;
        let Scratch { task_list, starts, despawns, combat, moves, new_orders, rooms, .. } = scratch;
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
            maybe_dead: &mut combat.maybe_dead,
        };
        (lifecycle, Movement { tick: *number, world, gaits, moves, new_orders, rooms })
    }
}
