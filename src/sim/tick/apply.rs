//! The first step: the commands.

use alloc::vec::Vec;

use super::motion::Order;
use super::room::may_overlap;
use super::{AHEAD, Scratch, Tick};
use crate::error::{Error, check_vector, require};
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::movement::Route;
use crate::prefetch::{prefetch_some, prefetch_value};
use crate::sim::command::Action;
use crate::sim::memory::{Mark, Owner};
use crate::sim::orders::Change;
use crate::sim::scratch_map::ScratchMap;
use crate::sim::{Command, EndReason, Event, ExitReason, Refusal, TaskState};
use crate::world::{Faction, Height, Rules, Slot, Space, UnitChange};

/// A unit that was despawned.
#[derive(Clone, Copy, Debug)]
struct Despawn {
    unit: UnitId,
    /// The command's number in the step's list.
    command: usize,
    position: Vec2,
    faction: Faction,
    height: Height,
}

/// The despawns of one tick. Their ids may be in use again by the end of its commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Despawns {
    gone: Vec<Despawn>,
    /// The user value of the first unit to go under each id.
    users: ScratchMap<u64>,
    /// The low bits of their ids, which spare most marks a search of `users`.
    residues: Residues,
    /// The tasks that were started after a unit with the id of their caster or target had gone, with
    /// their commands' numbers.
    started: Vec<(TaskId, usize)>,
    /// All that were given a new target, with the same.
    steered: Vec<(TaskId, usize)>,
}

#[derive(Clone, Debug)]
struct Residues([u64; 128]);

impl Default for Residues {
    fn default() -> Self {
        Self([0; 128])
    }
}

impl Residues {
    #[inline]
    fn locate(unit: UnitId) -> (usize, u64) {
        (unit.get() as usize / 64 % 128, 1 << (unit.get() % 64))
    }
}

impl Despawns {
    #[inline]
    fn user_of(&self, unit: UnitId) -> Option<u64> {
        let (word, bit) = Residues::locate(unit);
        (self.residues.0[word] & bit != 0).then(|| self.users.get([unit.get(), 0, 0]))?.copied()
    }

    /// The event of an aura's mark, if its unit was despawned.
    fn exit(&self, aura: &TaskState, mark: &Mark) -> Option<Event> {
        Some(aura.exit(mark.unit, self.user_of(mark.unit)?, Fx::ZERO, ExitReason::Despawned))
    }

    /// Whether a unit with the id of a task's caster or target was despawned.
    #[inline(always)]
    fn has_taken_from(&self, state: &TaskState) -> bool {
        let is_gone = |id| self.user_of(id).is_some();
        state.caster.is_some_and(is_gone) || state.target.is_some_and(is_gone)
    }

    /// The despawn of the unit that had an id at the command numbered `since`. `gone` must be sorted.
    fn of(&self, unit: Option<UnitId>, since: usize) -> Option<&Despawn> {
        let unit = unit?;
        let first = self.gone.partition_point(|gone| (gone.unit, gone.command) < (unit, since));
        self.gone.get(first).filter(|gone| gone.unit == unit)
    }
}

