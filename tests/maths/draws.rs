//! Shuffles, weighted choices and points in shapes: the documented procedure, and an even spread.

use std::collections::BTreeMap;

use hitlock::{Angle, Fx, PlacedShape, Pose, Rng, Shape, Vec2, fx, narrow, vec2};
use num_bigint::BigInt;

use crate::big::big;
use crate::dice::cases;
use crate::numbers::{any_angle, any_fx};

/// Within four standard deviations.
#[track_caller]
fn assert_about(count: usize, expected: f64) {
    assert!((count as f64 - expected).abs() <= 4.0 * expected.sqrt(), "{count} for {expected}");
}

#[test]
fn every_order_is_equally_likely() {
    let (mut rng, mut counts) = (Rng::new(1), BTreeMap::new());
    for _ in 0..24_000 {
        let mut items = [0, 1, 2, 3];
        rng.shuffle(&mut items);
        *counts.entry(items).or_default() += 1;
    }
    assert_eq!(counts.len(), 24);
    counts.into_values().for_each(|count| assert_about(count, 1000.0));

    let before = rng.clone();
    rng.shuffle(&mut [0; 0]);
    rng.shuffle(&mut [0]);
    assert_eq!(rng, before);
}

#[test]
fn a_weighted_choice_follows_the_documented_procedure() {
    cases(1000, |dice| {
        let weights: Vec<Fx> = (0..dice.int(0, 12)).map(|_| any_fx(dice)).collect();
        let [mut rng, mut twin] = [dice.int(0, i64::MAX) as u64; 2].map(Rng::new);
        let sum = |count| weights[..count].iter().map(|&w| big(w.max(Fx::ZERO))).sum::<BigInt>();
        let most: BigInt = sum(weights.len()) - 1;
        let expected = (most >= BigInt::ZERO).then(|| {
            let mut draws = std::iter::repeat_with(|| {
                let [low, high] = [(); 2].map(|()| BigInt::from(twin.next_u64()));
                (low + (high << 64)) % (BigInt::from(1) << most.bits())
            });
            let draw = draws.find(|draw| *draw <= most).unwrap();
            (0..).find(|&index| sum(index + 1) > draw).unwrap()
        });
        assert_eq!((rng.weighted(weights.iter().copied()), rng), (expected, twin));
    });
}

#[test]
fn each_weight_gets_its_share() {
    let (mut rng, mut counts) = (Rng::new(2), [[0; 5]; 3]);
    for _ in 0..10_000 {
        counts[0][rng.weighted([0, 70, -5, 25, 5]).unwrap()] += 1;
        counts[1][rng.weighted([0, 14, 0, 5, 1].map(Fx::from_bits)).unwrap()] += 1;
        counts[2][rng.weighted([0, 14, 0, 5, 1].map(|n| n * Fx::MAX.div_int(15))).unwrap()] += 1;
    }
    for (count, share) in counts.into_iter().flatten().zip([0, 70, 0, 25, 5].into_iter().cycle()) {
        assert_about(count, f64::from(share * 100));
    }
}

fn hits(shape: &PlacedShape, point: Vec2) -> bool {
    let body = Shape::point().place_body(Pose::at(point)).unwrap();
    narrow::overlaps(shape, &body, Fx::ZERO).unwrap()
}

#[test]
fn a_shape_hits_each_of_its_points() {
    cases(2000, |dice| {
        let scale = dice.int(0, 54);
        let (shape, pose) = (dice.shape(scale), Pose::new(dice.vector(54), any_angle(dice)));
        let (placed, mut rng) = (shape.place(pose).unwrap(), Rng::new(scale as u64));
        for point in [(); 3].map(|()| rng.point_in(&placed)) {
            assert_eq!(point.is_none(), shape.is_empty());
            assert!(point.is_none_or(|point| hits(&placed, point)), "{point:?} in {placed:?}");
        }
    });
    // At the limit, the wide products must still fit.
    cases(300, |dice| {
        let placed = dice.shape(56).place(Pose::new(Vec2::ZERO, any_angle(dice))).unwrap();
        let (bounds, point) = (placed.bounds(), Rng::new(1).point_in(&placed).unwrap_or_default());
        assert!((bounds.min().x..=bounds.max().x).contains(&point.x));
        assert!((bounds.min().y..=bounds.max().y).contains(&point.y));
    });
}

/// In each cell of a grid, against the share of a finer grid's points that the shape hits.
#[test]
fn points_spread_evenly() {
    let kite = [vec2!(-4, 0), vec2!(-3, -1), vec2!(3, -4), vec2!(4, 1), vec2!(0, 3)];
    for shape in [
        Shape::circle(fx!(4.5)),
        Shape::rect(vec2!(4, 2.5)),
        Shape::polygon(&kite),
        Shape::capsule(vec2!(-2, 0), vec2!(2, 1), fx!(2.5)),
        Shape::tapered_capsule(vec2!(-4, 0), vec2!(2, 0), fx!(0), fx!(3)),
        Shape::tapered_capsule(vec2!(-1, 0), vec2!(3, 0), fx!(3.5), fx!(1)),
        Shape::sector(fx!(5), fx!(100)),
        Shape::sector(fx!(5), fx!(180)),
        Shape::ring_sector(fx!(5), fx!(290), fx!(2)),
        Shape::ring_sector(fx!(5), fx!(360), fx!(3)),
    ] {
        let pose = Pose::new(vec2!(6, 6), Angle::from_degrees(fx!(160)));
        let (shape, mut rng) = (shape.unwrap().place(pose).unwrap(), Rng::new(3));
        let cell = |point: Vec2| (point.x.to_int() / 2 * 6 + point.y.to_int() / 2) as usize;
        let (mut areas, mut counts) = ([0.0; 36], [0; 36]);
        for i in 0..120 * 120 {
            let [x, y] = [i / 120, i % 120].map(|n| Fx::from_ratio(2 * n + 1, 20));
            areas[cell(Vec2::new(x, y))] += f64::from(hits(&shape, Vec2::new(x, y)));
        }
        (0..8000).for_each(|_| counts[cell(rng.point_in(&shape).unwrap())] += 1);
        let each = 8000.0 / areas.iter().sum::<f64>();
        for (count, area) in counts.into_iter().zip(areas).filter(|&(_, area)| area > 40.0) {
            assert_about(count, area * each);
        }
    }
}

/// Drawing from their bounds would take millions of tries.
#[test]
fn slivers_are_covered_from_end_to_end() {
    let (long, thin) = (fx!(1000000), fx!(0.00001));
    let ends = (Vec2::new(-long, Fx::ZERO), Vec2::new(long, Fx::ZERO));
    for (shape, middle) in [
        (Shape::rect(Vec2::new(long, thin)), Fx::ZERO),
        (Shape::capsule(ends.0, ends.1, thin), Fx::ZERO),
        (Shape::ring_sector(long, fx!(360), long - thin), Fx::ZERO),
        (Shape::sector(long, thin), long * fx!(0.5).sqrt()),
    ] {
        let pose = Pose::new(Vec2::ZERO, Angle::from_degrees(fx!(40)));
        let (shape, mut rng) = (shape.unwrap().place(pose).unwrap(), Rng::new(4));
        let points = (0..1000).map(|_| pose.to_local(rng.point_in(&shape).unwrap()));
        assert_about(points.filter(|point| point.x > middle).count(), 500.0);
    }
}
