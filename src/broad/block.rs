//! Up to eight entries in one cache line, laid out to be tested at once with 16-bit vector
//! instructions.
//!
//! Coordinates are in a grid's steps and wrap at 16 bits. A difference is right as long as the
//! true one fits. A search makes sure that it does for every entry that matters, so a wrong one
//! can only add a candidate.

use wide::bytemuck::cast;
use wide::{i16x8, i32x4};

use super::cells::{CELL_BITS, CELL_STEPS};
use crate::math::Vec2;

pub(super) const LANES: usize = 8;

/// The low bits of a label, which hold the entry's size: its radius in the grid's grains, rounded
/// down. The key has the others.
pub(super) const SIZE_BITS: u32 = 6;
pub(super) const SIZE_MASK: u32 = (1 << SIZE_BITS) - 1;

/// One lane of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) centre: [i16; 2],
    pub(super) label: u32,
}

impl Entry {
    pub(super) fn key(self) -> u32 {
        self.label >> SIZE_BITS
    }

    pub(super) fn size(self) -> i64 {
        (self.label & SIZE_MASK).into()
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub(super) centres: [[i16; 2]; LANES],
    pub(super) labels: [u32; LANES],
}

/// How many lanes of a block are in use, and which block comes after it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fill(u32);

/// No block. The first block begins a bucket, so it never comes after another.
pub(super) const NONE: usize = 0;

impl Fill {
    #[inline]
    pub(super) fn new(len: usize, next: usize) -> Self {
        Self((next << 4 | len) as u32)
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0 as usize % 16
    }

    /// A bit for each lane in use.
    #[inline]
    pub(super) fn used(self) -> u32 {
        const USED: [u8; 16] = [0, 1, 3, 7, 15, 31, 63, 127, 255, 0, 0, 0, 0, 0, 0, 0];
        USED[self.len()].into()
    }

    /// The least number in each lane in use, and the greatest in the others.
    #[inline]
    pub(super) fn floors(self) -> i16x8 {
        const FLOORS: [[i16; LANES]; 16] = {
            let mut floors = [[i16::MAX; LANES]; 16];
            let mut at = 0;
            while at < 16 * LANES {
                if at % LANES < at / LANES {
                    floors[at / LANES][at % LANES] = i16::MIN;
                }
                at += 1;
            }
            floors
        };
        i16x8::from(FLOORS[self.len()])
    }

    #[inline]
    pub(super) fn next(self) -> usize {
        self.0 as usize >> 4
    }
}

/// A pair of numbers, four times over.
#[inline]
pub(super) fn pairs(x: i64, y: i64) -> i16x8 {
    cast(i32x4::splat(cast([x as i16, y as i16])))
}

/// A circle, in steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    centre: i16x8,
    /// Paired with a zero, as a size is. It includes the grain that a size may lack.
    radius: i16x8,
    grain: i16x8,
}

impl Circle {
    /// `grain` is the steps that a size of 1 stands for, or 0 to take the entries as points.
    #[inline]
    pub(super) fn new([x, y]: [i64; 2], radius: i64, grain: i64) -> Self {
        let padded = |steps: i64| cast(i32x4::splat(steps as i32));
        Self { centre: pairs(x, y), radius: padded(radius + grain), grain: padded(grain) }
    }

    /// It holds the centres of one cell, and so few of the other cells that share its bucket.
    #[inline]
    pub(super) fn around_cell(cell: [i64; 2]) -> Self {
        Self::new(cell.map(|at| (at << CELL_BITS) + CELL_STEPS / 2), CELL_STEPS * 3 / 4, 0)
    }
}

/// A rectangle, in steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    /// Its low corner and its size, both less 2^15, so that one signed comparison tests both sides.
    corner: i16x8,
    size: i16x8,
}

impl Rectangle {
    /// With a margin on each side. One that is too large for the lanes holds everything.
    #[inline]
    pub(super) fn new(low: [i64; 2], high: [i64; 2], margin: i64) -> Self {
        let size = |axis: usize| (high[axis] - low[axis] + 2 * margin).min(0xffff) - 0x8000;
        let corner = |axis: usize| low[axis] - margin - 0x8000;
        Self { corner: pairs(corner(0), corner(1)), size: pairs(size(0), size(1)) }
    }
}

/// A circle that moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    circle: Circle,
    /// The motion, and the same turned by a quarter.
    forward: i16x8,
    sideways: i16x8,
    /// At least the motion's length, in every lane.
    length: i16x8,
    /// The motion's square.
    end: i32x4,
}

