//! The search for the nearest entries beyond the cells around a point: down the trees of regions,
//! the nearest first, to areas that are searched from their near edge on.

use core::mem::take;

use wide::i16x8;

use super::block::{LANES, NONE};
use super::cells::{CELL_BITS, Cells};
use super::distant::{DistantArea, Sizes, squared};
use super::nearest::{NearestSearch, Visit};
use super::ones;
use super::regions::{MOST_TREES, Node};
use crate::math::Fx;
use crate::prefetch::prefetch_at;

/// So many buckets are measured together, in a list with room for some more of their blocks.
const MOST_BUCKETS: usize = 48;
const MOST_BLOCKS: usize = 64;

impl NearestSearch<'_> {
    /// The square of the most whole cells that can lie between the point and a centre in range.
    #[inline(always)]
    fn most_cells(&self, range: Fx) -> u64 {
        (squared([self.width(range), 0]) >> (2 * CELL_BITS)).try_into().unwrap_or(u64::MAX)
    }

    /// Searches below the roots, or a branch's children.
    #[inline(never)]
    pub(super) fn search_nodes(&self, nodes: &[Node], range: &mut Fx, visit: Visit<'_>) {
        const PLACE: u64 = MOST_TREES as u64 - 1;
        let cell = self.around.0.map(|at| at >> CELL_BITS);
        // Each node's squared gap, with its place for the lowest bits.
        let (mut keys, mut least) = ([u64::MAX; MOST_TREES], u64::MAX);
        for (place, (key, node)) in (0..).zip(keys.iter_mut().zip(nodes)) {
            *key = node.squared_gap(cell) & !PLACE | place;
            least = least.min(*key);
        }
        for _ in nodes {
            if least & !PLACE > self.most_cells(*range) {
                return;
            }
            let place = (least & PLACE) as usize;
            match &nodes[place] {
                node if node.is_area() => self.search_area(node.cells(), range, visit),
                node => self.search_nodes(self.grid.regions.children(node), range, visit),
            }
            keys[place] = u64::MAX;
            least = keys.into_iter().fold(u64::MAX, u64::min);
        }
    }

    /// Allows four times the excess in each round, until that covers the range.
    #[inline(never)]
    fn search_area(&self, all: Cells, range: &mut Fx, visit: Visit<'_>) {
        let (grid, area) = (self.grid, &DistantArea::new(all, self.around.0));
        let (mut depth, mut wanted) = (area.first_depth(), area.excess_at(self.width(*range)));
        let mut seen = area.is_beside_point().then(|| self.around.cells());
        let numbers = &mut [0; MOST_BLOCKS];
        while wanted >= 0 {
            let (cells, farthest) = area.cells_within(depth.min(wanted));
            let distance = farthest.min(self.width(*range));
            let sizes = &area.sizes(distance, grid.reach(self.probe), grid.grain(self.probe));
            let mut len = 0;
            grid.tiles.each_window(
                cells,
                grid.tiles.window_of(cells),
                #[inline(always)]
                |window| {
                    let left_out = seen.map_or(0, |seen| seen.mask_from(window.low));
                    for bucket in grid.buckets(window.low, window.used & !left_out) {
                        if len >= MOST_BUCKETS {
                            self.propose_buckets(
                                numbers,
                                take(&mut len),
                                area,
                                sizes,
                                range,
                                visit,
                            );
                        }
                        prefetch_at(&grid.blocks, bucket);
                        prefetch_at(&grid.fills, bucket);
                        numbers[len] = bucket as u32;
                        len += 1;
                    }
                    true
                },
            );
            self.propose_buckets(numbers, len, area, sizes, range, visit);
            wanted = area.excess_at(self.width(*range));
            if wanted <= depth || cells == all {
                return;
            }
            (seen, depth) = (Some(cells), 4 * depth);
        }
    }

    /// Proposes the entries in range of the first so many buckets of a list. The nearest comes first,
    /// which spares most others.
    #[inline(never)]
    fn propose_buckets(
        &self,
        numbers: &mut [u32; MOST_BLOCKS],
        mut end: usize,
        area: &DistantArea,
        sizes: &Sizes,
        range: &mut Fx,
        visit: Visit<'_>,
    ) {
        let grid = self.grid;
        let limit = |range: Fx| area.limit(self.radius(range) + sizes.rest);
        while end > 0 {
            // For each lane: the two least excesses, and the place in the list of the least.
            let (mut least, mut second, mut places) = (i16x8::MAX, i16x8::MAX, i16x8::ZERO);
            let (mut done, mut place) = (0, i16x8::ZERO);
            while done < end && end < MOST_BLOCKS {
                let (block, fill) = grid.block(numbers[done] as usize);
                // A branch on whether the bucket goes on would often be a wrong guess.
                numbers[end] = fill.next() as u32;
                (done, end) = (done + 1, end + usize::from(fill.next() != NONE));
                let own = area.excesses(block, sizes).max(fill.floors());
                places = places.max(least.simd_gt(own) & place);
                (least, second) = (least.min(own), second.min(least.max(own)));
                place += i16x8::ONE;
            }
            let mut most = limit(*range);
            while let nearest = least.reduce_min()
                && nearest <= most
            {
                let is_nearest = least.simd_eq(i16x8::splat(nearest));
                for lane in ones(is_nearest.to_bitmask().into()).map(|lane| lane % LANES) {
                    let number = numbers[places.as_array()[lane] as usize];
                    visit(grid.blocks[number as usize].get(lane).key(), range);
                }
                (least, most) = (least.max(is_nearest ^ i16x8::MIN), limit(*range));
            }
            if second.reduce_min() <= most {
                for (place, &number) in (0..).zip(&numbers[..done]) {
                    let (block, fill) = grid.block(number as usize);
                    let own = area.excesses(block, sizes).max(fill.floors());
                    let is_out =
                        own.simd_gt(i16x8::splat(most)) | places.simd_eq(i16x8::splat(place));
                    for lane in ones((is_out.to_bitmask() ^ 0xff).into()) {
                        visit(block.get(lane % LANES).key(), range);
                        most = limit(*range);
                    }
                }
            }
            if done == end {
                return;
            }
            numbers.copy_within(done..end, 0);
            end -= done;
        }
    }
}
