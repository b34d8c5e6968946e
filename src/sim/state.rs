//! The simulation, and the ways to step it.

use alloc::vec::Vec;

use super::memory::Memory;
use super::tick::Scratch;
use super::{Command, Context, Decision, Event, Strike, TaskState};
use crate::error::Error;
use crate::id::TaskId;
use crate::math::Fx;
use crate::shape::PlacedShape;
use crate::world::{Explanation, World};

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

    /// Takes one step: applies the commands in order, moves the units, finds each task's contacts
    /// and delivers them by time, then task id, then the task's own order. `events` is cleared and
    /// filled with what happened.
    ///
    /// The events come in that order too, with the bumps of knockbacks after the commands'. Last, task by task, come the exits from auras and the
    /// ends that no contact caused: so a projectile's end by range can follow a later hit.
    pub fn step(&mut self, commands: &[Command], events: &mut Vec<Event>) {
        self.next_tick(events, None, None).run(commands);
    }

    /// [`step`](Self::step), with a handler that sees each hit as it is about to land and decides
    /// on it. It sees the world with the units moved, and with the deaths so far.
    pub fn step_with(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&Strike, &World) -> Decision,
    ) {
        self.play(commands, events, &mut of_hits(handler), None);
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
        let account = self.play(commands, events, &mut of_hits(handler), Some(task));
        account.map(|account| account.explanation)
    }

    /// [`step`](Self::step), with a handler that gets a [`Context`] for each hit, and for each
    /// blocker that a projectile reaches. Through it the game can query the world as it is at that
    /// time, kill any unit, end any task, and let a unit dodge.
    ///
    /// # Errors
    /// Under rules 1, which have no such handler. No step is then taken.
    pub fn step_with_context(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        mut handler: impl FnMut(&mut Context<'_>) -> Decision,
    ) -> Result<(), Error> {
        self.world.rules.allow("handler")?;
        self.play(commands, events, &mut handler, None);
        Ok(())
    }

    /// [`step_explained`](Self::step_explained), with the handler of
    /// [`step_with_context`](Self::step_with_context).
    ///
    /// # Errors
    /// As for that.
    pub fn step_explained_with_context(
        &mut self,
        commands: &[Command],
        events: &mut Vec<Event>,
        mut handler: impl FnMut(&mut Context<'_>) -> Decision,
        task: TaskId,
    ) -> Result<Option<Explanation>, Error> {
        self.world.rules.allow("handler")?;
        Ok(self.play(commands, events, &mut handler, Some(task)).map(|account| account.explanation))
    }
}

/// A handler of hits alone, as one that gets a context.
pub(crate) fn of_hits(
    mut handler: impl FnMut(&Strike, &World) -> Decision,
) -> impl FnMut(&mut Context<'_>) -> Decision {
    move |context| match context.is_blocker() {
        true => Decision::Accept,
        false => handler(context.strike(), context.world()),
    }
}
