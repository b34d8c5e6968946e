//! One tick, with all that went into it.

use std::sync::{Arc, OnceLock};

use super::prelude::*;
use super::script::Script;
use crate::replay::{Labels, Tick};
use crate::scene::SceneQuery;
use crate::{
    Command, Event, Pose, Preview, Query, Sim, Space, Task, TaskId, TaskState, Unit, UnitChange,
    UnitId, Vec2, World,
};

/// One tick, which can be looked at from any of its tasks. A game makes one for its debug view
/// just before it steps.
#[derive(Clone, Debug)]
pub struct Moment {
    tick: u64,
    pub(super) before: Sim,
    pub(super) script: Script,
    pub(super) labels: Arc<Labels>,
    pub(super) queries: Vec<SceneQuery>,
    /// Edits, for the queries that see no step.
    pub(super) changes: Vec<(UnitId, UnitChange)>,
    pub(super) is_edited: bool,
    pub(super) is_desynced: bool,
    /// The world after it as a replay stores it, if that is not the one computed here.
    pub(super) stored: Option<World>,
    pub(super) played: OnceLock<Played>,
}

#[derive(Clone, Debug)]
pub(super) struct Played {
    /// If it has a step.
    pub(super) preview: Option<Preview>,
    acting: Vec<TaskId>,
    pub(super) after: Sim,
    pub(super) events: Vec<Event>,
}

impl Moment {
    /// The step that a simulation is about to take, with every hit accepted. It copies the state.
    pub fn new(sim: &Sim, commands: &[Command]) -> Self {
        Self::of(sim.tick() + 1, sim.clone(), Script::Step(commands.into()))
    }

    pub(super) fn of(tick: u64, before: Sim, script: Script) -> Self {
        Self {
            tick,
            before,
            script,
            labels: Arc::default(),
            queries: Vec::new(),
            changes: Vec::new(),
            is_edited: false,
            is_desynced: false,
            stored: None,
            played: OnceLock::new(),
        }
    }

    /// Gives its units and tasks names.
    #[must_use]
    pub fn with_labels(self, labels: impl Into<Arc<Labels>>) -> Self {
        Self { labels: labels.into(), ..self }
    }

    /// Its number.
    pub const fn tick(&self) -> u64 {
        self.tick
    }

    /// The tasks whose turn it is, by id. One may end before it acts, as for a lost target.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = TaskId> + Clone {
        self.played().acting.iter().copied()
    }

    /// Its events, as this machine computes them.
    pub fn events(&self) -> &[Event] {
        &self.played().events
    }

    /// The simulation after it.
    pub fn after(&self) -> &Sim {
        &self.played().after
    }

    /// A unit as it begins the tick, once the commands are applied.
    pub fn unit(&self, id: UnitId) -> Option<Unit> {
        let own_velocity = self.after().world().unit(id)?.velocity();
        Some(self.start().unit(id)?.with_velocity(own_velocity))
    }

    /// A task whose turn it is. A projectile's query stands where it has flown to.
    pub fn task(&self, id: TaskId) -> Option<Task> {
        let state = self.state_of(id)?;
        let task = state.task().clone();
        Some(state.flight.into_iter().fold(task, |task, flight| standing_at(task, flight.pose)))
    }

    pub(super) fn played(&self) -> &Played {
        self.played.get_or_init(|| {
            let (mut after, mut events) = (self.before.clone(), Vec::new());
            self.script.play(&mut after, &mut events);
            let preview = self.has_step().then(|| self.before.preview(self.script.commands()));
            if preview.is_none() {
                self.apply_changes(&mut after.world);
            }
            let states = preview.iter().flat_map(Preview::tasks);
            let acting =
                states.filter(|own| own.first_tick() <= self.tick).map(TaskState::id).collect();
            Played { preview, acting, after, events }
        })
    }

    pub(super) fn apply_changes(&self, world: &mut World) {
        // A unit may have come only later in the tick.
        self.changes.iter().for_each(|(id, change)| _ = world.update(*id, change));
    }

    pub(super) fn state_of(&self, task: TaskId) -> Option<&TaskState> {
        self.played()
            .preview
            .as_ref()?
            .tasks()
            .find(|own| own.id() == task && own.first_tick() <= self.tick)
    }

    /// The world once the commands are applied. Each unit's velocity is its real motion.
    pub(super) fn start(&self) -> &World {
        self.played().preview.as_ref().map_or(self.after().world(), Preview::world)
    }
}

/// For the ticks of scenes and replays, which only the command has.
#[doc(hidden)]
impl Moment {
    /// Where a unit was put before it moved, by a command or to get it out of a wall.
    pub fn teleport_of(&self, id: UnitId) -> Option<Vec2> {
        let before = self.before.world().position(id)?;
        self.start().position(id).filter(|&start| start != before)
    }

    /// Whether the simulation steps in it: not in a first tick, nor in a replay of a world alone.
    pub fn has_step(&self) -> bool {
        self.script.has_step()
    }

    /// The first tick of a task whose turn it is.
    pub fn first_tick_of(&self, task: TaskId) -> Option<u64> {
        self.state_of(task).map(TaskState::first_tick)
    }

    /// The names that hold in it.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Its queries. A replay's expect the hits that were recorded.
    pub fn queries(&self) -> &[SceneQuery] {
        &self.queries
    }

    /// Its record, if it is of a replay.
    pub fn record(&self) -> Option<&Tick> {
        self.script.record()
    }

    /// Whether the recording machine had another state after it.
    pub const fn is_desynced(&self) -> bool {
        self.is_desynced
    }

    /// The world that the recording machine had after it. `None` if that is not known: after an
    /// edit, or in a desynced tick whose state the replay does not store.
    pub fn recorded_world(&self) -> Option<&World> {
        let own = || (!self.is_desynced && !self.is_edited).then(|| self.after().world());
        self.stored.as_ref().or_else(own)
    }
}

/// The task with this pose in the world, in place of its own.
pub(super) fn standing_at(task: Task, pose: Pose) -> Task {
    let (offset, rotation, space) = (pose.position(), pose.facing(), Some(Space::World));
    Task { query: Query { offset, rotation, space, aim: None, ..task.query }, ..task }
}
