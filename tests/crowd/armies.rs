//! The scenes of docs/crowds.md, each held to its figure.

use std::f64::consts::{PI, TAU};

use hitlock::{Command, UnitChange};

use crate::field::{Field, RADIUS, SPEED, distance, id, seeds};

/// The radius of the disc that so many soldiers fill.
fn rim(count: usize) -> f64 {
    RADIUS * (count as f64 / 0.8).sqrt()
}

fn hold(field: &mut Field, index: usize) {
    field.commands.push(Command::set(id(index), UnitChange::new().with_holds(true)));
    field.soldiers[index].is_walking = false;
}

/// Gives the flow, as a part of that of as many files as fit abreast.
fn pass_gap(field: &mut Field, count: usize, width: f64) -> f64 {
    field.wall([-0.5, width / 2.0], [0.5, 200.0]);
    field.wall([-0.5, -200.0], [0.5, -width / 2.0]);
    for index in field.block(count, 10, -5.0, 0) {
        field.walk(index, [30.0, 0.0], SPEED, &[[0.0, 0.0]]);
    }
    let past = |field: &mut Field| field.soldiers.iter().filter(|it| it.at[0] > 0.5).count();
    let first = field.until(100.0, |field| past(field) > 0);
    let last = field.until(3000.0, |field| past(field) == count);
    field.until(last + 400.0, |field| field.is_still());
    field.expect_no_shivering();
    (count - 1) as f64
        / (last - first)
        / ((width / (2.0 * RADIUS)).floor() * SPEED / (2.0 * RADIUS))
}

#[test]
fn two_hundred_pass_a_gap_of_two() {
    seeds(3, |mut field| {
        let flow = pass_gap(&mut field, 200, 2.0);
        field.expect("flow through 2", flow, 0.75..);
    });
}

#[test]
fn fifty_pass_a_gap_for_one() {
    seeds(4, |mut field| {
        let flow = pass_gap(&mut field, 50, 1.1);
        field.expect("flow through 1.1", flow, 0.5..);
    });
}

#[test]
fn fifty_pass_a_door_that_just_fits() {
    seeds(2, |mut field| {
        let flow = pass_gap(&mut field, 50, 0.9);
        field.expect("flow through 0.9", flow, 0.3..);
    });
}

fn gather(mut field: Field, count: usize, rows: usize) {
    let army = field.block(count, rows, -20.0, 0);
    field.send(&army, [0.0; 2]);
    let free = field.free_ticks(&army, [0.0; 2], rim(count));
    let late = field.until(free + 300.0, |field| field.is_still()) - free;
    field.expect(&format!("ticks late, of {count}"), late, ..=72.0);
    field.expect("overlap at rest", field.overlaps()[0], ..0.02);
    field.expect_no_shivering();
}

#[test]
fn a_hundred_gather_and_rest() {
    seeds(4, |field| gather(field, 100, 10));
}

#[test]
fn five_hundred_gather_and_rest() {
    seeds(2, |field| gather(field, 500, 25));
}

/// Each walks to the other side of a circle. Gives the ticks that the last has lost.
fn swap_sides(field: &mut Field, count: usize, radius: f64, factions: usize) -> f64 {
    for k in 0..count {
        let (sin, cos) = (TAU * k as f64 / count as f64).sin_cos();
        let at = [cos, sin].map(|part| (part * radius * 1024.0).round() / 1024.0);
        let index = field.add(at, (k % factions) as u8);
        field.send(&[index], at.map(|part| -part));
    }
    field.until(1500.0, |field| field.have_arrived()) - 2.0 * radius / SPEED
}

#[test]
fn two_who_meet_head_on_pass() {
    for factions in [1, 2] {
        seeds(8, |mut field| {
            let lost = swap_sides(&mut field, 2, 5.0, factions);
            field.expect("ticks lost head-on", lost, ..=12.0);
            field.expect_no_shivering();
        });
    }
}

#[test]
fn a_ring_swaps_sides() {
    for (count, radius, factions) in [(8, 5.0, 1), (64, 15.0, 1), (64, 15.0, 64)] {
        seeds(2, |mut field| {
            let lost = swap_sides(&mut field, count, radius, factions);
            field.expect(&format!("ticks lost by {count} of {factions}"), lost, ..=400.0);
            field.expect_no_shivering();
        });
    }
}

