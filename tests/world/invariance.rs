//! What must never change an answer.

use hitlock::{Fx, Hits, Settings, World};

use crate::brute::rows;
use crate::dice::cases;
use crate::layout::Game;

#[test]
fn history_insertion_order_and_cell_size_change_nothing() {
    cases(30, |dice| {
        let mut game = Game::new(dice, 80);
        (0..200).for_each(|_| game.mutate(dice));
        let settings = Settings::new().with_tolerance(game.world.settings().tolerance());
        let sizes = [Fx::ULP, Fx::from_bits(1 << dice.int(27, 55)), Fx::LIMIT];
        let others = sizes.map(|cell_size| {
            let mut world =
                World::with_settings(settings.clone().with_cell_size(cell_size)).unwrap();
            let mut units: Vec<_> = game.world.units().collect();
            units.sort_by_cached_key(|_| dice.int(0, i64::MAX));
            units.into_iter().for_each(|(id, unit)| world.insert(id, unit).unwrap());
            for (&(a, b), &allied) in &game.model.allied {
                world.set_allied(b, a, allied).unwrap();
            }
            world
        });
        for _ in 0..12 {
            let (query, mut hits) = (game.query(dice), Hits::new());
            let mut answer = |world: &World| {
                let funnel = world.query_traced(&query, &mut hits).unwrap();
                (funnel.to_string(), rows(&hits))
            };
            let expected = answer(&game.world);
            others.iter().for_each(|world| assert_eq!(answer(world), expected, "{query:?}"));
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn a_batch_gives_what_its_queries_do_one_by_one() {
    use hitlock::{Error, Query, UnitId};

    cases(4, |dice| {
        let game = Game::new(dice, 30);
        let mut queries: Vec<Query> = (0..300).map(|_| game.query(dice)).collect();
        let mut batch = vec![Hits::new(); queries.len()];
        game.world.query_batch(&queries, &mut batch).unwrap();
        assert!(game.world.query_batch(&queries[1..], &mut batch).is_err());

        let absent = UnitId::new(1 << 40);
        queries.reverse();
        (queries[140], queries[290]) =
            (Query::nearest(Fx::ONE).cast_by(absent), Query::nearest(-Fx::ONE));
        let refusal = game.world.query_batch(&queries, &mut batch);
        assert!(matches!(refusal, Err(Error::MissingCaster { id, .. }) if id == absent));
        for (query, hits) in queries.iter().zip(&batch) {
            let mut alone = Hits::new();
            let _ = game.world.query(query, &mut alone);
            assert_eq!(*hits, alone, "{query:?}");
        }
    });
}
