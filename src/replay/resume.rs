//! A task in mid-life, as a task that starts afresh.

use super::Tick;
use crate::id::{TaskId, UnitId};
use crate::sim::{Action, Event, Sim, Task, TaskState};

impl Tick {
    /// A new task that, started after this tick's commands, does in this tick what `task` does:
    /// with the size, place, target and hits that it has left. It has no memory of whom it has hit.
    /// `before` is the simulation that this tick is to be played on.
    ///
    /// `None` if there is no such task. It need not pass [its check](Task::check), if it needs a
    /// caster that is gone.
    pub fn resumed_task(&self, before: &Sim, task: TaskId) -> Option<Task> {
        let mut state = before.task(task).cloned();
        for action in self.applied() {
            match (action, &mut state) {
                (Action::Start(id, spec), _) if *id == task => {
                    let started = TaskState::new(task, spec.clone(), self.number);
                    state = Some(TaskState { first_tick: self.number, ..started });
                }
                (Action::Despawn(id), Some(TaskState { caster, target, .. })) => {
                    let is_gone = |known: &mut UnitId| known == id;
                    caster.take_if(is_gone);
                    target.take_if(is_gone);
                }
                _ => {}
            }
        }
        state.map(|state| state.resumed(self.number))
    }

    fn applied(&self) -> impl Iterator<Item = &Action> {
        let refused = self.events.iter().filter_map(|event| match event {
            Event::Refused { command, .. } => Some(*command),
            _ => None,
        });
        let mut refused = refused.peekable();
        let commands = self.commands.iter().enumerate();
        commands
            .filter(move |(place, _)| refused.next_if_eq(place).is_none())
            .map(|(_, command)| &command.0)
    }
}
