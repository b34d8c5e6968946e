//! The end of a step: projectiles fly on, chains jump, auras let go and tasks end.

use alloc::vec::Vec;

use super::memory::{Mark, Owner};
use super::turn::Status;
use super::{EndReason, Event, ExitReason, Sim, Strike, TaskState};
use crate::error::check_vector;
use crate::id::UnitId;
use crate::math::{Fx, Pose};
use crate::world::{Nearest, Order, Reason, Slot};

impl TaskState {
    /// Takes a unit out of this aura.
    pub(super) fn exit(
        &self,
        mark: &mut Mark,
        unit_user: u64,
        time: Fx,
        reason: ExitReason,
    ) -> Event {
        mark.tick = 0;
        Event::Exit {
            task: self.id,
            task_user: self.task().user,
            unit: mark.unit,
            unit_user,
            time,
            reason,
        }
    }
}

impl Sim {
    pub(super) fn finish_turns(&mut self, events: &mut Vec<Event>) {
        for place in 0..self.tasks.len() {
            if let Some((reason, time)) = self.finish_turn(place, events) {
                self.end(place, reason, time, None, events);
                self.scratch.turns[place].status = Status::Ended(Reason::Limit);
            }
        }
        let (mut turns, mut lost_member) = (self.scratch.turns.iter(), false);
        self.tasks.retain(|state| {
            let ended = turns.next().is_some_and(|turn| matches!(turn.status, Status::Ended(_)));
            lost_member |= ended && state.task().group.is_some();
            !ended
        });
        if lost_member {
            self.forget_empty_groups();
        }
        self.memory.drop_blanks();
    }

    /// Gives the reason and time if the task ends.
    fn finish_turn(&mut self, place: usize, events: &mut Vec<Event>) -> Option<(EndReason, Fx)> {
        let turn = self.scratch.turns[place];
        let stop = match turn.status {
            Status::Waiting | Status::Ended(_) => return None,
            // An unswept projectile hits at time 1, and must not end before that.
            Status::Acting if !self.tasks[place].task().is_swept() => Fx::ONE,
            Status::Acting => turn.leg.map_or(Fx::ONE, |leg| leg.time),
            Status::Chained(_, time) => time,
        };
        self.fly(place, stop);
        self.forget_stale(place, events);
        if let Status::Chained(slot, _) = turn.status {
            self.tasks[place].target = self.next_link(place, slot);
        }
        let state = &self.tasks[place];
        match state.flight {
            _ if matches!(turn.status, Status::Chained(..)) && state.target.is_none() => {
                Some((EndReason::ChainEnd, stop))
            }
            Some(flight) if flight.range_left == Some(Fx::ZERO) => Some((EndReason::Range, stop)),
            _ if self.tick - state.first_tick + 1 >= state.task().lifetime_ticks() => {
                Some((EndReason::Duration, Fx::ONE))
            }
            Some(flight) if check_vector("position", flight.pose.position()).is_err() => {
                Some((EndReason::OutOfBounds, Fx::ONE))
            }
            _ => None,
        }
    }

    /// Takes a projectile to where it is at a time of this tick.
    pub(super) fn fly(&mut self, place: usize, time: Fx) {
        if let (Some(flight), Some(leg)) =
            (&mut self.tasks[place].flight, self.scratch.turns[place].leg)
        {
            let (by, length) = leg.until(time);
            flight.pose = Pose::new(flight.pose.position() + by, flight.pose.facing());
            flight.range_left = flight.range_left.map(|left| left - length);
        }
    }

    /// The nearest unit to the one in `from` that a chain may hit in the next tick.
    fn next_link(&mut self, place: usize, from: Slot) -> Option<UnitId> {
        let (state, world, hits) = (&self.tasks[place], &self.world, &mut self.scratch.hits);
        let nearest = Nearest::new(
            world.store.hot[from as usize].position,
            state.task().chain?.1,
            state.sieve(world, self.scratch.turns[place].faction),
            state.task().query.target_radius.sizing(),
        );
        hits.begin(Order::Distance, Some(1));
        nearest.run(world, hits, |slot| {
            let last = self.memory.last(state.owner(), world.store.hot[slot as usize].id);
            slot != from && !state.is_blocked_by(world, slot) && state.is_due(last, self.tick + 1)
        });
        hits.ids().next()
    }

    /// Lets go of the units that have left an aura, and of a task's own hits whose interval is over.
    fn forget_stale(&mut self, place: usize, events: &mut Vec<Event>) {
        let (state, world) = (&self.tasks[place], &self.world);
        if state.task().aura {
            let minds_death = !state.task().query.filter.include_dead;
            for mark in self.memory.of(state.owner()).iter_mut().filter(|mark| mark.tick != 0) {
                let Some(slot) = world.store.find(mark.unit) else { continue };
                let reason = match world.store.hot[slot as usize].is_alive() {
                    false if minds_death => ExitReason::Dead,
                    _ if mark.tick < self.tick => ExitReason::Left,
                    _ => continue,
                };
                events.push(state.exit(
                    mark,
                    world.store.cold[slot as usize].user,
                    Fx::ONE,
                    reason,
                ));
            }
        } else if state.task().interval_ticks.is_some() && state.task().group.is_none() {
            let marks = self.memory.of(state.owner()).iter_mut();
            marks
                .filter(|mark| state.is_due(mark.last(), self.tick + 1))
                .for_each(|mark| mark.tick = 0);
        }
    }

    /// Reports the end of a task and clears its own memory. The caller removes it.
    pub(super) fn end(
        &mut self,
        place: usize,
        reason: EndReason,
        time: Fx,
        blocker: Option<Strike>,
        events: &mut Vec<Event>,
    ) {
        let state = &self.tasks[place];
        for mark in self.memory.of(Owner::Task(state.id)).iter_mut().filter(|mark| mark.tick != 0) {
            mark.tick = 0;
            if state.task().aura
                && let Some(slot) = self.world.store.find(mark.unit)
            {
                events.push(state.exit(
                    mark,
                    self.world.store.cold[slot as usize].user,
                    time,
                    ExitReason::Ended,
                ));
            }
        }
        let position = state.flight.map(|flight| flight.pose.position());
        events.push(Event::End {
            task: state.id,
            task_user: state.task().user,
            time,
            reason,
            position,
            blocker,
        });
    }

    fn forget_empty_groups(&mut self) {
        let groups = &mut self.scratch.groups;
        groups.clear();
        groups.extend(self.tasks.iter().filter_map(|state| state.task().group));
        groups.sort_unstable();
        self.memory.marks.retain(|mark| !matches!(mark.owner, Owner::Group(group) if groups.binary_search(&group).is_err()));
    }
}
