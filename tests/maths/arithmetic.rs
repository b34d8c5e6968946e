//! Remainders, whole numbers and scaled angles against big integers, and how the operators read.

use hitlock::{Angle, Fx, Vec2, fx, vec2};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::big::{big, nearest, small};
use crate::dice::cases;
use crate::numbers::{ONE, any_angle, any_fx, expect, panics};

/// The angle of any number of degrees, in ULP.
pub fn reduced(degrees: BigInt) -> Angle {
    Angle::from_degrees(small(degrees.mod_floor(&big(fx!(360)))).unwrap())
}

#[test]
fn remainders_and_signs_are_exact() {
    cases(3000, |dice| {
        let (a, b) = (any_fx(dice), any_fx(dice));
        assert_eq!(big(a.signum()), big(a).signum() * ONE);
        assert_eq!((a.checked_rem(Fx::ZERO), a.checked_rem_euclid(Fx::ZERO)), (None, None));
        if b != Fx::ZERO {
            assert_eq!(big(a % b), big(a) % big(b));
            assert_eq!(big(a.rem_euclid(b)), big(a).mod_floor(&big(b).abs()));
        }
    });
    assert_eq!((Fx::MIN % -Fx::ULP, Fx::MIN.rem_euclid(-Fx::ULP)), (Fx::ZERO, Fx::ZERO));
    assert_eq!((fx!(-7.5) % fx!(2), fx!(-7.5).rem_euclid(fx!(2))), (fx!(-1.5), fx!(0.5)));
}

#[test]
fn whole_numbers_multiply_exactly_and_divide_to_the_nearest() {
    cases(3000, |dice| {
        let (a, [m, n]) = (any_fx(dice), [(); 2].map(|()| any_fx(dice).to_int()));
        let over = |top: BigInt| if n == 0 { None } else { small(nearest(top, n)) };
        assert_eq!(a.checked_mul_int(n), small(big(a) * n));
        assert_eq!(a.checked_div_int(n), over(big(a)));
        assert_eq!(Fx::checked_from_ratio(m, n), over(BigInt::from(m) * ONE));
        expect(big(a) * n, || a.mul_int(n));
        expect(big(a) * n, || n * a);
        expect(big(a) * n, || (n * Vec2::new(Fx::ZERO, a)).y);
    });
    for thousandths in -2000..2000 {
        assert_eq!(Ok(Fx::from_ratio(thousandths, 1000)), format!("{thousandths}e-3").parse());
    }
}

#[test]
fn an_angle_scales_without_overflow() {
    cases(3000, |dice| {
        let (angle, factor) = (any_angle(dice), any_fx(dice));
        let degrees = big(angle.degrees());
        assert_eq!(big(angle.abs().degrees()), degrees.abs());
        assert_eq!(angle * factor, reduced(nearest(&degrees * big(factor), ONE)));
        assert_eq!(factor.to_int() * angle, reduced(&degrees * factor.to_int()));
        if factor != Fx::ZERO {
            assert_eq!(angle / factor, reduced(nearest(degrees * ONE, big(factor))));
        }
    });
}

#[test]
fn operators_assign() {
    let (mut number, mut vector, mut angle) = (fx!(7), vec2!(3, -6), Angle::from_degrees(fx!(100)));
    number %= fx!(2.5);
    vector *= fx!(2);
    vector /= fx!(3);
    angle *= fx!(3);
    angle /= fx!(4);
    assert_eq!((number, vector, angle.degrees()), (fx!(2), vec2!(2, -4), fx!(-15)));
}

#[test]
fn what_has_no_answer_panics() {
    let faults: [fn() -> Fx; 14] = [
        || Fx::ONE % Fx::ZERO,
        || Fx::ONE.rem_euclid(Fx::ZERO),
        || Fx::from_ratio(1, 0),
        || Fx::from_ratio(i32::MIN, -1),
        || Fx::MAX.mul_int(2),
        || 2 * Fx::MAX,
        || Fx::ONE.div_int(0),
        || (Angle::ZERO / Fx::ZERO).degrees(),
        || fx!(2).powi(31),
        || Fx::ZERO.powi(-1),
        || fx!(21.5).exp(),
        || Fx::ZERO.ln(),
        || Vec2::new(Fx::MAX, Fx::MAX).reflect(vec2!(1, 2)).x,
        || Vec2::new(Fx::MAX, Fx::MAX).project(vec2!(1, 2)).x,
    ];
    for (i, fault) in faults.into_iter().enumerate() {
        assert!(panics(fault), "fault {i}");
    }
}
