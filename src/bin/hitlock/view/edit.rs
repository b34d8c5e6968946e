//! The page's edits, as keys of a scene file, and what they make of a scene or of one tick.

use std::collections::BTreeMap;

use hitlock::debug::Moment;
use hitlock::debug::tools::{allies_of, world_of};
use hitlock::scene::{Scene, SceneTask};
use hitlock::{TaskId, UnitChange, UnitId, Vec2};
use serde::Deserialize;

use super::Error;
use super::scene_keys::{Patch, SceneKeys};

/// In place of `position`, where a unit should end the tick if it moves as it did.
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
    pub fn applied_to(&self, scene: &Scene) -> Result<Scene, Error> {
        let mut scene_keys = SceneKeys::new(scene.world().settings(), (0..).zip(scene.tag_names()));
        let (settings, mut world) = (scene_keys.edit_settings(&self.top)?, scene.world().clone());
        // A world's settings are fixed for life.
        if settings != world.settings() {
            world = world_of(settings, world.units(), &allies_of(&world))?;
        }
        for (&id, keys) in &self.units {
            let id = UnitId::new(id);
            let old = world.remove(id).map_err(|_| format!("there is no unit {id}"))?;
            world.insert(id, scene_keys.edit_unit(id, old, keys)?)?;
        }
        let queries = self
            .queries
            .iter()
            .map(|(&place, keys)| scene_keys.edit_query(scene.queries().get(place), keys));
        let (queries, mut edited) = (queries.collect::<Result<Vec<_>, _>>()?, scene.clone());
        for (&id, keys) in &self.tasks {
            let old =
                scene.task(TaskId::new(id)).ok_or_else(|| format!("there is no task {id}"))?;
            let (task, start) = scene_keys.edit_task(old.task().clone(), old.start_tick(), keys)?;
            edited.insert_task(SceneTask::new(old.name(), task, start))?;
        }
        (0..)
            .zip(scene_keys.tag_names())
            .try_for_each(|(bit, name)| edited.set_tag_name(bit, name))?;
        edited.set_world(world)?;
        queries.into_iter().try_for_each(|query| edited.insert_query(query))?;
        Ok(edited)
    }

    /// The keys that it gives to units, queries and tasks.
    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.units.values().chain(self.queries.values()).chain(self.tasks.values())
    }

    /// An edit of what this tick does not have is left out: an edit of the scene may have ended it.
    pub fn played_on(&self, moment: &Moment, scene_keys: &mut SceneKeys) -> Result<Moment, Error> {
        let mut edited = moment.clone();
        if !self.top.is_empty() {
            edited.edit_tolerance(scene_keys.edit_settings(&self.top)?.tolerance())?;
        }
        for (&id, keys) in &self.tasks {
            let Some(task) = moment.task(TaskId::new(id)) else { continue };
            edited.edit_task(TaskId::new(id), scene_keys.edit_task(task, 1, keys)?.0)?;
        }
        for (&place, keys) in &self.queries {
            edited.edit_query(place, scene_keys.edit_query(moment.queries().get(place), keys)?)?;
        }
        let changes = self.units.iter().filter_map(|(&id, keys)| {
            change(moment, UnitId::new(id), keys, scene_keys).transpose()
        });
        edited.edit_units(&changes.collect::<Result<Vec<_>, _>>()?)?;
        let names = (0..).zip(scene_keys.tag_names());
        Ok(edited.with_labels(
            names.fold(moment.labels().clone(), |all, (bit, name)| all.with_tag(bit, name)),
        ))
    }
}

fn change(
    moment: &Moment,
    id: UnitId,
    keys: &Patch,
    scene_keys: &mut SceneKeys,
) -> Result<Option<(UnitId, UnitChange)>, Error> {
    let (Some(old), mut keys) = (moment.unit(id), keys.clone()) else { return Ok(None) };
    let end = keys.remove(END_POSITION);
    let is_end = end.is_some();
    keys.extend(end.map(|end| ("position".into(), end)));
    let new = scene_keys.edit_unit(id, old.clone(), &keys)?;
    let change = UnitChange::between(&old, &new);
    if !keys.contains_key("position") {
        return Ok(Some((id, change)));
    }
    let motion = moment.course(id).filter(|_| is_end).map(|course| {
        // A wish that is not the velocity is an order, which the velocity does not change.
        let is_own = course.wish() == old.velocity();
        course.motion() + if is_own { new.velocity() - old.velocity() } else { Vec2::ZERO }
    });
    Ok(Some((id, change.at(new.position() - motion.unwrap_or_default()))))
}
