//! Shielding tasks remember far more units than they hit.

use hitlock::{Command, Query, Shape, Sim, Task, Unit, World, fx};
use test_support::heap::peak_bytes;

#[test]
fn a_unit_that_shields_takes_about_a_byte() {
    const COUNT: u64 = 640;
    for is_swept in [false, true] {
        let mut world = World::new();
        (0..COUNT).for_each(|id| world.insert(id.into(), Unit::point()).unwrap());
        let task = Task::new(Query::overlap(Shape::circle(fx!(1)).unwrap())).with_swept(is_swept);
        let task =
            task.with_duration_ticks(9).with_group(1).with_shielding(true).with_max_hits(100_000);
        let commands: Vec<_> =
            (0..COUNT).map(|id| Command::start(id.into(), task.clone())).collect();
        let (mut sim, mut events) = (Sim::new(world), Vec::new());
        let ((), peak) = peak_bytes(|| sim.step(&commands, &mut events));
        assert_eq!(events.len() as u64, COUNT);
        assert!(sim.tasks().all(|state| state.hits() == COUNT));
        // A mark for each pair would take 40 bytes. This has room for each task's own few KiB.
        assert!(peak < 8 * (COUNT * COUNT) as isize, "{peak} bytes");
        assert_eq!(Sim::from(&sim.snapshot()).checksum(), sim.checksum());
    }
}
