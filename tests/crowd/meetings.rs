//! Two or three that meet: pushes, blocks and knockbacks, and what a preview says of them.

use hitlock::{Command, Event, Faction, Fx, Height, Shape, Sim, Tags, Unit, Vec2, fx, vec2};

use crate::field::id;
use crate::orders::{at, sim, soldier, step, wall};

fn enemy(at: Vec2) -> Unit {
    soldier(at).with_faction(Faction::new(1))
}

#[track_caller]
fn assert_near(found: Vec2, wanted: Vec2) {
    assert!(found.distance(wanted) < fx!(0.001), "{found} is not {wanted}");
}

fn knock(to: Vec2) -> [Command; 1] {
    [Command::knock_back_to(id(0), to)]
}

/// Whom the first unit meets in the next tick, and whether they push it.
fn met(sim: &Sim, commands: &[Command], index: usize) -> Vec<(u64, bool)> {
    let course = sim.preview(commands).course(id(index)).unwrap();
    course.meetings().iter().map(|meeting| (meeting.unit().get(), meeting.is_push())).collect()
}

#[test]
fn the_lighter_gives_way_more() {
    let mut sim = sim([soldier(Vec2::ZERO).with_mass(fx!(3)), soldier(vec2!(0.9, 0))]);
    assert_eq!(met(&sim, &[], 0), [(1, true)]);
    step(&mut sim, &[]);
    assert_near(at(&sim, 0), vec2!(-0.025, 0));
    assert_near(at(&sim, 1), vec2!(0.975, 0));
}

#[test]
fn the_dead_the_massless_and_other_heights_are_walked_through() {
    let flyer = enemy(Vec2::X).with_height(Height::new(fx!(5), fx!(6)).unwrap());
    for other in [enemy(Vec2::X).with_alive(false), enemy(Vec2::X).with_mass(fx!(0)), flyer] {
        let own = soldier(Vec2::ZERO).with_height(Height::new(fx!(0), fx!(1)).unwrap());
        let mut sim = sim([own.with_velocity(vec2!(3, 0)), other]);
        step(&mut sim, &[]);
        assert_eq!([at(&sim, 0), at(&sim, 1)], [vec2!(3, 0), Vec2::X]);
    }
}

#[test]
fn a_velocity_is_blocked_but_never_steered() {
    let mut sim = sim([soldier(Vec2::ZERO).with_velocity(vec2!(0.3, 0)), enemy(vec2!(3, 0))]);
    (0..30).for_each(|_| drop(step(&mut sim, &[])));
    assert_near(at(&sim, 0), vec2!(2, 0));
    assert_eq!((met(&sim, &[], 0), met(&sim, &[], 1)), (vec![(1, false)], vec![]));
}

#[test]
fn an_alliance_turns_a_block_into_a_push() {
    let mut sim = sim([soldier(Vec2::ZERO).with_velocity(vec2!(0.1, 0)), enemy(Vec2::X)]);
    let peace = [Command::set_allied(Faction::new(0), Faction::new(1), true)];
    assert_eq!((met(&sim, &[], 1), met(&sim, &peace, 1)), (vec![], vec![(0, true)]));
    step(&mut sim, &peace);
    assert!(at(&sim, 1).x > fx!(1.05));
}

#[test]
fn a_box_counts_as_the_circle_around_it() {
    let cart = enemy(vec2!(9, 0)).with_shape(Shape::rect(vec2!(3, 4)).unwrap()).unwrap();
    let mut sim = sim([soldier(Vec2::ZERO).with_velocity(vec2!(8, 0)), cart]);
    step(&mut sim, &[]);
    assert_near(at(&sim, 0), vec2!(3.5, 0));
}

#[test]
fn fast_enemies_that_miss_each_other_are_not_turned() {
    let units = [
        soldier(Vec2::ZERO).with_velocity(vec2!(40, 0)),
        enemy(vec2!(30, 1.01)).with_velocity(vec2!(-40, 0)),
    ];
    let mut sim = sim(units);
    step(&mut sim, &[]);
    assert_eq!([at(&sim, 0), at(&sim, 1)], [vec2!(40, 0), vec2!(-10, 1.01)]);
}

#[test]
fn carts_of_which_one_is_blocked_slide_along_each_other() {
    let cart = |at: Vec2, velocity: Vec2| {
        Unit::new(Shape::rect(vec2!(1, 5)).unwrap()).unwrap().at(at).with_velocity(velocity)
    };
    let mut sim = sim([
        cart(vec2!(-3, 0), vec2!(9, 1)).with_tags(Tags::bit(0)),
        cart(vec2!(3, 0), vec2!(-1, -1)).with_blocked_by(Tags::bit(0)),
    ]);
    step(&mut sim, &[]);
    assert_near(at(&sim, 0), vec2!(0.6, 1));
    assert_near(at(&sim, 1), vec2!(2.6, -1));
}

