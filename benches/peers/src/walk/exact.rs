//! hitlock's `World::slide`, as a game with its own ECS calls it.

use hitlock::{Fx, Shape, Tags, Vec2, Walk, Walker, World};

use super::Mover;
use crate::engine::exact::{self, VALID};
use crate::scene::{Block, Xy};

pub struct Hitlock {
    world: World,
    walk: Walk,
}

impl Mover for Hitlock {
    type Vector = Vec2;
    type Body = Fx;

    fn new(walls: &[Block]) -> Self {
        Self { world: exact::walled(walls), walk: Walk::new() }
    }

    fn body(radius: f64) -> Fx {
        exact::fx(radius)
    }

    fn vector(xy: Xy) -> Vec2 {
        exact::vec2(xy)
    }

    fn xy(vector: Vec2) -> Xy {
        exact::xy(vector)
    }

    fn slide(&mut self, &radius: &Fx, start: Vec2, motion: Vec2) -> Vec2 {
        let walker =
            Shape::circle(radius).and_then(|shape| Walker::new(shape, Tags::NONE)).expect(VALID);
        self.world.slide(&walker.at(start), motion, &mut self.walk).expect(VALID)
    }
}
