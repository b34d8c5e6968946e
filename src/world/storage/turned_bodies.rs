//! Walls and the bodies that are not round, turned to their units' facings. Equal ones are stored once, so
//! that all the tiles of a map share a few cache lines.

use alloc::vec::Vec;

use hashbrown::HashTable;

use crate::broad::{Disc, hash};
use crate::math::Fx;
use crate::narrow::AlignedBox;
use crate::shape::{Bounds, Convex};
use crate::world::Slot;

/// All is relative to the unit's position.
#[derive(Clone, Debug)]
pub(in crate::world) struct Turned {
    pub(in crate::world) convex: Convex,
    /// The same, if it is a box along the axes, as tiles are.
    pub(in crate::world) aligned: Option<AlignedBox>,
    /// The rectangle and the circle around it.
    pub(in crate::world) bounds: Bounds,
    pub(in crate::world) circle: Disc,
    /// How many units have it.
    users: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct TurnedBodies {
    bodies: Vec<Turned>,
    /// The indexes of the bodies in use, by their outlines, and of the others.
    used: HashTable<u32>,
    unused: Vec<u32>,
    /// By slot, the index of each unit's body, if it has one here.
    of_slot: Vec<u32>,
}

fn digest(convex: &Convex) -> u64 {
    let hull = convex.hull();
    let parts = hull.points.iter().flat_map(|point| [point.x, point.y]);
    parts.fold(hull.radius.to_bits() as u64, |sum, part| {
        hash(sum.wrapping_add(1) ^ part.to_bits() as u64)
    })
}

impl TurnedBodies {
    #[inline]
    pub(in crate::world) fn get(&self, slot: Slot) -> &Turned {
        &self.bodies[self.of_slot[slot as usize] as usize]
    }

    pub(in crate::world) fn insert(&mut self, slot: Slot, convex: Convex) {
        let is_equal = |&index: &u32| self.bodies[index as usize].convex.hull() == convex.hull();
        let index =
            self.used.find(digest(&convex), is_equal).copied().unwrap_or_else(|| self.add(convex));
        self.bodies[index as usize].users += 1;
        if self.of_slot.len() <= slot as usize {
            self.of_slot.resize(slot as usize + 1, 0);
        }
        self.of_slot[slot as usize] = index;
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot) {
        let index = self.of_slot[slot as usize];
        let body = &mut self.bodies[index as usize];
        body.users -= 1;
        if body.users == 0
            && let Ok(entry) = self.used.find_entry(digest(&body.convex), |&other| other == index)
        {
            entry.remove();
            self.unused.push(index);
        }
    }

    fn add(&mut self, convex: Convex) -> u32 {
        let (key, bounds) = (digest(&convex), convex.hull().bounds());
        let centre = bounds.centre();
        let circle = Disc { centre, radius: convex.hull().reach_from(centre), slack: Fx::ZERO };
        let aligned = AlignedBox::of(convex.hull().points);
        let body = Turned { convex, aligned, bounds, circle, users: 0 };
        let index = self.unused.pop().unwrap_or(self.bodies.len() as u32);
        match self.bodies.get_mut(index as usize) {
            Some(unused) => *unused = body,
            None => {
                self.bodies.push(body);
                self.unused.reserve(self.bodies.len());
            }
        }
        self.used.insert_unique(key, index, |&other| digest(&self.bodies[other as usize].convex));
        index
    }
}
