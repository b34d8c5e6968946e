//! Fences: the walls that the straight way to a spot would enter from the open, or from a wall that
//! was put up against them. Only terrain runs on from one wall into the next.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::pieces::Piece;
use crate::math::{Fx, Vec2};
use crate::movement::body::stops_units;
use crate::movement::cast::{Time, enter};
use crate::movement::curve::tangent_points;
use crate::movement::obstacle::Obstacle;
use crate::movement::shove::sort_once;
use crate::movement::walls::Walls;
use crate::world::{Slot, work};

/// 2^-13. Each wall is grown by this, so that a crack between two tiles is not the open.
const CAULK: Fx = Fx::from_bits(1 << 19);
/// 2^-17. A way along the edge of a shadow keeps this far outside it.
const CLEARANCE: Fx = Fx::from_bits(1 << 15);
/// Where more walls than this touch a fence, no way that leads through one of them is sought.
const MAX_TOUCHING: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Fences {
    /// When the way enters and leaves each wall.
    spans: Vec<(Time, Time, Slot)>,
    touching: Vec<Slot>,
}

/// A wall as it is seen from the start of the way.
fn caulked<'a>(walls: &Walls<'a>, wall: Slot, eye: Vec2, more: Fx) -> Obstacle<'a> {
    let bare = Obstacle::of(walls.world, wall, eye);
    walls.world.meter.charge(work::CORNERS * bare.corners.len());
    Obstacle { radius: bare.radius + CAULK + more, ..bare }
}

/// A crowd is no fence.
fn is_solid(walls: &Walls<'_>, wall: Slot) -> bool {
    let unit = walls.world.get(wall);
    unit.mass() == Fx::ZERO || stops_units(unit)
}

fn entry_time(obstacle: Obstacle<'_>, way: Vec2) -> Option<Time> {
    let tangent = obstacle.tangent(way);
    if tangent.room <= Fx::ZERO {
        return Some(Time::START);
    }
    enter(&obstacle, tangent, way, Fx::ZERO, Fx::ZERO).map(|(time, _)| time)
}

impl Fences {
    /// The first fence on a way from a point. `new_walls` is sorted.
    pub(super) fn first(
        &mut self,
        walls: &Walls<'_>,
        new_walls: &[Slot],
        eye: Vec2,
        way: Vec2,
    ) -> Option<Slot> {
        self.spans.clear();
        walls.each_on_path((eye, CAULK + CAULK), way, |wall, _| {
            let obstacle = caulked(walls, wall.slot, eye, Fx::ZERO);
            if is_solid(walls, wall.slot)
                && let Some(entry) = entry_time(obstacle, way)
                && let Some(exit) = entry_time(obstacle.seen_from(way), -way)
            {
                self.spans.push((entry, exit.reversed(), wall.slot));
            }
        });
        self.spans.sort_unstable_by_key(|span| span.0);
        let is_building = |wall| walls.world.get(wall).is_building();
        let layer = |wall| usize::from(new_walls.binary_search(&wall).is_ok());
        // Until when the way runs in old terrain, and in any.
        let mut covered = [Time::START; 2];
        for together in self.spans.chunk_by(|a, b| a.0 == b.0) {
            let latest = |wall| if is_building(wall) { Time::START } else { covered[layer(wall)] };
            let fences = together.iter().filter(|span| span.0 > latest(span.2));
            if let Some(fence) = fences.map(|span| span.2).min_by_key(|&wall| walls.rank(wall)) {
                return Some(fence);
            }
            for &(_, exit, wall) in together.iter().filter(|span| !is_building(span.2)) {
                covered[layer(wall)..].iter_mut().for_each(|until| *until = exit.max(*until));
            }
        }
        None
    }

    /// Gives points, from `eye`, on the rays at which a fence's shadow may end: just past its edges,
    /// and just inside where it meets another wall.
    pub(super) fn shadow_edges(
        &mut self,
        walls: &Walls<'_>,
        eye: Vec2,
        fence: Slot,
        mut give: impl FnMut(Vec2),
    ) {
        let outside = caulked(walls, fence, eye, CLEARANCE);
        for corner in outside.points() {
            tangent_points(corner, outside.radius, |point| {
                let side = |corner: Vec2| point.wide_cross(corner) > 0;
                if outside.points().all(|other| side(other) == side(corner)) {
                    give(point);
                }
            });
        }
        self.touching.clear();
        let area = walls.world.body_bounds(fence).padded(CAULK + CAULK);
        let are_few = walls.try_each_in(area, usize::MAX, |wall| {
            if wall.slot != fence && is_solid(walls, wall.slot) {
                self.touching.push(wall.slot);
                sort_once(&mut self.touching);
            }
            if self.touching.len() > MAX_TOUCHING {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        let inside = caulked(walls, fence, eye, -CLEARANCE);
        for &wall in self.touching.iter().filter(|_| are_few) {
            for other in Piece::of(caulked(walls, wall, eye, -CLEARANCE)) {
                Piece::of(inside).for_each(|piece| piece.crossings(&other, &mut give));
            }
        }
    }
}
