//! The checksum of the logical state. docs/replay-format.md specifies the words.
//!
//! Each unit, task and mark is a record of 64-bit little-endian words, hashed with XXH3. Their
//! digests are summed, so the order in which they are stored cannot matter. The fields of rules 1
//! have fixed positions. A later field follows them only when it is in use, behind a tag of its own.

use alloc::vec::Vec;

use core::ops::Range;
use twox_hash::XxHash3_64;

use super::memory::{Mark, Owner};
use super::projectile::Flight;
use super::running::Progress;
use super::shields::MarkBlock;
use super::{Event, Sim, Snapshot, Task, TaskState};
use crate::broad::ones;
use crate::fields::{self, Record as _, Value};
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::movement::{Gait, Route};
use crate::shape::{Bounds, Shape, ShapeKind};
use crate::world::{
    Alliances, Filter, Height, JournalPosition, Order, Query, Rules, Space, TargetRadius,
    UnitChange, UnitRef, Units, World,
};

/// The most words of rules 1 in a record: those of a task with a polygon.
const FIXED: usize = 96;
/// Words enough for any record.
const LONGEST: usize =
    FIXED + tagged_room::<Filter>() + tagged_room::<Query>() + tagged_room::<Task>();
/// The words of a task's state in rules 1, and in any.
const FLIGHT: usize = 16;
const PROGRESS: usize = FLIGHT + tagged_room::<Progress>();

/// A bit for each row of a table that is later than rules 1.
const fn later_rows<R: fields::Record>() -> u64 {
    let (mut row, mut rows) = (0, 0);
    while row < R::FIELDS.len() {
        rows |= ((R::FIELDS[row].since.get() > 1) as u64) << row;
        row += 1;
    }
    rows
}

/// The most words that those can take: a tag and two words each.
const fn tagged_room<R: fields::Record>() -> usize {
    3 * later_rows::<R>().count_ones() as usize
}

/// The number of each table, which is the high half of its fields' tags.
#[derive(Clone, Copy)]
enum Table {
    Filter = 1,
    Query = 2,
    Task = 3,
    Unit = 4,
    Progress = 5,
    State = 6,
}

/// How many digests there are, and their sum.
type Digests = (usize, u64);

