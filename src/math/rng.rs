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

    /// Puts the items in a random order, each order equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.int(0..=last as i64) as usize);
        }
    }

    /// The index of one weight, as likely as its share of their sum, or `None` if none is positive.
    /// Weights are [`Fx`] or `i32`, and a negative one counts as zero.
    ///
    /// ```
    /// let loot = [("gold", 70), ("potion", 30), ("crown", 0)];
    /// let index = hitlock::Rng::new(7).weighted(loot.iter().map(|drop| drop.1)).unwrap();
    /// assert_ne!(loot[index].0, "crown");
    /// ```
    pub fn weighted(
        &mut self,
        weights: impl IntoIterator<Item: Into<Fx>, IntoIter: Clone>,
    ) -> Option<usize> {
        self.wide_weighted(weights.into_iter().map(|weight| weight.into().wide().max(0) as u128))
    }

    /// [`weighted`](Self::weighted), for weights whose sum fits.
    pub(crate) fn wide_weighted(
        &mut self,
        mut weights: impl Iterator<Item = u128> + Clone,
    ) -> Option<usize> {
        let (draw, mut sum) = (self.up_to(weights.clone().sum::<u128>().checked_sub(1)?), 0);
        weights.position(|weight| {
            sum += weight;
            sum > draw
        })
    }

    /// A whole number from 0 to `most`, each equally likely.
    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        let mask = u128::MAX.unbounded_shr(most.leading_zeros());
        loop {
            let draw = (u128::from(self.next_u64()) | u128::from(self.next_u64()) << 64) & mask;
            if draw <= most {
                return draw;
            }
        }
    }
}
