//! The check, end to end: it passes the real engines and stops one that does no work.

use hitlock_peers::clock::{Clock, TICK};
use hitlock_peers::engine::{ENTRANTS, Engine};
use hitlock_peers::game::{self, Orders, Outcome, Player};
use hitlock_peers::run::{Entrant, measure};
use hitlock_peers::scene::{Kind, Move, Nearest, Overlap, Spread, Sweep, Unit};
use hitlock_peers::{solo, walk};

struct Blind;

impl Engine for Blind {
    const NAME: &str = "blind";
    const SPREAD: Spread = Spread::Full;

    type Move = Move;
    type Overlap = Overlap;
    type Sweep = Sweep;
    type Nearest = Nearest;
    type Contact = f64;

    fn new(_: &[Unit]) -> Self {
        Self
    }

    fn update(&mut self, _: &[Move]) {}

    fn move_one(&mut self, _: &Move) {}

    fn overlap(&mut self, _: &Overlap) -> impl Iterator<Item = u32> {
        std::iter::empty()
    }

    fn sweep(&mut self, _: &Sweep) -> Option<f64> {
        None
    }

    fn nearest(&mut self, _: &Nearest) -> Option<u32> {
        None
    }

    fn time(contact: &f64) -> f64 {
        *contact
    }
}

#[test]
fn the_engines_agree_on_rotated_shapes() {
    let plays = |entrant: &&Entrant| entrant.scenes.contains(&Kind::Moba);
    let entrants: Vec<_> = ENTRANTS.iter().filter(plays).collect();
    let rows = measure(Kind::Moba, &entrants, 10).unwrap();
    assert_eq!(rows.len(), 3 * 5);
}

#[test]
fn an_engine_that_finds_nothing_fails_the_run() {
    let outcome = measure(Kind::Moba, &[&ENTRANTS[0], &Entrant::of::<Blind>()], 1);
    let message = outcome.expect_err("the check should fail");
    assert!(message.starts_with("moba overlap") && message.contains("blind 0"), "{message}");
}

#[test]
fn the_engines_agree_on_bodies_bases_and_tiles() {
    for kind in [Kind::Battle, Kind::Bases, Kind::Tiles] {
        let entrants: Vec<_> = ENTRANTS.iter().filter(|it| it.scenes.contains(&kind)).collect();
        let rows = measure(kind, &entrants, 1).unwrap();
        assert!(entrants.iter().all(|entrant| rows.iter().any(|row| row.engine == entrant.name)));
    }
}

#[test]
fn the_engines_play_the_same_match() {
    let rows = game::measure([2, 1], game::ENTRANTS, 40).unwrap();
    let ticks: Vec<_> = rows.iter().filter(|row| row.phase == TICK).collect();
    assert_eq!(ticks.len(), 3);
    let [("tasks", tasks), ("events", events), ("deaths", deaths), _] = ticks[0].notes[..] else {
        panic!("{:?}", ticks[0].notes);
    };
    assert!(tasks > 100.0 && events > 50.0 && deaths > 1.0, "{:?}", ticks[0].notes);
}

/// A real engine, of which a part of the work is taken away.
struct Shirker<const PART: u8>(Box<dyn Player>);

impl<const PART: u8> Shirker<PART> {
    const ENTRANT: game::Entrant = ("shirker", |walls| {
        Box::new(Self(game::ENTRANTS[1].1(if PART == 0 { &walls[..1] } else { walls })))
    });
}

impl<const PART: u8> Player for Shirker<PART> {
    fn play(&mut self, orders: &Orders, clock: &mut Clock) -> Outcome {
        let mut orders = orders.clone();
        match PART {
            1 => orders.shots.iter_mut().for_each(|shot| shot.burst = None),
            2 => orders.recruits.iter_mut().for_each(|recruit| recruit.aura = None),
            3 => orders.blows.clear(),
            _ => {}
        }
        self.0.play(&orders, clock)
    }

    fn follow(&mut self, leader: &Outcome) {
        self.0.follow(leader);
    }
}

#[test]
fn an_engine_that_leaves_out_a_part_of_the_match_fails_the_run() {
    for (shirker, kind) in [
        (Shirker::<0>::ENTRANT, "positions differ"),
        (Shirker::<0>::ENTRANT, "targets differ"),
        (Shirker::<1>::ENTRANT, "bursts differ"),
        (Shirker::<2>::ENTRANT, "auras differ"),
        (Shirker::<3>::ENTRANT, "hits differ"),
    ] {
        let message = game::measure([1, 1], &[game::ENTRANTS[0], shirker], 20).unwrap_err();
        assert!(message.contains(kind), "{message}");
    }
}

#[test]
fn the_movers_cover_the_same_ground_and_hitlock_stays_out_of_walls() {
    for walls in walk::Walls::ALL {
        let rows = walk::measure(walls, 300, &walk::engines(), 30).unwrap();
        let ticks: Vec<_> = rows.iter().filter(|row| row.phase == TICK).collect();
        let (name, depth) = ticks[0].notes[0];
        assert_eq!((ticks.len(), name), (3, "deepest"));
        // A body rests in exact contact with a wall, and the rules let it be 2^-11 deep.
        assert!(depth <= 1.0 / 2048.0, "{depth}");
        assert!(ticks.iter().all(|row| (50.0..95.0).contains(&row.notes[1].1)), "{ticks:?}");
    }
}

#[test]
fn each_measure_times_both_of_its_sides() {
    // The two of `battle-100k` take long to set up, and only repeat others at a larger size.
    for measure in solo::MEASURES.iter().filter(|measure| !measure.name.starts_with("scale")) {
        assert_eq!(measure.rows(1).len(), 2, "{}", measure.name);
    }
}
