//! `intercept` against the textbook's quadratic in big fractions, and against a real sweep.

use hitlock::narrow::{self, Sweep};
use hitlock::{Fx, Pose, Shape, Vec2, fx, intercept, vec2};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::big::{big, nearest, small};
use crate::dice::cases;
use crate::numbers::{ONE, any_fx, any_vector, typed_fx};
use crate::steering::{dot, offset, parts};

/// The least positive root of a·t² + 2·b·t + c, as a fraction that is exact if it can be.
fn first_root(a: BigInt, b: BigInt, c: BigInt) -> Option<(BigInt, BigInt)> {
    let discriminant = Some(&b * &b - &a * &c).filter(|square| !square.is_negative())?;
    if a.is_zero() {
        return b.is_negative().then(|| (c, -b * 2));
    }
    let (root, middle) = ((discriminant << 1024_u32).sqrt(), (-b * a.signum()) << 512_u32);
    let top = [&middle - &root, middle + root].into_iter().find(Signed::is_positive)?;
    Some((top, a.abs() << 512))
}

fn expected(from: Vec2, speed: Fx, target: Vec2, drift: Vec2) -> Option<(Fx, Vec2, Vec2)> {
    let (d, v, p) = (offset(from, target), parts(drift), parts(target));
    let (top, bottom) = first_root(dot(&v, &v) - big(speed).pow(2), dot(&d, &v), dot(&d, &d))?;
    let [x, y] = [0, 1].map(|i| small(nearest(&p[i] * &bottom + &v[i] * &top, bottom.clone())));
    let [u, w] = [0, 1].map(|i| small(nearest(&d[i] * &bottom + &v[i] * &top, top.clone())));
    Some((small(nearest(top * ONE, bottom))?, Vec2::new(x?, y?), Vec2::new(u?, w?)))
}

fn found(from: Vec2, speed: Fx, target: Vec2, drift: Vec2) -> Option<(Fx, Vec2, Vec2)> {
    intercept(from, speed, target, drift).map(|lead| (lead.time(), lead.point(), lead.velocity()))
}

#[test]
fn each_part_is_the_true_value_rounded() {
    let met = std::cell::Cell::new(0);
    cases(2000, |dice| {
        let [from, target, drift] = [(); 3].map(|()| any_vector(dice));
        let fits = offset(from, target).into_iter().all(|part| small(part).is_some());
        let from = if fits { from } else { Vec2::ZERO };
        // At about the target's own speed, the textbook's first coefficient vanishes.
        let alike = small(dot(&parts(drift), &parts(drift)).sqrt() + dice.int(-1, 1));
        let speed = alike.filter(|_| dice.one_in(3)).unwrap_or(any_fx(dice));
        let speed = speed.checked_mul(speed.signum()).unwrap_or(Fx::MAX);
        if from != target {
            let lead = found(from, speed, target, drift);
            assert_eq!(
                lead,
                expected(from, speed, target, drift),
                "{from} {speed} {target} {drift}"
            );
            met.set(met.get() + u32::from(lead.is_some()));
        }
    });
    assert!(met.get() > 600, "{met:?}");
}

#[test]
fn small_whole_numbers_graze_tie_and_flee() {
    let grid = |most: i32| {
        let line = move || (-most..=most).map(Fx::from_int);
        line().flat_map(move |x| line().map(move |y| Vec2::new(x, y)))
    };
    for target in [vec2!(1, 0), vec2!(3, 4), vec2!(-1300, 0), vec2!(0.1, 0.1)] {
        for (drift, speed) in grid(4).flat_map(|drift| (0..=5).map(move |n| (drift, n.into()))) {
            let lead = found(Vec2::ZERO, speed, target, drift);
            assert_eq!(
                lead,
                expected(Vec2::ZERO, speed, target, drift),
                "{speed} {target} {drift}"
            );
        }
    }
    let (here, low) = (vec2!(2, 3), Vec2::new(Fx::MIN, Fx::MIN));
    assert_eq!(found(here, fx!(5), here, Vec2::Y), Some((Fx::ZERO, here, vec2!(5, 0))));
    assert_eq!(found(here, fx!(-5), Vec2::ZERO, Vec2::ZERO), None);
    for drift in [low, Vec2::new(Fx::MAX, Fx::MAX), Vec2::new(Fx::MAX, Fx::MIN), Vec2::ZERO] {
        assert_eq!(
            found(Vec2::ZERO, Fx::MAX, low, drift),
            expected(Vec2::ZERO, Fx::MAX, low, drift)
        );
    }
}

#[test]
fn a_led_shot_hits_a_tiny_runner() {
    cases(300, |dice| {
        let mut vector = |most| Vec2::new(typed_fx(dice) % most, typed_fx(dice) % most);
        let (tower, runner, run) = (vector(fx!(9000)), vector(fx!(9000)), vector(fx!(18)));
        let lead = intercept(tower, fx!(53), runner, run).unwrap();
        let shot = Shape::point().place(Pose::at(tower)).unwrap();
        let body = Shape::circle(fx!(0.000001)).unwrap().place_body(Pose::at(runner)).unwrap();
        let flight = Sweep::new(1024 * lead.velocity()).with_body_motion(1024 * run);
        let contact = narrow::sweep(&shot, &body, &flight, Fx::ZERO).unwrap().unwrap();
        assert!((1024 * contact.time() - lead.time()).abs() < fx!(0.00001));
        assert!(contact.point().is_within(lead.point(), fx!(0.0001)));
    });
}
