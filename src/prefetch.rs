//! Bringing memory into the cache before it is needed: a whole list, or by hints what a loop reads next.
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

/// A hint does not wait, so the miss overlaps other work. A processor drops most of a long run of them.
#[inline(always)]
fn hint(start: *const u8, lines: usize) {
    for line in 0..lines {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * LINE));
    }
}

/// Hints at all of a value, or of a short slice.
#[inline(always)]
pub(crate) fn prefetch_value<T: ?Sized>(value: &T) {
    let bytes = size_of_val(value) + LINE - align_of_val(value);
    hint(core::ptr::from_ref(value).cast(), bytes.div_ceil(LINE));
}

/// The same, if there is one.
#[inline(always)]
pub(crate) fn prefetch_some<T: ?Sized>(value: Option<&T>) {
    if let Some(value) = value {
        prefetch_value(value);
    }
}

/// Hints at the room for another such value after this one, which an allocator most often gives out next.
#[inline(always)]
pub(crate) fn prefetch_next<T>(value: &T) {
    hint(core::ptr::from_ref(value).wrapping_add(1).cast(), size_of::<T>() / LINE + 2);
}

/// Hints at the first line of an item. An index that is out of range does no harm.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    hint(items.as_ptr().wrapping_add(index).cast(), 1);
}
