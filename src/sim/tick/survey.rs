//! The broad phase for a batch of tasks, as far as they are circles that stand or fly straight.
//!
//! Each stage is a loop over the whole batch, and prefetches what the next one reads.

use alloc::vec::Vec;
use core::ops::Range;

use super::AHEAD;
use super::cruise::may_meet_unit;
use super::search::TickView;
use crate::broad::ones;
use crate::math::Vec2;
use crate::narrow::is_within;
use crate::prefetch::{prefetch_at, prefetch_some, prefetch_value};
use crate::sim::TaskState;
use crate::world::{Slot, SweptCircle, World};

/// The tasks of a batch, which have a bit each in a word.
pub(super) const BATCH: usize = 64;
/// A task with more candidates searches by itself, and a shot can then stop at its first hit.
const MOST_FOR_AN_AREA: usize = 256;
const MOST_FOR_A_SHOT: usize = 32;
/// Fewer units and their index are still in the cache, since they have just moved.
const MANY_UNITS: usize = 1 << 15;

/// What a survey has found around a task.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// At least the units that it touches. If it stands, it does touch the round ones.
    pub(super) units: &'a [Slot],
    pub(super) may_meet_wall: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    /// By place in the batch: a task's circle, and its units among the slots.
    entries: Vec<(SweptCircle, Range<usize>)>,
    slots: Vec<Slot>,
    /// The tasks that have an entry, and those of the shots that may meet a wall.
    areas: u64,
    shots: u64,
    near_walls: u64,
}

impl TaskState {
    /// The circle of a task that is tested at the end of this tick.
    #[inline]
    fn resting_circle(&self, world: &World, tick: u64) -> Option<SweptCircle> {
        if self.definition().velocity.is_some() || self.is_swept() || !self.is_pulsing(tick) {
            return None;
        }
        let (radius, placement) = (self.definition().plain_radius()?, self.placement(world.now())?);
        let factions = self.filter(world, placement.faction).factions;
        Some(SweptCircle {
            centre: placement.pose.position(),
            radius,
            motion: Vec2::ZERO,
            factions,
        })
    }
}

impl Survey {
    /// Takes the first batch of some tasks. It flies the shots that cruise, and gives a bit for each
    /// other task, which needs a turn.
    pub(super) fn run(&mut self, view: TickView<'_>, tasks: &mut [TaskState]) -> u64 {
        self.find_circles(view, tasks);
        self.list_candidates(view.world, view.motions);
        self.narrow_areas(view.world);
        let cruisers = self.fly_shots(view.world, view, tasks);
        (u64::MAX >> BATCH.saturating_sub(tasks.len())) & !cruisers
    }