#[inline]
fn add(digests: Digests, more: impl Iterator<Item = u64>) -> Digests {
    more.fold(digests, |(count, sum), digest| (count + 1, sum.wrapping_add(digest)))
}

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
    #[inline(always)]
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

    #[inline(always)]
    fn digest(&self) -> u64 {
        XxHash3_64::oneshot(self.words[..self.len].as_flattened())
    }

    #[inline]
    fn set(&mut self, (count, sum): Digests) -> &mut Self {
        self.word(count as u64).word(sum)
    }

    /// Each field that is later than rules 1 and in use.
    #[inline]
    fn tagged<R: fields::Record>(&mut self, table: Table, record: &R) -> &mut Self {
        for row in ones(record.given_rows() & const { later_rows::<R>() }) {
            if let Some(value) = (R::FIELDS[row].value)(record) {
                self.word((table as u64) << 32 | row as u64).value(&value);
            }
        }
        self
    }

    /// At most two words.
    fn value(&mut self, value: &Value) -> &mut Self {
        match *value {
            Value::Flag(flag) => self.word(flag),
            Value::Count(count) => self.word(count),
            Value::Number(number) => self.word(number),
            Value::Fx(value) => self.fx(value),
            Value::Angle(angle) => self.fx(angle.degrees()),
            Value::Vec2(vector) => self.vector(vector),
            Value::Unit(id) => self.word(id.get()),
            Value::Units(ref ids) => self.ids(ids.as_deref().unwrap_or_default()),
            Value::Faction(faction) => self.word(faction.get()),
            Value::Tags(tags) => self.word(tags.to_bits()),
            Value::Stops(stops) => self.word(stops.to_bits()),
            Value::Height(height) => self.fx(height.low).fx(height.high),
            Value::Word(code) => self.word(code),
            Value::TargetRadius(rule) => self.target_radius(rule),
            Value::Chain((jumps, range)) => self.word(jumps).fx(range),
            Value::Body(ref shape) => self.word(Record::<LONGEST>::new().shape(shape).digest()),
            Value::Filter(ref filter) => self.word(
                Record::<LONGEST>::new().filter(filter).tagged(Table::Filter, filter).digest(),
            ),
            Value::Query(ref query) => {
                self.word(Record::<LONGEST>::new().query(query).tagged_query(query).digest())
            }
        }
    }

    fn tagged_query(&mut self, query: &Query) -> &mut Self {
        self.tagged(Table::Filter, &query.filter).tagged(Table::Query, query)
    }

    fn ids(&mut self, ids: &[UnitId]) -> &mut Self {
        self.set(add((0, 0), ids.iter().map(|id| Record::<1>::new().word(id.get()).digest())))
    }

    fn target_radius(&mut self, rule: TargetRadius) -> &mut Self {
        match rule {
            TargetRadius::Body => self.word(0_u8),
            TargetRadius::Center => self.word(1_u8),
            TargetRadius::Fixed(radius) => self.word(2_u8).fx(radius),
            TargetRadius::AtLeast(radius) => self.word(3_u8).fx(radius),
        }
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

    #[inline(always)]
    fn unit(&mut self, unit: UnitRef<'_>, height: Height) -> &mut Self {
        let flags = u64::from(unit.faction().get())
            | u64::from(unit.is_alive()) << 8
            | u64::from(unit.is_invulnerable()) << 16;
        self.word(unit.id().get()).vector(unit.position()).fx(unit.facing().degrees());
        self.vector(unit.velocity()).word(flags).word(unit.tags().to_bits());
        self.fx(height.low).fx(height.high).word(unit.user()).fx(unit.radius())
    }

    /// [`tagged`](Self::tagged) by hand, since units are many.
    #[inline(always)]
    fn tagged_unit(&mut self, unit: UnitRef<'_>) -> &mut Self {
        let later = [
            (10, unit.blocked_by().to_bits()),
            (11, unit.mass().to_bits() as u64),
            (12, unit.wall().to_bits().into()),
            (13, unit.through_walls().to_bits()),
            (14, unit.holds().into()),
        ];
        for (row, word) in later {
            if word != 0 {
                self.word((Table::Unit as u64) << 32 | row).word(word);
            }
        }
        self
    }

    #[inline(always)]
    fn task_state(&mut self, state: &TaskState) -> &mut Self {
        self.word(state.id.get()).word(state.task_digest()).word(state.first_tick).word(state.hits);
        for unit in [state.caster, state.target] {
            self.option(unit, |record, id| record.word(id.get()));
        }
        let Some(Flight { pose, faction, range_left }) = state.flight else {
            return self.word(false);
        };
        self.word(true).vector(pose.position()).fx(pose.facing().degrees());
        self.option(faction, |record, it| record.word(it.get())).option(range_left, Record::fx)
    }

    /// All but its id and its route.
    #[inline(always)]
    fn gait(&mut self, gait: &Gait) -> &mut Self {
        self.word(gait.passed).word(gait.reached).word(gait.has_arrived);
        self.fx(gait.turn).fx(gait.slack).vector(gait.coast).word(gait.restless)
    }

    fn filter(&mut self, filter: &Filter) -> &mut Self {
        self.word(filter.targets.map_or(0, |targets| targets.code()));
        self.option(filter.faction, |record, faction| record.word(faction.get()));
        self.word(filter.require_tags.to_bits()).word(filter.exclude_tags.to_bits());
        self.ids(filter.excluded_units());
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
        self.target_radius(query.target_radius);
        self.word(query.order == Order::Id).option(query.limit, Self::word)
    }
}

#[inline(always)]
fn of_unit(unit: UnitRef<'_>) -> u64 {
    const _: () = assert!(tagged_room::<UnitChange>() == 15, "add the new field to `tagged_unit`");
    if !unit.is_plain() {
        return of_any_unit(unit);
    }
    // With a fixed length, the words stay in registers.
    match unit.mass().to_bits() as u64 {
        0 => Record::<12>::new().unit(unit, Height::ANY).digest(),
        mass => Record::<14>::new()
            .unit(unit, Height::ANY)
            .word((Table::Unit as u64) << 32 | 11)
            .word(mass)
            .digest(),
    }
}

