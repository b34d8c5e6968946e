//! Sliding, knockbacks and the search for room, as queries.

use alloc::vec::Vec;

use super::body::{MovingBody, wall_filter};
use super::map::{clamped, map, within_map};
use super::room::Room;
use super::slide::{Slide, push_meetings};
use super::slider::list;
use super::walls::{Wall, Walls};
use super::{IN_WALL, old};
use crate::accessors::{accessors, getters};
use crate::error::{Error, check_size, check_vector};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::narrow::{Contact, Separation};
use crate::shape::{Hull, Shape, ShapeKind};
use crate::world::{Height, Slot, Stops, Tags, World};

/// A body to move among walls, which need not be a unit. See [`World::slide`].
///
/// It starts at the origin, facing +x, at any height.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walker {
    shape: Shape,
    pose: Pose,
    blocked_by: Tags,
    through_walls: Tags,
    height: Height,
    ignored: Option<UnitId>,
    /// Whether it stands for a wall, which other walls do not stop.
    is_wall: bool,
}

impl Walker {
    /// A body that walls stop, and also the living units with any of these tags.
    ///
    /// # Errors
    /// If the shape is a sector or a tapered capsule.
    #[inline]
    pub fn new(shape: Shape, blocked_by: Tags) -> Result<Self, Error> {
        shape.check_body()?;
        Ok(Self {
            shape,
            pose: Pose::default(),
            blocked_by,
            through_walls: Tags::NONE,
            height: Height::ANY,
            ignored: None,
            is_wall: false,
        })
    }

    /// Where it starts.
    #[must_use]
    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        Self { pose: Pose::new(position, self.pose.facing()), ..self }
    }

    /// Which way its body points. It never turns.
    #[must_use]
    pub fn with_facing(self, facing: Angle) -> Self {
        Self { pose: Pose::new(self.pose.position(), facing), ..self }
    }

    accessors! {
        /// Only units that share one of these heights block it.
        with_height(height: Height), height;
        /// Other tags that block it.
        with_blocked_by(blocked_by: Tags), blocked_by;
        /// It passes the walls that have one of these tags, or with [`Tags::ALL`] any.
        with_through_walls(through_walls: Tags), through_walls;
    }

    /// The unit that it stands for, which does not block it.
    #[must_use]
    pub fn ignoring(self, id: UnitId) -> Self {
        Self { ignored: Some(id), ..self }
    }

    /// Runs something on its body, if that passes the walls with some tags.
    #[inline]
    fn as_body<T>(
        &self,
        world: &World,
        through: Tags,
        run: impl FnOnce(MovingBody<'_>) -> T,
    ) -> Result<T, Error> {
        let Self { ref shape, pose, blocked_by, height, ignored, .. } = *self;
        check_vector("position", pose.position())?;
        let slot = ignored.and_then(|id| world.find(id));
        let convex;
        let hull = if let ShapeKind::Circle { radius } = shape.kind() {
            Hull::circle(radius)
        } else {
            convex = shape.turned(pose.facing());
            convex.hull()
        };
        let body = MovingBody {
            pose,
            hull,
            bounds: hull.bounds(),
            shape: Some(shape),
            filter: wall_filter(world, through, blocked_by, height),
            slot,
        };
        Ok(run(body))
    }
}

getters! {
    /// A unit that turned, stopped or pushed a moving body.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Meeting {
        /// The unit that was met.
        unit: UnitId,
        /// The point on that unit, and the normal that the body was held off along. The time is the
        /// part of the motion, as it had been turned so far, that came before it.
        contact: Contact,
        /// Whether the two overlapped in a crowd, and not that it blocked the way.
        is_push: bool,
    }
}

impl Meeting {
    pub(super) fn push(world: &World, body: &MovingBody<'_>, pusher: Slot) -> Self {
        let Separation { point, normal, .. } = body.separation(body.pose.position(), world, pusher);
        let contact = Contact { time: Fx::ZERO, point, normal };
        Self { unit: world.get(pusher).id(), contact, is_push: true }
    }

    /// Appends walls that were met together, by id, but for those that are listed from `first` on.
    pub(super) fn append(
        meetings: &mut Vec<Self>,
        first: usize,
        together: impl Iterator<Item = (UnitId, Contact)>,
    ) {
        let start = meetings.len();
        for (unit, contact) in together {
            if meetings[first..start].iter().all(|earlier| earlier.unit != unit) {
                meetings.push(Self { unit, contact, is_push: false });
            }
        }
        meetings[start..]
            .sort_unstable_by_key(|it| (it.unit, it.contact.normal.x, it.contact.normal.y));
        meetings.dedup_by_key(|meeting| (meeting.unit, meeting.is_push));
    }
}

/// The buffers for moving a [`Walker`], and what it last met. Keep one, and nothing allocates.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    slide: Slide,
    room: Room,
    old: old::slide::Slider,
    listed: Vec<Wall>,
    meetings: Vec<Meeting>,
}

impl Walk {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The units that turned or stopped the last slide or knockback, once each: in the order met,
    /// and by id among those met together. After [`World::can_stand`], those that are in the way.
    pub fn meetings(&self) -> &[Meeting] {
        &self.meetings
    }

    #[inline]
    fn travel(&mut self, walls: Walls<'_>, wish: Vec2, slides: bool) -> Vec2 {
        // A slide stays in the circle that has its wish for a diameter.
        let (start, half) =
            (walls.start(), Vec2::from_bits(wish.x.to_bits() / 2, wish.y.to_bits() / 2));
        let is_listed = list(&walls, start + half, half.length_bound(), &mut self.listed);
        if is_listed && self.listed.is_empty() {
            return within_map(walls.world, start, wish);
        }
        let walls = &Walls { listed: is_listed.then_some(&self.listed), ..walls };
        let motion =
            if slides { self.slide.slide(walls, wish) } else { self.slide.stop(walls, wish) };
        push_meetings(walls, &self.slide.met, &mut self.meetings);
        motion
    }
}

