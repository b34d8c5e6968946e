//! Where a unit was going in one tick, and what it met.

use std::collections::BTreeMap;

use super::Moment;
use super::prelude::*;
use crate::{CommandKind, Course, Fx, Tags, UnitId, Vec2};

/// A picture shows the courses of so many units at most.
const MOST_DRAWN: usize = 500;
/// Finding what one unit met goes over all the others, so a picture of a crowd does it for few.
const MOST_UNITS_SEARCHED: usize = 50_000;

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

impl Moment {
    /// A unit's move. `None` if it is not there, or this tick has no step.
    pub fn course(&self, unit: UnitId) -> Option<Course> {
        self.played().preview.as_ref()?.course(unit)
    }

    pub(super) fn detours(&self) -> Vec<Detour> {
        let (orders, world) = (self.orders(), self.start());
        let detours = self.after().world().stored().filter_map(|own| {
            (own.blocked_by() != Tags::NONE || own.mass() > Fx::ZERO).then_some(())?;
            let wish = orders.get(&own.id()).map_or(own.velocity(), |order| order.motion);
            let (start, end) = (world.position(own.id())?, own.position());
            (end - start != wish).then(|| Detour {
                unit: own.id(),
                start,
                wish,
                end,
                touches: Vec::new(),
            })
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
