//! Seeded numbers on the lattice.

use super::Xy;

const STEPS_PER_UNIT: f64 = 65_536.0;

/// The nearest multiple of 2^-16.
pub(crate) fn on_lattice(value: f64) -> f64 {
    (value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT
}

pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A multiple of 2^-16 from `low` to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let first = (low * STEPS_PER_UNIT).ceil() as i64;
        let last = (high * STEPS_PER_UNIT).floor() as i64;
        self.0.i64(first..=last) as f64 / STEPS_PER_UNIT
    }

    /// A point at most `reach` from `centre` on each axis.
    pub fn around(&mut self, centre: Xy, reach: f64) -> Xy {
        centre.map(|middle| middle + self.between(-reach, reach))
    }

    pub fn angle(&mut self) -> f64 {
        self.between(-180.0, 180.0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        // Drawn as `u32`, so that the scenes do not depend on the width of `usize`.
        choices[self.0.u32(..choices.len() as u32) as usize]
    }
}
