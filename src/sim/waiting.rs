//! The tasks that wait out their delay. They are kept apart from the others, so that neither a
//! step nor a checksum visits them.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::merge::merge_into;
use super::scratch_map::ScratchMap;
use super::{TaskState, checksum};
use crate::id::{TaskId, UnitId};

#[derive(Clone, Debug, Default)]
pub(super) struct Waiting {
    /// By id. A task that is taken out leaves a hole, until half are holes.
    entries: Vec<(TaskId, Option<TaskState>)>,
    len: usize,
    /// Each one's first tick, and perhaps some that are out of date.
    starts: BinaryHeap<Reverse<(u64, TaskId)>>,
    /// How many are in each group, and how many have each unit for their caster or target.
    counts: ScratchMap<usize>,
    digest_sum: u64,
    arrivals: Vec<(TaskId, Option<TaskState>)>,
}

const fn group_key(group: u64) -> [u64; 3] {
    [0, group, 0]
}

const fn unit_key(unit: UnitId) -> [u64; 3] {
    [1, unit.get(), 0]
}

fn keys(state: &TaskState) -> impl Iterator<Item = [u64; 3]> + use<> {
    let units = [state.caster, state.target].into_iter().flatten().map(unit_key);
    units.chain(state.shared.group().map(group_key))
}

impl Waiting {
    /// How many there are, and the sum of their digests.
    pub(super) const fn digests(&self) -> (usize, u64) {
        (self.len, self.digest_sum)
    }

    /// By id.
    pub(super) fn iter(&self) -> impl Iterator<Item = &TaskState> {
        self.entries.iter().filter_map(|(_, state)| state.as_ref())
    }

    fn index_of(&self, id: TaskId) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.0).ok()
    }

    pub(super) fn get(&self, id: TaskId) -> Option<&TaskState> {
        self.entries[self.index_of(id)?].1.as_ref()
    }

    pub(super) fn has_group(&self, group: u64) -> bool {
        self.counts.get(group_key(group)).is_some()
    }

    /// Whether a unit is the caster or the target of any.
    pub(super) fn names(&self, unit: UnitId) -> bool {
        self.counts.get(unit_key(unit)).is_some()
    }

    pub(super) fn take(&mut self, id: TaskId) -> Option<TaskState> {
        let index = self.index_of(id)?;
        let state = self.entries[index].1.take()?;
        self.len -= 1;
        self.digest_sum = self.digest_sum.wrapping_sub(checksum::of_task_state(&state));
        keys(&state).for_each(|key| self.counts.count_down(key));
        Some(state)
    }

    /// Takes out one whose first tick has come.
    pub(super) fn take_due(&mut self, tick: u64) -> Option<TaskState> {
        while let Some(&Reverse((start, id))) = self.starts.peek().filter(|next| next.0.0 <= tick) {
            self.starts.pop();
            if self.get(id).is_some_and(|state| state.first_tick == start) {
                return self.take(id);
            }
        }
        None
    }

    /// Takes out all that `is_wanted` picks.
    pub(super) fn take_all(
        &mut self,
        is_wanted: impl Fn(&TaskState) -> bool,
        mut receive: impl FnMut(TaskState),
    ) {
        for index in 0..self.entries.len() {
            if let (id, Some(state)) = &self.entries[index]
                && is_wanted(state)
            {
                self.take(*id).into_iter().for_each(&mut receive);
            }
        }
    }

    /// Adds tasks, which come by id.
    pub(super) fn extend(&mut self, states: impl Iterator<Item = TaskState>) {
        for state in states {
            self.len += 1;
            self.digest_sum = self.digest_sum.wrapping_add(checksum::of_task_state(&state));
            keys(&state).for_each(|key| *self.counts.or_insert(key, 0) += 1);
            self.starts.push(Reverse((state.first_tick, state.id)));
            match self.index_of(state.id) {
                Some(hole) => self.entries[hole].1 = Some(state),
                None => self.arrivals.push((state.id, Some(state))),
            }
        }
        merge_into(&mut self.entries, &mut self.arrivals, |entry| entry.0);
        if self.entries.len().max(self.starts.len()) > 2 * self.len {
            self.entries.retain(|(_, state)| state.is_some());
            let states = self.entries.iter().filter_map(|(_, state)| state.as_ref());
            self.starts.clear();
            self.starts.extend(states.map(|state| Reverse((state.first_tick, state.id))));
        }
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.starts.clear();
        self.counts.clear();
        (self.len, self.digest_sum) = (0, 0);
    }
}
