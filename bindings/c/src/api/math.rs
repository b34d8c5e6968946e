//! Numbers, vectors and angles. These functions return their results, so that they can be nested.

use std::cell::Cell;
use std::ffi::c_char;

use hitlock as rs;

use crate::pointers::{self, Buffer, Out};
use crate::results::Intercept;
use crate::status::{
    Failure, HL_STATUS_ARITHMETIC, HL_STATUS_BAD_TEXT, HL_STATUS_OK, Result, Status, caught, guard,
};
use crate::values::{Angle, Bool, Fx, Vec2};

thread_local! {
    static FAULT: Cell<Status> = const { Cell::new(HL_STATUS_OK) };
}

/// The result, or else zero and a fault to take. The core's vectors report overflow by a panic.
pub(super) fn compute<T: Default>(body: impl FnOnce() -> Result<T>) -> T {
    caught(HL_STATUS_ARITHMETIC, body).unwrap_or_else(|failure| {
        FAULT.set(failure.report());
        T::default()
    })
}

fn checked<T: Default, U: Into<T>>(why: &str, body: impl FnOnce() -> Option<U>) -> T {
    compute(|| body().map(Into::into).ok_or_else(|| Failure::new(HL_STATUS_ARITHMETIC, why)))
}

fn plain<T: Default, U: Into<T>>(body: impl FnOnce() -> U) -> T {
    compute(|| Ok(body().into()))
}

fn fx(value: Fx) -> rs::Fx {
    value.into()
}

fn vec(value: Vec2) -> rs::Vec2 {
    value.into()
}

fn turn(value: Angle) -> rs::Angle {
    value.into()
}

fn both(x: Option<rs::Fx>, y: Option<rs::Fx>) -> Option<rs::Vec2> {
    Some(rs::Vec2::new(x?, y?))
}

const OVERFLOW: &str = "Fx overflow";
const DIVISION: &str = "Fx overflow or division by zero";

/// A function of the maths or the generator that returns its result gives zero if it fails, as on
/// overflow. This returns the status of this thread's latest such failure, and forgets it: so one
/// call can check a whole tick's arithmetic.
#[unsafe(no_mangle)]
pub extern "C" fn hl_take_math_error() -> Status {
    FAULT.replace(HL_STATUS_OK)
}

/// Reads a decimal number, rounded to the nearest with no float in between.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_fx_parse(text: *const c_char, value: *mut Fx) -> Status {
    guard(|| {
        let number = pointers::text("text", text)?.parse::<rs::Fx>();
        let number = number.map_err(|error| Failure::new(HL_STATUS_BAD_TEXT, error))?;
        Out::new("value", value)?.put(number.into())
    })
}

/// Gives the shortest text that reads back to the same bits. 32 bytes always hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_fx_format(
    value: Fx,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| Buffer::new("text", text, capacity, count)?.print(fx(value)))
}

/// The nearest number. It fails for NaN and what is out of range. A float that was computed may differ
/// between machines: use this on stored data, or on input before that is sent.
#[allow(clippy::disallowed_types)] // the one way in for a float
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_from_double(value: f64) -> Fx {
    let unfit = || Failure::bad_argument("value", &format!("{value} is not within ±2^31"));
    compute(|| rs::Fx::from_f64(value).map(Into::into).ok_or_else(unfit))
}

/// Where and when a shot of this speed meets a target that keeps its velocity, if it can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_intercept(
    from: Vec2,
    speed: Fx,
    target: Vec2,
    target_velocity: Vec2,
    intercept: *mut Intercept,
    found: *mut Bool,
) -> Status {
    guard(|| {
        let (out, found) = (Out::new("intercept", intercept)?, Out::new("found", found)?);
        let met = rs::intercept(from.into(), speed.into(), target.into(), target_velocity.into());
        let met = met.map(|met| Intercept {
            time: met.time().into(),
            point: met.point().into(),
            velocity: met.velocity().into(),
        });
        out.put(met.unwrap_or_default())?;
        found.put(met.is_some().into())
    })
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_add(a: Fx, b: Fx) -> Fx {
    checked(OVERFLOW, || fx(a).checked_add(b.into()))
}

/// The difference.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_sub(a: Fx, b: Fx) -> Fx {
    checked(OVERFLOW, || fx(a).checked_sub(b.into()))
}

/// The product, to the nearest, with ties away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_mul(a: Fx, b: Fx) -> Fx {
    checked(OVERFLOW, || fx(a).checked_mul(b.into()))
}

/// The quotient, rounded in the same way.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_div(a: Fx, b: Fx) -> Fx {
    checked(DIVISION, || fx(a).checked_div(b.into()))
}

/// The remainder, with the sign of `a`.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_rem(a: Fx, b: Fx) -> Fx {
    checked(DIVISION, || fx(a).checked_rem(b.into()))
}

/// The size.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_abs(a: Fx) -> Fx {
    checked(OVERFLOW, || a.bits.checked_abs().map(rs::Fx::from_bits))
}

/// The whole number at or below.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_floor(a: Fx) -> Fx {
    fx(a).floor().into()
}

/// The whole number at or above.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_ceil(a: Fx) -> Fx {
    plain(|| fx(a).ceil())
}

/// The nearest whole number, with ties away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_round(a: Fx) -> Fx {
    plain(|| fx(a).round())
}

/// The number that is the part `t` of the way, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_lerp(from: Fx, to: Fx, t: Fx) -> Fx {
    plain(|| fx(from).lerp(to.into(), t.into()))
}

/// The number that is `step` nearer to `to`, or `to` itself.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_move_towards(from: Fx, to: Fx, step: Fx) -> Fx {
    plain(|| fx(from).move_towards(to.into(), step.into()))
}

