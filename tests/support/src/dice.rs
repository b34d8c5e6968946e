//! Seeded cases, and the numbers and shapes that they draw.

use hitlock::{Angle, Fx, Rng, Shape, Vec2};
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// [`Fx::LIMIT`], in ULP.
pub const LIMIT: i64 = 1 << 56;

/// Runs a test on `count` fixed seeds. For a longer search, `HITLOCK_SOAK=100` runs 100 times as many.
pub fn cases(count: u32, test: impl Fn(&mut Dice)) {
    let soak = std::env::var("HITLOCK_SOAK").map_or(1, |factor| factor.parse().unwrap());
    let config = Config {
        cases: count * soak,
        rng_seed: RngSeed::Fixed(count.into()),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let run = |seed| {
        test(&mut Dice(Rng::new(seed)));
        Ok(())
    };
    if let Err(failure) = TestRunner::new(config).run(&any::<u64>(), run) {
        panic!("{failure}");
    }
}

pub fn vector(x: i64, y: i64) -> Vec2 {
    Vec2::new(Fx::from_bits(x), Fx::from_bits(y))
}

pub fn in_range(point: Vec2) -> Vec2 {
    Vec2::new(point.x.clamp(-Fx::LIMIT, Fx::LIMIT), point.y.clamp(-Fx::LIMIT, Fx::LIMIT))
}

/// A `scale` is the number of bits that a length may have, in ULP: 32 for up to one unit.
pub struct Dice(Rng);

impl Dice {
    pub fn int(&mut self, low: i64, high: i64) -> i64 {
        self.0.int(low..=high)
    }

    pub fn one_in(&mut self, count: i64) -> bool {
        self.int(1, count) == 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.int(0, choices.len() as i64 - 1) as usize].clone()
    }

    /// Often a round number, so that things line up and tie, or an ULP from one.
    pub fn size(&mut self, scale: i64) -> Fx {
        let most = 1 << scale.clamp(0, 56);
        let bits = match self.int(0, 9) {
            0..=3 => self.int(0, 4) * most / 4,
            4 => self.int(0, 4) * most / 4 + self.int(-1, 1),
            _ => self.int(0, most),
        };
        Fx::from_bits(bits.clamp(0, LIMIT))
    }

    pub fn vector(&mut self, scale: i64) -> Vec2 {
        let [x, y] = [(); 2].map(|()| self.size(scale).to_bits() * self.pick(&[-1, 1]));
        vector(x, y)
    }

    pub fn angle(&mut self) -> Angle {
        Angle::from_degrees(Fx::from_bits(match self.int(0, 7) {
            0..=2 => (self.int(0, 3) * 90) << 32,
            3 => (self.int(0, 23) * 15) << 32,
            4 => ((self.int(0, 7) * 45) << 32) + self.int(-99, 99),
            _ => self.int(0, 360 << 32),
        }))
    }

    fn arc(&mut self) -> Fx {
        let bits = match self.int(0, 5) {
            0 | 1 => (self.int(1, 8) * 45) << 32,
            2 => ((self.int(0, 2) * 180) << 32) + self.int(-150, 150),
            _ => self.int(0, 360 << 32),
        };
        Fx::from_bits(bits.clamp(1, 360 << 32))
    }

    /// Now and then far smaller than the scale, which makes slivers.
    fn part(&mut self, scale: i64) -> Fx {
        let scale = if self.one_in(8) { self.int(0, scale) } else { scale };
        self.size(scale)
    }

    pub fn polygon(&mut self, scale: i64) -> Shape {
        loop {
            let points: Vec<Vec2> = if self.one_in(2) {
                (0..3).map(|_| self.vector(scale.max(1))).collect()
            } else {
                let (count, half) = (self.pick(&[4, 4, 5, 6, 16]), self.vector(scale));
                let corner = |i: i64| {
                    let degrees =
                        ((i * 360) << 32) / count + self.int(0, 1) * self.int(0, 20 << 32);
                    let way = Angle::from_degrees(Fx::from_bits(degrees)).direction();
                    Vec2::new(way.x * half.x, way.y * half.y)
                };
                (0..count).map(corner).collect()
            };
            if let Ok(shape) = Shape::polygon(&points) {
                return shape;
            }
        }
    }

    pub fn sector(&mut self, scale: i64) -> Shape {
        let (a, b) = (self.size(scale), if self.one_in(2) { Fx::ZERO } else { self.part(scale) });
        Shape::ring_sector(a.max(b), self.arc(), a.min(b)).unwrap()
    }

    /// Kinds 0 to 4 can be bodies, 5 is a tapered capsule and 6 a sector.
    pub fn shape_of(&mut self, kind: i64, scale: i64) -> Shape {
        match kind {
            0 => Shape::point(),
            1 => Shape::circle(self.part(scale)).unwrap(),
            2 => Shape::rect(Vec2::new(self.part(scale), self.part(scale))).unwrap(),
            3 => Shape::capsule(self.vector(scale), self.vector(scale), self.part(scale)).unwrap(),
            4 => self.polygon(scale),
            5 => {
                let (from, to) = (self.vector(scale), self.vector(scale));
                Shape::tapered_capsule(from, to, self.part(scale), self.part(scale)).unwrap()
            }
            _ => self.sector(scale),
        }
    }

    pub fn shape(&mut self, scale: i64) -> Shape {
        let kind = self.int(0, 7);
        self.shape_of(kind, scale)
    }

    pub fn body(&mut self, scale: i64) -> Shape {
        let kind = self.int(0, 4);
        self.shape_of(kind, scale)
    }
}
