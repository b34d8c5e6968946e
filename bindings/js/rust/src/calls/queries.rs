//! What any world answers.

use hitlock::{
    Explanation, Faction, Fx, Height, Hit, HitLists, Hits, Overlap, Pose, Query, Tags, Unit,
    UnitId, Vec2, Verdict, Walk, World,
};

use super::calls;
use crate::fault::{Fault, Result};
use crate::input::Either;
use crate::input::arguments::{Batch, Details, Walker};
use crate::output::results::Slid;
use crate::output::{Big, Reals, Wholes};
use crate::tape::MAX_SAFE;

/// Kept between calls, so that they seldom allocate.
pub struct Buffers {
    hits: Hits,
    /// Makes edge distances too.
    pub full_hits: Hits,
    lists: HitLists,
    walk: Walk,
    columns: Columns,
}

#[derive(Default)]
pub struct Columns {
    pub starts: Vec<u64>,
    pub ids: Vec<u64>,
    pub distances: Vec<Fx>,
    pub edge_distances: Vec<Fx>,
    pub times: Vec<Fx>,
    pub points: Vec<Fx>,
    pub normals: Vec<Fx>,
    pub blockers: Vec<Option<Hit>>,
}

calls! {
    /// A world that can be asked but not changed.
    WorldView(world: &World, buffers: &mut Buffers);

    /// The units that a query hits, in its order.
    fn query(query: Query) -> Vec<Hit> {
        world.query(&query, &mut buffers.full_hits)?;
        buffers.full_hits.iter().collect()
    }
    /// The same for a sweep, with the wall that ended it.
    fn sweep(query: Query) -> &Hits {
        world.query(&query, &mut buffers.full_hits)?;
        &buffers.full_hits
    }
    /// One query for each of some casters, of whom those that stand together share the work.
    fn query_each(query: Query, casters: Vec<UnitId>, details: Option<Details>) -> &Columns {
        buffers.run_each(world, &query, &casters, details)?
    }
    /// Many queries in one call. If any is refused, all are.
    fn query_batch(queries: Either<Batch, Vec<Query>>, details: Option<Details>) -> &Columns {
        match queries {
            Either::Object(batch) => buffers.run_batch(world, batch.queries()?, details)?,
            Either::Other(list) => buffers.run_batch(world, list.into_iter(), details)?,
        }
    }
    /// Why a query hits or misses one unit.
    fn explain(query: Query, unit: UnitId) -> Verdict { world.explain(&query, unit)? }
    /// Why a query hits or misses each unit.
    fn explain_all(query: Query) -> Explanation { world.explain_all(&query)? }
    /// Where a query's shape stands.
    fn pose_of(query: Query) -> Pose { world.pose_of(&query)? }
    /// Whether a segment touches no wall that stops sight, and no living body with any of these tags.
    fn is_clear(from: Vec2, to: Vec2, tags: Option<Tags>, height: Option<Height>) -> bool {
        world.is_clear(from, to, tags.unwrap_or_default(), height.unwrap_or(Height::ANY))?
    }
    /// Where a body, or the unit with this id, would end if it slid by `motion` along the walls.
    fn slide(walker: Either<Walker, UnitId>, motion: Vec2) -> Slid<'_> {
        let end = world.slide(&walker_in(world, walker)?, motion, &mut buffers.walk)?;
        Slid(end, buffers.walk.meetings())
    }
    /// The same, but it stops at the first contact.
    fn knock_back(walker: Either<Walker, UnitId>, motion: Vec2) -> Slid<'_> {
        let end = world.knock_back(&walker_in(world, walker)?, motion, &mut buffers.walk)?;
        Slid(end, buffers.walk.meetings())
    }
    /// Whether a body, such as a new building, can stand where it is. It may be flush with a wall.
    fn can_stand(walker: Either<Walker, UnitId>) -> bool { world.can_stand(&walker_in(world, walker)?, &mut buffers.walk)? }
    /// The nearest spot, within `range` of `position`, where it is clear of all that blocks it.
    fn find_room(walker: Either<Walker, UnitId>, position: Vec2, range: Fx) -> Option<Vec2> {
        world.find_room(&walker_in(world, walker)?, position, range, &mut buffers.walk)?
    }
    /// Each unit with one of the first tags that overlaps one with one of the second.
    fn overlapping_pairs(first: Tags, second: Tags) -> Vec<Overlap> {
        let mut pairs = Vec::new();
        world.overlapping_pairs(first, second, &mut pairs);
        pairs
    }
    fn has(id: UnitId) -> bool { world.contains(id) }
    fn unit(id: UnitId) -> Option<(UnitId, Unit)> { world.unit(id).map(|unit| (id, unit)) }
    fn position(id: UnitId) -> Option<Vec2> { world.position(id) }
    /// How many units there are.
    fn count() -> usize { world.len() }
    /// All units, by id. To draw them, `positions` is far quicker.
    fn units() -> Vec<(UnitId, Unit)> {
        let mut units: Vec<_> = world.units().collect();
        units.sort_unstable_by_key(|unit| unit.0);
        units
    }
    /// The ids of all units, in rising order.
    fn ids() -> Wholes<'_> {
        let ids = &mut buffers.columns.ids;
        *ids = world.units().map(|(id, _)| as_float(id)).collect::<Result<_>>()?;
        ids.sort_unstable();
        Wholes(ids)
    }
    /// Where these units stand, as `[x0, y0, x1, y1, ...]`.
    fn positions(ids: Vec<UnitId>) -> Reals<'_> {
        let (mut positions, numbers) = (vec![Vec2::ZERO; ids.len()], &mut buffers.columns.points);
        world.read_positions(&ids, &mut positions)?;
        numbers.clear();
        numbers.extend(positions.iter().flat_map(|position| [position.x, position.y]));
        Reals(numbers)
    }
    fn are_allied(a: Faction, b: Faction) -> bool { world.are_allied(a, b) }
    /// A digest of the units, alliances and settings, to compare between peers.
    fn checksum() -> Big { Big(world.checksum()) }
}

