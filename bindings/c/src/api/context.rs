//! What a handler can see and do.

use super::query::with_hits;
use super::world::{World, unknown_unit};
use crate::defs::QueryDef;
use crate::handler::{Context, with_context};
use crate::results::Hit;
use crate::values::Vec2;

export!(
    /// The world with the deaths so far, and its units where they end the tick. It lasts as long as the
    /// context.
    fn hl_context_world(context: *const Context) -> *const World {
        Ok(context.cast())
    }

    /// Gives where a unit is at the strike's time.
    fn hl_context_position(context: *const Context, unit: u64, position: Out<Vec2>) {
        let found = with_context(context, |context| Ok(context.position(unit.into())))?;
        position.put(found.ok_or_else(|| unknown_unit(unit))?.into())
    }

    /// Runs a query against the units where they are at the strike's time.
    fn hl_context_query(context: *const Context, query: &QueryDef, hits: Buffer<Hit>) {
        with_hits(query, |query, found| {
            with_context(context, |context| Ok(context.query(query, found)?))?;
            hits.fill(found.iter().map(Hit::new))
        })
    }

    /// Makes any unit dead from now on, so that it stops no later shot.
    fn hl_context_kill(context: *mut Context, unit: u64) {
        with_context(context, |context| Ok(context.kill(unit.into())?))
    }

    /// Ends any task, as soon as this contact is settled.
    fn hl_context_end_task(context: *mut Context, task: u64) {
        with_context(context, |context| Ok(context.end_task(task.into())?))
    }
);
