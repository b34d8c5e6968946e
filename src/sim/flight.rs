//! A projectile's way through one tick: where it aims, and where its range runs out.

use super::running::Flight;
use crate::math::{Angle, Fx, Vec2, div_round};
use crate::narrow::Path;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// A whole tick's motion, in the world's axes.
    pub(super) velocity: Vec2,
    pub(super) speed: Fx,
    /// The motion once it is cut to the range.
    pub(super) travel: Vec2,
    /// The length of that motion.
    pub(super) length: Fx,
    /// When it stops, rounded down: 1 unless it is cut.
    pub(super) time: Fx,
}

impl Leg {
    pub(super) fn new(flight: &Flight, local_velocity: Vec2) -> Self {
        let (speed, direction) = (local_velocity.length(), flight.pose.facing().direction());
        let velocity = local_velocity.turn(direction);
        match flight.range_left.filter(|&left| left < speed) {
            None => Self { velocity, speed, travel: velocity, length: speed, time: Fx::ONE },
            Some(length) => {
                let travel = local_velocity.with_length(length).unwrap_or_default().turn(direction);
                Self {
                    velocity,
                    speed,
                    travel,
                    length,
                    time: Fx::from_wide((length.wide() << 32) / speed.wide()),
                }
            }
        }
    }

    pub(super) fn is_cut(&self) -> bool {
        self.length < self.speed
    }

    /// The part of a whole tick's path that lies within the range.
    pub(super) fn cut(&self, path: Path) -> Path {
        // 57 + 57 bits.
        let part = |whole: Fx| {
            Fx::from_wide(div_round(whole.wide() * self.length.wide(), self.speed.wide()))
        };
        Path {
            motion: self.travel,
            body_motion: Vec2::new(part(path.body_motion.x), part(path.body_motion.y)),
            ..path
        }
    }

    /// The motion until a time. It ends where the range does.
    pub(super) fn until(&self, time: Fx) -> (Vec2, Fx) {
        if time >= self.time {
            (self.travel, self.length)
        } else {
            (self.velocity * time, (self.speed * time).min(self.length))
        }
    }
}

/// The facing at which a projectile heads for a target that is `offset` away and moves by `motion`.
pub(super) fn steer(
    facing: Angle,
    local_velocity: Vec2,
    offset: Vec2,
    motion: Vec2,
    turn_rate: Option<Fx>,
) -> Angle {
    let heading = aim(offset, motion, local_velocity.length());
    if heading == Vec2::ZERO {
        return facing;
    }
    let wanted = (heading.angle() - local_velocity.angle() - facing).degrees();
    facing + Angle::from_degrees(turn_rate.map_or(wanted, |rate| wanted.clamp(-rate, rate)))
}

/// Where the target ends the tick; or, if that is within one step, the course that meets it on
/// its way. Without that lead, a fast shot would pass the spot before a small target got there.
fn aim(offset: Vec2, motion: Vec2, speed: Fx) -> Vec2 {
    let end = offset + motion;
    let Some(sight) = offset.normalize().filter(|_| end.wide_square() <= speed.wide_square())
    else {
        return end;
    };
    let across = sight.cross(motion);
    let along = (speed.wide_square() - across.wide_square()).max(0).isqrt();
    Vec2::new(Fx::from_wide(along), across).turn(sight)
}
