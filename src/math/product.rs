//! Products of two 64-bit numbers. WebAssembly has no instruction for their high half, and its compiler
//! calls a routine that answers through memory. So there they are put together from smaller ones.

const IS_NARROW: bool = cfg!(target_arch = "wasm32");
const LOW: i64 = u32::MAX as i64;

/// The exact product.
#[inline(always)]
pub(crate) const fn wide_product(a: i64, b: i64) -> i128 {
    if IS_NARROW { by_halves(a, b) } else { a as i128 * b as i128 }
}

/// The exact square.
#[inline(always)]
pub(crate) const fn squared(value: i64) -> i128 {
    wide_product(value, value)
}

/// The exact dot product, which must fit. It adds by halves, or the compiler would put the two products
/// in a vector, and spend a dozen instructions on taking them out again.
#[inline(always)]
pub(crate) const fn wide_dot(a: [i64; 2], b: [i64; 2]) -> i128 {
    let (x, y) = (wide_product(a[0], b[0]), wide_product(a[1], b[1]));
    let (low, carry) = (x as u64).overflowing_add(y as u64);
    (((x >> 64) as i64 + (y >> 64) as i64 + carry as i64) as i128) << 64 | low as i128
}

/// The high half of a product without signs, or up to 2 less. It is for estimates, which allow for that.
#[inline(always)]
pub(super) const fn rough_high(a: u64, b: u64) -> u64 {
    if IS_NARROW { high_by_halves(a, b) } else { ((a as u128 * b as u128) >> 64) as u64 }
}

/// The low 64 bits of `a · b / 2^BITS`, rounded towards zero. `BITS` is at most 31.
#[inline(always)]
pub(crate) const fn truncated_product<const BITS: u32>(a: i64, b: i64) -> i64 {
    if IS_NARROW {
        return truncated_by_parts::<BITS>(a, b);
    }
    match a.checked_mul(b) {
        Some(product) => product / (1 << BITS),
        None => (wide_product(a, b) / (1 << BITS)) as i64,
    }
}

/// The low 64 bits of a dot product over `2^BITS`, rounded down. `BITS` is at most 31.
#[inline(always)]
pub(crate) const fn floored_dot<const BITS: u32>(a: [i64; 2], b: [i64; 2]) -> i64 {
    if IS_NARROW {
        return dot_by_parts::<BITS>(a, b);
    }
    (wide_dot(a, b) >> BITS) as i64
}

/// A dot product over 2^32, to the nearest, with ties away from zero. `None` unless that can be had
/// more cheaply than through 128 bits.
#[inline(always)]
pub(super) const fn quick_rounded_dot<const N: usize>(a: [i64; N], b: [i64; N]) -> Option<i64> {
    if IS_NARROW { rounded_by_halves(a, b) } else { None }
}

/// For one or two products of factors below 2^46, whose halves' products cannot overflow.
#[inline(always)]
const fn rounded_by_halves<const N: usize>(a: [i64; N], b: [i64; N]) -> Option<i64> {
    let (mut sizes, mut whole, mut rest, mut at) = (0, 0_i64, 0, 0);
    while at < N {
        let (a, b) = (a[at], b[at]);
        sizes |= a.wrapping_add(1 << 46) | b.wrapping_add(1 << 46);
        let lowest = (a & LOW) as u64 * (b & LOW) as u64;
        let upper = (a >> 32).wrapping_mul(b).wrapping_add((a & LOW) * (b >> 32));
        whole = whole.wrapping_add(upper).wrapping_add((lowest >> 32) as i64);
        rest += lowest as i64 & LOW;
        at += 1;
    }
    if sizes as u64 >= 1 << 47 {
        return None;
    }
    Some(whole + ((rest + (1 << 31) + ((whole + (rest >> 32)) >> 63)) >> 32))
}

// A product of a signed half and an unsigned one, plus an unsigned half, fits 63 bits.
#[inline(always)]
const fn by_halves(a: i64, b: i64) -> i128 {
    let lowest = (a & LOW) as u64 * (b & LOW) as u64;
    let first = (a >> 32) * (b & LOW) + (lowest >> 32) as i64;
    let second = (a & LOW) * (b >> 32) + (first & LOW);
    let high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    (high as i128) << 64 | a.wrapping_mul(b) as u64 as i128
}

#[inline(always)]
const fn high_by_halves(a: u64, b: u64) -> u64 {
    let low = LOW as u64;
    (a >> 32) * (b >> 32) + (((a >> 32) * (b & low)) >> 32) + (((a & low) * (b >> 32)) >> 32)
}

/// `(whole, rest)` with `a · b = whole · 2^BITS + rest`. The first wraps, and the second has 62 bits and no sign.
#[inline(always)]
const fn parts<const BITS: u32>(a: i64, b: i64) -> (i64, i64) {
    let low = (1 << BITS) - 1;
    ((a >> BITS).wrapping_mul(b).wrapping_add((a & low) * (b >> BITS)), (a & low) * (b & low))
}

#[inline(always)]
const fn truncated_by_parts<const BITS: u32>(a: i64, b: i64) -> i64 {
    let (whole, rest) = parts::<BITS>(a, b);
    let if_negative = ((a ^ b) >> 63) & ((1 << BITS) - 1);
    whole.wrapping_add((rest + if_negative) >> BITS)
}

#[inline(always)]
const fn dot_by_parts<const BITS: u32>(a: [i64; 2], b: [i64; 2]) -> i64 {
    let (x, y) = (parts::<BITS>(a[0], b[0]), parts::<BITS>(a[1], b[1]));
    x.0.wrapping_add(y.0).wrapping_add((x.1 + y.1) >> BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_parts_are_those_of_128_bits() {
        let mut rng = crate::math::Rng::new(1);
        let powers = (0..64).map(|bit| 1_i64 << bit).flat_map(|it| [it, it.wrapping_neg()]);
        let edges = powers.flat_map(|power| [power, power.wrapping_sub(1)]);
        let random = (0..256).map(|case| rng.next_u64() as i64 >> (case % 64));
        let numbers: alloc::vec::Vec<_> = edges.chain(random).collect();
        for (&a, &c) in numbers.iter().zip(numbers.iter().rev()) {
            for &b in &numbers {
                let (wide, other) = (i128::from(a) * i128::from(b), i128::from(c) * i128::from(a));
                assert_eq!(by_halves(a, b), wide);
                let unsigned = u128::from(a as u64) * u128::from(b as u64);
                assert!((unsigned >> 64) as u64 - high_by_halves(a as u64, b as u64) <= 2);
                assert_eq!(truncated_by_parts::<30>(a, b), (wide / (1 << 30)) as i64);
                assert_eq!(truncated_by_parts::<31>(a, b), (wide / (1 << 31)) as i64);
                let is_small = [a, b, c].iter().all(|it| it.unsigned_abs() < 1 << 46);
                let rounded = [rounded_by_halves([a], [b]), rounded_by_halves([a, c], [b, a])];
                for (found, exact) in rounded.into_iter().zip([wide, wide.saturating_add(other)]) {
                    let is_right =
                        |it: i64| i128::from(it) == super::super::round::shift_round(exact, 32);
                    assert!(found.map_or(!is_small, is_right), "{a} {b} {c}");
                }
                assert_eq!(
                    wide_dot([a >> 1, c], [b, a]),
                    i128::from(a >> 1) * i128::from(b) + other
                );
                assert_eq!(dot_by_parts::<30>([a, c], [b, a]), ((wide + other) >> 30) as i64);
                assert_eq!(dot_by_parts::<31>([a, c], [b, a]), ((wide + other) >> 31) as i64);
            }
        }
    }
}
