//! Exact arithmetic on numbers of the form a + b√d. Every distance, time and normal in the narrow
//! phase is a quotient of two of them, which is why each can be rounded from its true value.

use core::cmp::Ordering;
use core::ops::{Add, Mul, Neg, Shl, Sub};

use ethnum::{I256, U256};

/// The exact product.
#[inline]
pub(crate) fn product(a: i128, b: i128) -> I256 {
    I256::from(a) * I256::from(b)
}

/// The number `whole + roots * √d`, for a `d` that the caller keeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surd {
    whole: I256,
    roots: I256,
}

impl Surd {
    #[inline]
    pub(crate) fn new(whole: impl Into<I256>, roots: impl Into<I256>) -> Self {
        Self { whole: whole.into(), roots: roots.into() }
    }

    #[inline]
    pub(crate) fn whole(whole: impl Into<I256>) -> Self {
        Self::new(whole, 0)
    }

    /// The exact sign. Needs `whole²` and `roots² * d` below 2^512.
    #[inline]
    pub(crate) fn sign(self, d: impl Into<I256>) -> Ordering {
        let d = d.into();
        let whole = self.whole.cmp(&I256::ZERO);
        let roots = if d == 0 { Ordering::Equal } else { self.roots.cmp(&I256::ZERO) };
        if whole.is_eq() || whole != roots.reverse() {
            return whole.then(roots);
        }
        let size =
            compare_squares(self.whole.unsigned_abs(), self.roots.unsigned_abs(), d.as_u256());
        if whole.is_lt() { size.reverse() } else { size }
    }
}

#[inline]
fn bits(value: U256) -> u32 {
    256 - value.leading_zeros()
}

/// Compares a² with b² * d.
fn compare_squares(a: U256, b: U256, d: U256) -> Ordering {
    let (left, right) = (2 * bits(a), 2 * bits(b) + bits(d));
    if left > right + 1 {
        return Ordering::Greater;
    }
    if right > left + 2 {
        return Ordering::Less;
    }
    if left.max(right) <= 256 {
        return (a * a).cmp(&(b * b * d));
    }
    let [a, b, d] = [a, b, d].map(limbs);
    multiply(a, a).iter().rev().cmp(multiply(multiply(b, b), d).iter().rev())
}

/// 512 bits, least significant limb first.
type Limbs = [u64; 8];

fn limbs(value: U256) -> Limbs {
    let (high, low) = value.into_words();
    [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64, 0, 0, 0, 0]
}

/// The product with a factor `short` below 2^256, which must fit 512 bits.
fn multiply(long: Limbs, short: Limbs) -> Limbs {
    let mut sum = [0; 12];
    for (i, &factor) in short[..4].iter().enumerate().filter(|(_, factor)| **factor != 0) {
        let mut carry = 0;
        for (j, &limb) in long.iter().enumerate() {
            carry += u128::from(factor) * u128::from(limb) + u128::from(sum[i + j]);
            sum[i + j] = carry as u64;
            carry >>= 64;
        }
        sum[i + 8] = carry as u64;
    }
    debug_assert_eq!(sum[8..], [0; 4], "a product is over its bit budget");
    core::array::from_fn(|i| sum[i])
}

/// √d, known to 63 bits, for rounding quotients of surds.
///
/// A quotient's denominator must be positive and its value below 2^63 in size. The `roots` of
/// both surds must be below 2^190, and `numerator - quotient * denominator` within the budget of
/// [`Surd::sign`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    d: I256,
    /// √d lies in `[mantissa, mantissa + 1) * 2^exponent`.
    mantissa: u64,
    exponent: i32,
}

impl Root {
    pub(crate) fn new(d: I256) -> Self {
        let exponent = (bits(d.as_u256()) as i32 - 125) >> 1;
        let mantissa = super::estimate::floor_root(scale(d, -2 * exponent).as_u128()) as u64;
        Self { d, mantissa, exponent }
    }

    /// The quotient, rounded down.
    pub(crate) fn floor(&self, numerator: Surd, denominator: Surd) -> i64 {
        self.divide(numerator, denominator).0
    }

    /// The quotient, rounded up.
    pub(crate) fn ceil(&self, numerator: Surd, denominator: Surd) -> i64 {
        -self.floor(-numerator, denominator)
    }

    /// The quotient, to the nearest, with ties away from zero.
    pub(crate) fn round(&self, numerator: Surd, denominator: Surd) -> i64 {
        let (above, tie) = self.divide((numerator << 1) + denominator, denominator << 1);
        above - i64::from(tie && above <= 0)
    }

    /// The quotient rounded down, and whether it is whole.
    fn divide(&self, numerator: Surd, denominator: Surd) -> (i64, bool) {
        let (n, n_error) = self.estimate(numerator);
        let (d, d_error) = self.estimate(denominator);
        let guess = guess_quotient(n, d);
        let rest = n - d * I256::from(guess);
        let error = n_error + d_error * (I256::from(guess.unsigned_abs()) + 1);
        if error < rest && rest + error < d {
            return (guess, false);
        }
        search(guess, |k| (numerator - denominator * k).sign(self.d))
    }

    /// A value near the surd's, and a bound on the difference.
    #[inline]
    fn estimate(&self, surd: Surd) -> (I256, I256) {
        if surd.roots == 0 {
            return (surd.whole, I256::ZERO);
        }
        let roots = scale(surd.roots * I256::from(self.mantissa), self.exponent);
        (surd.whole + roots, scale(surd.roots.abs(), self.exponent) + 2)
    }
}

/// `value * 2^exponent`, rounded down.
#[inline]
fn scale(value: I256, exponent: i32) -> I256 {
    if exponent < 0 { value >> exponent.unsigned_abs() } else { value << exponent.unsigned_abs() }
}

/// Roughly `n / d`, from their leading bits.
#[inline]
fn guess_quotient(n: I256, d: I256) -> i64 {
    let drop = bits(d.unsigned_abs()).saturating_sub(64);
    let (size, d) = (n.unsigned_abs() >> drop, (d >> drop).as_u64());
    let quotient = size.as_u128().checked_div(d.into()).unwrap_or(0).min(i64::MAX as u128) as i64;
    if n < 0 { !quotient } else { quotient }
}

/// The greatest `k` at which a falling function is not negative, and whether it is zero there.
#[cold]
fn search(guess: i64, sign_at: impl Fn(i128) -> Ordering) -> (i64, bool) {
    let (mut low, mut high) = (i128::from(guess), i128::from(guess) + 1);
    let mut step = 1;
    while sign_at(low).is_lt() {
        (low, high, step) = (low - step, low, step * 2);
    }
    while sign_at(high).is_ge() {
        (low, high, step) = (high, high + step, step * 2);
    }
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *(if sign_at(middle).is_ge() { &mut low } else { &mut high }) = middle;
    }
    (low as i64, sign_at(low).is_eq())
}

impl Add for Surd {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.whole + other.whole, self.roots + other.roots)
    }
}

impl Sub for Surd {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.whole - other.whole, self.roots - other.roots)
    }
}

impl Neg for Surd {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.whole, -self.roots)
    }
}

impl Mul<i128> for Surd {
    type Output = Self;

    #[inline]
    fn mul(self, factor: i128) -> Self {
        Self::new(self.whole * I256::from(factor), self.roots * I256::from(factor))
    }
}

impl Shl<u32> for Surd {
    type Output = Self;

    #[inline]
    fn shl(self, bits: u32) -> Self {
        Self::new(self.whole << bits, self.roots << bits)
    }
}
