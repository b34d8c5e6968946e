//! Every row of the core's tables must reach its struct and come back.

use std::sync::Arc;

use hitlock::text::{Kind, Record, Value};
use hitlock::{self as rs, Filter, Query, Task, Unit, fx, scene, vec2};

use super::*;

/// A value that is not the default, and differs from that of any other row.
fn sample(kind: Kind, row: u8) -> Value {
    let (whole, number) = (u64::from(row) + 1, fx!(1) + rs::Fx::from_int(row.into()));
    match kind {
        Kind::Flag => Value::Flag(true),
        Kind::Count => Value::Count(whole as u32),
        Kind::Number => Value::Number(whole),
        Kind::Fx => Value::Fx(number),
        Kind::Angle => Value::Angle(rs::Angle::from_degrees(number)),
        Kind::Vec2 => Value::Vec2(vec2!(3, 4) * number),
        Kind::Unit => Value::Unit(whole.into()),
        Kind::Faction => Value::Faction(rs::Faction::new(row)),
        Kind::Tags => Value::Tags(rs::Tags::bit(row)),
        Kind::Stops => Value::Stops(rs::Stops::UNITS | rs::Stops::SIGHT),
        Kind::Height => Value::Height(rs::Height::new(fx!(0), number).unwrap()),
        Kind::TargetRadius => Value::TargetRadius(rs::TargetRadius::AtLeast(number)),
        Kind::Chain => Value::Chain((7, number)),
        Kind::Filter => Value::Filter(full(Filter::new())),
        Kind::Query => Value::Query(Arc::new(full(Query::nearest(number)))),
        Kind::Units => Value::Units(Some((0..32).map(rs::UnitId::new).collect())),
        Kind::Body => Value::Body(rs::Shape::circle(number).unwrap()),
        Kind::Word(words) => Value::Word(words[words.len() - 1].0),
    }
}

fn full<R: Record>(mut record: R) -> R {
    for (row, field) in (0..).zip(R::FIELDS) {
        (field.set)(&mut record, sample(field.kind, row)).unwrap();
    }
    record
}

#[test]
fn every_row_comes_back() {
    let change = full(rs::UnitChange::new());
    TaskDef::lossless(&full(Task::new(full(Query::sweep(rs::Shape::point(), vec2!(1, 2))))))
        .unwrap();
    UnitChange::lossless(&change).unwrap();
    UnitDef::lossless(&change.applied_to(Unit::point()).with_alive(false)).unwrap();
}

#[test]
fn walls_and_buildings_come_back() {
    for keys in ["wall = true", "wall = true\nfaction = 0", "wall = false", "faction = 0"] {
        UnitDef::lossless(&scene::parse_unit(keys, &[]).unwrap()).unwrap();
    }
}

#[test]
fn zeros_are_the_defaults_of_the_core() {
    assert_eq!(TaskDef::default().build().unwrap(), Task::new(Query::overlap(rs::Shape::point())));
    assert_eq!(UnitDef::default().build().unwrap(), Unit::point());
    assert_eq!(UnitChange::default().build().unwrap(), rs::UnitChange::new());
    assert_eq!(WorldDef::default().build(0).unwrap(), rs::Settings::new());
}

#[test]
fn every_kind_of_shape_comes_back() {
    for shape in [
        r#"{ kind = "sector", radius = 3, arc = 70, inner_radius = 1 }"#,
        r#"{ kind = "box", half_extents = [1, 2] }"#,
        r#"{ kind = "capsule", from = [1, 2], to = [5, 4], radius = 1, end_radius = 2 }"#,
        r#"{ kind = "polygon", points = [[0, 0], [2, 0], [1, 3]] }"#,
    ] {
        QueryDef::lossless(&scene::parse_query(format!("shape = {shape}"), &[]).unwrap()).unwrap();
    }
}
