//! A scene as a regression test: it expects all that now happens in it.

use std::collections::BTreeMap;

use hitlock::scene::Scene;
use hitlock::{Event, Hits, Sim, TaskId, UnitId};

use super::Fault;

pub fn with_expectations(scene: &Scene) -> Result<Scene, Fault> {
    let (mut saved, mut hits) = (scene.clone(), Hits::new());
    for entry in scene.queries() {
        scene.world().query(entry.query(), &mut hits)?;
        saved.insert_query(entry.clone().with_expect(hits.ids()))?;
    }
    let mut strikes = strikes(scene);
    for (id, entry) in scene.tasks() {
        saved.insert_task(entry.clone().with_expect(strikes.remove(&id).unwrap_or_default()))?;
    }
    Ok(saved)
}

fn strikes(scene: &Scene) -> BTreeMap<TaskId, Vec<(u64, UnitId)>> {
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut strikes = BTreeMap::<_, Vec<_>>::new();
    for tick in 1..=scene.ticks() {
        sim.step(scene.commands(tick), &mut events);
        for event in &events {
            if let Event::Hit(strike) | Event::Enter(strike) = event {
                strikes.entry(strike.task()).or_default().push((tick, strike.unit()));
            }
        }
    }
    strikes
}
