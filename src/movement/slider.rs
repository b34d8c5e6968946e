//! Moves a simulation's units among walls, one at a time.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::limits::MAX_LIFT;
use super::map::within_map;
use super::slide::{Slide, push_meetings};
use super::walker::Meeting;
use super::walls::{MasslessBlockers, Wall, Walls};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::world::{Slot, Tags, World};

/// With more bodies than this within reach, each straight piece searches along its own way.
const MAX_LISTED: usize = 64;

/// What one thread needs. Nothing in it affects a result.
///
/// Where a call takes `skipped`, that says by slot which bodies of a unit's `blocked_by` do not count.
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
    #[inline]
    fn walls<'a>(&'a self, world: &'a World, skipped: &'a [bool]) -> Walls<'a> {
        let listed = self.is_listed.then_some(&self.listed[..]);
        let massless = self.is_piled.then_some(&self.massless);
        Walls { skipped, listed, massless, ..Walls::of(world, self.slot) }
    }
}

/// Lists the walls that a body can reach while its position keeps to an area, unless they are many.
#[inline]
pub(super) fn list(walls: &Walls<'_>, centre: Vec2, reach: Fx, listed: &mut Vec<Wall>) -> bool {
    listed.clear();
    let area = walls.body.bounds.moved(centre).padded(reach + MAX_LIFT + MAX_LIFT);
    walls.try_each_in(area, MAX_LISTED, |wall| {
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
    pub(super) fn near(&mut self, world: &World, slot: Slot, reach: Fx, skipped: &[bool]) -> bool {
        self.slide.met.clear();
        let near = &mut self.near;
        near.slot = slot;
        let walls = Walls { skipped, ..Walls::of(world, near.slot) };
        let start = walls.start();
        near.is_listed = list(&walls, start, reach, &mut near.listed);
        near.is_piled = !near.is_listed && !walls.with_mass && walls.body.filter.tags != Tags::NONE;
        if near.is_piled {
            if !core::mem::replace(&mut near.is_surveyed, true) {
                near.massless.survey(world);
            }
            let walls = Walls { massless: Some(&near.massless), ..walls };
            near.is_listed = list(&walls, start, reach, &mut near.listed);
        }
        let square = Bounds::around(Vec2::ZERO, reach);
        let is_at_edge = |corner| within_map(world, start, corner) != corner;
        !near.is_listed
            || !near.listed.is_empty()
            || is_at_edge(square.min()) | is_at_edge(square.max())
    }

    /// Gives, in no order and perhaps twice, each wall within `reach` of the unit's body: the normal
    /// from it to the unit, and the signed gap.
    pub(super) fn planes(
        &mut self,
        world: &World,
        reach: Fx,
        skipped: &[bool],
        mut visit: impl FnMut(Slot, Vec2, Fx),
    ) {
        let walls = self.near.walls(world, skipped);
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
    pub(super) fn slide(&mut self, world: &World, wish: Vec2, skipped: &[bool]) -> Vec2 {
        self.slide.slide(&self.near.walls(world, skipped), wish)
    }

    /// The part of a wish that comes before the first wall.
    pub(super) fn stop(&mut self, world: &World, wish: Vec2, skipped: &[bool]) -> Vec2 {
        self.slide.stop(&self.near.walls(world, skipped), wish)
    }

    /// What ended the last [`stop`](Self::stop). Of those met together: the most head-on, and then the nearest.
    pub(super) fn bump(&self, world: &World, wish: Vec2) -> Option<(Slot, Contact)> {
        let walls = self.near.walls(world, &[]);
        let bumps = self.slide.met.iter().map(|met| (met.slot, met.contact(&walls)));
        bumps.min_by_key(|&(slot, Contact { normal, .. })| {
            let unit = world.get(slot);
            let apart = (unit.position() - walls.start()).wide_square();
            (normal.wide_dot(wish), apart, unit.id(), normal.x, normal.y)
        })
    }

    /// Appends what the last motion met.
    pub(super) fn push_meetings(&self, world: &World, meetings: &mut Vec<Meeting>) {
        push_meetings(&self.near.walls(world, &[]), &self.slide.met, meetings);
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
    pub(super) fn is_clear(
        &mut self,
        world: &World,
        slot: Slot,
        motion: Vec2,
        skipped: &[bool],
    ) -> bool {
        self.slide.is_clear(&Walls { skipped, ..Walls::of(world, slot) }, motion)
    }
}
