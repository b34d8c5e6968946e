//! A seeded random generator.

use core::ops::{Range, RangeInclusive};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::Fx;

/// The stream that PCG's reference code uses by default.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

/// A random generator (PCG32) whose draws are the same on every machine and in every release.
///
/// Its whole state is one `u64`. Keep it in the game's own state, and save and roll it back with
/// that. It is not fit for secrets.
///
/// ```
/// use hitlock::{Rng, fx};
///
/// let mut rng = Rng::new(7);
/// let mut saved = rng.clone();
/// let damage = rng.int(10..=20);
/// assert_eq!(saved.int(10..=20), damage);
/// assert!(rng.fx(fx!(-1)..fx!(1)).abs() <= fx!(1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The generator of a seed.
    pub fn new(seed: u64) -> Self {
        Self::from_bits(Pcg32::new(seed, STREAM).state())
    }

    /// The generator that [`to_bits`](Self::to_bits) saved.
    pub const fn from_bits(state: u64) -> Self {
        Self { state }
    }

    /// The whole state.
    pub const fn to_bits(&self) -> u64 {
        self.state
    }

    /// The next 32 bits.
    pub fn next_u32(&mut self) -> u32 {
        let mut pcg = Pcg32::from_state(self.state, STREAM);
        let draw = pcg.next_u32();
        self.state = pcg.state();
        draw
    }

    /// The next 64 bits: two draws, the low half first.
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A whole number, each one in the range equally likely.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "a random draw needs a range that is not empty");
        let (low, high) = range.into_inner();
        let Some(count) = high.abs_diff(low).checked_add(1) else {
            return low.wrapping_add_unsigned(self.next_u64());
        };
        // The high half of draw * count is uniform once 2^64 mod count low halves are refused.
        loop {
            let product = u128::from(self.next_u64()) * u128::from(count);
            if product as u64 >= count.wrapping_neg() % count {
                return low.wrapping_add_unsigned((product >> 64) as u64);
            }
        }
    }

    /// A number from the start of the range up to, but without, its end.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn fx(&mut self, range: Range<Fx>) -> Fx {
        assert!(!range.is_empty(), "a random draw needs a range that is not empty");
        Fx::from_bits(self.int(range.start.to_bits()..=range.end.to_bits() - 1))
    }

    /// True with the given probability: never at 0, always at 1. It uses one 32-bit draw.
    pub fn chance(&mut self, probability: Fx) -> bool {
        Fx::from_bits(self.next_u32().into()) < probability
    }
}
