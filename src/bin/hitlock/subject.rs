//! Finding the task or the query that an option names.

use std::collections::BTreeSet;

use hitlock::TaskId;
use hitlock::debug::tools::Timeline;
use hitlock::debug::{Look, Moment, Subject};
use hitlock::replay::Labels;
use hitlock::scene::Scene;

use crate::failure::Failure;
use crate::names::{self, Names};

/// The places of the queries with this name, which many can share; or else the Nth for `query-N`.
pub fn queries(moment: &Moment, name: &str) -> Result<Vec<usize>, Failure> {
    let (all, tick) = (moment.queries(), moment.tick());
    if all.is_empty() {
        return Err(no_queries(tick));
    }
    let mut named: Vec<_> = (0..all.len()).filter(|&place| all[place].name() == name).collect();
    if named.is_empty() {
        named.extend((0..all.len()).find(|&place| name == query_by_place(place)));
    }
    if named.is_empty() {
        let known: BTreeSet<_> = all.iter().map(|entry| entry.name()).collect();
        return Err(names::unknown("query", name, known.into_iter()));
    }
    Ok(named)
}

pub fn no_queries(tick: u64) -> Failure {
    Failure::unusable(format!(
        "tick {tick} has no queries: pick another with --tick, or a task with --task"
    ))
}

/// The one query with this name.
pub fn query(moment: &Moment, name: &str) -> Result<usize, Failure> {
    let named = queries(moment, name)?;
    if let [first, second, ..] = named[..] {
        let (first, second, tick) = (query_by_place(first), query_by_place(second), moment.tick());
        return Err(Failure::unusable(format!(
            "several queries are named \"{name}\" in tick {tick}: pick one by its place, as {first} or {second}"
        )));
    }
    Ok(named[0])
}

/// `query-3` for the third query of a tick.
fn query_by_place(place: usize) -> String {
    format!("query-{}", place + 1)
}

/// The task with this name or id, and what it did. It must act in this tick.
pub fn task(timeline: &Timeline, moment: &Moment, name: &str) -> Result<(TaskId, Look), Failure> {
    let id = task_id(moment, name)?;
    let look = moment.look(Some(Subject::Task(id)));
    if look.explanation().is_none() {
        let (tick, why) = (moment.tick(), timeline.why_idle(moment, id));
        return Err(Failure::unusable(format!(
            "task \"{name}\" does not act in tick {tick}: it {why}"
        )));
    }
    Ok((id, look))
}

/// The first task with this name or id, and its first tick.
pub fn find_task(timeline: &mut Timeline, name: &str) -> Result<(TaskId, u64), Failure> {
    let by_id = id_in(name);
    let is_sought = |id, labels: &Labels| labels.task(id) == Some(name) || by_id == Some(id);
    if let Some(found) = timeline.find_task(is_sought)? {
        return Ok(found);
    }
    task_id(&timeline.moment(timeline.first_tick())?, name)?;
    let hint = match timeline.scene().map(Scene::ticks) {
        Some(0) => ", as the scene has no `ticks`: say how many to play".into(),
        Some(ticks) => format!(" of the scene's {ticks}"),
        None => String::new(),
    };
    Err(Failure::unusable(format!("task \"{name}\" acts in no tick{hint}")))
}

/// `3` or `task-3`.
fn id_in(name: &str) -> Option<TaskId> {
    name.strip_prefix("task-").unwrap_or(name).parse().ok().map(TaskId::new)
}

/// Of the tasks that share a name, that whose turn it is, or else the latest.
fn task_id(moment: &Moment, name: &str) -> Result<TaskId, Failure> {
    let labels = moment.labels();
    let named: Vec<_> = moment.tasks().filter(|&id| labels.task(id) == Some(name)).collect();
    if let [first, second, ..] = named[..] {
        return Err(Failure::unusable(format!(
            "{} tasks are named \"{name}\" in this tick: give an id, such as {first} or {second}",
            named.len()
        )));
    }
    let idle = || labels.tasks().filter(|&(_, own)| own == name).map(|(id, _)| id).last();
    named.first().copied().or_else(idle).or_else(|| id_in(name)).ok_or_else(|| {
        let ids = moment.tasks().chain(labels.tasks().map(|(id, _)| id));
        let known: BTreeSet<String> = ids.map(|id| labels.task_label(id)).collect();
        names::unknown("task", name, known.iter().map(String::as_str))
    })
}
