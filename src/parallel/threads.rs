//! Calling on rayon's threads, and keeping them awake from one part of a step to the next.
//!
//! A thread that has no work soon sleeps, and waking it takes as long as the shorter parts do.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use rayon::prelude::*;

/// How often a thread pauses before it lets itself sleep: some tenths of a millisecond.
const MOST_PAUSES: usize = 1 << 14;
/// Some tens of microseconds, which is what an idle thread of rayon's takes to fall asleep.
const PAUSES_TO_SETTLE: usize = 1280;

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

/// Wakes a second thread for some work, and afterwards gives it time to fall asleep.
///
/// The thread that waits for the pool wakes next. If a worker still has its core, Linux moves that
/// worker to another's, and the two then often share one core for all of the next call.
pub(super) fn enter(work: impl FnOnce() + Send) {
    let settle = || (0..PAUSES_TO_SETTLE).for_each(|_| core::hint::spin_loop());
    join(|| _ = (work(), call(), settle()), || ());
}

/// Gives each worker a thread, and each job to the next that is free. Those that are done wait for the others.
pub(super) fn each<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let (own, busy, jobs) = (call(), AtomicUsize::new(0), Mutex::new(jobs));
    workers.par_iter_mut().for_each(|worker| {
        busy.fetch_add(1, Relaxed);
        core::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(|job| work(worker, job));
        busy.fetch_sub(1, Relaxed);
        stay_awake(own, || busy.load(Relaxed) > 0);
    });
}
