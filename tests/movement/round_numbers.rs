//! What people type works: doors of just the right width, boxes in line, and tiles with four decimals.

use hitlock::{Angle, Fx, Shape, Unit, Vec2, Walk, World, fx, vec2};
use test_support::dice::{Dice, cases};
use test_support::walls::{DEEP, check_motion, least_gap, walker};

use crate::maps::*;

fn cart(half: Fx) -> Unit {
    Unit::new(Shape::rect(Vec2::new(half, half)).unwrap()).unwrap()
}

/// A frame in which every point is typed with four decimals.
struct Turned(f64);

impl Turned {
    fn point(&self, x: f64, y: f64, decimals: usize) -> Vec2 {
        let (sin, cos) = self.0.to_radians().sin_cos();
        Vec2::new(typed(x * cos - y * sin, decimals), typed(x * sin + y * cos, decimals))
    }

    fn put(&self, unit: Unit, x: f64, y: f64) -> Unit {
        unit.at(self.point(x, y, 4)).with_facing(Angle::from_degrees(typed(self.0, 1)))
    }

    fn row(&self, y: f64) -> impl Iterator<Item = Unit> {
        (0..30).map(move |x| self.put(slab(vec2!(0.5, 0.5), Vec2::ZERO), x.into(), y))
    }

    fn along(&self, point: Vec2) -> f64 {
        let (sin, cos) = self.0.to_radians().sin_cos();
        point.x.to_f64() * cos + point.y.to_f64() * sin
    }

    /// Panics unless a unit keeps its speed along the x axis, as it presses on the tiles by `into`.
    fn march(&self, walls: &[Unit], mut unit: Unit, speed: f64, into: f64) {
        let (world, wish) = (world_of(walls), self.point(speed, -into, 4));
        for tick in 0..(26.0 / speed).min(120.0) as usize {
            let end = slide(&world, &unit, wish);
            let gain = self.along(end - unit.position());
            assert!(
                (gain - speed).abs() < 2e-4,
                "tick {tick}: {gain} of {speed}, {into} in: {unit:?}"
            );
            if tick % 16 == 0 {
                check_motion(&unit, end, walls);
            }
            unit = unit.at(end);
        }
    }
}

fn any_turn(dice: &mut Dice) -> Turned {
    let tenths = dice.int(0, 3599) as f64;
    Turned(dice.pick(&[0.0, 30.0, 45.0, tenths / 10.0, tenths / 10.0, tenths / 10.0]))
}

#[test]
fn turned_tiles_that_are_typed_with_four_decimals_are_flush() {
    cases(600, |dice| {
        let frame = any_turn(dice);
        let (unit, y) = dice.pick(&[
            (hero(Vec2::ZERO), 1.0),
            (cart(fx!(0.5)), 1.0),
            (cart(fx!(2)), 2.5),
            (Unit::point(), 0.5005),
        ]);
        let (speed, into) = (
            dice.pick(&[0.01, 0.1, 0.25, 0.5, 1.0, 13.0]),
            dice.pick(&[0.0, 0.001, 0.25, 1.0, 5.0]),
        );
        frame.march(&frame.row(0.0).collect::<Vec<_>>(), frame.put(unit, 1.0, y), speed, into);
    });
}

#[test]
fn a_corridor_of_such_tiles_is_passed_by_a_body_of_its_width() {
    cases(400, |dice| {
        let frame = any_turn(dice);
        let walls: Vec<_> = frame.row(0.0).chain(frame.row(2.0)).collect();
        let unit = frame.put(dice.pick(&[hero(Vec2::ZERO), cart(fx!(0.5))]), 0.0, 1.0);
        frame.march(
            &walls,
            unit,
            dice.pick(&[0.1, 0.25, 0.5, 1.0]),
            dice.pick(&[0.0, 0.05, -0.25, 0.5, -2.0]),
        );
    });
}

