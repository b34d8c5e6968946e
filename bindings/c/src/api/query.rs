//! Queries and their explanations.

use std::cell::RefCell;

use hitlock as rs;
use rs::{HitLists, Hits, Tags, UnitId};

use super::world::World;
use crate::defs::{Definition, Height, QueryDef};
use crate::pointers::{Buffer, list};
use crate::results::{Hit, Verdict};
use crate::status::{Failure, Result};
use crate::values::{Bool, Opt, Vec2};

thread_local! {
    /// Without edge distances, and with them.
    static HITS: RefCell<[Hits; 2]> = RefCell::new([Hits::new(), Hits::with_edge_distances()]);
    static BATCH: RefCell<(Vec<rs::Hit>, Vec<usize>)> = RefCell::default();
    static EACH: RefCell<(Vec<UnitId>, HitLists)> = RefCell::default();
}

/// Lends the query, and a buffer that suits it.
fn with_hits(def: &QueryDef, body: impl FnOnce(&rs::Query, &mut Hits) -> Result) -> Result {
    let query = def.build()?;
    HITS.with_borrow_mut(|hits| body(&query, &mut hits[usize::from(def.edge_distances != 0)]))
}

/// Gives the caller the hits that `run` finds.
pub(super) fn ask(
    def: &QueryDef,
    hits: &Buffer<Hit>,
    run: impl FnOnce(&rs::Query, &mut Hits) -> Result,
) -> Result {
    with_hits(def, |query, found| {
        run(query, found).and_then(|()| hits.fill(found.iter().map(Hit::new)))
    })
}

export! {
    /// Gives the units that a query hits, in its order.
    fn hl_world_query(world: Ref<World>, query: &QueryDef, hits: Buffer<Hit>) {
        ask(query, &hits, |query, found| Ok(world.query(query, found)?))?
    }
    /// The same for a sweep, with the wall that ended it, if one did. That is among the hits only if it is a target.
    fn hl_world_sweep(world: Ref<World>, query: &QueryDef, blocker: Out<Opt<Hit>>, hits: Buffer<Hit>) {
        ask(query, &hits, |query, found| Ok(world.query(query, found).map(|()| blocker.put(found.blocker().map(Hit::new)))?))?
    }
    /// Runs one query for each of some casters, of whom those that stand together share the work.
    /// `ends` has a place for each caster, as for a batch. So has `blockers`, for the wall that ended
    /// its sweep, unless that is null.
    fn hl_world_query_each(
        world: Ref<World>, query: &QueryDef, ends: *mut usize, blockers: *mut Opt<Hit>, casters: &[u64], hits: Buffer<Hit>,
    ) {
        if query.edge_distances != 0 {
            return Err(Failure::bad_argument("edge_distances", "only a query or a batch has them"));
        }
        let (query, ends) = (query.build()?, Buffer::exact("ends", ends, casters.len())?);
        let blockers = Buffer::exact("blockers", blockers, if blockers.is_null() { 0 } else { casters.len() })?;
        EACH.with_borrow_mut(|(ids, lists)| {
            ids.clear();
            ids.extend(casters.iter().copied().map(UnitId::new));
            world.query_each(&query, ids, lists)?;
            let (mut all, mut end) = (lists.iter().flatten().map(Hit::new), 0);
            hits.fill((0..lists.iter().map(Iterator::count).sum()).map(|_| all.next().unwrap_or_default()))?;
            blockers.fill((0..blockers.capacity).map(|index| lists.blocker(index).map(Hit::new).into()))?;
            ends.fill(lists.iter().map(|list| {
                end += list.count();
                end
            }))
        })?
    }
    /// Runs several queries, and gives their hits one after another. `ends` has a place for each
    /// query: its hits are those from the end before it, or from 0, up to its own.
    fn hl_world_query_batch(
        world: Ref<World>, queries: *const QueryDef, ends: *mut usize, query_count: usize, hits: Buffer<Hit>,
    ) {
        let (queries, out_ends) = (list("queries", queries, query_count)?, Buffer::exact("ends", ends, query_count)?);
        BATCH.with_borrow_mut(|(all, ends)| {
            all.clear();
            ends.clear();
            for (place, def) in queries.iter().enumerate() {
                let run = with_hits(def, |query, found| {
                    world.query(query, found)?;
                    // What cannot fit is only counted.
                    all.extend(found.iter().take(hits.capacity - all.len()));
                    ends.push(ends.last().unwrap_or(&0) + found.len());
                    Ok(())
                });
                run.map_err(|failure| failure.of("query", place))?;
            }
            hits.reserve(ends.last().copied().unwrap_or(0))?;
            hits.fill(all.iter().copied().map(Hit::new))?;
            out_ends.fill(ends.iter().copied())
        })?
    }
    /// Says whether a segment touches no wall that stops sight, and no living body with one of these tags.
    /// `height` may be null.
    fn hl_world_is_clear(world: Ref<World>, from: Vec2, to: Vec2, tags: u64, height: Option<&Height>, is_clear: Out<Bool>) {
        let height = height.copied().unwrap_or_default().build()?;
        is_clear.put(world.is_clear(from.into(), to.into(), Tags::from_bits(tags), height)?)
    }
    /// Says why a query hits or misses one unit.
    fn hl_world_explain(world: Ref<World>, query: &QueryDef, unit: u64, verdict: Out<Verdict>) {
        verdict.put(Verdict::new(&world.explain(&query.build()?, unit.into())?))
    }
    /// Gives a query's verdict on every unit.
    fn hl_world_explain_all(world: Ref<World>, query: &QueryDef, verdicts: Buffer<Verdict>) {
        verdicts.fill(world.explain_all(&query.build()?)?.verdicts().iter().map(Verdict::new))?
    }
}
