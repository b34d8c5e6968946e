//! Many ticks in one picture, as in a photograph with a long exposure.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::path::{Figure, Path, Point, add, sub};
use super::traces::{MOST_DRAWN, Trace};
use super::{
    Body, DrawnShape, DrawnUnit, Picture, Rect, Role, around, funnel, padded, span, union,
};
use crate::debug::prelude::*;
use crate::debug::{Look, Moment, Subject};
use crate::{Cause, EndReason, Event, Fx, Inquest, Stage, TaskId, UnitId, Vec2, Verdict};

/// More outlines than this would hide one another.
const MOST_OUTLINES: usize = 48;
/// An arrowhead is this part of the picture's longer side.
const ARROW_SIZE: f64 = 1.0 / 150.0;

/// The whole path of a task or of a unit, gathered tick by tick.
///
/// Each unit is drawn where it stood when it got furthest with the task, and with that verdict.
#[derive(Clone, Debug)]
pub struct Exposure {
    task: Option<TaskId>,
    unit: Option<UnitId>,
    units: BTreeMap<UnitId, UnitHistory>,
    /// The task in its first tick.
    cast: Option<DrawnShape>,
    /// The corners of the task's path, and the ground that it covers from the first of them.
    corners: Vec<Point>,
    covered: Path,
    outlines: Vec<Trace>,
    traces: Vec<Trace>,
    bounds: Option<Rect>,
}

/// A unit in the tick that is drawn of it, and what it did in the others.
#[derive(Clone, Debug)]
struct UnitHistory {
    mark: DrawnUnit,
    body: Body,
    rank: Option<(Stage, Reverse<Fx>)>,
    sight: Vec<Trace>,
    hit_ticks: Vec<u64>,
    /// What it was to the task, if it was not hit.
    part: Option<&'static str>,
    /// Whether the task would have hit it, but for a wall or another unit.
    was_spared: bool,
    /// A new one begins after each teleport.
    walks: Vec<Vec<Point>>,
    moves: Vec<Trace>,
}

impl Exposure {
    /// Of a task, with no tick yet.
    pub fn of_task(task: TaskId) -> Self {
        Self::new(Some(task), None)
    }

    /// Of a unit, with no tick yet. All units are drawn where they stand last.
    pub fn of_unit(unit: UnitId) -> Self {
        Self::new(None, Some(unit))
    }

    fn new(task: Option<TaskId>, unit: Option<UnitId>) -> Self {
        let (corners, outlines, traces) = (Vec::new(), Vec::new(), Vec::new());
        let (units, covered) = (BTreeMap::new(), Path::default());
        Self { task, unit, units, cast: None, corners, covered, outlines, traces, bounds: None }
    }

    /// Adds the next tick.
    pub fn add(&mut self, moment: &Moment) {
        let look = moment.look(self.task.map(Subject::Task));
        if self.task.is_some() && look.explanation().is_none() {
            return;
        }
        let Picture { bodies, units, cast, traces, .. } = look.picture();
        let is_small = units.len() <= MOST_DRAWN;
        let mut improved = Vec::new();
        for mark in units {
            let (id, verdict) = (mark.id, look.verdict(mark.id));
            let (rank, body) = (verdict.map(rank_of), &bodies[mark.body]);
            let own = self
                .units
                .entry(id)
                .or_insert_with(|| UnitHistory::new(mark.clone(), body.clone()));
            if rank.is_none() || rank > own.rank {
                let mark = as_struck(mark, &look);
                (own.mark, own.body, own.rank, own.sight) = (mark, body.clone(), rank, Vec::new());
                improved.push(id);
            }
            own.hit_ticks.extend(verdict.is_some_and(Verdict::is_hit).then_some(moment.tick()));
            if is_small || own.is_candidate() || self.unit == Some(id) {
                own.walk(moment);
            }
        }
        improved.sort_unstable();
        for trace in traces {
            let owner = trace.unit.and_then(|id| self.units.get_mut(&id));
            match (trace.role, owner) {
                (Role::Sight | Role::Hidden, Some(own)) => {
                    own.sight.extend(improved.binary_search(&own.mark.id).ok().map(|_| trace));
                }
                (Role::Order, _) => {}
                (Role::Goal, Some(own)) if own.moves.contains(&trace) => {}
                (_, Some(own)) => own.moves.push(trace),
                (Role::Spin, _) => self.outlines.push(trace),
                (Role::Rebound, _) => {}
                _ if self.traces.contains(&trace) => {}
                _ => self.traces.push(trace),
            }
        }
        for (id, part) in parts(&look) {
            self.units.entry(id).and_modify(|own| own.part = Some(part));
        }
        self.follow(&look);
        self.cast = self.cast.take().or(cast);
    }