#[test]
fn tiles_that_drift_out_of_line_do_not_add_up_to_a_step() {
    let tile = |at: i32| slab(vec2!(0.5, 0.5), vec2!(1, 0.0001) * Fx::from(at));
    let walls: Vec<_> = (0..100).map(tile).collect();
    for mut unit in [hero(vec2!(0, 1)), cart(fx!(0.5)).at(vec2!(0, 1))] {
        let world = world_of(&walls);
        for _ in 0..190 {
            unit = unit.clone().at(slide(&world, &unit, vec2!(0.5, 0)));
            assert!(least_gap(&unit, unit.position(), &walls) >= -DEEP);
        }
        assert_eq!(unit.position().x, fx!(95));
    }
}

#[test]
fn a_knockback_passes_what_a_slide_passes() {
    cases(200, |dice| {
        let frame = any_turn(dice);
        let world = world_of(&frame.row(0.0).chain(frame.row(2.0)).collect::<Vec<_>>());
        let unit = frame.put(dice.pick(&[hero(Vec2::ZERO), cart(fx!(0.5))]), -2.0, 1.0);
        let goal = frame.point(dice.int(0, 32) as f64, 1.0, 4);
        assert_eq!(
            world.knock_back(&walker(&unit), goal - unit.position(), &mut Walk::new()),
            Ok(goal)
        );
    });
}

#[test]
fn a_unit_rests_on_round_numbers_at_any_speed() {
    let world =
        world_of(&Unit::walls_from_rows(Vec2::ZERO, Fx::ONE, &["####", "...#", "...#"]).unwrap());
    for speed in [fx!(0.00001), fx!(0.0003), fx!(0.1), fx!(0.3), fx!(1000)] {
        for unit in [hero(Vec2::ZERO), cart(fx!(0.5))] {
            let mut unit = unit.at(vec2!(2.5, 1.5) - vec2!(7.5, 3.25) * speed.min(fx!(0.2)));
            for _ in 0..12 {
                unit = unit.clone().at(slide(&world, &unit, Vec2::new(speed, speed)));
            }
            assert_eq!(unit.position(), vec2!(2.5, 1.5), "{speed}");
        }
    }
}

/// Tiles of `size` hundredths, one by one or merged, with the cells that they block.
fn tile_map(dice: &mut Dice, size: i64) -> (World, Vec<[i64; 2]>) {
    let all = (0..8).flat_map(|x| (0..8).map(move |y| [x, y]));
    let cells: Vec<_> = all.filter(|_| dice.one_in(3)).collect();
    let side = typed(size as f64 / 100.0, 2);
    let centre = |cell: i64| typed((2 * cell + 1) as f64 * size as f64 / 200.0, 3);
    let half = Vec2::new(centre(0), centre(0));
    let is_blocked = |x: usize, y: usize| cells.contains(&[x as i64, y as i64]);
    let walls = match dice.one_in(2) {
        true => cells.iter().map(|&[x, y]| slab(half, Vec2::new(centre(x), centre(y)))).collect(),
        false => Unit::walls_from_grid(Vec2::ZERO, side, [8, 8], is_blocked).unwrap(),
    };
    (world_of(&walls), cells)
}

fn hundredths(point: [i64; 2]) -> Vec2 {
    Vec2::new(typed(point[0] as f64 / 100.0, 2), typed(point[1] as f64 / 100.0, 2))
}

