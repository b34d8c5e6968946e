//! The search for room, against brute force.

use hitlock::{Angle, Fx, Pose, Settings, Shape, Unit, Vec2, Walk, World, fx, vec2};
use test_support::dice::{Dice, cases, in_range};
use test_support::walls::{CAULK, DEEP, NEAR, gap, is_fenced, least_gap, thickness, walker};

use crate::maps::*;

fn room(world: &World, unit: &Unit, position: Vec2, range: Fx) -> Option<Vec2> {
    world.find_room(&walker(unit), position, range, &mut Walk::new()).unwrap()
}

fn padding(unit: &Unit) -> Fx {
    (DEEP - thickness(unit).unwrap()).max(Fx::ZERO)
}

/// Whether a way has no fence, however wide a crack must be to count.
fn is_open(walls: &[Unit], way: [Vec2; 2]) -> bool {
    [CAULK / 2, CAULK, CAULK * 2].iter().all(|&caulk| !is_fenced(walls, way, caulk))
}

/// Walks out of the walls in each of 120 directions, and gives the nearest exit that has no fence before it.
fn nearest_exit(unit: &Unit, walls: &[Unit], centre: Vec2, range: Fx) -> Option<Vec2> {
    let (padding, mut best) = (padding(unit), None::<(Fx, Vec2)>);
    for way in (0..120).map(|step| (degrees(3 * step) + Angle::from_degrees(fx!(0.37))).direction())
    {
        let mut distance = Fx::ZERO;
        while distance < best.map_or(range, |best| best.0) {
            let at = centre + way * distance;
            let depth = padding - least_gap(unit, at, walls);
            if depth <= Fx::ZERO {
                best = is_open(walls, [centre, at]).then_some((distance, at)).or(best);
                break;
            }
            distance += depth.max(fx!(0.01));
        }
    }
    best.map(|best| best.1)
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
        if least > padding(unit) && at.distance(centre) <= range && is_open(walls, [centre, at]) {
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

fn describe(unit: &Unit, walls: &[Unit], position: Vec2) -> String {
    let walls: Vec<_> = walls.iter().map(|wall| (wall.pose(), wall.shape())).collect();
    format!("{:?} at {position} among {walls:?}", unit.shape())
}

fn check(unit: &Unit, walls: &[Unit], position: Vec2, range: Fx) -> Option<Vec2> {
    let found = room(&world_of(walls), unit, position, range);
    if let Some(spot) = found {
        assert!(spot == in_range(spot) && spot.distance(position) <= range);
        assert!(
            least_gap(unit, spot, walls) >= padding(unit) - NEAR - Fx::from_bits(4),
            "{spot} is not clear"
        );
        let is_fenced = |by: i64| is_fenced(walls, [position, spot], CAULK + Fx::from_bits(by));
        assert!(!is_fenced(-64) || !is_fenced(64), "{spot} is across a fence");
    }
    let beaten = found.map_or(range, |spot| spot.distance(position)) - DEEP;
    if beaten > Fx::ZERO {
        assert_eq!(
            clear_spot(unit, walls, position, beaten),
            None,
            "is nearer than {found:?}: {}",
            describe(unit, walls, position)
        );
    }
    found
}

/// One whose position is inside it.
fn centred_walker(dice: &mut Dice) -> Unit {
    std::iter::repeat_with(|| any_walker(dice)).find(|unit| thickness(unit).is_some()).unwrap()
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
        check(&unit, &walls, position, fx!(9));
    });
}

#[test]
fn any_body_finds_the_nearest_spot_in_rubble() {
    let moved = std::cell::Cell::new(0);
    cases(120, |dice| {
        let centre = site(dice, 0);
        let (walls, position) = (rubble(dice, centre, 32, 25), in_range(centre + dice.vector(32)));
        let found = check(&centred_walker(dice), &walls, position, dice.size(33));
        moved.set(moved.get() + usize::from(found.is_some_and(|spot| spot != position)));
    });
    assert!(moved.get() > 25, "{}", moved.get());
}

