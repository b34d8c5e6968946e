//! Passing over the islands that are at rest.
//!
//! Members that stand, and that no neighbour squeezes, stay as they are. That is remembered with the
//! circles that it was true of, so it stays true whatever happens to the world.

use alloc::vec::Vec;

use super::islands::Islands;
use super::member::radius_around;
use super::roster::{FEWEST, Job, Wishes};
use crate::math::{Fx, Vec2};
use crate::world::{Height, Slot, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Circle {
    position: Vec2,
    radius: Fx,
    height: Height,
    /// No two with the same squeeze each other. None has 0.
    stamp: u64,
}

impl Circle {
    #[inline(always)]
    fn of(world: &World, slot: Slot, stamp: u64) -> Self {
        let (unit, radius) = (world.get(slot), Fx::from_bits(radius_around(world, slot)));
        Self { position: unit.position(), radius, height: unit.height(), stamp }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sleepers {
    /// By slot, as each was when it was last at ease.
    circles: Vec<Circle>,
    stamp: u64,
}

impl Sleepers {
    /// Makes jobs of the islands that do not sleep.
    #[inline(never)]
    pub(super) fn keep_awake(
        &mut self,
        wishes: &Wishes<'_>,
        islands: &Islands,
        awake: &mut Vec<Slot>,
        jobs: &mut Vec<Job>,
    ) {
        self.circles.resize(wishes.world.len(), Circle::default());
        awake.clear();
        awake.reserve(wishes.members);
        jobs.clear();
        jobs.reserve(wishes.world.len() / FEWEST + 3);
        for is_still in [false, true] {
            let mut start = awake.len();
            for (slots, _) in islands.iter().filter(|&(_, moves)| moves != is_still) {
                if !(is_still && self.are_asleep(wishes, slots)) {
                    awake.extend_from_slice(slots);
                }
                if awake.len() - start >= FEWEST {
                    jobs.push(Job { members: start..awake.len(), loners: 0..0, is_still });
                    start = awake.len();
                }
            }
            let last = Job { members: start..awake.len(), loners: 0..0, is_still };
            jobs.extend((last.len() > 0).then_some(last));
        }
    }

    /// For an island without wishes.
    fn are_asleep(&self, wishes: &Wishes<'_>, slots: &[Slot]) -> bool {
        let stamp = slots.first().map_or(0, |&slot| self.circles[slot as usize].stamp);
        let is_asleep = |&slot: &Slot| {
            let gait = wishes.gaits.get(wishes.memory(slot)[0] as usize);
            self.circles[slot as usize] == Circle::of(wishes.world, slot, stamp)
                && gait.is_none_or(|gait| gait.is_at_rest())
                && !wishes.traffic.involves(wishes.world.get(slot))
        };
        stamp != 0 && slots.iter().all(is_asleep)
    }

    /// Takes the members that no neighbour has squeezed in this tick.
    pub(super) fn note<'a>(&mut self, world: &World, at_ease: impl Iterator<Item = &'a Slot>) {
        self.stamp += 1;
        at_ease.for_each(|&slot| self.circles[slot as usize] = Circle::of(world, slot, self.stamp));
    }
}
