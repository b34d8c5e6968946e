//! `Fx` and `Vec2` against big integers, and `Rng` against PCG32's own procedure.

use std::panic::{UnwindSafe, catch_unwind};

use hitlock::{Angle, Fx, Rng, Vec2, fx};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::big::{big, fine_root, nearest, small, with_length};
use crate::dice::{Dice, cases, vector};

pub const ONE: i64 = 1 << 32;

/// A short decimal as people type it, or what a sum or product of such leaves: a few ULP beside one.
pub fn typed_fx(dice: &mut Dice) -> Fx {
    let most = dice.pick(&[10, 100, 2000, 1_000_000]);
    let typed: Fx = format!("{}e-{}", dice.int(-most, most), dice.int(0, 3)).parse().unwrap();
    typed + Fx::from_bits(dice.pick(&[0, 0, 0, 0, -1, 1, -2, 2]))
}

/// Of any size. Often typed, or at a power of two or an end, where ties and overflows are.
pub fn any_fx(dice: &mut Dice) -> Fx {
    let bits = match dice.int(0, 7) {
        0 => (dice.pick(&[-3_i64, -1, 1, 3]) << dice.int(0, 61)) + dice.pick(&[-1, 0, 0, 1]),
        1 => dice.pick(&[i64::MIN, i64::MIN + 1, -ONE, -1, 0, 1, ONE / 2, ONE, i64::MAX]),
        2 | 3 => typed_fx(dice).to_bits(),
        _ => dice.int(i64::MIN, i64::MAX) >> dice.int(0, 63),
    };
    Fx::from_bits(bits)
}

pub fn panics<T>(action: impl FnOnce() -> T + UnwindSafe) -> bool {
    catch_unwind(action).is_err()
}

/// Runs the operation if its result fits. Panics are slow, so a list tests those.
pub fn expect(bits: BigInt, operation: impl FnOnce() -> Fx) {
    if let Some(expected) = small(bits) {
        assert_eq!(operation(), expected);
    }
}

/// Half of them typed, such as 22.5 or 0.1 degrees.
pub fn any_angle(dice: &mut Dice) -> Angle {
    if dice.one_in(2) { Angle::from_degrees(typed_fx(dice)) } else { dice.angle() }
}

/// Often with both parts typed, or of one size: two parts drawn alone are nearly along an axis.
pub fn any_vector(dice: &mut Dice) -> Vec2 {
    let scale = dice.int(0, 56);
    match dice.int(0, 2) {
        0 => Vec2::new(typed_fx(dice), typed_fx(dice)),
        1 => dice.vector(scale),
        _ => Vec2::new(any_fx(dice), any_fx(dice)),
    }
}

#[test]
fn fx_gives_the_nearest_value() {
    cases(4000, |dice| {
        let (a, b, t) = (any_fx(dice), any_fx(dice), any_fx(dice));
        let agree =
            |exact: BigInt, checked: Option<Fx>, saturating: Fx, plain: fn(Fx, Fx) -> Fx| {
                assert_eq!(checked, small(exact.clone()), "{a} and {b}");
                assert_eq!(big(saturating), exact.clone().clamp(big(Fx::MIN), big(Fx::MAX)));
                expect(exact, || plain(a, b));
            };
        agree(big(a) + big(b), a.checked_add(b), a.saturating_add(b), |a, b| a + b);
        agree(big(a) - big(b), a.checked_sub(b), a.saturating_sub(b), |a, b| a - b);
        agree(nearest(big(a) * big(b), ONE), a.checked_mul(b), a.saturating_mul(b), |a, b| a * b);
        if b != Fx::ZERO {
            agree(nearest(big(a) * ONE, big(b)), a.checked_div(b), a.saturating_div(b), |a, b| {
                a / b
            });
        }
        let root =
            (a >= Fx::ZERO).then(|| nearest(fine_root(big(a) * ONE), BigInt::from(1) << 256));
        assert_eq!(a.checked_sqrt().map(big), root);
        assert_eq!((a.checked_neg(), a.checked_div(Fx::ZERO)), (small(-big(a)), None));
        assert_eq!(BigInt::from(a.to_int()), big(a) / ONE);
        expect(big(a).div_floor(&ONE.into()) * ONE, || a.floor());
        expect(Integer::div_ceil(&big(a), &ONE.into()) * ONE, || a.ceil());
        expect(nearest(big(a), ONE) * ONE, || a.round());
        expect(big(a) + nearest((big(b) - big(a)) * big(t), ONE), || a.lerp(b, t));
    });
}

