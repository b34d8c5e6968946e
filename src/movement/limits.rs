//! The planes that a slide has met, and the nearest motion to its wish that they allow.

use alloc::vec::Vec;

use super::map::{edges, map_from, within_map};
use super::planes::{Plane, nearest};
use super::walls::Walls;
use super::{GRAZE, LEAST_THICKNESS, MAX_DEPTH, ROUNDING};
use crate::math::{Fx, Vec2};
use crate::world::work;

/// More planes than this hold a body still, which bounds the work.
const MAX_PLANES: usize = 256;
/// 2^-10. The most that a motion changes, on each axis, to end in true contact.
pub(super) const MAX_LIFT: Fx = Fx::from_bits(2 * LEAST_THICKNESS.to_bits());

#[derive(Clone, Copy, Debug)]
struct Limit {
    /// With the body's true height for its room.
    plane: Plane,
    /// How far the wall moves along the normal.
    advance: Fx,
}

impl Limit {
    #[inline]
    fn is_deep(&self) -> bool {
        self.plane.room < -MAX_DEPTH
    }

    #[inline]
    fn with_room(&self, room: Fx) -> Plane {
        Plane { room: room - self.advance, ..self.plane }
    }

    /// It keeps the body at its depth, or lets it sink to `give`.
    #[inline]
    fn eased(&self, give: Fx) -> Plane {
        self.with_room(self.plane.eased(give).room)
    }

    /// The plane that would lift a motion to true contact. Of a wall that the body is deep in, it
    /// only makes up for rounding.
    #[inline]
    fn lifted(&self, motion: Vec2) -> Plane {
        let level = self.eased(Fx::ZERO);
        match self.is_deep() {
            true if !level.holds(motion) => self.with_room(-Fx::ULP),
            false if self.plane.room < -ROUNDING => self.with_room(self.plane.room),
            _ => level,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Limits {
    limits: Vec<Limit>,
    planes: Vec<Plane>,
}

impl Limits {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.limits.clear();
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.limits.len()
    }

    /// Adds the plane of a wall with some motion. Of parallel ones, the nearest will do.
    #[inline]
    pub(super) fn add(&mut self, plane: Plane, motion: Vec2) {
        let new = Limit { plane, advance: plane.normal.along(motion) };
        let kind = |limit: &Limit| (limit.plane.normal, limit.advance, limit.is_deep());
        match self.limits.iter().position(|old| kind(old) == kind(&new)) {
            Some(at) => self.limits[at].plane.room = self.limits[at].plane.room.min(plane.room),
            None if self.limits.len() <= MAX_PLANES => self.limits.push(new),
            None => {}
        }
    }

    /// The nearest motion to the wish, and whether it takes two planes to hold it there. `None` if
    /// walls that move leave it none.
    #[inline]
    pub(super) fn solve(&mut self, walls: &Walls<'_>, wish: Vec2) -> Option<(Vec2, bool)> {
        if self.limits.len() > MAX_PLANES {
            return None;
        }
        let Some(level @ (motion, _)) = self.within(walls, wish, |limit| limit.eased(Fx::ZERO))
        else {
            return self.within(walls, wish, |limit| limit.eased(GRAZE));
        };
        let sinks =
            |limit: &Limit| limit.plane.room < -ROUNDING && !limit.lifted(motion).holds(motion);
        if !self.limits.iter().any(sinks) {
            return Some(level);
        }
        let is_near = |(other, _): &(Vec2, bool)| {
            (other.x - motion.x).abs().max((other.y - motion.y).abs()) <= MAX_LIFT
        };
        self.within(walls, wish, |limit| limit.lifted(motion)).filter(is_near).or(Some(level))
    }

    #[inline]
    fn within(
        &mut self,
        walls: &Walls<'_>,
        wish: Vec2,
        plane: impl Fn(&Limit) -> Plane,
    ) -> Option<(Vec2, bool)> {
        let (world, start) = (walls.world, walls.start());
        world.meter.charge(work::CORNERS * self.limits.len().pow(2));
        self.planes.clear();
        self.planes.extend(self.limits.iter().map(plane));
        let found = nearest(wish, &self.planes)?;
        if within_map(world, start, found.0) == found.0 {
            return Some(found);
        }
        self.planes.extend(edges(map_from(world, start), start));
        nearest(wish, &self.planes)
    }
}
