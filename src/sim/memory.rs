//! Who has been hit by what, and who is in which aura: one sorted list for all tasks, so that it
//! is saved with one copy and never allocates once it is warm.

use alloc::vec::Vec;

use crate::id::{TaskId, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Task(TaskId),
    Group(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) owner: Owner,
    pub(crate) unit: UnitId,
    /// The tick of the last hit, or the last tick in the aura. Zero, which is no step's tick, for
    /// a blank that lasts until the end of the step.
    pub(crate) tick: u64,
}

impl Mark {
    pub(crate) const fn key(&self) -> (Owner, UnitId) {
        (self.owner, self.unit)
    }

    pub(super) fn last(&self) -> Option<u64> {
        (self.tick != 0).then_some(self.tick)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// By owner, then unit.
    pub(crate) marks: Vec<Mark>,
    blanks: Vec<Mark>,
}

impl Memory {
    fn place_of(&self, key: (Owner, UnitId)) -> Option<usize> {
        self.marks.binary_search_by_key(&key, Mark::key).ok()
    }

    pub(super) fn last(&self, owner: Owner, unit: UnitId) -> Option<u64> {
        self.marks[self.place_of((owner, unit))?].last()
    }

    /// Notes a hit, which [`make_room`](Self::make_room) must have allowed for.
    pub(super) fn note(&mut self, owner: Owner, unit: UnitId, tick: u64) {
        let place = self.place_of((owner, unit)).expect("each contact has a mark or a blank");
        self.marks[place].tick = tick;
    }

    pub(super) fn of(&mut self, owner: Owner) -> &mut [Mark] {
        let start = self.marks.partition_point(|mark| mark.owner < owner);
        let len = self.marks[start..].partition_point(|mark| mark.owner == owner);
        &mut self.marks[start..start + len]
    }

    /// Adds a blank for each key that has no mark, all in one merge.
    pub(super) fn make_room(&mut self, keys: impl Iterator<Item = (Owner, UnitId)>) {
        let mut blanks = core::mem::take(&mut self.blanks);
        blanks.extend(keys.filter(|&key| self.place_of(key).is_none()).map(|(owner, unit)| Mark {
            owner,
            unit,
            tick: 0,
        }));
        blanks.sort_unstable_by_key(Mark::key);
        blanks.dedup();
        let mut old = self.marks.len();
        self.marks.extend_from_slice(&blanks);
        while let Some(blank) = blanks.pop() {
            while old > 0 && self.marks[old - 1].key() > blank.key() {
                self.marks[old + blanks.len()] = self.marks[old - 1];
                old -= 1;
            }
            self.marks[old + blanks.len()] = blank;
        }
        self.blanks = blanks;
    }

    pub(super) fn drop_blanks(&mut self) {
        self.marks.retain(|mark| mark.tick != 0);
    }
}
