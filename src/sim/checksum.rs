//! The checksum of the logical state. docs/replay-format.md specifies the words.
//!
//! Each unit, task and mark is a record of 64-bit little-endian words, hashed with XXH3. Their
//! digests are summed, so the order in which they are stored cannot matter. A later feature adds
//! words to the end of a record only when it is used, which leaves old checksums as they are.

use twox_hash::XxHash3_64;

use super::memory::{Mark, Owner};
use super::running::Flight;
use super::{Sim, Snapshot, Task, TaskState};
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::world::{
    Alliances, Cold, Filter, Hot, Order, Query, Rules, Space, TargetRadius, Targets, World,
};

/// Words enough for the longest record: a task with a polygon.
const LONGEST: usize = 96;

struct Record<const WORDS: usize> {
    words: [[u8; 8]; WORDS],
    len: usize,
}

impl<const WORDS: usize> Record<WORDS> {
    #[inline]
    const fn new() -> Self {
        Self { words: [[0; 8]; WORDS], len: 0 }
    }

    #[inline]
    fn word(&mut self, word: impl Into<u64>) -> &mut Self {
        self.words[self.len] = word.into().to_le_bytes();
        self.len += 1;
        self
    }

    #[inline]
    fn fx(&mut self, value: Fx) -> &mut Self {
        self.word(value.to_bits() as u64)
    }

    #[inline]
    fn vector(&mut self, value: Vec2) -> &mut Self {
        self.fx(value.x).fx(value.y)
    }

    /// The word 0, or the word 1 and then the value.
    #[inline]
    fn option<T>(
        &mut self,
        value: Option<T>,
        write: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        match value {
            Some(value) => write(self.word(true), value),
            None => self.word(false),
        }
    }

    #[inline]
    fn digest(&self) -> u64 {
        XxHash3_64::oneshot(self.words[..self.len].as_flattened())
    }

    /// How many digests there are, and their sum.
    #[inline]
    fn set(&mut self, digests: impl ExactSizeIterator<Item = u64>) -> &mut Self {
        self.word(digests.len() as u64).word(digests.fold(0, u64::wrapping_add))
    }

    fn shape(&mut self, shape: &Shape) -> &mut Self {
        match shape.kind() {
            ShapeKind::Point => self.word(0_u8),
            ShapeKind::Circle { radius } => self.word(1_u8).fx(radius),
            ShapeKind::Sector { radius, arc, inner_radius } => {
                self.word(2_u8).fx(radius).fx(arc).fx(inner_radius)
            }
            ShapeKind::Box { half_extents } => self.word(3_u8).vector(half_extents),
            ShapeKind::Capsule { from, to, radius, end_radius } => {
                self.word(4_u8).vector(from).vector(to).fx(radius).fx(end_radius)
            }
            ShapeKind::Polygon { points } => {
                points.iter().fold(self.word(5_u8).word(points.len() as u64), |record, &point| {
                    record.vector(point)
                })
            }
        }
    }

    #[inline]
    fn unit(&mut self, hot: &Hot, cold: &Cold) -> &mut Self {
        let flags = u64::from(cold.faction.get())
            | u64::from(hot.is_alive()) << 8
            | u64::from(hot.is_invulnerable()) << 16;
        self.word(hot.id.get())
            .vector(hot.position)
            .fx(cold.facing.degrees())
            .vector(cold.velocity)
            .word(flags);
        self.word(cold.tags.to_bits())
            .fx(cold.height.low)
            .fx(cold.height.high)
            .word(cold.user)
            .fx(hot.radius())
    }

    fn filter(&mut self, filter: &Filter) -> &mut Self {
        self.word(match filter.targets {
            None => 0_u8,
            Some(Targets::Enemies) => 1,
            Some(Targets::Allies) => 2,
            Some(Targets::Caster) => 3,
            Some(Targets::Others) => 4,
            Some(Targets::All) => 5,
        });
        self.option(filter.faction, |record, faction| record.word(faction.get()));
        self.word(filter.require_tags.to_bits()).word(filter.exclude_tags.to_bits());
        self.set(
            filter.excluded_units().iter().map(|id| Record::<1>::new().word(id.get()).digest()),
        );
        self.word(filter.include_dead)
            .word(filter.include_invulnerable)
            .fx(filter.height.low)
            .fx(filter.height.high)
    }

