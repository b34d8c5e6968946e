//! Which tasks act in a tick: those that start, wake or wait. That needs no world, so it can run
//! beside the units' motion.

use alloc::vec::Vec;

use super::AHEAD;
use super::despawns::Despawns;
use super::task_list::TaskList;
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::prefetch::prefetch_some;
use crate::sim::command::Action;
use crate::sim::memory::{Memory, Owner};
use crate::sim::waiting::Waiting;
use crate::sim::{Command, Event, Refusal, SharedTask, TaskState};
use crate::world::Rules;

/// The starts that are put off until a command names a task, or else to the end of the commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Starts {
    /// Their ids, and the numbers of their commands.
    numbers: Vec<(TaskId, usize)>,
    /// The events that came before the first. All since then are refusals.
    earlier_events: usize,
}

impl Starts {
    #[inline]
    pub(super) fn put_off(&mut self, id: TaskId, number: usize, events: &[Event]) {
        if self.numbers.is_empty() {
            self.earlier_events = events.len();
        }
        self.numbers.push((id, number));
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }
}

pub(super) fn refusal(number: usize, command: &Command, error: Error) -> Event {
    let (task, unit, reason) = (command.task_id(), command.unit_id(), Refusal::of(&error));
    Event::Refused { command: number, task, unit, reason, error }
}

/// The tasks' side of a [`Tick`](super::Tick).
pub(super) struct Lifecycle<'a> {
    pub(super) tick: u64,
    pub(super) rules: Rules,
    pub(super) commands: &'a [Command],
    pub(super) tasks: &'a mut Vec<TaskState>,
    pub(super) waiting: &'a mut Waiting,
    pub(super) memory: &'a mut Memory,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) task_list: &'a mut TaskList,
    pub(super) starts: &'a mut Starts,
    pub(super) despawns: &'a mut Despawns,
    pub(super) maybe_dead: &'a mut Vec<UnitId>,
}

impl Lifecycle<'_> {
    /// Before the commands.
    pub(super) fn open(self) {
        self.despawns.clear();
        self.maybe_dead.clear();
        self.task_list.open(self.tasks);
        while let Some(state) = self.waiting.take_due(self.tick) {
            self.task_list.start(self.tasks, state);
        }
    }

    /// A task's index, after all starts so far.
    pub(super) fn find(mut self, id: TaskId) -> Result<usize, Error> {
        self.start_all();
        self.live_task(id).ok_or(Error::UnknownTask { id })
    }

    /// After the commands.
    pub(super) fn close(mut self) {
        self.start_all();
        if self.despawns.units().any(|unit| self.waiting.names(unit)) {
            let has_lost_one = |state: &TaskState| self.despawns.has_taken_from(state);
            self.waiting.take_all(has_lost_one, |state| self.task_list.start(self.tasks, state));
        }
        self.task_list.close(self.tasks);
        if !self.despawns.is_empty() {
            self.forget_despawned();
        }
        let from = if self.task_list.has_later_than(self.tick) { 0 } else { self.tasks.len() };
        self.waiting.extend(self.tasks.extract_if(from.., |state| state.first_tick > self.tick));
        self.memory.forget_shields(self.tasks, self.tick);
    }

    fn start_all(&mut self) {
        let (commands, events) = (self.commands, self.events.len());
        let start = |number: usize| match &commands[number].0 {
            Action::Start(_, task) => Some(task),
            _ => None,
        };
        // Numbers are quicker to sort than the tasks would be.
        self.starts.numbers.sort_unstable();
        self.tasks.reserve(self.starts.len());
        for at in 0..self.starts.len() {
            let ahead = self.starts.numbers.get(at + 2 * AHEAD).and_then(|it| start(it.1));
            prefetch_some(ahead.map(SharedTask::definition));
            let (id, number) = self.starts.numbers[at];
            if let Some(Err(error)) = start(number).map(|task| self.start(number, id, task)) {
                self.events.push(refusal(number, &commands[number], error));
            }
        }
        self.starts.numbers.clear();
        if self.events.len() > events {
            self.events[self.starts.earlier_events..].sort_unstable_by_key(|event| match event {
                Event::Refused { command, .. } => Some(*command),
                _ => None,
            });
        }
    }

    #[inline]
    fn start(&mut self, number: usize, id: TaskId, task: &SharedTask) -> Result<(), Error> {
        if self.live_task(id).is_some() {
            return Err(Error::DuplicateTask { id });
        }
        task.check_under(self.rules)?;
        if task.definition().delay_ticks > 0 {
            self.maybe_dead.extend(task.caster());
        }
        let state = TaskState::new(id, task.clone(), self.tick, self.rules);
        self.despawns.note_start(&state, number);
        self.task_list.start(self.tasks, state);
        Ok(())
    }

    /// A task's index. One that waits joins the others, until the commands have been applied.
    fn live_task(&mut self, id: TaskId) -> Option<usize> {
        if let Some(state) = self.waiting.take(id) {
            self.task_list.start(self.tasks, state);
        }
        self.task_list.find(self.tasks, id)
    }

    fn forget_despawned(&mut self) {
        self.despawns.take_from(self.tasks);
        let is_gone = |unit| self.despawns.user_of(unit).is_some();
        self.memory.forget_units(is_gone, |mark| {
            if let Owner::Task(id) = mark.owner
                && let Ok(index) = self.tasks.binary_search_by_key(&id, TaskState::id)
                && self.tasks[index].definition().aura
            {
                self.events.extend(self.despawns.exit(&self.tasks[index], mark));
            }
        });
    }
}
