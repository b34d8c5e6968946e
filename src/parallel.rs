//! Work on a list, shared between threads if it is long and the feature `rayon` is on.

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
    if items.len() >= 4 * fewest && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let len = items.len().div_ceil(4 * rayon::current_num_threads()).max(fewest);
        workers.resize_with(workers.len().max(items.len().div_ceil(len)), W::default);
        return items.par_chunks_mut(len).zip(workers).enumerate().for_each(
            |(number, (items, worker))| {
                work(worker, Share { number, first: number * len }, items);
            },
        );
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
    if jobs.len() > 1 && rayon::current_num_threads() > 1 {
        use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        use rayon::prelude::*;
        let (threads, taken) = (rayon::current_num_threads().min(jobs.len()), AtomicUsize::new(0));
        workers.resize_with(workers.len().max(threads), W::default);
        return workers[..threads].par_iter_mut().for_each(|worker| {
            work(worker, &mut core::iter::from_fn(|| jobs.get(taken.fetch_add(1, Relaxed))));
        });
    }
    workers.resize_with(workers.len().max(1), W::default);
    work(&mut workers[0], &mut jobs.iter());
}

/// Does two things that do not need each other. If they are long, another thread may take the second.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
#[inline]
pub(crate) fn both(are_long: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    if are_long && rayon::current_num_threads() > 1 {
        rayon::join(first, second);
        return;
    }
    second();
    first();
}
