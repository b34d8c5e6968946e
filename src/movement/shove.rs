//! Walls that move, and the units in their way.

use alloc::vec::Vec;

use super::LEAST_THICKNESS;
use super::body::{is_wall, stops_units};
use super::slide::{Met, Slide, push_meetings};
use super::walker::Meeting;
use super::walls::Walls;
use crate::math::{Fx, Vec2};
use crate::world::{Among, Slot, Tags, World};

/// The buffers for pushing units before walls, and what came of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shove {
    /// The units that a moving wall came near, sorted.
    pub(crate) reached: Vec<Slot>,
    /// Those of them that were left no room.
    pub(crate) crushed: Vec<Slot>,
    moving: Vec<Slot>,
    pushed: Vec<(Slot, Vec2)>,
    slide: Slide,
    /// For each unit that was reached, where its part of `met` ends.
    ends: Vec<(Slot, usize)>,
    met: Vec<Met>,
}

impl Shove {
    pub(crate) fn clear(&mut self) {
        self.reached.clear();
        self.crushed.clear();
        self.ends.clear();
        self.met.clear();
    }

    /// Changes the motions, which are by slot, of the units in a moving wall's way. `stuck` is sorted,
    /// and has the units that are in a wall already.
    pub(crate) fn run(&mut self, world: &World, motions: &mut [Vec2], stuck: &[Slot]) {
        self.clear();
        let fastest = self.find_reached(world, motions);
        self.reached.retain(|slot| stuck.binary_search(slot).is_err());
        for &slot in &self.reached {
            let walls = Walls { motions, fastest, with_mass: false, ..Walls::of(world, slot) };
            match self.slide.give_way(&walls, motions[slot as usize]) {
                Some(motion) => self.pushed.push((slot, motion)),
                None => self.crushed.push(slot),
            }
            self.met.extend(&self.slide.met);
            self.ends.push((slot, self.met.len()));
        }
        self.pushed.drain(..).for_each(|(slot, motion)| motions[slot as usize] = motion);
    }

    /// Also gives at least the length of each wall's motion.
    fn find_reached(&mut self, world: &World, motions: &[Vec2]) -> Fx {
        let is_moving_wall = |&slot: &Slot| {
            let unit = world.get(slot);
            stops_units(unit) && motions[slot as usize] != Vec2::ZERO && unit.is_alive()
        };
        self.moving.clear();
        self.moving.extend(world.slots().filter(is_moving_wall));
        if self.moving.is_empty() {
            return Fx::ZERO;
        }
        let strides = motions.iter().map(|motion| motion.x.abs().max(motion.y.abs()));
        let longest = strides.max().unwrap_or_default();
        let way = |slot: Slot| world.body_bounds(slot).swept(motions[slot as usize]);
        for &wall in &self.moving {
            let area = way(wall).padded(LEAST_THICKNESS + LEAST_THICKNESS);
            world.each_in(Among::tagged(Tags::NONE), area.padded(longest), |slot| {
                let unit = world.get(slot);
                if unit.is_alive() && !is_wall(unit) && way(slot).overlaps(area) {
                    self.reached.push(slot);
                }
            });
            // So that many walls in one place take no more memory than one.
            if self.reached.len() > 2 * world.len() {
                sort_once(&mut self.reached);
            }
        }
        sort_once(&mut self.reached);
        let lengths = self.moving.iter().map(|&wall| motions[wall as usize].length_bound());
        lengths.max().unwrap_or_default()
    }

    /// Appends the walls that a unit met as it was pushed or crushed, but for those that are listed.
    pub(crate) fn push_meetings(&self, world: &World, slot: Slot, meetings: &mut Vec<Meeting>) {
        let Ok(at) = self.ends.binary_search_by_key(&slot, |end| end.0) else { return };
        let first = at.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let mut new = Vec::new();
        push_meetings(&Walls::of(world, slot), &self.met[first..self.ends[at].1], &mut new);
        new.retain(|new| meetings.iter().all(|old| old.unit() != new.unit()));
        meetings.append(&mut new);
    }
}

pub(crate) fn sort_once<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