impl World {
    /// A unit as a [`Walker`]: its body, pose, height, `blocked_by` and `through_walls`, ignoring itself.
    ///
    /// # Errors
    /// If there is no such unit.
    pub fn walker(&self, id: UnitId) -> Result<Walker, Error> {
        let stored = self.get(self.slot(id)?);
        let (unit, through_walls, is_wall) =
            (stored.to_unit(), stored.through_walls(), stored.wall() != Stops::NONE);
        let (pose, blocked_by, height) = (unit.pose(), unit.blocked_by(), unit.height());
        Ok(Walker {
            shape: unit.shape(),
            pose,
            blocked_by,
            through_walls,
            height,
            ignored: Some(id),
            is_wall,
        })
    }

    /// Where a walker ends if it moves by `motion` and slides along what blocks it. Nothing changes.
    ///
    /// ```
    /// use hitlock::{Shape, Stops, Tags, Unit, UnitId, Walk, Walker, World, fx, vec2};
    ///
    /// let mut world = World::new();
    /// let wall = Unit::new(Shape::rect(vec2!(10, 0.5))?)?.at(vec2!(0, 2.5)).with_wall(Stops::ALL);
    /// world.insert(UnitId::new(1), wall)?;
    ///
    /// let (hero, mut walk) = (Walker::new(Shape::circle(fx!(0.5))?, Tags::NONE)?, Walk::new());
    /// let end = world.slide(&hero, vec2!(4, 4), &mut walk)?;
    /// assert_eq!(end, vec2!(4, 1.5));
    /// assert_eq!(walk.meetings()[0].contact().normal(), vec2!(0, -1));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the walker's position or the motion is out of range.
    pub fn slide(&self, walker: &Walker, motion: Vec2, walk: &mut Walk) -> Result<Vec2, Error> {
        self.walk(walker, motion, walk, true)
    }

    /// Like [`slide`](Self::slide), but the walker stops at the first contact.
    ///
    /// # Errors
    /// If the walker's position or the motion is out of range.
    pub fn knock_back(
        &self,
        walker: &Walker,
        motion: Vec2,
        walk: &mut Walk,
    ) -> Result<Vec2, Error> {
        self.walk(walker, motion, walk, false)
    }

    /// The nearest spot to `position`, within `range` of it, at which a walker overlaps nothing that
    /// blocks it. It is never across a fence: the straight way there may leave walls, but enters none
    /// from the open or from a building, and no building at all. A tie goes to the nearest to where
    /// the walker stands, then to the greatest x and y.
    ///
    /// # Errors
    /// If a position or the range is out of range, or the range is negative.
    pub fn find_room(
        &self,
        walker: &Walker,
        position: Vec2,
        range: Fx,
        walk: &mut Walk,
    ) -> Result<Option<Vec2>, Error> {
        check_vector("position", position)?;
        check_size("range", range)?;
        walker.as_body(self, walker.through_walls, |body| match self.rules.keeps_units_out() {
            true => walk.room.find(&Walls::new(self, body), position, range, body.pose.position()),
            false => walk.old.find_room(self, body, position, range),
        })
    }

    /// Whether a walker, such as a building that is about to be built, can stand where it is: within
    /// the bounds, and in no wall and no body of its `blocked_by`. It may stand flush against them.
    /// The walk's [meetings](Walk::meetings) name those that are in the way, by id.
    ///
    /// ```
    /// use hitlock::{Shape, Stops, Tags, Unit, UnitId, Walk, Walker, World, vec2};
    ///
    /// let house = Shape::rect(vec2!(1, 1))?;
    /// let mut world = World::new();
    /// world.insert(UnitId::new(1), Unit::new(house.clone())?.with_wall(Stops::ALL))?;
    ///
    /// let (site, mut walk) = (Walker::new(house, Tags::NONE)?, Walk::new());
    /// assert!(world.can_stand(&site.clone().at(vec2!(2, 0.5)), &mut walk)?);
    /// assert!(!world.can_stand(&site.at(vec2!(1.9, 0.5)), &mut walk)?);
    /// assert_eq!(walk.meetings()[0].unit(), UnitId::new(1));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the walker's position is out of range.
    pub fn can_stand(&self, walker: &Walker, walk: &mut Walk) -> Result<bool, Error> {
        let Walk { room, meetings, .. } = walk;
        walker.as_body(self, walker.through_walls, |body| {
            let position = body.pose.position();
            meetings.clear();
            // Without the padding of a thin body, so that any body may stand flush.
            room.each_gap(&Walls { body, ..Walls::new(self, body) }, |wall, gap| {
                if gap < -IN_WALL {
                    meetings.push(Meeting { is_push: false, ..Meeting::push(self, &body, wall) });
                }
            });
            meetings.sort_unstable_by_key(Meeting::unit);
            meetings.dedup();
            meetings.is_empty() && clamped(position, map(self)) == position
        })
    }

    fn walk(
        &self,
        walker: &Walker,
        wish: Vec2,
        walk: &mut Walk,
        slides: bool,
    ) -> Result<Vec2, Error> {
        check_vector("motion", wish)?;
        let through = if walker.is_wall { Tags::ALL } else { walker.through_walls };
        let motion = walker.as_body(self, through, |body| {
            walk.meetings.clear();
            match self.rules.keeps_units_out() {
                true => walk.travel(Walls::new(self, body), wish, slides),
                false => walk.old.walk(self, body, (wish, slides), &mut walk.meetings),
            }
        });
        Ok(walker.pose.position() + motion?)
    }
}
