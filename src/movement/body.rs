//! A body that moves, and how it sees one wall.

use alloc::vec::Vec;

use super::LEAST_THICKNESS;
use super::obstacle::{Obstacle, push_difference};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Pair, Separation};
use crate::shape::{Bounds, Form, Hull, PlacedShape, Shape};
use crate::world::{Faction, Height, Slot, Stops, Tags, UnitRef, WallFilter, World, work};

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

/// Whether a unit is a wall of any kind, or an open door. Nothing pushes such a unit.
#[inline]
pub(super) fn is_wall(unit: UnitRef<'_>) -> bool {
    unit.wall() != Stops::NONE || unit.faction() == Faction::NONE
}

#[inline]
pub(crate) fn stops_units(unit: UnitRef<'_>) -> bool {
    unit.wall().intersects(Stops::UNITS)
}

/// Whether any wall, living or dead, stops units.
#[inline]
pub(crate) fn has_walls(world: &World) -> bool {
    !WallFilter::new(world, Stops::UNITS, Tags::NONE).is_empty()
}

/// Of up to 16 points, rounded towards zero.
pub(super) fn mean(points: &[Vec2]) -> Vec2 {
    let (sum, count) = (points.iter().fold(Vec2::ZERO, |sum, &it| sum + it), points.len() as i64);
    Vec2::from_bits(sum.x.to_bits() / count, sum.y.to_bits() / count)
}

fn gap_to(hull: Hull<'_>, point: Vec2) -> Fx {
    Obstacle { corners: hull.points, at: -point, radius: hull.radius }.gap()
}

fn heart(hull: Hull<'_>) -> Vec2 {
    if gap_to(hull, Vec2::ZERO) <= Fx::ZERO { Vec2::ZERO } else { mean(hull.points) }
}

#[inline(never)]
fn lacking_thickness(hull: Hull<'_>) -> Fx {
    (LEAST_THICKNESS + gap_to(hull, heart(hull))).max(Fx::ZERO)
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
    #[inline(always)]
    pub(super) fn of(world: &'a World, slot: Slot) -> Self {
        let unit = world.get(slot);
        let through = if unit.wall() == Stops::NONE { unit.through_walls() } else { Tags::ALL };
        Self::passing(world, slot, through)
    }

    /// A unit that passes the walls with these tags.
    #[inline(always)]
    pub(super) fn passing(world: &'a World, slot: Slot, through: Tags) -> Self {
        let (unit, hull) = (world.get(slot), world.hull(slot));
        Self {
            pose: unit.pose(),
            hull,
            bounds: hull.bounds(),
            shape: unit.shape(),
            filter: wall_filter(world, through, unit.blocked_by(), unit.height()),
            slot: Some(slot),
        }
    }

    /// The same, grown until it is `LEAST_THICKNESS` thick all round its [heart](Self::heart).
    #[inline(always)]
    pub(super) fn thickened(mut self) -> Self {
        if self.hull.radius < LEAST_THICKNESS || self.shape.is_some() {
            let padding = lacking_thickness(self.hull);
            self.hull.radius += padding;
            self.bounds = self.bounds.padded(padding);
        }
        self
    }

    /// The point of it, from its position, that never gets into a wall: the position itself, or the
    /// mean of its corners if the position lies outside it.
    pub(super) fn heart(&self) -> Vec2 {
        heart(self.hull)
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
        let pair = if world.rules.keeps_units_out() { pair.under(world.rules) } else { pair };
        pair.separation(Vec2::ZERO).expect("a body is never empty")
    }

    /// The point of a wall that is nearest to it, if it stands at `position`.
    pub(super) fn nearest_point(&self, world: &World, wall: Slot, position: Vec2) -> Vec2 {
        if *self.hull.points == [Vec2::ZERO]
            && let Some(foot) = Obstacle::of(world, wall, position).foot()
        {
            return position + foot;
        }
        self.separation(position, world, wall).point
    }

    /// A wall as it sees that from `position`. `corners` may be used to hold it.
    #[inline]
    pub(super) fn obstacle<'b>(
        &self,
        world: &'b World,
        wall: Slot,
        position: Vec2,
        corners: &'b mut Vec<Vec2>,
    ) -> Obstacle<'b> {
        let (bare, own) = (Obstacle::of(world, wall, position), self.hull);
        let grown = Obstacle { radius: bare.radius + own.radius, ..bare };
        world.meter.charge(work::CORNERS * (bare.corners.len() + own.points.len()));
        if let [centre] = *own.points {
            return grown.seen_from(centre);
        }
        corners.clear();
        push_difference(bare.corners, own.points, corners);
        Obstacle { corners, ..grown }
    }
}
