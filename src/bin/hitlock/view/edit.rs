//! Edits, as keys of a scene file. They go through the scene parser, which alone judges them.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::scene::{Scene, SceneError, SceneQuery};
use hitlock::{Error, Faction, Settings, UnitId, World};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Fault;
use crate::worlds;

/// Keys to replace. A null removes its key.
type Patch = Map<String, Value>;

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Edits {
    units: BTreeMap<u64, Patch>,
    /// By place in the scene. The place after the last adds a query.
    queries: BTreeMap<usize, Patch>,
    top: Patch,
}

impl Edits {
    /// The edited scene. Only what is edited is parsed again, so a drag stays quick in a crowd.
    pub fn applied_to(&self, scene: &Scene) -> Result<Scene, Fault> {
        let part = self.parse(scene)?;
        let mut edited = scene.clone();
        let mut world = with_settings(scene.world(), part.world().settings())?;
        for (id, unit) in part.world().units() {
            world.remove(id)?;
            world.insert(id, unit)?;
        }
        edited.set_world(world)?;
        name_tags(&mut edited, part.tag_names())?;
        for query in part.queries() {
            edited.insert_query(query.clone())?;
        }
        Ok(edited)
    }

    fn parse(&self, scene: &Scene) -> Result<Scene, Fault> {
        let old = self.queries.keys().filter_map(|&place| scene.queries().get(place));
        let casters =
            self.queries.values().filter_map(|it| it.get("caster")?.as_str()?.parse().ok());
        let units = self.units.keys().copied().chain(casters).map(UnitId::new);
        let mut file = excerpt(scene, units, old)?;
        let mut queries = take_list(&mut file, "query");
        queries.resize(self.queries.len(), json!({}));
        for (query, keys) in queries.iter_mut().zip(self.queries.values()) {
            patch(query, keys);
        }
        let mut units = take_list(&mut file, "unit");
        for unit in &mut units {
            let id = unit["id"].as_str().and_then(|id| id.parse().ok());
            if let Some(keys) = id.and_then(|id| self.units.get(&id)) {
                patch(unit, keys);
            }
        }
        patch(&mut file, &self.top);
        (file["unit"], file["query"]) = (units.into(), queries.into());
        Scene::parse(file.to_string()).map_err(|error| without_place(&error))
    }
}

/// The line and column would be those of a text that the user has never seen.
fn without_place(error: &SceneError) -> Fault {
    let key = error.key().map(|key| format!("{key}: ")).unwrap_or_default();
    Fault::from(format!("{key}{}", error.cause()))
}

/// The keys of a query, as a scene file has them.
pub fn query_table(scene: &Scene, query: &SceneQuery) -> Result<Value, Fault> {
    let bare = SceneQuery::new(query.name(), query.query().clone());
    Ok(excerpt(scene, [], [&bare])?["query"][0].take())
}

/// The keys of a unit, as a scene file has them.
pub fn unit_table(scene: &Scene, id: UnitId) -> Result<Value, Fault> {
    Ok(excerpt(scene, [id], [])?["unit"][0].take())
}

fn name_tags<'a>(
    scene: &mut Scene,
    names: impl Iterator<Item = &'a str>,
) -> Result<(), SceneError> {
    (0..).zip(names).try_for_each(|(number, name)| scene.set_tag_name(number, name))
}

/// A scene file of only these units and queries, and their casters. Its numbers are strings.
fn excerpt<'a>(
    scene: &Scene,
    units: impl IntoIterator<Item = UnitId>,
    queries: impl IntoIterator<Item = &'a SceneQuery> + Clone,
) -> Result<Value, Fault> {
    let casters = queries.clone().into_iter().filter_map(|entry| entry.query().caster());
    let mut world = World::with_settings(scene.world().settings())?;
    for id in casters.chain(units).collect::<BTreeSet<_>>() {
        world.insert(id, scene.world().unit(id).ok_or_else(|| no_unit(id))?)?;
    }
    let mut part = Scene::new(world);
    name_tags(&mut part, scene.tag_names())?;
    queries.into_iter().try_for_each(|query| part.insert_query(query.clone()))?;
    let mut file = serde_json::from_str(&part.to_json())?;
    quote_numbers(&mut file);
    Ok(file)
}

fn no_unit(id: UnitId) -> Fault {
    Fault::from(format!("there is no unit {id}"))
}

/// No digit is lost: the scene writer has quoted every number that a float would change.
fn quote_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.to_string().into(),
        Value::Array(list) => list.iter_mut().for_each(quote_numbers),
        Value::Object(table) => table.values_mut().for_each(quote_numbers),
        _ => {}
    }
}

fn take_list(file: &mut Value, key: &str) -> Vec<Value> {
    file.get_mut(key).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}

fn patch(table: &mut Value, keys: &Patch) {
    if let Value::Object(table) = table {
        table.extend(keys.clone());
    }
    drop_nulls(table);
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(table) = value {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_nulls);
    }
}

/// A copy of a world. Its settings are fixed for life, so other settings take a new one.
fn with_settings(world: &World, settings: Settings) -> Result<World, Error> {
    if settings == world.settings() {
        return Ok(world.clone());
    }
    let factions = (0..Faction::COUNT).map(Faction::new).collect();
    worlds::copy(world, settings, &factions, world.units())
}
