//! One task's part in a tick, and how that begins.

use super::Tick;
use super::queue::Queue;
use crate::math::{Fx, Pose, Vec2};
use crate::sim::memory::{MarkCursor, Owner};
use crate::sim::projectile::{Flight, Guide, Leg};
use crate::sim::stroke::{Span, Stroke};
use crate::sim::{EndReason, TaskState};
use crate::world::{Eye, Faction, Moment, Reason, Sight, Slot, Stops, Tags, WallFilter};

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) status: Status,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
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

impl Turn {
    /// The marks that say whom it may hit.
    pub(super) fn cursor(&self) -> &MarkCursor {
        self.shared.as_ref().unwrap_or(&self.own)
    }

    pub(super) fn is_full(&self, state: &TaskState) -> bool {
        state.task().query.limit.is_some_and(|limit| self.count >= limit)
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
        let (task, world) = (state.task(), moment.world);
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

impl Tick<'_> {
    /// Works out each task's way through this tick, and ends those that cannot act.
    pub(super) fn begin_turns(&mut self) {
        self.scratch.turns.clear();
        self.scratch.has_ended.clear();
        self.scratch.has_ended.resize(self.tasks.len(), false);
        let mut next_mark = 0;
        for index in 0..self.tasks.len() {
            let state = &self.tasks[index];
            self.scratch.turns.push(Turn {
                status: Status::Acting,
                faction: None,
                stroke: Stroke::default(),
                leg_start: Vec2::ZERO,
                leg: None,
                queue: Queue::default(),
                own: self.memory.next_cursor(state.id, state.task().bounces > 0, &mut next_mark),
                shared: state
                    .task()
                    .group
                    .map(|group| self.memory.cursor(Owner::Group(group), true)),
                count: 0,
                bounces: 0,
            });
            if let Err(reason) = self.begin(index) {
                self.end(index, reason, Fx::ZERO, None);
            }
        }
    }

    fn begin(&mut self, index: usize) -> Result<(), EndReason> {
        let (state, turn) = (&mut self.tasks[index], &mut self.scratch.turns[index]);
        let motions = &self.scratch.moves.motions;
        let (is_swept, flies) = (state.is_swept(), state.task().velocity.is_some());
        let moment = if is_swept || flies { self.world.during(motions) } else { self.world.now() };
        let placement = state.placement(moment).ok_or(EndReason::CasterMissing)?;
        turn.faction = placement.faction;
        if let Some(height) = placement.height.filter(|_| state.rules.lends_heights()) {
            state.progress.height = height;
        }
        if flies {
            let launch = Flight {
                pose: placement.pose,
                faction: placement.faction,
                range_left: state.task().range,
            };
            let hits = &mut self.scratch.hits;
            let mut guide = Guide { moment, memory: self.memory, tick: self.number, hits };
            let leg = guide.plan(state, launch)?;
            turn.launch(&state.flight.unwrap_or(launch), leg, Span::default(), is_swept);
        } else {
            let followed = placement.followed.filter(|_| is_swept);
            let motion = followed.map_or(Vec2::ZERO, |slot| motions[slot as usize]);
            turn.stroke = Stroke { motion, ..placement.stroke(moment) };
        }
        Ok(())
    }
}
