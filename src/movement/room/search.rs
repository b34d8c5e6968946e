//! The nearest spot that is clear of a union of walls.
//!
//! That spot is the centre of the search, the nearest point of one outline, or a crossing of two.
//! Candidates are tried nearest first. Where one is in a wall that is not yet *known*, the deepest such
//! wall adds its own. So the cost follows the few walls that matter, however many overlap.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::{ControlFlow, Range};

use super::fences::Fences;
use super::pieces::Piece;
use crate::math::{Fx, Vec2};
use crate::movement::direction::root;
use crate::movement::map::{clamped, edges, map};
use crate::movement::obstacle::Obstacle;
use crate::movement::shove::sort_once;
use crate::movement::walls::Walls;
use crate::movement::{GRAZE, ROUNDING};
use crate::shape::Bounds;
use crate::world::{Slot, work};

/// 2^-14. A wall stays unknown unless it covers a candidate by this much more than any known one does.
/// So of many walls on almost one point, only a few become known.
const SHALLOW: Fx = Fx::from_bits(1 << 18);
/// Past so many lines, no more are drawn along the edges of shadows.
const MAX_LINES: usize = 1024;

/// A point to try, from the centre. The least is tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Its distance, and twice its depth so that true contact wins. Until it is judged, that is its
    /// depth in the walls that were known.
    cost: Fx,
    /// The square of its distance from the favoured point.
    apart: i128,
    place: Reverse<[Fx; 2]>,
    is_judged: bool,
}

impl Candidate {
    fn point(&self) -> Vec2 {
        Vec2::new(self.place.0[0], self.place.0[1])
    }
}

/// What is sought. Points are from `centre`.
struct Goal<'a> {
    walls: &'a Walls<'a>,
    new_walls: &'a [Slot],
    centre: Vec2,
    range: Fx,
    favoured: Vec2,
    map: Bounds,
    /// Where the way to a spot starts: the centre, or the map's nearest point to that.
    start: Vec2,
    /// The body's heart, if it stood there, in the world.
    eye: Vec2,
}

impl Goal<'_> {
    fn candidate(&self, point: Vec2, depth: Fx) -> Option<Reverse<Candidate>> {
        let is_allowed = depth <= GRAZE
            && clamped(point, self.map) == point
            && point.wide_square() <= self.range.wide_square();
        let penalty = if depth > ROUNDING { depth + depth } else { Fx::ZERO };
        is_allowed.then(|| {
            self.walls.world.meter.charge(work::QUEUED);
            Reverse(Candidate {
                cost: root(point.wide_square()) + penalty,
                apart: (point - self.favoured).wide_square(),
                place: Reverse([point.x, point.y]),
                is_judged: false,
            })
        })
    }
}

/// A wall whose outline has given its candidates.
#[derive(Clone, Debug)]
struct Known {
    slot: Slot,
    corners: Range<usize>,
    radius: Fx,
    pieces: Range<usize>,
}

/// The buffers of a search.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    candidates: BinaryHeap<Reverse<Candidate>>,
    known: Vec<Known>,
    /// By slot, where a wall is in `known`, if it is. Other entries are left over from earlier searches.
    places: Vec<u32>,
    corners: Vec<Vec2>,
    pieces: Vec<Piece>,
    /// The edges of the map, and of shadows.
    lines: Vec<Piece>,
    /// The fences whose shadows have their lines.
    shading: Vec<Slot>,
    fences: Fences,
    neighbours: Vec<usize>,
    points: Vec<Vec2>,
}

fn place_of(places: &[u32], known: &[Known], wall: Slot) -> Option<usize> {
    let place = *places.get(wall as usize)? as usize;
    (known.get(place)?.slot == wall).then_some(place)
}

