//! The members sorted into square cells, row by row, on a table that wraps around.
//!
//! Sorting anew in each tick is cheaper than a search of the world's index for each member. Most
//! members are *small*: their neighbours of that kind are in the cells around their own, and each
//! looks at the later half of those. Of any other two, the one with the greater extent finds the
//! other, so a giant widens no other's search.

use alloc::vec::Vec;
use core::ops::Range;

use wide::i16x16;

use super::member::Member;
use super::xy::Xy;
use crate::world::Slot;

/// A cell is 2^13 steps wide.
const STEP_BITS: u32 = 13;
/// In steps. Two extents below this, and a few steps, fit 15 bits.
const WIDE: i16 = 16_000;
const LANES: usize = 16;
/// A proposal costs about as much as a look at so many members.
const PROPOSAL_WORK: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// The cell of each slot that is being sorted.
    homes: Vec<u32>,
    /// By place: x and y in steps, wrapped to 16 bits, and the extent; and a spare vector's worth.
    rough: [Vec<i16>; 3],
    /// Where each cell's members start, and the last one's end.
    starts: Vec<u32>,
    table: Table,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Table {
    /// The logarithm of a cell's width in ULP.
    size_bits: u32,
    /// Its cells, a power of two.
    pub(super) len: usize,
    /// How many cells on the one above is. Under a quarter of all, so no two find each other.
    pub(super) stride: usize,
}

impl Table {
    /// One with at least so many cells.
    pub(super) fn new(cells: usize, size_bits: u32) -> Self {
        let len = cells.next_power_of_two().max(64);
        Self { size_bits, len, stride: len.isqrt() & !7 | 5 }
    }

    /// In ULP.
    #[inline(always)]
    pub(super) fn half_cell(self) -> i64 {
        1 << (self.size_bits - 1)
    }

    #[inline(always)]
    pub(super) fn locate(self, point: Xy) -> [i64; 2] {
        [point.x >> self.size_bits, point.y >> self.size_bits]
    }

    #[inline(always)]
    pub(super) fn cell(self, [x, y]: [i64; 2]) -> usize {
        (x as usize).wrapping_add((y as usize).wrapping_mul(self.stride)) & (self.len - 1)
    }

    /// From ULP to steps.
    #[inline]
    fn shift(self) -> u32 {
        self.size_bits.saturating_sub(STEP_BITS)
    }
}

/// The finds of many searches, since each loop over them ends in a wrong guess.
struct Finds<F> {
    /// A member's place, another place, and a bit for each from there on that it has found.
    list: [[u32; 3]; 64],
    len: usize,
    propose: F,
    /// That of the proposals so far.
    work: usize,
}

impl<F: FnMut(usize, usize)> Finds<F> {
    #[inline(always)]
    fn add(&mut self, place: usize, start: usize, found: u32) {
        self.list[self.len % 64] = [place as u32, start as u32, found];
        self.len += usize::from(found != 0);
        if self.len == self.list.len() {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let (mut at, len) = (0, core::mem::take(&mut self.len));
        while at < len {
            let [place, start, found] = &mut self.list[at % 64];
            (self.propose)(*place as usize, (*start + found.trailing_zeros()) as usize);
            self.work += PROPOSAL_WORK;
            *found &= *found - 1;
            at += usize::from(*found == 0);
        }
    }
}

impl Cells {
    /// Gives some slots, by place.
    #[inline(never)]
    pub(super) fn sort(
        &mut self,
        table: Table,
        slots: &[Slot],
        position: impl Fn(Slot) -> Xy,
        sorted: &mut Vec<Slot>,
    ) {
        self.table = table;
        self.starts.clear();
        self.starts.resize(table.len + 1, 0);
        self.homes.resize(slots.len(), 0);
        sorted.resize(slots.len(), 0);
        let (starts, sorted, mut end) = (&mut self.starts[..], &mut sorted[..], 0);
        for (home, &slot) in self.homes.iter_mut().zip(slots) {
            *home = table.cell(table.locate(position(slot))) as u32;
            starts[*home as usize] += 1;
        }
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        for (&home, &slot) in self.homes.iter().zip(slots) {
            let start = &mut starts[home as usize];
            *start -= 1;
            sorted[*start as usize] = slot;
        }
    }

