//! Discs and boxes in 16-bit steps, laid out to be tested many at a time.
//!
//! An offset that wraps must be out of sight either way. A square keeps only its high half, so it is in units
//! of 2^16 square steps, rounded down.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use wide::bytemuck::{cast, cast_mut, cast_ref, cast_slice_mut};
use wide::{i16x8, i16x16, i16x32, i32x4};

use crate::broad::ones;
use crate::world::Slot;

const LANES: usize = 32;
const BOX_LANES: usize = 16;
/// The square of a disc that is out of the running. No true one is so large.
const OUT: i16 = i16::MAX;
/// An origin is at most 2^14 steps from the middle on each axis, and looks at most so far.
pub(super) const MOST_SIGHT: i16 = 15_100;
/// From any origin this is out of sight, whichever way the offset wraps.
const NOWHERE: Steps = [i16::MIN, 0];

/// By a square within sight, more than the distance that it stands for. Each axis rounds it by under 1.
const ROOTS: [i16; 3481] = {
    let (mut table, mut square) = ([0; 3481], 0);
    while square < table.len() {
        table[square] = ((square as u32 + 2) << 16).isqrt() as i16 + 1;
        square += 1;
    }
    table
};

/// A point, in steps.
pub(super) type Steps = [i16; 2];

/// The least and the greatest of each lane.
#[inline(always)]
fn bounds(vectors: impl Iterator<Item = i16x8>) -> [i16x8; 2] {
    vectors.fold([i16x8::MAX, i16x8::MIN], |[low, high], own| [low.min(own), high.max(own)])
}

/// The corners of a box around some points.
#[inline(always)]
pub(super) fn extent(points: impl Iterator<Item = Steps>) -> [Steps; 2] {
    bounds(points.map(|point| Disc::at(point).0)).map(|corner| Disc(corner).centre())
}

#[inline(always)]
fn least(vectors: impl Iterator<Item = i16x32>) -> i16 {
    vectors.fold(i16x32::MAX, i16x32::min).reduce_min()
}

/// `i16x32::splat` is compiled to a store for each lane, and a load that must wait for them.
#[inline(always)]
fn splat(value: i16) -> i16x32 {
    let first: i16x8 = cast(i32x4::splat((value as u16).into()));
    cast([cast::<_, i32x4>(first) | cast::<_, i32x4>(first) << 16; 4])
}

#[inline(always)]
fn square(value: i16x32) -> i16x32 {
    value.mul_keep_high(value)
}

/// A bit for each disc whose edge may be within so many steps.
#[inline(always)]
fn within(squares: i16x32, radii: i16x32, gap: i16x32) -> u32 {
    !squares.simd_gt(square(radii + gap)).to_bitmask()
}

/// Visits the set bits of some vectors, two at a time, since each loop over bits ends in a wrong guess.
#[inline(always)]
fn each_lane(mut vectors: impl Iterator<Item = u32>, mut visit: impl FnMut(usize)) {
    let mut first = 0;
    while let Some(low) = vectors.next() {
        let bits = u64::from(low) | u64::from(vectors.next().unwrap_or(0)) << LANES;
        ones(bits).for_each(|lane| visit(first + lane));
        first += 2 * LANES;
    }
}

/// The x, the y and the radius are its first lanes, and a slot is its second half.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disc(i16x8);

impl Disc {
    #[inline(always)]
    fn at(centre: Steps) -> Self {
        Self(cast([cast(centre), 0_u32, 0, 0]))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, [x, y]: Steps, radius: i16) {
        self.0.as_mut_array()[..3].copy_from_slice(&[x, y, radius]);
        cast_mut::<_, [Slot; 4]>(&mut self.0)[2] = slot;
    }

    #[inline(always)]
    pub(super) fn centre(&self) -> Steps {
        cast_ref::<_, [Steps; 4]>(&self.0)[0]
    }

