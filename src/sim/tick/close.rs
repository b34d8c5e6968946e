//! What is left of the fifth step once all turns are over: the waiting tasks of the dead, and the
//! memory that no task needs any more.

use alloc::vec::Vec;

use super::Scratch;
use super::combat::Buffers;
use crate::id::UnitId;
use crate::math::Fx;
use crate::sim::checksum::add_events;
use crate::sim::{EndReason, Event, Sim, TaskState};
use crate::world::World;

fn is_dead(world: &World, id: UnitId) -> bool {
    world.find(id).is_some_and(|slot| !world.get(slot).is_alive())
}

fn has_dead_caster(world: &World, state: &TaskState) -> bool {
    state.rules.ends_with_casters()
        && state.is_attached()
        && state.caster.is_some_and(|id| is_dead(world, id))
}

impl Sim {
    pub(super) fn close_tick(&mut self, events: &mut Vec<Event>) {
        let digested = events.len();
        self.end_waiting_for_the_dead(events);
        add_events(&mut self.event_digest, &events[digested..], self.world.rules);
        self.forget_empty_groups();
        self.memory.forget_shields(&self.running, self.tick + 1);
        self.memory.sweep();
    }

    fn end_waiting_for_the_dead(&mut self, events: &mut Vec<Event>) {
        let (world, Buffers { maybe_dead, shrunk_groups, .. }) =
            (&self.world, &mut self.scratch.combat);
        if maybe_dead.iter().any(|&id| self.waiting.names(id) && is_dead(world, id)) {
            self.waiting.take_all(
                |state| has_dead_caster(world, state),
                |state| {
                    shrunk_groups.extend(state.shared.group());
                    events.push(state.end(EndReason::CasterDead, Fx::ONE, None));
                },
            );
        }
    }

    fn forget_empty_groups(&mut self) {
        let Scratch { combat: Buffers { shrunk_groups, .. }, live_groups, .. } = &mut self.scratch;
        if shrunk_groups.is_empty() {
            return;
        }
        live_groups.clear();
        live_groups.extend(self.running.iter().filter_map(|state| state.shared.group()));
        live_groups.sort_unstable();
        shrunk_groups.sort_unstable();
        shrunk_groups.dedup();
        for group in shrunk_groups.drain(..) {
            if live_groups.binary_search(&group).is_err() && !self.waiting.has_group(group) {
                self.memory.forget_group(group);
            }
        }
    }
}
