//! A recorded query's verdict on one unit. That depends on few others, so there is no search.

use std::collections::BTreeSet;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Hits, Query, Reason, UnitId, Verdict, World};

use super::naming;
use crate::failure::Failure;
use crate::names::query_by_place;
use crate::seek::Stop;
use crate::worlds;

/// The disputed verdict, as the replay gives it.
pub struct Dispute {
    pub name: String,
    pub verdict: Verdict,
    query: Query,
    world: World,
}

impl Dispute {
    pub fn find(stop: &Stop, name: &str, unit: UnitId) -> Result<Self, Failure> {
        let (mut named, number) = (stop.queries_named(Some(name))?, stop.tick.number());
        if let [(first, _), (second, _), ..] = named[..] {
            let (first, second) = (query_by_place(first), query_by_place(second));
            return Err(Failure::unusable(format!(
                "several queries are named \"{name}\" in tick {number}: pick one by its place, \
                 as {first} or {second}"
            )));
        }
        let (place, name) = named.remove(0);
        let world = stop.tick.world_of_query(&mut stop.before.clone(), &mut Vec::new(), place);
        let world =
            world.ok_or_else(|| Failure::unusable(format!("query \"{name}\" never ran")))?;
        if !world.contains(unit) {
            return Err(Failure::unusable(format!("there is no unit {unit} in tick {number}")));
        }
        let query = stop.tick.queries()[place].query().clone();
        Ok(Self { name, verdict: world.explain(&query, unit)?, query, world })
    }

    /// The query, its caster, the unit, and any hits that left the unit no room.
    pub fn to_scene(&self, stop: &Stop) -> Result<Scene, Failure> {
        let (mut hits, filter) = (Hits::new(), self.query.filter());
        if self.verdict.reason() == Some(Reason::Limit) {
            self.world.query(&self.query, &mut hits)?;
        }
        let ids: BTreeSet<_> =
            hits.ids().chain(self.query.caster()).chain([self.verdict.unit()]).collect();
        let units: Vec<_> = ids.iter().filter_map(|&id| Some((id, self.world.unit(id)?))).collect();
        let factions =
            units.iter().map(|(_, unit)| unit.faction()).chain(filter.faction()).collect();
        let world = worlds::copy(&self.world, self.world.settings(), &factions, units)?;
        let excluded = filter.excluded_units().iter().copied().filter(|id| ids.contains(id));
        let query = self.query.clone().with_filter(filter.clone().with_excluded_units(excluded));
        world.query(&query, &mut hits)?;
        let mut scene = Scene::new(world);
        scene.insert_query(SceneQuery::new(&self.name, query).with_expect(hits.ids()))?;
        naming::lend(
            &stop.labels,
            &mut scene,
            ids,
            filter.required_tags() | filter.excluded_tags(),
        );
        Ok(scene)
    }

    /// Whether the query of a scene gives this verdict, to the bit.
    pub fn recurs_in(&self, scene: &Scene) -> bool {
        let verdict =
            |entry: &SceneQuery| scene.world().explain(entry.query(), self.verdict.unit());
        scene.queries().first().is_some_and(|entry| verdict(entry).as_ref() == Ok(&self.verdict))
    }
}
