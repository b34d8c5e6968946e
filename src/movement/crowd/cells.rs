//! The members sorted into cells, row by row, on a table that wraps around.
//!
//! Sorting anew in each tick is cheaper than a search of the world's index for each member. Of two
//! neighbours the one with the greater extent finds the other, so a giant widens no other's search.

use alloc::vec::Vec;

use wide::i16x8;

use super::member::Member;
use super::xy::Xy;
use crate::broad::ones;
use crate::math::Vec2;
use crate::world::{Slot, UnitRef};

/// A cell is 2^12 steps wide.
const STEP_BITS: u32 = 12;
/// In steps. Two extents below this, and a few steps, fit 15 bits.
const WIDE: i16 = 16_000;
const LANES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    added: Vec<(Xy, Slot)>,
    /// How many of them have each logarithm of their extent, roughly.
    sizes: Vec<u32>,
    /// By place: x and y in steps, wrapped to 16 bits, and the extent; and a spare vector's worth.
    rough: [Vec<i16>; 3],
    /// Where each cell's members start, and the last one's end.
    starts: Vec<u32>,
    /// The logarithm of a cell's width in ULP. It is twice as high, since each row costs a test.
    size_bits: u32,
    /// The logarithms of the table's width and height in cells.
    table_bits: [u32; 2],
}

