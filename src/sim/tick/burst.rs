//! The overlap that goes off where a task ends.

use super::combat::{Buffers, Combat};
use super::queue::{Pending, Role};
use super::turn::Status;
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::sim::Event;
use crate::sim::strike::Manner;
use crate::world::{Query, Reason, Space, Stage, Stops, Tags, Vantage, WallFilter};

impl Combat<'_> {
    pub(super) fn burst(&mut self, index: usize, time: Fx) {
        let (state, pose) = (&self.tasks[index], self.pose_at(index, time));
        let Some(burst) = state.definition().burst() else { return };
        // Its limit is kept here, so that a hit which is declined, or dead by then, uses up none.
        let mut query = Query {
            caster: state.caster,
            space: Some(Space::World),
            offset: pose.position(),
            rotation: pose.facing(),
            limit: None,
            filter: state.definition().burst_filter(state.rules).unwrap_or_default(),
            ..burst.clone()
        };
        let (task, turn) = (state.definition(), &self.scratch.turns[index]);
        let faction = task.query.filter.faction.or(turn.faction);
        // Its caster may be gone.
        query.filter.faction = query.filter.faction.or(faction);
        let (moment, height) = (self.world.at(self.motions, time), state.progress.height);
        let mut vantage = Vantage { faction, height, eye: turn.eye(state, time), is_raised: false };
        // A shell that comes down on a wall goes off on top of it, where only its own walls give cover.
        if task.query.through_walls != Tags::NONE || task.query.filter.height != query.filter.height
        {
            let walls = |query| WallFilter::of_query(moment.world, query, Stops::SHOTS, height);
            let (own, shells) = (walls(&query), walls(&task.query));
            if own.has_terrain_at(moment, pose.position(), &shells) {
                query.through_walls |= task.query.through_walls;
                (vantage.height, vantage.is_raised) = (shells.height, true);
            }
        }
        let (Buffers { hits, queues, turns, .. }, vantage) = (&mut *self.scratch, Some(vantage));
        // Beyond the edge of the range it is refused and hits no one.
        if moment.query(&query, vantage, hits).is_ok() {
            self.tracer.burst(index, || moment.explain_all_as(&query, vantage).ok());
        }
        hits.slots().for_each(|slot| self.world.store.units.prefetch(slot));
        let contact = Some(Contact { time, point: pose.position(), normal: Vec2::ZERO });
        let buffer = &mut queues.workers[0].buffer;
        let queue = buffer.open(0);
        hits.slots().for_each(|slot| buffer.push(Pending { slot, role: Role::Burst, contact }));
        // The task's own contacts make way meanwhile.
        let turn = &mut turns[index];
        let own = (turn.queue, turn.status);
        (turn.queue, turn.status) =
            (buffer.close(queue, None), Status::Bursting(burst.limit.unwrap_or(u32::MAX)));
        self.serve(index, time);
        self.reclaim(index);
        let turn = &mut self.scratch.turns[index];
        (turn.queue, turn.status) = own;
    }

    pub(super) fn land_burst(&mut self, index: usize, &Pending { slot, contact, .. }: &Pending) {
        let (Status::Bursting(room), Some(Contact { time, point, .. })) =
            (self.scratch.turns[index].status, contact)
        else {
            return;
        };
        let filter = || self.tasks[index].definition().burst_filter(self.world.rules);
        let hits_dead = || filter().is_some_and(|filter| filter.include_dead);
        let outcome = if !self.world.get(slot).is_alive() && !hits_dead() {
            Err((Stage::Filter, Reason::Dead))
        } else if room == 0 {
            Err((Stage::Limit, Reason::Limit))
        } else {
            let edge_distance = self.world.at(self.motions, time).edge_distance(point, slot);
            let strike = self.strike(index, slot, Manner::Burst { time, edge_distance });
            self.ask(strike, slot, false).map(|()| self.events.push(Event::Hit(strike)))
        };
        self.scratch.turns[index].status = Status::Bursting(room - u32::from(outcome.is_ok()));
        self.tracer.burst_outcome(index, self.world.get(slot).id(), outcome);
    }
}
