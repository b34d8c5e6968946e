//! The search for one task's contacts, in order. It changes nothing.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::combat::Combat;
use super::queue::{ALL_FOR_REASONS, Pending, Queue, Rank, Role, Worker};
use super::survey::Surroundings;
use super::turn::Turn;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::narrow::{Contact, Path, Touch};
use crate::shape::{Form, PlacedShape};
use crate::sim::TaskState;
use crate::sim::memory::Memory;
use crate::sim::stroke::{Body, ContactRule, TaskShape};
use crate::world::{Cast, Hits, Motion, Order, Sight, Sizing, Slot, World, work};

/// The contacts that a task queues beyond those that it can use, and that any task may queue.
const SPARE_ROOM: usize = 8;

/// More than any squared distance, which less this orders the contacts of time 0.
const BEFORE_ANY_TIME: i128 = 1 << 122;

/// What all searches of a tick read.
#[derive(Clone, Copy)]
pub(super) struct TickView<'a> {
    pub(super) world: &'a World,
    pub(super) motions: &'a [Vec2],
    pub(super) memory: &'a Memory,
    pub(super) tick: u64,
    /// Whether a task is traced, so that each needs a turn.
    pub(super) is_explained: bool,
}

/// The search for one task's contacts.
pub(super) struct ContactSearch<'a> {
    pub(super) view: TickView<'a>,
    pub(super) state: &'a TaskState,
    pub(super) turn: &'a Turn,
    pub(super) task_shape: TaskShape<'a>,
    /// Without these, it asks the indexes itself.
    around: Option<Surroundings<'a>>,
}

impl Combat<'_> {
    pub(super) fn search(&self, index: usize) -> ContactSearch<'_> {
        let (world, memory, motions) = (&*self.world, &*self.memory, self.motions);
        let view = TickView {
            world,
            motions,
            memory,
            tick: self.number,
            is_explained: self.tracer.has_task(),
        };
        ContactSearch::new(view, &self.tasks[index], &self.scratch.turns[index], None)
    }

    /// Gives a task a new queue, of contacts beyond a rank.
    pub(super) fn search_again(&mut self, index: usize, after: Option<Rank>, room: usize) {
        let number = self.scratch.turns[index].queue.worker;
        self.reclaim(index);
        let mut worker = core::mem::take(&mut self.scratch.queues.workers[number as usize]);
        let queue = worker.buffer.open(number);
        self.scratch.turns[index].queue = self.search(index).fill(&mut worker, queue, after, room);
        self.scratch.queues.workers[number as usize] = worker;
    }
}

pub(super) fn first_room(state: &TaskState, is_crowded: bool) -> usize {
    let task = state.definition();
    let most_hits = task.max_hits.into_iter().chain(task.query.limit).chain(task.chain.map(|_| 1));
    let room = if is_crowded { SPARE_ROOM } else { usize::MAX };
    most_hits.fold(room, |room, most| room.min(most.max(1) as usize))
}

impl<'a> ContactSearch<'a> {
    #[inline]
    pub(super) fn new(
        view: TickView<'a>,
        state: &'a TaskState,
        turn: &'a Turn,
        around: Option<Surroundings<'a>>,
    ) -> Self {
        let age_ticks = view.tick - state.first_tick;
        let task_shape =
            TaskShape::new(state.definition(), age_ticks, turn.stroke, view.world.rules);
        Self { view, state, turn, task_shape, around }
    }

