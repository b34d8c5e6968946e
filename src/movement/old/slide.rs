//! Sliding along walls, and stopping at them.

use alloc::vec::Vec;

use super::SKIN;
use super::room::Room;
use super::trace::{Hit, LOW_GAP, Trace};
use super::walls::Walls;
use crate::math::{Fx, Vec2};
use crate::movement::direction::Direction;
use crate::movement::map::{clamped, edges, map_from, within_map};
use crate::movement::planes::{Plane, nearest};
use crate::narrow::Contact;
use crate::world::Slot;

/// How often a slide turns before it stops short.
const MAX_TURNS: usize = 8;
/// 2^-8. How far a walker may be moved to take it out of the skin.
const LIFT_RANGE: Fx = Fx::from_bits(1 << 24);
/// 2^-24. A slide that is no longer than this on each axis may be rounding alone.
const DITHER: Fx = Fx::from_bits(256);

/// A wall that turned or stopped a motion.
#[derive(Clone, Copy, Debug)]
pub(in crate::movement) struct Met {
    pub(in crate::movement) slot: Slot,
    pub(in crate::movement) has_mass: bool,
    normal: Direction,
    /// Where the walker stood then.
    position: Vec2,
    /// How far it had gone, and of what length.
    progress: [Fx; 2],
}

impl Met {
    /// Whether the two were met together.
    pub(in crate::movement) fn is_with(&self, other: &Self) -> bool {
        (self.position, self.progress) == (other.position, other.progress)
    }

    pub(in crate::movement) fn contact(&self, walls: &Walls<'_>) -> Contact {
        let [distance, length] = self.progress.map(Fx::wide);
        Contact {
            time: Fx::from_wide((distance.min(length) << 32) / length),
            point: walls.body.nearest_point(walls.world, self.slot, self.position),
            normal: self.normal.times(Fx::ONE),
        }
    }
}

/// The buffers of a slide, and what the last one met.
#[derive(Clone, Debug, Default)]
pub(in crate::movement) struct Slider {
    pub(in crate::movement) met: Vec<Met>,
    pub(in crate::movement) is_jammed: bool,
    pub(super) room: Room,
    trace: Trace,
    planes: Vec<Plane>,
}

/// Rounded towards zero.
#[inline]
pub(in crate::movement) fn halved(vector: Vec2) -> Vec2 {
    Vec2::from_bits(vector.x.to_bits() / 2, vector.y.to_bits() / 2)
}

impl Slider {
    /// The motion that is left of a wish that slides.
    pub(in crate::movement) fn slide(&mut self, walls: &Walls<'_>, wish: Vec2) -> Vec2 {
        let origin = walls.body.pose.position();
        let straight = within_map(walls.world, origin, wish);
        if !self.begin(walls, straight, true) {
            return if self.is_jammed { Vec2::ZERO } else { straight };
        }
        let lift = self.lift(walls, straight, true);
        let (motion, is_cornered) = self.turn(walls, origin + lift, wish - lift);
        // Every move in a corner gains ground, so none can be undone by a later one.
        let is_slight = motion.x.abs().max(motion.y.abs()) <= DITHER;
        let gains = (lift + motion).wide_dot(wish) > 0;
        if (is_cornered || is_slight) && !gains { Vec2::ZERO } else { lift + motion }
    }

    /// The part of a wish that comes before the first wall.
    pub(in crate::movement) fn stop(&mut self, walls: &Walls<'_>, wish: Vec2) -> Vec2 {
        let origin = walls.body.pose.position();
        let wish = within_map(walls.world, origin, wish);
        if !self.begin(walls, wish, false) {
            return if self.is_jammed { Vec2::ZERO } else { wish };
        }
        let lift = self.lift(walls, wish, false);
        lift + self.stop_short(walls, origin + lift, wish - lift)
    }

    /// Traces the wish, and tells whether there is a wall to deal with.
    fn begin(&mut self, walls: &Walls<'_>, wish: Vec2, looks_ahead: bool) -> bool {
        self.met.clear();
        self.trace.run(walls, walls.body.pose.position(), wish, |_| looks_ahead);
        self.is_jammed = self.trace.is_jammed();
        !self.is_jammed && self.is_blocked(wish)
    }

    /// Whether the motion that was traced meets a wall, or ends in the skin of one just ahead.
    fn is_blocked(&self, motion: Vec2) -> bool {
        let Trace { hits, distance, ray, .. } = &self.trace;
        ray.is_some_and(|ray| *distance <= ray.length)
            || hits.iter().any(|hit| !hit.plane.holds(motion))
    }

