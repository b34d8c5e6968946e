//! What a handler can see and do.

use super::query::with_hits;
use super::world::{World, unknown_unit};
use crate::defs::QueryDef;
use crate::handler::{Context, with_context};
use crate::pointers::{Buffer, Out, given};
use crate::results::Hit;
use crate::status::{Status, guard};
use crate::values::Vec2;

/// The world with the deaths so far, and its units where they end the tick. It lasts as long as the
/// context.
#[unsafe(no_mangle)]
pub extern "C" fn hl_context_world(context: *const Context) -> *const World {
    context.cast()
}

/// Gives where a unit is at the strike's time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_context_position(
    context: *const Context,
    unit: u64,
    position: *mut Vec2,
) -> Status {
    guard(|| {
        let found = with_context(context, |context| Ok(context.position(unit.into())))?;
        Out::new("position", position)?.put(found.ok_or_else(|| unknown_unit(unit))?.into())
    })
}

/// Runs a query against the units where they are at the strike's time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_context_query(
    context: *const Context,
    query: *const QueryDef,
    hits: *mut Hit,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("hits", hits, capacity, count)?;
        with_hits(given("query", query)?, |query, hits| {
            with_context(context, |context| Ok(context.query(query, hits)?))?;
            out.fill(hits.iter().map(Into::into))
        })
    })
}

/// Makes any unit dead from now on, so that it stops no later shot.
#[unsafe(no_mangle)]
pub extern "C" fn hl_context_kill(context: *mut Context, unit: u64) -> Status {
    guard(|| with_context(context, |context| Ok(context.kill(unit.into())?)))
}

/// Ends any task, as soon as this contact is settled.
#[unsafe(no_mangle)]
pub extern "C" fn hl_context_end_task(context: *mut Context, task: u64) -> Status {
    guard(|| with_context(context, |context| Ok(context.end_task(task.into())?)))
}
