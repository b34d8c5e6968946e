//! An allocator that counts, for each thread, since tests run side by side. A program installs it:
//!
//! ```text
//! #[global_allocator]
//! static ALLOCATOR: Counting = Counting;
//! ```

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static TOTAL_BYTES: Cell<usize> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
    static IS_INSTALLED: Cell<bool> = const { Cell::new(false) };
}

/// A reallocation counts as an allocation and a release.
pub struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        IS_INSTALLED.set(true);
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        TOTAL_BYTES.set(TOTAL_BYTES.get() + layout.size());
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Without the allocator, or with the work on other threads, every count would be 0, and a test of
/// it would pass.
fn prepare() {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build(),
        );
    }
    assert_eq!(rayon::current_num_threads(), 1, "only this thread's memory is counted");
    if !IS_INSTALLED.get() {
        drop(black_box(Box::new(0)));
        assert!(IS_INSTALLED.get(), "make `Counting` this program's #[global_allocator]");
    }
}

/// The bytes that this thread has allocated, less those that it has released.
pub fn live_bytes() -> isize {
    prepare();
    LIVE_BYTES.get()
}

/// The number of allocations that an action makes.
pub fn allocations(action: impl FnOnce()) -> usize {
    prepare();
    let before = ALLOCATIONS.get();
    action();
    ALLOCATIONS.get() - before
}

/// The bytes that an action asks for in all.
pub fn total_bytes(action: impl FnOnce()) -> usize {
    prepare();
    let before = TOTAL_BYTES.get();
    action();
    TOTAL_BYTES.get() - before
}

/// What an action gives, and the most bytes that it held at once.
pub fn peak_bytes<T>(action: impl FnOnce() -> T) -> (T, isize) {
    let before = live_bytes();
    let outer_peak = PEAK_BYTES.replace(before);
    let result = action();
    let peak = PEAK_BYTES.replace(outer_peak.max(PEAK_BYTES.get()));
    (result, peak - before)
}
