//! Moves a simulation's units among walls, one at a time.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::limits::MAX_LIFT;
use super::map::map;
use super::planes::Plane;
use super::slide::{Slide, push_meetings};
use super::tile;
use super::walker::Meeting;
use super::walls::{MasslessBlockers, Wall, Walls};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::world::{Slot, Tags, World};

/// With more bodies than this within reach, each straight piece searches along its own way.
const MAX_LISTED: usize = 64;

/// What one thread needs. Nothing in it affects a result.
#[derive(Clone, Debug, Default)]
pub(super) struct Slider {
    slide: Slide,
    listed: Vec<Wall>,
    corners: Vec<Vec2>,
    massless: MasslessBlockers,
    is_surveyed: bool,
}

/// One unit, and the walls within its reach.
pub(super) struct Near<'a> {
    walls: Walls<'a>,
    slide: &'a mut Slide,
    corners: &'a mut Vec<Vec2>,
    is_at_edge: bool,
}

/// Lists the walls that a body can touch while its position keeps within `reach` of a point, unless
/// they are many.
#[inline]
pub(super) fn list(walls: &Walls<'_>, centre: Vec2, reach: Fx, listed: &mut Vec<Wall>) -> bool {
    let reach = reach + MAX_LIFT * 2;
    let area = walls.body.bounds.moved(centre).padded(reach);
    listed.clear();
    walls.try_each_in(area, MAX_LISTED, |wall| {
        listed.extend(walls.is_within(centre, reach, &wall).then_some(wall));
        ControlFlow::Continue(())
    })
}

impl Slider {
    /// Forgets the last tick's world.
    pub(super) fn reset(&mut self) {
        self.is_surveyed = false;
    }

    /// A unit that moves at most so far.
    #[inline(never)]
    pub(super) fn near<'a>(&'a mut self, world: &'a World, slot: Slot, reach: Fx) -> Near<'a> {
        let (Self { slide, listed, corners, massless, is_surveyed }, mut walls) =
            (self, Walls::of(world, slot));
        let start = walls.start();
        let mut is_listed = list(&walls, start, reach, listed);
        if !is_listed && !walls.with_mass && walls.body.filter.tags != Tags::NONE {
            if !core::mem::replace(is_surveyed, true) {
                massless.survey(world);
            }
            walls.massless = Some(massless);
            is_listed = list(&walls, start, reach, listed);
        }
        if is_listed {
            for wall in &mut *listed {
                wall.is_tile = walls.body.shape.is_none() && world.is_tile(wall.slot);
                wall.tangent = match wall.is_tile {
                    true => tile::tangent(wall.bounds, start, walls.body.hull.radius),
                    false => walls.obstacle(wall.slot, start, corners).outer_tangent(),
                };
            }
            walls.listed = Some(listed);
        }
        slide.met.clear();
        let is_at_edge = !map(world).encloses(Bounds::around(start, reach));
        Near { walls, slide, corners, is_at_edge }
    }

    /// Whether any unit, if it stood at a position, would have a gap below `gap` from a wall that counts.
    pub(super) fn is_within(
        &mut self,
        world: &World,
        slot: Slot,
        (position, gap): (Vec2, Fx),
        counts: impl Fn(Slot) -> bool,
    ) -> bool {
        let (walls, mut is_within) = (Walls::of(world, slot), false);
        walls.each_in(walls.body.bounds.moved(position).padded(gap.max(Fx::ZERO)), |wall| {
            is_within |= counts(wall.slot)
                && walls.obstacle(wall.slot, position, &mut self.corners).gap() < gap;
        });
        is_within
    }

    /// Whether any unit could go straight from one point to another without meeting a wall.
    pub(super) fn is_clear(&mut self, world: &World, slot: Slot, [from, to]: [Vec2; 2]) -> bool {
        let mut walls = Walls::of(world, slot);
        walls.body.pose = Pose::new(from, walls.body.pose.facing());
        self.slide.is_clear(&walls, to - from)
    }
}

impl<'a> Near<'a> {
    /// Whether nothing can block it.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.walls.listed.is_some_and(<[Wall]>::is_empty) && !self.is_at_edge
    }

    /// All its walls, if each [has a shield](Wall::has_shield). There are none if it is deep in one,
    /// or among too many.
    #[inline]
    pub(super) fn shielding(&self) -> &'a [Wall] {
        self.walls.listed.filter(|listed| listed.iter().all(Wall::has_shield)).unwrap_or_default()
    }

    /// Gives, in no order and perhaps twice, each wall within `reach` of the unit's body: the normal
    /// from it to the unit, and the signed gap.
    #[inline]
    pub(super) fn planes(&mut self, reach: Fx, mut visit: impl FnMut(Vec2, Fx)) {
        let walls = &self.walls;
        let area = walls.body.bounds.moved(walls.start()).padded(reach);
        let mut measure = |Wall { slot, bounds, tangent, .. }| {
            if bounds.overlaps(area) {
                let Plane { normal, room } = tangent.unwrap_or_else(|| {
                    walls.obstacle(slot, walls.start(), self.corners).tangent(Vec2::ZERO)
                });
                if room <= reach {
                    visit(normal.times(Fx::ONE), room);
                }
            }
        };
        match walls.listed {
            Some(listed) => listed.iter().copied().for_each(measure),
            None => walls.each_in(area, &mut measure),
        }
    }

    /// The motion that is left of a wish that slides.
    #[inline(never)]
    pub(super) fn slide(&mut self, wish: Vec2) -> Vec2 {
        self.slide.slide(&self.walls, wish)
    }

    /// The part of a wish that comes before the first wall.
    pub(super) fn stop(&mut self, wish: Vec2) -> Vec2 {
        self.slide.stop(&self.walls, wish)
    }

    /// A motion that was shortened after its slide, or zero if it now goes deeper into a wall.
    pub(super) fn unless_it_sinks(&mut self, motion: Vec2) -> Vec2 {
        self.slide.unless_it_sinks(&self.walls, motion)
    }

    /// What ended the last [`stop`](Self::stop). Of those met together: the most head-on, and then the nearest.
    pub(super) fn bump(&self, wish: Vec2) -> Option<(Slot, Contact)> {
        let bumps = self.slide.met.iter().map(|met| (met.slot, met.contact(&self.walls)));
        bumps.min_by_key(|&(slot, Contact { normal, .. })| {
            let unit = self.walls.world.get(slot);
            let apart = (unit.position() - self.walls.start()).wide_square();
            (normal.wide_dot(wish), apart, unit.id(), normal.x, normal.y)
        })
    }

    /// Appends what the last motion met.
    pub(super) fn push_meetings(&self, meetings: &mut Vec<Meeting>) {
        push_meetings(&self.walls, &self.slide.met, meetings);
    }
}
