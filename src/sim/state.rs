//! The state of a simulation.

use alloc::vec::Vec;

use super::TaskState;
use super::memory::Memory;
#[cfg(feature = "replay")]
use super::memory::{Mark, Owner};
#[cfg(feature = "replay")]
use super::shields::all_marks;
use super::tick::Scratch;
use super::waiting::Waiting;
use crate::id::TaskId;
use crate::math::Fx;
use crate::movement::Gait;
use crate::shape::PlacedShape;
use crate::world::World;

/// A world that moves tick by tick, with the tasks that run in it.
///
/// ```
/// use hitlock::{Command, Event, Query, Shape, Sim, Task, TaskId, Unit, UnitId, World};
/// use hitlock::{fx, vec2};
///
/// let mut world = World::new();
/// world.insert(UnitId::new(1), Unit::circle(fx!(1))?.at(vec2!(6, 0)))?;
/// let mut sim = Sim::new(world);
///
/// let bolt = Task::new(Query::overlap(Shape::point())).with_velocity(vec2!(20, 0)).with_range(fx!(60));
/// let mut events = Vec::new();
/// sim.step(&[Command::start(TaskId::new(1), bolt)], &mut events);
/// assert!(matches!(events[..], [Event::Hit(hit)] if hit.time() < fx!(0.25)));
/// assert_eq!(events[0].to_string(), "task 1 hit unit 1");
/// assert_eq!((events[0].task_user(), events[0].unit_user()), (Some(0), Some(0)));
/// # Ok::<(), hitlock::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sim {
    pub(crate) world: World,
    pub(crate) tick: u64,
    /// Of all events so far, for the checksum.
    pub(crate) event_digest: u64,
    /// By id.
    pub(crate) gaits: Vec<Gait>,
    /// The tasks that have acted, by id.
    pub(super) running: Vec<TaskState>,
    pub(super) waiting: Waiting,
    pub(super) memory: Memory,
    pub(super) scratch: Scratch,
}

impl Sim {
    /// A simulation at tick 0.
    pub fn new(world: World) -> Self {
        Self { world, ..Self::default() }
    }

    /// The world, for queries. Only commands change it.
    pub const fn world(&self) -> &World {
        &self.world
    }

    /// The number of steps taken.
    pub const fn tick(&self) -> u64 {
        self.tick
    }

    /// The tasks that are running or waiting, by id. It allocates if any are waiting.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = &TaskState> + DoubleEndedIterator + Clone {
        let is_mixed = self.waiting.iter().next().is_some();
        let (plain, mixed) = self.running.split_at(if is_mixed { 0 } else { self.running.len() });
        let mut mixed: Vec<_> = mixed.iter().chain(self.waiting.iter()).collect();
        mixed.sort_by_key(|state| state.id);
        (0..plain.len() + mixed.len())
            .map(move |index| plain.get(index).unwrap_or_else(|| mixed[index]))
    }

    /// One task, if it is running or waiting.
    pub fn task(&self, id: TaskId) -> Option<&TaskState> {
        let index = self.running.binary_search_by_key(&id, TaskState::id);
        index.map_or_else(|_| self.waiting.get(id), |index| self.running.get(index))
    }

    /// A task's shape as it stands now, for drawing. `None` if it has ended or its caster is gone.
    pub fn task_shape(&self, id: TaskId) -> Option<PlacedShape> {
        let state = self.task(id)?;
        let (task, now) = (state.definition(), self.world.now());
        let ticks_done = self.tick.saturating_add(1).saturating_sub(state.first_tick);
        let pose =
            state.placement(now)?.stroke(now).pose_at(Fx::ZERO, task.spun(ticks_done, Fx::ZERO));
        Some(PlacedShape::new(&task.shape_at(ticks_done.saturating_sub(1)), pose))
    }

    /// All that the tasks remember, by owner and unit.
    #[cfg(feature = "replay")]
    pub(crate) fn marks(&self) -> alloc::borrow::Cow<'_, [Mark]> {
        all_marks(&self.memory.marks, self.memory.shields.blocks())
    }

    /// Replaces the tasks, which are by id, and their [marks](Self::marks). The tick must be set.
    #[cfg(feature = "replay")]
    pub(crate) fn set_tasks(&mut self, tasks: Vec<TaskState>, mut marks: Vec<Mark>) {
        self.load_tasks(&tasks);
        self.memory.shields.set_blocks(&[]);
        marks.retain(|mark| match mark.owner {
            Owner::Task(id) if self.task(id).is_some_and(|state| state.definition().shielding) => {
                self.memory.shields.mark(id, mark.unit, mark.tick);
                false
            }
            _ => true,
        });
        self.memory.marks = marks;
    }

    pub(super) fn load_tasks(&mut self, tasks: &[TaskState]) {
        let is_waiting = |state: &&TaskState| state.first_tick > self.tick;
        self.running.clear();
        self.running.extend(tasks.iter().filter(|state| !is_waiting(state)).cloned());
        self.waiting.clear();
        self.waiting.extend(tasks.iter().filter(is_waiting).cloned());
    }
}
