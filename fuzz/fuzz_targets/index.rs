//! A changing world's queries against the tests' brute force, which has no index, and against a
//! world that is built afresh.
#![no_main]

use hitlock::{Fx, Hits, Query, RangeFrom, Rng, Rules, Tags, Unit, UnitId, Vec2, World};
use hitlock_fuzz::Input;
use test_support::brute::{self, Model, Row};
use test_support::dice;

const MOST_UNITS: usize = 400;
const MOST_CHANGES: usize = 40;

struct Both {
    world: World,
    model: Model,
}

/// A point within `spread` of `centre`.
fn near(rng: &mut Rng, centre: Vec2, spread: Vec2) -> Vec2 {
    let [x, y] = [spread.x, spread.y].map(|part| rng.fx(-part.abs()..part.abs() + Fx::ULP));
    dice::in_range(dice::in_range(centre) + Vec2::new(x, y))
}

/// Whether the brute force knows all that a query asks for.
fn is_modelled(query: &Query, rules: Rules) -> bool {
    (query.aim(), query.min_depth()) == (None, None)
        && query.occluded_by() == Tags::NONE
        && query.range_from() == RangeFrom::Origin
        && (rules == Rules::LATEST || !query.skips_separating())
}

impl Both {
    fn insert(&mut self, id: UnitId, unit: Unit) {
        if self.world.insert(id, unit.clone()).is_ok() {
            assert!(self.model.units.insert(id, unit).is_none());
        }
    }

    /// Cells split and grids are rebuilt only in crowds, which would take too many bytes to spell.
    fn insert_crowd(&mut self, input: &mut Input<'_>) {
        let (unit, spread, seed) = (input.unit(), input.vector(), input.byte());
        let mut rng = Rng::new(seed.into());
        for _ in 0..usize::from(input.byte()).min(MOST_UNITS.saturating_sub(self.world.len())) {
            let id = UnitId::new(rng.next_u64() % 4096);
            self.insert(id, unit.clone().at(near(&mut rng, unit.position(), spread)));
        }
    }

    fn some_ids(&self, input: &mut Input<'_>) -> Vec<UnitId> {
        let (skip, step, count) = (input.byte(), input.below(4) + 1, input.byte());
        let ids = self.model.units.keys().copied();
        ids.skip(usize::from(skip) / 8).step_by(step.into()).take(count.into()).collect()
    }

    fn move_crowd(&mut self, input: &mut Input<'_>) {
        let (by, spread, mut rng) = (input.vector(), input.vector(), Rng::new(input.count()));
        for id in self.some_ids(input) {
            let unit = self.model.units.get_mut(&id).unwrap();
            *unit = unit.clone().at(near(&mut rng, unit.position() + by, spread));
            self.world.set_position(id, unit.position()).unwrap();
        }
    }

    fn update_crowd(&mut self, input: &mut Input<'_>) {
        let change = input.change();
        for id in self.some_ids(input) {
            if self.world.update(id, &change).is_ok() {
                self.model.units.insert(id, change.applied_to(self.model.units[&id].clone()));
            }
        }
    }

    fn remove_crowd(&mut self, input: &mut Input<'_>) {
        for id in self.some_ids(input) {
            assert_eq!(self.world.remove(id).ok(), self.model.units.remove(&id));
        }
    }

    fn ally(&mut self, input: &mut Input<'_>) {
        let (a, b, allied) = (input.faction(), input.faction(), input.flag());
        if self.world.set_allied(a, b, allied).is_ok() {
            self.model.allied.insert((a.min(b), a.max(b)), allied);
        }
    }

    /// The same units, in the opposite order and in one cell.
    fn afresh(&self) -> World {
        let settings = self.world.settings().with_cell_size(Fx::LIMIT);
        let mut world = World::with_settings(settings).unwrap();
        for (id, unit) in self.model.units.iter().rev() {
            world.insert(*id, unit.clone()).unwrap();
        }
        for (&(a, b), &allied) in &self.model.allied {
            world.set_allied(a, b, allied).unwrap();
        }
        world
    }

    fn compare(&self, query: &Query) {
        let mut hits = Hits::new();
        if self.world.query(query, &mut hits).is_err() {
            let has_caster = query.caster().is_none_or(|id| self.model.units.contains_key(&id));
            return assert!(hits.is_empty() && (query.check().is_err() || !has_caster));
        }
        let rules = self.world.settings().rules();
        if !is_modelled(query, rules) {
            assert_eq!(brute::rows(&hits), brute::ask(&self.afresh(), query), "{query:?}");
        } else if let Some(rows) = self.model.answer(query) {
            // The brute force has the newest rules, and older ones have other points of contact.
            let seen = |(id, distance, contact): Row| {
                let point = contact.filter(|_| rules == Rules::LATEST).map(|at| at.point());
                (id, distance, contact.map(|at| (at.time(), at.normal())), point)
            };
            let [found, rows] =
                [brute::rows(&hits), rows].map(|rows| Vec::from_iter(rows.into_iter().map(seen)));
            assert_eq!(found, rows, "{query:?}");
        }
        // Explaining takes each unit's exact gap, which is slow.
        if self.world.len() <= 24 {
            let explanation = self.world.explain_all(query).unwrap();
            for verdict in explanation.verdicts() {
                let is_hit = hits.ids().any(|id| id == verdict.unit());
                assert_eq!(verdict.is_hit(), is_hit, "{verdict} for {query:?}");
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let settings = input.settings();
    let model = Model::new(settings.tolerance());
    let mut both = Both { model, world: World::with_settings(settings).unwrap() };
    for _ in 0..MOST_CHANGES {
        match input.below(10) {
            _ if input.is_empty() => break,
            0 => both.insert(input.unit_id(), input.unit()),
            1 => both.insert_crowd(&mut input),
            2 => both.move_crowd(&mut input),
            3 => both.update_crowd(&mut input),
            4 => both.remove_crowd(&mut input),
            5 => both.ally(&mut input),
            _ => both.compare(&input.query()),
        }
    }
    assert!(both.world.units().eq(both.model.units));
});
