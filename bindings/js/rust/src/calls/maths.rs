//! The maths. WebAssembly cannot recover from a panic, so whatever would overflow is refused first.

use hitlock::{Fx, Vec2};

use crate::fault::{ARITHMETIC, Fault, Result};
use crate::input::readers;

fn defined<T>(result: Option<T>) -> Result<T> {
    result.ok_or_else(|| Fault::new(ARITHMETIC, "the result is undefined, or not between ±2^31"))
}

/// Refuses a result by its estimate, which is within far less than 1 unless its terms cancel.
fn fits(terms: [f64; 2]) -> Result<()> {
    let error = (terms[0].abs() + terms[1].abs()) / (1_u64 << 50) as f64;
    defined(((terms[0] + terms[1]).abs() + error < f64::from(i32::MAX)).then_some(()))
}

fn lerp(from: Fx, to: Fx, t: Fx) -> Result<Fx> {
    let span = defined(to.checked_sub(from))?.to_f64() * t.to_f64();
    fits([span, 0.0]).and(fits([from.to_f64(), span])).map(|()| from.lerp(to, t))
}

/// A vector so short that no sum or difference of two, turned any way, overflows.
struct Short(Vec2);

readers! {
    Short as "Vector" = |value| {
        let (vector, most) = (Vec2::read(value)?, Fx::from_int(1 << 29));
        match [vector.x, vector.y].iter().all(|part| (-most..=most).contains(part)) {
            true => Ok(Self(vector)),
            false => Err(Fault::new(ARITHMETIC, "keep a vector's parts between ±2^29")),
        }
    };
}

pub mod fx {
    use super::*;

    crate::calls::calls! {
        /// Fixed-point arithmetic, with the bits that it has in every other language. JavaScript's own
        /// `+ - * /` are deterministic too, but `*` and `/` round in another way.
        fx();

        /// The fixed-point number that is nearest to `x`.
        fn from(x: Fx) -> Fx { x }
        /// The shortest decimal that reads back as the same bits.
        fn format(x: Fx) -> String { x.to_string() }
        fn add(a: Fx, b: Fx) -> Fx { defined(a.checked_add(b))? }
        fn sub(a: Fx, b: Fx) -> Fx { defined(a.checked_sub(b))? }
        fn mul(a: Fx, b: Fx) -> Fx { defined(a.checked_mul(b))? }
        fn div(a: Fx, b: Fx) -> Fx { defined(a.checked_div(b))? }
        /// The remainder, with the sign of `a`.
        fn rem(a: Fx, b: Fx) -> Fx { defined(a.checked_rem(b))? }
        /// The remainder that is never negative.
        fn rem_euclid(a: Fx, b: Fx) -> Fx { defined(a.checked_rem_euclid(b))? }
        fn sqrt(x: Fx) -> Fx { defined(x.checked_sqrt())? }
        /// Use this for `**` and `Math.pow`, which differ between engines.
        fn powi(x: Fx, power: i32) -> Fx { defined(x.checked_powi(power))? }
        fn exp(x: Fx) -> Fx { defined(x.checked_exp())? }
        fn ln(x: Fx) -> Fx { defined(x.checked_ln())? }
        fn lerp(from: Fx, to: Fx, t: Fx) -> Fx { lerp(from, to, t)? }
        /// The number `step` nearer to `to`, or `to` if that is no farther.
        fn move_towards(from: Fx, to: Fx, step: Fx) -> Fx { from.move_towards(to, step) }
    }
}

pub mod angle {
    use hitlock::Angle;

    use super::*;

    crate::calls::calls! {
        /// Trigonometry in degrees. Use it for `Math.sin` and its like, which differ between engines.
        angle();

        /// The same direction, above -180 and up to 180.
        fn wrap(degrees: Angle) -> Angle { degrees }
        fn sin(degrees: Angle) -> Fx { degrees.sin_cos().0 }
        fn cos(degrees: Angle) -> Fx { degrees.sin_cos().1 }
        /// `[cos, sin]`.
        fn direction(degrees: Angle) -> Vec2 { degrees.direction() }
        fn atan2(y: Fx, x: Fx) -> Angle { Angle::atan2(y, x) }
        fn asin(sine: Fx) -> Angle { defined(Angle::checked_asin(sine))? }
        fn acos(cosine: Fx) -> Angle { defined(Angle::checked_acos(cosine))? }
        /// Turns the shorter way, by at most `max_degrees`.
        fn rotate_towards(from: Angle, to: Angle, max_degrees: Fx) -> Angle {
            from.rotate_towards(to, max_degrees)
        }
    }
}

pub mod vec2 {
    use hitlock::{Angle, Intercept};

    use super::*;

