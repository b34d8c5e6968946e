//! Work on a list, shared between threads if it is long and the feature `rayon` is on.

use alloc::vec::Vec;

/// The length of each share of a list, which is the whole list without threads.
fn share_len(len: usize) -> usize {
    #[cfg(feature = "rayon")]
    if len >= 2048 && rayon::current_num_threads() > 1 {
        return len.div_ceil(4 * rayon::current_num_threads()).max(512);
    }
    len.max(1)
}

/// Calls `work` with each share of `items`, where that starts, and the same worker each time.
pub(crate) fn each_share<W: Default + Send, T: Send>(
    workers: &mut Vec<W>,
    items: &mut [T],
    work: impl Fn(&mut W, usize, &mut [T]) + Sync,
) {
    let len = share_len(items.len());
    workers.resize_with(workers.len().max(items.len().div_ceil(len)).max(1), W::default);
    #[cfg(feature = "rayon")]
    if len < items.len() {
        use rayon::prelude::*;
        let shares = items.par_chunks_mut(len).zip(workers).enumerate();
        return shares.for_each(|(at, (items, worker))| work(worker, at * len, items));
    }
    work(&mut workers[0], 0, items);
}
