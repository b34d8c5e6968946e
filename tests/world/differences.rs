//! Each named difference of contacts: what the default rules do, beside what rules 1 still do.

use std::cell::Cell;

use hitlock::{Angle, Contact, Fx, Query, Rules, Shape, Unit, UnitId, Vec2, World, fx, vec2};

use crate::brute::ask;
use crate::dice::cases;

const SLOP: Fx = Fx::from_bits(1 << 16);

fn contact(rules: Rules, unit: &Unit, query: &Query) -> Option<Contact> {
    let mut world = World::with_rules(rules);
    world.insert(UnitId::new(1), unit.clone()).unwrap();
    let contact = ask(&world, query).first().and_then(|row| row.2);
    assert_eq!(world.explain(query, UnitId::new(1)).unwrap().contact(), contact);
    contact
}

fn dash(from: Vec2, motion: Vec2) -> Query {
    Query::sweep(Shape::circle(fx!(0.5)).unwrap(), motion).at(from).with_skip_separating(true)
}

fn wall() -> Unit {
    Unit::new(Shape::rect(vec2!(0.5, 9)).unwrap()).unwrap().at(vec2!(1, 0))
}

#[test]
fn small_steps_creep_into_a_wall_only_under_rules_1() {
    let step = Vec2::new(SLOP, Fx::ZERO);
    let steps = |rules| {
        (0..100)
            .take_while(|&done| {
                contact(rules, &wall(), &dash(step * Fx::from(done), step)).is_none()
            })
            .count()
    };
    assert_eq!([Rules::V1, Rules::LATEST].map(steps), [100, 1]);
}

#[test]
fn a_dash_may_leave_or_slide_but_not_pass_through() {
    let is_stopped = |from, motion| contact(Rules::LATEST, &wall(), &dash(from, motion)).is_some();
    for from in [Vec2::ZERO, vec2!(0.2, 0)] {
        assert!(!is_stopped(from, vec2!(-1, 3)) && !is_stopped(from, vec2!(0, 3)));
        assert!(!is_stopped(from, Vec2::ZERO) && is_stopped(from, vec2!(50, 0)));
    }
    assert!(!is_stopped(Vec2::ZERO, Vec2::new(SLOP, fx!(3))));
    assert!(is_stopped(Vec2::ZERO, Vec2::new(SLOP + Fx::ULP, fx!(3))));
    assert!(is_stopped(vec2!(0.2, 0), Vec2::new(Fx::ULP, fx!(3))));
}

#[test]
fn faces_with_level_corners_touch_in_the_middle_of_what_they_share() {
    let just_apart = Vec2::new(fx!(2) + Fx::from_bits(7), Fx::ZERO);
    let rod = |from, to| Shape::capsule(from, to, fx!(1)).unwrap();
    let square = Shape::rect(vec2!(1, 1)).unwrap();
    let pairs = [
        (square.clone(), square.clone(), just_apart, fx!(0)),
        (square, Shape::rect(vec2!(1, 3)).unwrap(), just_apart + vec2!(0, 2), fx!(0)),
        (rod(vec2!(0, 0), vec2!(0, 3)), rod(vec2!(0, 0), vec2!(0, 5)), vec2!(1.5, 0), fx!(1.5)),
    ];
    for (shape, body, at, middle) in pairs {
        for quarter in (0..4).map(|turns| Angle::from_degrees((90 * turns).into())) {
            let unit = Unit::new(body.clone()).unwrap().at(at.rotate(quarter)).with_facing(quarter);
            let query = Query::sweep(shape.clone(), vec2!(1, 0)).with_rotation(quarter);
            let [old, new] =
                [Rules::V1, Rules::LATEST].map(|rules| contact(rules, &unit, &query).unwrap());
            assert_eq!(new.point(), Vec2::new(at.x - fx!(1), middle).rotate(quarter));
            assert_ne!(old.point(), new.point());
        }
    }
}

#[test]
fn nothing_but_that_point_differs() {
    let hits = Cell::new(0);
    cases(1500, |dice| {
        let unit = Unit::new(dice.body(33)).unwrap().at(dice.vector(33)).with_facing(dice.angle());
        let query = Query::sweep(dice.shape(33), dice.vector(34)).with_rotation(dice.angle());
        let [old, new] = [Rules::V1, Rules::LATEST].map(|rules| contact(rules, &unit, &query));
        let parts = |contact: Contact| (contact.time(), contact.normal());
        assert_eq!(old.map(parts), new.map(parts));
        let Some((old, new)) = old.zip(new) else { return };
        let moved = new.point() - old.point();
        assert!(
            moved == Vec2::ZERO || new.time() == Fx::ZERO && moved.dot(new.normal()).abs() < SLOP
        );
        hits.set(hits.get() + 1);
    });
    assert!(hits.get() > 300, "{hits:?}");
}
