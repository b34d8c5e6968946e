//! One tick, seen from one task or query: the engine's verdicts, and a still copy to edit or save.

use std::sync::Arc;

use hitlock::replay::Tick;
use hitlock::scene::{Scene, SceneQuery};
use hitlock::{
    Error, Event, Explanation, Fx, PlacedShape, Query, Reason, Sim, Targets, TaskId, TaskState,
    UnitChange, Verdict, World,
};

use super::Fault;

use super::source::Source;
use crate::names::query_label;

/// What to look at in a tick: the task if it acts, or else a recorded query or the first task.
#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    pub task: Option<TaskId>,
    pub query: usize,
}

pub struct Moment {
    /// The units as the subject met them, and a query that does what it did.
    pub still: Arc<Scene>,
    /// The names of the recorded queries.
    pub queries: Vec<String>,
    /// The tasks that act in this tick.
    pub tasks: Vec<TaskId>,
    /// The subject, if that is a task.
    pub task: Option<TaskId>,
    pub explanation: Option<Explanation>,
    /// The shapes of the other tasks.
    pub others: Vec<PlacedShape>,
    pub events: Vec<Event>,
}

/// A subject, and the world that it saw.
struct Sight {
    world: World,
    subject: Option<(SceneQuery, Explanation)>,
}

impl Moment {
    /// `before` is at the tick before, or for the first tick of a replay at that tick.
    pub fn new(source: &Source, before: &Sim, tick: u64, choice: Choice) -> Result<Self, Fault> {
        let preview = before.preview(source.commands(tick));
        let is_acting = |state: &&TaskState| before.tick() < tick && state.first_tick() <= tick;
        let acting: Vec<_> = preview.tasks().filter(is_acting).cloned().collect();
        let world = preview.into_world();
        let record = source.record(tick).filter(|record| !record.queries().is_empty());
        let state = acting.iter().find(|state| Some(state.id()) == choice.task);
        let state = state.or(acting.first().filter(|_| record.is_none()));
        let (task, mut after, mut events) = (state.map(TaskState::id), before.clone(), Vec::new());
        let sight = match record.filter(|_| task.is_none()) {
            Some(record) => of_query(record, choice.query, &mut after, &mut events),
            None if before.tick() == tick => None,
            None => {
                let explanation = source.step(&mut after, &mut events, task);
                let acted = state.zip(explanation);
                acted.map(|acted| of_task(source, acted, world, &after)).transpose()?
            }
        };
        let Sight { world, subject } =
            sight.unwrap_or_else(|| Sight { world: after.world().clone(), subject: None });
        let (mut still, (entry, explanation)) = (named(source, world), subject.unzip());
        entry.into_iter().try_for_each(|entry| still.insert_query(entry))?;
        let is_swept = state.is_some_and(|state| state.task().is_swept());
        let queries = record.iter().flat_map(|record| record.queries()).enumerate();
        Ok(Self {
            still: still.into(),
            queries: queries.map(|(place, query)| query_label(query, place)).collect(),
            tasks: acting.iter().map(TaskState::id).collect(),
            task,
            explanation,
            others: shapes(if is_swept { before } else { &after }, task, tick),
            events,
        })
    }
}

/// The first query stands in for one that this tick lacks.
fn of_query(record: &Tick, place: usize, sim: &mut Sim, events: &mut Vec<Event>) -> Option<Sight> {
    let place = if place < record.queries().len() { place } else { 0 };
    let (world, recorded) = (record.world_of_query(sim, events, place)?, &record.queries()[place]);
    let entry = SceneQuery::new(query_label(recorded, place), recorded.query().clone());
    let explanation = world.explain_all(recorded.query()).ok();
    Some(Sight { world, subject: Some(entry.with_expect(recorded.ids())).zip(explanation) })
}