#[test]
fn among_barns_and_fences_typed_with_short_decimals_no_way_out_is_shorter() {
    let detours = std::cell::Cell::new(0);
    cases(50, |dice| {
        let mut tenths = |low, high| typed(dice.int(low, high) as f64 / 10.0, 1);
        let barn = Vec2::new(tenths(12, 20), tenths(12, 20));
        let mut walls = vec![wall(Shape::rect(barn).unwrap(), Vec2::ZERO)];
        let alley = Vec2::new(barn.x + tenths(1, 4), tenths(-10, 10));
        walls.push(wall(Shape::rect(Vec2::new(Fx::ZERO, tenths(5, 30))).unwrap(), alley));
        for number in 0..4 {
            let (half, at) = (
                Vec2::new(tenths(0, 1), tenths(3, 25)),
                Vec2::new(tenths(-25, 25), tenths(-25, 25)),
            );
            let facing = if number < 2 {
                degrees(90 * number)
            } else {
                Angle::from_degrees(tenths(0, 1800))
            };
            walls.push(wall(Shape::rect(half).unwrap(), at).with_facing(facing));
        }
        let (position, size) = (Vec2::new(barn.x + tenths(-6, 1), tenths(-9, 9)), tenths(2, 5));
        let cart = Unit::new(Shape::rect(Vec2::new(size, fx!(0.3))).unwrap()).unwrap();
        let unit = dice.pick(&[
            ball(size, Vec2::ZERO),
            ball(size, Vec2::ZERO),
            cart.with_blocked_by(WALL),
        ]);
        let found = check(&unit, &walls, position, fx!(9));
        let beaten = found.map_or(fx!(9), |spot| spot.distance(position)) - DEEP;
        assert_eq!(
            nearest_exit(&unit, &walls, position, beaten),
            None,
            "is nearer than {found:?}: {}",
            describe(&unit, &walls, position)
        );
        let is_clear = |whole: i64| {
            least_gap(&unit, position + degrees(whole * 5).direction() * (beaten - DEEP), &walls)
                > Fx::ZERO
        };
        detours.set(detours.get() + usize::from(beaten > DEEP && (0..72).any(is_clear)));
    });
    assert!(detours.get() > 10, "only {} spots were not the nearest of all", detours.get());
}

#[test]
fn the_way_may_lead_over_a_fence_within_a_wall_that_bridges_the_alley() {
    let barn = slab(vec2!(1.2, 1.3), Vec2::ZERO);
    let world = world_of(&[
        barn,
        slab(vec2!(0, 2), vec2!(1.3, 0.7)),
        slab(vec2!(2.3, 0.1), vec2!(0.6, -0.4)),
    ]);
    let spot = room(&world, &ball(fx!(0.2), Vec2::ZERO), vec2!(0.7, 0.2), fx!(9)).unwrap();
    assert!(spot.distance(vec2!(1.5, -0.7)) < fx!(0.000001), "{spot}");
}

#[test]
fn a_spot_may_be_just_before_a_fence() {
    let (barn, fence) = (slab(vec2!(1.2, 2.6), vec2!(0, 1)), slab(vec2!(0, 2.8), vec2!(1.4, 0.6)));
    let beam = slab(vec2!(0.1, 1.8), vec2!(1.6, -1.6)).with_facing(degrees(113));
    let spot = room(
        &world_of(&[barn, fence, beam]),
        &ball(fx!(0.2), Vec2::ZERO),
        vec2!(1.2, 0.1),
        fx!(2.1),
    );
    assert!(spot.unwrap().distance(vec2!(0.361, -1.8)) < fx!(0.001), "{spot:?}");
}

#[test]
fn a_body_finds_a_cell_of_just_its_size_and_no_way_out_of_a_smaller_one() {
    let cells =
        Unit::walls_from_rows(Vec2::ZERO, Fx::ONE, &["#####", "#####", "##.##", "#####", "#####"]);
    let world = world_of(&cells.unwrap());
    let cart = Unit::new(Shape::rect(vec2!(0.5, 0.5)).unwrap()).unwrap();
    for unit in [hero(Vec2::ZERO), cart] {
        assert_eq!(room(&world, &unit, vec2!(1.9, 2.2), fx!(9)), Some(vec2!(2.5, 2.5)));
    }
    assert_eq!(room(&world, &ball(fx!(0.51), Vec2::ZERO), vec2!(2.4, 2.4), Fx::LIMIT), None);
}

