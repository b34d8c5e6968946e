//! Asking "what if" of a tick. The simulation itself then plays it, so every rule still holds.

use super::Error;
use crate::debug::Moment;
use crate::debug::prelude::*;
use crate::debug::script::Script;
use crate::scene::SceneQuery;
use crate::sim::Owner;
use crate::{Command, CommandKind, Fx, Pose, Task, TaskId, UnitChange, UnitId, World};

#[doc(hidden)]
impl Moment {
    /// Changes units after the tick's commands. One that is put elsewhere keeps its motion.
    ///
    /// # Errors
    /// If a changed unit is not valid. Nothing is changed then.
    pub fn edit_units(&mut self, changes: &[(UnitId, UnitChange)]) -> Result<(), Error> {
        let (mut trial, mut commands) = (self.start().clone(), self.script.commands().to_vec());
        for (id, change) in changes.iter().filter(|(id, _)| self.start().contains(*id)) {
            trial.update(*id, change)?;
            commands.push(Command::set(*id, change.clone()));
            if let (Some(position), Some(order)) = (change.position(), self.order_of(*id)) {
                let goal = position + order.motion;
                let again =
                    if order.is_knockback { Command::knock_back_to } else { Command::move_to };
                commands.push(again(*id, goal));
            }
        }
        self.changes.extend_from_slice(changes);
        self.set_commands(commands);
        Ok(())
    }

    /// Replaces a task with an edit of what [`task`](Self::task) gave. It keeps its progress and
    /// its memory of hits.
    ///
    /// # Errors
    /// If it is not that task's turn, or the task could not have come this far as edited.
    pub fn edit_task(&mut self, id: TaskId, mut task: Task) -> Result<(), Error> {
        let tick = self.tick();
        let idle = || Error::from(format!("task {id} does not act in tick {tick}"));
        let hits = self.state_of(id).ok_or_else(idle)?.hits();
        task.check()?;
        if task.max_hits().is_some_and(|most| u64::from(most) <= hits) {
            return Err(Error::from(format!(
                "max_hits: it has made {hits} already, and would have ended"
            )));
        }
        let is_start =
            |own: &&Command| matches!(own.kind(), CommandKind::Start { id: own, .. } if own == id);
        let start = self.script.applied(self.events()).filter(is_start).last();
        let mut commands = self.script.commands().to_vec();
        if let Some(place) = start.and_then(|start| commands.iter().rposition(|own| own == start)) {
            commands[place] = Command::start(id, task);
        } else {
            let mut before = self.before.clone();
            let mut tasks: Vec<_> = before.tasks().cloned().collect();
            let state = tasks.iter_mut().find(|state| state.id() == id).ok_or_else(idle)?;
            if let Some(flight) = &mut state.flight {
                flight.pose = Pose::new(task.query.offset, task.query.rotation);
                task.query.space = state.shared.to_task().query.space;
            }
            task.delay_ticks = state.task().delay_ticks;
            state.set_task(task);
            // With a shorter interval, it would have forgotten some of its hits by now.
            let mut marks = before.marks().into_owned();
            marks.retain(|mark| mark.owner != Owner::Task(id) || state.remembers(mark.tick, tick));
            before.set_tasks(tasks, marks);
            before.check_state().map_err(|why| {
                let why = why.split_once(": ").map_or(&why[..], |(_, why)| why);
                format!("the task could not have come this far like that: {why}")
            })?;
            self.before = before;
        }
        self.set_commands(commands);
        Ok(())
    }

    /// Replaces the query at a place, or for any later place adds one that is asked after the tick.
    ///
    /// # Errors
    /// If the query fails [its check](crate::Query::check).
    pub fn edit_query(&mut self, place: usize, entry: SceneQuery) -> Result<(), Error> {
        entry.query().check()?;
        match self.queries.get_mut(place) {
            Some(old) => *old = entry,
            None => self.queries.push(entry),
        }
        Ok(())
    }

    /// Changes the world's [tolerance](crate::Settings::with_tolerance).
    ///
    /// # Errors
    /// If it is out of range.
    pub fn edit_tolerance(&mut self, tolerance: Fx) -> Result<(), Error> {
        World::with_settings(self.before.world().settings().with_tolerance(tolerance))?;
        self.before.world.tolerance = tolerance;
        self.set_commands(self.script.commands().to_vec());
        Ok(())
    }

    fn set_commands(&mut self, commands: Vec<Command>) {
        match &mut self.script {
            Script::Step(own) => *own = commands,
            Script::Record(record) if record.has_step() => {
                *record = record.with_commands(commands).into()
            }
            _ => {}
        }
        self.is_edited = true;
        self.played.take();
    }
}
