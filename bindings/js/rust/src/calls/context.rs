//! What a handler can do besides deciding.

use hitlock::{Hit, Hits, Query, TaskId, UnitId, Vec2};

use super::calls;
use crate::handler::Scope;

calls! {
    /// The methods of a handler's context. They need rules 2.
    ContextCalls(scope: &mut Scope<'_, '_>, hits: &mut Hits);

    /// A query against the units where they are at the strike's time.
    fn query(query: Query) -> Vec<Hit> {
        scope.context()?.query(&query, hits)?;
        hits.iter().collect()
    }
    /// Where a unit is at the strike's time.
    fn position(unit: UnitId) -> Option<Vec2> { scope.context()?.position(unit) }
    /// Makes any unit dead from now on, so that it stops no later shot.
    fn kill(unit: UnitId) -> () { scope.context()?.kill(unit)? }
    /// Ends any task as soon as this contact is settled.
    fn end_task(task: TaskId) -> () { scope.context()?.end_task(task)? }
}
