//! Discs and boxes in 16-bit steps, laid out to be tested sixteen at a time.
//!
//! All offsets between them must fit 16 bits. A square keeps only its high half, so it is in units
//! of 2^16 square steps, rounded down.

use alloc::vec::Vec;

use wide::i16x16;

use crate::broad::ones;

const LANES: usize = 16;
/// The square of a disc that is out of the running. No true one is so large.
const OUT: i16 = i16::MAX;
/// An origin is at most 2^13 steps from the middle on each axis, and looks at most so far.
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

#[inline(always)]
fn square(value: i16x16) -> i16x16 {
    value.mul_keep_high(value)
}

/// Calls `visit` with the index of each lane that is not left out, while it says to go on.
#[inline(always)]
fn each_lane(
    left_out: impl ExactSizeIterator<Item = i16x16>,
    mut visit: impl FnMut(usize) -> bool,
) {
    // Those of four vectors are gathered, since each loop over them ends in a wrong guess.
    let (mut bits, len) = (0, left_out.len());
    for (at, lanes) in left_out.enumerate() {
        bits |= u64::from(!lanes.to_bitmask() as u16) << (at * LANES % 64);
        if (at % 4 == 3 || at + 1 == len)
            && !ones(core::mem::take(&mut bits)).all(|bit| visit(at / 4 * 64 + bit))
        {
            return;
        }
    }
}

/// The least of some squares, and where it is.
struct Least {
    squares: i16x16,
    /// By lane, the number of the vector that it came in.
    found: i16x16,
    number: i16x16,
}

impl Least {
    #[inline(always)]
    fn new() -> Self {
        Self { squares: i16x16::splat(OUT), found: i16x16::ZERO, number: i16x16::ZERO }
    }

    #[inline(always)]
    fn add(&mut self, squares: i16x16) {
        self.found = self.found.max(self.squares.simd_gt(squares) & self.number);
        (self.squares, self.number) = (self.squares.min(squares), self.number + i16x16::ONE);
    }

    #[inline(always)]
    fn within(self, sight: i16) -> Option<Disc> {
        let square = self.squares.reduce_min();
        let lanes = self.squares.simd_eq(i16x16::splat(square)).to_bitmask();
        let lane = lanes.trailing_zeros() as usize % LANES;
        (i32::from(square) <= i32::from(sight).pow(2) >> 16).then(|| Disc {
            index: self.found.as_array()[lane] as usize * LANES + lane,
            distance: ROOTS[square as usize],
        })
    }
}

/// A disc whose centre is about the nearest.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) index: usize,
    /// More than that of its centre.
    pub(super) distance: i16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Discs {
    /// The x, the y and the radius.
    vectors: Vec<[i16x16; 3]>,
    /// From the latest origin.
    squares: Vec<i16x16>,
}

impl Discs {
    /// Begins a list of at most so many.
    pub(super) fn open(&mut self, most: usize) {
        self.vectors.resize(most.div_ceil(LANES), [i16x16::ZERO; 3]);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, [x, y]: Steps, radius: i16) {
        for (vector, value) in self.vectors[index / LANES].iter_mut().zip([x, y, radius]) {
            vector.as_mut_array()[index % LANES] = value;
        }
    }

    /// Ends the list. Gives the corners of a box around the centres, and the greatest radius.
    pub(super) fn close(&mut self, len: usize) -> Option<([Steps; 2], i16)> {
        self.vectors.truncate(len.div_ceil(LANES));
        (len..len.next_multiple_of(LANES)).for_each(|spare| self.set(spare, NOWHERE, 0));
        self.squares.resize(self.vectors.len(), i16x16::ZERO);
        let first = self.vectors.first()?.map(|vector| i16x16::splat(vector.as_array()[0]));
        let (mut least, mut most) = (first, first);
        for vectors in &self.vectors {
            let is_spare = vectors[0].simd_eq(i16x16::splat(NOWHERE[0]));
            for part in 0..2 {
                let own = is_spare & first[part] | !is_spare & vectors[part];
                (least[part], most[part]) = (least[part].min(own), most[part].max(own));
            }
            // Every radius counts, since a giant's centre can wrap to look like a spare lane's.
            most[2] = most[2].max(vectors[2]);
        }
        let [right, top, radius] = most.map(i16x16::reduce_max);
        Some(([[least[0].reduce_min(), least[1].reduce_min()], [right, top]], radius))
    }

    #[inline]
    pub(super) fn radius(&self, index: usize) -> i16 {
        self.vectors[index / LANES][2].as_array()[index % LANES]
    }

    /// Puts all in the running, measures them from an origin, and gives the [nearest](Self::nearest).
    #[inline]
    pub(super) fn measure(&mut self, origin: Steps, sight: i16) -> Option<Disc> {
        let ([from_x, from_y], mut least) = (origin.map(i16x16::splat), Least::new());
        for (&[x, y, _], squares) in self.vectors.iter().zip(&mut self.squares) {
            *squares = square(x - from_x) + square(y - from_y);
            least.add(*squares);
        }
        least.within(sight)
    }

