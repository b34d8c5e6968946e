//! Stored data in words. The keys are those of scene files and of the JSON output.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use super::value::{Describe, Value, map};
use crate::broad::ones;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::narrow::Contact;
use crate::replay::delta::{Delta, TaskChange, unit_change};
use crate::replay::labels::Named;
use crate::replay::tick::RecordedHit;
use crate::replay::{Labels, RecordedQuery, Tick};
use crate::shape::{Shape, ShapeKind};
use crate::sim::{Action, Command, Decision, Event, Flight, Mark, Owner, Strike, Task};
use crate::world::{
    Faction, Filter, Height, Order, Query, QueryKind, Space, Tags, TargetRadius, Targets, Unit,
    UnitChange,
};

macro_rules! describe {
    ($($type:ty: $describe:expr;)*) => {$(
        impl Describe for $type {
            fn describe(&self) -> Value {
                let describe: fn(&Self) -> Value = $describe;
                describe(self)
            }
        }
    )*};
}

/// The numbers of the set bits.
pub(super) fn bits(set: u64) -> Value {
    Value::List(ones(set).map(|bit| Value::Number(bit as u64)).collect())
}

/// A list, or nothing if it is empty.
fn some<T: Describe>(items: &[T]) -> Value {
    (!items.is_empty()).then_some(items).describe()
}

