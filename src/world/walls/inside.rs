//! Points that lie in walls: a line that runs through smoke, and a shell that lands on terrain.

use super::WallFilter;
use super::sight::MARGIN;
use crate::math::{Fx, Vec2};
use crate::narrow::Target;
use crate::world::{Moment, Slot, UnitRef};

impl WallFilter {
    /// Whether a wall that a line crosses is smoke, and the line comes to it through smoke. So a cloud
    /// hides nothing from inside, however many pieces it has.
    #[inline]
    pub(crate) fn is_inner_smoke(&self, moment: Moment<'_>, ends: [Vec2; 2], wall: Slot) -> bool {
        self.is_smoke(moment.world.get(wall)) && self.comes_through_smoke(moment, ends, wall)
    }

    #[inline(never)]
    fn comes_through_smoke(&self, moment: Moment<'_>, [from, to]: [Vec2; 2], wall: Slot) -> bool {
        let (world, way) = (moment.world, to - from);
        let body = Target { hull: world.hull(wall), at: moment.position(wall) - from };
        let entry = from + way * body.ray_time(way, world.tolerance).unwrap_or(Fx::ONE);
        let before = entry.move_towards(from, MARGIN);
        self.has_one_within(moment, (before, Fx::ZERO), |unit| self.is_smoke(unit))
    }

    /// Whether a point lies on one of these walls that is terrain, and none of some others.
    pub(crate) fn has_terrain_at(&self, moment: Moment<'_>, point: Vec2, others: &Self) -> bool {
        let counts = |unit: UnitRef<'_>| !unit.is_building() && !others.admits(unit);
        self.has_one_within(moment, (point, MARGIN), counts)
    }

    /// Whether any of these walls that counts has at most some gap from a point.
    fn has_one_within(
        &self,
        moment: Moment<'_>,
        (point, gap): (Vec2, Fx),
        counts: impl Fn(UnitRef<'_>) -> bool,
    ) -> bool {
        let mut has_one = false;
        self.each_along(moment.world, (point, gap), Vec2::ZERO, |wall, latest| {
            if counts(moment.world.get(wall)) && moment.edge_distance(point, wall) <= gap {
                (has_one, *latest) = (true, -Fx::ONE);
            }
        });
        has_one
    }
}