fn cross(faction: u8, width: Option<f64>) {
    seeds(2, |mut field| {
        width.into_iter().for_each(|width| field.corridor(width));
        let rows = width.map_or(10, |width| width as usize);
        let armies = [field.block(100, rows, -5.0, 0), field.block(100, rows, 5.0, faction)];
        field.send(&armies[0], [25.0, 0.0]);
        field.send(&armies[1], [-25.0, 0.0]);
        let free = field.free_ticks(&armies[0], [25.0, 0.0], rim(100));
        let ticks = field.until(4.0 * free, |field| field.have_arrived());
        field.expect(&format!("free times to cross {faction} {width:?}"), ticks / free, ..=2.0);
        assert!(field.soldiers.iter().enumerate().all(|(k, it)| (it.at[0] > 0.0) == (k < 100)));
        field.expect_no_shivering();
    });
}

#[test]
fn allies_cross_in_the_open() {
    cross(0, None);
}

#[test]
fn allies_cross_in_a_corridor() {
    cross(0, Some(8.0));
}

#[test]
fn enemies_cross_in_the_open() {
    cross(1, None);
}

#[test]
fn enemies_cross_in_a_corridor() {
    cross(1, Some(8.0));
}

#[test]
fn a_line_holds_a_corridor() {
    for (faction, holds) in [(1, false), (1, true), (0, true)] {
        seeds(2, |mut field| {
            field.corridor(4.5);
            for k in 0..5 {
                let index = field.put([0.0, 0.9 * f64::from(k - 2)], faction, RADIUS, 1.0);
                if holds {
                    hold(&mut field, index);
                }
            }
            let army = field.block(60, 4, -3.0, 0);
            field.send(&army, [10.0, 0.0]);
            for _ in 0..480 {
                field.step();
                assert!(field.soldiers[..5].iter().all(|it| it.last == [0.0; 2]));
                assert!(field.soldiers[5..].iter().all(|it| it.at[0] < 0.0));
            }
            field.expect_no_shivering();
        });
    }
}

#[test]
fn thirty_surround_one() {
    for radius in [RADIUS, 1.5] {
        seeds(4, |mut field| {
            field.put([0.0; 2], 1, radius, 1.0);
            let army = field.block(30, 5, -6.0, 0);
            field.send(&army, [0.0; 2]);
            (0..240).for_each(|_| field.step());
            let is_in_ring =
                |&&k: &&usize| distance(field.soldiers[k].at, [0.0; 2]) < radius + 1.25 * RADIUS;
            let fit = (PI / (RADIUS / (RADIUS + radius)).asin() + 1e-9).floor();
            field.expect(
                &format!("ring of {radius}"),
                army.iter().filter(is_in_ring).count() as f64 / fit,
                0.85..,
            );
            field.expect_no_shivering();
        });
    }
}

#[test]
fn one_walks_through_idle_allies() {
    for (radius, mass) in [(RADIUS, 1.0), (1.5, 20.0)] {
        seeds(4, |mut field| {
            let hero = field.put([-3.0, 0.0], 0, radius, mass);
            field.send(&[hero], [14.0, 0.0]);
            field.block(100, 11 - field.seed as usize % 2, 1.0, 0);
            let ticks = field.until(400.0, |field| field.have_arrived());
            field.expect("time lost among the idle", ticks * SPEED / 17.0 - 1.0, ..=0.15);
            field.until(ticks + 100.0, |field| field.is_still());
            field.expect_no_shivering();
        });
    }
}

#[test]
fn one_walks_around_a_block_of_holders() {
    seeds(4, |mut field| {
        let hero = field.add([-3.0, 0.0], 0);
        field.send(&[hero], [14.0, 0.0]);
        field.block(100, 10, 1.0, 0).into_iter().for_each(|index| hold(&mut field, index));
        let ticks = field.until(600.0, |field| {
            assert!(field.soldiers[1..].iter().all(|it| it.last == [0.0; 2]));
            field.have_arrived()
        });
        field.expect("time lost around holders", ticks * SPEED / 17.0 - 1.0, ..=1.0);
    });
}

fn part(mut field: Field, count: usize, masses: &[f64], most_ticks: f64) {
    field.is_pile = true;
    for k in 0..count {
        let at = if field.seed.is_multiple_of(2) {
            [field.seed as f64, 0.0]
        } else {
            field.jittered([0.0; 2])
        };
        field.put(at, 0, RADIUS, masses[k % masses.len()]);
    }
    let ticks = field.until(1000.0, |field| field.is_still());
    field.expect(&format!("ticks for {count} of {masses:?} to part"), ticks, ..=most_ticks);
    field.expect(&format!("overlap after {count} of {masses:?}"), field.overlaps()[0], ..0.05);
}

