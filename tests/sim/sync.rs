//! The sync test passes a sound game, and catches planted faults.

use hitlock::{Decision, Event, Fx, Sim, SyncTest, Task, Vec2};

use crate::arena::{arena, circle, foe, set, start};
use crate::random::Dice;

#[test]
fn it_passes_a_random_match_and_leaves_it_as_it_was() {
    for depth in [0, 1, 7] {
        let mut dice = Dice::new(depth as u64);
        let (mut sim, mut plain, mut test) =
            (dice.empty_sim(), dice.empty_sim(), SyncTest::new(depth));
        let (mut events, mut expected) = (Vec::new(), Vec::new());
        for tick in 1..=60 {
            let commands = dice.commands(tick);
            test.step(&mut sim, &commands, &mut events).unwrap();
            plain.step(&commands, &mut expected);
            assert_eq!((&events, sim.checksum()), (&expected, plain.checksum()));
        }
    }
}

/// Plays a game whose state is a number, and gives the first desync. From tick 5 on, `play` is
/// told whether the tick has been played before: that stands for state which was not saved.
fn first_desync(play: impl Fn(&mut Sim, &mut u32, bool, &mut Vec<Event>)) -> Option<String> {
    let (mut sim, mut test, mut game, mut latest) = (arena([foe(0, 0)]), SyncTest::new(3), 0, 0);
    (0..10).find_map(|_| {
        let result =
            test.step_game(&mut sim, &mut game, (), &mut vec![], |sim, game, (), events| {
                let is_again = sim.tick() < latest && sim.tick() >= 4;
                play(sim, game, is_again, events);
                latest = latest.max(sim.tick());
            });
        result.err().map(|error| error.to_string())
    })
}

#[test]
fn it_names_the_tick_and_the_part_that_differ() {
    let desync =
        |part| Some(format!("desync at tick 5: {part} changed after a rollback to tick 2"));
    let sound = first_desync(|sim, game, _, events| {
        *game += 1;
        sim.step(&[start(1, Task::new(circle(1)))], events);
    });
    assert_eq!(sound, None);

    let one_ulp = first_desync(|sim, _, is_again, events| {
        let x = if is_again { Fx::ULP } else { Fx::ZERO };
        sim.step(&[set(1, |it| it.at(Vec2::new(x, Fx::ZERO)))], events);
    });
    assert_eq!(one_ulp, desync("the checksum"));

    let fickle_handler = first_desync(|sim, _, is_again, events| {
        let decision = if is_again { Decision::Decline } else { Decision::Accept };
        sim.step_with(&[start(1, Task::new(circle(1)))], events, |_, _| decision);
    });
    assert_eq!(fickle_handler, desync("the events"));

    let own_state = first_desync(|sim, game, is_again, events| {
        *game += u32::from(is_again);
        sim.step(&[], events);
    });
    assert_eq!(own_state, desync("the game's state"));
}
