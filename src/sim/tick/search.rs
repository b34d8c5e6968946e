//! The third step: each task's contacts. Searching changes nothing, so tasks can share threads.

use super::Tick;
use super::queue::{ALL_FOR_REASONS, Gather, Lane, Pending, Queue, Rank, Role};
use super::turn::{Status, Turn};
use crate::id::UnitId;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::Contact;
use crate::shape::{PlacedShape, Shape};
use crate::sim::TaskState;
use crate::sim::memory::Memory;
use crate::sim::projectile::Walls;
use crate::sim::stroke::{Blade, Body, Rule, Span};
use crate::world::{Among, Cast, Motion, Order, Rules, Sizing, Slot, Space, World};

/// The contacts that a task queues beyond those that it can use, and that any task may queue.
const SPARE_ROOM: usize = 8;
/// Once a lane holds so many contacts for each unit, each further task queues only a few.
const CONTACTS_A_UNIT: usize = 8;

/// What all searches of a tick read.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) world: &'a World,
    pub(super) motions: &'a [Vec2],
    pub(super) memory: &'a Memory,
    pub(super) tick: u64,
}

/// The search for one task's contacts.
pub(super) struct Search<'a> {
    pub(super) stage: Stage<'a>,
    pub(super) state: &'a TaskState,
    pub(super) turn: &'a Turn,
    pub(super) blade: Blade<'a>,
}

impl Tick<'_> {
    pub(super) fn find_contacts(&mut self) {
        self.begin_turns();
        let (world, memory, motions) = (&*self.world, &*self.memory, &self.scratch.moves.motions);
        let stage = Stage { world, motions, memory, tick: self.number };
        let (turns, lanes) = (&mut self.scratch.turns, &mut self.scratch.queues.lanes);
        let lane_count = lane_count(turns.len());
        lanes.resize_with(lanes.len().max(lane_count), Lane::default);
        let share = turns.len().div_ceil(lane_count).max(1);
        let fill = |(number, (turns, lane)): (usize, (&mut [Turn], &mut Lane))| {
            lane.pending.clear();
            for (turn, state) in turns.iter_mut().zip(&self.tasks[number * share..]) {
                if turn.status == Status::Acting {
                    let room =
                        first_room(state, lane.pending.len() / CONTACTS_A_UNIT > world.len());
                    turn.queue = Search::new(stage, state, turn).queue(lane, number, None, room);
                }
            }
        };
        #[cfg(feature = "rayon")]
        if lane_count > 1 {
            use rayon::prelude::*;
            turns.par_chunks_mut(share).zip(lanes).enumerate().for_each(fill);
            return self.watch_first_stroke();
        }
        turns.chunks_mut(share).zip(lanes).enumerate().for_each(fill);
        self.watch_first_stroke();
    }

    pub(super) fn search(&self, index: usize) -> Search<'_> {
        let (world, memory, motions) = (&*self.world, &*self.memory, &self.scratch.moves.motions);
        let stage = Stage { world, motions, memory, tick: self.number };
        Search::new(stage, &self.tasks[index], &self.scratch.turns[index])
    }

    /// Gives a task a new queue: its first `room` contacts beyond a rank.
    pub(super) fn search_again(&mut self, index: usize, after: Option<Rank>, room: usize) {
        let number = self.scratch.turns[index].queue.lane;
        let mut lane = core::mem::take(&mut self.scratch.queues.lanes[number]);
        lane.reclaim(&mut self.scratch.turns[index].queue);
        let queue = self.search(index).queue(&mut lane, number, after, room);
        (self.scratch.turns[index].queue, self.scratch.queues.lanes[number]) = (queue, lane);
    }
}

/// Sharing out the work pays from a few hundred tasks.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
fn lane_count(tasks: usize) -> usize {
    #[cfg(feature = "rayon")]
    if tasks >= 512 && rayon::current_num_threads() > 1 {
        return (4 * rayon::current_num_threads()).min(tasks / 64);
    }
    1
}

pub(super) fn first_room(state: &TaskState, is_crowded: bool) -> usize {
    let task = state.task();
    let most_hits = task.max_hits.into_iter().chain(task.query.limit).chain(task.chain.map(|_| 1));
    match most_hits.min() {
        _ if is_crowded => SPARE_ROOM,
        most => most.map_or(usize::MAX, |most| (most as usize).saturating_add(SPARE_ROOM)),
    }
}