    /// Makes ready to search among the members, with the extents that they have now.
    pub(super) fn measure(&mut self, members: &[Member]) {
        let shift = self.table.shift();
        self.rough.iter_mut().for_each(|parts| parts.resize(members.len() + LANES, 0));
        let [xs, ys, extents] = &mut self.rough;
        for (((member, x), y), extent) in members.iter().zip(xs).zip(ys).zip(extents) {
            (*x, *y) = ((member.position.x >> shift) as i16, (member.position.y >> shift) as i16);
            *extent = (member.extent() >> shift).min(WIDE.into()) as i16;
        }
    }

    /// Proposes at least each two neighbours, once. It gives the work, and stops once that is above `most`.
    #[inline]
    pub(super) fn search(
        &self,
        members: &[Member],
        most: usize,
        propose: impl FnMut(usize, usize),
    ) -> usize {
        let (table, starts, len) = (self.table, &self.starts[..], members.len() + LANES);
        let rough = self.rough.each_ref().map(|parts| &parts[..len]);
        let (mut finds, mut work) = (Finds { list: [[0; 3]; 64], len: 0, propose, work: 0 }, 0);
        let half_cell = (table.half_cell() >> table.shift()) as i16;
        for (place, member) in members.iter().enumerate() {
            let cell = table.cell(table.locate(member.position));
            let above = (cell + table.stride - 1) & (table.len - 1);
            if rough[2][place] < half_cell && cell.max(above) + 3 <= table.len {
                let own = rough.map(|parts| i16x16::splat(parts[place]));
                let above = [above, above + 3].map(|it| starts[it]);
                let mut test = |run: Range<usize>| {
                    work += 1 + run.end - run.start;
                    test_run(
                        rough,
                        own,
                        run,
                        |_| i16x16::splat(half_cell),
                        |start, found| finds.add(place, start, found),
                    );
                };
                test(place + 1..starts[cell + 2] as usize);
                test(above[0] as usize..above[1] as usize);
            } else {
                work += self.search_around(members, place, half_cell, &mut finds);
            }
            if work + finds.work > most {
                break;
            }
        }
        finds.flush();
        work + finds.work
    }

    /// The same for one that is not small, or is at the table's end.
    #[inline(never)]
    fn search_around(
        &self,
        members: &[Member],
        place: usize,
        half_cell: i16,
        finds: &mut Finds<impl FnMut(usize, usize)>,
    ) -> usize {
        let (table, rough) = (self.table, self.rough.each_ref().map(Vec::as_slice));
        let (member, extent, mut work) = (&members[place], rough[2][place], 0);
        let own = rough.map(|parts| i16x16::splat(parts[place]));
        let mut test = |run: Range<usize>| {
            work += 1 + run.len();
            if extent == WIDE {
                let rank = |place: usize| (members[place].extent(), place);
                let lesser = run.filter(|&other| rank(other) < rank(place));
                return lesser.for_each(|other| finds.add(place, other, 1));
            }
            // Of two equals, the earlier finds the later.
            let beyond = |start: usize| {
                let itself = (place as isize - start as isize).clamp(-1, LANES as isize) as i16;
                let lanes = i16x16::from_array(core::array::from_fn(|lane| lane as i16));
                own[2] - lanes.simd_gt(i16x16::splat(itself))
            };
            let below =
                |start| if extent < half_cell { i16x16::splat(half_cell) } else { beyond(start) };
            test_run(rough, own, run, below, |start, found| finds.add(place, start, found));
        };
        if extent < half_cell {
            let cell = table.cell(table.locate(member.position));
            test(place + 1..self.starts[cell + 1] as usize);
            self.runs(cell + 1, 1).chain(self.runs(cell + table.stride - 1, 3)).for_each(test);
            return work;
        }
        let reach = 2 * member.extent() + (1 << table.shift());
        let reach = Xy { x: reach, y: reach };
        let [low, high] =
            [member.position - reach, member.position + reach].map(|at| table.locate(at));
        let [columns, rows] =
            [0, 1].map(|axis| (high[axis] - low[axis] + 1).min(table.len as i64) as usize);
        let (first, span) =
            (table.cell(low), (rows - 1).saturating_mul(table.stride).saturating_add(columns));
        if columns >= table.stride || span > table.len {
            self.runs(first, span.min(table.len)).for_each(test);
        } else {
            (0..rows).flat_map(|row| self.runs(first + row * table.stride, columns)).for_each(test);
        }
        work
    }

