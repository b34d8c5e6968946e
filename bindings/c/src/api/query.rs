//! Queries and their explanations.

use std::cell::RefCell;

use hitlock as rs;
use rs::{Hits, Tags};

use super::world::{self, World};
use crate::defs::{Height, QueryDef};
use crate::pointers::{Buffer, list};
use crate::results::{Hit, Verdict};
use crate::status::Result;
use crate::values::{Bool, Vec2};

thread_local! {
    /// Without edge distances, and with them.
    static HITS: RefCell<[Hits; 2]> = RefCell::new([Hits::new(), Hits::with_edge_distances()]);
    static BATCH: RefCell<(Vec<rs::Hit>, Vec<usize>)> = RefCell::default();
}

/// Lends the query, and a buffer that suits it.
pub(super) fn with_hits(
    def: &QueryDef,
    body: impl FnOnce(&rs::Query, &mut Hits) -> Result,
) -> Result {
    let query = def.build()?;
    HITS.with_borrow_mut(|hits| body(&query, &mut hits[usize::from(def.edge_distances != 0)]))
}

export!(
    /// A ray from one point of the world to another. A caster then says only whose enemies it hits:
    /// its facing does not turn the ray.
    fn hl_ray_between(from: Vec2, to: Vec2) -> QueryDef {
        Ok(QueryDef::new(&rs::Query::ray_between(from.into(), to.into())))
    }

    /// Gives the units that a query hits, in its order.
    fn hl_world_query(world: *const World, query: &QueryDef, hits: Buffer<Hit>) {
        with_hits(query, |query, found| {
            world::read(world, |world| Ok(world.query(query, found)?))?;
            hits.fill(found.iter().map(Hit::new))
        })
    }

    /// Runs several queries, and gives their hits one after another. `ends` has a place for each
    /// query: its hits are those from the end before it, or from 0, up to its own.
    fn hl_world_query_batch(
        world: *const World,
        queries: *const QueryDef,
        ends: *mut usize,
        query_count: usize,
        hits: Buffer<Hit>,
    ) {
        let queries = list("queries", queries, query_count)?;
        let out_ends = Buffer::exact("ends", ends, query_count)?;
        BATCH.with_borrow_mut(|(all, ends)| {
            all.clear();
            ends.clear();
            world::read(world, |world| {
                queries.iter().enumerate().try_for_each(|(place, def)| {
                    let run = with_hits(def, |query, found| {
                        world.query(query, found)?;
                        // What cannot fit is only counted.
                        all.extend(found.iter().take(hits.capacity - all.len()));
                        ends.push(ends.last().unwrap_or(&0) + found.len());
                        Ok(())
                    });
                    run.map_err(|failure| failure.of("query", place))
                })
            })?;
            hits.reserve(ends.last().copied().unwrap_or(0))?;
            hits.fill(all.iter().copied().map(Hit::new))?;
            out_ends.fill(ends.iter().copied())
        })
    }

    /// Says whether a segment touches no living body with one of these tags. `height` may be null.
    fn hl_world_is_clear(
        world: *const World,
        from: Vec2,
        to: Vec2,
        tags: u64,
        height: Option<&Height>,
        is_clear: Out<Bool>,
    ) {
        let (tags, height) = (Tags::from_bits(tags), height.copied().unwrap_or_default().build()?);
        world::read(world, |world| {
            is_clear.put(world.is_clear(from.into(), to.into(), tags, height)?.into())
        })
    }

    /// Says why a query hits or misses one unit.
    fn hl_world_explain(world: *const World, query: &QueryDef, unit: u64, verdict: Out<Verdict>) {
        let query = query.build()?;
        world::read(world, |world| verdict.put(Verdict::new(&world.explain(&query, unit.into())?)))
    }

    /// Gives a query's verdict on every unit.
    fn hl_world_explain_all(world: *const World, query: &QueryDef, verdicts: Buffer<Verdict>) {
        let explanation = world::read(world, |world| Ok(world.explain_all(&query.build()?)?))?;
        verdicts.fill(explanation.verdicts().iter().map(Verdict::new))
    }
);
