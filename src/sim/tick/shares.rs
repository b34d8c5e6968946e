//! Whole shares of the tasks on threads of their own, from their contacts to their ends.
//!
//! Tasks depend on each other only through a handler or a group. Without those, each share plays with a
//! copy of its own marks, and their events are merged by time.

use alloc::vec::Vec;
use core::ops::Range;

use super::combat::{Buffers, Combat, Ledger, WorldAccess};
use super::explain::Tracer;
use super::{TASKS_A_SHARE, drop_ended};
use crate::math::Fx;
use crate::parallel::{both, each_job, thread_count};
use crate::sim::checksum::add_events;
use crate::sim::memory::Memory;
use crate::sim::{Event, Sim, TaskState};

/// Tasks differ so much in cost that a thread needs many shares to end with the others.
const SHARES_A_THREAD: usize = 16;

/// The events of one share at one time.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    time: Fx,
    events: Range<usize>,
}

impl Stretch {
    /// Lets a list reach to so many events. None goes before those that it has.
    #[inline]
    pub(super) fn extend(list: &mut Vec<Self>, time: Fx, end: usize) {
        match list.last_mut() {
            Some(last) if time <= last.time => last.events.end = end,
            last => {
                let start = last.map_or(0, |last| last.events.end);
                list.push(Self { time, events: start..end });
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
struct TaskShare {
    memory: Memory,
    has_ended: Vec<bool>,
    events: Vec<Event>,
    stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shares {
    list: Vec<TaskShare>,
    /// One for each thread.
    buffers: Vec<Buffers>,
    /// Each stretch's time, the number of its share, and its number in that.
    order: Vec<(Fx, u32, u32)>,
}

/// Whether some tasks are many, and all that they remember is in marks of their own.
pub(super) fn can_split(tasks: &[TaskState], memory: &Memory) -> bool {
    let is_alone = |it: &TaskState| it.shared.group().is_none() && !it.definition().shielding;
    tasks.len() >= 4 * TASKS_A_SHARE && !memory.has_groups() && tasks.iter().all(is_alone)
}

impl Sim {
    /// The [`Combat`] of tasks that [can be split](can_split). Those that end are dropped.
    pub(super) fn fight_in_shares(&mut self, events: &mut Vec<Event>) {
        let Self { world, tick, running, memory, scratch, event_digest, .. } = self;
        let (Shares { list, buffers, order }, motions) =
            (&mut scratch.shares, &scratch.moves.motions);
        let len = running.len().div_ceil(SHARES_A_THREAD * thread_count());
        let parts = running.chunks_mut(len.next_multiple_of(TASKS_A_SHARE));
        let count = parts.len();
        list.resize_with(list.len().max(count), TaskShare::default);
        each_job(buffers, parts.zip(&mut *list), |scratch, (tasks, share)| {
            share.memory.copy_part(memory, tasks[0].id..=tasks[tasks.len() - 1].id);
            share.events.clear();
            share.stretches.clear();
            let mut combat = Combat {
                number: *tick,
                world: WorldAccess::Shared(world),
                motions,
                tasks,
                memory: &mut share.memory,
                scratch,
                events: &mut share.events,
                ledger: Ledger::Stretches(&mut share.stretches),
                tracer: Tracer::new(None),
                has_killed: false,
                has_failed: false,
            };
            combat.find_contacts(usize::MAX);
            combat.take_turns();
            share.has_ended.clone_from(&scratch.has_ended);
        });
        let shares = &list[..count];
        let has_ended = shares.iter().flat_map(|share| &share.has_ended);
        let gather_tasks = || {
            drop_ended(running, has_ended);
            memory.join(shares.iter().map(|share| &share.memory));
        };
        let gather_events = || {
            merge_events(shares, order, events);
            add_events(event_digest, events, world.rules);
        };
        both(true, gather_tasks, gather_events);
    }
}

fn merge_events(shares: &[TaskShare], order: &mut Vec<(Fx, u32, u32)>, events: &mut Vec<Event>) {
    order.clear();
    for (number, share) in (0..).zip(shares) {
        order.extend((0..).zip(&share.stretches).map(|(at, stretch)| (stretch.time, number, at)));
    }
    order.sort_unstable();
    for &(_, number, at) in &*order {
        let share = &shares[number as usize];
        events.extend_from_slice(&share.events[share.stretches[at as usize].events.clone()]);
    }
}
