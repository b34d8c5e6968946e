//! Numbers from the fuzzer's bytes, biased to those that touch, tie or lie at the ends of the range.

use hitlock::{Angle, Fx, Vec2};

/// The bytes that are left. Past their end, every choice is the plainest one.
pub struct Input<'a> {
    bytes: &'a [u8],
    /// The size of a small whole number, as a power of two in ULP.
    scale: u32,
    recent: [i64; 4],
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut input = Self { bytes, scale: 32, recent: [0; 4] };
        input.scale = input.pick(&[32, 32, 32, 0, 2, 12, 24, 40, 48, 52]);
        input
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: u8) -> u8 {
        self.byte() % count
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    pub fn word(&mut self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|_| self.byte()))
    }

    /// Mostly small, and sometimes as large as the type allows.
    pub fn count(&mut self) -> u64 {
        match self.byte() {
            byte @ ..=247 => u64::from(byte % 8),
            byte => u64::MAX - u64::from(255 - byte),
        }
    }

    /// Within ±2^24.
    pub fn coordinate(&mut self) -> Fx {
        let (limit, tag) = (Fx::LIMIT.to_bits(), self.byte());
        let (small, sign) = (i64::from(tag as i8 >> 3), if tag < 128 { 1 } else { -1 });
        let bits = match tag % 8 {
            0..=2 => small << self.scale,
            3 => (i64::from(self.byte() as i8) << self.scale >> 3) + small / 4,
            4 => self.recent[usize::from(self.below(4))] + small / 4,
            5 => (sign << self.below(57)) + small % 4,
            6 => self.word() as i64 >> (58 - self.scale),
            _ if small % 2 == 0 => sign * (limit - small.abs() / 2),
            _ => self.word() as i64 >> (7 + self.below(56)),
        };
        self.recent.rotate_right(1);
        self.recent[0] = bits.clamp(-limit, limit);
        Fx::from_bits(self.recent[0])
    }

    pub fn size(&mut self) -> Fx {
        self.coordinate().abs()
    }

    pub fn vector(&mut self) -> Vec2 {
        Vec2::new(self.coordinate(), self.coordinate())
    }

    /// A vector that is sometimes out of range.
    pub fn wild_vector(&mut self) -> Vec2 {
        match self.byte() {
            255 => Vec2::new(Fx::from_bits(self.word() as i64), self.pick(&[Fx::MIN, Fx::MAX])),
            254 => self.vector() + self.vector(),
            _ => self.vector(),
        }
    }

    /// From 0 to 360.
    pub fn degrees(&mut self) -> Fx {
        let (full, tag) = (360 << 32, self.byte());
        let round = (i64::from(tag / 4 % 25) * 15) << 32;
        Fx::from_bits(match tag % 4 {
            0 | 1 => round,
            2 => (round + (i64::from(self.byte() as i8) << self.below(24))).clamp(0, full),
            _ => (self.word() % (full as u64 + 1)) as i64,
        })
    }

    pub fn angle(&mut self) -> Angle {
        Angle::from_degrees(self.degrees())
    }

    pub fn tolerance(&mut self) -> Fx {
        match self.below(4) {
            0 | 1 => Fx::from_bits(1 << 12),
            2 => Fx::ZERO,
            _ => self.size(),
        }
    }
}
