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
/// 2^-22. Walls that close to just a body's width are off by less, if their speeds are typed decimals.
const SQUEEZE: Fx = Fx::from_bits(1 << 10);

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

    /// The plane that keeps rounding from taking a motion any deeper.
    #[inline]
    fn firm(&self, motion: Vec2) -> Plane {
        let level = self.eased(Fx::ZERO);
        let sinks = self.plane.room < -ROUNDING && !level.holds(motion);
        if sinks { self.with_room(-Fx::ULP) } else { level }
    }

    /// The plane that lifts a motion to true contact, unless the body is deep in the wall.
    #[inline]
    fn lifted(&self, motion: Vec2) -> Plane {
        let is_shallow = (-MAX_DEPTH..-ROUNDING).contains(&self.plane.room);
        if is_shallow { self.with_room(self.plane.room) } else { self.firm(motion) }
    }
}

/// A motion that some limits allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) motion: Vec2,
    /// Whether it takes two planes to hold it there.
    pub(super) is_cornered: bool,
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

    /// The nearest motion to the wish. `None` if walls that move leave it none.
    #[inline]
    pub(super) fn solve(&mut self, walls: &Walls<'_>, wish: Vec2) -> Option<End> {
        if self.limits.len() > MAX_PLANES {
            return None;
        }
        let mut eased = |give| self.within(walls, wish, |limit| limit.eased(give));
        let Some(level) = eased(Fx::ZERO) else { return eased(SQUEEZE).or_else(|| eased(GRAZE)) };
        let motion = level.motion;
        let sinks = |it: &Limit| it.plane.room < -ROUNDING && !it.lifted(motion).holds(motion);
        if !self.limits.iter().any(sinks) {
            return Some(level);
        }
        let is_near = |end: &End| {
            (end.motion.x - motion.x).abs().max((end.motion.y - motion.y).abs()) <= MAX_LIFT
        };
        // A lift must not cost more than the slide gains, or the two could take turns for ever.
        let gains = |end: &End| {
            (end.motion - wish).wide_square() < wish.wide_square() || !walls.motions.is_empty()
        };
        let lifted = self.within(walls, wish, |it| it.lifted(motion)).filter(is_near).filter(gains);
        lifted
            .or_else(|| self.within(walls, wish, |it| it.firm(motion)).filter(is_near))
            .or(Some(level))
    }

    #[inline]
    fn within(
        &mut self,
        walls: &Walls<'_>,
        wish: Vec2,
        plane: impl Fn(&Limit) -> Plane,
    ) -> Option<End> {
        let (world, start) = (walls.world, walls.start());
        world.meter.charge(work::CORNERS * self.limits.len().pow(2));
        self.planes.clear();
        self.planes.extend(self.limits.iter().map(plane));
        let end = |(motion, is_cornered)| End { motion, is_cornered };
        let found = nearest(wish, &self.planes).map(end)?;
        if within_map(world, start, found.motion) == found.motion {
            return Some(found);
        }
        self.planes.extend(edges(map_from(world, start), start));
        nearest(wish, &self.planes).map(end)
    }
}
