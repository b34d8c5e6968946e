//! What a handler can see and do.

use super::query::ask;
use super::world::{World, unknown_unit};
use crate::defs::QueryDef;
use crate::handler::Context;
use crate::results::Hit;
use crate::values::Vec2;

export! {
    /// The world with the deaths so far, and its units where they end the tick. It lasts as long as the context.
    fn hl_context_world(context: *const Context) -> *const World { context.cast() }
    /// Gives where a unit is at the strike's time.
    fn hl_context_position(context: Ref<Context>, unit: u64, position: Out<Vec2>) {
        position.put(context.position(unit.into()).ok_or_else(|| unknown_unit(unit))?)
    }
    /// Runs a query against the units where they are at the strike's time.
    fn hl_context_query(context: Ref<Context>, query: &QueryDef, hits: Buffer<Hit>) {
        ask(query, &hits, |query, found| Ok(context.query(query, found)?))?
    }
    /// Makes any unit dead from now on, so that it stops no later shot.
    fn hl_context_kill(context: Mut<Context>, unit: u64) { context.kill(unit.into())? }
    /// Ends any task, as soon as this contact is settled.
    fn hl_context_end_task(context: Mut<Context>, task: u64) { context.end_task(task.into())? }
}
