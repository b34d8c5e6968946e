//! The contacts that wait to be delivered.
//!
//! Each task has a queue of its own, in order. A task that may touch far more units than it can
//! hit queues only the first few, and searches again if declines or deaths use those up. So memory
//! follows the hits, and not the contacts.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::id::UnitId;
use crate::math::Fx;
use crate::narrow::Contact;
use crate::world::Slot;

/// What a contact is to its task. At one time, they come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A wall between the caster and the muzzle.
    Muzzle,
    Hit,
    Block,
    /// The end of a leg, where a burst goes off.
    Landing,
}

/// As the room of a queue: every contact, even one that cannot be a hit, so that it gets a reason.
pub(super) const ALL_FOR_REASONS: usize = usize::MAX - 1;

/// The order of one task's contacts.
pub(super) type Rank = (u128, UnitId);

#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    pub(super) rank: Rank,
    pub(super) slot: Slot,
    pub(super) role: Role,
    /// `None` for a hit that is not swept.
    pub(super) contact: Option<Contact>,
}

impl Pending {
    #[inline]
    pub(super) fn time(&self) -> Fx {
        self.contact.map_or(Fx::ONE, |contact| contact.time)
    }
}

/// A task's part of a [`Lane`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queue {
    pub(super) lane: usize,
    pub(super) start: usize,
    pub(super) next: usize,
    pub(super) end: usize,
    /// If it left out later contacts, how many it kept.
    pub(super) cut_at: Option<usize>,
}

/// The queues of the tasks that one thread has searched for.
#[derive(Clone, Debug, Default)]
pub(super) struct Lane {
    pub(super) pending: Vec<Pending>,
    /// The contacts of one search, and their ranks with their positions in that list.
    found: Vec<Pending>,
    ranks: Vec<(Rank, usize)>,
}

impl Lane {
    /// Empties a queue, and takes its room back if no other has come after it.
    pub(super) fn reclaim(&mut self, queue: &mut Queue) {
        if queue.end == self.pending.len() && queue.start < queue.end {
            self.pending.truncate(queue.start);
        }
        *queue = Queue { lane: queue.lane, ..Queue::default() };
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queues {
    pub(super) lanes: Vec<Lane>,
    /// The time and index of each task that has a contact before the end of the tick.
    pub(super) due: BinaryHeap<Reverse<(Fx, usize)>>,
}

/// Takes the contacts of one search, and queues the first `room` of those beyond a rank.
pub(super) struct Gather<'a> {
    lane: &'a mut Lane,
    after: Option<Rank>,
    room: usize,
    /// Once the room is full, the last rank in it.
    last: Option<Rank>,
}

impl<'a> Gather<'a> {
    pub(super) fn new(lane: &'a mut Lane, after: Option<Rank>, room: usize) -> Self {
        lane.found.clear();
        lane.ranks.clear();
        Self { lane, after, room, last: None }
    }

    #[inline]
    pub(super) fn push(&mut self, pending: Pending) {
        if Some(pending.rank) > self.after && self.last.is_none_or(|last| pending.rank < last) {
            self.lane.ranks.push((pending.rank, self.lane.found.len()));
            self.lane.found.push(pending);
            if self.lane.ranks.len() / 2 > self.room {
                self.sort();
            }
        }
    }

    /// The index may propose a unit twice.
    fn sort(&mut self) {
        let ranks = &mut self.lane.ranks;
        ranks.sort_unstable_by_key(|&(rank, _)| rank);
        ranks.dedup_by_key(|&mut (rank, _)| rank);
        if ranks.len() > self.room {
            ranks.truncate(self.room);
            self.last = ranks.last().map(|&(rank, _)| rank);
        }
    }

    pub(super) fn finish(mut self, lane: usize) -> Queue {
        self.sort();
        let Lane { pending, found, ranks } = self.lane;
        let next = pending.len();
        pending.extend(ranks.iter().map(|&(_, position)| found[position]));
        Queue { lane, start: next, next, end: pending.len(), cut_at: self.last.map(|_| self.room) }
    }
}
