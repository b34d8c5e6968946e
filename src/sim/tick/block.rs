//! Delivering a projectile's contact with a wall: it goes by, bounces, turns back or ends.

use alloc::vec::Vec;

use super::combat::Combat;
use super::queue::{Pending, Role};
use super::turn::Status;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::Contact;
use crate::shape::PlacedShape;
use crate::sim::projectile::Leg;
use crate::sim::strike::Manner;
use crate::sim::stroke::{Body, ContactRule, Span, TaskShape};
use crate::sim::{EndReason, Event, Task};
use crate::world::{Approach, Impact, Sizing, Slot, Touching};

/// The walls around a shot, kept for its other contacts of the same time.
#[derive(Clone, Debug, Default)]
pub(super) struct TouchedWalls {
    /// The task's index and the time.
    of: Option<(usize, Fx)>,
    walls: Vec<Touching>,
}

impl TouchedWalls {
    pub(super) fn forget(&mut self) {
        self.of = None;
    }
}

impl Combat<'_> {
    pub(super) fn block(&mut self, index: usize, pending: &Pending) {
        let (slot, time) = (pending.slot, pending.time());
        // A wall that was killed earlier in the tick stops nothing.
        let Some(contact) = pending.contact.filter(|_| self.world.get(slot).is_alive()) else {
            return;
        };
        let can_graze =
            self.world.rules.lets_shots_graze() || self.tasks[index].definition().bounces > 0;
        let is_plain = !can_graze || pending.role == Role::Muzzle;
        let plain = Impact { normal: contact.normal, rebound: None };
        let impact = if is_plain { Some(plain) } else { self.impact(index, slot, contact) };
        let Some(Impact { normal, rebound }) = impact else {
            return self.hit_building(index, pending, true);
        };
        self.scratch.around.forget();
        let strike = self.strike(index, slot, Manner::Swept(Contact { time, normal, ..contact }));
        if self.world.rules.asks_about_blockers() && self.ask(strike, slot, true).is_err() {
            // It meets this wall again as it leaves the muzzle, if it is still there.
            return if pending.role == Role::Block {
                self.hit_building(index, pending, false)
            };
        }
        if pending.role == Role::Muzzle {
            self.stop_in_the_muzzle(index, contact.time);
        }
        self.hit_building(index, pending, false);
        if self.scratch.turns[index].status != Status::Acting {
            return;
        }
        self.fly(index, time);
        self.trace_blocker(index, strike.unit);
        let state = &mut self.tasks[index];
        match rebound.filter(|_| state.progress.bounces < state.definition().bounces) {
            Some(rebound) => {
                self.events.push(Event::Bounce(strike));
                self.bounce(index, rebound, time);
            }
            None if state.turns_back() => {
                state.turn_back(self.number);
                self.scratch.turns[index].status = Status::Halted;
            }
            None => self.end(index, EndReason::Blocked, time, Some(strike)),
        }
    }

    /// Delivers a contact with a wall as a hit too, if that wall is a target.
    fn hit_building(&mut self, index: usize, pending: &Pending, minds_cover: bool) {
        let (state, faction, world) =
            (&self.tasks[index], self.scratch.turns[index].faction, &*self.world);
        if state.filter(world, faction).admits(world, pending.slot)
            && !state.walls(world, faction).admits_by_tag(world.get(pending.slot))
            && state.is_pulsing(self.number)
        {
            self.hit(index, pending, minds_cover);
            self.scratch.around.forget();
        }
    }

    fn impact(&mut self, index: usize, slot: Slot, contact: Contact) -> Option<Impact> {
        let (state, world, turn) = (&self.tasks[index], &*self.world, &self.scratch.turns[index]);
        let (pose, motions, stroke) = (state.flight?.pose, self.motions, turn.stroke);
        let mut task_shape =
            TaskShape::new(state.definition(), self.number - state.first_tick, stroke, world.rules);
        let mut met = contact;
        if task_shape.rule == ContactRule::Resting && world.rules.seals_walls() {
            task_shape = task_shape.swept_from(pose.position(), turn.leg?.motion);
        } else if task_shape.rule == ContactRule::Resting {
            // A wall that it ends on stops it if that wall would stop it when swept.
            task_shape =
                task_shape.swept_from(pose.position(), stroke.pose.position() - pose.position());
            let body = Body::new(world, motions, slot, Sizing::BODY, stroke.span);
            met = task_shape.touch(world, body, world.tolerance).unwrap_or(contact);
        }
        let velocity = state.local_velocity().rotate(pose.facing());
        let shape =
            PlacedShape::new(&task_shape.shape_during([met.time; 2]), task_shape.pose_at(met.time));
        let is_arrival = task_shape.rule == ContactRule::Rigid && met.time > stroke.span.start;
        let approach =
            Approach::new((world.at(motions, met.time), motions), shape, velocity, is_arrival);
        let around = &mut self.scratch.around;
        if around.of.replace((index, met.time)) != Some((index, met.time)) {
            let walls = state.walls(world, self.scratch.turns[index].faction);
            approach.look_around(&walls, &mut around.walls);
        }
        approach.impact(slot, met, &around.walls)
    }

    /// Puts a projectile where the way from its caster to its muzzle meets a wall.
    fn stop_in_the_muzzle(&mut self, index: usize, along: Fx) {
        let muzzle = self.search(index).muzzle();
        if let (Some((from, way)), Some(flight)) = (muzzle, &mut self.tasks[index].flight) {
            flight.pose = Pose::new(from + way * along, flight.pose.facing());
            let turn = &mut self.scratch.turns[index];
            (turn.leg, turn.leg_start) = (None, from);
        }
    }

    fn bounce(&mut self, index: usize, rebound: Vec2, time: Fx) {
        let (state, turn) = (&mut self.tasks[index], &mut self.scratch.turns[index]);
        state.progress.bounces += 1;
        turn.bounces += 1;
        if rebound != Vec2::ZERO {
            state.head(rebound.angle());
        }
        let is_spent = time == Fx::ONE || turn.bounces == Task::MAX_BOUNCES_A_TICK;
        let Some(flight) = state.flight.filter(|_| !is_spent) else {
            return turn.status = Status::Halted;
        };
        let span = Span { start: time };
        turn.launch(&flight, Leg::new(&flight, state.local_velocity(), span, None), span, true);
        self.search_next_stroke(index);
    }
}
