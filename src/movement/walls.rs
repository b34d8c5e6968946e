//! Finding the bodies that block one moving body.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::body::{MovingBody, stops_units};
use super::obstacle::Obstacle;
use super::planes::Plane;
use super::{GRAZE, MAX_DEPTH, ROUNDING};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{Slot, Tags, WallFilter, World};

/// A body that blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub(super) slot: Slot,
    pub(super) bounds: Bounds,
    /// Its [outer tangent](Obstacle::outer_tangent), if that has been worked out ahead.
    pub(super) tangent: Option<Plane>,
    /// Whether it fills its bounds, and the body is round. It is found with the tangent.
    pub(super) is_tile: bool,
}

impl Wall {
    /// Whether a motion that keeps within its tangent, as most do, cannot meet it.
    #[inline]
    pub(super) fn has_shield(&self) -> bool {
        self.tangent.is_some_and(|tangent| tangent.room >= -MAX_DEPTH)
    }

    /// True only if a trace with this give has no hit on it.
    #[inline]
    pub(super) fn is_missed_by(&self, motion: Vec2, give: Fx) -> bool {
        self.has_shield() && self.tangent.is_some_and(|tangent| tangent.eased(give).holds(motion))
    }
}

/// Spares a unit with a mass from reading a pile of others that have the tags of its `blocked_by`.
#[derive(Clone, Debug, Default)]
pub(super) struct MasslessBlockers {
    /// Those of the units with a mass, which the world's index is not asked for.
    tags: Tags,
    /// The units without a mass that have one of them.
    slots: Vec<Slot>,
}

impl MasslessBlockers {
    pub(super) fn survey(&mut self, world: &World) {
        let massive = world.stored().filter(|unit| unit.mass() > Fx::ZERO);
        self.tags = massive.fold(Tags::NONE, |tags, unit| tags | unit.tags());
        let is_one = |&slot: &Slot| {
            let unit = world.get(slot);
            (unit.mass() == Fx::ZERO || stops_units(unit)) && unit.tags().intersects(self.tags)
        };
        self.slots.clear();
        self.slots.extend(world.slots().filter(is_one));
    }
}

/// The bodies that block one moving body: walls, and those of its `blocked_by`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walls<'a> {
    pub(super) world: &'a World,
    pub(super) body: MovingBody<'a>,
    /// Whether bodies with a mass count, if they are no walls.
    pub(super) with_mass: bool,
    /// By slot, unless all are taken to stand still. What moves then counts only if it is a wall.
    pub(super) motions: &'a [Vec2],
    /// At least the length of each wall's motion.
    pub(super) fastest: Fx,
    /// All that it can reach, which spares searching the index.
    pub(super) listed: Option<&'a [Wall]>,
    pub(super) massless: Option<&'a MasslessBlockers>,
}

impl<'a> Walls<'a> {
    #[inline(always)]
    pub(super) fn new(world: &'a World, body: MovingBody<'a>) -> Self {
        Self {
            world,
            body: body.thickened(),
            with_mass: true,
            motions: &[],
            fastest: Fx::ZERO,
            listed: None,
            massless: None,
        }
    }

    /// Those of a unit. What happens between two units with a mass is the crowd's business.
    #[inline(always)]
    pub(super) fn of(world: &'a World, slot: Slot) -> Self {
        let with_mass = world.get(slot).mass() == Fx::ZERO;
        Self { with_mass, ..Self::new(world, MovingBody::of(world, slot)) }
    }

    #[inline]
    pub(super) fn start(&self) -> Vec2 {
        self.body.pose.position()
    }