    /// Queues, in order, its contacts beyond a rank: about `room` of them, or fewer and a cut.
    pub(super) fn fill(
        &self,
        worker: &mut Worker,
        queue: Queue,
        after: Option<Rank>,
        room: usize,
    ) -> Queue {
        let is_limited = self.find_units(worker, room);
        let (Worker { buffer, hits, others, .. }, state) = (worker, self.state);
        let wants_all = room == ALL_FOR_REASONS;
        if (room, after, state.definition().query.min_depth) == (usize::MAX, None, None)
            && state.is_plain_blast()
        {
            self.view.world.meter.charge(work::QUEUED * hits.len());
            buffer.extend(hits.slots());
            return buffer.close(queue, None);
        }
        self.find_others(others);
        let (is_swept, query) =
            (self.task_shape.rule != ContactRule::Resting, &state.definition().query);
        let rank = |key: i128, unit| Rank {
            time: if is_swept { Fx::from_wide(key.max(0)) } else { Fx::ONE },
            role: Role::Hit,
            nearness: if is_swept {
                key.min(0)
            } else if query.order == Order::Id {
                0
            } else {
                key
            },
            unit,
        };
        let skips_marked = !wants_all && !state.definition().aura && !state.definition().shielding;
        let is_due =
            |unit| state.is_due(self.view.memory.last(self.turn.cursor(), unit), self.view.tick);
        let is_deep =
            |slot, depth| self.cast(None).is_as_deep_as(self.view.world.now(), slot, depth);
        // After a bounce, the search itself has left out what is beyond its range.
        let has_bounced = self.task_shape.stroke.span.start != Fx::ZERO;
        let full = buffer.len().saturating_add(room).saturating_add(SPARE_ROOM);
        let mut others = others.iter().skip_while(|(rank, _)| Some(*rank) <= after).peekable();
        // Gives the rank at which the queue is full.
        let mut push = |&(rank, pending): &(Rank, Pending)| {
            buffer.push(pending);
            self.view.world.meter.charge(work::QUEUED);
            if buffer.len() < full { ControlFlow::Continue(()) } else { ControlFlow::Break(rank) }
        };
        let mut push_all = || {
            for found in &hits.found {
                let (rank, slot) = (rank(found.key, found.id), found.slot);
                while let Some(other) = others.next_if(|(other, _)| *other < rank) {
                    push(other)?;
                }
                let contact = is_swept.then(|| hits.hit(found).contact()).flatten();
                if Some(rank) > after
                    && (!skips_marked || is_due(found.id))
                    && query.min_depth.is_none_or(|depth| is_deep(slot, depth))
                    && contact.is_none_or(|at| {
                        has_bounced
                            || self.is_in_range(
                                slot,
                                self.sizing(),
                                at.time,
                                self.view.world.tolerance,
                            )
                    })
                {
                    push(&(rank, Pending { slot, role: Role::Hit, contact }))?;
                }
            }
            match hits.found.last().filter(|_| is_limited).map(|last| rank(last.key, last.id)) {
                Some(last) => ControlFlow::Break(after.map_or(last, |after| after.max(last))),
                None => others.by_ref().try_for_each(&mut push),
            }
        };
        let cut = push_all().break_value().map(|rank| (rank, room));
        buffer.close(queue, cut)
    }

    fn sizing(&self) -> Sizing {
        self.state.definition().query.target_radius.sizing()
    }

