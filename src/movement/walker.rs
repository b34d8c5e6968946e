//! Sliding, knockbacks and the search for room, as queries.

use alloc::vec::Vec;

use super::room::PLACED_GAP;
use super::slide::{Met, OVERREACH, Slider, halved, within_map};
use super::walls::{MovingBody, Wall, Walls, passed_walls, wall_filter};
use crate::accessors::{accessors, getters};
use crate::error::{Error, check_size, check_vector};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::narrow::{Contact, Separation};
use crate::shape::{Hull, Shape, ShapeKind};
use crate::world::{Height, Slot, Tags, World};

/// With more walls than this around a motion, each straight piece searches along its own way.
const MAX_LISTED: usize = 16;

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

    #[inline]
    fn among<T>(&self, world: &World, run: impl FnOnce(&Walls<'_>) -> T) -> Result<T, Error> {
        let Self { ref shape, pose, blocked_by, through_walls, height, ignored } = *self;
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
            filter: wall_filter(world, through_walls, blocked_by, height),
            slot,
        };
        Ok(run(&Walls::new(world, body)))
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
}

/// Appends the walls of a slide, once each: in the order met, and by id among those met together.
pub(super) fn push_meetings(walls: &Walls<'_>, met: &[Met], meetings: &mut Vec<Meeting>) {
    let first = meetings.len();
    for together in met.chunk_by(Met::is_with) {
        let start = meetings.len();
        for met in together {
            let unit = walls.world.get(met.slot).id();
            if meetings[first..start].iter().all(|earlier| earlier.unit != unit) {
                meetings.push(Meeting { unit, contact: met.contact(walls), is_push: false });
            }
        }
        meetings[start..]
            .sort_unstable_by_key(|it| (it.unit, it.contact.normal.x, it.contact.normal.y));
    }
    meetings.dedup_by_key(|meeting| (meeting.unit, meeting.is_push));
}

/// The buffers for moving a [`Walker`], and what it last met. Keep one, and nothing allocates.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    slider: Slider,
    listed: Vec<Wall>,
    meetings: Vec<Meeting>,
}

impl Walk {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The units that turned or stopped the last slide or knockback, once each: in the order met,
    /// and by id among those met together.
    pub fn meetings(&self) -> &[Meeting] {
        &self.meetings
    }
}

impl World {
    /// A unit as a [`Walker`]: its body, pose, height, `blocked_by` and `through_walls`, ignoring itself.
    ///
    /// # Errors
    /// If there is no such unit.
    pub fn walker(&self, id: UnitId) -> Result<Walker, Error> {
        let stored = self.get(self.slot(id)?);
        let (unit, through_walls) = (stored.to_unit(), passed_walls(stored));
        let (pose, blocked_by, height) = (unit.pose(), unit.blocked_by(), unit.height());
        Ok(Walker {
            shape: unit.shape(),
            pose,
            blocked_by,
            through_walls,
            height,
            ignored: Some(id),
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
    /// assert_eq!(format!("{end:.3}"), "(4.000, 1.500)");
    /// assert_eq!(walk.meetings()[0].contact().normal(), vec2!(0, -1));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the walker's position or the motion is out of range.
    pub fn slide(&self, walker: &Walker, motion: Vec2, walk: &mut Walk) -> Result<Vec2, Error> {
        self.walk(walker, motion, walk, Slider::slide)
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
        self.walk(walker, motion, walk, Slider::stop)
    }

    /// The nearest spot to `position`, within `range` of it, at which a walker overlaps nothing that
    /// blocks it. A tie goes to the nearest to where the walker stands, then to the greatest x and y.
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
        let (room, from) = (&mut walk.slider.room, walker.pose.position());
        let spot =
            walker.among(self, |walls| room.find(walls, position, range, PLACED_GAP, from))?;
        Ok(spot.map(|spot| position + spot.offset))
    }

    fn walk(
        &self,
        walker: &Walker,
        motion: Vec2,
        Walk { slider, listed, meetings }: &mut Walk,
        travel: fn(&mut Slider, &Walls<'_>, Vec2) -> Vec2,
    ) -> Result<Vec2, Error> {
        check_vector("motion", motion)?;
        walker.among(self, |walls| {
            let start = walker.pose.position();
            meetings.clear();
            listed.clear();
            // A slide stays in the circle that has its wish for a diameter.
            let half = halved(motion);
            let area =
                walls.body.bounds.moved(start + half).padded(half.length_bound() + OVERREACH);
            let is_listed = walls.body.filter.is_empty()
                || Wall::list(self, walker.blocked_by, area, MAX_LISTED, listed);
            listed.retain(|wall| walls.body.is_blocked_by(self, wall.slot));
            if is_listed && listed.is_empty() {
                return start + within_map(self, start, motion);
            }
            let walls = &Walls { listed: is_listed.then_some(listed), ..*walls };
            let end = start + travel(slider, walls, motion);
            push_meetings(walls, &slider.met, meetings);
            end
        })
    }
}