    crate::calls::calls! {
        /// Vectors, with parts between ±2^29. Use `length` for `Math.hypot`, which differs between engines.
        vec2();

        fn add(a: Short, b: Short) -> Vec2 { a.0 + b.0 }
        fn sub(a: Short, b: Short) -> Vec2 { a.0 - b.0 }
        fn mul(v: Vec2, factor: Fx) -> Vec2 { each(v, |part| part.checked_mul(factor))? }
        fn div(v: Vec2, divisor: Fx) -> Vec2 { each(v, |part| part.checked_div(divisor))? }
        fn dot(a: Short, b: Short) -> Fx { dot(a.0, b.0)? }
        /// Positive if `b` is to the left of `a`.
        fn cross(a: Short, b: Short) -> Fx { dot(a.0.perp(), b.0).map(|_| a.0.cross(b.0))? }
        fn length(v: Short) -> Fx { v.0.length() }
        fn distance(a: Short, b: Short) -> Fx { a.0.distance(b.0) }
        /// Whether two points are at most `range` apart, exactly.
        fn is_within(a: Vec2, b: Vec2, range: Fx) -> bool { a.is_within(b, range) }
        /// Null for zero.
        fn normalize(v: Short) -> Option<Vec2> { v.0.normalize() }
        /// Null for zero.
        fn with_length(v: Short, length: Fx) -> Option<Vec2> {
            defined(length.checked_neg()).map(|_| v.0.with_length(length))?
        }
        fn clamp_length(v: Short, max: Fx) -> Vec2 { v.0.clamp_length(max) }
        /// Its direction, in degrees counter-clockwise from +x.
        fn angle(v: Short) -> Angle { v.0.angle() }
        fn rotate(v: Short, degrees: Angle) -> Vec2 { v.0.rotate(degrees) }
        /// Turns it towards the direction of `to`, by at most `max_degrees`.
        fn rotate_towards(v: Short, to: Short, max_degrees: Fx) -> Vec2 { v.0.rotate_towards(to.0, max_degrees) }
        /// The point `step` nearer to `to`, or `to` if that is no farther.
        fn move_towards(from: Short, to: Short, step: Fx) -> Vec2 { from.0.move_towards(to.0, step) }
        fn lerp(from: Vec2, to: Vec2, t: Fx) -> Vec2 { Vec2::new(lerp(from.x, to.x, t)?, lerp(from.y, to.y, t)?) }
        /// After a bounce off a surface with this normal, which may have any length.
        fn reflect(v: Short, normal: Short) -> Vec2 { v.0.reflect(normal.0) }
        fn project(v: Short, onto: Short) -> Vec2 { v.0.project(onto.0) }
        /// How a shot meets a target that keeps its velocity. Null if it cannot catch it.
        fn intercept(from: Short, speed: Fx, target: Short, velocity: Short) -> Option<Intercept> {
            hitlock::intercept(from.0, speed, target.0, velocity.0)
        }
    }

    fn each(vector: Vec2, change: impl Fn(Fx) -> Option<Fx>) -> Result<Vec2> {
        Ok(Vec2::new(defined(change(vector.x))?, defined(change(vector.y))?))
    }

    fn dot(a: Vec2, b: Vec2) -> Result<Fx> {
        let ([ax, ay], [bx, by]) = (a.to_f64(), b.to_f64());
        fits([ax * bx, ay * by]).map(|()| a.dot(b))
    }
}

pub mod pose {
    use hitlock::{Angle, Pose};

    use super::*;

    crate::calls::calls! {
        /// Between the world's frame and that of something at a position with a facing.
        pose();

        fn to_world(position: Short, facing: Angle, point: Short) -> Vec2 {
            Pose::new(position.0, facing).to_world(point.0)
        }
        fn to_local(position: Short, facing: Angle, point: Short) -> Vec2 {
            Pose::new(position.0, facing).to_local(point.0)
        }
    }
}

pub mod pair {
    use hitlock::narrow::{self, Separation, Sweep};
    use hitlock::{Contact, PlacedBody, PlacedShape, Settings};

    use super::*;
    use crate::input::arguments::{PairSweep, Placed};

    crate::calls::calls! {
        /// Tests of one shape against one body, for games with an index of their own.
        pair();

        fn overlaps(shape: Placed, body: Placed, tolerance: Option<Fx>) -> bool {
            narrow::overlaps(&as_shape(shape)?, &as_body(body)?, or_default(tolerance))?
        }
        /// Null if the shape has no size.
        fn separation(shape: Placed, body: Placed) -> Option<Separation> {
            narrow::separation(&as_shape(shape)?, &as_body(body)?)
        }
        /// Null if they never touch.
        fn sweep(shape: Placed, body: Placed, sweep: PairSweep, tolerance: Option<Fx>) -> Option<Contact> {
            let sweep = Sweep::new(sweep.motion)
                .with_body_motion(sweep.body_motion.unwrap_or_default())
                .with_skip_separating(sweep.skip_separating.unwrap_or_default());
            narrow::sweep(&as_shape(shape)?, &as_body(body)?, &sweep, or_default(tolerance))?
        }
        /// What to draw for a shape.
        fn outline(shape: Placed) -> PlacedShape { as_shape(shape)? }
    }

    fn as_shape(placed: Placed) -> Result<PlacedShape> {
        Ok(placed.shape.place(placed.pose.build())?)
    }

    fn as_body(placed: Placed) -> Result<PlacedBody> {
        Ok(placed.shape.place_body(placed.pose.build())?)
    }

    fn or_default(tolerance: Option<Fx>) -> Fx {
        tolerance.unwrap_or(Settings::new().tolerance())
    }
}
