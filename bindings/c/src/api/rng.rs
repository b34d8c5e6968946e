//! The seeded random generator.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use hitlock as rs;

use crate::defs::Shape;
use crate::handles::Lent;
use crate::pointers::{given, list};
use crate::status::{Failure, Result};
use crate::values::{Angle, Bool, Fx, Rng, Vec2};

impl Lent for Rng {
    type Value<'a> = rs::Rng;

    /// Moves the generator on only if the body works.
    unsafe fn write<R>(rng: *mut Self, body: impl FnOnce(&mut rs::Rng) -> Result<R>) -> Result<R> {
        let mut own = rs::Rng::from_bits(given("rng", rng)?.bits);
        body(&mut own).inspect(|_| (*rng).bits = own.to_bits())
    }
}

fn require(holds: bool, what: &str, why: &str) -> Result {
    holds.then_some(()).ok_or_else(|| Failure::bad_argument(what, why))
}

export! {
    /// The generator of a seed.
    fn hl_rng(seed: u64) -> Rng { Rng { bits: rs::Rng::new(seed).to_bits() } }
    /// The next 32 bits.
    fn hl_rng_next_u32(rng: Mut<Rng>) -> u32 { rng.next_u32() }
    /// The next 64 bits.
    fn hl_rng_next_u64(rng: Mut<Rng>) -> u64 { rng.next_u64() }
    /// A whole number from `low` to `high`, with both.
    fn hl_rng_int(rng: Mut<Rng>, low: i64, high: i64) -> i64 {
        require(low <= high, "high", "it is below low").map(|()| rng.int(low..=high))?
    }
    /// A number from `low` up to, but without, `high`.
    fn hl_rng_fx(rng: Mut<Rng>, low: Fx, high: Fx) -> Fx {
        require(low.bits < high.bits, "high", "it is not above low").map(|()| rng.fx(low.into()..high.into()).into())?
    }
    /// True with this probability: never at 0, always at 1.
    fn hl_rng_chance(rng: Mut<Rng>, probability: Fx) -> Bool { rng.chance(probability.into()).into() }
    /// Gives the place of one weight, as likely as its share of their sum. One must be above 0.
    fn hl_rng_weighted(rng: Mut<Rng>, weights: &[Fx], index: Out<usize>) {
        index.put(rng.weighted(weights.iter().copied()).ok_or_else(|| Failure::bad_argument("weights", "none is above 0"))?)
    }
    /// Puts `count` items of `size` bytes each in a random order.
    fn hl_rng_shuffle(rng: Mut<Rng>, items: *mut c_void, count: usize, size: usize) {
        require(size > 0, "size", "it is 0")?;
        // The items may have padding, so they are never read as bytes.
        let items = items.cast::<MaybeUninit<u8>>();
        list("items", items, count.saturating_mul(size))?;
        // The draws of the core's shuffle, which docs/rules.md fixes.
        for last in (1..count).rev() {
            let other = rng.int(0..=last as i64) as usize;
            if other != last {
                ptr::swap_nonoverlapping(items.add(last * size), items.add(other * size), size);
            }
        }
    }
    /// Gives a point inside a shape that stands at `position`, evenly spread over its area.
    fn hl_rng_point_in(rng: Mut<Rng>, shape: &Shape, position: Vec2, facing: Angle, point: Out<Vec2>) {
        let shape = shape.build()?.place(rs::Pose::new(position.into(), facing.into()))?;
        point.put(rng.point_in(&shape).ok_or_else(|| Failure::bad_argument("shape", "it has no size"))?)
    }
}