    #[inline]
    pub(super) fn around(&self, place: usize) -> Option<Surroundings<'_>> {
        ((self.areas | self.shots) >> place & 1 == 1).then(|| Surroundings {
            units: &self.slots[self.entries[place].1.clone()],
            may_meet_wall: self.near_walls >> place & 1 == 1,
        })
    }

    #[inline(never)]
    fn find_circles(&mut self, view: TickView<'_>, tasks: &mut [TaskState]) {
        let TickView { world, motions, tick, .. } = view;
        self.entries.resize(self.entries.len().max(tasks.len().min(BATCH)), Default::default());
        (self.areas, self.shots, self.near_walls) = (0, 0, 0);
        for place in 0..tasks.len().min(BATCH) {
            prefetch_ahead(world, &tasks[place..]);
            if let Some(way) = tasks[place].straight_way(world.during(motions)) {
                world.prefetch_clearance(way.centre);
                self.entries[place].0 = way;
                self.shots |= 1 << place;
            } else if let Some(circle) = tasks[place].resting_circle(world, tick) {
                self.entries[place].0 = circle;
                self.areas |= 1 << place;
            }
        }
    }

    #[inline(never)]
    fn list_candidates(&mut self, world: &World, motions: &[Vec2]) {
        let Self { entries, slots, areas, shots, .. } = self;
        let is_large = world.len() >= MANY_UNITS;
        let mut ahead = ones(if is_large { *areas | *shots } else { 0 });
        let mut prefetch_next = |entries: &[(SweptCircle, _)]| {
            ahead.next().inspect(|&place| world.prefetch_way(&entries[place].0));
        };
        (0..AHEAD).for_each(|_| prefetch_next(entries));
        slots.clear();
        for place in ones(*areas | *shots) {
            if is_large {
                prefetch_next(entries);
            }
            let ((circle, units), is_shot) = (&mut entries[place], *shots >> place & 1 == 1);
            let start = slots.len();
            let most = if is_shot { MOST_FOR_A_SHOT } else { MOST_FOR_AN_AREA };
            if !world.list_on_way(circle, most, slots) {
                slots.truncate(start);
                (*areas, *shots) = (*areas & !(1 << place), *shots & !(1 << place));
            }
            *units = start..slots.len();
            for &slot in &slots[start..] {
                prefetch_at(&world.store.units.hot, slot as usize);
                prefetch_at(motions, if is_shot { slot as usize } else { 0 });
            }
        }
    }

    /// Keeps some of a task's units, with no branch that depends on them.
    #[inline(always)]
    fn narrow(&mut self, place: usize, is_kept: impl Fn(&SweptCircle, Slot) -> bool) -> usize {
        let (circle, units) = &mut self.entries[place];
        let (circle, slots, mut kept) = (&{ *circle }, &mut self.slots[units.clone()], 0);
        for at in 0..slots.len() {
            slots[kept] = slots[at];
            kept += usize::from(is_kept(circle, slots[at]));
        }
        units.end = units.start + kept;
        kept
    }

    /// Drops the round units that are outside the circles that stand.
    #[inline(never)]
    fn narrow_areas(&mut self, world: &World) {
        for place in ones(self.areas) {
            self.narrow(place, |circle, slot| {
                let (unit, reach) = (world.get(slot), circle.radius + world.tolerance);
                let square = (unit.position() - circle.centre).wide_square();
                is_within(square, reach + unit.radius()) | !unit.is_round()
            });
        }
    }

    /// Takes the shots that touch nothing to the end of the tick, and gives a bit for each.
    #[inline(never)]
    fn fly_shots(&mut self, world: &World, view: TickView<'_>, tasks: &mut [TaskState]) -> u64 {
        let (moment, mut cruisers) = (world.during(view.motions), 0);
        for place in ones(self.shots) {
            let Some(cruise) = &tasks[place].cruise.0 else { continue };
            let may_meet_wall = cruise.may_meet_wall(&self.entries[place].0, moment);
            self.near_walls |= u64::from(may_meet_wall) << place;
            if view.tick < cruise.last_tick
                && self.narrow(place, |way, slot| may_meet_unit(way, moment, slot)) == 0
                && !(may_meet_wall || view.is_explained)
                && tasks[place].cruise_on(view.tick)
            {
                cruisers |= 1 << place;
            } else {
                prefetch_value(tasks[place].definition());
                let units = &self.slots[self.entries[place].1.clone()];
                units.iter().for_each(|&slot| world.store.units.prefetch_hot(slot));
            }
        }
        cruisers
    }
}

/// A shot that has been charted needs neither its task nor its caster.
#[inline]
fn prefetch_ahead(world: &World, tasks: &[TaskState]) {
    prefetch_some(tasks.get(4 * AHEAD));
    let uncharted = |at: usize| tasks.get(at).filter(|state| state.cruise.0.is_none());
    if let Some(state) = uncharted(2 * AHEAD) {
        prefetch_value(state.definition());
        state.caster.inspect(|&id| world.store.prefetch_lookup(id));
    }
    if let Some(id) = uncharted(AHEAD).and_then(|state| state.caster) {
        world.store.prefetch_unit(id);
    }
}
