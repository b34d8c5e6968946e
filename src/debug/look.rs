//! One tick, seen from one task or query.

use std::sync::Arc;

use super::Moment;
use super::detours::{Detour, MOST_DRAWN};
use super::prelude::*;
use super::task_path::TaskPath;
use crate::accessors::getters;
use crate::replay::{Labels, RecordedQuery};
use crate::{
    Error, Event, Explanation, PlacedShape, Query, Sim, TaskId, UnitId, Verdict, WalkOrder, World,
};

/// What to look at in a [`Moment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The query at this place in a tick of a scene or a replay.
    #[doc(hidden)]
    Query(usize),
    /// A task.
    Task(TaskId),
}

getters! {
    /// The units as a query or a task met them, and its verdict on each.
    #[derive(Clone, Debug)]
    pub struct Look {
        /// The units as the subject met them. For a task, each velocity is the real motion in the tick.
        world: World as &World,
        /// Whether the units have moved. A swept task meets them from where they begin the tick.
        is_at_end: bool,
    }
    private {
        pub(super) labels: Arc<Labels>,
        /// The query, or for a task one with its shape in this tick.
        pub(super) seen: Option<(Query, Explanation)>,
        /// The shapes of the tasks that are not the subject.
        pub(super) others: Vec<PlacedShape>,
        pub(super) path: TaskPath,
        pub(super) detours: Vec<Detour>,
        pub(super) orders: Vec<(UnitId, WalkOrder)>,
        /// Those of moves, and the subject's own.
        pub(super) events: Vec<Event>,
    }
}

impl Look {
    /// A query of a world, for a game that has no [`Sim`]. It copies the world.
    ///
    /// # Errors
    /// As for [`World::query`].
    pub fn of_query(world: &World, query: &Query) -> Result<Self, Error> {
        let mut look = Self::of_world(world.clone(), Arc::default(), false);
        look.ask(query).map(|()| look)
    }

    fn ask(&mut self, query: &Query) -> Result<(), Error> {
        let explanation = self.world.explain_all(query)?;
        self.path = TaskPath::of_query(&self.world, query, &explanation);
        self.seen = Some((query.clone(), explanation));
        Ok(())
    }

    fn of_world(world: World, labels: Arc<Labels>, is_at_end: bool) -> Self {
        let (others, detours, events) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            world,
            labels,
            seen: None,
            others,
            path: TaskPath::default(),
            detours,
            orders: Vec::new(),
            events,
            is_at_end,
        }
    }

    /// The verdicts. `None` without a subject, or if that is refused or does not act.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.seen.as_ref().map(|(_, explanation)| explanation)
    }

    /// The verdict on one unit.
    pub fn verdict(&self, unit: UnitId) -> Option<&Verdict> {
        self.explanation()?.verdict(unit)
    }

    /// Whether that verdict is the burst's, with which the unit got further than with the shot.
    pub fn is_by_burst(&self, unit: UnitId) -> bool {
        self.path.burst.as_ref().is_some_and(|burst| burst.verdict(unit) == self.verdict(unit))
    }

    /// The verdicts of the task's burst, if it has one in this tick.
    pub const fn burst(&self) -> Option<&Explanation> {
        self.path.burst.as_ref()
    }
}

impl Moment {
    /// What a subject did. Without one, the world after the tick.
    pub fn look(&self, subject: Option<Subject>) -> Look {
        let (look, task) = match subject {
            Some(Subject::Query(place)) => (self.look_of_query(place), None),
            Some(Subject::Task(id)) => (self.look_of_task(id), Some(id)),
            None => (None, None),
        };
        let mut look = look.unwrap_or_else(|| self.look_at_end());
        look.others = self.shapes(if look.is_at_end { self.after() } else { &self.before }, task);
        if look.is_at_end || task.is_some() {
            let is_shown = |event: &&Event| {
                matches!(event, Event::Bump(_) | Event::Crushed { .. })
                    || task.is_some() && event.task() == task
            };
            look.events = self.events().iter().filter(is_shown).cloned().collect();
            look.detours = self.detours();
            look.orders = self.after().walk_orders().take(MOST_DRAWN).collect();
        }
        look
    }

    fn look_at_end(&self) -> Look {
        Look::of_world(
            self.after().world().clone(),
            Arc::clone(&self.labels),
            self.script.has_step(),
        )
    }

    fn look_of_query(&self, place: usize) -> Option<Look> {
        let query = self.queries.get(place)?.query();
        let is_early = |own: &RecordedQuery| !self.has_step() || !own.follows_step();
        let mut look =
            match self.record().filter(|it| it.queries().get(place).is_some_and(is_early)) {
                Some(record) => {
                    let mut world =
                        record.world_of_query(&mut self.before.clone(), &mut Vec::new(), place)?;
                    self.apply_changes(&mut world);
                    Look::of_world(world, Arc::clone(&self.labels), false)
                }
                None => self.look_at_end(),
            };
        // One that is refused has no verdicts.
        _ = look.ask(query);
        Some(look)
    }

    fn look_of_task(&self, id: TaskId) -> Option<Look> {
        let (state, task) = (self.state_of(id)?, self.task(id)?);
        let trace = self.script.explain(&mut self.before.clone(), id)?;
        let (path, explanation) = (self.path_of(state, &trace), trace.explanation);
        let mut world = self.start().clone();
        if !state.is_swept() {
            // Not the world after the step, in which those that it killed are already dead.
            for (id, unit) in self.after().world().units() {
                world.set_position(id, unit.position()).ok()?;
            }
        }
        let shape = task.shape_at(self.tick() - state.first_tick());
        let bare = match explanation.motion() {
            Some(by) => Query::sweep(shape, by.rotate(-explanation.pose().facing())),
            None => Query::overlap(shape),
        };
        let query =
            Query { kind: bare.kind, moving_targets: state.is_swept(), ..task.query.clone() };
        let look = Look::of_world(world, Arc::clone(&self.labels), !state.is_swept());
        Some(Look { seen: Some((query, explanation)), path, ..look })
    }

    fn shapes(&self, sim: &Sim, but: Option<TaskId>) -> Vec<PlacedShape> {
        let others =
            sim.tasks().filter(|own| Some(own.id()) != but && own.first_tick() <= self.tick());
        others.filter_map(|state| sim.task_shape(state.id())).collect()
    }
}
