//! Which bodies are in the way of one unit, shot or line of sight.

use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::Hull;
use crate::world::{Among, Faction, Height, Query, Sizing, Slot, Stops, Tags, UnitRef, World};

/// 2^-20. With less, rounding could put a shot that stops on a wall of no thickness on its far side.
const LEAST_TOLERANCE: Fx = Fx::from_bits(1 << 12);

/// The living bodies, at some height, that are walls for one thing or have one of some tags.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallFilter {
    /// Nothing, if the world has no such wall or all are passed.
    stop: Stops,
    through: Tags,
    /// Those of `blocked_by` or `occluded_by`.
    pub(crate) tags: Tags,
    pub(crate) height: Height,
    /// The caster, or the unit that moves.
    pub(crate) spared: Option<UnitId>,
    /// A bit for each faction whose bodies count. Those without one always do.
    pub(crate) factions: u64,
}

impl World {
    /// The largest gap at which a shot touches a wall.
    #[inline]
    pub(crate) fn wall_tolerance(&self, wall: Slot) -> Fx {
        let is_thin = |hull: Hull<'_>| hull.points.len() <= 2 && hull.radius < LEAST_TOLERANCE;
        match self.tolerance < LEAST_TOLERANCE && self.rules.seals_walls() {
            true if is_thin(self.hull(wall)) => LEAST_TOLERANCE,
            _ => self.tolerance,
        }
    }
}

impl WallFilter {
    pub(crate) const NONE: Self = Self {
        stop: Stops::NONE,
        through: Tags::NONE,
        tags: Tags::NONE,
        height: Height::ANY,
        spared: None,
        factions: u64::MAX,
    };

    /// The walls, at any height, that stop one thing and have none of the tags of `through`.
    #[inline]
    pub(crate) fn new(world: &World, stop: Stops, through: Tags) -> Self {
        let are_any = through != Tags::ALL && world.store.indexes.has_walls(stop);
        Self { stop: if are_any { stop } else { Stops::NONE }, through, ..Self::NONE }
    }

    /// Those for a query, whose caster has this height.
    #[inline]
    pub(crate) fn of_query(world: &World, query: &Query, stop: Stops, lent: Height) -> Self {
        let own = query.filter.height;
        let height = if own == Height::ANY && world.rules.lends_heights() { lent } else { own };
        Self { height, spared: query.caster, ..Self::new(world, stop, query.through_walls) }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.stop == Stops::NONE && self.tags == Tags::NONE
    }

    /// For a search, which must not be made if it [is empty](Self::is_empty).
    #[inline]
    pub(crate) const fn among(&self) -> Among {
        Among { any_tags: self.tags, stops: self.stop, rule: Sizing::BODY }
    }

    #[inline]
    pub(crate) fn admits(&self, unit: UnitRef<'_>) -> bool {
        let is_wall = unit.wall().intersects(self.stop) && !unit.tags().intersects(self.through);
        (is_wall || unit.tags().intersects(self.tags))
            && unit.is_alive()
            && unit.height().overlaps(self.height)
            && Some(unit.id()) != self.spared
            && (unit.faction().bit() & self.factions != 0 || unit.faction() == Faction::NONE)
    }

    /// Whether a unit is a wall for its sight that units can walk into.
    #[inline]
    pub(super) fn is_smoke(&self, unit: UnitRef<'_>) -> bool {
        self.stop == Stops::SIGHT
            && unit.wall().intersects(Stops::SIGHT)
            && !unit.wall().intersects(Stops::UNITS)
            && !unit.tags().intersects(self.through)
    }

    /// Whether it admits a unit by a tag. Such a unit is never a shot's hit, as a building is.
    #[inline]
    pub(crate) fn admits_by_tag(&self, unit: UnitRef<'_>) -> bool {
        unit.tags().intersects(self.tags) && self.admits(unit)
    }

    /// [`World::each_along`], for the bodies that it admits.
    #[inline]
    pub(crate) fn each_along(
        &self,
        world: &World,
        (centre, radius): (Vec2, Fx),
        motion: Vec2,
        mut visit: impl FnMut(Slot, &mut Fx),
    ) {
        if !self.is_empty() {
            world.each_along(
                self.among(),
                centre,
                radius + LEAST_TOLERANCE,
                motion,
                |slot, latest| {
                    if self.admits(world.get(slot)) {
                        visit(slot, latest);
                    }
                },
            );
        }
    }
}
