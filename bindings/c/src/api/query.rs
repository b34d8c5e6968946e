//! Queries and their explanations.

use std::cell::RefCell;

use hitlock as rs;
use rs::{Hits, Tags};

use super::world::{self, World};
use crate::defs::{Height, QueryDef};
use crate::pointers::{Buffer, Out, given, list, optional};
use crate::results::{Hit, Verdict};
use crate::status::{Result, Status, guard};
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

/// Gives the units that a query hits, in its order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_query(
    world: *const World,
    query: *const QueryDef,
    hits: *mut Hit,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("hits", hits, capacity, count)?;
        with_hits(given("query", query)?, |query, hits| {
            world::read(world, |world| Ok(world.query(query, hits)?))?;
            out.fill(hits.iter().map(Into::into))
        })
    })
}

/// Runs several queries, and gives their hits one after another. `ends` has a place for each
/// query: its hits are those from the end before it, or from 0, up to its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_query_batch(
    world: *const World,
    queries: *const QueryDef,
    ends: *mut usize,
    query_count: usize,
    hits: *mut Hit,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let queries = list("queries", queries, query_count)?;
        let out_ends = Buffer::exact("ends", ends, query_count)?;
        let out = Buffer::new("hits", hits, capacity, count)?;
        BATCH.with_borrow_mut(|(all, ends)| {
            all.clear();
            ends.clear();
            world::read(world, |world| {
                queries.iter().enumerate().try_for_each(|(place, def)| {
                    let run = with_hits(def, |query, hits| {
                        world.query(query, hits)?;
                        // What cannot fit is only counted.
                        all.extend(hits.iter().take(capacity - all.len()));
                        ends.push(ends.last().unwrap_or(&0) + hits.len());
                        Ok(())
                    });
                    run.map_err(|failure| failure.of("query", place))
                })
            })?;
            out.reserve(ends.last().copied().unwrap_or(0))?;
            out.fill(all.iter().map(|&hit| hit.into()))?;
            out_ends.fill(ends.iter().copied())
        })
    })
}

/// Says whether a segment touches no living body with one of these tags. `height` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_is_clear(
    world: *const World,
    from: Vec2,
    to: Vec2,
    tags: u64,
    height: *const Height,
    is_clear: *mut Bool,
) -> Status {
    guard(|| {
        let height = optional("height", height)?.copied().unwrap_or_default().build()?;
        let (out, tags) = (Out::new("is_clear", is_clear)?, Tags::from_bits(tags));
        world::read(world, |world| {
            out.put(world.is_clear(from.into(), to.into(), tags, height)?.into())
        })
    })
}

/// Says why a query hits or misses one unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_explain(
    world: *const World,
    query: *const QueryDef,
    unit: u64,
    verdict: *mut Verdict,
) -> Status {
    guard(|| {
        let (query, out) = (given("query", query)?.build()?, Out::new("verdict", verdict)?);
        world::read(world, |world| out.put((&world.explain(&query, unit.into())?).into()))
    })
}

/// Gives a query's verdict on every unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_world_explain_all(
    world: *const World,
    query: *const QueryDef,
    verdicts: *mut Verdict,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let query = given("query", query)?.build()?;
        let out = Buffer::new("verdicts", verdicts, capacity, count)?;
        world::read(world, |world| {
            out.fill(world.explain_all(&query)?.verdicts().iter().map(Into::into))
        })
    })
}