    /// The places in so many cells from one on.
    #[inline]
    fn runs(&self, first: usize, count: usize) -> impl Iterator<Item = Range<usize>> {
        let (first, len) = (first & (self.table.len - 1), self.table.len);
        let run = |from: usize, to: usize| self.starts[from] as usize..self.starts[to] as usize;
        let wrapped = (first + count > len).then(|| run(0, first + count - len));
        [run(first, len.min(first + count))].into_iter().chain(wrapped)
    }
}

/// Gives, for the first place of each vector's worth in a run, a bit for each member that may be
/// near to `own`, and whose extent is below a limit. An empty run is tested too, which is cheaper
/// than the branch.
#[inline(always)]
fn test_run(
    rough: [&[i16]; 3],
    [x, y, extent]: [i16x16; 3],
    Range { mut start, end }: Range<usize>,
    limit: impl Fn(usize) -> i16x16,
    mut give: impl FnMut(usize, u32),
) {
    loop {
        let load =
            |part: usize| i16x16::from_array(*rough[part][start..].first_chunk().expect("so many"));
        // A difference that wraps only gets shorter, and two squares round down more than one.
        // Rounding takes under 2 steps from the extents, and adds under √2 to the distance.
        let (square, theirs) = (|value: i16x16| value.mul_keep_high(value), load(2));
        let apart = square(load(0) - x).saturating_add(square(load(1) - y));
        let is_far = apart.simd_gt(square(theirs + (extent + i16x16::splat(4))));
        let found = (limit(start).simd_gt(theirs) & !is_far).to_bitmask();
        give(start, found & ((1 << (end - start).min(LANES)) - 1));
        start += LANES;
        if start >= end {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    /// Members on a lattice of half cells, or an ULP beside it, with extents that tie as often.
    fn scatter(rng: &mut Rng, count: usize, size_bits: u32) -> Vec<Member> {
        let half = 1_i64 << (size_bits - 1);
        let spread = [0; 2].map(|_| 1 << rng.int(0..=7));
        let member = |_| {
            let mut length = |halves: i64| {
                let beside = if rng.int(0..=1) == 0 { rng.int(-1..=1) } else { rng.int(-half..=0) };
                halves.saturating_mul(half).clamp(-1 << 56, 1 << 56) + beside
            };
            let [x, y, usual, giant] = [0, 0, 1, 0].map(&mut length);
            let [column, row, more] =
                [spread[0], spread[1], 40].map(|most| rng.int(-most..=most).saturating_mul(half));
            let within = |part: i64, by: i64| part.saturating_add(by).clamp(-1 << 56, 1 << 56);
            let extent = match rng.int(0..=19) {
                0 => 0,
                1 => within(giant, more).abs(),
                2 => usual * rng.int(2..=4),
                _ => usual,
            };
            let position = Xy { x: within(x, column), y: within(y, row) };
            Member { position, radius: extent, ..Member::default() }
        };
        (0..count).map(member).collect()
    }

    #[test]
    fn each_near_pair_is_proposed_once() {
        let (mut rng, mut cells, mut slots) = (Rng::new(1), Cells::default(), Vec::new());
        let mut near_pairs = 0;
        for size_bits in (2..=57).cycle().take(336) {
            let count = 1 << rng.int(0..=8);
            let count = rng.int(count..=count * 5 / 4) as usize;
            let added = scatter(&mut rng, count, size_bits);
            let unsorted = Vec::from_iter(0..count as Slot);
            cells.sort(
                Table::new(count, size_bits),
                &unsorted,
                |slot| added[slot as usize].position,
                &mut slots,
            );
            let members = Vec::from_iter(slots.iter().map(|&slot| added[slot as usize]));
            cells.measure(&members);
            let mut times = alloc::vec![0; count * count];
            cells.search(&members, usize::MAX, |a, b| times[a.max(b) * count + a.min(b)] += 1);
            for (a, own) in members.iter().enumerate() {
                assert_eq!(times[a * count + a], 0, "{own:?}");
                for (other, &times) in members[..a].iter().zip(&times[a * count..]) {
                    let (apart, reach) = (own.position - other.position, own.radius + other.radius);
                    let [x, y, reach] = [apart.x, apart.y, reach].map(i128::from);
                    let is_near = x * x + y * y < reach * reach;
                    assert!(times == 1 || times == 0 && !is_near, "{times}: {own:?} {other:?}");
                    near_pairs += usize::from(is_near);
                }
            }
        }
        assert!(near_pairs > 50_000, "{near_pairs}");
    }
}
