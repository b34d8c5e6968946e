//! "Slides and knockbacks", and "Walls that move".

use hitlock::narrow::separation;
use hitlock::{Fx, Pose, Shape, UnitId};

use crate::bodies::{Nearest, Plane, Walker, Wall};
use crate::numbers::*;
use crate::planes::{self, Solution};
use crate::tracing::{Hit, trace};
use crate::{reach, reach_if};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub unit: UnitId,
    pub time: i128,
    pub normal: V,
    pub point: V,
}

#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    wall: Wall<'a>,
    t: i128,
    m: V,
    normal: V,
}

/// Where a try ends, and what it has met.
#[derive(Default)]
pub struct Course<'a> {
    pub m: V,
    pub met: Vec<Meeting<'a>>,
    limits: Vec<Limit>,
    is_cornered: bool,
    had_choice: bool,
    has_failed: bool,
}

#[derive(Clone, Copy)]
struct Limit {
    plane: Plane,
    /// `⟨n, the wall's motion⟩`
    advance: i128,
}

impl Limit {
    fn with_room(self, room: i128) -> Plane {
        self.plane.with_room(room - self.advance)
    }

    fn eased(self, by: i128) -> Plane {
        self.with_room(self.plane.eased(by).room)
    }

    fn firm(self, m: V) -> Plane {
        let is_sinking = self.plane.room < -8 && !self.eased(0).holds(m);
        if is_sinking { self.with_room(-1) } else { self.eased(0) }
    }

    fn lifted(self, m: V) -> Plane {
        let room = self.plane.room;
        if (-DEEP..-8).contains(&room) { self.with_room(room) } else { self.firm(m) }
    }
}

impl Meeting<'_> {
    pub fn contact(&self, walker: &Walker) -> Contact {
        let (wall, body) = (self.wall.body, walker.body);
        let at = body.at + times(self.m, self.t);
        let point = match (body.core == [ZERO], walker.obstacle_from(at, wall).nearest()) {
            (true, Nearest::Corner(c)) => at + c + times(way(-c), wall.radius),
            (true, Nearest::Within(side)) => {
                let n = side.plane.n;
                at + times(n, along(n, side.s) + wall.radius)
            }
            _ => {
                // A query's shape without an area is empty. A radius moves no point of the wall.
                let (shape, ends) =
                    (body.unit.shape(), [body.core[0], body.core[body.core.len() - 1]]);
                let shape = if shape.is_empty() {
                    let capsule = Shape::capsule(ends[0].into(), ends[1].into(), Fx::ULP).unwrap();
                    capsule.place(Pose::at(at.into()))
                } else {
                    shape.place(Pose::new(at.into(), body.unit.facing()))
                };
                let placed = wall.unit.shape().place_body(wall.unit.pose()).unwrap();
                separation(&shape.unwrap(), &placed).unwrap().point().into()
            }
        };
        Contact { unit: wall.id, time: self.t >> 30, normal: self.normal, point }
    }
}

impl<'a> Course<'a> {
    fn meet(&mut self, hits: &[Hit<'a>], plane: impl Fn(&Hit) -> Plane) {
        let (m, start) = (self.m, self.met.len());
        let normal = |hit| times(plane(hit).n, 1 << 32);
        self.met.extend(hits.iter().map(|hit| Meeting {
            wall: hit.wall,
            t: hit.t,
            m,
            normal: normal(hit),
        }));
        self.met[start..].sort_by_key(|met| (met.wall.body.id, met.normal));
    }

    fn limit(&mut self, plane: Plane, wall: Wall) {
        let new = Limit { plane, advance: along(plane.n, wall.motion) };
        let kind = |limit: &Limit| (limit.plane.n, limit.plane.room < -DEEP, limit.advance);
        match self.limits.iter_mut().find(|old| kind(old) == kind(&new)) {
            Some(old) => old.plane.room = old.plane.room.min(plane.room),
            None => self.limits.push(new),
        }
    }

    fn fail(self) -> Self {
        Self { m: ZERO, has_failed: true, ..self }
    }

    fn stop_short(&mut self, walker: &Walker<'a>, hits: &[Hit<'a>]) {
        self.meet(hits, |hit| hit.entry);
        let Some(hit) = hits.first() else { return };
        self.m = times(self.m, hit.t);
        if sinks(walker, self.m) {
            reach("a stop that would sink");
            self.m = ZERO;
        }
    }

    /// Each wall once, in the order met.
    pub fn meetings(&self, walker: &Walker) -> Vec<Contact> {
        let mut contacts: Vec<Contact> = Vec::new();
        for met in &self.met {
            if contacts.iter().all(|contact| contact.unit != met.wall.body.id) {
                contacts.push(met.contact(walker));
            }
        }
        contacts
    }

    pub fn bump(&self, walker: &Walker, wish: V) -> Option<Contact> {
        reach_if(self.met.len() > 1, "a bump into several walls");
        let rank = |met: &&Meeting| {
            let wall = met.wall.body;
            (met.normal.dot(wish), (wall.at - walker.body.at).square(), wall.id, met.normal)
        };
        self.met.iter().min_by_key(rank).map(|met| met.contact(walker))
    }
}

