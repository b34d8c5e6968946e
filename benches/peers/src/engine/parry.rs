//! parry2d: a `Bvh` per faction, refitted and optimised a little every tick.

use parry2d::bounding_volume::Aabb;
use parry2d::math::Pose;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use parry2d::query::{self, Ray, RayCast, ShapeCastOptions};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Shape};

use super::Engine;
use super::single::{self, Contact, Vec2, circles_touch, gap_squared, radians, targets, vec2};
use crate::scene::{self, Body, Spread, Unit};

pub const SUPPORTED: &str = "parry handles every pair of convex shapes";

/// With few movers the trees decay slowly, and are repaired only this often.
const QUIET_UPKEEP_TICKS: u32 = 16;

/// What the tests on circles need, kept small.
#[derive(Clone, Copy)]
struct Hot {
    position: Vec2,
    /// Meaningful for circles only.
    radius: f32,
    faction: u8,
    is_circle: bool,
}

enum Outline {
    Circle(Ball),
    Box(Cuboid),
    Capsule(Capsule),
}

struct Cold {
    outline: Outline,
    /// The rotation alone.
    turn: Pose,
}

impl Cold {
    fn new(unit: &Unit) -> Self {
        let outline = match unit.body {
            Body::Circle { radius } => Outline::Circle(Ball::new(radius as f32)),
            Body::Box { half_extents } => Outline::Box(Cuboid::new(vec2(half_extents))),
            Body::Capsule { half_length, radius } => {
                Outline::Capsule(Capsule::new_x(half_length as f32, radius as f32))
            }
        };
        let turn = Pose::new(Vec2::ZERO, radians(unit.facing));
        Self { outline, turn }
    }

    fn shape(&self) -> &dyn Shape {
        match &self.outline {
            Outline::Circle(shape) => shape,
            Outline::Box(shape) => shape,
            Outline::Capsule(shape) => shape,
        }
    }
}

struct Bodies {
    hot: Vec<Hot>,
    cold: Vec<Cold>,
}

impl Bodies {
    fn new(units: &[Unit]) -> Self {
        let cold: Vec<_> = units.iter().map(Cold::new).collect();
        let hot = units.iter().zip(&cold).map(|(unit, cold)| {
            let ball = cold.shape().as_ball();
            Hot {
                position: vec2(unit.position),
                radius: ball.map_or(0.0, |ball| ball.radius),
                faction: unit.faction,
                is_circle: ball.is_some(),
            }
        });
        let hot = hot.collect();
        Self { hot, cold }
    }

    fn placed(&self, id: u32) -> (Pose, &Cold) {
        let cold = &self.cold[id as usize];
        let position = self.hot[id as usize].position;
        (Pose::from_parts(position, cold.turn.rotation), cold)
    }

    fn bounds(&self, id: u32) -> Aabb {
        let hot = self.hot[id as usize];
        if hot.is_circle {
            return Aabb::from_half_extents(hot.position, Vec2::splat(hot.radius));
        }
        let (pose, cold) = self.placed(id);
        cold.shape().compute_aabb(&pose)
    }

    /// Moves a body, and returns its tree and new bounds.
    fn shift(&mut self, step: &single::Move) -> (usize, Aabb) {
        let hot = &mut self.hot[step.id as usize];
        hot.position = step.to;
        (hot.faction.into(), self.bounds(step.id))
    }

    fn touches(&self, id: u32, pose: &Pose, shape: &dyn Shape) -> bool {
        let (at, cold) = self.placed(id);
        let answer = query::intersection_test(pose, shape, &at, cold.shape());
        answer.expect(SUPPORTED).intersecting
    }

    fn touches_circle(&self, id: u32, centre: Vec2, radius: f32) -> bool {
        let hot = self.hot[id as usize];
        if hot.is_circle {
            return circles_touch(hot.position - centre, hot.radius + radius);
        }
        self.touches(id, &Pose::from_translation(centre), &Ball::new(radius))
    }

