//! The walls without a mass, found without reading a pile of units that have the same tags.

use alloc::vec::Vec;

use super::neighbours::Member;
use super::tree::Tree;
use crate::math::Fx;
use crate::world::{Tags, World};

#[derive(Clone, Debug, Default)]
pub(super) struct Pile {
    /// Those of the units with a mass, which the world's index is not asked for.
    pub(super) tags: Tags,
    /// The units without a mass that have one of them.
    pub(super) holders: Tree,
    members: Vec<Member>,
}

impl Pile {
    pub(super) fn survey(&mut self, world: &World) -> &Self {
        let massive = world.stored().filter(|unit| unit.mass() > Fx::ZERO);
        self.tags = massive.fold(Tags::NONE, |tags, unit| tags | unit.tags());
        let holds = |&slot: &_| {
            let unit = world.get(slot);
            unit.mass() == Fx::ZERO && unit.tags().intersects(self.tags)
        };
        self.members.clear();
        self.members.extend(world.slots().filter(holds).map(|slot| Member::of(world, slot)));
        self.holders.build(&self.members);
        self
    }
}
