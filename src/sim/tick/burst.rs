//! The overlap that goes off where a task ends.

use super::Tick;
use crate::math::Fx;
use crate::sim::Event;
use crate::sim::strike::Manner;
use crate::world::{Query, Reason, Space, Stage};

impl Tick<'_> {
    pub(super) fn burst(&mut self, index: usize, time: Fx) {
        let (state, pose) = (&self.tasks[index], self.pose_at(index, time));
        let Some(burst) = state.task().burst() else { return };
        // Its limit is kept here, so that a hit which is declined, or dead by then, uses up none.
        let mut query = Query {
            caster: state.caster,
            space: Some(Space::World),
            offset: pose.position(),
            rotation: pose.facing(),
            limit: None,
            ..burst.clone()
        };
        let faction = state.task().query.filter.faction.or(self.scratch.turns[index].faction);
        // Its caster may be gone.
        query.filter.faction = query.filter.faction.or(faction);
        let (mut room, mut hits) =
            (burst.limit.unwrap_or(u32::MAX), core::mem::take(&mut self.scratch.hits));
        let moment = self.world.at(&self.scratch.moves.motions, time);
        // Beyond the edge of the range it is refused and hits no one.
        if moment.query_as(&query, faction, &mut hits).is_ok() {
            self.watch.burst(index, || moment.explain_all_as(&query, faction).ok());
        }
        for slot in hits.slots() {
            let unit = self.world.get(slot);
            let id = unit.id();
            let outcome = if !unit.is_alive() && !query.filter.include_dead {
                Err((Stage::Filter, Reason::Dead))
            } else if room == 0 {
                Err((Stage::Limit, Reason::Limit))
            } else {
                let moment = self.world.at(&self.scratch.moves.motions, time);
                let edge_distance = moment.edge_distance(pose.position(), slot);
                let strike = self.strike(index, slot, Manner::Burst { time, edge_distance });
                self.ask(strike, slot, false).map(|()| self.events.push(Event::Hit(strike)))
            };
            room -= u32::from(outcome.is_ok());
            self.watch.burst_outcome(index, id, outcome);
        }
        self.scratch.hits = hits;
    }
}