    /// A circle swept against a circle is a ray against a larger one.
    fn cast(&self, id: u32, ray: &Ray, radius: f32, limit: f32) -> Option<Contact> {
        let hot = self.hot[id as usize];
        if !hot.is_circle {
            return self.cast_at_shape(id, ray, radius, limit);
        }
        let local = Ray::new(ray.origin - hot.position, ray.dir);
        let time = Ball::new(hot.radius + radius).cast_local_ray(&local, limit, true)?;
        let mover = ray.point_at(time);
        Some(Contact::on_circle(id, time, hot.position, hot.radius, mover))
    }

    fn cast_at_shape(&self, id: u32, ray: &Ray, radius: f32, limit: f32) -> Option<Contact> {
        let (pose, cold) = self.placed(id);
        let (start, ball) = (Pose::from_translation(ray.origin), Ball::new(radius));
        let options = ShapeCastOptions::with_max_time_of_impact(limit);
        let hit =
            query::cast_shapes(&pose, Vec2::ZERO, cold.shape(), &start, ray.dir, &ball, options);
        let hit = hit.expect(SUPPORTED)?.transform1_by(&pose);
        Some(Contact { id, time: hit.time_of_impact, point: hit.witness1, normal: hit.normal1 })
    }
}

pub enum Area {
    Circle(f32),
    Sector(ConvexPolygon),
    Box(Cuboid, f32),
}

impl From<scene::Area> for Area {
    fn from(area: scene::Area) -> Self {
        match area {
            scene::Area::Circle { radius } => Self::Circle(radius as f32),
            scene::Area::Sector { radius, arc } => {
                let points = single::sector_polygon(radius, arc).to_vec();
                let polygon = ConvexPolygon::from_convex_polyline(points);
                Self::Sector(polygon.expect("a sector has area"))
            }
            scene::Area::Box { half_extents, ahead } => {
                Self::Box(Cuboid::new(vec2(half_extents)), ahead as f32)
            }
        }
    }
}

pub struct Parry {
    bodies: Bodies,
    trees: [Bvh; 3],
    /// One for each army, since a refit swaps its buffer with the tree's.
    workspaces: [BvhWorkspace; 2],
    ticks: u32,
    hits: Vec<u32>,
}

impl Parry {
    fn collect(&mut self, enemy: usize, bounds: &Aabb, test: impl Fn(&Bodies, u32) -> bool) {
        for faction in targets(enemy) {
            for id in self.trees[faction].intersect_aabb(bounds) {
                if test(&self.bodies, id) {
                    self.hits.push(id);
                }
            }
        }
    }

    fn collect_shape(&mut self, enemy: usize, pose: &Pose, shape: &dyn Shape) {
        let bounds = shape.compute_aabb(pose);
        self.collect(enemy, &bounds, |bodies, id| bodies.touches(id, pose, shape));
    }
}

/// With one pass the tree decays; more than two, or a rebuild, gain nothing in `battle`.
pub fn tidy(tree: &mut Bvh, workspace: &mut BvhWorkspace) {
    tree.optimize_incremental(workspace);
    tree.optimize_incremental(workspace);
    tree.refit(workspace);
}

/// When a moving circle's bounds enter a node's: a slab test with the division hoisted.
fn time_of_entry(node: &BvhNode, query: &single::Sweep, inverse_motion: Vec2) -> f32 {
    let low = (node.mins() - query.origin - query.radius) * inverse_motion;
    let high = (node.maxs() - query.origin + query.radius) * inverse_motion;
    let enter = low.min(high).max(Vec2::ZERO).max_element();
    let leave = low.max(high).min_element();
    if enter <= leave { enter } else { f32::MAX }
}

impl Engine for Parry {
    const NAME: &str = "parry2d";
    const SPREAD: Spread = Spread::Folded;

    type Move = single::Move;
    type Overlap = single::Overlap<Area>;
    type Sweep = single::Sweep;
    type Nearest = single::Nearest;
    type Contact = Contact;