impl Strip {
    #[inline]
    pub(super) fn new(circle: Circle, [x, y]: [i64; 2]) -> Self {
        // Without a direction, every entry would pass.
        let x = x | i64::from(x | y == 0);
        let [x, y] = [x, y].map(|steps| i64::from(steps as i16));
        Self {
            circle,
            forward: pairs(x, y),
            sideways: pairs(-y, x),
            length: i16x8::splat(Vec2::from_bits(x, y).length_bound().to_bits() as i16),
            end: i32x4::splat((x * x + y * y) as i32),
        }
    }
}

impl Block {
    pub(super) fn get(&self, lane: usize) -> Entry {
        Entry { centre: self.centres[lane], label: self.labels[lane] }
    }

    pub(super) fn set(&mut self, lane: usize, entry: Entry) {
        (self.centres[lane], self.labels[lane]) = (entry.centre, entry.label);
    }

    /// The centres less another, as two vectors of four pairs.
    #[inline]
    pub(super) fn offsets(&self, centre: i16x8) -> [i16x8; 2] {
        let [low, high]: [i16x8; 2] = cast(self.centres);
        // Without vector instructions, twice the square of i16::MIN would be an overflow.
        let floor = i16x8::splat(if cfg!(target_feature = "sse2") { i16::MIN } else { -i16::MAX });
        [(low - centre).max(floor), (high - centre).max(floor)]
    }

    /// The sizes, each paired with a zero.
    #[inline]
    pub(super) fn sizes(&self) -> [i16x8; 2] {
        let [low, high]: [i32x4; 2] = cast(self.labels);
        [cast(low & i32x4::splat(SIZE_MASK as i32)), cast(high & i32x4::splat(SIZE_MASK as i32))]
    }

    /// At least the sums of the radii, each paired with a zero.
    #[inline]
    fn reaches(&self, circle: &Circle) -> [i16x8; 2] {
        let [low, high] = self.sizes();
        [low * circle.grain + circle.radius, high * circle.grain + circle.radius]
    }

    /// A bit for each lane, used or not, that touches the circle.
    #[inline]
    pub(super) fn touching(&self, circle: &Circle) -> u32 {
        let (offsets, reaches) = (self.offsets(circle.centre), self.reaches(circle));
        let is_out = |i: usize| offsets[i].dot(offsets[i]).simd_gt(reaches[i].dot(reaches[i]));
        !bits([is_out(0), is_out(1)])
    }

    /// A bit for each lane, used or not, whose centre is in the rectangle.
    #[inline]
    pub(super) fn inside(&self, area: &Rectangle) -> u32 {
        let is_in = |centres: i16x8| {
            cast::<_, i32x4>((centres - area.corner).simd_gt(area.size)).simd_eq(i32x4::ZERO)
        };
        bits(cast::<_, [i16x8; 2]>(self.centres).map(is_in))
    }

    /// A bit for each lane, used or not, that touches the rectangle around the moving circle.
    #[inline]
    pub(super) fn crossed(&self, strip: &Strip) -> u32 {
        let (offsets, reaches) = (self.offsets(strip.circle.centre), self.reaches(&strip.circle));
        let is_out = |i: usize| {
            let reach = reaches[i].dot(strip.length);
            let (along, aside) = (offsets[i].dot(strip.forward), offsets[i].dot(strip.sideways));
            let beside = aside.simd_gt(reach) | (-reach).simd_gt(aside);
            beside | (-reach).simd_gt(along) | (along - strip.end).simd_gt(reach)
        };
        !bits([is_out(0), is_out(1)])
    }

    /// Each lane's squared distance from a point, without its lowest `DROPPED` bits. It saturates,
    /// as it does for a lane that is not in use.
    #[inline]
    pub(super) fn squares<const DROPPED: u32>(&self, fill: Fill, point: i16x8) -> i16x8 {
        let [low, high] = self.offsets(point);
        narrowed([low.dot(low) >> DROPPED, high.dot(high) >> DROPPED]).max(fill.floors())
    }
}

/// A number for each lane, saturated to 16 bits.
#[inline]
pub(super) fn narrowed(numbers: [i32x4; 2]) -> i16x8 {
    i16x8::from_i32x8_saturate(cast(numbers))
}

/// Replaces the lowest `LOW` bits of each lane by its number, so that the least names its lane.
#[inline]
pub(super) fn numbered<const LOW: u32>(lanes: i16x8, first: usize) -> i16x8 {
    let numbers = i16x8::from([0, 1, 2, 3, 4, 5, 6, 7]) + i16x8::splat(first as i16);
    lanes & i16x8::splat(-1 << LOW) | numbers
}

/// A bit for each of eight comparisons.
#[inline]
fn bits([low, high]: [i32x4; 2]) -> u32 {
    low.to_bitmask() | high.to_bitmask() << 4
}