    #[inline(always)]
    fn radius(&self) -> i16 {
        self.0.as_array()[2]
    }

    #[inline(always)]
    pub(super) fn slot(&self) -> Slot {
        cast_ref::<_, [Slot; 4]>(&self.0)[2]
    }
}

/// The memory of a list of discs.
#[derive(Clone, Debug, Default)]
pub(super) struct DiscBuffer {
    discs: Vec<Disc>,
    /// The x, the y and the radius.
    vectors: Vec<[i16x32; 3]>,
}

impl DiscBuffer {
    /// Room for a list of at most so many.
    #[inline(always)]
    pub(super) fn open(&mut self, most: usize) -> &mut [Disc] {
        if self.discs.len() < most + LANES {
            self.discs.resize(most + LANES, Disc::default());
            self.vectors.resize(most.div_ceil(LANES), [i16x32::ZERO; 3]);
        }
        &mut self.discs
    }

    /// Lays the first so many out in lanes.
    #[inline(always)]
    pub(super) fn close(&mut self, len: usize) -> Discs<'_> {
        self.discs[len..][..LANES].fill(Disc::at(NOWHERE));
        let vectors = &mut self.vectors[..len.div_ceil(LANES)];
        for (vectors, discs) in vectors.iter_mut().zip(self.discs.as_chunks::<LANES>().0) {
            let [xs, ys, radii]: &mut [[i16x8; 4]; 3] = cast_mut(vectors);
            for (at, eight) in discs.as_chunks::<8>().0.iter().enumerate() {
                [xs[at], ys[at], radii[at], ..] = i16x8::transpose(eight.map(|disc| disc.0));
            }
        }
        Discs { list: &self.discs[..len], vectors }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Discs<'a> {
    pub(super) list: &'a [Disc],
    vectors: &'a [[i16x32; 3]],
}

impl Discs<'_> {
    /// How many vectors a [`View`] of them takes.
    #[inline(always)]
    pub(super) fn vectors(&self) -> usize {
        self.vectors.len()
    }

    /// The same, where the compiler is to know how many those are.
    #[inline(always)]
    pub(super) fn of_vectors(&self, len: usize) -> Self {
        Self { vectors: &self.vectors[..len], ..*self }
    }

    /// As many as some vectors have room for.
    #[inline(always)]
    pub(super) fn views<'b>(&'b self, squares: &'b mut [i16x32]) -> impl Iterator<Item = View<'b>> {
        squares.chunks_exact_mut(self.vectors()).map(|squares| View { discs: self, squares })
    }

    /// One of those.
    #[inline(always)]
    pub(super) fn view<'b>(&'b self, squares: &'b mut [i16x32], at: usize) -> View<'b> {
        View { discs: self, squares: &mut squares[at * self.vectors()..][..self.vectors()] }
    }

    /// The corners of a box around the centres, and the least radius.
    pub(super) fn extent(&self) -> Option<([Steps; 2], i16)> {
        let [low, high] = bounds(self.list.iter().map(|disc| disc.0)).map(Disc);
        (!self.list.is_empty()).then(|| ([low.centre(), high.centre()], low.radius()))
    }

    /// Those whose edges may be within so many steps of a box of origins.
    #[inline(never)]
    pub(super) fn select<'b>(
        self,
        [low, high]: [Steps; 2],
        gap: i16,
        buffer: &'b mut DiscBuffer,
    ) -> Discs<'b> {
        let (near, mut len) = (buffer.open(self.list.len()), 0);
        let (gap, sides) = (splat(gap), [low, high].map(|at| at.map(splat)));
        let outside =
            |at: i16x32, axis: usize| square(at - at.max(sides[0][axis]).min(sides[1][axis]));
        let is_near = |&[x, y, radii]: &[i16x32; 3]| {
            within(outside(x, 0).saturating_add(outside(y, 1)), radii, gap)
        };
        each_lane(self.vectors.iter().map(is_near), |at| {
            (near[len], len) = (self.list[at], len + 1)
        });
        buffer.close(len)
    }
}

