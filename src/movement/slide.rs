//! Sliding along walls, stopping at them, and giving way to those that move.

use alloc::vec::Vec;
use core::mem::swap;

use super::cast::Time;
use super::direction::Direction;
use super::limits::{End, Limits, MAX_LIFT};
use super::map::within_map;
use super::trace::Trace;
use super::walker::Meeting;
use super::walls::Walls;
use super::{GRAZE, MAX_DEPTH};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::world::Slot;

/// How often a slide turns before it stops short.
const MAX_TURNS: u8 = 8;
/// 2^-24. A slide that is no longer than this on each axis may be rounding alone.
const DITHER: Fx = Fx::from_bits(256);
/// Walls that close like scissors move a body at most so many times as fast as they move.
const MAX_SQUIRT: i128 = 8;

/// A wall that turned or stopped a motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Met {
    pub(super) slot: Slot,
    /// Those with the same were met together.
    turn: u8,
    time: Time,
    normal: Direction,
    /// The body's motion then, and the wall's.
    motions: [Vec2; 2],
}

impl Met {
    pub(super) fn contact(&self, walls: &Walls<'_>) -> Contact {
        let [own, wall] = self.motions.map(|motion| self.time.part(motion));
        let point = walls.body.nearest_point(walls.world, self.slot, walls.start() + own - wall);
        Contact {
            time: self.time.fraction(),
            point: point + wall,
            normal: self.normal.times(Fx::ONE),
        }
    }
}

/// Appends the walls that were met, once each: in that order, and by id among those met together.
pub(super) fn push_meetings(walls: &Walls<'_>, met: &[Met], meetings: &mut Vec<Meeting>) {
    let first = meetings.len();
    for together in met.chunk_by(|a, b| a.turn == b.turn) {
        let unit = |met: &Met| walls.world.get(met.slot).id();
        Meeting::append(
            meetings,
            first,
            together.iter().map(|met| (unit(met), met.contact(walls))),
        );
    }
}

/// The buffers of a slide, and what the last one met.
#[derive(Clone, Debug, Default)]
pub(super) struct Slide {
    pub(super) met: Vec<Met>,
    /// Those of the other try.
    other_met: Vec<Met>,
    trace: Trace,
    limits: Limits,
    /// The walls that have a plane among the limits, and need no other. Sorted.
    settled: Vec<Slot>,
    has_had_choice: bool,
}

impl Slide {
    /// The motion that is left of a wish that slides.
    #[inline]
    pub(super) fn slide(&mut self, walls: &Walls<'_>, wish: Vec2) -> Vec2 {
        let Some(End { motion, is_cornered }) = self.best_end(walls, wish) else {
            return Vec2::ZERO;
        };
        // Every move in a corner gains ground, so none can be undone by a later one.
        let is_slight = motion.x.abs().max(motion.y.abs()) <= DITHER;
        if (is_cornered || is_slight) && motion.wide_dot(wish) <= 0 { Vec2::ZERO } else { motion }
    }

    /// The part of a wish that comes before the first wall.
    pub(super) fn stop(&mut self, walls: &Walls<'_>, wish: Vec2) -> Vec2 {
        let motion = within_map(walls.world, walls.start(), wish);
        self.met.clear();
        self.trace.run(walls, motion, GRAZE, &[]);
        self.stop_short(walls, motion, 0)
    }

    /// Whether a knockback would meet nothing.
    pub(super) fn is_clear(&mut self, walls: &Walls<'_>, motion: Vec2) -> bool {
        self.trace.run(walls, motion, GRAZE, &[]);
        self.trace.is_clear()
    }

    /// The nearest motion to its own that keeps a body clear of walls that move, if there is one.
    pub(super) fn give_way(&mut self, walls: &Walls<'_>, own: Vec2) -> Option<Vec2> {
        let end = self.best_end(walls, own);
        let size = |motion: Vec2| (motion.x.abs() + motion.y.abs()).wide();
        let fastest = self.met.iter().map(|met| size(met.motions[1])).max().unwrap_or(0);
        if fastest == 0 {
            self.met.clear();
            return Some(own);
        }
        let most = 2 * size(own) + MAX_SQUIRT * fastest + 2 * MAX_LIFT.wide();
        end.map(|end| end.motion).filter(|&motion| size(motion) <= most)
    }

