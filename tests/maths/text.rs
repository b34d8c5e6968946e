//! Parsing and printing, against big fractions.

use hitlock::{Fx, ParseFxError, fx};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::big::{big, small};
use crate::dice::cases;
use crate::numbers::any_fx;

/// `digits * 10^exponent`, to the nearest ULP, with ties to even.
fn exact(digits: &BigInt, exponent: i64) -> Result<Fx, ParseFxError> {
    let power = |exponent: i64| BigInt::from(10).pow(exponent.max(0) as u32);
    let (whole, rest) = ((digits * power(exponent)) << 32_u32).div_mod_floor(&power(-exponent));
    let rounds_up = (rest * 2, whole.is_odd()) > (power(-exponent), false);
    small(whole + u8::from(rounds_up)).ok_or(ParseFxError::OutOfRange)
}

#[test]
fn decimals_round_to_the_nearest() {
    cases(2000, |dice| {
        // A value or a tie, which 33 decimals hold exactly; then a far digit may tip it.
        let halves: BigInt = big(any_fx(dice)) * 2 + dice.int(0, 1);
        let more = dice.pick(&[0, 1, 30, 300]);
        let mut digits =
            halves * BigInt::from(5).pow(33) * BigInt::from(10).pow(more) + dice.int(-1, 1);
        let mut exponent = -33 - i64::from(more);
        if dice.one_in(3) {
            (digits, exponent) = (big(any_fx(dice)), dice.int(-30, 5));
        }
        let text = format!("{}{}", "0".repeat(dice.pick(&[0, 40])), digits.magnitude());
        let (whole, fraction) = text.split_at(dice.int(0, text.len() as i64) as usize);
        let sign = if digits < BigInt::ZERO { "-" } else { dice.pick(&["", "+"]) };
        let text = match exponent + fraction.len() as i64 {
            0 => format!("{sign}{whole}.{fraction}"),
            power => format!("{sign}{whole}.{fraction}{}{power}", dice.pick(&["e", "E"])),
        };
        assert_eq!(text.parse(), exact(&digits, exponent), "{text}");
    });
}

#[test]
fn huge_exponents_and_long_texts_keep_their_meaning() {
    let (zeros, out) = ("0".repeat(100_000), Err(ParseFxError::OutOfRange));
    let mut texts = vec![
        (format!("1{zeros}"), out),
        (format!("{zeros}1.5{zeros}"), Ok(fx!(1.5))),
        (format!("1{zeros}e-100000"), Ok(Fx::ONE)),
        (format!("0.{zeros}1e100001"), Ok(Fx::ONE)),
        (format!("0.{zeros}1"), Ok(Fx::ZERO)),
        (format!("2e{zeros}1"), Ok(fx!(20))),
        (format!("0.{}", "9".repeat(100_000)), Ok(Fx::ONE)),
        ("-2147483648".into(), Ok(Fx::MIN)),
        ("2147483648".into(), out),
        ("9e-10".into(), Ok(Fx::from_bits(4))),
        ("99e-11".into(), Ok(Fx::from_bits(4))),
        (".1e10".into(), Ok(fx!(1000000000))),
    ];
    for power in ["64", "400", "2147483647", "2147483648", "4294967296", "99999999999999999999999"]
    {
        texts.push((format!("1e{power}"), out));
        texts.push((format!("-0.5e+{power}"), out));
        texts.push((format!("12.5e-{power}"), Ok(Fx::ZERO)));
        texts.push((format!("0.0e{power}"), Ok(Fx::ZERO)));
    }
    for (text, expected) in texts {
        assert_eq!(text.parse(), expected, "{text:.40}");
    }
}

#[test]
fn other_texts_are_not_numbers() {
    let texts =
        "|.|-|+|e5|.e5|1e|1e+|1e1.5|1e1e1|1..2|--1|1-|nan|inf|0x10|1_000|1,5| 1|1 |1@2|1p2|１";
    for text in texts.split('|') {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::NotANumber), "{text:?}");
    }
}

