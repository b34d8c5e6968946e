//! What queries and steps report: one list of each result's keys, for serde, the command's JSON,
//! dumps and JavaScript.

use crate::error::Error;
use crate::sim::{Bump, Event};

/// Calls a macro with a row for each result: `Name(it in Type) { key: Type = value, }`, with doc
/// comments. The caller names `it`, brings the types into scope, and may give a verdict more rows.
///
/// A result has all its keys, with none where one does not apply. New ones go at its end.
#[doc(hidden)]
#[macro_export]
macro_rules! with_results {
    ($then:ident, $it:ident $(, { $($more_of_verdict:tt)* })?) => {$then! {
        /// When and where two things first touch.
        Contact($it in Contact) {
            /// The part of the motion that was done, 0 to 1.
            time: Fx = $it.time(),
            point: Vec2 = $it.point(),
            normal: Vec2 = $it.normal(),
        }
        /// A box along the axes.
        Bounds($it in Bounds) {
            min: Vec2 = $it.min(),
            max: Vec2 = $it.max(),
        }
        /// A unit that a query found. Only a sweep has a time, point and normal.
        Hit($it in Hit) {
            id: UnitId = $it.id(),
            distance: Fx = $it.distance(),
            time: Option<Fx> = $it.contact().map(|contact| contact.time()),
            point: Option<Vec2> = $it.contact().map(|contact| contact.point()),
            normal: Option<Vec2> = $it.contact().map(|contact| contact.normal()),
            /// The signed distance from the query's origin to the unit's edge, for falloff.
            edge_distance: Option<Fx> = $it.edge_distance(),
        }
        /// How many units got how far.
        Funnel($it in Funnel) {
            scene: usize = $it.scene(),
            broad: usize = $it.broad(),
            filtered: usize = $it.filtered(),
            tested: usize = $it.tested(),
            hit: usize = $it.hit(),
        }
        /// What became of one unit in one query, or in one tick of a task.
        Verdict($it in Verdict) {
            unit: UnitId = $it.unit(),
            /// Where it dropped out, or `"hit"`.
            stage: Stage = $it.stage(),
            reason: Option<Reason> = $it.reason(),
            /// The signed distance from the shape to the unit. For a sweep, the closest approach.
            gap: Option<Fx> = $it.gap(),
            /// Where the unit is in the shape's frame.
            local: Vec2 = $it.local(),
            distance: Fx = $it.distance(),
            angle: Angle = $it.angle(),
            time: Option<Fx> = $it.contact().map(|contact| contact.time()),
            point: Option<Vec2> = $it.contact().map(|contact| contact.point()),
            normal: Option<Vec2> = $it.contact().map(|contact| contact.normal()),
            /// The body that hides the unit, or that stopped the projectile short of it.
            blocker: Option<UnitId> = $it.blocker(),
            bounds: Bounds = $it.bounds(),
            $($($more_of_verdict)*)?
        }
        /// What became of one unit in a task's whole life.
        TaskVerdict($it in TaskVerdict) {
            unit: UnitId = $it.unit(),
            /// Why it was missed. A hit has none.
            cause: Option<Cause> = $it.cause(),
            /// The detail of the cause.
            reason: Option<Reason> = $it.reason(),
            hits: u64 = $it.hits(),
            /// The nearest that the shape or its burst really came.
            gap: Option<Fx> = $it.gap(),
            /// When it came nearest, or first hit.
            tick: u64 = $it.tick(),
            time: Fx = $it.time(),
            /// Where the shape was then.
            origin: Vec2 = $it.origin(),
            /// Where the unit was then.
            position: Vec2 = $it.position(),
            /// Whether it is the burst that hit, that would have, or that the reason is about.
            burst: bool = $it.is_by_burst(),
            /// The wall or the unit that is to blame, and then any that stood behind that.
            blockers: Vec<UnitId> = $it.blockers().to_vec(),
            /// When the shot would have hit: without the blockers, or with more range.
            would_hit_tick: Option<u64> = $it.would_hit_tick(),
            /// For bad aim or too little range, by how much.
            best_gap: Option<Fx> = $it.best_gap(),
            $($($more_of_verdict)*)?
        }
        /// A contact that a handler decides on.
        Strike($it in Strike) {
            task_id: TaskId = $it.task(),
            unit: UnitId = $it.unit(),
            /// The part of the tick that had passed, 0 to 1.
            time: Fx = $it.time(),
            point: Option<Vec2> = $it.contact().map(|contact| contact.point()),
            normal: Option<Vec2> = $it.contact().map(|contact| contact.normal()),
            burst: bool = $it.is_burst(),
            /// For a burst, the signed distance from its origin to the unit's edge.
            edge_distance: Option<Fx> = $it.edge_distance(),
            caster: Option<UnitId> = $it.caster(),
            task_user: u64 = $it.task_user(),
            unit_user: u64 = $it.unit_user(),
        }
        /// The fields that every event has.
        AnyEvent($it in Event) {
            kind: &'static str = $it.kind(),
            task_id: Option<TaskId> = $it.task(),
            /// For an `end` or a `bounce`, the blocker.
            unit: Option<UnitId> = $it.unit(),
            /// The part of the tick that had passed, 0 to 1.
            time: Fx = $it.time(),
            reason: Option<&'static str> = $it.reason(),
            point: Option<Vec2> = $it.contact().map(|contact| contact.point()),
            normal: Option<Vec2> = $it.contact().map(|contact| contact.normal()),
            /// Where a projectile ended.
            position: Option<Vec2> = if let Event::End { position, .. } = $it { *position } else { None },
            /// Why a command was refused, in words.
            message: Option<String> = $crate::text::refusal($it).map(|(_, error)| error.to_string()),
            burst: bool = $it.strike().is_some_and(Strike::is_burst),
            /// For a hit of a burst, the signed distance from its origin to the unit's edge.
            edge_distance: Option<Fx> = $it.strike().and_then(Strike::edge_distance),
            /// The body that stopped a knockback.
            blocker: Option<UnitId> = $crate::text::bump($it).map(|bump| bump.blocker()),
            caster: Option<UnitId> = $it.strike().and_then(Strike::caster),
            task_user: Option<u64> = $it.task_user(),
            unit_user: Option<u64> = $it.unit_user(),
            blocker_user: Option<u64> = $crate::text::bump($it).map(|bump| bump.blocker_user()),
            /// The place in the step's list of a command that was refused.
            command: Option<usize> = $crate::text::refusal($it).map(|(command, _)| command),
            /// Why it was refused, as the number of an error.
            code: Option<u32> = $crate::text::refusal($it).map(|(_, error)| error.code()),
        }
    }};
}

pub const fn bump(event: &Event) -> Option<&Bump> {
    if let Event::Bump(bump) = event { Some(bump) } else { None }
}

/// The place of the command, and the error.
pub const fn refusal(event: &Event) -> Option<(usize, &Error)> {
    if let Event::Refused { command, error, .. } = event { Some((*command, error)) } else { None }
}
