//! One task's part in a tick, and how that begins.

use super::Tick;
use super::queue::Queue;
use crate::math::{Fx, Pose, Vec2};
use crate::sim::memory::{MarkCursor, Owner};
use crate::sim::projectile::{Flight, Guide, Leg};
use crate::sim::stroke::{Span, Stroke};
use crate::sim::{EndReason, TaskState};
use crate::world::{Faction, Reason, Slot};

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) status: Status,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
    pub(super) stroke: Stroke,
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

    /// Sets a projectile on a leg.
    pub(super) fn launch(&mut self, flight: &Flight, leg: Leg, span: Span, is_swept: bool) {
        let Flight { pose, .. } = *flight;
        self.leg = Some(leg);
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
        let (is_swept, flies) = (state.task().is_swept(), state.task().velocity.is_some());
        let moment = if is_swept || flies { self.world.during(motions) } else { self.world.now() };
        let placement = state.placement(moment).ok_or(EndReason::CasterMissing)?;
        turn.faction = placement.faction;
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
