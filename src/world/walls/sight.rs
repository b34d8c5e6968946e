//! Lines of sight and of fire: which bodies stand between an origin and a unit.

use super::WallFilter;
use super::cover::{Inset, centre};
use crate::error::{Error, check_vector};
use crate::math::{Fx, Vec2};
use crate::narrow::{Target, hides};
use crate::world::{Height, Moment, Slot, Stops, Tags, TargetRadius, World};

/// 2^-10, twice as deep as a unit can be in a wall.
pub(super) const MARGIN: Fx = Fx::from_bits(1 << 22);

/// 2^-19. A wall is not deep in another, and a wide margin would put it behind its neighbours.
const WALL_MARGIN: Fx = Fx::from_bits(1 << 13);

/// Where cover or sight is judged from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Eye {
    #[default]
    Origin,
    /// From the caster, who stands here, if a wall is between it and the origin.
    Caster(Vec2),
    /// A little back along a shot's way, which began here, so that it is on no wall's face.
    Trailing(Vec2),
}

impl Eye {
    /// Where it is, for something with this origin among these walls.
    #[inline]
    pub(crate) fn position(self, moment: Moment<'_>, walls: WallFilter, origin: Vec2) -> Vec2 {
        match self {
            Self::Caster(caster)
                if caster != origin
                    && !Lines::new(caster, walls).is_clear(moment, origin, None) =>
            {
                caster
            }
            Self::Trailing(start) => origin.move_towards(start, MARGIN),
            _ => origin,
        }
    }
}

/// What can be seen, or reached, from one origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    /// A unit is hidden if its position is behind one of these,
    hiding: Lines,
    /// and covered if all of its body is behind these.
    covering: Lines,
    is_by_position: bool,
}

/// Lines from one point, among some walls.
#[derive(Clone, Copy, Debug)]
struct Lines {
    from: Vec2,
    walls: WallFilter,
    /// The walls that crossed the latest lines, and so most likely cross the next one.
    last_walls: [Option<Slot>; 4],
}

impl Sight {
    #[inline]
    pub(crate) const fn new(origin: Vec2, hiding: WallFilter) -> Self {
        let (hiding, covering) = (Lines::new(origin, hiding), Lines::new(origin, WallFilter::NONE));
        Self { hiding, covering, is_by_position: false }
    }

    /// The same, where these walls give cover too.
    #[inline]
    pub(crate) fn with_cover(
        mut self,
        moment: Moment<'_>,
        walls: WallFilter,
        eye: Eye,
        rule: TargetRadius,
    ) -> Self {
        if walls.is_empty() {
            return self;
        }
        (self.covering.walls, self.is_by_position) = (walls, rule == TargetRadius::Center);
        self.covering.from = eye.position(moment, walls, self.hiding.from);
        self
    }

    /// Whether it sees every unit.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.hiding.walls.is_empty() && self.covering.walls.is_empty()
    }

    #[inline(always)]
    pub(crate) fn sees(&mut self, moment: Moment<'_>, slot: Slot) -> bool {
        self.is_open() || self.sees_at(moment, slot, moment.position(slot))
    }

    /// Whether it would see a unit that stood at a position.
    pub(crate) fn sees_at(&mut self, moment: Moment<'_>, slot: Slot, at: Vec2) -> bool {
        self.hiding.is_clear(moment, at, Some(slot)) && !self.is_covered(moment, slot, at)
    }

    /// If a unit at a position is not seen, the first wall on the line to its middle.
    pub(crate) fn hidden_by(mut self, moment: Moment<'_>, slot: Slot, at: Vec2) -> Option<Slot> {
        let middle = self.middle(moment.world, slot, at);
        let cover = self.is_covered(moment, slot, at).then_some(&self.covering);
        self.hiding.first_wall(moment, at, slot).or_else(|| cover?.first_wall(moment, middle, slot))
    }

    #[inline]
    fn middle(&self, world: &World, slot: Slot, at: Vec2) -> Vec2 {
        if self.is_by_position || world.get(slot).is_round() {
            at
        } else {
            at + centre(world.hull(slot))
        }
    }

    #[inline]
    fn is_covered(&mut self, moment: Moment<'_>, slot: Slot, at: Vec2) -> bool {
        !self.covering.walls.is_empty()
            && !self.covering.is_clear(moment, self.middle(moment.world, slot, at), Some(slot))
            && (self.is_by_position || self.covering.hide_edges(moment, slot, at))
    }
}

impl Lines {
    #[inline]
    const fn new(from: Vec2, walls: WallFilter) -> Self {
        Self { from, walls, last_walls: [None; 4] }
    }

    #[inline]
    fn is_clear(&mut self, moment: Moment<'_>, to: Vec2, target: Option<Slot>) -> bool {
        self.walls.is_empty() || self.meets_none(moment, to, target)
    }

