//! Limited steps and turns, mirrors and projections: what moves things in a game.

use ethnum::I256;

use super::{Angle, Fx, Root, Surd, Vec2, product};

impl Fx {
    /// The number `step` nearer to `target`, or `target` itself if that is no farther.
    /// A negative step counts as zero.
    #[must_use]
    pub fn move_towards(self, target: Self, step: Self) -> Self {
        let step = step.max(Self::ZERO);
        target.clamp(self.saturating_sub(step), self.saturating_add(step))
    }
}

impl Angle {
    /// The angle turned towards `target` the shorter way, by at most `max_degrees`. A half turn
    /// goes counter-clockwise. A negative limit counts as zero.
    ///
    /// ```
    /// use hitlock::{Angle, fx};
    ///
    /// let (facing, wanted) = (Angle::from_degrees(fx!(170)), Angle::from_degrees(fx!(-100)));
    /// assert_eq!(facing.rotate_towards(wanted, fx!(30)).degrees(), fx!(-160));
    /// assert_eq!(facing.rotate_towards(wanted, fx!(360)), wanted);
    /// ```
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_degrees: Fx) -> Self {
        self + Self::from_degrees(Fx::ZERO.move_towards((target - self).degrees(), max_degrees))
    }
}

impl Vec2 {
    /// The point `step` nearer to `target`, rounded once, or `target` itself if that is no farther.
    /// A negative step counts as zero.
    ///
    /// ```
    /// use hitlock::{fx, vec2};
    ///
    /// assert_eq!(vec2!(0, 0).move_towards(vec2!(30, 40), fx!(5)), vec2!(3, 4));
    /// assert_eq!(vec2!(29, 40).move_towards(vec2!(30, 40), fx!(5)), vec2!(30, 40));
    /// ```
    #[must_use]
    pub fn move_towards(self, target: Self, step: Fx) -> Self {
        let (square, step) = (self.distance_squared(target), step.max(Fx::ZERO));
        if square <= step.squared() {
            return target;
        } else if let (Some(x), Some(y)) =
            (target.x.checked_sub(self.x), target.y.checked_sub(self.y))
            && let Some(by) = super::estimate::with_length(Self::new(x, y), step.to_bits())
        {
            return self + by;
        }
        let root = Root::new(square.0.as_i256());
        // 64 + 63 bits over the root of 129.
        let part = |from: Fx, to: Fx| {
            let scaled = Surd::whole((to.wide() - from.wide()) * step.wide());
            from + Fx::from_bits(root.round(scaled, Surd::new(0, 1)))
        };
        Self::new(part(self.x, target.x), part(self.y, target.y))
    }

    /// The vector, shortened to `max` if it is longer. Each part is then rounded towards zero, so
    /// the result is never longer than `max`. A negative `max` counts as zero.
    #[must_use]
    pub fn clamp_length(self, max: Fx) -> Self {
        let (square, max) = (self.length_squared(), max.max(Fx::ZERO));
        if square <= max.squared() {
            return self;
        }
        let root = Root::new(square.0.as_i256());
        // 63 + 63 bits over the root of 127.
        let part = |value: Fx| {
            let scaled = Surd::whole(value.wide().abs() * max.wide());
            value.to_bits().signum() * root.floor(scaled, Surd::new(0, 1))
        };
        Self::from_bits(part(self.x), part(self.y))
    }

    /// The vector turned towards the direction of `target`, as by [`Angle::rotate_towards`]. It
    /// keeps its length, but for rounding. If either vector is zero, it stays as it is.
    ///
    /// # Panics
    /// If the length does not fit.
    #[must_use]
    #[track_caller]
    pub fn rotate_towards(self, target: Self, max_degrees: Fx) -> Self {
        let wanted = target.angle() - self.angle();
        let turn = Angle::ZERO.rotate_towards(wanted, max_degrees);
        if target == Self::ZERO || turn == Angle::ZERO {
            self
        } else if turn == wanted {
            target.with_length(self.length()).unwrap_or(self)
        } else {
            self.rotate(turn)
        }
    }

    /// The vector after a bounce off a surface with this normal, rounded once. The normal may have
    /// any length and face either way. If it is zero, the vector stays as it is.
    ///
    /// ```
    /// use hitlock::vec2;
    ///
    /// assert_eq!(vec2!(3, -4).reflect(vec2!(0, 1)), vec2!(3, 4));
    /// assert_eq!(vec2!(3, 0).reflect(vec2!(-5, 5)), vec2!(0, 3));
    /// ```
    ///
    /// # Panics
    /// On overflow, which needs a length that does not fit.
    #[must_use]
    #[track_caller]
    pub fn reflect(self, normal: Self) -> Self {
        self.mix_with_projection(1, -2, normal)
    }

    /// The part of the vector that lies along `onto`, rounded once. `onto` may have any length.
    /// If it is zero, so is the result. To slide along a wall, take `v - v.project(normal)`.
    ///
    /// # Panics
    /// On overflow, which needs a length that does not fit.
    #[must_use]
    #[track_caller]
    pub fn project(self, onto: Self) -> Self {
        self.mix_with_projection(0, 1, onto)
    }

    /// `own` times the vector plus `along` times its projection on `axis`.
    #[track_caller]
    fn mix_with_projection(self, own: i128, along: i128, axis: Self) -> Self {
        let (dot, square) = (self.widest_dot(axis), axis.widest_dot(axis).max(I256::ONE));
        // 127 + 64 + 1 bits over 127.
        let [x, y] = [(self.x, axis.x), (self.y, axis.y)].map(|(value, axis)| {
            let sum = square * (own * value.wide()) + dot * (along * axis.wide());
            ((sum.abs() + (square >> 1_u32)) / square).as_i128() * sum.signum128()
        });
        Self::new(Fx::from_wide(x), Fx::from_wide(y))
    }

    /// The exact dot product. Unlike `wide_dot`, this also holds that of (MIN, MIN) with itself.
    pub(super) fn widest_dot(self, other: Self) -> I256 {
        product(self.x.wide(), other.x.wide()) + self.y.wide() * other.y.wide()
    }
}