/// Room for any time and any time along the muzzle below, and for any square of a distance.
const SWEPT_ROLE: u32 = 33;
const RESTING_ROLE: u32 = 125;

impl<'a> Search<'a> {
    #[inline]
    fn new(stage: Stage<'a>, state: &'a TaskState, turn: &'a Turn) -> Self {
        let age_ticks = stage.tick - state.first_tick;
        let blade = Blade::new(state.task(), age_ticks, turn.stroke, stage.world.rules);
        Self { stage, state, turn, blade }
    }

    fn queue(&self, lane: &mut Lane, number: usize, after: Option<Rank>, room: usize) -> Queue {
        let (state, world) = (self.state, self.stage.world);
        let mut gather = Gather::new(lane, after, room);
        let wants_all = room == ALL_FOR_REASONS;
        if state.is_pulsing(self.stage.tick) && (wants_all || !self.turn.is_full(state)) {
            self.find_hits(&mut gather, wants_all);
        }
        let walls = state.walls(world, self.turn.faction);
        if !walls.are_none() && !state.is_returning() {
            self.find_muzzle_walls(&walls, &mut gather);
            self.each_candidate(walls.among, |slot| {
                if walls.has(world, slot) {
                    self.test(slot, Sizing::BODY, Role::Block, &mut gather);
                }
            });
        }
        if let Some(leg) = self.turn.leg.filter(|leg| leg.ending.is_some())
            && state.task().burst.is_some()
            && !state.turns_back()
        {
            let time = if self.blade.rule == Rule::Resting { Fx::ONE } else { leg.stop_time() };
            let contact = Some(Contact { time, point: Vec2::ZERO, normal: Vec2::ZERO });
            let rank = (self.key(Role::Landing, time, 0), UnitId::new(0));
            gather.push(Pending { rank, slot: 0, role: Role::Landing, contact });
        }
        gather.finish(number)
    }

    fn find_hits(&self, gather: &mut Gather<'_>, wants_all: bool) {
        let (state, Stage { world, memory, tick, .. }) = (self.state, self.stage);
        let (task, sieve) = (state.task(), state.sieve(world, self.turn.faction));
        let sizing = task.query.target_radius.sizing();
        let skips_marked = !wants_all && !task.aura && !task.shielding;
        let is_due =
            |slot| state.is_due(memory.last(self.turn.recall(), world.get(slot).id()), tick);
        if state.is_for_one() && !wants_all {
            let target = state.target.and_then(|id| world.find(id));
            if let Some(slot) = target.filter(|&slot| sieve.rejects(world, slot).is_none()) {
                self.test(slot, sizing, Role::Hit, gather);
            }
            return;
        }
        let any_tags = task.query.filter.any_tags;
        self.each_candidate(Among { factions: sieve.factions, any_tags, rule: sizing }, |slot| {
            if sieve.rejects(world, slot).is_none() && (!skips_marked || is_due(slot)) {
                self.test(slot, sizing, Role::Hit, gather);
            }
        });
    }

    #[inline]
    fn each_candidate(&self, among: Among, mut visit: impl FnMut(Slot)) {
        let (world, (centre, radius)) = (self.stage.world, self.blade.disc());
        match self.blade.stroke.motion {
            motion if motion == Vec2::ZERO => world.each_near(among, centre, radius, visit),
            motion => world.each_along(among, centre, radius, motion, |slot, _| visit(slot)),
        }
    }

    #[inline]
    fn key(&self, role: Role, time: Fx, tie: u128) -> u128 {
        if self.blade.rule == Rule::Resting {
            (role as u128) << RESTING_ROLE | tie
        } else {
            ((time.wide() as u128) << 2 | role as u128) << SWEPT_ROLE | tie
        }
    }