    /// Whether those to a unit's nearest point and to both of its edges are blocked.
    #[inline(never)]
    fn hide_edges(&mut self, moment: Moment<'_>, slot: Slot, at: Vec2) -> bool {
        let world = moment.world;
        let depth = if world.get(slot).wall() == Stops::NONE { MARGIN } else { WALL_MARGIN };
        Inset::new(world.hull(slot), depth + world.tolerance * 2).is_none_or(|body| {
            body.seen_from(self.from - at).is_some_and(|points| {
                points.into_iter().all(|point| !self.is_clear(moment, at + point, Some(slot)))
            })
        })
    }

    fn meets_none(&mut self, moment: Moment<'_>, to: Vec2, target: Option<Slot>) -> bool {
        let is_hider = |wall: Slot| Some(wall) != target && self.is_crossed(moment, to, wall);
        if self.last_walls.iter().map_while(|&wall| wall).any(is_hider) {
            return false;
        }
        let mut found = None;
        self.walls.each_along(
            moment.world,
            (self.from, Fx::ZERO),
            to - self.from,
            |wall, latest| {
                if is_hider(wall) {
                    (found, *latest) = (Some(wall), -Fx::ONE);
                }
            },
        );
        if found.is_some() {
            let [first, second, third, _] = self.last_walls;
            self.last_walls = [found, first, second, third];
        }
        found.is_none()
    }

    /// Of the walls that cross a line, the one that it touches first.
    fn first_wall(&self, moment: Moment<'_>, to: Vec2, target: Slot) -> Option<Slot> {
        let (world, way, mut first) = (moment.world, to - self.from, None);
        self.walls.each_along(world, (self.from, Fx::ZERO), way, |wall, latest| {
            if wall != target && self.is_crossed(moment, to, wall) {
                let body = Target { hull: world.hull(wall), at: moment.position(wall) - self.from };
                let time = body.ray_time(way, world.tolerance);
                let found = (time.unwrap_or(Fx::ONE), world.get(wall).id(), wall);
                *latest = first.insert(first.map_or(found, |first| found.min(first))).0;
            }
        });
        first.map(|(_, _, wall)| wall)
    }

    #[inline]
    fn is_crossed(&self, moment: Moment<'_>, to: Vec2, wall: Slot) -> bool {
        let ends = [self.from, to];
        moment.is_between(ends, wall) && !self.walls.is_inner_smoke(moment, ends, wall)
    }
}

impl Moment<'_> {
    /// False only if a wall stands still, and a circle that moves between two points misses it.
    #[inline]
    pub(crate) fn may_touch(self, ends: [Vec2; 2], radius: Fx, wall: Slot) -> bool {
        let (world, at) = (self.world, self.position(wall));
        let aligned =
            world.store.indexes.turned(wall).aligned.filter(|_| at == world.get(wall).position());
        let reach = radius + world.wall_tolerance(wall);
        aligned.is_none_or(|aligned| {
            aligned.is_crossed(ends.map(|end| end - at), reach) != Some(false)
        })
    }

    /// Whether a unit's body hides one point from another. A building hides nothing from inside, so
    /// that a shell which is aimed at one splashes those around it.
    #[inline]
    pub(in crate::world) fn is_between(self, [from, to]: [Vec2; 2], wall: Slot) -> bool {
        let (world, at, tolerance) = (self.world, self.position(wall), self.world.tolerance);
        let is_round = world.get(wall).is_round();
        let aligned = if is_round { None } else { world.store.indexes.turned(wall).aligned };
        let (unit, body) = (world.get(wall), || Target { hull: world.hull(wall), at: at - from });
        aligned
            .and_then(|aligned| aligned.is_crossed([from - at, to - at], tolerance))
            .unwrap_or_else(|| hides(body(), to - from, tolerance))
            && !(unit.is_building() && body().distance() < -MARGIN)
    }
}

impl World {
    /// Whether one point can be seen from another: no living wall that stops sight, and no living
    /// body with any of the tags, shares the height and stands between them. Grazing a corner hides,
    /// and so does a seam between flush tiles. A surface that the segment only leaves, at either end, does not.
    ///
    /// ```
    /// use hitlock::{Height, Shape, Stops, Tags, Unit, UnitId, World, vec2};
    ///
    /// let mut world = World::new();
    /// world.insert(UnitId::new(1), Unit::new(Shape::rect(vec2!(1, 4))?)?.with_wall(Stops::ALL))?;
    /// assert!(!world.is_clear(vec2!(-3, 0), vec2!(3, 0), Tags::NONE, Height::ANY)?);
    /// assert!(world.is_clear(vec2!(-3, 0), vec2!(-1, 2), Tags::NONE, Height::ANY)?);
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
        let mut walls = WallFilter::new(self, Stops::SIGHT, Tags::NONE);
        (walls.tags, walls.height) = (tags, height);
        Ok(Lines::new(from, walls).is_clear(self.now(), to, None))
    }
}
