//! Delivering a tick's contacts, one by one in order of time.

use alloc::vec::Vec;

use super::turn::{Pending, Status};
use super::{Decision, EndReason, Event, Sim, Strike};
use crate::world::{Reason, Stage, World};

type Handler<'a> = &'a mut dyn FnMut(&Strike, &World) -> Decision;

impl Sim {
    pub(super) fn deliver(&mut self, events: &mut Vec<Event>, handler: Handler<'_>) {
        self.scratch.pending.sort_unstable_by_key(|pending| pending.order);
        let may_hit = self.scratch.pending.iter().filter(|pending| !pending.blocks);
        let key = |pending: &Pending| {
            (self.tasks[pending.order.1].owner(), self.world.store.hot[pending.slot as usize].id)
        };
        self.memory.make_room(may_hit.map(key));
        for next in 0..self.scratch.pending.len() {
            let pending = self.scratch.pending[next];
            let strike = self.strike(&pending);
            if pending.blocks {
                self.block(&pending, strike, events);
            } else if let Err((stage, reason)) =
                self.admit(&pending).and_then(|()| self.land(&pending, strike, events, handler))
                && self.scratch.watched == Some(strike.task)
                && let Some(explanation) = &mut self.scratch.explanation
                && let Some(place) = explanation.place_of(strike.unit)
            {
                explanation.verdicts[place].reject(stage, reason);
            }
        }
    }

    fn strike(&self, pending: &Pending) -> Strike {
        let (state, slot) = (&self.tasks[pending.order.1], pending.slot as usize);
        Strike {
            task: state.id,
            task_user: state.task().user,
            caster: state.caster,
            unit: self.world.store.hot[slot].id,
            unit_user: self.world.store.cold[slot].user,
            manner: pending.contact.into(),
        }
    }

    /// A wall that was killed earlier in the tick stops nothing.
    fn block(&mut self, pending: &Pending, strike: Strike, events: &mut Vec<Event>) {
        let (time, place, _) = pending.order;
        if self.scratch.turns[place].status == Status::Acting
            && self.world.store.hot[pending.slot as usize].is_alive()
        {
            self.fly(place, time);
            self.end(place, EndReason::Blocked, time, Some(strike), events);
            self.scratch.turns[place].status = Status::Ended(Reason::Blocked);
        }
    }

    /// Whether a contact is still a hit, after all that has been delivered before it.
    fn admit(&self, pending: &Pending) -> Result<(), (Stage, Reason)> {
        let (state, turn) = (&self.tasks[pending.order.1], &self.scratch.turns[pending.order.1]);
        let hot = &self.world.store.hot[pending.slot as usize];
        if let Some(reason) =
            state.sieve(&self.world, turn.faction).rejects(&self.world, pending.slot)
        {
            return Err((Stage::Filter, reason));
        }
        let task = state.task();
        match turn.status {
            _ if state.is_blocked_by(&self.world, pending.slot) => {
                Err((Stage::Task, Reason::Blocked))
            }
            _ if !task.aura
                && !state.is_due(self.memory.last(state.owner(), hot.id), self.tick) =>
            {
                Err((Stage::Task, Reason::Interval))
            }
            Status::Ended(Reason::MaxHits) => Err((Stage::Limit, Reason::MaxHits)),
            Status::Ended(reason) => Err((Stage::Task, reason)),
            Status::Chained(..) => Err((Stage::Task, Reason::Chained)),
            _ if state.is_for_one() && state.target != Some(hot.id) => {
                Err((Stage::Task, Reason::NotTarget))
            }
            _ if task.query.limit.is_some_and(|limit| turn.count >= limit) => {
                Err((Stage::Limit, Reason::Limit))
            }
            _ => Ok(()),
        }
    }

    fn land(
        &mut self,
        pending: &Pending,
        strike: Strike,
        events: &mut Vec<Event>,
        handler: Handler<'_>,
    ) -> Result<(), (Stage, Reason)> {
        let state = &self.tasks[pending.order.1];
        let (owner, is_aura) = (state.owner(), state.task().aura);
        if !is_aura {
            match handler(&strike, &self.world) {
                Decision::Accept => {}
                Decision::Decline => return Err((Stage::Task, Reason::Declined)),
                Decision::Kill => self.world.store.hot[pending.slot as usize].kill(),
            }
            events.push(Event::Hit(strike));
        } else if self.memory.last(owner, strike.unit).is_none() {
            events.push(Event::Enter(strike));
        }
        self.memory.note(owner, strike.unit, self.tick);
        self.scratch.turns[pending.order.1].count += 1;
        if !is_aura {
            self.spend(pending, strike, events);
        }
        Ok(())
    }

    /// What a hit does to its task.
    fn spend(&mut self, pending: &Pending, strike: Strike, events: &mut Vec<Event>) {
        let (time, place, _) = pending.order;
        let state = &mut self.tasks[place];
        state.hits += 1;
        state.target.take_if(|target| *target == strike.unit);
        let task = state.task();
        let (reason, later) = match task.chain {
            _ if task.max_hits.is_some_and(|most| state.hits >= u64::from(most)) => {
                (EndReason::MaxHits, Reason::MaxHits)
            }
            Some((jumps, _)) if state.hits > u64::from(jumps) => {
                (EndReason::ChainEnd, Reason::Chained)
            }
            Some(_) => {
                return self.scratch.turns[place].status = Status::Chained(pending.slot, time);
            }
            None if task.target_only => (EndReason::Arrived, Reason::NotTarget),
            None => return,
        };
        self.fly(place, time);
        self.end(place, reason, time, None, events);
        self.scratch.turns[place].status = Status::Ended(later);
    }
}
