//! The contacts that wait to be delivered.
//!
//! Each task has a queue of its own, in order. A task that may touch far more units than it can
//! hit queues only the first few, and searches again if declines or deaths use those up. So memory
//! follows the hits, and not the contacts.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::survey::Survey;
use super::turn::Turn;
use crate::id::UnitId;
use crate::math::Fx;
use crate::narrow::Contact;
use crate::prefetch::{prefetch_at, prefetch_some};
use crate::sim::EndReason;
use crate::world::{Hits, Slot};

/// What a contact is to its task. At one time, they come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A wall between the caster and the muzzle.
    Muzzle,
    Hit,
    Block,
    /// The end of a leg, where a burst goes off.
    Landing,
    /// A unit in the burst. Its contact has the burst's time and origin.
    Burst,
}

/// As the room of a queue: every contact, even one that cannot be a hit, so that it gets a reason.
pub(super) const ALL_FOR_REASONS: usize = usize::MAX - 1;

/// The order of one task's contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// 1 for a hit that is not swept.
    pub(super) time: Fx,
    pub(super) role: Role,
    /// A squared distance, or a time along the muzzle.
    pub(super) nearness: i128,
    pub(super) unit: UnitId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    pub(super) slot: Slot,
    pub(super) role: Role,
    /// `None` for a hit that is not swept. For a muzzle, its time is that along the muzzle.
    pub(super) contact: Option<Contact>,
}

impl Pending {
    #[inline]
    pub(super) fn time(&self) -> Fx {
        match self.contact {
            None => Fx::ONE,
            Some(_) if self.role == Role::Muzzle => Fx::ZERO,
            Some(contact) => contact.time,
        }
    }

    /// Its contact, at that time.
    #[inline]
    pub(super) fn timed_contact(&self) -> Option<Contact> {
        self.contact.map(|contact| Contact { time: self.time(), ..contact })
    }
}

/// A task's part of a [`QueueBuffer`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queue {
    pub(super) worker: u32,
    start: u32,
    first_contact: u32,
    pub(super) next: u32,
    pub(super) end: u32,
    /// If it left out later contacts, the number of its [`Cut`].
    cut: Option<u32>,
}

/// Where a search stopped: after a rank, with so much room.
pub(super) type Cut = (Rank, usize);

/// Queues, one after another. Most hits have no contact, so those are kept apart.
#[derive(Clone, Debug, Default)]
pub(super) struct QueueBuffer {
    entries: Vec<(Slot, Role, u32)>,
    contacts: Vec<Contact>,
    cuts: Vec<Cut>,
}

impl QueueBuffer {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Pending {
        let (slot, role, contact) = self.entries[index as usize];
        Pending { slot, role, contact: self.contacts.get(contact as usize).copied() }
    }

    /// The start of a queue.
    #[inline]
    pub(super) fn prefetch(&self, queue: &Queue) {
        prefetch_at(&self.entries, queue.next as usize);
        prefetch_some(self.contacts.get(queue.first_contact as usize));
    }

    /// The units that are left in a queue. An empty one may lie in room that was taken back.
    #[inline]
    pub(super) fn slots(&self, queue: &Queue) -> impl Iterator<Item = Slot> {
        let left = self.entries.get(queue.next as usize..queue.end as usize).unwrap_or_default();
        left.iter().map(|entry| entry.0)
    }

    /// No later than the first contact of a new queue, if it has any.
    #[inline]
    pub(super) fn earliest(&self, queue: &Queue) -> Option<Fx> {
        match queue.next < queue.end {
            true => Some(self.get(queue.next).time()),
            false => queue.cut.map(|_| Fx::ZERO),
        }
    }

    pub(super) fn cut_of(&self, queue: &Queue) -> Option<Cut> {
        queue.cut.map(|cut| self.cuts[cut as usize])
    }

