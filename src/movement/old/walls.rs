//! The bodies that block a walker.

use alloc::vec::Vec;

use super::pile::Pile;
use crate::math::{Fx, Vec2};
use crate::movement::body::MovingBody;
use crate::movement::obstacle::Obstacle;
use crate::shape::Bounds;
use crate::world::{Slot, Stops, World};

/// A unit that may block.
#[derive(Clone, Copy, Debug)]
pub(in crate::movement) struct Wall {
    pub(in crate::movement) slot: Slot,
    pub(in crate::movement) has_mass: bool,
    pub(in crate::movement) bounds: Bounds,
}

impl Wall {
    #[inline]
    pub(in crate::movement) fn new(world: &World, slot: Slot) -> Self {
        let unit = world.get(slot);
        let has_mass = unit.mass() > Fx::ZERO && !unit.wall().intersects(Stops::UNITS);
        Self { slot, has_mass, bounds: world.body_bounds(slot) }
    }
}

/// The bodies that block one moving body.
#[derive(Clone, Copy, Debug)]
pub(in crate::movement) struct Walls<'a> {
    pub(in crate::movement) world: &'a World,
    pub(in crate::movement) body: MovingBody<'a>,
    /// Whether those with a mass count.
    pub(in crate::movement) with_mass: bool,
    pub(super) pile: Option<&'a Pile>,
}

impl<'a> Walls<'a> {
    pub(in crate::movement) fn new(world: &'a World, body: MovingBody<'a>) -> Self {
        Self { world, body, with_mass: true, pile: None }
    }

    /// Proposes, perhaps twice, each wall that the moving body comes within `margin` of as it moves. `visit`
    /// may lower the latest time that is wanted.
    #[inline]
    pub(in crate::movement) fn each_along(
        &self,
        start: Vec2,
        motion: Vec2,
        margin: Fx,
        mut visit: impl FnMut(&Wall, &mut Fx),
    ) {
        let MovingBody { hull, bounds: own, mut filter, .. } = self.body;
        let swept = own.moved(start).padded(margin).swept(motion);
        let mut offer = |wall: &Wall, latest: &mut Fx| {
            if swept.overlaps(wall.bounds) && (self.with_mass || !wall.has_mass) {
                visit(wall, latest);
            }
        };
        let mut latest = Fx::ONE;
        let mut propose = |slot: Slot, latest: &mut Fx| {
            if self.body.is_blocked_by(self.world, slot) {
                offer(&Wall::new(self.world, slot), latest);
            }
        };
        if let Some(pile) = self.pile.filter(|_| !self.with_mass) {
            filter.tags = filter.tags.without(pile.tags);
            pile.holders.each_in(swept, &mut |holder| {
                if latest >= Fx::ZERO {
                    propose(holder.slot, &mut latest);
                }
            });
        }
        if !filter.is_empty() {
            let (centre, radius) = (start + own.centre(), hull.reach_from(own.centre()) + margin);
            self.world.each_along(filter.among(), centre, radius, motion, propose);
        }
    }

    /// A wall as the moving body sees it from `position`. `corners` may be used to hold it.
    #[inline]
    pub(in crate::movement) fn obstacle<'b>(
        &'b self,
        slot: Slot,
        position: Vec2,
        corners: &'b mut Vec<Vec2>,
    ) -> Obstacle<'b> {
        self.body.obstacle(self.world, slot, position, corners)
    }
}
