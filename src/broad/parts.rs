//! The parts that up to six rectangles have of one cell of a [footprint](super::footprint), in one
//! cache line. Each side is a byte, so two vector tests choose among them all.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x4, u8x16};

use super::block::{Fill, pairs};

/// A cell is 2^7 steps wide.
pub(super) const STEP_BITS: u32 = 7;
pub(super) const LANES: usize = 6;
const LAST_STEP: i64 = (1 << STEP_BITS) - 1;
const GOES_ON: u8 = 1 << STEP_BITS;

/// What a search can choose a rectangle by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Kind {
    pub(crate) group: u8,
    pub(crate) stops: u8,
}

/// The steps between a rectangle and the left, bottom, right and top of a cell. The last two also
/// say whether it [goes on](GOES_ON) to the left of the cell, and below it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part([u8; 4]);

impl Part {
    /// From the rectangle's least and greatest steps.
    pub(super) fn new([low, high]: [[i64; 2]; 2], cell: [i64; 2]) -> Self {
        let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
            let start = cell[axis] << STEP_BITS;
            let (before, after) = (low[axis] - start, start + LAST_STEP - high[axis]);
            [before.max(0) as u8, after.max(0) as u8 | if before < 0 { GOES_ON } else { 0 }]
        });
        Self([left, bottom, right, top])
    }

    fn goes_on(self) -> [u8; 4] {
        self.0.map(|side| side & GOES_ON)
    }
}

/// A bucket has a chain of these.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct PartBlock {
    parts: [Part; LANES],
    pub(super) keys: [u32; LANES],
    pub(super) kinds: [Kind; LANES],
    pub(super) fill: Fill,
}

impl PartBlock {
    /// Widens a rectangle's part to hold another, if it has one that goes on alike. Says whether it did.
    pub(super) fn widen(&mut self, key: u32, kind: Kind, part: Part) -> bool {
        let is_own = |&lane: &usize| {
            (self.keys[lane], self.kinds[lane]) == (key, kind)
                && self.parts[lane].goes_on() == part.goes_on()
        };
        let Some(lane) = (0..self.fill.len()).find(is_own) else { return false };
        let Part(own) = &mut self.parts[lane];
        *own = core::array::from_fn(|side| own[side].min(part.0[side]));
        true
    }

    /// It must have room.
    pub(super) fn push(&mut self, key: u32, kind: Kind, part: Part) {
        let lane = self.fill.len();
        (self.keys[lane], self.kinds[lane], self.parts[lane]) = (key, kind, part);
        self.fill = Fill::new(lane + 1, self.fill.next());
    }

    /// A bit for each lane in use that passes a test.
    #[inline(always)]
    pub(super) fn passing(&self, test: &PartTest) -> u32 {
        let passing = |first: usize| {
            let parts: u8x16 = cast([0, 1, 2, 3].map(|lane| self.parts[first + lane].0));
            let excess: i32x4 = cast((parts & test.bits).saturating_sub(test.most));
            excess.simd_eq(i32x4::ZERO).to_bitmask() << first
        };
        (passing(0) | passing(LANES - 4)) & self.fill.used()
    }
}

/// The area of a search, in steps that wrap. It must be under 2^15 wide.
#[derive(Clone, Copy)]
pub(super) struct SearchArea(i16x8);

impl SearchArea {
    #[inline(always)]
    pub(super) fn new([low, high]: [[i64; 2]; 2]) -> Self {
        let sides = [high[0], high[1], LAST_STEP - low[0], LAST_STEP - low[1]];
        Self(cast([sides.map(|side| side as i16); 2]))
    }

    /// For the parts of one of its cells. They pass if they meet the area, but where both go on to
    /// the left or below, the rectangle counts in an earlier cell.
    #[inline(always)]
    pub(super) fn test_in(self, [x, y]: [i64; 2]) -> PartTest {
        const WIDTHS: [i16; 4] = [-1 << STEP_BITS, -1 << STEP_BITS, 1 << STEP_BITS, 1 << STEP_BITS];
        // The most steps that a part can leave on each side. They are over a cell's where the area goes on.
        let most = self.0 + pairs(x, y) * cast::<_, i16x8>([WIDTHS; 2]);
        let (most, steps) = (u8x16::narrow_i16x8(most, most), u8x16::splat(!GOES_ON));
        let goes_on: u8x16 = cast(i8x16::ZERO.simd_gt(cast::<_, i8x16>(most)));
        PartTest { bits: steps ^ goes_on, most: most.min(steps) }
    }
}

/// For each side, the bits that matter and the most that they may be.
pub(super) struct PartTest {
    bits: u8x16,
    most: u8x16,
}
