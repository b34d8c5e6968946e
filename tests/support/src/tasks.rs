//! The one generator of random tasks. It knows every option and which go together, and takes its
//! values from a [`Source`]: seeded dice, the ends of the range, or a fuzzer's bytes.

use hitlock::{Blockers, Fx, OnLost, Query, Tags, Task, UnitId, Vec2};

/// Where a task's values come from. A bound says what makes for a lively match in a field 16 wide,
/// and a source may go beyond it.
pub trait Source {
    /// One of so many choices, of which 0 is the plainest.
    fn choice(&mut self, count: u8) -> u8;
    /// A number of ticks, hits or the like.
    fn count(&mut self, most: u64) -> u64;
    /// A length or a speed, which is not negative.
    fn length(&mut self, most: i32) -> Fx;
    /// From 0 to `most`.
    fn degrees(&mut self, most: i32) -> Fx;
    fn velocity(&mut self) -> Vec2;
    fn unit_id(&mut self) -> UnitId;
    /// Tags that some units have.
    fn wall_tags(&mut self) -> Tags;
    /// An overlap with any filter, limit, order and target radius, and no pose.
    fn overlap(&mut self, size: i32) -> Query;
    /// The query with any caster and pose.
    fn posed(&mut self, query: Query) -> Query;
    /// Whether to try an option against its odds, so that rare ones meet.
    fn favours(&mut self, _option: &str) -> bool {
        false
    }
}

type Setter = fn(Task, &mut dyn Source) -> Task;

/// Each option, and the odds against trying it. One that needs another comes after that one.
const OPTIONS: [(&str, u8, Setter); 29] = [
    ("user", 2, |task, source| task.with_user(source.count(999))),
    ("delay", 4, |task, source| task.with_delay_ticks(source.count(3))),
    ("duration", 2, |task, source| task.with_duration_ticks(source.count(14))),
    ("forever", 30, |task, _| task.with_duration_ticks(Task::FOREVER)),
    ("swept", 3, |task, source| task.with_swept(source.choice(2) == 1)),
    ("growth", 6, |task, source| task.with_growth(source.length(1))),
    ("max_growth", 3, |task, source| task.with_max_growth(source.length(2))),
    ("spin", 8, |task, source| task.with_spin(sign(source) * source.degrees(360))),
    ("aura", 5, |task, _| task.with_aura(true)),
    ("interval", 3, |task, source| task.with_interval_ticks(source.count(4))),
    // Groups and tasks have the same numbers, and must not share memory for that.
    ("group", 3, |task, source| task.with_group(1 + u64::from(source.choice(2)))),
    ("max_hits", 3, |task, source| task.with_max_hits((source.count(3) as u32).saturating_add(1))),
    ("shielding", 5, |task, source| with_shielding(task, source.count(4) as u32)),
    ("pulse", 8, |task, source| task.with_pulse_ticks(source.count(4))),
    ("blocked_by", 2, |task, source| task.with_blocked_by(source.wall_tags())),
    ("bounces", 2, |task, source| task.with_bounces(source.count(6) as u32)),
    ("blockers", 3, |task, source| task.with_blockers(pick(source, Blockers::ALL))),
    ("homing", 3, |task, source| task.with_homing(source.unit_id())),
    ("target_only", 3, |task, _| task.with_target_only(true)),
    ("chain", 4, |task, source| task.with_chain(source.count(4) as u32, source.length(12))),
    ("on_lost", 2, |task, source| task.with_on_lost(pick(source, OnLost::ALL))),
    ("returns", 4, |task, _| task.with_returns(true)),
    ("turn_rate", 3, |task, source| task.with_turn_rate(source.degrees(90))),
    ("acceleration", 4, |task, source| task.with_acceleration(sign(source) * source.length(1))),
    ("max_speed", 2, |task, source| task.with_max_speed(source.length(9))),
    ("curve", 5, |task, source| task.with_curve(sign(source) * source.degrees(45))),
    ("burst", 3, |task, source| task.with_burst(burst(source))),
    ("occluded_by", 3, |task, source| {
        with_query(task, |query| query.with_occluded_by(source.wall_tags()))
    }),
    ("min_depth", 5, |task, source| {
        with_query(task, |query| query.with_min_depth(source.length(1)))
    }),
];

/// Any task. A few fail their check.
pub fn any_task(source: &mut dyn Source) -> Task {
    let flies = source.choice(5) >= 2;
    let query = source.overlap(if flies { 2 } else { 6 });
    let mut task = Task::new(source.posed(query));
    if flies {
        task = task.with_velocity(source.velocity());
        task = match one_in(source, 5) {
            true => task.with_duration_ticks(source.count(14)),
            false => task.with_range(source.length(30)),
        };
    }
    for (name, odds, set) in OPTIONS {
        if one_in(source, odds) || source.favours(name) {
            // A refused task tests little, so an option that spoils it is nearly always left out.
            let changed = set(task.clone(), source);
            if changed.check().is_ok() || one_in(source, 100) {
                task = changed;
            }
        }
    }
    task
}

fn one_in(source: &mut dyn Source, times: u8) -> bool {
    source.choice(times) == times - 1
}

fn pick<T: Copy>(source: &mut dyn Source, choices: &[T]) -> T {
    choices[usize::from(source.choice(choices.len() as u8))]
}

fn sign(source: &mut dyn Source) -> Fx {
    pick(source, &[Fx::ONE, -Fx::ONE])
}

fn with_query(task: Task, change: impl FnOnce(Query) -> Query) -> Task {
    let query = change(task.query().clone());
    task.with_query(query)
}

/// All in one group, since it takes two such tasks to show a shield.
fn with_shielding(task: Task, max_hits: u32) -> Task {
    task.with_shielding(true).with_group(1).with_max_hits(max_hits)
}

fn burst(source: &mut dyn Source) -> Query {
    let burst = source.overlap(5);
    match source.choice(6) {
        0..=2 => burst,
        3 => burst.with_min_depth(source.length(1)),
        _ => burst.with_occluded_by(source.wall_tags()),
    }
}
