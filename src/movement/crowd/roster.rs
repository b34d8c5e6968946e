//! Which units are members in this tick, and in which order.

use alloc::vec::Vec;

use super::Crowd;
use super::member::{Member, NONE, is_in_crowd};
use crate::math::Vec2;
use crate::movement::body::{has_walls, is_wall};
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::world::{Slot, Tags, UnitRef, World};

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// The slots of those that can meet others, by cell, and then of the loners.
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
        let traffic = self.list(world, motions);
        let Roster { slots, loners, memories } = &mut self.roster;
        self.cells.sort(slots);
        self.placed = slots.len();
        slots.append(loners);
        self.members.resize(slots.len(), Member::default());
        each_share(
            &mut self.workers,
            &mut self.members,
            UNITS_A_SHARE,
            |_, Share { first, .. }, share| {
                for (member, &slot) in share.iter_mut().zip(&slots[first..]) {
                    let [gait, walker] = memories.get(slot as usize).copied().unwrap_or([NONE; 2]);
                    let is_knocked = knocked.binary_search(&slot).is_ok();
                    *member = Member::new(world, slot, motions[slot as usize].into(), is_knocked);
                    (member.gait, member.walker) = (gait, walker);
                    member.has_tags = traffic.involves(world.get(slot));
                }
            },
        );
    }

    /// Gives the cells those that can meet others, and lists the loners that a wall may stop.
    fn list(&mut self, world: &World, motions: &[Vec2]) -> Traffic {
        let (Roster { loners, memories, .. }, mut traffic) = (&mut self.roster, Traffic::default());
        self.cells.clear();
        let (are_walls, are_movers) = (has_walls(world), world.movers().next().is_some());
        if !are_walls && !are_movers && self.walkers.is_empty() {
            return traffic;
        }
        let walks = |slot: Slot| memories.get(slot as usize).is_some_and(|it| it[1] != NONE);
        for (slot, &wish) in (0..).zip(motions) {
            if !world.is_mover(slot) && wish == Vec2::ZERO && !walks(slot) {
                continue;
            }
            let unit = world.get(slot);
            if is_in_crowd(unit) {
                self.cells.add(slot, unit, wish, walks(slot));
            } else if wish != Vec2::ZERO || walks(slot) {
                loners.push(slot);
            } else {
                continue;
            }
            if !is_wall(unit) {
                traffic.tags |= unit.tags();
                traffic.blocked_by |= unit.blocked_by();
            }
        }
        loners.retain(|&slot| {
            let (unit, wish) = (world.get(slot), motions[slot as usize]);
            if traffic.involves(unit) && wish != Vec2::ZERO {
                self.cells.add(slot, unit, wish, walks(slot));
                return false;
            }
            are_walls || unit.blocked_by() != Tags::NONE || walks(slot)
        });
        traffic
    }
}
