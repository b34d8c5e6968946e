//! The page's edits, as keys of a scene file, and what they make of a scene or of one tick.

use std::collections::BTreeMap;

use hitlock::debug::Moment;
use hitlock::scene::Scene;
use hitlock::{Error, Faction, Settings, TaskId, UnitChange, UnitId, World};
use serde::Deserialize;

use super::Fault;
use super::tables::{Patch, Tables};

/// In place of `position`, where a unit should end the tick if nothing is in its way.
pub const END_POSITION: &str = "end_position";

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Edits {
    units: BTreeMap<u64, Patch>,
    /// By place. A place after the last adds a query.
    queries: BTreeMap<usize, Patch>,
    tasks: BTreeMap<u64, Patch>,
    top: Patch,
}

impl Edits {
    pub fn applied_to(&self, scene: &Scene) -> Result<Scene, Fault> {
        let mut tables = Tables::new(scene.world().settings(), (0..).zip(scene.tag_names()));
        let mut world = with_settings(scene.world(), tables.edit_settings(&self.top)?)?;
        for (&id, keys) in &self.units {
            let id = UnitId::new(id);
            let old = world.remove(id).map_err(|_| format!("there is no unit {id}"))?;
            world.insert(id, tables.edit_unit(id, old, keys)?)?;
        }
        let queries = self
            .queries
            .iter()
            .map(|(&place, keys)| tables.edit_query(scene.queries().get(place), keys));
        let (queries, mut edited) = (queries.collect::<Result<Vec<_>, _>>()?, scene.clone());
        (0..).zip(tables.tag_names()).try_for_each(|(bit, name)| edited.set_tag_name(bit, name))?;
        edited.set_world(world)?;
        queries.into_iter().try_for_each(|query| edited.insert_query(query))?;
        Ok(edited)
    }

    /// An edit of what this tick does not have is left out: an edit of the scene may have ended it.
    pub fn played_on(&self, moment: &Moment, tables: &mut Tables) -> Result<Moment, Fault> {
        let mut edited = moment.clone();
        if !self.top.is_empty() {
            edited.edit_tolerance(tables.edit_settings(&self.top)?.tolerance())?;
        }
        for (&id, keys) in &self.tasks {
            let Some(task) = moment.task(TaskId::new(id)) else { continue };
            edited.edit_task(TaskId::new(id), tables.edit_task(task, keys)?)?;
        }
        for (&place, keys) in &self.queries {
            edited.edit_query(place, tables.edit_query(moment.queries().get(place), keys)?)?;
        }
        let changes = self
            .units
            .iter()
            .filter_map(|(&id, keys)| change(moment, UnitId::new(id), keys, tables).transpose());
        edited.edit_units(&changes.collect::<Result<Vec<_>, _>>()?)?;
        let names = (0..).zip(tables.tag_names());
        Ok(edited.with_labels(
            names.fold(moment.labels().clone(), |all, (bit, name)| all.with_tag(bit, name)),
        ))
    }
}

fn change(
    moment: &Moment,
    id: UnitId,
    keys: &Patch,
    tables: &mut Tables,
) -> Result<Option<(UnitId, UnitChange)>, Fault> {
    let (Some(old), mut keys) = (moment.unit(id), keys.clone()) else { return Ok(None) };
    let end = keys.remove(END_POSITION);
    let is_end = end.is_some();
    keys.extend(end.map(|end| ("position".into(), end)));
    let new = tables.edit_unit(id, old.clone(), &keys)?;
    let change = UnitChange::between(&old, &new);
    if !keys.contains_key("position") {
        return Ok(Some((id, change)));
    }
    let motion = moment.course(id).filter(|_| is_end).map(|course| {
        // A wish that is not the velocity is an order, which the velocity does not change.
        if course.wish() == old.velocity() { new.velocity() } else { course.wish() }
    });
    Ok(Some((id, change.at(new.position() - motion.unwrap_or_default()))))
}

/// A copy of a world. Its settings are fixed for life, so other settings take a new one.
fn with_settings(world: &World, settings: Settings) -> Result<World, Error> {
    if settings == world.settings() {
        return Ok(world.clone());
    }
    let mut copy = World::with_settings(settings)?;
    for (a, b) in
        (0..Faction::COUNT).flat_map(|a| (0..a).map(move |b| (Faction::new(a), Faction::new(b))))
    {
        copy.set_allied(a, b, world.are_allied(a, b))?;
    }
    world.units().try_for_each(|(id, unit)| copy.insert(id, unit))?;
    Ok(copy)
}
