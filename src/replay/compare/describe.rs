//! Stored data in words. The keys are those of scene files and of the JSON output.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

pub(super) use super::value::bits;
use super::value::{Describe, Value, map};
use crate::game::{GameFields, GameValue};
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::movement::Route;
use crate::narrow::Contact;
use crate::replay::decisions::RecordedDecision;
use crate::replay::delta::{Delta, GaitChange, TaskChange};
use crate::replay::field_changes::FieldChange;
use crate::replay::labels::Named;
use crate::replay::tick::RecordedHit;
use crate::replay::{Labels, RecordedQuery, Tick};
use crate::shape::{Bounds, Shape};
use crate::sim::{
    Act, Action, Cause, Command, Event, Flight, Mark, Owner, Strike, Task, TaskVerdict,
};
use crate::text::Mapped;
use crate::world::{
    Faction, Funnel, Height, Hit, Query, Reason, Stage, Tags, Unit, UnitChange, Verdict,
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

/// For the types that read the same here as in any other text.
macro_rules! as_mapped {
    ($($type:ty),*) => {
        describe!($($type: Mapped::to_node;)*);
    };
}

macro_rules! results {
    ($(
        $(#[$_doc:meta])*
        $_name:ident($it:ident in $type:ty) { $($(#[$_key_doc:meta])* $key:ident: $_kind:ty = $value:expr,)* }
    )*) => {
        describe!($(Reported<'_, $type>: |&Reported($it)| map! { $($key: $value),* };)*);
    };
}

/// A result with the keys that it has everywhere.
struct Reported<'a, T>(&'a T);

as_mapped!(
    bool, u32, u64, Fx, Angle, Vec2, UnitId, TaskId, Faction, Tags, Height, Shape, Stage, Reason,
    Cause
);
crate::with_results!(results, it);

/// A record with the defaults of its first keys too, so that a difference shows both values. Later
/// keys come only if they are used, which leaves the dumps of older replays as they are.
fn in_full<T: Mapped>(record: &T) -> Value {
    let first = T::FORM.schema().keys.iter().filter(|key| !key.is_option && !key.is_later);
    record.to_node().and(Value::table(first.map(|key| (key.name, key.form.default_node()))))
}

/// A list, or nothing if it is empty.
fn some<T: Describe>(items: &[T]) -> Value {
    (!items.is_empty()).then_some(items).describe()
}

describe! {
    Value: Value::clone;
    usize: |number| Value::Whole(*number as u64);
    str: |text| Value::Text(text.into());
    String: |text| Value::Text(text.clone());
    Bounds: |bounds| Reported(bounds).describe();
    Contact: |contact| Reported(contact).describe();
    // Where a unit is and how it moves come first, as they matter most.
    UnitChange: |change| map! {
        position: change.position, facing: change.facing, velocity: change.velocity, shape: change.shape(),
    }.and(change.to_node().without(&["radius"]));
    Unit: |unit| map! {
        position: unit.position, facing: unit.facing, velocity: unit.velocity, shape: unit.shape(),
        faction: unit.faction, tags: unit.tags, alive: unit.alive, invulnerable: unit.invulnerable,
        height: unit.height, user: unit.user,
    }.and(unit.to_node().without(&["radius"]));
    (UnitId, UnitChange): |(id, change)| map! { id: id }.and(change.describe());
    // A dump also has the keys within `nearest` among a query's, a duration only as a number, and
    // the `space` and `swept` that take effect.
    Query: |query| in_full(query)
        .and(query.to_node().get("nearest").clone().without(&["range"]))
        .and(map! { space: query.space().as_str() });
    Task: |task| task.query.describe()
        .and(map! { duration: task.duration_ticks, burst: task.burst() })
        .and(in_full(task))
        .and(map! { swept: task.is_swept() });
    Command: |command| match &command.0 {
        Action::Spawn(id, unit) => map! { spawn: map! { id: id }.and(unit.describe()) },
        Action::Set(id, change) => map! { set: map! { id: id }.and(change.unpack().describe()) },
        Action::Start(id, task) => map! { start: map! { id: id }.and(task.task().describe()) },
        _ => command.to_node(),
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
    // A replay does not store the error of a refusal.
    Event: |event| map! { kind: event.kind(), task: event.task() }
        .and(Reported(event).describe().without(&["message", "code"]))
        .and(match event {
            Event::End { blocker: Some(blocker), .. } => map! { blocker: Reported(blocker) },
            _ => Value::None,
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
        id: state.id, task: state.task.as_ref().map(|task| task.task()), first_tick: state.first_tick,
        hits: state.hits, caster: state.caster, target: state.target, flight: state.flight,
    }.and(state.progress.to_node());
    Route: |route| map! { position: route.goal, speed: route.speed, via: some(route.via.points()) };
    GaitChange: |gait| map! {
        walk_to: gait.route, keeps_walk_to: gait.keeps_route.then_some(true), passed: gait.passed,
        reached: gait.reached, arrived: gait.has_arrived, turn: gait.turn, slack: gait.slack,
        coast: gait.coast, restless: gait.restless,
    };
    (UnitId, GaitChange): |(id, gait)| map! { id: id }.and(gait.describe());
    (Owner, UnitId): |(owner, unit)| match owner {
        Owner::Task(id) => map! { task: id, unit: unit },
        Owner::Group(group) => map! { group: group, unit: unit },
    };
    Mark: |mark| mark.key().describe().and(map! { tick: mark.tick });
    (Faction, u64): |(faction, row)| map! { faction: faction, with: bits(*row) };
    Delta: |delta| Value::table([
        ("tolerance", delta.tolerance.describe()),
        ("bounds", delta.bounds.describe()),
        ("allies", some(&delta.allies)),
        ("removed_units", some(&delta.removed_units)),
        ("units", some(&delta.units)),
        ("removed_tasks", some(&delta.removed_tasks)),
        ("tasks", some(&delta.tasks)),
        ("removed_marks", some(&delta.removed_marks)),
        ("marks", some(&delta.marks)),
        ("removed_gaits", some(&delta.removed_gaits)),
        ("gaits", some(&delta.gaits)),
        ("event_digest", delta.event_digest.map_or(Value::None, Value::hex)),
    ]);
    Labels: |labels| Value::table(
        [("units", Named::Unit), ("tasks", Named::Task), ("tags", Named::Tag)].map(|(key, kind)| {
            let names = labels.all(kind).map(|(id, name)| map! { id: id, name: name });
            (key, Value::List(names.collect::<Vec<_>>()))
        }),
    );
    Tick: |tick| Value::table([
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
