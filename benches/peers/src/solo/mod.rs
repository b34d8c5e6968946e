//! hitlock against itself: each measure times some work beside a baseline, in turns.

mod growth;
mod queries;
mod steps;

use crate::clock::{Clock, Row};

/// Two ways to do some work, or two sizes of it.
pub struct Measure {
    pub name: &'static str,
    /// What is compared with what.
    pub about: &'static str,
    /// How many rounds are timed by default.
    pub rounds: u32,
    run: fn(u32) -> Timed,
}

/// The phase of a measure's own work.
pub const WORK: &str = "work";
/// The phase of what it is compared with.
pub const BASELINE: &str = "baseline";

/// Rounds before the clock starts.
const WARM_UP_ROUNDS: u32 = 5;

/// A clock, and what was measured besides time.
struct Timed(Clock, Vec<(&'static str, f64)>);

impl Measure {
    /// # Panics
    /// If the work and its baseline have other results than they should.
    pub fn rows(&self, rounds: u32) -> Vec<Row> {
        let Timed(clock, notes) = (self.run)(rounds);
        let mut rows = clock.phases(self.name, "hitlock");
        rows.iter_mut().filter(|row| row.phase == WORK).for_each(|row| row.notes = notes.clone());
        rows
    }
}

const fn measure(
    name: &'static str,
    about: &'static str,
    rounds: u32,
    run: fn(u32) -> Timed,
) -> Measure {
    Measure { name, about, rounds, run }
}

/// Every measure, in the order of the report.
#[rustfmt::skip]
pub const MEASURES: &[Measure] = &[
    measure("step", "a step of `battle` / the same work as plain queries", 50, steps::against_queries),
    measure("body", "`battle`'s nearest queries by body / by centre", 50, queries::by_body),
    measure("each", "each unit's nearest enemy in `battle`, in a loop / by one `query_each`", 50, queries::each),
    measure("parked", "overlaps with a fifth of the units on one far spot / before", 30, queries::parked),
    measure("scale", "the step of `battle-100k` / of `battle`", 10, steps::scale),
    measure("scale-match", "the step of `match` with 100,000 soldiers / with 10,000", 10, steps::scale_match),
    measure("rest", "a step of 10,000 units that stand in squads / that walk", 50, steps::rest),
    measure("scale-batch", "`battle-100k`'s queries as a batch / `battle`'s", 10, queries::scale),
    measure("rollback", "8 ticks of `battle` at 1,000 units, rolled back / the steps alone", 50, steps::rollback_battle),
    measure("rollback-match", "the same in `match` at 1,000 units", 20, steps::rollback_match),
    measure("snapshot", "save, restore and checksum in `battle` / a step", 30, steps::snapshot),
    measure("snapshot-walls", "save, restore and checksum of 1,000 units among 50,000 walls / among none", 200, steps::snapshot_walls),
    measure("threads", "a step of `battle` on one thread / on two", 50, steps::threads_battle),
    measure("threads-match", "the same in `match`", 50, steps::threads_match),
    measure("threads-tick", "a whole tick of `match` on one thread / on two", 50, steps::threads_tick),
    measure("threads-batch", "`battle`'s queries in a loop / as a batch on two threads", 50, queries::threads),
    measure("stop", "stopping 100,000 tasks, oldest first / 10,000", 5, growth::stop),
    measure("ranges", "starting 100,000 tasks with ids from a range for each player / 10,000", 5, growth::ranges),
    measure("despawn", "stopping an aura and despawning a unit in turn, 100,000 times / 10,000", 3, growth::despawn),
    measure("pile", "a step of 100,000 units on one spot, each at its own height / 10,000", 3, growth::pile),
    measure("limit", "1,000 map-wide tasks with `limit = 1` / the same queries", 2, growth::limit),
    measure("max-hits", "the same with `max_hits = 1`", 2, growth::max_hits),
];

/// Each is pinned to a core. Left to itself, the scheduler of a virtual machine may keep both on one.
fn two_threads() -> rayon::ThreadPool {
    let cores = core_affinity::get_core_ids().expect("a list of the cores");
    let pin = move |thread: usize| _ = core_affinity::set_for_current(cores[thread % cores.len()]);
    rayon::ThreadPoolBuilder::new().num_threads(2).start_handler(pin).build().expect("two threads")
}
