//! One task's part in a tick, and how that begins.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use super::combat::{Buffers, Combat};
use super::queue::Queue;
use super::search::TickView;
use crate::math::{Fx, Pose, Vec2};
use crate::shape::Bounds;
use crate::sim::memory::{MarkCursor, Memory, Owner};
use crate::sim::projectile::{Flight, Guide, Leg};
use crate::sim::stroke::{Span, Stroke};
use crate::sim::{EndReason, TaskState};
use crate::world::{Eye, Faction, Hits, Moment, Reason, Sight, Slot, Stops, Tags, WallFilter};

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    /// Its task's.
    pub(super) index: usize,
    pub(super) status: Status,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
    /// The caster that it moves with.
    pub(super) followed: Option<Slot>,
    pub(super) stroke: Stroke,
    /// Where a projectile's leg begins.
    pub(super) leg_start: Vec2,
    /// A projectile's way, until it has flown it.
    pub(super) leg: Option<Leg>,
    pub(super) queue: Queue,
    /// Into the marks of the task itself, and into those of its group.
    pub(super) own: MarkCursor,
    pub(super) shared: Option<MarkCursor>,
    /// The hits of this tick, or the units in the aura.
    pub(super) count: u32,
    pub(super) bounces: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Acting,
    /// It hit this unit at this time, and jumps on at the end of the tick.
    Chained(Slot, Fx),
    /// A wall holds it for the rest of the tick.
    Halted,
    /// It has ended, and its burst has room for so many more hits.
    Bursting(u32),
    /// It is over, and this is why later contacts miss.
    Ended(Reason),
}

/// The turns of all tasks but those that cruise, in order. They are indexed by their tasks.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    pub(super) list: Vec<Turn>,
    /// For each task, the place of its turn.
    places: Vec<u32>,
    /// The tasks before this index have finished their tick.
    pub(super) finished: usize,
}

/// The place of a shot that cruises.
const NO_TURN: u32 = u32::MAX;

impl Turns {
    /// Indexes a new list, for so many tasks.
    pub(super) fn place(&mut self, tasks: usize) {
        self.finished = 0;
        self.places.clear();
        self.places.resize(tasks, NO_TURN);
        (0..).zip(&self.list).for_each(|(place, turn)| self.places[turn.index] = place);
    }
}

impl Index<usize> for Turns {
    type Output = Turn;

    #[inline]
    fn index(&self, index: usize) -> &Turn {
        &self.list[self.places[index] as usize]
    }
}

impl IndexMut<usize> for Turns {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Turn {
        &mut self.list[self.places[index] as usize]
    }
}

impl Turn {
    #[inline]
    pub(super) fn new(index: usize, state: &TaskState, own: MarkCursor, memory: &Memory) -> Self {
        Self {
            index,
            status: Status::Acting,
            faction: None,
            followed: None,
            stroke: Stroke::default(),
            leg_start: Vec2::ZERO,
            leg: None,
            queue: Queue::default(),
            own,
            shared: state.shared.group().map(|group| memory.cursor(Owner::Group(group), true)),
            count: 0,
            bounces: 0,
        }
    }

    /// Works out its task's way through this tick. The error is why that cannot act.
    pub(super) fn begin(
        &mut self,
        state: &mut TaskState,
        TickView { world, motions, memory, tick, .. }: TickView<'_>,
        hits: &mut Hits,
    ) -> Result<(), EndReason> {
        if let (Some(_), Some(flight)) = (&state.cruise.0, &state.flight) {
            // It flies straight, so it needs no guidance.
            let (leg, span) =
                (Leg::new(flight, state.local_velocity(), Span::default(), None), Span::default());
            self.faction = flight.faction;
            self.launch(flight, leg, span, true);
            return Ok(());
        }
        let (is_swept, flies) = (state.is_swept(), state.definition().velocity.is_some());
        let moment = if is_swept || flies { world.during(motions) } else { world.now() };
        let placement = state.placement(moment).ok_or(EndReason::CasterMissing)?;
        self.faction = placement.faction;
        state.stand(&placement);
        if flies {
            let launch = state.definition().launch(&placement);
            let leg = Guide { moment, memory, tick, hits }.plan(state, launch)?;
            self.launch(&state.flight.unwrap_or(launch), leg, Span::default(), is_swept);
        } else {
            self.followed = placement.followed;
            let followed = placement.followed.filter(|_| is_swept);
            let motion = followed.map_or(Vec2::ZERO, |slot| motions[slot as usize]);
            self.stroke = Stroke { motion, ..placement.stroke(moment) };
        }
        Ok(())
    }

