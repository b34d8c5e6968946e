//! The edges of the map: the world's bounds, or else the range of coordinates.

use super::direction::Direction;
use super::planes::Plane;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::World;

#[inline]
pub(super) fn map(world: &World) -> Bounds {
    world.bounds.unwrap_or(Bounds::around(Vec2::ZERO, Fx::LIMIT))
}

/// The nearest point of a rectangle.
#[inline]
pub(super) fn clamped(point: Vec2, bounds: Bounds) -> Vec2 {
    let (min, max) = (bounds.min(), bounds.max());
    Vec2::new(point.x.max(min.x).min(max.x), point.y.max(min.y).min(max.y))
}

/// Where a unit that stands at `start` may go. One that was set down outside gets no farther out.
#[inline]
pub(super) fn map_from(world: &World, start: Vec2) -> Bounds {
    match world.bounds {
        Some(bounds) => bounds.union(Bounds::between(start, start)),
        None => map(world),
    }
}

/// The motion from `start` that ends as near to `start + wish` as the map allows.
#[inline]
pub(crate) fn within_map(world: &World, start: Vec2, wish: Vec2) -> Vec2 {
    clamped(start + wish, map_from(world, start)) - start
}

/// The sides of a rectangle, as seen from a point.
pub(super) fn edges(bounds: Bounds, from: Vec2) -> [Plane; 4] {
    let (before, after) = (from - bounds.min(), bounds.max() - from);
    let rooms = [before.x, before.y, after.x, after.y];
    core::array::from_fn(|side| Plane { normal: Direction::AXES[side], room: rooms[side] })
}