#[inline(never)]
fn of_any_unit(unit: UnitRef<'_>) -> u64 {
    match unit.shape() {
        None => Record::<22>::new().unit(unit, unit.height()).tagged_unit(unit).digest(),
        Some(shape) => {
            Record::<58>::new().unit(unit, unit.height()).shape(shape).tagged_unit(unit).digest()
        }
    }
}

#[inline(never)]
fn sum_of(units: &Units, slots: Range<usize>) -> u64 {
    let mut sum = 0_u64;
    for unit in units.each(slots) {
        sum = sum.wrapping_add(of_unit(unit));
    }
    sum
}

pub(super) fn of_task(task: &Task, rules: Rules) -> u64 {
    if task.burst_resets != 0 && !rules.bursts_inherit() {
        return of_task(&Task { burst_resets: 0, ..task.clone() }, rules);
    }
    let mut record = Record::<LONGEST>::new();
    record
        .query(&task.query)
        .word(task.user)
        .word(task.delay_ticks)
        .word(task.lifetime_ticks(rules));
    record
        .option(task.interval_ticks, Record::word)
        .option(task.group, Record::word)
        .option(task.max_hits, Record::word);
    record
        .word(task.aura)
        .word(task.is_swept_under(rules))
        .option(task.velocity, Record::vector)
        .option(task.range, Record::fx);
    record.word(task.blocked_by.to_bits()).option(task.homing, |record, id| record.word(id.get()));
    record.option(task.turn_rate, Record::fx).word(task.target_only);
    record.option(task.chain, |record, (jumps, range)| record.word(jumps).fx(range));
    record.fx(task.growth).option(task.max_growth, Record::fx);
    record.tagged_query(&task.query).tagged(Table::Task, task).digest()
}

pub(super) fn of_task_state(state: &TaskState) -> u64 {
    // Most are shots of this one kind, whose record then has a fixed length.
    let has_range = |flight: Flight| flight.faction.is_some() && flight.range_left.is_some();
    if state.caster.is_some()
        && state.target.is_none()
        && state.flight.is_some_and(has_range)
        && state.progress.given_rows() == 0
    {
        return Record::<FLIGHT>::new().task_state(state).digest();
    }
    of_any_task_state(state)
}

#[inline(never)]
fn of_any_task_state(state: &TaskState) -> u64 {
    Record::<PROGRESS>::new().task_state(state).tagged(Table::Progress, &state.progress).digest()
}

/// Adds some events to the digest of all so far, under the rules that keep one.
#[inline]
pub(super) fn add_events(digest: &mut u64, events: &[Event], rules: Rules) {
    if rules.sums_events() {
        *digest = of_events(*digest, events);
    }
}

fn of_events(before: u64, events: &[Event]) -> u64 {
    events.iter().fold(before, |before, event| {
        let code = match *event {
            Event::Hit(strike) => u16::from(strike.is_burst()) << 8,
            Event::Enter(_) => 1,
            Event::Exit { reason, .. } => 2 | u16::from(reason.code()) << 8,
            Event::End { reason, .. } => 3 | u16::from(reason.code()) << 8,
            // A command that is refused changes nothing.
            Event::Refused { .. } => return before,
            Event::Bounce(_) => 5,
            Event::Bump(_) => 6,
            Event::Crushed { .. } => 7,
            Event::Arrived { .. } => 8,
        };
        let (task, unit) =
            (event.task().map_or(0, TaskId::get), event.unit().map_or(0, UnitId::get));
        Record::<5>::new().word(before).word(code).word(task).word(unit).fx(event.time()).digest()
    })
}

fn of_gait(gait: &Gait) -> u64 {
    let mut record = Record::<14>::new();
    record.word(gait.id.get());
    // Each arm has a fixed length.
    match &gait.route {
        None => record.word(false).gait(gait).digest(),
        Some(Route { goal, speed, via }) => {
            record.word(true).vector(*goal).fx(*speed).word(via.digest()).gait(gait).digest()
        }
    }
}

