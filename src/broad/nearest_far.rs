//! The search for the nearest entries beyond the cells around a point: down the tree of regions,
//! the nearer side first, to areas that are searched from their near edge on.

use wide::i16x8;

use super::block::{Block, LANES};
use super::cells::{CELL_BITS, CELL_STEPS, Cells};
use super::distant::{AREA_CELLS, DistantArea, Sizes, squared};
use super::nearest::{NearestSearch, Visit};
use super::ones;
use super::regions::{Node, squared_gaps};
use crate::math::{Fx, Vec2};

/// Blocks of an area, with the excesses of their entries.
struct Measured<'a> {
    blocks: [Option<&'a Block>; 32],
    excesses: [i16x8; 32],
    len: usize,
}

impl NearestSearch<'_> {
    #[inline(never)]
    pub(super) fn search_far(&self, range: &mut Fx, visit: Visit<'_>) {
        if let Some(root) = self.grid.regions.root() {
            let cell = self.around.0.map(|at| (at >> CELL_BITS) as i32);
            self.descend(root, cell, &mut self.limit(*range), &mut |cells| {
                self.search_area(cells, range, visit);
                self.limit(*range)
            });
        }
    }

    /// The square of the most whole cells that can lie between the point and a centre in range.
    #[inline]
    fn limit(&self, range: Fx) -> u64 {
        (squared([self.width(range), 0]) >> (2 * CELL_BITS)).try_into().unwrap_or(u64::MAX)
    }

    /// Searches the areas within a [limit](Self::limit). `search` gives the new one.
    fn descend<'n>(
        &'n self,
        mut node: &'n Node,
        cell: [i32; 2],
        limit: &mut u64,
        search: &mut impl FnMut(Cells) -> u64,
    ) {
        loop {
            let cells @ Cells { low, high } = node.cells();
            if (high[0] - low[0]) | (high[1] - low[1]) < AREA_CELLS {
                return *limit = search(cells);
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

    /// The steps between the point and the nearest point of some cells, and the farthest.
    #[inline(always)]
    fn gaps(&self, cells: Cells) -> [[i64; 2]; 2] {
        let [x, y] = [0, 1].map(|axis| {
            let below = (cells.low[axis] << CELL_BITS) - self.around.0[axis];
            let above = self.around.0[axis] - CELL_STEPS - (cells.high[axis] << CELL_BITS);
            [below.max(above).max(0), -below.min(above)]
        });
        [[x[0], y[0]], [x[1], y[1]]]
    }

    /// Goes four times as deep in each round, until that covers the range.
    #[inline(never)]
    fn search_area(&self, all: Cells, range: &mut Fx, visit: Visit<'_>) {
        let (grid, [gap, _]) = (self.grid, self.gaps(all));
        if squared(gap) > squared([self.width(*range), 0]) {
            return;
        }
        let length = |[x, y]: [i64; 2]| Vec2::from_bits(x, y).length_bound().to_bits();
        let (area, distance) = (DistantArea::new(all, self.around.0), length(gap));
        let mut depth = (CELL_STEPS * 7 / 8).max(6 * CELL_STEPS - distance);
        let mut seen = (distance < 4 * CELL_STEPS).then(|| self.around.cells());
        let measured = &mut Measured { blocks: [None; 32], excesses: [i16x8::ZERO; 32], len: 0 };
        let mut wanted = area.limit(self.width(*range));
        loop {
            let limit = wanted.min(
                area.limit_at(squared(gap) + i128::from(depth) * i128::from(2 * distance + depth)),
            );
            let cells = area.cells_within(limit);
            if let Some(cells) = cells.filter(|&cells| Some(cells) != seen) {
                let farthest = length(self.gaps(cells)[1]).min(self.width(*range));
                let sizes = area.sizes(farthest, grid.reach(self.probe), grid.grain(self.probe));
                let left_out = |corner| seen.map_or(0, |seen| seen.mask_from(corner));
                grid.blocks_in_windows(
                    cells,
                    left_out,
                    #[inline(always)]
                    |block, fill| {
                        let at = measured.len % 32;
                        measured.excesses[at] = area.excesses(block, &sizes).max(fill.floors());
                        (measured.blocks[at], measured.len) = (Some(block), at + 1);
                        if at == 31 {
                            self.propose_measured(measured, (&area, &sizes), range, visit);
                        }
                        true
                    },
                );
                self.propose_measured(measured, (&area, &sizes), range, visit);
                (seen, wanted) = (Some(cells), area.limit(self.width(*range)));
            }
            if wanted <= limit || cells == Some(all) {
                return;
            }
            depth *= 4;
        }
    }

    /// Proposes those in range, and forgets all. The nearest comes first, which spares most others.
    #[inline(never)]
    fn propose_measured(
        &self,
        Measured { blocks, excesses, len }: &mut Measured<'_>,
        (area, sizes): (&DistantArea, &Sizes),
        range: &mut Fx,
        visit: Visit<'_>,
    ) {
        let excesses = &mut excesses[..core::mem::take(len)];
        let (mut least, mut found, mut number) = (i16x8::MAX, i16x8::ZERO, i16x8::ZERO);
        for &own in &*excesses {
            found = found.max(least.simd_gt(own) & number);
            (least, number) = (least.min(own), number + i16x8::ONE);
        }
        let limit = |range: Fx| area.limit(self.radius(range) + sizes.rest);
        let mut propose = |at: usize, lane: usize, range: &mut Fx| {
            blocks[at % 32].into_iter().for_each(|block| visit(block.get(lane).key(), range));
        };
        let nearest = least.reduce_min();
        if nearest > limit(*range) {
            return;
        }
        let lane =
            least.simd_eq(i16x8::splat(nearest)).to_bitmask().trailing_zeros() as usize % LANES;
        let at = found.as_array()[lane] as usize;
        excesses[at].as_mut_array()[lane] = i16::MAX;
        propose(at, lane, range);
        let limit = i16x8::splat(limit(*range) + 1);
        for (first, eight) in (0..).step_by(8).zip(excesses.chunks(8)) {
            let lanes = eight
                .iter()
                .rfold(0, |all, &own| all << LANES | u64::from(limit.simd_gt(own).to_bitmask()));
            ones(lanes).for_each(|bit| propose(first + bit / LANES, bit % LANES, range));
        }
    }
}
