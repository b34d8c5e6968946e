//! The index as its owner sees it: entries by key, in 64 groups.

use alloc::vec::Vec;

use super::block::Entry;
use super::cells::Window;
use super::edit::Spot;
use super::grid::Grid;
use super::group::Group;
use super::{Batch, Disc, Probe, TagCounts, Traits, Visit, ones};
use crate::math::{Fx, Vec2};
use crate::prefetch::prefetch;
use crate::shape::Bounds;

#[derive(Clone, Copy, Debug, Default)]
struct Address {
    spot: Spot,
    group: u8,
    level: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    groups: Vec<Group>,
    /// A search must be given only groups that this knows to have entries.
    pub(crate) tag_counts: TagCounts,
    /// A bit for each group that [`tune`](Self::tune) should look at.
    due: u64,
    addresses: Vec<Address>,
    scratch: Vec<Entry>,
    windows: Vec<Window>,
}

impl Index {
    pub(crate) fn insert(&mut self, key: u32, group: u8, traits: Traits, disc: Disc) {
        if self.groups.len() <= usize::from(group) {
            self.groups.resize_with(usize::from(group) + 1, Group::default);
        }
        if self.addresses.len() <= key as usize {
            self.addresses.resize(key as usize + 1, Address::default());
        }
        self.tag_counts.add(group, traits);
        self.attach(key, group, disc);
    }

    /// The traits must be those that the entry has.
    pub(crate) fn remove(&mut self, key: u32, traits: Traits) {
        self.tag_counts.remove(self.addresses[key as usize].group, traits);
        self.detach(key);
    }

    fn attach(&mut self, key: u32, group: u8, disc: Disc) {
        let (level, spot) = self.groups[usize::from(group)].insert(key, disc);
        self.addresses[key as usize] = Address { spot, group, level };
        self.note_change(group);
        let grid = &mut self.groups[usize::from(group)].grids[usize::from(level)];
        if grid.is_crowded() {
            self.scratch.clear();
            self.scratch.extend(grid.entries());
            grid.clear(grid.len);
            for &entry in &self.scratch {
                let spot = &mut self.addresses[entry.key() as usize].spot;
                *spot = grid.put(spot.cell, entry);
            }
        }
    }

    fn detach(&mut self, key: u32) {
        let Address { spot, group, level } = self.addresses[key as usize];
        let filler = self.groups[usize::from(group)].remove(level, spot);
        self.addresses[filler as usize].spot.lane = spot.lane;
        self.note_change(group);
    }

    #[inline(always)]
    pub(crate) fn set_centre(&mut self, key: u32, centre: Vec2) {
        let Address { spot, group, level } = self.addresses[key as usize];
        let cell = self.groups[usize::from(group)].grids[usize::from(level)].nudge(spot, centre);
        if cell != spot.cell {
            self.change_cell(key, cell);
        }
    }

    #[inline(never)]
    fn change_cell(&mut self, key: u32, cell: u64) {
        let Address { spot, group, level } = self.addresses[key as usize];
        let members = &mut self.groups[usize::from(group)];
        let (new_spot, filler) = members.grids[usize::from(level)].transfer(spot, cell);
        members.churn += 1;
        self.addresses[filler as usize].spot.lane = spot.lane;
        self.addresses[key as usize].spot = new_spot;
        self.note_change(group);
    }

    #[inline]
    pub(crate) fn set_disc(&mut self, key: u32, disc: Disc) {
        let Address { spot, group, level } = self.addresses[key as usize];
        let members = &mut self.groups[usize::from(group)];
        if members.level(disc.radius) == level {
            members.grids[usize::from(level)].resize(key, spot, disc);
            self.set_centre(key, disc.centre);
        } else {
            self.detach(key);
            self.attach(key, group, disc);
        }
    }

    fn note_change(&mut self, group: u8) {
        let members = &self.groups[usize::from(group)];
        self.due |= u64::from(members.is_due()) << group;
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.due != 0
    }

    /// Rebuilds the groups whose density has changed. A group is due only after changes to
    /// half of its entries, so the cost of a change stays constant on average. After one
    /// rebuild the others stay due, so that no tick pays for them all.
    pub(crate) fn tune(&mut self, disc: &dyn Fn(u32) -> Disc, cell_size: Option<Fx>) {
        for group in ones(self.due) {
            self.due &= !(1 << group);
            let members = &mut self.groups[group];
            if members.check(|key| self.addresses[key as usize].spot.cell, &mut self.windows) {
                continue;
            }
            if let Some(sizes) = members.better_sizes(disc, cell_size) {
                members.restart(&mut self.scratch, disc, sizes);
                for key in self.scratch.iter().map(|entry| entry.key()) {
                    let (level, spot) = members.insert(key, disc(key));
                    self.addresses[key as usize] = Address { spot, group: group as u8, level };
                }
            }
            return members.mark_tuned();
        }
    }

