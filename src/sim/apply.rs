//! The first part of a step: its commands.

use alloc::vec::Vec;

use super::command::Action;
use super::memory::Owner;
use super::turn::Gone;
use super::{Command, EndReason, Event, ExitReason, Refusal, Sim, TaskState};
use crate::error::{Error, check_vector};
use crate::id::{TaskId, UnitId};
use crate::math::Fx;

impl Sim {
    pub(super) fn apply(&mut self, commands: &[Command], events: &mut Vec<Event>) {
        self.scratch.moves.clear();
        self.scratch.started.clear();
        self.scratch.gone.clear();
        for (place, command) in commands.iter().enumerate() {
            if let Err(error) = self.apply_one(place, &command.0, events) {
                let (task, unit) = (command.task_id(), command.unit_id());
                events.push(Event::Refused {
                    command: place,
                    task,
                    unit,
                    reason: Refusal::of(&error),
                    error,
                });
            }
        }
        if !self.scratch.gone.is_empty() {
            self.forget_despawned(events);
        }
    }

    fn apply_one(
        &mut self,
        place: usize,
        action: &Action,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        match *action {
            Action::Spawn(id, ref unit) => self.world.insert(id, unit.clone())?,
            Action::Despawn(id) => {
                let user = self.world.remove(id)?.user;
                self.scratch.gone.push(Gone { unit: id, command: place, user });
                self.cancel_move(id, place);
            }
            Action::Set(id, ref change) => {
                self.world.update(id, change)?;
                if change.position.is_some() {
                    self.cancel_move(id, place);
                }
            }
            Action::MoveTo(id, to) => {
                let from = self.world.position(id).ok_or(Error::UnknownUnit { id })?;
                check_vector("position", to)?;
                check_vector("move_to", to - from)?;
                self.scratch.moves.push((id, place, Some(to)));
            }
            Action::Start(id, ref spec) => {
                let Err(free) = self.place_of(id) else { return Err(Error::DuplicateTask { id }) };
                spec.task.check()?;
                self.tasks.insert(free, TaskState::new(id, spec.clone(), self.tick));
                self.scratch.started.push((id, place));
            }
            Action::KnockBack(..) | Action::Place(..) | Action::Steer(..) => todo!(),
            Action::Stop(id) => self.stop(id, events)?,
            Action::SetAllied(a, b, allied) => self.world.set_allied(a, b, allied)?,
        }
        Ok(())
    }

    fn cancel_move(&mut self, id: UnitId, place: usize) {
        if !self.scratch.moves.is_empty() {
            self.scratch.moves.push((id, place, None));
        }
    }

    fn stop(&mut self, id: TaskId, events: &mut Vec<Event>) -> Result<(), Error> {
        let place = self.place_of(id).map_err(|_| Error::UnknownTask { id })?;
        // An aura must first let go of the members that earlier commands have despawned.
        if self.tasks[place].task().aura && !self.scratch.gone.is_empty() {
            self.scratch.gone.sort_unstable();
            self.release_despawned(place, events);
        }
        self.end(place, EndReason::Stopped, Fx::ZERO, None, events);
        let owner = self.tasks.remove(place).owner();
        if matches!(owner, Owner::Group(_)) && self.tasks.iter().all(|other| other.owner() != owner)
        {
            self.memory.of(owner).iter_mut().for_each(|mark| mark.tick = 0);
        }
        Ok(())
    }

    /// Makes every task forget the units that were despawned, whose ids may be in use again.
    fn forget_despawned(&mut self, events: &mut Vec<Event>) {
        self.scratch.gone.sort_unstable();
        self.scratch.started.sort_unstable();
        for place in 0..self.tasks.len() {
            if self.tasks[place].task().aura {
                self.release_despawned(place, events);
            }
            let (state, gone, started) =
                (&mut self.tasks[place], &self.scratch.gone, &self.scratch.started);
            // A task that was started after a despawn means the unit that has the id now.
            let start = started[..started.partition_point(|&(id, _)| id <= state.id)].last();
            let since = start.filter(|(id, _)| *id == state.id).map_or(0, |&(_, command)| command);
            for known in [&mut state.caster, &mut state.target] {
                known.take_if(|unit| first_gone(gone, *unit, since).is_some());
            }
        }
        self.memory.marks.retain(|mark| first_gone(&self.scratch.gone, mark.unit, 0).is_none());
    }

    fn release_despawned(&mut self, place: usize, events: &mut Vec<Event>) {
        let state = &self.tasks[place];
        for mark in self.memory.of(state.owner()).iter_mut().filter(|mark| mark.tick != 0) {
            if let Some(gone) = first_gone(&self.scratch.gone, mark.unit, 0) {
                events.push(state.exit(mark, gone.user, Fx::ZERO, ExitReason::Despawned));
            }
        }
    }
}

/// The first despawn of a unit by a command at or after the place `since`.
fn first_gone(gone: &[Gone], unit: UnitId, since: usize) -> Option<&Gone> {
    gone.get(gone.partition_point(|gone| (gone.unit, gone.command) < (unit, since)))
        .filter(|gone| gone.unit == unit)
}
