//! Which units are members in this tick, and in which order.

use alloc::vec::Vec;

use super::Crowd;
use super::member::{Member, NONE, Role, is_in_crowd};
use super::picks::{BATCH, batches};
use super::xy::Xy;
use crate::math::Vec2;
use crate::movement::body::{has_walls, is_wall};
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::world::{Slot, Tags, UnitRef, World};

/// About so many members tell the size of the cells.
const SAMPLES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// The slots of those that can meet others.
    listed: Vec<Slot>,
    /// The same by cell, and then those of the loners.
    slots: Vec<Slot>,
    loners: Vec<Slot>,
    /// By slot, the index of its gait and of its walker. Empty if there are no gaits.
    pub(super) memories: Vec<[u32; 2]>,
}

/// The tags that units which can move have, and those that block them.
#[derive(Clone, Copy, Default)]
struct Traffic {
    tags: Tags,
    blocked_by: Tags,
}

impl Traffic {
    #[inline]
    fn involves(self, unit: UnitRef<'_>) -> bool {
        self.blocked_by != Tags::NONE
            && (unit.tags().intersects(self.blocked_by) || unit.blocked_by().intersects(self.tags))
            && !is_wall(unit)
    }
}

impl Crowd {
    #[inline(never)]
    pub(super) fn enlist(&mut self, world: &World, motions: &[Vec2], knocked: &[Slot]) {
        let traffic = self.roster.list(world, motions, !self.walkers.is_empty());
        let Roster { listed, slots, loners, memories } = &mut self.roster;
        let memory = |slot: Slot| memories.get(slot as usize).copied().unwrap_or([NONE; 2]);
        let member = |slot| Member::new(world, slot, motions[slot as usize].into(), memory(slot));
        let sample = listed.iter().step_by((listed.len() / SAMPLES) | 1).map(|&slot| member(slot));
        self.cells.resize(listed.len(), sample);
        self.cells.sort(listed, |slot| world.get(slot).position().into(), slots);
        self.placed = slots.len();
        slots.append(loners);
        self.members.resize(slots.len(), Member::default());
        let fill = |_: &mut _, Share { first, .. }, share: &mut [Member]| {
            for (first, batch) in batches(first, share) {
                enlist(world, motions, (memories, knocked), &slots[first..], batch);
                for member in batch.iter_mut().filter(|_| traffic.blocked_by != Tags::NONE) {
                    member.has_tags = traffic.involves(world.get(member.slot));
                    member.is_plain &= !member.has_tags;
                }
            }
        };
        each_share(&mut self.workers, &mut self.members, UNITS_A_SHARE, fill);
    }
}

#[inline(never)]
fn enlist(
    world: &World,
    motions: &[Vec2],
    (memories, knocked): (&[[u32; 2]], &[Slot]),
    slots: &[Slot],
    batch: &mut [Member],
) {
    let (mut ways, mut movers, mut count) = ([Xy::ZERO; BATCH], [0; BATCH], 0);
    for (at, (member, &slot)) in batch.iter_mut().zip(slots).enumerate() {
        let memory = memories.get(slot as usize).copied().unwrap_or([NONE; 2]);
        let wish = motions[slot as usize].into();
        *member = Member::new(world, slot, wish, memory);
        (ways[count % BATCH], movers[count % BATCH]) = (wish, at as u8);
        count += usize::from(!wish.is_zero());
    }
    Xy::normalize(&mut ways[..count]);
    for (&way, at) in ways[..count].iter().zip(movers) {
        let member = &mut batch[usize::from(at)];
        let is_knocked = knocked.binary_search(&member.slot).is_ok();
        member.set_off(way, if is_knocked { Role::Knocked } else { Role::Moves });
    }
}

impl Roster {
    /// Lists those that can meet others, and the loners that a wall may stop.
    #[inline(never)]
    fn list(&mut self, world: &World, motions: &[Vec2], are_walkers: bool) -> Traffic {
        let (Self { listed, loners, memories, .. }, mut traffic) = (self, Traffic::default());
        listed.clear();
        let (are_walls, are_movers) = (has_walls(world), world.movers().next().is_some());
        if !are_walls && !are_movers && !are_walkers {
            return traffic;
        }
        let walks = |slot: Slot| memories.get(slot as usize).is_some_and(|it| it[1] != NONE);
        for ((slot, unit), &wish) in (0..).zip(world.stored()).zip(motions) {
            if is_in_crowd(unit) {
                listed.push(slot);
            } else if wish != Vec2::ZERO || walks(slot) {
                loners.push(slot);
            } else {
                continue;
            }
            if unit.blocked_by() != Tags::NONE && !is_wall(unit) {
                traffic.blocked_by |= unit.blocked_by();
            }
        }
        if traffic.blocked_by != Tags::NONE {
            let units = listed.iter().chain(&*loners).map(|&slot| world.get(slot));
            units.filter(|&unit| !is_wall(unit)).for_each(|unit| traffic.tags |= unit.tags());
        }
        loners.retain(|&slot| {
            let unit = world.get(slot);
            if traffic.involves(unit) && motions[slot as usize] != Vec2::ZERO {
                listed.push(slot);
                return false;
            }
            are_walls || unit.blocked_by() != Tags::NONE || walks(slot)
        });
        traffic
    }
}