/// How many discs a view has within some steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choice {
    /// It counts to 2.
    pub(super) count: u16,
    /// If the count is 1, the index of that one. Otherwise that of any disc.
    pub(super) index: u16,
}

/// The squared distances of some discs from an origin.
pub(super) struct View<'a> {
    pub(super) discs: &'a Discs<'a>,
    pub(super) squares: &'a mut [i16x32],
}

/// More than the distance that a square stands for, or else more than [`MOST_SIGHT`].
#[inline(always)]
fn root(square: i16) -> i16 {
    ROOTS[usize::from(square as u16).min(ROOTS.len() - 1)]
}

/// At least the root of a whole square, rounded down, and at most 1/256 and 2 steps more.
#[inline(always)]
fn close_root(square: u32) -> i32 {
    let half = (square | 1 << 9).ilog2().div_ceil(2) - 5;
    i32::from(root((square >> (2 * half)) as i16)) << half >> 8
}

impl View<'_> {
    /// Puts all in the running, measures them from an origin, and gives the [distance](Self::distance).
    #[inline(always)]
    pub(super) fn measure(&mut self, origin: Steps) -> i16 {
        let (from, all) = (origin.map(splat), self.discs.vectors.iter().zip(&mut *self.squares));
        root(least(all.map(|(&[x, y, _], squares)| {
            *squares = square(x - from[0]).saturating_add(square(y - from[1]));
            *squares
        })))
    }

    /// More than the steps to the nearest centre in the running, or else more than [`MOST_SIGHT`].
    #[inline(always)]
    pub(super) fn distance(&self) -> i16 {
        root(least(self.squares.iter().copied()))
    }

    /// The index of a disc in the running whose centre is about the nearest.
    #[inline]
    pub(super) fn nearest(&self) -> Option<usize> {
        let least = least(self.squares.iter().copied());
        let found = self.squares.iter().enumerate().fold(0, |found, (at, squares)| {
            let lanes = squares.simd_eq(splat(least)).to_bitmask();
            select_unpredictable(lanes == 0, found, at * LANES + lanes.trailing_zeros() as usize)
        });
        ((least as usize) < ROOTS.len()).then_some(found)
    }

    #[inline(always)]
    fn within(&self, gap: i16) -> impl Iterator<Item = u32> {
        let (gap, all) = (splat(gap), self.squares.iter().zip(self.discs.vectors));
        all.map(move |(&squares, &[_, _, radii])| within(squares, radii, gap))
    }

    /// Visits the discs in the running whose edges may be within so many steps.
    #[inline(always)]
    pub(super) fn each_within(&self, gap: i16, visit: impl FnMut(usize)) {
        each_lane(self.within(gap), visit);
    }

    /// Of those, measured one by one: the steps to the nearest edge, its index, and the fewest steps by which
    /// any other is farther. Both are still a few steps off, since the discs and their roots are rounded.
    #[inline(always)]
    pub(super) fn nearest_edge(&self, origin: Steps, gap: i16) -> (i16, u16, i32) {
        let (mut first, mut second, mut farthest) = (i32::MAX, i32::MAX, 0);
        self.each_within(gap, |at| {
            let disc = &self.discs.list[at];
            let [x, y] = [0, 1].map(|i| i32::from(disc.centre()[i]) - i32::from(origin[i]));
            let distance = close_root((x * x + y * y) as u32);
            let own = (distance - i32::from(disc.radius())) << 16 | at as i32;
            (first, second) = (first.min(own), second.min(first.max(own)));
            farthest = distance.max(farthest);
        });
        ((first >> 16) as i16, first as u16, (second >> 16) - (first >> 16) - farthest / 256)
    }

    /// Counts them.
    #[inline(always)]
    pub(super) fn choose(&self, gap: i16) -> Choice {
        let (mut sum, mut all, mut last) = (0, 0, 0);
        for (at, lanes) in self.within(gap).map(u64::from).enumerate() {
            (sum, all) = (sum + lanes, all | lanes);
            last = select_unpredictable(lanes == 0, last, at);
        }
        // Two in one lane carry, and so differ from `all` as two in different lanes do from the lowest.
        let is_many = sum != all & all.wrapping_neg();
        Choice {
            count: u16::from(all != 0) + u16::from(is_many),
            index: (last * LANES + all.trailing_zeros() as usize % LANES) as u16,
        }
    }

    /// Takes a disc out of the running.
    #[inline]
    pub(super) fn drop_one(&mut self, index: usize) {
        // A store to one lane would hold up the next load of its vector.
        let (lanes, at) = (i16x8::from([0, 1, 2, 3, 4, 5, 6, 7]), i16x8::splat(index as i16 % 8));
        cast_slice_mut::<_, i16x8>(self.squares)[index / 8] |=
            lanes.simd_eq(at) & i16x8::splat(OUT);
    }

    /// The same for the unit that stands at the origin.
    #[inline(always)]
    pub(super) fn drop_own(&mut self, slot: Slot) {
        for at in 0..self.squares.len() {
            let lanes = self.squares[at].simd_eq(i16x32::ZERO).to_bitmask();
            for index in ones(lanes.into()).map(|lane| at * LANES + lane) {
                if self.discs.list[index].slot() == slot {
                    self.drop_one(index);
                }
            }
        }
    }

    /// Drops the discs whose centres' segments from the origin surely meet a box, and gives the
    /// new [distance](Self::distance).
    #[inline]
    pub(super) fn drop_shadow(&mut self, origin: Steps, [low, high]: [Steps; 2]) -> i16 {
        let offset =
            |at: i16, from: i16| (i32::from(at) - i32::from(from)).clamp(-0x7fff, 0x7fff) as i16;
        let [[left, bottom], [right, top]] =
            [low, high].map(|at| [offset(at[0], origin[0]), offset(at[1], origin[1])]);
        let (is_east, is_west, is_north, is_south) = (left > 0, right < 0, bottom > 0, top < 0);
        if (left > right) | (bottom > top) | !(is_east | is_west | is_north | is_south) {
            return self.distance();
        }
        // The corners on its outline: clockwise from the origin's view of it, and counter-clockwise.
        let pick = select_unpredictable;
        let clockwise = [
            pick(is_north | !is_south & is_west, right, left),
            pick(is_west | !is_east & is_south, top, bottom),
        ];
        let counter = [
            pick(is_south | !is_north & is_west, right, left),
            pick(is_east | !is_west & is_south, top, bottom),
        ];
        // Lengthened, so that the high half of a product keeps its precision.
        let [clockwise, counter] = [clockwise, counter].map(|way: Steps| {
            let shift = (way[0].unsigned_abs() | way[1].unsigned_abs()).leading_zeros() - 1;
            way.map(|part| i16x8::splat(part << shift))
        });
        let least =
            [pick(is_east, left, i16::MIN), pick(is_north, bottom, i16::MIN)].map(i16x8::splat);
        let most =
            [pick(is_west, right, i16::MAX), pick(is_south, top, i16::MAX)].map(i16x8::splat);
        let [from_x, from_y] = origin.map(i16x8::splat);
        let mut nearest = i16x8::MAX;
        // Eight at a time, which leaves registers for all of the above.
        for (vectors, squares) in self.discs.vectors.iter().zip(&mut *self.squares) {
            let [xs, ys, _]: &[[i16x8; 4]; 3] = cast_ref(vectors);
            for ((&x, &y), squares) in xs.iter().zip(ys).zip(cast_mut::<_, [i16x8; 4]>(squares)) {
                let (x, y) = (x - from_x, y - from_y);
                // If one product is above another once both are rounded down, it was so before.
                let is_between =
                    clockwise[0].mul_keep_high(y).simd_gt(clockwise[1].mul_keep_high(x))
                        & counter[1].mul_keep_high(x).simd_gt(counter[0].mul_keep_high(y));
                let is_beyond = x.simd_gt(least[0])
                    & y.simd_gt(least[1])
                    & most[0].simd_gt(x)
                    & most[1].simd_gt(y);
                *squares |= is_between & is_beyond & i16x8::splat(OUT);
                nearest = nearest.min(*squares);
            }
        }
        root(nearest.reduce_min())
    }
}

