//! Room for a body among walls: whether it has any where it stands, and the nearest spot that has.

mod fences;
mod pieces;
mod search;

use alloc::vec::Vec;

use super::body::{MovingBody, is_wall};
use super::walls::Walls;
use super::{IN_WALL, MAX_DEPTH};
use crate::math::{Fx, Vec2};
use crate::world::{Slot, Tags, World};

/// Farther than any two points of the map are apart.
const ANY_RANGE: Fx = Fx::from_bits(3 * Fx::LIMIT.to_bits());
/// No slide takes a body this deep, so one that is less deep cannot come to be in a wall by sliding.
const SAFE_DEPTH: Fx = Fx::from_bits(MAX_DEPTH.to_bits().midpoint(IN_WALL.to_bits()));

/// The buffers for finding room. Nothing in them affects a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Room {
    search: search::Search,
    corners: Vec<Vec2>,
}

impl Room {
    /// The nearest spot to `centre`, within `range`, that is clear of the walls and not across a fence.
    /// A tie goes to the nearest to `favoured`, and then to the greatest x and y.
    pub(super) fn find(
        &mut self,
        walls: &Walls<'_>,
        centre: Vec2,
        range: Fx,
        favoured: Vec2,
    ) -> Option<Vec2> {
        self.search.run((walls, &[]), centre, range, favoured)
    }

    /// The spot for a `place`. It minds walls even if the unit is one.
    pub(crate) fn place(
        &mut self,
        world: &World,
        slot: Slot,
        position: Vec2,
        range: Fx,
    ) -> Option<Vec2> {
        let body = MovingBody::passing(world, slot, world.get(slot).through_walls());
        self.find(&Walls::new(world, body), position, range, body.pose.position())
    }

    /// The nearest spot for a unit that is in a wall. A tie goes the way that it faces. No way leads
    /// from one of the sorted `new_walls` into an older one.
    pub(crate) fn way_out(
        &mut self,
        world: &World,
        slot: Slot,
        new_walls: &[Slot],
    ) -> Option<Vec2> {
        let walls = Walls { with_mass: false, ..Walls::of(world, slot) };
        let ahead = walls.start() + walls.body.pose.facing().direction();
        self.search.run((&walls, new_walls), walls.start(), ANY_RANGE, ahead)
    }

    /// Gives, perhaps twice, each wall that a living unit is in. Tells whether it is in one or nearly so.
    #[inline]
    pub(crate) fn walls_around(
        &mut self,
        world: &World,
        slot: Slot,
        mut visit: impl FnMut(Slot),
    ) -> bool {
        let unit = world.get(slot);
        if is_wall(unit) || !unit.is_alive() {
            return false;
        }
        let (mut walls, mut is_deep) = (Walls::of(world, slot), false);
        walls.body.filter.tags = Tags::NONE;
        self.each_gap(&walls, |wall, gap| {
            is_deep |= gap < -SAFE_DEPTH;
            if gap < -IN_WALL {
                visit(wall);
            }
        });
        is_deep
    }

    /// Gives, perhaps twice, at least each wall that a body overlaps, and the gap if that is below 0.
    #[inline]
    pub(super) fn each_gap(&mut self, walls: &Walls<'_>, mut visit: impl FnMut(Slot, Fx)) {
        walls.each_in(walls.body.bounds.moved(walls.start()), |wall| {
            let obstacle = walls.obstacle(wall.slot, walls.start(), &mut self.corners);
            visit(wall.slot, obstacle.gap_up_to(Fx::ZERO));
        });
    }
}
