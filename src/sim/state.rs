//! The simulation, and the order of one step.

use alloc::vec::Vec;

use super::memory::Memory;
use super::turn::Scratch;
use super::{Command, Decision, Event, Strike, TaskState};
use crate::id::TaskId;
use crate::shape::PlacedShape;
use crate::world::{Explanation, World};

/// A world that moves tick by tick, with the tasks that run in it.
///
/// ```
/// use hitlock::{Command, Event, Query, Shape, Sim, Task, TaskId, Unit, UnitId, World, fx, vec2};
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
    /// By id.
    pub(crate) tasks: Vec<TaskState>,
    pub(crate) memory: Memory,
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
        self.place_of(id).ok().map(|place| &self.tasks[place])
    }

    /// A task's shape as it stands now, for drawing. `None` if it has ended or its caster is gone.
    pub fn task_shape(&self, id: TaskId) -> Option<PlacedShape> {
        let state = self.task(id)?;
        let shape = state.task().shape_at(self.tick.saturating_sub(state.first_tick));
        Some(PlacedShape::new(&shape, state.stand(&self.world)?.0))
    }

    pub(super) fn place_of(&self, id: TaskId) -> Result<usize, usize> {
        self.tasks.binary_search_by_key(&id, TaskState::id)
    }

    /// Takes one step: applies the commands in order, moves the units, finds each task's contacts
    /// and delivers them by time, then task id, then the task's own order. `events` is cleared and
    /// filled with what happened.
    ///
    /// The events come in that order too. Last, task by task, come the exits from auras and the
    /// ends that no contact caused: so a projectile's end by range can follow a later hit.
    pub fn step(&mut self, commands: &[Command], events: &mut Vec<Event>) {
        self.step_with(commands, events, |_, _| Decision::Accept);
    }

    /// [`step`](Self::step), with a handler that sees each hit as it is about to land and decides
    /// on it. It sees the world with the units moved, and with the deaths so far.
    pub fn step_with(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        mut handler: impl FnMut(&Strike, &World) -> Decision,
    ) {
        self.advance(commands, events, &mut handler);
    }

    /// [`step_with`](Self::step_with), which also says why one task did or did not hit each unit.
    /// The step is the same. `None` if the task did not act in it.
    ///
    /// For a swept task, the verdicts place the units where they began the tick.
    pub fn step_explained(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&Strike, &World) -> Decision,
        task: TaskId,
    ) -> Option<Explanation> {
        self.scratch.watched = Some(task);
        self.step_with(commands, events, handler);
        self.scratch.watched = None;
        self.scratch.explanation.take()
    }

    pub(super) fn begin_tick(&mut self, commands: &[Command], events: &mut Vec<Event>) {
        self.tick += 1;
        self.apply(commands, events);
        self.plan_motion();
    }

    fn advance(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: &mut dyn FnMut(&Strike, &World) -> Decision,
    ) {
        events.clear();
        self.begin_tick(commands, events);
        // Finding contacts changes nothing, so sweeps can run before the units have moved.
        self.begin_turns(events);
        self.find_contacts(true);
        self.move_units();
        self.find_contacts(false);
        self.deliver(events, handler);
        self.finish_turns(events);
    }
}
