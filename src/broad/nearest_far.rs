//! The search for the nearest entries beyond the cells around a point: through the camps, or else down
//! the tree of regions, to areas that are searched from their near edge on.

use wide::i16x8;

use super::block::{Block, LANES};
use super::camps::MOST_CAMPS;
use super::cells::{CELL_BITS, Cells};
use super::distant::{DistantArea, squared};
use super::nearest::{NearestSearch, Visit};
use super::ones;
use super::regions::Node;
use crate::math::Fx;

/// So many blocks are measured before any of their entries is proposed.
const MOST_MEASURED: usize = 32;

/// Blocks of an area, with the excesses of their entries.
struct Measured<'a> {
    blocks: [Option<&'a Block>; MOST_MEASURED],
    excesses: [i16x8; MOST_MEASURED],
}

impl<'a> NearestSearch<'a> {
    #[inline(always)]
    pub(super) fn search_far(&self, range: &mut Fx, visit: Visit<'_>) {
        let measured = &mut Measured { blocks: [None; _], excesses: [i16x8::ZERO; _] };
        let (cell, mut limit) = (self.around.0.map(|at| at >> CELL_BITS), self.limit(*range));
        let mut search = |cells| {
            self.search_area(cells, measured, range, visit);
            self.limit(*range)
        };
        if let Some(camps) = self.grid.regions.camps.all() {
            search_camps(camps, cell, limit, search);
        } else if let Some(root) = self.grid.regions.root() {
            self.descend(root, cell, &mut limit, &mut search);
        }
    }

    /// The square of the most whole cells that can lie between the point and a centre in range.
    #[inline(always)]
    fn limit(&self, range: Fx) -> u64 {
        (squared([self.width(range), 0]) >> (2 * CELL_BITS)).try_into().unwrap_or(u64::MAX)
    }

