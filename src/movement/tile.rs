//! A round body beside boxes along the axes, as most walls are. These closed forms give the bits of
//! the general code, or leave the case to it.

use super::direction::{Direction, root};
use super::map::clamped;
use super::planes::Plane;
use super::walls::Wall;
use super::{GRAZE, ROUNDING};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;

/// A tile's [outer tangent](super::obstacle::Obstacle::outer_tangent) for a body at `start`.
#[inline]
pub(super) fn tangent(tile: Bounds, start: Vec2, radius: Fx) -> Option<Plane> {
    let apart = start - clamped(start, tile);
    let is_square_on = apart.x == Fx::ZERO || apart.y == Fx::ZERO;
    let distance = if is_square_on { (apart.x + apart.y).abs() } else { root(apart.wide_square()) };
    (apart != Vec2::ZERO).then(|| Plane { normal: Direction::of(apart), room: distance - radius })
}

/// The slide of a wish that ends in the map, among these walls, if it meets none of them or just
/// the flat side of one tile.
#[inline]
pub(super) fn slide(walls: &[Wall], start: Vec2, wish: Vec2) -> Option<Vec2> {
    let Some(met) = walls.iter().position(|wall| !wall.is_missed_by(wish, Fx::ZERO)) else {
        return Some(wish);
    };
    let motion = along_side(&walls[met], start, wish)?;
    let is_missed = |wall: &Wall| [wish, motion].iter().all(|&it| wall.is_missed_by(it, Fx::ZERO));
    walls[..met].iter().chain(&walls[met + 1..]).all(is_missed).then_some(motion)
}

/// The wish, less what would take it into the side that the body faces.
#[inline]
fn along_side(wall: &Wall, start: Vec2, wish: Vec2) -> Option<Vec2> {
    let Plane { normal, room } = wall.tangent.filter(|it| wall.is_tile && it.room >= -ROUNDING)?;
    // Turned so that the side runs along x.
    let is_upright = normal.raw().y == Fx::ZERO;
    let turned = |it: Vec2| if is_upright { Vec2::new(it.y, it.x) } else { it };
    let (low, high) = (turned(wall.bounds.min() - start).x, turned(wall.bounds.max() - start).x);
    let (Vec2 { x: ahead, y: inward }, room) = (turned(wish), room.max(Fx::ZERO));
    // Its line must get deeper than a graze before the side ends.
    let run = if ahead > Fx::ZERO { high } else { -low };
    let cuts_in = run.wide_product(inward.abs()) > (room + GRAZE * 2).wide_product(ahead.abs());
    let is_beside = low < Fx::ZERO && high > Fx::ZERO;
    (is_beside && cuts_in).then(|| turned(Vec2::new(ahead, inward.clamp(-room, room))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;
    use crate::movement::slider::Slider;
    use crate::shape::Shape;
    use crate::world::{Stops, Unit, World};

    /// On a lattice of eighths, and most often just beside it: by an ULP, by about a graze, or by any length.
    fn typed(rng: &mut Rng, eighths: i64) -> Fx {
        let beside = [0, 0, 1, 9, 1 << 19, 1 << 21, 1 << 28][rng.int(0..=6) as usize];
        Fx::from_bits((rng.int(-eighths..=eighths) << 29) + rng.int(-beside..=beside))
    }

    #[test]
    fn it_gives_the_bits_of_the_general_code() {
        let (rng, mut slider, mut turned) = (&mut Rng::new(1), Slider::default(), 0);
        let point = |rng: &mut Rng, most| Vec2::new(typed(rng, most), typed(rng, most));
        for case in 0..6000 {
            let mut world = World::new();
            let radius = Fx::from_bits(rng.int(0..=4) << 29);
            world.insert(0.into(), Unit::circle(radius).unwrap_or(Unit::point())).unwrap();
            for id in 1..=1 + case % 3 {
                let half = Vec2::from_bits(rng.int(1..=8) << 29, rng.int(1..=8) << 29);
                let tile = Unit::new(Shape::rect(half).unwrap()).unwrap().with_wall(Stops::ALL);
                world.insert(id.into(), tile.at(point(rng, 10))).unwrap();
            }
            let mut near = slider.near(&world, 0, Fx::ONE);
            for wall in near.shielding() {
                let obstacle = super::super::obstacle::Obstacle::of(&world, wall.slot, Vec2::ZERO);
                let bare = obstacle.outer_tangent().unwrap();
                assert_eq!(tangent(wall.bounds, Vec2::ZERO, Fx::ZERO), Some(bare));
            }
            let walls = near.shielding().to_vec();
            for wish in [0; 12].map(|_| point(rng, 4)).into_iter().filter(|_| !walls.is_empty()) {
                if let Some(motion) = slide(&walls, Vec2::ZERO, wish) {
                    assert_eq!(motion, near.slide(wish), "{radius} {walls:?} {wish}");
                    turned += usize::from(motion != wish);
                }
            }
        }
        assert!(turned > 2000, "{turned}");
    }
}
