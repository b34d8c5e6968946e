//! A recorded query's verdict on one unit. That depends on few others, so there is no search.

use std::collections::BTreeSet;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Faction, Hits, Query, Reason, UnitId, Verdict, World};

use super::naming;
use crate::failure::Failure;
use crate::seek::Stop;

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
            let (first, second) = (first + 1, second + 1);
            return Err(Failure::unusable(format!(
                "several queries are named \"{name}\" in tick {number}: pick one by its place, \
                 as query-{first} or query-{second}"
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
        let mut world = World::with_settings(self.world.settings())?;
        let mut factions: BTreeSet<Faction> = filter.faction().into_iter().collect();
        for (id, unit) in ids.iter().filter_map(|&id| Some((id, self.world.unit(id)?))) {
            factions.insert(unit.faction());
            world.insert(id, unit)?;
        }
        for (&a, &b) in factions.iter().flat_map(|a| factions.iter().map(move |b| (a, b))) {
            world.set_allied(a, b, self.world.are_allied(a, b))?;
        }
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