/// The value to so many places, with ties to even: its digits and its text.
fn to_places(value: Fx, places: usize) -> (BigInt, String) {
    let scaled = BigInt::from(value.to_bits().unsigned_abs()) * BigInt::from(10).pow(places as u32);
    let (whole, rest) = scaled.div_mod_floor(&big(Fx::ONE));
    let digits = &whole + u8::from((rest * 2, whole.is_odd()) > (big(Fx::ONE), false));
    let mut text = format!("{digits:0width$}", width = places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if value < Fx::ZERO { (-digits, format!("-{text}")) } else { (digits, text) }
}

fn assert_shortest(value: Fx) {
    let reads_back = |places| {
        let (digits, text) = to_places(value, places);
        (exact(&digits, -(places as i64)) == Ok(value)).then_some(text)
    };
    let text = value.to_string();
    assert_eq!(Some(&text), (0..).find_map(reads_back).as_ref(), "{}", value.to_bits());
    assert_eq!((text.parse(), Fx::literal(&text)), (Ok(value), value));
}

#[test]
fn printing_gives_the_shortest_text_that_reads_back() {
    cases(2000, |dice| assert_shortest(any_fx(dice)));
    // These lie halfway between two decimals of ten places.
    (0..64).for_each(|i| assert_shortest(Fx::from_bits((2 * i + 1) << 21)));
    assert_eq!((fx!(0.1) + fx!(0.1)).to_string(), "0.2000000002");
    assert_eq!(format!("{} {:?}", Fx::MIN, Fx::MAX), "-2147483648 2147483647.9999999998");
}

#[test]
fn the_neighbours_of_every_short_decimal_print_as_themselves() {
    let near = |thousandths: i64| {
        let typed = exact(&thousandths.into(), -3).unwrap().to_bits();
        (-2..=2).map(move |step| Fx::from_bits(typed + step))
    };
    let wholes = [-1000, 4_194_304_000, -2_147_483_647_000];
    let far = wholes.into_iter().flat_map(|whole| (0..100).map(move |i| whole + i * 10));
    (0..=1000).chain(far).flat_map(near).for_each(assert_shortest);
    for digits in 0..100_000 {
        let typed: Fx = format!("0.{digits:05}").parse().unwrap();
        assert!(typed.to_string().len() <= 7, "{typed}");
        for value in [typed - Fx::ULP, typed, typed + Fx::ULP] {
            assert_eq!(value.to_string().parse(), Ok(value));
        }
    }
}

#[test]
fn sums_and_products_of_typed_numbers_read_back() {
    let tenths = || (1..100).map(|tenths| Fx::from_int(tenths) / fx!(10));
    for (a, b) in tenths().flat_map(|a| tenths().map(move |b| (a, b))) {
        for value in [a + b, a - b, a * b, a / b] {
            assert_eq!(value.to_string().parse(), Ok(value), "from {a} and {b}");
        }
    }
}

#[test]
fn a_precision_rounds_the_exact_value() {
    cases(2000, |dice| {
        let (value, places) = (any_fx(dice), dice.pick(&[0, 1, 2, 3, 9, 10, 11, 20, 32, 40]));
        assert_eq!(format!("{value:.places$}"), to_places(value, places).1);
        if places < 10 {
            let peer = fixed::types::I32F32::from(value);
            assert_eq!(format!("{value:+012.places$}"), format!("{peer:+012.places$}"));
        }
    });
    assert_eq!(format!("{:.10}", fx!(0.1) + fx!(0.1)), "0.2000000002");
}

#[test]
fn flags_work_as_on_a_float() {
    macro_rules! agree {
        ($($format:literal)*) => {
            for text in ["0", "3", "-3", "0.5", "-12.375", "1234567890.25"] {
                let (value, float): (Fx, f64) = (text.parse().unwrap(), text.parse().unwrap());
                $(assert_eq!(format!($format, value), format!($format, float));)*
            }
        };
    }
    agree!("{}" "{:+}" "{:#}" "{:9}" "{:<9}" "{:^9}" "{:é>9}" "{:09}" "{:+09}" "{:<09}" "{:+9.3}");
    assert_eq!(format!("{:>5} {:5?}", hitlock::vec2!(0.1, -2), fx!(1)), "(  0.1,    -2)     1");
}

#[test]
fn a_typed_float_converts_as_its_text_does() {
    for digits in -2000..2000 {
        for text in [-3, -1, 2].map(|power| format!("{digits}e{power}")) {
            assert_eq!(Fx::from_f64(text.parse().unwrap()), text.parse().ok(), "{text}");
        }
    }
    cases(2000, |dice| {
        let value = any_fx(dice);
        let exact = to_places(value, 32).1;
        assert_eq!((Ok(value.to_f32()), Ok(value.to_f64())), (exact.parse(), exact.parse()));
    });
}
