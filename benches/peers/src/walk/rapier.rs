//! Rapier's `KinematicCharacterController`, set for a view from above: no ground and no slopes.

use std::f32::consts::TAU;

use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::{Ball, ColliderBuilder, PhysicsWorld, Pose};

use super::Mover;
use crate::engine::single::{self, Vec2};
use crate::scene::{Block, Xy};

/// It matters only on moving platforms.
const TICK_SECONDS: f32 = 1.0 / 16.0;

pub struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
}

impl Mover for Rapier {
    type Vector = Vec2;
    type Body = Ball;

    fn new(walls: &[Block]) -> Self {
        let mut world = PhysicsWorld::new();
        for wall in walls {
            let (half, centre) = (single::vec2(wall.half_extents), single::vec2(wall.centre));
            world
                .insert_collider(ColliderBuilder::cuboid(half.x, half.y).translation(centre), None);
        }
        // A step builds the tree.
        world.step();
        let controller = KinematicCharacterController {
            snap_to_ground: None,
            max_slope_climb_angle: TAU,
            min_slope_slide_angle: -TAU,
            ..KinematicCharacterController::default()
        };
        Self { world, controller }
    }

    fn body(radius: f64) -> Ball {
        Ball::new(radius as f32)
    }

    fn vector(xy: Xy) -> Vec2 {
        single::vec2(xy)
    }

    fn xy(vector: Vec2) -> Xy {
        single::xy(vector)
    }

    fn slide(&mut self, body: &Ball, start: Vec2, motion: Vec2) -> Vec2 {
        let (queries, pose) = (self.world.query_pipeline(), Pose::from_translation(start));
        let moved = self.controller.move_shape(TICK_SECONDS, &queries, body, &pose, motion, |_| ());
        start + moved.translation
    }
}