    /// Searches the grids that may have an entry in some bounds, while `search` says to go on.
    #[inline]
    fn each_grid(
        &self,
        groups: u64,
        bounds: impl FnOnce() -> Bounds,
        mut search: impl FnMut(&Grid) -> bool,
    ) -> bool {
        // Among many factions most are far away. One alone is most likely near.
        let bounds = (groups & groups.wrapping_sub(1) != 0).then(bounds);
        for group in ones(groups) {
            for grid in self.groups[group].active() {
                let is_near =
                    |bounds: &Bounds| grid.ground.is_some_and(|ground| ground.overlaps(*bounds));
                if bounds.as_ref().is_none_or(is_near) && !search(grid) {
                    return false;
                }
            }
        }
        true
    }

    /// Proposes the entries that touch both the probe and `bounds`, while `visit` says to go on.
    /// So does this.
    pub(crate) fn within(
        &self,
        groups: u64,
        probe: &Probe,
        bounds: &Bounds,
        visit: &mut dyn FnMut(&Batch<'_>) -> bool,
    ) -> bool {
        self.each_grid(groups, || *bounds, |grid| grid.within(probe, bounds, visit))
    }

    /// Adds the keys of the entries that may touch some bounds to a list, until it is longer than `most`.
    pub(crate) fn list(&self, groups: u64, bounds: Bounds, most: usize, keys: &mut Vec<u32>) {
        self.each_grid(groups, || bounds, |grid| grid.list(bounds, most, keys));
    }

    /// Prefetches what a short search in some bounds will.
    #[inline]
    pub(crate) fn prefetch(&self, groups: u64, bounds: Bounds) {
        self.each_grid(
            groups,
            || bounds,
            |grid| {
                grid.prefetch(bounds);
                true
            },
        );
    }

    /// Proposes the entries that the probe touches on its way, up to the time `latest`, roughly
    /// in order.
    pub(crate) fn along(
        &self,
        groups: u64,
        probe: &Probe,
        motion: Vec2,
        latest: &mut Fx,
        visit: Visit<'_, '_>,
    ) {
        let bounds = || Bounds::around(probe.centre, probe.radius).swept(motion);
        self.each_grid(groups, bounds, |grid| {
            grid.along(probe, motion, latest, visit);
            *latest >= Fx::ZERO
        });
    }

    /// Reads the entries into the cache, if that pays for about so many look-ups.
    pub(crate) fn prefetch_for(&self, look_ups: usize) {
        let len = self.groups.iter().map(|group| group.len).sum::<usize>().max(1);
        for grid in self.groups.iter().flat_map(Group::active) {
            let share = look_ups.saturating_mul(grid.len) / len;
            prefetch(&grid.blocks, share, |block| block.labels[0].into());
            prefetch(&grid.fills, share, |fill| fill.len() as u64);
        }
    }

    /// The logarithm of the side, in ULP, of a zone that holds some hundreds of entries of a group.
    #[inline]
    pub(crate) fn zone_bits(&self, group: u8) -> u32 {
        let cell_size = self.groups.get(usize::from(group)).map_or(0, |members| members.cell_size);
        (cell_size.checked_ilog2().unwrap_or(32) + 4).min(57)
    }

    /// The grid that holds all the entries of some groups, if there is one.
    #[inline]
    pub(crate) fn only_grid(&self, groups: u64) -> Option<&Grid> {
        if groups & groups.wrapping_sub(1) != 0 {
            return None;
        }
        self.groups.get(groups.trailing_zeros() as usize)?.only_grid()
    }

    /// Proposes the entries whose signed distance from the probe is at most `range`, roughly in
    /// order. `visit` may lower the range.
    pub(crate) fn nearest(
        &self,
        groups: u64,
        probe: &Probe,
        range: &mut Fx,
        mut visit: &mut dyn FnMut(u32, &mut Fx),
    ) {
        let radius = *range + probe.radius;
        self.each_grid(
            groups,
            || Bounds::around(probe.centre, radius.max(Fx::ZERO)),
            |grid| {
                grid.nearest(probe, range, &mut visit);
                true
            },
        );
    }
}
