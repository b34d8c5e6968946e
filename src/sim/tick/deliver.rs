//! The fourth step: delivering the contacts, by time and then by task.

use core::cmp::Reverse;
use core::mem::take;

use super::AHEAD;
use super::combat::{Buffers, Combat, WorldAccess};
use super::queue::{Due, Pending, Role};
use super::turn::{Status, Turn};
use crate::math::Fx;
use crate::prefetch::{prefetch_at, prefetch_some, prefetch_value};
use crate::sim::context::Act;
use crate::sim::strike::Manner;
use crate::sim::{Context, Decision, EndReason, Event, Strike};
use crate::world::{Reason, Sight, Slot, Stage, Stops, Tags, work};

/// Why a contact is no hit.
pub(super) type Miss = (Stage, Reason);

impl Combat<'_> {
    pub(super) fn deliver_contacts(&mut self) {
        self.scratch.around.forget();
        let turns = self.scratch.turns.list.len();
        let mut first_due = take(&mut self.scratch.queues.first_due);
        first_due.sort_unstable();
        for (at, &due) in first_due.iter().enumerate() {
            self.prefetch_ahead(|by| first_due.get(at + by).map(|due| due.index()));
            self.serve_again_before(Some(due));
            self.serve_due(due);
        }
        self.serve_again_before(None);
        self.scratch.queues.first_due = first_due;
        // Most contacts come at the very end, where the order of the tasks is all that counts.
        for at in 0..turns {
            let list = &self.scratch.turns.list;
            let waits = |turn: &&Turn| turn.queue.next < turn.queue.end;
            self.prefetch_ahead(|by| list.get(at + by).filter(waits).map(|turn| turn.index));
            let index = list[at].index;
            self.serve(index, Fx::ONE);
            self.reclaim(index);
            self.note_events(Fx::ONE);
        }
    }

    /// `ahead` gives the task that will be served after so many others. Each stage reads what the
    /// one before it has prefetched.
    #[inline]
    fn prefetch_ahead(&self, ahead: impl Fn(usize) -> Option<usize>) {
        let Buffers { turns, queues, .. } = &*self.scratch;
        if let Some(index) = ahead(AHEAD) {
            prefetch_value(&self.tasks[index]);
            prefetch_value(&turns[index]);
        }
        if let Some(index) = ahead(AHEAD * 2 / 3) {
            prefetch_value(self.tasks[index].definition());
            queues.buffer(&turns[index].queue).prefetch(&turns[index].queue);
        }
        if let Some(index) = ahead(AHEAD / 3) {
            let queue = &turns[index].queue;
            prefetch_some(self.tasks[index].definition().burst());
            let flies = self.tasks[index].flight.is_some();
            for slot in queues.buffer(queue).slots(queue).take(64) {
                self.world.store.units.prefetch(slot);
                prefetch_at(self.motions, if flies { slot as usize } else { 0 });
            }
        }
    }

    /// When a task's next contact is, if that is before the end of the tick.
    #[inline]
    fn next_due(&mut self, index: usize) -> Option<Due> {
        let time = self.peek(index).map(|next| next.time());
        if time.is_none() {
            self.reclaim(index);
        }
        time.filter(|&time| time < Fx::ONE).map(|time| Due::new(time, index))
    }

    fn serve_due(&mut self, due: Due) {
        self.serve(due.index(), due.time());
        self.note_events(due.time());
        let next = self.next_due(due.index());
        self.scratch.queues.due_again.extend(next.map(Reverse));
    }

    /// Serves the tasks that are due again before another, or without one all.
    #[inline]
    fn serve_again_before(&mut self, other: Option<Due>) {
        while let Some(&Reverse(due)) = self.scratch.queues.due_again.peek()
            && other.is_none_or(|other| due < other)
        {
            self.scratch.queues.due_again.pop();
            self.serve_due(due);
        }
    }

    pub(super) fn reclaim(&mut self, index: usize) {
        let queue = &mut self.scratch.turns[index].queue;
        self.scratch.queues.workers[queue.worker as usize].buffer.reclaim(queue);
    }

    /// A task's next contact, if it still has a use for one.
    #[inline(always)]
    fn peek(&mut self, index: usize) -> Option<Pending> {
        let turn = &self.scratch.turns[index];
        if !matches!(turn.status, Status::Acting | Status::Bursting(_)) && !self.tracer.is_on(index)
        {
            return None;
        }
        let mut queue = turn.queue;
        while queue.next == queue.end {
            let (last, room) = self.scratch.queues.buffer(&queue).cut_of(&queue)?;
            self.search_again(index, Some(last), room.saturating_mul(8));
            queue = self.scratch.turns[index].queue;
        }
        Some(self.scratch.queues.buffer(&queue).get(queue.next))
    }

    /// Delivers a task's contacts of one time.
    pub(super) fn serve(&mut self, index: usize, time: Fx) {
        if self.peek(index).is_none_or(|next| next.time() != time) {
            return;
        }
        if self.tasks[index].is_plain_blast() && !self.tracer.is_on(index) {
            return self.serve_blast(index);
        }
        while let Some(pending) = self.peek(index).filter(|pending| pending.time() == time) {
            self.scratch.turns[index].queue.next += 1;
            self.world.meter.charge(work::CONTACT);
            match pending.role {
                Role::Hit => self.hit(index, &pending, true),
                Role::Burst => {
                    // The tasks that the handler names end after the whole burst.
                    self.land_burst(index, &pending);
                    continue;
                }
                _ if self.scratch.turns[index].status != Status::Acting => {}
                Role::Muzzle | Role::Block => self.block(index, &pending),
                Role::Landing => {
                    let ending = self.scratch.turns[index].leg.and_then(|leg| leg.ending);
                    self.end(index, ending.unwrap_or(EndReason::Range), time, None);
                }
            }
            if !self.scratch.stops.is_empty() {
                self.obey_stops(time);
            }
        }
    }

    #[inline]
    pub(super) fn strike(&self, index: usize, slot: Slot, manner: Manner) -> Strike {
        let (state, unit) = (&self.tasks[index], self.world.get(slot));
        let (task, task_user, caster) = (state.id, state.definition().user, state.caster);
        Strike { task, task_user, caster, unit: unit.id(), unit_user: unit.user(), manner }
    }

    /// Asks the handler, and makes a kill. The error is why it will not have the contact.
    #[inline]
    pub(super) fn ask(&mut self, strike: Strike, slot: Slot, is_blocker: bool) -> Result<(), Miss> {
        let (WorldAccess::WithHandler(world, waiting, handler), false) =
            (&mut self.world, self.has_failed)
        else {
            return Ok(());
        };
        let scratch = &mut *self.scratch;
        scratch.acts.clear();
        let decision = handler(&mut Context {
            strike,
            is_blocker,
            world,
            motions: self.motions,
            tasks: self.tasks,
            waiting,
            has_ended: &scratch.has_ended,
            acts: &mut scratch.acts,
            has_failed: &mut self.has_failed,
        });
        let mut refusal = Reason::Declined;
        for act in &scratch.acts {
            match *act {
                Act::End(task) => scratch.stops.push(task),
                Act::Dodge => refusal = Reason::Dodged,
                Act::Kill(unit) => {
                    scratch.maybe_dead.push(unit);
                    self.has_killed = true;
                }
            }
        }
        match decision {
            Decision::Accept => {}
            Decision::Decline => return Err((Stage::Task, refusal)),
            Decision::Kill => {
                world.kill(slot);
                scratch.maybe_dead.push(strike.unit);
                self.has_killed = true;
            }
        }
        Ok(())
    }

    /// Ends the tasks that the handler has named.
    #[inline]
    pub(super) fn obey_stops(&mut self, time: Fx) {
        for next in 0..self.scratch.stops.len() {
            let id = self.scratch.stops[next];
            if let WorldAccess::WithHandler(_, waiting, _) = &mut self.world
                && let Some(state) = waiting.take(id)
            {
                self.scratch.shrunk_groups.extend(state.shared.group());
                self.events.push(state.end(EndReason::Stopped, time, None));
            } else if let Ok(index) = self.tasks.binary_search_by_key(&id, |state| state.id)
                && !self.scratch.has_ended[index]
            {
                self.interrupt(index);
                self.end(index, EndReason::Stopped, time, None);
            }
        }
        self.scratch.stops.clear();
    }

    /// Delivers a contact with a unit that the task may hit.
    #[inline]
    pub(super) fn hit(&mut self, index: usize, pending: &Pending, minds_cover: bool) {
        let outcome =
            self.admit(index, pending, minds_cover).and_then(|()| self.land(index, pending));
        self.trace_outcome(index, pending, outcome);
    }

    /// Whether a contact is still a hit, after all that has been delivered before it.
    #[inline]
    fn admit(&self, index: usize, pending: &Pending, minds_cover: bool) -> Result<(), Miss> {
        let (state, turn, world) = (&self.tasks[index], &self.scratch.turns[index], &*self.world);
        let (task, unit) = (state.definition(), world.get(pending.slot));
        let last = || match task.shielding {
            true => self.memory.shields.last(state.id, unit.id()),
            false => self.memory.last(turn.cursor(), unit.id()),
        };
        // A building that stops it is hit by its contact as a wall.
        let is_blocker = || {
            let walls = || state.walls(world, turn.faction);
            match state.is_returning() || unit.wall() == Stops::NONE {
                true => task.blocked_by != Tags::NONE && walls().admits_by_tag(unit),
                false => state.flight.is_some() && walls().admits(unit),
            }
        };
        match turn.status {
            // Of all that the filter looks at, only this can change within a tick.
            _ if !unit.is_alive() && !task.query.filter.include_dead => {
                Err((Stage::Filter, Reason::Dead))
            }
            _ if pending.role == Role::Hit && is_blocker() => Err((Stage::Task, Reason::Blocked)),
            _ if !task.aura && !state.is_due(last(), self.number) => {
                Err((Stage::Task, Reason::Interval))
            }
            Status::Ended(Reason::MaxHits) => Err((Stage::Limit, Reason::MaxHits)),
            Status::Ended(reason) => Err((Stage::Task, reason)),
            Status::Chained(..) => Err((Stage::Task, Reason::Chained)),
            Status::Halted => Err((Stage::Task, Reason::Blocked)),
            _ if state.is_for_one() && state.target != Some(unit.id()) => {
                Err((Stage::Task, Reason::NotTarget))
            }
            _ if turn.is_full(state) && !self.tracer.is_on(index) => {
                Err((Stage::Limit, Reason::Limit))
            }
            _ if minds_cover && !self.sees(index, pending) => {
                Err((Stage::Narrow, Reason::Occluded))
            }
            _ if turn.is_full(state) => Err((Stage::Limit, Reason::Limit)),
            _ => Ok(()),
        }
    }

    /// What a task's shape can reach at a time.
    #[inline]
    pub(super) fn sight(&self, index: usize, time: Fx) -> Sight {
        let (state, moment) = (&self.tasks[index], self.world.at(self.motions, time));
        self.scratch.turns[index].sight(state, moment, self.number - state.first_tick, time)
    }

    fn sees(&self, index: usize, pending: &Pending) -> bool {
        let moment = self.world.at(self.motions, pending.time());
        let (state, turn) = (&self.tasks[index], &self.scratch.turns[index]);
        turn.is_in_the_open(state, moment, pending.time(), pending.slot)
            || self.sight(index, pending.time()).sees(moment, pending.slot)
    }

    #[inline]
    fn land(&mut self, index: usize, pending: &Pending) -> Result<(), Miss> {
        let (slot, manner) = (pending.slot, pending.timed_contact().into());
        if self.tasks[index].definition().aura {
            let turn = &mut self.scratch.turns[index];
            let last = self.memory.mark(&mut turn.own, self.world.get(slot).id(), self.number);
            turn.count += u32::from(last != Some(self.number));
            if last.is_none() {
                self.events.push(Event::Enter(self.strike(index, slot, manner)));
            }
            return Ok(());
        }
        let strike = self.strike(index, slot, manner);
        let (state, turn) = (&self.tasks[index], &self.scratch.turns[index]);
        let is_shielded = state.definition().shielding
            && !state.is_due(self.memory.last(turn.cursor(), strike.unit), self.number);
        let outcome = if is_shielded {
            Err((Stage::Task, Reason::Shielded))
        } else {
            self.ask(strike, pending.slot, false)
        };
        match outcome {
            Err((_, Reason::Declined)) => return outcome,
            Err(_) => {}
            Ok(()) => self.events.push(Event::Hit(strike)),
        }
        self.remember(index, &strike, outcome.is_ok());
        if outcome != Err((Stage::Task, Reason::Dodged)) {
            self.spend(index, pending);
        } else if self.tasks[index].is_for_one() {
            self.end(index, EndReason::Dodged, pending.time(), None);
        }
        outcome
    }

    /// What [`serve`](Self::serve) comes down to for a [plain blast](crate::TaskState::is_plain_blast),
    /// which makes most of a game's hits.
    #[inline(never)]
    fn serve_blast(&mut self, index: usize) {
        let hits_dead = self.tasks[index].definition().query.filter.include_dead;
        let mut sight = self.sight(index, Fx::ONE);
        while let Some(first) = self.peek(index) {
            let queue = self.scratch.turns[index].queue;
            let mut strike = self.strike(index, first.slot, Manner::Resting);
            self.scratch.turns[index].queue.next = queue.end;
            self.world.meter.charge(work::CONTACT * (queue.end - queue.next) as usize);
            for at in queue.next..queue.end {
                let slot = self.scratch.queues.buffer(&queue).get(at).slot;
                let unit = self.world.get(slot);
                if !(unit.is_alive() || hits_dead) || !sight.sees(self.world.now(), slot) {
                    continue;
                }
                (strike.unit, strike.unit_user) = (unit.id(), unit.user());
                if let WorldAccess::Shared(_) = self.world {
                    self.events.push(Event::Hit(strike));
                    continue;
                }
                if self.ask(strike, slot, false).is_ok() {
                    self.events.push(Event::Hit(strike));
                }
                self.obey_stops(Fx::ONE);
                if self.scratch.has_ended[index] {
                    return;
                }
                // What it sees changes only if a wall is killed.
                if self.has_killed {
                    sight = self.sight(index, Fx::ONE);
                }
            }
        }
    }

    #[inline]
    fn remember(&mut self, index: usize, strike: &Strike, is_hit: bool) {
        let (state, turn) = (&mut self.tasks[index], &mut self.scratch.turns[index]);
        state.target.take_if(|target| *target == strike.unit);
        let task = state.definition();
        if let Some(shared) = turn.shared.as_mut().filter(|_| is_hit || !task.shielding) {
            self.memory.mark(shared, strike.unit, self.number);
        }
        // In its last tick, a task meets no unit again unless it bounces.
        let is_last_hit =
            is_hit && task.max_hits.is_some_and(|most| state.hits + 1 >= u64::from(most));
        let meets_again = (task.bounces > 0 || !state.is_last_tick(self.number))
            && (!is_last_hit || self.tracer.is_on(index));
        if meets_again && task.shielding {
            self.memory.shields.mark(state.id, strike.unit, self.number);
        } else if meets_again && turn.shared.is_none() {
            self.memory.mark(&mut turn.own, strike.unit, self.number);
        }
    }

    /// What a hit does to its task.
    #[inline]
    fn spend(&mut self, index: usize, pending: &Pending) {
        let (state, time) = (&mut self.tasks[index], pending.time());
        state.hits += 1;
        self.scratch.turns[index].count += 1;
        let task = state.definition();
        match task.chain {
            _ if task.max_hits.is_some_and(|most| state.hits >= u64::from(most)) => {
                self.end(index, EndReason::MaxHits, time, None);
            }
            Some((jumps, _)) if state.hits > u64::from(jumps) => {
                self.end(index, EndReason::ChainEnd, time, None);
            }
            Some(_) => {
                self.fly(index, time);
                self.scratch.turns[index].status = Status::Chained(pending.slot, time);
            }
            None if task.target_only => self.end(index, EndReason::Arrived, time, None),
            None => {}
        }
    }
}
