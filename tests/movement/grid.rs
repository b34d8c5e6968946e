//! Walls from a grid of blocked cells.

use hitlock::{Fx, Unit, Vec2, fx, vec2};
use test_support::dice::cases;
use test_support::walls::gap;

use crate::maps::*;

#[test]
fn each_blocked_cell_is_in_one_box_and_no_other_is_in_any() {
    cases(60, |dice| {
        let (columns, rows, odds) = (dice.int(0, 9), dice.int(0, 9), dice.int(2, 9));
        let cells: Vec<Vec<_>> =
            (0..rows).map(|_| (0..columns).map(|_| !dice.one_in(odds)).collect()).collect();
        let (origin, size) = (dice.vector(40), dice.pick(&[fx!(1), fx!(0.1), fx!(0.3), fx!(64)]));
        let count = [columns as usize, rows as usize];
        let walls = Unit::walls_from_grid(origin, size, count, |x, y| cells[y][x]).unwrap();
        for (x, y) in (-1..=columns as i32).flat_map(|x| (-1..=rows as i32).map(move |y| (x, y))) {
            let middle = origin + (point(x, y) + vec2!(0.5, 0.5)) * size;
            let covers = walls.iter().filter(|wall| gap(&Unit::point(), middle, wall) <= Fx::ZERO);
            let is_blocked =
                cells.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true);
            assert_eq!(covers.count(), usize::from(is_blocked), "cell {x}, {y}");
        }
        for (a, b) in
            walls.iter().enumerate().flat_map(|(at, a)| walls[..at].iter().map(move |b| (a, b)))
        {
            let gap = gap(a, a.position(), b);
            assert!(gap == Fx::ZERO || gap >= size, "boxes are {gap} apart");
        }
    });
}

#[test]
fn a_border_takes_four_boxes() {
    let is_edge = |x: usize, y: usize| x.is_multiple_of(255) || y.is_multiple_of(255);
    let walls = Unit::walls_from_grid(Vec2::ZERO, Fx::ONE, [256, 256], is_edge).unwrap();
    let centres: Vec<_> = walls.iter().map(Unit::position).collect();
    assert_eq!(centres, [vec2!(128, 0.5), vec2!(0.5, 128), vec2!(255.5, 128), vec2!(128, 255.5)]);
}

#[test]
fn rows_of_text_are_read_from_the_top_and_give_walls() {
    let walls = Unit::walls_from_rows(vec2!(10, 0), fx!(2), &["#..", "..~", ".##"]).unwrap();
    assert_eq!(walls, [slab(vec2!(2, 1), vec2!(14, 1)), slab(vec2!(1, 1), vec2!(11, 5))]);
    for rows in [["##", "#"], ["█", "###"]] {
        assert_eq!(Unit::walls_from_rows(Vec2::ZERO, Fx::ONE, &rows).unwrap_err().what(), "rows");
    }
}

#[test]
fn a_bad_grid_is_refused_before_any_cell_is_read() {
    let refusal = |size, count| {
        Unit::walls_from_grid(Vec2::ZERO, size, count, |_, _| unreachable!()).unwrap_err().what()
    };
    assert_eq!(refusal(Fx::ZERO, [1, 1]), "cell_size");
    assert_eq!(refusal(fx!(-1), [1, 1]), "cell_size");
    assert_eq!(refusal(Fx::LIMIT, [2, 1]), "cell_size");
    assert_eq!(refusal(Fx::ULP, [usize::MAX, 0]), "rows");
}
