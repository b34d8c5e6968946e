//! One tick, as its five steps. docs/rules.md gives each of them bit for bit.

mod apply;
mod block;
mod burst;
mod deliver;
mod explain;
mod finish;
mod motion;
mod queue;
mod roster;
mod search;
mod turn;

use alloc::vec::Vec;

pub(crate) use explain::Account;

use super::context::Act;
use super::memory::Memory;
use super::{Command, Context, Decision, Event, Sim, TaskState};
use crate::id::TaskId;
use crate::world::{Hits, World};

pub(super) type Handler<'a> = &'a mut dyn FnMut(&mut Context<'_>) -> Decision;

/// What a step works with and forgets again. None of it is part of the state.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    roster: roster::Roster,
    despawns: apply::Despawns,
    pub(super) moves: motion::Moves,
    /// One for each task.
    turns: Vec<turn::Turn>,
    has_ended: Vec<bool>,
    queues: queue::Queues,
    around: block::Around,
    acts: Vec<Act>,
    /// The tasks that the handler has asked to end.
    stops: Vec<TaskId>,
    groups: Vec<u64>,
    hits: Hits,
}

/// A step under way. A task's *index* is its position in `tasks`, and so in the order of ids.
pub(super) struct Tick<'a> {
    number: u64,
    world: &'a mut World,
    tasks: &'a mut Vec<TaskState>,
    memory: &'a mut Memory,
    scratch: &'a mut Scratch,
    events: &'a mut Vec<Event>,
    /// Without one, every hit is accepted.
    handler: Option<Handler<'a>>,
    watch: explain::Watch,
    /// Whether the new marks of this tick have joined the others.
    is_merged: bool,
    /// Whether the handler has killed a unit.
    has_killed: bool,
}

impl Tick<'_> {
    pub(super) fn run(mut self, commands: &[Command]) -> Option<Account> {
        self.apply_commands(commands);
        self.move_units();
        self.find_contacts();
        self.deliver_contacts();
        self.finish_turns();
        self.watch.into_account()
    }
}

impl Sim {
    /// Takes one step, and gives the account of one task if that acts in it.
    pub(crate) fn play(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: Handler<'_>,
        explain: Option<TaskId>,
    ) -> Option<Account> {
        self.next_tick(events, Some(handler), explain).run(commands)
    }

    /// The first step, and the plan for the second.
    pub(super) fn begin(&mut self, commands: &[Command]) {
        let mut events = Vec::new();
        let mut tick = self.next_tick(&mut events, None, None);
        tick.apply_commands(commands);
        tick.plan_motions();
    }

    pub(super) fn next_tick<'a>(
        &'a mut self,
        events: &'a mut Vec<Event>,
        handler: Option<Handler<'a>>,
        explain: Option<TaskId>,
    ) -> Tick<'a> {
        events.clear();
        self.tick += 1;
        let Self { world, tick, tasks, memory, scratch } = self;
        let watch = explain::Watch::new(explain);
        Tick {
            number: *tick,
            world,
            tasks,
            memory,
            scratch,
            events,
            handler,
            watch,
            is_merged: false,
            has_killed: false,
        }
    }
}