#[test]
fn a_knockback_stops_at_an_enemy_a_holder_or_a_wall() {
    let there = vec2!(5, 0.6);
    for other in [enemy(there), soldier(there).with_holds(true), wall(vec2!(5.2, 0), vec2!(0.5, 3))]
    {
        let mut sim = sim([soldier(Vec2::ZERO), other.clone()]);
        assert_eq!(met(&sim, &knock(vec2!(10, 0)), 0), [(1, false)]);
        let events = step(&mut sim, &knock(vec2!(10, 0)));
        let [Event::Bump(bump)] = events[..] else { panic!("{events:?}") };
        let contact = bump.contact();
        assert!(bump.blocker() == id(1) && (contact.time() - fx!(0.42)).abs() < fx!(0.001));
        assert_near(contact.point() + contact.normal() * fx!(0.5), vec2!(4.2, 0));
        assert_near(at(&sim, 0), vec2!(4.2, 0));
        assert_eq!(at(&sim, 1), other.position());
    }
}

#[test]
fn a_knockback_shoves_allies_aside() {
    for y in [fx!(0), fx!(0.3), fx!(-0.8)] {
        let ally = Vec2::new(fx!(2), y);
        let mut sim = sim([soldier(Vec2::ZERO), soldier(ally).with_mass(fx!(50))]);
        assert_eq!(met(&sim, &knock(vec2!(5, 0)), 1), [(0, true)]);
        assert_eq!(step(&mut sim, &knock(vec2!(5, 0))), []);
        assert_eq!(at(&sim, 0), vec2!(5, 0));
        assert!(at(&sim, 1).y.abs() > fx!(1) && at(&sim, 1).distance(ally) <= fx!(5.5));
    }
}

#[test]
fn a_knockback_passes_no_ally_that_cannot_give_way() {
    let walls = [
        wall(vec2!(0, 1), vec2!(9, 0.5)),
        wall(vec2!(0, -1), vec2!(9, 0.5)),
        wall(vec2!(4, 0), vec2!(0.5, 1)),
    ];
    let mut sim = sim([soldier(Vec2::ZERO), soldier(vec2!(2, 0))].into_iter().chain(walls));
    assert!(
        matches!(step(&mut sim, &knock(vec2!(8, 0)))[..], [Event::Bump(bump)] if bump.blocker() == id(1))
    );
    assert!(at(&sim, 0).x > fx!(1) && at(&sim, 0).x + fx!(0.8) < at(&sim, 1).x);
}

#[test]
fn a_preview_names_the_wall_that_holds_a_walker_back() {
    let sim = sim([soldier(Vec2::ZERO), wall(Vec2::X, vec2!(0.5, 3))]);
    let order = [Command::walk_to(id(0), vec2!(3, 4), fx!(0.5), &[])];
    let preview = sim.preview(&order);
    let course = preview.course(id(0)).unwrap();
    assert_near(course.wish(), vec2!(0.3, 0.4));
    assert_near(course.motion(), vec2!(0, 0.4));
    assert_eq!(met(&sim, &order, 0), [(1, false)]);
    assert_eq!(preview.walk_order(id(0)).unwrap().position(), vec2!(3, 4));
}

#[test]
fn an_army_that_jumps_across_the_map_at_once_is_slowed_and_stays_apart() {
    let place = |k: i32| Vec2::new(Fx::from_int(k % 40 * 2), Fx::from_int(k / 40 * 2));
    let mut sim = sim((0..1200).map(|k| soldier(place(k)).with_velocity(vec2!(9000, 0))));
    step(&mut sim, &[]);
    assert!(at(&sim, 39).x > fx!(80) && at(&sim, 39).x < fx!(200));
    assert!((1..40).all(|k| at(&sim, k).distance(at(&sim, k - 1)) > fx!(0.8)));
}

#[test]
fn two_that_are_deep_in_each_other_part_by_mass_until_they_touch() {
    let mut sim = sim([soldier(Vec2::ZERO), soldier(vec2!(0.5, 0)).with_mass(fx!(3))]);
    (0..9).for_each(|_| drop(step(&mut sim, &[])));
    assert_near(at(&sim, 0), vec2!(-0.375, 0));
    assert_near(at(&sim, 1), vec2!(0.625, 0));
}
