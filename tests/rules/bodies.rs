//! Units as a tick sees them, and walls as a walker does.

use hitlock::{Faction, Outline, Pose, ShapeKind, Stops, Tags, Unit, UnitId, Vec2};
use num_bigint::BigInt;

use crate::numbers::*;
use crate::reach;

#[derive(Clone)]
pub struct Body {
    pub id: UnitId,
    pub unit: Unit,
    pub at: V,
    /// From its position.
    pub core: Vec<V>,
    pub radius: i128,
    pub bounds: Area,
    /// That of the grown body, from its position.
    pub heart: V,
    /// What its radius grows by, when it is the walker.
    pub growth: i128,
}

impl Body {
    pub fn new(id: UnitId, unit: &Unit) -> Self {
        let placed = unit.shape().place_body(Pose::new(Vec2::ZERO, unit.facing())).unwrap();
        let Outline::Rounded { points, radius, .. } = placed.outline() else { unreachable!() };
        let core: Vec<V> = points.iter().map(|&point| point.into()).collect();
        let gap =
            |point: V| Obstacle::new(core.iter().map(|&p| p - point).collect(), raw(radius)).gap();
        let mean = core.iter().fold(ZERO, |sum, &p| sum + p).map(|sum| sum / core.len() as i128);
        let heart = if gap(ZERO) <= 0 { ZERO } else { mean };
        let (at, radius, growth) =
            (unit.position().into(), raw(radius), (THICK + gap(heart)).max(0));
        let heart = if gap(ZERO) <= growth { ZERO } else { heart };
        let bounds = Area::around(&core).grown(radius).moved(at);
        Self { id, unit: unit.clone(), at, core, radius, bounds, heart, growth }
    }

    pub fn is_wall(&self) -> bool {
        self.unit.wall() != Stops::NONE || self.unit.faction() == Faction::NONE
    }

    pub fn minds_walls(&self) -> bool {
        self.unit.wall() == Stops::NONE
    }

    pub fn stops_units(&self) -> bool {
        self.unit.wall().intersects(Stops::UNITS)
    }

    pub fn has_mass(&self) -> bool {
        raw(self.unit.mass()) > 0
    }

    pub fn is_round(&self) -> bool {
        matches!(self.unit.shape().kind(), ShapeKind::Point | ShapeKind::Circle { .. })
    }

    pub fn names(&self, other: &Self) -> bool {
        self.unit.blocked_by().intersects(other.unit.tags()) && other.unit.is_alive()
    }

    pub fn meets(&self, other: &Self) -> bool {
        other.id != self.id && other.unit.height().overlaps(self.unit.height())
    }

    /// Whether the other stops units, and is not passed by `through_walls`.
    pub fn is_stopped_by(&self, other: &Self) -> bool {
        let through = self.unit.through_walls();
        let passes = through == Tags::ALL || through.intersects(other.unit.tags());
        other.unit.is_alive() && other.stops_units() && !passes
    }
}

/// A wall of a walker.
#[derive(Clone, Copy)]
pub struct Wall<'a> {
    pub body: &'a Body,
    pub motion: V,
}

/// A body that moves or looks for room, with its walls.
pub struct Walker<'a> {
    pub body: &'a Body,
    pub walls: Vec<Wall<'a>>,
    pub map: Area,
}

impl<'a> Walker<'a> {
    /// Among those bodies that share a height with it and pass the test, all standing.
    pub fn among(
        body: &'a Body,
        bodies: &'a [Body],
        map: Area,
        is_wall: impl Fn(&Body) -> bool,
    ) -> Self {
        let walls = bodies.iter().filter(|other| is_wall(other) && body.meets(other));
        Self { body, walls: walls.map(|body| Wall { body, motion: ZERO }).collect(), map }
    }

    pub fn bounds(&self) -> Area {
        self.body.bounds.grown(self.body.growth)
    }

    /// The motions that end in the map.
    pub fn leeway(&self) -> Area {
        Area::around(&[self.map.0, self.map.1, self.body.at]).moved(-self.body.at)
    }

    pub fn obstacle(&self, wall: &Body) -> Obstacle {
        self.obstacle_from(self.body.at, wall)
    }