    /// Lists the units that it touches, in order. Says whether it left some out for lack of room.
    fn find_units(&self, worker: &mut Worker, room: usize) -> bool {
        let Worker { hits, renewed, mark_guesses, .. } = worker;
        let (state, TickView { world, motions, tick, .. }) = (self.state, self.view);
        let (stroke, wants_all) = (self.task_shape.stroke, room == ALL_FOR_REASONS);
        let is_swept = self.task_shape.rule != ContactRule::Resting;
        let is_area = is_swept && state.flight.is_none();
        let is_by_distance = is_area
            && state.rules.orders_first_touches()
            && state.definition().query.order == Order::Distance;
        let waits = is_area && state.rules.waits_out_cover() && !self.sight(Fx::ONE).is_open();
        let limit = u32::try_from(room).ok().filter(|_| !is_by_distance && !waits);
        hits.begin(if is_swept { Order::Distance } else { state.definition().query.order }, limit);
        if !state.is_pulsing(tick) || !wants_all && self.turn.is_full(state) {
            return false;
        }
        let motion = Motion { by: stroke.motion, moving_targets: true, skip_separating: false };
        let cast = self.cast(is_swept.then_some(motion));
        let test = |hits: &mut Hits, slot| {
            let unit = world.get(slot);
            if !is_swept {
                if cast.overlaps(world, slot) {
                    hits.push(self.square_to(slot), unit.id(), slot);
                }
            } else if let Some(contact) = self.contact(slot, cast.rule) {
                hits.offer_contact(contact, 0, unit.id(), slot);
            }
        };
        match (self.task_shape.rule, self.around) {
            _ if state.is_for_one() && !wants_all => {
                let target = state.target.and_then(|id| world.find(id));
                target
                    .filter(|&slot| cast.filter.admits(world, slot))
                    .inspect(|&slot| test(hits, slot));
            }
            (ContactRule::Resting, _)
                if state.definition().is_plain_aura(state.rules) && !wants_all =>
            {
                // Most of an aura's units were in it already, and need neither an order nor an event.
                let mut sight = self.sight(Fx::ONE);
                let old_index = self.view.memory.old_indexes(&self.turn.own, mark_guesses);
                let is_open = sight.is_open();
                self.overlap(
                    &cast,
                    hits,
                    #[inline(always)]
                    move |id, slot| {
                        let mark =
                            old_index(id).filter(|_| is_open || sight.sees(world.now(), slot));
                        mark.map(|index| renewed.push(index as u32)).is_none()
                    },
                );
            }
            (ContactRule::Resting, _) => self.overlap(&cast, hits, |_, _| true),
            (_, Some(around)) => self.sweep_circle(around.units, &cast, hits),
            (ContactRule::Rigid, None) if stroke.span.start == Fx::ZERO => {
                cast.run(world.during(motions), hits, |_| ());
            }
            _ => {
                let disc = self.task_shape.disc();
                world.each_admitted(&cast.filter, cast.rule, disc, stroke.motion, |slot| {
                    test(hits, slot)
                });
            }
        }
        if waits {
            hits.put_off(|slot, contact| self.out_of_cover(slot, contact.time));
        }
        if is_by_distance {
            let (origin, start) = (self.task_shape.placed.pose().position(), world.during(motions));
            for found in hits.found.iter_mut().filter(|found| found.key == 0) {
                found.key = (start.position(found.slot) - origin).wide_square() - BEFORE_ANY_TIME;
            }
        }
        hits.finish();
        limit == Some(hits.len() as u32)
    }

    #[inline]
    fn sight(&self, time: Fx) -> Sight {
        let TickView { world, motions, tick, .. } = self.view;
        self.turn.sight(self.state, world.at(motions, time), tick - self.state.first_tick, time)
    }

    /// For a unit that is in cover at a time, its contact at the end of the tick if it is in the open then.
    #[inline(never)]
    fn out_of_cover(&self, slot: Slot, time: Fx) -> Option<Contact> {
        let (TickView { world, motions, .. }, task_shape) = (self.view, &self.task_shape);
        let sees = |time| self.sight(time).sees(world.at(motions, time), slot);
        if sees(time) || !sees(Fx::ONE) {
            return None;
        }
        let shape = task_shape.shape_during([Fx::ONE; 2]);
        let placed = PlacedShape::new(&shape, task_shape.pose_at(Fx::ONE));
        let position = world.get(slot).position();
        let body = Body { slot, sizing: self.sizing(), position, motion: Vec2::ZERO };
        let contact = body.contact(world, &placed, Vec2::ZERO, world.tolerance)?;
        Some(Contact { time: Fx::ONE, ..contact })
    }