    /// Takes the kinder plane at each corner. If that runs into more, it tries the other at the first.
    #[inline]
    fn best_end(&mut self, walls: &Walls<'_>, wish: Vec2) -> Option<End> {
        let first = self.turn(walls, wish, 0);
        if !self.has_had_choice || self.limits.len() < 2 {
            return first;
        }
        swap(&mut self.met, &mut self.other_met);
        let second = self.turn(walls, wish, 1);
        let loss =
            |end: Option<End>| end.map_or(i128::MAX, |end| (end.motion - wish).wide_square());
        if loss(second) < loss(first) {
            return second;
        }
        swap(&mut self.met, &mut self.other_met);
        first
    }

    /// Turns a wish until nothing blocks it. `choice` picks the planes of the first hits that have one.
    fn turn(&mut self, walls: &Walls<'_>, wish: Vec2, choice: usize) -> Option<End> {
        let mut end =
            End { motion: within_map(walls.world, walls.start(), wish), is_cornered: false };
        self.met.clear();
        self.limits.clear();
        self.settled.clear();
        self.has_had_choice = false;
        for turn in 0..=MAX_TURNS {
            self.trace.run(walls, end.motion, Fx::ZERO, &self.settled);
            if self.trace.is_jammed() {
                return None;
            } else if self.trace.hits.is_empty() {
                return Some(end);
            } else if turn < MAX_TURNS {
                self.add_limits(walls, end.motion, turn, choice);
                end = self.limits.solve(walls, wish)?;
            }
        }
        // To stop short is no way to keep clear of a wall that moves.
        let motion =
            walls.motions.is_empty().then(|| self.stop_short(walls, end.motion, MAX_TURNS))?;
        Some(End { motion, is_cornered: true })
    }

    #[inline]
    fn add_limits(&mut self, walls: &Walls<'_>, motion: Vec2, turn: u8, choice: usize) {
        let choice = if self.has_had_choice { 0 } else { choice };
        for &(slot, hit) in &self.trace.hits {
            let (plane, motions) = (hit.planes[choice], [motion, walls.motion_of(slot)]);
            self.limits.add(plane, motions[1]);
            self.met.push(Met { slot, turn, time: hit.time, normal: plane.normal, motions });
            self.has_had_choice |= hit.has_choice();
            // A wall that it is deep in is tested again, so that not even rounding takes it deeper.
            if plane.room >= -MAX_DEPTH {
                self.settled.push(slot);
            }
        }
        self.settled.sort_unstable();
    }

    /// The part of a motion that has been traced that comes before its first wall.
    fn stop_short(&mut self, walls: &Walls<'_>, motion: Vec2, turn: u8) -> Vec2 {
        if self.trace.is_jammed() {
            return Vec2::ZERO;
        }
        let Some(&(_, first)) = self.trace.hits.first() else { return motion };
        let (time, motions) = (first.time, [motion, Vec2::ZERO]);
        let hits = self.trace.hits.iter();
        self.met.extend(hits.map(|&(slot, hit)| Met {
            slot,
            turn,
            time,
            normal: hit.normal,
            motions,
        }));
        self.unless_it_sinks(walls, time.part(motion))
    }

    /// A part of a good motion, or zero if rounding has turned it into a wall that it starts deep in.
    pub(super) fn unless_it_sinks(&mut self, walls: &Walls<'_>, part: Vec2) -> Vec2 {
        self.trace.run(walls, part, GRAZE, &[]);
        let sinks = self.trace.hits.iter().any(|(_, hit)| hit.planes[0].room < -MAX_DEPTH);
        if sinks { Vec2::ZERO } else { part }
    }
}