fn walker_in(world: &World, walker: Either<Walker, UnitId>) -> Result<hitlock::Walker> {
    match walker {
        Either::Object(walker) => walker.build(),
        Either::Other(id) => Ok(world.walker(id)?),
    }
}

fn as_float(id: UnitId) -> Result<u64> {
    match id.get() {
        id @ 0..=MAX_SAFE => Ok(id),
        _ => Err(Fault::argument(format_args!("the id {id} does not fit a Float64Array"))),
    }
}

impl Default for Buffers {
    fn default() -> Self {
        let (hits, full_hits) = (Hits::new(), Hits::with_edge_distances());
        Self {
            hits,
            full_hits,
            lists: HitLists::new(),
            walk: Walk::new(),
            columns: Columns::default(),
        }
    }
}

/// Distances, edge distances, contacts and blockers.
fn wanted(details: Option<Details>) -> [bool; 4] {
    let given = details.map(|it| [it.distances, it.edge_distances, it.contacts, it.blockers]);
    given.unwrap_or_default().map(Option::unwrap_or_default)
}

impl Buffers {
    fn run_each(
        &mut self,
        world: &World,
        query: &Query,
        casters: &[UnitId],
        details: Option<Details>,
    ) -> Result<&Columns> {
        let wanted @ [_, false, ..] = wanted(details) else {
            return Err(Fault::argument("only `queryBatch` has them").within("edge_distances"));
        };
        world.query_each(query, casters, &mut self.lists)?;
        self.columns.clear();
        for (index, hits) in self.lists.iter().enumerate() {
            self.columns.add(hits, self.lists.blocker(index), wanted)?;
        }
        Ok(&self.columns)
    }

    fn run_batch(
        &mut self,
        world: &World,
        queries: impl Iterator<Item = Query>,
        details: Option<Details>,
    ) -> Result<&Columns> {
        let wanted = wanted(details);
        let hits = if wanted[1] { &mut self.full_hits } else { &mut self.hits };
        self.columns.clear();
        for (index, query) in queries.enumerate() {
            let locate = |error| Fault::from(error).at(index).within("queries");
            world.query(&query, hits).map_err(locate)?;
            self.columns.add(hits.iter(), hits.blocker(), wanted)?;
        }
        Ok(&self.columns)
    }
}

impl Columns {
    fn clear(&mut self) {
        let Self { starts, ids, distances, edge_distances, times, points, normals, blockers } =
            self;
        [distances, edge_distances, times, points, normals].into_iter().for_each(Vec::clear);
        ids.clear();
        blockers.clear();
        starts.clear();
        starts.push(0);
    }

    /// The hits of one more query.
    fn add(
        &mut self,
        mut hits: impl Iterator<Item = Hit>,
        blocker: Option<Hit>,
        wanted: [bool; 4],
    ) -> Result<()> {
        hits.try_for_each(|hit| self.push(&hit, wanted))?;
        self.starts.push(self.ids.len() as u64);
        self.blockers.extend(wanted[3].then_some(blocker));
        Ok(())
    }

    fn push(&mut self, hit: &Hit, [distance, _, contact, _]: [bool; 4]) -> Result<()> {
        self.ids.push(as_float(hit.id())?);
        self.distances.extend(distance.then(|| hit.distance()));
        self.edge_distances.extend(hit.edge_distance());
        if contact {
            let parts = hit.contact().map(|it| (it.time(), it.point(), it.normal()));
            let (time, point, normal) = parts.unwrap_or_default();
            self.times.push(time);
            self.points.extend([point.x, point.y]);
            self.normals.extend([normal.x, normal.y]);
        }
        Ok(())
    }
}
