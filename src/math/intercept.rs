//! Leading a moving target.

use super::{Fx, Root, Surd, Vec2, product};

/// How a shot meets a moving target. Each part is its true value, rounded once. See [`intercept`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intercept {
    time: Fx,
    point: Vec2,
    velocity: Vec2,
}

impl Intercept {
    /// How long the shot flies: in ticks, if the speeds are per tick.
    pub const fn time(self) -> Fx {
        self.time
    }

    /// Where the two meet, which is the point to aim at.
    pub const fn point(self) -> Vec2 {
        self.point
    }

    /// The shot's velocity, in the world's axes.
    pub const fn velocity(self) -> Vec2 {
        self.velocity
    }
}

/// The earliest meeting of a shot that leaves `from` at `speed` with a target that keeps its velocity.
///
/// It is `None` if the shot cannot catch the target, if the speed is negative, or if the time or the
/// point would not fit an [`Fx`]. A target that is at `from` is met at once, by a shot along +x.
///
/// ```
/// use hitlock::{fx, intercept, vec2};
///
/// let lead = intercept(vec2!(0, 0), fx!(53), vec2!(1350, 0), vec2!(0, 28)).unwrap();
/// assert_eq!((lead.time(), lead.point()), (fx!(30), vec2!(1350, 840)));
/// assert_eq!(lead.velocity(), vec2!(45, 28));
/// assert_eq!(intercept(vec2!(0, 0), fx!(5), vec2!(10, 0), vec2!(6, 0)), None);
/// ```
///
/// # Panics
/// If `target - from` overflows, which no two points of a world do.
#[track_caller]
pub fn intercept(from: Vec2, speed: Fx, target: Vec2, target_velocity: Vec2) -> Option<Intercept> {
    let (offset, drift) = (target - from, target_velocity);
    if speed < Fx::ZERO {
        return None;
    }
    if offset == Vec2::ZERO {
        let velocity = Vec2::new(speed, Fx::ZERO);
        return Some(Intercept { time: Fx::ZERO, point: target, velocity });
    }
    // 126 + 127 bits, less twice 127.
    let (square, across) = (offset.widest_dot(offset), offset.wide_cross(drift));
    let discriminant = square * speed.wide_square() - product(across, across);
    // The speed at which the two close, times the distance. So the time is `square / closing`.
    let closing = Surd::new(-offset.widest_dot(drift), 1);
    if discriminant < 0 || closing.sign(discriminant).is_le() {
        return None;
    }
    // No numerator has more than 127 + 63 + 1 bits, or more than 63 in its roots.
    let (root, square) = (Root::new(discriminant), Surd::whole(square));
    let quotient = |numerator: Surd, denominator: Surd| {
        // It rounds to a value that fits if it is less than half a ULP beyond either end.
        let side = |halves: i128| ((numerator << 1) - denominator * halves).sign(discriminant);
        let fits = side(2 * Fx::MIN.wide() - 1).is_gt() && side(2 * Fx::MAX.wide() + 1).is_lt();
        fits.then(|| Fx::from_bits(root.round(numerator, denominator)))
    };
    let mix =
        |by_closing: Fx, by_square: Fx| closing * by_closing.wide() + square * by_square.wide();
    let point = |target, drift| quotient(mix(target, drift), closing);
    let velocity = |offset, drift| quotient(mix(offset, drift), square);
    Some(Intercept {
        time: quotient(square << 32, closing)?,
        point: Vec2::new(point(target.x, drift.x)?, point(target.y, drift.y)?),
        velocity: Vec2::new(velocity(offset.x, drift.x)?, velocity(offset.y, drift.y)?),
    })
}
