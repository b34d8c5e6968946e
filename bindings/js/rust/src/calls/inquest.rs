//! What an inquest has found.

use hitlock::{EndReason, Inquest, TaskVerdict, UnitId, Vec2};

use super::calls;

calls! {
    /// The methods of an inquest that change nothing.
    InquestView(inquest: &Inquest);

    /// Whether no further step can change a verdict. That can be some ticks after the task's end.
    fn is_settled() -> bool { inquest.is_settled() }
    /// Why the task ended, if it has.
    fn end() -> Option<EndReason> { inquest.end() }
    /// The corners of the way that a projectile has flown, for drawing.
    fn path() -> &[Vec2] { inquest.path() }
    /// Null if the unit was there in no tick in which the task acted.
    fn verdict(unit: UnitId) -> Option<TaskVerdict> { inquest.verdict(unit) }
    /// The verdict on every unit, by id.
    fn verdicts() -> Vec<TaskVerdict> { inquest.verdicts().collect() }
}
