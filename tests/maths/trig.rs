//! Trigonometry against 128-bit series, and against the procedure as docs/rules.md gives it.

use std::sync::LazyLock;

use hitlock::{Angle, Fx, Vec2, fx};
use num_bigint::BigInt;

use crate::big::big;
use crate::dice::{cases, vector};
use crate::numbers::{any_angle, any_fx, any_vector};

/// atan(1 / n), times 2^128.
fn atan_of_inverse(n: u64) -> BigInt {
    let terms = (1..140).step_by(2).map(|k| (BigInt::from(1) << 128) / BigInt::from(n).pow(k) / k);
    terms.rev().fold(BigInt::ZERO, |sum, term: BigInt| term - sum)
}

static PI: LazyLock<BigInt> = LazyLock::new(|| (atan_of_inverse(2) + atan_of_inverse(3)) * 4);

/// The cosine and sine, times 2^128, of degrees in ULP.
fn true_direction(degrees: i64) -> [BigInt; 2] {
    let radians: BigInt = &*PI * degrees / (180_i64 << 32);
    let (mut sums, mut term) = ([BigInt::ZERO; 2], BigInt::from(1) << 128_u32);
    for k in 0..44 {
        sums[k % 2] += if k % 4 < 2 { term.clone() } else { -&term };
        term = ((term * &radians) >> 128) / (k + 1);
    }
    sums
}

#[test]
fn sine_and_cosine_are_within_0_51_ulp() {
    cases(2000, |dice| {
        let angle = any_angle(dice);
        let (sin, cos) = angle.sin_cos();
        for (found, exact) in [cos, sin].into_iter().zip(true_direction(angle.degrees().to_bits()))
        {
            let error: BigInt = ((big(found) << 96) - exact) * 100;
            assert!(*error.magnitude() < 51_u128.wrapping_shl(96).into(), "at {angle}");
        }
    });
}

#[test]
fn the_arctangent_is_within_one_ulp() {
    cases(1200, |dice| {
        let Vec2 { x, y } = any_vector(dice);
        let found = Angle::atan2(y, x).degrees().to_bits();
        let [before, after] = [-1, 1].map(|step| {
            let [cos, sin] = true_direction(found + step);
            cos * big(y) - sin * big(x)
        });
        let is_between = before > BigInt::ZERO && after < BigInt::ZERO;
        assert!(is_between || (x, y, found) == (Fx::ZERO, Fx::ZERO, 0), "at {x}, {y}");
    });
}

#[test]
fn the_arcsine_and_arccosine_are_within_one_ulp() {
    let check = |sine: Fx| {
        let (asin, acos) = (Angle::asin(sine), Angle::acos(sine));
        let [below, above] = [-1, 1].map(|step| true_direction(asin.degrees().to_bits() + step));
        assert!((&below[1]..&above[1]).contains(&&(big(sine) << 96)), "at {sine}");
        assert!(asin.abs().degrees() < fx!(90));
        assert_eq!((asin.degrees() + acos.degrees(), Angle::asin(-sine)), (fx!(90), -asin));
        assert_eq!(
            (Angle::checked_asin(sine), Angle::checked_acos(sine)),
            (Some(asin), Some(acos))
        );
    };
    cases(1000, |dice| check(any_fx(dice) % Fx::ONE));
    (1..100).for_each(|ulps| check(Fx::ONE - Fx::from_bits(ulps)));
    for (cosine, degrees) in [(fx!(1), 0), (fx!(0.5), 60), (fx!(-0.5), 120), (fx!(-1), 180)] {
        assert_eq!(Angle::checked_acos(cosine), Some(Angle::from_degrees(degrees.into())));
    }
    for beyond in [Fx::ONE + Fx::ULP, -Fx::ONE - Fx::ULP, Fx::MAX, Fx::MIN] {
        assert_eq!(Angle::asin(beyond).degrees(), 90 * beyond.signum());
        assert_eq!((Angle::checked_asin(beyond), Angle::checked_acos(beyond)), (None, None));
    }
}

#[test]
fn mirrors_and_quarter_turns_are_exact() {
    let quarter = Angle::from_degrees(fx!(90));
    cases(2000, |dice| {
        let angle = any_angle(dice);
        let Vec2 { x, y } = angle.direction();
        assert_eq!((-angle).direction(), Vec2::new(x, -y));
        assert_eq!((quarter - angle).direction(), Vec2::new(y, x));
        assert_eq!((quarter + angle).direction(), Vec2::new(-y, x));

        let scale = dice.int(0, 56);
        let way = Some(dice.vector(scale)).filter(|&way| way != Vec2::ZERO).unwrap_or(Vec2::X);
        assert_eq!(Vec2::new(way.x, -way.y).angle(), -way.angle());
        assert_eq!(Vec2::new(way.y, way.x).angle(), quarter - way.angle());
        assert_eq!(way.perp().angle(), quarter + way.angle());

        let degrees = any_fx(dice);
        let kept = Angle::from_degrees(degrees).degrees();
        assert!(kept > fx!(-180) && kept <= fx!(180));
        assert_eq!((big(degrees) - big(kept)) % big(fx!(360)), BigInt::ZERO);
    });
    assert_eq!(Angle::ZERO.direction(), Vec2::X);
    assert_eq!(Angle::from_degrees(fx!(30)).sin_cos().0, fx!(0.5));
}

#[test]
fn the_documented_procedure_gives_the_same_bits() {
    let table = (0..48).map(|i| match i {
        0 => i64::try_from(&*PI >> 82).unwrap(),
        1..22 => i64::try_from(atan_of_inverse(1 << i) >> 80).unwrap(),
        _ => 1 << (48 - i),
    });
    let table: Vec<i64> = table.collect();
    let cordic = |start: [i64; 3], turns_left: fn([i64; 3]) -> bool| {
        table.iter().enumerate().fold(start, |[x, y, z], (i, step)| {
            let way = if turns_left([x, y, z]) { 1 } else { -1 };
            [x - way * (y >> i), y + way * (x >> i), z - way * step]
        })
    };
    let round = |value: i128, by: i128| ((value + by / 2) / by) as i64;
    let check = |degrees: i64, large: i64| {
        let radians = round(i128::from(degrees) * 5_151_302_725_743_731_799, 1 << 52);
        let [x, y, _] = cordic([170_926_505_739_099, 0, radians], |[.., z]| z >= 0);
        let expected = vector(round(x.into(), 1 << 16), round(y.into(), 1 << 16));
        assert_eq!(Angle::from_degrees(Fx::from_bits(degrees)).direction(), expected);

        let ratio = round(i128::from(degrees) << 48, large.into());
        let [.., z] = cordic([1 << 48, ratio, 0], |[_, y, _]| y < 0);
        let expected = round(i128::from(z) * 4_128_596_020_240_314_225, 1 << 72);
        assert_eq!(vector(large, degrees).angle().degrees().to_bits(), expected);
    };
    cases(20_000, |dice| {
        let degrees = (dice.int(1, (45 << 32) - 1) >> dice.pick(&[0, 0, 0, 10, 30])).max(1);
        check(degrees, dice.int(degrees, 45 << 32));
    });
    for hundredths in 1..4500 {
        check((Fx::from_int(hundredths) / fx!(100)).to_bits(), 45 << 32);
    }
}