#[test]
fn vec2_rounds_once() {
    cases(2000, |dice| {
        let [a, b] = [(); 2].map(|()| any_vector(dice));
        let ([x, y], [u, v]) = ([a.x, a.y].map(big), [b.x, b.y].map(big));
        expect(nearest(&x * &u + &y * &v, ONE), || a.dot(b));
        expect(nearest(&x * &v - &y * &u, ONE), || a.cross(b));
        expect(nearest(fine_root(&x * &x + &y * &y), BigInt::from(1) << 256), || a.length());
        let angle = any_angle(dice);
        let (sin, cos) = (big(angle.sin_cos().0), big(angle.sin_cos().1));
        let turned = [&x * &cos - &y * &sin, &x * &sin + &y * &cos];
        if let [Some(x), Some(y)] = turned.map(|part| small(nearest(part, ONE))) {
            assert_eq!(a.rotate(angle), Vec2::new(x, y));
        }
        let sized = |length| (a != Vec2::ZERO).then(|| with_length([x.clone(), y.clone()], length));
        let length = b.x.max(Fx::MIN + Fx::ULP);
        assert_eq!((a.normalize(), a.with_length(length)), (sized(Fx::ONE), sized(length)), "{a}");
    });
}

#[test]
fn overflow_panics_in_every_profile() {
    const LOW: Vec2 = Vec2::new(Fx::MIN, Fx::MIN);
    let faults: [fn() -> Fx; 17] = [
        || Fx::MAX + Fx::ULP,
        || Fx::MIN - Fx::ULP,
        || fx!(46341) * fx!(46341),
        || Fx::MIN / fx!(-1),
        || Fx::ONE / Fx::ZERO,
        || -Fx::MIN,
        || Fx::MIN.abs(),
        || Fx::MAX.ceil(),
        || Fx::MAX.round(),
        || (-Fx::ULP).sqrt(),
        || Fx::MAX.lerp(Fx::MIN, Fx::MIN),
        || [Fx::MAX, Fx::ULP].into_iter().sum(),
        || LOW.dot(LOW),
        || LOW.cross(vector(i64::MAX, i64::MIN)),
        || LOW.length(),
        || LOW.perp().x,
        || LOW.rotate(Angle::from_degrees(fx!(45))).x,
    ];
    for (i, fault) in faults.into_iter().enumerate() {
        assert!(panics(fault), "fault {i}");
    }
}

/// PCG-XSH-RR with 64 bits of state, as its paper gives it.
struct Pcg(u64);

impl Pcg {
    const INCREMENT: u64 = 1_442_695_040_888_963_407;

    fn new(seed: u64, increment: u64) -> Self {
        let mut pcg = Self(0);
        pcg.step(increment);
        pcg.0 = pcg.0.wrapping_add(seed);
        pcg.step(increment);
        pcg
    }

    fn step(&mut self, increment: u64) -> u32 {
        let old = self.0;
        self.0 = old.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(increment);
        ((((old >> 18) ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    fn int(&mut self, low: i64, high: i64) -> i64 {
        let count = (i128::from(high) - i128::from(low) + 1) as u128;
        loop {
            let [first, second] = [(); 2].map(|()| u128::from(self.step(Self::INCREMENT)));
            let product = (first + (second << 32)) * count;
            if product % (1 << 64) >= (1 << 64) % count {
                return (i128::from(low) + (product >> 64) as i128) as i64;
            }
        }
    }
}

#[test]
fn rng_is_pcg32() {
    // The well-known output for seed 42 on stream 54 vouches for the reference itself.
    let mut known = Pcg::new(42, 109);
    assert_eq!([(); 3].map(|()| known.step(109)), [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330]);
    cases(300, |dice| {
        let seed = any_fx(dice).to_bits() as u64;
        let (mut rng, mut pcg) = (Rng::new(seed), Pcg::new(seed, Pcg::INCREMENT));
        for _ in 0..8 {
            let (a, b) = (any_fx(dice), any_fx(dice));
            let (low, high) = (a.min(b).to_bits(), a.max(b).to_bits());
            assert_eq!(rng.next_u32(), pcg.step(Pcg::INCREMENT));
            assert_eq!(rng.int(low..=high), pcg.int(low, high));
            assert_eq!(rng.chance(a), i64::from(pcg.step(Pcg::INCREMENT)) < a.to_bits());
            if low < high {
                assert_eq!(rng.fx(a.min(b)..a.max(b)).to_bits(), pcg.int(low, high - 1));
            }
            assert_eq!(rng, Rng::from_bits(pcg.0));
        }
    });
    assert!(panics(|| Rng::new(1).fx(Fx::ONE..Fx::ONE)));
}
