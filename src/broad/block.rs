//! Up to eight entries of one cell, laid out to be tested at once with 16-bit vector instructions.
//!
//! Coordinates are in a grid's steps and wrap at 16 bits. A difference is right as long as the
//! true one fits, and each search makes sure of that before it relies on one.

use wide::bytemuck::cast;
use wide::{i16x8, i32x4, i32x8, u16x8};

pub(super) const LANES: usize = 8;

/// The low bits that [`Block::squares`] drops.
pub(super) const SQUARE_BITS: u32 = 4;

/// The number of the block that is always empty, and so also means "no block".
pub(super) const NONE: u32 = 0;

/// A block's centres and keys: one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Lanes {
    pub(super) centres: [[i16; 2]; LANES],
    pub(super) keys: [u32; LANES],
}

/// The rest of a block, stored apart so that lookups and moves read as little as they can.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Header {
    pub(super) radii: [u16; LANES],
    pub(super) cell: u64,
    /// The first block of the next cell with the same hash, or the next free block.
    pub(super) next: u32,
    /// [`more`](Self::more) times 16, plus [`len`](Self::len).
    fill: u32,
}

impl Header {
    pub(super) fn new(cell: u64, next: u32, more: u32) -> Self {
        Self { radii: [0; LANES], cell, next, fill: more << 4 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.fill as usize % 16
    }

    /// The next block of this cell. Only the second block of a cell, or its only one, has room.
    #[inline(always)]
    pub(super) fn more(&self) -> u32 {
        self.fill >> 4
    }

    pub(super) fn set(&mut self, len: usize, more: u32) {
        self.fill = more << 4 | len as u32;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Block<'a> {
    pub(super) header: &'a Header,
    pub(super) lanes: &'a Lanes,
}

/// A pair of numbers, four times over.
#[inline(always)]
pub(super) fn pairs(x: i64, y: i64) -> i16x8 {
    cast(i32x4::splat(cast([x as i16, y as i16])))
}

/// A circle, in steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub(super) centre: i16x8,
    radius: u16x8,
    /// All ones if the lanes' radii count.
    sized: u16x8,
}

impl Circle {
    #[inline(always)]
    pub(super) fn new([x, y]: [i64; 2], radius: i64, sized: bool) -> Self {
        let sized = u16x8::splat(u16::from(sized).wrapping_neg());
        Self { centre: pairs(x, y), radius: u16x8::splat(radius as u16), sized }
    }
}

/// A circle that moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub(super) circle: Circle,
    /// The direction, whose longer part is 2^14, and the same turned by a quarter.
    pub(super) forward: i16x8,
    pub(super) sideways: i16x8,
    /// At least the direction's length, in every lane.
    pub(super) length: i16x8,
    /// The dot product of the whole motion with the direction.
    pub(super) end: i32x4,
}

impl Block<'_> {
    /// A bit for each lane in use.
    #[inline(always)]
    pub(super) fn used(self) -> u32 {
        (1 << self.header.len()) - 1
    }

    /// The centres less another, as two vectors of four pairs.
    #[inline(always)]
    fn offsets(self, centre: i16x8) -> [i16x8; 2] {
        let [low, high]: [i16x8; 2] = cast(self.lanes.centres);
        // Without vector instructions, twice the square of i16::MIN would be an overflow.
        let floor = i16x8::splat(if cfg!(target_feature = "sse2") { i16::MIN } else { -i16::MAX });
        [(low - centre).max(floor), (high - centre).max(floor)]
    }

    /// The sums of the radii, each paired with a zero.
    #[inline(always)]
    fn reaches(self, circle: &Circle) -> [i16x8; 2] {
        cast(i32x8::from_u16x8((u16x8::from(self.header.radii) & circle.sized) + circle.radius))
    }

    /// A bit for each lane, used or not, that touches the circle.
    #[inline(always)]
    pub(super) fn touching(self, circle: &Circle) -> u32 {
        let (offsets, reaches) = (self.offsets(circle.centre), self.reaches(circle));
        let is_out =
            |i: usize| offsets[i].dot(offsets[i]).simd_gt(reaches[i].dot(reaches[i])).to_bitmask();
        !(is_out(0) | is_out(1) << 4)
    }

    /// A bit for each lane, used or not, that touches the rectangle around the moving circle.
    #[inline(always)]
    pub(super) fn crossed(self, strip: &Strip) -> u32 {
        let (offsets, reaches) = (self.offsets(strip.circle.centre), self.reaches(&strip.circle));
        let is_out = |i: usize| {
            let reach = reaches[i].dot(strip.length);
            let (along, aside) = (offsets[i].dot(strip.forward), offsets[i].dot(strip.sideways));
            let beside = aside.simd_gt(reach) | (-reach).simd_gt(aside);
            (beside | (-reach).simd_gt(along) | (along - strip.end).simd_gt(reach)).to_bitmask()
        };
        !(is_out(0) | is_out(1) << 4)
    }

    /// Each lane's squared distance from a point, which must be within 2^14 steps, without its low
    /// bits. It saturates, and is `i16::MAX` for a lane that is not in use.
    #[inline(always)]
    pub(super) fn squares(self, point: i16x8) -> i16x8 {
        const FLOORS: [[i16; LANES]; 16] = {
            let mut floors = [[i16::MAX; LANES]; 16];
            let mut at = 0;
            while at < 16 * LANES {
                if at % LANES < at / LANES {
                    floors[at / LANES][at % LANES] = 0;
                }
                at += 1;
            }
            floors
        };
        let [low, high] = self.offsets(point);
        let squares = cast([low.dot(low) >> SQUARE_BITS, high.dot(high) >> SQUARE_BITS]);
        i16x8::from_i32x8_saturate(squares).max(i16x8::from(FLOORS[self.header.len()]))
    }
}
