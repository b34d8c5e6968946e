//! Memory in use on the thread that is timed, by the tests' counting allocator.

// Included as a file, since the rest of that crate would lengthen the build.
#[path = "../../../tests/support/src/heap.rs"]
pub mod counting;

#[global_allocator]
static ALLOCATOR: counting::Counting = counting::Counting;

/// The bytes that dropping a value frees.
pub fn held_by<T>(value: T) -> usize {
    // The count itself can be negative, once this thread has freed what others allocated.
    let before = counting::live_bytes();
    drop(value);
    (before - counting::live_bytes()) as usize
}

/// The most bytes that some work holds at once, beyond those in use before it.
pub fn peak_of(work: impl FnOnce()) -> usize {
    counting::peak_bytes(work).1 as usize
}
