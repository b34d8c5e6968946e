//! One task for many starts, and the little in which they differ.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;

use once_cell::race::OnceBox;

use super::Task;
use crate::error::{Error, check_vector};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::prefetch::prefetch_next;
use crate::sim::checksum;
use crate::world::{Rules, Space, Stance};

/// A [`Task`] that is stored once, for all the times that a game [starts](crate::Command::start_shared)
/// it. A clone allocates nothing, and takes its own caster, target and group, and one of a position,
/// an aim and a velocity. A second of those three copies the task, and so does a velocity for a task
/// that has none: give a shot its usual one before you share it.
///
/// Each call means what it does on a `Task` or its query, so events, checksums and files are the same either way.
///
/// ```
/// use hitlock::{Command, Query, Shape, SharedTask, Task, TaskId, UnitId, fx, vec2};
///
/// let arrow = Task::new(Query::overlap(Shape::point()))
///     .with_velocity(vec2!(2, 0))
///     .with_range(fx!(12))
///     .with_max_hits(1);
/// let shared = SharedTask::new(arrow.clone());
///
/// let (id, archer, mark) = (TaskId::new(1), UnitId::new(7), vec2!(9, 4));
/// assert_eq!(
///     Command::start_shared(id, shared.clone().cast_by(archer).aimed_at(mark)),
///     Command::start(id, arrow.cast_by(archer).aimed_at(mark)),
/// );
/// ```
pub struct SharedTask {
    definition: Arc<Definition>,
    own: Overrides,
    /// Both together, once someone has asked for that.
    whole: OnceBox<Task>,
}

struct Definition {
    task: Task,
    /// The task's own under the newest rules, if it lasts long enough to need one.
    digest: Option<u64>,
    /// A bit for each [`Overrides::named`] with which it is known to pass its check under the newest rules.
    valid_with: u8,
}

/// What one start has in place of its definition's values.
#[derive(Clone, Copy, PartialEq)]
struct Overrides {
    /// The caster, the unit to home on and the group, each with a bit in `named` if there is one.
    names: [u64; 3],
    named: u8,
    vector: Vec2,
    role: Role,
    /// Whether anything has been put in place of a value of the definition.
    is_changed: bool,
}

const CASTER: usize = 0;
const HOMING: usize = 1;
const GROUP: usize = 2;

/// What a start's vector is.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unused,
    Position,
    Aim,
    Velocity,
}

impl Overrides {
    #[inline]
    fn of(task: &Task) -> Self {
        let names = [task.query.caster.map(UnitId::get), task.homing.map(UnitId::get), task.group];
        Self {
            names: names.map(Option::unwrap_or_default),
            named: (0..3).map(|which| u8::from(names[which].is_some()) << which).sum(),
            vector: Vec2::ZERO,
            role: Role::Unused,
            is_changed: false,
        }
    }

    #[inline]
    fn name(&self, which: usize) -> Option<u64> {
        (self.named >> which & 1 == 1).then_some(self.names[which])
    }

    #[inline]
    fn vector_as(&self, role: Role) -> Option<Vec2> {
        (self.role == role).then_some(self.vector)
    }

    fn put_into(&self, mut task: Task) -> Task {
        (task.query.caster, task.homing, task.group) = (
            self.name(CASTER).map(UnitId::new),
            self.name(HOMING).map(UnitId::new),
            self.name(GROUP),
        );
        match self.role {
            Role::Unused => task,
            Role::Position => Task { query: task.query.at(self.vector), ..task },
            Role::Aim => task.aimed_at(self.vector),
            Role::Velocity => task.with_velocity(self.vector),
        }
    }
}

impl SharedTask {
    /// Shares a task. That need not name a caster, a target or a group yet. What is wrong with it
    /// is [refused](crate::Event::Refused) at each start, as for any task.
    pub fn new(task: Task) -> Self {
        let own = Overrides::of(&task);
        let is_valid =
            |&named: &u8| Overrides { named, ..own }.put_into(task.clone()).check().is_ok();
        let valid_with = (0..8).filter(is_valid).map(|named| 1 << named).sum();
        Self::define(task, own, valid_with)
    }

    /// For a task that is started as it is.
    #[inline]
    pub(crate) fn single(task: Task) -> Self {
        let own = Overrides::of(&task);
        let valid_with = u8::from(task.check().is_ok()) << own.named;
        Self::define(task, own, valid_with)
    }

    #[inline]
    fn define(mut task: Task, own: Overrides, valid_with: u8) -> Self {
        task.tell_burst_its_resets();
        let rules = Rules::LATEST;
        let digest = task.outlasts_its_start(rules).then(|| checksum::of_task(&task, rules));
        let definition = Arc::new(Definition { task, digest, valid_with });
        prefetch_next(&*definition);
        Self { definition, own, whole: OnceBox::new() }
    }

    /// See [`Task::cast_by`].
    #[must_use]
    #[inline]
    pub fn cast_by(self, caster: UnitId) -> Self {
        self.with_name(CASTER, caster.get())
    }

