//! Where a unit was going in one tick, and what it met.

use std::collections::BTreeMap;

use super::Moment;
use super::prelude::*;
use crate::{CommandKind, Course, Event, Fx, UnitId, Vec2, WalkOrder};

/// A picture shows the courses of so many units at most.
pub(super) const MOST_DRAWN: usize = 500;
/// Finding what one unit met goes over all the others, so a picture of a crowd does it for few.
const MOST_UNITS_SEARCHED: usize = 50_000;

/// Less than this is the rounding of a walk's step: 2^-16.
const LEAST_DETOUR: Fx = Fx::from_bits(1 << 16);

/// A move that walls or a crowd have changed, for drawing.
#[derive(Clone, Debug)]
pub(super) struct Detour {
    pub(super) unit: UnitId,
    pub(super) start: Vec2,
    pub(super) wish: Vec2,
    pub(super) end: Vec2,
    /// Where it touched walls.
    pub(super) touches: Vec<Vec2>,
}

/// A command to move, which takes the place of a velocity.
#[derive(Clone, Copy)]
pub(super) struct MoveOrder {
    pub(super) motion: Vec2,
    pub(super) is_knockback: bool,
}

/// The straight step of a walk.
fn step(start: Vec2, order: &WalkOrder) -> Vec2 {
    let way = *order.via().first().unwrap_or(&order.position()) - start;
    match way.with_length(order.speed()) {
        _ if order.has_arrived() => Vec2::ZERO,
        Some(step) if way.length() > order.speed() => step,
        _ => way,
    }
}

impl Moment {
    /// A unit's move. `None` if it is not there, or this tick has no step.
    pub fn course(&self, unit: UnitId) -> Option<Course> {
        self.played().preview.as_ref()?.course(unit)
    }

    pub(super) fn detours(&self) -> Vec<Detour> {
        let (orders, world) = (self.orders(), self.start());
        let arrivals: Vec<_> =
            self.events().iter().filter(|it| matches!(it, Event::Arrived { .. })).collect();
        let detours = self.after().world().stored().filter_map(|own| {
            let (start, end) = (world.position(own.id())?, own.position());
            let ordered = orders.get(&own.id()).map(|order| order.motion);
            let walked = || self.after().walk_order(own.id()).map(|order| step(start, &order));
            let lies_still = !own.is_alive() && start == end;
            let wish = ordered.or_else(walked).unwrap_or(if lies_still {
                Vec2::ZERO
            } else {
                own.velocity()
            });
            let has_arrived =
                |event: &Event| matches!(*event, Event::Arrived { unit, .. } if unit == own.id());
            ((end - start - wish).length() > LEAST_DETOUR
                && !arrivals.iter().copied().any(has_arrived))
            .then(|| Detour { unit: own.id(), start, wish, end, touches: Vec::new() })
        });
        let with_touches = |(place, mut detour): (usize, Detour)| {
            if let Some(course) = (place * world.len() < MOST_UNITS_SEARCHED)
                .then(|| self.course(detour.unit))
                .flatten()
            {
                let walls = course.meetings().iter().filter(|meeting| !meeting.is_push());
                detour.touches.extend(walls.map(|meeting| meeting.contact().point()));
            }
            detour
        };
        detours.take(MOST_DRAWN).enumerate().map(with_touches).collect()
    }

    pub(super) fn order_of(&self, unit: UnitId) -> Option<MoveOrder> {
        self.orders().remove(&unit)
    }

    /// The last order of each unit that no teleport or despawn has cancelled.
    fn orders(&self) -> BTreeMap<UnitId, MoveOrder> {
        let mut orders = BTreeMap::new();
        for command in self.script.applied(self.events()) {
            let Some(id) = command.unit_id() else { continue };
            let order = |to: Vec2, is_knockback| MoveOrder {
                motion: to - self.start().position(id).unwrap_or(to),
                is_knockback,
            };
            match command.kind() {
                CommandKind::MoveTo { position, .. } => orders.insert(id, order(position, false)),
                CommandKind::KnockBack { position, .. } => orders.insert(id, order(position, true)),
                CommandKind::Set { change, .. } if change.position().is_none() => None,
                _ => orders.remove(&id),
            };
        }
        orders
    }
}