#[test]
fn a_hundred_on_one_point_part() {
    for masses in [&[1.0][..], &[1.0, 4.0, 20.0], &[1.0, 1000.0]] {
        seeds(4, |field| part(field, 100, masses, 100.0));
    }
}

#[test]
fn a_thousand_on_one_point_part() {
    seeds(2, |field| part(field, 1000, &[1.0], 240.0));
}

#[test]
fn enemies_on_one_point_part() {
    seeds(4, |mut field| {
        field.is_pile = true;
        for k in 0..20 {
            field.add([0.0; 2], k % 2);
        }
        let ticks = field.until(1000.0, |field| field.is_still());
        field.expect("ticks for enemies to part", ticks, ..=100.0);
        field.expect("overlap of enemies", field.overlaps()[1], ..0.05);
    });
}

#[test]
fn a_pile_walks_off() {
    seeds(2, |mut field| {
        field.is_pile = true;
        let army: Vec<_> = (0..100).map(|_| field.add([0.0; 2], 0)).collect();
        field.send(&army, [40.0, 0.0]);
        let ticks = field.until(400.0, |field| field.overlaps()[0] <= 0.2);
        field.expect("ticks for a walking pile to part", ticks, ..=200.0);
        field.until(600.0, |field| field.is_still());
    });
}

#[test]
fn a_room_that_is_too_small_comes_to_rest() {
    for (count, side) in [(2, 1.0), (7, 2.0), (7, 2.4), (30, 4.0), (100, 3.0)] {
        for masses in [&[1.0][..], &[1.0, 1000.0]] {
            seeds(2, |mut field| {
                field.is_pile = true;
                field.corridor(side);
                field.wall([-9.0, -9.0], [-side / 2.0, 9.0]);
                field.wall([side / 2.0, -9.0], [9.0, 9.0]);
                for k in 0..count {
                    let at = [(); 2].map(|()| field.random() * (side / 2.0 - RADIUS));
                    field.put(at, 0, RADIUS, masses[k % masses.len()]);
                }
                let mut still = 0;
                let ticks = field.until(2000.0, |field| {
                    still = if field.is_still() { still + 1 } else { 0 };
                    still == 20
                });
                field.expect(
                    &format!("ticks for {count} in {side} of {masses:?} to rest"),
                    ticks,
                    ..=400.0,
                );
            });
        }
    }
}

/// Mostly small soldiers, of any speed.
fn mixed_block(field: &mut Field, count: usize, rows: usize, x: f64, faction: u8, goal: f64) {
    for k in 0..count {
        let at = [
            x + x.signum() * (k / rows) as f64 * 3.1,
            ((k % rows) as f64 - (rows - 1) as f64 / 2.0) * 3.1,
        ];
        let (radius, speed) =
            (0.3 + 1.2 * field.random().abs().powi(3), 0.06 + 0.19 * field.random().abs());
        let index = field.put(at, faction, radius, (radius / RADIUS).powi(2));
        field.walk(index, [goal, 0.0], speed, &[[0.0; 2]]);
    }
}

#[test]
fn soldiers_of_all_sizes_pass_a_gap() {
    seeds(2, |mut field| {
        field.wall([-0.5, 2.0], [0.5, 200.0]);
        field.wall([-0.5, -200.0], [0.5, -2.0]);
        mixed_block(&mut field, 100, 10, -5.0, 0, 30.0);
        let ticks = field.until(4000.0, |field| field.is_still());
        field.expect("ticks for a mixed army to pass", ticks, ..=1800.0);
        field.expect_no_shivering();
    });
}

#[test]
fn soldiers_of_all_sizes_cross() {
    seeds(2, |mut field| {
        let faction = field.seed as u8 % 2;
        mixed_block(&mut field, 60, 6, -5.0, 0, 40.0);
        mixed_block(&mut field, 60, 6, 5.0, faction, -40.0);
        let ticks = field.until(4000.0, |field| field.is_still());
        field.expect("ticks for mixed armies to cross", ticks, ..=1800.0);
        field.expect_no_shivering();
    });
}
