//! Rest is rest: pressed into a corner, a unit stops, and then keeps the same bits.

use hitlock::{Angle, Fx, Pose, Shape, Unit, Vec2, World, fx, vec2};
use test_support::dice::{Dice, cases};
use test_support::walls::{DEEP, NEAR, check_motion, gap};

use crate::maps::*;

/// Presses until a tick changes nothing, after which none can.
fn settle(world: &World, mut unit: Unit, motion: Vec2, ticks: usize) -> Unit {
    for _ in 0..ticks {
        let end = slide(world, &unit, motion);
        if end == unit.position() {
            return unit;
        }
        unit = unit.at(end);
    }
    panic!("it still moves at {}, under {motion}: {unit:?}", unit.position());
}

/// Two walls from a frame's origin, either side of its x axis.
fn corner(dice: &mut Dice, frame: Pose, half: Angle) -> [Unit; 2] {
    let is_thin = dice.one_in(2);
    [(half, fx!(1)), (-half, fx!(-1))].map(|(turn, side)| {
        let facing = frame.facing() + turn;
        let centre = frame.position() + Vec2::new(fx!(250), side).rotate(facing);
        let slab = wall(Shape::rect(vec2!(250, 1)).unwrap(), centre);
        let thin = fence(frame.position(), Vec2::ZERO, vec2!(500, 0));
        if is_thin { thin } else { slab }.with_facing(facing)
    })
}

#[test]
fn a_corner_of_any_angle_holds_a_unit_still() {
    for whole in 1..=179 {
        cases(4, |dice| {
            // Each angle gets other draws.
            (0..whole).for_each(|_| _ = dice.int(0, 1));
            let frame = Pose::new(site(dice, 5000), dice.angle());
            let half = Angle::from_degrees(Fx::from_bits(whole << 31));
            let walls = corner(dice, frame, half);
            let (world, unit) =
                (world_of(&walls), any_walker(dice).at(frame.to_world(vec2!(200, 0))));
            // Any direction that presses on both walls.
            let lean = (fx!(90) - half.degrees()) * Fx::from_bits(dice.int(-9, 9) * (1 << 32) / 10);
            let way = frame.facing() + Angle::from_degrees(lean);
            let mut unit = settle(&world, unit, vec2!(-4000, 0).rotate(way), 50);
            for wall in &walls {
                assert!(gap(&unit, unit.position(), wall) <= DEEP + DEEP, "{whole}°: {unit:?}");
            }
            // Gentler pressure, from a little way back, down to single ULP.
            for bits in [30, 24, 16, 10, 4, 1] {
                let push = Vec2::new(Fx::from_bits(-1 << bits), Fx::ZERO);
                let back = unit.position() - (push * fx!(3)).rotate(frame.facing());
                let start = unit.clone().at(slide(&world, &unit, back - unit.position()));
                unit = settle(&world, start.clone(), push.rotate(way), 20_000);
                assert!(unit.position().distance(back) < fx!(1));
            }
            check_motion(&unit, slide(&world, &unit, vec2!(-1, 0).rotate(way)), &walls);
        });
    }
}

#[test]
fn a_unit_comes_to_rest_among_rubble_in_a_pen() {
    cases(150, |dice| {
        let mut walls = rubble(dice, Vec2::ZERO, 32, 12);
        walls.extend((0..4_i64).map(|side| {
            fence(Vec2::ZERO, vec2!(7, -7), vec2!(7, 7)).with_facing(degrees(90 * side))
        }));
        let speed = dice.pick(&[fx!(0.05), fx!(0.4), fx!(3), fx!(1000)]);
        // Never square on to a side of the pen, along which it would creep for ages.
        let motion =
            Vec2::new(speed, Fx::ZERO).rotate(degrees(dice.int(0, 3) * 90 + dice.int(10, 80)));
        settle(&world_of(&walls), any_walker(dice).at(dice.vector(34)), motion, 50_000);
    });
}

#[test]
fn two_pillars_hold_a_unit_still() {
    cases(151, |dice| {
        let frame = Pose::new(site(dice, 100), dice.angle());
        let apart = Fx::from_bits(dice.int(1 << 30, (3 << 31) - (1 << 24)));
        let walls = [apart, -apart]
            .map(|y| wall(Shape::circle(Fx::ONE).unwrap(), frame.to_world(Vec2::new(Fx::ZERO, y))));
        let unit = ball(fx!(0.5), frame.to_world(vec2!(-2, 0.1)));
        let speed = dice.pick(&[fx!(0.01), fx!(0.2), fx!(1)]);
        let motion = Vec2::new(speed, Fx::ZERO).rotate(frame.facing());
        let unit = settle(&world_of(&walls), unit, motion, 5000);
        assert!(walls.iter().all(|wall| gap(&unit, unit.position(), wall) <= NEAR));
    });
}
