//! Filling in each `expect` of a scene.

use std::collections::{BTreeMap, BTreeSet};

use super::Error;
use crate::debug::prelude::*;
use crate::scene::Scene;
use crate::{Command, Event, Fx, Hits, Sim, Stops, Tags, TaskId, Unit, UnitId, Vec2};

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
    let (mut hits, mut ordered) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for tick in 1..=scene.ticks() {
        sim.step(scene.commands(tick), &mut events);
        ordered.extend(scene.commands(tick).iter().filter_map(Command::unit_id));
        hits_in(&events).for_each(|(task, unit)| hits.entry(task).or_default().push((tick, unit)));
    }
    for (id, entry) in scene.tasks() {
        saved.insert_task(entry.clone().with_expect(hits.remove(&id).unwrap_or_default()))?;
    }
    let has_walls = scene.world().settings().bounds().is_some()
        || [scene.world(), sim.world()]
            .iter()
            .flat_map(|world| world.units())
            .any(|(_, unit)| unit.wall().intersects(Stops::UNITS));
    let can_be_hindered = |(id, unit): &(UnitId, Unit)| {
        let moves = unit.velocity() != Vec2::ZERO
            || ordered.contains(id)
            || sim.world().position(*id) != Some(unit.position());
        unit.blocked_by() != Tags::NONE || unit.mass() > Fx::ZERO || has_walls && moves
    };
    let hindered = scene.world().units().filter(can_be_hindered).map(|(id, _)| id);
    for id in hindered.chain(scene.unit_expects().map(|(id, _)| id)) {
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