/// `world` is as it was before the units moved.
fn of_task(
    source: &Source,
    (state, explanation): (&TaskState, Explanation),
    mut world: World,
    after: &Sim,
) -> Result<Sight, Error> {
    if !state.task().is_swept() {
        // Not the world after the step, in which those that it killed are already dead.
        for (id, unit) in after.world().units() {
            world.set_position(id, unit.position())?;
        }
    }
    let query = as_query(state, after.tick(), &explanation, &mut world)?;
    let entry = SceneQuery::new(source.names().task_label(state.id()), query);
    Ok(Sight { world, subject: Some((entry, explanation)) })
}

fn shapes(sim: &Sim, but: Option<TaskId>, tick: u64) -> Vec<PlacedShape> {
    let others = sim.tasks().filter(|state| Some(state.id()) != but && state.first_tick() <= tick);
    others.filter_map(|state| sim.task_shape(state.id())).collect()
}

fn named(source: &Source, world: World) -> Scene {
    let names: Vec<_> =
        world.units().filter_map(|(id, _)| Some((id, source.names().of_unit(id)?))).collect();
    let mut scene = Scene::new(world);
    names.into_iter().for_each(|(id, name)| scene.set_unit_name(id, name));
    for (number, name) in source.tag_names() {
        // A replay may give two tags one name. The second then goes by its number.
        let _ = scene.set_tag_name(number, name);
    }
    scene
}

/// A query with the task's shape, pose and motion in this tick, which hits whom the task hit.
fn as_query(
    state: &TaskState,
    tick: u64,
    explanation: &Explanation,
    world: &mut World,
) -> Result<Query, Error> {
    let (task, own, pose) = (state.task(), state.task().query(), explanation.pose());
    let shape = task.shape_at(tick - state.first_tick());
    let mut query = match (explanation.motion(), task.velocity()) {
        (None, _) => Query::overlap(shape),
        (Some(by), Some(full)) if full.rotate(pose.facing()) == by => Query::sweep(shape, full),
        (Some(by), full) => {
            // A projectile whose range runs out sees only that part of the others' motion.
            if let Some(part) = full.and_then(|full| by.length().checked_div(full.length())) {
                slow_down(world, part.min(Fx::ONE))?;
            }
            Query::sweep(shape, by.rotate(-pose.facing()))
        }
    };
    query = match task.velocity() {
        Some(_) => query.at(pose.position()).with_rotation(pose.facing()),
        None => {
            query.with_space(own.space()).with_offset(own.offset()).with_rotation(own.rotation())
        }
    };
    let mut filter = own.filter().clone();
    match own.caster() {
        Some(caster) if world.contains(caster) => query = query.cast_by(caster),
        Some(_) => filter = filter.with_targets(Targets::All),
        None => {}
    }
    let query = query
        .with_filter(filter)
        .with_target_radius(own.target_radius())
        .with_order(own.order())
        .with_moving_targets(explanation.motion().is_some());
    let query = sparing(query, explanation, world)?;
    Ok(own.limit().into_iter().fold(query, Query::with_limit))
}

fn slow_down(world: &mut World, part: Fx) -> Result<(), Error> {
    let units: Vec<_> = world.units().collect();
    units.into_iter().try_for_each(|(id, unit)| {
        world.update(id, &UnitChange::new().with_velocity(unit.velocity() * part))
    })
}

/// Excludes the units that only a task can spare, as for an interval or behind a wall.
fn sparing(query: Query, explanation: &Explanation, world: &World) -> Result<Query, Error> {
    let mut hits = hitlock::Hits::new();
    world.query(&query, &mut hits)?;
    let is_kept = |verdict: &Verdict| matches!(verdict.reason(), None | Some(Reason::Limit));
    let spared = hits.ids().filter(|&id| !explanation.verdict(id).is_some_and(is_kept));
    let excluded = spared.chain(query.filter().excluded_units().iter().copied());
    let filter = query.filter().clone().with_excluded_units(excluded);
    Ok(query.with_filter(filter))
}
