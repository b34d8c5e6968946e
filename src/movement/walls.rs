//! A walker's body, and the bodies that block it.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::obstacle::{Obstacle, push_difference};
use super::pile::Pile;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Pair, Separation};
use crate::shape::{Bounds, Form, Hull, PlacedShape, Shape};
use crate::world::{Among, Height, Slot, Tags, World, work};

/// What moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovingBody<'a> {
    pub(super) pose: Pose,
    pub(super) hull: Hull<'a>,
    /// Around the hull.
    pub(super) bounds: Bounds,
    /// `None` if it is round.
    pub(super) shape: Option<&'a Shape>,
    pub(super) blocked_by: Tags,
    pub(super) height: Height,
    /// The unit that it is, which never blocks it.
    pub(super) slot: Option<Slot>,
}

impl<'a> MovingBody<'a> {
    #[inline]
    pub(super) fn of(world: &'a World, slot: Slot) -> Self {
        let (unit, hull) = (world.get(slot), world.hull(slot));
        Self {
            pose: unit.pose(),
            hull,
            bounds: hull.bounds(),
            shape: unit.shape(),
            blocked_by: unit.blocked_by(),
            height: unit.height(),
            slot: Some(slot),
        }
    }

    #[inline]
    pub(super) fn is_blocked_by(&self, world: &World, slot: Slot) -> bool {
        self.slot != Some(slot) && world.get(slot).is_solid(self.blocked_by, self.height)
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

    /// Appends the units with any of the tags in an area, unless there are over `most`.
    #[inline]
    pub(super) fn list(
        world: &World,
        tags: Tags,
        area: Bounds,
        most: usize,
        walls: &mut Vec<Self>,
    ) -> bool {
        let (first, mut count) = (walls.len(), 0);
        world.try_each_in(Among::tagged(tags), area, |slot| {
            let wall = Self::new(world, slot);
            if wall.bounds.overlaps(area) {
                walls.push(wall);
            }
            count += 1;
            if count > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if count > most {
            walls.truncate(first);
        }
        count <= most
    }
}

/// The bodies that block one moving body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walls<'a> {
    pub(super) world: &'a World,
    pub(super) body: MovingBody<'a>,
    /// Whether those with a mass count.
    pub(super) with_mass: bool,
    /// All of them that it can reach, which spares searching the index.
    pub(super) listed: Option<&'a [Wall]>,
    pub(super) pile: Option<&'a Pile>,
}

impl<'a> Walls<'a> {
    pub(super) fn new(world: &'a World, body: MovingBody<'a>) -> Self {
        Self { world, body, with_mass: true, listed: None, pile: None }
    }

    /// Proposes, perhaps twice, each wall that the moving body comes within `margin` of as it moves. `visit`
    /// may lower the latest time that is wanted.
    #[inline]
    pub(super) fn each_along(
        &self,
        start: Vec2,
        motion: Vec2,
        margin: Fx,
        mut visit: impl FnMut(&Wall, &mut Fx),
    ) {
        let MovingBody { hull, bounds: own, blocked_by, .. } = self.body;
        let swept = own.moved(start).padded(margin).swept(motion);
        let mut offer = |wall: &Wall, latest: &mut Fx| {
            if swept.overlaps(wall.bounds) && (self.with_mass || !wall.has_mass) {
                visit(wall, latest);
            }
        };
        let (mut latest, mut tags) = (Fx::ONE, blocked_by);
        if let Some(listed) = self.listed {
            return listed.iter().for_each(|wall| offer(wall, &mut latest));
        }
        let mut propose = |slot: Slot, latest: &mut Fx| {
            if self.body.is_blocked_by(self.world, slot) {
                offer(&Wall::new(self.world, slot), latest);
            }
        };
        if let Some(pile) = self.pile.filter(|_| !self.with_mass) {
            tags = Tags::from_bits(tags.to_bits() & !pile.tags.to_bits());
            pile.holders.each_in(swept, &mut |holder| {
                if latest >= Fx::ZERO {
                    propose(holder.slot, &mut latest);
                }
            });
        }
        if tags != Tags::NONE {
            let (centre, radius) = (start + own.centre(), hull.reach_from(own.centre()) + margin);
            self.world.each_along(Among::tagged(tags), centre, radius, motion, propose);
        }
    }

    /// The point of a wall that is nearest to the moving body at `position`.
    pub(super) fn point(&self, slot: Slot, position: Vec2) -> Vec2 {
        let wall = self.world.hull(slot);
        let at = self.world.get(slot).position() - position;
        if *self.body.hull.points == [Vec2::ZERO]
            && let Some(foot) = (Obstacle { corners: wall.points, at, radius: wall.radius }).foot()
        {
            return position + foot;
        }
        self.body.separation(position, self.world, slot).point
    }

    /// A wall as the moving body sees it from `position`. `corners` may be used to hold it.
    #[inline]
    pub(super) fn obstacle<'b>(
        &'b self,
        slot: Slot,
        position: Vec2,
        corners: &'b mut Vec<Vec2>,
    ) -> Obstacle<'b> {
        let (wall, own) = (self.world.hull(slot), self.body.hull);
        let at = self.world.get(slot).position() - position;
        let radius = wall.radius + own.radius;
        self.world.meter.charge(work::CORNERS * (wall.points.len() + own.points.len()));
        if let [centre] = *own.points {
            return Obstacle { corners: wall.points, at: at - centre, radius };
        }
        corners.clear();
        push_difference(wall.points, own.points, corners);
        Obstacle { corners, at, radius }
    }
}
