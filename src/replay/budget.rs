//! How much work and memory checking a replay may take.

use super::{Error, ErrorKind};
use crate::sim::{Sim, TaskState};
use crate::world::Query;

with_setters! {
    /// The most that checking one replay may take. It is counted and not timed, so a file gets the same
    /// answer on every run. A replay that passes it is refused with [`ErrorKind::OverBudget`].
    ///
    /// One unit of work is about one candidate that an index proposes, or 10 ns on a desktop. The
    /// defaults are well above 10,000 units for an hour, and 100,000 units in a tick. A server that
    /// knows its game should give it less.
    ///
    /// ```
    /// use hitlock::replay::{Budget, ErrorKind, verify_within};
    /// # use hitlock::replay::{Options, Recorder};
    /// # let replay = Recorder::new(Vec::new(), &hitlock::Sim::default(), Options::new())?.finish()?;
    ///
    /// let found = verify_within(&replay[..], Budget::new().with_total_work(1));
    /// assert_eq!(found.error().map(|error| error.kind()), Some(ErrorKind::OverBudget));
    /// # Ok::<(), hitlock::replay::Error>(())
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Budget {
        /// The most work in one tick: 2 × 10^8 by default.
        with_tick_work(tick_work: u64) = 200_000_000;
        /// The most work in all ticks together: 10^12 by default.
        with_total_work(total_work: u64) = 1_000_000_000_000;
        /// The most work for each byte that has been read, beyond that of one tick: 10^5 by default.
        /// So a small file cannot take as long as a large one may.
        with_work_per_byte(work_per_byte: u64) = 100_000;
        /// The most memory for the states, the game's fields and the labels: 1 GiB by default. A
        /// tick's contacts and events may take as much again, reckoned at 5 bytes for each unit of
        /// its work. It is an estimate, from counts.
        with_memory_bytes(memory_bytes: u64) = 1 << 30;
    }
}

impl Budget {
    /// No limits, for a replay that you trust.
    pub const UNLIMITED: Self = Self {
        tick_work: u64::MAX,
        total_work: u64::MAX,
        work_per_byte: u64::MAX,
        memory_bytes: u64::MAX,
    };
}

/// What has been spent of a budget.
#[derive(Debug)]
pub(super) struct Spending {
    budget: Budget,
    tick_work: u64,
    total_work: u64,
    bytes_read: u64,
}

impl Spending {
    pub(super) const fn new(budget: Budget) -> Self {
        Self { budget, tick_work: 0, total_work: 0, bytes_read: 0 }
    }

    /// `kept_bytes` is the memory that is held from tick to tick.
    pub(super) fn begin_tick(&mut self, bytes_read: u64, kept_bytes: u64) -> Result<(), Error> {
        (self.tick_work, self.bytes_read) = (0, bytes_read);
        if kept_bytes > self.budget.memory_bytes { Err(too_large()) } else { Ok(()) }
    }

    /// Each limit on work, with what has been spent of it.
    fn limits(&self) -> [(u64, u64, &'static str); 4] {
        let Budget { tick_work, total_work, work_per_byte, memory_bytes } = self.budget;
        let earned = work_per_byte.saturating_mul(self.bytes_read).saturating_add(tick_work);
        [
            (tick_work, self.tick_work, "in one tick"),
            (memory_bytes / 5, self.tick_work, "in one tick, which is all that its memory allows"),
            (total_work, self.total_work, "in all"),
            (earned, self.total_work, "for a file of its size"),
        ]
    }

    /// The work that this tick may still take.
    pub(super) fn left(&self) -> u64 {
        self.limits().iter().fold(u64::MAX, |left, own| left.min(own.0.saturating_sub(own.1)))
    }

    pub(super) fn spend(&mut self, work: u64) -> Result<(), Error> {
        self.tick_work = self.tick_work.saturating_add(work);
        self.total_work = self.total_work.saturating_add(work);
        let passed = self.limits().into_iter().find(|(limit, spent, _)| spent > limit);
        passed.map_or(Ok(()), |(limit, _, scope)| {
            Err(over_budget(format_args!("more than {limit} units of work {scope}")))
        })
    }
}

/// About how much memory a state takes, with its index.
pub(super) fn state_bytes(sim: &Sim) -> usize {
    let excluded = |query: &Query| size_of_val(query.filter.excluded_units());
    let tasks = sim.tasks().map(TaskState::task);
    let tasks = tasks.map(|task| 1024 + excluded(&task.query) + task.burst().map_or(0, excluded));
    512 * sim.world.len() + tasks.sum::<usize>() + 128 * sim.marks().len()
}

pub(super) fn too_large() -> Error {
    over_budget(format_args!("more memory than is allowed"))
}

fn over_budget(why: core::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::OverBudget, alloc::format!("over budget: it takes {why}"))
}
