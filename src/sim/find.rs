//! The middle of a step: launching and steering projectiles, and finding each task's contacts.

use alloc::vec::Vec;

use super::flight::{Leg, steer};
use super::running::Flight;
use super::turn::{Pending, Status, Turn};
use super::{EndReason, Event, Sim, TaskState};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Contact, Touch};
use crate::shape::PlacedShape;
use crate::world::{
    Cast, Explanation, Filter, Hits, Motion, Order, Plan, Reason, Sieve, Slot, Space, Stage, Tags,
    TargetRadius, World,
};

impl Sim {
    /// Works out how each task moves in this tick, and ends those that cannot act.
    pub(super) fn begin_turns(&mut self, events: &mut Vec<Event>) {
        self.scratch.turns.clear();
        self.scratch.pending.clear();
        for place in 0..self.tasks.len() {
            let state = &mut self.tasks[place];
            let turn = if state.first_tick > self.tick {
                Ok(Turn::default())
            } else {
                begin(state, &self.world)
            };
            self.scratch.turns.push(
                turn.unwrap_or(Turn {
                    status: Status::Ended(Reason::NotTarget),
                    ..Turn::default()
                }),
            );
            if let Err(reason) = turn {
                self.end(place, reason, Fx::ZERO, None, events);
            }
        }
    }

    /// Finds the contacts of the swept tasks, before the units move, or of the others, after.
    pub(super) fn find_contacts(&mut self, swept: bool) {
        let (world, scratch) = (&self.world, &mut self.scratch);
        for (place, (state, turn)) in self.tasks.iter().zip(&scratch.turns).enumerate() {
            let task = state.task();
            if turn.status != Status::Acting || task.is_swept() != swept {
                continue;
            }
            let (pose, motion) = course(state, turn, world);
            let shape = PlacedShape::new(&task.shape_at(self.tick - state.first_tick), pose);
            let cast = Cast {
                shape: &shape,
                sieve: state.sieve(world, turn.faction),
                rule: task.query.target_radius.sizing(),
                motion,
            };
            let finder =
                Finder { cast, world, leg: turn.leg.filter(|leg| swept && leg.is_cut()), place };
            finder.find(task.query.order, false, &mut scratch.hits, &mut scratch.pending);
            if task.blocked_by != Tags::NONE {
                let walls = Filter::new()
                    .with_include_invulnerable(true)
                    .with_height(task.query.filter.height);
                let sieve = Sieve::new(world, &walls, None, None).with_any_of(task.blocked_by);
                let finder = Finder {
                    cast: Cast { sieve, rule: TargetRadius::Body.sizing(), ..cast },
                    ..finder
                };
                finder.find(Order::Distance, true, &mut scratch.hits, &mut scratch.pending);
            }
            if scratch.watched == Some(state.id) {
                scratch.explanation = Some(finder.explain());
            }
        }
    }
}

fn begin(state: &mut TaskState, world: &World) -> Result<Turn, EndReason> {
    let (pose, faction) = state.stand(world).ok_or(EndReason::CasterMissing)?;
    let turn = Turn { status: Status::Acting, pose, faction, leg: None, count: 0 };
    let task = &state.spec.task;
    let Some(velocity) = task.velocity else { return Ok(turn) };
    let mut flight = state.flight.unwrap_or(Flight { pose, faction, range_left: task.range });
    let is_live =
        |&slot: &Slot| world.store.hot[slot as usize].is_alive() || task.query.filter.include_dead;
    match state.target.and_then(|id| world.store.find(id)).filter(is_live) {
        Some(slot) => {
            let offset = world.store.hot[slot as usize].position - pose.position();
            let facing = steer(
                pose.facing(),
                velocity,
                offset,
                world.store.cold[slot as usize].velocity,
                task.turn_rate,
            );
            flight.pose = Pose::new(pose.position(), facing);
        }
        None => state.target = None,
    }
    state.flight = Some(flight);
    if state.target.is_none() && state.is_for_one() {
        return Err(EndReason::TargetLost);
    }
    Ok(Turn { pose: flight.pose, leg: Some(Leg::new(&flight, velocity)), ..turn })
}