pub fn sinks(walker: &Walker, m: V) -> bool {
    trace(walker, m, GRAZE, &[]).is_some_and(|hits| hits.iter().any(|hit| hit.is_deep))
}

pub fn knock_back<'a>(walker: &Walker<'a>, wish: V) -> Course<'a> {
    let mut course = Course { m: walker.leeway().clamp(wish), ..Course::default() };
    let Some(hits) = trace(walker, course.m, GRAZE, &[]) else { return course.fail() };
    course.stop_short(walker, &hits);
    course
}

pub fn slide<'a>(walker: &Walker<'a>, wish: V) -> Course<'a> {
    let mut course = Slide { walker, wish, is_shove: false }.best();
    if (course.is_cornered || course.m.greater_part() <= 256) && course.m.dot(wish) <= 0 {
        reach_if(course.m != ZERO, "a slide that gains nothing");
        course.m = ZERO;
    }
    course
}

/// The motion of a unit among walls that move, or `None` if it is crushed.
pub fn shove(walker: &Walker, own: V) -> Option<V> {
    let is_close = |wall: &Wall| {
        let swept = wall.body.bounds.swept(wall.motion);
        wall.motion != ZERO && walker.body.bounds.swept(own).gap(swept) <= 1 << 22
    };
    if !walker.walls.iter().any(is_close) {
        return Some(own);
    }
    let course = Slide { walker, wish: own, is_shove: true }.best();
    let fastest = course.met.iter().map(|met| met.wall.motion.both_parts()).max().unwrap_or(0);
    if fastest == 0 {
        return Some(own);
    }
    let is_too_fast = course.m.both_parts() > 2 * own.both_parts() + 8 * fastest + (1 << 23);
    reach_if(is_too_fast, "scissors");
    reach(if course.has_failed { "a shove without a way out" } else { "a shove" });
    (!course.has_failed && !is_too_fast).then_some(course.m)
}

struct Slide<'a, 'b> {
    walker: &'b Walker<'a>,
    wish: V,
    is_shove: bool,
}

impl<'a> Slide<'a, '_> {
    fn best(&self) -> Course<'a> {
        let first = self.attempt(false);
        if !first.had_choice || first.limits.len() < 2 {
            return first;
        }
        let second = self.attempt(true);
        let rank = |course: &Course| (course.has_failed, (course.m - self.wish).square());
        reach_if(rank(&second) < rank(&first), "a better second try");
        if rank(&second) < rank(&first) { second } else { first }
    }

    fn attempt(&self, is_second: bool) -> Course<'a> {
        let mut course = Course { m: self.walker.leeway().clamp(self.wish), ..Course::default() };
        let mut over = Vec::new();
        for round in 1.. {
            let Some(hits) = trace(self.walker, course.m, 0, &over) else { return course.fail() };
            if hits.is_empty() {
                break;
            }
            if round == 9 {
                reach("a ninth trace");
                course.stop_short(self.walker, &hits);
                return Course { is_cornered: true, has_failed: self.is_shove, ..course };
            }
            let takes_second = is_second && !course.had_choice;
            let plane = |hit: &Hit| if takes_second { hit.second } else { hit.first };
            course.had_choice |= hits[0].has_choice();
            course.meet(&hits, plane);
            for hit in &hits {
                course.limit(plane(hit), hit.wall);
                over.extend((plane(hit).room >= -DEEP).then_some(hit.wall.body.id));
            }
            reach_if(course.limits.len() > 256, "too many limits");
            let solution = (course.limits.len() <= 256).then(|| self.turn(&course.limits));
            let Some(Some(solution)) = solution else { return course.fail() };
            (course.m, course.is_cornered) = (solution.point, solution.is_cornered);
        }
        course
    }

    /// Steps 3 and 4.
    fn turn(&self, limits: &[Limit]) -> Option<Solution> {
        let eased = |by| self.solve(limits, |limit| limit.eased(by));
        let Some(plain) = eased(0) else {
            let solution = eased(1 << 10).or_else(|| eased(GRAZE));
            reach_if(solution.is_some(), "an eased shove");
            return solution;
        };
        let m = plain.point;
        if limits.iter().all(|limit| limit.plane.room >= -8 || limit.lifted(m).holds(m)) {
            return Some(plain);
        }
        let is_close = |other: &Solution| (other.point - m).greater_part() <= 1 << 22;
        let gains = |other: &Solution| {
            self.is_shove || (other.point - self.wish).square() < self.wish.square()
        };
        let lifted = self.solve(limits, |limit| limit.lifted(m)).filter(is_close).filter(gains);
        reach(if lifted.is_some() { "a lift" } else { "a lift that does not stand" });
        let firm = || self.solve(limits, |limit| limit.firm(m)).filter(is_close);
        lifted.or_else(firm).or(Some(plain))
    }

    fn solve(&self, limits: &[Limit], plane: impl Fn(Limit) -> Plane) -> Option<Solution> {
        let mut planes: Vec<Plane> = limits.iter().copied().map(plane).collect();
        let (solution, map) = (planes::nearest(self.wish, &planes)?, self.walker.leeway());
        if map.holds(solution.point) {
            return Some(solution);
        }
        reach("a slide to the map's edge");
        planes.extend(map.edges().map(|(n, room)| Plane { n, room }));
        planes::nearest(self.wish, &planes)
    }
}