/// The model works in whole hundredths, where all is exact.
#[test]
fn a_box_on_tiles_moves_as_it_would_on_paper() {
    let slides = std::cell::Cell::new(0);
    cases(150, |dice| {
        let size = dice.pick(&[100, 30, 70, 120]);
        let ((world, cells), half, stride) =
            (tile_map(dice, size), size / 2 - dice.pick(&[0, 0, size / 10]), size / 10);
        let is_free = |at: [i64; 2]| {
            let is_apart =
                |cell: i64, at: i64| at + half <= cell * size || at - half >= (cell + 1) * size;
            cells.iter().all(|cell| is_apart(cell[0], at[0]) || is_apart(cell[1], at[1]))
        };
        let (mut at, mut way) = ([size * 7 / 2; 2], [0; 2]);
        let mut unit = cart(typed(half as f64 / 100.0, 2)).at(hundredths(at));
        for _ in 0..if is_free(at) { 300 } else { 0 } {
            if dice.one_in(12) {
                way = [(); 2].map(|()| dice.int(-1, 1) * stride);
            }
            let ends = [way, [way[0], 0], [0, way[1]]].map(|by| [at[0] + by[0], at[1] + by[1]]);
            let is_straight = is_free([at[0] + way[0].signum(), at[1] + way[1].signum()]);
            let aside: Vec<_> = ends[1..].iter().copied().filter(|&end| is_free(end)).collect();
            let allowed = match (is_straight, &aside[..]) {
                (true, _) => &ends[..1],
                (false, []) => &[at][..],
                (false, aside) => aside,
            };
            unit = unit.clone().at(slide(&world, &unit, hundredths(way)));
            let found = allowed
                .iter()
                .find(|&&end| hundredths(end).distance(unit.position()) < fx!(0.000001));
            let end =
                *found.unwrap_or_else(|| panic!("{at:?} by {way:?} ends at {}", unit.position()));
            slides.set(slides.get() + usize::from(end != at && end != ends[0]));
            at = end;
        }
    });
    assert!(slides.get() > 1000, "{}", slides.get());
}

/// A short step ends near the free point that is nearest to its goal, which is found by trying many.
#[test]
fn a_circle_on_tiles_gets_as_near_to_its_goal_as_it_can() {
    let slides = std::cell::Cell::new(0);
    cases(60, |dice| {
        let size = dice.pick(&[100, 30, 70]);
        let ((world, cells), side) = (tile_map(dice, size), size as f64 / 100.0);
        let radius = side * dice.pick(&[0.5, 0.45, 0.2]);
        let gap = |[x, y]: [f64; 2]| {
            let beyond = |at: f64, cell: i64| {
                ((at - (cell as f64 + 0.5) * side).abs() - side / 2.0).max(0.0)
            };
            cells
                .iter()
                .map(|cell| beyond(x, cell[0]).hypot(beyond(y, cell[1])))
                .fold(9.0, f64::min)
                - radius
        };
        let float = |point: Vec2| [point.x.to_f64(), point.y.to_f64()];
        let mut unit = Unit::circle(typed(radius, 3)).unwrap().at(hundredths([size * 7 / 2; 2]));
        let (stride, mut wish) = (radius / 8.0, Vec2::ZERO);
        for _ in 0..if gap(float(unit.position())) > -1e-9 { 200 } else { 0 } {
            if dice.one_in(25) {
                wish = dice.angle().direction() * typed(stride, 4);
            }
            let (start, end) = (unit.position(), slide(&world, &unit, wish));
            let ([x, y], [goal_x, goal_y]) = (float(start), float(start + wish));
            assert!(gap(float(end)) >= -DEEP.to_f64());
            if end != start + wish {
                let offsets = (-8..=8).flat_map(|i| (-8..=8).map(move |j| [i, j].map(f64::from)));
                let points = offsets.map(|[i, j]| [x + i * stride / 8.0, y + j * stride / 8.0]);
                let misses = points
                    .filter(|&at| gap(at) >= 0.0)
                    .map(|[x, y]| (x - goal_x).hypot(y - goal_y));
                let miss = end.distance(start + wish).to_f64();
                assert!(
                    miss <= misses.fold(9.0, f64::min) + stride / 8.0,
                    "{start} by {wish} ends at {end}"
                );
                slides.set(slides.get() + 1);
            }
            unit = unit.at(end);
        }
    });
    assert!(slides.get() > 1000, "{}", slides.get());
}
