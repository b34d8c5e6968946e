//! Cell numbers, rectangles of cells, and a coarse map of which cells are in use.

use alloc::vec::Vec;

use super::ones;

/// A cell is 2^9 steps wide.
pub(super) const CELL_BITS: u32 = 9;
pub(super) const CELL_STEPS: i64 = 1 << CELL_BITS;
/// The most cells on each axis of an [area](super::distant).
pub(super) const AREA_CELLS: i64 = 32;

/// Two numbers of 32 bits in one, such that neighbours differ by a constant.
#[inline]
pub(super) fn pack([x, y]: [i64; 2]) -> u64 {
    (x << 32).wrapping_add(y) as u64
}

#[inline]
pub(super) fn unpack(cell: u64) -> [i64; 2] {
    let y = i64::from(cell as i32);
    [(cell as i64).wrapping_sub(y) >> 32, y]
}

/// A rectangle of cells, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cells {
    pub(super) low: [i64; 2],
    pub(super) high: [i64; 2],
}

/// A bit in each of a window's eight rows.
const ROWS: u64 = u64::MAX / 0xff;

/// By its number, a window's columns up to that one, or its rows.
const fn masks(are_columns: bool) -> [u64; 8] {
    let (mut masks, mut last) = ([0; 8], 0);
    while last < 8 {
        let spare = 7 - last;
        masks[last] = if are_columns { ROWS * (0xff >> spare) } else { u64::MAX >> (8 * spare) };
        last += 1;
    }
    masks
}

impl Cells {
    pub(super) const EMPTY: Self = Self { low: [1 << 32; 2], high: [-(1 << 32); 2] };

    /// The cells that hold the steps from `low` to `high`, and `margin` more on each side.
    #[inline]
    pub(super) fn covering(low: [i64; 2], high: [i64; 2], margin: i64) -> Self {
        Self {
            low: [(low[0] - margin) >> CELL_BITS, (low[1] - margin) >> CELL_BITS],
            high: [(high[0] + margin) >> CELL_BITS, (high[1] + margin) >> CELL_BITS],
        }
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            low: [self.low[0].max(other.low[0]), self.low[1].max(other.low[1])],
            high: [self.high[0].min(other.high[0]), self.high[1].min(other.high[1])],
        }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        (self.low[0] > self.high[0]) | (self.low[1] > self.high[1])
    }

    /// How many they are, if there are some.
    pub(super) fn count(self) -> i64 {
        (self.high[0] - self.low[0] + 1).saturating_mul(self.high[1] - self.low[1] + 1)
    }

    pub(super) fn iter(self) -> impl Iterator<Item = [i64; 2]> {
        let Self { low, high } = self;
        (low[1]..=high[1]).flat_map(move |y| (low[0]..=high[0]).map(move |x| [x, y]))
    }

    /// Whether they fit one window of eight by eight, and there are some.
    #[inline]
    pub(super) fn fits_window(self) -> bool {
        (((self.high[0] - self.low[0]) | (self.high[1] - self.low[1])) as u64) < 8
    }

    /// Whether they fit an area, if there are some.
    #[inline]
    pub(super) fn fits_area(self) -> bool {
        (self.high[0] - self.low[0]) | (self.high[1] - self.low[1]) < AREA_CELLS
    }

    /// The square of the whole cells between them and another.
    #[inline(always)]
    pub(super) fn squared_gap(self, cell: [i64; 2]) -> u64 {
        let [x, y] = [0, 1].map(|axis| {
            (self.low[axis] - (cell[axis] + 1)).max(cell[axis] - 1 - self.high[axis]).max(0) as u64
        });
        (x * x).saturating_add(y * y)
    }

    #[inline]
    pub(super) fn contains(self, [x, y]: [i64; 2]) -> bool {
        (self.low[0] <= x) & (x <= self.high[0]) & (self.low[1] <= y) & (y <= self.high[1])
    }

    #[inline]
    pub(super) fn include(&mut self, [x, y]: [i64; 2]) {
        self.low = [self.low[0].min(x), self.low[1].min(y)];
        self.high = [self.high[0].max(x), self.high[1].max(y)];
    }

    /// Its cells in the window at any corner.
    #[inline]
    pub(super) fn mask_from(self, corner: [i64; 2]) -> u64 {
        let inside = self.and(Self { low: corner, high: corner.map(|at| at + 7) });
        if inside.is_empty() {
            return 0;
        }
        inside.window_mask() << ((inside.low[1] - corner[1]) * 8 + inside.low[0] - corner[0])
    }

    /// Its cells, of which there must be some, in the window at its low corner.
    #[inline]
    pub(super) fn window_mask(self) -> u64 {
        const COLUMNS: [u64; 8] = masks(true);
        const LINES: [u64; 8] = masks(false);
        let last = |axis: usize| (self.high[axis] - self.low[axis]).min(7) as usize % 8;
        COLUMNS[last(0)] & LINES[last(1)]
    }
}

