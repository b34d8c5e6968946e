//! A walker's body, and the bodies that block it.

use alloc::vec::Vec;

use super::obstacle::{Obstacle, push_difference};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Pair, Separation};
use crate::shape::{Bounds, Form, Hull, PlacedShape, Shape};
use crate::world::{Among, Height, Slot, Tags, World};

/// What moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure<'a> {
    pub(super) pose: Pose,
    pub(super) hull: Hull<'a>,
    /// `None` if it is round.
    pub(super) shape: Option<&'a Shape>,
    pub(super) blocked_by: Tags,
    pub(super) height: Height,
    /// The unit that it is, which never blocks it.
    pub(super) slot: Option<Slot>,
}

impl<'a> Figure<'a> {
    #[inline]
    pub(super) fn of(world: &'a World, slot: Slot) -> Self {
        let unit = world.get(slot);
        Self {
            pose: unit.pose(),
            hull: world.hull(slot),
            shape: unit.shape(),
            blocked_by: unit.blocked_by(),
            height: unit.height(),
            slot: Some(slot),
        }
    }

    /// How it lies to a unit, if it stands at `position`.
    pub(super) fn separation(&self, position: Vec2, world: &World, other: Slot) -> Separation {
        let facing = self.pose.facing();
        let turned = |shape: &Shape| Form::Convex(shape.turned(facing));
        let form = self.shape.map_or(Form::Circle(self.hull.radius), turned);
        let placed = PlacedShape { pose: Pose::new(position, facing), form };
        let pair = Pair::new(&placed, world.hull(other), world.get(other).position());
        pair.separation(Vec2::ZERO).expect("a body is never empty")
    }
}

/// A unit that may block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub(super) slot: Slot,
    pub(super) has_mass: bool,
    pub(super) bounds: Bounds,
}

impl Wall {
    #[inline]
    pub(super) fn new(world: &World, slot: Slot) -> Self {
        Self { slot, has_mass: world.get(slot).mass() > Fx::ZERO, bounds: world.body_bounds(slot) }
    }
}

/// The bodies that block one figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walls<'a> {
    pub(super) world: &'a World,
    pub(super) figure: Figure<'a>,
    /// Whether those with a mass count.
    pub(super) with_mass: bool,
    /// A list that holds all that it can reach, which spares searching the index.
    pub(super) listed: Option<&'a [Wall]>,
}

impl<'a> Walls<'a> {
    pub(super) fn new(world: &'a World, figure: Figure<'a>) -> Self {
        Self { world, figure, with_mass: true, listed: None }
    }

    #[inline]
    fn blocks(&self, wall: &Wall) -> bool {
        let Figure { blocked_by, height, slot, .. } = self.figure;
        (self.with_mass || !wall.has_mass)
            && slot != Some(wall.slot)
            && self.world.get(wall.slot).is_solid(blocked_by, height)
    }

    /// Proposes, perhaps twice, each wall that the figure comes within `margin` of as it moves. `visit`
    /// may lower the latest time that is wanted.
    #[inline]
    pub(super) fn each_along(
        &self,
        start: Vec2,
        motion: Vec2,
        margin: Fx,
        mut visit: impl FnMut(&Wall, &mut Fx),
    ) {
        let Figure { hull, blocked_by, .. } = self.figure;
        let own = hull.bounds();
        let swept = own.moved(start).padded(margin).swept(motion);
        let mut offer = |wall: &Wall, latest: &mut Fx| {
            if swept.overlaps(wall.bounds) && self.blocks(wall) {
                visit(wall, latest);
            }
        };
        if let Some(listed) = self.listed {
            let mut latest = Fx::ONE;
            listed.iter().for_each(|wall| offer(wall, &mut latest));
        } else if blocked_by != Tags::NONE {
            let (centre, radius) = (start + own.centre(), hull.reach_from(own.centre()) + margin);
            let among = Among::tagged(blocked_by);
            self.world.each_along(among, centre, radius, motion, |slot, latest| {
                offer(&Wall::new(self.world, slot), latest);
            });
        }
    }

    /// A wall as the figure sees it from `position`. `corners` may be used to hold it.
    #[inline]
    pub(super) fn obstacle<'b>(
        &'b self,
        slot: Slot,
        position: Vec2,
        corners: &'b mut Vec<Vec2>,
    ) -> Obstacle<'b> {
        let (wall, own) = (self.world.hull(slot), self.figure.hull);
        let at = self.world.get(slot).position() - position;
        let radius = wall.radius + own.radius;
        if let [centre] = *own.points {
            return Obstacle { corners: wall.points, at: at - centre, radius };
        }
        corners.clear();
        push_difference(wall.points, own.points, corners);
        Obstacle { corners, at, radius }
    }
}
