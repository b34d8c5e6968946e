//! Moving the units. While a step runs, each unit's velocity is its real motion in that tick, so
//! that tasks are swept exactly as queries with moving targets are.

use super::Sim;
use crate::math::{Fx, Vec2};
use crate::world::Slot;

impl Sim {
    /// Sets the velocity of each unit that has a `move_to`, or would leave the valid range.
    pub(super) fn plan_motion(&mut self) {
        let (store, scratch) = (&mut self.world.store, &mut self.scratch);
        scratch.moves.sort_unstable_by_key(|&(id, place, _)| (id, place));
        for orders in scratch.moves.chunk_by(|a, b| a.0 == b.0) {
            if let Some(&(id, _, Some(to))) = orders.last()
                && let Some(slot) = store.find(id)
            {
                scratch.velocities.push((slot, store.cold[slot as usize].velocity));
                store.set_velocity(slot, to - store.hot[slot as usize].position);
            }
        }
        for slot in 0..store.hot.len() {
            let (from, velocity) = (store.hot[slot].position, store.cold[slot].velocity);
            let [x, y] = [from.x + velocity.x, from.y + velocity.y]
                .map(|to| to.clamp(-Fx::LIMIT, Fx::LIMIT));
            if Vec2::new(x, y) - from != velocity {
                scratch.velocities.push((slot as Slot, velocity));
                store.set_velocity(slot as Slot, Vec2::new(x, y) - from);
            }
        }
    }

    /// Moves each unit, and gives back the velocities that were replaced.
    pub(super) fn move_units(&mut self) {
        let store = &mut self.world.store;
        for slot in 0..store.hot.len() {
            let velocity = store.cold[slot].velocity;
            if velocity != Vec2::ZERO {
                store.set_position(slot as Slot, store.hot[slot].position + velocity);
            }
        }
        for (slot, velocity) in self.scratch.velocities.drain(..) {
            store.set_velocity(slot, velocity);
        }
    }
}
