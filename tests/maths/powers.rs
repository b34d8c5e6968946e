//! `powi`, `exp` and `ln` against exact powers and a series of 256 bits.

use hitlock::{Fx, fx};
use num_bigint::BigInt;

use crate::big::{big, nearest, small};
use crate::dice::cases;
use crate::numbers::{ONE, any_fx, typed_fx};

/// e to the power of `halves` half ULP, times 2^256.
fn true_exp(halves: BigInt) -> BigInt {
    let (mut sum, mut term, mut n) = (BigInt::ZERO, BigInt::from(1) << 256_u32, 0);
    while term != BigInt::ZERO {
        (sum, n) = (sum + &term, n + 1);
        term = term * &halves / (2 * ONE * n);
    }
    sum
}

#[test]
fn a_power_is_the_true_value_rounded() {
    cases(3000, |dice| {
        let (base, most) = match dice.int(0, 3) {
            0 => (Fx::ONE + typed_fx(dice) % fx!(0.5), 200),
            1 => (Fx::from_ratio(dice.int(-40, 40) as i32, 8), 40),
            _ => (any_fx(dice), 5),
        };
        let power = dice.int(-most, most) as i32;
        let [mut top, mut bottom] = [base, Fx::ONE].map(|x| big(x).pow(power.unsigned_abs()));
        if power < 0 {
            (top, bottom) = (bottom, top);
        }
        let expected = (bottom != BigInt::ZERO).then(|| small(nearest(top * ONE, bottom)));
        assert_eq!(base.checked_powi(power), expected.flatten(), "{base} to the {power}");
    });
    assert_eq!((fx!(-2).powi(31), Fx::MIN.powi(1)), (Fx::MIN, Fx::MIN));
    let ties = [fx!(0.5).powi(33), fx!(-2).powi(-33), fx!(0.5).powi(34)];
    assert_eq!(ties, [Fx::ULP, -Fx::ULP, Fx::ZERO]);
}

#[test]
fn a_huge_power_loses_nothing() {
    cases(200, |dice| {
        let step = dice.int(-40, 40);
        let power = dice.pick(&[i32::MAX, i32::MIN, 1_000_000_007, -123_456_789]);
        // ln(1 + x) by its series, times 2^256; then e to that times the power.
        let terms = (1..12).map(|n| (BigInt::from(-step).pow(n) << 256_u32 >> (32 * n)) / n);
        let exponent = -terms.sum::<BigInt>() * power;
        let one = BigInt::from(1) << 256_u32;
        let sum = (1..200).rev().fold(one.clone(), |sum, n| &one + ((sum * &exponent) >> 256) / n);
        let expected = small(nearest(sum * ONE, one));
        assert_eq!(Fx::from_bits(ONE + step).checked_powi(power), expected, "{step} {power}");
    });
    assert_eq!((fx!(-1).powi(i32::MIN), fx!(-1).powi(i32::MAX)), (Fx::ONE, -Fx::ONE));
    assert_eq!((Fx::MIN.powi(i32::MIN), Fx::ULP.powi(i32::MAX)), (Fx::ZERO, Fx::ZERO));
    assert_eq!((Fx::MAX.checked_powi(i32::MAX), Fx::ULP.checked_powi(i32::MIN)), (None, None));
}

// The bound is 0.500001 ULP, so about one case in a million could miss the nearest. None here does.
#[test]
fn exp_is_the_nearest_value() {
    let check = |x: Fx| {
        let expected = small(nearest(true_exp(big(x) * 2), BigInt::from(1) << 224));
        assert_eq!(x.checked_exp(), expected, "at {x}");
    };
    cases(1000, |dice| check(any_fx(dice) % fx!(25)));
    (-240..=220).for_each(|tenths| check(Fx::from_ratio(tenths, 10)));
    // Beside each multiple of ln 2, where the reduction changes and the range ends.
    for doublings in -34..=31 {
        let near = nearest(BigInt::from(693_147_180_559_945_i64) * doublings * ONE, 10_i64.pow(15));
        (-1..=1).for_each(|step| check(small(&near + step).unwrap()));
    }
    assert_eq!((Fx::MIN.exp(), Fx::MAX.checked_exp()), (Fx::ZERO, None));
}

#[test]
fn ln_is_the_nearest_value() {
    let check = |x: Fx| match x.checked_ln() {
        None => assert!(x <= Fx::ZERO),
        Some(found) => {
            let [below, above] = [-1, 1].map(|half| true_exp(big(found) * 2 + half));
            assert!((below..above).contains(&(big(x) << 224)), "at {x}");
        }
    };
    cases(1500, |dice| check(any_fx(dice)));
    (0..63).for_each(|top| (-1..=1).for_each(|step| check(Fx::from_bits((1 << top) + step))));
    assert_eq!((Fx::ONE.ln(), Fx::ZERO.exp()), (Fx::ZERO, Fx::ONE));
}
