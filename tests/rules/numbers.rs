//! Raw vectors, and the arithmetic of ways and times, which have 62 bits after the point.

use std::ops::{Add, Mul, Neg, Sub};

use hitlock::{Fx, Vec2};

pub const WHOLE: i128 = 1 << 62;
pub const GRAZE: i128 = 1 << 20;
pub const DEEP: i128 = 7 << 18;
pub const INSIDE: i128 = 15 << 17;
pub const THICK: i128 = 1 << 21;

/// Ordered by x, then y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct V(pub i128, pub i128);

pub const ZERO: V = V(0, 0);

pub fn raw(value: Fx) -> i128 {
    value.to_bits().into()
}

pub fn fixed(bits: i128) -> Fx {
    Fx::from_bits(bits.try_into().unwrap())
}

impl From<Vec2> for V {
    fn from(v: Vec2) -> Self {
        Self(raw(v.x), raw(v.y))
    }
}

impl From<V> for Vec2 {
    fn from(v: V) -> Self {
        Self::new(fixed(v.0), fixed(v.1))
    }
}

impl Add for V {
    type Output = Self;
    fn add(self, v: Self) -> Self {
        Self(self.0 + v.0, self.1 + v.1)
    }
}

impl Sub for V {
    type Output = Self;
    fn sub(self, v: Self) -> Self {
        Self(self.0 - v.0, self.1 - v.1)
    }
}

impl Neg for V {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Mul<i128> for V {
    type Output = Self;
    fn mul(self, factor: i128) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl V {
    pub fn map(self, f: impl Fn(i128) -> i128) -> Self {
        Self(f(self.0), f(self.1))
    }

    pub fn dot(self, v: Self) -> i128 {
        self.0 * v.0 + self.1 * v.1
    }

    pub fn cross(self, v: Self) -> i128 {
        self.0 * v.1 - self.1 * v.0
    }

    pub fn square(self) -> i128 {
        self.dot(self)
    }

    pub fn perp(self) -> Self {
        Self(-self.1, self.0)
    }

    pub fn greater_part(self) -> i128 {
        self.0.abs().max(self.1.abs())
    }

    pub fn both_parts(self) -> i128 {
        self.0.abs() + self.1.abs()
    }

    /// Doubled until its greater part is at least 2^`bits` in size.
    pub fn doubled(self, bits: u32) -> Self {
        self * (1 << bits.saturating_sub(self.greater_part().ilog2()))
    }
}

/// A box with its edges.
#[derive(Clone, Copy, Debug)]
pub struct Area(pub V, pub V);

impl Area {
    pub fn around(points: &[V]) -> Self {
        points.iter().fold(Self(points[0], points[0]), |Self(low, high), p| {
            Self(V(low.0.min(p.0), low.1.min(p.1)), V(high.0.max(p.0), high.1.max(p.1)))
        })
    }

    pub fn grown(self, by: i128) -> Self {
        Self(self.0 - V(by, by), self.1 + V(by, by))
    }

    pub fn moved(self, by: V) -> Self {
        Self(self.0 + by, self.1 + by)
    }

    pub fn swept(self, by: V) -> Self {
        Self(self.0 + by.map(|part| part.min(0)), self.1 + by.map(|part| part.max(0)))
    }

    /// The greater of the gaps on the two axes.
    pub fn gap(self, Self(low, high): Self) -> i128 {
        (low.0 - self.1.0).max(low.1 - self.1.1).max(self.0.0 - high.0).max(self.0.1 - high.1)
    }

    pub fn clamp(self, p: V) -> V {
        V(p.0.clamp(self.0.0, self.1.0), p.1.clamp(self.0.1, self.1.1))
    }

    /// The inward normal of each edge, and the origin's height over it.
    pub fn edges(self) -> [(V, i128); 4] {
        let Self(low, high) = self;
        let edges = [(1, 0, -low.0), (0, 1, -low.1), (-1, 0, high.0), (0, -1, high.1)];
        edges.map(|(x, y, height)| (V(x, y) * WHOLE, height))
    }

    pub fn holds(self, p: V) -> bool {
        self.clamp(p) == p
    }
}

/// The root, rounded down, of a number that is first raised to 0.
pub fn root(square: i128) -> i128 {
    square.max(0).isqrt()
}

pub fn root_up(square: i128) -> i128 {
    if square == 0 { 0 } else { root(square - 1) + 1 }
}

fn round(value: i128) -> i128 {
    value.signum() * ((value.abs() + WHOLE / 2) >> 62)
}

pub fn time(h: i128, l: i128) -> i128 {
    if h >= l { WHOLE } else { h * WHOLE / l }
}

pub fn way(v: V) -> V {
    if v == ZERO {
        return ZERO;
    }
    let v = v.doubled(61);
    let length = root(v.square());
    v.map(|part| part * WHOLE / length)
}

/// `⟨w, p⟩`
pub fn along(w: V, p: V) -> i128 {
    round(w.dot(p))
}

/// `w * d` for a way, and `t * m` for a time.
pub fn times(v: V, factor: i128) -> V {
    (v * factor).map(round)
}

pub fn run(w: V, h: i128, n: V) -> Option<i128> {
    (h * WHOLE).checked_div(along(w, n)).filter(|run| run.abs() < 1 << 59)
}
