//! The list of overlapping pairs, against all pairs.

use hitlock::{Fx, Height, Tags, Unit, Vec2};
use test_support::dice::cases;
use test_support::walls::{CLEAR, gap};

use crate::maps::*;

#[test]
fn it_lists_what_all_pairs_would() {
    cases(40, |dice| {
        let sets = [Tags::NONE, WALL, SOLDIER, WALL | SOLDIER];
        let units: Vec<_> = (rubble(dice, Vec2::ZERO, 32, 25).into_iter())
            .map(|unit| {
                let level = Fx::from(dice.int(0, 2) as i32);
                let unit = unit.with_height(Height::new(level, level + Fx::ONE).unwrap());
                unit.with_tags(dice.pick(&sets)).with_alive(!dice.one_in(8))
            })
            .collect();
        let (first, second) = (dice.pick(&sets), dice.pick(&sets));
        let has = |unit: &Unit, tags| {
            unit.is_alive() && (tags == Tags::NONE || unit.tags().intersects(tags))
        };
        let fits = |a: usize, b: usize| has(&units[a], first) && has(&units[b], second);
        let expected: Vec<_> = (0..25)
            .flat_map(|a| (0..25).map(move |b| (a, b)))
            .filter(|&(a, b)| a != b && fits(a, b) && (a < b || !fits(b, a)))
            .filter(|&(a, b)| units[a].height().overlaps(units[b].height()))
            .map(|(a, b)| ([id(a), id(b)], gap(&units[a], units[a].position(), &units[b])))
            .filter(|&(_, gap)| gap <= CLEAR)
            .collect();
        let mut pairs = Vec::new();
        world_of(&units).overlapping_pairs(first, second, &mut pairs);
        let found: Vec<_> =
            pairs.iter().map(|pair| (pair.units(), pair.separation().gap())).collect();
        assert_eq!(found, expected);
    });
}