    /// The marks that say whom it may hit.
    pub(super) fn cursor(&self) -> &MarkCursor {
        self.shared.as_ref().unwrap_or(&self.own)
    }

    pub(super) fn is_full(&self, state: &TaskState) -> bool {
        state.definition().query.limit.is_some_and(|limit| self.count >= limit)
    }

    /// Where cover from its task is judged from, at a time.
    pub(super) fn eye(&self, state: &TaskState, time: Fx) -> Eye {
        let Stroke { pose, motion, arm, .. } = self.stroke;
        match state.flight {
            Some(_) => Eye::Trailing(self.leg_start),
            None if arm == Vec2::ZERO => Eye::Origin,
            None => Eye::Caster(pose.position() - arm + motion * time),
        }
    }

    /// What its task's shape can reach at a time. A projectile's `occluded_by` is for its chain.
    #[inline]
    pub(super) fn sight(
        &self,
        state: &TaskState,
        moment: Moment<'_>,
        age_ticks: u64,
        time: Fx,
    ) -> Sight {
        let (task, world) = (state.definition(), moment.world);
        let (hiding, covering) = match state.flight {
            None => (state.hiding_walls(world, Stops::NONE), state.walls(world, self.faction)),
            Some(_) if state.is_returning() => (WallFilter::NONE, WallFilter::NONE),
            Some(_) => {
                let mut walls = state.walls(world, self.faction);
                walls.tags = if state.rules.seals_walls() { walls.tags } else { Tags::NONE };
                (WallFilter::NONE, walls)
            }
        };
        if hiding.is_empty() && covering.is_empty() {
            return Sight::new(Vec2::ZERO, hiding);
        }
        let origin = self
            .stroke
            .pose_at(self.stroke.span.local(time), task.spun(age_ticks, time))
            .position();
        Sight::new(origin, hiding).with_cover(
            moment,
            covering,
            self.eye(state, time),
            task.query.target_radius,
        )
    }

    /// True only if it is a shot, and no wall is near its line to a round unit at a time.
    #[inline]
    pub(super) fn is_in_the_open(
        &self,
        state: &TaskState,
        moment: Moment<'_>,
        time: Fx,
        slot: Slot,
    ) -> bool {
        // More than a shot's eye trails it by.
        const MARGIN: Fx = Fx::from_bits(1 << 24);
        let Stroke { span, pose, motion, .. } = self.stroke;
        let ground = || {
            let origin = pose.position() + motion * span.local(time);
            Bounds::around(origin, MARGIN).union(Bounds::around(moment.position(slot), MARGIN))
        };
        state.flight.is_some()
            && state.definition().blocked_by == Tags::NONE
            && moment.world.get(slot).is_round()
            && moment.world.is_clear_of_walls(Stops::SHOTS, ground())
    }

    /// Sets a projectile on a leg.
    pub(super) fn launch(&mut self, flight: &Flight, leg: Leg, span: Span, is_swept: bool) {
        let Flight { pose, .. } = *flight;
        (self.leg, self.leg_start) = (Some(leg), pose.position());
        self.stroke = if is_swept {
            Stroke { span, pose, motion: leg.motion, arm: Vec2::ZERO }
        } else {
            let pose = Pose::new(pose.position() + leg.travel, pose.facing());
            Stroke { pose, ..Stroke::default() }
        };
    }
}

impl Combat<'_> {
    /// Gives a turn after all to a shot that cruises, so that the handler can end it.
    pub(super) fn interrupt(&mut self, index: usize) {
        let (Buffers { turns, hits, .. }, state) = (&mut *self.scratch, &mut self.tasks[index]);
        if turns.places[index] != NO_TURN {
            return;
        }
        let (world, memory, motions) = (&*self.world, &*self.memory, self.motions);
        let mut turn = Turn::new(index, state, memory.cursor(Owner::Task(state.id), false), memory);
        if index >= turns.finished {
            state.undo_cruise();
            let view = TickView { world, motions, memory, tick: self.number, is_explained: false };
            // Nothing ends a straight flight before it begins.
            _ = turn.begin(state, view, hits);
        }
        turns.places[index] = turns.list.len() as u32;
        turns.list.push(turn);
    }
}
