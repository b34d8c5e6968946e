//! A circle or a point against a box whose sides run along the axes, as tiles do. These closed
//! forms give the bits of the general code, which the oracle holds them to.

use super::circle_circle::{distance, is_within};
use super::results::Witness;
use crate::math::{Fx, Vec2};

/// A box around the origin. Points are relative to its centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AlignedBox {
    half: [i64; 2],
}

/// What a box's faces show about a sweep.
pub(super) enum FaceEntry {
    Never,
    At(Witness),
    /// If it touches at all, it first touches a corner.
    NotOnAFace,
}

#[inline]
fn parts(vector: Vec2) -> [i64; 2] {
    [vector.x.to_bits(), vector.y.to_bits()]
}

#[inline]
fn times(a: i64, b: i64) -> i128 {
    crate::math::wide_product(a, b)
}

impl AlignedBox {
    #[inline]
    pub(crate) fn of(corners: &[Vec2]) -> Option<Self> {
        let &[a, b, c, d] = corners else { return None };
        let [a, b, c, d] = [parts(a), parts(b), parts(c), parts(d)];
        let is_centred = (a[0] + c[0]) | (a[1] + c[1]) | (b[0] + d[0]) | (b[1] + d[1]) == 0;
        let half = [a[0].abs(), a[1].abs()];
        (is_centred && half == [b[0].abs(), b[1].abs()]).then_some(Self { half })
    }

    /// How far a point is outside each pair of sides.
    #[inline]
    fn beyond(self, point: Vec2) -> [i64; 2] {
        let [x, y] = parts(point);
        [x.abs() - self.half[0], y.abs() - self.half[1]]
    }

    #[inline]
    pub(crate) fn is_near(self, point: Vec2, reach: Fx) -> bool {
        let [x, y] = self.beyond(point);
        is_within(Vec2::from_bits(x.max(0), y.max(0)).wide_square(), reach)
    }

    /// A point's signed distance, rounded up.
    #[inline]
    pub(super) fn gap(self, point: Vec2) -> Fx {
        match self.beyond(point) {
            [x, y] if x > 0 && y > 0 => distance(Vec2::from_bits(x, y).wide_square()),
            [x, y] => Fx::from_bits(x.max(y)),
        }
    }

    /// For a point that starts farther than `reach` from the box. Products have 119 bits.
    #[inline]
    pub(super) fn entry(self, start: Vec2, motion: Vec2, reach: Fx) -> FaceEntry {
        let (from, by, beyond) = (parts(start), parts(motion), self.beyond(start));
        for (axis, other) in [(0, 1), (1, 0)] {
            let side = from[axis].signum();
            let (clear, closing) = (beyond[axis] - reach.to_bits(), -side * by[axis]);
            if clear <= 0 {
                continue;
            }
            if closing < clear {
                return FaceEntry::Never;
            }
            let aside = times(from[other], closing) + times(by[other], clear);
            if aside.abs() < times(self.half[other], closing) {
                let time = Fx::from_wide((i128::from(clear) << 32) / i128::from(closing));
                let (mut foot, mut normal) = (parts(start + motion * time), [0; 2]);
                foot[other] = foot[other].clamp(-self.half[other], self.half[other]);
                (foot[axis], normal[axis]) = (side * self.half[axis], side << 32);
                let [foot, normal] = [foot, normal].map(|[x, y]| Vec2::from_bits(x, y));
                return FaceEntry::At(Witness { value: time, normal, foot });
            }
        }
        FaceEntry::NotOnAFace
    }

    /// True if a segment passes through the box and neither end is within `reach` of it, false if
    /// no part is within `reach`, and `None` where that takes a closer look.
    #[inline]
    pub(crate) fn is_crossed(self, [start, end]: [Vec2; 2], reach: Fx) -> Option<bool> {
        let (from, to, [x, y], reach) =
            (parts(start), parts(end), parts(end - start), reach.to_bits());
        let apart =
            |axis: usize| from[axis].min(to[axis]).max(-from[axis].max(to[axis])) - self.half[axis];
        let apart = apart(0).max(apart(1));
        if apart > reach {
            return Some(false);
        }
        let aside = start.wide_cross(end).abs()
            - times(self.half[0], y.abs())
            - times(self.half[1], x.abs());
        if aside > times(reach, x.abs() + y.abs()) {
            return Some(false);
        }
        let is_outside = |point: Vec2| self.beyond(point).into_iter().any(|beyond| beyond > reach);
        (apart <= 0 && aside <= 0 && is_outside(start) && is_outside(end)).then_some(true)
    }
}