/// Whether a segment meets a box, which may be empty.
#[inline(always)]
pub(super) fn crosses(ends: [Steps; 2], corners: [Steps; 2]) -> bool {
    let [[a, b], [low, high]] = [ends, corners].map(|two| two.map(|at| at.map(i64::from)));
    let meets =
        |axis: usize| a[axis].min(b[axis]).max(low[axis]) <= a[axis].max(b[axis]).min(high[axis]);
    // For each axis: the way, and twice the offset of the box's middle and its half size.
    let [x, y] = [0, 1].map(|i| (b[i] - a[i], low[i] + high[i] - 2 * a[i], high[i] - low[i]));
    meets(0) & meets(1) & ((x.0 * y.1 - y.0 * x.1).abs() <= x.2 * y.0.abs() + y.2 * x.0.abs())
}

#[derive(Clone, Debug, Default)]
pub(super) struct Boxes {
    /// The least x and y, and the greatest.
    vectors: Vec<[i16x16; 4]>,
    len: usize,
}

impl Boxes {
    pub(super) fn clear(&mut self) {
        self.vectors.clear();
        self.len = 0;
    }

    pub(super) fn push(&mut self, [low, high]: [Steps; 2]) {
        if self.len.is_multiple_of(BOX_LANES) {
            self.vectors.push([i16::MAX, i16::MAX, i16::MIN, i16::MIN].map(i16x16::splat));
        }
        let sides = [low[0], low[1], high[0], high[1]];
        for (vector, side) in self.vectors[self.len / BOX_LANES].iter_mut().zip(sides) {
            vector.as_mut_array()[self.len % BOX_LANES] = side;
        }
        self.len += 1;
    }

