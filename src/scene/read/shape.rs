//! Shapes.

use super::value::{Read, Table};
use crate::scene::syntax::{Kind, Value};
use crate::{Error, Fx, Shape};

type Build = fn(Table<'_>) -> Read<Result<Shape, Error>>;

/// Each kind, its keys and how it is built.
const KINDS: &[(&str, (&[&str], Build))] = &[
    ("point", (&[], |_| Ok(Ok(Shape::point())))),
    ("circle", (&["radius"], |table| table.need("radius", Value::fx).map(Shape::circle))),
    ("sector", (&["radius", "arc", "inner_radius"], sector)),
    ("box", (&["half_extents"], |table| table.need("half_extents", Value::vec2).map(Shape::rect))),
    ("capsule", (&["from", "to", "radius", "end_radius"], capsule)),
    ("polygon", (&["points"], polygon)),
];

const ANY_KIND: &[&str] = &[
    "kind",
    "radius",
    "arc",
    "inner_radius",
    "half_extents",
    "from",
    "to",
    "end_radius",
    "points",
];

pub(super) fn shape(value: Value<'_>) -> Read<Shape> {
    if value.kind() != Kind::Table {
        return Err(value.expected("a shape, like { kind = \"circle\", radius = 1 }"));
    }
    let (keys, build) = value
        .table(ANY_KIND.iter().copied())?
        .need("kind", |kind| kind.word(KINDS.iter().copied()))?;
    let table = value.table(["kind"].iter().chain(keys).copied())?;
    table.check(build(table)?)
}

fn sector(table: Table<'_>) -> Read<Result<Shape, Error>> {
    let (radius, arc) = (table.need("radius", Value::fx)?, table.need("arc", Value::fx)?);
    Ok(Shape::ring_sector(radius, arc, table.get("inner_radius", Value::fx)?.unwrap_or(Fx::ZERO)))
}

fn capsule(table: Table<'_>) -> Read<Result<Shape, Error>> {
    let (from, to) = (table.need("from", Value::vec2)?, table.need("to", Value::vec2)?);
    let radius = table.need("radius", Value::fx)?;
    let end_radius = table.get("end_radius", Value::fx)?.unwrap_or(radius);
    Ok(Shape::tapered_capsule(from, to, radius, end_radius))
}

fn polygon(table: Table<'_>) -> Read<Result<Shape, Error>> {
    Ok(Shape::polygon(&table.need("points", |points| points.list(Value::vec2))?))
}
