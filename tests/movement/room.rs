//! The search for room, against brute force.

use hitlock::{Angle, Fx, Pose, Shape, Unit, Vec2, Walk, World, fx, vec2};
use test_support::dice::{Dice, cases, in_range};
use test_support::walls::{CLEAR, NEAR, gap, least_gap, walker};

use crate::maps::*;

fn room(world: &World, unit: &Unit, position: Vec2, range: Fx) -> Option<Vec2> {
    world.find_room(&walker(unit), position, range, &mut Walk::new()).unwrap()
}

/// Looks for a clear spot within `range`, by halving squares down to 2^-13. A gap changes no faster
/// than the position, so a square whose middle is deeper than its reach holds none.
fn clear_spot(unit: &Unit, walls: &[Unit], centre: Vec2, range: Fx) -> Option<Vec2> {
    let mut squares = vec![(centre, range, walls.iter().collect::<Vec<_>>())];
    let mut budget = 3000;
    while let Some((middle, half, near)) = squares.pop().filter(|_| budget > 0) {
        let (reach, at) = (half * fx!(1.42), in_range(middle));
        if middle.distance(centre) - reach > range {
            continue;
        }
        budget -= 1;
        let gaps: Vec<_> = near.iter().map(|wall| gap(unit, at, wall)).collect();
        let least = gaps.iter().copied().min().unwrap_or(Fx::MAX);
        if least > CLEAR + CLEAR && at.distance(centre) <= range {
            return Some(at);
        } else if least > -reach && half > fx!(0.0001) {
            let near: Vec<_> =
                near.iter().zip(gaps).filter(|it| it.1 <= reach + NEAR).map(|it| *it.0).collect();
            let half = half * fx!(0.5);
            let quarters =
                [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(x, y)| middle + point(x, y) * half);
            // Widest first, so that the budget is not spent in one crack.
            squares.splice(0..0, quarters.map(|middle| (middle, half, near.clone())));
        }
    }
    None
}

fn check(unit: &Unit, walls: &[Unit], position: Vec2, range: Fx) -> Option<Vec2> {
    let found = room(&world_of(walls), unit, position, range);
    if let Some(spot) = found {
        assert!(spot == in_range(spot) && spot.distance(position) <= range);
        assert!(least_gap(unit, spot, walls) > CLEAR, "{spot} is not clear");
    }
    let beaten = found.map_or(range, |spot| spot.distance(position)) - NEAR;
    if beaten > Fx::ZERO {
        assert_eq!(clear_spot(unit, walls, position, beaten), None, "is nearer than {found:?}");
    }
    found
}

/// Seven tiles by seven, with a few left out.
fn block(dice: &mut Dice, frame: Pose) -> Vec<Unit> {
    let cells = (-3..=3).flat_map(|x| (-3..=3).map(move |y| point(x, y)));
    let kept = cells.filter(|_| !dice.one_in(6));
    kept.map(|at| tile(fx!(0.5), frame.to_world(at)).with_facing(frame.facing())).collect()
}

#[test]
fn a_blink_into_tiles_comes_out_at_the_nearest_spot() {
    cases(80, |dice| {
        let frame = Pose::new(site(dice, 4), dice.angle());
        let unit = ball(dice.pick(&[fx!(0.2), fx!(0.45), fx!(0.6), fx!(1.3)]), Vec2::ZERO);
        let position = frame.to_world(dice.vector(33));
        let walls: Vec<_> = block(dice, frame)
            .into_iter()
            .filter(|it| it.position() == in_range(it.position()))
            .collect();
        assert!(check(&unit, &walls, position, fx!(9)).is_some());
    });
}

#[test]
fn any_body_finds_the_nearest_spot_in_rubble() {
    let moved = std::cell::Cell::new(0);
    cases(120, |dice| {
        let centre = site(dice, 0);
        let (walls, position) = (rubble(dice, centre, 32, 25), in_range(centre + dice.vector(32)));
        let found = check(&any_walker(dice), &walls, position, dice.size(33));
        moved.set(moved.get() + usize::from(found.is_some_and(|spot| spot != position)));
    });
    assert!(moved.get() > 25, "{}", moved.get());
}

