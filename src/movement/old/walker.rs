//! A walker's slides, knockbacks and searches for room.

use alloc::vec::Vec;

use super::room::PLACED_GAP;
use super::slide::{Met, Slider};
use super::walls::Walls;
use crate::math::{Fx, Vec2};
use crate::movement::body::MovingBody;
use crate::movement::walker::Meeting;
use crate::world::World;

/// Appends the walls of a slide, once each: in the order met, and by id among those met together.
pub(in crate::movement) fn push_meetings(
    walls: &Walls<'_>,
    met: &[Met],
    meetings: &mut Vec<Meeting>,
) {
    let first = meetings.len();
    for together in met.chunk_by(Met::is_with) {
        let unit = |met: &Met| walls.world.get(met.slot).id();
        Meeting::append(
            meetings,
            first,
            together.iter().map(|met| (unit(met), met.contact(walls))),
        );
    }
}

impl Slider {
    /// The motion of a slide or a knockback.
    pub(in crate::movement) fn walk(
        &mut self,
        world: &World,
        body: MovingBody<'_>,
        (wish, slides): (Vec2, bool),
        meetings: &mut Vec<Meeting>,
    ) -> Vec2 {
        let walls = Walls::new(world, body);
        let motion = if slides { self.slide(&walls, wish) } else { self.stop(&walls, wish) };
        push_meetings(&walls, &self.met, meetings);
        motion
    }

    pub(in crate::movement) fn find_room(
        &mut self,
        world: &World,
        body: MovingBody<'_>,
        position: Vec2,
        range: Fx,
    ) -> Option<Vec2> {
        let (walls, from) = (Walls::new(world, body), body.pose.position());
        Some(position + self.room.find(&walls, position, range, PLACED_GAP, from)?.offset)
    }
}
