//! Moves a simulation's units among walls, one at a time.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::body::wall_filter;
use super::limits::MAX_LIFT;
use super::map::map;
use super::slide::{Slide, push_meetings};
use super::walker::Meeting;
use super::walls::{MasslessBlockers, Wall, Walls};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::world::{Height, Slot, Tags, World};

/// With more bodies than this within reach, each straight piece searches along its own way.
const MAX_LISTED: usize = 64;

/// What one thread needs. Nothing in it affects a result.
#[derive(Clone, Debug, Default)]
pub(super) struct Slider {
    slide: Slide,
    near: Near,
    corners: Vec<Vec2>,
}

/// One unit, and the walls within its reach.
#[derive(Clone, Debug, Default)]
struct Near {
    slot: Slot,
    listed: Vec<Wall>,
    is_listed: bool,
    massless: MasslessBlockers,
    is_surveyed: bool,
    is_piled: bool,
}

impl Near {
    #[inline(never)]
    fn walls<'a>(&'a self, world: &'a World) -> Walls<'a> {
        let listed = self.is_listed.then_some(&self.listed[..]);
        let massless = self.is_piled.then_some(&self.massless);
        Walls { listed, massless, ..Walls::of(world, self.slot) }
    }

    /// Keeps those of the listed bodies that block the unit, and tells whether any may.
    #[inline(never)]
    fn sift(&mut self, world: &World, reach: Fx) -> bool {
        let walls = Walls::of(world, self.slot);
        self.is_piled = !self.is_listed && !walls.with_mass && walls.body.filter.tags != Tags::NONE;
        if self.is_piled {
            if !core::mem::replace(&mut self.is_surveyed, true) {
                self.massless.survey(world);
            }
            let walls = Walls { massless: Some(&self.massless), ..walls };
            self.is_listed = list(&walls, walls.start(), reach, &mut self.listed);
        }
        let area = area(&walls, walls.start(), reach);
        self.listed.retain(|wall| wall.bounds.overlaps(area) && walls.counts(wall.slot));
        !self.is_listed || !self.listed.is_empty()
    }
}

/// All that a body can touch while its position keeps within `reach` of a point.
#[inline]
fn area(walls: &Walls<'_>, centre: Vec2, reach: Fx) -> Bounds {
    walls.body.bounds.moved(centre).padded(reach + MAX_LIFT + MAX_LIFT)
}

/// Lists the walls in that area, unless they are many.
#[inline]
pub(super) fn list(walls: &Walls<'_>, centre: Vec2, reach: Fx, listed: &mut Vec<Wall>) -> bool {
    listed.clear();
    walls.try_each_in(area(walls, centre, reach), MAX_LISTED, |wall| {
        listed.push(wall);
        ControlFlow::Continue(())
    })
}

impl Slider {
    /// Forgets the last tick's world.
    pub(super) fn reset(&mut self) {
        self.near.is_surveyed = false;
    }

    /// Picks the unit that the next calls are about, and tells whether anything may block it if it
    /// moves at most so far.
    #[inline]
    pub(super) fn near(&mut self, world: &World, slot: Slot, reach: Fx) -> bool {
        let (near, unit) = (&mut self.near, world.get(slot));
        self.slide.met.clear();
        near.listed.clear();
        (near.slot, near.is_listed, near.is_piled) = (slot, true, false);
        // Most units are in the open, and this search is all that they pay.
        let filter = wall_filter(world, Tags::NONE, unit.blocked_by(), Height::ANY);
        if !filter.is_empty() {
            let area = world.body_bounds(slot).padded(reach + MAX_LIFT * 3);
            world.try_each_in(filter.among(), area, |slot| {
                near.listed.push(Wall { slot, bounds: world.body_bounds(slot) });
                near.is_listed = near.listed.len() <= MAX_LISTED;
                if near.is_listed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        let is_at_edge = !map(world).encloses(Bounds::around(unit.position(), reach));
        !near.listed.is_empty() && near.sift(world, reach) || is_at_edge
    }

    /// Gives, in no order and perhaps twice, each wall within `reach` of the unit's body: the normal
    /// from it to the unit, and the signed gap.
    pub(super) fn planes(
        &mut self,
        world: &World,
        reach: Fx,
        mut visit: impl FnMut(Slot, Vec2, Fx),
    ) {
        let walls = self.near.walls(world);
        let area = walls.body.bounds.moved(walls.start()).padded(reach);
        let mut measure = |Wall { slot, bounds }| {
            if bounds.overlaps(area) {
                let obstacle = walls.obstacle(slot, walls.start(), &mut self.corners);
                let tangent = obstacle.tangent(Vec2::ZERO);
                if tangent.room <= reach {
                    visit(slot, tangent.normal.times(Fx::ONE), tangent.room);
                }
            }
        };
        match walls.listed {
            Some(listed) => listed.iter().copied().for_each(measure),
            None => walls.each_in(area, &mut measure),
        }
    }

    /// The motion that is left of a wish that slides.
    pub(super) fn slide(&mut self, world: &World, wish: Vec2) -> Vec2 {
        self.slide.slide(&self.near.walls(world), wish)
    }

    /// The part of a wish that comes before the first wall.
    pub(super) fn stop(&mut self, world: &World, wish: Vec2) -> Vec2 {
        self.slide.stop(&self.near.walls(world), wish)
    }

    /// A motion that was shortened after its slide, or zero if it now goes deeper into a wall.
    pub(super) fn unless_it_sinks(&mut self, world: &World, motion: Vec2) -> Vec2 {
        self.slide.unless_it_sinks(&self.near.walls(world), motion)
    }

    /// What ended the last [`stop`](Self::stop). Of those met together: the most head-on, and then the nearest.
    pub(super) fn bump(&self, world: &World, wish: Vec2) -> Option<(Slot, Contact)> {
        let walls = self.near.walls(world);
        let bumps = self.slide.met.iter().map(|met| (met.slot, met.contact(&walls)));
        bumps.min_by_key(|&(slot, Contact { normal, .. })| {
            let unit = world.get(slot);
            let apart = (unit.position() - walls.start()).wide_square();
            (normal.wide_dot(wish), apart, unit.id(), normal.x, normal.y)
        })
    }

    /// Appends what the last motion met.
    pub(super) fn push_meetings(&self, world: &World, meetings: &mut Vec<Meeting>) {
        push_meetings(&self.near.walls(world), &self.slide.met, meetings);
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

    /// Whether any unit could make a straight motion of any length without meeting a wall.
    pub(super) fn is_clear(&mut self, world: &World, slot: Slot, motion: Vec2) -> bool {
        self.slide.is_clear(&Walls::of(world, slot), motion)
    }
}
