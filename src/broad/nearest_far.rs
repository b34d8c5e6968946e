//! The search for the nearest entries beyond the cells around a point: down the tree of regions,
//! the nearer side first.

use wide::i16x8;

use super::Batch;
use super::cells::{CELL_BITS, CELL_STEPS, Window};
use super::distant::{DistantRegion, saturated, squared};
use super::nearest::{NearestSearch, Visit};
use super::regions::{Node, squared_gaps};
use crate::math::Fx;

impl NearestSearch<'_> {
    #[inline(never)]
    pub(super) fn search_far(&self, range: &mut Fx, visit: Visit<'_>) {
        if let Some(root) = self.grid.regions.root() {
            let cell = self.around.0.map(|at| (at >> CELL_BITS) as i32);
            self.descend(root, cell, &mut self.limit(*range), &mut |leaf, window| {
                self.search_region(window, leaf, range, visit);
                self.limit(*range)
            });
        }
    }

    /// The square of the most whole cells that can lie between the point and a centre in range.
    #[inline]
    fn limit(&self, range: Fx) -> u64 {
        (squared([self.width(range), 0]) >> (2 * CELL_BITS)).try_into().unwrap_or(u64::MAX)
    }

    /// Searches the leaves within a [limit](Self::limit). `search` gives the new one.
    fn descend<'n>(
        &'n self,
        mut node: &'n Node,
        cell: [i32; 2],
        limit: &mut u64,
        search: &mut impl FnMut(&Node, Window) -> u64,
    ) {
        loop {
            if let Some(window) = node.window() {
                return *limit = search(node, window);
            }
            let children @ [a, b] = self.grid.regions.children(node);
            let [to_a, to_b] = squared_gaps(children, cell);
            let (near, far) =
                if to_a <= to_b { ((a, to_a), (b, to_b)) } else { ((b, to_b), (a, to_a)) };
            if near.1 > *limit {
                return;
            }
            node = near.0;
            if far.1 <= *limit {
                self.descend(node, cell, limit, search);
                if far.1 > *limit {
                    return;
                }
                node = far.0;
            }
        }
    }

    /// The steps between the point and a node's rectangle.
    #[inline(always)]
    fn gap(&self, node: &Node) -> [i64; 2] {
        let gap = |axis: usize| {
            let (cells, at) = (node.cells(), self.around.0[axis]);
            let below = (cells.low[axis] << CELL_BITS) - at;
            let above = at - CELL_STEPS - (cells.high[axis] << CELL_BITS);
            below & !(below >> 63) | above & !(above >> 63)
        };
        [gap(0), gap(1)]
    }

    #[inline(never)]
    fn search_region(&self, window: Window, leaf: &Node, range: &mut Fx, visit: Visit<'_>) {
        let (grid, Window { low, mut used }) = (self.grid, window);
        let gap = self.gap(leaf);
        if squared(gap) > squared([self.width(*range), 0]) {
            return;
        }
        if gap[0] | gap[1] < 8 * CELL_STEPS {
            used &= !self.around.cells().mask_from(low);
        }
        let region = DistantRegion::new(low, self.around.0);
        let reach = |radius| region.reach(radius, grid.reach(self.probe), grid.grain(self.probe));
        let (mut first, mut batch) = (None, Batch::new());
        let mut wanted = reach(self.radius(*range));
        // If the range goes deep into it, the entry that is about the nearest will spare most others.
        let (near, cell) = (region.excess_at(squared(gap)), region.cell_deep());
        if i64::from(wanted.centre_limit) > near + cell {
            let cells = used & region.cells_within(saturated(near + cell / 2));
            let cells = if cells == 0 {
                used & region.cells_within(saturated(near + 2 * cell))
            } else {
                cells
            };
            first = self.least_ranked(grid.buckets(low, cells), |block, fill| {
                region.excesses(block, &wanted).max(fill.floors())
            });
            first.into_iter().for_each(|key| visit(key, range));
            wanted = reach(self.radius(*range));
        }
        let mut propose = |batch: &Batch<'_>| {
            batch.keys().filter(|&key| Some(key) != first).for_each(|key| visit(key, range));
            true
        };
        for bucket in grid.buckets(low, used & region.cells_within(wanted.centre_limit)) {
            grid.chain(bucket, |block, fill| {
                let beyond = region.excesses(block, &wanted).simd_gt(i16x8::splat(wanted.limit));
                batch.push(block, !beyond.to_bitmask() & fill.used(), &mut propose)
            });
        }
        batch.flush(propose);
    }
}