    /// The disc in the running whose centre is about the nearest, if that is within so many steps.
    #[inline]
    pub(super) fn nearest(&self, sight: i16) -> Option<Disc> {
        let mut least = Least::new();
        self.squares.iter().for_each(|&squares| least.add(squares));
        least.within(sight)
    }

    /// Visits the discs in the running whose edges may be within so many steps.
    #[inline(always)]
    pub(super) fn each_within(&self, gap: i16, mut visit: impl FnMut(usize)) {
        let (gap, all) = (i16x16::splat(gap), self.vectors.iter().zip(&self.squares));
        each_lane(all.map(|(disc, squares)| squares.simd_gt(square(disc[2] + gap))), |index| {
            visit(index);
            true
        });
    }

    /// Whether those are more than one.
    #[inline(always)]
    pub(super) fn has_rival(&self, gap: i16) -> bool {
        let (gap, mut beyond) = (i16x16::splat(gap), i16x16::ZERO);
        for (disc, squares) in self.vectors.iter().zip(&self.squares) {
            beyond -= squares.simd_gt(square(disc[2] + gap));
        }
        beyond.reduce_add() as usize + 1 < LANES * self.squares.len()
    }

    /// Takes a disc out of the running.
    #[inline]
    pub(super) fn drop_one(&mut self, index: usize) {
        self.squares[index / LANES].as_mut_array()[index % LANES] = OUT;
    }

    /// Drops the discs whose centres' segments from the origin surely meet a box.
    #[inline]
    pub(super) fn drop_shadow(&mut self, origin: Steps, [low, high]: [Steps; 2]) {
        let [[left, bottom], [right, top]] =
            [low, high].map(|at| [at[0] - origin[0], at[1] - origin[1]]);
        if left > right || bottom > top || left <= 0 && right >= 0 && bottom <= 0 && top >= 0 {
            return;
        }
        // The corners on its outline: clockwise from the origin's view of it, and counter-clockwise.
        let pick = |is_first: bool, first, second| if is_first { first } else { second };
        let (is_east, is_west, is_north, is_south) = (left > 0, right < 0, bottom > 0, top < 0);
        let clockwise = [
            pick(is_north || !is_south && is_west, right, left),
            pick(is_west || !is_east && is_south, top, bottom),
        ];
        let counter = [
            pick(is_south || !is_north && is_west, right, left),
            pick(is_east || !is_west && is_south, top, bottom),
        ];
        // Lengthened, so that the high half of a product keeps its precision.
        let [clockwise, counter] = [clockwise, counter].map(|way: Steps| {
            let shift = (way[0].unsigned_abs() | way[1].unsigned_abs()).leading_zeros() - 1;
            way.map(|part| i16x16::splat(part << shift))
        });
        let least =
            [pick(is_east, left, i16::MIN), pick(is_north, bottom, i16::MIN)].map(i16x16::splat);
        let most =
            [pick(is_west, right, i16::MAX), pick(is_south, top, i16::MAX)].map(i16x16::splat);
        let [from_x, from_y] = origin.map(i16x16::splat);
        for (vectors, squares) in self.vectors.iter().zip(&mut self.squares) {
            let (x, y) = (vectors[0] - from_x, vectors[1] - from_y);
            // If one product is above another once both are rounded down, it was so before.
            let is_between = clockwise[0].mul_keep_high(y).simd_gt(clockwise[1].mul_keep_high(x))
                & counter[1].mul_keep_high(x).simd_gt(counter[0].mul_keep_high(y));
            let is_beyond =
                x.simd_gt(least[0]) & y.simd_gt(least[1]) & most[0].simd_gt(x) & most[1].simd_gt(y);
            *squares = squares.max(is_between & is_beyond & i16x16::splat(OUT));
        }
    }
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
        if self.len.is_multiple_of(LANES) {
            self.vectors.push([i16::MAX, i16::MAX, i16::MIN, i16::MIN].map(i16x16::splat));
        }
        let sides = [low[0], low[1], high[0], high[1]];
        for (vector, side) in self.vectors[self.len / LANES].iter_mut().zip(sides) {
            vector.as_mut_array()[self.len % LANES] = side;
        }
        self.len += 1;
    }

    /// The first box that `is_wanted`, of those that meet the bounds of a segment.
    #[inline(always)]
    pub(super) fn find(
        &self,
        [a, b]: [Steps; 2],
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let low = [0, 1].map(|axis| i16x16::splat(a[axis].min(b[axis])));
        let high = [0, 1].map(|axis| i16x16::splat(a[axis].max(b[axis])));
        let misses = |&[left, bottom, right, top]: &[i16x16; 4]| {
            left.simd_gt(high[0])
                | bottom.simd_gt(high[1])
                | low[0].simd_gt(right)
                | low[1].simd_gt(top)
        };
        let mut found = None;
        each_lane(self.vectors.iter().map(misses), |index| {
            found = is_wanted(index).then_some(index);
            found.is_none()
        });
        found
    }
}
