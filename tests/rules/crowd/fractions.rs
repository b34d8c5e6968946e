//! The crowd's arithmetic, with 30 bits after the point.

use hitlock::UnitId;

use crate::numbers::*;

pub const ONE: i128 = 1 << 30;

/// `a ⊗ b`
pub fn mul(a: i128, b: i128) -> i128 {
    a * b / ONE
}

/// `v ⊗ b`
pub fn scale(v: V, b: i128) -> V {
    v.map(|part| mul(part, b))
}

/// `u · v`
pub fn dot(u: V, v: V) -> i128 {
    u.dot(v) >> 30
}

pub fn right(v: V) -> V {
    -v.perp()
}

/// Shifts both sizes until the greater has so many bits.
pub fn with_bits(v: V, bits: u32) -> V {
    let has = v.greater_part().ilog2() + 1;
    v.map(|part| (part << bits.saturating_sub(has)) / (1 << has.saturating_sub(bits)))
}

pub fn unit(v: V) -> V {
    if v == ZERO {
        return ZERO;
    }
    let v = with_bits(v, 31);
    let length = root_up(v.square());
    v.map(|part| part * ONE / length)
}

pub fn cap(v: V, l: i128) -> V {
    if v.square() > l * l { scale(unit(v), l) } else { v }
}

pub fn scatter(id: UnitId) -> V {
    let mix = |bits: u64| {
        let bits = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        bits ^ bits >> 32
    };
    let bits = mix(mix(id.get()));
    V((bits as i32).into(), ((bits >> 32) as i32).into())
}

pub fn swept(d: V, r: i128, m: V) -> V {
    let w = unit(m);
    let t = -dot(w, d) - root(r * r - dot(right(w), d).pow(2));
    unit(d + scale(w, t.clamp(0, dot(w, m))))
}

pub fn part(g: i128, a: i128, b: i128) -> i128 {
    let (a, b) = (a.max(0), b.max(0));
    if a + b > g { g * a / (a + b) } else { a + (g - a - b) / 2 }
}

pub fn heading(w: V, t: i128) -> V {
    if t == 0 { w } else { unit(scale(w, ONE - t.abs()) + scale(right(w), t)) }
}