impl Search {
    pub(super) fn run(
        &mut self,
        (walls, new_walls): (&Walls<'_>, &[Slot]),
        centre: Vec2,
        range: Fx,
        favoured: Vec2,
    ) -> Option<Vec2> {
        let map = map(walls.world).moved(-centre);
        let start = clamped(Vec2::ZERO, map);
        let (favoured, eye) = (favoured - centre, centre + start + walls.body.heart());
        let goal = Goal { walls, new_walls, centre, range, favoured, map, start, eye };
        self.begin(&goal);
        let mut last = None;
        while let Some(Reverse(next)) = self.candidates.pop() {
            if walls.world.meter.is_exhausted() {
                return None;
            } else if last.replace(next) == Some(next) {
                continue;
            } else if !next.is_judged {
                self.judge(&goal, next.point());
            } else if !self.is_fenced(&goal, next.point()) {
                return Some(centre + next.point());
            }
        }
        None
    }

    fn begin(&mut self, goal: &Goal<'_>) {
        self.candidates.clear();
        self.known.clear();
        self.corners.clear();
        self.pieces.clear();
        self.lines.clear();
        self.shading.clear();
        self.candidates.extend(goal.candidate(goal.start, Fx::ZERO));
        for edge in edges(goal.map, Vec2::ZERO).iter().filter(|edge| edge.room <= goal.range) {
            self.add_line(goal, Piece::line(edge.normal, -edge.room, goal.map));
        }
    }

    /// Puts a candidate back if it is free, and learns of the wall that it is in.
    fn judge(&mut self, goal: &Goal<'_>, point: Vec2) {
        let Some((depth, unknown)) = self.cover(goal, point) else { return };
        let stays = point == goal.start && depth <= GRAZE;
        let free = goal.candidate(point, if stays { Fx::ZERO } else { depth });
        self.candidates.extend(free.map(|it| Reverse(Candidate { is_judged: true, ..it.0 })));
        // Once there are fences, the walls behind them are of no interest.
        if let Some(wall) = unknown.filter(|_| !stays)
            && (self.shading.is_empty() || !self.is_fenced(goal, point))
        {
            self.add_wall(goal, wall);
        }
    }

    /// Also learns of the fence.
    fn is_fenced(&mut self, goal: &Goal<'_>, point: Vec2) -> bool {
        let way = Some(point - goal.start).filter(|&way| way != Vec2::ZERO);
        let fence =
            way.and_then(|way| self.fences.first(goal.walls, goal.new_walls, goal.eye, way));
        fence.inspect(|&fence| self.add_shadow(goal, fence)).is_some()
    }

    /// How deep a point is in any wall, and the wall that it is deepest in, if that is worth knowing.
    /// `None` if a known wall rules it out.
    fn cover(&mut self, goal: &Goal<'_>, point: Vec2) -> Option<(Fx, Option<Slot>)> {
        let (walls, position) = (goal.walls, goal.centre + point);
        let (mut known, mut unknown) = (Fx::ZERO, None::<(Fx, Slot)>);
        let is_open = walls.try_each_in(walls.body.bounds.moved(position), usize::MAX, |wall| {
            let depth = -walls.obstacle(wall.slot, position, &mut self.points).gap_up_to(Fx::ZERO);
            let is_worse = |(most, other): (Fx, Slot)| {
                depth > most || depth == most && walls.rank(wall.slot) < walls.rank(other)
            };
            if place_of(&self.places, &self.known, wall.slot).is_some() {
                known = known.max(depth);
            } else if unknown.is_none_or(is_worse) {
                unknown = Some((depth, wall.slot));
            }
            if known > GRAZE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let depth = unknown.map_or(known, |(depth, _)| depth.max(known));
        is_open.then(|| (depth, unknown.filter(|_| depth > known + SHALLOW).map(|(_, wall)| wall)))
    }

    fn add_wall(&mut self, goal: &Goal<'_>, slot: Slot) {
        self.list_neighbours(goal.walls, slot);
        let obstacle = goal.walls.obstacle(slot, goal.centre, &mut self.points);
        let (corners, pieces) = (self.corners.len(), self.pieces.len());
        self.corners.extend(obstacle.points());
        self.pieces.extend(Piece::of(obstacle));
        let (corners, pieces) = (corners..self.corners.len(), pieces..self.pieces.len());
        self.places.resize(self.places.len().max(goal.walls.world.len()), 0);
        self.places[slot as usize] = self.known.len() as u32;
        self.known.push(Known { slot, corners, radius: obstacle.radius, pieces: pieces.clone() });

        self.points.clear();
        for piece in &self.pieces[pieces] {
            piece.nearest(|point| self.points.push(point));
            let neighbours = self.neighbours.iter().map(|&at| self.known[at].pieces.clone());
            for other in neighbours.flat_map(|range| &self.pieces[range]).chain(&self.lines) {
                goal.walls.world.meter.charge(1);
                piece.crossings(other, |point| self.points.push(point));
            }
        }
        self.neighbours.push(self.known.len() - 1);
        for at in 0..self.points.len() {
            let point = self.points[at];
            self.candidates.extend(goal.candidate(point, self.depth_in_neighbours(goal, point)));
        }
    }

    /// Or anything above `GRAZE`. This is far cheaper than a search of the world, and rules most out.
    fn depth_in_neighbours(&self, goal: &Goal<'_>, point: Vec2) -> Fx {
        let mut depth = Fx::ZERO;
        for Known { corners, radius, .. } in self.neighbours.iter().rev().map(|&at| &self.known[at])
        {
            let obstacle =
                Obstacle { corners: &self.corners[corners.clone()], at: -point, radius: *radius };
            goal.walls.world.meter.charge(work::CORNERS);
            depth = depth.max(-obstacle.gap_up_to(Fx::ZERO));
            if depth > GRAZE {
                break;
            }
        }
        depth
    }

    /// Lists the known walls whose obstacles may touch a wall's.
    fn list_neighbours(&mut self, walls: &Walls<'_>, wall: Slot) {
        let size = walls.body.bounds.max() - walls.body.bounds.min();
        let area = walls.world.body_bounds(wall).swept(size).swept(-size).padded(GRAZE);
        self.neighbours.clear();
        if !self.known.is_empty() {
            let (places, known) = (&self.places, &self.known);
            walls.each_in(area, |it| self.neighbours.extend(place_of(places, known, it.slot)));
            sort_once(&mut self.neighbours);
        }
    }

    fn add_line(&mut self, goal: &Goal<'_>, line: Piece) {
        let mut offer = |point| self.candidates.extend(goal.candidate(point, Fx::ZERO));
        goal.walls.world.meter.charge(self.pieces.len());
        line.nearest(&mut offer);
        let edges = &self.lines[..self.lines.len().min(4)];
        self.pieces.iter().chain(edges).for_each(|piece| piece.crossings(&line, &mut offer));
        self.lines.push(line);
    }

    fn add_shadow(&mut self, goal: &Goal<'_>, fence: Slot) {
        if self.lines.len() >= MAX_LINES || self.shading.contains(&fence) {
            return;
        }
        self.shading.push(fence);
        // Its shadow begins at its own outline, before which there may be room.
        if place_of(&self.places, &self.known, fence).is_none() {
            self.add_wall(goal, fence);
        }
        let mut points = core::mem::take(&mut self.points);
        points.clear();
        self.fences.shadow_edges(goal.walls, goal.eye, fence, |point| points.push(point));
        points.sort_unstable_by_key(|point| (point.x, point.y));
        points.dedup();
        // The start is no farther from any point of the map than the centre is.
        for &point in points.iter().filter(|&&point| point != Vec2::ZERO) {
            self.add_line(goal, Piece::ray(goal.start, goal.start + point, goal.range));
        }
        self.points = points;
    }
}
