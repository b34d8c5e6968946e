//! Step 2: each unit's motion.

use std::collections::BTreeMap;

use hitlock::{Command, Fx, Settings, Sim, Tags, Unit, UnitId, Vec2, World};

use super::Naive;
use crate::seen::Seen;

/// A `move_to` or a knockback.
pub struct Wish {
    pub position: Vec2,
    pub slides: bool,
}

pub type Wishes = BTreeMap<UnitId, Wish>;

impl Naive {
    /// A new world with the units as they stand.
    pub(super) fn world(&self) -> World {
        let settings = Settings::new().with_tolerance(self.tolerance);
        let mut world = World::with_settings(settings).unwrap();
        self.units.iter().for_each(|(&id, unit)| world.insert(id, unit.clone()).unwrap());
        world
    }

    /// The way of a unit that walls or a crowd can move comes from a new simulation, which has no
    /// past and no tasks, and gets only the wishes that stand after all commands.
    pub(super) fn find_motions(&mut self, wishes: &Wishes) {
        let command = |(&id, wish): (&UnitId, &Wish)| match wish.slides {
            true => Command::move_to(id, wish.position),
            false => Command::knock_back_to(id, wish.position),
        };
        let (mut walked, mut bumps) = (Sim::new(self.world()), Vec::new());
        walked.step(&Vec::from_iter(wishes.iter().map(command)), &mut bumps);
        self.events.extend(bumps.iter().map(Seen::from));
        let end = |id: UnitId, unit: &Unit| {
            if unit.blocked_by() != Tags::NONE || unit.mass() != Fx::ZERO {
                return walked.world().position(id).unwrap();
            }
            let to = wishes.get(&id).map_or(unit.position() + unit.velocity(), |it| it.position);
            test_support::dice::in_range(to)
        };
        let motions = self.units.iter().map(|(&id, unit)| (id, end(id, unit) - unit.position()));
        self.motions = motions.collect();
    }
}
