//! Step 2: each unit's motion.

use std::collections::BTreeMap;

use hitlock::{Fx, Settings, Stops, Tags, UnitId, Vec2, World};

use super::Naive;

/// Where each `move_to` and knockback is to end.
pub type Wishes = BTreeMap<UnitId, Vec2>;

impl Naive {
    /// A new world with the units as they stand.
    pub(super) fn world(&self) -> World {
        let settings = Settings::new().with_tolerance(self.tolerance);
        let mut world = World::with_settings(settings).unwrap();
        self.units.iter().for_each(|(&id, unit)| world.insert(id, unit.clone()).unwrap());
        world
    }

    /// It works out the way of each unit that no wall, crowd or other unit can change.
    pub(super) fn find_motions(&mut self, wishes: &Wishes, planned: &World) {
        let are_walls = self.units.values().any(|unit| unit.wall().intersects(Stops::UNITS));
        let blocking = self.units.values().fold(Tags::NONE, |tags, unit| tags | unit.blocked_by());
        self.motions.clear();
        for (&id, unit) in &mut self.units {
            let minds_walls = are_walls && unit.through_walls() != Tags::ALL;
            let is_held = unit.blocked_by() != Tags::NONE || unit.tags().intersects(blocking);
            let motion = if minds_walls || is_held || unit.mass() != Fx::ZERO {
                let planned = planned.unit(id).unwrap();
                *unit = unit.clone().at(planned.position());
                planned.velocity()
            } else {
                let drift = if unit.is_alive() { unit.velocity() } else { Vec2::ZERO };
                let to = wishes.get(&id).copied().unwrap_or(unit.position() + drift);
                test_support::dice::in_range(to) - unit.position()
            };
            self.motions.insert(id, motion);
        }
    }
}
