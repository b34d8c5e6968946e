//! The third step: each task sets out and queues its contacts. None needs another, so they can share threads.

use core::mem::{swap, take};

use super::combat::{Buffers, Combat};
use super::queue::{Due, Worker};
use super::search::{ContactSearch, TickView, first_room};
use super::survey::BATCH;
use super::turn::Turn;
use crate::broad::ones;
use crate::math::Fx;
use crate::parallel::{Share, each_share};
use crate::sim::TaskState;
use crate::sim::memory::Owner;

/// Once a worker holds so many contacts for each unit, each further task queues only a few.
const CONTACTS_A_UNIT: usize = 8;

impl Combat<'_> {
    /// Threads get shares of at least `fewest` tasks.
    pub(super) fn find_contacts(&mut self, fewest: usize) {
        let Buffers { queues, turns, has_ended, .. } = self.scratch;
        let (world, memory, is_explained) = (&*self.world, &*self.memory, self.tracer.has_task());
        let view =
            TickView { world, motions: self.motions, memory, tick: self.number, is_explained };
        let workers = &mut queues.workers;
        workers.resize_with(workers.len().max(1), Worker::default);
        // The first worker fills the list itself, and the others' turns are appended.
        swap(&mut turns.list, &mut workers[0].turns);
        workers.iter_mut().for_each(Worker::clear);
        each_share(workers, self.tasks, fewest, |worker, share, tasks| {
            worker.begin_turns(view, share, tasks);
        });
        swap(&mut turns.list, &mut workers[0].turns);
        queues.first_due.clear();
        for worker in workers {
            queues.first_due.append(&mut worker.due);
            turns.list.append(&mut worker.turns);
            worker
                .renewed
                .iter()
                .for_each(|&mark| self.memory.marks[mark as usize].tick = self.number);
        }
        turns.place(self.tasks.len());
        has_ended.clear();
        has_ended.resize(self.tasks.len(), false);
    }

    /// Ends the tasks that could not set out.
    pub(super) fn end_failed(&mut self) {
        for worker in 0..self.scratch.queues.workers.len() {
            for at in 0..self.scratch.queues.workers[worker].failed.len() {
                let (index, reason) = self.scratch.queues.workers[worker].failed[at];
                self.end(index, reason, Fx::ZERO, None);
            }
        }
    }
}

impl Worker {
    fn begin_turns(&mut self, view: TickView<'_>, share: Share, tasks: &mut [TaskState]) {
        let Some(first) = tasks.first() else { return };
        let mut next_mark = view.memory.range_of(Owner::Task(first.id)).start;
        let (mut survey, mut turns) = (take(&mut self.survey), take(&mut self.turns));
        turns.reserve(tasks.len());
        for start in (0..tasks.len()).step_by(BATCH) {
            let (first, tasks) = (share.first + start, &mut tasks[start..]);
            for place in ones(survey.run(view, tasks)) {
                let (index, state) = (first + place, &mut tasks[place]);
                let around = survey.around(place);
                let own = view.memory.next_cursor(
                    state.id,
                    state.definition().bounces > 0,
                    &mut next_mark,
                );
                turns.push(Turn::new(index, state, own, view.memory));
                let last = turns.len() - 1;
                let turn = &mut turns[last];
                if let Err(reason) = turn.begin(state, view, &mut self.hits) {
                    self.failed.push((index, reason));
                    continue;
                }
                let room =
                    first_room(state, self.buffer.len() / CONTACTS_A_UNIT > view.world.len());
                let queue = self.buffer.open(share.number as u32);
                turn.queue =
                    ContactSearch::new(view, state, turn, around).fill(self, queue, None, room);
                let time = self.buffer.earliest(&turn.queue).filter(|&time| time < Fx::ONE);
                self.due.extend(time.map(|time| Due::new(time, index)));
            }
        }
        (self.survey, self.turns) = (survey, turns);
    }
}