    /// Searches the areas within a [limit](Self::limit), the nearer side first. `search` gives the new one.
    fn descend(
        &self,
        mut node: &'a Node,
        cell: [i64; 2],
        limit: &mut u64,
        search: &mut impl FnMut(Cells) -> u64,
    ) {
        while !node.cells().fits_area() {
            let [a, b] =
                self.grid.regions.children(node).map(|it| (it, it.cells().squared_gap(cell)));
            let (near, far) = if a.1 <= b.1 { (a, b) } else { (b, a) };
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
        *limit = search(node.cells());
    }

    /// Allows four times the excess in each round, until that covers the range.
    #[inline(never)]
    fn search_area(
        &self,
        all: Cells,
        measured: &mut Measured<'a>,
        range: &mut Fx,
        visit: Visit<'_>,
    ) {
        let (grid, area) = (self.grid, &DistantArea::new(all, self.around.0));
        let (mut depth, mut wanted) = (area.first_depth(), area.excess_at(self.width(*range)));
        let mut seen = area.is_beside_point().then(|| self.around.cells());
        while wanted >= 0 {
            let (cells, farthest) = area.cells_within(depth.min(wanted));
            let distance = farthest.min(self.width(*range));
            let sizes = area.sizes(distance, grid.reach(self.probe), grid.grain(self.probe));
            let mut len = 0;
            grid.tiles.each_window(
                cells,
                grid.tiles.window_of(cells),
                #[inline(always)]
                |window| {
                    let left_out = seen.map_or(0, |seen| seen.mask_from(window.low));
                    for bucket in grid.buckets(window.low, window.used & !left_out) {
                        grid.chain(bucket, |block, fill| {
                            if len >= MOST_MEASURED {
                                self.propose_measured(
                                    measured,
                                    len,
                                    (area, sizes.rest),
                                    range,
                                    visit,
                                );
                                len = 0;
                            }
                            measured.excesses[len] =
                                area.excesses(block, &sizes).max(fill.floors());
                            (measured.blocks[len], len) = (Some(block), len + 1);
                            true
                        });
                    }
                    true
                },
            );
            if len > 0 {
                self.propose_measured(measured, len, (area, sizes.rest), range, visit);
                wanted = area.excess_at(self.width(*range));
            }
            if wanted <= depth || cells == all {
                return;
            }
            (seen, depth) = (Some(cells), 4 * depth);
        }
    }

    /// Proposes those in range, of the first so many blocks. The nearest comes first, which spares
    /// most others.
    #[inline(never)]
    fn propose_measured(
        &self,
        Measured { blocks, excesses }: &mut Measured<'_>,
        len: usize,
        (area, rest): (&DistantArea, i64),
        range: &mut Fx,
        visit: Visit<'_>,
    ) {
        let excesses = &mut excesses[..len];
        // For each lane: the two least, and the block of the least.
        let (mut least, mut second) = (i16x8::MAX, i16x8::MAX);
        let (mut found, mut number) = (i16x8::ZERO, i16x8::ZERO);
        for &own in &*excesses {
            (found, number) = (found.max(least.simd_gt(own) & number), number + i16x8::ONE);
            (least, second) = (least.min(own), second.min(least.max(own)));
        }
        let limit = |range: Fx| area.limit(self.radius(range) + rest);
        let mut propose = |at: usize, lane: usize, range: &mut Fx| {
            blocks[at].into_iter().for_each(|block| visit(block.get(lane).key(), range));
        };
        let mut most = limit(*range);
        while let nearest = least.reduce_min()
            && nearest <= most
        {
            let is_nearest = least.simd_eq(i16x8::splat(nearest));
            for lane in ones(is_nearest.to_bitmask().into()).map(|lane| lane % LANES) {
                let at = found.as_array()[lane] as usize;
                excesses[at].as_mut_array()[lane] = i16::MAX;
                propose(at, lane, range);
            }
            (least, most) = (least.max(is_nearest ^ i16x8::MIN), limit(*range));
        }
        if second.reduce_min() > most {
            return;
        }
        for (first, eight) in (0..).step_by(8).zip(excesses.chunks(8)) {
            let beyond = i16x8::splat(limit(*range) + 1);
            let lanes = eight.iter().map(|&own| u64::from(beyond.simd_gt(own).to_bitmask()));
            for bit in ones(lanes.rfold(0, |all, own| all << LANES | own)) {
                propose(first + bit / LANES, bit % LANES, range);
            }
        }
    }
}

/// As [`NearestSearch::descend`], the nearest first.
#[inline(always)]
fn search_camps(
    camps: &[Cells],
    cell: [i64; 2],
    mut limit: u64,
    mut search: impl FnMut(Cells) -> u64,
) {
    const PLACE: u64 = MOST_CAMPS as u64 - 1;
    // Each round takes the two least keys from one on. A key is at most a camp's squared gap, with its
    // place for the lowest bits, and never `u64::MAX`.
    let (gap, mut from) = (|camp: &Cells| camp.squared_gap(cell).min(1 << 63) & !PLACE, 0);
    loop {
        let keys = (0..).zip(camps).map(|(place, camp)| gap(camp) | place);
        let nearest = keys.fold([u64::MAX; 2], |[least, second], key| {
            let key = if key < from { u64::MAX } else { key };
            [least.min(key), second.min(least.max(key))]
        });
        for key in nearest {
            if key == u64::MAX || key & !PLACE > limit {
                return;
            }
            (limit, from) = (search(camps[(key & PLACE) as usize]), key + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn camps_come_once_each_and_the_nearest_first_however_far_they_are() {
        let at = |place: i64| i64::from(i32::MAX) - 100 * (place * 7 % 16);
        let camps = Vec::from_iter(
            (0..16).map(|place| Cells { low: [at(place); 2], high: [at(place); 2] }),
        );
        let searched = |from: i64, limit: u64| {
            let mut all = Vec::new();
            search_camps(&camps, [from; 2], limit, |camp| (all.push(camp.low[0]), limit).1);
            all
        };
        let by_gap = Vec::from_iter((0..16).rev().map(|step| at(0) - 100 * step));
        assert_eq!(searched(0, u64::MAX), by_gap);
        assert_eq!(searched(by_gap[0], 2 * 250 * 250), by_gap[..3]);
        // These squares do not fit a word.
        assert_eq!(searched(i32::MIN.into(), u64::MAX).len(), 16);
    }
}