describe! {
    Value: Value::clone;
    bool: |flag| Value::Flag(*flag);
    u32: |number| Value::Number((*number).into());
    u64: |number| Value::Number(*number);
    str: |text| Value::Text(text.into());
    String: |text| Value::Text(text.clone());
    Fx: |value| Value::Text(value.to_string());
    Angle: |angle| angle.degrees().describe();
    Vec2: |vector| [vector.x, vector.y].describe();
    UnitId: |id| Value::Number(id.get());
    TaskId: |id| Value::Number(id.get());
    Faction: |faction| Value::Number(faction.get().into());
    Tags: |tags| bits(tags.to_bits());
    Height: |height| height.ends().map_or("any".describe(), |(low, high)| [low, high].describe());
    Contact: |contact| map! { time: contact.time, point: contact.point, normal: contact.normal };
    Shape: |shape| match shape.kind() {
        ShapeKind::Point => map! { kind: "point" },
        ShapeKind::Circle { radius } => map! { kind: "circle", radius: radius },
        ShapeKind::Sector { radius, arc, inner_radius } => {
            map! { kind: "sector", radius: radius, arc: arc, inner_radius: inner_radius }
        }
        ShapeKind::Box { half_extents } => map! { kind: "box", half_extents: half_extents },
        ShapeKind::Capsule { from, to, radius, end_radius } => {
            map! { kind: "capsule", from: from, to: to, radius: radius, end_radius: end_radius }
        }
        ShapeKind::Polygon { points } => map! { kind: "polygon", points: points },
    };
    Unit: |unit| map! {
        position: unit.position, facing: unit.facing, velocity: unit.velocity, shape: unit.shape(),
        faction: unit.faction, tags: unit.tags, alive: unit.alive, invulnerable: unit.invulnerable,
        height: unit.height, user: unit.user,
    };
    UnitChange: |unit| map! {
        position: unit.position, facing: unit.facing, velocity: unit.velocity,
        shape: unit.body.as_ref().map(|body| body.to_shape()),
        faction: unit.faction, tags: unit.tags, alive: unit.alive, invulnerable: unit.invulnerable,
        height: unit.height, user: unit.user,
    };
    (UnitId, UnitChange): |(id, change)| map! { id: id }.and(change.describe());
    Targets: |targets| match targets {
        Targets::Enemies => "enemies",
        Targets::Allies => "allies",
        Targets::Caster => "self",
        Targets::Others => "others",
        Targets::All => "all",
    }.describe();
    TargetRadius: |rule| match rule {
        TargetRadius::Body => "body".describe(),
        TargetRadius::Center => "center".describe(),
        TargetRadius::Fixed(radius) => map! { fixed: radius },
        TargetRadius::AtLeast(radius) => map! { at_least: radius },
    };
    Filter: |filter| map! {
        targets: filter.targets, faction: filter.faction, require_tags: filter.require_tags,
        exclude_tags: filter.exclude_tags, exclude: filter.excluded_units(),
        include_dead: filter.include_dead, include_invulnerable: filter.include_invulnerable,
        height: filter.height,
    };
    QueryKind: |kind| match kind {
        QueryKind::Overlap { shape } => map! { shape: shape },
        QueryKind::Sweep { shape, motion } => map! { shape: shape, sweep: motion },
        QueryKind::Nearest { range } => map! { nearest: map! { range: range } },
    };
    Space: |space| match space { Space::Caster => "caster", Space::World => "world" }.describe();
    Order: |order| match order { Order::Distance => "distance", Order::Id => "id" }.describe();
    Query: |query| query.kind.describe().and(map! {
        min_range: query.min_range, caster: query.caster, space: query.space(), offset: query.offset,
        rotation: query.rotation, target_radius: query.target_radius, order: query.order,
        limit: query.limit, moving_targets: query.moving_targets,
        skip_separating: query.skip_separating,
    }).and(query.filter.describe());
    Task: |task| task.query.describe().and(map! {
        user: task.user, delay: task.delay_ticks, duration: task.duration_ticks,
        interval: task.interval_ticks, group: task.group, max_hits: task.max_hits, aura: task.aura,
        swept: task.is_swept(), velocity: task.velocity, range: task.range,
        blocked_by: task.blocked_by, homing: task.homing, turn_rate: task.turn_rate,
        target_only: task.target_only,
        chain: task.chain.map(|(jumps, range)| map! { jumps: jumps, range: range }),
        growth: task.growth, max_growth: task.max_growth,
    });
    Command: |command| match &command.0 {
        Action::Spawn(id, unit) => map! { spawn: map! { id: id }.and(unit.describe()) },
        Action::Despawn(id) => map! { despawn: id },
        Action::Set(id, change) => map! { set: map! { id: id }.and(change.describe()) },
        Action::MoveTo(id, position) => map! { move_to: map! { id: id, position: position } },
        Action::Start(id, spec) => map! { start: map! { id: id }.and(spec.task.describe()) },
        Action::KnockBack(..) | Action::Place(..) | Action::Steer(..) => todo!(),
        Action::Stop(id) => map! { stop: id },
        Action::SetAllied(a, b, allied) => map! { alliance: map! { factions: [a, b], allied: allied } },
    };
    (TaskId, UnitId, Decision): |(task, unit, decision)| {
        map! { task: task, unit: unit, decision: decision.as_str() }
    };
    Strike: |strike| map! {
        task_user: strike.task_user, unit_user: strike.unit_user, caster: strike.caster,
        point: strike.contact().map(|contact| contact.point),
        normal: strike.contact().map(|contact| contact.normal),
    };
    Event: |event| map! {
        kind: event.kind(), task: event.task(), unit: event.unit(), time: event.time(),
        reason: event.reason(),
    }.and(match event {
        Event::Hit(strike) | Event::Enter(strike) | Event::Bounce(strike) => strike.describe(),
        Event::Bump(bump) => map! { blocker: bump.blocker },
        Event::Exit { task_user, unit_user, .. } => map! { task_user: task_user, unit_user: unit_user },
        Event::End { task_user, position, blocker, .. } => {
            map! { task_user: task_user, position: position, blocker: blocker }
        }
        Event::Refused { command, .. } => map! { command: (*command as u64) },
    });
    RecordedHit: |hit| map! { id: hit.id, distance: hit.distance }.and(hit.contact.describe());
    RecordedQuery: |record| map! {
        name: record.name, phase: record.phase, query: record.query, refused: record.is_refused,
        hits: record.hits,
    };
    Flight: |flight| map! {
        position: flight.pose.position(), facing: flight.pose.facing(), faction: flight.faction,
        range_left: flight.range_left,
    };
    TaskChange: |state| map! {
        id: state.id, task: state.spec.as_ref().map(|spec| &spec.task), first_tick: state.first_tick,
        hits: state.hits, caster: state.caster, target: state.target, flight: state.flight,
    };
    (Owner, UnitId): |(owner, unit)| match owner {
        Owner::Task(id) => map! { task: id, unit: unit },
        Owner::Group(group) => map! { group: group, unit: unit },
    };
    Mark: |mark| mark.key().describe().and(map! { tick: mark.tick });
    (Faction, u64): |(faction, row)| map! { faction: faction, with: bits(*row) };
    Delta: |delta| Value::map([
        ("tolerance", delta.tolerance.describe()),
        ("allies", some(&delta.allies)),
        ("removed_units", some(&delta.removed_units)),
        ("units", some(&delta.units)),
        ("removed_tasks", some(&delta.removed_tasks)),
        ("tasks", some(&delta.tasks)),
        ("removed_marks", some(&delta.removed_marks)),
        ("marks", some(&delta.marks)),
    ]);
    Labels: |labels| Value::map(
        [("units", Named::Unit), ("tasks", Named::Task), ("tags", Named::Tag)].map(|(key, kind)| {
            let names = labels.all(kind).map(|(id, name)| map! { id: id, name: name });
            (key, Value::List(names.collect::<Vec<_>>()))
        }),
    );
    Tick: |tick| Value::map([
        ("tick", tick.number.describe()),
        ("commands", tick.commands.describe()),
        ("decisions", tick.decisions.describe()),
        ("events", tick.events.describe()),
        ("edits", some(&tick.edits)),
        ("queries", tick.queries.describe()),
        ("checksum", Value::hex(tick.checksum)),
        ("game_checksum", tick.game_checksum.map_or(Value::None, Value::hex)),
        ("changes", tick.changes.describe()),
        ("state", tick.keyframe.describe()),
        ("labels", (!tick.labels.0.is_empty()).then_some(&tick.labels).describe()),
    ]);
}

/// A unit in few words: what sets it apart from a plain point.
pub(super) fn briefly(unit: Unit) -> Value {
    unit_change(&Unit::point(), unit.clone()).at(unit.position).describe()
}

impl Serialize for Tick {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.describe().serialize(serializer)
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.describe().serialize(serializer)
    }
}
