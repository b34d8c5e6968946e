//! Random draws.

use hitlock::{Fx, Rng, Vec2};

use super::calls;
use crate::fault::Fault;
use crate::input::arguments::Placed;
use crate::output::Big;
use crate::tape::MAX_SAFE;

calls! {
    /// The methods of a random generator.
    Draws(rng: &mut Rng);

    /// The next 32 bits.
    fn next_u32() -> u32 { rng.next_u32() }
    /// The next 64 bits.
    fn next_u64() -> Big { Big(rng.next_u64()) }
    /// A whole number from `low` to `high`, with both included.
    fn int(low: i64, high: i64) -> f64 {
        if low > high || low.unsigned_abs().max(high.unsigned_abs()) > MAX_SAFE {
            return Err(Fault::argument("give safe integers, of which `low` is not the greater"));
        }
        rng.int(low..=high) as f64
    }
    /// A number from `low` up to, but without, `high`.
    fn fx(low: Fx, high: Fx) -> Fx {
        if low >= high {
            return Err(Fault::argument("`low` must be below `high`"));
        }
        rng.fx(low..high)
    }
    /// True with this probability: never at 0, and always at 1.
    fn chance(probability: Fx) -> bool { rng.chance(probability) }
    /// The index of one weight, as likely as its share of their sum. Null if none is positive.
    fn weighted(weights: Vec<Fx>) -> Option<usize> { rng.weighted(weights) }
    /// The numbers from 0 up to `count`, shuffled. There may be 2^24.
    fn permutation(count: u32) -> Vec<u64> { shuffled(rng, count)? }
    /// A point in a shape, or null if that has no size.
    fn point_in(area: Placed) -> Option<Vec2> { rng.point_in(&area.shape.place(area.pose.build())?) }
}

fn shuffled(rng: &mut Rng, count: u32) -> crate::fault::Result<Vec<u64>> {
    if count > 1 << 24 {
        return Err(Fault::argument("at most 2^24 can be shuffled").within("count"));
    }
    let mut order: Vec<_> = (0..count.into()).collect();
    rng.shuffle(&mut order);
    Ok(order)
}