    fn query(&mut self, query: &Query) -> &mut Self {
        self.shape(query.shape().unwrap_or(&Shape::point()));
        self.option(query.caster, |record, id| record.word(id.get()))
            .word(query.space() == Space::World);
        self.vector(query.offset).fx(query.rotation.degrees()).filter(&query.filter);
        match query.target_radius {
            TargetRadius::Body => self.word(0_u8),
            TargetRadius::Center => self.word(1_u8),
            TargetRadius::Fixed(radius) => self.word(2_u8).fx(radius),
            TargetRadius::AtLeast(radius) => self.word(3_u8).fx(radius),
        };
        self.word(query.order == Order::Id).option(query.limit, Self::word)
    }
}

#[inline]
fn of_unit((hot, cold): (&Hot, &Cold)) -> u64 {
    match &cold.shape {
        None => Record::<12>::new().unit(hot, cold).digest(),
        Some(shape) => Record::<LONGEST>::new().unit(hot, cold).shape(shape).digest(),
    }
}

pub(super) fn of_task(task: &Task) -> u64 {
    let mut record = Record::<LONGEST>::new();
    record.query(&task.query).word(task.user).word(task.delay_ticks).word(task.lifetime_ticks());
    record
        .option(task.interval_ticks, Record::word)
        .option(task.group, Record::word)
        .option(task.max_hits, Record::word);
    record
        .word(task.aura)
        .word(task.is_swept())
        .option(task.velocity, Record::vector)
        .option(task.range, Record::fx);
    record.word(task.blocked_by.to_bits()).option(task.homing, |record, id| record.word(id.get()));
    record.option(task.turn_rate, Record::fx).word(task.target_only);
    record.option(task.chain, |record, (jumps, range)| record.word(jumps).fx(range));
    record.fx(task.growth).option(task.max_growth, Record::fx).digest()
}

fn of_task_state(state: &TaskState) -> u64 {
    let mut record = Record::<16>::new();
    record.word(state.id.get()).word(state.spec.digest).word(state.first_tick).word(state.hits);
    for unit in [state.caster, state.target] {
        record.option(unit, |record, id| record.word(id.get()));
    }
    record.option(state.flight, |record, Flight { pose, faction, range_left }| {
        record.vector(pose.position()).fx(pose.facing().degrees());
        record
            .option(faction, |record, faction| record.word(faction.get()))
            .option(range_left, Record::fx)
    });
    record.digest()
}

fn of_mark(mark: &Mark) -> u64 {
    let (is_group, owner) = match mark.owner {
        Owner::Task(id) => (false, id.get()),
        Owner::Group(group) => (true, group),
    };
    Record::<4>::new().word(is_group).word(owner).word(mark.unit.get()).word(mark.tick).digest()
}

/// The parts of a world: its settings and alliances, and its units.
type WorldParts<'a> = (Rules, Fx, &'a Alliances, &'a [Hot], &'a [Cold]);

fn of_state(
    (rules, tolerance, allies, hot, cold): WorldParts<'_>,
    tick: u64,
    tasks: &[TaskState],
    marks: &[Mark],
) -> u64 {
    let mut record = Record::<LONGEST>::new();
    allies
        .iter()
        .fold(record.word(rules.get()).word(tick).fx(tolerance), |record, &row| record.word(row));
    record
        .set(hot.iter().zip(cold).map(of_unit))
        .set(tasks.iter().map(of_task_state))
        .set(marks.iter().map(of_mark));
    record.digest()
}

impl World {
    /// A 64-bit digest of the units, alliances and settings, to compare between peers. It is the
    /// [checksum](Sim::checksum) of a new simulation of this world.
    pub fn checksum(&self) -> u64 {
        of_state(self.parts(), 0, &[], &[])
    }

    fn parts(&self) -> WorldParts<'_> {
        (self.rules, self.tolerance, &self.allies, &self.store.hot, &self.store.cold)
    }
}

impl Sim {
    /// A 64-bit digest of the whole state, to compare between peers. It is the same on every
    /// machine, whatever the order of insertion. It detects desyncs, not cheating.
    pub fn checksum(&self) -> u64 {
        of_state(self.world.parts(), self.tick, &self.tasks, &self.memory.marks)
    }
}

impl Snapshot {
    /// The [checksum](Sim::checksum) of the simulation that it was taken from.
    pub fn checksum(&self) -> u64 {
        let world = &self.world;
        of_state(
            (world.rules, world.tolerance, &world.allies, &world.hot, &world.cold),
            self.tick,
            &self.tasks,
            &self.marks,
        )
    }
}
