//! Islands and sleep against the same crowd, solved as a whole.

use alloc::vec;

use super::*;
use crate::math::{Fx, Rng, Vec2};
use crate::movement::{Crowd, Gait, Route, Waypoints};
use crate::world::{Faction, Height, Tags, Unit, UnitChange, World};

struct Field {
    rng: Rng,
    /// The logarithm, in ULP, of the step in which lengths are typed.
    step_bits: u32,
    world: World,
    gaits: Vec<Gait>,
    split: Crowd,
    whole: Crowd,
}

impl Field {
    /// Radii are 3 to 8 steps, and the map is so many steps wide.
    fn new(seed: u64, step_bits: u32, width: i64) -> Self {
        let (split, whole) = (Crowd::default(), Crowd { is_explained: true, ..Crowd::default() });
        let (rng, world, gaits) = (Rng::new(seed), World::new(), Vec::new());
        let mut field = Self { rng, step_bits, world, gaits, split, whole };
        for id in 0..2 * FEWEST as u64 + 100 {
            let radius = field.length(3, if id % 97 == 0 { 60 } else { 8 });
            let faction = Faction::new(u8::from(id % 7 == 0));
            let unit = Unit::circle(radius).unwrap().at(field.point(width / 2));
            let unit = unit.with_mass(Fx::ONE).with_faction(faction).with_tags(Tags::from_bits(1));
            field.world.insert(id.into(), unit).unwrap();
        }
        field
    }

    fn length(&mut self, least: i64, most: i64) -> Fx {
        Fx::from_bits(self.rng.int(least..=most) << self.step_bits)
    }

    fn point(&mut self, most: i64) -> Vec2 {
        Vec2::new(self.length(-most, most), self.length(-most, most))
    }

    fn any_slot(&mut self) -> Slot {
        self.rng.int(0..=self.world.len() as i64 - 1) as Slot
    }

    /// Gives how many slept.
    fn step(&mut self, mut motions: Vec<Vec2>, knocked: &[Slot]) -> usize {
        let Self { world, gaits, split, whole, .. } = self;
        let (mut true_gaits, mut true_motions) = (gaits.clone(), motions.clone());
        whole.resolve(world, &mut true_gaits, &mut true_motions, knocked);
        split.resolve(world, gaits, &mut motions, knocked);
        whole.renew_gaits(&mut true_gaits);
        split.renew_gaits(gaits);
        assert!(motions == true_motions && *gaits == true_gaits);
        assert_eq!((split.stops(), split.arrivals()), (whole.stops(), whole.arrivals()));

        let mut islands = vec![usize::MAX; world.len()];
        for (number, (slots, _)) in split.finder.islands.iter().enumerate() {
            slots.iter().for_each(|&slot| islands[slot as usize] = number);
        }
        let solver = &whole.solvers[0];
        for pair in &solver.neighbours.pairs {
            let [a, b] = pair.map(|place| solver.members[place as usize]);
            assert_eq!(islands[a.slot as usize], islands[b.slot as usize], "{a:?} {b:?}");
        }
        world.advance(&motions);
        split.roster.listed.len() - split.roster.awake.len()
    }
}

#[test]
fn no_pair_is_parted_and_no_bit_changes_at_any_size_or_speed() {
    let mut islands = 0;
    for seed in 0..36 {
        let (step_bits, width) = ([0, 2, 29, 29, 31, 42][seed % 6], 700 + 60 * seed as i64);
        let field = &mut Field::new(seed as u64, step_bits, width);
        for id in (0..field.world.len() as u64).step_by(3).filter(|_| seed % 4 == 1) {
            let (goal, speed) = (field.point(width / 2), field.length(1, 2));
            field
                .gaits
                .push(Gait::new(id.into(), Some(Route { goal, speed, via: Waypoints::default() })));
        }
        for _ in 0..3 {
            let slots = field.world.slots();
            let wish = |slot: Slot| {
                field.point(if slot % 16 == seed as Slot % 32 { 16 } else { (slot % 2).into() })
            };
            let mut motions = Vec::from_iter(slots.map(wish));
            let knocked = [field.any_slot()];
            motions[knocked[0] as usize] = field.point(40);
            field.step(motions, &knocked);
            islands += field.split.finder.islands.parts.len();
        }
    }
    assert!(islands > 3000, "{islands}");
}

#[test]
fn sleepers_wake_for_whatever_changes() {
    let (field, mut slept) = (&mut Field::new(1, 29, 1200), 0);
    let still = vec![Vec2::ZERO; field.world.len()];
    for tick in 0..160 {
        let (slot, other, mut motions) = (field.any_slot(), field.any_slot(), still.clone());
        let beside = field.world.get(other).position() + field.point(5);
        let change = match tick % 8 {
            0 => UnitChange::new().at(beside),
            // It sleeps inside another, which it then finds itself in.
            1 => UnitChange::new().at(beside).with_alive(false),
            2 => {
                UnitChange::new().at(beside).with_height(Height::new(9.into(), 10.into()).unwrap())
            }
            3 => UnitChange::new()
                .with_shape(crate::Shape::circle(field.length(20, 40)).unwrap())
                .unwrap(),
            4 => UnitChange::new().with_blocked_by(Tags::from_bits(u64::from(tick > 140))),
            _ => UnitChange::new(),
        };
        let ground = UnitChange::new().with_height(Height::new(0.into(), 1.into()).unwrap());
        let [id, other] = [slot, other].map(|slot| field.world.get(slot).id());
        field.world.update(other, &ground).unwrap();
        field.world.update(id, &change).unwrap();
        motions[field.any_slot() as usize] = field.point(20);
        (0..2).for_each(|_| slept += field.step(motions.clone(), &[]));
        let undone = UnitChange::new().with_alive(true).with_height(Height::ANY);
        field.world.update(id, &undone).unwrap();
    }
    assert!(slept > 320 * FEWEST, "{slept}");
}