impl Cells {
    pub(super) fn clear(&mut self) {
        self.added.clear();
        self.sizes.clear();
        self.sizes.resize(64, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, slot: Slot, unit: UnitRef<'_>, wish: Vec2) {
        let (radius, wish) = (unit.radius().to_bits(), Xy::from(wish));
        let extent = radius + (radius / 2).max(wish.x.abs()).max(wish.y.abs());
        self.sizes[(extent | 1).ilog2() as usize] += 1;
        self.added.push((unit.position().into(), slot));
    }

    /// Gives the slots that were added, by place.
    pub(super) fn sort(&mut self, slots: &mut Vec<Slot>) {
        let (count, mut smaller) = (self.added.len(), 0);
        let usual = self.sizes.iter().position(|&of_size| {
            smaller += of_size as usize;
            4 * smaller >= 3 * count
        });
        let bits = count.next_power_of_two().ilog2().max(3) + 1;
        self.size_bits = usual.unwrap_or(0) as u32 + 1;
        self.table_bits = [bits.div_ceil(2), bits / 2];
        let mut starts = core::mem::take(&mut self.starts);
        starts.clear();
        starts.resize((1 << bits) + 1, 0);
        self.added.iter().for_each(|&(at, _)| starts[self.cell(self.locate(at))] += 1);
        let mut end = 0;
        for count in &mut starts {
            end += *count;
            *count = end;
        }
        slots.resize(count, 0);
        for &(at, slot) in &self.added {
            let start = &mut starts[self.cell(self.locate(at))];
            *start -= 1;
            slots[*start as usize] = slot;
        }
        self.starts = starts;
    }

    /// Makes ready to search among the members, with the extents that they have now.
    pub(super) fn measure(&mut self, members: &[Member]) {
        let shift = self.size_bits.saturating_sub(STEP_BITS);
        self.rough.iter_mut().for_each(|parts| parts.resize(members.len() + LANES, 0));
        let [xs, ys, extents] = &mut self.rough;
        for (((member, x), y), extent) in members.iter().zip(xs).zip(ys).zip(extents) {
            (*x, *y) = ((member.position.x >> shift) as i16, (member.position.y >> shift) as i16);
            *extent = (member.extent() >> shift).min(WIDE.into()) as i16;
        }
    }

    #[inline]
    fn locate(&self, point: Xy) -> [i64; 2] {
        [point.x >> self.size_bits, point.y >> (self.size_bits + 1)]
    }

    #[inline]
    fn cell(&self, [x, y]: [i64; 2]) -> usize {
        let [width, height] = self.table_bits;
        ((y & ((1 << height) - 1)) << width | x & ((1 << width) - 1)) as usize
    }

    /// Visits the start and end of each run of places that is within `reach` of a point, once.
    #[inline(always)]
    fn each_run(&self, at: Xy, reach: i64, mut visit: impl FnMut(usize, usize)) {
        let reach = Xy { x: reach, y: reach };
        let (low, high) = (self.locate(at - reach), self.locate(at + reach));
        let count = |axis: usize| (high[axis] - low[axis] + 1).min(1 << self.table_bits[axis]);
        let (columns, width) = (count(0) as usize, 1 << self.table_bits[0]);
        let first = self.cell([low[0], 0]);
        let unwrapped = columns.min(width - first);
        let spans = [(first, unwrapped), (0, columns - unwrapped)];
        for &(column, columns) in &spans[..1 + usize::from(unwrapped < columns)] {
            for y in low[1]..low[1] + count(1) {
                let cell = self.cell([0, y]) + column;
                visit(self.starts[cell] as usize, self.starts[cell + columns] as usize);
            }
        }
    }

    /// A bit for each of eight members from `start` on that the one at `place` must find, unless it is
    /// surely too far.
    #[inline(always)]
    fn near(&self, [x, y, extent]: [i16x8; 3], place: usize, start: usize) -> u64 {
        let load = |part: usize| {
            i16x8::from_array(self.rough[part][start..start + LANES].try_into().expect("so many"))
        };
        // A difference that wraps only gets shorter, and two squares round down more than one.
        // Rounding takes under 2 steps from the extents, and adds under √2 to the distance.
        let (square, theirs) = (|value: i16x8| value.mul_keep_high(value), load(2));
        let apart = square(load(0) - x) + square(load(1) - y);
        let is_far = apart.simd_gt(square(theirs + extent + i16x8::splat(4)));
        let itself = i16x8::splat((place as isize - start as isize).clamp(-1, 8) as i16);
        // Of two equals, the earlier finds the later.
        let is_later = i16x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]).simd_gt(itself);
        u64::from((extent.simd_gt(theirs + is_later) & !is_far).to_bitmask() as u8)
    }

    /// Proposes at least the neighbours that the member at `place` must find, and gives the work.
    #[inline(always)]
    pub(super) fn search(
        &self,
        members: &[Member],
        place: usize,
        mut propose: impl FnMut(usize),
    ) -> usize {
        let (member, mut work) = (&members[place], 0);
        let step = 1 << self.size_bits.saturating_sub(STEP_BITS);
        let (at, reach) = (member.position, 2 * member.extent() + step);
        if self.rough[2][place] == WIDE {
            let rank = |place: usize| (members[place].extent(), place);
            self.each_run(at, reach, |start, end| {
                work += 1 + end - start;
                (start..end).filter(|&other| rank(other) < rank(place)).for_each(&mut propose);
            });
            return work;
        }
        let own = [0, 1, 2].map(|part| i16x8::splat(self.rough[part][place]));
        // The finds of several runs are gathered, since each loop over them ends in a wrong guess.
        let (mut found, mut starts, mut runs) = (0, [0; 8], 0);
        let mut flush = |found: u64, starts: &[usize; 8]| {
            ones(found).for_each(|bit| propose(starts[bit / LANES] + bit % LANES));
        };
        self.each_run(at, reach, |mut start, end| {
            work += 1 + end - start;
            // An empty run is tested too, which is cheaper than the branch.
            loop {
                let within = (1 << (end - start).min(LANES)) - 1;
                found |= (self.near(own, place, start) & within) << (LANES * runs);
                starts[runs] = start;
                runs += 1;
                if runs == starts.len() {
                    flush(found, &starts);
                    (found, runs) = (0, 0);
                }
                start += LANES;
                if start >= end {
                    break;
                }
            }
        });
        flush(found, &starts);
        work
    }
}