/// The pose at which a task is tested, and its motion if it is swept.
fn course(state: &TaskState, turn: &Turn, world: &World) -> (Pose, Option<Motion>) {
    let task = state.task();
    let followed = || {
        state
            .caster
            .filter(|_| task.query.space() == Space::Caster)
            .and_then(|id| world.store.find(id))
    };
    match turn.leg {
        _ if task.is_swept() => {
            let of_caster =
                || followed().map_or(Vec2::ZERO, |slot| world.store.cold[slot as usize].velocity);
            let by = turn.leg.map_or_else(of_caster, |leg| leg.velocity);
            (turn.pose, Some(Motion { by, moving_targets: true, skip_separating: false }))
        }
        Some(leg) => (Pose::new(turn.pose.position() + leg.travel, turn.pose.facing()), None),
        None => (state.stand(world).map_or(turn.pose, |(pose, _)| pose), None),
    }
}

#[derive(Clone, Copy)]
struct Finder<'a> {
    cast: Cast<'a>,
    world: &'a World,
    /// The leg of a swept projectile whose range runs out within this tick.
    leg: Option<Leg>,
    place: usize,
}

impl Finder<'_> {
    fn find(&self, order: Order, blocks: bool, hits: &mut Hits, pending: &mut Vec<Pending>) {
        hits.begin(order, None);
        self.cast.run(self.world, hits, |_| ());
        hits.finish();
        for found in &hits.found {
            let resting = || if blocks { self.resting_contact(found.slot) } else { None };
            let contact = hits.hit(found).contact().or_else(resting);
            if self.is_in_range(found.slot, contact) {
                let order =
                    (contact.map_or(Fx::ONE, |contact| contact.time), self.place, pending.len());
                pending.push(Pending { order, slot: found.slot, contact, blocks });
            }
        }
    }

    /// Where a shape that is not swept touches a unit at the end of the tick.
    fn resting_contact(&self, slot: Slot) -> Option<Contact> {
        let still = Motion { by: Vec2::ZERO, moving_targets: false, skip_separating: false };
        let path = still.path(self.world, slot);
        Some(Contact {
            time: Fx::ONE,
            ..self.cast.touch(self.world, slot, &path).contact(&path, false)?
        })
    }

    /// A rounded time cannot tell which side of the range's end a contact is on, so there the
    /// path that is cut by distance decides.
    fn is_in_range(&self, slot: Slot, contact: Option<Contact>) -> bool {
        let (Some(leg), Some(motion), Some(contact)) = (self.leg, self.cast.motion, contact) else {
            return true;
        };
        let within = || {
            !matches!(
                self.cast.touch(self.world, slot, &leg.cut(motion.path(self.world, slot))),
                Touch::Never
            )
        };
        contact.time < leg.time || contact.time == leg.time && within()
    }

    fn explain(&self) -> Explanation {
        let mut explanation = Plan::Cast(self.cast).explain(self.world);
        let mut hits = Hits::new();
        hits.begin(Order::Id, None);
        self.cast.run(self.world, &mut hits, |count| explanation.visited += count);
        let (Some(leg), Some(motion)) = (self.leg, self.cast.motion) else { return explanation };
        explanation.motion = Some(leg.travel);
        for (verdict, slot) in explanation.verdicts.iter_mut().zip(self.world.slots_by_id()) {
            let relative = leg.cut(motion.path(self.world, slot)).relative();
            verdict.gap = self.cast.least(self.world, slot, |pair| pair.closest_approach(relative));
            if verdict
                .contact
                .take_if(|&mut contact| !self.is_in_range(slot, Some(contact)))
                .is_some()
                && verdict.is_hit()
            {
                verdict.reject(Stage::Narrow, Reason::TooFar);
            }
        }
        explanation
    }
}
