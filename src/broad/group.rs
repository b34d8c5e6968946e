//! The grids of one group, one for each size of entry, and the choice of their cell sizes.

use alloc::vec::Vec;
use core::ops;

use super::block::Entry;
use super::cells::Window;
use super::density::survey;
use super::edit::Spot;
use super::grid::{Grid, SMALLEST_CELL};
use super::{Disc, ones};
use crate::math::Fx;

/// By level. Each takes radii up to four times those of the one before. Most entries are in the first,
/// so no pointer leads to that.
#[derive(Clone, Debug, Default)]
pub(super) struct Grids {
    first: Grid,
    larger: Vec<Grid>,
}

impl ops::Index<usize> for Grids {
    type Output = Grid;

    #[inline]
    fn index(&self, level: usize) -> &Grid {
        if level == 0 { &self.first } else { &self.larger[level - 1] }
    }
}

impl ops::IndexMut<usize> for Grids {
    #[inline]
    fn index_mut(&mut self, level: usize) -> &mut Grid {
        if level == 0 { &mut self.first } else { &mut self.larger[level - 1] }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    pub(super) grids: Grids,
    /// A bit for each grid that has entries.
    levels: u64,
    pub(super) len: usize,
    pub(super) cell_size: i64,
    /// The largest radius of the first grid.
    small: i64,
    /// The entries, cells and spilled blocks when the cell size was chosen.
    tuned: [usize; 3],
    /// Entries that came, went or changed cell since the last check.
    pub(super) churn: usize,
}

impl Group {
    #[inline]
    pub(super) fn active(&self) -> impl Iterator<Item = &Grid> + Clone {
        ones(self.levels).map(|level| &self.grids[level])
    }

    /// The first grid, if no other has entries.
    #[inline]
    pub(super) fn only_grid(&self) -> Option<&Grid> {
        if self.levels == 1 { Some(&self.grids[0]) } else { None }
    }

    #[inline]
    pub(super) fn level(&self, radius: Fx) -> u8 {
        if radius.to_bits() <= self.small {
            return 0;
        }
        (((radius.to_bits() - 1) / self.small.max(SMALLEST_CELL / 2)).max(1).ilog2() / 2 + 1) as u8
    }

    /// Gives a level an empty grid, with room for `len` entries.
    fn open(&mut self, level: usize, len: usize) {
        if self.grids.larger.len() < level {
            self.grids.larger.resize_with(level, Grid::default);
        }
        self.levels |= 1 << level;
        let twice_the_limit = self.small.max(SMALLEST_CELL / 2).saturating_mul(2 << (2 * level));
        self.grids[level].reset(if level == 0 { self.cell_size } else { twice_the_limit }, len);
    }

    pub(super) fn insert(&mut self, key: u32, disc: Disc) -> (u8, Spot) {
        let level = self.level(disc.radius);
        if self.levels & 1 << level == 0 {
            self.open(level.into(), 0);
        }
        self.len += 1;
        self.churn += 1;
        (level, self.grids[usize::from(level)].insert(key, disc))
    }

    /// Gives the key of the entry that takes its lane.
    pub(super) fn remove(&mut self, level: u8, spot: Spot) -> u32 {
        let grid = &mut self.grids[usize::from(level)];
        let filler = grid.remove(spot);
        if grid.len == 0 {
            self.levels &= !(1 << level);
        }
        self.len -= 1;
        self.churn += 1;
        filler
    }

    /// Whether enough has changed to pay for a check.
    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.churn > self.len / 2
    }

    fn usage(&self) -> [usize; 3] {
        self.active().fold([self.len, 0, 0], |[len, cells, blocks], grid| {
            [len, cells + grid.tiles.count(), blocks + grid.spilled]
        })
    }

    /// Whether the cell size still suits the entries.
    pub(super) fn check(
        &mut self,
        cell_of: impl Fn(u32) -> u64,
        windows: &mut Vec<Window>,
    ) -> bool {
        self.churn = 0;
        ones(self.levels).for_each(|level| self.grids[level].tighten(&cell_of, windows));
        let ([len, cells, spilled], [old_len, old_cells, old_spilled]) = (self.usage(), self.tuned);
        let is_near =
            |now: usize, then: usize| now <= then + then / 4 + 2 && then <= now + now / 2 + 2;
        // A crowd that gathers among strays leaves the number of cells much as it was.
        let has_gathered = spilled > old_spilled + old_spilled / 4 + len / 32 + 2;
        old_len > 0 && is_near(len, old_len) && is_near(cells, old_cells) && !has_gathered
    }

    /// The cell size and the largest radius of the first grid that suit the entries, unless the
    /// grids are near enough to those.
    pub(super) fn better_sizes(
        &self,
        disc: &dyn Fn(u32) -> Disc,
        hint: Option<Fx>,
    ) -> Option<[i64; 2]> {
        let (spacing, radius) = survey(self.active(), self.len, disc);
        // Small cells make a search look up many of them, and large ones blunt the 16-bit test.
        let automatic =
            if radius == 0 { spacing } else { spacing.clamp(radius, radius.saturating_mul(64)) };
        let cell_size = hint.map_or(automatic, Fx::to_bits).clamp(SMALLEST_CELL, 1 << 59);
        // A second grid costs a search more than looking a little farther in the first.
        let small = (2 * radius).max(cell_size / 4 * 3);
        let is_near = |new: i64, old: i64| (new - old).abs() <= new / 12;
        let suits = is_near(cell_size, self.cell_size) && is_near(small, self.small);
        (!suits || !self.active().all(Grid::is_well_sized)).then_some([cell_size, small])
    }

    /// Empties the group into `entries` and takes new sizes. The caller inserts the entries again.
    pub(super) fn restart(
        &mut self,
        entries: &mut Vec<Entry>,
        disc: &dyn Fn(u32) -> Disc,
        sizes: [i64; 2],
    ) {
        entries.clear();
        entries.reserve(self.len);
        entries.extend(self.active().flat_map(Grid::entries));
        (self.levels, self.len, [self.cell_size, self.small]) = (0, 0, sizes);
        let mut counts = [0; 32];
        for entry in entries {
            counts[usize::from(self.level(disc(entry.key()).radius))] += 1;
        }
        for (level, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            self.open(level, count);
        }
    }

    pub(super) fn mark_tuned(&mut self) {
        (self.tuned, self.churn) = (self.usage(), 0);
    }
}
