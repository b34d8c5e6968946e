//! Box2D: a dynamic tree per faction, with fat bounds, and no physics world around them.

pub mod narrow;
pub mod tree;

use boxdd_sys::ffi;

use super::Engine;
use super::single::{self, Contact, Vec2, targets};
use crate::scene::{Spread, Unit};
use narrow::{Area, Body, Pose};
use tree::{Bounds, Proxy, Tree};

/// How many ticks of motion a leaf's bounds hold. Of 1, 5, 13 and 31, this gave the best `battle` tick.
const FAT_TICKS: u32 = 5;

pub fn to_b2(Vec2 { x, y }: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

pub fn from_b2(ffi::b2Vec2 { x, y }: ffi::b2Vec2) -> Vec2 {
    Vec2::new(x, y)
}

struct Leaf {
    faction: u8,
    proxy: Proxy,
    fat: Bounds,
}

pub struct Box2d {
    bodies: Vec<Body>,
    leaves: Vec<Leaf>,
    trees: [Tree; 3],
    hits: Vec<u32>,
    ticks: u32,
}

impl Box2d {
    fn collect(&mut self, enemy: usize, bounds: Bounds, test: impl Fn(&Body) -> bool) {
        for faction in targets(enemy) {
            self.trees[faction].query(bounds, |id| {
                if test(&self.bodies[id as usize]) {
                    self.hits.push(id);
                }
            });
        }
    }
}

impl Engine for Box2d {
    const NAME: &str = "box2d";
    const SPREAD: Spread = Spread::Folded;

    type Move = single::Move;
    type Overlap = single::Overlap<Area>;
    type Sweep = single::Sweep;
    type Nearest = single::Nearest;
    type Contact = Contact;

    fn new(units: &[Unit]) -> Self {
        let bodies: Vec<_> = units.iter().map(Body::new).collect();
        let mut trees = [(); 3].map(|()| Tree::new());
        let leaves = units.iter().zip(&bodies).zip(0..).map(|((unit, body), id)| Leaf {
            faction: unit.faction,
            proxy: trees[usize::from(unit.faction)].insert(body.bounds(), id),
            fat: body.bounds(),
        });
        let leaves = leaves.collect();
        trees.iter_mut().for_each(|tree| tree.rebuild(true));
        Self { bodies, leaves, trees, hits: Vec::new(), ticks: 0 }
    }

    fn update(&mut self, moves: &[Self::Move]) {
        moves.iter().for_each(|step| self.move_one(step));
        self.tidy();
    }

    fn move_one(&mut self, step: &Self::Move) {
        let (body, leaf) = (&mut self.bodies[step.id as usize], &mut self.leaves[step.id as usize]);
        let velocity = step.to - body.position;
        body.position = step.to;
        let tight = body.bounds();
        if !leaf.fat.contains(tight) {
            // Staggered by id: if all leaves ran out in one tick, the median would not see the cost.
            let ticks_left = FAT_TICKS - 1 - self.ticks.wrapping_add(step.id) % FAT_TICKS;
            // The 1% keeps rounding from ending them a tick early.
            let ahead = velocity * (ticks_left as f32 * 1.01);
            leaf.fat = tight.swept(ahead);
            self.trees[usize::from(leaf.faction)].enlarge(leaf.proxy, leaf.fat);
        }
    }

    fn tidy(&mut self) {
        // One army a tick, which is faster overall than both. Walls never move.
        self.ticks = self.ticks.wrapping_add(1);
        self.trees[self.ticks as usize % 2].rebuild(false);
    }

    fn overlap(&mut self, query: &Self::Overlap) -> impl Iterator<Item = u32> {
        let (enemy, origin) = (query.enemy, query.origin);
        self.hits.clear();
        match &query.area {
            &Area::Circle(radius) => {
                let bounds = Bounds::around(origin, radius);
                self.collect(enemy, bounds, |body| body.touches_circle(origin, radius));
            }
            Area::Polygon(polygon) => {
                let pose =
                    Pose { position: origin, direction: narrow::direction(query.facing_radians) };
                self.collect(enemy, pose.bounds(polygon), |body| {
                    body.touches_polygon(polygon, pose)
                });
            }
        }
        self.hits.sort_unstable();
        self.hits.iter().copied()
    }

    fn sweep(&mut self, query: &Self::Sweep) -> Option<Contact> {
        let (start, motion) =
            (Bounds::around(query.origin, query.radius), query.motion(narrow::direction));
        let mut first: Option<Contact> = None;
        for faction in targets(query.enemy) {
            let limit = first.map_or(1.0, |contact| contact.time);
            self.trees[faction].cast(start, motion, limit, |id, limit| {
                let ray = ffi::b2RayCastInput {
                    origin: to_b2(query.origin),
                    translation: to_b2(motion),
                    maxFraction: limit,
                };
                let contact = self.bodies[id as usize].cast(id, &ray, query.radius);
                first = contact.or(first);
                contact.map_or(limit, |contact| contact.time)
            });
        }
        first
    }

    fn nearest(&mut self, query: &Self::Nearest) -> Option<u32> {
        let (tree, origin, limit) = (&self.trees[query.enemy], query.origin, query.range.powi(2));
        let body = |id: u32| &self.bodies[id as usize];
        if query.is_by_body {
            tree.least(
                limit,
                |node| single::signed_gap_squared(origin, node.low, node.high),
                |id| single::body_gap_squared(body(id).position - origin, body(id).radius()),
            )
        } else {
            tree.least(
                limit,
                |node| single::gap_squared(origin, node.low, node.high),
                |id| body(id).position.distance_squared(origin),
            )
        }
    }

    fn time(contact: &Contact) -> f64 {
        contact.time.into()
    }
}
