//! Box2D's character mover: collide, solve the planes and cast, up to five times, as in its sample.

use std::ffi::c_void;

use boxdd_sys::ffi::{self, b2CollisionPlane};

use super::Mover;
use crate::engine::box2d::{from_b2, narrow::Wall, to_b2};
use crate::engine::single::{self, Vec2};
use crate::scene::{Block, Xy};

const ROUNDS: usize = 5;
/// A round that moves less than this is the last.
const TOLERANCE: f32 = 0.01;

pub struct Box2d {
    world: ffi::b2WorldId,
    filter: ffi::b2QueryFilter,
    planes: Vec<b2CollisionPlane>,
}

unsafe extern "C" fn collect(
    _: ffi::b2ShapeId,
    found: *const ffi::b2PlaneResult,
    planes: *mut c_void,
) -> bool {
    // SAFETY: Box2D passes a live result, and the list that `slide` gave it.
    let (plane, planes) = unsafe { ((*found).plane, &mut *planes.cast::<Vec<b2CollisionPlane>>()) };
    planes.push(b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: false });
    true
}

// SAFETY, for every call: the world lives from `new` to `drop`, and each pointer outlives its call.
impl Mover for Box2d {
    type Vector = Vec2;
    type Body = ffi::b2Capsule;

    fn new(walls: &[Block]) -> Self {
        unsafe {
            let world = ffi::b2CreateWorld(&ffi::b2DefaultWorldDef());
            let ground = ffi::b2CreateBody(world, &ffi::b2DefaultBodyDef());
            let definition = ffi::b2ShapeDef { updateBodyMass: false, ..ffi::b2DefaultShapeDef() };
            for wall in walls {
                ffi::b2CreatePolygonShape(ground, &definition, &Wall::new(wall).0);
            }
            ffi::b2World_RebuildStaticTree(world);
            Self { world, filter: ffi::b2DefaultQueryFilter(), planes: Vec::new() }
        }
    }

    fn body(radius: f64) -> ffi::b2Capsule {
        let centre = to_b2(Vec2::ZERO);
        ffi::b2Capsule { center1: centre, center2: centre, radius: radius as f32 }
    }

    fn vector(xy: Xy) -> Vec2 {
        single::vec2(xy)
    }

    fn xy(vector: Vec2) -> Xy {
        single::xy(vector)
    }

    fn slide(&mut self, body: &ffi::b2Capsule, start: Vec2, motion: Vec2) -> Vec2 {
        let Self { world, filter, ref mut planes } = *self;
        let (mut position, goal) = (start, start + motion);
        for _ in 0..ROUNDS {
            planes.clear();
            let (way, fraction) = unsafe {
                let (origin, context) = (to_b2(position), (&raw mut *planes).cast());
                ffi::b2World_CollideMover(world, origin, body, filter, Some(collect), context);
                let (wish, count) = (to_b2(goal - position), planes.len() as i32);
                let way = ffi::b2SolvePlanes(wish, planes.as_mut_ptr(), count).translation;
                (from_b2(way), ffi::b2World_CastMover(world, origin, body, way, filter))
            };
            position += way * fraction;
            // The sample would go round once more in the open, to no effect.
            let has_arrived = planes.is_empty() && fraction == 1.0;
            if has_arrived || (way * fraction).length_squared() < TOLERANCE * TOLERANCE {
                break;
            }
        }
        position
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is live, and is not used again.
        unsafe { ffi::b2DestroyWorld(self.world) }
    }
}
