//! The scenes' work in single precision, shared by the floating-point engines.

use std::array;

use crate::scene::{self, WALLS, Xy};

pub use parry2d::math::Vec2;

pub fn vec2([x, y]: Xy) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

pub fn xy(vector: Vec2) -> Xy {
    [vector.x.into(), vector.y.into()]
}

pub fn radians(degrees: f64) -> f32 {
    degrees.to_radians() as f32
}

/// The other army's faction.
fn enemy_of(faction: u8) -> usize {
    usize::from(1 - faction)
}

/// The factions that overlaps and sweeps hit.
pub fn targets(enemy: usize) -> [usize; 2] {
    [enemy, usize::from(WALLS)]
}

pub struct Move {
    pub id: u32,
    pub to: Vec2,
}

impl From<scene::Move> for Move {
    fn from(step: scene::Move) -> Self {
        let (id, to) = (step.id, vec2(step.to));
        Self { id, to }
    }
}

/// An overlap query, with its area in the engine's own type.
pub struct Overlap<Area> {
    pub enemy: usize,
    pub origin: Vec2,
    pub facing_radians: f32,
    pub area: Area,
}

impl<Area: From<scene::Area>> From<scene::Overlap> for Overlap<Area> {
    fn from(query: scene::Overlap) -> Self {
        Self {
            enemy: enemy_of(query.faction),
            origin: vec2(query.origin),
            facing_radians: radians(query.facing),
            area: query.area.into(),
        }
    }
}

pub struct Sweep {
    pub enemy: usize,
    pub origin: Vec2,
    pub radius: f32,
    motion: Vec2,
    facing_radians: Option<f32>,
}

impl From<scene::Sweep> for Sweep {
    fn from(query: scene::Sweep) -> Self {
        Self {
            enemy: enemy_of(query.faction),
            origin: vec2(query.origin),
            radius: query.radius as f32,
            motion: vec2(query.motion),
            facing_radians: query.facing.map(radians),
        }
    }
}

impl Sweep {
    /// The motion in world space, by the engine's own `direction` of an angle.
    pub fn motion(&self, direction: impl Fn(f32) -> Vec2) -> Vec2 {
        self.facing_radians.map_or(self.motion, |angle| direction(angle).rotate(self.motion))
    }
}

pub struct Nearest {
    pub enemy: usize,
    pub origin: Vec2,
    pub range: f32,
    pub is_by_body: bool,
}

impl From<scene::Nearest> for Nearest {
    fn from(query: scene::Nearest) -> Self {
        Self {
            enemy: enemy_of(query.faction),
            origin: vec2(query.origin),
            range: query.range as f32,
            is_by_body: query.is_by_body,
        }
    }
}

/// The point is on the target, and the normal points from there to the moving circle.
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "the work is timed; only the time is compared")]
pub struct Contact {
    pub id: u32,
    pub time: f32,
    pub point: Vec2,
    pub normal: Vec2,
}

impl Contact {
    /// The contact with a circle at `centre`, when the moving one has come to `mover`.
    pub fn on_circle(id: u32, time: f32, centre: Vec2, radius: f32, mover: Vec2) -> Self {
        let normal = (mover - centre).normalize_or(Vec2::X);
        Self { id, time, point: centre + normal * radius, normal }
    }
}

/// Whether two circles touch.
pub fn circles_touch(offset: Vec2, radii: f32) -> bool {
    offset.length_squared() <= radii * radii
}

/// When a point that starts at `offset` from a circle's centre first lies in the circle.
pub fn time_of_entry(offset: Vec2, motion: Vec2, radius: f32) -> Option<f32> {
    let (a, b) = (motion.length_squared(), offset.dot(motion));
    let c = offset.length_squared() - radius * radius;
    if c <= 0.0 {
        return Some(0.0);
    }
    let discriminant = b * b - a * c;
    (discriminant >= 0.0 && b < 0.0).then(|| (-b - discriminant.sqrt()) / a)
}

/// The squared distance from a point to a bounding box.
pub fn gap_squared(point: Vec2, low: Vec2, high: Vec2) -> f32 {
    let outside = (low - point).max(point - high).max(Vec2::ZERO);
    outside.length_squared()
}

/// The same, but negative inside: no body in the box has a lower [`body_gap_squared`].
pub fn signed_gap_squared(point: Vec2, low: Vec2, high: Vec2) -> f32 {
    let beyond = (low - point).max(point - high);
    let inside = if beyond.x > beyond.y { beyond.x } else { beyond.y };
    if inside < 0.0 { -inside * inside } else { beyond.max(Vec2::ZERO).length_squared() }
}

/// The squared distance to a circle at `offset`, negative inside it.
pub fn body_gap_squared(offset: Vec2, radius: f32) -> f32 {
    let gap = offset.length() - radius;
    gap * gap.abs()
}

/// A sector as eight points, the most that Box2D allows: the apex, then the arc.
/// It has the sector's area, so that it gains about as many hits as it loses.
pub fn sector_polygon(radius: f64, arc_degrees: f64) -> [Vec2; 8] {
    let step = arc_degrees.to_radians() / 6.0;
    let reach = radius * (step / step.sin()).sqrt();
    array::from_fn(|index| {
        let (sin, cos) = ((index as f64 - 4.0) * step).sin_cos();
        let distance = if index == 0 { 0.0 } else { reach };
        vec2([distance * cos, distance * sin])
    })
}
