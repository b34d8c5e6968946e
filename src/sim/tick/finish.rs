//! The fifth step: projectiles fly on, chains jump, auras let go and tasks end.

use alloc::vec::Vec;

use super::AHEAD;
use super::combat::Combat;
use super::turn::{Status, Turn};
use crate::error::check_vector;
use crate::id::UnitId;
use crate::math::{Fx, Pose};
use crate::prefetch::prefetch_some;
use crate::sim::projectile::Guide;
use crate::sim::{EndReason, Event, ExitReason, Strike, TaskState};
use crate::world::{Reason, World};

/// Adds an exit for each of the members of an aura that ends.
pub(super) fn release(
    state: &TaskState,
    members: &[UnitId],
    world: &World,
    time: Fx,
    events: &mut Vec<Event>,
) {
    if state.definition().aura {
        let units = members.iter().filter_map(|&id| Some(world.get(world.find(id)?)));
        events
            .extend(units.map(|unit| state.exit(unit.id(), unit.user(), time, ExitReason::Ended)));
    }
}

impl Combat<'_> {
    pub(super) fn finish_turns(&mut self) {
        if self.memory.merge() {
            let mut next_mark = 0;
            for turn in self
                .scratch
                .turns
                .list
                .iter_mut()
                .filter(|turn| !self.scratch.has_ended[turn.index])
            {
                turn.own =
                    self.memory.next_cursor(self.tasks[turn.index].id, false, &mut next_mark);
            }
        }
        for at in 0..self.scratch.turns.list.len() {
            let list = &self.scratch.turns.list;
            prefetch_some(list.get(at + 3 * AHEAD));
            let ahead = |by: usize| list.get(at + by).map(|turn| &self.tasks[turn.index]);
            prefetch_some(ahead(2 * AHEAD));
            prefetch_some(ahead(AHEAD).map(|state| state.definition()));
            let index = list[at].index;
            self.scratch.turns.finished = index;
            if let Some((reason, time)) = self.finish_turn(index) {
                self.end(index, reason, time, None);
                self.obey_stops(time);
            }
        }
        self.memory.sweep();
    }

    /// Gives the reason and time if the task ends.
    fn finish_turn(&mut self, index: usize) -> Option<(EndReason, Fx)> {
        let Turn { status, leg, followed, .. } = self.scratch.turns[index];
        let stop = match (status, leg) {
            (Status::Ended(_), _) => return None,
            (Status::Chained(_, time), _) => time,
            // A projectile that is not swept hits at time 1, and must not end before that.
            (_, Some(leg)) if self.tasks[index].is_swept() => leg.stop_time(),
            _ => Fx::ONE,
        };
        self.fly(index, stop);
        let state = &mut self.tasks[index];
        let is_out_of_range =
            state.flight.is_some_and(|flight| flight.range_left == Some(Fx::ZERO));
        let has_arrived = leg.is_some_and(|leg| leg.ending == Some(EndReason::Arrived));
        if state.turns_back() && (is_out_of_range || has_arrived) {
            state.turn_back(self.number);
        }
        self.forget_stale(index);
        if let Status::Chained(slot, _) = status {
            let (moment, hits) = (self.world.now(), &mut self.scratch.hits);
            let mut guide = Guide { moment, memory: self.memory, tick: self.number + 1, hits };
            let state = &mut self.tasks[index];
            state.target = guide.next_link(state, moment.position(slot), Some(slot));
            state.progress.lost_at = None;
            if state.target.is_none() {
                return Some((EndReason::ChainEnd, stop));
            }
        }
        let state = &self.tasks[index];
        let flies_on = state.progress.turned_tick == Some(self.number);
        match state.flight {
            _ if has_arrived && !flies_on => Some((EndReason::Arrived, stop)),
            _ if is_out_of_range && !flies_on => Some((EndReason::Range, stop)),
            _ if state.is_last_tick(self.number) => Some((EndReason::Duration, Fx::ONE)),
            None if state.rules.ends_with_casters()
                && followed.is_some_and(|slot| !self.world.get(slot).is_alive()) =>
            {
                Some((EndReason::CasterDead, Fx::ONE))
            }
            Some(flight) if check_vector("position", flight.pose.position()).is_err() => {
                Some((EndReason::OutOfBounds, Fx::ONE))
            }
            _ => None,
        }
    }

    /// Takes a projectile to where it is at a time of this tick, and leaves it there.
    pub(super) fn fly(&mut self, index: usize, time: Fx) {
        if let Some(leg) = self.scratch.turns[index].leg.take() {
            self.tasks[index].fly(&leg, time);
        }
    }

    /// A task's pose at a time of this tick. A projectile must have flown there.
    pub(super) fn pose_at(&self, index: usize, time: Fx) -> Pose {
        let (state, stroke) = (&self.tasks[index], &self.scratch.turns[index].stroke);
        let spun = state.definition().spun(self.number - state.first_tick, time);
        match state.flight {
            Some(flight) => Pose::new(flight.pose.position(), flight.pose.facing() + spun),
            None => stroke.pose_at(time, spun),
        }
    }

    /// Lets go of the units that have left an aura, and of a task's own hits that are due again.
    fn forget_stale(&mut self, index: usize) {
        let (state, world, number) = (&self.tasks[index], &*self.world, self.number);
        let (task, own) = (state.definition(), &self.scratch.turns[index].own);
        if task.aura {
            self.memory.forget(own, |mark| {
                let may_leave = mark.tick < number || self.has_killed;
                let Some(slot) = may_leave.then(|| world.find(mark.unit)).flatten() else {
                    return false;
                };
                let unit = world.get(slot);
                let reason = match unit.is_alive() {
                    false if !task.query.filter.include_dead => ExitReason::Dead,
                    _ if mark.tick < number => ExitReason::Left,
                    _ => return false,
                };
                self.events.push(state.exit(mark.unit, unit.user(), Fx::ONE, reason));
                true
            });
        } else if state.can_hit_again() {
            self.memory.forget(own, |mark| state.is_due(Some(mark.tick), number + 1));
        }
    }

    /// Ends a task at a time of this tick: its burst, the exits from its aura, and the event.
    pub(super) fn end(
        &mut self,
        index: usize,
        reason: EndReason,
        time: Fx,
        blocker: Option<Strike>,
    ) {
        self.fly(index, time);
        self.scratch.has_ended[index] = true;
        self.scratch.shrunk_groups.extend(self.tasks[index].shared.group());
        self.scratch.turns[index].status = Status::Ended(match reason {
            EndReason::MaxHits => Reason::MaxHits,
            EndReason::Blocked => Reason::Blocked,
            EndReason::ChainEnd => Reason::Chained,
            EndReason::Stopped => Reason::Stopped,
            _ => Reason::NotTarget,
        });
        let (task, rules) = (self.tasks[index].definition(), self.world.rules);
        let goes_off = match reason {
            EndReason::MaxHits | EndReason::Blocked | EndReason::Range | EndReason::Arrived => true,
            // A grenade may never reach a range, so its duration is its fuse.
            EndReason::Duration => task.acceleration < Fx::ZERO && rules.lights_fuses(),
            _ => false,
        };
        if goes_off && task.burst.is_some() {
            self.burst(index, time);
        }
        let (state, own) = (&self.tasks[index], &self.scratch.turns[index].own);
        if !own.is_empty() {
            release(state, self.memory.release(own), &self.world, time, self.events);
        }
        self.events.push(state.end(reason, time, blocker));
    }
}