/// Some of eight by eight cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) low: [i64; 2],
    /// A bit for each, at its row times eight plus its column.
    pub(super) used: u64,
}

impl Window {
    /// The least rectangle around them, if there are some.
    pub(super) fn bounds(self) -> Cells {
        let columns = self.used.to_le_bytes().into_iter().fold(0, |all, row| all | row);
        let cell =
            |x: u32, bit: u32| [self.low[0] + i64::from(x), self.low[1] + i64::from(bit / 8)];
        Cells {
            low: cell(columns.trailing_zeros(), self.used.trailing_zeros()),
            high: cell(columns.ilog2(), self.used.ilog2()),
        }
    }

    #[inline]
    pub(super) fn cells(self) -> impl Iterator<Item = [i64; 2]> {
        ones(self.used).map(move |bit| [self.low[0] + bit as i64 % 8, self.low[1] + bit as i64 / 8])
    }
}

/// A bit for each cell in use, so that short searches skip empty ground. A byte is eight cells of a row,
/// and the next byte those above. The map wraps around, and bits stay set until all are cleared.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles {
    /// The first eight come again at the end.
    bytes: Vec<u8>,
    /// The others, a power of two, less one.
    mask: u32,
    /// How many bytes on the eight cells to the right are.
    stride: i64,
}

impl Tiles {
    /// Clears it, and gives it 64 cells for each of these buckets: a power of two.
    pub(super) fn reset(&mut self, buckets: usize) {
        (self.mask, self.stride) = ((8 * buckets - 1) as u32, (8 * buckets.isqrt() + 13) as i64);
        self.bytes.clear();
        self.bytes.resize(8 * buckets + 8, 0);
    }

    /// Roughly the number of cells in use.
    pub(super) fn count(&self) -> usize {
        let words = self.bytes.as_chunks().0;
        words.iter().skip(1).map(|&word| u64::from_le_bytes(word).count_ones() as usize).sum()
    }

    pub(super) fn clear(&mut self) {
        self.bytes.fill(0);
    }

    #[inline]
    fn byte_of(&self, [x, y]: [i64; 2]) -> usize {
        (((x >> 3) * self.stride + y) as u32 & self.mask) as usize
    }

    pub(super) fn set(&mut self, cell: [i64; 2]) {
        self.set_byte(self.byte_of(cell), 1 << (cell[0] & 7));
    }

    /// Its corner must be a multiple of eight.
    pub(super) fn set_window(&mut self, Window { low: [x, y], used }: Window) {
        for (y, row) in (y..).zip(used.to_le_bytes()) {
            self.set_byte(self.byte_of([x, y]), row);
        }
    }

    #[inline]
    fn set_byte(&mut self, byte: usize, bits: u8) {
        self.bytes[byte] |= bits;
        if byte < 8 {
            self.bytes[self.mask as usize + 1 + byte] = self.bytes[byte];
        }
    }

    /// The bits of the eight by eight cells from a corner on, a byte for each row.
    #[inline(always)]
    pub(super) fn window(&self, [x, y]: [i64; 2]) -> u64 {
        let column = |x: i64| {
            let first = self.byte_of([x, y]);
            let rows = self.bytes.get(first..first + 8).and_then(<[u8]>::first_chunk);
            rows.map_or(u64::MAX, |&rows| u64::from_le_bytes(rows))
        };
        let from_left = ROWS * (0xff >> (x & 7));
        (column(x) >> (x & 7)) & from_left | (column(x + 8) << (8 - (x & 7))) & !from_left
    }

    /// Those in use of some cells, of which there must be some, in the window at their low corner.
    #[inline(always)]
    pub(super) fn window_of(&self, cells: Cells) -> u64 {
        self.window(cells.low) & cells.window_mask()
    }

    /// Visits all their windows, from that one on, while `visit` says to go on. So does this.
    #[inline(always)]
    pub(super) fn each_window(
        &self,
        cells: Cells,
        first: u64,
        mut visit: impl FnMut(Window) -> bool,
    ) -> bool {
        let mut window = Window { low: cells.low, used: first };
        while visit(window) {
            let low = match window.low {
                _ if cells.fits_window() => return true,
                [x, y] if x + 8 <= cells.high[0] => [x + 8, y],
                [_, y] if y + 8 <= cells.high[1] => [cells.low[0], y + 8],
                _ => return true,
            };
            window = Window { low, used: self.window_of(Cells { low, ..cells }) };
        }
        false
    }
}
