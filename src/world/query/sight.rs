//! Lines of sight: which bodies stand between an origin and a unit.

use crate::error::{Error, check_vector};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::narrow::{Target, hides};
use crate::world::{Among, Height, Moment, Slot, Tags, World};

/// What can be seen from one origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    origin: Vec2,
    caster: Option<UnitId>,
    tags: Tags,
    height: Height,
    /// The walls that hid the latest hidden units, and so most likely hide the next one.
    last_walls: [Option<Slot>; 4],
}

impl Sight {
    /// Living bodies hide if they have any of the tags and share a height, but never the caster's.
    #[inline]
    pub(crate) const fn new(
        origin: Vec2,
        caster: Option<UnitId>,
        tags: Tags,
        height: Height,
    ) -> Self {
        Self { origin, caster, tags, height, last_walls: [None; 4] }
    }

    /// Whether nothing hides a unit.
    #[inline]
    pub(crate) fn sees(&mut self, moment: Moment<'_>, slot: Slot) -> bool {
        self.tags == Tags::NONE || self.reaches(moment, moment.position(slot), Some(slot))
    }

    /// Of the bodies that hide a unit, the one that the segment touches first.
    pub(crate) fn hidden_by(&self, moment: Moment<'_>, slot: Slot) -> Option<Slot> {
        let (world, to, mut first) = (moment.world, moment.position(slot), None);
        self.each_wall(moment, to, |wall, latest| {
            if wall != slot && self.is_hidden(moment, to, wall) {
                let time = self.body(moment, wall).ray_time(to - self.origin, world.tolerance);
                let found = (time.unwrap_or(Fx::ONE), world.get(wall).id(), wall);
                *latest = first.insert(first.map_or(found, |first| found.min(first))).0;
            }
        });
        first.map(|(_, _, wall)| wall)
    }

    fn reaches(&mut self, moment: Moment<'_>, to: Vec2, target: Option<Slot>) -> bool {
        let is_hider = |wall: Slot| Some(wall) != target && self.is_hidden(moment, to, wall);
        if self.last_walls.iter().map_while(|&wall| wall).any(is_hider) {
            return false;
        }
        let mut found = None;
        self.each_wall(moment, to, |wall, latest| {
            if is_hider(wall) {
                (found, *latest) = (Some(wall), -Fx::ONE);
            }
        });
        if found.is_some() {
            let [first, second, third, _] = self.last_walls;
            self.last_walls = [found, first, second, third];
        }
        found.is_none()
    }

    #[inline]
    fn each_wall(&self, moment: Moment<'_>, to: Vec2, visit: impl FnMut(Slot, &mut Fx)) {
        if self.tags != Tags::NONE {
            let walls = Among::tagged(self.tags);
            moment.world.each_along(walls, self.origin, Fx::ZERO, to - self.origin, visit);
        }
    }

    #[inline]
    fn body<'a>(&self, moment: Moment<'a>, wall: Slot) -> Target<'a> {
        Target { hull: moment.world.hull(wall), at: moment.position(wall) - self.origin }
    }

    pub(super) fn is_hidden(&self, moment: Moment<'_>, to: Vec2, wall: Slot) -> bool {
        let (world, unit, at) = (moment.world, moment.world.get(wall), moment.position(wall));
        let aligned = if unit.is_round() { None } else { world.store.indexes.turned(wall).aligned };
        aligned
            .and_then(|aligned| aligned.is_crossed([self.origin - at, to - at], world.tolerance))
            .unwrap_or_else(|| hides(self.body(moment, wall), to - self.origin, world.tolerance))
            && Some(unit.id()) != self.caster
            && unit.is_solid(self.tags, self.height)
    }
}

impl World {
    /// Whether one point can be seen from another: no living body that has any of the tags and
    /// shares the height stands between them. Grazing a corner hides, and so does a seam between
    /// flush tiles. A surface that the segment only leaves, at either end, does not.
    ///
    /// ```
    /// use hitlock::{Height, Shape, Tags, Unit, UnitId, World, vec2};
    ///
    /// const WALL: Tags = Tags::bit(0);
    /// let mut world = World::new();
    /// world.insert(UnitId::new(1), Unit::new(Shape::rect(vec2!(1, 4))?)?.with_tags(WALL))?;
    /// assert!(!world.is_clear(vec2!(-3, 0), vec2!(3, 0), WALL, Height::ANY)?);
    /// assert!(world.is_clear(vec2!(-3, 0), vec2!(-1, 2), WALL, Height::ANY)?);
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a point is out of range.
    pub fn is_clear(
        &self,
        from: Vec2,
        to: Vec2,
        tags: Tags,
        height: Height,
    ) -> Result<bool, Error> {
        check_vector("from", from)?;
        check_vector("to", to)?;
        Ok(Sight::new(from, None, tags, height).reaches(self.now(), to, None))
    }
}