    /// Adds the wanted units that a task which is not swept overlaps.
    #[inline(never)]
    fn overlap(
        &self,
        cast: &Cast<'_>,
        hits: &mut Hits,
        mut is_wanted: impl FnMut(UnitId, Slot) -> bool,
    ) {
        let (world, filter) = (self.view.world, cast.filter);
        let Some(around) = self.around else {
            cast.run(world, hits, |_| ());
            return hits.found.retain(|found| is_wanted(found.id, found.slot));
        };
        let (units, origin) = (&world.store.units.hot[..], cast.shape.pose.position());
        for &slot in around.units {
            let hot = &units[slot as usize];
            if filter.admits_member(world, slot, hot)
                && (hot.is_round() || cast.overlaps(world, slot))
                && is_wanted(hot.id, slot)
            {
                hits.push((hot.position - origin).wide_square(), hot.id, slot);
            }
        }
    }

    /// Offers those of some units that a round shot touches during the whole tick.
    #[inline]
    fn sweep_circle(&self, slots: &[Slot], cast: &Cast<'_>, hits: &mut Hits) {
        let (TickView { world, motions, .. }, stroke) = (self.view, &self.task_shape.stroke);
        let (moment, mut latest) = (world.during(motions), Fx::ONE);
        for &slot in slots {
            let unit = world.get(slot);
            let path = Path { motion: stroke.motion, body_motion: motions[slot as usize], latest };
            let touch = match cast.shape.form {
                Form::Circle(radius) if unit.is_round() => {
                    let body = (moment.position(slot), unit.radius());
                    Touch::of_circles(
                        (stroke.pose.position(), radius),
                        body,
                        &path,
                        world.tolerance,
                    )
                }
                _ => cast.touch(moment, slot, &path),
            };
            if let Some(contact) = touch.contact(&path, false, world.rules)
                && cast.filter.admits(world, slot)
            {
                latest =
                    hits.offer_contact(contact, 0, unit.id(), slot).unwrap_or(latest).min(latest);
            }
        }
    }

    /// Lists its contacts with walls, and the end of its leg, in order.
    fn find_others(&self, others: &mut Vec<(Rank, Pending)>) {
        others.clear();
        let (state, world, Some(leg)) = (self.state, self.view.world, self.turn.leg) else {
            return;
        };
        let (walls, is_swept) =
            (state.walls(world, self.turn.faction), self.task_shape.rule != ContactRule::Resting);
        let mut push = |role, slot, nearness, contact: Contact| {
            let unit = if role == Role::Landing { UnitId::new(0) } else { world.get(slot).id() };
            let pending = Pending { slot, role, contact: Some(contact) };
            others.push((Rank { time: pending.time(), role, nearness, unit }, pending));
        };
        let may_meet_wall = self.around.is_none_or(|around| around.may_meet_wall);
        if may_meet_wall && !walls.is_empty() && !state.is_returning() {
            if let Some((from, way)) = self.muzzle() {
                walls.each_before_muzzle(
                    world.during(self.view.motions),
                    from,
                    way,
                    |slot, contact| {
                        push(Role::Muzzle, slot, contact.time.wide(), contact);
                    },
                );
            }
            let swept;
            let search = if is_swept || !world.rules.seals_walls() {
                self
            } else {
                let Self { task_shape, .. } = Self::new(self.view, state, self.turn, None);
                swept = Self {
                    task_shape: task_shape.swept_from(self.turn.leg_start, leg.motion),
                    ..*self
                };
                &swept
            };
            walls.each_along(
                world,
                search.task_shape.disc(),
                search.task_shape.stroke.motion,
                |slot, _| {
                    if let Some((nearness, contact)) = search.wall_contact(slot) {
                        push(Role::Block, slot, nearness, contact);
                    }
                },
            );
        }
        if leg.ending.is_some() && state.definition().burst.is_some() && !state.turns_back() {
            let time = if is_swept { leg.stop_time() } else { Fx::ONE };
            push(Role::Landing, 0, 0, Contact { time, point: Vec2::ZERO, normal: Vec2::ZERO });
        }
        // The index may propose a wall twice.
        others.sort_unstable_by_key(|&(rank, _)| rank);
        others.dedup_by_key(|&mut (rank, _)| rank);
    }

