//! A loop over the other army, with no index: what a search across the map must beat.

use super::Engine;
use crate::scene::{self, Body, Kind, Spread, Unit, Xy};

struct Soldier {
    id: u32,
    position: Xy,
    radius: f64,
}

pub struct Loop {
    armies: [Vec<Soldier>; 2],
    /// By id: the army, and the place in it.
    places: Vec<(usize, usize)>,
}

impl Engine for Loop {
    const NAME: &str = "loop";
    const SPREAD: Spread = Spread::Full;
    const SCENES: &[Kind] = &[Kind::Bases];
    const PHASES: &[&str] = &["update", "far"];

    type Move = scene::Move;
    type Overlap = scene::Overlap;
    type Sweep = scene::Sweep;
    type Nearest = scene::Nearest;
    type Contact = f64;

    fn new(units: &[Unit]) -> Self {
        let (mut armies, mut places) = ([Vec::new(), Vec::new()], Vec::new());
        for (unit, id) in units.iter().zip(0..) {
            let Body::Circle { radius } = unit.body else {
                unreachable!("the loop's scene holds only circles");
            };
            let army = &mut armies[usize::from(unit.faction)];
            places.push((unit.faction.into(), army.len()));
            army.push(Soldier { id, position: unit.position, radius });
        }
        Self { armies, places }
    }

    fn update(&mut self, moves: &[Self::Move]) {
        moves.iter().for_each(|step| self.move_one(step));
    }

    fn move_one(&mut self, step: &Self::Move) {
        let (army, place) = self.places[step.id as usize];
        self.armies[army][place].position = step.to;
    }

    fn overlap(&mut self, _: &Self::Overlap) -> impl Iterator<Item = u32> {
        std::iter::empty()
    }

    fn sweep(&mut self, _: &Self::Sweep) -> Option<f64> {
        None
    }

    fn nearest(&mut self, query: &Self::Nearest) -> Option<u32> {
        let (mut least, mut closest) = (query.range, None);
        for enemy in &self.armies[usize::from(1 - query.faction)] {
            let [x, y] = [0, 1].map(|axis| enemy.position[axis] - query.origin[axis]);
            let (squared, reach) = (x * x + y * y, least + enemy.radius);
            if squared < reach * reach.abs() {
                (least, closest) = (squared.sqrt() - enemy.radius, Some(enemy.id));
            }
        }
        closest
    }

    fn time(contact: &f64) -> f64 {
        *contact
    }
}
