//! Filling in each `expect` of a scene.

use std::collections::BTreeMap;

use super::Error;
use crate::debug::prelude::*;
use crate::scene::Scene;
use crate::{Event, Fx, Hits, Sim, Tags, TaskId, UnitId};

/// A scene as a regression test: it expects all that now happens in it. That includes the last
/// position of each unit that a wall or a crowd can stop.
///
/// # Errors
/// If a query is refused.
pub fn with_expectations(scene: &Scene) -> Result<Scene, Error> {
    let (mut saved, mut hits) = (scene.clone(), Hits::new());
    for entry in scene.queries() {
        scene.world().query(entry.query(), &mut hits)?;
        saved.insert_query(entry.clone().with_expect(hits.ids()))?;
    }
    if scene.ticks() == 0 {
        return Ok(saved);
    }
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut hits = BTreeMap::<_, Vec<_>>::new();
    for tick in 1..=scene.ticks() {
        sim.step(scene.commands(tick), &mut events);
        hits_in(&events).for_each(|(task, unit)| hits.entry(task).or_default().push((tick, unit)));
    }
    for (id, entry) in scene.tasks() {
        saved.insert_task(entry.clone().with_expect(hits.remove(&id).unwrap_or_default()))?;
    }
    let movers = scene
        .world()
        .units()
        .filter(|(_, unit)| unit.blocked_by() != Tags::NONE || unit.mass() > Fx::ZERO);
    for id in movers.map(|(id, _)| id).chain(scene.unit_expects().map(|(id, _)| id)) {
        saved.set_unit_expect(id, sim.world().position(id))?;
    }
    Ok(saved)
}

/// What a task's `expect` counts: hits, a burst's too, and an aura's enters.
pub fn hits_in(events: &[Event]) -> impl Iterator<Item = (TaskId, UnitId)> {
    events.iter().filter_map(|event| match event {
        Event::Hit(strike) | Event::Enter(strike) => Some((strike.task(), strike.unit())),
        _ => None,
    })
}
