//! Generated from the core's tables by `.ci/bindings --write`: do not edit.

use hitlock as rs;

use super::slots::{Slot, row};
use super::*;
use crate::status::Result;
use crate::values::*;

pub(crate) const LAYOUT: u32 = 3653752669;

pub mod status {
    pub const HL_STATUS_OUT_OF_RANGE: u32 = 1;
    pub const HL_STATUS_NEGATIVE: u32 = 2;
    pub const HL_STATUS_ABOVE: u32 = 3;
    pub const HL_STATUS_TOO_MANY: u32 = 4;
    pub const HL_STATUS_INVALID: u32 = 5;
    pub const HL_STATUS_UNKNOWN_UNIT: u32 = 6;
    pub const HL_STATUS_DUPLICATE_UNIT: u32 = 7;
    pub const HL_STATUS_MISSING_CASTER: u32 = 8;
    pub const HL_STATUS_UNKNOWN_TASK: u32 = 9;
    pub const HL_STATUS_DUPLICATE_TASK: u32 = 10;
    pub const HL_STATUS_UNKNOWN_RULES: u32 = 11;
    pub const HL_STATUS_NO_ROOM: u32 = 13;
    pub const HL_STATUS_CROSSED_OUTLINE: u32 = 15;
    pub const HL_STATUS_IO: u32 = 100;
    pub const HL_STATUS_WRONG_FILE: u32 = 101;
    pub const HL_STATUS_TRUNCATED: u32 = 102;
    pub const HL_STATUS_DAMAGED: u32 = 103;
    pub const HL_STATUS_INVALID_FILE: u32 = 104;
    pub const HL_STATUS_NEWER: u32 = 105;
    pub const HL_STATUS_CONTENT: u32 = 106;
    pub const HL_STATUS_USAGE: u32 = 107;
    pub const HL_STATUS_OVER_BUDGET: u32 = 109;
}

pub type EventKind = u32;

pub(crate) const fn event_kind(event: &rs::Event) -> EventKind {
    match event {
        rs::Event::Hit { .. } => 0,
        rs::Event::Enter { .. } => 1,
        rs::Event::Exit { .. } => 2,
        rs::Event::End { .. } => 3,
        rs::Event::Refused { .. } => 4,
        rs::Event::Bounce { .. } => 5,
        rs::Event::Bump { .. } => 6,
        rs::Event::Crushed { .. } => 7,
        rs::Event::Arrived { .. } => 8,
        _ => EventKind::MAX,
    }
}

definitions! {
    UnitDef(unit: rs::UnitChange) {
        id: u64,
        shape: Shape = unit[0],
        position: Vec2 = unit[1],
        facing: Angle = unit[2],
        velocity: Vec2 = unit[3],
        faction: u32 = unit[4],
        dead: Bool,
        invulnerable: Bool = unit[7],
        tags: u64 = unit[5],
        height: Height = unit[8],
        user: u64 = unit[9],
        blocked_by: u64 = unit[10],
        mass: Fx = unit[11],
        wall: u32 = unit[12],
        building: Bool,
        through_walls: u64 = unit[13],
        holds: Bool = unit[14],
    }
    UnitChange(unit: rs::UnitChange) {
        shape: Opt<Shape> = unit[0],
        position: Opt<Vec2> = unit[1],
        facing: Opt<Angle> = unit[2],
        velocity: Opt<Vec2> = unit[3],
        faction: Opt<u32> = unit[4],
        dead: Opt<Bool>,
        invulnerable: Opt<Bool> = unit[7],
        tags: Opt<u64> = unit[5],
        height: Opt<Height> = unit[8],
        user: Opt<u64> = unit[9],
        blocked_by: Opt<u64> = unit[10],
        mass: Opt<Fx> = unit[11],
        wall: Opt<u32> = unit[12],
        through_walls: Opt<u64> = unit[13],
        holds: Opt<Bool> = unit[14],
    }
    QueryDef(query: rs::Query, filter: rs::Filter) {
        shape: Shape,
        sweep: Opt<Vec2>,
        nearest: Opt<Fx>,
        min_range: Opt<Fx> = query[8],
        caster: Opt<u64> = query[0],
        space: u32 = query[1],
        range_from: u32 = query[13],
        offset: Vec2 = query[2],
        rotation: Angle = query[3],
        aim: Opt<Vec2> = query[14],
        targets: u32 = filter[1],
        faction: Opt<u32> = filter[2],
        exclude_count: u32,
        exclude: [u64;32],
        require_tags: u64 = filter[3],
        any_tags: u64 = filter[8],
        exclude_tags: u64 = filter[4],
        height: Height = filter[7],
        target_radius: u32,
        order: u32 = query[6],
        target_size: Fx,
        limit: Opt<u32> = query[7],
        occluded_by: u64 = query[11],
        min_depth: Opt<Fx> = query[12],
        include_dead: Bool = filter[5],
        include_invulnerable: Bool = filter[6],
        moving_targets: Bool = query[9],
        skip_separating: Bool = query[10],
        edge_distances: Bool,
        through_walls: u64 = query[15],
        include_walls: Bool = filter[9],
    }
    TaskDef(task: rs::Task) {
        query: QueryDef,
        user: u64 = task[0],
        delay: u64 = task[1],
        duration: Opt<u64> = task[2],
        interval: Opt<u64> = task[3],
        pulse: Opt<u64> = task[24],
        group: Opt<u64> = task[4],
        max_hits: Opt<u32> = task[5],
        swept: Opt<Bool> = task[7],
        aura: Bool = task[6],
        shielding: Bool = task[25],
        target_only: Bool = task[13],
        returns: Bool = task[19],
        growth: Fx = task[15],
        max_growth: Opt<Fx> = task[16],
        spin: Fx = task[23],
        velocity: Opt<Vec2> = task[8],
        range: Opt<Fx> = task[9],
        acceleration: Fx = task[20],
        max_speed: Opt<Fx> = task[21],
        curve: Fx = task[22],
        blocked_by: u64 = task[10],
        blockers: u32 = task[26],
        bounces: u32 = task[18],
        homing: Opt<u64> = task[11],
        turn_rate: Opt<Fx> = task[12],
        on_lost: u32 = task[17],
        chain: Opt<Chain> = task[14],
        burst: Opt<QueryDef> = task[27],
        burst_resets: u32 = task[28],
    }
}
