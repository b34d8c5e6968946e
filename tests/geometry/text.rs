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

#[test]
fn printing_gives_the_shortest_text_that_reads_back() {
    cases(2000, |dice| {
        let value = any_fx(dice);
        let text = value.to_string();
        assert_eq!((text.parse(), Fx::literal(&text)), (Ok(value), value));
        if let Some((_, decimals)) = text.split_once('.') {
            assert_ne!(format!("{value:.*}", decimals.len() - 1).parse(), Ok(value), "{text}");
        }
    });
    assert_eq!(format!("{} {:.2} {:>5}", fx!(0.1), fx!(-2.678), fx!(3)), "0.1 -2.68     3");
}
