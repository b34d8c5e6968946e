//! What steps report.

use hitlock as rs;
use rs::text::{bump, refusal};
use rs::{Event, TaskId, UnitId};

use super::Contact;
use crate::defs::{EventKind, Shape, event_kind};
use crate::status::Status;
use crate::values::{Angle, Bool, Fx, Opt, Vec2};
use crate::words::*;

structs! {
    /// Something that happened in a step. Fields that do not apply to its kind are zero.
    SimEvent(event: &Event) {
        /// What happened.
        kind: EventKind = event_kind(event),
        /// Whether it is a hit of the task's burst.
        is_burst: Bool = event.strike().is_some_and(rs::Strike::is_burst),
        /// The part of the tick that had passed, 0 to 1.
        time: Fx = event.time(),
        /// The task that it is about.
        task: u64 = event.task().map_or(0, TaskId::get),
        /// That task's user value.
        task_user: u64 = event.task_user().unwrap_or(0),
        /// The unit that it is about, unless that is a blocker.
        unit: u64 = event.unit().filter(|_| !is_block(event)).map_or(0, UnitId::get),
        /// That unit's user value.
        unit_user: u64 = event.unit_user().filter(|_| !is_block(event)).unwrap_or(0),
        /// The task's caster, for a hit, an enter, a bounce or a block.
        caster: Opt<u64> = event.strike().and_then(rs::Strike::caster).map(UnitId::get),
        /// The body that ended or reflected a projectile, or stopped a knockback.
        blocker: Opt<u64> = blocker(event).map(|(id, _)| id.get()),
        /// That body's user value.
        blocker_user: u64 = blocker(event).map_or(0, |(_, user)| user),
        /// Of a swept hit or enter, a block, a bounce or a bump.
        contact: Opt<Contact> = event.contact().map(Contact::new),
        /// For a hit of a burst, the signed distance from its origin to the unit's edge.
        edge_distance: Opt<Fx> = event.strike().and_then(rs::Strike::edge_distance),
        /// Where a projectile ended.
        position: Opt<Vec2> =
            if let Event::End { position, .. } = *event { position } else { None },
        /// Why the task ended.
        end_reason: EndReason =
            if let Event::End { reason, .. } = *event { Some(reason) } else { None },
        /// Why the unit exited.
        exit_reason: ExitReason =
            if let Event::Exit { reason, .. } = *event { Some(reason) } else { None },
        /// Why the command was refused.
        refusal: Refusal =
            if let Event::Refused { reason, .. } = *event { Some(reason) } else { None },
        /// The error that the command was refused with.
        error: Status = refusal(event).map_or(0, |(_, error)| error.code()),
        /// The refused command's place among the step's, from 0.
        command: u64 = refusal(event).map_or(0, |(place, _)| place as u64),
    }

    /// A task's contact with a unit, for the handler to decide on.
    Strike(strike: &rs::Strike, is_blocker: bool) {
        /// The task.
        task: u64 = strike.task().get(),
        /// The task's user value.
        task_user: u64 = strike.task_user(),
        /// The task's caster, unless it has none or that is gone.
        caster: Opt<u64> = strike.caster().map(UnitId::get),
        /// The unit.
        unit: u64 = strike.unit().get(),
        /// The unit's user value.
        unit_user: u64 = strike.unit_user(),
        /// The part of the tick that has passed, 0 to 1.
        time: Fx = strike.time(),
        /// For a swept task: when and where.
        contact: Opt<Contact> = strike.contact().map(Contact::new),
        /// For a hit of a burst, the signed distance from its origin to the unit's edge.
        edge_distance: Opt<Fx> = strike.edge_distance(),
        /// Whether it is a hit of the task's burst.
        is_burst: Bool = strike.is_burst(),
        /// Whether it is the handler of blockers that is asked, for a function that serves as both.
        is_blocker: Bool = is_blocker,
    }

    /// Where a unit was told to walk.
    WalkOrder(order: rs::WalkOrder) {
        /// Its goal.
        position: Vec2 = order.position(),
        /// How far it goes in a tick.
        speed: Fx = order.speed(),
        /// How many points of the way are still ahead.
        waypoints: u32 = order.via().len() as u32,
        /// Whether it has arrived.
        arrived: Bool = order.has_arrived(),
    }

    /// A task that is running or waiting.
    TaskState(state: &rs::TaskState, tick: u64, pose: Option<rs::Pose>) {
        /// Its id.
        id: u64 = state.id().get(),
        /// Its user value.
        user: u64 = state.task().user(),
        /// The first tick in which it acts.
        first_tick: u64 = state.first_tick(),
        /// Its hits so far.
        hits: u64 = state.hits(),
        /// Its bounces so far.
        bounces: u32 = state.bounces(),
        /// The unit that it homes on.
        target: Opt<u64> = state.target().map(UnitId::get),
        /// A projectile's velocity, once it is launched.
        velocity: Opt<Vec2> = state.velocity(),
        /// Its shape as it has grown, for drawing.
        shape: Shape = &state.task().shape_at(tick.saturating_sub(state.first_tick())),
        /// Where that shape stands, unless its caster is gone.
        position: Opt<Vec2> = pose.map(rs::Pose::position),
        /// How that shape is turned.
        facing: Angle = pose.map(rs::Pose::facing).unwrap_or_default(),
    }
}

/// Whether the core's event has a projectile's blocker as its unit.
const fn is_block(event: &Event) -> bool {
    matches!(event, Event::Bounce(_) | Event::End { .. })
}

/// Its id and its user value.
fn blocker(event: &Event) -> Option<(UnitId, u64)> {
    let of_shot = event.unit().zip(event.unit_user()).filter(|_| is_block(event));
    of_shot.or(bump(event).map(|bump| (bump.blocker(), bump.blocker_user())))
}
