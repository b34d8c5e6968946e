//! Saves, restores and checksums pass over the units that have not changed, and must miss no change.

use hitlock::{Angle, Command, Decision, Query, Shape, Sim, Task, Unit, UnitChange, World, fx};
use test_support::dice::cases;

/// The checksum of the same state, made with nothing remembered.
fn afresh(sim: &Sim) -> (u64, Vec<(hitlock::UnitId, Unit)>) {
    (sim.snapshot().checksum(), sim.world().units().collect())
}

#[test]
fn no_change_is_missed_among_many_still_units() {
    cases(40, |dice| {
        let mut world = World::new();
        for id in 0..dice.pick(&[64, 129, 300]) {
            world.insert(id.into(), Unit::point().at(dice.vector(36))).unwrap();
        }
        // Two simulations, which go their own ways and trade snapshots.
        let mut sims = [Sim::new(world.clone()), Sim::new(world)];
        let mut saved = [0, 1, 0].map(|sim| (sims[sim].snapshot(), afresh(&sims[sim])));
        for _ in 0..120 {
            let (sim, slot) =
                (&mut sims[dice.int(0, 1) as usize], &mut saved[dice.int(0, 2) as usize]);
            let id = (dice.int(0, 310) as u64).into();
            let commands = match dice.int(0, 11) {
                0 => {
                    sim.save(&mut slot.0);
                    slot.1 = afresh(sim);
                    assert_eq!(slot.0.checksum(), slot.1.0);
                    continue;
                }
                1 => {
                    sim.restore(&slot.0);
                    assert_eq!((sim.checksum(), afresh(sim)), (slot.1.0, slot.1.clone()));
                    continue;
                }
                2 => vec![Command::despawn(id)],
                3 => vec![Command::spawn(id, Unit::point().with_velocity(dice.vector(30)))],
                4 => vec![Command::set(id, UnitChange::new().with_user(sim.tick()))],
                5 => vec![Command::move_to(id, dice.vector(36))],
                6 => vec![Command::place(id, dice.vector(36), fx!(1))],
                7 => {
                    let blast = Query::overlap(Shape::circle(fx!(2)).unwrap()).at(dice.vector(36));
                    vec![Command::start(1.into(), Task::new(blast.with_limit(1)))]
                }
                8 => vec![Command::set(id, UnitChange::new().with_velocity(dice.vector(30)))],
                9 => vec![Command::set(
                    id,
                    UnitChange::new().with_facing(Angle::from_degrees(fx!(30))),
                )],
                _ => Vec::new(),
            };
            sim.step_with(&commands, &mut Vec::new(), |_, _| Decision::Kill);
            assert_eq!(sim.checksum(), afresh(sim).0);
        }
    });
}