    /// Adds the pieces of the task's path.
    fn follow(&mut self, look: &Look) {
        let Some((all, shape)) = look.explanation().and_then(|all| Some((all, all.shape()?)))
        else {
            return;
        };
        let has_ended = look.events.iter().any(|event| matches!(event, Event::End { .. }));
        let straight = [(shape.clone(), all.motion().unwrap_or_default())];
        let legs = if look.path.legs.is_empty() { &straight[..] } else { &look.path.legs };
        for (shape, motion) in legs {
            let start = shape.pose().position();
            let ends = [start, start + *motion].map(Vec2::to_f64);
            self.corners.extend(ends);
            let bounds = super::rect(shape.bounds().swept(*motion));
            self.bounds = self.bounds.into_iter().chain([bounds]).reduce(union);
            if look.path.turn.is_empty() && *motion != Vec2::ZERO {
                let swept = Figure::from(shape.outline()).swept(motion.to_f64());
                self.covered.append(&swept, sub(ends[0], self.corners[0]));
            }
            let outline = Trace { at: ends[1], ..Trace::shape(Role::Later, shape) };
            let is_telling = *motion == Vec2::ZERO || has_ended;
            if is_telling && look.path.turn.is_empty() && self.outlines.last() != Some(&outline) {
                self.outlines.push(Trace { bounds: None, ..outline });
            }
        }
    }

    /// Labels each unit that the task missed with the cause, and keeps in the picture those that a
    /// wall or another unit kept it from.
    pub fn add_verdicts(&mut self, inquest: &Inquest) {
        for verdict in inquest.verdicts().filter(|verdict| !verdict.is_hit()) {
            let Some(own) = self.units.get_mut(&verdict.unit()) else { continue };
            // For these, the reason of its tick says more.
            let is_plain =
                |&cause: &Cause| matches!(cause, Cause::Filter | Cause::Aim | Cause::Skipped);
            let cause = verdict.cause().filter(|cause| !is_plain(cause));
            own.mark.reason = cause.map(Cause::as_str).or(own.mark.reason);
            own.was_spared = verdict.would_hit_tick().is_some() && verdict.blocker().is_some();
        }
    }

    /// What to draw of the ticks so far.
    pub fn picture(&self) -> Picture {
        let cast = self.cast.clone().map(|own| DrawnShape { motion: None, bounds: None, ..own });
        let mut picture = Picture { cast, ..Picture::default() };
        let focus = self.focus();
        let arrow = ARROW_SIZE * span(focus);
        let step = self.outlines.len().div_ceil(MOST_OUTLINES).max(1);
        let is_first = |it: &Trace| {
            self.cast.as_ref().is_some_and(|own| (own.at, &own.path) == (it.at, &it.path))
        };
        let outlines = self.outlines.iter().rev().step_by(step);
        picture.traces.extend(outlines.filter(|it| !is_first(it)).cloned());
        let mut corners = self.corners.clone();
        corners.dedup();
        if corners.len() > 1 {
            let covered = Trace::of_path(Role::Covered, corners[0], self.covered.clone());
            picture.traces.extend([covered, arrowed_line(Role::Flight, &corners, arrow)]);
        }
        for own in self.units.values() {
            let (body, note) = (picture.bodies.len(), own.note());
            picture.bodies.push(own.body.clone());
            picture.units.push(DrawnUnit { body, note, bounds: None, ..own.mark.clone() });
            picture.traces.extend(own.sight.iter().cloned());
            if self.task.is_none() || own.is_candidate() {
                picture.traces.extend(own.moves(arrow));
            }
        }
        picture.traces.extend(self.traces.iter().cloned());
        if self.task.is_some() {
            picture.funnel = funnel(self.units.values().filter_map(|own| Some(own.rank?.0)));
        }
        picture.frame();
        Picture { focus, opening: focus, ..picture }
    }

    /// Around the path, and the units that had a part in it, but not the whole of a long wall.
    fn focus(&self) -> Rect {
        let followed = self.unit.and_then(|id| self.units.get(&id));
        let walked = followed.into_iter().flat_map(|own| {
            let points = own.walks.iter().flatten().chain([&own.mark.at]);
            points.map(|&at| around(at, 3.0 * own.body.reach))
        });
        let traced = self.traces.iter().chain(&self.outlines).filter_map(|trace| trace.bounds);
        let path = walked.chain(traced).chain(self.bounds).reduce(union).unwrap_or_default();
        let involved = self.units.values().filter(|own| own.is_candidate());
        let small = involved.filter(|own| 2.0 * own.body.reach <= span(path));
        padded(small.map(|own| around(own.mark.at, own.body.reach)).fold(path, union), 0.12)
    }
}

