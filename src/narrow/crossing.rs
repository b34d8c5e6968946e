//! Where a moving point crosses a circle around the origin: the heart of every swept circle.

use core::cmp::Ordering;

use ethnum::I256;

use crate::math::{Fx, Root, Surd, Vec2, product};

/// One root of `|start + time * motion| = radius` that has its time in 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    motion: Vec2,
    radius: Fx,
    /// `|motion|²`.
    speed: i128,
    /// `-start · motion`.
    closing: i128,
    /// `motion × start`.
    lateral: i128,
    /// `speed * radius² - lateral²`, below 2^236.
    discriminant: I256,
    /// The sign of the discriminant's root: -1 going in, 1 going out.
    branch: i128,
}

impl Crossing {
    /// Where the point goes into the circle.
    #[inline]
    pub(super) fn inward(start: Vec2, motion: Vec2, radius: Fx) -> Option<Self> {
        let (closing, rim) = (-start.wide_dot(motion), radius.wide_square());
        let outside = start.wide_square() >= rim;
        let arrives = closing <= motion.wide_square() || (start + motion).wide_square() <= rim;
        if closing >= 0 && outside && arrives { Self::new(start, motion, radius, -1) } else { None }
    }

    /// Where the point comes out of the circle: the way in of the same path, backwards.
    pub(super) fn outward(start: Vec2, motion: Vec2, radius: Fx) -> Option<Self> {
        Self::inward(start + motion, -motion, radius)?;
        Self::new(start, motion, radius, 1)
    }

    #[inline]
    fn new(start: Vec2, motion: Vec2, radius: Fx, branch: i128) -> Option<Self> {
        let (speed, closing, lateral) =
            (motion.wide_square(), -start.wide_dot(motion), motion.wide_cross(start));
        let discriminant = product(speed, radius.wide_square()) - product(lateral, lateral);
        (speed > 0 && discriminant >= 0).then_some(Self {
            motion,
            radius,
            speed,
            closing,
            lateral,
            discriminant,
            branch,
        })
    }

    /// `axis · point * speed`. With an axis of 33 bits, 209 bits and 91 bits of roots.
    #[inline]
    fn along(&self, axis: Vec2) -> Surd {
        Surd::new(
            product(self.motion.wide_cross(axis), self.lateral),
            self.branch * self.motion.wide_dot(axis),
        )
    }

    /// The sign of `direction × point`, for a unit direction.
    pub(super) fn cross_sign(&self, direction: Vec2) -> Ordering {
        self.along(direction.perp()).sign(self.discriminant)
    }

    /// The true time, rounded down, and what is needed to go on to the direction.
    #[inline]
    pub(super) fn solve(self) -> Solved {
        let root = Root::new(self.discriminant);
        let time = root.floor(Surd::new(self.closing, self.branch) << 32, Surd::whole(self.speed));
        Solved { crossing: self, root, time: Fx::from_bits(time) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Solved {
    crossing: Crossing,
    root: Root,
    pub(super) time: Fx,
}

impl Solved {
    /// The unit vector from the centre to the true point of crossing, to the nearest ULP.
    /// A circle of no size has none, so there it is the side that the moving point is on.
    #[inline]
    pub(super) fn direction(&self) -> Vec2 {
        let Crossing { motion, radius, speed, branch, .. } = self.crossing;
        if radius == Fx::ZERO {
            return super::results::direction_or(
                if branch < 0 { -motion } else { motion },
                Vec2::ZERO,
            );
        }
        let length = Surd::whole(product(speed, radius.wide()));
        let part = |axis| self.root.round(self.crossing.along(axis), length);
        Vec2::from_bits(part(Vec2::X), part(Vec2::Y))
    }
}