    /// An empty queue, for what is pushed next.
    pub(super) fn open(&self, worker: u32) -> Queue {
        let (start, first_contact) = (self.entries.len() as u32, self.contacts.len() as u32);
        Queue { worker, start, first_contact, next: start, end: start, cut: None }
    }

    #[inline]
    pub(super) fn push(&mut self, pending: Pending) {
        let contact = pending.contact.map_or(u32::MAX, |contact| {
            self.contacts.push(contact);
            self.contacts.len() as u32 - 1
        });
        self.entries.push((pending.slot, pending.role, contact));
    }

    /// Pushes hits that are not swept.
    #[inline]
    pub(super) fn extend(&mut self, slots: impl Iterator<Item = Slot>) {
        self.entries.extend(slots.map(|slot| (slot, Role::Hit, u32::MAX)));
    }

    pub(super) fn close(&mut self, queue: Queue, cut: Option<Cut>) -> Queue {
        self.cuts.extend(cut);
        let cut = cut.map(|_| self.cuts.len() as u32 - 1);
        Queue { end: self.entries.len() as u32, cut, ..queue }
    }

    /// Empties a queue, and takes its room back if no other has come after it.
    #[inline]
    pub(super) fn reclaim(&mut self, queue: &mut Queue) {
        if queue.end as usize == self.entries.len() && queue.start < queue.end {
            self.entries.truncate(queue.start as usize);
            self.contacts.truncate(queue.first_contact as usize);
        }
        *queue = Queue { worker: queue.worker, ..Queue::default() };
    }
}

/// What one thread searches with.
#[derive(Clone, Debug, Default)]
pub(super) struct Worker {
    pub(super) buffer: QueueBuffer,
    /// The units that one search has found, and its other contacts.
    pub(super) hits: Hits,
    pub(super) others: Vec<(Rank, Pending)>,
    /// The marks of the units that stay in an aura.
    pub(super) renewed: Vec<u32>,
    pub(super) mark_guesses: Vec<u16>,
    pub(super) survey: Survey,
    /// Those that it has begun, and the indexes of the tasks that cannot act.
    pub(super) turns: Vec<Turn>,
    pub(super) failed: Vec<(usize, EndReason)>,
    /// Those of its tasks whose first contact may be before the end of the tick.
    pub(super) due: Vec<Due>,
}

impl Worker {
    pub(super) fn clear(&mut self) {
        self.buffer.entries.clear();
        self.buffer.contacts.clear();
        self.buffer.cuts.clear();
        self.renewed.clear();
        self.turns.clear();
        self.failed.clear();
        self.due.clear();
    }
}

/// A time below 1, and then a task's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due(u64);

impl Due {
    #[inline]
    pub(super) fn new(time: Fx, index: usize) -> Self {
        Self((time.to_bits() as u64) << 32 | index as u64)
    }

    #[inline]
    pub(super) fn time(self) -> Fx {
        Fx::from_bits((self.0 >> 32) as i64)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queues {
    pub(super) workers: Vec<Worker>,
    /// The tasks whose first contact is before the end of the tick, in order, and those whose next one is.
    pub(super) first_due: Vec<Due>,
    pub(super) due_again: BinaryHeap<Reverse<Due>>,
}

impl Queues {
    #[inline]
    pub(super) fn buffer(&self, queue: &Queue) -> &QueueBuffer {
        &self.workers[queue.worker as usize].buffer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_queue_outlasts_the_room_of_the_one_before() {
        let mut buffer = QueueBuffer::default();
        let first = buffer.open(0);
        buffer.extend([4, 5].into_iter());
        let (mut first, mut empty) = (buffer.close(first, None), buffer.open(0));
        assert!(buffer.slots(&first).eq([4, 5]));
        buffer.reclaim(&mut first);
        buffer.prefetch(&empty);
        assert_eq!((buffer.slots(&empty).count(), buffer.earliest(&empty)), (0, None));
        buffer.reclaim(&mut empty);
        assert_eq!(buffer.len(), 0);
    }
}
