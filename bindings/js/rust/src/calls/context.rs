//! What a handler can do besides deciding.

use hitlock::{Context, Hit, Hits, Query, TaskId, UnitId, Vec2};

use super::calls;

calls! {
    /// The methods of a handler's context.
    ContextCalls(context: &mut Context<'_>, hits: &mut Hits);

    /// A query against the units where they are at the strike's time.
    fn query(query: Query) -> Vec<Hit> {
        context.query(&query, hits)?;
        hits.iter().collect()
    }
    /// Where a unit is at the strike's time.
    fn position(unit: UnitId) -> Option<Vec2> { context.position(unit) }
    /// Makes any unit dead from now on, so that it stops no later shot.
    fn kill(unit: UnitId) -> () { context.kill(unit)? }
    /// Ends any task as soon as this contact is settled.
    fn end_task(task: TaskId) -> () { context.end_task(task)? }
}