#[test]
fn a_spot_is_within_the_bounds() {
    let settings = Settings::new().with_bounds(vec2!(-10, -10), vec2!(10, 10));
    let world = filled(World::with_settings(settings).unwrap(), [&slab(vec2!(1, 6), vec2!(9, 0))]);
    for (wanted, spot) in [
        (vec2!(9.8, 1), vec2!(7.5, 1)),
        (vec2!(13, 1), vec2!(7.5, 1)),
        (vec2!(13, 6), vec2!(10, 6.5)),
        (vec2!(-12, -13), vec2!(-10, -10)),
    ] {
        assert_eq!(room(&world, &hero(Vec2::ZERO), wanted, fx!(8)), Some(spot));
    }
    assert_eq!(room(&world, &hero(Vec2::ZERO), vec2!(-12, 0), fx!(1)), None);
}

#[test]
fn a_building_can_stand_where_the_decimals_say_that_it_is_flush_or_clear() {
    let flush = std::cell::Cell::new(0);
    cases(2000, |dice| {
        let [a, b] =
            [(); 2].map(|()| [dice.int(-8, 8), dice.int(-8, 8), dice.int(1, 7), dice.int(1, 7)]);
        let [other, site] = [a, b].map(|tenths| {
            let [x, y, width, depth] = tenths.map(|it| typed(it as f64 / 10.0, 1));
            slab(Vec2::new(width, depth), Vec2::new(x, y))
        });
        let gap = ((a[0] - b[0]).abs() - a[2] - b[2]).max((a[1] - b[1]).abs() - a[3] - b[3]);
        let (world, mut walk) = (world_of([&other, &site]), Walk::new());
        assert_eq!(world.can_stand(&world.walker(id(1)).unwrap(), &mut walk), Ok(gap >= 0));
        assert!(walk.meetings().iter().map(|it| it.unit()).eq((gap < 0).then_some(id(0))));
        flush.set(flush.get() + usize::from(gap == 0));
    });
    assert!(flush.get() > 50, "{}", flush.get());
    let world = World::with_settings(Settings::new().with_bounds(Vec2::ZERO, vec2!(9, 9))).unwrap();
    assert_eq!(world.can_stand(&walker(&hero(vec2!(-1, 1))), &mut Walk::new()), Ok(false));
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
        assert_eq!(spot, goal, "from {from}");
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
        room(&world, &unit, vec2!(0.5, 1), Fx::LIMIT).unwrap().distance(vec2!(0.5, 20.5)) == DEEP
    );
    assert!(room(&world, &unit, vec2!(50, 0), Fx::LIMIT).unwrap().distance(vec2!(47, 0)) == DEEP);
}

#[test]
fn walls_of_any_size_leave_it_clear() {
    let spots = std::cell::Cell::new(0);
    cases(300, |dice| {
        let (scale, centre) = (dice.int(4, 56), site(dice, 0));
        let walls = rubble(dice, centre, scale, 9);
        let unit =
            Unit::new(dice.body(scale)).unwrap().with_facing(dice.angle()).with_blocked_by(WALL);
        let found = room(&world_of(&walls), &unit, centre, Fx::LIMIT);
        spots.set(spots.get() + usize::from(found.is_some()));
        assert!(
            found.is_none_or(|spot| least_gap(&unit, spot, &walls) >= -NEAR - Fx::from_bits(4))
        );
    });
    assert!(spots.get() > 250, "{}", spots.get());
}

/// Trying every pair would take hours here.
#[test]
fn ten_thousand_walls_on_almost_one_point_are_searched_quickly() {
    for (bits, is_ring) in
        [(0, false), (8, false), (18, true), (22, false), (26, true), (26, false)]
    {
        for shape in [Shape::circle(Fx::ONE), Shape::rect(vec2!(1, 1))].map(Result::unwrap) {
            let mut rng = hitlock::Rng::new(bits);
            let mut place = |_| {
                let distance = if is_ring { 1 << bits } else { rng.int(0..=1 << bits) };
                let angle = Angle::from_degrees(Fx::from_bits(rng.int(0..=360 << 32)));
                wall(shape.clone(), angle.direction() * Fx::from_bits(distance))
            };
            let (walls, unit): (Vec<_>, _) =
                ((0..10_000).map(&mut place).collect(), ball(fx!(0.5), Vec2::ZERO));
            let spot = room(&world_of(&walls), &unit, Vec2::ZERO, fx!(5)).unwrap();
            assert!(least_gap(&unit, spot, &walls).abs() <= NEAR);
            assert!((spot.length() - fx!(1.5)).abs() < fx!(0.02), "{spot}");
        }
    }
}