    #[inline]
    pub(super) fn motion_of(&self, wall: Slot) -> Vec2 {
        self.motions.get(wall as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn counts(&self, slot: Slot) -> bool {
        let unit = self.world.get(slot);
        let is_left_out =
            || !self.with_mass && unit.mass() > Fx::ZERO || self.motion_of(slot) != Vec2::ZERO;
        self.body.is_blocked_by(self.world, slot) && (stops_units(unit) || !is_left_out())
    }

    #[inline]
    fn wall(&self, slot: Slot) -> Option<Wall> {
        self.counts(slot).then(|| Wall {
            slot,
            bounds: self.world.body_bounds(slot),
            tangent: None,
            is_tile: false,
        })
    }

    /// False only if the body, at a position, is more than `gap` from a wall.
    #[inline]
    pub(super) fn is_within(&self, position: Vec2, gap: Fx, wall: &Wall) -> bool {
        let core = self.body.bounds.moved(position).padded(-self.body.hull.radius);
        let (before, after) = (wall.bounds.min() - core.max(), core.min() - wall.bounds.max());
        let apart = |before: Fx, after: Fx| before.max(after).max(Fx::ZERO);
        let apart = Vec2::new(apart(before.x, after.x), apart(before.y, after.y));
        apart.wide_square() <= (self.body.hull.radius + gap).wide_square()
    }

    /// The bodies that the index is not asked for, and a filter for those that it is.
    #[inline]
    fn sources(&self) -> (&[Slot], WallFilter) {
        let mut filter = self.body.filter;
        let Some(massless) = self.massless else { return (&[], filter) };
        filter.tags = filter.tags.without(massless.tags);
        (&massless.slots, filter)
    }

    /// Gives, perhaps twice, each whose bounds overlap an area, until `visit` breaks or more than
    /// `most` bodies have been looked at. Tells whether it gave all.
    #[inline]
    pub(super) fn try_each_in(
        &self,
        area: Bounds,
        mut most: usize,
        mut visit: impl FnMut(Wall) -> ControlFlow<()>,
    ) -> bool {
        let ((known, filter), mut goes_on) = (self.sources(), true);
        let mut offer = |slot: Slot| {
            let wall = self.wall(slot).filter(|wall| wall.bounds.overlaps(area));
            wall.is_none_or(|wall| visit(wall).is_continue())
        };
        if !known.iter().all(|&slot| offer(slot)) {
            return false;
        }
        if !filter.is_empty() {
            self.world.try_each_in(filter.among(), area, |slot| {
                goes_on = most > 0 && offer(slot);
                most = most.saturating_sub(1);
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        goes_on
    }

    /// Gives, perhaps twice, each whose bounds overlap an area.
    #[inline]
    pub(super) fn each_in(&self, area: Bounds, mut visit: impl FnMut(Wall)) {
        self.try_each_in(area, usize::MAX, |wall| {
            visit(wall);
            ControlFlow::Continue(())
        });
    }

    /// Proposes, perhaps twice, each that the body may touch as it moves. `visit` may lower the
    /// latest time that is wanted.
    #[inline]
    pub(super) fn each_along(&self, motion: Vec2, mut visit: impl FnMut(&Wall, &mut Fx)) {
        if let Some(listed) = self.listed {
            // A body that slides meets a wall at once, and then the others need no test.
            let mut latest = Fx::ONE;
            for is_first in [true, false] {
                let comes_first = |wall: &Wall| {
                    wall.tangent.is_some() || self.is_within(self.start(), ROUNDING, wall)
                };
                for wall in listed.iter().filter(|wall| comes_first(wall) == is_first) {
                    visit(wall, &mut latest);
                }
                if latest <= Fx::ZERO {
                    break;
                }
            }
            return;
        }
        let centre = self.body.bounds.centre();
        let radius = self.body.hull.reach_from(centre) + self.fastest + GRAZE;
        let disc = (self.start() + centre, radius);
        self.each_on_path(disc, motion, |wall, latest| visit(&wall, latest));
    }

    /// The same, for any disc.
    pub(super) fn each_on_path(
        &self,
        (centre, radius): (Vec2, Fx),
        motion: Vec2,
        mut visit: impl FnMut(Wall, &mut Fx),
    ) {
        let (known, filter) = self.sources();
        let mut propose = |slot: Slot, latest: &mut Fx| {
            self.wall(slot).into_iter().for_each(|wall| visit(wall, latest));
        };
        known.iter().for_each(|&slot| propose(slot, &mut { Fx::ONE }));
        if !filter.is_empty() {
            self.world.each_along(filter.among(), centre, radius, motion, propose);
        }
    }

    /// A wall as the body sees it from `position`. `corners` may be used to hold it.
    #[inline]
    pub(super) fn obstacle<'b>(
        &'b self,
        wall: Slot,
        position: Vec2,
        corners: &'b mut Vec<Vec2>,
    ) -> Obstacle<'b> {
        self.body.obstacle(self.world, wall, position, corners)
    }

    /// What puts walls in order where nothing else does. Ids come last, so they hardly ever count.
    pub(super) fn rank(&self, wall: Slot) -> ([Fx; 4], UnitId) {
        let bounds = self.world.body_bounds(wall);
        let (min, max) = (bounds.min(), bounds.max());
        ([min.x, min.y, max.x, max.y], self.world.get(wall).id())
    }
}
