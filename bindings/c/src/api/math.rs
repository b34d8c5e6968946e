//! Numbers, vectors and angles. These functions return their results, so that they can be nested.
#![allow(clippy::disallowed_types)] // the one way in for a float

use std::ffi::c_char;

use hitlock as rs;

use crate::results::Intercept;
use crate::status::{Failure, HL_STATUS_ARITHMETIC, HL_STATUS_BAD_TEXT};
use crate::values::{Angle, Bool, Fx, Vec2};

/// The types that an expression of `maths!` gets its parameters as.
mod operand {
    pub(super) use std::primitive::i32;

    pub(super) use hitlock::{Angle, Fx, Vec2};
}

/// Exports expressions on the core's numbers. One that can fail ends in `.ok_or(why)?`.
macro_rules! maths {
    ($($(#[$doc:meta])* fn $name:ident($($given:ident: $kind:ident),*) -> $value:ty = $body:expr;)*) => {
        export!($(fn $name($($given: $kind),*) -> $value {
            let body = |$($given: operand::$kind),*| Ok::<$value, &str>($body.into());
            body($($given.into()),*).map_err(|why| Failure::new(HL_STATUS_ARITHMETIC, why))?
        })*);
    };
}

fn both(x: Option<rs::Fx>, y: Option<rs::Fx>) -> Option<rs::Vec2> {
    Some(rs::Vec2::new(x?, y?))
}

const OVERFLOW: &str = "Fx overflow";
const DIVISION: &str = "Fx overflow or division by zero";

export! {
    /// Reads a decimal number, rounded to the nearest with no float in between.
    fn hl_fx_parse(text: &str, value: Out<Fx>) {
        value.put(text.parse::<rs::Fx>().map_err(|error| Failure::new(HL_STATUS_BAD_TEXT, error))?)
    }
    /// Gives the shortest text that reads back to the same bits. 32 bytes always hold it.
    fn hl_fx_format(value: Fx, text: Buffer<c_char>) { text.print(rs::Fx::from(value))? }
    /// The nearest number. It fails for NaN and what is out of range. A float that was computed may differ
    /// between machines: use this on stored data, or on input before that is sent.
    fn hl_fx_from_double(value: f64) -> Fx {
        rs::Fx::from_f64(value).ok_or_else(|| Failure::bad_argument("value", &format!("{value} is not within ±2^31")))?.into()
    }
    /// Where and when a shot of this speed meets a target that keeps its velocity, if it can.
    fn hl_intercept(from: Vec2, speed: Fx, target: Vec2, target_velocity: Vec2, intercept: Out<Intercept>, found: Out<Bool>) {
        let met = rs::intercept(from.into(), speed.into(), target.into(), target_velocity.into());
        intercept.put(met.map(Intercept::new).unwrap_or_default());
        found.put(met.is_some())
    }
}

maths! {
    /// The sum.
    fn hl_fx_add(a: Fx, b: Fx) -> Fx = a.checked_add(b).ok_or(OVERFLOW)?;
    /// The difference.
    fn hl_fx_sub(a: Fx, b: Fx) -> Fx = a.checked_sub(b).ok_or(OVERFLOW)?;
    /// The product, to the nearest, with ties away from zero.
    fn hl_fx_mul(a: Fx, b: Fx) -> Fx = a.checked_mul(b).ok_or(OVERFLOW)?;
    /// The quotient, rounded in the same way.
    fn hl_fx_div(a: Fx, b: Fx) -> Fx = a.checked_div(b).ok_or(DIVISION)?;
    /// The remainder, with the sign of `a`.
    fn hl_fx_rem(a: Fx, b: Fx) -> Fx = a.checked_rem(b).ok_or(DIVISION)?;
    /// The size.
    fn hl_fx_abs(a: Fx) -> Fx = a.to_bits().checked_abs().map(rs::Fx::from_bits).ok_or(OVERFLOW)?;
    /// The whole number at or below.
    fn hl_fx_floor(a: Fx) -> Fx = a.floor();
    /// The whole number at or above.
    fn hl_fx_ceil(value: Fx) -> Fx = value.ceil();
    /// The nearest whole number, with ties away from zero.
    fn hl_fx_round(value: Fx) -> Fx = value.round();
    /// The number that is the part `t` of the way, rounded once.
    fn hl_fx_lerp(from: Fx, to: Fx, t: Fx) -> Fx = from.lerp(to, t);
    /// The number that is `step` nearer to `to`, or `to` itself.
    fn hl_fx_move_towards(from: Fx, to: Fx, step: Fx) -> Fx = from.move_towards(to, step);
    /// The square root.
    fn hl_fx_sqrt(value: Fx) -> Fx = value.checked_sqrt().ok_or("square root of a negative Fx")?;
    /// A whole power.
    fn hl_fx_powi(value: Fx, power: i32) -> Fx = value.checked_powi(power).ok_or(DIVISION)?;
    /// e to this power.
    fn hl_fx_exp(value: Fx) -> Fx = value.checked_exp().ok_or(OVERFLOW)?;
    /// The natural logarithm.
    fn hl_fx_ln(value: Fx) -> Fx = value.checked_ln().ok_or("logarithm of an Fx that is not above 0")?;
    /// The same direction, above -180 and up to 180.
    fn hl_angle_wrap(degrees: Fx) -> Angle = rs::Angle::from_degrees(degrees);
    /// The vector of length 1: the cosine and the sine.
    fn hl_angle_direction(angle: Angle) -> Vec2 = angle.direction();
    /// The angle with this sine, which is first clamped to ±1.
    fn hl_angle_asin(sine: Fx) -> Angle = rs::Angle::asin(sine);
    /// The angle with this cosine, which is first clamped to ±1.
    fn hl_angle_acos(cosine: Fx) -> Angle = rs::Angle::acos(cosine);
    /// A multiple, which never overflows.
    fn hl_angle_mul(angle: Angle, factor: Fx) -> Angle = angle * factor;
    /// The angle turned the short way towards `to`, by at most so much.
    fn hl_angle_rotate_towards(from: Angle, to: Angle, max_degrees: Fx) -> Angle =
        from.rotate_towards(to, max_degrees);
    /// The sum.
    fn hl_vec2_add(a: Vec2, b: Vec2) -> Vec2 =
        both(a.x.checked_add(b.x), a.y.checked_add(b.y)).ok_or(OVERFLOW)?;
    /// The difference.
    fn hl_vec2_sub(a: Vec2, b: Vec2) -> Vec2 =
        both(a.x.checked_sub(b.x), a.y.checked_sub(b.y)).ok_or(OVERFLOW)?;
    /// The product with a number.
    fn hl_vec2_mul(a: Vec2, b: Fx) -> Vec2 =
        both(a.x.checked_mul(b), a.y.checked_mul(b)).ok_or(OVERFLOW)?;
    /// The quotient by a number.
    fn hl_vec2_div(a: Vec2, b: Fx) -> Vec2 =
        both(a.x.checked_div(b), a.y.checked_div(b)).ok_or(DIVISION)?;
    /// The dot product, rounded once.
    fn hl_vec2_dot(a: Vec2, b: Vec2) -> Fx = a.dot(b);
    /// The cross product, rounded once: above 0 if `b` is to the left.
    fn hl_vec2_cross(a: Vec2, b: Vec2) -> Fx = a.cross(b);
    /// The length.
    fn hl_vec2_length(a: Vec2) -> Fx = a.length();
    /// The distance between two points.
    fn hl_vec2_distance(a: Vec2, b: Vec2) -> Fx = a.distance(b);
    /// Whether two points are at most so far apart. It is exact, and never overflows.
    fn hl_vec2_is_within(a: Vec2, other: Vec2, range: Fx) -> Bool = a.is_within(other, range);
    /// -1 if `a` is nearer to `from` than `b` is, 1 if it is farther, and otherwise 0. It is exact.
    fn hl_vec2_compare_distances(from: Vec2, a: Vec2, b: Vec2) -> i32 =
        from.distance_squared(a).cmp(&from.distance_squared(b)) as i32;
    /// The vector in the same direction with this length. A zero vector stays zero.
    fn hl_vec2_with_length(a: Vec2, length: Fx) -> Vec2 = a.with_length(length).unwrap_or_default();
    /// The vector in the same direction with length 1. A zero vector stays zero.
    fn hl_vec2_normalize(a: Vec2) -> Vec2 = a.normalize().unwrap_or_default();
    /// The vector, shortened if it is longer than `max`.
    fn hl_vec2_clamp_length(a: Vec2, max: Fx) -> Vec2 = a.clamp_length(max);
    /// Its direction, as by `atan2`.
    fn hl_vec2_angle(a: Vec2) -> Angle = a.angle();
    /// The vector turned counter-clockwise.
    fn hl_vec2_rotate(a: Vec2, angle: Angle) -> Vec2 = a.rotate(angle);
    /// The vector turned towards the direction of `to`, by at most so much.
    fn hl_vec2_rotate_towards(a: Vec2, to: Vec2, max_degrees: Fx) -> Vec2 =
        a.rotate_towards(to, max_degrees);
    /// The point that is the part `t` of the way.
    fn hl_vec2_lerp(from: Vec2, to: Vec2, t: Fx) -> Vec2 = from.lerp(to, t);
    /// The point that is `step` nearer to `to`, or `to` itself.
    fn hl_vec2_move_towards(from: Vec2, to: Vec2, step: Fx) -> Vec2 = from.move_towards(to, step);
    /// The vector after a bounce off a wall with this normal, of any length.
    fn hl_vec2_reflect(a: Vec2, normal: Vec2) -> Vec2 = a.reflect(normal);
    /// Its part along another vector.
    fn hl_vec2_project(a: Vec2, onto: Vec2) -> Vec2 = a.project(onto);
}