    /// See [`Task::with_homing`].
    #[must_use]
    #[inline]
    pub fn with_homing(self, target: UnitId) -> Self {
        self.with_name(HOMING, target.get())
    }

    /// See [`Task::with_group`].
    #[must_use]
    #[inline]
    pub fn with_group(self, group: u64) -> Self {
        self.with_name(GROUP, group)
    }

    /// See [`Query::at`](crate::Query::at).
    #[must_use]
    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        self.with_vector(Role::Position, position)
    }

    /// See [`Task::aimed_at`].
    #[must_use]
    #[inline]
    pub fn aimed_at(self, point: Vec2) -> Self {
        self.with_vector(Role::Aim, point)
    }

    /// See [`Task::with_velocity`].
    #[must_use]
    #[inline]
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        self.with_vector(Role::Velocity, velocity)
    }

    #[inline]
    fn with_name(self, which: usize, name: u64) -> Self {
        let mut own = Overrides { named: self.own.named | 1 << which, ..self.own };
        own.names[which] = name;
        self.with_own(own)
    }

    #[inline]
    fn with_vector(self, role: Role, vector: Vec2) -> Self {
        let own = Overrides { role, vector, ..self.own };
        // The definition alone says whether it flies.
        let becomes_projectile = role == Role::Velocity && self.definition().velocity.is_none();
        if becomes_projectile || self.own.role != Role::Unused && self.own.role != role {
            return self.copy_with(own);
        }
        self.with_own(own)
    }

    #[cold]
    fn copy_with(&self, own: Overrides) -> Self {
        Self::single(own.put_into(self.to_task().into_owned()))
    }

    #[inline]
    fn with_own(self, own: Overrides) -> Self {
        let own = Overrides { is_changed: true, ..own };
        Self { definition: self.definition, own, whole: OnceBox::new() }
    }

    /// The whole task. For a clone with values of its own, the first call allocates.
    pub fn task(&self) -> &Task {
        match self.own.is_changed {
            true => self.whole.get_or_init(|| Box::new(self.to_task().into_owned())),
            false => self.definition(),
        }
    }

    /// The same, without keeping it.
    pub(crate) fn to_task(&self) -> Cow<'_, Task> {
        match self.own.is_changed {
            true => Cow::Owned(self.own.put_into(self.definition().clone())),
            false => Cow::Borrowed(self.definition()),
        }
    }

    /// What all its starts have in common. Of its caster, homing, group, space, offset and aim, and of
    /// the value of its velocity, ask the calls below.
    #[inline]
    pub(crate) fn definition(&self) -> &Task {
        &self.definition.task
    }

    #[inline]
    pub(crate) fn caster(&self) -> Option<UnitId> {
        self.own.name(CASTER).map(UnitId::new)
    }

    #[inline]
    pub(crate) fn homing(&self) -> Option<UnitId> {
        self.own.name(HOMING).map(UnitId::new)
    }

    #[inline]
    pub(crate) fn group(&self) -> Option<u64> {
        self.own.name(GROUP)
    }

    /// Zero if it is no projectile.
    #[inline]
    pub(crate) fn velocity(&self) -> Vec2 {
        self.own.vector_as(Role::Velocity).or(self.definition().velocity).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn stance(&self) -> Stance {
        let query = &self.definition().query;
        let (space, offset) = match self.own.vector_as(Role::Position) {
            Some(position) => (Space::World, query.offset_at(position)),
            None => (Space::of(query.space, self.caster()), query.offset),
        };
        let aim = self.own.vector_as(Role::Aim).or(query.aim);
        Stance { space, offset, aim, rotation: query.rotation }
    }

    #[inline]
    pub(crate) fn check_under(&self, rules: Rules) -> Result<(), Error> {
        let Overrides { named, vector, role, .. } = self.own;
        let has_plain_vector = match role {
            Role::Unused => true,
            Role::Position => check_vector("offset", self.stance().offset).is_ok(),
            Role::Aim => check_vector("aim", vector).is_ok(),
            Role::Velocity => {
                let is_bounded = self.definition().max_speed.is_some();
                check_vector("velocity", vector).is_ok() && vector != Vec2::ZERO && !is_bounded
            }
        };
        let is_known = self.definition.valid_with >> named & 1 == 1 && rules == Rules::LATEST;
        if is_known && has_plain_vector { Ok(()) } else { self.to_task().check_under(rules) }
    }

    #[inline(never)]
    pub(in crate::sim) fn digest(&self, rules: Rules) -> u64 {
        let known =
            self.definition.digest.filter(|_| !self.own.is_changed && rules == Rules::LATEST);
        known.unwrap_or_else(|| checksum::of_task(&self.to_task(), rules))
    }
}

impl Clone for SharedTask {
    #[inline]
    fn clone(&self) -> Self {
        Self { definition: self.definition.clone(), own: self.own, whole: OnceBox::new() }
    }
}

impl PartialEq for SharedTask {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.definition, &other.definition) && self.own == other.own
            || self.to_task() == other.to_task()
    }
}

impl Eq for SharedTask {}

impl fmt::Debug for SharedTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_task().fmt(f)
    }
}