    #[inline]
    fn test(&self, slot: Slot, sizing: Sizing, role: Role, gather: &mut Gather<'_>) {
        let (world, query) = (self.stage.world, &self.state.task().query);
        let (unit, placed) = (world.get(slot), &self.blade.placed);
        if self.blade.rule != Rule::Resting {
            if let Some(contact) = self.contact(slot, sizing) {
                let rank = (self.key(role, contact.time, 0), unit.id());
                gather.push(Pending { rank, slot, role, contact: Some(contact) });
            }
            return;
        }
        let body = Body { slot, sizing, position: unit.position(), motion: Vec2::ZERO };
        let is_deep = |depth| self.cast(None).is_as_deep_as(world.now(), slot, depth);
        if body.pairs(world, placed).any(|pair| pair.overlaps(world.tolerance))
            && (role == Role::Block || query.min_depth.is_none_or(is_deep))
        {
            let contact = || body.contact(world, placed, Vec2::ZERO, world.tolerance);
            let contact = (role == Role::Block).then(contact).flatten();
            let contact = contact.map(|contact| Contact { time: Fx::ONE, ..contact });
            let square = (body.position - placed.pose().position()).wide_square() as u128;
            let tie = if role == Role::Hit && query.order == Order::Id { 0 } else { square };
            gather.push(Pending {
                rank: (self.key(role, Fx::ONE, tie), unit.id()),
                slot,
                role,
                contact,
            });
        }
    }

    /// The query that its stroke comes down to.
    pub(super) fn cast(&self, motion: Option<Motion>) -> Cast<'_> {
        let sieve = self.state.sieve(self.stage.world, self.turn.faction);
        let rule = self.state.task().query.target_radius.sizing();
        Cast { shape: &self.blade.placed, sieve, rule, motion }
    }

    pub(super) fn body(&self, slot: Slot, sizing: Sizing) -> Body {
        Body::new(self.stage.world, self.stage.motions, slot, sizing, self.blade.stroke.span)
    }

    /// A swept task's first contact with a unit, within its range.
    #[inline]
    pub(super) fn contact(&self, slot: Slot, sizing: Sizing) -> Option<Contact> {
        let (world, body) = (self.stage.world, self.body(slot, sizing));
        let contact = self.blade.touch(world, body)?;
        if let Some(leg) = self.turn.leg.filter(|leg| leg.is_cut() && contact.time >= leg.stop) {
            // A rounded time cannot tell which side of the leg's end a contact is on, so there the
            // path that is cut by distance decides.
            let cut = Body { motion: leg.share_of(body.motion), ..body };
            let is_within = contact.time == leg.stop
                && (self.blade.rule != Rule::Rigid
                    || cut
                        .contact(world, &self.blade.placed, leg.travel, world.tolerance)
                        .is_some());
            is_within.then_some(())?;
        }
        Some(Contact { time: self.blade.stroke.span.global(contact.time), ..contact })
    }

    /// From the caster to the muzzle, for a projectile that is launched away from its caster.
    pub(super) fn muzzle(&self) -> Option<(Vec2, Vec2)> {
        let (state, Stage { world, motions, tick, .. }) = (self.state, self.stage);
        let query = &state.task().query;
        let is_launch = state.first_tick == tick && self.turn.bounces == 0;
        let applies = is_launch && world.rules >= Rules::V2 && query.space() == Space::Caster;
        let caster = world.find(state.caster.filter(|_| applies && query.offset != Vec2::ZERO)?)?;
        let from = world.during(motions).position(caster);
        Some((from, state.flight?.pose.position() - from))
    }

    fn find_muzzle_walls(&self, walls: &Walls, gather: &mut Gather<'_>) {
        let Some((from, way)) = self.muzzle() else { return };
        let Stage { world, motions, .. } = self.stage;
        let ray = PlacedShape::new(&Shape::point(), Pose::at(from));
        world.each_along(walls.among, from, Fx::ZERO, way, |slot, _| {
            let body = Body::new(world, motions, slot, Sizing::BODY, Span::default());
            let body = Body { motion: Vec2::ZERO, ..body };
            let is_met =
                |contact: &Contact| contact.time > Fx::ZERO || way.wide_dot(contact.normal) < 0;
            if walls.has(world, slot)
                && let Some(contact) =
                    body.contact(world, &ray, way, world.tolerance).filter(is_met)
            {
                let key = self.key(Role::Muzzle, Fx::ZERO, contact.time.wide() as u128);
                let contact = Some(Contact { time: Fx::ZERO, ..contact });
                gather.push(Pending {
                    rank: (key, world.get(slot).id()),
                    slot,
                    role: Role::Muzzle,
                    contact,
                });
            }
        });
    }
}
