//! Passing over the groups that are at rest.
//!
//! Members that stand, and that no neighbour squeezes, stay as they are. That is remembered with the
//! circles that it was true of, so it stays true whatever happens to the world.

use alloc::vec::Vec;

use super::islands::Groups;
use super::member::radius_around;
use super::roster::{FEWEST, Island, Scene};
use crate::math::{Fx, Vec2};
use crate::world::{Height, Slot, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Circle {
    position: Vec2,
    radius: Fx,
    height: Height,
    /// No two with the same squeeze each other. None has 0.
    night: u64,
}

impl Circle {
    #[inline(always)]
    fn of(world: &World, slot: Slot, night: u64) -> Self {
        let (unit, radius) = (world.get(slot), Fx::from_bits(radius_around(world, slot)));
        Self { position: unit.position(), radius, height: unit.height(), night }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sleepers {
    /// By slot, as each was when it was last at ease.
    circles: Vec<Circle>,
    nights: u64,
}

impl Sleepers {
    /// Makes islands of the groups that do not sleep.
    #[inline(never)]
    pub(super) fn keep_awake(
        &mut self,
        scene: &Scene<'_>,
        groups: &Groups,
        awake: &mut Vec<Slot>,
        islands: &mut Vec<Island>,
    ) {
        self.circles.resize(scene.world.len(), Circle::default());
        awake.clear();
        awake.reserve(scene.members);
        islands.clear();
        islands.reserve(scene.world.len() / FEWEST + 3);
        for is_still in [false, true] {
            let mut start = awake.len();
            for (slots, _) in groups.iter().filter(|&(_, moves)| moves != is_still) {
                if !(is_still && self.are_asleep(scene, slots)) {
                    awake.extend_from_slice(slots);
                }
                if awake.len() - start >= FEWEST {
                    islands.push(Island { members: start..awake.len(), loners: 0..0, is_still });
                    start = awake.len();
                }
            }
            let last = Island { members: start..awake.len(), loners: 0..0, is_still };
            islands.extend((last.len() > 0).then_some(last));
        }
    }

    /// For a group without wishes.
    fn are_asleep(&self, scene: &Scene<'_>, slots: &[Slot]) -> bool {
        let night = slots.first().map_or(0, |&slot| self.circles[slot as usize].night);
        let is_asleep = |&slot: &Slot| {
            let gait = scene.gaits.get(scene.memory(slot)[0] as usize);
            self.circles[slot as usize] == Circle::of(scene.world, slot, night)
                && gait.is_none_or(|gait| gait.is_at_rest())
                && !scene.traffic.involves(scene.world.get(slot))
        };
        night != 0 && slots.iter().all(is_asleep)
    }

    /// Takes the members that no neighbour has squeezed in this tick.
    pub(super) fn note<'a>(&mut self, world: &World, at_ease: impl Iterator<Item = &'a Slot>) {
        self.nights += 1;
        at_ease
            .for_each(|&slot| self.circles[slot as usize] = Circle::of(world, slot, self.nights));
    }
}
