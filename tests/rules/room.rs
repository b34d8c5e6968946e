//! "Room": the nearest free point on this side of all fences.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hitlock::{Faction, Stops, UnitId};

use crate::bodies::{Body, Obstacle, Walker};
use crate::numbers::*;
use crate::pieces::{Piece, chord, outline};
use crate::tracing::enter;
use crate::{reach, reach_if};

const CAULK: i128 = 1 << 19;
const CLEARANCE: i128 = 1 << 15;

pub fn can_stand(walker: &Walker) -> bool {
    let body = Body { growth: 0, ..walker.body.clone() };
    let bare = Walker { body: &body, walls: Vec::new(), map: walker.map };
    let is_clear = |wall: &Body| bare.obstacle(wall).gap() >= -INSIDE;
    walker.map.holds(body.at) && walker.walls.iter().all(|wall| is_clear(wall.body))
}

/// Which of two walls goes first on a tie.
fn rank(wall: &Body) -> (V, V, UnitId) {
    (wall.bounds.0, wall.bounds.1, wall.id)
}

/// The walls that may be fences, as the walker's heart sees them from the start.
struct Fences<'a> {
    walls: Vec<&'a Body>,
    new_walls: &'a BTreeSet<UnitId>,
    eye: V,
}

impl<'a> Fences<'a> {
    fn grown(&self, wall: &Body, by: i128, from: V) -> Obstacle {
        let corners = wall.core.iter().map(|&corner| corner + wall.at - self.eye - from);
        Obstacle::new(corners.collect(), wall.radius + by)
    }

    fn entry(&self, wall: &Body, from: V, m: V) -> Option<i128> {
        let obstacle = self.grown(wall, CAULK, from);
        if obstacle.gap() <= 0 { Some(0) } else { Some(enter(&obstacle, m, 0, 0)?.0) }
    }

    fn first(&self, m: V) -> Option<&'a Body> {
        let path = Area(self.eye, self.eye).swept(m);
        let near = self.walls.iter().filter(|wall| path.gap(wall.bounds) <= 2 * CAULK);
        let span = |&wall: &&'a Body| {
            Some((self.entry(wall, ZERO, m)?, WHOLE - self.entry(wall, m, -m)?, wall))
        };
        let spans: Vec<_> = near.filter_map(span).collect();
        let is_terrain =
            |wall: &Body| wall.unit.faction() == Faction::NONE || wall.unit.wall() == Stops::NONE;
        let is_new = |wall: &Body| self.new_walls.contains(&wall.id);
        let leads_into =
            |from, to| is_terrain(from) && is_terrain(to) && (is_new(to) || !is_new(from));
        let is_fence = |&&(t, _, wall): &&(i128, i128, &'a Body)| {
            t > 0
                && spans
                    .iter()
                    .all(|&(from, to, other)| from >= t || to < t || !leads_into(other, wall))
        };
        let fences = spans.iter().filter(is_fence);
        fences.min_by_key(|&&(t, _, wall)| (t, rank(wall))).map(|span| span.2)
    }

    /// The points that the rays of a fence go through.
    fn shadow(&self, fence: &Body) -> BTreeSet<V> {
        let Obstacle { corners, r, .. } = self.grown(fence, CAULK + CLEARANCE, ZERO);
        let mut points = BTreeSet::new();
        for &c in corners.iter().filter(|c| root(c.square()) > r) {
            let is_outer = |p: &V| corners.iter().all(|&k| (p.cross(k) > 0) == (p.cross(c) > 0));
            points.extend(
                chord(c, r, way(-c), r * r / root(c.square())).into_iter().filter(is_outer),
            );
        }
        let touches =
            |wall: &&&Body| wall.id != fence.id && wall.bounds.gap(fence.bounds) <= 2 * CAULK;
        let touching: Vec<_> = self.walls.iter().filter(touches).collect();
        reach_if(touching.len() > 64, "a fence that too many walls touch");
        let inner = |wall: &Body| outline(&self.grown(wall, CAULK - CLEARANCE, ZERO));
        let own = inner(fence);
        for other in touching.iter().filter(|_| touching.len() <= 64).flat_map(|wall| inner(wall)) {
            points.extend(own.iter().flat_map(|piece| piece.crossings(&other)));
        }
        points.remove(&ZERO);
        points
    }
}

/// Its points have the wanted one for their origin.
struct Search<'a> {
    walker: &'a Walker<'a>,
    fences: Fences<'a>,
    wanted: V,
    favoured: V,
    start: V,
    range: i128,
    known: BTreeSet<UnitId>,
    shading: BTreeSet<UnitId>,
    /// Those of the known walls.
    pieces: Vec<Piece>,
    lines: Vec<Piece>,
    /// By cost, and the distance from the favoured point; with whether each is known to be free.
    candidates: BTreeSet<(i128, i128, Reverse<V>, bool)>,
}

