//! The list of tasks while commands start and stop them. Each change takes constant time or one
//! binary search, and the list is put back in order once, after the last.

use alloc::vec::Vec;

use crate::id::TaskId;
use crate::sim::TaskState;
use crate::sim::merge::merge_into;
use crate::sim::scratch_map::ScratchMap;
use crate::sim::waiting::Waiting;

#[derive(Clone, Debug, Default)]
pub(super) struct TaskList {
    /// So many tasks at the front are in order.
    sorted: usize,
    /// The index of each of the others.
    unsorted: ScratchMap<usize>,
    /// A stopped task keeps its index until the end, and its id can start there again.
    is_stopped: Vec<bool>,
    /// The latest first tick of those that were started.
    last_start: u64,
    /// For each group: its tasks, and whether it has been empty. Counted when one is first stopped.
    groups: ScratchMap<(usize, bool)>,
    spare: Vec<TaskState>,
}

const fn key(number: u64) -> [u64; 3] {
    [number, 0, 0]
}

impl TaskList {
    pub(super) fn open(&mut self, tasks: &[TaskState]) {
        (self.sorted, self.last_start) = (tasks.len(), 0);
        self.unsorted.clear();
        self.groups.clear();
        self.is_stopped.clear();
        self.is_stopped.resize(tasks.len(), false);
    }

    fn index_of(&self, tasks: &[TaskState], id: TaskId) -> Option<usize> {
        let sorted = &tasks[..self.sorted];
        // Games count their ids up, so a new one is most often beyond the last.
        let is_within = sorted.last().is_some_and(|last| id <= last.id);
        let found = is_within.then(|| sorted.binary_search_by_key(&id, TaskState::id).ok());
        found.flatten().or_else(|| self.unsorted.get(key(id.get())).copied())
    }

    /// The index of a task that is running or waiting.
    pub(super) fn find(&self, tasks: &[TaskState], id: TaskId) -> Option<usize> {
        self.index_of(tasks, id).filter(|&index| !self.is_stopped[index])
    }

    /// Adds a task whose id is free.
    pub(super) fn start(&mut self, tasks: &mut Vec<TaskState>, state: TaskState) {
        self.last_start = self.last_start.max(state.first_tick);
        if let Some(group) = state.shared.group().filter(|_| !self.groups.is_empty()) {
            self.groups.or_insert(key(group), (0, false)).0 += 1;
        }
        if let Some(index) = self.index_of(tasks, state.id) {
            (tasks[index], self.is_stopped[index]) = (state, false);
            return;
        }
        if self.sorted == tasks.len() && tasks.last().is_none_or(|last| last.id < state.id) {
            self.sorted += 1;
        } else {
            self.unsorted.or_insert(key(state.id.get()), tasks.len());
        }
        tasks.push(state);
        self.is_stopped.push(false);
    }

    /// Stops a task, and gives its group if that is now empty for the first time in this tick.
    pub(super) fn stop(
        &mut self,
        tasks: &[TaskState],
        waiting: &Waiting,
        index: usize,
    ) -> Option<u64> {
        let group = tasks[index].shared.group();
        if group.is_some() && self.groups.is_empty() {
            let live = tasks.iter().zip(&self.is_stopped).filter(|&(_, &is_stopped)| !is_stopped);
            for group in live.filter_map(|(state, _)| state.shared.group()) {
                self.groups.or_insert(key(group), (0, false)).0 += 1;
            }
        }
        self.is_stopped[index] = true;
        let (members, has_been_empty) = self.groups.or_insert(key(group?), (1, false));
        *members -= 1;
        group.filter(|&group| {
            *members == 0 && !waiting.has_group(group) && !core::mem::replace(has_been_empty, true)
        })
    }

    /// Whether a task was started that does not act by a tick.
    pub(super) fn has_later_than(&self, tick: u64) -> bool {
        self.last_start > tick
    }

    /// Takes out the stopped tasks, and merges in those that were started out of order.
    pub(super) fn close(&mut self, tasks: &mut Vec<TaskState>) {
        let old = self.is_stopped[..self.sorted].iter().filter(|&&is| !is).count();
        if self.is_stopped.contains(&true) {
            let mut is_stopped = self.is_stopped.iter();
            tasks.retain(|_| is_stopped.next() == Some(&false));
        }
        self.spare.extend(tasks.drain(old..));
        self.spare.sort_unstable_by_key(TaskState::id);
        merge_into(tasks, &mut self.spare, TaskState::id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Query, Shape, SharedTask, Task};

    /// Moving the others for each start or stop would make a step quadratic.
    #[test]
    fn no_start_or_stop_moves_another_task() {
        let task = SharedTask::new(Task::new(Query::overlap(Shape::point())).with_group(1));
        let state = |id: u64| TaskState::new(id.into(), task.clone(), 1, crate::Rules::LATEST);
        let ids =
            |tasks: &[TaskState]| tasks.iter().map(|state| state.id.get()).collect::<Vec<_>>();
        let (mut task_list, mut tasks) = (TaskList::default(), [10, 20, 30].map(state).to_vec());
        task_list.open(&tasks);
        [25, 5, 40].into_iter().for_each(|id| task_list.start(&mut tasks, state(id)));
        for id in [10, 25, 20] {
            let index = task_list.find(&tasks, id.into()).unwrap();
            assert_eq!(
                (
                    task_list.stop(&tasks, &Waiting::default(), index),
                    task_list.find(&tasks, id.into())
                ),
                (None, None)
            );
        }
        task_list.start(&mut tasks, state(20));
        assert_eq!(ids(&tasks), [10, 20, 30, 25, 5, 40]);
        task_list.close(&mut tasks);
        assert_eq!(ids(&tasks), [5, 20, 30, 40]);
    }
}