#[test]
fn a_narrow_wedge_is_entered_to_the_tip() {
    let half = Angle::from_degrees(fx!(0.5));
    let walls = [(half, fx!(40)), (-half, fx!(-40))].map(|(facing, side)| {
        wall(Shape::rect(vec2!(90, 40)).unwrap(), Vec2::new(fx!(0), side).rotate(facing))
            .with_facing(facing)
    });
    let spot = room(&world_of(&walls), &ball(fx!(0.01), Vec2::ZERO), Vec2::ZERO, fx!(5)).unwrap();
    assert!(spot.distance(Vec2::new(fx!(0.01) / half.direction().y, Fx::ZERO)) < NEAR, "{spot}");
}

#[test]
fn a_tie_goes_to_the_side_it_came_from_and_then_to_the_greatest_x() {
    let world = world_of(&[tile(fx!(1), Vec2::ZERO)]);
    for (from, goal) in
        [(vec2!(-9, 1), vec2!(-1.5, 0)), (vec2!(1, 9), vec2!(0, 1.5)), (vec2!(0, 0), vec2!(1.5, 0))]
    {
        let spot = room(&world, &ball(fx!(0.5), from), Vec2::ZERO, fx!(2)).unwrap();
        assert!(spot.distance(goal) < NEAR, "{spot} from {from}");
    }
    assert_eq!(room(&world, &ball(fx!(0.5), Vec2::ZERO), Vec2::ZERO, fx!(1.49)), None);
    assert_eq!(
        room(&world, &ball(fx!(0.5), Vec2::ZERO), vec2!(1.6, 0), Fx::ZERO),
        Some(vec2!(1.6, 0))
    );
}

#[test]
fn a_point_finds_no_room_in_a_seam_or_under_stacked_walls() {
    let cells = (-20..=20).flat_map(|x| (-20..=20).map(move |y| tile(fx!(0.5), point(x, y))));
    let stack = std::iter::repeat_n(wall(Shape::circle(fx!(3)).unwrap(), vec2!(50, 0)), 500);
    let world = world_of(&cells.chain(stack).collect::<Vec<_>>());
    let unit = ball(Fx::ZERO, Vec2::ZERO);
    assert!(
        room(&world, &unit, vec2!(0.5, 1), Fx::LIMIT).unwrap().distance(vec2!(0.5, 20.5)) < NEAR
    );
    assert!(room(&world, &unit, vec2!(50, 0), Fx::LIMIT).unwrap().distance(vec2!(47, 0)) < NEAR);
}

#[test]
fn walls_of_any_size_leave_it_clear() {
    cases(300, |dice| {
        let (scale, centre) = (dice.int(4, 56), site(dice, 0));
        let walls = rubble(dice, centre, scale, 9);
        let unit =
            Unit::new(dice.body(scale)).unwrap().with_facing(dice.angle()).with_blocked_by(WALL);
        let found = room(&world_of(&walls), &unit, centre, Fx::LIMIT);
        assert!(found.is_some() || scale > 52);
        assert!(found.is_none_or(|spot| least_gap(&unit, spot, &walls) > CLEAR));
    });
}

/// Trying every pair again in each of thousands of squares would take minutes here.
#[test]
fn walls_that_are_nearly_stacked_are_searched_quickly() {
    cases(8, |dice| {
        let (shape, spread) = (dice.pick(&[1, 2]), dice.pick(&[8, 18, 22, 26]));
        let shape = if shape == 1 { Shape::circle(Fx::ONE) } else { Shape::rect(vec2!(1, 1)) };
        let walls: Vec<_> =
            (0..40).map(|_| wall(shape.clone().unwrap(), dice.vector(spread))).collect();
        let unit = ball(fx!(0.5), Vec2::ZERO);
        let spot = room(&world_of(&walls), &unit, Vec2::ZERO, fx!(5)).unwrap();
        assert!((CLEAR..NEAR).contains(&least_gap(&unit, spot, &walls)));
        assert!((spot.length() - fx!(1.5)).abs() < fx!(0.03), "{spot}");
    });
}
