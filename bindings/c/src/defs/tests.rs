//! Every field must reach the core and come back. These values name all their fields, so a new
//! one does not compile until it is here; `generate` demands one for each key of the core.

use super::*;
use crate::values::{Fx, Opt, Vec2};

fn fx(whole: i64) -> Fx {
    Fx { bits: whole << 32 }
}

fn vec(x: i64, y: i64) -> Vec2 {
    Vec2 { x: fx(x), y: fx(y) }
}

fn some<T>(value: T) -> Opt<T> {
    Opt { is_set: 1, value }
}

fn circle() -> Shape {
    Shape { kind: HL_SHAPE_KIND_CIRCLE, radius: fx(2), ..Shape::default() }
}

fn query() -> QueryDef {
    QueryDef {
        shape: circle(),
        sweep: some(vec(3, 4)),
        nearest: Opt::default(),
        min_range: some(fx(5)),
        caster: some(6),
        space: 2,
        range_from: 1,
        offset: vec(7, 8),
        rotation: fx(9),
        aim: some(vec(10, 11)),
        targets: 3,
        faction: some(12),
        exclude_count: 32,
        exclude: std::array::from_fn(|index| index as u64),
        require_tags: 13,
        any_tags: 14,
        exclude_tags: 15,
        height: Height { is_limited: 1, low: fx(16), high: fx(17) },
        target_radius: HL_TARGET_RADIUS_AT_LEAST,
        order: 1,
        target_size: fx(18),
        limit: some(19),
        occluded_by: 20,
        min_depth: some(fx(21)),
        include_dead: 1,
        include_invulnerable: 1,
        moving_targets: 1,
        skip_separating: 1,
        edge_distances: 0, // it belongs to the buffer
        reserved: Default::default(),
    }
}

#[test]
fn a_task_keeps_every_field() {
    let nearest = QueryDef {
        shape: Shape::default(),
        sweep: Opt::default(),
        nearest: some(fx(1)),
        ..query()
    };
    let task = TaskDef {
        query: query(),
        user: 1,
        delay: 2,
        duration: some(3),
        interval: some(4),
        pulse: some(5),
        group: some(6),
        max_hits: some(7),
        swept: some(0),
        aura: 1,
        shielding: 1,
        target_only: 1,
        returns: 1,
        growth: fx(8),
        max_growth: some(fx(9)),
        spin: fx(10),
        velocity: some(vec(11, 12)),
        range: some(fx(13)),
        acceleration: fx(14),
        max_speed: some(fx(15)),
        curve: fx(16),
        blocked_by: 17,
        blockers: 2,
        bounces: 18,
        homing: some(19),
        turn_rate: some(fx(20)),
        on_lost: 1,
        chain: some(Chain { jumps: 21, range: fx(22) }),
        burst: some(nearest),
        reserved: Default::default(),
    };
    assert_eq!(TaskDef::new(&task.build().unwrap()), task);
}

#[test]
fn a_unit_and_its_change_keep_every_field() {
    let unit = UnitDef {
        id: 1,
        shape: circle(),
        position: vec(3, 4),
        facing: fx(5),
        velocity: vec(6, 7),
        faction: 8,
        dead: 1,
        invulnerable: 1,
        tags: 9,
        height: query().height,
        user: 10,
        blocked_by: 11,
        mass: fx(12),
        reserved: Default::default(),
    };
    let change = UnitChange {
        shape: some(unit.shape),
        position: some(unit.position),
        facing: some(unit.facing),
        velocity: some(unit.velocity),
        faction: some(unit.faction),
        dead: some(unit.dead),
        invulnerable: some(unit.invulnerable),
        tags: some(unit.tags),
        height: some(unit.height),
        user: some(unit.user),
        blocked_by: some(unit.blocked_by),
        mass: some(unit.mass),
        reserved: Default::default(),
    };
    assert_eq!(UnitDef::new(1, &unit.build().unwrap()), unit);
    assert_eq!(UnitDef::new(1, &change.build().unwrap().applied_to(hitlock::Unit::point())), unit);
}

#[test]
fn zeros_are_the_defaults_of_the_core() {
    let point = hitlock::Query::overlap(hitlock::Shape::point());
    assert_eq!(TaskDef::default().build().unwrap(), hitlock::Task::new(point));
    assert_eq!(UnitDef::default().build().unwrap(), hitlock::Unit::point());
    assert_eq!(UnitChange::default().build().unwrap(), hitlock::UnitChange::new());
    assert_eq!(WorldDef::default().build(0).unwrap(), hitlock::Settings::new());
}

#[test]
fn every_kind_of_shape_comes_back() {
    for shape in [
        r#"{ kind = "sector", radius = 3, arc = 70, inner_radius = 1 }"#,
        r#"{ kind = "box", half_extents = [1, 2] }"#,
        r#"{ kind = "capsule", from = [1, 2], to = [5, 4], radius = 1, end_radius = 2 }"#,
        r#"{ kind = "polygon", points = [[0, 0], [2, 0], [1, 3]] }"#,
    ] {
        let query = hitlock::scene::parse_query(format!("shape = {shape}"), &[]).unwrap();
        assert_eq!(QueryDef::new(&query).build().unwrap(), query);
    }
}