    pub fn obstacle_from(&self, at: V, wall: &Body) -> Obstacle {
        let Body { core, radius, growth, .. } = self.body;
        let differences = wall.core.iter().flat_map(|&p| core.iter().map(move |&q| p - q));
        Obstacle::new(
            differences.map(|d| d + wall.at - at).collect(),
            wall.radius + radius + growth,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub n: V,
    pub room: i128,
}

impl Plane {
    pub fn spare(self, p: V) -> i128 {
        self.n.dot(p) + self.room * WHOLE
    }

    pub fn holds(self, p: V) -> bool {
        self.spare(p) >= 0
    }

    pub fn with_room(self, room: i128) -> Self {
        Self { room, ..self }
    }

    pub fn eased(self, by: i128) -> Self {
        self.with_room((self.room + by).max(0))
    }
}

#[derive(Clone, Copy)]
pub struct Side {
    pub s: V,
    pub e: V,
    /// Its room is the height.
    pub plane: Plane,
}

pub enum Nearest {
    Corner(V),
    Within(Side),
    Origin,
}

pub struct Obstacle {
    pub corners: Vec<V>,
    pub sides: Vec<Side>,
    pub r: i128,
}

/// Counter-clockwise.
fn hull(mut points: Vec<V>) -> Vec<V> {
    points.sort();
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull: Vec<V> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &p in &points {
            while matches!(hull[start..], [.., a, b] if (b - a).cross(p - b) <= 0) {
                hull.pop();
            }
            hull.push(p);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// Each side's start and edge.
pub fn edges(corners: &[V]) -> impl Iterator<Item = (V, V)> {
    let count = if corners.len() > 1 { corners.len() } else { 0 };
    (0..count).map(move |i| (corners[i], corners[(i + 1) % count] - corners[i]))
}

impl Obstacle {
    pub fn new(points: Vec<V>, r: i128) -> Self {
        let corners = hull(points);
        let side = |(s, e): (V, V)| {
            let n = way(-e.perp());
            Side { s, e, plane: Plane { n, room: along(n, -s) - r } }
        };
        Self { sides: edges(&corners).map(side).collect(), corners, r }
    }

    pub fn nearest(&self) -> Nearest {
        let is_within =
            |&&Side { s, e, .. }: &&Side| e.cross(s) > 0 && s.dot(e) < 0 && (s + e).dot(e) > 0;
        let is_nearest = |&&c: &&V| self.corners.iter().all(|&k| (k - c).dot(c) >= 0);
        match (self.sides.iter().find(is_within), self.corners.iter().find(is_nearest)) {
            (Some(&side), _) => Nearest::Within(side),
            (_, Some(&c)) if c != ZERO => Nearest::Corner(c),
            _ => Nearest::Origin,
        }
    }

    pub fn gap(&self) -> i128 {
        self.tangent(ZERO).room
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.sides.iter().map(|side| side.plane)
    }

    /// The normals that resist a motion.
    pub fn resisting(&self, m: V) -> Vec<V> {
        let sides = match self.nearest() {
            Nearest::Corner(c) => return Vec::from_iter((c.dot(m) > 0).then(|| way(-c))),
            Nearest::Within(side) => vec![side],
            Nearest::Origin => {
                reach("a walker within a core");
                let far = |a: &Side, b: &Side| BigInt::from(a.e.cross(a.s)).pow(2) * b.e.square();
                let is_nearest = |a: &&Side| self.sides.iter().all(|b| far(a, b) <= far(b, a));
                self.sides.iter().filter(is_nearest).copied().collect()
            }
        };
        let all_oppose = sides.iter().all(|side| side.e.cross(m) > 0);
        sides.iter().filter(|_| all_oppose).map(|side| side.plane.n).collect()
    }

    pub fn tangent(&self, m: V) -> Plane {
        match self.nearest() {
            Nearest::Corner(c) => Plane { n: way(-c), room: root(c.square()) - self.r },
            Nearest::Within(side) => side.plane,
            Nearest::Origin => {
                let best = self.planes().max_by_key(|p| (p.room, p.n.dot(m), p.n.cross(m)));
                best.unwrap_or(Plane { n: V(WHOLE, 0), room: -self.r })
            }
        }
    }
}