    /// A contact with a wall, after its nearness.
    fn wall_contact(&self, slot: Slot) -> Option<(i128, Contact)> {
        let (world, sizing) = (self.view.world, Sizing::BODY);
        if self.task_shape.rule != ContactRule::Resting {
            return Some((0, self.contact_within(slot, sizing, world.wall_tolerance(slot))?));
        }
        let body = Body { slot, sizing, position: world.get(slot).position(), motion: Vec2::ZERO };
        let contact = body.contact(world, &self.task_shape.placed, Vec2::ZERO, world.tolerance)?;
        Some((self.square_to(slot), Contact { time: Fx::ONE, ..contact }))
    }

    #[inline]
    fn square_to(&self, slot: Slot) -> i128 {
        (self.view.world.get(slot).position() - self.task_shape.placed.pose().position())
            .wide_square()
    }

    /// The query that its stroke comes down to.
    pub(super) fn cast(&self, motion: Option<Motion>) -> Cast<'_> {
        let filter = self.state.filter(self.view.world, self.turn.faction);
        Cast { shape: &self.task_shape.placed, filter, rule: self.sizing(), motion }
    }

    pub(super) fn body(&self, slot: Slot, sizing: Sizing) -> Body {
        Body::new(self.view.world, self.view.motions, slot, sizing, self.task_shape.stroke.span)
    }

    /// A swept task's first contact with a unit, within its range.
    #[inline]
    pub(super) fn contact(&self, slot: Slot, sizing: Sizing) -> Option<Contact> {
        self.contact_within(slot, sizing, self.view.world.tolerance)
    }

    #[inline]
    fn contact_within(&self, slot: Slot, sizing: Sizing, tolerance: Fx) -> Option<Contact> {
        let contact = self.task_shape.touch(self.view.world, self.body(slot, sizing), tolerance)?;
        let time = self.task_shape.stroke.span.global(contact.time);
        self.is_in_range(slot, sizing, contact.time, tolerance)
            .then_some(Contact { time, ..contact })
    }

    /// Whether a contact at a local time comes before the end of its leg.
    #[inline]
    fn is_in_range(&self, slot: Slot, sizing: Sizing, time: Fx, tolerance: Fx) -> bool {
        let Some(leg) = self.turn.leg.as_ref().filter(|leg| leg.is_cut() && time >= leg.stop)
        else {
            return true;
        };
        // A rounded time cannot tell which side of the leg's end a contact is on, so there the
        // path that is cut by distance decides.
        let (world, body) = (self.view.world, self.body(slot, sizing));
        let cut = Body { motion: leg.share_of(body.motion), ..body };
        time == leg.stop
            && (self.task_shape.rule != ContactRule::Rigid
                || cut.contact(world, &self.task_shape.placed, leg.travel, tolerance).is_some())
    }

    /// The start and the way of the ray to its muzzle, for a projectile that is launched away from
    /// its caster, or from its own origin.
    pub(super) fn muzzle(&self) -> Option<(Vec2, Vec2)> {
        let (state, TickView { world, motions, tick, .. }) = (self.state, self.view);
        let is_launch = state.first_tick == tick && self.turn.bounces == 0;
        let pose = state.flight.filter(|_| is_launch && world.rules.checks_muzzles())?.pose;
        let query = &state.definition().query;
        let caster = state.caster.filter(|_| state.shared.stance().has_arm());
        let from = match caster {
            Some(id) => world.during(motions).position(world.find(id)?),
            None => pose.position(),
        };
        let to = match world.rules.seals_walls() {
            true => PlacedShape::new(query.shape()?, pose).muzzle(),
            false => pose.position(),
        };
        (to != from || caster.is_some()).then_some((from, to - from))
    }
}
