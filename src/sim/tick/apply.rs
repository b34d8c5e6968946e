//! The first step: the commands, in order.

use super::finish::release;
use super::lifecycle::{Lifecycle, refusal};
use super::motion::Order;
use super::room::may_overlap;
use super::{AHEAD, Tick};
use crate::error::{Error, check_vector, require};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::movement::Route;
use crate::sim::command::Action;
use crate::sim::memory::{Mark, Owner};
use crate::sim::orders::Change;
use crate::sim::{Command, EndReason};
use crate::world::{Slot, Unit, UnitChange};

impl Tick<'_> {
    /// It leaves the last starts for [`Lifecycle::close`].
    pub(super) fn apply_commands(&mut self, commands: &[Command]) {
        self.scratch.moves.clear();
        self.scratch.rooms.changed.clear();
        self.lifecycle(commands).open();
        for (number, command) in commands.iter().enumerate() {
            self.prefetch_for_commands(&commands[number..]);
            if let Err(error) = self.apply(commands, number) {
                self.events.push(refusal(number, command, error));
            }
        }
    }

    fn lifecycle<'a>(&'a mut self, commands: &'a [Command]) -> Lifecycle<'a> {
        self.split(commands).0
    }

    #[inline]
    fn prefetch_for_commands(&self, rest: &[Command]) {
        let unit = |by: usize| match rest.get(by)?.0 {
            Action::Set(id, _) | Action::WalkTo(id, _) | Action::Halt(id) | Action::Despawn(id) => {
                Some(id)
            }
            _ => None,
        };
        unit(4 * AHEAD).inspect(|&id| self.world.store.prefetch_lookup(id));
        unit(2 * AHEAD).inspect(|&id| self.world.store.prefetch_unit(id));
    }

    #[inline]
    fn apply(&mut self, commands: &[Command], number: usize) -> Result<(), Error> {
        match commands[number].0 {
            Action::Spawn(id, ref unit) => {
                self.world.insert(id, Unit::clone(unit))?;
                self.scratch.rooms.changed.push(id);
                self.scratch.combat.maybe_dead.extend((!unit.alive).then_some(id));
            }
            Action::Despawn(id) => self.despawn(id, number)?,
            Action::Set(id, ref change) => {
                let change = &change.unpack();
                self.world.update(id, change)?;
                self.scratch
                    .rooms
                    .changed
                    .extend(may_overlap(self.world, id, change).then_some(id));
                self.scratch.combat.maybe_dead.extend((change.alive == Some(false)).then_some(id));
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
            Action::Start(id, _) => self.scratch.starts.put_off(id, number, self.events),
            Action::Stop(id) => {
                let index = self.lifecycle(commands).find(id)?;
                self.stop(index);
            }
            Action::Steer(id, velocity, homing) => {
                let index = self.lifecycle(commands).find(id)?;
                self.steer(index, number, velocity, homing)?;
            }
            Action::SetAllied(a, b, allied) => self.world.set_allied(a, b, allied)?,
        }
        Ok(())
    }

    fn despawn(&mut self, id: UnitId, command: usize) -> Result<(), Error> {
        self.scratch.despawns.add(id, command, &self.world.remove(id)?);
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
            self.scratch.despawns.note_steer(self.tasks[index].id, command);
        }
        Ok(())
    }

    fn stop(&mut self, index: usize) {
        let state = &self.tasks[index];
        if state.first_tick < self.number {
            let (cursor, despawns) =
                (self.memory.cursor(Owner::Task(state.id), false), &self.scratch.despawns);
            // An aura must first let go of the members that earlier commands have despawned.
            if state.definition().aura && !despawns.is_empty() {
                let mut exit =
                    |mark: &Mark| despawns.exit(state, mark).map(|exit| self.events.push(exit));
                self.memory.forget(&cursor, |mark| exit(mark).is_some());
            }
            release(state, self.memory.release(&cursor), self.world, Fx::ZERO, self.events);
        }
        self.events.push(self.tasks[index].end(EndReason::Stopped, Fx::ZERO, None));
        if let Some(group) = self.scratch.task_list.stop(self.tasks, self.waiting, index) {
            self.memory.forget_group(group);
        }
    }
}
