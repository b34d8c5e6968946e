//! Counted work, so that a stranger's file can be played within a budget.
//!
//! Every search charges the world's meter. Once the limit is passed, searches find nothing, so
//! whatever is under way ends soon, with a result that must be thrown away.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What things cost, where a candidate that an index proposes costs 1. What takes memory costs
/// about a quarter of its bytes, so a limit on work is one on memory too.
pub(crate) mod work {
    /// Setting up a search.
    pub(crate) const SEARCH: usize = 8;
    /// An exact test, for each corner of one side with each of the other.
    pub(crate) const CORNERS: usize = 8;
    /// A unit, in each tick.
    pub(crate) const UNIT: usize = 4;
    /// A push between two units of a crowd.
    pub(crate) const LINK: usize = 16;
    /// A command, or a task that acts, in each tick.
    pub(crate) const TASK: usize = 32;
    /// A task's memory of a unit, in each tick.
    pub(crate) const MARK: usize = 8;
    /// A contact that is queued, and one that is delivered.
    pub(crate) const QUEUED: usize = 12;
    pub(crate) const CONTACT: usize = 40;
}

/// The limit and the work so far. Without them, nothing is counted. They are boxed, since with an
/// atomic in the world itself the compiler would read the world anew after each write.
#[derive(Debug, Default)]
pub(crate) struct Meter(Option<Box<(usize, AtomicUsize)>>);

impl Meter {
    /// One that counts from zero.
    #[cfg(feature = "replay")]
    pub(crate) fn with_limit(limit: u64) -> Self {
        // The other half is for the work that is under way, so the count cannot wrap.
        let limit = limit.min(usize::MAX as u64 / 2) as usize;
        Self(Some(Box::new((limit, AtomicUsize::new(0)))))
    }

    pub(crate) const fn has_limit(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(crate) fn charge(&self, work: usize) {
        if let Some((_, spent)) = self.0.as_deref().filter(|_| !self.is_exhausted()) {
            spent.fetch_add(work, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn spent(&self) -> usize {
        self.0.as_deref().map_or(0, |(_, spent)| spent.load(Relaxed))
    }

    #[inline]
    pub(crate) fn is_exhausted(&self) -> bool {
        self.0.as_deref().is_some_and(|&(limit, _)| self.spent() > limit)
    }
}

/// A copy of a world has no limit.
impl Clone for Meter {
    fn clone(&self) -> Self {
        Self::default()
    }
}
