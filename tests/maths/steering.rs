//! Squares, limited steps and turns, mirrors and projections, against big integers.

use hitlock::{Angle, Fx, Vec2, fx, vec2};
use num_bigint::BigInt;
use num_traits::Signed;

use crate::arithmetic::reduced;
use crate::big::{big, fine_root, nearest, small, with_length};
use crate::dice::{Dice, cases};
use crate::numbers::{ONE, any_angle, any_fx, any_vector, typed_fx};

pub fn parts(vector: Vec2) -> [BigInt; 2] {
    [big(vector.x), big(vector.y)]
}

pub fn dot([x, y]: &[BigInt; 2], [u, v]: &[BigInt; 2]) -> BigInt {
    x * u + y * v
}

pub fn offset(from: Vec2, to: Vec2) -> [BigInt; 2] {
    [big(to.x) - big(from.x), big(to.y) - big(from.y)]
}

/// Often within an ULP of the square's root.
fn any_length(dice: &mut Dice, square: &BigInt) -> Fx {
    small(square.sqrt() + dice.int(-1, 1)).filter(|_| dice.one_in(3)).unwrap_or(any_fx(dice))
}

#[test]
fn squares_compare_exactly_over_the_whole_range() {
    cases(2000, |dice| {
        let [a, b, c] = [(); 3].map(|()| any_vector(dice));
        let square = dot(&offset(a, b), &offset(a, b));
        let (found, range) = (a.distance_squared(b), any_length(dice, &square));
        assert_eq!(found.cmp(&c.length_squared()), square.cmp(&dot(&parts(c), &parts(c))));
        assert_eq!(found.cmp(&range.squared()), square.cmp(&big(range).pow(2)));
        assert_eq!(a.is_within(b, range), square <= big(range) * big(range).abs());
        assert_eq!(found.to_fx(), small(nearest(square, ONE)));
    });
    let [low, high] = [Fx::MIN, Fx::MAX].map(|end| Vec2::new(end, end));
    assert!(low.distance_squared(high) > low.distance_squared(Vec2::new(Fx::MAX, Fx::MIN)));
    assert_eq!(low.distance_squared(high).to_fx(), None);
}

#[test]
fn a_step_is_rounded_once_and_never_overshoots() {
    cases(2000, |dice| {
        let (from, to) = (any_vector(dice), any_vector(dice));
        let way = offset(from, to);
        let square = dot(&way, &way);
        let step = any_length(dice, &square);
        let size = step.max(Fx::ZERO);
        let along = way[0].clone().clamp(-big(size), big(size));
        assert_eq!(big(from.x.move_towards(to.x, step)), big(from.x) + along);
        let expected = if square <= big(size).pow(2) { to } else { from + with_length(way, size) };
        assert_eq!(from.move_towards(to, step), expected, "{from} to {to} by {step}");
    });
    let walk = |step| {
        let (goal, start) = (vec2!(0.0000001, -0.0000001), Some(Vec2::ZERO));
        std::iter::successors(start, |at| Some(at.move_towards(goal, step))).nth(700) == Some(goal)
    };
    assert!(walk(Fx::ULP) && !walk(Fx::ZERO));
}

#[test]
fn a_clamped_vector_is_never_too_long() {
    cases(2000, |dice| {
        let vector = any_vector(dice);
        let square = dot(&parts(vector), &parts(vector));
        let max = any_length(dice, &square);
        let (found, most) = (vector.clamp_length(max), big(max.max(Fx::ZERO)));
        let cut = |part: BigInt| (part.pow(2) * most.pow(2) / &square).sqrt() * part.signum();
        let expected = if square <= most.pow(2) { parts(vector) } else { parts(vector).map(cut) };
        assert_eq!(parts(found), expected, "{vector} to {max}");
        assert!(big(found.length()) <= most && found.clamp_length(max) == found);
    });
    assert_eq!(vec2!(-30, 40).clamp_length(fx!(5)), vec2!(-3, 4));
}

#[test]
fn mirrors_and_projections_are_rounded_once() {
    cases(2000, |dice| {
        let (vector, normal) = (any_vector(dice), any_vector(dice));
        let (v, n) = (parts(vector), parts(normal));
        if normal == Vec2::ZERO {
            return assert_eq!((vector.reflect(normal), vector.project(normal)), (vector, normal));
        }
        // The parts along the normal and along the surface, times the normal's square.
        let t = [-&n[1], n[0].clone()];
        let [along, across] = [&n, &t].map(|axis| axis.clone().map(|part| part * dot(&v, axis)));
        let rounded = |sums: [BigInt; 2]| {
            let [x, y] = sums.map(|sum| small(nearest(sum, dot(&n, &n))));
            Some(Vec2::new(x?, y?))
        };
        if let Some(expected) = rounded([0, 1].map(|i| &across[i] - &along[i])) {
            assert_eq!(vector.reflect(normal), expected, "{vector} off {normal}");
        }
        if let Some(expected) = rounded(along) {
            assert_eq!(vector.project(normal), expected, "{vector} on {normal}");
        }
    });
    // A rounded unit normal still mirrors exactly in a diagonal.
    assert_eq!(vec2!(1000.1, 0.3).reflect(vec2!(-1, 1).normalize().unwrap()), vec2!(0.3, 1000.1));
    let low = Vec2::new(Fx::MIN, Fx::MIN);
    assert_eq!(low.project(low), low);
}

#[test]
fn an_angle_turns_the_shorter_way() {
    cases(3000, |dice| {
        let (from, to, max) = (any_angle(dice), any_angle(dice), any_fx(dice));
        let turns = [360, 0, -360].map(|turn| big(to.degrees() - from.degrees()) + turn * ONE);
        let (shorter, most) = (turns.into_iter().min_by_key(BigInt::abs), big(max.max(Fx::ZERO)));
        let expected = reduced(big(from.degrees()) + shorter.unwrap().clamp(-&most, most));
        assert_eq!(from.rotate_towards(to, max), expected, "{from} to {to} by {max}");
    });
}

#[test]
fn a_vector_turns_and_keeps_its_length() {
    cases(2000, |dice| {
        let [from, to] = [(); 2].map(|()| any_vector(dice).clamp_length(Fx::LIMIT));
        let max = typed_fx(dice) % fx!(200);
        let (found, heading) =
            (from.rotate_towards(to, max), from.angle().rotate_towards(to.angle(), max));
        if to == Vec2::ZERO || from == Vec2::ZERO || heading == from.angle() {
            return assert_eq!(found, from);
        }
        let length = nearest(fine_root(dot(&parts(from), &parts(from))), BigInt::from(1) << 256);
        let length = small(length).unwrap();
        if heading == to.angle() {
            assert_eq!(found, with_length(parts(to), length));
        }
        let slack = Fx::from_bits(2 * i64::from(length.to_int()) + 4);
        assert!(found.is_within(heading.direction() * length, slack), "{from} to {to} by {max}");
    });
    assert_eq!(vec2!(5, 0).rotate_towards(vec2!(30, 40), fx!(60)), vec2!(3, 4));
    assert_eq!(vec2!(5, 0).rotate_towards(vec2!(-1, 0), fx!(90)), vec2!(0, 5));
    assert_eq!(Angle::ZERO.rotate_towards(-Vec2::Y.angle(), fx!(0.1)).degrees(), fx!(-0.1));
}