    /// For each vector, a bit for each box that meets the bounds of a segment.
    #[inline(always)]
    fn meeting(&self, [a, b]: [Steps; 2]) -> impl Iterator<Item = u32> {
        let [a, b] = [a, b].map(|end| end.map(|at| cast::<_, [i16x16; 2]>(splat(at))[0]));
        let (low, high) = ([a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])]);
        self.vectors.iter().map(move |&[left, bottom, right, top]| {
            let beyond = left.simd_gt(high[0]) | bottom.simd_gt(high[1]);
            (beyond | low[0].simd_gt(right) | low[1].simd_gt(top)).to_bitmask() ^ 0xffff
        })
    }

    /// Whether any box meets those.
    #[inline(always)]
    pub(super) fn meets(&self, ends: [Steps; 2]) -> bool {
        self.meeting(ends).fold(0, |all, lanes| all | lanes) != 0
    }

    /// The first of them that `is_wanted`.
    #[inline(always)]
    pub(super) fn find(
        &self,
        ends: [Steps; 2],
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        self.meeting(ends).enumerate().find_map(|(at, lanes)| {
            ones(lanes.into()).map(|lane| at * BOX_LANES + lane).find(|&index| is_wanted(index))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_close_root_keeps_its_bounds() {
        let entries = (0..10).flat_map(|half| (1..=2048).map(move |index| index << (2 * half)));
        for square in entries.flat_map(|square: u32| [square - 1, square]) {
            let root = square.isqrt() as i32;
            assert!((root..=root + root / 256 + 2).contains(&close_root(square)), "{square}");
        }
    }
}
