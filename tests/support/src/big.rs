//! Rounding, in big integers.

use hitlock::{Fx, Vec2};
use num_bigint::BigInt;
use num_rational::BigRational;

pub fn big(value: Fx) -> BigInt {
    value.to_bits().into()
}

/// `None` if it does not fit.
pub fn small(bits: BigInt) -> Option<Fx> {
    i64::try_from(bits).ok().map(Fx::from_bits)
}

/// The quotient, to the nearest, with ties away from zero.
pub fn nearest(numerator: BigInt, denominator: impl Into<BigInt>) -> BigInt {
    BigRational::new(numerator, denominator.into()).round().to_integer()
}

/// The square root, times 2^256: so fine that it rounds as the true root does.
pub fn fine_root(square: BigInt) -> BigInt {
    (square << 512_u32).sqrt()
}

/// The vector of a direction and a length, each part to the nearest ULP.
pub fn with_length([x, y]: [BigInt; 2], length: Fx) -> Vec2 {
    let root = fine_root(&x * &x + &y * &y);
    let [x, y] = [x, y].map(|part| small(nearest((part * big(length)) << 256, root.clone())));
    Vec2::new(x.unwrap(), y.unwrap())
}
