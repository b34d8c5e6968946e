//! One tick, seen from one task: the simulation's own verdicts, and a still copy to edit or save.

use std::sync::Arc;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{
    Error, Event, Explanation, Fx, PlacedShape, Query, Reason, Sim, Targets, TaskId, TaskState,
    UnitChange, Verdict, World,
};

use super::Fault;
use super::edit::name_tags;
use super::source::Source;

pub struct Moment {
    /// The units as the task met them, and a query that does what the task did.
    pub still: Arc<Scene>,
    /// The tasks that act in this tick.
    pub tasks: Vec<TaskId>,
    pub task: Option<TaskId>,
    pub explanation: Option<Explanation>,
    /// The shapes of the other tasks.
    pub others: Vec<PlacedShape>,
    pub events: Vec<Event>,
}

impl Moment {
    /// The state that a recording starts from.
    pub fn first(source: &Source, sim: &Sim) -> Result<Self, Fault> {
        Ok(Self {
            still: named(source, sim.world().clone())?.into(),
            tasks: Vec::new(),
            task: None,
            explanation: None,
            others: shapes(sim, None, sim.tick()),
            events: Vec::new(),
        })
    }

    /// The tick after `before`. If the task that is wanted does not act in it, the first that does.
    pub fn next(source: &Source, before: &Sim, wanted: Option<TaskId>) -> Result<Self, Fault> {
        let tick = before.tick() + 1;
        let (mut world, mut tasks) = before.preview(&source.commands(tick)?);
        tasks.retain(|state| state.first_tick() <= tick);
        let state = tasks.iter().find(|state| Some(state.id()) == wanted).or(tasks.first());
        let (task, mut after, mut events) = (state.map(TaskState::id), before.clone(), Vec::new());
        let explanation = source.step(&mut after, &mut events, task)?.explanation;
        let acted = state.zip(explanation.as_ref());
        let is_swept = acted.is_some_and(|(state, _)| state.task().is_swept());
        let query = match acted {
            Some((state, explanation)) => {
                if !is_swept {
                    // Not the world after the step, in which those it killed are already dead.
                    for (id, unit) in after.world().units() {
                        world.set_position(id, unit.position())?;
                    }
                }
                let query = as_query(state, tick, explanation, &mut world)?;
                Some(SceneQuery::new(source.names().task_label(state.id()), query))
            }
            None => {
                world = after.world().clone();
                None
            }
        };
        let mut still = named(source, world)?;
        query.into_iter().try_for_each(|query| still.insert_query(query))?;
        let others = shapes(if is_swept { before } else { &after }, task, tick);
        let tasks = tasks.iter().map(TaskState::id).collect();
        Ok(Self { still: still.into(), tasks, task, explanation, others, events })
    }
}

fn shapes(sim: &Sim, but: Option<TaskId>, tick: u64) -> Vec<PlacedShape> {
    let others = sim.tasks().filter(|state| Some(state.id()) != but && state.first_tick() <= tick);
    others.filter_map(|state| sim.task_shape(state.id())).collect()
}

fn named(source: &Source, world: World) -> Result<Scene, Fault> {
    let names: Vec<_> =
        world.units().filter_map(|(id, _)| Some((id, source.names().of_unit(id)?))).collect();
    let mut scene = Scene::new(world);
    names.into_iter().for_each(|(id, name)| scene.set_unit_name(id, name));
    name_tags(&mut scene, source.tag_names().into_iter())?;
    Ok(scene)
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