/// The square root.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_sqrt(a: Fx) -> Fx {
    checked("square root of a negative Fx", || fx(a).checked_sqrt())
}

/// A whole power.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_powi(a: Fx, power: i32) -> Fx {
    checked(DIVISION, || fx(a).checked_powi(power))
}

/// e to this power.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_exp(a: Fx) -> Fx {
    checked(OVERFLOW, || fx(a).checked_exp())
}

/// The natural logarithm.
#[unsafe(no_mangle)]
pub extern "C" fn hl_fx_ln(a: Fx) -> Fx {
    checked("logarithm of an Fx that is not above 0", || fx(a).checked_ln())
}

/// The same direction, above -180 and up to 180.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_wrap(degrees: Fx) -> Angle {
    turn(degrees).into()
}

/// The vector of length 1: the cosine and the sine.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_direction(angle: Angle) -> Vec2 {
    plain(|| turn(angle).direction())
}

/// The angle with this sine, which is first clamped to ±1.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_asin(sine: Fx) -> Angle {
    plain(|| rs::Angle::asin(sine.into()))
}

/// The angle with this cosine, which is first clamped to ±1.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_acos(cosine: Fx) -> Angle {
    plain(|| rs::Angle::acos(cosine.into()))
}

/// A multiple, which never overflows.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_mul(angle: Angle, factor: Fx) -> Angle {
    plain(|| turn(angle) * fx(factor))
}

/// The angle turned the short way towards `to`, by at most so much.
#[unsafe(no_mangle)]
pub extern "C" fn hl_angle_rotate_towards(from: Angle, to: Angle, max_degrees: Fx) -> Angle {
    plain(|| turn(from).rotate_towards(to.into(), max_degrees.into()))
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_add(a: Vec2, b: Vec2) -> Vec2 {
    checked(OVERFLOW, || both(fx(a.x).checked_add(b.x.into()), fx(a.y).checked_add(b.y.into())))
}

/// The difference.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_sub(a: Vec2, b: Vec2) -> Vec2 {
    checked(OVERFLOW, || both(fx(a.x).checked_sub(b.x.into()), fx(a.y).checked_sub(b.y.into())))
}

/// The product with a number.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_mul(a: Vec2, b: Fx) -> Vec2 {
    checked(OVERFLOW, || both(fx(a.x).checked_mul(b.into()), fx(a.y).checked_mul(b.into())))
}

/// The quotient by a number.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_div(a: Vec2, b: Fx) -> Vec2 {
    checked(DIVISION, || both(fx(a.x).checked_div(b.into()), fx(a.y).checked_div(b.into())))
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_dot(a: Vec2, b: Vec2) -> Fx {
    plain(|| vec(a).dot(b.into()))
}

/// The cross product, rounded once: above 0 if `b` is to the left.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_cross(a: Vec2, b: Vec2) -> Fx {
    plain(|| vec(a).cross(b.into()))
}

/// The length.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_length(a: Vec2) -> Fx {
    plain(|| vec(a).length())
}

/// The distance between two points.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_distance(a: Vec2, b: Vec2) -> Fx {
    plain(|| vec(a).distance(b.into()))
}

/// Whether two points are at most so far apart. It is exact, and never overflows.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_is_within(a: Vec2, b: Vec2, range: Fx) -> Bool {
    plain(|| vec(a).is_within(b.into(), range.into()))
}

/// -1 if `a` is nearer to `from` than `b` is, 1 if it is farther, and otherwise 0. It is exact.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_compare_distances(from: Vec2, a: Vec2, b: Vec2) -> i32 {
    plain(|| vec(from).distance_squared(a.into()).cmp(&vec(from).distance_squared(b.into())) as i32)
}

/// The vector in the same direction with this length. A zero vector stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_with_length(a: Vec2, length: Fx) -> Vec2 {
    plain(|| vec(a).with_length(length.into()).unwrap_or_default())
}

/// The vector in the same direction with length 1. A zero vector stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_normalize(a: Vec2) -> Vec2 {
    plain(|| vec(a).normalize().unwrap_or_default())
}

/// The vector, shortened if it is longer than `max`.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_clamp_length(a: Vec2, max: Fx) -> Vec2 {
    plain(|| vec(a).clamp_length(max.into()))
}

/// Its direction, as by `atan2`.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_angle(a: Vec2) -> Angle {
    plain(|| vec(a).angle())
}

/// The vector turned counter-clockwise.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_rotate(a: Vec2, angle: Angle) -> Vec2 {
    plain(|| vec(a).rotate(angle.into()))
}

/// The vector turned towards the direction of `to`, by at most so much.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_rotate_towards(a: Vec2, to: Vec2, max_degrees: Fx) -> Vec2 {
    plain(|| vec(a).rotate_towards(to.into(), max_degrees.into()))
}

/// The point that is the part `t` of the way.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_lerp(from: Vec2, to: Vec2, t: Fx) -> Vec2 {
    plain(|| vec(from).lerp(to.into(), t.into()))
}

/// The point that is `step` nearer to `to`, or `to` itself.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_move_towards(from: Vec2, to: Vec2, step: Fx) -> Vec2 {
    plain(|| vec(from).move_towards(to.into(), step.into()))
}

/// The vector after a bounce off a wall with this normal, of any length.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_reflect(a: Vec2, normal: Vec2) -> Vec2 {
    plain(|| vec(a).reflect(normal.into()))
}

/// Its part along another vector.
#[unsafe(no_mangle)]
pub extern "C" fn hl_vec2_project(a: Vec2, onto: Vec2) -> Vec2 {
    plain(|| vec(a).project(onto.into()))
}