impl Tick<'_> {
    pub(super) fn apply_commands(&mut self, commands: &[Command]) {
        let Despawns { gone, users, residues, started, steered } = &mut self.scratch.despawns;
        gone.clear();
        users.clear();
        *residues = Residues::default();
        started.clear();
        steered.clear();
        self.scratch.moves.clear();
        self.scratch.maybe_dead.clear();
        self.scratch.rooms.changed.clear();
        self.scratch.task_list.open(self.tasks);
        while let Some(state) = self.waiting.take_due(self.number) {
            self.scratch.task_list.start(self.tasks, state);
        }
        for (number, command) in commands.iter().enumerate() {
            self.prefetch_for_commands(&commands[number..]);
            if let Err(error) = self.apply(number, command) {
                let (task, unit, reason) =
                    (command.task_id(), command.unit_id(), Refusal::of(&error));
                self.events.push(Event::Refused { command: number, task, unit, reason, error });
            }
        }
        self.scratch.new_orders.merge_into(self.gaits);
        self.wake_for_despawns();
        self.scratch.task_list.close(self.tasks);
        if !self.scratch.despawns.gone.is_empty() {
            self.forget_despawned();
        }
        let from =
            if self.scratch.task_list.has_later_than(self.number) { 0 } else { self.tasks.len() };
        self.waiting.extend(self.tasks.extract_if(from.., |state| state.first_tick > self.number));
        self.forget_shields(self.number);
    }

    #[inline]
    fn prefetch_for_commands(&self, rest: &[Command]) {
        let ahead = |by: usize| rest.get(by).map(|command| &command.0);
        if let Some(&(Action::Set(id, _) | Action::WalkTo(id, _) | Action::Halt(id))) =
            ahead(4 * AHEAD)
        {
            self.world.store.prefetch_lookup(id);
        }
        match ahead(2 * AHEAD) {
            Some(&(Action::Set(id, _) | Action::WalkTo(id, _) | Action::Halt(id))) => {
                self.world.store.prefetch_unit(id)
            }
            Some(Action::Start(_, spec)) => prefetch_value(&**spec),
            _ => {}
        }
    }

    #[inline]
    fn apply(&mut self, number: usize, command: &Command) -> Result<(), Error> {
        match command.0 {
            Action::Spawn(id, ref unit) => {
                self.world.insert(id, unit.clone())?;
                self.scratch.rooms.changed.push(id);
                self.scratch.maybe_dead.extend((!unit.alive).then_some(id));
            }
            Action::Despawn(id) => self.despawn(id, number)?,
            Action::Set(id, ref change) => {
                self.world.update(id, change)?;
                self.scratch.rooms.changed.extend(may_overlap(change).then_some(id));
                self.scratch.maybe_dead.extend((change.alive == Some(false)).then_some(id));
                if change.position.is_some() {
                    self.scratch.moves.cancel(id);
                }
                if change.velocity.is_some() {
                    self.scratch.new_orders.note(id, Change::End, self.gaits);
                } else if change.holds == Some(true) {
                    self.scratch.new_orders.note(id, Change::Hold, self.gaits);
                }
            }
            Action::MoveTo(id, to) => {
                self.order_move(id, to, Order::Slide(to))?;
                self.scratch.new_orders.note(id, Change::End, self.gaits);
            }
            Action::WalkTo(id, ref route) => self.walk_to(id, route)?,
            Action::Halt(id) => {
                self.stand(self.world.slot(id)?);
                self.scratch.new_orders.note(id, Change::End, self.gaits);
            }
            Action::KnockBack(id, to) => self.order_move(id, to, Order::KnockBack(to))?,
            Action::Place(id, position, range) => self.place(id, position, range)?,
            Action::Start(id, ref spec) => {
                if self.live_task(id).is_ok() {
                    return Err(Error::DuplicateTask { id });
                }
                let rules = self.world.rules;
                if !spec.is_valid || rules != Rules::LATEST {
                    spec.task.check_under(rules)?;
                }
                if spec.task.delay_ticks > 0 {
                    self.scratch.maybe_dead.extend(spec.task.query.caster);
                }
                let state = TaskState::new(id, spec.clone(), self.number, rules);
                if self.scratch.despawns.has_taken_from(&state) {
                    self.scratch.despawns.started.push((id, number));
                }
                self.scratch.task_list.start(self.tasks, state);
            }
            Action::Stop(id) => {
                let index = self.live_task(id)?;
                self.stop(index);
            }
            Action::Steer(id, velocity, homing) => {
                let index = self.live_task(id)?;
                self.steer(index, number, velocity, homing)?;
            }
            Action::SetAllied(a, b, allied) => self.world.set_allied(a, b, allied)?,
        }
        Ok(())
    }

    /// A task's index. One that waits joins the others, until the commands have been applied.
    fn live_task(&mut self, id: TaskId) -> Result<usize, Error> {
        if let Some(state) = self.waiting.take(id) {
            self.scratch.task_list.start(self.tasks, state);
        }
        self.scratch.task_list.find(self.tasks, id).ok_or(Error::UnknownTask { id })
    }

    fn despawn(&mut self, id: UnitId, command: usize) -> Result<(), Error> {
        let (unit, despawns) = (self.world.remove(id)?, &mut self.scratch.despawns);
        despawns.users.or_insert([id.get(), 0, 0], unit.user);
        let (word, bit) = Residues::locate(id);
        despawns.residues.0[word] |= bit;
        despawns.gone.push(Despawn {
            unit: id,
            command,
            position: unit.position,
            faction: unit.faction,
            height: unit.height,
        });
        self.scratch.moves.cancel(id);
        self.scratch.new_orders.note(id, Change::End, self.gaits);
        Ok(())
    }

    fn walk_to(&mut self, id: UnitId, route: &Route) -> Result<(), Error> {
        let slot = self.world.slot(id)?;
        route.check()?;
        let why = "the crowd of rules 1 and 2 cannot steer: use `move_to`, or newer rules";
        require(self.world.rules.steers_crowds(), "walk_to", why)?;
        if self.world.get(slot).holds() {
            self.world.update(id, &UnitChange::new().with_holds(false))?;
        }
        self.stand(slot);
        self.scratch.new_orders.note(id, Change::Walk(route.clone()), self.gaits);
        Ok(())
    }

    /// Takes away a unit's own wishes.
    fn stand(&mut self, slot: Slot) {
        if self.world.get(slot).velocity() != Vec2::ZERO {
            self.world.store.set_velocity(slot, Vec2::ZERO);
        }
        self.scratch.moves.stand(self.world.get(slot).id());
    }

    #[inline]
    fn order_move(&mut self, id: UnitId, to: Vec2, order: Order) -> Result<(), Error> {
        let from = self.world.position(id).ok_or(Error::UnknownUnit { id })?;
        check_vector("position", to)?;
        check_vector("move_to", to - from)?;
        self.scratch.moves.order(id, order);
        Ok(())
    }

    fn steer(
        &mut self,
        index: usize,
        command: usize,
        velocity: Option<Vec2>,
        homing: Option<UnitId>,
    ) -> Result<(), Error> {
        self.tasks[index].steer(self.world, velocity, homing)?;
        if homing.is_some() {
            self.scratch.despawns.steered.push((self.tasks[index].id, command));
        }
        Ok(())
    }

    fn stop(&mut self, index: usize) {
        let state = &self.tasks[index];
        if state.first_tick < self.number {
            let (cursor, despawns) =
                (self.memory.cursor(Owner::Task(state.id), false), &self.scratch.despawns);
            // An aura must first let go of the members that earlier commands have despawned.
            if state.task().aura && !despawns.gone.is_empty() {
                let mut exit =
                    |mark: &Mark| despawns.exit(state, mark).map(|exit| self.events.push(exit));
                self.memory.forget(&cursor, |mark| exit(mark).is_some());
            }
            self.release(index, &cursor, Fx::ZERO);
        }
        self.events.push(self.tasks[index].end(EndReason::Stopped, Fx::ZERO, None));
        if let Some(group) = self.scratch.task_list.stop(self.tasks, self.waiting, index) {
            self.memory.forget_group(group);
        }
    }

    /// Lets the waiting tasks whose caster or target was despawned join the others.
    fn wake_for_despawns(&mut self) {
        let Scratch { despawns, task_list, .. } = self.scratch;
        if despawns.gone.iter().any(|gone| self.waiting.names(gone.unit)) {
            let has_lost_one = |state: &TaskState| despawns.has_taken_from(state);
            self.waiting.take_all(has_lost_one, |state| task_list.start(self.tasks, state));
        }
    }

    /// Makes every task forget the units that were despawned.
    fn forget_despawned(&mut self) {
        let despawns = &mut self.scratch.despawns;
        despawns.gone.sort_unstable_by_key(|gone| (gone.unit, gone.command));
        despawns.started.sort_unstable();
        despawns.steered.sort_unstable();
        for index in 0..self.tasks.len() {
            prefetch_some(self.tasks.get(index + 4 * AHEAD).map(|state| &state.caster));
            let state = &mut self.tasks[index];
            if !despawns.has_taken_from(state) {
                continue;
            }
            let started = last_command(&despawns.started, state.id);
            if let Some(gone) = despawns.of(state.caster, started) {
                let outlives = self.world.rules.outlives_casters()
                    && state.flight.is_none()
                    && state.task().query.space() == Space::World;
                (state.caster, state.progress.kept_faction) =
                    (None, outlives.then_some(gone.faction));
                if outlives && self.world.rules.lends_heights() {
                    state.progress.height = gone.height;
                }
            }
            let aimed = started.max(last_command(&despawns.steered, state.id));
            if let Some(gone) = despawns.of(state.target, aimed) {
                let lost_at = state.task().on_lost.map(|_| gone.position);
                (state.target, state.progress.lost_at) = (None, lost_at);
            }
        }
        let is_gone = |unit| despawns.user_of(unit).is_some();
        self.memory.forget_units(is_gone, |mark| {
            if let Owner::Task(id) = mark.owner
                && let Ok(index) = self.tasks.binary_search_by_key(&id, TaskState::id)
                && self.tasks[index].task().aura
            {
                self.events.extend(despawns.exit(&self.tasks[index], mark));
            }
        });
    }
}

/// The number of a task's last command in a sorted list, or 0 without one.
fn last_command(commands: &[(TaskId, usize)], task: TaskId) -> usize {
    let last = commands[..commands.partition_point(|&(id, _)| id <= task)].last();
    last.filter(|(id, _)| *id == task).map_or(0, |&(_, command)| command)
}
