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

/// How many threads share the work.
pub(crate) fn thread_count() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Calls `work` with each share of `items`, and the same worker each time. Without threads, or with
/// under four times `fewest`, the one share is the whole list. An item's index, shifted right by the
/// result, is the number of its share.
pub(crate) fn each_share<W: Default + Send, T: Send>(
    workers: &mut Vec<W>,
    items: &mut [T],
    fewest: usize,
    work: impl Fn(&mut W, Share, &mut [T]) + Sync,
) -> u32 {
    if items.len() / 4 < fewest || thread_count() == 1 {
        workers.resize_with(workers.len().max(1), W::default);
        work(&mut workers[0], Share { number: 0, first: 0 }, items);
        return usize::BITS - 1;
    }
    let len = 1 << (items.len() / (4 * thread_count())).max(fewest).ilog2();
    workers.resize_with(workers.len().max(items.len().div_ceil(len)), W::default);
    // A list of `()` allocates nothing.
    each_job(&mut Vec::new(), items.chunks_mut(len).zip(workers).enumerate(), |(), job| {
        let (number, (items, worker)) = job;
        work(worker, Share { number, first: number * len }, items);
    });
    len.ilog2()
}

/// Gives each thread a worker, and then the next job that no other has taken, for as long as there
/// are any. That suits jobs of uneven size, and keeps a worker's buffers in its thread's cache.
pub(crate) fn each_job<W: Default + Send, J>(
    workers: &mut Vec<W>,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let count = thread_count().min(jobs.len()).max(1);
    workers.resize_with(workers.len().max(count), W::default);
    #[cfg(feature = "rayon")]
    if count > 1 {
        return threads::each(&mut workers[..count], jobs, work);
    }
    jobs.for_each(|job| work(&mut workers[0], job));
}

/// Does two things that do not need each other. If they are long, another thread may take the second,
/// and then stays awake for what follows. Both then run in the pool, even if the caller does not.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
#[inline]
pub(crate) fn both(are_long: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    if are_long && thread_count() > 1 {
        return threads::join(first, second);
    }
    second();
    first();
}

/// Does all the work of a public call. If it is long, that enters the pool once for all that threads share.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
#[inline]
pub(crate) fn in_pool(is_long: bool, work: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    if is_long && thread_count() > 1 {
        return threads::enter(work);
    }
    work();
}
