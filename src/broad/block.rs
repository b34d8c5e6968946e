//! Up to eight entries of one cell, laid out to be tested at once with 16-bit vector instructions.
//!
//! Coordinates are in a grid's steps and wrap at 16 bits. A difference is right as long as the
//! true one fits, and each search makes sure of that before it relies on one.

use wide::{i16x8, i32x4, i32x8};

pub(super) const LANES: usize = 8;

/// The low bits that [`Block::squares`] drops.
pub(super) const SQUARE_BITS: u32 = 4;

/// The number of the block that is always empty, and so also means "no block".
pub(super) const NONE: u32 = 0;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// x and y of each lane in turn.
    pub(super) centres: [[i16; 8]; 2],
    pub(super) cell: u64,
    /// The first block of the next cell with the same hash, or the next free block.
    pub(super) next: u32,
    /// The next block of this cell. Only the second block of a cell, or its only one, has room.
    pub(super) more: u32,
    pub(super) len: u8,
    pub(super) is_first: bool,
    /// The radius of each lane, and a zero.
    pub(super) radii: [[i16; 8]; 2],
    pub(super) keys: [u32; LANES],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) centre: [i16; 2],
    pub(super) radius: i16,
    pub(super) key: u32,
}

/// A pair of numbers, four times over.
#[inline(always)]
pub(super) fn pairs(x: i64, y: i64) -> i16x8 {
    let ([a, b], [c, d]) = ((x as i16).to_ne_bytes(), (y as i16).to_ne_bytes());
    wide::bytemuck::cast(i32x4::splat(i32::from_ne_bytes([a, b, c, d])))
}

/// A circle, in steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub(super) centre: i16x8,
    /// The radius and a zero.
    pub(super) radius: i16x8,
    /// All ones if the lanes' radii count.
    pub(super) sized: i16x8,
}

impl Circle {
    #[inline(always)]
    pub(super) fn new([x, y]: [i64; 2], radius: i64, sized: bool) -> Self {
        Self {
            centre: pairs(x, y),
            radius: pairs(radius, 0),
            sized: i16x8::splat(-i16::from(sized)),
        }
    }
}

/// A circle that moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub(super) circle: Circle,
    /// The direction, whose longer part is 2^14, and the same turned by a quarter.
    pub(super) forward: i16x8,
    pub(super) sideways: i16x8,
    /// At least the direction's length, and a zero.
    pub(super) length: i16x8,
    /// The dot product of the whole motion with the direction.
    pub(super) end: i32x4,
}

impl Block {
    #[inline]
    pub(super) fn lane(&self, lane: usize) -> Lane {
        let centre = self.centres.as_flattened().as_chunks().0[lane];
        Lane { centre, radius: self.radii.as_flattened()[2 * lane], key: self.keys[lane] }
    }

    #[inline]
    pub(super) fn set_centre(&mut self, lane: usize, centre: [i16; 2]) {
        self.centres.as_flattened_mut().as_chunks_mut().0[lane] = centre;
    }

    #[inline]
    pub(super) fn set_radius(&mut self, lane: usize, radius: i16) {
        self.radii.as_flattened_mut()[2 * lane] = radius;
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, value: Lane) {
        self.set_centre(lane, value.centre);
        self.set_radius(lane, value.radius);
        self.keys[lane] = value.key;
    }

    /// A bit for each lane in use.
    #[inline]
    pub(super) fn used(&self) -> u32 {
        (1 << self.len) - 1
    }

    /// For four lanes, the centres less the circle's, and the sums of the radii.
    #[inline(always)]
    fn relative(&self, half: usize, circle: &Circle) -> (i16x8, i16x8) {
        let mut offset = i16x8::from(self.centres[half]) - circle.centre;
        let reach = (i16x8::from(self.radii[half]) & circle.sized) + circle.radius;
        if cfg!(not(target_feature = "sse2")) {
            // Without vector instructions, twice the square of i16::MIN is an overflow.
            offset = offset.max(i16x8::splat(-i16::MAX));
        }
        (offset, reach)
    }

    /// A bit for each lane, used or not, that touches the circle.
    #[inline(always)]
    pub(super) fn touching(&self, circle: &Circle) -> u32 {
        let is_out = |half: usize| {
            let (offset, reach) = self.relative(half, circle);
            offset.dot(offset).simd_gt(reach.dot(reach)).to_bitmask()
        };
        !(is_out(0) | is_out(1) << 4)
    }

    /// A bit for each lane, used or not, that touches the rectangle around the moving circle.
    #[inline(always)]
    pub(super) fn crossed(&self, strip: &Strip) -> u32 {
        let is_out = |half: usize| {
            let (offset, reach) = self.relative(half, &strip.circle);
            let (reach, along, aside) =
                (reach.dot(strip.length), offset.dot(strip.forward), offset.dot(strip.sideways));
            let beside = aside.simd_gt(reach) | (-reach).simd_gt(aside);
            (beside | (-reach).simd_gt(along) | (along - strip.end).simd_gt(reach)).to_bitmask()
        };
        !(is_out(0) | is_out(1) << 4)
    }

    /// Each lane's squared distance from the circle's centre, which must be within 2^14 steps,
    /// without its low bits. It saturates, and is `i16::MAX` for a lane that is not in use.
    #[inline(always)]
    pub(super) fn squares(&self, circle: &Circle) -> i16x8 {
        let square = |half: usize| {
            let offset = self.relative(half, circle).0;
            offset.dot(offset) >> SQUARE_BITS
        };
        let squares =
            i16x8::from_i32x8_saturate(wide::bytemuck::cast::<_, i32x8>([square(0), square(1)]));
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
        squares.max(i16x8::from(FLOORS[usize::from(self.len) % 16]))
    }
}
