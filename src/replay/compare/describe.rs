//! Stored data in words. The keys are those of scene files and of the JSON output.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use super::value::{Describe, Value, map};
use crate::broad::ones;
use crate::game::{GameFields, GameValue};
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::narrow::Contact;
use crate::replay::decisions::RecordedDecision;
use crate::replay::delta::{Delta, TaskChange};
use crate::replay::field_changes::FieldChange;
use crate::replay::labels::Named;
use crate::replay::tick::RecordedHit;
use crate::replay::{Labels, RecordedQuery, Tick};
use crate::shape::{Shape, ShapeKind};
use crate::sim::{Act, Action, Command, Event, Flight, Mark, Owner, Strike};
use crate::world::{Faction, Height, QueryKind, Tags, TargetRadius, Unit, UnitChange};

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
    (UnitId, UnitChange): |(id, change)| map! { id: id }.and(change.describe());
    TargetRadius: |rule| match rule {
        TargetRadius::Body => "body".describe(),
        TargetRadius::Center => "center".describe(),
        TargetRadius::Fixed(radius) => map! { fixed: radius },
        TargetRadius::AtLeast(radius) => map! { at_least: radius },
    };
    QueryKind: |kind| match kind {
        QueryKind::Overlap { shape } => map! { shape: shape },
        QueryKind::Sweep { shape, motion } => map! { shape: shape, sweep: motion },
        QueryKind::Nearest { range } => map! { nearest: map! { range: range } },
    };
    Command: |command| match &command.0 {
        Action::Spawn(id, unit) => map! { spawn: map! { id: id }.and(unit.describe()) },
        Action::Despawn(id) => map! { despawn: id },
        Action::Set(id, change) => map! { set: map! { id: id }.and(change.describe()) },
        Action::MoveTo(id, position) => map! { move_to: map! { id: id, position: position } },
        Action::Start(id, spec) => map! { start: map! { id: id }.and(spec.task.describe()) },
        Action::KnockBack(id, position) => {
            map! { move_to: map! { id: id, position: position, slide: false } }
        }
        Action::Place(id, position, range) => {
            map! { place: map! { id: id, position: position, range: range } }
        }
        Action::Steer(task, velocity, homing) => {
            map! { steer: map! { task: task, velocity: velocity, homing: homing } }
        }
        Action::Stop(id) => map! { stop: id },
        Action::SetAllied(a, b, allied) => map! { alliance: map! { factions: [a, b], allied: allied } },
    };
    Act: |act| match act {
        Act::Kill(unit) => map! { kill: unit },
        Act::End(task) => map! { end_task: task },
        Act::Dodge => map! { dodge: true },
    };
    RecordedDecision: |recorded| map! {
        task: recorded.task, unit: recorded.unit, decision: recorded.decision.as_str(),
        blocker: recorded.is_blocker.then_some(true), passed: (recorded.passed > 0).then_some(recorded.passed),
        acts: some(&recorded.acts),
    };
    (u32, Vec<u8>): |(player, bytes)| map! { player: player, bytes: Value::bytes(bytes) };
    GameValue: |value| match value {
        GameValue::Int(number) => map! { kind: "int", value: integer(*number) },
        GameValue::Fx(number) => map! { kind: "fx", value: number },
        GameValue::Vec2(vector) => map! { kind: "vec", value: vector },
        GameValue::Text(text) => map! { kind: "text", value: text.as_ref() },
    };
    GameFields: |fields| {
        Value::List(fields.iter().map(|(unit, name, value)| game_field(unit, name, Some(value))).collect())
    };
    Strike: |strike| map! {
        task_user: strike.task_user, unit_user: strike.unit_user, caster: strike.caster,
        point: strike.contact().map(|contact| contact.point),
        normal: strike.contact().map(|contact| contact.normal),
        burst: strike.is_burst().then_some(true), edge_distance: strike.edge_distance(),
    };
    Event: |event| map! {
        kind: event.kind(), task: event.task(), unit: event.unit(), time: event.time(),
        reason: event.reason(),
    }.and(match event {
        Event::Hit(strike) | Event::Enter(strike) | Event::Bounce(strike) => strike.describe(),
        Event::Bump(bump) => map! {
            unit_user: bump.unit_user, blocker: bump.blocker, blocker_user: bump.blocker_user,
            point: bump.contact.point, normal: bump.contact.normal,
        },
        Event::Exit { task_user, unit_user, .. } => map! { task_user: task_user, unit_user: unit_user },
        Event::End { task_user, position, blocker, .. } => {
            map! { task_user: task_user, position: position, blocker: blocker }
        }
        Event::Refused { command, .. } => map! { command: (*command as u64) },
    });
    RecordedHit: |hit| map! { id: hit.id, distance: hit.distance }.and(hit.contact.describe());
    RecordedQuery: |record| map! {
        name: record.name(), phase: record.phase, query: record.query, refused: record.is_refused,
        hits: record.hits,
    };
    Flight: |flight| map! {
        position: flight.pose.position(), facing: flight.pose.facing(), faction: flight.faction,
        range_left: flight.range_left,
    };
    TaskChange: |state| map! {
        id: state.id, task: state.spec.as_ref().map(|spec| &spec.task), first_tick: state.first_tick,
        hits: state.hits, caster: state.caster, target: state.target, flight: state.flight,
    }.and(state.progress.describe());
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
        ("inputs", some(&tick.inputs)),
        ("commands", tick.commands.describe()),
        ("decisions", tick.decisions.describe()),
        ("events", tick.events.describe()),
        ("edits", some(&tick.edits)),
        ("queries", tick.queries.describe()),
        ("checksum", Value::hex(tick.checksum)),
        ("game_checksum", tick.game_checksum().map_or(Value::None, Value::hex)),
        ("game_changes", game_changes(&tick.field_changes)),
        ("changes", tick.changes.describe()),
        ("state", tick.keyframe.describe()),
        ("labels", (!tick.labels.0.is_empty()).then_some(&tick.labels).describe()),
    ]);
}

/// A unit in few words: what sets it apart from a plain point.
pub(super) fn briefly(unit: Unit) -> Value {
    UnitChange::between(&Unit::point(), &unit).at(unit.position).describe()
}

/// As text if JavaScript would misread it.
fn integer(number: i128) -> Value {
    let is_safe = number.unsigned_abs() < 1 << 53;
    if is_safe { Value::Signed(number as i64) } else { Value::Text(number.to_string()) }
}

fn game_field(unit: Option<UnitId>, name: &str, value: Option<&GameValue>) -> Value {
    map! { unit: unit, name: name }.and(value.map_or(map! { removed: true }, GameValue::describe))
}

/// By name, and then by unit.
fn game_changes(changes: &[FieldChange]) -> Value {
    let fields = changes.iter().flat_map(|FieldChange { name, removed, set }| {
        let removed = removed.iter().map(|&unit| game_field(unit, name, None));
        removed.chain(set.iter().map(|(unit, value)| game_field(*unit, name, Some(value))))
    });
    some(&fields.collect::<Vec<_>>())
}

/// As `hitlock dump` prints them: a list of `unit` (unless it is the match's), `name`, `kind` and
/// `value`.
impl Serialize for GameFields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.describe().serialize(serializer)
    }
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
