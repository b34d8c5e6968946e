//! Reading a list into the cache before many look-ups in it.
//!
//! The rest of a game's frame leaves the cache cold. A look-up that misses it then waits as long as
//! it takes to read fifty lines in order.

const LINE: usize = 64;
/// So many lines in order cost well under one miss.
const LINES_A_LOOK_UP: usize = 8;
/// No more bytes than this would stay in the cache.
const LONGEST: usize = 1 << 20;

/// Reads each line of a list with `read`, if that pays for about so many look-ups.
#[inline]
pub(crate) fn prefetch<T>(items: &[T], look_ups: usize, read: impl Fn(&T) -> u64) {
    if size_of_val(items) <= LONGEST.min(look_ups.saturating_mul(LINE * LINES_A_LOOK_UP)) {
        let firsts = items.iter().step_by((LINE / size_of::<T>()).max(1));
        core::hint::black_box(firsts.fold(0, |sum, item| sum ^ read(item)));
    }
}