impl<'a> Search<'a> {
    /// How deep the walker is at a point, in the known walls near it or in the others.
    fn depths(&self, point: V, known: bool) -> impl Iterator<Item = (i128, &'a Body)> {
        let (walker, at) = (self.walker, self.wanted + point);
        let bounds = walker.bounds().moved(at - walker.body.at);
        let walls = walker.walls.iter().map(|wall| wall.body);
        let near = walls.filter(move |wall| bounds.gap(wall.bounds) <= 0);
        let chosen = near.filter(move |wall| self.known.contains(&wall.id) == known);
        chosen.map(move |wall| (-walker.obstacle_from(at, wall).gap(), wall))
    }

    fn depth_in_known(&self, point: V) -> i128 {
        self.depths(point, true).fold(0, |most, (depth, _)| most.max(depth))
    }

    fn offer(&mut self, point: V, depth: i128, is_free: bool) {
        let is_in_map = self.walker.map.holds(self.wanted + point);
        if depth <= GRAZE && is_in_map && point.square() <= self.range.pow(2) {
            let cost = root(point.square()) + if depth > 8 { 2 * depth } else { 0 };
            let aside = (point - self.favoured).square();
            self.candidates.insert((cost, aside, Reverse(point), is_free));
        }
    }

    fn draw(&mut self, line: Piece) {
        for point in line.points(self.pieces.iter().chain(self.lines.iter().take(4))) {
            self.offer(point, 0, false);
        }
        self.lines.push(line);
    }

    fn learn(&mut self, wall: &Body) {
        if !self.known.insert(wall.id) {
            return;
        }
        let pieces = outline(&self.walker.obstacle_from(self.wanted, wall));
        let points =
            pieces.iter().flat_map(|piece| piece.points(self.pieces.iter().chain(&self.lines)));
        for point in points.collect::<BTreeSet<V>>() {
            self.offer(point, self.depth_in_known(point), false);
        }
        self.pieces.extend(pieces);
    }

    fn is_fenced(&mut self, point: V) -> bool {
        let Some(fence) = self.fences.first(point - self.start) else { return false };
        reach("a fenced candidate");
        if self.lines.len() < 1024 && self.shading.insert(fence.id) {
            self.learn(fence);
            for through in self.fences.shadow(fence) {
                self.draw(Piece::ray(self.start, through, self.range));
            }
        }
        true
    }

    fn judge(&mut self, point: V) {
        let in_known = self.depth_in_known(point);
        if in_known > GRAZE {
            return;
        }
        let deepest = self.depths(point, false).min_by_key(|&(depth, wall)| (-depth, rank(wall)));
        let depth = deepest.map_or(in_known, |(depth, _)| depth.max(in_known));
        self.offer(point, depth, true);
        if let Some((_, wall)) = deepest.filter(|_| depth > in_known + (1 << 18))
            && (self.shading.is_empty() || !self.is_fenced(point))
        {
            self.learn(wall);
        }
    }
}

pub fn find_room(
    walker: &Walker,
    wanted: V,
    range: i128,
    favoured: V,
    new_walls: &BTreeSet<UnitId>,
) -> Option<V> {
    let (map, start) = (walker.map.moved(-wanted), walker.map.clamp(wanted) - wanted);
    let walls = walker.walls.iter().map(|wall| wall.body);
    let walls = walls.filter(|wall| !wall.has_mass() || wall.stops_units()).collect();
    let mut search = Search {
        walker,
        fences: Fences { walls, new_walls, eye: wanted + start + walker.body.heart },
        wanted,
        favoured: favoured - wanted,
        start,
        range,
        known: BTreeSet::new(),
        shading: BTreeSet::new(),
        pieces: Vec::new(),
        lines: Vec::new(),
        candidates: BTreeSet::new(),
    };
    if start.square() <= range.pow(2)
        && search.depths(start, false).all(|(depth, _)| depth <= GRAZE)
    {
        return Some(wanted + start);
    }
    reach("searches for room");
    search.offer(start, 0, false);
    for edge in map.edges().into_iter().filter(|edge| edge.1 <= range) {
        search.draw(Piece::line(edge.0, -edge.1, map));
    }
    while let Some((.., Reverse(point), is_free)) = search.candidates.pop_first() {
        if !is_free {
            search.judge(point);
        } else if !search.is_fenced(point) {
            reach_if(!search.shading.is_empty(), "a spot that is found past a fence");
            return Some(wanted + point);
        }
    }
    None
}
