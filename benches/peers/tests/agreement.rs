//! The check, end to end: it passes the real engines and stops one that does no work.

use hitlock_peers::engine::{ENTRANTS, Engine};
use hitlock_peers::run::{Entrant, measure};
use hitlock_peers::scene::{Kind, Move, Nearest, Overlap, Spread, Sweep, Unit};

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
