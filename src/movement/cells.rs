//! A crowd sorted into cells, row by row, on a table that wraps around.
//!
//! Sorting anew in each tick is cheaper than a search of the world's index for each member.

use alloc::vec::Vec;

use wide::i16x8;

use super::neighbours::{Member, Neighbours};
use super::tree::Tree;
use crate::broad::ones;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;

/// A search that would read more rows and members than this is left to a tree.
const BUDGET: usize = 256;
/// A cell is 2^12 steps wide, so two radii and a few steps fit 15 bits.
const STEP_BITS: u32 = 12;
const LANES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// By cell, and then the giants.
    pub(super) members: Vec<Member>,
    /// Their x, y and radius in steps, wrapped to 16 bits, and a spare vector's worth.
    rough: [Vec<i16>; 3],
    /// Where each cell's members start, and the last one's end.
    starts: Vec<u32>,
    /// The cell of each member, as they were given.
    homes: Vec<u32>,
    /// The logarithm of a cell's width in ULP. It is twice as high, since each row costs a test.
    pub(super) size_bits: u32,
    /// The logarithms of the table's width and height in cells.
    table_bits: [u32; 2],
    /// The greatest radius in the cells.
    radius: Fx,
    /// Those that would widen every search.
    giants: Tree,
}

/// The members that a search has yet to offer: a byte of bits for each of some runs of eight.
#[derive(Default)]
struct Pending {
    bits: u64,
    starts: [usize; 8],
    len: usize,
}

impl Pending {
    #[inline(always)]
    fn offer(&mut self, members: &[Member], neighbours: &mut Neighbours<'_>) {
        for bit in ones(self.bits) {
            neighbours.offer(&members[self.starts[bit / LANES] + bit % LANES]);
        }
        (self.bits, self.len) = (0, 0);
    }
}

impl Cells {
    pub(super) fn sort(&mut self, members: &[Member]) {
        let giant_cell = self.find_homes(members);
        let Self { starts, homes, rough, .. } = self;
        starts.clear();
        starts.resize(giant_cell + 1, 0);
        homes.iter().for_each(|&home| starts[home as usize] += 1);
        let mut end = 0;
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        self.members.resize(members.len(), Member::default());
        rough.iter_mut().for_each(|parts| parts.resize(members.len() + LANES, 0));
        let shift = self.size_bits.saturating_sub(STEP_BITS);
        for (member, &home) in members.iter().zip(&*homes) {
            starts[home as usize] -= 1;
            let place = starts[home as usize];
            self.members[place as usize] = Member { place, ..*member };
            let values = [member.position.x, member.position.y, member.radius];
            for (parts, value) in rough.iter_mut().zip(values) {
                parts[place as usize] = (value.to_bits() >> shift) as i16;
            }
        }
        self.giants.build(&self.members[starts[giant_cell] as usize..]);
    }

    /// Sizes the cells and gives each member one. Returns the giants', which is the last.
    fn find_homes(&mut self, members: &[Member]) -> usize {
        let sum: i128 = members.iter().map(|member| member.radius.wide()).sum();
        let mean = (sum / members.len().max(1) as i128) as u64;
        let bits = members.len().next_power_of_two().ilog2().max(3) + 1;
        self.size_bits = (mean + mean / 2).next_power_of_two().ilog2();
        self.table_bits = [bits.div_ceil(2), bits / 2];
        let (most, mut greatest) = (Fx::from_bits(3 * mean as i64), Fx::ZERO);
        let mut homes = core::mem::take(&mut self.homes);
        homes.clear();
        homes.extend(members.iter().map(|member| {
            if member.radius > most {
                return 1 << bits;
            }
            greatest = greatest.max(member.radius);
            self.cell(self.locate(member.position)) as u32
        }));
        (self.homes, self.radius) = (homes, greatest);
        1 << bits
    }

    #[inline]
    fn locate(&self, point: Vec2) -> [i64; 2] {
        [point.x.to_bits() >> self.size_bits, point.y.to_bits() >> (self.size_bits + 1)]
    }

    #[inline]
    fn cell(&self, [x, y]: [i64; 2]) -> usize {
        let [width, height] = self.table_bits;
        ((y & ((1 << height) - 1)) << width | x & ((1 << width) - 1)) as usize
    }

    /// A bit for each of eight members, from a place on, unless it is surely clear of one.
    #[inline(always)]
    fn near(&self, [x, y, radius]: [i16x8; 3], start: usize) -> u64 {
        let load = |part: usize| {
            i16x8::from_array(self.rough[part][start..start + LANES].try_into().expect("so many"))
        };
        // A difference that wraps only gets shorter, and two squares round down more than one.
        let square = |value: i16x8| value.mul_keep_high(value);
        let apart = square(load(0) - x) + square(load(1) - y);
        u64::from(!apart.simd_gt(square(load(2) + radius)).to_bitmask() as u8)
    }

    /// Offers every member that can be one of the neighbours, or gives up and says false.
    #[inline(always)]
    pub(super) fn search(&self, neighbours: &mut Neighbours<'_>) -> bool {
        let &Member { position, radius, place, .. } = neighbours.member;
        let area = Bounds::around(position, radius + self.radius);
        let (low, high) = (self.locate(area.min()), self.locate(area.max()));
        // No cell may come twice.
        let count = |axis: usize| (high[axis] - low[axis] + 1).min(1 << self.table_bits[axis]);
        let (columns, rows) = (count(0) as usize, count(1) as usize);
        let (width, first) = (1 << self.table_bits[0], self.cell([low[0], 0]));
        let (unwrapped, mut work) = (columns.min(width - first), rows);
        // Rounding takes under 2 steps from the radii, and adds under √2 to the distance.
        let own = |part: usize| i16x8::splat(self.rough[part][place as usize]);
        let rough = [own(0), own(1), own(2) + i16x8::splat(4)];
        let forced = if radius > self.radius { u8::MAX.into() } else { 0 };
        let mut pending = Pending::default();
        let spans = [(first, unwrapped), (0, columns - unwrapped)];
        for &(column, count) in &spans[..1 + usize::from(unwrapped < columns)] {
            for y in low[1]..low[1] + rows as i64 {
                let cell = self.cell([0, y]) + column;
                let (mut start, end) =
                    (self.starts[cell] as usize, self.starts[cell + count] as usize);
                work += end - start;
                if work > BUDGET {
                    return false;
                }
                // An empty run is tested too, which is cheaper than the branch.
                loop {
                    let within = (1 << (end - start).min(LANES)) - 1;
                    let itself = 1 << (place as usize).wrapping_sub(start).min(LANES);
                    let near = (self.near(rough, start) | forced) & within & !itself;
                    pending.bits |= near << (LANES * pending.len);
                    pending.starts[pending.len] = start;
                    pending.len += 1;
                    if pending.len == pending.starts.len() {
                        pending.offer(&self.members, neighbours);
                    }
                    start += LANES;
                    if start >= end {
                        break;
                    }
                }
            }
        }
        pending.offer(&self.members, neighbours);
        self.giants.search(neighbours);
        true
    }
}