    fn new(units: &[Unit]) -> Self {
        let bodies = Bodies::new(units);
        let trees = [0, 1, scene::WALLS].map(|faction| {
            let ids = (0..units.len()).filter(|&id| units[id].faction == faction);
            let leaves = ids.map(|id| (id, bodies.bounds(id as u32)));
            Bvh::from_iter(BvhBuildStrategy::Binned, leaves)
        });
        Self { bodies, trees, workspaces: Default::default(), ticks: 0, hits: Vec::new() }
    }

    fn update(&mut self, moves: &[Self::Move]) {
        self.ticks += 1;
        // A refit visits every node, which pays only when a good share of them has moved.
        let quiet = moves.len() * 10 < self.bodies.hot.len();
        if quiet && !self.ticks.is_multiple_of(QUIET_UPKEEP_TICKS) {
            return moves.iter().for_each(|step| self.move_one(step));
        }
        for step in moves {
            let (faction, bounds) = self.bodies.shift(step);
            self.trees[faction].insert_or_update_partially(bounds, step.id, 0.0);
        }
        self.tidy();
    }

    fn move_one(&mut self, step: &Self::Move) {
        let (faction, bounds) = self.bodies.shift(step);
        self.trees[faction].insert(bounds, step.id);
    }

    fn tidy(&mut self) {
        // The armies' trees only: walls never move.
        for (tree, workspace) in self.trees.iter_mut().zip(&mut self.workspaces) {
            tidy(tree, workspace);
        }
    }

    fn overlap(&mut self, query: &Self::Overlap) -> impl Iterator<Item = u32> {
        let (enemy, origin) = (query.enemy, query.origin);
        self.hits.clear();
        match &query.area {
            &Area::Circle(radius) => {
                let bounds = Aabb::from_half_extents(origin, Vec2::splat(radius));
                self.collect(enemy, &bounds, |bodies, id| {
                    bodies.touches_circle(id, origin, radius)
                });
            }
            Area::Sector(polygon) => {
                self.collect_shape(enemy, &Pose::new(origin, query.facing_radians), polygon);
            }
            Area::Box(cuboid, ahead) => {
                let mut pose = Pose::new(origin, query.facing_radians);
                pose.translation = pose * Vec2::new(*ahead, 0.0);
                self.collect_shape(enemy, &pose, cuboid);
            }
        }
        self.hits.sort_unstable();
        self.hits.iter().copied()
    }

    fn sweep(&mut self, query: &Self::Sweep) -> Option<Contact> {
        let ray = Ray::new(query.origin, query.motion(Vec2::from_angle));
        // Finite, so that zero times it is no NaN.
        let inverse_motion = ray.dir.recip().clamp(Vec2::splat(-1e20), Vec2::splat(1e20));
        targets(query.enemy).into_iter().fold(None, |first, faction| {
            let found = self.trees[faction].find_best(
                first.map_or(1.0, |contact: Contact| contact.time),
                |node, _| time_of_entry(node, query, inverse_motion),
                |id, limit| {
                    let contact = self.bodies.cast(id, &ray, query.radius, limit)?;
                    Some((contact.time, contact))
                },
            );
            found.map(|(_, (_, contact))| contact).or(first)
        })
    }

    fn nearest(&mut self, query: &Self::Nearest) -> Option<u32> {
        let (tree, origin, limit) = (&self.trees[query.enemy], query.origin, query.range.powi(2));
        let hot = |id: u32| self.bodies.hot[id as usize];
        let found = if query.is_by_body {
            tree.find_best(
                limit,
                |node, _| single::signed_gap_squared(origin, node.mins(), node.maxs()),
                |id, _| Some(single::body_gap_squared(hot(id).position - origin, hot(id).radius)),
            )
        } else {
            tree.find_best(
                limit,
                |node, _| gap_squared(origin, node.mins(), node.maxs()),
                |id, _| Some(hot(id).position.distance_squared(origin)),
            )
        };
        found.map(|(id, _)| id)
    }

    fn time(contact: &Contact) -> f64 {
        contact.time.into()
    }
}