#[inline(always)]
fn of_mark(mark: Mark) -> u64 {
    let (is_group, owner) = match mark.owner {
        Owner::Task(id) => (false, id.get()),
        Owner::Group(group) => (true, group),
    };
    Record::<4>::new().word(is_group).word(owner).word(mark.unit.get()).word(mark.tick).digest()
}

fn of_marks(marks: &[Mark], blocks: impl Iterator<Item = MarkBlock>) -> Digests {
    let listed = add((0, 0), marks.iter().copied().map(of_mark));
    add(listed, blocks.flat_map(MarkBlock::marks).map(of_mark))
}

/// The sums of the units' digests in the pages that have stopped changing, such as those of walls.
#[derive(Clone, Debug, Default)]
pub(super) struct PageSums(Vec<(JournalPosition, u64)>);

impl PageSums {
    /// Sums the pages that it lacks, but for those that have changed since a position.
    pub(super) fn update(&mut self, world: &World, since: JournalPosition) {
        self.0.resize(world.store.journal.pages.len(), Default::default());
        for (known, (change, slots)) in self.0.iter_mut().zip(world.pages()) {
            if known.0 != change && !change.is_after(since) {
                *known = (change, sum_of(&world.store.units, slots));
            }
        }
    }

    fn of_units(&self, world: &World) -> Digests {
        let sums =
            world.pages().enumerate().map(|(page, (change, slots))| match self.0.get(page) {
                Some(&(known, sum)) if known == change => sum,
                _ => sum_of(&world.store.units, slots),
            });
        (world.len(), sums.fold(0, u64::wrapping_add))
    }
}

type Parts<'a> = (Rules, Fx, Option<Bounds>, &'a Alliances);

fn of_state(
    (rules, tolerance, bounds, allies): Parts<'_>,
    units: Digests,
    (tick, events): (u64, u64),
    tasks: Digests,
    marks: Digests,
    gaits: &[Gait],
) -> u64 {
    let mut record = Record::<LONGEST>::new();
    allies
        .iter()
        .fold(record.word(rules.get()).word(tick).fx(tolerance), |record, &row| record.word(row));
    record.set(units).set(tasks).set(marks);
    if let Some(bounds) = bounds {
        record.word((Table::State as u64) << 32 | 8).vector(bounds.min()).vector(bounds.max());
    }
    if events != 0 {
        record.word((Table::State as u64) << 32 | 9).word(events);
    }
    if !gaits.is_empty() {
        record.word((Table::State as u64) << 32 | 11).set(add((0, 0), gaits.iter().map(of_gait)));
    }
    record.digest()
}

impl World {
    /// A 64-bit digest of the units, alliances and settings, to compare between peers. It is the
    /// [checksum](Sim::checksum) of a new simulation of this world.
    pub fn checksum(&self) -> u64 {
        of_state(self.parts(), PageSums::default().of_units(self), (0, 0), (0, 0), (0, 0), &[])
    }

    fn parts(&self) -> Parts<'_> {
        (self.rules, self.tolerance, self.bounds, &self.allies)
    }
}

impl Sim {
    /// A 64-bit digest of the whole state and of all events so far, to compare between peers. It is the same on every
    /// machine, whatever the order of insertion. It detects desyncs, not cheating.
    pub fn checksum(&self) -> u64 {
        of_state(
            self.world.parts(),
            self.scratch.page_sums.of_units(&self.world),
            (self.tick, self.event_digest),
            add(self.waiting.digests(), self.running.iter().map(of_task_state)),
            of_marks(&self.memory.marks, self.memory.shields.blocks()),
            &self.gaits,
        )
    }
}

impl Snapshot {
    /// The [checksum](Sim::checksum) of the simulation that it was taken from.
    pub fn checksum(&self) -> u64 {
        let world = &self.world;
        of_state(
            (world.rules, world.tolerance, world.bounds, &world.allies),
            (world.units.len(), sum_of(&world.units, 0..world.units.len())),
            (self.tick, self.event_digest),
            add((0, 0), self.tasks.iter().map(of_task_state)),
            of_marks(&self.marks, self.shields.iter().copied()),
            &self.gaits,
        )
    }
}