/// A unit that a sweep or a burst hit, moved on to where it then was.
fn as_struck(mark: DrawnUnit, look: &Look) -> DrawnUnit {
    let is_own = |event: &&Event| matches!(event, Event::Hit(_)) && event.unit() == Some(mark.id);
    let moved = mark.motion.and_then(|motion| {
        let time = look.events.iter().find(is_own)?.time().to_f64();
        Some(add(mark.at, motion.map(|along| along * time)))
    });
    moved.map_or(mark.clone(), |at| DrawnUnit { at, motion: None, ..mark })
}

/// The caster, and the walls that the task met.
fn parts(look: &Look) -> impl Iterator<Item = (UnitId, &'static str)> {
    let caster = look.seen.as_ref().and_then(|(query, _)| query.caster());
    let walls = look.events.iter().filter_map(|event| match event {
        Event::Bounce(_) => Some((event.unit()?, "turns it")),
        Event::End { reason: EndReason::Blocked, .. } => Some((event.unit()?, "stops it")),
        _ => None,
    });
    caster.map(|id| (id, "caster")).into_iter().chain(walls)
}

/// Of hits the first counts, and of misses at one stage the closest.
fn rank_of(verdict: &Verdict) -> (Stage, Reverse<Fx>) {
    let gap = verdict.gap().map_or(Fx::MAX, |gap| gap.max(Fx::ZERO));
    (verdict.stage(), Reverse(if verdict.is_hit() { Fx::ZERO } else { gap }))
}

impl UnitHistory {
    fn new(mark: DrawnUnit, body: Body) -> Self {
        let (sight, hit_ticks, walks, moves) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self {
            mark,
            body,
            rank: None,
            part: None,
            was_spared: false,
            sight,
            hit_ticks,
            walks,
            moves,
        }
    }

    fn is_candidate(&self) -> bool {
        self.was_spared || self.rank.is_some_and(|(stage, _)| stage > Stage::Broad)
    }

    fn walk(&mut self, moment: &Moment) {
        for (place, world) in [moment.start(), moment.after().world()].into_iter().enumerate() {
            let Some(point) = world.position(self.mark.id).map(Vec2::to_f64) else { return };
            match self.walks.last_mut() {
                Some(walk) if walk.last() == Some(&point) => {}
                Some(walk) if place > 0 => walk.push(point),
                _ => self.walks.push(vec![point]),
            }
        }
    }

    fn moves(&self, arrow: f64) -> impl Iterator<Item = Trace> {
        let walks = self.walks.iter().filter(|walk| walk.len() > 1);
        let jumps = self.walks.windows(2).map(|pair| [pair[0][pair[0].len() - 1], pair[1][0]]);
        let first = self.walks.first().map(|walk| walk[0]).filter(|&at| at != self.mark.at);
        (first.map(|at| Trace::of_path(Role::Earlier, at, self.body.path.clone())).into_iter())
            .chain(walks.map(move |walk| arrowed_line(Role::Slide, walk, arrow)))
            .chain(jumps.map(move |ends| arrowed_line(Role::Teleport, &ends, arrow)))
            .chain(self.moves.iter().filter(|trace| trace.role != Role::Slide).cloned())
    }

    fn note(&self) -> Option<String> {
        Some(match self.hit_ticks[..] {
            [] if self.was_spared => "would have been hit".into(),
            [] => self.part?.into(),
            [tick] => format!("tick {tick}"),
            [a, b] => format!("ticks {a}, {b}"),
            [a, b, c] => format!("ticks {a}, {b}, {c}"),
            [first, .., last] => format!("{} times, ticks {first} to {last}", self.hit_ticks.len()),
        })
    }
}

/// A line through the points, with an arrowhead at each that has room for one.
fn arrowed_line(role: Role, points: &[Point], arrow: f64) -> Trace {
    let origin = points[0];
    let mut path = Path::through(points[1..].iter().map(|&point| sub(point, origin)));
    let mut since_arrow = 0.0;
    for pair in points.windows(2) {
        let [x, y] = sub(pair[1], pair[0]);
        since_arrow += x.hypot(y);
        if since_arrow > 4.0 * arrow {
            let [x, y] = [x, y].map(|along| along * arrow / x.hypot(y));
            for barb in [[-x - 0.6 * y, -y + 0.6 * x], [-x + 0.6 * y, -y - 0.6 * x]] {
                path.append(&Path::through([barb]), sub(pair[1], origin));
            }
            since_arrow = 0.0;
        }
    }
    Trace::of_path(role, origin, path)
}
