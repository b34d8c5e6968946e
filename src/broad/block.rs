//! Up to eight entries of one cell, laid out to be tested at once with 16-bit vector instructions.
//!
//! Coordinates are in a grid's steps and wrap at 16 bits. A difference is right as long as the
//! true one fits, and each search makes sure of that before it relies on one.

use wide::{i16x8, i32x4};

pub(super) const LANES: usize = 8;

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
#[inline]
pub(super) fn pairs(x: i64, y: i64) -> i16x8 {
    let (x, y) = (x as i16, y as i16);
    i16x8::from([x, y, x, y, x, y, x, y])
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

/// A circle that moves along a line through its centre.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub(super) circle: Circle,
    /// The direction, whose longer part is 2^14, and the same turned by a quarter.
    pub(super) forward: i16x8,
    pub(super) sideways: i16x8,
    /// At least the direction's length, and a zero.
    pub(super) length: i16x8,
    /// The dot products with the direction at which the motion starts and ends.
    pub(super) span: [i32x4; 2],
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
    #[inline]
    fn relative(&self, half: usize, circle: &Circle) -> (i16x8, i16x8) {
        // An unused lane can hold anything, and twice the square of i16::MIN would overflow.
        let offset = (i16x8::from(self.centres[half]) - circle.centre).max(i16x8::splat(-i16::MAX));
        (offset, (i16x8::from(self.radii[half]) & circle.sized) + circle.radius)
    }

    #[inline]
    fn unless(&self, is_out: impl Fn(usize) -> i32x4) -> u32 {
        !(is_out(0).to_bitmask() | is_out(1).to_bitmask() << 4) & self.used()
    }

    /// A bit for each lane that touches the circle.
    #[inline]
    pub(super) fn touching(&self, circle: &Circle) -> u32 {
        self.unless(|half| {
            let (offset, reach) = self.relative(half, circle);
            offset.dot(offset).simd_gt(reach.dot(reach))
        })
    }

    /// A bit for each lane that touches the rectangle around the moving circle.
    #[inline]
    pub(super) fn crossed(&self, strip: &Strip) -> u32 {
        self.unless(|half| {
            let (offset, reach) = self.relative(half, &strip.circle);
            let (reach, along) = (reach.dot(strip.length), offset.dot(strip.forward));
            offset.dot(strip.sideways).abs().simd_gt(reach)
                | (strip.span[0] - along).simd_gt(reach)
                | (along - strip.span[1]).simd_gt(reach)
        })
    }

    /// Four numbers whose least is `32 * square + lane` for the lane nearest to the circle's centre,
    /// or `i32::MAX` if there is none. The squares must be below 2^26.
    #[inline]
    pub(super) fn ranks(&self, circle: &Circle) -> i32x4 {
        const TAGS: [[[i32; 4]; 2]; 16] = {
            let mut tags = [[[i32::MAX; 4]; 2]; 16];
            let mut at = 0;
            while at < 16 * LANES {
                let (len, lane) = (at / LANES, at % LANES);
                if lane < len {
                    tags[len][lane / 4][lane % 4] = lane as i32;
                }
                at += 1;
            }
            tags
        };
        let rank = |half: usize| {
            let offset = self.relative(half, circle).0;
            let tags = i32x4::from(TAGS[usize::from(self.len) % 16][half]);
            (offset.dot(offset) << 5_u32) & i32x4::splat(i32::MAX) | tags
        };
        rank(0).min(rank(1))
    }
}
