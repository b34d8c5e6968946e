//! Work on a list, shared between threads if it is long and the feature `rayon` is on.

#[cfg(feature = "rayon")]
mod threads;

use alloc::vec::Vec;

/// The fewest units that are worth a thread's while.
pub(crate) const UNITS_A_SHARE: usize = 512;

/// Which part of a list a worker has.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// The worker's index.
    pub(crate) number: usize,
    /// The index of its first item.
    pub(crate) first: usize,
}

/// Whether there is another thread to share with.
pub(crate) fn has_threads() -> bool {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads() > 1;
    #[cfg(not(feature = "rayon"))]
    false
}

/// Calls `work` with each share of `items`, and the same worker each time. Without threads, or with
/// under four times `fewest`, the one share is the whole list.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
pub(crate) fn each_share<W: Default + Send, T: Send>(
    workers: &mut Vec<W>,
    items: &mut [T],
    fewest: usize,
    work: impl Fn(&mut W, Share, &mut [T]) + Sync,
) {
    #[cfg(feature = "rayon")]
    if items.len() / 4 >= fewest && has_threads() {
        let len = items.len().div_ceil(4 * rayon::current_num_threads()).max(fewest);
        let count = items.len().div_ceil(len);
        workers.resize_with(workers.len().max(count), W::default);
        let next = threads::queue(items.chunks_mut(len).zip(workers).enumerate());
        // A list of `()` allocates nothing.
        let threads = &mut alloc::vec![(); rayon::current_num_threads().min(count)];
        return threads::each(threads, |()| {
            while let Some((number, (items, worker))) = next() {
                work(worker, Share { number, first: number * len }, items);
            }
        });
    }
    workers.resize_with(workers.len().max(1), W::default);
    work(&mut workers[0], Share { number: 0, first: 0 }, items);
}

/// Calls `work` with a worker for each thread, and the jobs that it gets: the next that no other has
/// taken, for as long as there are any. That suits a few long jobs of uneven size.
pub(crate) fn each_job<W: Default + Send, T: Sync>(
    workers: &mut Vec<W>,
    jobs: &[T],
    work: impl Fn(&mut W, &mut dyn Iterator<Item = &T>) + Sync,
) {
    #[cfg(feature = "rayon")]
    if jobs.len() > 1 && has_threads() {
        let (count, next) =
            (rayon::current_num_threads().min(jobs.len()), threads::queue(jobs.iter()));
        workers.resize_with(workers.len().max(count), W::default);
        return threads::each(&mut workers[..count], |worker| {
            work(worker, &mut core::iter::from_fn(&next));
        });
    }
    workers.resize_with(workers.len().max(1), W::default);
    work(&mut workers[0], &mut jobs.iter());
}

/// Does two things that do not need each other. If they are long, another thread may take the second,
/// and then stays awake for what follows. Both then run in the pool, even if the caller does not.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
#[inline]
pub(crate) fn both(are_long: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    if are_long && has_threads() {
        return threads::join(first, second);
    }
    second();
    first();
}
