//! Once its buffers have grown, a crowd allocates nothing.

use hitlock::{Command, Faction, Fx, Vec2, fx, vec2};
use test_support::heap::{Counting, allocations};

use crate::field::id;
use crate::orders::{sim, soldier, wall};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_second_run_of_the_same_walks_allocates_nothing() {
    let place = |k: i32| {
        if k < 40 { Vec2::new(Fx::from_int(k % 8), Fx::from_int(k / 8)) } else { vec2!(4, -4) }
    };
    let army = (0..70).map(|k| soldier(place(k)).with_faction(Faction::new(u8::from(k == 7))));
    let mut sim = sim(army.chain([wall(vec2!(9, 2), vec2!(0.5, 1))]));
    let mut orders = Vec::from_iter(
        (0..30).map(|k| Command::walk_to(id(k), vec2!(11, 2), fx!(0.3), &[vec2!(9, 4)])),
    );
    orders.extend([Command::knock_back_to(id(33), vec2!(9, 0)), Command::halt(id(2))]);
    let (start, mut events) = (sim.snapshot(), Vec::new());
    let counts = [(); 4].map(|()| {
        sim.restore(&start);
        allocations(|| {
            (0..40).for_each(|tick| sim.step(if tick == 0 { &orders } else { &[] }, &mut events))
        })
    });
    assert!(counts[0] > 0 && counts[3] == 0, "{counts:?}");
}
