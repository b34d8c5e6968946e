//! Calling on rayon's threads, and keeping them awake from one part of a step to the next.
//!
//! A thread that has no work soon sleeps, and waking it takes as long as the shorter parts do.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use rayon::prelude::*;

/// How often a thread pauses before it lets itself sleep: some tenths of a millisecond.
const MOST_PAUSES: usize = 1 << 14;

/// Counts the times that threads were wanted elsewhere. It decides nothing but how long one waits.
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Releases the threads that wait, and gives the new count.
fn call() -> usize {
    CALLS.fetch_add(1, Relaxed).wrapping_add(1)
}

/// Waits until there is a later call than this one, or `is_busy` says no. It does not yield: any
/// other program could then keep the processor for milliseconds, while the step waits for this thread.
fn stay_awake(call: usize, is_busy: impl Fn() -> bool) {
    let must_wait = |_: &usize| CALLS.load(Relaxed) == call && is_busy();
    (0..MOST_PAUSES).take_while(must_wait).for_each(|_| core::hint::spin_loop());
}

/// A thread that has done the second waits until the first ends, or wants help.
pub(super) fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    let own = call();
    rayon::join(|| (first(), call()), || (second(), stay_awake(own, || true)));
}

/// Gives each worker a thread. Those that are done wait for the others.
pub(super) fn each<W: Send>(workers: &mut [W], work: impl Fn(&mut W) + Sync) {
    let (own, busy) = (call(), AtomicUsize::new(0));
    workers.par_iter_mut().for_each(|worker| {
        busy.fetch_add(1, Relaxed);
        work(worker);
        busy.fetch_sub(1, Relaxed);
        stay_awake(own, || busy.load(Relaxed) > 0);
    });
}

/// Hands out each item once, in order, to whichever thread asks.
pub(super) fn queue<I: Iterator + Send>(items: I) -> impl Fn() -> Option<I::Item> + Sync {
    let items = Mutex::new(items);
    move || items.lock().ok()?.next()
}
