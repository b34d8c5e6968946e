//! The state of a simulation.

use alloc::vec::Vec;

use super::TaskState;
#[cfg(feature = "replay")]
use super::memory::Mark;
use super::memory::Memory;
use super::tick::Scratch;
use crate::id::TaskId;
use crate::math::Fx;
use crate::shape::PlacedShape;
use crate::world::World;

/// A world that moves tick by tick, with the tasks that run in it.
///
/// ```
/// use hitlock::{Command, Event, Query, Rules, Shape, Sim, Task, TaskId, Unit, UnitId, World};
/// use hitlock::{fx, vec2};
///
/// let mut world = World::with_rules(Rules::V2);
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
    /// By id.
    pub(crate) tasks: Vec<TaskState>,
    pub(crate) memory: Memory,
    /// How often it has been restored, which tells a recorder that it has left its track.
    pub(crate) restores: u64,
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

    /// The tasks that are running or waiting, by id.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = &TaskState> + DoubleEndedIterator + Clone {
        self.tasks.iter()
    }

    /// One task, if it is running or waiting.
    pub fn task(&self, id: TaskId) -> Option<&TaskState> {
        self.tasks.binary_search_by_key(&id, TaskState::id).ok().map(|index| &self.tasks[index])
    }

    /// A task's shape as it stands now, for drawing. `None` if it has ended or its caster is gone.
    pub fn task_shape(&self, id: TaskId) -> Option<PlacedShape> {
        let state = self.task(id)?;
        let (task, now) = (state.task(), self.world.now());
        let ticks_done = self.tick.saturating_add(1).saturating_sub(state.first_tick);
        let pose = state.stand(now)?.stroke(now).pose_at(Fx::ZERO, task.spun(ticks_done, Fx::ZERO));
        Some(PlacedShape::new(&task.shape_at(ticks_done.saturating_sub(1)), pose))
    }

    /// All that the tasks remember, by owner and unit.
    #[cfg(feature = "replay")]
    pub(crate) fn marks(&self) -> alloc::borrow::Cow<'_, [Mark]> {
        (&self.memory.marks).into()
    }

    /// Replaces the tasks, which are by id, and their [marks](Self::marks). The tick must be set.
    #[cfg(feature = "replay")]
    #[allow(dead_code)]
    pub(crate) fn set_tasks(&mut self, tasks: Vec<TaskState>, marks: Vec<Mark>) {
        (self.tasks, self.memory.marks) = (tasks, marks);
    }
}
