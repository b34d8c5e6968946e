//! A query's verdict on one unit. That depends on few others, so there is little to search.

use std::collections::BTreeSet;

use super::shrink::remove_runs;
use crate::debug::Look;
use crate::debug::prelude::*;
use crate::debug::tools::{Error, names, with_expectations};
use crate::scene::{Scene, SceneQuery};
use crate::{Faction, Query, Reason, Settings, Stops, Tags, Unit, UnitId, Verdict, World};

/// The query, its caster, the unit, the walls that hide it, and any hits that left it no room.
pub(super) fn repro(look: &Look, entry: &SceneQuery, verdict: &Verdict) -> Result<Scene, Error> {
    let (query, verdicts) =
        (entry.query(), look.explanation().into_iter().flat_map(|all| all.verdicts()));
    let ahead = verdicts.filter(|own| own.is_hit() && verdict.reason() == Some(Reason::Limit));
    let ids: BTreeSet<_> = ahead
        .chain([verdict])
        .map(Verdict::unit)
        .chain(query.caster())
        .chain(verdict.blocker())
        .collect();
    let holds = |walls: &[UnitId]| {
        let (world, query) =
            part_of(look, query, &ids.iter().chain(walls).copied().collect()).ok()?;
        (world.explain(&query, verdict.unit()).ok()? == *verdict).then_some((world, query))
    };
    let failure = || Error::from(format!("no scene was found that gives this verdict ({verdict})"));
    let found =
        holds(&[]).or_else(|| holds(&needed(walls_of(look, query), |it| holds(it).is_some())));
    let (world, query) = found.ok_or_else(failure)?;
    let scene = named(world, look, Some(&SceneQuery::new(entry.name(), query)))?;
    // What is checked is the very text that will be saved.
    let read = Scene::parse(scene.to_toml())?;
    let own = read.world().explain(read.queries()[0].query(), verdict.unit())?;
    (own == *verdict).then_some(scene).ok_or_else(failure)
}

/// A verdict names one wall, but it can take several to hide all of a unit.
fn walls_of(look: &Look, query: &Query) -> Vec<UnitId> {
    let is_wall =
        |unit: &Unit| unit.wall() != Stops::NONE || unit.tags().intersects(query.occluded_by());
    look.world.units().filter(|(_, unit)| is_wall(unit)).map(|(id, _)| id).collect()
}

/// As few of some units as still do.
fn needed(mut ids: Vec<UnitId>, will_do: impl Fn(&[UnitId]) -> bool) -> Vec<UnitId> {
    remove_runs(if will_do(&ids) { ids.len() } else { 0 }, |run| {
        let fewer = [&ids[..run.start], &ids[run.end..]].concat();
        will_do(&fewer).then(|| ids = fewer).is_some()
    });
    ids
}

/// A world of only these units, and the query with no word of any other.
fn part_of(look: &Look, query: &Query, ids: &BTreeSet<UnitId>) -> Result<(World, Query), Error> {
    let filter = query.filter();
    let units: Vec<_> = ids.iter().filter_map(|&id| Some((id, look.world.unit(id)?))).collect();
    let factions: BTreeSet<_> =
        units.iter().map(|(_, unit)| unit.faction()).chain(filter.faction()).collect();
    let mut allies = allies_of(&look.world);
    allies.retain(|(a, b)| factions.contains(a) && factions.contains(b));
    let excluded = filter.excluded_units().iter().copied().filter(|id| ids.contains(id));
    let query = query.clone().with_filter(filter.clone().with_excluded_units(excluded));
    Ok((world_of(look.world.settings(), units, &allies)?, query))
}

/// All the units of a look, and its query.
pub(super) fn whole(look: &Look, entry: Option<&SceneQuery>) -> Result<Scene, Error> {
    named(look.world.clone(), look, entry)
}

fn named(world: World, look: &Look, entry: Option<&SceneQuery>) -> Result<Scene, Error> {
    let ids: Vec<_> = world.units().map(|(id, _)| id).collect();
    let (mut scene, tags) = (Scene::new(world), entry.map_or(Tags::NONE, |it| tags_of(it.query())));
    entry.into_iter().try_for_each(|entry| scene.insert_query(entry.clone()))?;
    names::copy_to_scene(&look.labels, &mut scene, ids.into_iter(), tags);
    with_expectations(&scene)
}

pub(super) fn tags_of(query: &Query) -> Tags {
    let filter = query.filter();
    let of_walls = query.occluded_by() | names::named(query.through_walls());
    filter.required_tags() | filter.excluded_tags() | filter.any_tags() | of_walls
}

/// Each pair of allied factions, once.
pub fn allies_of(world: &World) -> Vec<(Faction, Faction)> {
    let factions = || (0..Faction::COUNT).map(Faction::new);
    let pairs = factions().flat_map(|a| factions().map(move |b| (a, b)));
    pairs.filter(|&(a, b)| a < b && world.are_allied(a, b)).collect()
}

/// A new world with these units and alliances.
///
/// # Errors
/// If the settings or a unit are not valid.
pub fn world_of(
    settings: Settings,
    units: impl IntoIterator<Item = (UnitId, Unit)>,
    allies: &[(Faction, Faction)],
) -> Result<World, crate::Error> {
    let mut world = World::with_settings(settings)?;
    units.into_iter().try_for_each(|(id, unit)| world.insert(id, unit))?;
    allies.iter().try_for_each(|&(a, b)| world.set_allied(a, b, true))?;
    Ok(world)
}
