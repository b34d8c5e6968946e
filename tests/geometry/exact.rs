//! Every pair of shapes against the oracle, bit for bit.

use hitlock::{Angle, Fx, Pose, Shape, Vec2, fx, narrow, vec2};

use crate::dice::{Dice, cases, vector};
use crate::oracle;
use crate::pairs::Pair;

fn check(pair: &Pair) {
    let (shape, body) = pair.placed();
    oracle::check(&shape, &body, pair.motion, pair.body_motion, pair.tolerance);
}

fn each_pair(count: u32, scales: fn(&mut Dice) -> [i64; 3], test: fn(&mut Dice, Pair)) {
    cases(count, |dice| {
        for kinds in (0..8).flat_map(|shape| (0..5).map(move |body| [shape, body])) {
            let scales = scales(dice);
            let pair = Pair::new(dice, kinds, scales);
            test(dice, pair);
        }
    });
}

fn any_scale(dice: &mut Dice) -> [i64; 3] {
    [dice.pick(&[3, 20, 34, 34, 44, 56]); 3]
}

#[test]
fn at_the_sizes_of_a_game() {
    each_pair(12, |dice| [dice.int(32, 35), dice.int(31, 34), 35], |_, pair| check(&pair));
}

#[test]
fn at_a_few_ulp() {
    each_pair(20, |dice| [dice.int(0, 4), dice.int(0, 3), dice.int(1, 4)], |_, pair| check(&pair));
}

#[test]
fn at_the_ends_of_the_range() {
    each_pair(11, |dice| [dice.pick(&[54, 56]), dice.pick(&[54, 56]), 56], |_, pair| check(&pair));
}

#[test]
fn with_giants_against_specks() {
    let scales = |dice: &mut Dice| {
        let [shape, body] = [(); 2].map(|()| dice.pick(&[1, 16, 32, 45, 56]));
        [shape, body, dice.pick(&[shape.max(body), shape.max(body), 56])]
    };
    each_pair(10, scales, |_, pair| check(&pair));
}

/// Two neighbours, one ULP apart on each axis at most, between which `test` changes its answer.
fn boundary(pair: &Pair, mut far: Vec2, test: impl Fn(&Pair) -> bool) -> Option<[Pair; 2]> {
    let (mut near, first) = (Vec2::ZERO, test(pair));
    if test(&pair.with_body_moved(far)) == first {
        return None;
    }
    while (far - near).x.abs().max((far - near).y.abs()) > Fx::ULP {
        let middle = near.lerp(far, Fx::ONE / 2);
        *(if test(&pair.with_body_moved(middle)) == first { &mut near } else { &mut far }) = middle;
    }
    Some([near, far].map(|by| pair.with_body_moved(by)))
}

/// Tiles have closed forms of their own, and shots run along their faces and into their corners.
#[test]
fn a_circle_against_a_box_along_the_axes() {
    cases(1200, |dice| {
        let (scale, kind) = (dice.pick(&[3, 33, 33, 54]), dice.int(0, 1));
        let mut pair = Pair::new(dice, [kind, 2], [scale, scale, scale + 1]);
        let quarters = Angle::from_degrees((dice.int(0, 3) as i32 * 90).into());
        pair.body_pose = Pose::new(pair.body_pose.position(), quarters);
        check(&pair);
    });
}

#[test]
fn one_ulp_either_side_of_touching() {
    each_pair(6, any_scale, |dice, pair| {
        let Some(found) = pair.separation() else { return };
        let overlaps = |pair: &Pair| {
            let (shape, body) = pair.placed();
            narrow::overlaps(&shape, &body, pair.tolerance).unwrap()
        };
        let closed = pair.with_body_moved(found.normal() * (found.gap() + Fx::ULP).max(Fx::ZERO));
        let away = dice.vector(56) + vector(0, 1);
        boundary(&closed, away, overlaps).iter().flatten().for_each(check);
    });
}

#[test]
fn one_ulp_either_side_of_grazing() {
    each_pair(5, any_scale, |dice, pair| {
        let away = dice.pick(&[pair.motion.perp(), pair.motion]) * 4;
        boundary(&pair, away, |pair| pair.contact(false).is_some())
            .iter()
            .flatten()
            .for_each(check);
    });
}

/// The wedge is one direction, and the inner corner rounds to just beyond the circle's reach.
#[test]
fn a_centre_that_comes_along_a_thin_wedge_touches_at_the_apex() {
    let pair = Pair {
        shape: Shape::ring_sector(fx!(2000), Fx::ULP, fx!(1000)).unwrap(),
        pose: Pose::new(Vec2::ZERO, Angle::from_degrees(fx!(45))),
        body: Shape::circle(fx!(1000)).unwrap(),
        body_pose: Pose::at(vec2!(-1, -1)),
        motion: vec2!(-1, -1),
        body_motion: Vec2::ZERO,
        tolerance: Fx::ZERO,
    };
    check(&pair);
    assert_eq!(pair.contact(false).map(|contact| contact.time()), Some(Fx::ONE));
}
