//! Which units take part in this tick, and what all islands read of it.

use alloc::vec::Vec;
use core::ops::Range;

use super::member::{NONE, is_in_crowd, radius_around};
use super::walk::Walker;
use crate::math::Vec2;
use crate::movement::Gait;
use crate::movement::body::{has_walls, is_wall};
use crate::prefetch::prefetch_at;
use crate::world::{Slot, Tags, UnitRef, World};

/// A job takes islands until it has so many members.
pub(super) const FEWEST: usize = 384;
/// About so many members tell the size of the cells.
const SAMPLES: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// The slots of those that can meet others, and the least of their radii.
    pub(super) listed: Vec<Slot>,
    pub(super) least_radius: i64,
    /// The slots of those that meet only walls.
    pub(super) loners: Vec<Slot>,
    /// By slot, the index of its gait and of its walker. Empty if there are no gaits.
    pub(super) memories: Vec<[u32; 2]>,
    /// Those of the listed that do not sleep, by island.
    pub(super) awake: Vec<Slot>,
    pub(super) jobs: Vec<Job>,
}

/// Some islands or loners that are solved together, as their parts of two lists.
#[derive(Clone, Debug, Default)]
pub(super) struct Job {
    pub(super) members: Range<usize>,
    pub(super) loners: Range<usize>,
    /// Whether none has a wish, so that they may fall asleep.
    pub(super) is_still: bool,
}

impl Job {
    pub(super) fn of_loners(count: usize) -> impl Iterator<Item = Self> {
        let parts = (0..count).step_by(FEWEST).map(move |first| first..count.min(first + FEWEST));
        parts.map(|loners| Self { loners, ..Self::default() })
    }

    pub(super) fn len(&self) -> usize {
        self.members.len() + self.loners.len()
    }
}

/// A tick's motion, before any unit has met another.
pub(super) struct Wishes<'a> {
    pub(super) world: &'a World,
    /// By slot, the wishes.
    pub(super) motions: &'a [Vec2],
    pub(super) knocked: &'a [Slot],
    pub(super) gaits: &'a [Gait],
    pub(super) walkers: &'a [Walker],
    pub(super) memories: &'a [[u32; 2]],
    pub(super) traffic: Traffic,
    /// How often a unit that is settling may turn back, if any has done so that often.
    pub(super) patience: Option<u32>,
    /// How many can meet others.
    pub(super) members: usize,
    /// At most the radius of each of them.
    pub(super) least_radius: i64,
}

impl Wishes<'_> {
    #[inline(always)]
    pub(super) fn memory(&self, slot: Slot) -> [u32; 2] {
        self.memories.get(slot as usize).copied().unwrap_or([NONE; 2])
    }

    /// Prefetches what a member is made of.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        self.world.store.units.prefetch(slot);
        prefetch_at(self.motions, slot as usize);
        prefetch_at(self.memories, slot as usize);
    }

    /// At least a member's [extent](super::member::Member::extent), unless it is widened; and its speed.
    #[inline(always)]
    pub(super) fn extent(&self, slot: Slot) -> (i64, i64) {
        let radius = radius_around(self.world, slot);
        let speed = self.motions[slot as usize].length_bound().to_bits();
        let is_walker = !self.walkers.is_empty() && self.memory(slot)[1] != NONE;
        let least = if is_walker { 2 * radius } else { (radius >> 2) + (radius >> 4) + 2 };
        (radius + least.max(speed + (speed >> 3) + 3), speed)
    }

    /// The logarithm of a width, in ULP, that is over twice the extent of most of some members.
    pub(super) fn cell_bits(&self, slots: &[Slot]) -> u32 {
        let mut sizes = [0; 64];
        for &slot in slots.iter().step_by((slots.len() / SAMPLES) | 1) {
            sizes[self.extent(slot).0.ilog2() as usize] += 1;
        }
        let (all, mut smaller) = (sizes.iter().sum::<usize>(), 0);
        let usual = sizes.iter().position(|&of_size| {
            smaller += of_size;
            4 * smaller >= 3 * all
        });
        usual.unwrap_or(0) as u32 + 2
    }
}

/// The tags that units which can move have, and those that block them.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    tags: Tags,
    blocked_by: Tags,
}

impl Traffic {
    #[inline]
    pub(super) fn is_any(self) -> bool {
        self.blocked_by != Tags::NONE
    }

    #[inline]
    pub(super) fn involves(self, unit: UnitRef<'_>) -> bool {
        self.is_any()
            && (unit.tags().intersects(self.blocked_by) || unit.blocked_by().intersects(self.tags))
            && !is_wall(unit)
    }
}

impl Roster {
    /// Lists those that can meet others, and the loners that a wall may stop.
    #[inline(never)]
    pub(super) fn list(&mut self, world: &World, motions: &[Vec2], are_walkers: bool) -> Traffic {
        let (Self { listed, loners, memories, .. }, mut traffic) = (&mut *self, Traffic::default());
        let mut least_radius = i64::MAX;
        let mut add = |listed: &mut Vec<Slot>, slot: Slot| {
            listed.push(slot);
            least_radius = least_radius.min(radius_around(world, slot));
        };
        listed.clear();
        loners.clear();
        let (are_walls, are_movers) = (has_walls(world), world.movers().next().is_some());
        if !are_walls && !are_movers && !are_walkers {
            return traffic;
        }
        let walks = |slot: Slot| memories.get(slot as usize).is_some_and(|it| it[1] != NONE);
        for slot in world.slots() {
            let unit = world.get(slot);
            if is_in_crowd(unit) {
                add(listed, slot);
            } else if motions[slot as usize] != Vec2::ZERO || walks(slot) {
                loners.push(slot);
            } else {
                continue;
            }
            if unit.blocked_by() != Tags::NONE && !is_wall(unit) {
                traffic.blocked_by |= unit.blocked_by();
            }
        }
        if traffic.is_any() {
            let units = listed.iter().chain(&*loners).map(|&slot| world.get(slot));
            units.filter(|&unit| !is_wall(unit)).for_each(|unit| traffic.tags |= unit.tags());
        }
        loners.retain(|&slot| {
            let unit = world.get(slot);
            if traffic.involves(unit) && motions[slot as usize] != Vec2::ZERO {
                add(listed, slot);
                return false;
            }
            are_walls || unit.blocked_by() != Tags::NONE || walks(slot)
        });
        self.least_radius = least_radius;
        traffic
    }
}
