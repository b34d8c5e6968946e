//! Which cells are in use, as a sparse tree, so that a long search skips empty ground of any size.
//!
//! A region of level 0 is a cell, and one of each level above is eight by eight of those below.

use hashbrown::HashTable;

use super::cells::Cells;
use super::{hash, ones};

/// Two by two regions of this level hold every cell.
const TOP_LEVEL: u32 = 11;

/// Up to eight by eight regions of one level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) level: u32,
    pub(super) low: [i64; 2],
    /// A bit for each that is in use, at its row times eight plus its column.
    pub(super) used: u64,
}

impl Window {
    #[inline]
    pub(super) fn region(&self, bit: usize) -> [i64; 2] {
        [self.low[0] + bit as i64 % 8, self.low[1] + bit as i64 / 8]
    }
}

/// Regions stay in use until all are cleared.
#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    /// Each region in use above level 0: its key, and a bit for each part that is in use.
    table: HashTable<(u64, u64)>,
}

/// Above level 0, a region's numbers have 30 bits.
#[inline]
fn key(level: u32, [x, y]: [i64; 2]) -> u64 {
    (x << 34).wrapping_add(y << 4) as u64 | u64::from(level)
}

impl Regions {
    /// Leaves room for twice as many as it had, so that units which roam allocate nothing.
    pub(super) fn clear(&mut self) {
        let room = 2 * self.table.len() + 4 * TOP_LEVEL as usize;
        self.table.clear();
        if self.table.capacity() < room * 3 / 4 {
            self.table.reserve(room, |&(key, _)| hash(key));
        }
    }

    #[inline]
    pub(super) fn set(&mut self, mut region: [i64; 2]) {
        for level in 1..=TOP_LEVEL {
            let bit = 1 << ((region[1] & 7) * 8 + (region[0] & 7));
            region = region.map(|at| at >> 3);
            let key = key(level, region);
            if let Some((_, used)) = self.table.find_mut(hash(key), |node| node.0 == key) {
                return *used |= bit;
            }
            self.add(key, bit);
        }
    }

    #[cold]
    fn add(&mut self, key: u64, used: u64) {
        self.table.insert_unique(hash(key), (key, used), |&(key, _)| hash(key));
    }

    /// The parts of a region above level 0 that are in use, among those that hold some cells.
    #[inline]
    pub(super) fn parts(&self, level: u32, region: [i64; 2], cells: Cells) -> Window {
        let (key, low) = (key(level, region), region.map(|at| at << 3));
        let node = self.table.find(hash(key), |node| node.0 == key);
        let used = node.map_or(0, |node| node.1 & cells.coarser(level - 1).mask_from(low));
        Window { level: level - 1, low, used }
    }

    /// The regions in use that hold some cells, at the lowest level where they fit one window.
    pub(super) fn covering(&self, cells: Cells) -> Window {
        if cells.is_empty() {
            return Window { level: 0, low: cells.low, used: 0 };
        }
        let span = (cells.high[0] - cells.low[0]).max(cells.high[1] - cells.low[1]);
        // So the span is at most 7 regions, wherever it starts.
        let level = (span / 7).checked_ilog2().map_or(0, |bits| bits / 3 + 1).min(TOP_LEVEL - 1);
        let (above, low) = (cells.coarser(level + 1), cells.coarser(level).low);
        let mut used = 0;
        for y in above.low[1]..above.high[1] + 1 {
            for x in above.low[0]..above.high[0] + 1 {
                let parts = self.parts(level + 1, [x, y], cells);
                // Only bits within the window are set, so none crosses from one row to the next.
                let by = (parts.low[1] - low[1]) * 8 + parts.low[0] - low[0];
                used |= if by < 0 { parts.used >> -by } else { parts.used << by };
            }
        }
        Window { level, low, used }
    }

    /// Visits those of some cells that are in use, while `visit` says to go on. So does this.
    pub(super) fn each_in(&self, cells: Cells, visit: &mut impl FnMut([i64; 2]) -> bool) -> bool {
        self.each_below(self.covering(cells), cells, visit)
    }

    fn each_below(
        &self,
        window: Window,
        cells: Cells,
        visit: &mut impl FnMut([i64; 2]) -> bool,
    ) -> bool {
        ones(window.used).all(|bit| match window.level {
            0 => visit(window.region(bit)),
            level => self.each_below(self.parts(level, window.region(bit), cells), cells, visit),
        })
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_lists_exactly_the_cells_in_use() {
        let (mut rng, mut found) = (Rng::new(1), 0);
        for case in 0..300 {
            let reach = (1 << (case % 31 + 1)) - 1;
            let mut cell = || [rng.int(-reach..=reach), rng.int(-reach..=reach)];
            let (mut regions, used): (_, BTreeSet<_>) =
                (Regions::default(), (0..40).map(|_| cell()).collect());
            used.iter().for_each(|&cell| regions.set(cell));
            for _ in 0..20 {
                let (mut cells, mut listed) = (Cells::EMPTY, BTreeSet::new());
                [cell(), cell()].into_iter().for_each(|corner| cells.include(corner));
                assert!(regions.each_in(cells, &mut |cell| listed.insert(cell)));
                assert!(listed.iter().eq(used.iter().filter(|&&cell| cells.contains(cell))));
                found += listed.len();
            }
        }
        assert!(found > 10_000, "{found}");
    }
}
