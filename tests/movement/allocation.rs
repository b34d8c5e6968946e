//! Once its buffers have grown, moving allocates nothing.

use hitlock::{Command, Shape, Sim, Unit, Vec2, Walk, fx, vec2};
use test_support::heap::{Counting, allocations};

use crate::maps::*;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_second_run_of_the_same_moves_allocates_nothing() {
    let cart = Unit::new(Shape::rect(vec2!(0.5, 0.5)).unwrap()).unwrap().with_blocked_by(WALL);
    let mut units = vec![cart.at(vec2!(-8, 1)).with_velocity(vec2!(0.3, -1)), soldier(vec2!(9, 3))];
    units.extend((-10..10).map(|x| tile(fx!(0.5), point(x, 0))));
    // Enough on one point to make a pile.
    units.extend(vec![soldier(vec2!(0, 2)).with_blocked_by(WALL | SOLDIER); 300]);
    // A wall that runs one unit over and pushes another, and a third that begins in a barn beside a fence.
    units.extend([slab(vec2!(1, 3), vec2!(0, 50)).with_velocity(vec2!(1, 0)), hero(vec2!(2, 52))]);
    units.extend([slab(vec2!(1, 1), vec2!(4, 48)), hero(vec2!(2, 48)), hero(vec2!(0.5, 80))]);
    units.extend([slab(vec2!(2, 6), vec2!(2, 80)), slab(vec2!(0.05, 9), vec2!(-0.35, 80))]);
    let mut sim = Sim::new(world_of(&units));
    let (start, mut events, mut pairs) = (sim.snapshot(), Vec::new(), Vec::new());
    let (cart, mut walk) = (sim.world().walker(id(0)).unwrap(), Walk::new());
    let commands =
        [Command::knock_back_to(id(1), vec2!(9, -5)), Command::place(id(0), vec2!(-6, 0), fx!(3))];
    let counts = [(); 3].map(|()| {
        sim.restore(&start);
        allocations(|| {
            for tick in 0..4 {
                sim.step(&commands[..tick.min(2)], &mut events);
                events.clear();
            }
            let world = sim.world();
            world.slide(&cart, vec2!(5, -1), &mut walk).unwrap();
            assert!(!walk.meetings().is_empty());
            assert!(world.find_room(&cart, Vec2::ZERO, fx!(9), &mut walk).unwrap().is_some());
            world.overlapping_pairs(WALL, WALL, &mut pairs);
        })
    });
    assert!(counts[0] > 0 && counts[2] == 0, "{counts:?}");
}
