//! A walker's body, and the bodies that block it.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::obstacle::{Obstacle, push_difference};
use super::pile::Pile;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Pair, Separation};
use crate::shape::{Bounds, Form, Hull, PlacedShape, Shape};
use crate::world::{Among, Faction, Height, Slot, Stops, Tags, UnitRef, WallFilter, World, work};

/// The walls that stop units and have none of the tags of `through`, and the bodies of `blocked_by`.
#[inline]
pub(super) fn wall_filter(
    world: &World,
    through: Tags,
    blocked_by: Tags,
    height: Height,
) -> WallFilter {
    let mut filter = WallFilter::new(world, Stops::UNITS, through);
    (filter.tags, filter.height) = (blocked_by, height);
    filter
}

/// The tags of the walls that a unit passes. A wall passes all, even while it is an open door.
#[inline]
pub(super) fn passed_walls(unit: UnitRef<'_>) -> Tags {
    let is_wall = unit.wall() != Stops::NONE || unit.faction() == Faction::NONE;
    if is_wall { Tags::ALL } else { unit.through_walls() }
}

/// Whether any wall, living or dead, stops units.
#[inline]
pub(crate) fn has_walls(world: &World) -> bool {
    !WallFilter::new(world, Stops::UNITS, Tags::NONE).is_empty()
}

/// What moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovingBody<'a> {
    pub(super) pose: Pose,
    pub(super) hull: Hull<'a>,
    /// Around the hull.
    pub(super) bounds: Bounds,
    /// `None` if it is round.
    pub(super) shape: Option<&'a Shape>,
    pub(super) filter: WallFilter,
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
            filter: wall_filter(world, passed_walls(unit), unit.blocked_by(), unit.height()),
            slot: Some(slot),
        }
    }

    #[inline]
    pub(super) fn is_blocked_by(&self, world: &World, slot: Slot) -> bool {
        self.slot != Some(slot) && self.filter.admits(world.get(slot))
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
        let unit = world.get(slot);
        let has_mass = unit.mass() > Fx::ZERO && !unit.wall().intersects(Stops::UNITS);
        Self { slot, has_mass, bounds: world.body_bounds(slot) }
    }

    /// Appends the walls, and the units with any of the tags, in an area, unless there are over `most`.
    #[inline]
    pub(super) fn list(
        world: &World,
        tags: Tags,
        area: Bounds,
        most: usize,
        walls: &mut Vec<Self>,
    ) -> bool {
        let (first, mut count) = (walls.len(), 0);
        world.try_each_in(Among { stops: Stops::UNITS, ..Among::tagged(tags) }, area, |slot| {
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
        let MovingBody { hull, bounds: own, mut filter, .. } = self.body;
        let swept = own.moved(start).padded(margin).swept(motion);
        let mut offer = |wall: &Wall, latest: &mut Fx| {
            if swept.overlaps(wall.bounds) && (self.with_mass || !wall.has_mass) {
                visit(wall, latest);
            }
        };
        let mut latest = Fx::ONE;
        if let Some(listed) = self.listed {
            return listed.iter().for_each(|wall| offer(wall, &mut latest));
        }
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