    /// A walker that was set down touching a wall would meet each seam. This gives the step that
    /// takes it out of the skin, if it needs and has one, and leaves the trace of the rest of the wish.
    fn lift(&mut self, walls: &Walls<'_>, wish: Vec2, looks_ahead: bool) -> Vec2 {
        let origin = walls.body.pose.position();
        if !(-LIFT_RANGE..LOW_GAP).contains(&self.trace.least_gap) {
            return Vec2::ZERO;
        }
        let still = Walls { with_mass: false, ..*walls };
        let spot = self.room.find(&still, origin, LIFT_RANGE, SKIN, origin + wish);
        let Some(spot) = spot.filter(|spot| !spot.is_tied) else { return Vec2::ZERO };
        self.trace.run(walls, origin, spot.offset, |_| false);
        let lift = if self.trace.hits.is_empty() { spot.offset } else { Vec2::ZERO };
        self.trace.run(walls, origin + lift, wish - lift, |_| looks_ahead);
        lift
    }

    /// Turns a wish that has been traced until nothing blocks it. Also tells whether it is cornered.
    fn turn(&mut self, walls: &Walls<'_>, start: Vec2, wish: Vec2) -> (Vec2, bool) {
        // As it was for that trace, though a lift may have taken the walker into the map.
        let map = map_from(walls.world, walls.body.pose.position());
        let (mut motion, mut is_cornered) = (clamped(start + wish, map) - start, false);
        self.planes.clear();
        self.planes.extend(edges(map, start));
        for _ in 0..MAX_TURNS {
            if self.trace.is_jammed() {
                return (Vec2::ZERO, true);
            } else if !self.is_blocked(motion) {
                return (motion, is_cornered);
            }
            self.note_hits(start, self.trace.distance);
            self.planes.extend(self.trace.hits.iter().map(|hit| hit.plane));
            (motion, is_cornered) = self.solve(wish);
            let is_new = |slot| self.met.iter().all(|met| met.slot != slot);
            self.trace.run(walls, start, motion, is_new);
        }
        (self.stop_short(walls, start, motion), true)
    }

    /// The nearest motion to the wish within the planes, not rounded into a wall that is at hand.
    fn solve(&mut self, wish: Vec2) -> (Vec2, bool) {
        let Some(first @ (motion, _)) = nearest(wish, &self.planes) else {
            return (Vec2::ZERO, true);
        };
        let sinks = |plane: &Plane| plane.room == Fx::ZERO && !plane.holds(motion);
        if !self.planes.iter().any(sinks) {
            return first;
        }
        let count = self.planes.len();
        for at in 0..count {
            if sinks(&self.planes[at]) {
                self.planes.push(Plane { room: -Fx::ULP, ..self.planes[at] });
            }
        }
        let is_near = |(other, _): &(Vec2, bool)| {
            (other.x - motion.x).abs().max((other.y - motion.y).abs()) <= LOW_GAP
        };
        let raised = nearest(wish, &self.planes).filter(is_near);
        self.planes.truncate(count);
        raised.unwrap_or(first)
    }

    /// The part of a motion that has been traced that comes before its first wall.
    fn stop_short(&mut self, walls: &Walls<'_>, start: Vec2, motion: Vec2) -> Vec2 {
        if self.trace.is_jammed() {
            return Vec2::ZERO;
        }
        let Some(ray) = self.trace.ray.filter(|ray| self.trace.distance <= ray.length) else {
            return motion;
        };
        let distance = (self.trace.distance - SKIN).max(Fx::ZERO);
        self.note_hits(start, distance);
        // Rounding may have turned it into a wall that it started in.
        let part = ray.way.times(distance);
        self.trace.run(walls, start, part, |_| false);
        if self.trace.distance == Fx::ZERO { Vec2::ZERO } else { part }
    }

    fn note_hits(&mut self, start: Vec2, distance: Fx) {
        let Some(ray) = self.trace.ray else { return };
        let (position, progress) = (start + ray.way.times(distance), [distance, ray.length]);
        let met = |&Hit { slot, has_mass, plane }: &Hit| Met {
            slot,
            has_mass,
            normal: plane.normal,
            position,
            progress,
        };
        self.met.extend(self.trace.hits.iter().map(met));
    }
}
